//! The quest, champions and ghosts in the web client. Their screens are audited as they are met.

use super::browser::{Browser, HALL, PAGE, url};
use super::browser_screens_tools::{audit, longest_name};
use super::*;

/// The client has no field for a seed, so one is added to what it sends.
const SEEDED: &str = r#"const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        send.call(this, text.replace('"type":"create"', '$&,"seed":"tiltyard"'));
    }"#;
/// Every choice changes the figures, the transcript or the kind of cards, once the server has taken it.
const PROGRESS: &str =
    "[...document.querySelectorAll('.figures, [role=log]')].map((it) => it.textContent)
    + document.querySelector('.deck').className";
const OPEN_CARDS: &str = "[...document.querySelectorAll('.move[aria-disabled=false]')]";
const IS_A_NAME_CLIPPED: &str = "[...document.querySelectorAll('.plate p, .plate p > bdi')]
    .some((it) => it.scrollWidth > it.clientWidth)";

/// Waits for a choice, and gives the name of its card with the biggest figure, or else of its first.
async fn best_card(page: &mut Browser) -> Result<String> {
    let name = format!(
        "{OPEN_CARDS}.map((it) => [parseInt(it.querySelector('strong')?.textContent.split(',')[0]) || 0, it])
            .sort(([one], [other]) => other - one).map(([, it]) => 'card ' + it.firstChild.textContent)[0]"
    );
    Ok(page.finds(&name, "card ").await?.replace("card ", ""))
}

/// Taps the best card and then the gold button, and waits for the choice that follows.
async fn choose(page: &mut Browser) -> Result<String> {
    let card = best_card(page).await?;
    page.read(&format!("window.before = {PROGRESS}")).await?;
    page.uses(&[&card, &format!("(Go:|Play|Choose:) {card}")]).await?;
    page.finds(&format!("window.before == {PROGRESS}"), "false").await?;
    best_card(page).await?;
    Ok(card)
}

#[tokio::test]
async fn a_quest_is_played_by_touch_saved_ended_and_watched_again() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut page, name) = (Browser::start("phone")?, longest_name());
    page.run(&["beforeEachPage", SEEDED]).await?;
    page.run(&["go", &url(&server, "play")]).await?;
    page.sign_in("Ada", HALL).await?;
    page.uses(&["Quest", "Wizard", "Teal"]).await?;
    page.run(&["fill", "Your hero's name", &name]).await?;
    page.reloads("spells that return").await?;
    page.finds("document.querySelector('.portrait').ariaLabel", "A wizard in teal").await?;
    audit(&mut page, &[("", "Begin the quest"), ("Begin the quest", "Floor 1")]).await?;

    // A goblin or a chest may come before the first monster.
    while !page.read(PAGE).await?.contains("Choose a move") {
        choose(&mut page).await?;
    }
    let mut moves = Vec::new();
    while page.read(PAGE).await?.contains("Choose a move") {
        if moves.len() == 2 {
            let own = "[...document.querySelectorAll('.history > :last-child [role=img]')].map((it) => it.ariaLabel)";
            assert_eq!(page.read(own).await?, moves.join(","));
            audit(&mut page, &[("", "Choose a move")]).await?;
            assert_eq!(page.read(IS_A_NAME_CLIPPED).await?, "false");
        }
        moves.push(choose(&mut page).await?);
    }
    page.sees(&format!("{name} beats")).await?;
    audit(&mut page, &[("", "for the rest of the run")]).await?;
    let boon = choose(&mut page).await?;
    page.sees(&format!("takes {boon}")).await?;

    page.uses(&["Leave the match", "Save and leave", r"Continue your run \d+ minutes? played"])
        .await?;
    page.uses(&[r"\d boons? of"]).await?;
    page.finds("document.querySelector('dialog').innerText", &boon).await?;
    #[rustfmt::skip]
    audit(&mut page, &[
        ("", &boon), ("Close", ""), ("Leave the match", ""), ("Resign", "Turned back in the Cellars"),
    ]).await?;
    page.sees("1 duel won").await?;
    let replay = page.read("document.querySelector('.result [data-key=v]').href").await?;
    page.use_for("Try again", "Floor 1").await?;
    page.sees(&name).await?;

    page.goes(&replay, "Turned back").await?;
    page.uses(&[r"\d:\d\d Turn 2"]).await?;
    page.finds("document.querySelectorAll('.history [role=img]').length", "4").await?;
    assert_eq!(page.read(IS_A_NAME_CLIPPED).await?, "false");
    page.uses(&[r"\d:\d\d W+ beats"]).await?;
    page.finds("document.querySelector('.on-offer')?.innerText", &boon).await.map(drop)
}

#[tokio::test]
async fn a_way_is_weighed_and_taken_by_keys() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "laptop", "Ada").await?;
    ada.press_for("8", "Begin the quest").await?;
    ada.press_for("\r", "Choose a way").await?;
    ada.press_for("d", "Leaves ").await?;
    let light = "document.querySelectorAll('.figure b')[1].textContent + ' light'";
    let left = super::pty::word_after(&ada.read(PAGE).await?, "Leaves ");
    ada.run(&["press", "Enter"]).await?;
    ada.finds(light, &format!("{left} light")).await.map(drop)
}

#[tokio::test]
async fn an_aborted_quest_says_so_and_has_no_epilogue() -> Result<()> {
    // No command makes the quest's rules fail, so the reason is changed as the page reads it.
    let aborted = r#"const parse = JSON.parse;
        JSON.parse = (text) => parse(String(text).replace(/"reason":"\w+"/g, '"reason":"aborted"'));"#;
    let server = serve(&[]).await?;
    let mut ada = Browser::start("phone")?;
    ada.run(&["beforeEachPage", aborted]).await?;
    ada.run(&["go", &url(&server, "play")]).await?;
    ada.sign_in("Ada", HALL).await?;
    ada.uses(&["Quest", "Begin the quest", "Leave the match", "Resign"]).await?;
    ada.finds("document.querySelector('.result')?.innerText", "had to abort it").await.map(drop)
}

#[tokio::test]
async fn an_absent_player_s_ghost_is_fought_and_one_s_own_brings_news() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = server.player("Brin").await?;
    brin.ask(with(table("quest/solo"), "options", json!({"name": "Grim"})), "snapshot").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    let token = token_of(&brin);
    drop(brin);
    await_metric(&server, "visitors", 0.0).await?;

    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.uses(&["Quest", "Begin the quest", "Leave the match", "Resign", "Leave$", "Back"]).await?;
    assert!(!ada.use_for("Champions Your", "Fight a ghost").await?.contains("Quick match"));
    assert!(!ada.read(PAGE).await?.contains("Leaderboard"));
    ada.uses(&["Challenge"]).await?;
    ada.run(&["fill", "Opponent", "Brin"]).await?;
    ada.uses(&["Send the challenge"]).await?;
    audit(
        &mut ada,
        &[("Fight their ghost", "Grim the Fighter"), ("Fight the ghost", "Choose a move")],
    )
    .await?;
    choose(&mut ada).await?;
    ada.sees("Turn 2/20").await?;
    ada.reloads("It shows no habit").await?;
    ada.uses(&["Chat and"]).await?;
    ada.run(&["fill", "Say to this match", "Boo"]).await?;
    ada.run(&["press", "Enter"]).await?;
    ada.uses(&["Chat and"]).await?;
    let is_clear = "document.querySelector('.ticker')?.getBoundingClientRect().bottom
        < document.querySelector('.hud').getBoundingClientRect().top";
    ada.finds(is_clear, "true").await?;
    ada.uses(&["Leave the match", "Resign"]).await?;
    ada.use_for("Replay", "Opponent").await?;
    ada.goes(&url(&server, "play#/ghosts"), "Nobody has fought it yet").await?;
    ada.use_for("Back", HALL).await?;

    let mut brin = Peer::greet(server.address, token).await?;
    assert_eq!(brin.welcome["new_ghost_fights"], 1);
    let duel = with(table("arena/champions"), "options", json!({"ghost": "Ada"}));
    brin.ask(duel.clone(), "snapshot").await?;
    brin.until(|it| it["status"]["phase"] == "battle").await?;
    brin.command(json!({"do": "play", "move": "guard"})).await?;
    brin.until(|it| it["status"]["phase"] == "reveal").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.reloads("Your ghost has had 1 fight").await?;
    audit(&mut ada, &[("Your ghost has had", "It beat")]).await?;
    ada.read("document.querySelector('[role=switch]').click()").await?;
    ada.sees("Your ghost is withheld").await?;
    assert_eq!(brin.refusal(duel).await?, "bad_options");
    ada.use_for("Answer", "Challenge them in person").await?;
    assert!(!ada.goes(&url(&server, "play"), HALL).await?.contains("Your ghost"));
    assert!(!ada.goes(&url(&server, "players/Ada"), "your champion").await?.contains("Challenge"));
    ada.goes(&url(&server, "players/Brin"), "their champion").await?;
    audit(&mut ada, &[("", "Its ghost's fights")]).await?;
    ada.use_for("Fight its ghost", "Fight the ghost").await?;

    // This ghost has thorns, which make every winning blow cost something.
    ada.goes(&url(&server, "play#/ghost/Hard%20Bot"), "Thorn Mail").await?;
    ada.use_for("Fight the ghost", "beats Feint").await.map(drop)
}
