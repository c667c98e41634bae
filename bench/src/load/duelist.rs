//! A client that really fights a tactical duel: it closes in, circles and strikes.
//!
//! It finds what it needs in a frame without parsing all of it, since the load must stay cheaper
//! than the server that it measures.

use tiltyard_games::lab::Dice;
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Cell, Direction, Tick};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::{Driver, Tally};

pub(super) const RESIGN: &str = r#"{"type":"resign"}"#;
const WEAPONS: [&str; 4] = ["dagger", "axe", "staff", "sword"];

pub(super) struct Duelist {
    dice: Dice,
    resign_at: Option<Instant>,
    seat: Option<usize>,
    terrain: Vec<String>,
    picked: bool,
    /// The ticks in which commands have an effect.
    fighting: Option<Tick>,
    characters: [(Cell, Tick); 2],
    heard: (Tick, Instant),
    /// A command that must show in the next frame, and when it was sent.
    timing: Option<Instant>,
}

/// The number after `key`, and the text after that.
fn number_after<'a>(text: &'a str, key: &str) -> Option<(u32, &'a str)> {
    let rest = &text[text.find(key)? + key.len()..];
    let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    Some((digits.parse().ok()?, rest))
}

impl Duelist {
    pub(super) fn new(dice: Dice, resign_at: Option<Instant>) -> Self {
        let heard = (Tick(0), Instant::now());
        Self {
            dice,
            resign_at,
            heard,
            seat: None,
            terrain: Vec::new(),
            picked: false,
            fighting: None,
            characters: Default::default(),
            timing: None,
        }
    }

    fn is_floor(&self, cell: Cell) -> bool {
        let row = usize::try_from(cell.y).ok().and_then(|y| self.terrain.get(y));
        row.zip(usize::try_from(cell.x).ok())
            .is_some_and(|(row, x)| row.as_bytes().get(x) == Some(&b'.'))
    }

    fn read_frame(&mut self, frame: &str, now: Instant, tally: &mut Tally) -> Option<()> {
        let (tick, mut rest) = number_after(frame, "\"tick\":")?;
        self.heard = (Tick(tick), now);
        if let Some((changed, status)) = rest.split_once("\"status\":") {
            let fighting =
                status.starts_with(r#"{"phase":"battle""#) && !status.contains("\"result\"");
            self.fighting = number_after(status, "\"deadline\":")
                .filter(|_| fighting)
                .map(|(from, _)| Tick(from));
            self.timing = self.timing.filter(|_| fighting);
            rest = changed;
        }
        loop {
            let (seat, after) = number_after(rest, "\"seat\":")?;
            let (x, after) = number_after(after, "\"x\":")?;
            let (y, after) = number_after(after, "\"y\":")?;
            let (ready_at, after) = number_after(after, "\"ready_at\":")?;
            let known = self.characters.get_mut(seat as usize)?;
            if self.seat == Some(seat as usize) && known.1 != Tick(ready_at) {
                self.timing.take().into_iter().for_each(|sent| tally.latency(sent, now));
            }
            (*known, rest) = ((Cell::new(x as i16, y as i16), Tick(ready_at)), after);
        }
    }
}

impl Driver for Duelist {
    fn command(&mut self, now: Instant) -> Option<Message> {
        let seat = self.seat?;
        if self.resign_at.take_if(|at| *at <= now).is_some() {
            return Some(Message::text(RESIGN));
        }
        let wrap = |fields: &str| {
            Some(Message::text(format!(r#"{{"type":"command","command":{{"do":{fields}}}}}"#)))
        };
        if !std::mem::replace(&mut self.picked, true) {
            let weapon = self.dice.pick(&WEAPONS)?;
            return wrap(&format!(
                r#""choose","class":"fighter","weapon":"{weapon}","armor":"leather""#
            ));
        }
        let ((own, ready_at), (rival, _)) = (self.characters[seat], self.characters[1 - seat]);
        let attack = own.rings_to(rival) <= 1 && self.dice.chance(40);
        let mut ways = Direction::ALL;
        self.dice.shuffle(&mut ways);
        let closing = self.dice.chance(70);
        let cost = |to: Cell| {
            (
                !self.is_floor(to) || to.steps_to(rival) < 2,
                if closing { to.steps_to(rival) } else { 0 },
            )
        };
        let way = ways.into_iter().min_by_key(|way| cost(own.step(*way)))?;
        let way = if own.steps_to(rival) == 2 && closing {
            ways.into_iter().min_by_key(|way| own.step(*way).steps_to(rival))?
        } else {
            way
        };

        // Only a command that the rules will not hold back measures the server.
        let tick =
            self.heard.0 + ((now - self.heard.1).as_millis() / Tick::LENGTH.as_millis()) as u32;
        let unhindered =
            attack || (self.is_floor(own.step(way)) && own.step(way).steps_to(rival) >= 2);
        if self.timing.is_none()
            && unhindered
            && ready_at <= tick + 1
            && self.fighting.is_some_and(|from| from < tick)
        {
            self.timing = Some(now);
        }
        if attack {
            wrap(r#""attack""#)
        } else {
            wrap(&format!(r#""move","direction":{}"#, serde_json::json!(way)))
        }
    }

    fn hear(&mut self, message: &[u8], now: Instant, tally: &mut Tally) -> Option<Message> {
        let text = std::str::from_utf8(message).ok()?;
        if text.starts_with(r#"{"type":"frame""#) {
            tally.frame(message);
            self.read_frame(text, now, tally);
        } else if text.starts_with(r#"{"type":"snapshot""#) {
            let snapshot: Snapshot = serde_json::from_str(text).ok()?;
            (self.seat, self.terrain) =
                (snapshot.seat.map(|seat| seat.index()), snapshot.view.terrain);
            (self.picked, self.fighting, self.timing) = (false, None, None);
        } else if text.starts_with(r#"{"type":"ended""#) {
            (self.seat, self.resign_at, self.timing) = (None, None, None);
            return tally.rematch(message);
        }
        None
    }
}
