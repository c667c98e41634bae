//! A match from its first snapshot to its stored replay. Its own task does the steps that wait for
//! the disk, and lends it to a lane for all the ticks between.

mod absence;
mod audience;
mod ending;
mod handle;
mod harbour;
mod lane;
mod live;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tiltyard_games::{Match, Mode};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId};

use self::audience::Audience;
use self::ending::Ending;
pub(crate) use self::handle::{MatchHandle, Order};
pub(crate) use self::lane::Lanes;
use self::live::{Exit, Live};
use crate::charter::Charter;
use crate::replay::Digest;
use crate::server::Services;
use crate::store::{Pen, Progress};
use crate::work::off_thread;

/// How long a new match waits to be on disk, so that no crash can lose one that has been seen.
const OPENING_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    New,
    /// It was parked, and its player is back.
    Resumed,
    /// It was running when the server stopped.
    Recovered,
    /// It was parked, and is to end as abandoned.
    Retired,
}

pub(crate) fn no_such_match(kind: &str, id: MatchId) -> Error {
    Error::new(ErrorCode::NoSuchMatch, format!("There is no {kind} match {id} for you."))
}

pub(crate) fn spawn(services: Arc<Services>, handle: Arc<MatchHandle>, opening: Opening) {
    services.match_tasks.clone().spawn(run(services, handle, opening));
}

async fn run(services: Arc<Services>, handle: Arc<MatchHandle>, opening: Opening) {
    // The rare steps are boxed, or every running match would carry the room that they need.
    let Some(mut live) = Box::pin(open(services.clone(), handle, opening)).await else { return };
    let mut exit =
        catch_unwind(AssertUnwindSafe(|| live.raise_curtain())).unwrap_or(Some(Exit::Failed));
    let sound = loop {
        match exit {
            Some(Exit::Decided) => break true,
            Some(Exit::Failed) => break false,
            Some(Exit::Stopping) => return,
            Some(Exit::Parking) if Box::pin(live.park()).await => return,
            Some(Exit::Parking) | None => {}
        }
        let Some((back, why)) = services.lanes.play(live).await else { return };
        (live, exit) = (back, Some(why));
    };
    let ending = Box::pin(live.into_ending(sound).conclude());
    ending.await;
}

/// Brings the match to where it was. One that cannot be played is dealt with here.
async fn open(
    services: Arc<Services>,
    handle: Arc<MatchHandle>,
    opening: Opening,
) -> Option<Box<Live>> {
    let Services { store, catalog, .. } = &*services;
    let charter = &handle.charter;
    tracing::debug!(id = %charter.id, charter.game, charter.mode, ?opening, "match opens");
    let progress = if opening == Opening::New {
        let written = store.journal.open(charter);
        if store.trouble().is_none() {
            let _ = tokio::time::timeout(OPENING_PATIENCE, written).await;
        }
        Some(Progress::default())
    } else {
        store.insist(|| store.progress(charter.id)).await
    };
    let mut audience = Audience::new(services.clone(), handle.clone());
    let Some(progress) = progress.map(Arc::new) else {
        audience.turn_away(no_such_match("parked", charter.id));
        return None;
    };
    audience.restore_last_seq(&progress.last_seq);
    let pen = Pen::new(store.journal.clone(), charter.id, &progress);
    let caught_up = match charter.rules(catalog) {
        None => None,
        Some(mode) if opening == Opening::New => catch_up(charter, mode, &progress),
        Some(mode) => {
            let (handle, progress) = (handle.clone(), progress.clone());
            let work = move || catch_up(&handle.charter, mode, &progress);
            off_thread(&services.match_work, work).await.ok().flatten()
        }
    };
    match caught_up {
        Some((mode, play, digest)) => {
            Some(Live::new(audience, pen, mode, play, digest, opening).into())
        }
        None => {
            let (inputs, ticks) = (progress.inputs.clone(), progress.tick);
            Ending { audience, pen, inputs, ticks, played: None }.conclude().await;
            None
        }
    }
}

/// `None` if the inputs do not lead to where the journal says that they did.
fn catch_up(charter: &Charter, mode: Mode, progress: &Progress) -> Option<(Mode, Match, Digest)> {
    let replayed = catch_unwind(AssertUnwindSafe(|| {
        let mut play = charter.start(mode).ok()?;
        play.script(&progress.inputs, progress.tick).ok()?;
        let (mut digest, mut frame) = (Digest::default(), Vec::new());
        while play.tick() < progress.tick {
            frame.clear();
            play.advance(&mut frame);
            digest.add(&frame);
        }
        let faithful =
            play.input_count() == progress.input_count && play.outcome().is_some() == progress.over;
        faithful.then_some((mode, play, digest))
    }));
    replayed.ok().flatten()
}
