//! The page that plays, in Chromium.

use super::browser::{Browser, PAGE, url};
use super::pty::word_after;
use super::*;

const TITLE: &str = "document.title";
const ADDRESS: &str = "location.href";

/// Ada at a classic table at which her guest will strike first, and the path of its link.
async fn invitation(server: &Server) -> Result<(Peer, String)> {
    let mut ada = server.player("Ada").await?;
    let create = with(table("arena/classic"), "options", json!({ "first_seat": 1 }));
    let table = ada.ask(create, "table").await?;
    Ok((ada, format!("join/{}", table["code"].as_str().unwrap())))
}

async fn ready_as_wizard(peer: &mut Peer) -> Result<()> {
    peer.command(json!({"do": "choose", "class": "wizard"})).await?;
    peer.command(json!({"do": "ready"})).await
}

/// A spectator of the only match.
async fn watcher(server: &Server) -> Result<Peer> {
    let id = server.web().json("/api/v1/matches").await?["matches"][0]["id"].take();
    let mut watcher = server.spectator().await?;
    watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    Ok(watcher)
}

fn hero(frame: &Value) -> Option<&Value> {
    frame["changed"].as_array()?.iter().find(|entity| entity["seat"] == 0)
}

/// Waits until the siege's hero has been in three places along `axis`.
async fn walks(watcher: &mut Peer, axis: &str) -> Result<()> {
    let mut places = std::collections::BTreeSet::new();
    while places.len() < 3 {
        places.extend(hero(&watcher.expect("frame").await?).and_then(|hero| hero[axis].as_u64()));
    }
    Ok(())
}

/// Notes each message to the server in `sent`. Where a hero stops says less: a wall stops it too.
const NOTE_SENT: &str = "window.sent = []; const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (json) {
        const { type, key = '' } = JSON.parse(json), line = `${type} ${key}`.trim();
        if (type !== 'ping' && line !== sent.at(-1)) sent.push(line);
        send.call(this, json);
    }; 0";

#[tokio::test]
async fn a_link_seats_a_friend_who_outlasts_a_reload_a_restart_and_a_second_tab() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (mut ada, link) = invitation(&server).await?;
    let mut brin = Browser::open("laptop", &url(&server, &link)).await?;
    brin.finds("document.querySelector('[property=\"og:title\"]').content", "Ada").await?;
    brin.sign_in("Brin", "Choose your class").await?;
    assert_eq!(brin.read(ADDRESS).await?, url(&server, "play"));
    ready_as_wizard(&mut ada).await?;
    brin.press_for("f", "Current Health: 40").await?;
    brin.press_for("\r", "Your turn").await?;
    brin.finds(TITLE, "Your move").await?;

    brin.run(&["reload"]).await?;
    brin.sees("Your turn").await?;

    server.terminate().await?;
    brin.finds(PAGE, "Reconnecting").await?;
    server.start().await?;
    let _ada = server.again(&ada).await?;
    brin.finds("document.getElementById('interruption').hidden", "true").await?;
    brin.sees("Your turn").await?;

    brin.run(&["tab", "1"]).await?;
    brin.run(&["go", &url(&server, "play")]).await?;
    brin.finds(PAGE, "This tab has taken over").await?;
    brin.sees("Your turn").await?;
    brin.run(&["tab", "0"]).await?;
    brin.finds(PAGE, "playing in another tab").await?;
    brin.run(&["click", "Play here"]).await?;
    brin.finds(TITLE, "Your move").await?;
    brin.press_for("a", "down to 15 health").await?;
    brin.finds("document.querySelector('[aria-live]').textContent", "Brin attacks Ada").await?;
    brin.run(&["tab", "1"]).await?;
    brin.finds(PAGE, "playing in another tab").await.map(drop)
}

#[tokio::test]
async fn a_phone_wins_a_duel_by_taps_alone() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, link) = invitation(&server).await?;
    let mut brin = Browser::open("phone", &url(&server, &link)).await?;
    brin.run(&["tapField"]).await?;
    brin.run(&["compose", "Bran"]).await?;
    brin.sees("Bran_").await?;
    brin.run(&["insert", "Brin"]).await?;
    brin.sees("Brin_").await?;
    brin.tap_for("join", "Choose your class").await?;
    ready_as_wizard(&mut ada).await?;
    brin.tap_for("Fighter", "Current Health: 40").await?;
    brin.tap_for("sword", "Wielding: sword").await?;
    brin.tap_for("ready", "Your turn").await?;
    brin.tap_for("attack", "down to 6 health").await?;
    ada.command(json!({"do": "attack"})).await?;
    brin.sees("turn 3 of").await?;
    brin.tap_for("attack", "VICTORY").await?;
    brin.tap_for("hall", "Join by code").await?;

    brin.run(&["tapAbove", "chat"]).await?;
    brin.sees("Say:").await?;
    brin.run(&["resize", "390", "844"]).await?;
    brin.finds(PAGE, "sideways").await?;
    brin.run(&["tapField"]).await?;
    brin.run(&["insert", "good game"]).await?;
    brin.tap_for("say", "Brin: good game").await.map(drop)
}

#[tokio::test]
async fn a_key_walks_from_its_press_to_its_release_on_any_layout() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "laptop", "Ada").await?;
    ada.press_for("3\r\r", "choose your hero").await?;
    ada.press_for("1", "Barbarian ×").await?;
    let mut watcher = watcher(&server).await?;
    ada.run(&["evaluate", NOTE_SENT]).await?;
    ada.run(&["down", "KeyD"]).await?;
    walks(&mut watcher, "x").await?;
    for step in [["down", "Shift"], ["up", "KeyD"], ["up", "Shift"], ["press", "Control+z"]] {
        ada.run(&step).await?;
    }
    ada.run(&["pressAt", "KeyZ", "я"]).await?;
    watcher.until(|frame| frame["status"]["reserves"][0]["left"] == 9).await?;
    ada.run(&["evaluate", "dispatchEvent(new Event('blur'))"]).await?;
    assert_eq!(ada.read("sent").await?, "press d,release d,press z,release z,blur");
    Ok(())
}

#[tokio::test]
async fn a_thumb_slides_on_the_pad_while_another_presses_a_button() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.press_for("3\r\r", "choose your hero").await?;
    ada.tap_for("King", "Barbarian ×").await?;
    let mut watcher = watcher(&server).await?;
    ada.run(&["evaluate", NOTE_SENT]).await?;
    ada.run(&["touch", "touchStart", "right"]).await?;
    walks(&mut watcher, "x").await?;
    ada.run(&["touch", "touchMove", "up"]).await?;
    walks(&mut watcher, "y").await?;
    ada.run(&["touch", "touchStart", "up", "Rage"]).await?;
    watcher.until(|frame| frame["status"]["spells"][0]["ready_at"].as_u64() > Some(0)).await?;
    ada.run(&["touch", "touchEnd"]).await?;
    let releases = "sent.filter((line) => line.startsWith('release')).sort()";
    ada.finds(releases, "release ArrowRight,release ArrowUp,release r").await?;

    // Every button is wholly in the window, and clear of the screen.
    let misplaced = "[...document.querySelectorAll('nav button')].filter((button) => {
        const [it, screen] = [button, document.getElementById('screen')].map((e) => e.getBoundingClientRect());
        return it.top < 0 || it.bottom > innerHeight || (it.right > screen.left && it.left < screen.right);
    }).map((button) => button.value)";
    assert_eq!(ada.read(misplaced).await?, "");
    Ok(())
}

#[tokio::test]
async fn text_is_composed_copied_and_pasted_and_never_becomes_markup() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::start("laptop")?;
    // As on plain http, and in a browser that is told to store nothing.
    let deprive = "delete Navigator.prototype.clipboard;
        for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get() { throw new Error(); } });";
    ada.run(&["beforeEachPage", deprive]).await?;
    ada.run(&["go", &url(&server, "play")]).await?;
    ada.sees("What is your name?").await?;
    ada.press_for("<b>\r", "cannot hold '<'").await?;
    assert_eq!(ada.read("document.querySelector('b')").await?, "null");
    for _ in "<b>".chars() {
        ada.run(&["press", "Backspace"]).await?;
    }
    for step in [["compose", "son"], ["compose", "そん"], ["insert", "孫"]] {
        ada.run(&step).await?;
    }
    ada.press_for("Go\r", "Join by code").await?;
    let mut brin = server.player("Brin").await?;
    let markup = "<img src=x><b>&amp;";
    brin.send(json!({"type": "chat", "text": markup})).await?;
    ada.sees(markup).await?;
    assert_eq!(ada.read("document.querySelector('img, b')").await?, "null");
    ada.press_for("/hi\r", "孫Go: hi").await?;

    ada.run(&["clickText", "Invite a friend"]).await?;
    let link = url(&server, &format!("join/{}", word_after(&ada.sees("/join/").await?, "/join/")));
    assert_eq!(ada.read("document.querySelector('#screen a').href").await?, link);
    ada.run(&["clickText", "copy"]).await?;
    ada.run(&["type", "/"]).await?;
    ada.finds("document.activeElement.id", "field").await?;
    ada.run(&["press", "Control+v"]).await?;
    ada.sees(&format!("{link}_")).await.map(drop)
}

#[tokio::test]
async fn a_host_leaves_the_page_and_returns_to_the_table() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    let code = word_after(&ada.tap_for("Invite a friend", "waiting…").await?, "/join/");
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
    cato.sees("Watching").await?;
    assert_eq!(cato.read(ADDRESS).await?, link);
    ada.ask(json!({"type": "resign", "match": id}), "ended").await?;
    cato.sees("by resignation").await?;
    cato.press_for("v", "seek").await?;
    cato.run(&["go", &link]).await?;
    cato.finds(ADDRESS, &format!("/replays/{id}")).await.map(drop)
}

#[tokio::test]
async fn a_dead_code_explains_itself_and_the_hall_opens() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::open("laptop", &url(&server, "join/%3Cb%3EZZ")).await?;
    ada.finds("document.getElementById('notice').innerText", "table").await?;
    assert_eq!(ada.read("document.querySelector('b')").await?, "null");
    ada.run(&["click", "Dismiss"]).await?;
    ada.sign_in("Ada", "Join by code").await?;
    assert!(!ada.read(PAGE).await?.contains("Dismiss"));

    // The other tests count on a breach of the policy being noticed.
    let breach = ada.read("document.body.setAttribute('style', 'top: 0')").await;
    assert!(breach.unwrap_err().to_string().contains("Content Security Policy"));
    Ok(())
}

#[tokio::test]
async fn a_silent_server_is_noticed_and_a_full_one_says_so() -> Result<()> {
    use rustix::process::Signal;
    let server = serve(&["--screens", "1"]).await?;
    let mut ada = Browser::named(&server, "laptop", "Ada").await?;
    ada.run(&["tab", "1"]).await?;
    ada.run(&["go", &url(&server, "play")]).await?;
    ada.finds(PAGE, "Try again").await?;
    ada.run(&["tab", "0"]).await?;
    tiltyard_tests::signal(server.pid(), Signal::STOP)?;
    ada.finds(PAGE, "Reconnecting").await?;
    ada.run(&["go", "about:blank"]).await?;
    tiltyard_tests::signal(server.pid(), Signal::CONT)?;
    await_metric(&server, "visitors", 0.0).await?;
    ada.run(&["tab", "1"]).await?;
    ada.run(&["click", "Try again"]).await?;
    ada.sees("Join by code").await.map(drop)
}

#[tokio::test]
async fn the_page_works_behind_the_documented_nginx_prefix() -> Result<()> {
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let home = format!("http://127.0.0.1:{port}/tiltyard");
    let server = serve(&["--trusted-proxies", "127.0.0.1", "--public-url", &home]).await?;
    let _nginx = tools::nginx(&server, port, "").await?;

    let (_ada, link) = invitation(&server).await?;
    let mut brin = Browser::open("laptop", &format!("{home}/{link}")).await?;
    brin.sign_in("Brin", "Choose your class").await?;
    assert_eq!(brin.read(ADDRESS).await?, format!("{home}/play"));
    brin.run(&["reload"]).await?;
    brin.sees("Choose your class").await?;
    let link =
        pty::word_after(&brin.press_for("qy", &format!("{home}/replays/")).await?, "replay:");
    brin.run(&["go", &link]).await?;
    brin.sees("Brin").await.map(drop)
}

#[tokio::test]
async fn a_second_name_does_not_lose_the_first() -> Result<()> {
    let server = serve(&[]).await?;
    let mut browser = Browser::named(&server, "laptop", "Ada").await?;
    for name in ["Brin", "Ada"] {
        browser.press_for("p", "Here since").await?;
        browser.run(&["type", "n"]).await?;
        browser.sign_in(name, "Join by code").await?;
        browser.run(&["reload"]).await?;
        browser.sees("Join by code").await?;
        browser.sees(name).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_pass_takes_a_browser_into_a_private_hall_and_its_cookie_opens_the_pages() -> Result<()> {
    let server = serve(&["--entry-code", "sesame"]).await?;
    let mut ada = Peer::greet(server.address, json!({"name": "Ada", "entry": "sesame"})).await?;
    let link = ada.ask(table("arena/classic"), "table").await?["url"].take();
    let mut brin = Browser::open("laptop", &url(&server, "leaderboards")).await?;
    brin.finds(PAGE, "A private hall").await?;
    brin.run(&["go", link.as_str().unwrap()]).await?;
    brin.sign_in("Brin", "Choose your class").await?;
    brin.run(&["tab", "1"]).await?;
    brin.run(&["go", &url(&server, "")]).await?;
    brin.sees("Ada").await?;
    let id = id_of(&ada.ask(json!({"type": "resign"}), "ended").await?);
    brin.run(&["go", &url(&server, &format!("replays/{id}"))]).await?;
    brin.sees("Ada").await?;
    brin.run(&["tab", "0"]).await?;
    order(&server, &["player", "ban", "Brin", "--reason", "spam"]).await?;
    brin.finds(PAGE, "You are banned here: spam").await.map(drop)
}
