//! `/elsewhere`: the ways in for a terminal, and for a program.

use askama::Template;
use axum::response::Response;
use tiltyard_protocol::Address;

use crate::routing::{Failure, Link, Page, Shared, render};

#[derive(Template)]
#[template(path = "elsewhere.html")]
struct Elsewhere<'a> {
    page: Page,
    address: Address,
    /// The command, and the host key's fingerprint.
    ssh: Option<(String, &'a str)>,
}

pub(super) async fn elsewhere(services: Shared, link: Link) -> Result<Response, Failure> {
    let ssh = services.settings.ssh.zip(services.ssh.as_ref());
    let description = "The same hall and the same matches, from a terminal or from your own code.";
    render(&Elsewhere {
        page: link.page("Terminals and programs", description),
        ssh: ssh.map(|(at, door)| (link.home.ssh_line(at.port(), ""), &door.fingerprint[..])),
        address: link.home,
    })
}
