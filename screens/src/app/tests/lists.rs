//! Lists that change under their cursor.

use tiltyard_protocol::http::{LiveMatch, ReplayPage};
use tiltyard_protocol::server::{Hall, SignIn, SignIns};
use tiltyard_protocol::tournament::{Standing, Tournament, TournamentState};

use super::*;

/// Each row is a digit, and this is the id that goes with it.
fn id(row: char) -> MatchId {
    format!("01900000-0000-7000-8000-00000000000{row}").parse().unwrap()
}

fn hall(rows: &str) -> Value {
    let online = rows.chars().map(|row| id(row).to_string()).collect();
    let matches = rows.chars().map(|row| LiveMatch { id: id(row), ..Default::default() }).collect();
    json!(ServerMessage::Hall(Hall { online, matches, online_count: 4, ..Default::default() }))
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
        let mut session = Session::in_hall();
        session.hear(hall("123"));
        session.types(opening);
        let result = Ok(json!(ReplayPage::default()).to_string().into());
        session.send(Event::Fetched { path: "/api/v1/replays?limit=20&player=Ada".into(), result });
        session.hear(list("123"));
        for (keys, rows, chosen) in [
            ("", "0123", Some('1')),
            ("↓", "3102", Some('2')),
            ("", "3104", None),
            ("↓", "3104", Some('4')),
        ] {
            session.types(keys);
            session.hear(list(rows));
            assert_eq!(session.screen(80, 24).contains('▶'), chosen.is_some(), "{opening} {rows}");
            let sent = session.types(key).pop().map(|sent| sent[field].clone());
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
    let mut session = Session::in_hall();
    session.app.context.session.arrival = Some(Destination::Tournament(Default::default()));
    session.send(Event::Wake);
    session.hear(tournament("123"));
    session.types("↓");
    session.hear(tournament("231"));
    assert_eq!(session.types("w")[0]["match"], json!(id('2')));
}
