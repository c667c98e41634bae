//! A lane is a task that ticks many matches together.
//!
//! It does each step of a tick (read, play, send, journal) for all of them before the next, so
//! that one wake-up serves them all and each step's code stays in the processor's cache. Most of
//! a quiet tick's cost is in fetching the match from memory, so a match that has nothing to do rests.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use prometheus::local::LocalHistogram;
use slab::Slab;
use tiltyard_protocol::Tick;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::MatchHandle;
use super::encodings::Frames;
use super::live::{Exit, Live};
use super::poller::Poller;
use crate::base::clock::{Clock, in_step, next_beat};
use crate::base::metrics::Metrics;
use crate::base::supervisor::Supervisor;
use crate::base::work::guarded;

/// Each core's matches are spread over this many moments of a tick: enough that no burst is long,
/// and few enough that one wake-up serves many.
const PHASES: usize = 3;
const MOST_CORES: usize = 8;
const ARRIVALS: usize = 64;

pub(super) struct Lanes {
    senders: Vec<mpsc::Sender<Arrival>>,
    next: AtomicUsize,
}

type Arrival = (Box<Live>, oneshot::Sender<(Box<Live>, Exit)>);

impl Lanes {
    pub(super) fn start(
        metrics: &Metrics,
        clock: &Arc<Clock>,
        stopping: &CancellationToken,
        supervisor: &mut Supervisor,
    ) -> io::Result<Self> {
        let cores = tokio::runtime::Handle::current().metrics().num_workers().min(MOST_CORES);
        let (count, epoch) = ((PHASES * cores) as u32, Instant::now());
        let start = |number| {
            let (sender, arrivals) = mpsc::channel(ARRIVALS);
            let lane = Lane::new(metrics, clock.clone(), stopping.clone())?;
            supervisor.spawn("a lane", lane.run(arrivals, epoch + Tick::LENGTH * number / count));
            Ok(sender)
        };
        Ok(Self { senders: (0..count).map(start).collect::<io::Result<_>>()?, next: 0.into() })
    }

    /// Has a lane play the match until it needs its own task again.
    pub(super) async fn play(&self, live: Box<Live>) -> Option<(Box<Live>, Exit)> {
        let sender = &self.senders[self.next.fetch_add(1, Ordering::Relaxed) % self.senders.len()];
        let (reply, back) = oneshot::channel();
        sender.send((live, reply)).await.ok()?;
        back.await.ok()
    }
}

struct Lane {
    slots: Slab<Slot>,
    /// The slots that do not rest in this beat.
    awake: Vec<usize>,
    poller: Poller,
    frames: Frames,
    clock: Arc<Clock>,
    lateness: LocalHistogram,
    stopping: CancellationToken,
}

struct Slot {
    live: Box<Live>,
    handle: Arc<MatchHandle>,
    /// For how many beats it has rested, and how many it may.
    rested: u32,
    rest: u32,
    exit: Option<Exit>,
    reply: oneshot::Sender<(Box<Live>, Exit)>,
}

impl Slot {
    /// A panic ends this match alone.
    fn step(&mut self, step: impl FnOnce(&mut Live)) {
        if self.exit.is_none() && guarded(|| step(&mut self.live)).is_none() {
            self.exit = Some(Exit::Failed);
        }
    }
}

impl Lane {
    fn new(metrics: &Metrics, clock: Arc<Clock>, stopping: CancellationToken) -> io::Result<Self> {
        Ok(Self {
            slots: Slab::new(),
            awake: Vec::new(),
            poller: Poller::new()?,
            frames: Frames::default(),
            lateness: metrics.tick_lateness.local(),
            clock,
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
                        self.tick(beat).await;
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

    fn admit(&mut self, (mut live, reply): Arrival) {
        live.set_poll_slot(Some(self.poller.poll_slot(self.slots.vacant_key())));
        let handle = live.handle().clone();
        self.slots.insert(Slot { live, handle, rested: 0, rest: 0, exit: None, reply });
    }

    async fn tick(&mut self, due: Instant) {
        let now = self.clock.now();
        let slots = &self.slots;
        let for_tasks =
            self.poller.read_commands(slots.len(), |key, seat| slots.get(key)?.live.player(seat));
        // A resignation or a line of chat comes by way of its task, which gets a turn to post it.
        if for_tasks {
            tokio::task::yield_now().await;
        }
        self.frames.clear();
        self.awake.clear();
        let stopping = self.stopping.is_cancelled();
        for (key, slot) in &mut self.slots {
            let has_mail = slot.handle.has_mail();
            if slot.rested < slot.rest && !has_mail && !stopping {
                slot.rested += 1;
                continue;
            }
            self.awake.push(key);
            let rested = std::mem::take(&mut slot.rested);
            slot.step(|live| {
                live.wake(rested, &mut self.frames, now);
                if has_mail {
                    live.read_mail(now);
                }
                live.advance(&mut self.frames, now);
            });
        }
        for &key in &self.awake {
            self.slots[key].step(|live| live.publish(&mut self.frames, now));
        }
        let late = due.elapsed().as_secs_f64();
        (0..self.slots.len()).for_each(|_| self.lateness.observe(late));
        self.lateness.flush();

        for &key in &self.awake {
            let (slot, mut exit, mut rest) = (&mut self.slots[key], None, 0);
            slot.step(|live| (exit, rest) = (live.write_journal(stopping), live.rest()));
            slot.rest = rest;
            if let Some(exit) = slot.exit.or(exit) {
                let Slot { mut live, reply, .. } = self.slots.remove(key);
                live.set_poll_slot(None);
                let _ = reply.send((live, exit));
            }
        }
    }
}
