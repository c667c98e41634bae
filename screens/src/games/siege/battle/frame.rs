//! The border round the map: the level's progress above, and news or a short legend below.

use tiltyard_protocol::TICK_RATE;
use tiltyard_protocol::siege::{Area, Entity, Event, Kind, Phase};

use super::field::hero_badge;
use super::{Scene, sidebar};
use crate::ui::look::prelude::*;

/// Room for the longest name of a village, beside the progress.
pub(super) const MIN_WIDTH: u16 = 74;
/// The stars of one level.
pub(super) const STARS: u8 = 3;
const HURRY: u32 = 30 * TICK_RATE;

pub(super) fn draw(scene: &Scene, large: bool, area: Rect, buffer: &mut Buffer) {
    let status = scene.status;
    let title = match (status.levels, &status.defender, status.number) {
        (_, Some(owner), _) => {
            paint::fit(&format!("{}'s {}", paint::fit(owner, 14), status.village), 40)
        }
        (.., Some(number)) => format!("Village {number} · {}", status.village),
        (1, ..) => status.village.clone(),
        (levels, ..) => format!("Level {} of {levels} · {}", status.level, status.village),
    };
    paint::panel(buffer, area, title);
    let edges = area.inner(Margin::new(1, 0));
    paint::put_right(buffer, edges, 0, padded(progress(scene)));

    let featured = scene.featured_hero().map(|hero| hero.id);
    let partner = scene.heroes().find(|hero| Some(hero.id) != featured);
    let partner = partner.map(|hero| padded(partner_line(scene, hero))).unwrap_or_default();
    let (bottom, room) =
        (i32::from(area.height) - 1, edges.width.saturating_sub(partner.width() as u16));
    let note = warning(scene).or_else(|| news(scene)).map(|note| vec![note]);
    let note = note.unwrap_or_else(|| {
        sidebar::short_legend(scene, large, usize::from(room).saturating_sub(2))
    });
    paint::put(buffer, Rect { width: room, ..edges }, 0, bottom, padded(note));
    paint::put_right(buffer, edges, bottom, partner);
}

/// Clear of the border, and of its faintness.
fn padded(spans: Vec<Span>) -> Line {
    let spans = [Span::raw(" ")].into_iter().chain(spans).chain([Span::raw(" ")]);
    Line::from_iter(spans).style(palette::PLAIN.not_dim())
}

fn progress(scene: &Scene) -> Vec<Span<'static>> {
    let status = scene.status;
    let mut spans = stars(status.stars.last().copied().unwrap_or(0)).to_vec();
    spans.push(Span::styled(format!("  {}% destroyed", status.destroyed), palette::STRONG));
    if status.phase == Phase::Battle {
        let hurry = scene.clock.is_within(HURRY, status.deadline);
        let left = scene.clock.countdown(status.deadline);
        let style = if hurry { palette::BAD.reversed() } else { palette::PLAIN };
        spans.extend([Span::raw("  "), Span::styled(left, style.bold())]);
    }
    spans
}

pub(crate) fn stars(earned: u8) -> [Span<'static>; 2] {
    let earned = earned.min(STARS);
    [
        Span::styled("★".repeat(earned.into()), palette::GOLD.bold()),
        Span::styled("☆".repeat((STARS - earned).into()), palette::FAINT),
    ]
}

fn partner_line(scene: &Scene, hero: &Entity) -> Vec<Span<'static>> {
    let name = paint::fit(scene.name(hero.seat.unwrap_or_default()), 10);
    let style = palette::health(hero.health, hero.max_health);
    let mut spans = vec![hero_badge(hero, false), Span::raw(format!(" {name} "))];
    spans.extend(paint::meter(hero.health, hero.max_health, 6, style));
    spans
}

/// For a player who stands in the blast of a wall that is damaged, or that the hero faces.
fn warning(scene: &Scene) -> Option<Span<'static>> {
    let hero = scene.own_hero().filter(|_| scene.status.phase == Phase::Battle)?;
    let front = hero.cell().step(hero.facing?);
    let threatens = |wall: &Entity| {
        wall.blast.is_some_and(|radius| Area::square(wall.cell(), radius).touches(hero))
            && (wall.health < wall.max_health || hero.kind == Kind::King && wall.cell() == front)
    };
    let text = " Stand clear! That wall explodes when it falls. ";
    scene.entities.iter().any(threatens).then(|| Span::styled(text, palette::BAD.bold().reversed()))
}

/// The transcript's last line, while it is new.
fn news<'a>(scene: &Scene<'a>) -> Option<Span<'a>> {
    let style = scene.fresh(5 * TICK_RATE / 2).rev().find_map(|(_, event)| match event {
        Event::Star(_) => Some(palette::GOLD.bold()),
        Event::Cast(_) => Some(palette::MAGIC.bold()),
        Event::Died(loss) if loss.entity.seat.is_some() => Some(palette::BAD.bold()),
        Event::Destroyed(loss) if loss.entity.kind != Kind::Wall => Some(palette::PLAIN),
        Event::Withdrew(_) | Event::Won(_) | Event::Lost(_) => Some(palette::PLAIN),
        _ => None,
    })?;
    Some(Span::styled(scene.log.last()?.as_str(), style))
}

pub(super) fn draw_banner(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let status = scene.status;
    let (headline, style) = match status.phase {
        // A siege can be resigned just after a level is won.
        Phase::Won | Phase::Lost if status.destroyed == 100 => {
            (format!("{} is taken!", status.village), palette::GOLD)
        }
        Phase::Lost => (format!("{} holds.", status.village), palette::BAD),
        _ => return,
    };
    let inside = paint::panel(buffer, paint::centred(area, 38, 5), "");
    paint::put_centred(buffer, inside, 0, Span::styled(headline, style.bold()));
    let rows = status.stars.iter().take(8).map(|&earned| stars(earned));
    let spaced = rows.flat_map(|[won, missed]| [Span::raw(" "), won, missed, Span::raw(" ")]);
    paint::put_centred(buffer, inside, 1, Line::from_iter(spaced));
    paint::put_centred(buffer, inside, 2, format!("Score {}", status.score));
}
