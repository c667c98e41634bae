//! One replay, in each of its forms.

use std::io;
use std::sync::Arc;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use tiltyard_protocol::http::{ReplayInputs, ReplaySummary, Unverified, Verification};
use tiltyard_protocol::server::{Ended, Error, ServerMessage};
use tiltyard_protocol::{ErrorCode, MatchId, Tick, text};
use xxhash_rust::xxh3::Xxh3Default;

use super::archive::NDJSON;
use super::stream::{self, Cut, Pieces};
use crate::archive::replays::{self, Stored};
use crate::archive::revisions;
use crate::base::day;
use crate::base::work::off_thread;
use crate::matches::replay::{self, Inputs};
use crate::matches::{MatchSetup, unfinished};
use crate::routing::{Costly, Failure, NoParams, Params, Segments, Shared};
use crate::services::Services;

/// The replay that the path names.
pub(super) struct Replay {
    pub(super) stored: Stored,
    tag: String,
    /// The caller has it already.
    unchanged: bool,
}

#[derive(utoipa::IntoParams)]
#[into_params(parameter_in = Path)]
#[expect(dead_code, reason = "only its description is used")]
struct Id {
    /// The match's id
    id: MatchId,
}

/// A replay that may be a daily run whose day is still open.
pub(super) struct Listed(Replay);

impl FromRequestParts<Arc<Services>> for Replay {
    type Rejection = Failure;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Failure> {
        let Listed(replay) = Listed::from_request_parts(parts, services).await?;
        match replay.stored.summary.day.filter(|it| day::is_open(*it)) {
            Some(day) => {
                let message = format!(
                    "This is a run of the daily maze of {day}. It can be seen from 00:30 UTC on the day after."
                );
                Err(Error::new(ErrorCode::NotAllowed, message).into())
            }
            None => {
                revisions::ensure_frames(&services.store, &replay.stored, &services.catalog)
                    .await?;
                Ok(replay)
            }
        }
    }
}

impl FromRequestParts<Arc<Services>> for Listed {
    type Rejection = Failure;

    async fn from_request_parts(
        parts: &mut Parts,
        services: &Arc<Services>,
    ) -> Result<Self, Failure> {
        let Segments::<String>(id) = Segments::from_request_parts(parts, services).await?;
        let missing = |why: String| {
            Error::new(
                ErrorCode::NotFound,
                format!("There is no replay {}: {why}.", text::excerpt(&id)),
            )
        };
        let id: MatchId = id.parse().map_err(|cause| missing(format!("{cause}")))?;
        let Some(stored) = replays::find(&services.store, id).await? else {
            return Err(missing(why_missing(services, id).await?.into()).into());
        };
        let tag = match stored.revision {
            0 => format!("W/\"{id}\""),
            revision => format!("W/\"{id}.{revision}\""),
        };
        let held = parts.headers.get(IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
        Ok(Self(Replay {
            stored,
            unchanged: held.is_some_and(|tags| tags == "*" || tags.contains(&tag[2..])),
            tag,
        }))
    }
}

/// Nothing is kept of a removed replay, so it cannot be told from one that never was.
async fn why_missing(services: &Services, id: MatchId) -> Result<&'static str, Failure> {
    // A match runs for a moment before its opening is stored.
    let is_unfinished = unfinished::find(&services.store, id).await?.is_some()
        || matches!(services.directory.live_match(id).await, Ok(Some(_)));
    Ok(match is_unfinished {
        true => "its match has not ended. It is being played, or is saved for later",
        false => "it may have been removed",
    })
}

impl Replay {
    /// A replay may lose a name or be removed, so a cache has to ask each time.
    async fn cacheable<R: IntoResponse>(
        self,
        respond: impl AsyncFnOnce(Stored) -> Result<R, Failure>,
    ) -> Result<Response, Failure> {
        let headers = [(ETAG, self.tag), (CACHE_CONTROL, "no-cache".into())];
        if self.unchanged {
            return Ok(
                (StatusCode::NOT_MODIFIED, headers, [(VARY, "accept-encoding")]).into_response()
            );
        }
        Ok((headers, respond(self.stored).await?).into_response())
    }
}

/// Reads a replay's chunks in turn, each through `read`.
pub(super) struct Chunks<'a> {
    services: &'a Services,
    stored: &'a Stored,
    last: Option<Tick>,
}

impl<'a> Chunks<'a> {
    pub(super) fn of(services: &'a Services, stored: &'a Stored) -> Self {
        Self { services, stored, last: None }
    }

    pub(super) async fn next<T: Send + 'static>(
        &mut self,
        read: impl FnOnce(Tick, &[u8]) -> io::Result<T> + Send + 'static,
    ) -> Result<Option<T>, Failure> {
        let chunk = replays::chunk_after(&self.services.store, self.stored, self.last).await?;
        let Some((tick, packed)) = chunk else { return Ok(None) };
        self.last = Some(tick);
        Ok(Some(off_thread(&self.services.http_work, move || read(tick, &packed)).await??))
    }

    async fn send(mut self, read: Reader, pieces: &Pieces) -> Result<(), Cut> {
        while let Some(piece) = self.next(read).await? {
            pieces.send(piece).await?;
        }
        Ok(())
    }
}

type Reader = fn(Tick, &[u8]) -> io::Result<Vec<u8>>;

/// A replay's summary
#[utoipa::path(get, path = "/api/v1/replays/{id}", tag = "replays", params(Id),
    responses((status = OK, description = "Who played, and how it ended", body = ReplaySummary)))]
pub(super) async fn summary(_: NoParams, Listed(replay): Listed) -> Result<Response, Failure> {
    replay.cacheable(async |stored| Ok(Json(stored.summary))).await
}

/// A replay's transcript
#[utoipa::path(get, path = "/api/v1/replays/{id}/log", tag = "replays", params(Id),
    responses((status = OK, description = "Each event's text, a line each", body = String, content_type = "text/plain")))]
pub(super) async fn log(
    services: Shared,
    _: NoParams,
    replay: Replay,
    costly: Costly,
) -> Result<Response, Failure> {
    let respond = async |stored| {
        let body = stream::body(costly, async move |pieces| {
            Chunks::of(&services, &stored)
                .send(|_, packed| replay::transcript(packed), &pieces)
                .await
        });
        Ok(([(CONTENT_TYPE, "text/plain; charset=utf-8")], body))
    };
    replay.cacheable(respond).await
}

/// A replay as a file that the client plays
#[utoipa::path(get, path = "/api/v1/replays/{id}/frames", tag = "replays", params(Id),
    responses((status = OK, description = "A spectator's snapshots and frames, then `ended`, a line each",
        body = ServerMessage, content_type = "application/x-ndjson")))]
pub(super) async fn frames(
    services: Shared,
    _: NoParams,
    replay: Replay,
    costly: Costly,
) -> Result<Response, Failure> {
    let respond = async |stored: Stored| {
        let body = stream::body(costly, async move |pieces| {
            Chunks::of(&services, &stored).send(replay::frames, &pieces).await?;
            // A replay's file never changes, so it holds no words that a later release may mend.
            let (match_id, outcome) = (stored.summary.id, stored.summary.outcome);
            let ended = Ended { match_id, outcome, why: Vec::new() };
            let last = serde_json::to_string(&ServerMessage::Ended(ended)).unwrap_or_default();
            pieces.send((last + "\n").into()).await
        });
        Ok(([(CONTENT_TYPE, NDJSON)], body))
    };
    replay.cacheable(respond).await
}

/// The seed, options and inputs of a replay
#[utoipa::path(get, path = "/api/v1/replays/{id}/inputs", tag = "replays", params(Id),
    responses((status = OK, description = "All that is needed to run it again", body = ReplayInputs)))]
pub(super) async fn inputs(
    services: Shared,
    _: NoParams,
    replay: Replay,
    costly: Costly,
) -> Result<Response, Failure> {
    let respond = async |stored: Stored| {
        let (setup, packed) = replays::recording(&services.store, &stored).await?;
        let MatchSetup { id, game, mode, rules_version, seed, options, players, .. } = setup;
        let ticks = stored.summary.ticks;
        let head = ReplayInputs {
            id,
            game,
            mode,
            rules_version,
            seed,
            options,
            players,
            ticks,
            ..Default::default()
        };
        let mut piece = serde_json::to_vec(&head).map_err(io::Error::from)?;
        // The empty list of inputs comes last, and is left open for them.
        let end = piece.split_off(piece.len() - b"]}".len());
        let mut inputs = Inputs::new(packed)?;
        // Read before the answer begins, so that what is damaged gets an error.
        let mut batch = inputs.next_batch()?;
        let body = stream::body(costly, async move |pieces| {
            while let Some(lines) = batch {
                let list = lines.trim_ascii_end().iter();
                piece.extend(list.map(|&byte| if byte == b'\n' { b',' } else { byte }));
                pieces.send(std::mem::replace(&mut piece, b",".to_vec())).await?;
                batch = inputs.next_batch()?;
            }
            piece.pop_if(|last| *last == b',');
            pieces.send([piece, end].concat()).await
        });
        Ok(([(CONTENT_TYPE, "application/json")], body))
    };
    replay.cacheable(respond).await
}

/// The state of a replay at one tick
#[utoipa::path(get, path = "/api/v1/replays/{id}/state", tag = "replays",
    params(Id, ("tick" = u32, Query, description = "From 0 to the replay's `ticks`")),
    responses((status = OK, description = "A spectator's `snapshot` message", body = ref("#/components/schemas/ServerSnapshot"))))]
pub(super) async fn state(
    services: Shared,
    mut params: Params,
    replay: Replay,
    _costly: Costly,
) -> Result<Response, Failure> {
    let tick = params.number("tick", 0..=u32::MAX)?;
    params.finish()?;
    let tick = Tick(tick.ok_or_else(|| Params::required("tick"))?);
    let last = replay.stored.summary.ticks;
    if tick > last {
        return Err(Error::new(
            ErrorCode::NotFound,
            format!("There is no `tick` {tick}: the last is {last}."),
        )
        .into());
    }
    let respond = async |stored| {
        let no_frames =
            || Error::new(ErrorCode::NotFound, "That match was aborted with no frames.");
        let chunk =
            replays::chunk_at(&services.store, &stored, tick).await?.ok_or_else(no_frames)?;
        let snapshot =
            off_thread(&services.http_work, move || replay::seek(&chunk, tick)).await??;
        Ok(Json(ServerMessage::Snapshot(snapshot)))
    };
    replay.cacheable(respond).await
}

/// Run a replay's inputs again, and compare the frames and the result
#[utoipa::path(get, path = "/api/v1/replays/{id}/verify", tag = "replays", params(Id),
    responses((status = OK, description = "Whether they are the same", body = Verification)))]
pub(super) async fn verify(
    services: Shared,
    _: NoParams,
    replay: Replay,
    _costly: Costly,
) -> Result<Json<Verification>, Failure> {
    Ok(Json(check(&services, &replay.stored).await?))
}

pub(super) async fn check(services: &Services, replay: &Stored) -> Result<Verification, Failure> {
    let verdict = |reason: Option<_>| Ok(Verification { verified: reason.is_none(), reason });
    let (setup, packed) = replays::recording(&services.store, replay).await?;
    let Some(mode) = setup.rules(&services.catalog) else {
        return verdict(Some(Unverified::OtherRules));
    };
    let (mut chunks, mut ticks) = (Chunks::of(services, replay), Vec::new());
    let mut stored = Box::new(Xxh3Default::new());
    // A chunk that does not unpack is a mismatch, not a failure of the check.
    while let Some(text) =
        chunks.next(|_, packed| Ok(replay::unpack(packed).unwrap_or_default())).await?
    {
        stored.update(&text);
        ticks.extend(chunks.last);
    }
    let summary = replay.summary.clone();
    let again = move || replay::hash_of_rerun(&setup, mode, packed, &summary, &ticks);
    let same = off_thread(&services.verify_work, again).await? == Some(stored.digest128());
    verdict((!same || !replay.is_in_its_place()).then_some(Unverified::Mismatch))
}
