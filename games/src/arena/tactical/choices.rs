//! What a program may do next, as the view tells it. It is asked only when its character is free.

use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::tactical::{Character, Command, Entity, Phase, Side};
use tiltyard_protocol::{Cell, Direction, Seat};

use super::Sight;
use crate::arena::loadout::picks;
use crate::grid::glyph_at;

#[inline]
pub(super) fn choices(sight: &Sight, seat: Seat, choices: &mut Vec<Command>) {
    let Some(side) = sight.status.sides.get(seat.index()) else { return };
    let is_free =
        |own: &&Character| own.ready_at <= sight.tick + 1 && sight.status.result.is_none();
    if sight.status.phase == Phase::Choose && !side.picked {
        choices.extend(picks().map(Command::Choose));
    } else if let Some(own) = characters(sight).find(|it| it.seat == seat).filter(is_free) {
        orders(sight, own, side, choices);
    }
}

fn characters(sight: &Sight) -> impl Iterator<Item = &Character> {
    sight.entities.iter().filter_map(Entity::character)
}

fn orders(sight: &Sight, own: &Character, side: &Side, choices: &mut Vec<Command>) {
    choices.push(Command::Attack);
    if side.loadout.class == Class::Fighter && own.charge_at <= sight.tick + 1 {
        choices.push(Command::Charge);
    }
    let affordable = sight.status.spells.iter().filter(|facts| facts.cost <= own.spell_points);
    choices.extend(affordable.map(|facts| Command::cast(facts.spell)));
    let is_open = |cell: Cell| {
        glyph_at(&sight.terrain, cell) == Some(b'.')
            && characters(sight).all(|it| it.cell() != cell)
    };
    let ways = Direction::ALL.into_iter().filter(|&way| is_open(own.cell().step(way)));
    choices.extend(ways.map(Command::step));
}
