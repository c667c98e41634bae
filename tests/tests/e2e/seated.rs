//! A seated player's socket passes between its match's lane and its own task, and loses nothing.

use futures_util::{SinkExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::Message;

use super::*;

/// A classic duel that has ticked with both sockets in place.
async fn seated(server: &Server) -> Result<(Peer, Peer, String)> {
    let (mut ada, mut brin, id) = ada_and_brin(server, "arena/classic").await?;
    ada.command(json!({"do": "choose", "class": "fighter"})).await?;
    ada.expect("frame").await?;
    brin.expect("frame").await?;
    Ok((ada, brin, id))
}

#[tokio::test]
async fn commands_keep_their_order_among_other_messages() -> Result<()> {
    let server = serve(&["--messages-per-second", "1000"]).await?;
    let (mut ada, _brin, _) = seated(&server).await?;
    let mut seqs = 1..;
    for burst in 1..=12 {
        let sent: Vec<u64> = seqs.by_ref().take(burst).collect();
        for seq in &sent {
            let padding = " ".repeat(if seq % 11 == 0 { 3000 } else { 0 });
            let command = json!({"type": "command", "seq": seq, "command": {"do": "dance"}});
            ada.socket.feed(Message::text(format!("{command}{padding}"))).await?;
            match seq % 7 {
                2 => ada.socket.feed(Message::text(r#"{"type":"follow_hall"}"#)).await?,
                5 => ada.socket.feed(Message::Ping(Default::default())).await?,
                _ => {}
            }
        }
        ada.socket.flush().await?;
        for seq in sent {
            assert_eq!(ada.expect("error").await?["seq"], seq);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_ping_is_answered_and_a_message_too_large_closes_the_socket() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin, _) = seated(&server).await?;
    ada.socket.send(Message::Ping("there?".into())).await?;
    let answer = tokio::time::timeout(tiltyard_tests::TIMEOUT, ada.socket.next()).await?;
    assert_eq!(answer.transpose()?, Some(Message::Pong("there?".into())));
    let large = json!({"type": "command", "command": {"x": "x".repeat(17_000)}});
    assert_eq!(ada.refusal(large).await?, "message_too_large");
    assert_eq!(ada.expect("closed").await?["code"], 1009);
    drop(ada);
    assert_eq!(brin.expect("presence").await?["absent"][0]["seat"], 0);
    Ok(())
}

#[tokio::test]
async fn a_hang_up_is_noticed_alone_or_right_behind_a_message() -> Result<()> {
    for last_words in [None, Some(json!({"type": "command", "seq": 0, "command": {}}))] {
        let server = serve(&["--silence-seconds", "600"]).await?;
        let (mut ada, mut brin, _) = seated(&server).await?;
        if let Some(unanswered) = last_words {
            ada.send(unanswered).await?;
        }
        ada.socket.get_mut().shutdown().await?;
        assert_eq!(brin.expect("presence").await?["absent"][0]["seat"], 0);
    }
    Ok(())
}

#[tokio::test]
async fn a_command_is_applied_before_the_resignation_that_follows_it() -> Result<()> {
    let server = serve(&[]).await?;
    let duels = (0..12).map(async |number| -> Result<()> {
        let names = [format!("A{number}"), format!("B{number}")];
        let (mut ada, _brin, _) =
            pair(&server, [&names[0], &names[1]], table("arena/classic")).await?;
        ada.command(json!({"do": "choose", "class": "fighter"})).await?;
        ada.expect("frame").await?;
        let wield = json!({"type": "command", "command": {"do": "wield", "weapon": "axe"}});
        ada.socket.feed(Message::text(wield.to_string())).await?;
        ada.ask(json!({"type": "resign"}), "ended").await.map(drop)
    });
    // A command that came second would be refused, which fails the wait for `ended`.
    futures_util::future::try_join_all(duels).await.map(drop)
}

#[tokio::test]
async fn a_player_whose_socket_filled_up_gets_every_frame_whole() -> Result<()> {
    let server = serve(&["--backlog-bytes", "100000000", "--silence-seconds", "600"]).await?;
    let mut ada = server.player("Ada").await?;
    let id = id_of(&ada.ask(table("test/faulty"), "snapshot").await?);
    let mut watcher = server.spectator().await?;
    watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    // 6 MB in all, which is more than a socket's buffers hold.
    ada.command(json!({"do": "shout", "bytes": 300_000})).await?;
    let mut frames = Vec::new();
    for _ in 0..20 {
        frames.push(watcher.expect("frame").await?);
    }
    drop(watcher);
    for frame in frames {
        assert!(ada.expect("frame").await? == frame, "frame {} differs", frame["tick"]);
    }
    ada.ask(json!({"type": "resign"}), "ended").await.map(drop)
}
