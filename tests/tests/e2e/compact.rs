//! Compact frames, acks, pace and ping.

use super::*;

async fn greet(server: &Server, hello: Value) -> Result<Peer> {
    Peer::greet(server.address, hello).await
}

/// All up to `ended` but the count of watchers, and the types that came as binary.
async fn the_rest(peer: &mut Peer) -> Result<(Vec<Value>, Vec<String>)> {
    let (mut messages, mut binary) = (Vec::new(), std::collections::BTreeSet::new());
    loop {
        let mut message = peer.next().await?;
        let kind = message["type"].as_str().unwrap().to_owned();
        binary.extend(message.as_object_mut().unwrap().remove("compact").map(|_| kind.clone()));
        match &*kind {
            "ended" => return Ok((messages, Vec::from_iter(binary))),
            "match_info" => {}
            _ => messages.push(message),
        }
    }
}

#[tokio::test]
async fn viewers_of_each_encoding_are_told_the_same_whenever_they_come() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    assert_eq!([&ada.welcome["encoding"], &ada.welcome["words"]], [&Value::Null; 2]);
    let create = json!({"type": "create", "game": "siege", "mode": "campaign", "bot": "hard"});
    let id = ada.ask(create, "snapshot").await?["match"].clone();
    ada.command(json!({"do": "choose", "hero": "king"})).await?;
    let mut viewers = Vec::new();
    for (hello, encoding, binary) in [
        (json!({"encoding": "from a later release"}), "json", &[][..]),
        (json!({"encoding": "compact"}), "compact", &["frame"]),
        (
            json!({"encoding": "compact", "all_compact": true}),
            "compact",
            &["ended", "frame", "match_info", "snapshot"],
        ),
    ] {
        let mut viewer = greet(&server, hello).await?;
        assert_eq!(viewer.welcome["encoding"], encoding);
        ada.expect("frame").await?;
        viewer.send(json!({"type": "watch", "match": id})).await?;
        viewers.push((viewer, binary));
    }
    let mut seen = Vec::new();
    while seen.len() < 15 {
        seen.push(ada.expect("frame").await?);
    }
    ada.send(json!({"type": "resign"})).await?;
    seen.extend(the_rest(&mut ada).await?.0);
    for (mut viewer, expected) in viewers {
        let (messages, binary) = the_rest(&mut viewer).await?;
        assert_eq!(binary, expected);
        assert!(messages.len() > 5 && messages[0]["type"] == "snapshot");
        assert_eq!(messages[messages.len() - 5..], seen[seen.len() - 5..]);
    }
    Ok(())
}

#[tokio::test]
async fn an_accepted_command_is_acknowledged_to_its_sender_before_its_frame() -> Result<()> {
    let server = serve(&[]).await?;
    for all_compact in [false, true] {
        let hello = json!({"name": format!("Ada {all_compact}"), "acks": true, "encoding": "compact", "all_compact": all_compact});
        let mut ada = greet(&server, hello).await?;
        let mut brin =
            greet(&server, json!({"name": format!("Brin {all_compact}"), "acks": true})).await?;
        ada.host(&mut brin, json!({"type": "create", "game": "arena", "mode": "classic"})).await?;
        for peer in [&mut ada, &mut brin] {
            peer.expect("match_info").await?;
        }
        let send = |seq, command| json!({"type": "command", "seq": seq, "command": command});
        ada.send(send(6, json!({"do": "attack"}))).await?;
        assert_eq!(ada.next().await?["type"], "error");
        ada.send(send(7, json!({"do": "choose", "class": "wizard"}))).await?;
        let (ack, frame) = (ada.next().await?, ada.next().await?);
        assert_eq!(
            [&ack["type"], &ack["seq"], &ack["tick"]],
            [&json!("ack"), &json!(7), &frame["tick"]]
        );
        assert_eq!(ack["compact"] == true, all_compact);
        assert_eq!(brin.next().await?["type"], "frame");
    }
    Ok(())
}

#[tokio::test]
async fn steps_that_come_together_are_applied_at_their_pace_up_to_a_limit() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = greet(&server, json!({"name": "Ada", "acks": true})).await?;
    // In some mazes a gamer stands in the way.
    ada.ask(with(table("maze/solo"), "seed", "clear"), "snapshot").await?;
    let step = |seq, pace| json!({"type": "command", "seq": seq, "pace": pace, "command": {"do": "move", "direction": "up"}});
    for (seq, pace) in [(1, Some(20)), (2, Some(3)), (3, None), (4, Some(255))] {
        ada.send(step(seq, pace)).await?;
    }
    let mut ticks = Vec::new();
    for _ in 0..4 {
        ticks.push(ada.expect("ack").await?["tick"].as_u64().unwrap());
    }
    assert_eq!(Vec::from_iter(ticks.iter().map(|tick| tick - ticks[0])), [0, 20, 20, 23]);
    for seq in 5..=37 {
        ada.send(step(seq, Some(1))).await?;
    }
    let refusal = ada.expect("error").await?;
    assert_eq!([&refusal["code"], &refusal["seq"]], [&json!("limit_reached"), &json!(37)]);
    Ok(())
}

#[tokio::test]
async fn the_terminal_shows_the_ping() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = pty::Client::named(&server, "Ada").await?;
    ada.press_for("1m", "Looking for").await?;
    let mut brin = server.player("Brin").await?;
    brin.send(queue("arena/tactical")).await?;
    ada.sees(" ms ·").await.map(drop)
}
