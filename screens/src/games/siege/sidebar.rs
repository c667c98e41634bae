//! The legend and the transcript, as much of them as the terminal has room for.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};
use tiltyard_protocol::siege::Kind;

use super::Scene;
use super::art::{self, TROOPS};
use super::controls::troop_badge;
use super::field::{IN_RANGE, SPAWN_POINT, hero_badge};
use crate::look::{paint, palette};

pub(super) const MIN_WIDTH: u16 = 24;
const NAME_WIDTH: usize = 15;

/// A sample of something on the map, its name, and a word more.
type Sign = (Span<'static>, &'static str, &'static str);

/// What most needs explaining comes first.
fn signs(scene: &Scene) -> [Sign; 8] {
    let wall = |explosive| {
        let (texture, style) = art::wall(explosive, 2, scene.look);
        Span::styled(texture.repeat(2), style)
    };
    let roof = |kind| {
        let ([small, _], style) = art::building(kind, false, scene.look);
        Span::styled(small.first().map_or("", |row| row.trim_end_matches('%')), style)
    };
    [
        (wall(true), "explosive wall", "kills those near"),
        (roof(Kind::WizardTower), "wizard tower", "splash, hits air"),
        (roof(Kind::Cannon), "cannon", "hits ground only"),
        (Span::styled(IN_RANGE.0.repeat(2), IN_RANGE.1), "in range", "of a defence"),
        (wall(false), "wall", "safe to break"),
        (roof(Kind::Hut), "hut", "level and health"),
        (Span::styled("1 ", SPAWN_POINT), "spawn point", "a key for each"),
        (Span::styled("b3", palette::GOOD.bold()), "three troops", "on one cell"),
    ]
}

/// As many signs as fit on one line.
pub(super) fn short_legend(scene: &Scene, width: usize) -> Vec<Span<'static>> {
    let mut line = Line::default();
    for (sample, name, _) in signs(scene) {
        let gap = Span::raw(if line.width() == 0 { "" } else { "  " });
        let entry =
            Line::from_iter([gap, sample, Span::styled(format!(" {name}"), palette::FAINT)]);
        if line.width() + entry.width() > width {
            break;
        }
        line.extend(entry);
    }
    line.spans
}

pub(super) fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    if area.is_empty() {
        return;
    }
    let inside = paint::panel(buffer, area, "Legend").inner(Margin::new(1, 0));
    let roomy = inside.width >= 36;
    let entry = |(sample, name, note): Sign| {
        let gap = " ".repeat(5_usize.saturating_sub(sample.width()));
        let note = Span::styled(if roomy { note } else { "" }, palette::FAINT);
        Line::from_iter([
            sample,
            gap.into(),
            paint::pad(&name.to_lowercase(), NAME_WIDTH).into(),
            note,
        ])
    };
    let troops = TROOPS.iter().map(|troop| entry((troop_badge(troop), troop.name, troop.note)));
    let names = scene.players.iter().map(|player| {
        let hero = scene.heroes().find(|hero| hero.seat == Some(player.seat));
        let badge = hero.map_or_else(|| "  ".into(), |hero| hero_badge(hero, false));
        Line::from_iter([badge, "   ".into(), player.name.as_str().into()])
    });
    let score = Line::styled(format!("Score {}", scene.status.score), palette::STRONG);
    let gap = || [Line::default()];
    let lines = signs(scene).map(entry).into_iter().chain(gap()).chain(troops).chain(gap());
    for (row, line) in (0..).zip(lines.chain(names).chain(gap()).chain([score])) {
        paint::put(buffer, inside, 0, row, line);
    }
}

pub(super) fn draw_log(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    if area.is_empty() {
        return;
    }
    let inside = paint::panel(buffer, area, "Chronicle").inner(Margin::new(1, 0));
    let latest = scene.log.iter().rev().take(inside.height.into()).rev();
    for (row, line) in (0..).zip(latest) {
        paint::put(buffer, inside, 0, row, line.as_str());
    }
}
