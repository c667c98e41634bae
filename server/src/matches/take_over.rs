//! Saves the start of a replay as a new match, which is then resumed like any other.

use serde::Deserialize;
use serde_json::value::RawValue;
use tiltyard_games::{Match, Mode};
use tiltyard_protocol::http::TakeOver;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Tick};

use super::progress::{Heading, Save};
use super::replay::Inputs;
use super::setup::MatchSetup;
use super::{Matches, unfinished};
use crate::base::work::{guarded, off_thread};

#[derive(Deserialize)]
struct Input<'a> {
    tick: Tick,
    #[serde(borrow)]
    command: Option<&'a RawValue>,
}

impl Matches {
    /// Parks `setup` at its moment of the replay that has these inputs, and gives the bytes saved.
    /// The inputs are copied, so that the match needs nothing more of that replay.
    pub(crate) async fn save_take_over(
        &self,
        setup: &MatchSetup,
        mode: Mode,
        from: TakeOver,
        packed_inputs: Vec<u8>,
    ) -> Result<usize, Error> {
        let own = setup.clone();
        let work = move || guarded(|| first_save(&own, mode, from, packed_inputs));
        let save = &off_thread(&self.work.parked, work).await?.ok_or_else(unplayable)??;
        let saving = self.store.transact_surely(|db, _| {
            Box::pin(async move {
                unfinished::insert(db, setup, "").await?;
                unfinished::save(db, save).await
            })
        });
        saving.await?;
        Ok(save.entry.len())
    }
}

fn unplayable() -> Error {
    Error::new(ErrorCode::NotAllowed, "That replay cannot be played again as far as that moment.")
}

fn first_save(
    setup: &MatchSetup,
    mode: Mode,
    TakeOver { tick, seat, .. }: TakeOver,
    packed_inputs: Vec<u8>,
) -> Result<Save, Error> {
    let (mut play, mut frame) = (setup.start(mode)?, Vec::new());
    let inputs = inputs_until(tick, packed_inputs, &play).ok_or_else(unplayable)?;
    play.script(&inputs, tick).map_err(|_| unplayable())?;
    while play.tick() < tick {
        frame.clear();
        play.advance(&mut frame);
    }
    if !play.is_playing(seat) || play.result_stands(seat) || play.outcome().is_some() {
        let message = "That seat's part is over by then. Take over earlier, or take another seat.";
        return Err(Error::new(ErrorCode::NotAllowed, message));
    }
    let (match_id, last_seq, mut entry) = (setup.id, [0_u64; 0], Vec::new());
    Heading { match_id, from: 0, tick, last_seq, over: false }.write(&mut entry);
    play.write_inputs(0, &mut entry);
    Ok(Save { match_id, first_input: 0, tick, entry })
}

/// A command with a player's own words is left out, since someone else would now be saying them.
fn inputs_until(last: Tick, packed_inputs: Vec<u8>, play: &Match) -> Option<Vec<u8>> {
    let (mut inputs, mut kept) = (Inputs::new(packed_inputs).ok()?, Vec::new());
    while let Some(batch) = inputs.next_batch().ok()? {
        for line in batch.split_inclusive(|&byte| byte == b'\n') {
            let Input { tick, command } = serde_json::from_slice(line).ok()?;
            if tick > last {
                return Some(kept);
            }
            if !command.is_some_and(|command| play.has_words(command.get())) {
                kept.extend(line);
            }
        }
    }
    Some(kept)
}
