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

    /// `None` if the answer is for someone else.
    pub(super) fn take_with(
        &mut self,
        path: &str,
        result: &Result<Bytes, String>,
        parse: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Option<()> {
        matches!(self, Self::Waiting(awaited) if awaited == path).then(|| {
            *self =
                result.clone().and_then(|body| parse(&body)).map_or_else(Self::Failed, Self::Ready);
        })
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
    pub(super) fn take(&mut self, path: &str, result: &Result<Bytes, String>) -> Option<()> {
        let unreadable = |error| format!("The server's answer cannot be read: {error}");
        self.take_with(path, result, |body| match body.len() {
            ..=bounds::ANSWER_BYTES => serde_json::from_slice(body).map_err(unreadable),
            _ => Err("The server's answer is too large to show.".into()),
        })
    }
}

/// Text as one part of a URL's path or query.
pub(super) fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
