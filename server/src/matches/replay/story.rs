//! A replay at a glance: its transcript, its turning points, and how each seat fared.

use std::collections::HashMap;
use std::io;

use memchr::memmem;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tiltyard_games::{Chart, Mark, Timeline};
use tiltyard_protocol::{Seat, Tick};

use super::recorder::CHUNK_BYTES;

#[derive(Default)]
pub(crate) struct Story {
    pub(crate) lines: Vec<Line>,
    /// The chart's points. Those of the status have no seat.
    pub(crate) points: Vec<(Option<Seat>, Tick, i64)>,
}

pub(crate) struct Line {
    pub(crate) tick: Tick,
    pub(crate) text: String,
    pub(crate) mark: Option<Mark>,
}

/// An entity or a status, whose fields are read only if the chart is of them.
type Fields<'a> = HashMap<&'a str, &'a RawValue>;

/// A frame or a snapshot, less all that is not needed here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    tick: Tick,
    view: Option<Box<Message<'a>>>,
    #[serde(alias = "entities", borrow)]
    changed: Vec<Fields<'a>>,
    status: Fields<'a>,
    events: Vec<Event<'a>>,
}

#[derive(Deserialize)]
struct Event<'a> {
    kind: &'a str,
    text: Option<String>,
}

fn read<T: DeserializeOwned>(fields: &Fields, name: &str) -> Option<T> {
    serde_json::from_str(fields.get(name)?.get()).ok()
}

impl Story {
    pub(crate) fn of_chunk(packed: &[u8], timeline: Timeline) -> io::Result<Self> {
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
            match timeline.chart {
                Chart::Status { field, .. } => {
                    story.points.extend(read(&status, field).map(|value| (None, tick, value)))
                }
                Chart::Seats(field) => story.points.extend(changed.iter().filter_map(|entity| {
                    Some((Some(read(entity, "seat")?), tick, read::<i64>(entity, field)?.max(0)))
                })),
            }
            story.lines.extend(events.into_iter().filter_map(|Event { kind, text }| {
                let mark = timeline.marks.iter().find(|(marked, _)| *marked == kind).map(|it| it.1);
                Some(Line { tick, text: text?, mark })
            }));
        }
        Ok(story)
    }

    /// Marks the deed that ended the match, unless the game has marked that tick itself.
    pub(crate) fn mark_end(&mut self, end: Tick) {
        let before = self.lines.partition_point(|line| line.tick < end);
        if let [deed, rest @ ..] = &mut self.lines[before..]
            && rest.iter().all(|line| line.mark.is_none())
        {
            deed.mark.get_or_insert(Mark::Kill);
        }
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.lines.extend(later.lines);
        self.points.extend(later.points);
    }
}
