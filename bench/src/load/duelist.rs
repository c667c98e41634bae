//! A client that really fights a tactical duel: it closes in, circles and strikes.
//!
//! It sends as the real client does with a key always down: one command each time that its character
//! is ready. It finds what it needs in a frame without parsing all of it, since the load must stay
//! cheaper than the server that it measures.

use serde::Deserialize;
use tiltyard_games::Dice;
use tiltyard_protocol::{Cell, Direction, Tick};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::beat::Beat;
use super::{Driver, Tally, Unanswered};

pub(super) const RESIGN: &str = r#"{"type":"resign"}"#;
const WEAPONS: [&str; 4] = ["dagger", "axe", "staff", "sword"];
/// How long a pick takes, and how long a step that came to nothing is waited for.
const PICK_TICKS: u32 = 4;
const RETRY_TICKS: u32 = 4;
/// A Fighter's in leather.
const STEP_TICKS: u32 = 4;

pub(crate) struct Duelist {
    dice: Dice,
    resign_at: Option<Instant>,
    seat: usize,
    /// The part that every command of this match ends with.
    suffix: String,
    seq: u64,
    terrain: Vec<String>,
    pub(crate) is_fighting: bool,
    /// Each seat's cell, and when it is ready.
    pub(crate) characters: [(Cell, Tick); 2],
    due: Option<Instant>,
    unanswered: Unanswered,
}

#[derive(Deserialize)]
struct Snapshot {
    tick: Tick,
    #[serde(rename = "match")]
    id: String,
    seat: usize,
    view: View,
}

#[derive(Deserialize)]
struct View {
    terrain: Vec<String>,
}

/// The number after `key`, and the text after that.
fn number_after<'a>(text: &'a str, key: &str) -> Option<(u32, &'a str)> {
    let rest = &text[text.find(key)? + key.len()..];
    let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    Some((digits.parse().ok()?, rest))
}

impl Duelist {
    pub(crate) fn new(dice: Dice, resign_at: Option<Instant>) -> Self {
        Self {
            dice,
            resign_at,
            seat: 0,
            suffix: String::new(),
            seq: 0,
            terrain: Vec::new(),
            is_fighting: false,
            characters: Default::default(),
            due: None,
            unanswered: Unanswered::default(),
        }
    }

    fn is_floor(&self, cell: Cell) -> bool {
        let row = usize::try_from(cell.y).ok().and_then(|y| self.terrain.get(y));
        row.zip(usize::try_from(cell.x).ok())
            .is_some_and(|(row, x)| row.as_bytes().get(x) == Some(&b'.'))
    }

    fn read_frame(&mut self, frame: &str, now: Instant) -> Option<()> {
        let (tick, mut rest) = number_after(frame, "\"tick\":")?;
        if let Some((changed, status)) = rest.split_once("\"status\":") {
            let is_battle = status.starts_with(r#"{"phase":"battle""#);
            self.is_fighting = is_battle && !status.contains("\"result\"");
            self.due = self.due.filter(|_| self.is_fighting || !is_battle);
            rest = changed;
        }
        loop {
            let (seat, after) = number_after(rest, "\"seat\":")?;
            let (x, after) = number_after(after, "\"x\":")?;
            let (y, after) = number_after(after, "\"y\":")?;
            let (ready_at, after) = number_after(after, "\"ready_at\":")?;
            let known = self.characters.get_mut(seat as usize)?;
            if self.is_fighting && self.seat == seat as usize && known.1 != Tick(ready_at) {
                self.due = Some(Beat(Tick(tick), now).time_for(Tick(ready_at), &mut self.dice));
            }
            (*known, rest) = ((Cell::new(x as i16, y as i16), Tick(ready_at)), after);
        }
    }

    /// The fields of its next command in a fight.
    fn choose(&mut self) -> Option<String> {
        let ((own, _), (rival, _)) = (self.characters[self.seat], self.characters[1 - self.seat]);
        if own.rings_to(rival) <= 1 && self.dice.chance(40) {
            return Some(r#""attack""#.into());
        }
        let mut ways = Direction::ALL;
        self.dice.shuffle(&mut ways);
        let closing = u32::from(self.dice.chance(70));
        let cost = |to: Cell| (!self.is_floor(to) || to == rival, closing * to.steps_to(rival));
        let way = ways.into_iter().min_by_key(|way| cost(own.step(*way)))?;
        Some(format!(r#""move","direction":{}"#, serde_json::json!(way)))
    }
}

impl Driver for Duelist {
    fn due(&self) -> Option<Instant> {
        self.due
    }

    fn command(&mut self, now: Instant, tally: &mut Tally) -> Option<Message> {
        self.due = self.is_fighting.then(|| now + Tick::LENGTH * RETRY_TICKS);
        if self.resign_at.take_if(|at| *at <= now).is_some() {
            return Some(Message::text(RESIGN));
        }
        let fields = if self.is_fighting {
            self.choose()?
        } else {
            let weapon = self.dice.pick(&WEAPONS)?;
            format!(r#""choose","class":"fighter","weapon":"{weapon}","armor":"leather""#)
        };
        self.seq += 1;
        self.unanswered.add(self.seq, now, tally);
        let Self { seq, suffix, .. } = self;
        Some(
            format!(r#"{{"type":"command","command":{{"do":{fields}}},"seq":{seq}{suffix}"#).into(),
        )
    }

    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message> {
        let text = std::str::from_utf8(message).ok()?;
        if text.starts_with(r#"{"type":"frame""#) {
            tally.frames += 1;
            self.read_frame(text, now);
        } else if text.starts_with(r#"{"type":"snapshot""#) {
            let Snapshot { tick, id, seat, view } = serde_json::from_str(text).ok()?;
            (self.seat, self.terrain, self.suffix) =
                (seat, view.terrain, format!(r#","match":"{id}","pace":{STEP_TICKS}}}"#));
            (self.is_fighting, self.characters) = Default::default();
            self.due = Some(Beat(tick, now).time_for(tick + PICK_TICKS, &mut self.dice));
        } else if text.starts_with(r#"{"type":"ended""#) {
            (self.due, self.resign_at, self.seq) = (None, None, 0);
            self.unanswered = Unanswered::default();
            return tally.rematch(message);
        } else if let Some((seq, _)) = number_after(text, "\"seq\":") {
            // An ack, or a refusal.
            self.unanswered.answer(|sent| sent == u64::from(seq), now, tally);
        }
        None
    }
}
