//! One replay over HTTP, in each of its forms.

use tiltyard_protocol::Tick;
use tiltyard_screens::Playback;

use super::*;

#[tokio::test]
async fn the_replay_file_is_what_a_spectator_saw_and_every_tick_can_be_sought() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let id = id_of(&ada.ask(table("test/faulty"), "snapshot").await?);
    // Loud enough to fill more than one chunk.
    ada.command(json!({"do": "shout", "bytes": 60_000})).await?;
    let mut seen = Vec::new();
    for _ in 0..24 {
        seen.push(ada.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?);
    }
    ada.send(json!({"type": "resign"})).await?;
    while seen.last().unwrap()["type"] != "ended" {
        seen.push(ada.next().await?);
    }
    let mut web = server.web();
    let file = web.text(&format!("/api/v1/replays/{id}/frames")).await?;
    let lines: Vec<Value> = file.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    assert_eq!((&lines[0]["type"], &lines[0]["seat"]), (&json!("snapshot"), &Value::Null));
    assert!(lines[1..] == seen);

    let playback = Playback::parse(file).map_err(anyhow::Error::msg)?;
    let last = playback.last_tick().0;
    for tick in 0..=last {
        let state = web.json(&format!("/api/v1/replays/{id}/state?tick={tick}")).await?;
        assert_eq!(
            (&state["tick"], &state["view"]),
            (&json!(tick), &json!(playback.state_at(Tick(tick)).view))
        );
    }
    for (query, status) in [("", 400), ("?tick=-1", 400), ("?tick=100000", 404)] {
        assert_eq!(web.get(&format!("/api/v1/replays/{id}/state{query}")).await?.status, status);
    }
    assert_verifies(&server, &id).await?;
    sql(&server, "UPDATE reels SET tick = tick - 1 WHERE tick > 0").await?;
    assert_eq!(verification(&server, &id).await?["reason"], "mismatch");
    Ok(())
}

#[tokio::test]
async fn tampered_frames_inputs_or_results_do_not_verify() -> Result<()> {
    for tampering in [
        "UPDATE reels SET packed = (SELECT packed FROM reels ORDER BY ended_at DESC)",
        "UPDATE recordings SET packed_inputs = x'00'",
        "UPDATE replays SET summary = json_set(summary, '$.outcome.winners[0]', 1)",
        "UPDATE replays SET summary = json_set(summary, '$.outcome.reason', 'aborted')",
        "UPDATE replays SET summary = json_set(summary, '$.outcome.seats[1].score', 99)",
        "UPDATE replays SET summary = json_set(summary, '$.players[0].name', 'Eve')",
        "UPDATE replays SET summary = json_set(summary, '$.rated', json('true'))",
        "UPDATE replays SET summary = json_set(summary, '$.ended_at', '2020-01-01T00:00:00Z')",
        "UPDATE replays SET summary = json_set(summary, '$.loadouts[0].weapon', 'axe')",
        "UPDATE replays SET summary = json_set(summary, '$.origin', 'queue')",
        "UPDATE reels SET tick = 1",
        "UPDATE replays SET summary = json_set(summary, '$.ticks', 4000000000)",
    ] {
        let server = serve_file().await?;
        let id = short_duel(&server, ["Ada", "Brin"]).await?;
        short_duel(&server, ["Cato", "Dara"]).await?;
        sql(&server, tampering).await?;
        assert_eq!(
            verification(&server, &id).await?,
            json!({"verified": false, "reason": "mismatch"})
        );
    }
    Ok(())
}

#[tokio::test]
async fn replays_are_cacheable_compressed_on_request_and_open_to_other_origins() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let mut web = server.web();
    for part in ["", "/log", "/frames", "/inputs", "/state?tick=1"] {
        let path = format!("/api/v1/replays/{id}{part}");
        let reply = web
            .request(
                "GET",
                &path,
                &[("accept-encoding", "gzip"), ("origin", "https://example.org")],
            )
            .await?;
        assert_eq!(
            (&reply.headers["content-encoding"], &reply.body[..2]),
            (&"gzip".parse()?, &b"\x1f\x8b"[..])
        );
        assert_eq!(reply.headers["access-control-allow-origin"], "*");
        assert_eq!(reply.headers["cache-control"], "no-cache");
        let again = web
            .request("GET", &path, &[("if-none-match", reply.headers["etag"].to_str()?)])
            .await?;
        assert_eq!(again.status, 304);
        let vary = |reply: &tiltyard_tests::Reply| {
            format!("{:?}", Vec::from_iter(reply.headers.get_all("vary")))
        };
        assert!(
            vary(&again).contains("accept-encoding") && vary(&reply).contains("accept-encoding")
        );
    }
    assert_eq!(web.get("/api/v1/replays").await?.headers["cache-control"], "no-cache");
    Ok(())
}

#[tokio::test]
async fn inputs_of_any_number_are_served_whole_and_verify() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let mode = tiltyard_games::Mode::of::<tiltyard_tests::Faulty>();
    let play = |play: &mut tiltyard_games::Match| {
        let (count, what) = if play.tick() < Tick(3) { (3000, "count") } else { (1, "win") };
        let command = json!({"do": what}).to_string();
        (0..count).for_each(|_| play.command_json(tiltyard_protocol::Seat(0), &command).unwrap());
    };
    let id = tiltyard_tests::seed_played(&server.database(), mode, Default::default(), None, play)
        .await?;
    server.start().await?;
    let inputs = server.web().json(&format!("/api/v1/replays/{id}/inputs")).await?["inputs"].take();
    assert_eq!(inputs.as_array().unwrap().len(), 9001);
    assert_eq!(
        inputs[9000],
        json!({"tick": 4, "kind": "command", "seat": 0, "command": {"do": "win"}})
    );
    assert_verifies(&server, &id.to_string()).await
}

#[tokio::test]
async fn a_match_with_no_replay_is_called_unfinished_only_if_it_is() -> Result<()> {
    let server = serve(&[]).await?;
    let says = async |id: &str, why: &str| {
        for path in [format!("/replays/{id}"), format!("/api/v1/replays/{id}/frames")] {
            let reply = server.web().get(&path).await?;
            let text = reply.text();
            assert!(reply.status == 404 && text.contains(why) && !text.contains("Ada"), "{text}");
        }
        anyhow::Ok(())
    };
    let mut ada = server.player("Ada").await?;
    let id = id_of(&ada.ask(table("maze/solo"), "snapshot").await?);
    says(&id, "has not ended").await?;
    ada.ask(json!({"type": "leave"}), "left").await?;
    says(&id, "has not ended").await?;
    ada.ask(json!({"type": "resume", "match": id}), "snapshot").await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    order(&server, &["remove", &id]).await?;
    says(&id, "may have been removed").await?;
    assert!(server.web().get(&format!("/watch/{id}")).await?.text().contains("removed"));
    Ok(())
}
