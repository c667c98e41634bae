//! `/tournaments.ics`: the tournaments, for a calendar to subscribe to.

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use icalendar::{Calendar, Component, Event};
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

fn stamp(time: Timestamp) -> String {
    time.strftime("%Y%m%dT%H%M%SZ").to_string()
}

fn events(row: &TournamentRow, home: &Address) -> Vec<Event> {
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
        let mut event = Event::new();
        event.uid(&uid).summary(name).description(&about).url(&url);
        event.add_property("DTSTART", stamp(start)).add_property("DTEND", stamp(start + length));
        event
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
    let mut calendar = Calendar::from_iter(rows.iter().flat_map(|row| events(row, &home)));
    calendar.name(services.settings.title());
    calendar.append_property(("X-PUBLISHED-TTL", "PT1H"));
    Ok(([(CONTENT_TYPE, "text/calendar; charset=utf-8")], calendar.to_string()))
}
