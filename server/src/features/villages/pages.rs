//! `/villages`, and one village's page: its picture, its record, and a link that raids it.

use askama::Template;
use axum::response::Response;
use tiltyard_protocol::village::{ListedVillage, Village};

use super::{queries, routes};
use crate::routing::play::Play;
use crate::routing::{Failure, Link, Page, Segments, Shared, render};

#[derive(Template)]
#[template(path = "../src/features/villages/list.html")]
struct List {
    page: Page,
    villages: Vec<ListedVillage>,
}

#[derive(Template)]
#[template(path = "../src/features/villages/village.html")]
struct One {
    page: Page,
    about: Village,
}

pub(crate) async fn list(services: Shared, link: Link) -> Result<Response, Failure> {
    let page = link.page("Villages", "Raid one, or build your own.");
    render(&List { page, villages: queries::list(&services.store).await? })
}

pub(crate) async fn village(
    services: Shared,
    link: Link,
    Segments(name): Segments<String>,
) -> Result<Response, Failure> {
    let about = routes::find(&services, &name).await?;
    let ListedVillage { name, owner, .. } = &about.listing;
    let page = link.page(name, format!("The village of {owner}. Can you take it?"));
    render(&One { page, about })
}

pub(crate) async fn raid(
    services: Shared,
    link: Link,
    Segments(name): Segments<String>,
) -> Result<Response, Failure> {
    let about = routes::find(&services, &name).await?.listing;
    let title = format!("Raid {}", about.name);
    Play::new(link.page(title, "Open the link, and the raid begins.")).respond()
}
