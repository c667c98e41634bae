//! `/daily`: a day's board, and the one before.

use askama::Template;
use axum::response::Response;
use tiltyard_protocol::http::DailyBoard;

use super::queries;
use crate::base::day;
use crate::routing::play::Play;
use crate::routing::{Failure, Link, Page, Params, Shared, render};

#[derive(Template)]
#[template(path = "../src/features/daily/boards.html")]
struct Days {
    page: Page,
    boards: Vec<DailyBoard>,
}

pub(crate) async fn daily(
    services: Shared,
    link: Link,
    mut params: Params,
) -> Result<Response, Failure> {
    let (date, mut boards) = (params.date("date")?.unwrap_or_else(day::today), Vec::new());
    for date in [date].into_iter().chain(date.yesterday()) {
        boards.push(queries::board(&services.store, date, 100, None).await?);
    }
    let description = "Everyone gets the same maze each day, and one try at it.";
    render(&Days { page: link.page("The daily maze", description), boards })
}

pub(crate) async fn play(link: Link) -> Result<Response, Failure> {
    Play::new(link.page("The daily maze", "The same maze for everyone, and one try.")).respond()
}
