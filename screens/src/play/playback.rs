//! A replay file, checked and indexed so that any tick of it is quick to reach.

use std::ops::Range;

use tiltyard_protocol::http::ErrorBody;
use tiltyard_protocol::server::{ServerMessage, Snapshot};
use tiltyard_protocol::{Outcome, Tick, text};

use crate::games::GameBoard;
use crate::games::match_state::MatchState;
use crate::session::bounds::MESSAGE_BYTES;
use crate::ui::look::prelude::*;

/// A seek reads about this much of the file at most.
const BYTES_BETWEEN_KEYFRAMES: usize = 128 << 10;

pub struct Playback {
    text: String,
    /// Each snapshot and frame, in order of tick.
    cues: Vec<Cue>,
    /// The state and the recent events after that many cues, as JSON, which takes a tenth of the
    /// memory. The first is the opening snapshot.
    keyframes: Vec<(usize, Box<str>)>,
    pub(crate) outcome: Outcome,
}

struct Cue {
    tick: Tick,
    line: Range<usize>,
}

impl Playback {
    /// In bytes.
    pub const LARGEST: u64 = 128 << 20;

    pub fn parse(mut text: String) -> Result<Self, String> {
        text.shrink_to_fit();
        let (mut cues, mut keyframes) = (Vec::new(), Vec::new());
        let (mut folded, mut end, mut next_keyframe) = (None::<MatchState>, 0, 0);
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let range = end..end + line.len();
            end = range.end;
            if line.trim().is_empty() {
                continue;
            }
            if line.len() > MESSAGE_BYTES {
                return Err(format!("it is too large to show: line {number} has over 4 MiB"));
            }
            let before = folded.as_ref().map(|folded| folded.state.tick);
            let message =
                serde_json::from_str(line).map_err(|error| unreadable(number, line, &error))?;
            let current = match (message, &mut folded) {
                (ServerMessage::Snapshot(snapshot), folded) => {
                    folded.insert(MatchState::new(snapshot))
                }
                (ServerMessage::Frame(frame), Some(folded)) => {
                    folded.fold(&frame);
                    folded
                }
                (ServerMessage::Ended(ended), Some(_)) => {
                    cues.shrink_to_fit();
                    return Ok(Self { text, cues, keyframes, outcome: ended.outcome });
                }
                (ServerMessage::Ended(_), None) => {
                    return Err("the match was aborted with no frames".into());
                }
                (ServerMessage::Frame(_), None) => {
                    return Err(format!(
                        "it is corrupt: line {number} is a frame before any snapshot"
                    ));
                }
                _ => continue,
            };
            if let Some(excess) = current.excess {
                return Err(format!("it is too large to show: line {number} has {excess}"));
            }
            if Some(current.state.tick) < before {
                return Err(format!("it is corrupt: line {number} cannot follow the one before"));
            }
            cues.push(Cue { tick: current.state.tick, line: range });
            if end >= next_keyframe {
                // Keyframes take about a quarter of the room of the text between them, at most.
                let json = serde_json::to_string(&(&current.state, &current.recent))
                    .map_err(|error| error.to_string())?;
                next_keyframe = end + BYTES_BETWEEN_KEYFRAMES.max(4 * json.len());
                keyframes.push((cues.len(), json.into()));
            }
        }
        Err(match cues.last() {
            Some(cue) => format!("it is cut off after tick {}. Download it again", cue.tick),
            None => "it holds no snapshot, so it is not a replay file".into(),
        })
    }

    /// In bytes of memory.
    pub fn size(&self) -> usize {
        let keyframes: usize = self.keyframes.iter().map(|(_, json)| json.len()).sum();
        self.text.len() + size_of_val(&self.cues[..]) + keyframes
    }

    /// From the body of a replay's `/frames`.
    pub fn of_answer(body: Vec<u8>) -> Result<Self, String> {
        String::from_utf8(body)
            .map_err(|error| error.to_string())
            .and_then(Self::parse)
            .map_err(|cause| format!("Cannot play it: {cause}."))
    }

    pub(crate) fn first_tick(&self) -> Tick {
        self.cues.first().map_or(Tick(0), |cue| cue.tick)
    }

    pub fn last_tick(&self) -> Tick {
        self.cues.last().map_or(Tick(0), |cue| cue.tick)
    }

    /// The first tick after this one in which something happens.
    pub(crate) fn after(&self, tick: Tick) -> Option<Tick> {
        self.cues.get(self.cues_up_to(tick)).map(|cue| cue.tick)
    }

    /// The last tick before this one in which something happened.
    pub(crate) fn before(&self, tick: Tick) -> Option<Tick> {
        self.cues[..self.cues.partition_point(|cue| cue.tick < tick)].last().map(|cue| cue.tick)
    }

    pub fn state_at(&self, tick: Tick) -> Snapshot {
        self.known_at(tick, None).state
    }

    /// Goes on from `known` if that is nearer than a keyframe, as it is in ordinary play.
    pub(crate) fn known_at(&self, tick: Tick, known: Option<&MatchState>) -> MatchState {
        let wanted = self.cues_up_to(tick);
        let nearest =
            self.keyframes.partition_point(|(played, _)| *played <= wanted).saturating_sub(1);
        let (played, keyframe) = &self.keyframes[nearest];
        let known = known.map(|folded| (self.cues_up_to(folded.state.tick), folded));
        let (played, mut folded) =
            match known.filter(|(known, _)| (*played..=wanted).contains(known)) {
                Some((played, known)) => (played, known.clone()),
                None => {
                    let (state, recent) = serde_json::from_str(keyframe).unwrap_or_default();
                    (*played, MatchState { recent, ..MatchState::new(state) })
                }
            };
        for cue in self.cues.get(played..wanted).unwrap_or_default() {
            match serde_json::from_str(&self.text[cue.line.clone()]) {
                Ok(ServerMessage::Snapshot(snapshot)) => folded = MatchState::new(snapshot),
                Ok(ServerMessage::Frame(frame)) => folded.fold(&frame),
                _ => {}
            }
        }
        folded
    }

    /// Draws the replay's start, middle and end, for the fuzzer.
    pub fn draw_samples(&self) {
        let (look, last) = (Look::default(), self.last_tick().0);
        let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 23));
        for tick in [0, last / 2, last].map(Tick) {
            let mut board = GameBoard::new(self.known_at(tick, None));
            board.draw(tick + 2, &look, buffer.area, &mut buffer);
            self.outcome.seats.iter().for_each(|seat| drop(board.sum_up(seat)));
        }
    }

    fn cues_up_to(&self, tick: Tick) -> usize {
        self.cues.partition_point(|cue| cue.tick <= tick)
    }
}

fn unreadable(number: usize, line: &str, error: &serde_json::Error) -> String {
    match serde_json::from_str::<ErrorBody>(line) {
        Ok(body) => format!(
            "it holds a server's error, not a replay: {}",
            text::shorten(&body.error.message, 200)
        ),
        Err(_) if error.is_eof() && !line.ends_with('\n') => {
            format!("it is cut off in line {number}. Download it again")
        }
        Err(_) if number == 1 => {
            "it is corrupt in line 1, or not a replay file: save one from a replay's /frames".into()
        }
        Err(_) => format!("it is corrupt in line {number}"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_file_with_too_much_in_it_is_refused_with_the_cause() {
        let snapshot = json!(ServerMessage::Snapshot(Snapshot::default()));
        let crowd: Vec<_> = (0..10_001).map(|id| json!({"id": id, "kind": "hut"})).collect();
        let crowded = json!({"type": "frame", "tick": 1, "changed": crowd}).to_string();
        for (line, cause) in [(crowded, "entities"), ("x".repeat(5 << 20), "4 MiB")] {
            let error = Playback::parse(format!("{snapshot}\n{line}\n")).err().unwrap();
            assert!(error.contains("line 2") && error.contains(cause), "{error}");
        }
    }
}
