//! What each release stored, checked in as it left it. All of it must still open.
//!
//! Each release adds its folder, as `docs/checks.md` says. `NAME.sql` is `NAME.db` as that release
//! imported it to PostgreSQL.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tiltyard_games::{Catalog, Dice, Mode};

use super::hall::{both_act, quick_match};
use super::pty::Client;
use super::*;

const PASSWORD: &str = "a fixture's password";

pub(super) fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/releases")
}

pub(super) fn folders() -> Result<Vec<PathBuf>> {
    let folders: Vec<_> = fs::read_dir(releases())?.flatten().map(|entry| entry.path()).collect();
    assert!(!folders.is_empty());
    Ok(folders)
}

/// This version's folder, if it lacks the file and recording is asked for.
pub(super) fn to_record(file: &str) -> Option<PathBuf> {
    let folder = releases().join(env!("CARGO_PKG_VERSION"));
    let wanted = std::env::var_os("RECORD").is_some() && !folder.join(file).exists();
    (wanted && fs::create_dir_all(&folder).is_ok()).then_some(folder)
}

/// A node is given the release's own dump of the file, if there is one, in place of an import.
pub(super) fn prefer_dump(server: &Server, file: &Path) -> Result<()> {
    let Some(urls) = &server.urls else { return Ok(()) };
    let dump = file.with_extension("sql");
    let name = dump.file_name().unwrap().to_string_lossy();
    if to_record(&name).is_some_and(|folder| dump.starts_with(folder)) {
        succeed(server.program().arg("import").arg(server.database()))?;
        succeed(Command::new("pg_dump").args(["--no-owner", &urls.database(), "-f"]).arg(dump))?;
    } else if dump.exists() {
        succeed(urls.psql().args(["-v", "ON_ERROR_STOP=1", "-o", "/dev/null", "-f"]).arg(dump))?;
    } else {
        return Ok(());
    }
    fs::remove_file(server.database())?;
    Ok(())
}

pub(super) fn back_up(server: &Server, copy: &Path) -> Result<()> {
    succeed(Command::new(SERVER).arg("backup").arg(copy).arg("--database").arg(server.database()))
}

fn succeed(command: &mut Command) -> Result<()> {
    assert!(command.status()?.success(), "{command:?}");
    Ok(())
}

async fn with_password(server: &Server, name: &str) -> Result<Peer> {
    Peer::greet(server.address, json!({"name": name, "password": PASSWORD})).await
}

#[tokio::test]
async fn names_ratings_saves_running_matches_and_client_files_outlast_their_release() -> Result<()>
{
    if let Some(folder) = to_record("hall.db") {
        record(&folder).await?;
    }
    for folder in folders()? {
        let mut server = Server::new([SERVER])?;
        succeed(Command::new("cp").arg("-R").arg(folder.join(".")).arg(server.folder()))?;
        server.start().await?;
        let page = server.web().json("/api/v1/players/Ada").await?;
        assert_eq!(page["ratings"][0]["rating"], 1662);

        let mut ada = with_password(&server, "Ada").await?;
        let resume = json!({"type": "resume", "match": ada.welcome["parked"][0]["match"]});
        assert_eq!(ada.ask(resume, "snapshot").await?["last_seq"], 5);
        let duel = with_password(&server, "Brin").await?.expect("snapshot").await?;
        assert_eq!(duel["view"]["entities"][0]["kind"], "wizard");

        let mut dara =
            Client::start(server.folder(), &["--server", &server.address.to_string()], &[])?;
        assert!(dara.sees("Dara").await?.is_ascii());
        // The config has moved the key for replays.
        dara.press_for("x", "Ada beat Brin").await?;
        let viewer = Client::start(server.folder(), &["replay", "replay.ndjson"], &[])?;
        viewer.sees("seek").await?;
    }
    Ok(())
}

async fn record(folder: &Path) -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    for peer in [&mut ada, &mut brin] {
        peer.ask(json!({"type": "set_password", "password": PASSWORD}), "password_set").await?;
    }
    let rated = quick_match(&mut ada, &mut brin).await?;
    both_act(&mut ada, &mut brin).await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;

    ada.ask(table("maze/solo"), "snapshot").await?;
    ada.send(json!({"type": "command", "seq": 5, "command": {"do": "move", "direction": "up"}}))
        .await?;
    ada.ask(json!({"type": "leave"}), "left").await?;

    let mut cato = server.player("Cato").await?;
    brin.host(&mut cato, table("arena/classic")).await?;
    brin.command(json!({"do": "choose", "class": "wizard"})).await?;
    let journaled = "SELECT count(*) FROM journal WHERE instr(CAST(entries AS TEXT), 'wizard')";
    await_count(&server, journaled, 1).await?;

    let mut dara = Client::named(&server, "Dara").await?;
    dara.press_for("//mute Cato\r", "is muted").await?;
    dara.press("\x03")?;
    dara.exit().await?;

    succeed(Command::new("cp").arg("-R").arg(server.file("tiltyard")).arg(folder))?;
    fs::write(folder.join("tiltyard/config.toml"), "ascii = true\n\n[keys]\nr = \"x\"\n")?;
    let frames = server.web().text(&format!("/api/v1/replays/{rated}/frames")).await?;
    fs::write(folder.join("replay.ndjson"), frames)?;
    back_up(&server, &folder.join("hall.db"))
}

#[tokio::test]
async fn every_match_that_a_release_stored_resumes_and_every_replay_verifies() -> Result<()> {
    if let Some(folder) = to_record("unfinished.db") {
        record_unfinished(&folder).await?;
    }
    for folder in folders()? {
        let seen: Value = serde_json::from_slice(&fs::read(folder.join("unfinished.json"))?)?;
        let mut compared = 0;
        for file in ["hall.db", "unfinished.db"].into_iter().filter(|it| to_record(it).is_none()) {
            let mut server = Server::new([SERVER])?;
            fs::copy(folder.join(file), server.database())?;
            let stored = "SELECT id, charter ->> '$.players[0].name' FROM unfinished";
            let stored: Vec<(String, String)> =
                sqlx::query_as(stored).fetch_all(&mut database(&server).await?).await?;
            assert!(!stored.is_empty());
            prefer_dump(&server, &folder.join(file))?;
            server.start().await?;
            for (id, name) in &stored {
                let mut player = with_password(&server, name).await?;
                if player.welcome["playing"].is_null() {
                    player.send(json!({"type": "resume", "match": id})).await?;
                }
                let snapshot = player.expect("snapshot").await?;
                assert_eq!(id_of(&snapshot), *id);
                if let Some(then) = seen.get(id).and_then(Value::as_object) {
                    then.iter()
                        .for_each(|(field, value)| assert_eq!(snapshot[field], *value, "{name}"));
                    compared += 1;
                }
                player.send(json!({"type": "resign"})).await?;
                // A siege goes on until both have left it.
                if snapshot["game"] == "siege" && snapshot["players"][1]["name"] == partner(name) {
                    with_password(&server, &partner(name))
                        .await?
                        .send(json!({"type": "resign"}))
                        .await?;
                }
                assert_eq!(await_replay(&server, id).await?["outcome"]["reason"], "resigned");
            }
            for summary in server.web().text("/api/v1/replays.ndjson").await?.lines() {
                let summary: Value = serde_json::from_str(summary)?;
                assert_verifies(&server, summary["id"].as_str().unwrap()).await?;
            }
        }
        assert_eq!(compared, seen.as_object().unwrap().len());
    }
    Ok(())
}

fn partner(name: &str) -> String {
    format!("{name} 2")
}

/// Each mode in mid-play, parked and running, and what its player saw of it last.
async fn record_unfinished(folder: &Path) -> Result<()> {
    let mut server = serve(&[]).await?;
    // All at once, or the first would be forfeit before the last was played.
    let (catalog, mut plays) = (Catalog::default(), Vec::new());
    for (number, mode) in catalog.modes().iter().enumerate() {
        plays.push(play_a_little(&server, *mode, number, false));
        if mode.seats().contains(&2) {
            plays.push(play_a_little(&server, *mode, number, true));
        }
    }
    let players = futures_util::future::try_join_all(plays).await?;
    server.terminate().await?;
    back_up(&server, &folder.join("unfinished.db"))?;
    server.start().await?;
    let mut seen = json!({});
    for (player, id) in players {
        let mut player = server.again(&player).await?;
        if player.welcome["playing"].is_null() {
            player.send(json!({"type": "resume", "match": id})).await?;
        }
        let snapshot = player.expect("snapshot").await?;
        seen[id] = ["tick", "last_seq", "log", "view"]
            .map(|f| (f, snapshot[f].clone()))
            .into_iter()
            .collect();
    }
    Ok(fs::write(folder.join("unfinished.json"), seen.to_string() + "\n")?)
}

/// Sends commands at random for some seconds, against a bot or with a partner, and then leaves.
async fn play_a_little(
    server: &Server,
    mode: Mode,
    number: usize,
    with_partner: bool,
) -> Result<(Peer, String)> {
    let name = format!("{} {number}", if with_partner { "Running" } else { "Parked" });
    let (mut peers, create) = (Vec::new(), table(&mode.to_string()));
    for name in [name.clone(), partner(&name)].into_iter().take(1 + usize::from(with_partner)) {
        let mut peer = server.player(&name).await?;
        peer.ask(json!({"type": "set_password", "password": PASSWORD}), "password_set").await?;
        peers.push(peer);
    }
    let snapshot = match &mut peers[..] {
        [host, guest] => host.host(guest, create).await?,
        alone if mode.seats().contains(&2) => {
            alone[0].ask(with(create, "bot", "easy"), "snapshot").await?
        }
        alone => alone[0].ask(create, "snapshot").await?,
    };
    let (commands, mut dice) = (mode.samples().1, Dice::new(1.into(), 0));
    for seq in 1..=if mode.is_real_time() { 150 } else { 25 } {
        for peer in &mut peers {
            peer.send(json!({"type": "command", "seq": seq, "command": dice.pick(&commands)}))
                .await?;
        }
        tokio::time::sleep(tiltyard_protocol::Tick::LENGTH).await;
    }
    let mut player = peers.swap_remove(0);
    player.socket.close(None).await?;
    Ok((player, id_of(&snapshot)))
}
