//! The daily maze.

use std::time::{Duration, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::pty::Client;
use super::*;

/// Waits for midnight UTC if it is near, so that a test has one day to itself.
pub(super) async fn serve_for_a_day() -> Result<Server> {
    let left = 86_400 - UNIX_EPOCH.elapsed()?.as_secs() % 86_400;
    if left < 60 {
        tokio::time::sleep(Duration::from_secs(left)).await;
    }
    serve(&[]).await
}

fn daily() -> Value {
    json!({"type": "daily", "game": "maze"})
}

async fn give_up(peer: &mut Peer) -> Result<String> {
    Ok(id_of(&peer.ask(json!({"type": "resign"}), "ended").await?))
}

async fn listed(server: &Server, query: &str) -> Result<usize> {
    let page = server.web().json(&format!("/api/v1/replays?{query}")).await?;
    Ok(page["replays"].as_array().unwrap().len())
}

fn days_ago(days: i64) -> jiff::civil::Date {
    jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date()
        - jiff::Span::new().days(days)
}

/// Moves every try, and every run under way, two days back.
pub(super) async fn let_two_days_pass(server: &mut Server) -> Result<()> {
    server.terminate().await?;
    let [today, before] = [0, 2].map(days_ago);
    let (old, new) = (format!(r#""day":"{today}"#), format!(r#""day":"{before}"#));
    let moves = format!(
        "UPDATE daily_runs SET day = '{before}' WHERE day = '{today}';
         UPDATE sides SET daily = '{before}' WHERE daily = '{today}';
UPDATE unfinished SET charter = replace(charter, '{old}', '{new}');
         UPDATE replays SET summary = replace(summary, '{old}', '{new}')"
    );
    sql(server, &moves).await?;
    server.start().await
}

#[tokio::test]
async fn everyone_in_a_hall_gets_one_maze_and_one_try_whatever_happens() -> Result<()> {
    let (mut server, elsewhere) = (serve_for_a_day().await?, serve(&[]).await?);
    let mut ada = server.player("Ada").await?;
    let saved = id_of(&ada.ask(table("maze/solo"), "snapshot").await?);
    ada.ask(json!({"type": "leave"}), "left").await?;
    let first = ada.ask(daily(), "snapshot").await?;
    server.kill();
    server.start().await?;
    let second = server.player("Brin").await?.ask(daily(), "snapshot").await?;
    let third = elsewhere.player("Cato").await?.ask(daily(), "snapshot").await?;
    assert_eq!(first["view"]["terrain"], second["view"]["terrain"]);
    assert_ne!(first["view"]["terrain"], third["view"]["terrain"]);

    let mut ada = server.again(&ada).await?;
    ada.ask(json!({"type": "leave"}), "left").await?;
    assert_eq!(ada.refusal(daily()).await?, "already_played");
    for id in [saved, id_of(&first)] {
        ada.ask(json!({"type": "resume", "match": id}), "snapshot").await?;
        assert_eq!(give_up(&mut ada).await?, id);
    }
    assert_eq!(ada.refusal(daily()).await?, "already_played");
    assert_eq!(ada.refusal(with(daily(), "game", "siege")).await?, "unknown_game");
    let board = server.web().json("/api/v1/daily/maze").await?;
    assert_eq!(
        board["entries"],
        json!([{"rank": 1, "name": "Ada", "value": 0, "replay": first["match"]}])
    );
    Ok(())
}

#[tokio::test]
async fn a_run_is_secret_until_its_day_is_over_and_unranked_if_it_ends_later() -> Result<()> {
    let mut server = serve_for_a_day().await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    let late = id_of(&brin.ask(daily(), "snapshot").await?);
    let watch = json!({"type": "watch", "match": late});
    assert_eq!(server.spectator().await?.refusal(watch.clone()).await?, "not_allowed");
    ada.ask(daily(), "snapshot").await?;
    let id = id_of(&ada.ask(json!({"type": "resign"}), "ended").await?);
    assert_eq!(server.player("Cato").await?.refusal(watch.clone()).await?, "not_allowed");
    ada.ask(watch, "snapshot").await?;
    brin.ask(json!({"type": "leave"}), "left").await?;

    let mut web = server.web();
    let described = web.json("/openapi.json").await?;
    let routes = described["paths"].as_object().unwrap().keys();
    let parts = routes.filter(|route| route.starts_with("/api/v1/replays/{id}/"));
    let parts: Vec<_> =
        parts.map(|route| route.replace("{id}", &id).replace("/state", "/state?tick=0")).collect();
    assert!(parts.len() >= 3, "{parts:?}");
    for path in &parts {
        assert_eq!(web.get(path).await?.status, 403, "{path}");
    }
    let summary = await_replay(&server, &id).await?;
    assert!(summary["origin"] == "daily" && !summary.to_string().contains("seed"), "{summary}");
    for (query, count) in [("", 0), ("player=Ada", 0), ("game=maze", 0), ("origin=daily", 1)] {
        assert_eq!(listed(&server, query).await?, count, "{query}");
    }
    assert_eq!(web.text("/api/v1/replays.ndjson").await?, "");

    let_two_days_pass(&mut server).await?;
    for path in &parts {
        assert_eq!(web.get(path).await?.status, 200, "{path}");
    }
    assert_eq!(listed(&server, "player=Ada").await?, 1);
    let mut brin = server.again(&brin).await?;
    brin.ask(json!({"type": "resume", "match": late}), "snapshot").await?;
    let day = await_replay(&server, &give_up(&mut brin).await?).await?["day"].take();
    let board = web.json(&format!("/api/v1/daily/maze?date={}", day.as_str().unwrap())).await?;
    assert_eq!([&board["player_count"], &board["entries"][0]["name"]], [&json!(1), &json!("Ada")]);
    brin.ask(daily(), "snapshot").await.map(drop)
}

#[tokio::test]
async fn a_streak_counts_days_in_a_row_and_the_line_to_share_spoils_nothing() -> Result<()> {
    let server = serve_for_a_day().await?;
    let mut ada = Client::named(&server, "Ada").await?;
    for day in [1, 2, 4].map(days_ago) {
        let run =
            format!("INSERT INTO daily_runs SELECT id, '{day}', 'gone', 1, 700, 9 FROM players");
        sql(&server, &run).await?;
    }
    ada.press_for("y", "Your streak is 2.").await?;
    ada.press_for("\r", "Monsters met").await?;
    ada.press_for("q", "Save and leave").await?;
    ada.press_for("y", "0 points, rank 1 of 1, streak 3").await?;
    ada.press("c")?;
    let day = server.web().json("/api/v1/daily/maze").await?["date"].take();
    let line = format!(
        "Tiltyard's daily maze, {}: 0 points, rank 1 of 1, streak 3. http://{}/daily",
        day.as_str().unwrap(),
        server.address
    );
    let copy = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(&line));
    ada.writes(&copy).await?;
    assert_eq!(server.web().json("/api/v1/players/Ada").await?["daily_streak"], 3);
    assert!(server.web().text("/daily").await?.contains("players/Ada"));
    Ok(())
}

#[tokio::test]
async fn a_rank_is_out_of_those_in_its_own_list() -> Result<()> {
    let server = serve_for_a_day().await?;
    for (name, program) in [("Brin", false), ("R1", true), ("R2", true), ("R3", true)] {
        let mut peer =
            Peer::greet(server.address, json!({"name": name, "program": program})).await?;
        peer.ask(daily(), "snapshot").await?;
        give_up(&mut peer).await?;
    }
    let mut unfinished = server.player("Cato").await?;
    unfinished.ask(daily(), "snapshot").await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("y", "Play today's maze").await?;
    ada.press_for("\r", "Monsters met").await?;
    ada.press_for("q", "Save and leave").await?;
    ada.press_for("y", "Your daily maze: 0 points, rank 2 of 2,").await?;
    ada.press_for("\r", "Today: 2 people").await?;
    ada.sees(": 0 points, rank 2 of 2,").await?;
    for (player, count) in [("", 2), ("Ada", 2), ("Cato", 2), ("R1", 3)] {
        let board = server.web().json(&format!("/api/v1/daily/maze?player={player}")).await?;
        assert_eq!(board["player_count"], count, "{player}");
    }
    assert!(server.web().text("/daily").await?.contains(">2 people"));
    Ok(())
}

#[tokio::test]
async fn a_streak_holds_for_whoever_plays_on_each_of_their_own_days() -> Result<()> {
    let server = serve(&[]).await?;
    // At UTC-8: Saturday 11:00, no Sunday, Monday 12:00, Tuesday 19:00 and Wednesday 17:00.
    for time in ["2026-03-07T19:00Z", "2026-03-09T20:00Z", "2026-03-11T03:00Z", "2026-03-12T01:00Z"]
    {
        let (day, at) = (&time[..10], time.parse::<jiff::Timestamp>()?.as_microsecond());
        sql(
            &server,
            &format!(
                "INSERT INTO daily_runs SELECT id, '{day}', 'gone', {at}, 700, 9 FROM players"
            ),
        )
        .await?;
    }
    for (date, streak) in [("09", 1), ("10", 1), ("11", 2), ("12", 3), ("13", 3), ("14", 0)] {
        let path = format!("/api/v1/daily/maze?player=Easy+Bot&date=2026-03-{date}");
        assert_eq!(server.web().json(&path).await?["streak"], streak, "{date}");
    }
    Ok(())
}

#[tokio::test]
async fn a_replay_dated_in_the_future_changes_no_rule_of_the_day() -> Result<()> {
    let server = serve_for_a_day().await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    hall::rated_resignation(&mut ada, &mut brin).await?;
    let future =
        (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * 900)).as_microsecond();
    sql(&server, &format!("INSERT INTO replays SELECT {future}, 'future', summary FROM replays"))
        .await?;

    // With no jump, that is the rating after a second win.
    let second = hall::rated_resignation(&mut ada, &mut brin).await?;
    assert_eq!(second["outcome"]["seats"][0]["rating"]["after"], 1720);
    ada.ask(daily(), "snapshot").await?;
    give_up(&mut ada).await?;
    let board = server.web().json("/api/v1/daily/maze?player=Ada").await?;
    assert_eq!([&board["own"]["rank"], &board["streak"]], [1, 1]);
    for _ in 0..2 {
        raids::flee(&mut ada, "Easy Bot").await?;
        raids::flee(&mut ada, "Easy Bot").await?;
        let today =
            format!("UPDATE raids SET day = '{}' WHERE day = '{}'", days_ago(1), days_ago(0));
        sql(&server, &today).await?;
    }
    assert_eq!(server.web().json("/api/v1/villages/Easy%20Bot").await?["raid_count"], 2);
    Ok(())
}

#[tokio::test]
async fn the_client_finishes_a_run_whose_day_is_over() -> Result<()> {
    let mut server = serve_for_a_day().await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("y", "Play today's maze").await?;
    ada.press_for("\r", "Monsters met").await?;
    ada.press_for("q", "Save and leave").await?;
    ada.press_for("\r", "Daily maze: saved").await?;
    drop(ada);
    let_two_days_pass(&mut server).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("y", ", unranked").await?;
    ada.press_for("f", "Monsters met").await?;
    ada.press_for("q", "Save and leave").await?;
    ada.press_for("y", "this run is not ranked").await.map(drop)
}

#[tokio::test]
async fn it_is_a_dark_maze_of_which_only_the_start_is_sent() -> Result<()> {
    let server = serve_for_a_day().await?;
    let view = server.player("Ada").await?.ask(daily(), "snapshot").await?["view"].take();
    assert_eq!(view["status"]["difficulty"], "dark");
    assert!(view["terrain"].to_string().matches('?').count() > 17 * 17 - 9 * 9);
    let boards = server.web().json("/api/v1/leaderboards/maze/solo").await?;
    assert_eq!(boards["boards"][2]["name"], "dark");
    Ok(())
}
