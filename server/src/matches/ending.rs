//! The end of a match: run it again for its replay, store that, and only then announce it.

use std::pin::pin;
use std::sync::Arc;

use tiltyard_games::{Match, Mode};
use tiltyard_protocol::server::{Ended, Error, Left, ServerMessage};
use tiltyard_protocol::{ErrorCode, Outcome, Reason, Seat, SeatOutcome, Tick, build};

use super::audience::Audience;
use super::handle::{Mail, MatchHandle, Order};
use crate::link::Line;
use crate::replay::{self, Digest, Rerun};
use crate::server::Services;
use crate::store::{Finished, Pen};
use crate::work::off_thread;

pub(super) struct Ending {
    pub(super) audience: Audience,
    pub(super) pen: Pen,
    pub(super) inputs: Vec<u8>,
    pub(super) ticks: Tick,
    /// `None` for a match that panicked, or that cannot be carried on.
    pub(super) played: Option<Played>,
}

pub(super) struct Played {
    pub(super) mode: Mode,
    pub(super) play: Match,
    pub(super) digest: Digest,
}

impl Ending {
    pub(super) async fn conclude(mut self) {
        let (services, handle) = (self.audience.services.clone(), self.audience.handle.clone());
        let seen = self.played.as_ref().map(|played| played.digest);
        let inputs = std::mem::take(&mut self.inputs);
        let mut storing = pin!(store(&services, &handle, inputs, self.ticks, seen));
        let outcome = loop {
            if let Ok(outcome) = tokio::time::timeout(Tick::LENGTH, &mut storing).await {
                break outcome;
            }
            for letter in handle.collect() {
                // Nobody is held at a finished match because the disk is slow.
                match letter {
                    Mail::Order(seat, _, Order::Leave) => self.let_go(seat),
                    Mail::Order(seat, _, Order::Resign) if services.store.trouble().is_some() => {
                        self.let_go(seat)
                    }
                    letter => self.answer(letter),
                }
            }
        };
        self.pen.finish();
        tracing::debug!(id = %handle.charter.id, reason = %outcome.reason, "match ended");
        let rematch =
            self.played.as_ref().map(|played| (played.mode, played.play.rematch_options()));
        let ended = ServerMessage::Ended(build!(Ended { match_id: handle.charter.id, outcome }));
        services.hall.remove_match(&handle.charter, rematch, || {
            handle.close().into_iter().for_each(|letter| self.answer(letter));
            self.audience.dismiss(&ended);
            true
        });
    }

    fn let_go(&mut self, seat: Seat) {
        self.audience.release(seat, |_, viewer| {
            viewer.dismiss(&Line::of(&ServerMessage::Left(Left::default())))
        });
    }

    fn answer(&mut self, letter: Mail) {
        let play = self.played.as_ref().map(|played| &played.play);
        // `ended` is the answer to any other order.
        if let Some((_, sender, Order::Command(command))) = self.audience.receive(letter, play) {
            let error = Error::new(ErrorCode::WrongPhase, "The match is over.");
            self.audience.refuse(&sender, command.refused(error));
        }
    }
}

/// Gives the outcome once it is on disk, however long that takes.
async fn store(
    services: &Services,
    handle: &Arc<MatchHandle>,
    inputs: Vec<u8>,
    ticks: Tick,
    seen: Option<Digest>,
) -> Outcome {
    let charter = &handle.charter;
    let mode = charter.rules(&services.catalog);
    let work = {
        let handle = handle.clone();
        move || {
            let rerun = mode.map(|mode| Rerun::of(&handle.charter, mode, &inputs, ticks));
            (rerun.unwrap_or_default(), replay::pack(&inputs))
        }
    };
    let (rerun, packed_inputs) = off_thread(&services.match_work, work).await.unwrap_or_default();
    let Rerun { reels, digest, outcome, board, everyone_acted } = rerun;
    let outcome = outcome.filter(|_| seen == Some(digest)).unwrap_or_else(|| {
        let cause = match (mode, seen) {
            (None, _) => "it was begun under other rules",
            (_, None) => "its game failed",
            _ => "it went differently when run again",
        };
        tracing::error!(id = %charter.id, charter.game, charter.mode, "match aborted: {cause}");
        services.metrics.matches_aborted.inc();
        let seats = charter.players.iter().map(|player| build!(SeatOutcome { seat: player.seat }));
        build!(Outcome { reason: Reason::Aborted, seats: seats.collect() })
    });
    let decided = !matches!(outcome.reason, Reason::Aborted | Reason::Abandoned);
    let rated = charter.rated && everyone_acted && decided;
    let charter = charter.clone();
    let finished = Finished { charter, mode, ticks, outcome, rated, board, reels, packed_inputs };
    let outcome = services.store.finish(finished).await;
    services.metrics.replays_stored.inc();
    outcome
}
