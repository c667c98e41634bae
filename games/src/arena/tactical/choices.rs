//! What a program may do next, as the view tells it. It is asked only when its character is free.

use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::tactical::{Command, Entity, Phase};
use tiltyard_protocol::{Cell, Direction, Seat};

use super::Sight;
use crate::arena::loadout::{is_fully_equipped, loadouts};
use crate::grid::glyph_at;

pub(super) fn choices(sight: &Sight, seat: Seat, choices: &mut Vec<Command>) {
    let (status, next) = (&sight.status, sight.tick + 1);
    let Some(side) = status.sides.get(seat.index()) else { return };
    if status.phase == Phase::Choose && !side.picked {
        choices.extend(loadouts().filter(|&pick| is_fully_equipped(pick)).map(Command::Choose));
    }
    let characters = || sight.entities.iter().filter_map(Entity::character);
    let own = characters().find(|character| character.seat == seat);
    let Some(own) = own.filter(|own| own.ready_at <= next && status.result.is_none()) else {
        return;
    };
    choices.push(Command::Attack);
    if side.loadout.class == Class::Fighter && own.charge_at <= next {
        choices.push(Command::Charge);
    }
    let affordable = status.spells.iter().filter(|facts| facts.cost <= own.spell_points);
    choices.extend(affordable.map(|facts| Command::cast(facts.spell)));
    let is_open = |cell: Cell| {
        glyph_at(&sight.terrain, cell) == Some(b'.') && characters().all(|it| it.cell() != cell)
    };
    let ways = Direction::ALL.into_iter().filter(|&way| is_open(own.cell().step(way)));
    choices.extend(ways.map(Command::step));
}
