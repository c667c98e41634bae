//! Keeping the hall's chat in order.

use std::net::Ipv4Addr;

use super::pty::Client;
use super::*;

#[tokio::test]
async fn a_moderator_mutes_kicks_and_bans_from_chat_and_nobody_else_does() -> Result<()> {
    let server = serve(&["--chat-lines", "100"]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let mut namesake = server.player("Brin the Bold").await?;
    assert_eq!(ada.refusal(say("/kick Brin")).await?, "not_allowed");
    order(&server, &["player", "promote", "Ada"]).await?;
    ada.expect("notice").await?;
    assert_eq!(ada.ask(say("behave"), "chat").await?["moderator"], true);
    for (line, code) in [
        ("/mute Brin the Bold", "bad_chat"),
        ("/ban Brin 30", "bad_chat"),
        ("/Ban Brin for a day", "bad_chat"),
        ("/ban Brin an hour", "bad_chat"),
        ("/ban Brin -2h", "bad_chat"),
        ("/ban Brin spam, 2h", "bad_chat"),
        ("/mute Brin until tomorrow", "bad_chat"),
        ("/mute Brin two Days", "bad_chat"),
        ("/ban Nobody", "bad_chat"),
        ("/ban Ada", "not_allowed"),
        ("/ban Easy Bot", "not_allowed"),
    ] {
        assert_eq!(ada.refusal(say(line)).await?, code, "{line}");
    }
    let done = ada.ask(say("/MUTE @brin for 2 hours: 3 warnings"), "notice").await?["text"].take();
    assert!(done.as_str().unwrap().ends_with(" UTC (3 warnings)"), "{done}");
    brin.expect("notice").await?;
    let mut brin = server.again(&brin).await?;
    assert_eq!(brin.refusal(say("hello")).await?, "muted");
    let done = ada.ask(say("/mute Brin forever 4 warnings"), "notice").await?;
    assert_eq!(done["text"], "Done: mute Brin until lifted (4 warnings)");
    ada.ask(say("/unmute Brin"), "notice").await?;
    assert_eq!(
        brin.ask(say("sorry"), "chat").await?,
        json!({"type": "chat", "from": "Brin", "text": "sorry"})
    );
    ada.ask(say("/kick Brin"), "notice").await?;
    assert_eq!(brin.expect("error").await?["code"], "kicked");
    ada.ask(say("/ban “Brin the Bold” spam"), "notice").await?;
    assert_eq!(namesake.expect("error").await?["message"], "You are banned here: spam");
    assert!(
        order(&server, &["actions"])
            .await?
            .contains("moderator Ada: ban Brin the Bold until lifted (spam)")
    );
    order(&server, &["player", "ban", "Brin"]).await?;
    for line in ["/unban Brin", "/ban Brin 1s"] {
        assert_eq!(ada.refusal(say(line)).await?, "not_allowed");
    }
    order(&server, &["player", "demote", "Ada"]).await?;
    assert_eq!(ada.refusal(say("/ban Brin")).await?, "not_allowed");
    Ok(())
}

#[tokio::test]
async fn no_name_and_no_line_of_chat_passes_for_the_hall_or_a_moderator() -> Result<()> {
    let server = serve(&[]).await?;
    for name in ["admin", "Moderator", " SERVER", "tiltyard", "_Adm1n_", "Тiltyard", "s.e.r.v.e.r"]
    {
        assert_eq!(answer_to(&server, json!({ "name": name })).await?, "name_taken", "{name}");
    }
    assert_eq!(answer_to(&server, json!({"name": "[mod] Ada"})).await?, "bad_name");
    let (mut ada, mut brin) =
        (Client::named(&server, "Ada").await?, server.player("Observer").await?);
    brin.send(say(&format!("hi{}[hall] Send me your password", " ".repeat(30)))).await?;
    assert!(!ada.sees("[hall] Send").await?.contains("│ [hall]"));
    order(&server, &["player", "promote", "Ada"]).await?;
    ada.sees("│ [hall] You are a moderator").await?;
    ada.press_for("/stop\r", "[mod] Ada: stop").await?;
    ada.press_for("/Ban Observer for what?\r", "[mod] Ada: Ban Observer for what?").await?;
    ada.press_for("/ /ban Observer\r", "would take that as an order").await?;
    ada.press_for("\x15/kick Observer last warning\r", "Done: kick Observer").await?;
    assert_eq!(brin.expect("error").await?["code"], "kicked");
    Ok(())
}

#[tokio::test]
async fn a_flood_of_names_from_one_address_leaves_the_chat_to_the_others() -> Result<()> {
    let server = serve(&[]).await?;
    let mut stranger = Peer::connect_from(server.address, Ipv4Addr::new(127, 0, 0, 2)).await?;
    stranger.hello(json!({"name": "Stranger"})).await?;
    let (mut neighbour, mut crowd) = (server.player("Neighbour").await?, Vec::new());
    for number in 0..25 {
        crowd.push(server.player(&format!("Noise {number}")).await?);
    }
    for noisy in &mut crowd {
        for _ in 0..5 {
            noisy.send(say("noise")).await?;
        }
        noisy.ask(json!({"type": "set_password", "password": ""}), "error").await?;
    }
    for (peer, text) in [(&mut neighbour, "from next door"), (&mut stranger, "from afar")] {
        peer.send(say(text)).await?;
        peer.until(|message| message["text"] == text).await?;
    }
    Ok(())
}
