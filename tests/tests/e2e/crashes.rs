//! The server dies, or one of its games does.

use super::*;

#[tokio::test]
async fn after_kill_9_every_mode_resumes_at_most_a_second_back() -> Result<()> {
    let mut server = serve(&[]).await?;
    let mut matches = Vec::new();
    for mode in ["arena/classic", "arena/tactical", "siege/campaign", "maze/race"] {
        let names = ["A", "B"].map(|seat| format!("{seat} {}", mode.replace('/', " ")));
        matches.push(pair(&server, [&names[0], &names[1]], table(mode)).await?);
    }
    let mut watcher = server.spectator().await?;
    let mut reached = Vec::new();
    for (.., id) in &matches {
        let tick = async |watcher: &mut Peer| {
            watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await.ok()?["tick"]
                .as_u64()
        };
        reached.push(
            eventually("some play", async || tick(&mut watcher).await.filter(|tick| *tick > 40))
                .await?,
        );
    }
    server.kill();
    server.start().await?;
    for ((host, guest, id), reached) in matches.iter().zip(reached) {
        let mut host = server.again(host).await?;
        let snapshot = host.expect("snapshot").await?;
        assert!(id_of(&snapshot) == *id && snapshot["tick"].as_u64().unwrap() + 20 >= reached);
        assert!(host.expect("presence").await?["absent"][0]["ms_left"].as_u64().unwrap() > 60_000);
        let mut guest = server.again(guest).await?;
        guest.send(json!({"type": "resign"})).await?;
        host.send(json!({"type": "resign"})).await?;
        await_replay(&server, id).await?;
        assert_verifies(&server, id).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_player_who_resigned_and_moved_on_is_not_waited_for_after_a_crash() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, brin, _) = ada_and_brin(&server, "siege/campaign").await?;
    ada.ask(json!({"type": "resign"}), "snapshot").await?;
    ada.ask(table("maze/solo"), "snapshot").await?;
    server.kill();
    server.start().await?;
    assert_eq!(server.again(&brin).await?.expect("presence").await?["absent"], json!([]));
    Ok(())
}

#[tokio::test]
async fn a_rated_duel_that_is_killed_twice_changes_the_ratings_once() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    hall::quick_match(&mut ada, &mut brin).await?;
    hall::both_act(&mut ada, &mut brin).await?;
    server.terminate().await?;
    server.start().await?;
    server.kill();
    server.start().await?;
    let id = id_of(&server.again(&brin).await?.ask(json!({"type": "resign"}), "ended").await?);
    server.kill();
    server.start().await?;
    assert_eq!(server.again(&ada).await?.welcome["playing"], Value::Null);
    assert_eq!(server.web().json("/api/v1/players/Ada").await?["ratings"][0]["games"], 1);
    assert_verifies(&server, &id).await
}

#[tokio::test]
async fn sigterm_with_sockets_open_exits_0_and_loses_no_move() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, _brin, _) = ada_and_brin(&server, "test/faulty").await?;
    let _mute = Peer::connect(server.address).await?;
    let _idle = tokio::net::TcpStream::connect(server.address).await?;
    ada.ask(json!({"type": "command", "seq": 1, "command": {"do": "count"}}), "frame").await?;
    assert_eq!(server.terminate().await?.code(), Some(0));
    assert_eq!(ada.expect("error").await?["code"], "shutting_down");
    assert_eq!(ada.expect("closed").await?["code"], 1001);
    server.start().await?;
    let snapshot = server.again(&ada).await?.expect("snapshot").await?;
    assert_eq!(
        (&snapshot["view"]["status"]["count"], &snapshot["last_seq"]),
        (&json!(1), &json!(1))
    );
    Ok(())
}

#[tokio::test]
async fn a_match_decided_while_the_server_stops_keeps_its_result() -> Result<()> {
    let mut server = serve(&[]).await?;
    let mut matches = Vec::new();
    for number in 0..15 {
        matches.push(
            pair(&server, [&format!("A{number}"), &format!("B{number}")], table("test/faulty"))
                .await?,
        );
    }
    tiltyard_tests::signal(server.pid(), rustix::process::Signal::TERM)?;
    for (host, ..) in &mut matches {
        // Some of these come too late, and find their match saved.
        let _ = host.command(json!({"do": "win"})).await;
    }
    server.terminate().await?;
    server.start().await?;
    for (host, guest, id) in &matches {
        let (mut host, _guest) = (server.again(host).await?, server.again(guest).await?);
        host.send(json!({"type": "resign"})).await?;
        assert_ne!(await_replay(&server, id).await?["outcome"]["reason"], "aborted");
    }
    Ok(())
}

#[tokio::test]
async fn a_panic_ends_that_match_alone_and_does_not_come_back() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, _brin, id) = ada_and_brin(&server, "test/faulty").await?;
    let (mut cato, _dara, _) = pair(&server, ["Cato", "Dara"], table("test/faulty")).await?;
    ada.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    let ended = ada.ask(json!({"type": "command", "command": {"do": "panic"}}), "ended").await?;
    assert_eq!(ended["outcome"]["reason"], "aborted");
    cato.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    ada.ask(table("maze/race"), "table").await?;
    server.kill();
    server.start().await?;
    let mut web = server.web();
    assert_eq!(web.json("/api/v1/matches").await?["matches"].as_array().unwrap().len(), 1);
    assert_eq!(
        web.json(&format!("/api/v1/replays/{id}/inputs")).await?["inputs"][1]["command"]["do"],
        "panic"
    );
    assert!(web.text(&format!("/api/v1/replays/{id}/frames")).await?.contains(r#""count":1"#));
    Ok(())
}

#[tokio::test]
async fn a_match_that_goes_differently_when_run_again_is_aborted() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, _brin, id) = ada_and_brin(&server, "test/faulty").await?;
    ada.command(json!({"do": "drift"})).await?;
    let outcome =
        ada.ask(json!({"type": "command", "command": {"do": "win"}}), "ended").await?["outcome"]
            .take();
    assert_eq!((&outcome["reason"], &outcome["winners"]), (&json!("aborted"), &json!([])));
    assert_eq!(verification(&server, &id).await?, json!({"verified": false, "reason": "mismatch"}));
    Ok(())
}

async fn curse(peer: &mut Peer, when: &str) -> Result<()> {
    peer.ask(json!({"type": "command", "command": {"do": "curse", "when": when}}), "frame")
        .await
        .map(drop)
}

#[tokio::test]
async fn a_panic_in_a_recovery_or_over_a_rematch_strands_nobody() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, mut brin, id) = ada_and_brin(&server, "test/faulty").await?;
    curse(&mut ada, "rematch").await?;
    assert_eq!(ada.ask(tournaments::win(), "ended").await?["outcome"]["winners"], json!([0]));
    assert_eq!(ada.refusal(json!({"type": "rematch", "match": id})).await?, "no_such_match");

    brin.expect("ended").await?;
    let id = id_of(&ada.host(&mut brin, table("test/faulty")).await?);
    curse(&mut ada, "recovery").await?;
    server.terminate().await?;
    server.start().await?;
    assert_eq!(await_replay(&server, &id).await?["outcome"]["reason"], "aborted");
    await_metric(&server, "matches", 0.0).await?;
    server.again(&ada).await?.ask(table("maze/solo"), "snapshot").await.map(drop)
}

#[tokio::test]
async fn a_panic_in_a_snapshot_after_the_end_loses_no_result() -> Result<()> {
    let server = serve_file().await?;
    let (mut ada, _brin, id) = ada_and_brin(&server, "test/faulty").await?;
    curse(&mut ada, "late_snapshot").await?;
    let mut cato = server.spectator().await?;
    let mut other_program = database(&server).await?;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut other_program).await?;
    ada.command(json!({"do": "win"})).await?;
    storage::await_health(&server, 503).await?;
    cato.send(json!({"type": "watch", "match": id})).await?;
    eventually("the panic", async || server.log().contains("panic in a snapshot").then_some(()))
        .await?;
    sqlx::Connection::close(other_program).await?;
    for peer in [&mut ada, &mut cato] {
        assert_eq!(peer.expect("ended").await?["outcome"]["winners"], json!([0]));
    }
    assert_verifies(&server, &id).await
}

#[tokio::test]
async fn whoever_waited_at_a_table_is_told_once_that_a_restart_has_closed_it() -> Result<()> {
    let mut server = serve_file().await?;
    let mut ada = server.player("Ada").await?;
    for is_killed in [false, true] {
        ada.ask(table("arena/classic"), "table").await?;
        if is_killed {
            await_count(&server, "SELECT json_array_length(places, '$.to_tell') FROM server", 1)
                .await?;
            server.kill();
        } else {
            server.terminate().await?;
        }
        server.start().await?;
        let told = server.again(&ada).await?.expect("error").await?;
        assert!(told["code"] == "table_closed" && told["message"].to_string().contains("restart"));
        ada = server.again(&ada).await?;
        ada.ask(say("nothing more"), "chat").await?;
    }
    Ok(())
}
