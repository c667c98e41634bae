//! Whether a match was given up before any play.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::value::RawValue;
use tiltyard_games::Mode;
use tiltyard_protocol::{Reason, Seat, SeatedPlayer};

use super::Inputs;

#[derive(Deserialize)]
struct Input<'a> {
    seat: Seat,
    #[serde(borrow)]
    command: &'a RawValue,
}

pub(crate) fn is_given_up(reason: Reason) -> bool {
    matches!(reason, Reason::Resigned | Reason::Forfeited | Reason::Abandoned)
}

/// Play is a person's command that is more than setting up, or one from each of several people.
/// `None` if the inputs cannot be read.
pub(crate) fn has_play(
    mode: Mode,
    players: &[SeatedPlayer],
    packed_inputs: Vec<u8>,
) -> Option<bool> {
    let people: BTreeSet<_> =
        players.iter().filter(|it| it.bot.is_none()).map(|it| it.seat).collect();
    let (mut inputs, mut acted) = (Inputs::new(packed_inputs).ok()?, BTreeSet::new());
    while let Some(batch) = inputs.next_batch().ok()? {
        let lines = batch.split(|&byte| byte == b'\n');
        for Input { seat, command } in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            if people.contains(&seat) {
                acted.insert(seat);
                if !mode.is_setting_up(command.get()) || (acted == people && people.len() > 1) {
                    return Some(true);
                }
            }
        }
    }
    Some(false)
}
