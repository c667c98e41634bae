//! The one round of a duel that has no more, read from its outcome.

use tiltyard_protocol::Outcome;
use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::http::{Round, RoundSeat};

use super::loadout::loadouts;
use crate::rounds::{Begun, RoundReader};

pub(super) fn words(Loadout { class, weapon, armor, .. }: Loadout) -> [String; 3] {
    [class.to_string(), weapon.to_string(), armor.to_string()]
}

/// A duel of one round, whose outcome has each seat's gear, health and damage dealt.
pub(super) const ONE_ROUND: RoundReader = RoundReader {
    read: |_, outcome| {
        let has_play = outcome.seats.iter().any(|seat| seat.figure("damage_dealt") > 0);
        vec![Begun::last(only_round(outcome), has_play, outcome)]
    },
    loadouts: || loadouts().map(words).collect(),
    maps: Vec::new,
    moves: Vec::new,
};

pub(super) fn only_round(outcome: &Outcome) -> Round {
    let seats = outcome.seats.iter().map(|seat| {
        let worn = |part| Some(seat.details.get(part)?.as_str()?.to_owned());
        RoundSeat {
            class: seat.characters.first().cloned().unwrap_or_default(),
            weapon: worn("weapon").unwrap_or_default(),
            armor: worn("armor").unwrap_or_default(),
            health: u32::try_from(seat.figure("health")).unwrap_or(0),
            turns: Vec::new(),
        }
    });
    Round { round: 1, seats: seats.collect(), ..Round::default() }
}
