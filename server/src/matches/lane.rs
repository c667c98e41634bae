//! A lane is a task that ticks many matches together.
//!
//! It does each stage of a tick (read, play, send, journal) for all of them before the next, so
//! that one wake-up serves them all and each stage's code stays in the processor's cache.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use std::sync::atomic::{AtomicUsize, Ordering};

use prometheus::local::LocalHistogram;
use slab::Slab;
use tiltyard_protocol::Tick;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::harbour::Harbour;
use super::live::{Exit, Frames, Live};
use crate::metronome::{in_step, next_beat};

use crate::metrics::Metrics;

/// Each core's matches are spread over this many moments of a tick: enough that no burst is long,
/// and few enough that one wake-up serves many.
const PHASES: usize = 3;
const MOST_CORES: usize = 8;
const ARRIVALS: usize = 64;

pub(crate) struct Lanes {
    doors: Vec<mpsc::Sender<Arrival>>,
    next: AtomicUsize,
}

type Arrival = (Box<Live>, oneshot::Sender<(Box<Live>, Exit)>);

impl Lanes {
    pub(crate) fn start(metrics: &Metrics, stopping: &CancellationToken) -> io::Result<Self> {
        let cores = tokio::runtime::Handle::current().metrics().num_workers().min(MOST_CORES);
        let (count, epoch) = ((PHASES * cores) as u32, Instant::now());
        let start = |number| {
            let (door, arrivals) = mpsc::channel(ARRIVALS);
            let lane = Lane::new(metrics, stopping.clone())?;
            tokio::spawn(lane.run(arrivals, epoch + Tick::LENGTH * number / count));
            Ok(door)
        };
        Ok(Self { doors: (0..count).map(start).collect::<io::Result<_>>()?, next: 0.into() })
    }

    /// Has a lane play the match until it needs its own task again.
    pub(super) async fn play(&self, live: Box<Live>) -> Option<(Box<Live>, Exit)> {
        let door = &self.doors[self.next.fetch_add(1, Ordering::Relaxed) % self.doors.len()];
        let (way_back, back) = oneshot::channel();
        door.send((live, way_back)).await.ok()?;
        back.await.ok()
    }
}

struct Lane {
    slots: Slab<Slot>,
    harbour: Harbour,
    frames: Frames,
    lateness: LocalHistogram,
    stopping: CancellationToken,
}

struct Slot {
    live: Live,
    exit: Option<Exit>,
    way_back: oneshot::Sender<(Box<Live>, Exit)>,
}

impl Slot {
    /// A panic ends this match alone.
    fn step(&mut self, stage: impl FnOnce(&mut Live)) {
        if self.exit.is_none() && catch_unwind(AssertUnwindSafe(|| stage(&mut self.live))).is_err()
        {
            self.exit = Some(Exit::Failed);
        }
    }
}

impl Lane {
    fn new(metrics: &Metrics, stopping: CancellationToken) -> io::Result<Self> {
        Ok(Self {
            slots: Slab::new(),
            harbour: Harbour::new()?,
            frames: Frames::default(),
            lateness: metrics.tick_lateness.local(),
            stopping,
        })
    }

    /// An empty lane has no timer, so an idle server sleeps.
    async fn run(mut self, mut arrivals: mpsc::Receiver<Arrival>, mut beat: Instant) {
        while let Some(first) = arrivals.recv().await {
            self.admit(first);
            beat = in_step(beat, Tick::LENGTH, Instant::now());
            while !self.slots.is_empty() {
                tokio::select! {
                    biased;
                    Some(arrival) = arrivals.recv() => self.admit(arrival),
                    () = sleep_until(beat) => {
                        let now = Instant::now();
                        self.tick(now, beat).await;
                        beat = next_beat(beat, now);
                        // A lane that is behind must not shut out the other tasks.
                        if beat <= Instant::now() {
                            tokio::task::yield_now().await;
                        }
                    }
                }
            }
            self.slots.shrink_to_fit();
        }
    }

    fn admit(&mut self, (mut live, way_back): Arrival) {
        live.moor(Some(self.harbour.mooring(self.slots.vacant_key())));
        self.slots.insert(Slot { live: *live, exit: None, way_back });
    }

    async fn tick(&mut self, now: Instant, due: Instant) {
        let slots = &self.slots;
        let recalled =
            self.harbour.hear(slots.len(), |key, seat| slots.get(key)?.live.player(seat));
        self.each(|live, _| live.prefetch());
        self.each(|live, _| live.prefetch_lists());

        for (key, seat, command) in self.harbour.take_commands() {
            self.slots[key].step(|live| live.take_command(seat, &command));
        }
        // A resignation or a line of chat comes by way of its task, which gets a turn to post it.
        if recalled {
            tokio::task::yield_now().await;
        }
        self.each(|live, _| live.read_mail(now));
        self.frames.clear();
        self.each(|live, frames| live.advance(frames, now));
        self.each(|live, frames| live.publish(frames, now));
        let late = due.elapsed().as_secs_f64();
        self.slots.iter().for_each(|_| self.lateness.observe(late));
        self.lateness.flush();

        let (stopping, mut leaving) = (self.stopping.is_cancelled(), Vec::new());
        for (key, slot) in &mut self.slots {
            let mut exit = None;
            slot.step(|live| exit = live.keep_books(stopping));
            leaving.extend(slot.exit.or(exit).map(|exit| (key, exit)));
        }
        for (key, exit) in leaving {
            let Slot { mut live, way_back, .. } = self.slots.remove(key);
            live.moor(None);
            let _ = way_back.send((Box::new(live), exit));
        }
    }

    fn each(&mut self, stage: impl Fn(&mut Live, &mut Frames)) {
        for (_, slot) in &mut self.slots {
            slot.step(|live| stage(live, &mut self.frames));
        }
    }
}
