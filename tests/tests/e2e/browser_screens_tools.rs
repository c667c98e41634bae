//! Every screen of the site, held to `tests/browser/audit.js`, with the longest name that there can be.

use super::browser::{Browser, url};
use super::formats::rostered;
use super::tournaments::{cup, entered};
use super::*;

/// Goes through the steps, each a control to use and then text to wait for, and audits what follows.
pub(super) async fn audit(browser: &mut Browser, steps: &[(&str, &str)]) -> Result<()> {
    for (control, text) in steps {
        if !control.is_empty() {
            browser.uses(&[control]).await?;
        }
        if !text.is_empty() {
            browser.sees(text).await?;
            assert_eq!(browser.run(&["audit"]).await?, json!([]), "at {text:?}");
        }
    }
    Ok(())
}

pub(super) fn longest_name() -> String {
    "W".repeat(24)
}

#[tokio::test]
async fn the_audit_finds_each_kind_of_fault() -> Result<()> {
    let server = serve(&[]).await?;
    let mut page = Browser::open("phone", &url(&server, "elsewhere")).await?;
    let faulty = r#"document.querySelector('main').innerHTML = `<p style="font-size: 13px; color: gray">Press x</p>
        <div class="match"><a href="/" style="all: unset; position: fixed; left: 99vw; top: 100vh">tiny</a></div>`"#;
    page.read(faulty).await?;
    let found = page.run(&["audit"]).await?.to_string();
    for fault in
        ["under 14 px", " by ", "off the side", "out of sight", "color-contrast", "told of keys"]
    {
        assert!(found.contains(fault), "{fault}: {found}");
    }
    Ok(())
}

#[tokio::test]
async fn the_hall_s_screens() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut brin, long) = (server.player("Brin").await?, longest_name());
    brin.send(say(&"long ".repeat(39))).await?;
    let mut page = Browser::open("phone", &url(&server, "play")).await?;
    audit(&mut page, &[("", "No sign-up")]).await?;
    page.sign_in(&long, "Brin").await?;
    brin.send(with(
        with(with(table("arena/feint"), "type", "challenge"), "to", long),
        "rated",
        true,
    ))
    .await?;
    #[rustfmt::skip]
    audit(&mut page, &[
        ("", "challenges you"), ("Decline", ""), ("Brin", "Profile"), ("Challenge$", "Opponent"), ("Back", ""),
        ("Join by code", "Code or link"), ("Close", ""),
        ("Invite a friend", "Invite a friend to"), ("Maze race$", "Copy the link"), ("Back", ""),
        ("Your account", "This one"), ("Delete your account", "for good"), ("Close", ""), ("Back", ""),
        ("Daily maze The", "Begin today's run"), ("Back", ""),
        ("Siege", ""), ("Quick match", "Looking for a player"), ("Stop", ""),
        ("The nine villages", "Closed"), ("Millbrook", "Beside the bot"), ("Close", ""), ("Back", ""), ("Back", ""),
        ("Raid Build", ""), ("Pick a village", "Pick one to raid"), ("Kingsgate", "Raid it"), ("Back", ""),
        ("Build your village", "Spent"), ("Test, publish", "Publish it"), ("Paste", "Replace it"), ("Close", ""),
    ]).await?;
    page.run(&["go", &url(&server, "play#/tournaments")]).await?;
    let steps = [
        ("", "Calendar feed"),
        ("Start a tournament", "Length"),
        ("Create it", ""),
        ("Take part", "You are in"),
    ];
    audit(&mut page, &steps).await
}

#[tokio::test]
async fn every_game_s_screens() -> Result<()> {
    let server = serve(&[]).await?;
    let mut page = Browser::named(&server, "phone", &longest_name()).await?;
    let leave = [("Leave the match", ""), ("Resign", "Replay"), ("Leave$", ""), ("Back", "")];
    #[rustfmt::skip]
    let games: [&[_]; 6] = [
        &[("Feint duel", ""), ("Easy bot", "Armor stops"), ("Wizard", ""), ("Ready", ""), ("Lightning", "against each"),
            ("How to play", "Each turn you both"), ("Close", ""), ("Chat and", "Transcript"), ("Chat and", "")],
        &[("Classic duel", ""), ("Easy bot", ""), ("Fighter", "only for show"), ("Ready", "Your turn"), ("Change gear", "No armor")],
        &[("Tactical duel", ""), ("Take the lesson", "1 of 6"), ("Leave the match", "Skip the lesson?"), ("Skip it", ""),
            ("Easy bot", "Ready"), ("Wizard", ""), ("Ready", "Lightning")],
        &[("Siege", ""), ("Play alone", "Choose your hero"), ("Queen", ""), ("Attack as", "Flag 1"), ("Pause", "Play on"), ("Play on", "")],
        &[("Maze race", ""), ("4 players", ""), ("Easy bot", "Easy Bot 3")],
        &[("Maze Meet", ""), ("Dark", ""), ("Play alone", "0/5")],
    ];
    for steps in games {
        audit(&mut page, steps).await?;
        audit(&mut page, &leave).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_bracket_and_a_cross_table_on_their_pages_and_in_the_hall() -> Result<()> {
    let server = serve(&["--show-up-seconds", "300"]).await?;
    let long = longest_name();
    let (_knights, knockout) =
        rostered(&server, [&long, "Ada", "Brin"], &["Cato", "Dara"], ["arena/classic", "knockout"])
            .await?;
    let (_rivals, league) = rostered(
        &server,
        [&long.replace('W', "M"), "Eli"],
        &["Finn"],
        ["arena/classic", "round_robin"],
    )
    .await?;
    let mut page = Browser::named(&server, "phone", "Gwen").await?;
    for place in ["play#/enter", "tournaments"] {
        for (id, text) in [(&knockout, "playing"), (&league, "●")] {
            page.run(&["go", &url(&server, &format!("{place}/{id}"))]).await?;
            audit(&mut page, &[("", text)]).await?;
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_pages_of_records() -> Result<()> {
    let server = serve(&["--show-up-seconds", "300", "--ssh", "127.0.0.1:0"]).await?;
    let long = longest_name();
    let id = short_duel(&server, [&long, "Brin"]).await?;
    let (_entrants, cup) =
        entered(&server, ["Ada", &long.replace('W', "M")], cup("arena/classic")).await?;
    let mut page = Browser::start("phone")?;
    for (path, text) in [
        (format!("tournaments/{cup}"), "Ada\n"),
        (format!("replays/{id}?tick=0"), "1×"),
        (format!("players/{long}"), "Head-to-head"),
        ("".into(), "Live now"),
        ("replays".into(), "1 replay"),
        ("leaderboards".into(), "Leaderboards"),
        ("stats".into(), "Win rate"),
        ("insights".into(), "Other questions"),
        ("insights?by=as,against".into(), "wizard"),
        ("daily".into(), "Play today's"),
        ("tournaments".into(), "entered"),
        ("villages".into(), "Hard Bot"),
        ("villages/Hard%20Bot".into(), "Raid it"),
        ("elsewhere".into(), "host key"),
        ("players/Brim".into(), "Did you mean"),
    ] {
        page.run(&["go", &url(&server, &path)]).await?;
        audit(&mut page, &[("", text)]).await?;
    }
    Ok(())
}
