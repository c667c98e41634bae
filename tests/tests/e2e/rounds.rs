//! Duels that were really played: their rounds, events and habits.

use tiltyard_games::{Catalog, Match};
use tiltyard_protocol::{BotLevel, Seat};
use tiltyard_tests::{Web, seed_played};

use super::answers::insight;
use super::statistics::served;
use super::*;

async fn events(web: &mut Web, query: &str) -> Result<Vec<Value>> {
    let text = web.text(&format!("/api/v1/events.ndjson?{query}")).await?;
    Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

async fn stored(
    server: &Server,
    mode: &str,
    bot: Option<BotLevel>,
    each_tick: impl FnMut(&mut Match),
) -> Result<String> {
    let mode = Catalog::default().find("arena", mode)?;
    Ok(seed_played(&server.database(), mode, Default::default(), bot, each_tick).await?.to_string())
}

/// It is sent on every tick, and accepted when it can be.
fn send(play: &mut Match, seat: u8, command: Value) {
    let _ = play.command_json(Seat(seat), &command.to_string());
}

fn view(play: &Match) -> Value {
    let mut snapshot = Vec::new();
    play.write_snapshot(None, 0, &mut snapshot);
    serde_json::from_slice::<Value>(&snapshot).unwrap()["view"].take()
}

fn pick(class: &str) -> Value {
    let (weapon, armor) = if class == "wizard" { ("staff", "none") } else { ("sword", "chain") };
    json!({"do": "choose", "class": class, "weapon": weapon, "armor": armor})
}

fn resign(play: &mut Match, seat: u8) {
    play.withdraw(Seat(seat), tiltyard_protocol::http::InputKind::Resign).unwrap();
}

#[tokio::test]
async fn a_summary_s_rounds_are_what_its_frames_show() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let mut ids = Vec::new();
    for mode in ["tactical", "feint", "classic"] {
        ids.push(stored(&server, mode, Some(BotLevel::Hard), |_| {}).await?);
    }
    server.start().await?;
    let mut web = server.web();
    for id in ids {
        let (path, replay) =
            (format!("/api/v1/replays/{id}"), web.json(&format!("/api/v1/replays/{id}")).await?);
        let ended = events(&mut web, &format!("mode={}", replay["mode"].as_str().unwrap())).await?;
        let mut ends: Vec<_> = ended
            .iter()
            .filter(|it| it["kind"] == "round_ended")
            .map(|it| (it["tick"].clone(), it["winner"].clone()))
            .collect();
        if replay["mode"] != "tactical" {
            ends.push((replay["ticks"].clone(), replay["outcome"]["winners"][0].clone()));
        }
        assert_eq!(replay["rounds"].as_array().unwrap().len(), ends.len());
        for (round, (tick, winner)) in replay["rounds"].as_array().unwrap().iter().zip(ends) {
            let view = web.json(&format!("{path}/state?tick={tick}")).await?["view"].take();
            assert_eq!([&round["winner"], &round["map"]], [&winner, &view["status"]["map"]]);
            for (seat, own) in round["seats"].as_array().unwrap().iter().enumerate() {
                let entity = view["entities"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .find(|it| it["seat"] == seat)
                    .unwrap();
                assert_eq!(
                    [&own["class"], &own["health"]],
                    [&entity["kind"], &json!(entity["health"].as_i64().unwrap().max(0))]
                );
                let history = view["status"]["history"].as_array().into_iter().flatten();
                let turns: Vec<_> = history
                    .map(|it| json!({"move": it[seat]["move"], "damage": it[seat]["damage"]}))
                    .collect();
                assert_eq!(
                    own["turns"],
                    if replay["mode"] == "feint" { json!(turns) } else { Value::Null }
                );
            }
        }
        assert_verifies(&server, &id).await?;
    }
    sql(&server, r#"UPDATE replays SET summary = replace(summary, '"health":0}', '"health":1}')"#)
        .await?;
    let changed = web.json("/api/v1/replays?mode=tactical").await?["replays"][0]["id"].take();
    assert_eq!(verification(&server, changed.as_str().unwrap()).await?["verified"], false);
    Ok(())
}

#[tokio::test]
async fn events_are_those_of_the_frames_and_a_hit_says_what_dealt_it() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    stored(&server, "feint", Some(BotLevel::Hard), |_| {}).await?;
    let id = stored(&server, "tactical", Some(BotLevel::Hard), |_| {}).await?;
    server.start().await?;
    let (mut web, mut expected) = (server.web(), Vec::new());
    for line in web.text(&format!("/api/v1/replays/{id}/frames")).await?.lines() {
        let frame: Value = serde_json::from_str(line)?;
        for event in frame["events"].as_array().into_iter().flatten() {
            expected.push(with(
                with(event.clone(), "replay", json!(id)),
                "tick",
                frame["tick"].clone(),
            ));
        }
    }
    assert_eq!(events(&mut web, "limit=1").await?, expected);
    assert!(events(&mut web, "").await?.len() > expected.len());
    let hits: Vec<_> = expected.iter().filter(|it| it["kind"] == "hit").collect();
    assert!(hits.len() > 3);
    for hit in hits {
        let means = if hit["deed"] == "blow" { &hit["weapon"] } else { &hit["deed"] };
        let told = format!("'s {} hits", means.as_str().unwrap().replace('_', " "));
        assert!(hit["text"].as_str().unwrap().to_lowercase().contains(&told), "{hit}");
    }
    // The events of a daily run are secret while its day is open, even where it is listed.
    let open = format!(r#""day":"{}","rated""#, jiff::Timestamp::now().strftime("%F"));
    sql(&server, &format!(r#"UPDATE replays SET summary = replace(summary, '"rated"', '{open}')"#))
        .await?;
    assert_eq!(web.json("/api/v1/replays").await?["total"], 2);
    assert_eq!(events(&mut web, "").await?, [Value::Null; 0]);
    Ok(())
}

#[tokio::test]
async fn a_tactical_duel_counts_by_its_rounds_and_one_given_up_unfought_counts_for_nobody()
-> Result<()> {
    let mut server = Server::new([SERVER])?;
    // Nobody moves, so the fire or the count of attacks ends each round. The third is given up at once.
    stored(&server, "tactical", None, |play| {
        let status = view(play)["status"].take();
        let round = status["round"].as_u64().unwrap();
        for seat in 0..2 {
            send(
                play,
                seat,
                pick(if round == 1 || (round, seat) == (3, 1) { "fighter" } else { "wizard" }),
            );
        }
        match round {
            3 if status["phase"] == "battle" => resign(play, 1),
            _ => send(play, round as u8 - 1, json!({"do": "attack"})),
        }
    })
    .await?;
    for mode in ["feint", "classic"] {
        stored(&server, mode, None, |play| {
            for seat in 0..2 {
                send(
                    play,
                    seat,
                    if mode == "feint" {
                        pick("fighter")
                    } else {
                        json!({"do": "choose", "class": "fighter"})
                    },
                );
            }
            if play.tick().0 == 10 {
                resign(play, 1);
            }
        })
        .await?;
    }
    server.start().await?;
    let mut web = server.web();
    let counts = served(&mut web, "").await?;
    let expected = [
        "classic",
        "feint",
        "tactical",
        "tactical fighter",
        "tactical fighter fighter",
        "tactical fighter sword chain",
        "tactical wizard",
        "tactical wizard staff none",
        "tactical wizard wizard",
    ];
    assert_eq!(Vec::from_iter(counts.keys()), expected);
    assert_eq!(
        [counts["tactical fighter"], counts["tactical wizard"]].map(|it| it.iter().sum::<u64>()),
        [2, 2]
    );
    assert!(insight(&mut web, "as=wizard", &["against"]).await?.keys().eq([&["wizard"]]));
    for (query, total) in
        [("as=wizard&against=fighter&result=win", 1), ("as=wizard&against=fighter&result=loss", 0)]
    {
        assert_eq!(web.json(&format!("/api/v1/replays?{query}")).await?["total"], total, "{query}");
    }
    Ok(())
}

#[tokio::test]
async fn a_profile_tells_habits_that_lead_to_their_insights() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    for _ in 0..3 {
        stored(&server, "feint", None, |play| {
            let turn = view(play)["status"]["turn"].as_u64().unwrap();
            for (seat, chosen) in
                [(0, if turn % 2 == 1 { "strike" } else { "guard" }), (1, "feint")]
            {
                send(play, seat, pick("fighter"));
                send(play, seat, json!({"do": "play", "move": chosen}));
            }
            if turn == 5 {
                resign(play, 1);
            }
        })
        .await?;
    }
    server.start().await?;
    server.player("Seat 0").await?;
    let mut web = server.web();
    let habits = web.json("/api/v1/players/seat%200").await?["habits"].take();
    let told =
        Vec::from_iter(habits.as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()));
    let expected = [
        "Plays fighter, sword, chain in 3 of 3 rounds, and wins 3",
        "Opens with strike in 3 of 3 duels",
        "After strike, plays guard 6 times in 6",
        "After guard, plays strike 3 times in 3",
    ];
    assert_eq!(told, expected);
    let rows =
        web.json(&format!("/api/v1/insights?{}", habits[2]["query"].as_str().unwrap())).await?;
    assert_eq!(
        (&rows["unit"], &rows["rows"][1]["key"]),
        (&json!("turns"), &json!({"previous_move": "strike", "move": "guard"}))
    );
    assert_eq!([&rows["rows"][0]["wins"], &rows["rows"][1]["losses"]], [3, 6]);
    assert!(web.text("/players/Seat%200").await?.contains(expected[1]));
    Ok(())
}
