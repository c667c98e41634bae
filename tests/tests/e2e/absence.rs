//! Players who drop out, come back, or never do.

use super::*;

#[tokio::test]
async fn a_match_pauses_for_an_absent_player_and_goes_on_after_a_count() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin, _) = ada_and_brin(&server, "arena/tactical").await?;
    brin.socket.close(None).await?;
    let presence = ada.expect("presence").await?;
    assert_eq!((&presence["paused"], &presence["absent"][0]["seat"]), (&json!(true), &json!(1)));
    assert_eq!(presence["absent"][0]["ms_left"], 60_000);
    assert_eq!(
        ada.refusal(json!({"type": "command", "command": {"do": "attack"}})).await?,
        "paused"
    );
    let mut brin = server.again(&brin).await?;
    let tick = brin.expect("snapshot").await?["tick"].as_u64().unwrap();
    assert_eq!(brin.expect("presence").await?["resumes_in_ms"], 3000);
    brin.until(|message| message["paused"] == false).await?;
    let ended = brin.ask(json!({"type": "resign"}), "ended").await?;
    let ticks = await_replay(&server, &id_of(&ended)).await?["ticks"].as_u64().unwrap();
    assert!(ticks - tick < 60, "the match ticked through the count");
    Ok(())
}

#[tokio::test]
async fn a_silent_player_is_noticed_and_forfeits() -> Result<()> {
    let server = serve(&["--silence-seconds", "1", "--absence-seconds", "0.3"]).await?;
    // Brin's socket stays open, but is never read again, so it answers no ping.
    let (mut ada, _brin, id) = ada_and_brin(&server, "arena/classic").await?;
    assert_eq!(ada.expect("presence").await?["absent"][0]["seat"], 1);
    let outcome = ada.expect("ended").await?["outcome"].take();
    assert_eq!((&outcome["reason"], &outcome["winners"]), (&json!("forfeited"), &json!([0])));
    assert_verifies(&server, &id).await
}

#[tokio::test]
async fn a_bot_that_answers_no_ping_while_it_thinks_keeps_its_seat() -> Result<()> {
    let server = serve(&["--silence-seconds", "1"]).await?;
    // Each pair is an opponent who waits, and a seat that is not read until the end.
    let mut duels = Vec::new();
    for (number, (mode, hello)) in [
        ("arena/classic", json!({})),
        ("arena/tactical", json!({"program": true, "acks": true})),
        ("arena/classic", json!({"acks": true})),
        ("arena/tactical", json!({})),
    ]
    .into_iter()
    .enumerate()
    {
        let mut silent =
            Peer::greet(server.address, with(hello, "name", format!("Silent {number}"))).await?;
        let mut other = server.player(&format!("Other {number}")).await?;
        other.host(&mut silent, table(mode)).await?;
        duels.push((other, silent));
    }
    // The last two are people, whose silence is absence. By now the first two have been silent for longer.
    let noticed = duels[2..].iter_mut().map(|(other, _)| other.expect("presence"));
    for presence in futures_util::future::try_join_all(noticed).await? {
        assert_eq!(presence["absent"][0]["seat"], 1);
    }
    for (_, bot) in &mut duels[..2] {
        assert_eq!(
            bot.ask(json!({"type": "resign"}), "ended").await?["outcome"]["reason"],
            "resigned"
        );
    }
    Ok(())
}

#[tokio::test]
async fn reconnecting_before_during_or_after_the_close_leaves_one_seat() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin, _) = ada_and_brin(&server, "test/faulty").await?;
    for count in 1..=12 {
        let hello = Peer::greet(server.address, json!({"token": brin.welcome["token"]}));
        let (new, closed) = match count % 3 {
            0 => (hello.await, brin.socket.close(None).await),
            1 => tokio::join!(hello, brin.socket.close(None)),
            _ => {
                let closed = brin.socket.close(None).await;
                ada.until(|message| message["paused"] == true).await?;
                (hello.await, closed)
            }
        };
        drop(closed);
        brin = new?;
        assert_eq!(brin.expect("snapshot").await?["seat"], 1);
        brin.command(json!({"do": "count"})).await?;
        ada.until(|message| message["status"]["count"] == count).await?;
    }
    await_metric(&server, "visitors", 2.0).await
}

#[tokio::test]
async fn when_everyone_has_gone_the_server_is_as_it_began() -> Result<()> {
    let server = serve(&["--absence-seconds", "0.2"]).await?;
    server.player("First").await?.socket.close(None).await?;
    await_metric(&server, "connections", 1.0).await?;
    let tasks = server.web().metric("tasks").await?;
    let (ada, brin, id) = ada_and_brin(&server, "arena/classic").await?;
    let (mut host, mut queuer, mut loner) = (
        server.player("Host").await?,
        server.player("Queuer").await?,
        server.player("Loner").await?,
    );
    host.ask(table("maze/race"), "table").await?;
    queuer.ask(json!({"type": "queue", "game": "arena", "mode": "tactical"}), "queued").await?;
    loner.ask(table("maze/solo"), "snapshot").await?;
    drop((ada, brin, host, queuer, loner));
    assert_eq!(await_replay(&server, &id).await?["outcome"]["reason"], "abandoned");
    for gauge in ["matches", "tables", "queued", "visitors"] {
        await_metric(&server, gauge, 0.0).await?;
    }
    let mut web = server.web();
    eventually("the tasks to end", async || {
        (web.metric("tasks").await.ok()? <= tasks).then_some(())
    })
    .await?;
    await_count(&server, "SELECT count(*) FROM journal", 0).await?;
    assert_verifies(&server, &id).await
}

#[tokio::test]
async fn a_match_for_one_is_parked_and_continued_after_a_restart() -> Result<()> {
    let mut server = serve_file().await?;
    let mut ada = server.player("Ada").await?;
    let id = id_of(&ada.ask(with(table("arena/classic"), "bot", "easy"), "snapshot").await?);
    ada.send(json!({"type": "command", "seq": 4, "command": {"do": "choose", "class": "wizard"}}))
        .await?;
    let parked = ada.ask(json!({"type": "leave"}), "left").await?["parked"].take();
    assert_eq!(server.web().metric("matches").await?, 0.0);
    let maze = id_of(&ada.ask(table("maze/solo"), "snapshot").await?);
    server.kill();
    server.start().await?;

    let mut ada = server.again(&ada).await?;
    assert_eq!(
        (&ada.welcome["parked"][0]["match"], &ada.welcome["parked"][1]),
        (&json!(maze), &parked)
    );
    let resume = json!({"type": "resume", "match": id});
    assert_eq!(server.player("Thief").await?.refusal(resume.clone()).await?, "no_such_match");
    let snapshot = ada.ask(resume.clone(), "snapshot").await?;
    assert_eq!((&snapshot["tick"], &snapshot["last_seq"]), (&parked["tick"], &json!(4)));
    assert_eq!(snapshot["view"]["entities"][0]["kind"], "wizard");
    ada.ask(json!({"type": "resign"}), "ended").await?;
    assert_eq!(ada.refusal(resume).await?, "no_such_match");
    assert_verifies(&server, &id).await
}

#[tokio::test]
async fn a_dropped_line_does_not_cost_a_player_their_saved_game() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    ada.ask(table("maze/solo"), "snapshot").await?;
    let saved = ada.ask(json!({"type": "leave"}), "left").await?["parked"].take();
    for _ in 0..2 {
        ada.ask(table("maze/solo"), "snapshot").await?;
        ada.socket.close(None).await?;
        await_metric(&server, "matches", 0.0).await?;
        ada = server.again(&ada).await?;
        assert_eq!(ada.welcome["parked"][1], saved);
    }
    Ok(())
}

#[tokio::test]
async fn a_parked_match_is_abandoned_for_a_newer_one_or_after_a_week() -> Result<()> {
    let mut server = serve(&["--parked-days=7"]).await?;
    let mut ada = server.player("Ada").await?;
    let mut ids = Vec::new();
    for _ in 0..2 {
        ids.push(id_of(&ada.ask(table("maze/solo"), "snapshot").await?));
        ada.ask(json!({"type": "leave"}), "left").await?;
    }
    assert_eq!(await_replay(&server, &ids[0]).await?["outcome"]["reason"], "abandoned");
    assert_eq!(server.again(&ada).await?.welcome["parked"].as_array().unwrap().len(), 1);
    server.terminate().await?;
    sql(&server, "UPDATE unfinished SET saved_at = saved_at - 604800000000").await?;
    server.start().await?;
    assert_eq!(await_replay(&server, &ids[1]).await?["outcome"]["reason"], "abandoned");
    assert_verifies(&server, &ids[1]).await
}

#[tokio::test]
async fn crashes_leave_a_player_two_parked_matches_of_a_game() -> Result<()> {
    let mut server = serve_file().await?;
    let (mut ada, mut ids) = (server.player("Ada").await?, Vec::new());
    for _ in 0..4 {
        ids.push(id_of(&ada.ask(table("maze/solo"), "snapshot").await?));
        server.kill();
        // As though the clock had then been set back.
        sql(&server, "UPDATE unfinished SET saved_at = saved_at + 3600000000").await?;
        server.start().await?;
        ada = server.again(&ada).await?;
    }
    let parked: Vec<_> = ada.welcome["parked"].as_array().unwrap().iter().map(id_of).collect();
    assert_eq!(parked, [&*ids[3], &*ids[2]]);
    assert_eq!(await_replay(&server, &ids[1]).await?["outcome"]["reason"], "abandoned");
    Ok(())
}

#[tokio::test]
async fn nobody_waits_for_a_player_who_has_finished_even_after_a_restart() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, mut brin, _) = ada_and_brin(&server, "test/faulty").await?;
    ada.ask(json!({"type": "command", "command": {"do": "finish"}}), "frame").await?;
    drop(ada);
    await_metric(&server, "visitors", 1.0).await?;
    for count in 1..=2 {
        brin.command(json!({"do": "count"})).await?;
        brin.until(|message| message["status"]["count"] == count).await?;
        server.terminate().await?;
        server.start().await?;
        brin = server.again(&brin).await?;
        assert_eq!(brin.expect("presence").await?["paused"], false);
    }
    Ok(())
}

#[tokio::test]
async fn bots_finish_at_once_when_the_last_person_leaves_with_a_result() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    ada.ask(with(table("test/faulty"), "bot", "easy"), "snapshot").await?;
    ada.ask(json!({"type": "command", "command": {"do": "finish"}}), "frame").await?;
    ada.send(json!({"type": "resign"})).await?;
    let ended = ada.until(|message| message["type"] != "frame").await?;
    assert_eq!((&ended["type"], &ended["outcome"]["winners"]), (&json!("ended"), &json!([0])));
    assert!(await_replay(&server, &id_of(&ended)).await?["ticks"].as_u64() > Some(1200));
    assert_verifies(&server, &id_of(&ended)).await
}

#[tokio::test]
async fn the_time_for_which_the_server_is_frozen_is_charged_to_nobody() -> Result<()> {
    use rustix::process::Signal;
    let server = serve(&["--absence-seconds", "4", "--messages-per-second", "10"]).await?;
    let (mut ada, brin, _) = ada_and_brin(&server, "test/faulty").await?;
    let (mut cato, _dara, _) = pair(&server, ["Cato", "Dara"], table("test/faulty")).await?;
    let hello = json!({"token": brin.welcome["token"]});
    drop(brin);
    ada.expect("presence").await?;
    tiltyard_tests::signal(server.pid(), Signal::STOP)?;
    for _ in 0..45 {
        cato.command(json!({"do": "count"})).await?;
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    tiltyard_tests::signal(server.pid(), Signal::CONT)?;
    cato.until(|message| message["status"]["count"] == 45).await?;
    let _brin = Peer::greet(server.address, hello).await?;
    assert_eq!(ada.next().await?["paused"], false);
    Ok(())
}
