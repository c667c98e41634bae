//! Checked-in databases with a replay of each mode under each version of its rules. They must play
//! and verify under every later release.
//!
//! After raising a rules version, add that version's replays: `RECORD=1 cargo test fixtures`.

use std::path::{Path, PathBuf};

use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::{Object, Tick};
use tiltyard_screens::Playback;

use super::*;

/// Never replace one of these: each stands for what a release stored.
pub(super) fn databases() -> Result<Vec<PathBuf>> {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures"))?;
    Ok(files
        .flatten()
        .map(|file| file.path())
        .filter(|path| path.extension() == Some("db".as_ref()))
        .collect())
}

/// Serves a copy, and gives each replay's inputs, which name its mode and rules version.
async fn open(database: &Path, command: &[&str]) -> Result<(Server, Vec<Value>)> {
    let mut server = Server::new(command)?;
    std::fs::copy(database, server.database())?;
    server.start().await?;
    let (mut web, mut replays) = (server.web(), Vec::new());
    for summary in web.json("/api/v1/replays").await?["replays"].as_array().unwrap() {
        replays.push(
            web.json(&format!("/api/v1/replays/{}/inputs", summary["id"].as_str().unwrap()))
                .await?,
        );
    }
    Ok((server, replays))
}

/// Each version of each mode, and each option that brings rules of its own.
fn to_cover() -> Vec<(Mode, Object)> {
    let catalog = Catalog::default();
    let versions = |mode: Mode| (1..).map_while(move |version| mode.under_rules(version));
    let plain = catalog.modes().iter().copied().flat_map(versions).map(|it| (it, Object::new()));
    let options = [
        ("arena", "tactical", json!({"lesson": true})),
        ("maze", "solo", json!({"difficulty": "dark"})),
        ("maze", "race", json!({"difficulty": "dark"})),
        ("quest", "solo", json!({"class": "wizard"})),
        ("siege", "campaign", json!({"level": 1, "split_army": true})),
    ];
    let levels = (4..=9).map(|level| ("siege", "campaign", json!({ "level": level })));
    let options = options.into_iter().chain(levels).map(|(game, mode, options)| {
        (catalog.find(game, mode).unwrap(), serde_json::from_value(options).unwrap())
    });
    plain.chain(options).collect()
}

fn was_played_under(replay: &Value, (mode, options): &(Mode, Object)) -> bool {
    replay["options"] == json!(options)
        && replay["game"] == mode.game()
        && replay["mode"] == mode.name()
        && replay["rules_version"] == mode.rules_version()
}

#[tokio::test]
async fn a_games_frames_do_not_change_unless_its_rules_version_is_raised() -> Result<()> {
    let mut uncovered = to_cover();
    for database in databases()? {
        let (server, replays) = open(&database, &[SERVER]).await?;
        for replay in &replays {
            let verdict = verification(&server, replay["id"].as_str().unwrap()).await?;
            assert_eq!(
                verdict["verified"], true,
                "{}/{} changed: keep this version as it was, and make the change in a new one",
                replay["game"], replay["mode"]
            );
            uncovered.retain(|mode| !was_played_under(replay, mode));
        }
    }
    if std::env::var_os("RECORD").is_some() && !uncovered.is_empty() {
        return record(&uncovered).await;
    }
    let uncovered: Vec<_> =
        uncovered.iter().map(|(mode, it)| format!("{mode} {}", json!(it))).collect();
    assert!(uncovered.is_empty(), "a version of the rules has no fixture in {uncovered:?}");
    Ok(())
}

#[tokio::test]
async fn every_fixture_verifies_plays_and_seeks_after_its_rules_version_is_raised() -> Result<()> {
    let mut played = 0;
    for database in databases()? {
        let (server, replays) = open(&database, &["env", "REVISED=1", SERVER]).await?;
        let mut web = server.web();
        for replay in &replays {
            let id = replay["id"].as_str().unwrap();
            assert_verifies(&server, id).await?;
            let playback =
                Playback::parse(web.text(&format!("/api/v1/replays/{id}/frames")).await?)
                    .map_err(anyhow::Error::msg)?;
            for tick in [3, 0, 1, 2].map(|thirds| playback.last_tick().0 * thirds / 3) {
                let state = web.json(&format!("/api/v1/replays/{id}/state?tick={tick}")).await?;
                let expected = playback.state_at(Tick(tick));
                assert_eq!(
                    (&state["view"], &state["log"]),
                    (&json!(expected.view), &json!(expected.log))
                );
            }
            let mut client = pty::Client::start(
                server.folder(),
                &["--server", &server.address.to_string(), "replay", id],
                &[],
            )?;
            client.sees("seek").await?;
            let end = if replay["game"] == "quest" { "duels won" } else { "MATCH OVER" };
            client.press_for("\x1b[F", end).await?;
            played += 1;
        }
    }
    assert!(played >= Catalog::default().modes().len());
    Ok(())
}

async fn record(modes: &[(Mode, Object)]) -> Result<()> {
    let server = Server::new([SERVER])?;
    for (mode, options) in modes {
        let level = tiltyard_protocol::BotLevel::Hard;
        tiltyard_tests::seed_played(
            &server.database(),
            *mode,
            options.clone(),
            Some(level),
            |_| {},
        )
        .await?;
    }
    let name = format!("fixtures/{}.db", jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M"));
    let copy = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    assert!(
        std::process::Command::new(SERVER)
            .arg("backup")
            .arg(copy)
            .arg("--database")
            .arg(server.database())
            .status()?
            .success()
    );
    Ok(())
}
