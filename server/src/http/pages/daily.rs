//! `/daily`: a day's board, and the one before.

use askama::Template;
use axum::http::Uri;
use axum::response::Response;
use tiltyard_protocol::http::DailyBoard;

use super::page::{Page, render};
use crate::day;
use crate::http::params::Params;
use crate::http::{Failure, Shared};

#[derive(Template)]
#[template(path = "daily.html")]
struct Days {
    page: Page,
    boards: Vec<DailyBoard>,
}

pub(super) async fn daily(
    services: Shared,
    uri: Uri,
    mut params: Params,
) -> Result<Response, Failure> {
    let (date, mut boards) = (params.date("date")?.unwrap_or_else(day::today), Vec::new());
    for date in [date].into_iter().chain(date.yesterday()) {
        boards.push(services.store.daily_board(date, 100, None).await?);
    }
    let description = "Everyone gets the same maze each day, and one try at it.";
    render(&Days { page: Page::new(&uri, "The daily maze", description), boards })
}
