//! The end of a match: run it again for its replay, store that, and only then announce it.

use std::pin::pin;
use std::sync::Arc;

use tiltyard_games::Match;
use tiltyard_protocol::server::{Ended, Error, Left, ServerMessage};
use tiltyard_protocol::{ErrorCode, Outcome, Reason, Seat, Tick};

use super::Matches;
use super::audience::Audience;
use super::handle::{End, Mail, MatchHandle, Request};
use super::journal::{Finished, MatchJournal};
use super::replay::{Digest, Recording};
use super::setup::MatchSetup;
use crate::base::work::{guarded, off_thread};
use crate::net::connection::Encoded;

pub(super) struct Ending {
    pub(super) audience: Audience,
    pub(super) journal: MatchJournal,
    pub(super) inputs: Vec<u8>,
    pub(super) ticks: Tick,
    /// `None` for a match that panicked, or that cannot be carried on.
    pub(super) played: Option<Played>,
}

pub(super) struct Played {
    pub(super) play: Match,
    pub(super) digest: Digest,
}

impl Ending {
    pub(super) async fn conclude(mut self) {
        let (matches, handle) = (self.audience.matches.clone(), self.audience.handle.clone());
        let seen = self.played.as_ref().map(|played| played.digest);
        let inputs = std::mem::take(&mut self.inputs);
        let mut storing = pin!(store(&matches, &handle, inputs, self.ticks, seen));
        let (outcome, stored_bytes) = loop {
            if let Ok(stored) = tokio::time::timeout(Tick::LENGTH, &mut storing).await {
                break stored;
            }
            for mail in handle.collect() {
                // Nobody is held at a finished match because the disk is slow.
                match mail {
                    Mail::Request(seat, _, Request::Leave) => self.let_go(seat),
                    Mail::Request(seat, _, Request::Resign)
                        if matches.store.failure().is_some() =>
                    {
                        self.let_go(seat)
                    }
                    mail => self.answer(mail),
                }
            }
        };
        tracing::debug!(id = %handle.setup.id, reason = %outcome.reason, "match ended");
        let play = self.played.as_ref().map(|played| &played.play);
        let is_called_off =
            handle.setup.begins_with_first_command() && outcome.reason == Reason::Abandoned;
        let end = (!is_called_off).then(|| End {
            winners: outcome.winners.clone(),
            everyone_acted: play.is_some_and(|play| play.everyone_acted()),
            rematch: play.and_then(|play| guarded(|| play.rematch_options())),
        });
        let MatchSetup { id, game, mode, players, .. } = &handle.setup;
        let why = guarded(|| matches.catalog.explain(game, mode, players, &outcome));
        let why = why.unwrap_or_default();
        let ended = ServerMessage::Ended(Ended { match_id: *id, outcome, why });
        while !self.audience.close(&ended, end.clone(), stored_bytes) {
            handle.collect().into_iter().for_each(|mail| self.answer(mail));
        }
        self.journal.finish();
    }

    fn let_go(&mut self, seat: Seat) {
        if let Some(viewer) = self.audience.release(seat) {
            viewer.dismiss(&Encoded::of(&ServerMessage::Left(Left::default())));
        }
    }

    fn answer(&mut self, mail: Mail) {
        let (play, newcomer) =
            (self.played.as_ref().map(|played| &played.play), mail.newcomer().cloned());
        let Some(request) = guarded(|| self.audience.receive(mail, play)) else {
            // The game has failed to show itself. The newcomer is still to hear how the match ended.
            self.played = None;
            return newcomer.into_iter().for_each(|viewer| self.audience.admit(None, viewer, None));
        };
        // `ended` is the answer to any other request.
        if let Some((_, sender, Request::Command(command))) = request {
            let error = Error::new(ErrorCode::WrongPhase, "The match is over.");
            self.audience.refuse(&sender, command.refused(error));
        }
    }
}

/// Gives the outcome and the replay's size once it is on disk, however long that takes.
async fn store(
    matches: &Matches,
    handle: &Arc<MatchHandle>,
    inputs: Vec<u8>,
    ticks: Tick,
    seen: Option<Digest>,
) -> (Outcome, usize) {
    let (setup, mode) = (&handle.setup, handle.mode);
    let turns = matches.work.for_length(ticks, inputs.len());
    let work = {
        let handle = handle.clone();
        move || Recording::of(&handle.setup, mode, &inputs, ticks)
    };
    let mut recording = off_thread(turns, work).await.unwrap_or_default();
    let outcome = recording.outcome.take().filter(|_| seen == Some(recording.digest));
    let outcome = outcome.unwrap_or_else(|| {
        let cause = match (mode, seen) {
            (None, _) => "it was begun under the rules of a later release",
            (_, None) => "its game failed",
            _ => "it went differently when run again",
        };
        tracing::error!(id = %setup.id, setup.game, setup.mode, "match aborted: {cause}");
        matches.metrics.matches_aborted.inc();
        setup.aborted()
    });
    let rated = setup.is_rated(recording.acted.len() == setup.players.len(), outcome.reason);
    let stored_bytes = setup.stored_bytes() + recording.stored_bytes();
    let finished = Finished { setup: setup.clone(), mode, ticks, outcome, rated, recording };
    let outcome = matches.journal.finish(finished).await;
    matches.metrics.replays_stored.inc();
    (outcome, stored_bytes)
}
