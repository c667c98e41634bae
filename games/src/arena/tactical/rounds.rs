//! The rounds in a replay's frames.

use memchr::memmem;
use serde::de::IgnoredAny;
use tiltyard_protocol::Outcome;
use tiltyard_protocol::arena::tactical::{Character, Entity, Status};
use tiltyard_protocol::http::{Round, RoundSeat};

use super::maps::MAPS;
use crate::arena::SEATS;
use crate::arena::rounds::{ONE_ROUND, words};
use crate::rounds::{Begun, RoundReader, backwards};

pub(super) const DUEL: RoundReader = RoundReader {
    read,
    maps: || MAPS.iter().map(|map| map.name.to_owned()).collect(),
    ..ONE_ROUND
};

/// Each round is a scene, and so opens with a snapshot.
fn read(mut lines: &[u8], outcome: &Outcome) -> Vec<Begun> {
    let mut rounds = Vec::new();
    while let Some(start) = memmem::rfind(lines, br#"{"type":"snapshot""#) {
        rounds.splice(..0, of_scene(&lines[start..], outcome));
        lines = &lines[..start];
    }
    rounds
}

fn of_scene(lines: &[u8], outcome: &Outcome) -> Option<Begun> {
    let status: Status =
        backwards::<IgnoredAny, _>(lines, r#""phase":"battle""#).find_map(|seen| seen.status)?;
    let [left, right] = SEATS.map(|seat| {
        let seen = backwards::<Entity, IgnoredAny>(lines, r#""max_health":"#);
        let mut characters =
            seen.flat_map(|it| it.changed).filter_map(|it| it.character().copied());
        characters.find(|character| character.seat == seat)
    });
    let characters = [left?, right?];
    let seats = status.sides.iter().zip(characters).map(|(side, Character { health, .. })| {
        let [class, weapon, armor] = words(side.loadout);
        RoundSeat {
            class,
            weapon,
            armor,
            health: health.max(0).unsigned_abs(),
            ..Default::default()
        }
    });
    let round = Round {
        round: status.round.into(),
        winner: status.result.and_then(|result| result.winner),
        map: Some(status.map.to_string()),
        seats: seats.collect(),
    };
    let is_wounded = characters.iter().any(|it| it.health < it.max_health);
    Some(match status.result {
        Some(_) => Begun { round, is_decided: true },
        None => Begun::last(round, is_wounded, outcome),
    })
}
