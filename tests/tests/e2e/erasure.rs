//! Deleting a player, and removing a replay.

use tiltyard_tests::made_up_name;

use super::archive::{fits, seeded};
use super::hall::{both_act, quick_match, ranked, rated_resignation};
use super::pty::Client;
use super::statistics::{counted, served};
use super::*;

#[tokio::test]
async fn a_deleted_player_is_on_no_route_and_the_opponent_keeps_her_rating() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let stored = id_of(&rated_resignation(&mut ada, &mut brin).await?);
    let running = quick_match(&mut ada, &mut brin).await?;
    both_act(&mut ada, &mut brin).await?;
    let delete = |name| json!({"type": "delete_account", "name": name});
    assert_eq!(brin.refusal(delete("Ada")).await?, "bad_name");
    assert_eq!(brin.refusal(delete(" brin")).await?, "deleted");
    assert_eq!(ada.expect("ended").await?["outcome"]["winners"], json!([0]));

    let mut web = server.web();
    assert_eq!(web.json("/api/v1/players/Ada").await?["ratings"][0]["rating"], 1720);
    assert_eq!(ranked(&server, "arena/tactical").await?, json!([["Ada"]]));
    let parts = ["", "/log", "/frames", "/inputs", "/state?tick=0", "/verify"];
    for id in [stored, running] {
        let routes = parts.map(|part| format!("/api/v1/replays/{id}{part}"));
        for path in routes.into_iter().chain([format!("/replays/{id}"), "/players/Brin".into()]) {
            let held = [("if-none-match", "*")];
            assert_eq!(web.request("GET", &path, &held).await?.status, 404, "{path}");
        }
    }
    for path in ["/", "/replays", "/players/Ada", "/leaderboards", "/api/v1/replays.csv"] {
        assert!(!web.text(path).await?.contains("Brin"), "{path}");
    }
    assert_eq!(answer_to(&server, token_of(&brin)).await?, "bad_token");
    server.player("Brin").await?;
    assert_eq!(web.json("/api/v1/players/Brin/versus/Ada").await?["losses"], 0);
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
async fn statistics_agree_with_the_replays_that_are_left() -> Result<()> {
    let (mut server, mut replays) = seeded(700).await?;
    server.terminate().await?;
    order(&server, &["player", "delete", &made_up_name(3)]).await?;
    replays.retain(|replay| !fits(replay, &[("player", made_up_name(3))]));
    server.start().await?;
    let link = format!("http://example.org/replays/{}?tick=3", replays.remove(20).id);
    order(&server, &["remove", &link]).await?;
    let (mut web, since) = (server.web(), replays[100].ended_at);
    // Once while the checkpoints may still await their corrections, and once after.
    for _ in 0..2 {
        assert_eq!(served(&mut web, "").await?, counted(replays.iter(), None));
        assert_eq!(
            served(&mut web, &format!("since={since}")).await?,
            counted(replays[100..].iter(), None)
        );
        let own = replays.iter().filter(|replay| fits(replay, &[("player", made_up_name(0))]));
        assert_eq!(
            served(&mut web, "player=Zo%C3%AB+0").await?,
            counted(own, Some(&made_up_name(0)))
        );
        assert_eq!(web.text("/api/v1/replays.ndjson").await?.lines().count(), replays.len());
        await_count(&server, "SELECT count(*) FROM corrections", 0).await?;
    }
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
