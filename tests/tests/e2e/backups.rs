//! The daily backups, and a backup on standard output.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use jiff::{Timestamp, ToSpan, tz::TimeZone};

use super::storage::await_health;
use super::*;

/// Stopped, with a replay and no backup yet. From its next start it has the default settings.
async fn hall() -> Result<Server> {
    let mut server = serve_file().await?;
    short_duel(&server, ["Ada", "Brin"]).await?;
    server.terminate().await?;
    server.command = ["env", "-u", "TILTYARD_KEEP_BACKUPS", SERVER].map(String::from).into();
    Ok(server)
}

async fn backup_name(server: &Server, days_ago: i64) -> Result<String> {
    let id: String =
        sqlx::query_scalar("SELECT id FROM server").fetch_one(&mut database(server).await?).await?;
    let day = TimeZone::UTC.to_datetime(Timestamp::now()).date() - days_ago.days();
    Ok(format!("hall-{}-{day}.db", &id[..8]))
}

/// Files in the default folder that are named as the backups of those days.
async fn plant(server: &Server, days_ago: impl IntoIterator<Item = i64>) -> Result<Vec<String>> {
    fs::create_dir_all(server.file("backups"))?;
    let mut names = Vec::new();
    for days in days_ago {
        let name = backup_name(server, days).await?;
        fs::write(server.file("backups").join(&name), "older")?;
        names.push(name);
    }
    Ok(sorted(names))
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}

fn listing(server: &Server, folder: &str) -> Result<Vec<String>> {
    let files = fs::read_dir(server.file(folder))?.flatten();
    Ok(sorted(files.map(|file| file.file_name().to_string_lossy().into()).collect()))
}

async fn await_backup(server: &Server) -> Result<String> {
    eventually("a backup", async || server.log().contains("backed up to ").then_some(())).await?;
    Ok(pty::word_after(&server.log(), "backed up to "))
}

/// What `/healthz` says of it, while the hall stays open.
async fn await_failure(server: &Server) -> Result<String> {
    await_metric(server, "backup_failed", 1.0).await?;
    let health = await_health(server, 200).await?;
    assert_eq!(health["status"], "degraded");
    eventually("the log", async || server.log().contains("daily backup has failed").then_some(()))
        .await?;
    Ok(health["error"]["message"].to_string())
}

async fn assert_restores(backup: &str) -> Result<()> {
    let mut elsewhere = Server::on_file([SERVER])?;
    order(&elsewhere, &["restore", backup]).await?;
    elsewhere.start().await?;
    assert!(elsewhere.web().text("/api/v1/replays.ndjson").await?.contains("Brin"));
    Ok(())
}

#[tokio::test]
async fn by_default_a_day_has_one_backup_which_is_private_and_can_be_restored() -> Result<()> {
    let mut server = hall().await?;
    assert!(!server.file("backups").exists(), "with --keep-backups 0");
    server.start().await?;
    let backup = await_backup(&server).await?;
    let name = backup_name(&server, 0).await?;
    assert_eq!(listing(&server, "backups")?, [&name[..]]);
    for (path, mode) in [(server.file("backups"), 0o700), (backup.clone().into(), 0o600)] {
        assert_eq!(path.metadata()?.permissions().mode() & 0o777, mode);
    }
    assert_restores(&backup).await?;

    server.kill();
    let (bytes, surplus) = (fs::read(&backup)?, plant(&server, [1]).await?);
    server.command.push("--keep-backups=1".into());
    server.start().await?;
    eventually("a deletion", async || {
        (!listing(&server, "backups").ok()?.contains(&surplus[0])).then_some(())
    })
    .await?;
    assert!(fs::read(&backup)? == bytes, "it was made again");
    Ok(())
}

#[tokio::test]
async fn the_last_seven_are_kept_and_only_the_hall_s_own_files_are_deleted() -> Result<()> {
    let mut server = hall().await?;
    plant(&server, [401, 402]).await?;
    // A machine that is seldom on, and once had its clock a year ahead.
    let mut kept = plant(&server, [-365, 1, 2, 30, 31, 90, 400]).await?;
    let old = backup_name(&server, 500).await?;
    let others = [
        "notes.txt".into(),
        "hall-00000000-2020-01-01.db".into(),
        old.replace("hall", "other"),
        old.replace(".db", "T12:00.db"),
        format!("{old}.gz"),
        format!("{old}.mine.partial"),
    ];
    let after_a_crash = ["", "-journal"].map(|it| format!("{old}.5f3a.partial{it}"));
    for name in others.iter().chain(&after_a_crash) {
        fs::write(server.file("backups").join(name), "")?;
    }
    server.start().await?;
    await_backup(&server).await?;
    kept.extend(others);
    kept.push(backup_name(&server, 0).await?);
    assert_eq!(listing(&server, "backups")?, sorted(kept));
    Ok(())
}

#[tokio::test]
async fn a_failure_shows_while_play_goes_on_and_is_tried_again() -> Result<()> {
    let mut server = hall().await?;
    fs::write(server.file("disk"), "not a folder")?;
    server.command.push(format!("--backups={}", server.file("disk/hall").display()));
    server.start().await?;
    assert!(await_failure(&server).await?.contains("Not a directory"));
    fs::remove_file(server.file("disk"))?;
    short_duel(&server, ["Cato", "Dara"]).await?;
    await_metric(&server, "backup_failed", 0.0).await?;
    assert_eq!(await_health(&server, 200).await?["status"], "ok");
    assert_eq!(listing(&server, "disk/hall")?, [backup_name(&server, 0).await?]);
    Ok(())
}

#[tokio::test]
async fn with_no_room_above_the_floor_nothing_is_written_or_deleted() -> Result<()> {
    let mut server = hall().await?;
    let older = plant(&server, 1..=7).await?;
    server.command.push(format!("--free-mb={}", u32::MAX));
    server.start().await?;
    eventually("the log", async || server.log().contains("MB are free").then_some(())).await?;
    assert_eq!(listing(&server, "backups")?, older);
    Ok(())
}

#[tokio::test]
async fn a_copy_that_fails_its_check_does_not_take_the_place_of_an_older_one() -> Result<()> {
    let mut server = hall().await?;
    let older = plant(&server, 1..=7).await?;
    // The index no longer agrees with its table, which the check at a start does not look for.
    let damage = "CREATE TABLE pairs (a, b); INSERT INTO pairs VALUES (1, 2); CREATE INDEX by_a ON pairs (a);
        PRAGMA writable_schema = ON;
        UPDATE sqlite_schema SET sql = 'CREATE INDEX by_a ON pairs (b)' WHERE name = 'by_a'";
    sql(&server, damage).await?;
    server.start().await?;
    assert!(await_failure(&server).await?.contains("the copy is corrupt"));
    eventually("the copy to go", async || {
        (listing(&server, "backups").ok()? == older).then_some(())
    })
    .await?;
    for to in ["-", server.file("copy.db").to_str().unwrap()] {
        assert!(try_order(&server, &["backup", to]).await?.unwrap_err().contains("corrupt"));
    }
    Ok(())
}

#[tokio::test]
async fn the_server_inside_a_client_makes_backups_when_it_is_asked_to() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let listen = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let variables = [("TILTYARD_LISTEN", &*listen), ("TILTYARD_KEEP_BACKUPS", "2")];
    let _client = pty::Client::start(folder.path(), &[], &variables)?;
    eventually("a backup", async || {
        let mut files = fs::read_dir(folder.path().join("tiltyard/backups")).ok()?.flatten();
        files.any(|file| file.path().extension().is_some_and(|it| it == "db")).then_some(())
    })
    .await
}

#[test]
fn a_node_refuses_to_be_asked_for_backups() -> Result<()> {
    for flag in ["--backups=copies", "--keep-backups=3"] {
        let flags = ["--listen=0", "--database=postgres://127.0.0.1:1/hall", flag];
        let output = std::process::Command::new(SERVER).args(flags).output()?;
        assert!(String::from_utf8(output.stderr)?.contains("pg_dump"));
    }
    Ok(())
}

#[tokio::test]
async fn a_backup_goes_to_standard_output_unless_that_is_a_terminal() -> Result<()> {
    let server = serve_file().await?;
    short_duel(&server, ["Ada", "Brin"]).await?;
    let before = listing(&server, "")?;
    let output = server.program().args(["backup", "-"]).current_dir(server.folder()).output()?;
    assert!(output.status.success() && output.stdout.len() % 4096 == 0);
    assert_eq!(listing(&server, "")?, before);
    fs::write(server.file("copy.db"), output.stdout)?;
    assert_restores(server.file("copy.db").to_str().unwrap()).await?;

    let arguments = ["backup", "-", "--database", "hall.db"];
    let mut at_a_terminal = pty::Client::run(SERVER, server.folder(), &arguments, &[])?;
    assert_eq!(at_a_terminal.exit().await?, 1);
    at_a_terminal.sees("is a terminal").await.map(drop)
}
