//! The village editor, in a terminal.

use super::pty::Client;
use super::raids::OUTPOST;
use super::*;

/// On a cell of a 36×18 map, at 80×24.
fn click(x: u16, y: u16) -> String {
    format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", 5 + 2 * x, 2 + y)
}

#[tokio::test]
async fn keys_and_clicks_build_a_village_which_outlasts_a_kill() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (home, address) = (tempfile::tempdir()?, server.address.to_string());
    let start = || Client::start(home.path(), &["--name", "Ada", "--server", &address], &[]);
    let mut ada = start()?;
    ada.sees("Raid").await?;
    ada.press_for(&format!("{RAID}e"), "spent 18 of 1100").await?;
    ada.writes("\x1b[?1000;1006h").await?;
    ada.press_for(" ddds ", "spent 23 of").await?;
    ada.press_for(&format!("4ll{}", click(18, 13)), "The hero starts under fire").await?;
    ada.press_for(&format!("5{}{}", click(18, 13), click(20, 5)), "It can be published.").await?;
    ada.press_for(&format!("6l{}", click(20, 5)), "spent 123 of").await?;
    ada.press_for(&format!("7{}", click(18, 8)), "Every village needs that.").await?;
    ada.press_for(&click(20, 5), "spent 23 of").await?;
    ada.press_for("un\x15Thorp\r", "╭ Thorp").await?;
    ada.sees(" saved ").await?;
    server.kill();
    drop(ada);
    server.start().await?;

    let mut ada = start()?;
    ada.sees("Raid").await?;
    ada.press_for(&format!("{RAID}e"), "spent 123 of").await?;
    ada.press_for("p", "It is published.").await?;
    let text = server.web().json("/api/v1/villages/Ada").await?["village"].take();
    assert!(
        text.as_str()
            .unwrap()
            .contains("\n............####....................\n...............#....W")
    );
    Ok(())
}

#[tokio::test]
async fn files_open_and_save_and_a_test_leads_back_to_the_editor() -> Result<()> {
    let (server, folder) = (serve(&[]).await?, tempfile::tempdir()?);
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(path("in"), format!("\u{feff}{}", OUTPOST.replace('\n', "\r\n")))?;
    std::fs::write(path("other"), "a letter")?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for(&format!("{RAID}e"), "My village").await?;
    ada.press_for(&format!("o{}\r", path("other")), "Replace your draft?").await?;
    ada.press_for("y", "Village line 1").await?;
    assert!(ada.press_for("f", "Save a village file").await?.contains("my.village"));
    ada.press("\x1b")?;
    ada.loses("Save a village file").await?;
    ada.press_for(&format!("o'{}'\r", path("in")), "Replace your draft?").await?;
    ada.press_for("y", "╭ Outpost").await?;
    ada.press_for(&format!("f\x15{}\r", path("other")), "that file exists").await?;
    ada.press_for(&format!("f\x15{}\r", path("out")), "Saved to").await?;
    assert_eq!(std::fs::read_to_string(path("out"))?.replace('\r', ""), OUTPOST);
    assert_eq!(std::fs::read_to_string(path("other"))?, "a letter");

    ada.press_for("t", "choose your hero").await?;
    ada.press_for("q", "It can be published.").await?;
    ada.press_for("b", "The hard bot razed your village in 0:").await?;
    ada.press_for("u", "╭ My village").await.map(drop)
}

#[tokio::test]
async fn a_long_paste_arrives_whole_and_replaces_the_draft_only_after_a_yes() -> Result<()> {
    let server = serve(&[]).await?;
    let notes = "# A note that is worth keeping.\n".repeat(300);
    let paste = format!("\x1b[200~{notes}{OUTPOST}\x1b[201~");
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for(&format!("{RAID}e"), "My village").await?;
    ada.press_for("n\x15Thorp\r", "╭ Thorp").await?;
    ada.sees(" saved ").await?;
    ada.press_for(&paste, "you would lose Thorp").await?;
    ada.press("\r\x03")?;
    ada.exit().await?;

    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for(&format!("{RAID}e"), "╭ Thorp").await?;
    ada.press_for(&format!("{paste}y"), "╭ Outpost").await?;
    ada.press_for("n\x15Keep\rp", "It is published.").await?;
    let text = server.web().json("/api/v1/villages/Ada").await?["village"].take();
    assert!(text.as_str().unwrap().starts_with(&format!("{notes}# A village to copy")), "{text}");
    Ok(())
}

#[tokio::test]
async fn a_published_link_raids_its_owner_whatever_the_name() -> Result<()> {
    let server = serve(&[]).await?;
    for (name, raider) in [("Tom Jr.", "Ada"), ("daily", "Brin")] {
        let publish = json!({"type": "publish_village", "village": OUTPOST});
        let published = server.player(name).await?.ask(publish, "village_published").await?;
        let link = published["url"].as_str().unwrap();
        assert!(!link.ends_with('.'), "{link}");
        let client = Client::start(server.folder(), &["--name", raider, link], &[])?;
        client.sees(&format!("{name}'s Outpost")).await?;
    }
    Ok(())
}
