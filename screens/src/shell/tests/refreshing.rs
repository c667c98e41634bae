//! What a page has fetched, as it changes on the server.

use tiltyard_protocol::http::DailyBoard;
use tiltyard_protocol::village;

use super::*;

fn village(text: &str, attackers: &[&str]) -> Result<Value, &'static str> {
    let raid = |name: &&str| village::Raid { attacker: name.to_string(), ..Default::default() };
    let raids = attackers.iter().map(raid).collect();
    Ok(json!(village::Village { village: text.into(), raids, ..Default::default() }))
}

#[test]
fn every_page_that_fetches_does_so_again_while_it_is_in_sight_and_the_hall_is_there() {
    for keys in ["y", "t", "r", "l", "p", "3v", "3↓\r", "3↓e"] {
        let mut client = Client::in_hall();
        client.types(keys);
        let asked = std::mem::take(&mut client.fetches);
        client.disconnect();
        client.now += Duration::from_secs(30);
        client.send(Event::Wake);
        assert!(!asked.is_empty() && client.fetches.is_empty(), "{keys}");
        client.sign_in(json!({}));
        assert_eq!(client.fetches, asked, "{keys}");
    }
}

#[test]
fn the_daily_page_moves_on_at_midnight() {
    let day = |date: &str, has_played: bool| {
        let own = has_played.then(Default::default);
        Ok(json!(DailyBoard { date: date.parse().unwrap(), own, ..Default::default() }))
    };
    let mut client = Client::in_hall();
    client.types("y");
    client.answer("date=", day("2026-03-01", true));
    client.answer("date=2026-02-28", day("2026-02-28", false));
    client.shows("Copy a line to share");
    client.sleep();
    client.answer("date=2026-02-28", day("2026-02-28", false));
    client.answer("date=", day("2026-03-02", false));
    client.answer("date=2026-03-01", day("2026-03-01", true));
    client.shows("Play today's maze");
}

#[test]
fn the_editor_says_that_a_draft_is_published_just_while_it_is() {
    let mut client = Client::in_hall();
    client.types("3↓e");
    client.hear(draft(VILLAGES[0]));
    client.answer("/villages/Ada", village(VILLAGES[0], &[]));
    client.shows("It is published.");
    client.sleep();
    client.answer("/villages/Ada", Err("The host has taken it down."));
    client.shows("It can be published.");
}

#[test]
fn a_raid_joins_the_open_list_at_once() {
    let mut client = Client::in_hall();
    client.types("3↓\r");
    client.answer("/villages/Ada", village("", &[]));
    assert_eq!(client.hear(json!({"type": "raided"})), [json!({"type": "see_raids"})]);
    client.answer("/villages/Ada", village("", &["Brin"]));
    client.shows("☆☆☆ new");
}

#[test]
fn the_list_of_raids_says_why_the_player_s_village_did_not_come() {
    let mut client = Client::in_hall();
    client.types("3↓\r");
    client.answer("/villages/Ada", Err("Try again in 9 s."));
    client.shows("Try again in 9 s.");
}
