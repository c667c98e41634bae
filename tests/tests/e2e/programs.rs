//! Players that are programs.

use super::hall::{both_act, ranked, rated_resignation};
use super::pty::Client;
use super::*;

async fn program(server: &Server, name: &str) -> Result<Peer> {
    Peer::greet(server.address, json!({"name": name, "program": true})).await
}

#[tokio::test]
async fn programs_have_their_own_ladder_and_meet_only_people_who_ask() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut one, two) = (program(&server, "One").await?, program(&server, "Two").await?);
    let (mut two, mut ada) = (server.again(&two).await?, server.player("Ada").await?);
    assert_eq!(two.ask(say("beep"), "chat").await?["program"], true);
    ada.ask(queue("arena/tactical"), "queued").await?;
    rated_resignation(&mut one, &mut two).await?;
    assert_eq!(ranked(&server, "arena/tactical").await?, json!([[], ["One", "Two"]]));

    one.ask(queue("arena/tactical"), "queued").await?;
    let snapshot = ada.ask(with(queue("arena/tactical"), "programs", true), "snapshot").await?;
    assert_eq!(snapshot["players"][0]["program"], true);
    one.expect("snapshot").await?;
    both_act(&mut one, &mut ada).await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    assert_eq!(await_replay(&server, &id_of(&snapshot)).await?["rated"], false);
    for path in ["/", "/players/One", "/replays?played=", &format!("/replays/{}", id_of(&snapshot))]
    {
        assert!(server.web().text(path).await?.contains("[program]"), "{path}");
    }
    assert!(order(&server, &["players"]).await?.contains("Two [program]"));
    Ok(())
}

#[tokio::test]
async fn the_client_offers_a_waiting_program_and_marks_it_in_the_match() -> Result<()> {
    let server = serve(&[]).await?;
    let mut one = program(&server, "A program of many words").await?;
    one.ask(queue("arena/classic"), "queued").await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for(&format!("{CLASSIC}m"), "program is waiting").await?;
    assert!(ada.press_for("p", "Choose your class").await?.contains("[program]"));
    Ok(())
}

#[tokio::test]
async fn a_seed_repeats_a_match_against_bots_which_counts_for_nothing() -> Result<()> {
    let server = serve(&[]).await?;
    let mut one = program(&server, "One").await?;
    let shared = with(table("arena/classic"), "seed", "seven");
    assert_eq!(one.refusal(shared).await?, "bad_options");
    let (mut seed, mut mazes) = (json!("seven"), Vec::new());
    for round in 0..3 {
        let create = with(with(table("maze/race"), "bot", "easy"), "seed", seed.clone());
        let mut snapshot = one.ask(create, "snapshot").await?;
        mazes.push(snapshot["view"]["terrain"].take());
        one.ask(json!({"type": "resign"}), "ended").await?;
        let replay = format!("/api/v1/replays/{}", id_of(&snapshot));
        assert_eq!(server.web().json(&replay).await?["origin"], "practice");
        assert_verifies(&server, &id_of(&snapshot)).await?;
        let stored = server.web().json(&format!("{replay}/inputs")).await?["seed"].take();
        seed = if round == 0 { stored } else { json!("eight") };
    }
    assert!(mazes[0] == mazes[1] && mazes[1] != mazes[2]);
    assert_eq!(server.web().json("/api/v1/players/One").await?["records"], json!([]));
    Ok(())
}

#[tokio::test]
async fn a_program_takes_over_no_person_s_seat_and_the_host_can_take_the_mark_off() -> Result<()> {
    let server = serve(&[]).await?;
    let cup = tournaments::cup("arena/tactical");
    let ([mut ada, mut brin], _) = tournaments::entered(&server, ["Ada", "Brin"], cup).await?;
    ada.expect("snapshot").await?;
    let as_program = with(token_of(&ada), "program", true);
    assert_eq!(answer_to(&server, as_program.clone()).await?, "not_allowed");
    assert!(server.web().json("/api/v1/players/Ada").await?["program"].is_null());
    both_act(&mut ada, &mut brin).await?;
    brin.send(json!({"type": "step_out"})).await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;

    assert_eq!(answer_to(&server, as_program).await?, "welcome");
    assert_eq!(ranked(&server, "arena/tactical").await?, json!([["Brin"], ["Ada"]]));
    order(&server, &["player", "person", "Ada"]).await?;
    assert_eq!(ranked(&server, "arena/tactical").await?, json!([["Ada", "Brin"]]));
    assert!(server.again(&ada).await?.welcome["player"]["program"].is_null());
    assert!(
        try_order(&server, &["player", "person", "Ada"]).await?.unwrap_err().contains("not marked")
    );
    Ok(())
}

#[tokio::test]
async fn a_player_whose_mark_is_taken_off_enters_a_tournament_for_people_at_once() -> Result<()> {
    let server = serve(&[]).await?;
    let later = with(tournaments::cup("maze/race"), "starts_in_minutes", 5);
    let (_ada, id) = tournaments::entered(&server, ["Ada"], later).await?;
    let (mut one, enter) = (program(&server, "One").await?, tournaments::about("enter", &id));
    assert_eq!(one.refusal(enter.clone()).await?, "not_allowed");
    order(&server, &["player", "person", "One"]).await?;
    one.expect("notice").await?;
    one.ask(enter, "tournament").await?;
    assert_eq!(tournaments::standings(&server, &id).await?, "Ada 0, One 0");
    Ok(())
}
