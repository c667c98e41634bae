//! Published villages, raids on them, and the built-in village that makes raids count.

use super::daily::serve_for_a_day;
use super::pty::Client;
use super::*;

pub(super) const OUTPOST: &str = include_str!("../../../examples/outpost.village");

/// A lone town hall, which a King fells in four seconds.
fn hamlet() -> String {
    let rows =
        ["1....2....3", "...........", "......TTT..", "...@..TTT..", "......TTT..", "......TTT.."];
    format!("name: <b>Hamlet\ntown hall: 1\n{}\n", rows.join("\n"))
}

pub(super) fn publish(village: &str) -> Value {
    json!({"type": "publish_village", "village": village})
}

pub(super) fn raid(defender: &str) -> Value {
    with(table("siege/raid"), "options", json!({ "defender": defender }))
}

/// Wins a village that any army can take.
async fn storm(peer: &mut Peer, create: Value) -> Result<Value> {
    let status = peer.ask(create, "snapshot").await?["view"]["status"].take();
    peer.command(json!({"do": "choose", "hero": "king"})).await?;
    for reserve in status["reserves"].as_array().unwrap() {
        for number in 0..reserve["left"].as_u64().unwrap() {
            peer.command(
                json!({"do": "spawn", "troop": reserve["troop"], "point": number % 3 + 1}),
            )
            .await?;
        }
    }
    peer.command(json!({"do": "cast", "spell": "rage"})).await?;
    // Waiting for each frame in turn, since a siege outlasts the usual timeout.
    loop {
        let message = peer.next().await?;
        if message["type"] == "ended" {
            return Ok(message);
        }
    }
}

pub(super) async fn flee(peer: &mut Peer, defender: &str) -> Result<Value> {
    peer.ask(raid(defender), "snapshot").await?;
    peer.command(json!({"do": "choose", "hero": "king"})).await?;
    peer.ask(json!({"type": "leave"}), "ended").await
}

async fn boards(server: &Server) -> Result<String> {
    let boards = server.web().json("/api/v1/leaderboards/siege/raid").await?["boards"].take();
    let entries = boards.as_array().unwrap().iter().flat_map(|board| {
        let entries = board["entries"].as_array().unwrap().iter();
        entries.map(|entry| format!("{} {} {}", board["name"], entry["name"], entry["value"]))
    });
    Ok(entries.collect::<Vec<_>>().join(", ").replace('"', ""))
}

#[tokio::test]
async fn one_raid_a_day_counts_for_each_pair_and_only_from_a_proven_raider() -> Result<()> {
    let server = serve_for_a_day().await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    ada.ask(publish(&hamlet()), "village_published").await?;
    brin.ask(publish(OUTPOST), "village_published").await?;
    assert_eq!(flee(&mut brin, "ADA").await?["outcome"]["seats"][0]["result"], "loss");
    assert_eq!(boards(&server).await?, "");

    sql(&server, "INSERT INTO conquests SELECT id, 3, 3, NULL FROM players").await?;
    let won = id_of(&storm(&mut brin, raid("Ada")).await?);
    flee(&mut brin, "Ada").await?;
    flee(&mut brin, "Brin").await?;
    flee(&mut brin, "Hard Bot").await?;
    flee(&mut ada, "Brin").await?;
    assert_eq!(boards(&server).await?, "attack Brin 3, defence Brin 3");
    let village = server.web().json("/api/v1/villages/ada").await?;
    assert_eq!(village["village"], hamlet());
    let raids = village["raids"].as_array().unwrap().iter();
    let raids: Vec<_> =
        raids.map(|it| json!([it["attacker"], it["stars"], it["counted"]])).collect();
    assert_eq!(json!(raids), json!([["Brin", 0, false], ["Brin", 3, true], ["Brin", 0, false]]));
    assert_eq!(village["raid_count"], 1);
    assert_eq!(village["raids"][1]["replay"], won);
    let page = server.web().text("/villages/Ada").await?;
    assert!(page.contains(&won) && page.contains("../raid/Ada") && !page.contains("<b>Hamlet"));

    sql(&server, "UPDATE raids SET counted_on = '2020-01-01'").await?;
    flee(&mut brin, "Ada").await?;
    assert_eq!(boards(&server).await?, "attack Brin 3, defence Brin 3, defence Ada 3");
    ada.ask(publish(OUTPOST), "village_published").await?;
    assert_verifies(&server, &won).await?;
    order(&server, &["player", "delete", "Ada"]).await?;
    assert_verifies(&server, &won).await?;
    assert_eq!(brin.refusal(raid("Ada")).await?, "bad_options");
    assert_eq!(
        server.web().json("/api/v1/replays?origin=raid&limit=1").await?["replays"][0]["mode"],
        "raid"
    );
    Ok(())
}

#[tokio::test]
async fn a_village_must_be_fair_and_the_host_can_take_it_down() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let matched = brin.ask(table("siege/raid"), "snapshot").await?;
    assert!(matched["view"]["status"]["defender"].as_str().unwrap().ends_with(" Bot"));
    brin.ask(json!({"type": "resign"}), "ended").await?;
    for (text, cause) in
        [(hamlet().replace("3\n.", "3\nW"), "no room at spawn point 1"), ("T".into(), "line 1")]
    {
        let error = ada.ask(publish(&text), "error").await?;
        assert!(
            error["code"] == "bad_options" && error["message"].to_string().contains(cause),
            "{error}"
        );
    }
    ada.ask(publish(OUTPOST), "village_published").await?;
    let own = with(table("siege/raid"), "options", json!({"defender": "Ada", "village": hamlet()}));
    assert_eq!(brin.refusal(own).await?, "bad_options");
    assert_eq!(
        brin.ask(table("siege/raid"), "snapshot").await?["view"]["status"]["village"],
        "Outpost"
    );

    order(&server, &["player", "unpublish", "Ada"]).await?;
    assert_eq!(ada.expect("notice").await?["text"], "The host has taken your village down.");
    assert_eq!(server.web().get("/api/v1/villages/Ada").await?.status, 404);
    assert_eq!(
        server.web().json("/api/v1/villages").await?["villages"].as_array().unwrap().len(),
        3
    );
    assert!(try_order(&server, &["player", "unpublish", "Ada"]).await?.is_err());
    assert_eq!(ada.ask(json!({"type": "open_draft"}), "draft").await?["village"], OUTPOST);
    order(&server, &["player", "mute", "Ada"]).await?;
    assert_eq!(ada.refusal(publish(OUTPOST)).await?, "muted");
    Ok(())
}

#[tokio::test]
async fn a_mute_takes_the_words_out_of_a_rematch_and_of_a_table_that_was_open() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let own = with(table("siege/campaign"), "options", json!({ "village": OUTPOST }));
    let first = ada.ask(own.clone(), "snapshot").await?;
    assert_eq!(first["view"]["status"]["village"], "Outpost");
    ada.ask(json!({"type": "resign"}), "ended").await?;
    let open = brin.ask(with(own, "seats", 2), "table").await?;
    for (name, peer) in [("Ada", &mut ada), ("Brin", &mut brin)] {
        order(&server, &["player", "mute", name]).await?;
        peer.expect("notice").await?;
    }
    let again = ada.ask(json!({"type": "rematch", "match": id_of(&first)}), "snapshot").await?;
    let join = json!({"type": "join", "code": open["code"]});
    let joined = server.player("Cato").await?.ask(join, "snapshot").await?;
    for snapshot in [again, joined] {
        assert_ne!(snapshot["view"]["status"]["village"], "Outpost");
    }
    Ok(())
}

#[tokio::test]
async fn a_raid_outlasts_a_crash_but_not_its_raiders_absence_and_displaces_no_save() -> Result<()> {
    let mut server = serve(&["--absence-seconds", "2"]).await?;
    let mut ada = server.player("Ada").await?;
    for options in [json!({}), json!({"level": 9}), json!({"village": OUTPOST})] {
        ada.ask(with(table("siege/campaign"), "options", options), "snapshot").await?;
        ada.ask(json!({"type": "leave"}), "left").await?;
    }
    let ending = async |server: &Server, id: &str| {
        let outcome = await_replay(server, id).await?["outcome"].take();
        anyhow::Ok(json!([outcome["reason"], outcome["seats"][0]["result"]]))
    };
    // With no hero chosen, nothing is at stake.
    for comes_back in [true, false] {
        let id = id_of(&ada.ask(raid("Easy Bot"), "snapshot").await?);
        server.kill();
        server.start().await?;
        if comes_back {
            assert_eq!(server.again(&ada).await?.welcome["playing"], id);
        }
        assert_eq!(ending(&server, &id).await?, json!(["abandoned", "none"]));
        ada = server.again(&ada).await?;
    }
    for (hero, crashes) in [("king", false), ("queen", true)] {
        let mut raider = server.again(&ada).await?;
        let id = id_of(&raider.ask(raid("Easy Bot"), "snapshot").await?);
        raider.command(json!({"do": "choose", "hero": hero})).await?;
        if crashes {
            let journaled = "SELECT count(*) FROM journal WHERE instr(hex(entries), hex(CAST('queen' AS TEXT))) > 0";
            await_count(&server, journaled, 1).await?;
            server.kill();
            server.start().await?;
        }
        drop(raider);
        assert_eq!(ending(&server, &id).await?, json!(["forfeited", "loss"]));
    }
    assert_eq!(server.again(&ada).await?.welcome["parked"].as_array().unwrap().len(), 3);
    Ok(())
}

#[tokio::test]
async fn the_owner_returns_to_news_watches_a_raid_and_takes_revenge() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    ada.ask(publish(&hamlet()), "village_published").await?;
    ada.ask(json!({"type": "set_password", "password": "correct horse"}), "password_set").await?;
    let link = brin.ask(publish(OUTPOST), "village_published").await?["url"].take();
    for _ in 0..3 {
        flee(&mut brin, "Ada").await?;
    }
    let (home, address) = (tempfile::tempdir()?, server.address.to_string());
    let mut client = Client::start(home.path(), &["--name", "Ada", "--server", &address], &[])?;
    client.sees("password").await?;
    client.press_for("correct horse\r", "3 raids while you were away.").await?;
    client.press_for("x", "On record: 1 raid, 0 stars").await?;
    client.press_for("\r", "seek").await?;
    client.press_for("q", "revenge").await?;
    client.press_for("r", "Outpost, by Brin").await?;
    client.press_for("\r", "Brin's Outpost").await?;
    client.press_for("1", "Axe ready").await?;
    client.press_for("q", "That is a loss").await?;
    client.press_for("y", "try again").await?;
    client.press_for("q", "Villages to raid").await?;
    brin.expect("raided").await?;
    assert_eq!(server.again(&ada).await?.welcome["new_raids"], Value::Null);

    let home = tempfile::tempdir()?;
    let cato = Client::start(home.path(), &["--name", "Cato", link.as_str().unwrap()], &[])?;
    cato.sees("Brin's Outpost").await.map(drop)
}

#[tokio::test]
async fn a_win_is_on_the_map_with_its_time_and_opens_the_next_village() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("3v", "0 of 27 stars").await?;
    ada.press_for("2\r", "Win village 1 to open it.").await?;
    ada.press_for("1\r", "Village 1 · Millbrook").await?;
    ada.press_for("1", "% destroyed  ").await?;
    ada.press("zxczxczxcziopiopityutyutvbnjkljk789789r")?;
    let mut web = server.web();
    for percent in [1, 50, 100] {
        let reached = async || {
            let screen = ada.screen();
            let shown = screen.split("% destroyed").next()?.rsplit(' ').next()?.parse::<u8>().ok();
            (screen.contains("VICTORY") || shown >= Some(percent)).then_some(())
        };
        eventually("progress", reached).await?;
    }
    ada.sees("x On to village 2: Twinford.").await?;
    ada.press_for("r", "choose your hero").await?;
    ada.resign_for("try again").await?;
    let map = ada.press_for("q", "3 of 27 stars").await?;
    let conquests = web.json("/api/v1/players/Ada").await?["conquests"].take();
    let seconds = conquests[0]["seconds"].as_u64().unwrap();
    assert!(map.contains(&format!("★★★  best {}:{:02}", seconds / 60, seconds % 60)), "{map}");
    ada.press_for("\r", "Village 2 · Twinford").await.map(drop)
}

#[tokio::test]
async fn a_released_campaign_score_opens_the_villages_that_it_won() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    std::fs::copy(releases::releases().join("0.1.0/hall.db"), server.database())?;
    let score = "REPLACE INTO rankings SELECT id, 'siege', 'campaign', 'break_walls', 7290, NULL, 0 FROM players WHERE name = 'Ada'";
    sql(&server, score).await?;
    server.start().await?;
    let conquests = server.web().json("/api/v1/players/Ada").await?["conquests"].take();
    assert_eq!(
        conquests,
        json!(
            [(1, 3), (2, 3), (3, 1)]
                .map(|(level, stars)| json!({"level": level, "stars": stars, "seconds": null}))
        )
    );
    Ok(())
}
