//! Closes a private hall's routes to strangers, and keeps its answers out of shared caches.

use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, COOKIE, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tiltyard_doors::Bearer;
use tiltyard_protocol::server::Error;

use super::extract::Asker;
use super::{Failure, Shared, pages};
use crate::accounts::{self, Entry};
use crate::hall::Question;
use crate::limits::Address;
use crate::services::Services;

pub(super) async fn guard(
    services: Shared,
    Asker(from): Asker,
    request: Request,
    next: Next,
) -> Response {
    if services.settings.entry_code.is_none() || request.uri().path() == "/healthz" {
        return next.run(request).await;
    }
    // The same in every hall, and the page that asks for the code is made of them.
    let is_asset = request.uri().path().starts_with("/assets/");
    let (parts, body) = request.into_parts();
    let verdict = if is_asset { Ok(()) } else { check(&services, from, &parts).await };
    let mut response = match verdict {
        Ok(()) => next.run(Request::from_parts(parts, body)).await,
        Err(error) => refuse(&parts, error),
    };
    let caching = match is_asset && response.status().is_success() {
        true => "private, max-age=31536000, immutable",
        false => "private, no-store",
    };
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static(caching));
    if response.status() == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

async fn check(services: &Services, from: Address, parts: &Parts) -> Result<(), Error> {
    let invitation =
        ["/join/", "/api/v1/tables/"].map(|route| parts.uri.path().strip_prefix(route));
    if let Some(typed) = invitation.into_iter().flatten().next()
        && services.directory.ask(Question::IsPass(typed.into())).await?
    {
        return Ok(());
    }
    let prefix = accounts::cookie_prefix(&services.store);
    let cookies =
        parts.headers.get_all(COOKIE).iter().flat_map(|all| all.as_bytes().split(|&it| it == b';'));
    let mut own = cookies.filter_map(|cookie| cookie.trim_ascii().strip_prefix(prefix.as_bytes()));
    if let Some(digest) = own.find_map(|value| hex::decode(value).ok())
        && let Some(row) = services.store.player_with_token(digest).await?
    {
        return row.unless_banned().map(drop);
    }
    let sent = || {
        let header =
            parts.headers.get(AUTHORIZATION).and_then(|it| str::from_utf8(it.as_bytes()).ok());
        let entry = header
            .and_then(|it| it.split_once(' '))
            .filter(|it| it.0.eq_ignore_ascii_case("bearer"));
        Bearer { entry: entry.map(|(_, entry)| entry.into()), key: None }
    };
    let Bearer { entry, key } = parts.extensions.get().cloned().unwrap_or_else(sent);
    match services.accounts.entry(from, key.as_deref(), entry.as_deref()).await? {
        Entry::Pass(_) => Err(accounts::entry_required("An invitation opens only its own link.")),
        Entry::Free | Entry::Token(..) => Ok(()),
    }
}

fn refuse(Parts { uri, headers, .. }: &Parts, error: Error) -> Response {
    let refusal = Failure(error).into_response();
    match pages::locked(uri.path()) {
        Some(page) => (refusal.status(), page).into_response(),
        None if pages::is_wanted(uri, headers) => pages::explain(uri, refusal, Vec::new()),
        None => refusal,
    }
}
