//! Win rates, head-to-head records, rating history and CSV, against the replays themselves.

use std::collections::BTreeMap;

use tiltyard_games::Dice;
use tiltyard_protocol::SeatResult;
use tiltyard_protocol::http::{ReplaySummary, Stats};
use tiltyard_tests::{Web, made_up_name};

use super::archive::{fits, seeded};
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
            counts.insert(key, [it.wins, it.losses, it.draws]);
        }
        for it in stats.loadouts {
            let key = format!("{mode} {} {} {}", it.class, it.weapon, it.armor);
            counts.insert(key, [it.wins, it.losses, it.draws]);
        }
    }
    Ok(counts)
}

pub(super) fn counted<'a>(
    replays: impl Iterator<Item = &'a ReplaySummary>,
    player: Option<&str>,
) -> Counts {
    let mut counts = Counts::new();
    for ReplaySummary { game, mode, players, outcome, loadouts, .. } in replays {
        counts.entry(mode.clone()).or_default()[0] += 1;
        for (seated, own) in players.iter().zip(&outcome.seats) {
            let class = &own.characters[0];
            let rivals = outcome.seats.iter().filter(|it| it.seat != own.seat && game != "siege");
            let mut keys: Vec<_> = rivals.map(|it| it.characters[0].clone()).collect();
            keys.dedup();
            let worn = loadouts.iter().filter(|it| it.seat == own.seat);
            keys.extend(
                worn.map(|it| format!("{} {}", it.weapon, it.armor)).chain([String::new()]),
            );
            for key in keys.iter().filter(|_| player.is_none_or(|name| name == seated.name)) {
                counts.entry(format!("{mode} {class} {key}")).or_default()
                    [usize::from(own.result != SeatResult::Win)] += 1;
            }
        }
    }
    counts
}

#[tokio::test]
async fn statistics_under_any_filters_agree_with_brute_force() -> Result<()> {
    let (server, replays) = seeded(700).await?;
    let checkpoints = "SELECT count(*) FROM checkpoints WHERE term = ''";
    assert!(count(&server, checkpoints).await? >= 4, "too few to prove much");
    let (mut web, mut dice) = (server.web(), Dice::new(3.into(), 0));
    let words = |words: &[&str]| words.iter().map(|word| word.to_string()).collect::<Vec<_>>();
    let times: Vec<_> = replays.iter().map(|replay| replay.ended_at.to_string()).collect();
    let choices = [
        ("player", (0..5).map(made_up_name).collect()),
        ("mode", words(&["tactical", "classic", "campaign", "race"])),
        ("rated", words(&["true", "false"])),
        ("bots", words(&["true", "false"])),
        ("since", times[..400].to_vec()),
        ("until", times[300..].to_vec()),
    ];
    for _ in 0..60 {
        let mut filters = Vec::new();
        for (filter, values) in &choices {
            if dice.chance(40) {
                filters.push((*filter, dice.pick(values).unwrap().clone()));
            }
        }
        let typed =
            |(filter, value): &(_, String)| format!("{filter}={}&", value.replace("ë ", "%C3%AB+"));
        let query: String = filters.iter().map(typed).collect();
        let player = filters.first().filter(|(filter, _)| *filter == "player").map(|it| &it.1[..]);
        let expected = counted(replays.iter().filter(|replay| fits(replay, &filters)), player);
        assert_eq!(served(&mut web, &query).await?, expected, "{query}");
    }
    Ok(())
}

#[tokio::test]
async fn retention_leaves_the_whole_win_rates_and_exact_filtered_ones() -> Result<()> {
    let (mut server, replays) = seeded(700).await?;
    server.terminate().await?;
    server.command.push("--keep-replays=333".into());
    server.start().await?;
    let (mut web, kept) = (server.web(), counted(replays[700 - 333..].iter(), None));
    eventually("pruning", async || {
        (served(&mut web, "since=2000-01-01").await.ok()? == kept).then_some(())
    })
    .await?;
    assert_eq!(served(&mut web, "").await?, counted(replays.iter(), None));
    Ok(())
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
    let rated = replays.iter().filter(|it| it.rated && fits(it, &[("player", made_up_name(0))]));
    assert!(history.iter().map(|point| point["replay"].clone()).eq(rated.map(|it| json!(it.id))));
    let player = web.json(&format!("/api/v1/players/{}", path(0))).await?;
    assert!(
        history.len() > 40 && history.last().unwrap()["rating"] == player["ratings"][0]["rating"]
    );
    Ok(())
}

#[tokio::test]
async fn csv_has_a_row_for_each_seat_and_no_formula() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["-1 Zoë", "O'Hara"]).await?;
    let export = server.web().get("/api/v1/replays.csv?mode=classic").await?;
    assert_eq!(export.headers["content-type"], "text/csv; charset=utf-8");
    let text = export.text();
    let rows: Vec<Vec<_>> = text
        .strip_prefix('\u{feff}')
        .unwrap()
        .lines()
        .map(|row| row.split(',').collect())
        .collect();
    let column = |name| {
        let index = rows[0].iter().position(|heading| *heading == name).unwrap();
        rows[1..].iter().map(|row| row[index]).collect::<Vec<_>>()
    };
    assert_eq!(column("replay"), [&id, &id]);
    assert_eq!(column("player"), ["'-1 Zoë", "O'Hara"]);
    assert_eq!([column("result"), column("weapons")], [["win", "loss"], ["sword", "none"]]);
    assert_eq!(server.web().text("/api/v1/replays.csv?game=maze").await?.lines().count(), 1);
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
