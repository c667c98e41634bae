//! Looks for anything that grows faster than the work does.

use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use sqlx::ConnectOptions;
use tiltyard_tests::{Peer, Server};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::load::{Kind, Load};
use crate::machine::{Machine, cpu_seconds, resident_kib};
use crate::targets::{Targets, quantile};

async fn loaded(
    machine: &Machine,
    kind: Kind,
    matches: usize,
    warm_up: u64,
) -> Result<(Server, Load)> {
    let mut server = machine.tiltyard()?;
    server.start().await?;
    let mut load = Load::new(&server, kind);
    load.grow_to(matches).await?;
    sleep(Duration::from_secs(warm_up)).await;
    Ok((server, load))
}

pub(crate) async fn scale(targets: &mut Targets) -> Result<()> {
    let machine = Machine::divided()?;
    let mut samples = Vec::new();
    for (name, kind, matches) in [
        ("duels", Kind::Duels, 100),
        ("duels", Kind::Duels, 300),
        ("duels", Kind::Duels, 1000),
        ("mixed", Kind::Mix, 500),
    ] {
        let (server, load) = loaded(&machine, kind, matches, 20).await?;
        let sample = load.measure(&server, 10).await?;
        println!("{matches:>5} {name}: {sample}");
        samples.push(sample);
    }
    let (growth, kept_up) = (
        samples[2].cpu / samples[0].cpu,
        samples.iter().filter(|sample| sample.keeps_up()).count(),
    );
    targets.check(
        "CPU per match at 1,000 matches, against 100",
        format!("{growth:.2}"),
        "at most 1.1",
        growth <= 1.1,
    );
    targets.check("loads kept up with", kept_up, "all 4", kept_up == 4);
    Ok(())
}

/// Connects many clients that then only read, which also answers pings.
async fn gather(count: usize, join: impl AsyncFn(usize) -> Result<Peer>) -> Result<JoinSet<()>> {
    let (mut readers, mut peers) =
        (JoinSet::new(), stream::iter(0..count).map(|n| join(n)).buffer_unordered(100));
    while let Some(mut peer) = peers.try_next().await? {
        readers.spawn(async move { while let Some(Ok(_)) = peer.socket.next().await {} });
    }
    Ok(readers)
}

pub(crate) async fn crowd(targets: &mut Targets) -> Result<()> {
    let machine = Machine::divided()?;
    let (server, load) = loaded(&machine, Kind::Duels, 1, 0).await?;
    let id = server.web().json("/api/v1/matches").await?["matches"][0]["id"].take();
    let watch = async |_| {
        let mut peer = server.spectator().await?;
        peer.ask(json!({ "type": "watch", "match": id }), "snapshot").await.map(|_| peer)
    };
    let spectators = gather(1000, watch).await?;
    sleep(Duration::from_secs(3)).await;
    let sample = load.measure(&server, 10).await?;
    println!("1 match, 1,000 spectators: {sample}");
    anyhow::ensure!(sample.ended == 0, "the match ended while it was measured");
    targets.check(
        "the players' p99 latency under 1,000 spectators, in ms",
        format!("{:.0}", sample.p99),
        "under 100",
        sample.keeps_up(),
    );
    drop((spectators, load, server));

    let (server, _) = loaded(&machine, Kind::Duels, 0, 0).await?;
    let _idlers =
        gather(10_000, async |number| server.player(&format!("Idle {number}")).await).await?;
    let before = cpu_seconds(server.pid())?;
    sleep(Duration::from_secs(20)).await;
    let (cpu, megabytes) =
        ((cpu_seconds(server.pid())? - before) * 5.0, resident_kib(server.pid())? * 1024.0 / 1e6);
    let connected = server.web().metric("visitors").await?;
    println!("{connected} idle players: {cpu:.1}% of a core");
    targets.check(
        "memory with 10,000 idle connections, in MB",
        format!("{megabytes:.0}"),
        "under 200",
        megabytes < 200.0 && connected == 10_000.0,
    );
    Ok(())
}

pub(crate) async fn restart(targets: &mut Targets) -> Result<()> {
    let (mut server, mut load) = loaded(&Machine::divided()?, Kind::Duels, 1000, 45).await?;
    let tokens = std::mem::take(&mut load.tokens);
    server.kill();
    drop(load);
    let start = Instant::now();
    server.start().await?;
    let listening = start.elapsed().as_secs_f64();
    let back = tokens.iter().map(async |token| {
        let mut peer = Peer::greet(server.address, json!({ "token": token })).await?;
        // A few pairs were between two matches.
        let seated = !peer.welcome["playing"].is_null();
        if seated {
            peer.expect("snapshot").await?;
        }
        anyhow::Ok((peer, seated))
    });
    let seated = try_join_all(back).await?.iter().filter(|(_, seated)| *seated).count();
    let ready = start.elapsed().as_secs_f64();
    println!("listening after {listening:.2} s; {seated} of 2,000 players were in a match");
    targets.check(
        "seconds until every player has a snapshot again",
        format!("{ready:.2}"),
        "under 5",
        ready < 5.0 && seated > 1900,
    );
    Ok(())
}

/// A player who comes, starts a maze, and either parks it by vanishing or resigns it.
async fn passer_by(server: &Server, number: u32) -> Result<()> {
    let mut peer = server.player(&format!("Passer {number}")).await?;
    peer.ask(json!({ "type": "create", "game": "maze", "mode": "solo" }), "snapshot").await?;
    if number.is_multiple_of(2) {
        peer.ask(json!({ "type": "resign" }), "ended").await?;
    }
    Ok(())
}

pub(crate) async fn churn(minutes: u32, targets: &mut Targets) -> Result<()> {
    let (server, load) = loaded(&Machine::shared()?, Kind::Mix, 200, 0).await?;
    let mut db = sqlx::sqlite::SqliteConnectOptions::new()
        .filename(server.database())
        .read_only(true)
        .connect()
        .await?;
    let (mut memory, mut journal, mut passers) = (Vec::new(), Vec::new(), 0);
    for minute in 1..=minutes {
        let end = Instant::now() + Duration::from_secs(60);
        let passing = async {
            while Instant::now() < end {
                passers += 1;
                tokio::try_join!(passer_by(&server, passers), async {
                    sleep(Duration::from_millis(200)).await;
                    Ok(())
                })?;
            }
            Ok(())
        };
        let (sample, ()) = tokio::try_join!(load.measure(&server, 60), passing)?;
        let (rows, bytes): (i64, f64) =
            sqlx::query_as("SELECT count(*), total(length(entries)) FROM journal")
                .fetch_one(&mut db)
                .await?;
        let (megabytes, kib) = (sample.resident_kib / 1024.0, bytes / 1024.0);
        println!(
            "minute {minute:>3}: {megabytes:.1} MiB resident, journal {rows} rows and {kib:.0} KiB, {} matches ended, {passers} passers-by",
            sample.ended
        );
        memory.push(megabytes);
        journal.push(kib);
    }
    // The first quarter fills the caches.
    for (what, series) in [("memory", memory), ("the journal", journal)] {
        let quarter =
            |from: usize| quantile(series.iter().copied().skip(from).take(series.len() / 4), 0.5);
        let growth = quarter(series.len() - series.len() / 4) / quarter(series.len() / 4);
        targets.check(
            &format!("{what} in the last quarter, against the second"),
            format!("{growth:.2}"),
            "at most 1.1",
            growth <= 1.1,
        );
    }
    Ok(())
}
