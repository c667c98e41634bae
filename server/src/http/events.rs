//! The events of every replay that a search finds.

use std::io::{self, Write};

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::value::RawValue;
use tiltyard_protocol::{MatchId, Tick};

use super::archive::{Export, NDJSON};
use super::filters::{Cursor, SearchFilters};
use super::playback::Chunks;
use super::reading::Reading;
use super::stream;
use crate::archive::{replays, revisions};
use crate::base::day;
use crate::matches::replay;
use crate::routing::{Costly, Failure, Params, Shared};

/// An event, with the fields of its kind beside these.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "only its description is used")]
struct ReplayEvent {
    replay: MatchId,
    tick: Tick,
    kind: String,
    /// If it is a line of the transcript.
    text: Option<String>,
}

#[derive(Deserialize)]
struct Frame<'a> {
    tick: Tick,
    #[serde(default, borrow)]
    events: Vec<&'a RawValue>,
}

/// Export the events of every replay that matches, a line each
#[utoipa::path(get, path = "/api/v1/events.ndjson", tag = "replays",
    params(SearchFilters, Cursor, ("limit" = Option<u32>, Query, minimum = 1, maximum = 4294967295_u32, description = "In replays. All if left out")),
    responses((status = OK, description = "The newest replay first, and its events in order", body = ReplayEvent,
        content_type = "application/x-ndjson",
        headers(("Tiltyard-Hint" = String, description = "Why the export is empty, if the filters can match nothing")))))]
pub(super) async fn events(
    services: Shared,
    reading: Reading,
    params: Params,
    costly: Costly,
) -> Result<impl IntoResponse, Failure> {
    let (mut export, hint) = Export::begin(&services, reading, params).await?;
    let body = stream::body(costly, async move |pieces| {
        while let Some(rows) = export.next().await? {
            // All of an open day's run but its summary is secret.
            for row in rows.into_iter().filter(|row| !row.summary.day.is_some_and(day::is_open)) {
                let id = row.summary.id;
                let Some(stored) = replays::find(&services.store, id).await? else { continue };
                revisions::ensure_frames(&services.store, &stored, &services.catalog).await?;
                let mut chunks = Chunks::of(&services, &stored);
                while let Some(lines) = chunks.next(move |_, packed| of_chunk(id, packed)).await? {
                    pieces.send(lines).await?;
                }
            }
        }
        Ok(())
    });
    Ok(([(CONTENT_TYPE, NDJSON)], hint, body))
}

fn of_chunk(replay: MatchId, packed: &[u8]) -> io::Result<Vec<u8>> {
    let (text, mut lines) =
        (String::from_utf8(replay::unpack(packed)?).map_err(io::Error::other)?, Vec::new());
    for line in text.lines().filter(|line| line.contains(r#""events":"#)) {
        let Frame { tick, events } = serde_json::from_str(line)?;
        for fields in events.iter().filter_map(|event| event.get().strip_prefix('{')) {
            writeln!(lines, r#"{{"replay":"{replay}","tick":{tick},{fields}"#)?;
        }
    }
    Ok(lines)
}
