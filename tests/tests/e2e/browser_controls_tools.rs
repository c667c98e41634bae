//! Playing in a browser: by keys, by touch and by a screen reader, with its sound and its wake lock.

use super::browser::{Browser, guest_first, invitation, ready_as_wizard, url};
use super::*;

/// Notes each command that the page sends in `sent`.
const LISTEN: &str = "window.sent = []; const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (json) {
        const { command } = JSON.parse(json), line = command && Object.values(command).join(' ');
        if (line && line !== sent.at(-1)) sent.push(line);
        send.call(this, json);
    };";

/// A new player in the hall, on whose pages this script runs first.
async fn with_script(server: &Server, device: &str, script: &str) -> Result<Browser> {
    let mut browser = Browser::start(device)?;
    browser.run(&["beforeEachPage", script]).await?;
    browser.run(&["go", &url(server, "play")]).await?;
    browser.sign_in("Brin", "Play now").await?;
    Ok(browser)
}

/// A spectator of the only match, and its snapshot.
async fn watcher(server: &Server) -> Result<(Peer, Value)> {
    let id = server.web().json("/api/v1/matches").await?["matches"][0]["id"].take();
    let mut watcher = server.spectator().await?;
    let snapshot = watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    Ok((watcher, snapshot))
}

/// Waits until the siege's hero has been in three places along `axis`.
async fn walks(watcher: &mut Peer, axis: &str) -> Result<()> {
    let mut places = std::collections::BTreeSet::new();
    while places.len() < 3 {
        let frame = watcher.expect("frame").await?;
        let hero = frame["changed"].as_array().into_iter().flatten().find(|it| it["seat"] == 0);
        places.extend(hero.and_then(|hero| hero[axis].as_u64()));
    }
    Ok(())
}

#[tokio::test]
async fn the_terminal_s_keys_play_a_siege_on_any_layout() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = with_script(&server, "laptop", LISTEN).await?;
    brin.press_for("3", "Play alone").await?;
    brin.press_for("\r", "Choose your hero").await?;
    brin.press_for("1", "Flag 1").await?;
    brin.finds("getComputedStyle(document.querySelector('.troop'), '::after').content", "zxc")
        .await?;
    let (mut watcher, _) = watcher(&server).await?;
    brin.run(&["down", "KeyD"]).await?;
    walks(&mut watcher, "x").await?;
    for step in [["down", "Shift"], ["up", "KeyD"], ["up", "Shift"], ["press", "Control+z"]] {
        brin.run(&step).await?;
    }
    brin.run(&["pressAt", "KeyX", "ч"]).await?;
    brin.run(&["type", " r/zzz"]).await?;
    watcher.until(|frame| frame["status"]["spells"][0]["ready_at"].as_u64() > Some(0)).await?;
    assert_eq!(
        brin.read("sent").await?,
        "choose king,move right,spawn barbarian 2,attack,cast rage"
    );
    Ok(())
}

#[tokio::test]
async fn a_thumb_slides_on_the_pad_while_another_sends_troops() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = with_script(&server, "phone", LISTEN).await?;
    brin.uses(&["Siege", "Play alone", "King", "Attack as the King", "Dragon"]).await?;
    let (mut watcher, _) = watcher(&server).await?;
    brin.run(&["touch", "touchStart", "Right"]).await?;
    walks(&mut watcher, "x").await?;
    brin.run(&["touch", "touchMove", "Up"]).await?;
    walks(&mut watcher, "y").await?;
    // Held down, it sends all three dragons, and no other kind after them.
    brin.run(&["touch", "touchStart", "Up", "Flag 3"]).await?;
    brin.sees("Pick a troop").await?;
    brin.run(&["touch", "touchEnd"]).await?;
    let kinds = "[...new Set(sent)]";
    assert_eq!(brin.read(kinds).await?, "choose king,move right,move up,spawn dragon 3");
    Ok(())
}

#[tokio::test]
async fn a_step_is_drawn_before_the_server_has_it() -> Result<()> {
    use rustix::process::Signal;
    let server = serve(&[]).await?;
    let follow = "const draw = CanvasRenderingContext2D.prototype.drawImage;
        CanvasRenderingContext2D.prototype.drawImage = function (sprite, x, ...rest) {
            if (sprite.title == 'pointer') window.shownAt = x;
            draw.call(this, sprite, x, ...rest);
        };";
    let mut brin = with_script(&server, "laptop", follow).await?;
    brin.uses(&["Siege", "Play alone", "King"]).await?;
    brin.finds("window.shownAt > 0", "true").await?;
    let before: f64 = brin.read("shownAt").await?.parse()?;
    tiltyard_tests::signal(server.pid(), Signal::STOP)?;
    brin.run(&["press", "d"]).await?;
    let moved = brin.finds(&format!("shownAt == {before} + 16"), "true").await;
    tiltyard_tests::signal(server.pid(), Signal::CONT)?;
    moved.map(drop)
}

#[tokio::test]
async fn a_stray_tap_or_a_double_one_plays_no_move() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = with_script(&server, "phone", LISTEN).await?;
    brin.uses(&["Play now"]).await?;
    brin.run(&["doubleTap", "Ready"]).await?;
    brin.sees("Choose a move").await?;
    brin.run(&["doubleTap", "Strike"]).await?;
    brin.uses(&["Guard"]).await?;
    assert_eq!(brin.read("sent").await?, "choose fighter sword chain");
    brin.run(&["doubleTap", "Play Guard"]).await?;
    brin.sees("Turn 2/20").await?;
    assert_eq!(brin.read("sent").await?, "choose fighter sword chain,play guard");
    Ok(())
}

#[tokio::test]
async fn a_maze_is_walked_to_its_end_by_taps_alone() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = Browser::named(&server, "phone", "Brin").await?;
    brin.uses(&["Maze Meet", "Play alone"]).await?;
    let next = "document.querySelector('.result') ? 'Replay' : document.querySelector('.deck .options') ? 'Rock'
        : document.querySelector('.deck .primary')?.innerText";
    loop {
        match &brin.read(next).await?[..] {
            "Replay" => break,
            "Rock" => drop(brin.run(&["useIfThere", "Rock"]).await?),
            _ => drop(brin.run(&["useIfThere", "Walk \\d"]).await?),
        }
    }
    let outcome = server.web().json("/api/v1/replays").await?["replays"][0]["outcome"].take();
    let details = &outcome["seats"][0]["details"];
    assert!(details["monsters_met"] == 5 || details["state"] == "dead", "{outcome}");
    let why = if details["state"] == "dead" { "Brin died, having met" } else { "The score is" };
    brin.reloads(why).await.map(drop)
}

#[tokio::test]
async fn a_screen_reader_is_told_all_that_a_duel_by_turns_needs() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, link) = invitation(&server, table("arena/feint")).await?;
    let mut brin = Browser::open("phone", &url(&server, &link)).await?;
    brin.sign_in("Brin", "Fighter").await?;
    brin.run(&["activate", "Ready"]).await?;
    ada.command(json!({"do": "choose", "class": "wizard", "weapon": "staff", "armor": "none"}))
        .await?;
    brin.sees("Choose a move").await?;
    let told = "document.querySelector('.move').ariaDescription";
    brin.finds(told, "Against Feint, deal 10 and take 0.").await?;
    brin.run(&["activate", "Strike"]).await?;
    ada.command(json!({"do": "play", "move": "feint"})).await?;
    brin.sees("Turn 2/20").await?;
    let heard = brin.run(&["hear"]).await?;
    for part in [
        "meter \"Health of Ada\": \"32\"",
        "button \"Guard 6 beats Strike\"",
        "status: Your move.",
        "log \"Transcript\":",
        "paragraph: \"Turn 1: ",
        "log \"Chat\"",
    ] {
        assert!(heard.as_str().unwrap().contains(part), "{part}: {}", heard.as_str().unwrap());
    }
    Ok(())
}

#[tokio::test]
async fn a_match_keeps_the_screen_awake_and_sounds_until_one_tap_stops_it() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, link) = invitation(&server, guest_first()).await?;
    let spy = "window.sounds = window.locks = 0; const start = AudioScheduledSourceNode.prototype.start;
        AudioScheduledSourceNode.prototype.start = function (at) { sounds++; start.call(this, at); };
        WakeLock.prototype.request = async () => (locks++, { release: () => locks-- });";
    let mut brin = Browser::start("phone")?;
    brin.run(&["beforeEachPage", spy]).await?;
    brin.run(&["go", &url(&server, &link)]).await?;
    brin.sign_in("Brin", "Fighter").await?;
    ready_as_wizard(&mut ada).await?;
    brin.use_for("Ready", "Your turn").await?;
    assert_eq!(brin.read("locks").await?, "1");
    let before = brin.read("sounds").await?;
    brin.uses(&["Attack"]).await?;
    brin.use_for("Play Attack", "down to 6 health").await?;
    brin.uses(&["Sound"]).await?;
    let after = brin.read("sounds").await?;
    assert_ne!(before, after);

    ada.command(json!({"do": "attack"})).await?;
    brin.sees("Turn 3").await?;
    brin.uses(&["Attack"]).await?;
    brin.use_for("Play Attack", "Victory").await?;
    assert_eq!(brin.read("[sounds, locks]").await?, format!("{after},0"));
    Ok(())
}

#[tokio::test]
async fn a_quit_that_comes_before_the_match_s_terms_still_offers_to_save() -> Result<()> {
    let server = serve(&[]).await?;
    let hold = "const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, 'onmessage');
        Object.defineProperty(WebSocket.prototype, 'onmessage', { set(hear) {
            set.call(this, (it) => it.data.includes('match_info') ? (window.late = () => hear(it)) : hear(it));
        } });";
    let mut brin = with_script(&server, "laptop", hold).await?;
    brin.uses(&["Feint duel", "Easy bot", "Ready"]).await?;
    brin.finds("Boolean(window.late && document.querySelector('.panel input'))", "true").await?;
    brin.run(&["type", "q"]).await?;
    assert!(!brin.sees("Choose a move").await?.contains("cannot be saved"));
    brin.read("late()").await?;
    brin.sees("Save and leave").await.map(drop)
}

#[tokio::test]
async fn with_reduced_motion_nothing_moves_by_itself() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = Browser::named(&server, "laptop", "Brin").await?;
    brin.uses(&["Feint duel", "Easy bot"]).await?;
    brin.sees("Armor stops").await?;
    let pictures = "(async () => { const seen = new Set();
        for (const end = performance.now() + 1500; performance.now() < end; await new Promise(requestAnimationFrame))
            seen.add(document.querySelector('.stage').toDataURL());
        return seen.size; })()";
    assert_ne!(brin.read(pictures).await?, "1");
    brin.run(&["reduceMotion"]).await?;
    brin.finds(&format!("{pictures}.then((count) => count == 1)"), "true").await.map(drop)
}
