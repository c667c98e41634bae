//! The first lesson, and the bots that a player has beaten.

use super::pty::Client;
use super::*;

#[tokio::test]
async fn a_newcomer_is_offered_the_lesson_until_it_is_skipped() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.sees("x New here?").await?;
    ada.press_for("x", "Lesson 1 of 6: Walk").await?;
    ada.press_for("q", "Skip the lesson?").await?;
    ada.press_for("y", "Next to beat: the easy bot, in the tactical duel.").await?;
    assert_eq!(server.web().json("/api/v1/players/Ada").await?["records"], json!([]));
    ada.press_for("e", "Lesson 1 of 6: Walk").await.map(drop)
}

#[tokio::test]
async fn the_hall_remembers_which_bots_were_beaten_other_than_in_practice() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    assert_eq!(ada.welcome["progress"], json!([]));
    let against = |bot| with(table("test/faulty"), "bot", bot);
    for (create, ending) in [
        (against("normal"), tournaments::win()),
        (against("hard"), json!({"type": "resign"})),
        (with(against("easy"), "seed", "mine"), tournaments::win()),
    ] {
        ada.ask(create, "snapshot").await?;
        ada.ask(ending, "ended").await?;
    }
    order(&server, &["player", "rename", "Ada", "Ida"]).await?;
    let expected = json!([{"game": "test", "mode": "faulty", "beaten": ["normal"]}]);
    assert_eq!(server.again(&ada).await?.welcome["progress"], expected);
    Ok(())
}

#[tokio::test]
async fn a_lesson_gives_way_to_a_challenge_and_to_a_link() -> Result<()> {
    let server = serve(&[]).await?;
    let (home, address) = (tempfile::tempdir()?, server.address.to_string());
    let mut ada = Client::start(home.path(), &["--name", "Ada", "--server", &address], &[])?;
    let mut brin = server.player("Brin").await?;
    ada.sees("x New here?").await?;
    ada.press_for("x", "Lesson 1 of 6").await?;
    brin.ask(with(with(table("arena/feint"), "type", "challenge"), "to", "Ada"), "table").await?;
    ada.sees("Accept").await?;
    ada.press_for("y", "Pick unseen").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.sees("VICTORY").await?;
    ada.press_for("q", "Open Arena").await?;
    ada.press_for("\r", "Take the lesson").await?;

    ada.press_for("e", "Lesson 1 of 6").await?;
    let link = brin.ask(table("arena/feint"), "table").await?["url"].take();
    let second = Client::start(home.path(), &["--name", "Ada", link.as_str().unwrap()], &[])?;
    second.sees("Pick unseen").await.map(drop)
}

#[tokio::test]
async fn it_is_not_for_two_people() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, _brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let lesson = with(table("arena/tactical"), "options", json!({"lesson": true}));
    assert_eq!(ada.refusal(lesson.clone()).await?, "bad_options");
    assert_eq!(
        ada.refusal(with(with(lesson.clone(), "type", "challenge"), "to", "Brin")).await?,
        "bad_options"
    );
    ada.ask(with(lesson, "bot", "easy"), "snapshot").await.map(drop)
}
