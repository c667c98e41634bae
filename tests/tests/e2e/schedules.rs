//! Tournaments that start by the clock and repeat, and the calendar feed.

use jiff::{Timestamp, ToSpan};

use super::tournaments::{about, cup, fetch};
use super::*;

pub(super) async fn create(server: &Server, flags: &[&str]) -> Result<Result<String, String>> {
    let words = ["tournament", "create", "--game", "test", "--mode", "faulty"];
    let made = try_order(server, &[&words, flags].concat()).await?;
    Ok(made.map(|said| said.trim().rsplit('/').next().unwrap().to_owned()))
}

/// The values of a property in the feed, with its long lines joined again.
async fn in_feed(server: &Server, property: &str) -> Result<Vec<String>> {
    let feed = server.web().text("/tournaments.ics").await?;
    assert!(feed.starts_with("BEGIN:VCALENDAR\r\n") && feed.ends_with("END:VCALENDAR\r\n"));
    assert!(feed.split("\r\n").all(|line| line.len() <= 75), "{feed}");
    let (feed, start) = (feed.replace("\r\n ", ""), format!("{property}:"));
    Ok(feed.lines().filter_map(|line| Some(line.strip_prefix(&start)?.to_owned())).collect())
}

#[tokio::test]
async fn a_weekly_tournament_keeps_its_hour_across_summer_time_in_the_feed() -> Result<()> {
    let server = serve(&[]).await?;
    let berlin = jiff::tz::TimeZoneDatabase::bundled().get("Europe/Berlin")?;
    let change = berlin.following(Timestamp::now() + 72.hours()).next().unwrap().timestamp();
    let friday = berlin.to_datetime(change).date() - 2.days();
    let (name, start) = ("Friday; night, \\ and a name with ünïcödé", format!("{friday} 5pm"));
    let flags = ["--name", name, "--starts-at", &start, "--zone", "berlin", "--repeat", "weekly"];
    let id = create(&server, &flags).await?.unwrap();
    let again = create(&server, &flags).await?.unwrap_err();
    assert!(again.contains(&format!("made already: {id}")), "{again}");
    assert!(order(&server, &["tournament", "list"]).await?.contains(&id));

    let made = server.player("Ada").await?.ask(about("enter", &id), "tournament").await?;
    assert_eq!([&made["zone"], &made["repeat"]], ["Europe/Berlin", "weekly"]);
    assert_eq!(made["when"], friday.strftime("Friday %-d %B, 17:00 Europe/Berlin").to_string());
    let starts = in_feed(&server, "DTSTART").await?;
    let mut hours = [&starts[0][9..], &starts[1][9..]];
    hours.sort();
    assert_eq!(hours, ["150000Z", "160000Z"]);
    assert_eq!(starts[1][..8], (friday + 7.days()).strftime("%Y%m%d").to_string());
    let summary = &in_feed(&server, "SUMMARY").await?[0];
    assert_eq!(summary, "Friday\\; night\\, \\\\ and a name with ünïcödé");
    assert!(in_feed(&server, "URL").await?[0].ends_with(&format!("/tournaments/{id}")));

    order(&server, &["cancel", &id]).await?;
    assert_eq!(in_feed(&server, "DTSTART").await?, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn the_next_is_made_once_with_its_roster_and_its_event_in_the_feed() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (ada, _brin) = (server.player("Ada").await?, server.player("Brin").await?);
    server.terminate().await?;
    let flags =
        ["--name", "Daily", "--minutes", "0.05", "--repeat", "daily", "--roster", "Brin,Ada"];
    let id = create(&server, &flags).await?.unwrap();
    server.start().await?;
    let events = in_feed(&server, "UID").await?;
    let next = eventually("the next", async || {
        fetch(&server, &id).await.ok()?["next"].as_str().map(str::to_owned)
    });
    let next = next.await?;
    server.again(&ada).await?.ask(about("enter", &next), "tournament").await?;
    server.kill();
    server.start().await?;
    let [first, second] = [fetch(&server, &id).await?, fetch(&server, &next).await?];
    let start = |it: &Value| it["starts_at"].as_str().unwrap().parse::<Timestamp>().unwrap();
    assert_eq!(start(&second), start(&first) + 24.hours());
    assert_eq!([0, 1].map(|at| &second["standings"][at]["name"]), ["Brin", "Ada"]);
    assert_eq!(count(&server, "SELECT count(*) FROM tournaments").await?, 2);
    let now = in_feed(&server, "UID").await?;
    assert!(events.iter().take(2).all(|it| now.iter().filter(|uid| *uid == it).count() == 1));
    Ok(())
}

#[tokio::test]
async fn those_that_the_hall_was_down_for_are_skipped() -> Result<()> {
    let mut server = serve(&[]).await?;
    let tomorrow = (Timestamp::now() + 23.hours()).strftime("%F %H:00").to_string();
    let flags = ["--name", "Daily", "--starts-at", &tomorrow, "--zone", "UTC", "--repeat", "daily"];
    let id = create(&server, &flags).await?.unwrap();
    let start = fetch(&server, &id).await?["starts_at"].take();
    server.kill();
    let clock = (Timestamp::now() + (23 - 5 * 24).hours()).strftime("%FT%H:00");
    let back = "starts_at = starts_at - 432000000000, ends_at = ends_at - 432000000000";
    sql(&server, &format!("UPDATE tournaments SET {back}, clock = '{clock}'")).await?;
    server.start().await?;
    await_count(&server, "SELECT count(*) FROM tournaments", 2).await?;
    assert_eq!(
        server.web().json("/api/v1/tournaments").await?["tournaments"][0]["starts_at"],
        start
    );
    Ok(())
}

#[tokio::test]
async fn only_a_moderator_makes_one_that_repeats_and_a_bad_start_names_its_cause() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let friday = with(with(cup("maze/race"), "starts_at", "Friday at 17:00"), "zone", "Asia/Tokyo");
    for (field, value, cause) in [
        ("repeat", json!("weekly"), "Only the host or a moderator"),
        ("repeat", json!("monthly"), "daily or weekly"),
        ("zone", Value::Null, "Name the time zone"),
        ("zone", json!("JST"), "is no time zone"),
        ("starts_at", json!("soon"), "is no time."),
        ("starts_at", json!((Timestamp::now() - 2.hours()).to_string()), "has passed"),
        ("starts_at", json!("9999-01-01 00:00"), "over a year away"),
        ("starts_in_minutes", json!(5), "not both"),
    ] {
        let refusal = ada.ask(with(friday.clone(), field, value), "error").await?;
        assert!(refusal["message"].to_string().contains(cause), "{refusal}");
    }
    for _ in 0..3 {
        ada.ask(with(cup("maze/race"), "starts_in_minutes", 5), "tournament").await?;
    }
    order(&server, &["player", "promote", "Ada"]).await?;
    ada.send(with(friday, "repeat", "weekly")).await?;
    let made = ada.until(|message| message["repeat"] == "weekly").await?;
    assert!(made["starts_at"].as_str().unwrap().contains("T08:00:00"), "{made}");
    Ok(())
}
