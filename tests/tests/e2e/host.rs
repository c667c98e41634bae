//! The host's commands, on a running server and on a stopped one.

use std::net::Ipv4Addr;

use super::hall::{both_act, quick_match, ranked, rated_resignation};
use super::pty::Client;
use super::*;

#[tokio::test]
async fn a_ban_forfeits_at_once_outlasts_a_crash_and_is_on_record() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    rated_resignation(&mut brin, &mut ada).await?;
    let id = quick_match(&mut ada, &mut brin).await?;
    both_act(&mut ada, &mut brin).await?;
    order(&server, &["player", "ban", "BRIN", "--for", "2 Hours", "--reason", "rude\x1b"]).await?;
    let error = brin.expect("error").await?;
    assert_eq!(error["code"], "banned");
    assert!(error["message"].as_str().unwrap().ends_with(" UTC: rude"), "{error}");
    assert_eq!(brin.expect("closed").await?["code"], 1008);
    let outcome = ada.expect("ended").await?["outcome"].take();
    assert_eq!(outcome["winners"], json!([0]));
    assert!(outcome["seats"][0]["rating"]["after"].as_i64() > Some(1338));
    assert_verifies(&server, &id).await?;

    server.kill();
    server.start().await?;
    assert_eq!(answer_to(&server, token_of(&brin)).await?, "banned");
    assert_eq!(ranked(&server, "arena/tactical").await?, json!([["Ada"]]));
    order(&server, &["player", "unban", "Brin"]).await?;
    assert_eq!(answer_to(&server, token_of(&brin)).await?, "welcome");
    assert_eq!(ranked(&server, "arena/tactical").await?, json!([["Ada", "Brin"]]));
    let actions: Value = order(&server, &["actions", "--json"]).await?.parse()?;
    let [ban, unban] = &actions.as_array().unwrap()[..] else { panic!("{actions}") };
    assert_eq!([&ban["action"], &ban["reason"], &unban["subject"]], ["ban", "rude", "Brin"]);
    assert!(ban["actor"].as_str().unwrap().starts_with("host") && ban["at"].is_string());
    Ok(())
}

#[tokio::test]
async fn a_ban_on_a_stopped_server_ends_the_saved_match_and_a_timed_one_lapses() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (_ada, brin, id) = ada_and_brin(&server, "arena/classic").await?;
    server.terminate().await?;
    for words in [&["player", "kick", "Ada"][..], &["announce", "hello"], &["drain"]] {
        assert!(try_order(&server, words).await?.unwrap_err().contains("no server is running"));
    }
    order(&server, &["player", "ban", "Brin", "--for", "1h"]).await?;
    server.start().await?;
    assert_eq!(await_replay(&server, &id).await?["outcome"]["winners"], json!([0]));
    assert_eq!(answer_to(&server, token_of(&brin)).await?, "banned");
    sql(&server, "UPDATE players SET banned_until = banned_until - 3600000000").await?;
    assert_eq!(answer_to(&server, token_of(&brin)).await?, "welcome");
    Ok(())
}

#[tokio::test]
async fn a_held_address_makes_no_new_names_but_keeps_its_other_players() -> Result<()> {
    let server = serve(&[]).await?;
    let (ada, _brin) = (server.player("Ada").await?, server.player("Brin").await?);
    assert!(order(&server, &["player", "show", "Brin"]).await?.contains("shared with Ada"));
    order(&server, &["player", "ban", "Brin", "--address"]).await?;
    assert_eq!(answer_to(&server, json!({"name": "Brin 2"})).await?, "banned");
    assert_eq!(answer_to(&server, token_of(&ada)).await?, "welcome");
    let mut elsewhere = Peer::connect_from(server.address, Ipv4Addr::new(127, 0, 0, 2)).await?;
    elsewhere.hello(json!({"name": "Cato"})).await?;
    elsewhere.expect("welcome").await?;
    order(&server, &["player", "unban", "Brin"]).await?;
    assert_eq!(answer_to(&server, json!({"name": "Brin 2"})).await?, "welcome");
    Ok(())
}

#[tokio::test]
async fn an_order_that_does_nothing_fails_with_its_cause_and_is_not_recorded() -> Result<()> {
    let server = serve(&[]).await?;
    let (_ada, brin) = (server.player("Ada").await?, server.player("Brin").await?);
    drop(brin);
    await_metric(&server, "visitors", 1.0).await?;
    for (words, cause) in [
        ("player kick Brin", "Brin is not online"),
        ("player ban Nobody", "no player is named Nobody"),
        ("player ban Ada --for 30", "30 is no length of time"),
        ("player mute Ada --for=-2h", "-2h is no length of time"),
        ("player unban Ada", "Ada is not banned"),
        ("player demote Ada", "Ada is not a moderator"),
        ("player rename Ada brin", "there is a Brin"),
        ("player rename Ada Admin", "kept for the hall"),
        ("remove 01900000-0000-7000-8000-000000000000", "there is no replay"),
    ] {
        let error = try_order(&server, &words.split(' ').collect::<Vec<_>>()).await?.unwrap_err();
        assert!(error.contains(cause), "{words}: {error}");
    }
    assert!(
        try_order(&server, &["player", "delete", "Hard Bot"]).await?.unwrap_err().contains("bot")
    );
    assert_eq!(order(&server, &["actions", "--json"]).await?, "[]\n");
    eventually("Ada alone to be listed as online", async || {
        let players: Value = order(&server, &["players", "--json"]).await.ok()?.parse().ok()?;
        let states = players.as_array()?.iter().map(|it| json!([it["name"], it["online"]]));
        states.eq([json!(["Ada", true]), json!(["Brin", false])]).then_some(())
    })
    .await
}

#[tokio::test]
async fn a_renamed_player_keeps_the_old_name_in_replays_and_nobody_can_take_it() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    rated_resignation(&mut ada, &mut brin).await?;
    order(&server, &["player", "rename", "Ada", "Cato"]).await?;
    assert_eq!(ada.expect("account").await?["name"], "Cato");
    assert_eq!(ada.ask(say("new me"), "chat").await?["from"], "Cato");
    rated_resignation(&mut ada, &mut brin).await?;
    let mut web = server.web();
    for name in ["ada", "cato"] {
        let found = web.json(&format!("/api/v1/replays?winner={name}")).await?["replays"].take();
        assert_eq!([0, 1].map(|at| found[at]["players"][0]["name"].clone()), ["Cato", "Ada"]);
        let player = format!("/api/v1/players/{name}");
        assert_eq!(web.json(&player).await?["name"], "Cato");
        assert_eq!(web.json(&format!("{player}/versus/Brin")).await?["wins"], 2);
        let history = web.json(&format!("{player}/ratings/arena/tactical")).await?;
        assert_eq!(history["history"].as_array().unwrap().len(), 2);
        assert_eq!(
            web.json(&format!("/api/v1/stats?player={name}")).await?["modes"][0]["matches"],
            2
        );
    }
    assert_eq!(web.text("/players/Brin").await?.matches("opponent=").count(), 1);
    assert_eq!(answer_to(&server, json!({"name": "ADA"})).await?, "name_taken");
    assert_eq!(ranked(&server, "arena/tactical").await?, json!([["Cato", "Brin"]]));
    Ok(())
}

#[tokio::test]
async fn a_reset_ends_every_token_and_its_last_line_is_the_password() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let printed = order(&server, &["player", "reset", "Ada"]).await?;
    assert_eq!(ada.expect("error").await?["code"], "kicked");
    assert_eq!(answer_to(&server, token_of(&ada)).await?, "bad_token");
    let password = printed.lines().last().unwrap();
    assert_eq!(answer_to(&server, json!({"name": "Ada", "password": password})).await?, "welcome");
    assert!(
        !order(&server, &["actions"]).await?.contains(password) && !server.log().contains(password)
    );
    Ok(())
}

#[tokio::test]
async fn a_drain_lets_a_match_end_through_a_crash_and_then_stops() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, brin, _) = ada_and_brin(&server, "test/faulty").await?;
    let mut cato = server.player("Cato").await?;
    cato.ask(queue("arena/classic"), "queued").await?;
    order(&server, &["announce", "Back", "at nine"]).await?;
    assert_eq!(ada.expect("notice").await?, json!({"type": "notice", "text": "Back at nine"}));
    order(&server, &["drain"]).await?;
    assert_eq!(cato.expect("error").await?["code"], "shutting_down");
    cato.expect("left").await?;
    assert!(try_order(&server, &["drain"]).await?.unwrap_err().contains("already"));
    if server.urls.is_none() {
        let restored = Server::on_file([SERVER])?;
        order(&server, &["backup", &restored.database().to_string_lossy()]).await?;
        assert_eq!(count(&restored, "SELECT count(*) FROM server WHERE NOT draining").await?, 1);
    }

    server.kill();
    server.start().await?;
    assert_eq!(server.again(&cato).await?.refusal(table("maze/solo")).await?, "shutting_down");
    let (mut ada, _brin) = (server.again(&ada).await?, server.again(&brin).await?);
    ada.ask(json!({"type": "resign"}), "ended").await?;
    assert!(server.exit().await?.success());
    server.start().await?;
    server.again(&cato).await?.ask(table("maze/solo"), "snapshot").await.map(drop)
}

#[tokio::test]
async fn the_client_shows_the_hall_s_name_and_notices_and_ends_at_a_kick() -> Result<()> {
    let server = serve(&["--hall-name", "The Boar's Head", "--greeting", "Be kind"]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    assert!(ada.sees("[hall] Be kind").await?.contains("The Boar's Head"));
    assert!(server.web().text("/").await?.contains("<h1>The Boar&#39;s Head</h1>"));
    order(&server, &["player", "rename", "Ada", "Cato"]).await?;
    ada.sees("[hall] The host has renamed").await?;
    order(&server, &["player", "kick", "Cato", "--reason", "cool off"]).await?;
    assert_eq!(ada.exit().await?, 1);
    ada.sees("sent out of the hall: cool off").await?;
    Client::named(&server, "Cato").await.map(drop)
}

#[tokio::test]
async fn a_pause_holds_up_no_drain_and_loses_no_game() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let (mut cato, pause) = (server.player("Cato").await?, json!({"type": "pause"}));
    let maze = id_of(&ada.ask(table("maze/solo"), "snapshot").await?);
    brin.ask(table("maze/solo"), "snapshot").await?;
    cato.ask(table("siege/raid"), "snapshot").await?;
    for peer in [&mut ada, &mut cato] {
        peer.ask(pause.clone(), "presence").await?;
    }
    order(&server, &["drain"]).await?;
    assert_eq!(ada.expect("left").await?["parked"]["match"], maze);
    assert!(cato.expect("presence").await?["paused_by"].is_null());
    assert_eq!(cato.refusal(pause.clone()).await?, "not_allowed");
    cato.ask(json!({"type": "resign"}), "ended").await?;
    brin.ask(pause, "left").await?;
    assert!(server.exit().await?.success());
    server.start().await?;
    assert_eq!(server.again(&ada).await?.welcome["parked"][0]["match"], maze);
    Ok(())
}

#[tokio::test]
async fn a_muted_player_has_no_words_in_a_spell_or_a_village() -> Result<()> {
    let server = serve(&[]).await?;
    let create = with(table("arena/classic"), "options", json!({"first_seat": 0}));
    let (mut ada, mut brin, _) = pair(&server, ["Ada", "Brin"], create).await?;
    for peer in [&mut ada, &mut brin] {
        peer.command(json!({"do": "choose", "class": "wizard"})).await?;
        peer.command(json!({"do": "ready"})).await?;
    }
    ada.until(|message| message["status"]["turn"] == 0).await?;
    let cast =
        |spell| json!({"type": "command", "command": {"do": "cast", "spell": spell, "target": 1}});
    let is_cast = |message: &Value| message["events"][0]["kind"] == "cast";
    order(&server, &["player", "mute", "Ada"]).await?;
    assert_eq!(ada.refusal(cast("you fool")).await?, "muted");
    ada = server.again(&ada).await?;
    ada.expect("snapshot").await?;
    assert_eq!(ada.refusal(cast("you fool")).await?, "muted");
    order(&server, &["player", "unmute", "Ada"]).await?;
    ada.send(cast("Frostbite")).await?;
    assert_eq!(brin.until(is_cast).await?["events"][0]["text"], "Ada casts Frostbite at Brin");
    order(&server, &["player", "mute", "Ada", "--for", "1h"]).await?;
    ada.send(cast("fireball")).await?;
    assert_eq!(brin.until(is_cast).await?["events"][0]["spell"], "Fireball");

    ada.ask(json!({"type": "resign"}), "ended").await?;
    let own = with(table("siege/campaign"), "options", json!({"village": raids::OUTPOST}));
    assert_eq!(ada.ask(own, "snapshot").await?["view"]["status"]["village"], "Nameless");
    Ok(())
}
