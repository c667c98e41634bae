//! Something that a page has asked the server for over HTTP.

use bytes::Bytes;
use ratatui::text::Line;
use serde::de::DeserializeOwned;
use tiltyard_protocol::text;

use super::Effect;
use super::context::Context;
use crate::bounds;
use crate::look::palette;

pub(super) enum Loading<T> {
    Waiting(String),
    Ready(T),
    Failed(String),
}

impl<T> Loading<T> {
    pub(super) fn start(path: String, context: &mut Context) -> Self {
        context.effects.push(Effect::Fetch(path.clone()));
        Self::Waiting(path)
    }

    pub(super) fn ready(&self) -> Option<&T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    /// What to show in its place.
    pub(super) fn excuse(&self) -> Option<Line<'static>> {
        match self {
            Self::Waiting(_) => Some(Line::styled("Loading…", palette::FAINT)),
            Self::Failed(cause) => {
                Some(Line::styled(text::shorten(cause, bounds::LINE), palette::BAD))
            }
            Self::Ready(_) => None,
        }
    }
}

impl<T: DeserializeOwned> Loading<T> {
    /// `None` if the answer is for someone else.
    pub(super) fn take(&mut self, path: &str, result: &Result<Bytes, String>) -> Option<()> {
        let unreadable = |error| format!("The server's answer cannot be read: {error}");
        let parse = |body: Bytes| match body.len() {
            ..=bounds::ANSWER_BYTES => serde_json::from_slice(&body).map_err(unreadable),
            _ => Err("The server's answer is too large to show.".into()),
        };
        matches!(self, Self::Waiting(awaited) if awaited == path)
            .then(|| *self = result.clone().and_then(parse).map_or_else(Self::Failed, Self::Ready))
    }
}
