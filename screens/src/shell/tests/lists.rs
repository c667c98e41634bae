//! Lists that change under their cursor.

use tiltyard_protocol::http::{LiveMatch, ReplayPage};
use tiltyard_protocol::server::{Overview, SignIn, SignIns};
use tiltyard_protocol::tournament::{Standing, Tournament, TournamentState};

use super::*;

/// Each row is a digit, and this is the id that goes with it.
fn id(row: char) -> MatchId {
    format!("01900000-0000-7000-8000-00000000000{row}").parse().unwrap()
}

fn hall(rows: &str) -> Value {
    let online = rows.chars().map(|row| id(row).to_string()).collect();
    let matches = rows.chars().map(|row| LiveMatch { id: id(row), ..Default::default() }).collect();
    json!(ServerMessage::Hall(Overview { online, matches, online_count: 4, ..Default::default() }))
}

fn sign_ins(rows: &str) -> Value {
    let sign_ins =
        rows.chars().map(|row| SignIn { id: id(row).to_string(), ..Default::default() }).collect();
    json!(ServerMessage::SignIns(SignIns { sign_ins }))
}

#[test]
fn the_cursor_stays_with_its_row_and_takes_no_other_when_that_goes() {
    let lists = [
        ("g", hall as fn(&str) -> Value, "\r", "to"),
        ("w", hall, "\r", "match"),
        ("ps", sign_ins, "x", "id"),
    ];
    for (opening, list, key, field) in lists {
        let mut client = Client::in_hall();
        client.hear(hall("123"));
        client.types(opening);
        if opening == "g" {
            client.answer("/replays", Ok(json!(ReplayPage::default())));
        }
        client.hear(list("123"));
        for (keys, rows, chosen) in [
            ("", "0123", Some('1')),
            ("↓", "3102", Some('2')),
            ("", "3104", None),
            ("↓", "3104", Some('4')),
        ] {
            client.types(keys);
            client.hear(list(rows));
            assert_eq!(client.screen(80, 24).contains('▶'), chosen.is_some(), "{opening} {rows}");
            let sent = client.types(key).pop().map(|sent| sent[field].clone());
            assert_eq!(sent, chosen.map(|row| json!(id(row))), "{opening} {rows}");
        }
    }
}

#[test]
fn the_cursor_follows_an_entrant_up_the_standings() {
    let tournament = |rows: &str| {
        let standing =
            |row: char| Standing { name: row.into(), playing: Some(id(row)), ..Default::default() };
        let standings = rows.chars().map(standing).collect();
        let about = Tournament { standings, state: TournamentState::Running, ..Default::default() };
        json!(ServerMessage::Tournament(Box::new(about)))
    };
    let mut client = Client::linked(Destination::Tournament(Default::default()));
    client.sign_in(json!({}));
    client.hear(tournament("123"));
    client.types("↓");
    client.hear(tournament("231"));
    assert_eq!(client.types("w")[0]["match"], json!(id('2')));
}
