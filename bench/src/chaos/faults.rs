//! One fault after another in a hall of several nodes, and how long each holds up a match.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use parking_lot::Mutex;
use rustix::process::Signal;
use tiltyard_games::Dice;
use tiltyard_tests::{Cluster, eventually, signal};
use tokio::time::{Instant, sleep};

use super::witness::Witness;
use super::{Args, Stage};
use crate::targets::{Targets, quantile};

/// Some faults thus outlast a lease and a client's timeout, and some do not.
const LONGEST_FAULT_MS: u32 = 7000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(super) enum Fault {
    Killed,
    Frozen,
    CutOff,
    Drained,
    Postgres,
    Nats,
}

async fn cause(cluster: &mut Cluster, fault: Fault, node: usize, length: Duration) -> Result<()> {
    match fault {
        Fault::Killed => cluster.nodes[node].kill(),
        Fault::Frozen => signal(cluster.nodes[node].pid(), Signal::STOP)?,
        Fault::CutOff => cluster.cut_off(node, true),
        Fault::Drained => {
            ensure!(cluster.nodes[node].terminate().await?.success(), "it did not save")
        }
        Fault::Postgres => cluster.services.postgres.stop(),
        Fault::Nats => cluster.services.nats.stop(),
    }
    sleep(length).await;
    match fault {
        Fault::Killed | Fault::Drained => cluster.nodes[node].start().await?,
        Fault::Frozen => signal(cluster.nodes[node].pid(), Signal::CONT)?,
        Fault::CutOff => cluster.cut_off(node, false),
        Fault::Postgres => cluster.services.postgres.start()?,
        Fault::Nats => cluster.services.nats.start()?,
    }
    cluster.settle().await
}

pub(super) async fn run(mut cluster: Cluster, args: &Args, targets: &mut Targets) -> Result<()> {
    let stage = Stage::set(&cluster.nodes, args).await?;
    let (mut dice, mut pauses) = (Dice::new(u128::from(args.seed).into(), 0), BTreeMap::new());
    let (mut lost_leases, mut on_hall, mut running, mut deck) = (0, 0, 0.0, Vec::new());
    let mut back_if_cut_off = 0;
    for number in 1..=args.faults {
        sleep(Duration::from_millis(dice.below(2000).into())).await;
        // Dealt from a deck, so that a short run has every kind.
        if deck.is_empty() {
            deck.extend(
                Fault::value_variants()
                    .iter()
                    .filter(|it| args.only.is_none_or(|only| only == **it)),
            );
        }
        let fault = deck.swap_remove(dice.below(deck.len() as u32) as usize);
        let (node, hall) = (dice.below(args.nodes.into()) as usize, cluster.hall().await?);
        let length = Duration::from_millis(dice.below(LONGEST_FAULT_MS).into());
        let is_a_node_s = ![Fault::Postgres, Fault::Nats].contains(&fault);
        let ids = |cluster: &Cluster| {
            let spared = (0..cluster.nodes.len()).filter(|it| *it != node || !is_a_node_s);
            Vec::from_iter(spared.map(|node| cluster.id_of(node)))
        };
        let (before, back) = (ids(&cluster), stage.witness.lock().furthest_back);
        running += cluster.nodes[hall].web().metric("matches").await?;
        let what = format!("fault {number}: {fault:?} for {length:?}, node {node}, hall {hall}");
        cause(&mut cluster, fault, node, length).await.context(what.clone())?;
        let pause = all_move(&stage.witness)
            .await
            .with_context(|| format!("{what}\n{}", cluster.logs()))?;
        // It plays on for its own clients until it notices, so the bound after a crash cannot hold.
        if fault == Fault::CutOff {
            let further = std::mem::replace(&mut stage.witness.lock().furthest_back, back);
            back_if_cut_off = further.max(back_if_cut_off);
        }
        eprintln!("{what}: a pause of {pause:.1?}");
        let excused = if fault == Fault::Nats { length } else { Duration::ZERO };
        pauses.entry(fault).or_insert(Vec::new()).push(pause.saturating_sub(excused).as_secs_f64());
        lost_leases += u32::from(ids(&cluster) != before);
        on_hall += u32::from(is_a_node_s && node == hall);
    }
    println!("{on_hall} of the faults were in the hall's node");
    println!("Counting the nodes that were cut off, at most {back_if_cut_off} ticks were rewound");
    stage.close(&cluster.nodes[0], running, args, targets).await?;
    targets.check("faults that cost a sound node its lease", lost_leases, "0", lost_leases == 0);
    for (fault, pauses) in pauses.into_iter().filter(|_| !args.untimed) {
        let [median, worst] = [0.5, 1.0].map(|share| quantile(pauses.clone(), share));
        let most = if [Fault::Drained, Fault::Postgres].contains(&fault) { 2.0 } else { 10.0 };
        let what = format!("{fault:?}: longest pause in {} (median {median:.1} s)", pauses.len());
        targets.check(&what, format!("{worst:.1} s"), &format!("under {most} s"), worst < most);
    }
    Ok(())
}

/// Waits until every match has gone on, and gives the longest pause.
async fn all_move(witness: &Mutex<Witness>) -> Result<Duration> {
    let now = Instant::now();
    let waiting = || {
        let witness = witness.lock();
        let waiting = witness.last_moved.iter().filter(|(_, at)| **at <= now);
        Vec::from_iter(
            waiting.map(|(player, _)| (*player, witness.last_heard.get(player).cloned())),
        )
    };
    let moved = eventually("every match to go on", async || waiting().is_empty().then_some(()));
    moved.await.with_context(|| format!("these players wait, and last heard: {:?}", waiting()))?;
    Ok(std::mem::take(&mut witness.lock().longest_pause))
}
