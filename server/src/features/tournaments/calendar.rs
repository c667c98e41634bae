//! `/tournaments.ics`: the tournaments, for a calendar to subscribe to.

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use jiff::{SignedDuration, Timestamp};
use tiltyard_protocol::Address;
use tiltyard_protocol::tournament::Tournament;

use super::queries;
use super::routes::REMEMBERED;
use super::row::TournamentRow;
use crate::routing::{Asker, Failure, Home, Shared};

/// How many of a repeating tournament are listed. Each is an event of its own, in UTC, so no calendar
/// needs to know the zone's rules.
const REPEATS: usize = 14;
/// A round robin or a knockout ends when it is played out, which this guesses.
const USUAL_LENGTH: SignedDuration = SignedDuration::from_hours(1);
/// The most bytes in a row, after the space with which a folded one begins.
const ROW_BYTES: usize = 74;

/// Properties as RFC 5545 has them: a line each, folded if it is long.
fn lines(properties: &[(&str, &str)]) -> String {
    let mut lines = String::new();
    for (name, value) in properties {
        let mut line = format!("{name}:{value}");
        while line.len() > ROW_BYTES {
            lines.extend(line.drain(..line.floor_char_boundary(ROW_BYTES)));
            lines += "\r\n ";
        }
        lines += &(line + "\r\n");
    }
    lines
}

fn escaped(text: &str) -> String {
    let text = text.replace('\\', r"\\").replace(',', r"\,").replace(';', r"\;");
    text.replace('\n', r"\n").replace(char::is_control, "")
}

fn stamp(time: Timestamp) -> String {
    time.strftime("%Y%m%dT%H%M%SZ").to_string()
}

fn events(row: &TournamentRow, home: &Address) -> String {
    let Tournament { id, name, game, mode, format, starts_at, ends_at, repeat, .. } = &row.about;
    let mut length = ends_at.duration_since(*starts_at);
    if row.has_draw() && !row.ended {
        length = length.min(USUAL_LENGTH);
    }
    // An event keeps its id when the tournament that it foresaw is made.
    let starts = match row.start.clone().zip(*repeat) {
        Some((start, repeat)) => {
            let starts = start.every(repeat).take(if row.ended { 1 } else { REPEATS });
            starts.map(|it| (format!("{}-{}", row.series, it.clock.date()), it.at)).collect()
        }
        None => vec![(id.to_string(), *starts_at)],
    };
    let url = home.url(&format!("/tournaments/{id}"));
    let about = format!("{}: {}.\n{url}", format.title(), tiltyard_screens::title(game, mode));
    let event = |(uid, start): (String, Timestamp)| {
        lines(&[
            ("BEGIN", "VEVENT"),
            ("UID", &uid),
            ("DTSTAMP", &stamp(Timestamp::now())),
            ("DTSTART", &stamp(start)),
            ("DTEND", &stamp(start + length)),
            ("SUMMARY", &escaped(name)),
            ("DESCRIPTION", &escaped(&about)),
            ("URL", &url),
            ("END", "VEVENT"),
        ])
    };
    starts.into_iter().map(event).collect()
}

pub(super) async fn feed(
    services: Shared,
    Asker(from): Asker,
    Home(home): Home,
) -> Result<impl IntoResponse, Failure> {
    let rows = queries::list(&services.store, REMEMBERED).await?;
    services
        .limiter
        .address_budget(from)
        .charge_answer(rows.iter().map(|it| it.cost() as u64).sum());
    let title = escaped(services.settings.title());
    let mut calendar = lines(&[
        ("BEGIN", "VCALENDAR"),
        ("VERSION", "2.0"),
        ("PRODID", "Tiltyard"),
        ("NAME", &title),
        ("X-WR-CALNAME", &title),
        ("X-PUBLISHED-TTL", "PT1H"),
    ]);
    calendar.extend(rows.iter().map(|row| events(row, &home)));
    calendar += &lines(&[("END", "VCALENDAR")]);
    Ok(([(CONTENT_TYPE, "text/calendar; charset=utf-8")], calendar))
}
