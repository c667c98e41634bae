//! The disk fails, or the file is not what it should be.

use std::fs;
use std::process::Command;

use futures_util::future::try_join_all;
use http_body_util::BodyExt;
use tiltyard_tests::made_up_replays;

use super::*;

pub(super) async fn await_health(server: &Server, status: u16) -> Result<Value> {
    let mut web = server.web();
    eventually("/healthz", async || {
        Some(web.get("/healthz").await.ok().filter(|reply| reply.status == status)?.json())
    })
    .await
}

/// Plays on and ends a match while the disk fails, and gives what `/healthz` said of it.
async fn outlast(
    server: &Server,
    [ada, brin]: [&mut Peer; 2],
    id: &str,
    mend: impl AsyncFnOnce() -> Result<()>,
) -> Result<String> {
    ada.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    let health = await_health(server, 503).await?;
    ada.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    ada.command(json!({"do": "win"})).await?;
    assert_eq!(
        ada.refusal(json!({"type": "command", "command": {"do": "count"}})).await?,
        "wrong_phase"
    );
    // The answer to this comes before any `ended`, so none was sent.
    ada.send(json!({"type": "chat", "text": "still here"})).await?;
    assert_eq!(ada.until(|message| message["type"] != "frame").await?["type"], "chat");
    assert_eq!(server.web().get(&format!("/api/v1/replays/{id}")).await?.status, 404);
    assert!(server.web().metric("journal_lag_seconds").await? > 0.0);
    brin.ask(json!({"type": "resign"}), "left").await?;
    mend().await?;
    assert_eq!(ada.expect("ended").await?["outcome"]["winners"], json!([0]));
    await_health(server, 200).await?;
    assert_verifies(server, id).await?;
    Ok(health["error"]["message"].to_string())
}

#[tokio::test]
async fn play_outlasts_a_locked_database() -> Result<()> {
    let server = serve_file().await?;
    let (mut ada, mut brin, id) = ada_and_brin(&server, "test/faulty").await?;
    let mut other_program = database(&server).await?;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut other_program).await?;
    let unlock = async || Ok(sqlx::Connection::close(other_program).await?);
    assert!(outlast(&server, [&mut ada, &mut brin], &id, unlock).await?.contains("locked"));
    Ok(())
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn play_outlasts_a_full_disk() -> Result<()> {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let server = serve_file().await?;
    let (mut ada, mut brin, id) = ada_and_brin(&server, "test/faulty").await?;
    let pid = Pid::from_raw(server.pid().cast_signed());
    let limit_files =
        |current| Ok(prlimit(pid, Resource::Fsize, Rlimit { current, maximum: None }).map(drop)?);
    limit_files(Some(0))?;
    let mut newcomer = Peer::connect(server.address).await?;
    newcomer.hello(json!({"name": "Cato"})).await?;
    assert_eq!(newcomer.expect("error").await?["code"], "storage_failed");
    assert!(
        outlast(&server, [&mut ada, &mut brin], &id, async || limit_files(None))
            .await?
            .contains("disk")
    );
    server.player("Cato").await.map(drop)
}

#[tokio::test]
async fn below_the_floor_of_free_space_running_matches_end_and_none_begins() -> Result<()> {
    let mut server = serve_file().await?;
    let (ada, brin, id) = ada_and_brin(&server, "test/faulty").await?;
    server.terminate().await?;
    server.command.push(format!("--free-mb={}", u32::MAX));
    server.start().await?;
    assert!(await_health(&server, 503).await?["error"].to_string().contains("nearly full"));
    let (mut ada, _brin) = (server.again(&ada).await?, server.again(&brin).await?);
    ada.ask(json!({"type": "resign"}), "ended").await?;
    for request in
        [table("maze/solo"), queue("arena/feint"), json!({"type": "daily", "game": "maze"})]
    {
        assert_eq!(ada.refusal(request).await?, "storage_failed");
    }
    assert_eq!(count(&server, "SELECT count(*) FROM daily_runs").await?, 0);
    assert_verifies(&server, &id).await
}

async fn assert_refused_untouched(server: &mut Server, cause: &str) -> Result<()> {
    let before = fs::read(server.database())?;
    let error = server.start().await.unwrap_err().to_string();
    assert!(error.contains(cause) && error.contains("hall.db"), "{error}");
    assert!(fs::read(server.database())? == before, "the file was changed");
    Ok(())
}

#[tokio::test]
async fn a_newer_corrupt_or_foreign_database_is_refused_and_left_untouched() -> Result<()> {
    let mut server = serve_file().await?;
    short_duel(&server, ["Ada", "Brin"]).await?;
    server.terminate().await?;
    let sound = fs::read(server.database())?;
    let mut damaged = sound.clone();
    damaged[3 * 4096..6 * 4096].fill(0x5a);
    for bytes in [
        &damaged[..],
        &sound[..sound.len() / 2],
        b"not a database, though longer than its header would be",
    ] {
        fs::write(server.database(), bytes)?;
        assert_refused_untouched(&mut server, "corrupt").await?;
    }
    fs::write(server.database(), sound)?;
    sql(&server, "INSERT INTO _sqlx_migrations VALUES (999, 'later', 0, 1, x'00', 0)").await?;
    assert_refused_untouched(&mut server, "newer version").await?;
    fs::remove_file(server.database())?;
    sql(&server, "CREATE TABLE recipes (name)").await?;
    assert_refused_untouched(&mut server, "another program").await
}

#[tokio::test]
async fn a_database_in_use_or_out_of_reach_is_refused() -> Result<()> {
    let first = serve_file().await?;
    for (path, cause) in [
        (first.database(), "another server is using it"),
        (first.file("log/hall.db"), "cannot be written"),
        (first.folder().to_owned(), "it is a folder"),
    ] {
        let second =
            Command::new(SERVER).args(["--listen", "0"]).env("TILTYARD_DATABASE", path).output()?;
        assert!(
            !second.status.success() && String::from_utf8(second.stderr)?.contains(cause),
            "{cause}"
        );
    }
    short_duel(&first, ["Ada", "Brin"]).await.map(drop)
}

#[tokio::test]
async fn a_backup_under_load_restores_whole() -> Result<()> {
    let server = serve_file().await?;
    let finished = short_duel(&server, ["Ada", "Brin"]).await?;
    let (cato, _dara, running) = pair(&server, ["Cato", "Dara"], table("arena/tactical")).await?;
    let mut restored = Server::on_file([SERVER])?;
    let backup = || {
        tokio::process::Command::new(SERVER)
            .arg("backup")
            .arg(restored.database())
            .arg("--database")
            .arg(server.database())
            .output()
    };
    let names: Vec<_> = (0..10).map(|n| [format!("A{n}"), format!("B{n}")]).collect();
    let load = try_join_all(names.iter().map(|[a, b]| short_duel(&server, [a, b])));
    let (output, load) = tokio::join!(backup(), load);
    assert!(output?.status.success() && load?.len() == 10);
    assert!(String::from_utf8(backup().await?.stderr)?.contains("exists already"));
    restored.start().await?;
    assert_verifies(&restored, &finished).await?;
    assert_eq!(id_of(&restored.again(&cato).await?.expect("snapshot").await?), running);
    Ok(())
}

#[tokio::test]
async fn two_hundred_matches_that_end_during_a_long_export_are_all_stored() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    // Padding makes the export larger than the sockets' buffers, so that it really waits.
    let padded = made_up_replays(1500, 50, 1).map(|mut replay| {
        replay.outcome.seats[0].details.insert("padding".into(), "x".repeat(12_000).into());
        replay
    });
    tiltyard_tests::seed(&server.database(), padded).await?;
    server.start().await?;
    let mut web = server.web();
    let export = web.begin("GET", "/api/v1/replays.ndjson?until=2026-01-02", &[]).await?;
    let mut players = Vec::new();
    for number in 0..200 {
        players.push(server.player(&format!("P{number}")).await?);
    }
    let play = players.iter_mut().map(async |player| {
        player.ask(table("test/faulty"), "snapshot").await?;
        player.ask(json!({"type": "command", "command": {"do": "win"}}), "ended").await
    });
    try_join_all(play).await?;
    assert_eq!(server.web().text("/api/v1/replays.ndjson?game=test").await?.lines().count(), 200);
    let exported = export.into_body().collect().await?.to_bytes();
    assert_eq!(exported.iter().filter(|&&byte| byte == b'\n').count(), 1500);
    Ok(())
}

#[tokio::test]
async fn retention_deletes_old_replays_whole_and_keeps_the_records() -> Result<()> {
    let mut server = Server::new([SERVER, "--keep-replays", "120"])?;
    tiltyard_tests::seed(&server.database(), made_up_replays(300, 3, 1)).await?;
    server.start().await?;
    let mut web = server.web();
    eventually("pruning", async || {
        (web.text("/api/v1/replays.ndjson").await.ok()?.lines().count() == 120).then_some(())
    })
    .await?;
    let recent = short_duel(&server, ["Ada", "Brin"]).await?;
    server.terminate().await?;
    server.command.extend(["--keep-days".into(), "1".into()]);
    server.start().await?;
    await_count(&server, "SELECT count(DISTINCT ended_at) FROM sides", 1).await?;
    assert_ne!(server.web().json("/api/v1/players/Zo%C3%AB%200").await?["records"], json!([]));
    let best = server.web().json("/api/v1/leaderboards/maze/solo").await?["boards"][0]["entries"]
        [0]
    .take();
    assert!(best["value"].is_i64() && best["replay"].is_null(), "{best}");
    assert_verifies(&server, &recent).await
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_stop_that_cannot_save_exits_1_and_says_so() -> Result<()> {
    let mut server = serve_file().await?;
    let (mut ada, _brin, _) = ada_and_brin(&server, "test/faulty").await?;
    // The log is far smaller than this, and the database's own is past it.
    let limit = rustix::process::Rlimit { current: Some(8192), maximum: None };
    let pid = rustix::process::Pid::from_raw(server.pid().cast_signed());
    rustix::process::prlimit(pid, rustix::process::Resource::Fsize, limit)?;
    ada.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    assert_eq!(server.terminate().await?.code(), Some(1));
    assert!(server.log().contains("tiltyard-server: the last moves could not be saved"));
    Ok(())
}

#[tokio::test]
async fn with_the_clock_set_back_the_newest_replay_is_still_the_one_kept() -> Result<()> {
    let mut server = Server::new([SERVER])?;
    let ahead = made_up_replays(3, 3, 1).map(|mut replay| {
        replay.ended_at += jiff::SignedDuration::from_hours(24 * 365 * 100);
        replay
    });
    tiltyard_tests::seed(&server.database(), ahead).await?;
    server.start().await?;
    let newest = short_duel(&server, ["Ada", "Brin"]).await?;
    server.terminate().await?;
    server.command.extend(["--keep-replays".into(), "1".into()]);
    server.start().await?;
    let mut web = server.web();
    let one = async || {
        web.text("/api/v1/replays.ndjson").await.ok().filter(|all| all.lines().count() == 1)
    };
    assert!(eventually("pruning", one).await?.contains(&newest));
    Ok(())
}
