//! What each seat of a duel wore and wielded, as the replay itself shows it. It is read from there,
//! and not asked of the rules, so that older replays need not be run again.

use std::collections::BTreeMap;

use memchr::memmem;
use serde::Deserialize;
use tiltyard_protocol::http::Loadout;
use tiltyard_protocol::{Outcome, Seat};

#[derive(Default)]
pub(crate) struct Loadouts(BTreeMap<(u32, Seat), Gear>);

#[derive(Deserialize)]
struct Frame {
    status: Status,
}

#[derive(Deserialize)]
struct Status {
    round: u32,
    sides: Vec<Side>,
}

#[derive(Deserialize)]
struct Side {
    loadout: Gear,
}

#[derive(Deserialize)]
struct Gear {
    class: String,
    weapon: String,
    armor: String,
}

impl Loadouts {
    /// Whether the mode's are in its frames, and not in its outcome.
    pub(crate) fn are_in_frames(mode: &str) -> bool {
        mode == "tactical"
    }

    /// Takes note of the rounds in some lines of a replay.
    pub(crate) fn read(&mut self, lines: &[u8]) {
        for found in memmem::find_iter(lines, br#""phase":"battle""#) {
            let start = memchr::memrchr(b'\n', &lines[..found]).map_or(0, |end| end + 1);
            let frame =
                Frame::deserialize(&mut serde_json::Deserializer::from_slice(&lines[start..]));
            if let Ok(Frame { status: Status { round, sides } }) = frame {
                let seats = Seat::first(sides.len()).zip(sides);
                self.0.extend(seats.map(|(seat, side)| ((round, seat), side.loadout)));
            }
        }
    }

    pub(crate) fn finish(mut self, outcome: &Outcome) -> Vec<Loadout> {
        self.0.extend(outcome.seats.iter().filter_map(|seat| {
            let worn = |part| Some(seat.details.get(part)?.as_str()?.to_owned());
            let class = seat.characters.first()?.clone();
            Some(((1, seat.seat), Gear { class, weapon: worn("weapon")?, armor: worn("armor")? }))
        }));
        let loadout = |((round, seat), Gear { class, weapon, armor })| Loadout {
            seat,
            round,
            class,
            weapon,
            armor,
        };
        self.0.into_iter().map(loadout).collect()
    }

    /// A chunk that is damaged shows none.
    pub(crate) fn of<'a>(
        mode: &str,
        outcome: &Outcome,
        packed_chunks: impl IntoIterator<Item = &'a [u8]>,
    ) -> Vec<Loadout> {
        let mut loadouts = Self::default();
        for packed in packed_chunks.into_iter().filter(|_| Self::are_in_frames(mode)) {
            loadouts.read(&super::unpack(packed).unwrap_or_default());
        }
        loadouts.finish(outcome)
    }
}
