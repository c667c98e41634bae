//! Each limit, tripped.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;

#[tokio::test]
async fn a_message_over_16_kib_closes_the_socket_with_1009() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let padded = |bytes: usize| json!({"type": "leave", "x": "x".repeat(bytes - 23)});
    ada.ask(padded(16_384), "left").await?;
    assert_eq!(ada.refusal(padded(16_385)).await?, "message_too_large");
    assert_eq!(ada.expect("closed").await?["code"], 1009);
    Ok(())
}

#[tokio::test]
async fn a_flood_is_refused_then_cut_off_and_counted() -> Result<()> {
    let server = serve(&["--messages-per-second", "1"]).await?;
    let mut ada = server.player("Ada").await?;
    for seq in 1..=300 {
        ada.send(json!({"type": "leave", "seq": seq})).await?;
    }
    let error = ada.expect("error").await?;
    assert!(error["code"] == "rate_limited" && error["seq"].as_u64() >= Some(3), "{error}");
    let closed = loop {
        let message = ada.next().await?;
        if message["type"] == "closed" {
            break message;
        }
    };
    assert_eq!(closed["code"], 1008);
    assert!(server.web().metric(r#"refusals_total{kind="rate_limited"}"#).await? >= 200.0);
    Ok(())
}

#[tokio::test]
async fn slow_headers_and_a_missing_hello_are_cut_off() -> Result<()> {
    let server = serve(&["--header-seconds", "0.5", "--hello-seconds", "0.2"]).await?;
    let mut slow = TcpStream::connect(server.address).await?;
    slow.write_all(b"GET /healthz HTTP/1.1\r\nHost: ").await?;
    let mut mute = Peer::connect(server.address).await?;
    assert_eq!(mute.expect("error").await?["code"], "hello_required");
    assert_eq!(mute.expect("closed").await?["code"], 1008);
    let mut answer = String::new();
    tokio::time::timeout(tiltyard_tests::TIMEOUT, slow.read_to_string(&mut answer)).await??;
    assert!(!answer.contains("200 OK"));
    Ok(())
}

#[tokio::test]
async fn connections_are_limited_for_an_address_and_in_all() -> Result<()> {
    for (flag, whose) in
        [("--connections-per-address", "Your address"), ("--connections", "This server")]
    {
        let server = serve(&[flag, "2"]).await?;
        let held = [server.spectator().await?, server.spectator().await?];
        let reply = server.web().get("/healthz").await?;
        let message = format!("{whose} has reached its limit of 2 connections.");
        assert_eq!((reply.status, &reply.json()["error"]["message"]), (503, &json!(message)));
        assert_eq!(reply.headers["access-control-allow-origin"], "*");
        drop(held);
        eventually("room", async || server.spectator().await.ok()).await?;
    }
    Ok(())
}

#[tokio::test]
async fn thirty_players_behind_one_address_get_in_and_play() -> Result<()> {
    let server = serve(&[]).await?;
    let names: Vec<_> = (0..15).map(|n| [format!("A{n}"), format!("B{n}")]).collect();
    let duels =
        futures_util::future::try_join_all(names.iter().map(|[a, b]| short_duel(&server, [a, b])))
            .await?;
    assert_eq!(server.web().metric("replays_stored_total").await?, duels.len() as f64);
    Ok(())
}

#[tokio::test]
async fn a_forwarded_address_counts_only_from_a_trusted_proxy() -> Result<()> {
    for (trusted, expected) in
        [("127.0.0.1", [true, false, true, false]), ("127.0.0.2", [true, false, false, false])]
    {
        let server = serve(&[
            "--address-names-per-hour",
            "1",
            "--names-per-hour",
            "2",
            "--trusted-proxies",
            trusted,
        ])
        .await?;
        let mut admitted = Vec::new();
        for (name, caller) in
            [("A", "127.9.0.1"), ("B", "127.9.0.1"), ("C", "127.9.0.2"), ("D", "127.9.0.3")]
        {
            let mut peer = Peer::open(server.address, "/ws", Some(caller)).await?;
            peer.hello(json!({"name": name})).await?;
            admitted.push(peer.next().await?["code"] != "rate_limited");
        }
        assert_eq!(admitted, expected);
    }
    Ok(())
}

#[tokio::test]
async fn tables_are_limited_for_an_address_and_in_all() -> Result<()> {
    let server = serve(&["--tables", "1", "--address-tables-per-minute", "3"]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    ada.ask(table("maze/race"), "table").await?;
    assert_eq!(brin.refusal(table("maze/race")).await?, "limit_reached");
    ada.ask(json!({"type": "leave"}), "left").await?;
    brin.ask(table("maze/race"), "table").await?;
    assert_eq!(brin.refusal(table("maze/race")).await?, "rate_limited");
    Ok(())
}

#[tokio::test]
async fn costly_calls_are_limited_and_cheap_ones_are_not() -> Result<()> {
    let server = serve(&["--address-costly-calls-per-minute", "1"]).await?;
    let mut web = server.web();
    web.text("/api/v1/replays.ndjson").await?;
    let reply = web.get("/api/v1/replays.ndjson").await?;
    assert_eq!((reply.status, &reply.json()["error"]["code"]), (429, &json!("rate_limited")));
    assert!(reply.headers.contains_key("retry-after"));
    web.text("/api/v1/replays").await.map(drop)
}

#[tokio::test]
async fn an_export_that_is_not_read_keeps_no_search_waiting() -> Result<()> {
    let (server, _) = archive::seeded(100).await?;
    // In all, more than a socket's buffers hold.
    let padded = " ".repeat(100_000) + r#""rated""#;
    sql(
        &server,
        &format!(r#"UPDATE replays SET summary = replace(summary, '"rated"', '{padded}')"#),
    )
    .await?;
    let mut export = TcpStream::connect(server.address).await?;
    let request =
        "GET /api/v1/replays.ndjson HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    export.write_all(request.as_bytes()).await?;
    export.read_exact(&mut [0; 10_000]).await?;
    assert_eq!(server.web().json("/api/v1/replays?limit=1").await?["total"], 100);
    let mut rest = String::new();
    export.read_to_string(&mut rest).await?;
    assert!(rest.ends_with("\r\n0\r\n\r\n"), "the search waited until the export was cut off");
    Ok(())
}

#[tokio::test]
async fn a_viewer_who_stops_reading_is_dropped_and_the_players_miss_no_frame() -> Result<()> {
    let server = serve(&["--silence-seconds", "600"]).await?;
    let mut ada = server.player("Ada").await?;
    let id = id_of(&ada.ask(table("test/faulty"), "snapshot").await?);
    let mut stalled = server.spectator().await?;
    stalled.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    let shout = json!({"type": "command", "command": {"do": "shout", "bytes": 65_000}});
    let mut tick = ada.ask(shout, "frame").await?["tick"].as_u64().unwrap();
    let mut web = server.web();
    while web.metric("visitors").await? > 1.0 {
        tick += 1;
        assert_eq!(ada.expect("frame").await?["tick"], tick);
        assert!(tick < 1000, "the stalled viewer was kept");
    }
    await_metric(&server, r#"refusals_total{kind="too_slow"}"#, 1.0).await
}

#[tokio::test]
async fn a_reconnect_does_not_reset_the_limit_on_messages() -> Result<()> {
    let server = serve(&["--messages-per-second", "1"]).await?;
    let token = server.player("Ada").await?.welcome["token"].take();
    for hello in [json!({"token": token}), json!({})] {
        let (mut answered, start) = (0, std::time::Instant::now());
        for _ in 0..10 {
            await_metric(&server, "connections", 1.0).await?;
            let mut peer = Peer::greet(server.address, hello.clone()).await?;
            for _ in 0..3 {
                peer.send(json!({"type": "leave"})).await?;
                answered += u64::from(peer.next().await?["type"] == "left");
            }
        }
        assert!((3..=4 + start.elapsed().as_secs()).contains(&answered), "{answered} for {hello}");
    }
    Ok(())
}

#[tokio::test]
async fn watching_a_large_match_over_and_over_is_refused_by_its_size() -> Result<()> {
    let server = serve(&[]).await?;
    let options = json!({"village": tiltyard_tests::largest_village()});
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let id = id_of(&ada.ask(with(table("siege/campaign"), "options", options), "snapshot").await?);
    let (watch, mut bytes) = (json!({"type": "watch", "match": id}), 0);
    let refusal = loop {
        brin.send(watch.clone()).await?;
        match brin.until(|it| it["type"] == "snapshot" || it["type"] == "error").await? {
            error if error["type"] == "error" => break error,
            snapshot => bytes += snapshot.to_string().len(),
        }
        assert!(bytes < 20 << 20, "it was never refused");
    };
    assert!(refusal["code"] == "rate_limited" && bytes >= 2 << 20, "{refusal} after {bytes} bytes");
    server.spectator().await?.ask(watch, "snapshot").await.map(drop)
}

#[tokio::test]
async fn resuming_is_charged_by_the_length_of_the_match() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let resume =
        json!({"type": "resume", "match": id_of(&ada.ask(table("maze/solo"), "snapshot").await?)});
    for _ in 0..3 {
        ada.ask(json!({"type": "leave"}), "left").await?;
        ada.ask(resume.clone(), "snapshot").await?;
    }
    ada.ask(json!({"type": "leave"}), "left").await?;
    sql(&server, "UPDATE unfinished SET tick = 200000").await?;
    ada.ask(resume.clone(), "snapshot").await?;
    ada.ask(json!({"type": "leave"}), "left").await?;
    assert_eq!(server.again(&ada).await?.refusal(resume).await?, "rate_limited");
    Ok(())
}

#[tokio::test]
async fn a_crowd_of_spectators_has_one_limit_on_chat() -> Result<()> {
    let server = serve(&["--chat-lines", "1000"]).await?;
    let (_ada, _brin, id) = ada_and_brin(&server, "test/faulty").await?;
    let mut refusals = Vec::new();
    for number in 2..10 {
        let mut fan = Peer::connect_from(server.address, [127, 0, 0, number].into()).await?;
        fan.hello(json!({ "name": format!("Fan {number}") })).await?;
        fan.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
        refusals.push(async move {
            for _ in 0..30 {
                fan.send(say("go on")).await?;
            }
            fan.expect("error").await
        });
    }
    let refusals = json!(futures_util::future::try_join_all(refusals).await?).to_string();
    assert!(refusals.contains("The spectators are too loud"), "{refusals}");
    Ok(())
}

#[tokio::test]
async fn a_request_s_head_may_have_32_kib() -> Result<()> {
    let server = serve(&[]).await?;
    for (bytes, status) in [(32_000, 200), (33_000, 431), (40_000, 431)] {
        let reply =
            server.web().request("GET", "/healthz", &[("padding", &"x".repeat(bytes))]).await?;
        assert_eq!(reply.status, status, "{bytes}");
    }
    Ok(())
}

#[tokio::test]
async fn stored_bytes_are_charged_to_the_player_and_to_the_address() -> Result<()> {
    // A player may store 41,666 bytes at once, and an address 16 times that.
    let server = serve(&["--stored-mb-per-day", "1"]).await?;
    let village = format!("# {}\n{}", "x".repeat(14_000), raids::OUTPOST);
    let siege = with(table("siege/campaign"), "options", json!({ "village": village }));
    let mut stored = Vec::new();
    while stored.last() != Some(&0) {
        let (mut peer, mut matches) =
            (server.player(&format!("Hoarder {}", stored.len())).await?, 0);
        loop {
            peer.send(siege.clone()).await?;
            if peer.until(|it| it["type"] == "snapshot" || it["code"] == "rate_limited").await?["type"]
                == "error"
            {
                break;
            }
            // Saving a match costs as ending it does.
            let (request, answer) =
                if stored.len() % 2 == 0 { ("resign", "ended") } else { ("leave", "left") };
            peer.ask(json!({ "type": request }), answer).await?;
            matches += 1;
        }
        assert_eq!(server.again(&peer).await?.refusal(table("maze/solo")).await?, "rate_limited");
        stored.push(matches);
    }
    assert!(stored[0] == 3 && stored.iter().all(|it| *it <= 3) && stored.len() < 24, "{stored:?}");
    let draft = json!({"type": "save_draft", "village": village});
    assert_eq!(server.player("Builder").await?.refusal(draft).await?, "rate_limited");
    let mut elsewhere = Peer::connect_from(server.address, [127, 0, 0, 2].into()).await?;
    elsewhere.hello(json!({"name": "Ada"})).await?;
    elsewhere.ask(siege, "snapshot").await.map(drop)
}

#[tokio::test]
async fn changes_to_alerts_have_a_rate_of_their_own_and_use_up_no_tables() -> Result<()> {
    let server = serve(&["--address-tables-per-minute", "1"]).await?;
    let mut ada = server.player("Ada").await?;
    let alerts = json!({"type": "set_alerts", "bell": false, "title": true});
    assert_eq!(server.spectator().await?.refusal(alerts.clone()).await?, "name_required");
    ada.send(alerts.clone()).await?;
    ada.ask(with(table("arena/classic"), "seats", 2), "table").await?;
    for _ in 0..60 {
        ada.send(alerts.clone()).await?;
    }
    let refusal = ada.expect("error").await?;
    assert_eq!(refusal["message"], "Too many changes to your alerts. Wait a moment.");
    Ok(())
}
