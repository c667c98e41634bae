//! The database's file: who may read it, putting a backup back, and losing it under the server.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::storage::await_health;
use super::*;

/// An error holds what the program said.
fn run(server: &Server, command: &str, file: impl AsRef<Path>, input: Stdio) -> Result<String> {
    let mut program = Command::new(SERVER);
    program.arg(command).arg(file.as_ref()).arg("--database").arg(server.database());
    let output = program.stdin(input).output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8(output.stderr)?);
    Ok(String::from_utf8(output.stdout)?)
}

fn back_up(server: &Server) -> Result<PathBuf> {
    run(server, "backup", server.file("copy.db"), Stdio::null()).map(|_| server.file("copy.db"))
}

fn restore(server: &Server, file: impl AsRef<Path>) -> Result<String> {
    run(server, "restore", file, Stdio::null())
}

async fn replays(server: &mut Server) -> Result<usize> {
    server.start().await?;
    let count = server.web().text("/api/v1/replays.ndjson").await?.lines().count();
    server.kill();
    Ok(count)
}

#[tokio::test]
async fn a_backup_is_restored_from_a_file_or_a_pipe_and_what_it_replaces_is_kept() -> Result<()> {
    let mut server = serve_file().await?;
    short_duel(&server, ["Ada", "Brin"]).await?;
    let copy = back_up(&server)?;
    short_duel(&server, ["Cato", "Dara"]).await?;
    assert!(
        restore(&server, &copy).unwrap_err().to_string().contains("another server is using it")
    );
    server.kill();
    let replaced = pty::word_after(&restore(&server, &copy)?, "is now ");
    assert_eq!(replays(&mut server).await?, 1);
    restore(&server, replaced)?;
    assert_eq!(replays(&mut server).await?, 2);
    run(&server, "restore", "-", File::open(&copy)?.into())?;
    assert_eq!(replays(&mut server).await?, 1);

    let whole = fs::read(&copy)?;
    for (bytes, cause) in
        [(&whole[..0], "empty"), (&whole[..20_000], "corrupt"), (&whole[1..], "corrupt")]
    {
        fs::write(&copy, bytes)?;
        assert!(restore(&server, &copy).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(replays(&mut server).await?, 1);
    Ok(())
}

#[tokio::test]
async fn no_other_user_can_read_a_database_or_its_backup() -> Result<()> {
    let mut server = serve_file().await?;
    back_up(&server)?;
    let files = ["hall.db", "hall.db-wal", "hall.db-shm", "copy.db"].map(|name| server.file(name));
    let modes =
        || files.each_ref().map(|file| file.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes(), [0o600; 4]);
    server.kill();
    files[..3]
        .iter()
        .try_for_each(|file| fs::set_permissions(file, fs::Permissions::from_mode(0o644)))?;
    server.start().await?;
    assert_eq!(modes(), [0o600; 4]);
    Ok(())
}

#[tokio::test]
async fn a_database_that_goes_from_under_the_server_is_noticed_and_nothing_is_spoilt() -> Result<()>
{
    type Mishap = fn(&Server) -> std::io::Result<()>;
    // With the replays that are then at the database's path, if any file is, and whether all are rescued.
    let mishaps: [(Mishap, &str, Option<usize>, bool); 4] = [
        (|server| fs::remove_file(server.database()), "deleted", None, true),
        (|server| fs::remove_file(server.file("hall.db-wal")), "-wal", Some(2), true),
        (|server| fs::rename(server.file("copy.db"), server.database()), "replaced", Some(1), true),
        (
            |server| fs::copy(server.file("copy.db"), server.database()).map(drop),
            "replaced",
            Some(1),
            false,
        ),
    ];
    let cases = mishaps.map(async |(mishap, cause, left, rescued)| -> Result<()> {
        let mut server = serve_file().await?;
        short_duel(&server, ["Ada", "Brin"]).await?;
        back_up(&server)?;
        short_duel(&server, ["Cato", "Dara"]).await?;
        mishap(&server)?;
        let health = await_health(&server, 503).await?;
        assert!(health["error"]["message"].to_string().contains(cause), "{health}");
        assert_eq!(server.terminate().await?.code(), Some(1));
        if let Some(count) = left {
            assert_eq!(replays(&mut server).await?, count, "{cause}");
        }
        if rescued {
            restore(&server, pty::word_after(&server.log(), "is now in "))?;
            assert_eq!(replays(&mut server).await?, 2, "{cause}");
        }
        Ok(())
    });
    futures_util::future::try_join_all(cases).await.map(drop)
}

#[tokio::test]
async fn a_database_is_rescued_that_is_deleted_while_it_cannot_be_written() -> Result<()> {
    let mut server = serve_file().await?;
    short_duel(&server, ["Ada", "Brin"]).await?;
    let mut other_program = database(&server).await?;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut other_program).await?;
    await_health(&server, 503).await?;
    fs::remove_file(server.database())?;
    eventually("a rescue", async || server.log().contains("is now in ").then_some(())).await?;
    server.kill();
    restore(&server, pty::word_after(&server.log(), "is now in "))?;
    assert_eq!(replays(&mut server).await?, 1);
    Ok(())
}
