//! The archive's pages in Chromium, and its CSV in pandas.

use std::io::Write;

use flate2::write::GzEncoder;
use tokio::process::Command;

use super::browser::{ADDRESS, Browser, url};
use super::tournaments::{cup, entered};
use super::*;

const TICK: &str = "document.getElementById('timeline')?.value";
const HEALTH: &str = "[...document.querySelectorAll('.health')].map((it) => it.ariaValueNow)";
const FIELD: &str = "document.querySelector('.stage')?.ariaLabel";

fn click(selector: &str) -> String {
    format!("document.querySelector({selector:?}).click()")
}

/// A server that has one replay, and its id.
async fn duel_of_bots(mode: &str) -> Result<(Server, tiltyard_protocol::MatchId)> {
    let mut server = Server::new([SERVER])?;
    let mode = tiltyard_games::Catalog::default().find("arena", mode)?;
    let (database, level) = (server.database(), Some(tiltyard_protocol::BotLevel::Normal));
    let id =
        tiltyard_tests::seed_played(&database, mode, Default::default(), level, |_| {}).await?;
    server.start().await?;
    Ok((server, id))
}

#[tokio::test]
async fn a_replay_plays_in_its_page_and_goes_to_any_moment() -> Result<()> {
    let (mut server, id) = duel_of_bots("tactical").await?;
    let path = url(&server, &format!("replays/{id}"));
    let mut page = Browser::open("laptop", &format!("{path}?tick=200")).await?;
    page.sees("0:10 / ").await?;
    page.uses(&["Step on"]).await?;
    page.finds(&format!("{TICK} > 200"), "true").await?;
    page.use_for("1× speed", "2×").await?;
    page.run(&["press", "Space"]).await?;
    page.finds(&format!("{TICK} > 240"), "true").await?;

    page.run(&["allowClipboard"]).await?;
    page.use_for("Copy a link to this moment", "Link copied").await?;
    let (tick, copied) = (page.read(TICK).await?, "navigator.clipboard.readText()");
    assert_eq!(page.run(&["evaluate", copied]).await?, format!("{path}?tick={tick}"));
    page.reloads("Transcript").await?;
    assert_eq!(page.read(TICK).await?, tick);

    // Once the field shows, it has its frames and its art, and needs no more of the server.
    page.finds(FIELD, "Normal Bot").await?;
    server.kill();
    page.read(&click(".log a:last-child")).await?;
    page.finds("document.querySelector('.log a:last-child').ariaCurrent", "time").await?;
    page.press_for("0", "0:00 / ").await.map(drop)
}

#[tokio::test]
async fn a_link_to_a_blow_shows_the_health_that_it_left() -> Result<()> {
    let mut page = Browser::start("laptop")?;
    for (mode, before_damage) in
        [("feint", " deals "), ("classic", " does "), ("tactical", " for ")]
    {
        let (server, id) = duel_of_bots(mode).await?;
        let path = url(&server, &format!("replays/{id}"));
        page.goes(&path, "1×").await?;
        let lines = "JSON.stringify([...document.querySelectorAll('.log a')]
            .map((link) => [link.search, link.lastChild.textContent]))";
        let mut blows: Vec<(String, String)> = serde_json::from_str(&page.read(lines).await?)?;
        blows.retain(|(_, line)| line.contains(before_damage));
        let [first, .., last] = &blows[..] else { panic!("{mode}: {blows:?}") };
        for ((link, _), is_clicked) in [(last, true), (first, true), (last, false)] {
            match is_clicked {
                true => drop(page.read(&click(&format!(".log [href='{link}']"))).await?),
                false => drop(page.run(&["go", &format!("{path}{link}")]).await?),
            }
            let state = server.web().json(&format!("/api/v1/replays/{id}/state{link}")).await?;
            let entities = state["view"]["entities"].as_array().unwrap().iter();
            let mut left = Vec::from_iter(entities.filter(|it| it["seat"].is_u64()));
            left.sort_by_key(|it| it["seat"].as_u64());
            let [one, other] = [0, 1].map(|seat| left[seat]["health"].as_i64().unwrap().max(0));
            page.finds(&format!("`[${{{HEALTH}}}]`"), &format!("[{one},{other}]")).await?;
            assert_eq!(&format!("?tick={}", page.read(TICK).await?), link);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_replay_s_page_leads_to_a_seat_at_the_moment_shown() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let mut page = Browser::open("laptop", &url(&server, &format!("replays/{id}?tick=0"))).await?;
    page.uses(&["Step on"]).await?;
    page.finds(&format!("{TICK} > 0"), "true").await?;
    let link = format!("/take/{id}?tick={}&seat=1", page.read(TICK).await?);
    page.uses(&["Take over as Brin"]).await?;
    page.finds(ADDRESS, &link).await?;
    page.sign_in("Cato", "Normal Bot").await.map(drop)
}

#[tokio::test]
async fn a_file_that_is_dropped_on_any_page_plays_or_says_why_not() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let frames = server.web().text(&format!("/api/v1/replays/{id}/frames")).await?;
    let mut packed = GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(frames.as_bytes())?;
    let (mut page, file) = (Browser::start("laptop")?, server.file("dropped"));
    for (bytes, shown) in [
        (frames.clone().into_bytes(), "Ada attacks Brin"),
        (packed.finish()?, "Ada attacks Brin"),
        (format!("\u{feff}{}", frames.replace('\n', "\r\n")).into_bytes(), "Ada attacks Brin"),
        (frames.trim_end().rsplit_once('\n').unwrap().0.into(), "cut off after tick"),
        (b"<b>no</b>".into(), "it is not a replay file"),
    ] {
        std::fs::write(&file, bytes)?;
        page.goes(&url(&server, "leaderboards"), "Leaderboards").await?;
        page.run(&["drop", file.to_str().unwrap()]).await?;
        page.reloads(shown).await?;
    }
    page.run(&["back"]).await?;
    page.sees("Leaderboards").await.map(drop)
}

#[tokio::test]
async fn the_home_page_plays_a_live_match() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, _cato, _) = pair(&server, ["Ada", "Cato"], table("arena/classic")).await?;
    let mut page = Browser::open("phone", &url(&server, "")).await?;
    page.finds(FIELD, "Ada, Cato").await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    page.sees("Cato beat Ada").await.map(drop)
}

#[tokio::test]
async fn a_tournaments_page_follows_its_standings_and_plays_its_leading_match() -> Result<()> {
    let server = serve(&["--show-up-seconds", "300"]).await?;
    let ([mut ada, _other], id) = entered(&server, ["Ada", "Brin"], cup("arena/classic")).await?;
    let mut page = Browser::open("laptop", &url(&server, &format!("tournaments/{id}"))).await?;
    page.finds(FIELD, "Brin").await?;
    ada.expect("snapshot").await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    page.finds("document.querySelector('#standings td b').textContent", "2").await?;
    page.uses(&["Enter"]).await?;
    page.sign_in("Cato", "Take part").await?;
    page.use_for("Take part", "3 entered").await.map(drop)
}

#[tokio::test]
async fn pandas_reads_the_csv_with_its_types() -> Result<()> {
    let server = serve(&[]).await?;
    short_duel(&server, ["Zoë", "孫悟空"]).await?;
    let script = "import pandas, sys
seats = pandas.read_csv(sys.argv[1], parse_dates=['ended_at'])
print(seats.columns[0], *seats.player, seats.score.dtype, seats.rated.dtype, seats.ended_at.dt.tz)";
    let mut python = Command::new("python3");
    let output = python.args(["-c", script, &url(&server, "api/v1/replays.csv")]).output().await?;
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(String::from_utf8(output.stdout)?, "replay Zoë 孫悟空 int64 bool UTC\n", "{error}");
    Ok(())
}
