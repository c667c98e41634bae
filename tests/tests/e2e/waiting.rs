//! What there is to do, and to hear, while waiting; and what a result says.

use super::hall::quick_match;
use super::pty::Client;
use super::*;

const BELL: char = '\x07';

#[tokio::test]
async fn a_kept_place_in_the_queue_outlasts_playing_alone_and_no_other_does() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    brin.ask(queue("arena/classic"), "queued").await?;
    let watched = id_of(&brin.ask(table("maze/solo"), "snapshot").await?);
    await_metric(&server, "queued", 0.0).await?;

    ada.ask(with(queue("arena/classic"), "keep", true), "queued").await?;
    ada.ask(json!({"type": "watch", "match": watched}), "snapshot").await?;
    ada.ask(json!({"type": "leave"}), "left").await?;
    let maze = id_of(&ada.ask(table("maze/solo"), "snapshot").await?);
    let mut cato = server.player("Cato").await?;
    let duel = id_of(&cato.ask(queue("arena/classic"), "snapshot").await?);
    ada.until(|message| message["type"] == "snapshot" && message["match"] == duel).await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    await_metric(&server, "matches", 1.0).await?;
    let resumed = ada.ask(json!({"type": "resume", "match": maze}), "snapshot").await?;
    assert_eq!(id_of(&resumed), maze);
    await_metric(&server, "queued", 0.0).await
}

#[tokio::test]
async fn a_newcomer_sees_the_last_lines_of_chat_but_none_by_the_muted() -> Result<()> {
    let server = serve(&[]).await?;
    for name in ["Ada", "Brin"] {
        server.player(name).await?.ask(say(&format!("I am {name}")), "chat").await?;
    }
    order(&server, &["player", "mute", "Ada"]).await?;
    let hall = server.spectator().await?.ask(json!({"type": "follow_hall"}), "hall").await?;
    assert_eq!(hall["recent_chat"], json!([{"from": "Brin", "text": "I am Brin"}]));
    Client::named(&server, "Cato").await?.sees("I am Brin").await.map(drop)
}

#[tokio::test]
async fn players_are_told_how_many_are_watching() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let id = quick_match(&mut ada, &mut brin).await?;
    assert_eq!(ada.expect("match_info").await?["watchers"], 0);
    let mut fan = server.spectator().await?;
    fan.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    assert_eq!(ada.expect("match_info").await?["watchers"], 1);
    drop(fan);
    assert_eq!(ada.expect("match_info").await?["watchers"], 0);
    Ok(())
}

#[tokio::test]
async fn the_client_plays_the_bot_until_a_bell_and_a_title_call_it_to_its_match() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (Client::named(&server, "Ada").await?, server.player("Brin").await?);
    ada.press_for(&format!("{CLASSIC}m"), "without losing your place").await?;
    ada.press_for("b", "Choose your class").await?;
    assert!(!ada.bytes().contains(BELL));
    let id = id_of(&brin.ask(queue("arena/classic"), "snapshot").await?);
    ada.sees("Brin").await?;
    let is_called = |bytes: String| bytes.contains(BELL) && bytes.contains("\x1b]2;Your move");
    eventually("the call", async || is_called(ada.bytes()).then_some(())).await?;
    let mut fan = server.spectator().await?;
    fan.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    ada.sees("1 watching").await?;

    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.sees("VICTORY").await?;
    brin.send(json!({"type": "rematch", "match": id})).await?;
    ada.sees("rematch").await?;
    ada.press("r")?;
    brin.expect("snapshot").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.sees("The series: Ada 2, Brin 0.").await.map(drop)
}

#[tokio::test]
async fn the_bell_and_the_title_stay_off_once_turned_off() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("p", "No match finished yet").await?;
    ada.press_for("b", "turn the bell on").await?;
    ada.press_for("t", "title on").await?;
    await_count(&server, "SELECT count(*) FROM players WHERE NOT bell AND NOT title", 1).await?;
    drop(ada);

    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for(&format!("{CLASSIC}m"), "Looking for another player").await?;
    let mut brin = server.player("Brin").await?;
    brin.ask(queue("arena/classic"), "snapshot").await?;
    ada.sees("Choose your class").await?;
    ada.press_for("f", "Current Health").await?;
    assert!(!ada.bytes().contains(BELL) && !ada.bytes().contains("\x1b]2;"));
    Ok(())
}

#[tokio::test]
async fn a_raid_and_leaving_its_result_keep_the_place_in_the_queue() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (Client::named(&server, "Ada").await?, server.player("Brin").await?);
    ada.press_for(&format!("{CLASSIC}m"), "without losing your place").await?;
    ada.press_for(&format!("h{RAID}m"), "choose your hero").await?;
    ada.press_for("q", "That costs you nothing").await?;
    ada.press_for("y", "The raid is called off").await?;
    ada.press_for("m", "choose your hero").await?;
    ada.press_for("1", "Rage").await?;
    ada.press_for("q", "That is a loss").await?;
    ada.press_for("y", "DEFEAT").await?;
    ada.press_for("q", "Villages to raid").await?;
    brin.ask(queue("arena/classic"), "snapshot").await?;
    ada.sees("Choose your class").await.map(drop)
}

#[tokio::test]
async fn a_client_that_returns_to_a_result_has_its_series_and_its_rematch() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (Client::named(&server, "Ada").await?, server.player("Brin").await?);
    ada.press_for(&format!("{CLASSIC}m"), "without losing your place").await?;
    let mut id = id_of(&brin.ask(queue("arena/classic"), "snapshot").await?);
    for shown in ["VICTORY", "The series: Ada 2, Brin 0."] {
        brin.ask(json!({"type": "resign"}), "ended").await?;
        brin.ask(json!({"type": "rematch", "match": id}), "table").await?;
        drop(ada);
        ada = Client::start(
            server.folder(),
            &["--server", &server.address.to_string(), "--name", "Ada"],
            &[],
        )?;
        assert!(ada.sees("Brin wants a rematch").await?.contains(shown));
        ada.press("r")?;
        id = id_of(&brin.expect("snapshot").await?);
    }
    Ok(())
}
