//! Clients that ask for all they can get, beside 200 honest duels, under the default limits.

mod abusers;

use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;
use serde_json::json;
use tiltyard_tests::Server;
use tokio::time::{Instant, sleep};

use self::abusers::{Abuse, Props};
use crate::load::{Kind, Load};
use crate::machine::{Machine, peak_resident_kib};
use crate::targets::{Targets, quantile};

const DUELS: usize = 200;
const SECONDS: u64 = 10;
const MOST_MIB: f64 = 150.0;

pub(crate) async fn run(targets: &mut Targets) -> Result<()> {
    let mut server = Machine::divided()?.tiltyard_as_shipped()?;
    let props = Props::prepare(&mut server).await?;
    let mut load = Load::new(&server, Kind::Duels);
    load.grow_to(DUELS).await?;
    sleep(Duration::from_secs(5)).await;
    let (mut worst_p99, mut worst_result, mut kept_up) = (0.0_f64, 0.0_f64, true);
    let alone = Abuse::ALL.map(|abuse| (abuse.name(), vec![abuse]));
    let rounds =
        [("none", Vec::new())].into_iter().chain(alone).chain([("all at once", Abuse::ALL.into())]);
    for (round, (name, abuses)) in (0..).zip(rounds) {
        let start = |abuse| {
            let props = props.clone();
            tokio::task::spawn_blocking(move || abusers::run(&props, abuse, round, SECONDS))
        };
        let abusers: Vec<_> = abuses.into_iter().map(start).collect();
        let (sample, result) =
            tokio::try_join!(load.measure(&server, SECONDS), slowest_result(&server, round))?;
        let attempts = try_join_all(abusers).await?.into_iter().sum::<Result<u64>>()?;
        let peak = peak_resident_kib(server.pid())? / 1024.0;
        let (p99, on_schedule) = (sample.p99, 100.0 * sample.on_schedule);
        println!(
            "{name:<14} {attempts:>7} attempts: p99 {p99:.0} ms, {on_schedule:.1}% on schedule, slowest result {result:.0} ms, peak {peak:.0} MiB"
        );
        (worst_p99, worst_result) = (worst_p99.max(p99), worst_result.max(result));
        kept_up &= p99 < 100.0 && sample.dropped == 0;
    }
    let peak = peak_resident_kib(server.pid())? / 1024.0;
    targets.check(
        "the honest duels' worst p99, in ms",
        format!("{worst_p99:.0}"),
        "under 100, and none dropped",
        kept_up,
    );
    targets.check(
        "the slowest result, in ms",
        format!("{worst_result:.0}"),
        "under 1000",
        worst_result < 1000.0,
    );
    targets.check(
        "peak memory, in MiB",
        format!("{peak:.0}"),
        &format!("under {MOST_MIB}"),
        peak < MOST_MIB,
    );
    Ok(())
}

/// From a resignation to its `ended`, in milliseconds.
async fn slowest_result(server: &Server, round: u8) -> Result<f64> {
    let (mut player, mut waits) = (server.player(&format!("Prompt {round}")).await?, Vec::new());
    for _ in 0..SECONDS - 2 {
        sleep(Duration::from_secs(1)).await;
        player.ask(json!({"type": "create", "game": "maze", "mode": "solo"}), "snapshot").await?;
        let start = Instant::now();
        player.ask(json!({"type": "resign"}), "ended").await?;
        waits.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(quantile(waits, 1.0))
}
