//! Pausing a match that has one person in it.

use super::pty::Client;
use super::*;

fn message(kind: &str) -> Value {
    json!({ "type": kind })
}

#[tokio::test]
async fn a_paused_match_stands_still_until_its_player_or_a_new_connection_goes_on() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut cato) = (server.player("Ada").await?, server.spectator().await?);
    let id = id_of(&ada.ask(with(table("arena/tactical"), "bot", "easy"), "snapshot").await?);
    let watch = with(message("watch"), "match", id);
    let presence = ada.ask(message("pause"), "presence").await?;
    assert_eq!([&presence["paused"], &presence["paused_by"]], [&json!(true), &json!(0)]);
    let tick = cato.ask(watch.clone(), "snapshot").await?["tick"].take();
    assert_eq!(cato.expect("presence").await?, presence);
    assert_eq!(
        ada.refusal(with(message("command"), "command", json!({"do": "attack"}))).await?,
        "paused"
    );
    // The count of watchers comes a second's worth of beats later at most.
    ada.until(|it| it["watchers"] == 1).await?;
    assert_eq!(cato.ask(watch, "snapshot").await?["tick"], tick);

    assert!(ada.ask(message("unpause"), "presence").await?["resumes_in_ms"].is_u64());
    ada.ask(message("pause"), "presence").await?;
    let mut ada = server.again(&ada).await?;
    ada.until(|it| it["paused"] == false).await?;
    ada.ask(message("pause"), "presence").await?;
    assert_eq!(ada.ask(message("resign"), "ended").await?["outcome"]["reason"], "resigned");
    Ok(())
}

#[tokio::test]
async fn nobody_can_pause_a_match_with_other_people() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, _brin, _) = ada_and_brin(&server, "siege/campaign").await?;
    assert_eq!(ada.refusal(message("pause")).await?, "not_allowed");
    assert_eq!(server.player("Cato").await?.refusal(message("pause")).await?, "not_in_match");
    Ok(())
}

#[tokio::test]
async fn help_and_the_question_about_leaving_pause_too() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut cato) = (Client::named(&server, "Ada").await?, server.spectator().await?);
    ada.press_for("4\r", "Monsters met").await?;
    let id = server.web().json("/api/v1/matches").await?["matches"][0]["id"].take();
    cato.ask(with(message("watch"), "match", id), "snapshot").await?;
    for (key, text, back) in
        [(".", "Paused", "."), ("?", "Keys", "?"), ("q", "is paused while", "n")]
    {
        ada.press_for(key, text).await?;
        assert_eq!(cato.expect("presence").await?["paused_by"], 0);
        ada.press(back)?;
        assert_eq!(cato.expect("presence").await?["paused"], false);
    }
    ada.press_for("q", "Save and leave").await?;
    ada.press_for("\r", "Saved. You can continue it").await.map(drop)
}
