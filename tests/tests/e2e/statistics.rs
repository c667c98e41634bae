//! Head-to-head records, rating history and summaries, against the replays themselves.

use std::collections::BTreeMap;

use tiltyard_protocol::http::{ReplaySummary, Stats};
use tiltyard_tests::{Web, made_up_name};

use super::archive::seeded;
use super::recount::fits;
use super::*;

type Counts = BTreeMap<String, [u64; 3]>;

pub(super) async fn served(web: &mut Web, query: &str) -> Result<Counts> {
    let stats: Stats = serde_json::from_value(web.json(&format!("/api/v1/stats?{query}")).await?)?;
    let mut counts = Counts::new();
    for stats in stats.modes {
        let mode = &stats.mode;
        counts.insert(mode.clone(), [stats.matches, 0, 0]);
        for it in stats.characters.into_iter().chain(stats.matchups) {
            let key = format!("{mode} {} {}", it.character, it.against.unwrap_or_default());
            counts.insert(key.trim_end().into(), [it.wins, it.losses, it.draws]);
        }
        for it in stats.loadouts {
            let key = format!("{mode} {} {} {}", it.class, it.weapon, it.armor);
            counts.insert(key, [it.wins, it.losses, it.draws]);
        }
    }
    Ok(counts)
}

#[tokio::test]
async fn head_to_head_and_rating_history_agree_with_the_replays() -> Result<()> {
    let (server, replays) = seeded(700).await?;
    let (mut web, path) = (server.web(), |number| format!("zo%C3%AB%20{number}"));
    let beaten = |winner, loser| {
        let has_won = |replay: &ReplaySummary, number| {
            let seated = replay.players.iter().find(|it| it.name == made_up_name(number))?;
            Some(replay.outcome.winners.contains(&seated.seat))
        };
        let is_beaten =
            |it: &&_| (has_won(it, winner), has_won(it, loser)) == (Some(true), Some(false));
        replays.iter().filter(is_beaten).count()
    };
    for (own, other) in [(0, 1), (1, 0), (4, 2)] {
        let record =
            web.json(&format!("/api/v1/players/{}/versus/{}", path(own), path(other))).await?;
        assert_eq!([&record["wins"], &record["losses"]], [beaten(own, other), beaten(other, own)]);
        assert!(record["modes"].as_array().unwrap().iter().all(|it| it["game"] != "siege"));
    }
    assert_eq!(web.get(&format!("/api/v1/players/{}/versus/Nobody", path(0))).await?.status, 404);

    let (mut history, mut cursor) = (Vec::new(), json!(""));
    while let Some(before) = cursor.as_str() {
        let page =
            format!("/api/v1/players/{}/ratings/arena/tactical?limit=20&cursor={before}", path(0));
        let mut page = web.json(&page).await?;
        history.splice(..0, page["history"].as_array().unwrap().clone());
        cursor = page["next_cursor"].take();
    }
    let rated = replays.iter().filter(|it| {
        it.rated && fits(it, &[("player", made_up_name(0)), ("mode", "tactical".into())])
    });
    assert!(history.iter().map(|point| point["replay"].clone()).eq(rated.map(|it| json!(it.id))));
    let player = web.json(&format!("/api/v1/players/{}", path(0))).await?;
    assert!(
        history.len() > 40 && history.last().unwrap()["rating"] == player["ratings"][0]["rating"]
    );
    Ok(())
}

#[tokio::test]
async fn a_duel_s_summary_has_its_origin_and_each_round_s_loadouts() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let tactical = tiltyard_games::Catalog::default().find("arena", "tactical")?;
    let level = Some(tiltyard_protocol::BotLevel::Normal);
    let id = tiltyard_tests::seed_played(
        &server.database(),
        tactical,
        Default::default(),
        level,
        |_| {},
    )
    .await?;
    server.start().await?;
    let (mut web, path) = (server.web(), format!("/api/v1/replays/{id}"));
    let replay = web.json(&path).await?;
    let loadouts = replay["loadouts"].as_array().unwrap();
    let last =
        web.json(&format!("{path}/state?tick={}", replay["ticks"])).await?["view"]["status"].take();
    assert_eq!(loadouts.len() as u64, 2 * last["round"].as_u64().unwrap());
    assert_eq!(loadouts.last().unwrap()["weapon"], last["sides"][1]["loadout"]["weapon"]);
    assert_verifies(&server, &id.to_string()).await?;

    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let queued = hall::quick_match(&mut ada, &mut brin).await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    let found = web.json("/api/v1/replays?origin=queue&bots=false").await?["replays"].take();
    assert_eq!(
        [&found[0]["id"], &found[1], &replay["origin"]],
        [&json!(queued), &Value::Null, &json!("table")]
    );
    Ok(())
}
