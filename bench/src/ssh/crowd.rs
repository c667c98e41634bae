//! Visitors who play, and what they and the server observe.

use std::fmt;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tiltyard_games::Dice;
use tiltyard_tests::Server;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::player::{Game, Player, Tally};
use crate::machine::{cpu_seconds, idle_seconds, resident_kib, thread_seconds};
use crate::screen::{Screen, Way};
use crate::targets::quantile;

/// Few enough that an address's share of the screens is never the limit.
const FROM_AN_ADDRESS: u32 = 8;

#[derive(Default)]
pub(super) struct Crowd {
    size: u32,
    tally: Arc<Mutex<Tally>>,
    visitors: JoinSet<Result<()>>,
}

pub(super) struct Sample {
    /// Milliseconds a second for each visitor: of the whole server, and of its SSH threads.
    cpu: f64,
    ssh_cpu: f64,
    pub(super) resident_kib: f64,
    /// A second, for each visitor.
    bytes: f64,
    keys: f64,
    timed: usize,
    never_shown: usize,
    p50: f64,
    pub(super) p99: f64,
    /// The shares of ticks that were under 5 ms and 25 ms late.
    prompt: f64,
    on_schedule: f64,
    /// The share of its own core that the load took, with its `ssh` processes.
    load: f64,
    /// Visitors who never got in, or were cut off.
    pub(super) failed: usize,
}

impl Crowd {
    /// They come one by one over this time, so that their matches are not in step.
    pub(super) async fn grow(&mut self, way: &Way, game: Game, count: u32, over: Duration) {
        let mut beat = tokio::time::interval(over / count.max(1));
        for _ in 0..count {
            beat.tick().await;
            let from = Ipv4Addr::from_bits(0x7f01_0001 + self.size / FROM_AN_ADDRESS);
            let (way, name) = (way.clone(), format!("Visitor{}", self.size));
            self.size += 1;
            let (tally, dice) = (self.tally.clone(), Dice::new(u128::from(self.size).into(), 0));
            self.visitors.spawn(async move {
                let screen = Screen::open(&way, from, &name).await?;
                Player { screen, dice, tally: &tally }.play(game).await
            });
        }
    }

    pub(super) async fn measure(&mut self, server: &Server, time: Duration) -> Result<Sample> {
        let read = async || -> Result<[f64; 6]> {
            // One reading, or ticks would pass between its lines.
            let metrics = server.web().text("/metrics").await?;
            let lateness = |series: &str| -> Result<f64> {
                let name = format!("tiltyard_tick_lateness_seconds_{series} ");
                let value = metrics.lines().find_map(|line| line.strip_prefix(&name));
                Ok(value.context("no such metric")?.parse()?)
            };
            Ok([
                idle_seconds()?,
                cpu_seconds(server.pid())?,
                thread_seconds(server.pid(), "ssh")?,
                lateness("bucket{le=\"0.005\"}")?,
                lateness("bucket{le=\"0.025\"}")?,
                lateness("count")?,
            ])
        };
        let (before, start) = (read().await?, Instant::now());
        *self.tally.lock() = Tally::default();
        sleep(time).await;
        let (after, Tally { keys, bytes, latencies }) =
            (read().await?, std::mem::take(&mut *self.tally.lock()));
        let visitor_seconds = f64::from(self.size) * start.elapsed().as_secs_f64();
        let [idle, cpu, ssh_cpu, prompt, on_schedule, ticks] =
            std::array::from_fn(|index| after[index] - before[index]);
        if let Some(failure) = std::iter::from_fn(|| self.visitors.try_join_next()).last() {
            failure?.unwrap_or_else(|cause| eprintln!("A visitor failed: {cause:#}"));
        }
        Ok(Sample {
            cpu: 1000.0 * cpu / visitor_seconds,
            ssh_cpu: 1000.0 * ssh_cpu / visitor_seconds,
            resident_kib: resident_kib(server.pid())?,
            bytes: bytes as f64 / visitor_seconds,
            keys: keys as f64 / visitor_seconds,
            timed: latencies.len(),
            never_shown: latencies.iter().filter(|one| one.is_infinite()).count(),
            p50: quantile(latencies.iter().copied(), 0.5),
            p99: quantile(latencies, 0.99),
            prompt: 100.0 * prompt / ticks,
            on_schedule: 100.0 * on_schedule / ticks,
            load: 100.0 * (1.0 - idle / start.elapsed().as_secs_f64()),
            failed: self.size as usize - self.visitors.len(),
        })
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cpu, ssh_cpu, bytes, keys, timed, never_shown, p50, p99, failed, .. } = self;
        let Self { prompt, on_schedule, load, .. } = self;
        write!(
            f,
            "{cpu:.2} ms CPU ({ssh_cpu:.2} in the SSH threads), {keys:.1} keys/s, {bytes:.0} B/s, \
             p50 {p50:.0} p99 {p99:.0} ms of {timed} steps, {never_shown} never shown, \
             ticks {prompt:.1}% under 5 ms late and {on_schedule:.1}% under 25, \
             {failed} failed, load {load:.0}%"
        )
    }
}
