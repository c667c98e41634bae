//! What each release stored besides replays, checked in as it left it. All of it must still open.
//!
//! After a release that changes a stored format, add its folder: `RECORD=1 cargo test releases`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::hall::{both_act, quick_match};
use super::pty::Client;
use super::*;

const PASSWORD: &str = "a fixture's password";

fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/releases")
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
    let current = releases().join(env!("CARGO_PKG_VERSION"));
    if std::env::var_os("RECORD").is_some() && !current.exists() {
        record(&current).await?;
    }
    let folders: Vec<_> = fs::read_dir(releases())?.flatten().map(|entry| entry.path()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let mut server = Server::new([SERVER, "--parked-days", "100000"])?;
        succeed(Command::new("cp").arg("-R").arg(folder.join(".")).arg(server.folder()))?;
        server.start().await?;
        let page = server.web().json("/api/v1/players/Ada").await?;
        assert_eq!(page["ratings"][0]["rating"], 1662);

        // A match whose rules have changed since is aborted, which is also a way of opening it.
        let is_aborted = |message: &Value| message["outcome"]["reason"] == "aborted";
        let opens = |message: &Value| message["type"] == "snapshot" || is_aborted(message);
        let mut ada = with_password(&server, "Ada").await?;
        ada.send(json!({"type": "resume", "match": ada.welcome["parked"][0]["match"]})).await?;
        let maze = ada.until(opens).await?;
        assert!(maze["last_seq"] == 5 || is_aborted(&maze), "{maze}");
        let mut brin = with_password(&server, "Brin").await?;
        if brin.welcome["playing"].is_null() {
            let last = server.web().json("/api/v1/replays?player=Brin&mode=classic").await?;
            assert!(is_aborted(&last["replays"][0]), "{last}");
        } else {
            let duel = brin.until(opens).await?;
            assert!(duel["view"]["entities"][0]["kind"] == "wizard" || is_aborted(&duel), "{duel}");
        }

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
    let mut db = database(&server).await?;
    let journaled = "SELECT 1 FROM journal WHERE instr(CAST(entries AS TEXT), 'wizard')";
    eventually("the journal", async || sqlx::query(journaled).fetch_one(&mut db).await.ok())
        .await?;

    let mut dara = Client::named(&server, "Dara").await?;
    dara.press_for("/mute Cato\r", "is muted").await?;
    dara.press("\x03")?;
    dara.exit().await?;

    fs::create_dir_all(folder)?;
    succeed(Command::new("cp").arg("-R").arg(server.file("tiltyard")).arg(folder))?;
    fs::write(folder.join("tiltyard/config.toml"), "ascii = true\n\n[keys]\nr = \"x\"\n")?;
    let frames = server.web().text(&format!("/api/v1/replays/{rated}/frames")).await?;
    fs::write(folder.join("replay.ndjson"), frames)?;
    let mut backup = Command::new(SERVER);
    succeed(
        backup.arg("backup").arg(folder.join("hall.db")).arg("--database").arg(server.database()),
    )
}
