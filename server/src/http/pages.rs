//! The pages for people. Links are relative, so that they hold under a proxy's path prefix.

use askama::Template;
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_SECURITY_POLICY, HOST};
use axum::http::uri::Authority;
use axum::response::{Html, IntoResponse, Response};
use tiltyard_protocol::http::{Board, LiveMatch, ReplaySummary};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, SeatedPlayer, TICK_RATE, wording};

use super::extract::Costly;
use super::playback::{Chunks, Replay};
use super::{Failure, Shared};
use crate::replay;
use crate::services::Services;
use crate::store::{Search, StoreError};

const ROWS: u32 = 12;
const RANKS: u32 = 5;
/// A longer transcript is cut, and the page links to the whole.
const TRANSCRIPT_LINES: usize = 2000;

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    address: String,
    visitors: usize,
    matches: Vec<LiveMatch>,
    boards: Vec<(String, Board)>,
    replays: Vec<ReplaySummary>,
}

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage<'a> {
    address: String,
    replay: &'a ReplaySummary,
    transcript: Vec<String>,
    cut: bool,
}

pub(super) async fn home(services: Shared, headers: HeaderMap) -> Result<Response, Failure> {
    let mut boards = Vec::new();
    for mode in services.catalog.modes() {
        let of_mode = services.store.boards(*mode, RANKS).await?.into_iter();
        boards.extend(
            of_mode
                .filter(|board| !board.entries.is_empty())
                .map(|board| (mode.to_string(), board)),
        );
    }
    let rows = services.store.search(&Search::default(), ROWS).await?;
    let replays = rows.iter().map(|(_, json)| serde_json::from_str(json).map_err(StoreError::from));
    render(&Home {
        address: address(&services, &headers),
        visitors: services.hall.counts().visitors,
        matches: services.hall.live_matches(ROWS as usize),
        replays: replays.collect::<Result<_, _>>()?,
        boards,
    })
}

pub(super) async fn replay(
    services: Shared,
    headers: HeaderMap,
    Replay { stored, .. }: Replay,
    _costly: Costly,
) -> Result<Response, Failure> {
    let (mut chunks, mut transcript) = (Chunks::of(&services, &stored), Vec::new());
    while transcript.len() <= TRANSCRIPT_LINES
        && let Some(lines) = chunks.next(|_, packed| replay::transcript(packed)).await?
    {
        transcript.extend(String::from_utf8_lossy(&lines).lines().map(str::to_owned));
    }
    let cut = transcript.len() > TRANSCRIPT_LINES;
    transcript.truncate(TRANSCRIPT_LINES);
    render(&ReplayPage {
        address: address(&services, &headers),
        replay: &stored.summary,
        transcript,
        cut,
    })
}

fn render(page: &impl Template) -> Result<Response, Failure> {
    let html = page.render().map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
    Ok(([(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'")], Html(html))
        .into_response())
}

/// What to give the client's `--server`. To a browser a host alone means port 80 or 443, and to
/// the client 7878, so it needs its scheme.
fn address(Services { settings, .. }: &Services, headers: &HeaderMap) -> String {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let scheme = header("x-forwarded-proto").and_then(|list| list.split(',').next());
    let secure = scheme.is_some_and(|scheme| scheme.trim().eq_ignore_ascii_case("https"));
    let host = header(HOST.as_str()).and_then(|host| host.parse::<Authority>().ok());
    let asked = host.map(|host| match (secure, host.port()) {
        (true, _) => format!("https://{host}"),
        (false, None) => format!("http://{host}"),
        (false, Some(_)) => host.to_string(),
    });
    settings.public_url.clone().or(asked).unwrap_or_else(|| settings.listen.to_string())
}

fn names(players: &[SeatedPlayer]) -> String {
    wording::names(players, str::to_owned)
}

fn length(replay: &ReplaySummary) -> String {
    let seconds = replay.ticks.0 / TICK_RATE;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn result(replay: &ReplaySummary) -> String {
    wording::result(&replay.players, &replay.outcome, str::to_owned).headline
}
