//! The top of the screen: each side's bars, and the yard, in which the latest action is played out.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::classic::{Entity, Event, EventKind};
use tiltyard_protocol::arena::feint::Move;
use tiltyard_protocol::arena::{Armor, Loadout, Weapon};

use super::{Duel, actions};
use crate::games::arena::backdrop::CASTLE_YARD;
use crate::games::arena::figure::{Figure, class_name};
use crate::games::arena::half;
use crate::games::arena::yard::{self, Combatant, Part};
use crate::ui::look::prelude::*;

/// There are no cards to turn, so an exchange starts this far into its course.
pub(super) const HEAD_START: u32 = 6;

/// The bars take its first row.
pub(super) fn draw(duel: &Duel, area: Rect, buffer: &mut Buffer) {
    let stage = paint::below(area, 1);
    if let Some(seat) = duel.seat.filter(|_| duel.own().is_none()) {
        return draw_candidates(duel, seat, stage, buffer);
    }
    let sides = [Seat(0), Seat(1)].map(|seat| {
        let character = duel.character(seat);
        let loadout = character.map(|it| Loadout::new(it.kind, it.weapon, it.armor));
        Combatant {
            colours: seat,
            figure: loadout.map_or(Figure::Stranger, Figure::Duelist),
            is_down: character.is_some_and(|it| it.health <= 0),
            part: part(duel, seat).unwrap_or_default(),
        }
    });
    yard::draw(sides, CASTLE_YARD, duel.look, stage, buffer);
    for Combatant { colours: seat, part, .. } in sides {
        let Some(&Entity { health, max_health, .. }) = duel.character(seat) else { continue };
        let (before, width) = (health.saturating_add(part.taken), (area.width - 42) / 2);
        half::put(buffer, area, seat, 0, half::health(health, before, max_health, width));
    }
    if let Some((_, failure)) = duel.fresh(yard::ENDS).last()
        && failure.kind == EventKind::Failed
    {
        let x = i32::from(stage.width) / 2 + if failure.seat == Seat(0) { -5 } else { 5 };
        let word = Span::styled(" failed ", palette::BAD.reversed().bold());
        paint::label(buffer, stage, x, i32::from(stage.height) / 2, word);
    }
}

fn draw_candidates(duel: &Duel, seat: Seat, area: Rect, buffer: &mut Buffer) {
    let figures = actions::CLASSES
        .map(|(_, class)| Figure::Duelist(Loadout::new(class, Weapon::None, Armor::None)));
    yard::draw_parade(&figures, seat, CASTLE_YARD, duel.look, area, buffer);
    for (quarters, (key, class)) in [1, 3].into_iter().zip(actions::CLASSES) {
        let offer = [" ".into(), duel.look.key(key), format!(" {} ", class_name(class)).into()];
        let (x, y) = (i32::from(area.width) * quarters / 4 + 13, i32::from(area.height) / 4);
        paint::label(buffer, area, x, y, Line::from_iter(offer));
    }
}

/// In the latest attack or spell, until that has run its course.
fn part(duel: &Duel, seat: Seat) -> Option<Part> {
    let is_deed = |event: &Event| matches!(event.kind, EventKind::Attacked | EventKind::Cast);
    let (at, deed) = duel.fresh(yard::ENDS - HEAD_START).rfind(|(_, event)| is_deed(event))?;
    let of_deed = |kind| duel.events.iter().find(|(then, it)| then == at && it.kind == kind);
    let suffered = |kind| of_deed(kind).filter(|(_, it)| it.target == Some(seat))?.1.amount;
    let deed = match deed.spell.as_deref() {
        _ if deed.seat != seat || of_deed(EventKind::Failed).is_some() => None,
        None => Some(Move::Strike),
        // A spell that does not cross the yard shows only in what it does.
        Some(_) if suffered(EventKind::Damaged).is_some() => None,
        Some("Lightning Bolt") => Some(Move::LightningBolt),
        Some("Fireball") => Some(Move::Fireball),
        Some(_) => Some(Move::Heal),
    };
    Some(Part {
        age: Some(duel.clock.ticks_since(*at) + HEAD_START),
        deed,
        taken: suffered(EventKind::Damaged).unwrap_or(0),
        healed: suffered(EventKind::Healed).unwrap_or(0),
    })
}
