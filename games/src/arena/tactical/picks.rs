//! What each seat picked in each round, read from a replay's frames, so that no match need be run again.

use memchr::memmem;
use serde::Deserialize;
use tiltyard_protocol::Seat;
use tiltyard_protocol::http::Loadout;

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

pub(super) fn in_frames(lines: &[u8]) -> Vec<Loadout> {
    let frames = memmem::find_iter(lines, br#""phase":"battle""#).filter_map(|found| {
        let start = memchr::memrchr(b'\n', &lines[..found]).map_or(0, |end| end + 1);
        Frame::deserialize(&mut serde_json::Deserializer::from_slice(&lines[start..])).ok()
    });
    let picks = frames.flat_map(|Frame { status: Status { round, sides } }| {
        Seat::first(sides.len()).zip(sides).map(move |(seat, side)| {
            let Gear { class, weapon, armor } = side.loadout;
            Loadout { seat, round, class, weapon, armor }
        })
    });
    picks.collect()
}
