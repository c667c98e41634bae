//! Holds a stored replay against what its inputs give.

use tiltyard_games::{Match, Mode, Rounds};
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::{Reason, Tick};
use xxhash_rust::xxh3::Xxh3Default;

use super::Inputs;
use super::recorder::CHUNK_BYTES;
use crate::base::work::guarded;
use crate::matches::setup::MatchSetup;

/// The hash of the text that the inputs give, if it is cut into chunks at these ticks. `None` if they
/// cannot be read, or do not lead to this summary.
pub(crate) fn hash_of_rerun(
    setup: &MatchSetup,
    mode: Mode,
    packed_inputs: Vec<u8>,
    summary: &ReplaySummary,
    chunks_at: &[Tick],
) -> Option<u128> {
    let later_chunks = chunks_at.strip_prefix(&[Tick(0)])?;
    let (mut inputs, mut hash) = (Inputs::new(packed_inputs).ok()?, Box::new(Xxh3Default::new()));
    let mut rounds = Rounds::new(mode.duel(), &summary.outcome);
    let mut lines = Vec::new();
    let mut end_chunk = |lines: &mut Vec<u8>| {
        // A panic in the rules may have left half a line.
        lines.truncate(lines.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        rounds.read(lines);
        hash.update(&std::mem::take(lines));
    };
    let ended = guarded(|| {
        let mut play = setup.start(mode).ok()?;
        play.write_snapshot_line(&mut lines);
        play.script(&[], summary.ticks).ok()?;
        while play.tick() < summary.ticks && play.outcome().is_none() {
            while play.needs_script()
                && let Some(batch) = inputs.next_batch().ok()?
            {
                play.script(&batch, summary.ticks).ok()?;
                play.forget_inputs();
            }
            if later_chunks.contains(&play.tick()) || lines.len() >= 2 * CHUNK_BYTES {
                end_chunk(&mut lines);
                play.write_snapshot_line(&mut lines);
            }
            play.write_tick(&mut lines);
        }
        Some(play)
    });
    end_chunk(&mut lines);
    let play = match ended {
        Some(play) => Some(play?),
        None => None,
    };
    let worn = summary.outcome.reason == Reason::Aborted
        || (summary.loadouts.clone(), summary.rounds.clone()) == rounds.finish();
    (worn
        && is_of(summary, setup)
        && guarded(|| ends_as(summary, setup, play.as_ref()))
            .unwrap_or_else(|| ends_as(summary, setup, None)))
    .then(|| hash.digest128())
}

fn is_of(summary: &ReplaySummary, setup: &MatchSetup) -> bool {
    (summary.id, &summary.game, &summary.mode, &summary.players, summary.origin)
        == (setup.id, &setup.game, &setup.mode, &setup.players, setup.origin())
        && summary.started_at.as_microsecond() == setup.started_at.as_microsecond()
}

/// `play` is `None` if the game panicked. A rating's figures follow from other matches too, so
/// only its presence is checked.
fn ends_as(summary: &ReplaySummary, setup: &MatchSetup, play: Option<&Match>) -> bool {
    let mut stored = summary.outcome.clone();
    if stored.seats.iter_mut().any(|seat| seat.rating.take().is_some() != summary.rated) {
        return false;
    }
    match play.and_then(|play| Some((play, play.outcome()?))) {
        Some((play, outcome)) => {
            let rated = setup.is_rated(play.everyone_acted(), outcome.reason);
            (outcome, rated, play.tick()) == (stored, summary.rated, summary.ticks)
        }
        None => stored == setup.aborted() && !summary.rated,
    }
}
