//! `/daily`: a day's board, and the one before.

use askama::Template;
use axum::http::Uri;
use axum::response::Response;
use tiltyard_protocol::Destination;
use tiltyard_protocol::http::DailyBoard;

use super::queries;
use crate::base::day;
use crate::routing::play::Play;
use crate::routing::{Failure, Page, Params, Shared, render};

#[derive(Template)]
#[template(path = "../src/features/daily/boards.html")]
struct Days {
    page: Page,
    boards: Vec<DailyBoard>,
}

pub(crate) async fn daily(
    services: Shared,
    uri: Uri,
    mut params: Params,
) -> Result<Response, Failure> {
    let (date, mut boards) = (params.date("date")?.unwrap_or_else(day::today), Vec::new());
    for date in [date].into_iter().chain(date.yesterday()) {
        boards.push(queries::board(&services.store, date, 100, None).await?);
    }
    let description = "Everyone gets the same maze each day, and one try at it.";
    render(&Days { page: Page::new(&uri, "The daily maze", description), boards })
}

pub(crate) async fn play() -> Result<Response, Failure> {
    Play::of_link(
        Destination::Daily,
        "The daily maze".into(),
        "The same maze for everyone, and one try.",
    )
    .respond()
}
