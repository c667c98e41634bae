//! The web client's links, its Back button, and what it outlasts.

use super::browser::{
    ADDRESS, Browser, HALL, PAGE, TITLE, guest_first, invitation, ready_as_wizard, url,
};
use super::pty::word_after;
use super::*;

#[tokio::test]
async fn a_link_seats_a_friend_who_outlasts_a_reload_a_restart_and_a_second_tab() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, link) = invitation(&server, guest_first()).await?;
    let mut brin = Browser::open("laptop", &url(&server, &link)).await?;
    brin.sees("Ada invites you").await?;
    brin.sign_in("Brin", "Fighter").await?;
    let loaded = brin.read("performance.getEntriesByType('resource').map((it) => it.name)").await?;
    assert!(loaded.contains("arena.txt") && !loaded.contains("quest"), "{loaded}");
    ready_as_wizard(&mut ada).await?;
    brin.press_for("8\r", "Your turn").await?;
    brin.finds(TITLE, "Your move").await?;
    brin.reloads("Your turn").await?;

    server.terminate().await?;
    brin.sees("Reconnecting").await?;
    server.start().await?;
    brin.sees("Ada is away").await?;
    let mut ada = server.again(&ada).await?;
    brin.finds(TITLE, "Your move").await?;

    brin.run(&["tab", "1"]).await?;
    brin.goes(&url(&server, "play"), "Your turn").await?;
    brin.run(&["tab", "0"]).await?;
    brin.uses(&["Play here"]).await?;
    brin.finds(TITLE, "Your move").await?;
    brin.press_for("a", "down to 15 health").await?;

    ada.ask(json!({"type": "resign"}), "ended").await?;
    brin.reloads("Brin beat Ada by resignation").await?;
    ada.send(json!({"type": "rematch", "match": word_after(&brin.read(ADDRESS).await?, "match/")}))
        .await?;
    brin.reloads("Ada wants a rematch").await?;
    server.terminate().await?;
    server.start().await?;
    brin.reloads("Victory").await?;
    brin.use_for("Leave$", HALL).await?;
    brin.run(&["tab", "1"]).await?;
    brin.sees("playing somewhere else").await.map(drop)
}

#[tokio::test]
async fn back_goes_back_a_screen_and_asks_before_it_leaves_a_match() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.uses(&["Feint duel", "Invite a friend"]).await?;
    ada.reloads("Waiting for a friend").await?;
    ada.run(&["back"]).await?;
    ada.reloads("Against the house").await?;
    await_metric(&server, "tables", 0.0).await?;

    ada.uses(&["Easy bot", "Ready"]).await?;
    ada.reloads("Choose a move").await?;
    for (cover, count) in [("How to play", "dialog"), ("Chat and transcript", ".panel.open")] {
        let count = format!("document.querySelectorAll('{count}, dialog').length");
        ada.uses(&[cover]).await?;
        ada.finds(&count, "1").await?;
        ada.run(&["back"]).await?;
        ada.finds(&count, "0").await?;
    }
    for (answer, then) in
        [("Keep playing", "Choose a move"), ("Save and leave", "Against the house")]
    {
        ada.run(&["back"]).await?;
        ada.sees("Leave the match?").await?;
        ada.use_for(answer, then).await?;
    }
    ada.run(&["back"]).await?;
    ada.reloads("Continue: Feint duel").await?;
    ada.use_for("Continue", "Turn 1/20").await?;
    ada.uses(&["Leave the match", "Resign"]).await?;
    ada.sees("Defeat").await?;
    let result = ada.read(ADDRESS).await?;
    ada.run(&["back"]).await?;
    assert!(!ada.reloads(HALL).await?.contains("Continue"));
    ada.goes(&result, "Easy Bot beat Ada").await?;
    ada.sees("Fighter, 50 health").await?;
    ada.finds("document.querySelector('.log').textContent", "Ada resigned").await.map(drop)
}

#[tokio::test]
async fn a_raid_that_a_reload_calls_off_can_be_begun_again() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::open("phone", &url(&server, "raid/Easy%20Bot")).await?;
    ada.sign_in("Ada", "Choose your hero").await?;
    ada.run(&["reload"]).await?;
    ada.use_for("Try again", "Choose your hero").await.map(drop)
}

#[tokio::test]
async fn a_host_leaves_the_page_and_returns_to_the_table() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.uses(&["Invite a friend"]).await?;
    let code = word_after(&ada.use_for("Feint duel$", "Waiting for a friend").await?, "/join/");
    ada.run(&["go", "about:blank"]).await?;
    await_metric(&server, "visitors", 0.0).await?;
    ada.run(&["back"]).await?;
    ada.sees(&format!("/join/{code}")).await?;
    let mut brin = server.player("Brin").await?;
    brin.ask(json!({"type": "join", "code": code}), "snapshot").await?;
    ada.finds(TITLE, "Brin").await.map(drop)
}

#[tokio::test]
async fn a_watch_link_needs_no_name_and_leads_to_the_replay() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, _brin, id) = ada_and_brin(&server, "arena/classic").await?;
    let link = url(&server, &format!("watch/{id}"));
    let mut cato = Browser::open("laptop", &link).await?;
    cato.reloads("1 watching").await?;
    assert_eq!(cato.read(ADDRESS).await?, link);
    ada.ask(json!({"type": "resign", "match": id}), "ended").await?;
    cato.sees("by resignation").await?;
    cato.use_for("Replay$", "Copy a link to this moment").await?;
    cato.run(&["go", &link]).await?;
    cato.finds(ADDRESS, &format!("/replays/{id}")).await.map(drop)
}

#[tokio::test]
async fn a_link_that_is_dead_or_used_says_so_and_the_hall_opens() -> Result<()> {
    let server = serve(&[]).await?;
    let mut cato = Browser::open("laptop", &url(&server, "join/%3Cb%3EZZ")).await?;
    cato.sees("No open table has the code <b>ZZ").await?;
    cato.sign_in("Cato", HALL).await?;

    // The seat is taken while the name is being typed.
    let (_ada, link) = invitation(&server, guest_first()).await?;
    let mut dara = Browser::open("laptop", &url(&server, &link)).await?;
    let mut brin = server.player("Brin").await?;
    brin.ask(json!({"type": "join", "code": word_after(&link, "/")}), "snapshot").await?;
    dara.sign_in("Dara", "No open table").await?;
    dara.sees(HALL).await?;
    assert!(cato.goes(&url(&server, &link), HALL).await?.contains("Ask your friend"));
    let nothing = "00000000-0000-7000-8000-000000000000";
    for (path, cause) in [("match", "not being played"), ("enter", "no tournament")] {
        cato.goes(&url(&server, &format!("play#/{path}/{nothing}")), cause).await?;
    }

    // The other tests count on a breach of the policy being noticed.
    let breach = cato.read("document.body.setAttribute('style', 'top: 0')").await;
    assert!(breach.unwrap_err().to_string().contains("Content Security Policy"));
    Ok(())
}

#[tokio::test]
async fn a_silent_server_is_noticed() -> Result<()> {
    use rustix::process::Signal;
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "laptop", "Ada").await?;
    tiltyard_tests::signal(server.pid(), Signal::STOP)?;
    let noticed = ada.sees("Reconnecting").await;
    tiltyard_tests::signal(server.pid(), Signal::CONT)?;
    noticed?;
    ada.finds(&format!("{PAGE}.includes('Reconnecting')"), "false").await?;
    ada.use_for("Play now", "1 of 6: Walk").await.map(drop)
}

#[tokio::test]
async fn the_site_works_behind_the_documented_nginx_prefix() -> Result<()> {
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let home = format!("http://127.0.0.1:{port}/tiltyard");
    let server = serve(&["--trusted-proxies", "127.0.0.1", "--public-url", &home]).await?;
    let _nginx = tools::nginx(&server, port, "").await?;

    let (_ada, link) = invitation(&server, guest_first()).await?;
    let mut brin = Browser::open("laptop", &format!("{home}/{link}")).await?;
    brin.sign_in("Brin", "Fighter").await?;
    assert!(brin.read(ADDRESS).await?.starts_with(&format!("{home}/play#")));
    brin.finds("fetch('play/names').then((it) => it.text())", "Brin").await?;
    brin.read("localStorage.clear()").await?;
    brin.reloads("Fighter").await?;
    brin.press_for("qy", "Defeat").await?;
    brin.use_for("Replay$", "Copy a link to this moment").await?;

    let manifest = "document.querySelector('[rel=manifest]').href";
    let start = format!(
        "fetch({manifest}).then((it) => it.json()).then((it) => new URL(it.start_url, {manifest}))"
    );
    assert_eq!(brin.read(&start).await?, format!("{home}/play"));
    let picture = "fetch(document.querySelector('[property=\"og:image\"]').content)";
    let picture = format!("{picture}.then((it) => [it.url, it.headers.get('content-type')])");
    let picture = brin.read(&picture).await?;
    assert!(picture.starts_with(&home) && picture.ends_with("image/png"), "{picture}");

    order(&server, &["player", "promote", "Brin"]).await?;
    brin.goes(&format!("{home}/moderate"), "No report is waiting").await?;
    brin.use_for("Record", "Promote Brin").await?;
    Ok(())
}
