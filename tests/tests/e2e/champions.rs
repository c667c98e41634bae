//! Duels between champions, and against the ghost of someone who is away.

use super::quest::{champion, crown, options_of};
use super::*;

pub(super) fn ghost(of: &str) -> Value {
    with(table("arena/champions"), "options", json!({ "ghost": of }))
}

/// Each side's champion, and whose it is.
fn names(snapshot: &Value) -> Value {
    let sides = snapshot["view"]["entities"].as_array().unwrap().iter();
    sides.map(|side| json!([side["sheet"]["name"], side["sheet"]["owner"]])).collect()
}

async fn resign(peer: &mut Peer) -> Result<Value> {
    peer.ask(json!({"type": "resign"}), "ended").await
}

/// Plays one turn against a ghost, and gives up. Gives the first snapshot.
pub(super) async fn try_ghost(peer: &mut Peer, create: Value) -> Result<Value> {
    let snapshot = peer.ask(create, "snapshot").await?;
    peer.until(|it| it["status"]["phase"] == "battle").await?;
    peer.command(json!({"do": "play", "move": "guard"})).await?;
    peer.until(|it| it["status"]["phase"] == "reveal").await?;
    resign(peer).await?;
    Ok(snapshot)
}

async fn crowned(server: &Server) -> Result<(Peer, Peer)> {
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    crown(&mut ada, json!({"name": "Wren", "class": "wizard"})).await?;
    crown(&mut brin, json!({"name": "Grim"})).await?;
    Ok((ada, brin))
}

#[tokio::test]
async fn champions_meet_by_link_or_challenge_and_never_for_a_rating() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = crowned(&server).await?;
    let snapshot = ada.host(&mut brin, table("arena/champions")).await?;
    assert_eq!(names(&snapshot), json!([["Wren", "Ada"], ["Grim", "Brin"]]));
    let id = id_of(&resign(&mut ada).await?);
    brin.expect("ended").await?;
    assert_verifies(&server, &id).await?;

    let mut cato = server.player("Cato").await?;
    let challenge = with(with(table("arena/champions"), "type", "challenge"), "to", "Brin");
    assert_eq!(cato.refusal(with(challenge.clone(), "rated", true)).await?, "bad_options");
    let forged = with(challenge.clone(), "options", json!({"host": {"boons": ["plate"]}}));
    assert_eq!(cato.refusal(forged).await?, "bad_options");
    cato.ask(challenge, "table").await?;
    let challenged = brin.expect("challenged").await?;
    assert_eq!(challenged["options"].get("host"), None);
    let snapshot =
        brin.ask(json!({"type": "join", "code": challenged["code"]}), "snapshot").await?;
    assert_eq!(names(&snapshot), json!([["Squire", null], ["Grim", "Brin"]]));

    assert_eq!(ada.refusal(queue("arena/champions")).await?, "bad_options");
    assert_eq!(ada.refusal(tournaments::cup("arena/champions")).await?, "bad_options");
    order(&server, &["player", "delete", "Ada"]).await?;
    assert_verifies(&server, &id).await?;
    let frames = server.web().text(&format!("/api/v1/replays/{id}/frames")).await?;
    assert!(frames.contains("Grim") && !frames.contains("Wren") && !frames.contains("Ada"));
    Ok(())
}

#[tokio::test]
async fn the_owner_of_a_ghost_is_told_of_its_fights_and_can_withhold_it() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = crowned(&server).await?;
    let fought = try_ghost(&mut ada, ghost("brin")).await?;
    assert_eq!(names(&fought), json!([["Wren", "Ada"], ["Grim", "Brin"]]));
    assert_verifies(&server, &id_of(&fought)).await?;
    brin.expect("ghost_fought").await?;
    // Neither of these is news.
    ada.ask(ghost("Brin"), "snapshot").await?;
    let last = id_of(&resign(&mut ada).await?);
    try_ghost(&mut brin, ghost("Brin")).await?;

    let mut brin = server.again(&brin).await?;
    assert_eq!(brin.welcome["new_ghost_fights"], 1);
    let mut fights = champion(&server, "Brin").await?["fights"].take();
    fights[0]["at"].take();
    let fight = json!({"replay": id_of(&fought), "challenger": "Ada", "ghost_won": true, "floor": null, "at": null});
    assert_eq!(fights, json!([fight]));
    brin.send(json!({"type": "see_ghost_fights"})).await?;
    brin.ask(json!({"type": "set_ghost", "withheld": true}), "ghost_set").await?;
    assert_eq!(server.again(&brin).await?.welcome["new_ghost_fights"], Value::Null);

    let refusal = ada.ask(json!({"type": "rematch", "match": last}), "error").await?;
    assert_eq!(refusal["message"], "Brin's ghost is withheld.");
    let id = crown(&mut ada, json!({})).await?;
    assert_eq!(options_of(&server, &id).await?["ghosts"], json!([]));
    let listed = server.web().json("/api/v1/champions").await?;
    let owners =
        Vec::from_iter(listed["champions"].as_array().unwrap().iter().map(|it| &it["owner"]));
    assert_eq!(owners, ["Ada", "Easy Bot", "Normal Bot", "Hard Bot"]);
    let from = json!({"replay": id_of(&fought), "tick": 1, "seat": 0});
    let taken = ada.ask(json!({"type": "create", "from": from}), "snapshot").await?;
    assert_eq!(names(&taken), json!([["Wren", "Ada"], ["Nameless", null]]));
    Ok(())
}

#[tokio::test]
async fn a_mute_or_a_ban_hides_a_champion_s_names() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, _brin) = crowned(&server).await?;
    let saved = id_of(&ada.ask(ghost("Brin"), "snapshot").await?);
    ada.ask(json!({"type": "leave"}), "left").await?;
    order(&server, &["player", "mute", "Brin"]).await?;
    for request in [json!({"type": "resume", "match": saved}), ghost("Brin")] {
        let snapshot = ada.ask(request, "snapshot").await?;
        assert_eq!(names(&snapshot)[1], json!(["Nameless", null]));
        resign(&mut ada).await?;
        assert_verifies(&server, &id_of(&snapshot)).await?;
    }
    assert_eq!(champion(&server, "Brin").await?["name"], "Nameless");
    order(&server, &["player", "unmute", "Brin"]).await?;
    assert_eq!(champion(&server, "Brin").await?["name"], "Grim");
    order(&server, &["player", "ban", "Brin"]).await?;
    assert_eq!(champion(&server, "Brin").await?["name"], "Nameless");
    assert_eq!(ada.refusal(ghost("Brin")).await?, "bad_options");
    Ok(())
}

#[tokio::test]
async fn a_run_that_is_resumed_after_a_mute_loses_its_hero_s_name() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let begun = ada.ask(quest::quest(json!({"name": "Rude Word"})), "snapshot").await?;
    ada.ask(json!({"type": "leave"}), "left").await?;
    order(&server, &["player", "mute", "Ada"]).await?;
    let resumed = ada.ask(json!({"type": "resume", "match": id_of(&begun)}), "snapshot").await?;
    assert_eq!([&begun, &resumed].map(|it| it.to_string().contains("Rude Word")), [true, false]);
    resign(&mut ada).await?;
    assert_verifies(&server, &id_of(&begun)).await
}

#[tokio::test]
async fn a_rematch_has_no_names_of_a_player_who_was_muted_during_the_duel() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = crowned(&server).await?;
    let first = id_of(&ada.host(&mut brin, table("arena/champions")).await?);
    order(&server, &["player", "mute", "Brin"]).await?;
    resign(&mut ada).await?;
    brin.expect("ended").await?;
    let rematch = json!({"type": "rematch", "match": first});
    ada.ask(rematch.clone(), "table").await?;
    let snapshot = brin.ask(rematch, "snapshot").await?;
    assert_eq!(names(&snapshot), json!([["Wren", "Ada"], ["Nameless", null]]));
    Ok(())
}

#[tokio::test]
async fn a_ghost_has_the_habit_of_its_player_s_feint_duels_and_the_house_has_its_own() -> Result<()>
{
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = crowned(&server).await?;
    assert_eq!(champion(&server, "Brin").await?["habit"], "It shows no habit.");
    ada.host(&mut brin, table("arena/feint")).await?;
    feint::pick(&mut ada, &mut brin).await?;
    for number in 2..=4 {
        ada.command(json!({"do": "play", "move": "guard"})).await?;
        brin.command(json!({"do": "play", "move": "feint"})).await?;
        feint::turn(&mut ada, number).await?;
    }
    resign(&mut ada).await?;
    for (player, habit) in [("Ada", "It plays Guard"), ("Brin", "It plays Feint")] {
        let told = champion(&server, player).await?["habit"].take();
        assert!(told.as_str().unwrap().starts_with(habit), "{told}");
    }
    let mut cato = server.player("Cato").await?;
    for (name, cause) in [("Cato", "Cato has no ghost"), ("Nobody", "No player is named Nobody")] {
        assert!(cato.ask(ghost(name), "error").await?["message"].to_string().contains(cause));
    }
    let snapshot = cato.ask(ghost("hard bot"), "snapshot").await?;
    assert_eq!(names(&snapshot)[1], json!(["Dame Greave", "Hard Bot"]));
    let habit = &snapshot["view"]["entities"][1]["sheet"]["habit"];
    assert!(habit.as_str().unwrap().ends_with("times in 10."), "{habit}");
    Ok(())
}
