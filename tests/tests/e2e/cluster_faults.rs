//! A node or a service fails. `chaos --nodes 3` does the same at random, and times it.

use std::io::Write;
use std::process::Stdio;

use rustix::process::Signal;
use tiltyard_tests::{Cluster, signal};

use super::cluster::{await_stored, three, waits};
use super::storage::await_health;
use super::*;

/// Ada and Brin on that node in a new match, which has counted to 1 on disk, and the node that runs it.
async fn counting(cluster: &Cluster, node: usize) -> Result<(Peer, Peer, String, usize)> {
    let (mut ada, brin, id) = ada_and_brin(&cluster.nodes[node], "test/faulty").await?;
    assert_eq!(count_once(&mut ada).await?, 1);
    let journaled =
        "SELECT DISTINCT node FROM journal WHERE instr(hex(entries), hex('count'::text)) > 0";
    Ok((ada, brin, id, cluster.find(journaled).await?))
}

/// Tries until the match is not paused, and gives the count.
async fn count_once(peer: &mut Peer) -> Result<Value> {
    loop {
        peer.command(json!({"do": "count"})).await?;
        let answer = peer.until(|it| it["type"] == "frame" || it["code"] == "paused").await?;
        if answer["type"] == "frame" {
            return Ok(answer["status"]["count"].clone());
        }
        peer.until(|it| it["type"] == "presence" && it["paused"] == false).await?;
    }
}

async fn assert_ends_once(
    server: &Server,
    [winner, loser]: [&mut Peer; 2],
    id: &str,
) -> Result<()> {
    winner.command(json!({"do": "win"})).await?;
    let outcome = winner.expect("ended").await?["outcome"].take();
    assert_eq!(loser.expect("ended").await?["outcome"], outcome);
    assert_eq!(await_replay(server, id).await?["outcome"], outcome);
    assert_eq!(server.web().text("/api/v1/replays.ndjson").await?.lines().count(), 1);
    assert_verifies(server, id).await
}

#[tokio::test]
async fn the_match_of_a_killed_node_goes_on_for_those_on_other_nodes_with_no_reconnect()
-> Result<()> {
    let mut cluster = three(&[]).await?;
    let (ada, brin, id, runner) = counting(&cluster, 1).await?;
    assert_eq!(runner, 1, "a match runs where its players are");
    let (mut ada, mut brin) =
        (cluster.nodes[0].again(&ada).await?, cluster.nodes[2].again(&brin).await?);
    ada.expect("snapshot").await?;
    cluster.nodes[1].kill();
    assert_eq!(ada.expect("snapshot").await?["view"]["status"]["count"], 1);
    assert_eq!(count_once(&mut ada).await?, 2);
    assert_ends_once(&cluster.nodes[2], [&mut ada, &mut brin], &id).await
}

#[tokio::test]
async fn nobody_waits_for_a_partner_whose_resignation_died_with_its_node() -> Result<()> {
    let mut cluster = three(&[]).await?;
    let (ada, brin, ..) = ada_and_brin(&cluster.nodes[1], "siege/campaign").await?;
    assert_eq!(cluster.find("SELECT node FROM unfinished").await?, 1);
    let (mut ada, mut brin) =
        (cluster.nodes[0].again(&ada).await?, cluster.nodes[0].again(&brin).await?);
    cluster.services.postgres.stop();
    brin.send(json!({"type": "resign"})).await?;
    brin.until(|it| it["type"] == "snapshot" && it["seat"].is_null()).await?;
    brin.ask(queue("arena/classic"), "queued").await?;
    ada.expect("snapshot").await?;
    cluster.nodes[1].kill();
    cluster.services.postgres.start()?;
    ada.expect("snapshot").await?;
    ada.until(|it| it["type"] == "presence" && it["paused"] == false).await.map(drop)
}

#[tokio::test]
async fn a_node_joins_without_the_lock_that_results_need() -> Result<()> {
    let mut cluster = three(&[]).await?;
    cluster.nodes[2].terminate().await?;
    let mut holder = cluster.urls.psql().stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    let lock = i32::from_be_bytes(*b"TILT");
    writeln!(holder.stdin.as_ref().unwrap(), "SELECT pg_advisory_lock({lock});")?;
    let held = format!("SELECT node FROM hall, pg_locks WHERE objid = {lock} AND granted");
    cluster.find(&held).await?;
    cluster.nodes[2].start().await?;
    cluster.nodes[2].spectator().await?;
    assert!(holder.wait()?.success());
    Ok(())
}

#[tokio::test]
async fn the_hall_moves_with_its_matches_tables_and_queues() -> Result<()> {
    let mut cluster = three(&[]).await?;
    let (ada, brin, id, _) = counting(&cluster, 0).await?;
    let (mut cato, mut dara) =
        (cluster.nodes[1].player("Cato").await?, cluster.nodes[2].player("Dara").await?);
    let code = cato.ask(with(table("arena/classic"), "seats", 2), "table").await?["code"].take();
    dara.ask(queue("arena/tactical"), "queued").await?;
    await_stored(&cluster, &waits(&dara)).await?;
    cluster.nodes[0].kill();

    let [_, second, third] = &cluster.nodes[..] else { unreachable!() };
    let (mut ada, mut brin) = (second.again(&ada).await?, third.again(&brin).await?);
    assert_eq!(count_once(&mut ada).await?, 2);
    let (mut eli, mut finn) = (third.player("Eli").await?, second.player("Finn").await?);
    eli.ask(json!({"type": "join", "code": code}), "snapshot").await?;
    finn.ask(queue("arena/tactical"), "snapshot").await?;
    assert_eq!(cato.expect("snapshot").await?["players"][1]["name"], "Eli");
    assert!(dara.expect("snapshot").await?["players"].to_string().contains("Finn"));
    assert_ends_once(second, [&mut ada, &mut brin], &id).await
}

#[tokio::test]
async fn a_node_that_was_frozen_or_cut_off_comes_back_with_nothing_and_stores_nothing() -> Result<()>
{
    for (node, is_frozen) in [(0, true), (1, true), (0, false), (1, false)] {
        let cluster = three(&[]).await?;
        let (mut stale, brin, id, _) = counting(&cluster, node).await?;
        let (former, other) = (cluster.id_of(node), &cluster.nodes[2]);
        let stop = |is_stopped| match (is_frozen, is_stopped) {
            (true, true) => signal(cluster.nodes[node].pid(), Signal::STOP).unwrap(),
            (true, false) => signal(cluster.nodes[node].pid(), Signal::CONT).unwrap(),
            (false, _) => cluster.cut_off(node, is_stopped),
        };
        stop(true);
        // On the stale node, Ada loses.
        stale.send(json!({"type": "resign"})).await?;
        let (mut ada, mut brin) = (other.again(&stale).await?, other.again(&brin).await?);
        ada.expect("snapshot").await?;
        assert_eq!(count_once(&mut ada).await?, 2);
        stop(false);
        cluster.settle().await?;
        assert_ne!(cluster.id_of(node), former);
        while let Ok(message) = stale.next().await {
            assert_ne!(message["type"], "ended");
        }
        assert_ends_once(other, [&mut ada, &mut brin], &id).await?;
        assert_eq!(await_replay(other, &id).await?["outcome"]["winners"], json!([0]));
    }
    Ok(())
}

#[tokio::test]
async fn a_node_that_thaws_after_all_others_have_gone_opens_the_hall_again() -> Result<()> {
    let mut cluster = three(&[]).await?;
    let (ada, _brin, id, _) = counting(&cluster, 1).await?;
    signal(cluster.nodes[1].pid(), Signal::STOP)?;
    cluster.nodes[2].terminate().await?;
    cluster.find("SELECT id FROM nodes").await?;
    cluster.nodes[0].terminate().await?;
    signal(cluster.nodes[1].pid(), Signal::CONT)?;
    cluster.nodes = vec![cluster.nodes.remove(1)];
    cluster.settle().await?;
    assert_eq!(cluster.nodes[0].again(&ada).await?.welcome["playing"], id);
    Ok(())
}

#[tokio::test]
async fn a_node_that_is_told_to_stop_hands_on_every_move_and_a_drain_stops_them_all() -> Result<()>
{
    let mut cluster = three(&[]).await?;
    let (ada, brin, id, _) = counting(&cluster, 0).await?;
    let (mut ada, mut brin) =
        (cluster.nodes[1].again(&ada).await?, cluster.nodes[2].again(&brin).await?);
    assert_eq!(count_once(&mut ada).await?, 2);
    assert!(cluster.nodes[0].terminate().await?.success());
    assert_eq!(ada.expect("snapshot").await?["view"]["status"]["count"], 2);
    assert_eq!(count_once(&mut ada).await?, 3);
    order(&cluster.nodes[1], &["drain"]).await?;
    assert_eq!(id_of(&brin.ask(json!({"type": "resign"}), "ended").await?), id);
    for node in &mut cluster.nodes[1..] {
        assert!(node.exit().await?.success());
    }
    Ok(())
}

#[tokio::test]
async fn the_players_of_the_hall_s_node_go_on_elsewhere_when_it_stops() -> Result<()> {
    let mut cluster = three(&[]).await?;
    let (ada, brin, id, _) = counting(&cluster, 0).await?;
    assert!(cluster.nodes[0].terminate().await?.success());
    let (mut ada, mut brin) =
        (cluster.nodes[1].again(&ada).await?, cluster.nodes[2].again(&brin).await?);
    assert_eq!(cluster.logs().matches("the hall runs on this node").count(), 2);
    assert_eq!(count_once(&mut ada).await?, 2);
    assert_ends_once(&cluster.nodes[1], [&mut ada, &mut brin], &id).await
}

#[tokio::test]
async fn a_player_whose_node_stops_comes_back_to_a_short_count() -> Result<()> {
    let mut cluster = three(&[]).await?;
    let (ada, mut brin, ..) = ada_and_brin(&cluster.nodes[1], "siege/campaign").await?;
    let mut ada = cluster.nodes[2].again(&ada).await?;
    ada.expect("snapshot").await?;
    assert!(cluster.nodes[2].terminate().await?.success());
    brin.until(|it| it["absent"][0]["seat"] == 0).await?;
    let _ada = cluster.nodes[0].again(&ada).await?;
    let count = brin.until(|it| it["resumes_in_ms"].is_u64()).await?;
    assert!(count["resumes_in_ms"].as_u64() <= Some(250), "{count}");
    Ok(())
}

#[tokio::test]
async fn a_hang_up_is_announced_once_though_the_hall_is_late_to_hear_of_it() -> Result<()> {
    let cluster = three(&[]).await?;
    let (mut ada, brin, ..) = counting(&cluster, 1).await?;
    await_metric(&cluster.nodes[0], "visitors", 2.0).await?;
    signal(cluster.nodes[0].pid(), Signal::STOP)?;
    drop(brin);
    ada.until(|it| it["absent"][0]["seat"] == 1).await?;
    signal(cluster.nodes[0].pid(), Signal::CONT)?;
    await_metric(&cluster.nodes[0], "visitors", 1.0).await?;
    // Chat follows the hall's news, and a second line follows the tick that would announce it.
    for text in ["hello?", "anyone?"] {
        ada.send(say(text)).await?;
        assert_eq!(ada.next().await?["text"], text);
    }
    Ok(())
}

#[tokio::test]
async fn without_postgres_play_goes_on_results_wait_and_no_lease_is_lost() -> Result<()> {
    let mut cluster = three(&[]).await?;
    let (mut ada, mut brin, id, _) = counting(&cluster, 1).await?;
    let leases = cluster.urls.sql("SELECT id FROM nodes ORDER BY id")?;
    cluster.services.postgres.stop();
    // Each takes a tick, so this outlasts a lease.
    for count in 2..100 {
        assert_eq!(count_once(&mut ada).await?, count);
    }
    await_health(&cluster.nodes[1], 503).await?;
    ada.command(json!({"do": "win"})).await?;
    assert_eq!(
        ada.refusal(json!({"type": "command", "command": {"do": "count"}})).await?,
        "wrong_phase"
    );
    ada.send(say("still here")).await?;
    let next = ada.until(|it| it["type"] != "frame").await?;
    assert_eq!(next["code"], "storage_failed", "it is answered, and before any `ended`: {next}");
    cluster.services.postgres.start()?;
    assert_eq!(brin.expect("ended").await?["outcome"]["winners"], json!([0]));
    cluster.settle().await?;
    assert_eq!(cluster.urls.sql("SELECT id FROM nodes ORDER BY id")?, leases);
    assert_verifies(&cluster.nodes[2], &id).await
}

#[tokio::test]
async fn nobody_is_shown_a_match_that_its_node_could_not_store() -> Result<()> {
    let cluster = three(&[]).await?;
    let node = &cluster.nodes[0];
    let (mut ada, mut brin) = (node.player("Ada").await?, node.player("Brin").await?);
    let code = ada.ask(with(table("arena/classic"), "seats", 2), "table").await?["code"].take();
    cluster.cut_off(0, true);
    brin.send(json!({"type": "join", "code": code})).await?;
    while let Ok(message) = ada.next().await {
        assert_ne!(message["type"], "snapshot");
    }
    Ok(())
}

#[tokio::test]
async fn without_nats_a_match_pauses_at_no_cost_and_then_each_gets_a_snapshot() -> Result<()> {
    let mut cluster = three(&["--absence-seconds=3"]).await?;
    let (mut ada, brin, id, _) = counting(&cluster, 1).await?;
    let mut brin = cluster.nodes[2].again(&brin).await?;
    brin.expect("snapshot").await?;
    let leases = cluster.urls.sql("SELECT id FROM nodes ORDER BY id")?;
    cluster.services.nats.stop();
    for player in [&mut ada, &mut brin] {
        player.until(|it| it["type"] == "presence" && it["paused"] == true).await?;
    }
    assert!(await_health(&cluster.nodes[2], 503).await?.to_string().contains("NATS"));
    cluster
        .find("SELECT min(id) FROM nodes HAVING max(renewed_at) < now() - interval '4 s'")
        .await?;
    cluster.services.nats.start()?;
    for player in [&mut ada, &mut brin] {
        assert_eq!(player.expect("snapshot").await?["view"]["status"]["count"], 1);
    }
    assert_eq!(count_once(&mut ada).await?, 2);
    assert_eq!(cluster.urls.sql("SELECT id FROM nodes ORDER BY id")?, leases);
    assert_ends_once(&cluster.nodes[0], [&mut ada, &mut brin], &id).await
}

#[tokio::test]
async fn a_match_that_is_parked_just_as_its_player_returns_goes_on() -> Result<()> {
    let cluster = three(&[]).await?;
    let mut ada = cluster.nodes[1].player("Ada").await?;
    let id = id_of(&ada.ask(table("maze/solo"), "snapshot").await?);
    assert_eq!(cluster.find("SELECT node FROM unfinished").await?, 1);
    let hello = json!({"token": ada.welcome["token"]});

    cluster.mute(1);
    drop(ada);
    await_stored(&cluster, "EXISTS (SELECT FROM unfinished WHERE node = '')").await?;
    let mut ada = Peer::connect(cluster.nodes[0].address).await?;
    ada.hello(hello).await?;
    assert_eq!(ada.expect("welcome").await?["playing"], id);
    cluster.cut_off(1, false);

    let next = ada.until(|it| it["type"] == "snapshot" || it["type"] == "left").await?;
    assert_eq!((&next["type"], &next["seat"]), (&json!("snapshot"), &json!(0)), "{next}");
    assert_eq!(ada.ask(json!({"type": "leave"}), "left").await?["parked"]["match"], id);
    Ok(())
}
