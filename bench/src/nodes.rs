//! What a match costs in a hall of 1, 2 and 4 nodes, beside one server on SQLite.

use std::time::Duration;

use anyhow::{Result, ensure};
use tiltyard_tests::{Cluster, Services};
use tokio::time::{Instant, sleep};

use crate::load::{Kind, Load};
use crate::machine::{Machine, bytes_read, cpu_seconds, family_cpu_seconds};
use crate::targets::Targets;

const MATCHES_A_NODE: usize = 250;
const WARM_UP: Duration = Duration::from_secs(20);
const SECONDS: u64 = 30;

/// Running totals: the CPU ms of the hall's node, PostgreSQL and NATS; commits; bytes of log; bytes into NATS.
fn totals(Cluster { nodes, services, urls, .. }: &Cluster) -> Result<[f64; 6]> {
    Ok([
        1000.0 * cpu_seconds(nodes[0].pid())?,
        1000.0 * family_cpu_seconds(services.postgres.pid())?,
        1000.0 * cpu_seconds(services.nats.pid())?,
        urls.sql("SELECT pg_snapshot_xmax(pg_current_snapshot())")?.parse()?,
        urls.sql("SELECT pg_current_wal_lsn() - '0/0'")?.parse()?,
        bytes_read(services.nats.pid())?,
    ])
}

pub(crate) async fn run(targets: &mut Targets) -> Result<()> {
    let (machine, mut costs) = (Machine::for_nodes()?, Vec::new());
    let mut alone = machine.tiltyard()?;
    alone.start().await?;
    let mut load = Load::new(&alone, Kind::Duels);
    load.grow_to(MATCHES_A_NODE).await?;
    sleep(WARM_UP).await;
    println!("SQLite: {}", load.measure(&alone, SECONDS).await?);
    drop((load, alone));
    for count in [1, 2, 4] {
        let nodes = (0..count).map(|_| machine.tiltyard()).collect::<Result<_>>()?;
        let cluster = Cluster::start(Services::start(true)?, nodes, false).await?;
        let mut load = Load::over(&cluster.nodes, Kind::Duels);
        load.grow_to(count * MATCHES_A_NODE).await?;
        sleep(WARM_UP).await;
        let (before, start) = (totals(&cluster)?, Instant::now());
        let sample = load.measure_all(&cluster.nodes, SECONDS).await?;
        let (after, seconds) = (totals(&cluster)?, start.elapsed().as_secs_f64());
        let [hall, postgres, nats, commits, log, carried] =
            std::array::from_fn(|index| (after[index] - before[index]) / seconds);
        let [hall, postgres, nats, log, carried] =
            [hall, postgres, nats, log, carried].map(|it| it / load.matches as f64);
        println!("{count} nodes: {sample}");
        println!(
            "  the hall's node {hall:.3} ms; PostgreSQL {postgres:.3} ms and {log:.0} B of log; \
             NATS {nats:.3} ms and {carried:.0} B; {commits:.0} commits a second in all"
        );
        ensure!(sample.on_schedule >= 0.95 && sample.dropped == 0, "the nodes fell behind");
        costs.push((count, sample.cpu + postgres + nats));
    }
    for (fewer, cost) in &costs[..2] {
        let (what, growth) =
            (format!("all CPU for a match at 4 nodes, against {fewer}"), costs[2].1 / cost);
        targets.check(&what, format!("{growth:.2}"), "at most 1.1", growth <= 1.1);
    }
    Ok(())
}
