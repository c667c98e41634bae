//! A replay at a glance: its transcript, its turning points, and how each seat fared.

use std::io;

use memchr::memmem;
use serde::Deserialize;
use tiltyard_protocol::{Seat, Tick};

use super::recorder::CHUNK_BYTES;

#[derive(Default)]
pub(crate) struct Story {
    pub(crate) lines: Vec<Line>,
    /// A seat's score if the game shows one, and otherwise its health.
    pub(crate) standings: Vec<(Seat, Tick, i64)>,
    /// How much of a village has fallen, in percent.
    pub(crate) destroyed: Vec<(Tick, i64)>,
}

pub(crate) struct Line {
    pub(crate) tick: Tick,
    pub(crate) text: String,
    pub(crate) mark: Option<Mark>,
}

#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Round,
    Kill,
    Star,
}

/// A frame or a snapshot, less all that is not needed here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    tick: Tick,
    view: Option<Box<Message>>,
    #[serde(alias = "entities")]
    changed: Vec<Entity>,
    status: Status,
    events: Vec<Event>,
}

#[derive(Deserialize)]
struct Entity {
    seat: Option<Seat>,
    health: Option<i64>,
    score: Option<i64>,
}

#[derive(Default, Deserialize)]
struct Status {
    destroyed: Option<i64>,
}

#[derive(Deserialize)]
struct Event {
    kind: EventKind,
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum EventKind {
    #[serde(alias = "round_began")]
    Began,
    #[serde(alias = "defeated", alias = "round_ended")]
    Died,
    #[serde(alias = "finished")]
    Star,
    #[serde(other)]
    Other,
}

impl Story {
    pub(crate) fn of_chunk(packed: &[u8]) -> io::Result<Self> {
        let mut story = Self::default();
        // As text, so that no string in it is checked again.
        let text = String::from_utf8(super::unpack(packed)?).map_err(io::Error::other)?;
        // A long match has far more frames than a chart has room for.
        let one_in = if text.len() < CHUNK_BYTES { 1 } else { 9 };
        let has_text = memmem::Finder::new(r#""text":"#);
        let lines = text.lines().enumerate().filter(|(number, line)| {
            number % one_in == 0 || has_text.find(line.as_bytes()).is_some()
        });
        for (_, line) in lines {
            let mut message: Message = serde_json::from_str(line)?;
            let tick = message.tick;
            let Message { changed, status, events, .. } =
                message.view.take().map_or(message, |view| *view);
            story.destroyed.extend(status.destroyed.map(|percent| (tick, percent)));
            story.standings.extend(changed.into_iter().filter_map(|entity| {
                Some((entity.seat?, tick, entity.score.or(entity.health)?.max(0)))
            }));
            story.lines.extend(events.into_iter().filter_map(|Event { kind, text }| {
                let mark = match kind {
                    EventKind::Began => Some(Mark::Round),
                    EventKind::Died => Some(Mark::Kill),
                    EventKind::Star => Some(Mark::Star),
                    EventKind::Other => None,
                };
                Some(Line { tick, text: text?, mark })
            }));
        }
        Ok(story)
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.lines.extend(later.lines);
        self.standings.extend(later.standings);
        self.destroyed.extend(later.destroyed);
    }
}
