//! `/villages`, and one village's page: its picture, its record, and a link that raids it.

use askama::Template;
use axum::http::Uri;
use axum::response::Response;
use tiltyard_protocol::Destination;
use tiltyard_protocol::village::{Listing, Village};

use super::{queries, routes};
use crate::routing::play::Play;
use crate::routing::{Failure, Page, Segments, Shared, render};

#[derive(Template)]
#[template(path = "../src/features/villages/list.html")]
struct List {
    page: Page,
    villages: Vec<Listing>,
}

#[derive(Template)]
#[template(path = "../src/features/villages/village.html")]
struct One {
    page: Page,
    about: Village,
    shapes: Vec<Shape>,
}

/// A building in the picture.
struct Shape {
    class: String,
    label: String,
    x: i16,
    y: i16,
    w: u8,
    h: u8,
}

fn shapes(Village { plan, designs, .. }: &Village) -> Vec<Shape> {
    let shapes = plan.plots.iter().filter_map(|plot| {
        let design = designs.iter().find(|design| design.kind == plot.kind)?;
        let explodes = *design.explodes.get(usize::from(plot.level.unwrap_or(0)))?;
        Some(Shape {
            class: if explodes { "powder".into() } else { plot.kind.to_string() },
            label: match (design.glyph, plot.level) {
                ('#', _) => String::new(),
                (glyph, Some(level)) if design.w > 1 => format!("{glyph}{level}"),
                (glyph, _) => glyph.into(),
            },
            x: plot.cell.x,
            y: plot.cell.y,
            w: design.w,
            h: design.h,
        })
    });
    shapes.collect()
}

pub(crate) async fn list(services: Shared, uri: Uri) -> Result<Response, Failure> {
    let page = Page::new(&uri, "Villages", "Raid one, or build your own: choose Raid in the hall.");
    render(&List { page, villages: queries::list(&services.store).await? })
}

pub(crate) async fn village(
    services: Shared,
    uri: Uri,
    Segments(name): Segments<String>,
) -> Result<Response, Failure> {
    let about = routes::find(&services, &name).await?;
    let Listing { name, owner, .. } = &about.listing;
    let page = Page::new(&uri, name, format!("The village of {owner}. Can you take it?"));
    render(&One { page, shapes: shapes(&about), about })
}

pub(crate) async fn raid(
    services: Shared,
    Segments(name): Segments<String>,
) -> Result<Response, Failure> {
    let about = routes::find(&services, &name).await?.listing;
    let title = format!("Raid {}", about.name);
    Play::of_link(Destination::Raid(about.owner), title, "Open the link, and the raid begins.")
        .respond()
}
