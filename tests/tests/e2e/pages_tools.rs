//! The archive's pages in Chromium, and its CSV in pandas.

use tokio::process::Command;

use super::browser::{Browser, PAGE, url};
use super::tournaments::{cup, entered};
use super::*;

const TICK: &str = "document.getElementById('timeline').value";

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
    let mut page =
        Browser::open("laptop", &url(&server, &format!("replays/{id}?tick=200"))).await?;
    page.sees("■ 0:10/").await?;
    page.run(&["click", "Step on"]).await?;
    page.finds(&format!("{TICK} > 200"), "true").await?;
    page.run(&["click", "Faster"]).await?;
    page.run(&["click", "Play"]).await?;
    page.finds(PAGE, "Pause").await?;
    page.sees("2×").await?;

    page.read(&click(".timeline a:last-child")).await?;
    let named = page.read("location.search.slice('?tick='.length)").await?;
    page.finds(&format!("{TICK} == {named}"), "true").await?;
    page.read(&click("#transcript a")).await?;
    page.finds("document.querySelector('#transcript li:first-child a').ariaCurrent", "time")
        .await?;
    page.run(&["dragTimeline", "0.5"]).await?;
    let halfway =
        format!("Math.abs({TICK} / document.getElementById('timeline').max - 0.5) < 0.05");
    page.finds(&halfway, "true").await?;
    page.finds(&format!("document.getElementById('moment').search == `?tick=${{{TICK}}}`"), "true")
        .await?;

    let shown = page.sees("■").await?;
    server.kill();
    page.finds(PAGE, "Trying again").await?;
    server.start().await?;
    page.finds(&format!("{PAGE}.includes('Trying again')"), "false").await?;
    page.sees(&shown[shown.find('■').unwrap()..][..12]).await.map(drop)
}

#[tokio::test]
async fn a_link_to_a_blow_shows_it_with_its_damage_and_the_end_is_on_the_timeline() -> Result<()> {
    let mut page = Browser::start("laptop")?;
    for (mode, before_damage) in
        [("feint", " deals "), ("classic", " does "), ("tactical", " for ")]
    {
        let (server, id) = duel_of_bots(mode).await?;
        let path = url(&server, &format!("replays/{id}"));
        page.run(&["go", &path]).await?;
        page.sees("1×").await?;
        let lines = "JSON.stringify([...document.querySelectorAll('#transcript a')]
            .map((link) => [link.search, link.lastChild.textContent]))";
        let mut blows: Vec<(String, String)> = serde_json::from_str(&page.read(lines).await?)?;
        let end = &blows.last().unwrap().0;
        assert_eq!(
            &page.read("document.querySelector('.timeline a:last-child').search").await?,
            end
        );
        blows.retain(|(_, line)| line.contains(before_damage));
        let [first, .., last] = &blows[..] else { panic!("{mode}: {blows:?}") };
        for ((link, line), is_clicked) in [(first, true), (last, true), (last, false)] {
            match is_clicked {
                true => drop(page.read(&click(&format!("#transcript [href='{link}']"))).await?),
                false => drop(page.run(&["go", &format!("{path}{link}")]).await?),
            }
            page.finds(&format!("`?tick=${{{TICK}}}` == '{link}'"), "true").await?;
            let damage = format!(" -{} ", pty::word_after(&line.replace(',', ""), before_damage));
            let signs = match mode {
                "feint" => vec![
                    format!("Turn {} of", pty::word_after(&line.replace(':', ""), "Turn")),
                    damage,
                ],
                "classic" => vec![line.clone(), damage],
                // A duelist may stand where the figure floats.
                _ => vec![line.clone()],
            };
            for sign in signs {
                page.sees(&sign).await?;
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_replay_s_page_leads_to_a_seat_at_the_moment_shown() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let mut page = Browser::open("laptop", &url(&server, &format!("replays/{id}?tick=0"))).await?;
    page.sees("■ 0:00/").await?;
    page.run(&["click", "Step on"]).await?;
    page.finds(&format!("{TICK} > 0"), "true").await?;
    let link = format!("/take/{id}?tick={}&seat=1", page.read(TICK).await?);
    page.finds("document.querySelector('#take a:last-child').href", &link).await?;
    page.run(&["go", &url(&server, &link[1..])]).await?;
    page.sign_in("Cato", "Normal Bot").await.map(drop)
}

#[tokio::test]
async fn the_home_page_plays_a_live_match_and_no_page_is_wider_than_a_phone() -> Result<()> {
    let server = serve(&[]).await?;
    let long = "W".repeat(24);
    let id = short_duel(&server, [&long, "Brin"]).await?;
    let (mut ada, _cato, _) = pair(&server, ["Ada", "Cato"], table("arena/classic")).await?;
    let mut page = Browser::open("phone", &url(&server, "")).await?;
    page.sees("● Watching").await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    page.sees("Cato beat Ada").await?;

    page.run(&["resize", "360", "740"]).await?;
    let (replay, player) = (format!("replays/{id}"), format!("players/{long}"));
    for path in ["", "replays", &replay, &player, "leaderboards", "stats", "daily", "tournaments"] {
        page.run(&["go", &url(&server, path)]).await?;
        assert_eq!(page.read("document.documentElement.scrollWidth").await?, "360", "/{path}");
    }
    Ok(())
}

#[tokio::test]
async fn a_tournaments_page_follows_its_standings_and_plays_its_leading_match() -> Result<()> {
    let server = serve(&["--show-up-seconds", "300"]).await?;
    let long = "W".repeat(24);
    let ([mut ada, _other], id) = entered(&server, ["Ada", &long], cup("arena/classic")).await?;
    let mut page = Browser::open("laptop", &url(&server, &format!("tournaments/{id}"))).await?;
    page.sees("● Watching").await?;
    ada.expect("snapshot").await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    page.finds("document.querySelector('#standings td b').textContent", "2").await?;
    page.run(&["resize", "360", "740"]).await?;
    assert_eq!(page.read("document.documentElement.scrollWidth").await?, "360");

    page.run(&["follow", "Enter"]).await?;
    page.sign_in("Cato", "Take part").await?;
    page.press_for("\r", "3 entered").await.map(drop)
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
