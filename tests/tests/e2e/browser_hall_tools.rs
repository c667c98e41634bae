//! Meeting others from a browser: chat, challenges, queues and tournaments.

use super::browser::{Browser, HALL, PAGE, TITLE, url};
use super::browser_screens_tools::audit;
use super::pty::word_after;
use super::*;

#[tokio::test]
async fn chat_stays_text_and_a_link_is_copied_with_no_https_and_no_storage() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::start("laptop")?;
    let deprive = "delete Navigator.prototype.clipboard;
        for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get() { throw new Error(); } });";
    ada.run(&["beforeEachPage", deprive]).await?;
    ada.run(&["go", &url(&server, "play")]).await?;
    ada.sign_in("孫Go", HALL).await?;
    let mut brin = server.player("Brin").await?;
    let markup = "<img src=x><u>&amp;";
    brin.send(say(markup)).await?;
    ada.sees(markup).await?;
    assert_eq!(ada.read("document.querySelector('[role=log] img, u')").await?, "null");
    ada.press_for("//shrug\r", "Nothing was sent").await?;
    ada.run(&["fill", "Say to everyone", "/mute brin"]).await?;
    ada.run(&["press", "Enter"]).await?;
    ada.finds(&format!("{PAGE}.includes('src=x')"), "false").await?;

    ada.uses(&["Invite a friend"]).await?;
    let code = word_after(&ada.use_for("Siege$", "/join/").await?, "/join/");
    ada.press_for("c", "The link is copied").await?;
    ada.use_for("Back", HALL).await?;
    ada.run(&["type", "/"]).await?;
    for key in ["Control+v", "Enter"] {
        ada.run(&["press", key]).await?;
    }
    brin.until(|it| it["text"] == url(&server, &format!("join/{code}"))).await.map(drop)
}

#[tokio::test]
async fn a_challenge_is_sent_and_declined_and_one_that_is_accepted_ends_the_lesson() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = server.player("Brin").await?;
    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.uses(&["Brin", "Challenge$", "Feint duel$", "Rated", "Send the challenge"]).await?;
    let challenged = brin.expect("challenged").await?;
    assert_eq!(
        [&challenged["mode"], &challenged["challenge"]["rated"]],
        [&json!("feint"), &json!(true)]
    );
    ada.sees("Waiting for Brin").await?;
    brin.send(json!({"type": "decline", "code": challenged["code"]})).await?;
    ada.sees("Brin has declined").await?;

    ada.uses(&["Tactical duel", "Take the lesson"]).await?;
    ada.sees("1 of 6: Walk").await?;
    brin.send(with(with(table("arena/classic"), "type", "challenge"), "to", "Ada")).await?;
    ada.finds(TITLE, "Brin challenges you").await?;
    ada.use_for("Accept", "Health 40").await?;
    assert_eq!(brin.expect("snapshot").await?["players"][1]["name"], "Ada");
    Ok(())
}

#[tokio::test]
async fn a_queue_outlasts_a_reload_and_saves_the_game_that_passed_the_time() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.uses(&["Feint duel", "Rated match"]).await?;
    ada.reloads("Looking for a player").await?;
    ada.use_for("Stop", "Rated match").await?;
    await_metric(&server, "queued", 0.0).await?;
    ada.use_for("Rated match", "Looking for a player").await?;
    ada.uses(&["Play a bot meanwhile", "Ready"]).await?;
    ada.reloads("Choose a move").await?;
    await_metric(&server, "queued", 1.0).await?;

    let mut brin = server.player("Brin").await?;
    brin.ask(queue("arena/feint"), "snapshot").await?;
    ada.finds(TITLE, "Brin").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.uses(&["Leave$", "Back"]).await?;
    assert!(!ada.sees("Continue: Feint duel").await?.contains("Looking for"));
    Ok(())
}

#[tokio::test]
async fn what_is_being_typed_as_a_match_begins_presses_no_key() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = server.player("Brin").await?;
    let mut ada = Browser::named(&server, "laptop", "Ada").await?;
    ada.uses(&["Feint duel", "Rated match"]).await?;
    ada.use_for("Back", HALL).await?;
    ada.press_for("/hello, ", "Looking for a player").await?;
    brin.ask(queue("arena/feint"), "snapshot").await?;
    ada.sees("Ready").await?;
    ada.finds("document.activeElement.value", "hello, ").await?;
    ada.run(&["type", "quick game anybody\n"]).await?;
    assert_eq!(brin.expect("chat").await?["text"], "hello, quick game anybody");
    ada.reloads("quick game anybody").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.sees("the whole hall hears you").await?;

    ada.uses(&["Leave$", "Feint duel", "Rated match", "Back", "Your account"]).await?;
    ada.run(&["fill", "New password, of 8 characters or more", "my"]).await?;
    brin.ask(queue("arena/feint"), "snapshot").await?;
    ada.sees("Ready").await?;
    ada.press_for("se/cret\nqy", "Press Esc").await?;
    ada.finds("document.querySelectorAll('.chat input').length", "1").await?;
    ada.run(&["press", "Escape"]).await?;
    ada.run(&["type", "/hello\n"]).await?;
    assert_eq!(brin.expect("chat").await?["text"], "hello");
    ada.sees("Ready").await.map(drop)
}

#[tokio::test]
async fn a_rematch_keeps_the_loadout_and_a_new_name_keeps_no_place_in_a_queue() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.uses(&["Feint duel", "Easy bot", "Wizard", "Ready", "Leave the match", "Resign"]).await?;
    ada.uses(&["Rematch", "Ready"]).await?;
    ada.sees("Fireball").await?;
    ada.uses(&["Leave the match", "Resign", "Leave$", "Rated match", "Back"]).await?;
    await_metric(&server, "queued", 1.0).await?;
    ada.uses(&["Your account", "Use another name"]).await?;
    assert!(!ada.sign_in("Dee", "Welcome, Dee").await?.contains("Looking for"));
    await_metric(&server, "queued", 0.0).await
}

#[tokio::test]
async fn a_tournament_is_made_entered_played_and_cancelled() -> Result<()> {
    let server = serve(&["--show-up-seconds", "300"]).await?;
    let mut ada = Browser::named(&server, "laptop", "Ada").await?;
    ada.press_for("t", "Start a tournament").await?;
    ada.press_for("n", "New tournament").await?;
    ada.read("document.querySelector('[name=delay]').value = 0").await?;
    let id = word_after(&ada.use_for("Create it", "Take part").await?, "/tournaments/");
    ada.uses(&["Take part"]).await?;
    ada.reloads("You are in").await?;

    let mut brin = server.player("Brin").await?;
    brin.ask(json!({"type": "enter", "tournament": id}), "snapshot").await?;
    ada.sees("Act within").await?;
    brin.send(json!({"type": "step_out"})).await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.sees("Tournament: 2 points, rank 1").await?;
    ada.use_for("Standings", "You are in").await?;
    ada.uses(&["Cancel the tournament"]).await?;
    ada.use_for("Cancel it", "has been cancelled").await.map(drop)
}

#[tokio::test]
async fn a_moderator_sets_a_weekly_knockout_for_a_roster_by_the_clock() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, _brin) =
        (Browser::named(&server, "phone", "Ada").await?, server.player("Brin").await?);
    order(&server, &["player", "promote", "Ada"]).await?;
    ada.uses(&["Tournaments", "Start a tournament"]).await?;
    ada.sees("Who may play").await?;
    ada.read("document.querySelector('summary').click()").await?;
    let choose = |name: &str, value: &str| {
        format!(
            "Object.assign(document.querySelector('[name={name}]'), {{ value: {value:?} }})
                 .dispatchEvent(new Event('change', {{ bubbles: true }}))"
        )
    };
    ada.read(&choose("delay", "clock")).await?;
    audit(&mut ada, &[("", "Time zone")]).await?;
    let day = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(48)).strftime("%F");
    for (name, value) in [
        ("format", "knockout"),
        ("starts_at", &format!("{day}T17:00")),
        ("zone", "Tokyo"),
        ("repeat", "weekly"),
        ("roster", "Brin\nAdda\n"),
    ] {
        ada.read(&choose(name, value)).await?;
    }
    ada.use_for("Create it", "No player is named Adda").await?;
    ada.read(&choose("roster", "Brin, Ada")).await?;
    ada.use_for("Create it", "Take part").await?;
    let made = server.web().json("/api/v1/tournaments").await?["tournaments"][0].take();
    assert_eq!(made["starts_at"], format!("{day}T08:00:00.000000Z"));
    assert_eq!([&made["format"], &made["repeat"]], ["knockout", "weekly"]);
    assert_eq!(made["standings"][0]["name"], "Brin");
    Ok(())
}
