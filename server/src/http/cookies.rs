//! `/play/names`: cookies that bring a browser's names back once its script's storage is erased, as
//! Safari's is after 7 days away. Those that a response sets are spared.
//!
//! No other site can use the route: it sends no CORS headers, and a `POST` needs a header of
//! its own. `Authorization` is left to any proxy that wants a password.

use axum::Json;
use axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse};
use serde_json::json;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{Address, ErrorCode};

use super::gate::{cookies, header};
use crate::accounts::sign_ins::{self, unknown_token};
use crate::routing::{Failure, Shared};
use crate::session::sign_in::{cookie_prefix, digest};

const NAME: &str = "tiltyard_name_";
/// As many as the script keeps.
const MOST_NAMES: usize = 16;
/// The longest that a browser allows.
const SECONDS: u32 = 400 * 86_400;

/// Keeps the token in `Tiltyard-Token`. `Tiltyard-Home` is the hall's address as the browser sees it.
pub(super) async fn keep(
    services: Shared,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Failure> {
    let home = header(&headers, "tiltyard-home").and_then(|home| home.parse::<Address>().ok());
    let home = home.filter(|home| !home.url("").contains(';'));
    let home =
        home.ok_or_else(|| Error::new(ErrorCode::BadParameter, "Tiltyard-Home is no URL."))?;
    let token = header(&headers, "tiltyard-token").ok_or_else(unknown_token)?;
    let holder = sign_ins::with_token(&services.store, digest(token)).await?;
    let id = holder.ok_or_else(unknown_token)?.player.id;

    let secure = if home.url("").starts_with("https:") { "; Secure" } else { "" };
    let rest = format!("Max-Age={SECONDS}; HttpOnly{secure}; Path={}/", home.prefix());
    // A browser sends cookies to every port of a host, so one that can play is for this path alone.
    let name = format!("{NAME}{id}={token}; SameSite=Strict; {rest}play/names");
    let reader = services.settings.entry_code.as_ref().map(|_| {
        let (prefix, digest) = (cookie_prefix(&services.store), hex::encode(digest(token)));
        format!("{prefix}{digest}; SameSite=Lax; {rest}")
    });
    let cookies = [name].into_iter().chain(reader).map(|cookie| (SET_COOKIE, cookie));
    Ok((StatusCode::NO_CONTENT, AppendHeaders(cookies)))
}

/// The names whose cookies still hold, as the script stores them.
pub(super) async fn restore(
    services: Shared,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Failure> {
    let kept = cookies(&headers, NAME).filter_map(|rest| Some(rest.split_once('=')?.1));
    let mut names = Vec::new();
    // A browser sends the oldest first.
    for token in Vec::from_iter(kept).into_iter().rev().take(MOST_NAMES) {
        if let Some(row) = sign_ins::with_token(&services.store, digest(token)).await? {
            names.push(json!({ "id": row.player.id, "name": row.player.name, "token": token }));
        }
    }
    Ok(([(CACHE_CONTROL, "no-store")], Json(names)))
}
