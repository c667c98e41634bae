//! Makes a replay by running a match's inputs again, and reads the chunks that result.

mod inputs;
mod recorder;
mod story;
mod unplayed;
mod verify;

use std::io;

use tiltyard_games::{Mode, Rounds, Timeline};
use tiltyard_protocol::http::{InputKind, Loadout, Round};
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Frame, Outcome, Seat, Tick};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) use self::inputs::Inputs;
pub(crate) use self::recorder::Chunk;
pub use self::recorder::Recorder;
pub(crate) use self::story::{Line, Story};
pub(crate) use self::unplayed::{has_play, is_given_up};
pub(crate) use self::verify::hash_of_rerun;
use super::setup::MatchSetup;
use crate::base::work::guarded;

/// The most that a stored chunk may unpack to.
const UNPACKED_LIMIT: u64 = 64 << 20;

/// A running hash of a match's frames.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Digest(u64);

impl Digest {
    pub(crate) fn add(&mut self, frame: &[u8]) {
        if !frame.is_empty() {
            self.0 = xxh3_64_with_seed(frame, self.0);
        }
    }
}

/// What running a match again gives.
#[derive(Default)]
pub struct Recording {
    pub(crate) packed_inputs: Vec<u8>,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) digest: Digest,
    /// `None` unless the inputs led to an end.
    pub(crate) outcome: Option<Outcome>,
    pub(crate) board: Option<&'static str>,
    /// The seats from which a command was accepted.
    pub(crate) acted: Vec<Seat>,
    pub(crate) loadouts: Vec<Loadout>,
    pub(crate) rounds: Vec<Round>,
    pub(crate) unplayed: bool,
    /// The seats that resigned or forfeited, and which they did.
    pub(crate) withdrawals: Vec<(Seat, InputKind)>,
}

impl Recording {
    pub(crate) fn stored_bytes(&self) -> usize {
        self.packed_inputs.len() + self.chunks.iter().map(|chunk| chunk.packed.len()).sum::<usize>()
    }
    /// If the game fails on the way, the frames up to there are kept. With no mode there are none.
    pub fn of(setup: &MatchSetup, mode: Option<Mode>, inputs: &[u8], ticks: Tick) -> Self {
        let (mut rerun, mut recorder) =
            (Self { packed_inputs: pack(inputs), ..Self::default() }, None);
        guarded(|| {
            let mut play = setup.start(mode?).ok()?;
            let recorder = recorder.insert(Recorder::new(&play));
            play.script(inputs, ticks).ok()?;
            while play.tick() < ticks {
                rerun.digest.add(recorder.advance(&mut play).ok()?);
            }
            rerun.board = play.board();
            rerun.acted =
                Seat::first(setup.players.len()).filter(|seat| play.has_acted(*seat)).collect();
            rerun.outcome = play.outcome();
            rerun.withdrawals = play.withdrawals();
            Some(())
        });
        rerun.chunks = recorder.and_then(|recorder| recorder.finish().ok()).unwrap_or_default();
        if let Some((mode, outcome)) = mode.zip(rerun.outcome.as_ref()) {
            let chunks = rerun.chunks.iter().map(|chunk| &chunk.packed[..]);
            (rerun.loadouts, rerun.rounds) = rounds(mode, outcome, chunks);
            rerun.unplayed = is_given_up(outcome.reason)
                && has_play(mode, &setup.players, rerun.packed_inputs.clone()) == Some(false);
        }
        rerun
    }
}

/// A chunk that is damaged shows none.
pub(crate) fn rounds<'a>(
    mode: Mode,
    outcome: &Outcome,
    packed_chunks: impl Iterator<Item = &'a [u8]>,
) -> (Vec<Loadout>, Vec<Round>) {
    let mut rounds = Rounds::new(mode.duel(), outcome);
    for packed in packed_chunks.filter(|_| mode.duel().is_some()) {
        rounds.read(&unpack(packed).unwrap_or_default());
    }
    rounds.finish()
}

pub fn pack(inputs: &[u8]) -> Vec<u8> {
    // Compressing into memory fails only where allocating does.
    zstd::bulk::compress(inputs, if inputs.len() < 128 << 10 { 1 } else { 3 }).unwrap_or_default()
}

pub(crate) fn unpack(packed: &[u8]) -> io::Result<Vec<u8>> {
    use io::Read;
    let mut text = Vec::new();
    zstd::Decoder::with_buffer(packed)?.take(UNPACKED_LIMIT).read_to_end(&mut text)?;
    if text.len() as u64 == UNPACKED_LIMIT {
        return Err(io::Error::other("it unpacks to more than a replay can hold"));
    }
    Ok(text)
}

/// A chunk's part of the replay file. The snapshot that opens a later chunk is only for seeking.
pub(crate) fn frames(tick: Tick, packed: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = unpack(packed)?;
    if tick > Tick(0) {
        text.drain(..text.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    }
    Ok(text)
}

/// The transcript's lines in a chunk.
pub(crate) fn transcript(packed: &[u8]) -> io::Result<Vec<u8>> {
    let lines = Story::of_chunk(packed, Timeline::PLAIN)?.lines.into_iter();
    Ok(lines.map(|line| line.text + "\n").collect::<String>().into())
}

/// The snapshot at a tick that lies within this chunk.
pub(crate) fn seek(packed: &[u8], tick: Tick) -> io::Result<Snapshot> {
    let mut state = Snapshot::default();
    for line in unpack(packed)?.split_inclusive(|&byte| byte == b'\n') {
        // The server wrote these lines, with the tag first.
        if line.starts_with(br#"{"type":"snapshot""#) {
            let snapshot: Snapshot = serde_json::from_slice(line)?;
            if snapshot.tick > tick {
                break;
            }
            state = snapshot;
        } else {
            let frame: Frame = serde_json::from_slice(line)?;
            if frame.tick > tick {
                break;
            }
            state.fold(&frame);
        }
    }
    state.tick = tick;
    Ok(state)
}
