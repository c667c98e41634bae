//! The list of creatures. Each has the same letter and style here as on the map.

use tiltyard_protocol::maze::{Creature, CreatureKind};
use tiltyard_protocol::{Cell, EntityId};

use super::view::MazeView;
use crate::ui::look::prelude::*;

pub(super) fn symbol(creature: &Creature) -> char {
    if creature.kind.is_monster() { 'M' } else { 'G' }
}

pub(super) fn style(view: &MazeView, creature: &Creature, pointed_out: Option<EntityId>) -> Style {
    let colour = if creature.kind.is_monster() { palette::BAD } else { palette::GOLD };
    if pointed_out == Some(creature.id) {
        colour.patch(palette::SELECTED).bold()
    } else if view.is_met(creature) || view.is_gone(creature) {
        palette::PLAIN
    } else {
        colour.bold()
    }
}

pub(super) fn draw(
    view: &MazeView,
    pointed_out: Option<EntityId>,
    area: Rect,
    buffer: &mut Buffer,
) {
    let inside = paint::panel(buffer, area, "Creatures");
    let heading = Span::styled("x,y  kind    coins health odds", palette::FAINT);
    paint::put(buffer, inside, 5, 0, heading);
    for (place, creature) in (0..inside.height).zip(&view.creatures) {
        let line = entry(view, creature, pointed_out);
        paint::put(buffer, inside, 0, i32::from(place) + 1, line);
    }
}

fn entry(view: &MazeView, creature: &Creature, pointed_out: Option<EntityId>) -> Line<'static> {
    let Creature { id, kind, cell: Cell { x, y }, ability } = *creature;
    let sign = if kind.is_monster() { '-' } else { '+' };
    let [coins, health] = [ability.coins, ability.health]
        .map(|amount| if amount == 0 { String::new() } else { format!("{sign}{amount}") });
    let odds = ability.chance.map_or("game".to_owned(), |chance| format!("{chance}%"));
    let (marker, emphasis) = match (view.is_met(creature), view.is_gone(creature)) {
        _ if pointed_out == Some(id) => ("►", palette::STRONG),
        (false, false) => (" ", palette::PLAIN),
        _ => (" ", palette::FAINT),
    };
    let fate = match (view.is_met(creature), view.is_gone(creature)) {
        (true, _) => Span::styled(" met", palette::GOOD),
        (false, true) => Span::styled(" gone", palette::FAINT),
        (false, false) => Span::default(),
    };
    let facts = format!(" {x:>2},{y:<2} {:<8}{coins:>5}{health:>7}{odds:>5}", kind_name(kind));
    Line::from_iter([
        Span::styled(marker, emphasis),
        Span::styled(symbol(creature).to_string(), style(view, creature, pointed_out)),
        Span::styled(format!(" {facts}"), emphasis),
        fate,
    ])
}

fn kind_name(kind: CreatureKind) -> &'static str {
    match kind {
        CreatureKind::ThiefMonster => "thief",
        CreatureKind::FighterMonster => "fighter",
        CreatureKind::GamerMonster | CreatureKind::GamerGoblin => "gamer",
        CreatureKind::WealthGoblin => "wealth",
        CreatureKind::HealthGoblin => "health",
        CreatureKind::Unknown => "other",
    }
}
