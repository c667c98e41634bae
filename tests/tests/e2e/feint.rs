//! The feint duel through the server: its secrets, and what becomes of its result.

use super::storage::await_health;
use super::*;

fn play(chosen: &str) -> Value {
    json!({"do": "play", "move": chosen})
}

/// Gives the status once that turn is open.
pub(super) async fn turn(peer: &mut Peer, turn: u32) -> Result<Value> {
    let is_open = |it: &Value| it["status"]["phase"] == "battle" && it["status"]["turn"] == turn;
    Ok(peer.until(is_open).await?["status"].take())
}

pub(super) async fn pick(ada: &mut Peer, brin: &mut Peer) -> Result<()> {
    ada.command(json!({"do": "choose", "class": "fighter", "weapon": "axe", "armor": "chain"}))
        .await?;
    brin.command(json!({"do": "choose", "class": "wizard", "weapon": "staff", "armor": "none"}))
        .await?;
    turn(ada, 1).await?;
    turn(brin, 1).await.map(drop)
}

#[tokio::test]
async fn the_reveal_waits_for_the_disk_so_a_crash_gives_no_second_guess() -> Result<()> {
    let mut server = serve_file().await?;
    let (mut ada, mut brin, id) = ada_and_brin(&server, "arena/feint").await?;
    pick(&mut ada, &mut brin).await?;
    let mut other_program = database(&server).await?;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut other_program).await?;
    ada.command(play("feint")).await?;
    brin.command(play("guard")).await?;
    ada.until(|it| it["status"]["choices"] == json!([[], []])).await?;
    await_health(&server, 503).await?;
    let waiting = ada.expect("presence").await?;
    assert_eq!([&waiting["paused"], &waiting["waits_for_storage"]], [true; 2]);
    let watch = json!({"type": "watch", "match": id});
    let mut cato = server.spectator().await?;
    let seen = cato.ask(watch, "snapshot").await?;
    assert_eq!(cato.expect("presence").await?, waiting);
    assert_eq!(seen["view"]["status"]["history"], json!([]));
    assert_eq!(server.web().get(&format!("/api/v1/replays/{id}/inputs")).await?.status, 404);

    sqlx::Connection::close(other_program).await?;
    let revealed =
        ada.until(|it| it["status"]["phase"] == "reveal").await?["status"]["history"].take();
    assert_eq!(ada.expect("presence").await?["paused"], false);
    server.kill();
    server.start().await?;
    let (mut ada, _brin) = (server.again(&ada).await?, server.again(&brin).await?);
    assert_eq!(revealed[0][0], json!({"move": "feint", "damage": 12, "healed": 0}));
    assert_eq!(turn(&mut ada, 2).await?["history"], revealed);
    Ok(())
}

#[tokio::test]
async fn a_duel_from_the_queue_is_rated_and_its_loadouts_are_counted() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    assert_eq!(ada.ask(queue("arena/feint"), "queued").await?["rated"], true);
    let id = id_of(&brin.ask(queue("arena/feint"), "snapshot").await?);
    pick(&mut ada, &mut brin).await?;
    for number in 1..=6 {
        if number > 1 {
            turn(&mut ada, number).await?;
        }
        ada.command(play("feint")).await?;
        brin.command(play("guard")).await?;
    }
    let ended = ada.expect("ended").await?;
    let winner = ended["outcome"]["winners"][0].as_u64().unwrap() as usize;
    assert_eq!(ended["outcome"]["seats"][winner]["rating"]["after"], 1662);
    assert_verifies(&server, &id).await?;
    let why = ended["why"][0].as_str().unwrap();
    assert!(why.starts_with("Brin fell on turn 6, and Ada had "), "{why}");
    let mut web = server.web();
    assert!(web.text(&format!("/replays/{id}")).await?.contains(why));
    let board = web.json("/api/v1/leaderboards/arena/feint").await?;
    assert_eq!(board["boards"][0]["entries"][0]["name"], "Ada");
    let stats = web.json("/api/v1/stats?game=arena&mode=feint").await?;
    let loadouts = stats["modes"][0]["loadouts"].as_array().unwrap();
    assert!(loadouts.iter().any(|it| it["weapon"] == "axe" && it["wins"] == 1), "{stats}");
    Ok(())
}

#[tokio::test]
async fn a_tournament_of_feint_duels_gives_points() -> Result<()> {
    let server = serve(&[]).await?;
    let cup = tournaments::cup("arena/feint");
    let ([mut ada, mut brin], _) = tournaments::entered(&server, ["Ada", "Brin"], cup).await?;
    ada.expect("snapshot").await?;
    pick(&mut ada, &mut brin).await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.until(|message| message["own"]["points"] == 2).await.map(drop)
}
