//! What a program may do next, as the view tells it.

use tiltyard_protocol::siege::{Command, Entity, Phase};
use tiltyard_protocol::{Direction, Seat};

use super::Sight;

const SPAWN_POINTS: u8 = 3;

pub(super) fn hero_of(seat: Seat, sight: &Sight) -> Option<&Entity> {
    units(sight).find(|unit| unit.seat == Some(seat))
}

/// The heroes and troops, whose ids follow the buildings'.
pub(super) fn units(sight: &Sight) -> impl Iterator<Item = &Entity> {
    sight.entities.iter().rev().take_while(|entity| entity.level.is_none())
}

pub(super) fn choices(sight: &Sight, seat: Seat, choices: &mut Vec<Command>) {
    let (status, hero, next) = (&sight.status, hero_of(seat, sight), sight.tick + 1);
    match status.phase {
        _ if status.onlooker && seat == Seat(0) => {}
        Phase::Choose if hero.is_none() => {
            choices.extend(status.heroes.iter().map(|hero| Command::choose(hero.kind)));
        }
        Phase::Battle => {
            for reserve in status.reserves.iter().filter(|reserve| reserve.left_for(seat) > 0) {
                choices.extend((1..=SPAWN_POINTS).map(|at| Command::spawn(reserve.troop, at)));
            }
            let spells = status.spells.iter().filter(|spell| spell.ready_at <= next);
            choices.extend(spells.map(|it| Command::cast(it.spell)));
            if let Some(hero) = hero {
                choices.extend((hero.attack_at <= Some(next)).then_some(Command::Attack));
                choices.extend((hero.special_at <= Some(next)).then_some(Command::Special));
                // A step that is blocked still turns the hero.
                choices.extend(Direction::ALL.map(Command::step));
            }
        }
        _ => {}
    }
}
