//! Who may ask: a private hall is closed to strangers, `/metrics` to all but its host, and the server
//! inside a client to other sites' pages.

use std::net::IpAddr;

use axum::Extension;
use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, COOKIE, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tiltyard_ssh::Bearer;

use super::pages;
use crate::accounts::sign_ins;
use crate::net::limits::{Address, Peer, is_forwarded};
use crate::routing::{Asker, Failure, Link, Shared, page, play};
use crate::services::Services;
use crate::session::sign_in::{self, Entry};

pub(super) fn header(
    headers: &HeaderMap,
    name: impl axum::http::header::AsHeaderName,
) -> Option<&str> {
    str::from_utf8(headers.get(name)?.as_bytes()).ok()
}

/// The rest of each cookie whose name begins so.
pub(super) fn cookies<'a>(headers: &'a HeaderMap, start: &'a str) -> impl Iterator<Item = &'a str> {
    let all = headers.get_all(COOKIE).iter().flat_map(|all| all.as_bytes().split(|&it| it == b';'));
    all.filter_map(move |cookie| str::from_utf8(cookie).ok()?.trim().strip_prefix(start))
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

/// Whether a browser makes the request for another site. That site may also have pointed a name of
/// its own at this machine, so any name on the internet but the hall's own counts as one.
fn is_for_another_site(services: &Services, headers: &HeaderMap) -> bool {
    let authority = |url: &str| url.split('/').nth(2)?.parse::<Authority>().ok();
    let public = services.settings.public_url.as_ref().and_then(|it| authority(&it.url("")));
    let asked = header(headers, HOST).and_then(|host| host.parse::<Authority>().ok());
    let is_local_name = |name: &str| {
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || !name.contains('.')
            || name.ends_with(".local")
            || name.ends_with(".localhost")
    };
    let is_own_name = |asked: &Authority| {
        is_local_name(asked.host()) || public.as_ref().is_some_and(|it| it.host() == asked.host())
    };
    let is_own_page =
        |origin: &str| authority(origin).is_some_and(|it| [&asked, &public].contains(&&Some(it)));
    !asked.as_ref().is_none_or(is_own_name) || !header(headers, ORIGIN).is_none_or(is_own_page)
}

pub(super) async fn refuse_other_sites(services: Shared, request: Request, next: Next) -> Response {
    if services.settings.is_embedded && is_for_another_site(&services, request.headers()) {
        let message = "This hall runs inside a player's client, and answers no other site. Open it by its address.";
        return Failure(Error::new(ErrorCode::NotAllowed, message)).into_response();
    }
    next.run(request).await
}

fn has_metrics_token(
    services: &Services,
    from: Address,
    headers: &HeaderMap,
) -> Result<bool, Error> {
    let (Some(token), Some(sent)) = (&services.settings.metrics_token, bearer(headers)) else {
        return Ok(false);
    };
    let is_right = || sent.parse().ok().filter(|sent| token == sent);
    Ok(services.limiter.address_budget(from).try_entry(is_right)?.is_some())
}

/// Without the token it is for this machine, which in a private hall needs the code too.
async fn check_metrics(
    services: &Services,
    peer: IpAddr,
    from: Address,
    parts: &Parts,
) -> Result<(), Error> {
    let headers = &parts.headers;
    if has_metrics_token(services, from, headers)? {
        return Ok(());
    }
    let by_public_name = header(headers, HOST)
        .and_then(|host| format!("http://{host}").parse::<tiltyard_protocol::Address>().ok())
        .is_some_and(|it| !it.is_this_machine());
    if !peer.is_loopback()
        || is_forwarded(headers)
        || by_public_name
        || is_for_another_site(services, headers)
    {
        let message = "From elsewhere than its own machine, /metrics needs the server's --metrics-token as a bearer token.";
        return Err(Error::new(ErrorCode::EntryRequired, message));
    }
    check(services, from, parts).await
}

pub(super) async fn guard(
    services: Shared,
    Extension(peer): Extension<Peer>,
    Asker(from): Asker,
    link: Link,
    request: Request,
    next: Next,
) -> Response {
    let is_metrics = request.uri().path() == "/metrics";
    if !is_metrics && (services.settings.entry_code.is_none() || request.uri().path() == "/healthz")
    {
        return next.run(request).await;
    }
    // The same in every hall, and the page that asks for the code is made of them.
    let is_asset = request.uri().path().starts_with("/assets/");
    let (parts, body) = request.into_parts();
    let verdict = if is_asset {
        Ok(())
    } else if is_metrics {
        check_metrics(&services, peer.ip, from, &parts).await
    } else {
        check(&services, from, &parts).await
    };
    let mut response = match verdict {
        Ok(()) => next.run(Request::from_parts(parts, body)).await,
        Err(error) if is_metrics => Failure(error).into_response(),
        Err(error) => refuse(&services, &link, &parts.headers, error),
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
        && services.directory.is_pass(typed.into()).await?
    {
        return Ok(());
    }
    let prefix = sign_in::cookie_prefix(&services.store);
    let digest = cookies(&parts.headers, &prefix).find_map(|value| hex::decode(value).ok());
    if let Some(digest) = digest
        && let Some(row) = sign_ins::with_token(&services.store, digest).await?
    {
        return row.unless_banned().map(drop);
    }
    let sent = || Bearer { entry: bearer(&parts.headers).map(Into::into), key: None };
    let Bearer { entry, key } = parts.extensions.get().cloned().unwrap_or_else(sent);
    match sign_in::entry(services, from, key.as_deref(), entry.as_deref()).await? {
        Entry::Pass(_) => Err(sign_in::entry_required("An invitation opens only its own link.")),
        Entry::Free | Entry::Token(..) => Ok(()),
    }
}

fn refuse(services: &Services, link: &Link, headers: &HeaderMap, error: Error) -> Response {
    let (refusal, uri) = (Failure(error).into_response(), &link.uri);
    match play::locked(link) {
        Some(page) => (refusal.status(), page).into_response(),
        None if pages::is_wanted(uri, headers) => {
            pages::explain_under(&page::prefix(services), uri, refusal, Vec::new())
        }
        None => refusal,
    }
}
