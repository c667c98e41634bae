//! What one SSH visitor can cost the server and the others.

use std::process::Stdio;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use super::ssh_tools::{enter, options, serve_ssh, ssh};
use super::*;

#[tokio::test]
async fn the_visitor_after_the_last_screen_is_told_why_and_gets_in_once_another_leaves()
-> Result<()> {
    let server = serve_ssh(&["--screens", "1"]).await?;
    let first = enter(&server, "none", "Ada").await?;
    let mut late = ssh(&server, "none", "Brin", "")?;
    late.sees("has reached its limit of 1").await?;
    assert_eq!(late.exit().await?, 1);
    server.player("Cleo").await?;
    drop(first);
    await_metric(&server, "screens", 0.0).await?;
    enter(&server, "none", "Brin").await.map(drop)
}

#[tokio::test]
async fn a_huge_window_is_clamped_and_a_tiny_one_does_no_harm() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let mut ada = enter(&server, "none", "Ada").await?;
    ada.resize(300, 100)?;
    eventually("the largest screen", async || (ada.cell(59, 196) == "u").then_some(())).await?;
    let before = ada.bytes().len();
    ada.resize(2, 2)?;
    eventually("a drawing", async || ada.bytes()[before..].contains("\x1b[2J").then_some(()))
        .await?;
    ada.press("\x1b[<0;65535;65535M")?;
    ada.resize(80, 24)?;
    ada.sees("Join by code").await.map(drop)
}

#[tokio::test]
async fn a_flood_of_keys_from_one_who_never_reads_leaves_a_neighbour_playing() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let mut flooder = Command::new("ssh");
    flooder.args(options(&server, "none")?).args(["-tt", "Cleo@127.0.0.1"]).env("TERM", "xterm");
    flooder.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut flooder = flooder.kill_on_drop(true).spawn()?;
    let (mut keyboard, keys) = (flooder.stdin.take().unwrap(), "\x1b[B\r".repeat(1000));
    let flooding = async {
        loop {
            keyboard.write_all(keys.as_bytes()).await?;
        }
    };
    let playing = async {
        await_metric(&server, "screens", 1.0).await?;
        let mut ada = enter(&server, "none", "Ada").await?;
        ada.press_for(&format!("{CLASSIC}\r"), "Choose your class").await?;
        ada.press_for("f", "Current Health: 40").await.map(drop)
    };
    tokio::select! { played = playing => played, failure = flooding => failure }
}

#[tokio::test]
async fn only_what_has_changed_is_sent() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let mut ada = ssh(&server, "none", "Ada", "")?;
    ada.sees("› Ada_").await?;
    ada.press_for("m", "› Adam_").await?;
    let before = ada.bytes().len();
    ada.press_for("\t\x1b[Os", "› Adams_").await?;
    assert!(ada.bytes().len() < before + 100, "{:?}", &ada.bytes()[before..]);
    Ok(())
}
