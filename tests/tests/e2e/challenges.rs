//! One player challenges another.

use super::hall::both_act;
use super::pty::Client;
use super::*;

fn challenge(to: &str) -> Value {
    json!({"type": "challenge", "to": to, "game": "arena", "mode": "tactical"})
}

fn answer(kind: &str, challenged: &Value) -> Value {
    json!({"type": kind, "code": challenged["code"]})
}

#[tokio::test]
async fn a_challenge_is_for_one_player_shows_their_record_and_is_rated_if_both_agree() -> Result<()>
{
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let mut cato = server.player("Cato").await?;
    for (won, (asked, agreed)) in
        [(false, true), (true, false), (true, true)].into_iter().enumerate()
    {
        let table = ada.ask(with(challenge(" brin"), "rated", asked), "table").await?;
        let challenged = brin.expect("challenged").await?;
        assert_eq!(
            [&table["challenge"], &challenged["challenge"]],
            [
                &json!({"opponent": "Brin", "rated": asked, "wins": won, "losses": 0, "draws": 0}),
                &json!({"opponent": "Ada", "rated": asked, "wins": 0, "losses": won, "draws": 0}),
            ]
        );
        assert_eq!(cato.refusal(answer("join", &table)).await?, "bad_code");
        assert_eq!(cato.refusal(answer("decline", &table)).await?, "bad_code");
        brin.ask(with(answer("join", &challenged), "unrated", !agreed), "snapshot").await?;
        if !agreed {
            assert_eq!(ada.next().await?["text"], "Brin has accepted, but as an unrated match.");
        }
        ada.expect("snapshot").await?;
        assert_eq!(cato.refusal(challenge("Ada")).await?, "busy");
        both_act(&mut ada, &mut brin).await?;
        brin.ask(json!({"type": "resign"}), "ended").await?;
        let replay = await_replay(&server, &id_of(&ada.expect("ended").await?)).await?;
        assert_eq!(
            [&replay["origin"], &replay["rated"]],
            [&json!("challenge"), &json!(asked && agreed)]
        );
        assert_verifies(&server, replay["id"].as_str().unwrap()).await?;
    }
    Ok(())
}

#[tokio::test]
async fn head_to_head_is_by_mode_in_a_challenge_and_on_a_profile() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    for mode in ["tactical", "classic", "tactical"] {
        ada.host(&mut brin, table(&format!("arena/{mode}"))).await?;
        let [loser, winner] =
            if mode == "classic" { [&mut ada, &mut brin] } else { [&mut brin, &mut ada] };
        loser.ask(json!({"type": "resign"}), "ended").await?;
        winner.expect("ended").await?;
    }
    for (mode, [wins, losses]) in [("tactical", [2, 0]), ("classic", [0, 1]), ("feint", [0, 0])] {
        let terms =
            ada.ask(with(challenge("Brin"), "mode", mode), "table").await?["challenge"].take();
        assert_eq!([&terms["wins"], &terms["losses"]], [wins, losses], "{mode}");
        ada.ask(json!({"type": "leave"}), "left").await?;
    }
    let page = server.web().text("/players/Ada?versus=Brin").await?;
    let text_of = |row: &str| {
        let texts = row.split(['<', '>']).step_by(2).filter(|text| !text.is_empty());
        Vec::from_iter(texts).join(" ")
    };
    let rows =
        Vec::from_iter(page.lines().filter(|row| row.contains("opponent=Brin")).map(text_of));
    assert_eq!(rows, ["Classic duel 0 1 0 Replays", "Tactical duel 2 0 0 Replays"]);
    Ok(())
}

#[tokio::test]
async fn a_challenge_can_be_declined_or_withdrawn_and_has_a_rate_that_a_reconnect_keeps()
-> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    ada.ask(challenge("Brin"), "table").await?;
    let first = brin.expect("challenged").await?;
    let mut brin = server.again(&brin).await?;
    assert_eq!(brin.expect("challenged").await?, first);
    brin.send(answer("decline", &first)).await?;
    assert_eq!(ada.expect("error").await?["code"], "declined");
    for _ in 1..6 {
        let table = ada.ask(challenge("Brin"), "table").await?;
        ada.ask(json!({"type": "leave"}), "left").await?;
        brin.until(|it| it["type"] == "challenge_withdrawn" && it["code"] == table["code"]).await?;
    }
    assert_eq!(server.again(&ada).await?.refusal(challenge("Brin")).await?, "rate_limited");
    Ok(())
}

#[tokio::test]
async fn a_challenge_expires_and_some_cannot_be_made() -> Result<()> {
    let server = serve(&["--challenge-seconds", "1"]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    ada.ask(challenge("Brin"), "table").await?;
    assert_eq!(ada.expect("error").await?["message"], "Brin has not answered.");
    brin.expect("challenge_withdrawn").await?;
    for (message, code) in [
        (challenge("Ada"), "not_allowed"),
        (challenge("Nobody"), "not_found"),
        (with(with(challenge("Brin"), "mode", "classic"), "rated", true), "bad_options"),
    ] {
        assert_eq!(ada.refusal(message.clone()).await?, code, "{message}");
    }
    let mut program = Peer::greet(server.address, json!({"name": "Robo", "program": true})).await?;
    assert_eq!(program.refusal(challenge("Ada")).await?, "not_allowed");
    order(&server, &["player", "mute", "Ada"]).await?;
    assert_eq!(ada.refusal(challenge("Brin")).await?, "muted");
    Ok(())
}

#[tokio::test]
async fn the_client_puts_recent_opponents_first_and_declines_for_whoever_it_has_muted() -> Result<()>
{
    let server = serve(&[]).await?;
    let (mut brin, mut ada) = (server.player("Brin").await?, Client::named(&server, "Ada").await?);
    brin.ask(challenge("Ada"), "table").await?;
    ada.sees("Brin challenges you").await?;
    ada.press("y")?;
    brin.expect("snapshot").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.sees("VICTORY").await?;
    ada.press_for("q", "Join by code").await?;
    let _cato = server.player("Cato").await?;
    ada.sees("Online: 3").await?;
    let list = ada.press_for("4g", "a recent opponent").await?;
    assert!(list.find("Brin").unwrap() < list.find("Cato").unwrap(), "{list}");
    ada.press_for("\r", "Against Brin in this game: won 1, lost 0").await?;
    let challenged = brin.expect("challenged").await?;
    brin.send(answer("decline", &challenged)).await?;
    ada.sees("Brin has declined.").await?;

    ada.press_for("//mute Brin\r", "Brin is muted").await?;
    assert_eq!(brin.refusal(challenge("Ada")).await?, "declined");
    Ok(())
}

#[tokio::test]
async fn a_mute_follows_a_player_who_is_renamed_while_the_muter_is_away() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut brin, mut cato) = (server.player("Brin").await?, server.player("Cato").await?);
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("//mute Brin\r", "is muted").await?;
    ada.press("\x03")?;
    ada.exit().await?;
    order(&server, &["player", "rename", "Brin", "Dara"]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    assert_eq!(brin.refusal(challenge("Ada")).await?, "declined");
    assert_eq!(brin.ask(say("new name"), "chat").await?["former_names"], json!(["Brin"]));
    cato.send(say("after that")).await?;
    assert!(!ada.sees("Cato: after that").await?.contains("new name"));
    ada.press_for("//unmute Dara\r", "is heard again").await?;
    brin.send(say("heard at last")).await?;
    ada.sees("Dara: heard at last").await.map(drop)
}
