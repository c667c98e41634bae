//! Links: what they say to a preview, and where they lead the terminal client.

use super::pty::{Client, word_after};
use super::*;

#[tokio::test]
async fn a_preview_names_the_host_and_uses_nothing_up() -> Result<()> {
    let server = serve(&["--address-tables-per-minute", "2"]).await?;
    let (mut host, mut guest) = (server.player("O'Hara").await?, server.player("Brin").await?);
    let table = host.ask(table("arena/classic"), "table").await?;
    let (code, mut web) = (table["code"].as_str().unwrap(), server.web());
    assert_eq!(table["url"], format!("http://{}/join/{code}", server.address));
    for _ in 0..3 {
        let page = web.get(&format!("/join/{}", code.to_lowercase())).await?;
        assert!(page.text().contains("O&#39;Hara invites you to play: Classic duel"));
        assert!(
            page.headers["content-security-policy"].to_str()?.contains("frame-ancestors 'none'")
        );
        assert!(!page.headers.contains_key("set-cookie"));
    }
    assert_eq!(web.json(&format!("/api/v1/tables/{code}")).await?["url"], table["url"]);
    assert_eq!(web.get(&format!("/join/{code}/")).await?.headers["location"], format!("../{code}"));

    guest.ask(json!({"type": "join", "code": code}), "snapshot").await?;
    let dead = web.get(&format!("/join/{code}")).await?;
    assert!(dead.status == 404 && dead.text().contains("It may have started or closed."));
    assert!(!web.get("/join/%3Cb%3E").await?.text().contains("<b>"));
    Ok(())
}

#[tokio::test]
async fn codes_cannot_be_guessed_through_the_pages() -> Result<()> {
    let server = serve(&[]).await?;
    let mut host = server.player("Ada").await?;
    let table = host.ask(table("arena/classic"), "table").await?;
    let (mut web, mut guesses) = (server.web(), 0);
    while web.get("/api/v1/tables/AAAAA").await?.status == 404 {
        guesses += 1;
        assert!(guesses < 5000);
    }
    let link = format!("/join/{}", table["code"].as_str().unwrap());
    assert_eq!(server.web().calling_from([127, 0, 0, 2].into()).get(&link).await?.status, 200);
    Ok(())
}

#[tokio::test]
async fn the_public_url_begins_every_link() -> Result<()> {
    let server = serve(&["--public-url", "https://Example.org/hall/", "--ssh", "0"]).await?;
    let table = server.player("Brin").await?.ask(table("maze/race"), "table").await?;
    assert!(table["url"].as_str().unwrap().starts_with("https://example.org/hall/join/"));
    let mut ada = Client::named(&server, "Ada").await?;
    let screen = ada.press_for("i", "waiting…").await?;
    let code = word_after(&screen, "The code is ");
    let ssh = format!("ssh -t -p {} example.org join {code}", server.ssh_address()?.port());
    let link = format!("https://example.org/hall/join/{code}");
    assert!(screen.find(&link).unwrap() < screen.find(&ssh).unwrap());
    assert!(!screen.contains("machine"));
    ada.press_for("c", "The link is copied").await?;
    ada.writes(&tiltyard_screens::ansi::copy(&link)).await?;
    Ok(())
}

#[tokio::test]
async fn the_client_opens_each_kind_of_link() -> Result<()> {
    let server = serve(&[]).await?;
    let open = |path: String| {
        Client::start(server.folder(), &[&format!("http://{}{path}", server.address)], &[])
    };
    let mut ada = server.player("Ada").await?;
    let table = ada.ask(table("arena/classic"), "table").await?;
    let mut brin = open(format!("/join/{}", table["code"].as_str().unwrap()))?;
    brin.sees("Ada invites you to play: Classic duel").await?;
    brin.press_for("Brin\r", "Choose your class").await?;

    let id = id_of(&ada.expect("snapshot").await?);
    let mut watcher = open(format!("/watch/{id}"))?;
    watcher.sees("● Watching").await?;
    assert!(server.web().text(&format!("/watch/{id}")).await?.contains("Watch Ada"));
    ada.ask(json!({"type": "resign"}), "ended").await?;
    brin.sees(&format!("http://{}/replays/{id}", server.address)).await?;
    watcher.sees("MATCH OVER").await?;
    watcher.press_for("q", "Choose a second name").await?;

    let moved = server.web().get(&format!("/watch/{id}")).await?;
    assert_eq!(moved.headers["location"], format!("../replays/{id}"));
    for path in [format!("/watch/{id}"), format!("/replays/{id}")] {
        open(path)?.sees("seek").await?;
    }
    open(format!("/replays/{id}?tick=1"))?.sees("■ 0:01/").await?;
    open("/play".into())?.sees("What is your name?").await?;
    Ok(())
}

#[tokio::test]
async fn a_browser_s_sign_in_says_so_and_its_table_waits_for_it() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = in_browser(&server, "Ada").await?;
    let list = ada.ask(json!({"type": "list_sign_ins"}), "sign_ins").await?;
    assert_eq!(list["sign_ins"][0]["way"], "browser");
    let table = ada.ask(table("arena/classic"), "table").await?;
    drop(ada);
    await_metric(&server, "visitors", 0.0).await?;
    let mut brin = server.player("Brin").await?;
    let presence = brin.ask(json!({"type": "join", "code": table["code"]}), "presence").await?;
    assert_eq!(presence["absent"][0]["seat"], 0);
    assert!(Peer::open(server.address, "/ws?browser=perhaps", None).await.is_err());
    Ok(())
}

#[tokio::test]
async fn an_address_cannot_leave_more_than_its_share_of_tables_waiting() -> Result<()> {
    let server = serve(&[]).await?;
    let hosts = (0..66).map(async |number| {
        let mut host = in_browser(&server, &format!("Host {number}")).await?;
        host.ask(table("arena/classic"), "table").await
    });
    futures_util::future::try_join_all(hosts).await?;
    await_metric(&server, "visitors", 0.0).await?;
    assert_eq!(server.web().metric("tables").await?, 64.0);
    Ok(())
}
