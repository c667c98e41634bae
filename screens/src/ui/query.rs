//! What a page has asked the server for over HTTP. It is asked again every 30 s, for as long as the
//! page is in sight.

use std::ops::Deref;
use std::time::Duration;

use bytes::Bytes;
use ratatui_core::text::Line;
use serde::de::DeserializeOwned;
use tiltyard_protocol::{escape, text};

use super::context::Context;
use super::look::palette;
use crate::session::{Effect, bounds};

const FRESH_FOR: Duration = Duration::from_secs(30);

pub(crate) fn player_path(name: &str) -> String {
    format!("/api/v1/players/{}", escape(name))
}

pub(crate) fn recent_replays_path(name: &str) -> String {
    format!("/api/v1/replays?limit=20&player={}", escape(name))
}

pub(crate) enum Loading<T> {
    Waiting,
    Ready(T),
    Failed(String),
}

impl<T> Loading<T> {
    pub(crate) fn ready(&self) -> Option<&T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    /// What to show until it is ready.
    pub(crate) fn placeholder(&self) -> Option<Line<'static>> {
        match self {
            Self::Waiting => Some(Line::styled("Loading…", palette::FAINT)),
            Self::Failed(cause) => {
                Some(Line::styled(text::shorten(cause, bounds::LINE), palette::BAD))
            }
            Self::Ready(_) => None,
        }
    }
}

pub(crate) struct Query<T> {
    path: String,
    asked_at: Duration,
    answered_at: Duration,
    /// The last answer, which stays while the next is on its way. A failure replaces it too.
    answer: Loading<T>,
}

impl<T> Query<T> {
    pub(crate) fn new(path: String, context: &mut Context) -> Self {
        context.outbox.push(Effect::Fetch(path.clone()));
        Self { path, asked_at: context.now, answered_at: context.now, answer: Loading::Waiting }
    }

    /// Makes `queries` those of these paths, and keeps each that is there already.
    pub(crate) fn set_all(queries: &mut Vec<Self>, paths: Vec<String>, context: &mut Context) {
        let mut old = std::mem::take(queries);
        queries.extend(paths.into_iter().map(|path| {
            let known = old.iter().position(|query| query.path == path);
            known.map_or_else(|| Self::new(path, context), |place| old.remove(place))
        }));
    }

    pub(crate) fn answered_at(&self) -> Duration {
        self.answered_at
    }
}

impl<T> Deref for Query<T> {
    type Target = Loading<T>;

    fn deref(&self) -> &Loading<T> {
        &self.answer
    }
}

/// Hides what a query's answer is.
pub(crate) trait AnyQuery {
    fn stale_at(&self) -> Duration;

    fn refresh(&mut self, context: &mut Context);

    /// Says whether the answer was for this query.
    fn take(&mut self, path: &str, result: &Result<Bytes, String>, now: Duration) -> bool;
}

impl<T: DeserializeOwned> AnyQuery for Query<T> {
    fn stale_at(&self) -> Duration {
        self.asked_at + FRESH_FOR
    }

    fn refresh(&mut self, context: &mut Context) {
        self.asked_at = context.now;
        context.outbox.push(Effect::Fetch(self.path.clone()));
    }

    fn take(&mut self, path: &str, result: &Result<Bytes, String>, now: Duration) -> bool {
        let unreadable = |error| format!("The server's answer cannot be read: {error}");
        let parse = |body: Bytes| match body.len() {
            ..=bounds::ANSWER_BYTES => serde_json::from_slice(&body).map_err(unreadable),
            _ => Err("The server's answer is too large to show.".into()),
        };
        if path == self.path {
            self.answered_at = now;
            self.answer =
                result.clone().and_then(parse).map_or_else(Loading::Failed, Loading::Ready);
        }
        path == self.path
    }
}
