//! A duel's one round, with the moves in its replay's last frames.

use serde::de::IgnoredAny;
use tiltyard_protocol::Outcome;
use tiltyard_protocol::arena::feint::Status;
use tiltyard_protocol::http::Turn;

use super::figures::MOVES;
use crate::arena::rounds::{ONE_ROUND, only_round};
use crate::rounds::{Begun, RoundReader, backwards};

pub(super) const DUEL: RoundReader = RoundReader {
    read,
    moves: || MOVES.iter().map(ToString::to_string).chain([HESITATED.into()]).collect(),
    ..ONE_ROUND
};

const HESITATED: &str = "none";

fn read(lines: &[u8], outcome: &Outcome) -> Vec<Begun> {
    let status = backwards::<IgnoredAny, Status>(lines, r#""history":"#).find_map(|it| it.status);
    let history = status.unwrap_or_default().history;
    let mut round = only_round(outcome);
    for turn in &history {
        for (seat, played) in round.seats.iter_mut().zip(turn) {
            let chosen = played.chosen.map_or(HESITATED.into(), |chosen| chosen.to_string());
            seat.turns.push(Turn { chosen, damage: played.damage.max(0).unsigned_abs() });
        }
    }
    let has_play = history.iter().flatten().any(|played| played.chosen.is_some());
    vec![Begun::last(round, has_play, outcome)]
}
