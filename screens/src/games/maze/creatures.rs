//! The list of creatures. Each has the same letter and style here as on the map.

use tiltyard_protocol::maze::{Creature, CreatureKind};
use tiltyard_protocol::{Cell, EntityId};

use super::view::MazeView;
use crate::games::art::{Pen, Picture, sprite};
use crate::ui::look::prelude::*;

pub(super) fn symbol(creature: &Creature) -> char {
    if creature.kind.is_monster() { 'M' } else { 'G' }
}

pub(super) fn style(view: &MazeView, creature: &Creature, pointed_out: Option<EntityId>) -> Style {
    let colour = if creature.kind.is_monster() { palette::BAD } else { palette::GOOD };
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

/// The one that is pointed out, at full size.
pub(super) fn draw_portrait(
    view: &MazeView,
    pointed_out: Option<EntityId>,
    area: Rect,
    buffer: &mut Buffer,
) {
    let shown = view.creatures.iter().find(|it| Some(it.id) == pointed_out && !area.is_empty());
    let Some(&&Creature { kind, ability, .. }) = shown else { return };
    let (race, verb) = if kind.is_monster() { ("monster", "Takes") } else { ("goblin", "Gives") };
    let inside = paint::padded_panel(buffer, area, format!("► The {} {race}", kind_name(kind)));
    let mut picture = Picture::new(inside, 1);
    picture.blit(sprite(sprites(kind).0), (0, 0), Pen::default());
    picture.show(view.look, buffer);
    let coins =
        (ability.coins != 0).then(|| format!("{verb} {}", paint::count(ability.coins, "coin")));
    let health = (ability.health != 0).then(|| format!("{verb} {} health", ability.health));
    let odds = match ability.chance {
        Some(chance) => format!("{chance} times in 100"),
        None => format!("if you {} its game", if kind.is_monster() { "lose" } else { "win" }),
    };
    let words = Rect { x: inside.x + 18, ..paint::below(inside, 2) }.intersection(inside);
    paint::put_rows(buffer, words, coins.into_iter().chain(health).chain([odds]));
}

/// Its portrait, and its figure on the map.
pub(super) fn sprites(kind: CreatureKind) -> (&'static str, &'static str) {
    match kind {
        CreatureKind::ThiefMonster => ("thief_monster.0", "tiny.thief_monster"),
        CreatureKind::FighterMonster => ("fighter_monster.0", "tiny.fighter_monster"),
        CreatureKind::GamerMonster => ("gamer_monster.0", "tiny.gamer_monster"),
        CreatureKind::WealthGoblin => ("wealth_goblin.0", "tiny.wealth_goblin"),
        CreatureKind::HealthGoblin => ("health_goblin.0", "tiny.health_goblin"),
        _ => ("gamer_goblin.0", "tiny.gamer_goblin"),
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
