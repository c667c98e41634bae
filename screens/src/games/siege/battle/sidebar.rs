//! The legend and the transcript, as much of them as the terminal has room for.

use tiltyard_protocol::siege::Kind;

use super::art::{self, TROOPS};
use super::controls::troop_badge;
use super::field::{IN_RANGE, RAGING, SPAWN_POINT, hero_badge};
use super::{Scene, painted};
use crate::ui::look::prelude::*;

const NAME_WIDTH: usize = 15;

/// The columns for a sample, and the gap after it.
const INDENT: usize = 5;
pub(super) const MIN_WIDTH: u16 = (INDENT + NAME_WIDTH + 4) as u16;

/// A sample of something on the map, its name, and a word more.
type Sign = (Span<'static>, &'static str, &'static str);

/// What most needs explaining comes first. Each sample is as the map has it at this zoom.
fn signs(scene: &Scene, large: bool) -> [Sign; 9] {
    let sized = |small, doubled| if large { doubled } else { small };
    let is_painted = painted::is_painted(large, scene.look);
    let swatch = |colour| is_painted.then(|| painted::swatch(colour, scene.look));
    let wall = |explosive| {
        let (texture, style) = art::wall(explosive, 2, scene.look);
        let written = Span::styled(texture.repeat(if large { 4 } else { 2 }), style);
        swatch(painted::wall_colours(explosive)[0]).unwrap_or(written)
    };
    let building = |kind| {
        let (pictures, style) = art::building(kind, false, scene.look);
        let row = match (kind, large) {
            // The whole of a large cannon is too wide.
            (Kind::Cannon, true) => Some(&"═══►"),
            _ => pictures[usize::from(large)].first(),
        };
        let written = Span::styled(row.map_or("", |row| row.trim_matches([' ', '%'])), style);
        swatch(painted::colour_of(kind)).unwrap_or(written)
    };
    let three = match is_painted {
        true => Span::styled("3", palette::SELECTED),
        false => Span::styled(sized("b3", "×3"), palette::GOOD.bold()),
    };
    let in_range = Span::styled(sized("· ·", IN_RANGE.0), IN_RANGE.1);
    [
        (wall(true), "explosive wall", "kills those near"),
        (building(Kind::WizardTower), "wizard tower", "splash, hits air"),
        (building(Kind::Cannon), "cannon", "hits ground only"),
        (swatch(painted::IN_RANGE).unwrap_or(in_range), "in range", "of a defence"),
        (wall(false), "wall", "safe to break"),
        (building(Kind::Hut), "hut", "level and health"),
        (Span::styled(sized("1 ", " 1  "), SPAWN_POINT), "spawn point", "a key for each"),
        (three, "three troops", "on one cell"),
        (
            Span::styled(if is_painted { "( )" } else { sized("b", "b/") }, RAGING),
            "raging",
            "strong and quick",
        ),
    ]
}

/// As many signs as fit on one line.
pub(super) fn short_legend(scene: &Scene, large: bool, width: usize) -> Vec<Span<'static>> {
    let mut line = Line::default();
    for (sample, name, _) in signs(scene, large) {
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

pub(super) fn draw(scene: &Scene, large: bool, area: Rect, buffer: &mut Buffer) {
    if area.is_empty() {
        return;
    }
    let inside = paint::panel(buffer, area, "Legend").inner(Margin::new(1, 0));
    let roomy = usize::from(inside.width) >= INDENT + 31;
    let gap_after = |sample: &Span| " ".repeat(INDENT.saturating_sub(sample.width()));
    let entry = |(sample, name, note): Sign| {
        let gap = gap_after(&sample);
        let note = Span::styled(if roomy { note } else { "" }, palette::FAINT);
        Line::from_iter([
            sample,
            gap.into(),
            paint::pad(&name.to_lowercase(), NAME_WIDTH).into(),
            note,
        ])
    };
    let troops = TROOPS
        .iter()
        .map(|troop| entry((troop_badge(troop, large, scene.look), troop.name, troop.note)));
    let names = scene.players.iter().map(|player| {
        let hero = scene.heroes().find(|hero| hero.seat == Some(player.seat));
        let badge = hero.map_or_else(|| "  ".into(), |hero| hero_badge(hero, large));
        let gap = gap_after(&badge);
        Line::from_iter([badge, gap.into(), player.name.as_str().into()])
    });
    let score = Line::styled(format!("Score {}", scene.status.score), palette::STRONG);
    let gap = || [Line::default()];
    let lines = signs(scene, large).map(entry).into_iter().chain(gap()).chain(troops).chain(gap());
    paint::put_rows(buffer, inside, lines.chain(names).chain(gap()).chain([score]));
}

pub(super) fn draw_log(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    if area.is_empty() {
        return;
    }
    let inside = paint::panel(buffer, area, "Chronicle").inner(Margin::new(1, 0));
    let latest = scene.log.iter().rev().take(inside.height.into()).rev();
    paint::put_rows(buffer, inside, latest.map(String::as_str));
}
