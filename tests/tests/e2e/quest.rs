//! The quest through the server: its secrets, its saves, and the champion that it leaves.

use super::pty::Client;
use super::storage::await_health;
use super::*;

pub(super) fn quest(options: Value) -> Value {
    with(table("quest/solo"), "options", options)
}

/// The next status that has a choice in it.
async fn next_choice(peer: &mut Peer) -> Result<Value> {
    let has_choice = |it: &Value| it["status"]["choices"][0].get(0).is_some();
    Ok(peer.until(has_choice).await?["status"].take())
}

/// Walks to the nearest monster, and gives the duel's first status.
async fn begin_duel(peer: &mut Peer, snapshot: &Value) -> Result<Value> {
    let mut offers = snapshot["view"]["status"]["offers"].as_array().unwrap().iter();
    let monster = offers.find(|it| it["text"].as_str().unwrap().starts_with("A duel"));
    peer.command(monster.unwrap()["command"].clone()).await?;
    next_choice(peer).await
}

/// Gives a new run up at once, which leaves a champion unless there is a better, and gives its id.
pub(super) async fn crown(peer: &mut Peer, options: Value) -> Result<String> {
    peer.ask(quest(options), "snapshot").await?;
    Ok(id_of(&peer.ask(json!({"type": "resign"}), "ended").await?))
}

pub(super) async fn champion(server: &Server, player: &str) -> Result<Value> {
    Ok(server.web().json(&format!("/api/v1/players/{player}")).await?["champion"].take())
}

pub(super) async fn options_of(server: &Server, id: &str) -> Result<Value> {
    Ok(server.web().json(&format!("/api/v1/replays/{id}/inputs")).await?["options"].take())
}

#[tokio::test]
async fn a_run_leaves_a_champion_and_a_score_and_a_worse_one_displaces_neither() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    assert_eq!(champion(&server, "Ada").await?, Value::Null);
    crown(&mut ada, json!({"name": "First"})).await?;
    assert_eq!(champion(&server, "Ada").await?["name"], "First");

    let wizard = quest(json!({"class": "wizard", "name": " Wren ", "colours": "teal"}));
    let snapshot = ada.ask(wizard, "snapshot").await?;
    let mut status = begin_duel(&mut ada, &snapshot).await?;
    let mut dice = tiltyard_games::Dice::new(1.into(), 0);
    while status["phase"] == "battle" {
        let choices = status["choices"][0].as_array().unwrap();
        ada.command(dice.pick(choices).unwrap().clone()).await?;
        status = next_choice(&mut ada).await?;
    }
    ada.command(status["choices"][0][0].clone()).await?;
    next_choice(&mut ada).await?;
    let ended = ada.ask(json!({"type": "resign"}), "ended").await?;
    assert_eq!(ended["why"][1], "In the Cellars, beat 1 monster.");
    assert_verifies(&server, &id_of(&ended)).await?;

    crown(&mut ada, json!({"name": "Third"})).await?;
    let page = champion(&server, "Ada").await?;
    let shown =
        ["name", "class", "colours", "fate", "replay"].map(|field| page[field].as_str().unwrap());
    assert_eq!(shown, ["Wren", "wizard", "teal", "Turned back in the Cellars.", &id_of(&ended)]);
    assert_eq!(page["boons"][0]["title"], status["offers"][0]["title"]);
    let boards = server.web().json("/api/v1/leaderboards/quest/solo").await?;
    assert_eq!(boards["boards"][0]["entries"][0]["value"], 20);

    order(&server, &["remove", &id_of(&ended)]).await?;
    let page = champion(&server, "Ada").await?;
    assert!(page["name"] != "Wren" && page["replay"].is_null(), "{page}");
    Ok(())
}

#[tokio::test]
async fn a_move_is_not_answered_until_it_is_on_disk_so_a_crash_gives_no_second_guess() -> Result<()>
{
    let mut server = serve_file().await?;
    let mut ada = server.player("Ada").await?;
    let snapshot = ada.ask(quest(json!({})), "snapshot").await?;
    begin_duel(&mut ada, &snapshot).await?;
    let mut other_program = database(&server).await?;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut other_program).await?;
    ada.command(json!({"do": "play", "move": "focus"})).await?;
    await_health(&server, 503).await?;
    let waiting =
        ada.until(|it| it["type"] == "presence" || it["status"]["phase"] == "reveal").await?;
    assert_eq!(waiting["waits_for_storage"], true);

    sqlx::Connection::close(other_program).await?;
    let revealed = ada.until(|it| it["status"]["phase"] == "reveal").await?;
    server.kill();
    server.start().await?;
    let mut ada = server.again(&ada).await?;
    ada.ask(json!({"type": "resume", "match": id_of(&snapshot)}), "snapshot").await?;
    assert_eq!(next_choice(&mut ada).await?["history"], revealed["status"]["history"]);
    Ok(())
}

#[tokio::test]
async fn only_the_hall_gives_vows_and_ghosts_and_a_seeded_run_has_neither() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let error = ada.ask(quest(json!({"vows": ["iron"]})), "error").await?;
    assert_eq!(error["message"], "Leave out `vows`: the hall fills it in.");
    assert_eq!(ada.refusal(quest(json!({"ghosts": []}))).await?, "bad_options");
    let first = crown(&mut ada, json!({"name": "Wren"})).await?;
    crown(&mut brin, json!({"name": "Grim"})).await?;
    sql(&server, "UPDATE champions SET vows = 'night'").await?;

    let again = ada.ask(json!({"type": "rematch", "match": first}), "snapshot").await?;
    assert_eq!(again["view"]["status"]["choices"][0][1], json!({"do": "take", "offer": "night"}));
    ada.ask(json!({"type": "resign"}), "ended").await?;
    let options = options_of(&server, &id_of(&again)).await?;
    assert_eq!([&options["name"], &options["ghosts"][0]["name"]], ["Wren", "Grim"]);
    assert_eq!(options["ghosts"].as_array().unwrap().len(), 1);

    let seeded = ada.ask(with(quest(json!({})), "seed", "1"), "snapshot").await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    assert_eq!(options_of(&server, &id_of(&seeded)).await?, json!({}));

    ada.ask(json!({"type": "mute", "name": "Brin", "muted": true}), "mutes").await?;
    let id = crown(&mut ada, json!({})).await?;
    assert_eq!(options_of(&server, &id).await?["ghosts"], json!([]));
    Ok(())
}

#[tokio::test]
async fn a_deleted_player_s_ghost_loses_its_names_in_saved_runs_and_in_replays() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    crown(&mut brin, json!({"name": "Grim"})).await?;
    let ended = crown(&mut ada, json!({"name": "Wren"})).await?;
    let saved = id_of(&ada.ask(quest(json!({})), "snapshot").await?);
    ada.ask(json!({"type": "leave"}), "left").await?;
    order(&server, &["player", "delete", "Brin"]).await?;
    assert_eq!(
        count(&server, "SELECT count(*) FROM unfinished WHERE charter LIKE '%Grim%'").await?,
        0
    );
    ada.ask(json!({"type": "resume", "match": saved}), "snapshot").await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    for id in [&ended, &saved] {
        let ghost = options_of(&server, id).await?["ghosts"][0].take();
        assert!(ghost["habits"].is_object(), "{ghost}");
        assert!(
            ["name", "owner", "owner_id"].iter().all(|field| ghost.get(field).is_none()),
            "{ghost}"
        );
        assert_verifies(&server, id).await?;
    }
    assert_eq!(options_of(&server, &ended).await?["name"], "Wren");
    assert_eq!(count(&server, "SELECT count(*) FROM champions").await?, 1);
    Ok(())
}

#[tokio::test]
async fn a_game_that_asks_for_it_is_saved_once_its_player_is_idle() -> Result<()> {
    let mut server = Server::new(["env", "IDLE=1", SERVER])?;
    server.start().await?;
    let mut ada = server.player("Ada").await?;
    let id = id_of(&ada.ask(table("test/faulty"), "snapshot").await?);
    let first = ada.expect("left").await?["parked"]["tick"].as_u64().unwrap();
    ada.ask(json!({"type": "resume", "match": id}), "snapshot").await?;
    let second = ada.expect("left").await?["parked"]["tick"].as_u64().unwrap();
    assert!(first >= 20 && second >= first + 20, "{first}, {second}");
    Ok(())
}

/// From the hall, through a first duel's first turn, to the champion that the run leaves.
pub(super) async fn play_at_a_terminal(client: &mut Client) -> Result<()> {
    client.press_for("2\r", "Who goes down?").await?;
    let route = client.press_for("Bors\r", "further.").await?;
    let way = route
        .lines()
        .find(|row| ["Rat ", "Slime", "Skeleton", "Cutpurse"].iter().any(|foe| row.contains(foe)));
    let digit = way.and_then(|row| row.rsplit('│').nth(1)?.chars().find(char::is_ascii_digit));
    client.press_for(&format!("{}\r", digit.unwrap()), "choose!").await?;
    client.press_for("1", "Turn 2").await?;
    client.press_for("q", "Resign").await?;
    client.press_for("y", "Turned back in the Cellars.").await?;
    client.press_for("\r", "Join by code").await?;
    client.press_for("p", "'s champion").await?;
    client.sees("Bors the Fighter").await.map(drop)
}

#[tokio::test]
async fn a_run_is_played_at_a_terminal() -> Result<()> {
    let server = serve(&[]).await?;
    play_at_a_terminal(&mut Client::named(&server, "Ada").await?).await
}
