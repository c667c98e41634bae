//! A match from its first snapshot to its stored replay. Its own task does the steps that wait for
//! the disk, and lends it to a lane for all the ticks between.

mod absence;
mod audience;
mod encodings;
mod ending;
mod handle;
mod host;
pub(crate) mod journal;
mod lane;
mod live;
mod pacing;
mod policy;
mod poller;
mod progress;
pub(crate) mod replay;
pub(crate) mod setup;
mod take_over;
pub(crate) mod unfinished;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tiltyard_games::{Catalog, Match, Mode};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, TICK_RATE, Tick};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::audience::Audience;
use self::ending::Ending;
#[cfg_attr(not(feature = "cluster"), allow(unused_imports))]
pub(crate) use self::handle::{Closing, End, Mail, MatchHandle, MatchOrder, Request};
pub(crate) use self::host::{Host, Runner};
use self::journal::{Journal, MatchJournal};
use self::lane::Lanes;
use self::live::{Exit, Live};
use self::progress::Progress;
use self::replay::Digest;
pub use self::setup::MatchSetup;
use self::unfinished::Missing;
use crate::base::clock::Clock;
use crate::base::metrics::Metrics;
use crate::base::settings::Limits;
use crate::base::supervisor::Supervisor;
use crate::base::work::{guarded, off_thread};
use crate::db::Store;

/// How long a new match waits to be on disk, so that no crash can lose one that has been seen.
const OPENING_TIMEOUT: Duration = Duration::from_secs(2);

const SHORT_TICKS: Tick = Tick(5 * 60 * TICK_RATE);
const SHORT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Opening {
    /// If its table filled while the host was away: how much longer that would have waited.
    New { host_wait: Option<Duration> },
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

/// Turns at running matches again. Each kind of work has its own, so that a result waits neither
/// for those who resume, nor for a match far longer than its own.
struct Work {
    short: Arc<Semaphore>,
    long: Arc<Semaphore>,
    parked: Arc<Semaphore>,
}

impl Work {
    fn new() -> Self {
        let turns = |count| Semaphore::new(count).into();
        Self { short: turns(2), long: turns(1), parked: turns(1) }
    }

    fn for_length(&self, ticks: Tick, input_bytes: usize) -> &Arc<Semaphore> {
        if ticks <= SHORT_TICKS && input_bytes <= SHORT_BYTES { &self.short } else { &self.long }
    }
}

/// What every match runs on.
pub(crate) struct Matches {
    store: Arc<Store>,
    journal: Arc<Journal>,
    catalog: Catalog,
    metrics: Arc<Metrics>,
    /// How long a seat may be away in one match.
    absence_allowance: Duration,
    /// How long a seat may be away in a tournament. It is also the time for a first move.
    show_up: Duration,
    lanes: Lanes,
    work: Work,
    clock: Arc<Clock>,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

impl Matches {
    pub(crate) fn start(
        store: Arc<Store>,
        journal: Arc<Journal>,
        catalog: Catalog,
        metrics: Arc<Metrics>,
        clock: Arc<Clock>,
        limits: &Limits,
        supervisor: &mut Supervisor,
    ) -> io::Result<Arc<Self>> {
        let stopping = CancellationToken::new();
        let lanes = Lanes::start(&metrics, &clock, &stopping, supervisor)?;
        let (absence_allowance, show_up) = (limits.absence_seconds, limits.show_up_seconds);
        let (work, tasks) = (Work::new(), TaskTracker::new());
        Ok(Self {
            store,
            journal,
            catalog,
            metrics,
            absence_allowance,
            show_up,
            lanes,
            work,
            clock,
            tasks,
            stopping,
        }
        .into())
    }

    /// Returns once every match is in the journal, or stored.
    pub(crate) async fn stop(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}

impl Runner for Matches {
    fn spawn(self: Arc<Self>, host: Arc<dyn Host>, handle: Arc<MatchHandle>, opening: Opening) {
        self.tasks.spawn(run(Audience::new(self.clone(), host, handle).into(), opening));
    }
}

async fn run(audience: Box<Audience>, opening: Opening) -> Option<()> {
    let matches = audience.matches.clone();
    // The rare steps are boxed, or every running match would carry the room that they need.
    let mut live = Box::pin(open(*audience, opening)).await?;
    let mut exit = guarded(|| live.greet(opening)).unwrap_or(Some(Exit::Failed));
    let sound = loop {
        match exit {
            Some(Exit::Decided) => break true,
            Some(Exit::Failed) => break false,
            Some(Exit::Stopping) => return None,
            Some(Exit::Parking) => live = Box::pin(live.park()).await?,
            None => {}
        }
        let (back, why) = matches.lanes.play(live).await?;
        (live, exit) = (back, Some(why));
    };
    let ending = Box::pin(live.into_ending(sound).conclude());
    ending.await;
    Some(())
}

/// Brings the match to where it was. One that cannot be played is dealt with here.
async fn open(mut audience: Audience, opening: Opening) -> Option<Box<Live>> {
    let (matches, handle) = (audience.matches.clone(), audience.handle.clone());
    let Matches { store, journal, .. } = &*matches;
    let setup = &handle.setup;
    tracing::debug!(id = %setup.id, setup.game, setup.mode, ?opening, "match opens");
    let is_new = matches!(opening, Opening::New { .. });
    let progress = if is_new {
        let written = journal.open(setup);
        // A node that cannot write may have lost its lease, and the match would go with it.
        if store.is_of_a_node() {
            let _ = written.await;
        } else if store.failure().is_none() {
            let _ = tokio::time::timeout(OPENING_TIMEOUT, written).await;
        }
        Ok(Progress::default())
    } else {
        unfinished::own_match(store, setup.id, true).await;
        store.retry(|| unfinished::progress(store, setup.id)).await
    };
    let progress = match progress {
        Ok(progress) => Arc::new(progress),
        Err(missing) => {
            let damaged = "That match's save is damaged, so it has been set aside for the host.";
            audience.turn_away(&match missing {
                Missing::Ended => no_such_match("parked", setup.id),
                Missing::SetAside => Error::new(ErrorCode::NoSuchMatch, damaged),
            });
            return None;
        }
    };
    audience.restore_last_seq(&progress.last_seq);
    let journal = MatchJournal::new(journal.clone(), setup.id, &progress);
    let caught_up = match handle.mode {
        None => None,
        Some(mode) if is_new => catch_up(setup, mode, &progress),
        Some(mode) => {
            let turns = match opening {
                Opening::Recovered => matches.work.for_length(progress.tick, progress.inputs.len()),
                _ => &matches.work.parked,
            };
            let (handle, progress) = (handle.clone(), progress.clone());
            let work = move || catch_up(&handle.setup, mode, &progress);
            off_thread(turns, work).await.ok().flatten()
        }
    };
    match caught_up {
        Some((mode, play, digest)) => Some(
            Live::new(audience, journal, mode, play, digest, opening == Opening::Recovered).into(),
        ),
        None => {
            let (inputs, ticks) = (progress.inputs.clone(), progress.tick);
            Ending { audience, journal, inputs, ticks, played: None }.conclude().await;
            None
        }
    }
}

/// `None` if the inputs do not lead to where the journal says that they did.
fn catch_up(setup: &MatchSetup, mode: Mode, progress: &Progress) -> Option<(Mode, Match, Digest)> {
    let replayed = guarded(|| {
        let mut play = setup.start(mode).ok()?;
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
    });
    replayed.flatten()
}
