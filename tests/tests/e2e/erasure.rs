//! Deleting a player, and removing a replay.

use super::daily::serve_for_a_day;
use super::hall::{both_act, quick_match, ranked, rated_resignation};
use super::pty::Client;
use super::raids::{OUTPOST, flee, publish};
use super::reports::report;
use super::tournaments::cup;
use super::*;

/// No other word of a page or a file holds it.
pub(super) const QUILL: &str = "Quillon";

pub(super) async fn delete_account(peer: &mut Peer, name: &str) -> Result<()> {
    assert_eq!(peer.refusal(json!({"type": "delete_account", "name": name})).await?, "deleted");
    Ok(())
}

/// The replay is whole, and none of its routes has any of these words.
pub(super) async fn assert_kept_without(server: &Server, id: &str, words: &[&str]) -> Result<()> {
    let parts = ["", "/log", "/frames", "/inputs", "/state?tick=0"];
    let routes = parts.map(|part| format!("/api/v1/replays/{id}{part}"));
    for path in routes.into_iter().chain([format!("/replays/{id}")]) {
        let text = server.web().text(&path).await?.to_lowercase();
        assert!(words.iter().all(|word| !text.contains(&word.to_lowercase())), "{path}: {text}");
    }
    assert_verifies(server, id).await
}

/// Those of the words that are in the database's files or in the log, in any case.
pub(super) fn traces<'a>(server: &Server, words: &[&'a str]) -> Vec<&'a str> {
    let files = ["hall.db", "hall.db-wal", "log"].map(|name| std::fs::read(server.file(name)));
    let text =
        String::from_utf8_lossy(&files.map(Result::unwrap_or_default).concat()).to_lowercase();
    words.iter().copied().filter(|word| text.contains(&word.to_lowercase())).collect()
}

#[tokio::test]
async fn a_deleted_player_is_on_no_route_and_the_opponent_keeps_her_replays() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut quill) = (server.player("Ada").await?, server.player(QUILL).await?);
    let stored = id_of(&rated_resignation(&mut ada, &mut quill).await?);
    let mut web = server.web();
    let frames = format!("/api/v1/replays/{stored}/frames");
    let tag = web.get(&frames).await?.headers["etag"].to_str()?.to_owned();
    let running = quick_match(&mut ada, &mut quill).await?;
    both_act(&mut ada, &mut quill).await?;
    assert_eq!(quill.refusal(json!({"type": "delete_account", "name": "Ada"})).await?, "bad_name");
    delete_account(&mut quill, " quillon").await?;
    assert_eq!(ada.expect("ended").await?["outcome"]["winners"], json!([0]));

    let words = [QUILL, quill.welcome["player"]["id"].as_str().unwrap()];
    for id in [&stored, &running] {
        assert_kept_without(&server, id, &words).await?;
        let seat = await_replay(&server, id).await?["players"][1].take();
        assert_eq!([&seat["name"], &seat["deleted"]], [&json!("Deleted player"), &json!(true)]);
    }
    assert_eq!(web.request("GET", &frames, &[("if-none-match", &tag)]).await?.status, 200);
    let history = web.json("/api/v1/players/Ada/ratings/arena/tactical").await?["history"].take();
    assert_eq!([&history[0]["rating"], &history[1]["rating"]], [1662, 1720]);
    assert_eq!(web.json("/api/v1/stats?player=Ada").await?["modes"][0]["matches"], 2);
    assert_eq!(ranked(&server, "arena/tactical").await?, json!([["Ada"]]));
    for path in ["/", "/replays?played=", "/players/Ada", "/leaderboards", "/api/v1/replays.csv"] {
        let page = web.text(path).await?;
        assert!(!page.contains(QUILL) && !page.contains("players/Deleted"), "{path}");
    }
    assert_eq!(web.get("/players/Quillon").await?.status, 404);
    assert_eq!(answer_to(&server, token_of(&quill)).await?, "bad_token");
    assert_eq!(answer_to(&server, json!({"name": "deleted Player"})).await?, "name_taken");
    server.player(QUILL).await?;
    assert_eq!(web.json("/api/v1/players/Quillon/versus/Ada").await?["losses"], 0);
    assert_eq!(web.text("/api/v1/replays.ndjson?player=Quillon").await?, "");

    delete_account(&mut ada, "Ada").await?;
    assert_eq!(web.text("/api/v1/replays.ndjson").await?, "");
    Ok(())
}

#[tokio::test]
async fn raids_by_and_on_a_deleted_player_stay_without_the_name_or_the_village_s_words()
-> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut quill) = (server.player("Ada").await?, server.player(QUILL).await?);
    let village = OUTPOST.replace("Outpost", "Quillon's keep") + "# by Quillon\n#author: Quillon\n";
    quill.ask(publish(&village), "village_published").await?;
    ada.ask(publish(OUTPOST), "village_published").await?;
    let on = id_of(&flee(&mut ada, QUILL).await?);
    let by = id_of(&flee(&mut quill, "Ada").await?);
    let gone =
        [id_of(&flee(&mut quill, QUILL).await?), id_of(&flee(&mut quill, "Easy Bot").await?)];
    let own = with(table("siege/campaign"), "options", json!({ "village": village }));
    let together = id_of(&quill.host(&mut ada, own).await?);
    ada.send(json!({"type": "resign"})).await?;
    quill.ask(json!({"type": "resign"}), "ended").await?;
    ada.expect("ended").await?;
    let raid = with(table("siege/raid"), "options", json!({ "defender": QUILL }));
    let running = id_of(&ada.ask(raid, "snapshot").await?);
    delete_account(&mut quill, QUILL).await?;
    ada.command(json!({"do": "choose", "hero": "king"})).await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;

    for id in [&on, &by, &together, &running] {
        assert_kept_without(&server, id, &[QUILL]).await?;
    }
    let mut web = server.web();
    assert!(
        web.text(&format!("/api/v1/replays/{running}/log"))
            .await?
            .contains("raid on Deleted player's")
    );
    for id in gone {
        assert_eq!(web.get(&format!("/api/v1/replays/{id}")).await?.status, 404);
    }
    let raid = web.json("/api/v1/villages/Ada").await?["raids"][0].take();
    assert_eq!([&raid["attacker"], &raid["replay"]], ["Deleted player", &by]);
    Ok(())
}

#[tokio::test]
async fn a_raid_that_release_0_2_0_stored_loses_its_defender_s_name() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let file = releases::releases().join("0.2.0/deleted.db");
    std::fs::copy(&file, server.database())?;
    releases::prefer_dump(&server, &file)?;
    server.start().await?;
    // That release deleted Quillon, and the host now deletes Zephyr. Ada has raided them both.
    order(&server, &["player", "delete", "Zephyr"]).await?;
    let raids = server.web().text("/api/v1/replays.ndjson").await?;
    assert_eq!(raids.lines().count(), 2);
    for raid in raids.lines() {
        assert_kept_without(&server, &raid[7..43], &[QUILL, "Zephyr"]).await?;
    }
    assert!(server.terminate().await?.success());
    assert_eq!(traces(&server, &[QUILL, "Zephyr", "127.0.0.77", "$argon2"]), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn nothing_of_a_deleted_player_is_left_in_the_files_or_the_log() -> Result<()> {
    let server = serve_file().await?;
    let mut ada = server.player("Ada").await?;
    let mut quill = Peer::connect_from(server.address, [127, 0, 0, 77].into()).await?;
    quill.hello(json!({"name": "Zephyr"})).await?;
    quill.expect("welcome").await?;
    quill.ask(json!({"type": "set_password", "password": "correct horse"}), "password_set").await?;
    let draft = format!("# a secret plan\n{OUTPOST}");
    quill.ask(json!({"type": "save_draft", "village": draft}), "draft").await?;
    rated_resignation(&mut ada, &mut quill).await?;
    order(&server, &["player", "rename", "Zephyr", QUILL]).await?;
    order(&server, &["player", "promote", QUILL]).await?;
    quill.send(say("/mute Ada 1h")).await?;
    ada.expect("notice").await?;
    quill.ask(say("a secret plan"), "chat").await?;
    quill.ask(report("Ada", "she knows my secret plan"), "notice").await?;
    ada.ask(report(QUILL, "Zephyr is Quillon"), "notice").await?;
    let removed = id_of(&rated_resignation(&mut ada, &mut quill).await?);
    order(&server, &["remove", &removed]).await?;
    for kept in [false, true] {
        let made = quill.ask(with(cup("maze/race"), "name", "Quillon's cup"), "tournament").await?;
        if !kept {
            quill.send(json!({"type": "cancel_tournament", "tournament": made["id"]})).await?;
            quill.until(|message| message["cancelled"] == true).await?;
        }
    }
    // A stray copy, such as a page may keep when it is split.
    sql(&server, "CREATE TABLE stray AS SELECT * FROM players; DROP TABLE stray").await?;
    order(&server, &["player", "ban", QUILL, "--address", "--reason", "QUILLON cheats"]).await?;
    let words = [QUILL, "Zephyr", "127.0.0.77", "$argon2", "secret plan"];
    assert_eq!(traces(&server, &words), words);

    order(&server, &["player", "delete", QUILL]).await?;
    assert_eq!(traces(&server, &words), [""; 0]);
    assert!(order(&server, &["actions"]).await?.contains("moderator Deleted player: mute Ada"));
    let mut again = Peer::connect_from(server.address, [127, 0, 0, 77].into()).await?;
    again.hello(json!({"name": "Another"})).await?;
    assert_eq!(again.next().await?["code"], "banned");
    Ok(())
}

#[tokio::test]
async fn a_name_that_is_taken_again_keeps_its_mute_and_its_used_try() -> Result<()> {
    let server = serve_for_a_day().await?;
    let (mut ada, daily) = (server.player("Ada").await?, json!({"type": "daily", "game": "maze"}));
    server.player("Brin").await?;
    ada.ask(daily.clone(), "snapshot").await?;
    order(&server, &["player", "mute", "Ada"]).await?;
    sql(&server, "INSERT INTO mutes SELECT id, 'ada' FROM players WHERE name = 'Brin'").await?;
    let muted_by_brin = "SELECT count(*) FROM mutes WHERE name_key = 'ada'";
    for name in ["ADA", "Ada"] {
        delete_account(&mut ada, name).await?;
        assert_eq!(count(&server, muted_by_brin).await?, 0);
        ada = server.player(name).await?;
        assert_eq!(ada.refusal(say("I am back")).await?, "muted");
        assert_eq!(ada.refusal(daily.clone()).await?, "already_played");
        assert_eq!(count(&server, muted_by_brin).await?, 1);
    }
    order(&server, &["player", "unmute", "Ada"]).await?;
    ada.ask(say("thank you"), "chat").await.map(drop)
}

#[tokio::test]
async fn deleting_their_makers_frees_none_of_an_address_s_tournaments() -> Result<()> {
    let server = serve(&[]).await?;
    for number in 0..5 {
        let name = format!("Maker {number}");
        let mut maker = server.player(&name).await?;
        for _ in 0..2 {
            maker.ask(cup("maze/race"), "tournament").await?;
        }
        delete_account(&mut maker, &name).await?;
    }
    assert_eq!(server.player("Ada").await?.refusal(cup("maze/race")).await?, "limit_reached");
    Ok(())
}

#[tokio::test]
async fn deleting_someone_who_plays_alone_leaves_no_save_and_no_replay() -> Result<()> {
    let mut server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    ada.ask(table("siege/campaign"), "snapshot").await?;
    ada.ask(json!({"type": "leave"}), "left").await?;
    ada.ask(table("maze/solo"), "snapshot").await?;
    order(&server, &["player", "delete", "Ada"]).await?;
    await_metric(&server, "matches", 0.0).await?;
    assert_eq!(server.web().get("/healthz").await?.status, 200);
    assert!(server.terminate().await?.success());
    let left = "SELECT (SELECT count(*) FROM unfinished) + (SELECT count(*) FROM replays)
        + (SELECT count(*) FROM journal) + (SELECT count(*) FROM saves)";
    assert_eq!(count(&server, left).await?, 0);
    Ok(())
}

#[tokio::test]
async fn a_player_deletes_the_account_from_the_profile_and_the_client_forgets_it() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("px", "Delete your account?").await?;
    ada.press_for("yes\r", "give its name: Ada").await?;
    ada.press("Ada\r")?;
    ada.exit().await?;
    ada.sees("has been deleted").await?;
    let again = Client::start(server.folder(), &["--server", &server.address.to_string()], &[])?;
    again.sees("What is your name?").await.map(drop)
}

#[tokio::test]
async fn a_client_does_not_make_a_deleted_name_again_unasked() -> Result<()> {
    let server = serve(&[]).await?;
    drop(Client::named(&server, "Ada").await?);
    order(&server, &["player", "delete", "Ada"]).await?;
    let mut again =
        Client::start(server.folder(), &["--server", &server.address.to_string()], &[])?;
    again.sees("no longer knows you").await?;
    assert_eq!(server.web().get("/api/v1/players/Ada").await?.status, 404);
    again.press_for("\r", "Join by code").await.map(drop)
}
