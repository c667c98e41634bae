//! JSON to compact messages. The JSON is the server's own.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use super::held::{Held, id_of};
use super::text::{integer, items};
use super::*;
use crate::Tick;

/// JSON texts that are sent as their place in a list.
pub struct Words {
    pub list: Vec<String>,
    places: HashMap<Vec<u8>, u64>,
}

impl Words {
    pub fn new(list: Vec<String>) -> Self {
        Self { places: list.iter().map(|word| word.clone().into()).zip(0..).collect(), list }
    }

    /// For a message that depends on no other, such as a newcomer's snapshot.
    pub fn write_whole(&self, json: &[u8], out: &mut Vec<u8>) {
        Encoder(Held::default()).write_whole(self, json, out);
    }
}

/// A line of the transcript, as a hash: the server holds 50 for each match.
#[derive(Default, PartialEq)]
struct Line(u64);

impl From<&[u8]> for Line {
    fn from(json: &[u8]) -> Self {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(KEY.hash_one(json))
    }
}

struct Writer<'a> {
    words: &'a Words,
    log: &'a VecDeque<Line>,
}

impl Writer<'_> {
    fn place_of(&self, json: &[u8]) -> Option<u64> {
        self.words.places.get(json).copied().or_else(|| {
            let line = json.starts_with(b"\"").then(|| Line::from(json))?;
            Some((self.words.list.len() + self.log.iter().position(|it| *it == line)?) as u64)
        })
    }

    fn write_key(&self, key: &[u8], out: &mut Vec<u8>) {
        if !key.is_empty() {
            let place = self.words.places.get(key);
            write_number(place.map_or(0, |place| place + 1), out);
            if place.is_none() {
                write_number(key.len() as u64, out);
                out.extend_from_slice(key);
            }
        }
    }

    fn write_value(&self, old: &[u8], new: &[u8], out: &mut Vec<u8>) {
        let mut head = |kind, figure: u64| write_number(figure << VALUE_BITS | kind, out);
        if let Some(new) = integer(new).map(i64::from) {
            let gap = integer(old).map(|old| new - i64::from(old));
            return match gap.map(|gap| (gap << 1) ^ (gap >> 63)).filter(|zigzag| *zigzag < new) {
                Some(zigzag) => head(ADD, zigzag.unsigned_abs()),
                None => head(INTEGER, new.unsigned_abs()),
            };
        }
        match new {
            [open @ (b'{' | b'['), ..] if old.first() == Some(open) => {
                counted(EDITS, out, |out| self.write_edits(old, new, out))
            }
            _ if let Some(place) = self.place_of(new) => head(WORD, place),
            [open @ (b'{' | b'['), ..] => {
                counted(if *open == b'{' { OBJECT } else { ARRAY }, out, |out| {
                    items(new).fold(0, |count, (key, value)| {
                        self.write_key(key, out);
                        self.write_value(&[], value, out);
                        count + 1
                    })
                })
            }
            [b'"', inside @ .., _] => {
                head(STRING, inside.len() as u64);
                out.extend_from_slice(inside);
            }
            _ => {
                head(JSON, new.len() as u64);
                out.extend_from_slice(new);
            }
        }
    }

    /// Gives their number.
    fn write_edits(&self, old: &[u8], new: &[u8], out: &mut Vec<u8>) -> u64 {
        let (mut old, mut count) = (items(old), 0);
        let mut edit = |kind, kept: &mut u64, out: &mut Vec<u8>| {
            write_number(std::mem::take(kept) << EDIT_BITS | kind, out);
            count += 1;
        };
        let kept = &mut 0;
        for (key, value) in items(new) {
            let mut ahead = old.clone();
            let Some((dropped, (_, former))) =
                ahead.by_ref().enumerate().find(|(_, (same, _))| *same == key)
            else {
                edit(INSERT, kept, out);
                self.write_key(key, out);
                self.write_value(&[], value, out);
                continue;
            };
            old = ahead;
            (0..dropped).for_each(|_| edit(DROP, kept, out));
            if former == value {
                *kept += 1;
            } else {
                edit(CHANGE, kept, out);
                self.write_value(former, value, out);
            }
        }
        old.for_each(|_| edit(DROP, kept, out));
        count
    }
}

/// One match's frames, for all its viewers.
pub struct Encoder(Held<Line>);

impl Encoder {
    pub fn after(snapshot: &[u8]) -> Self {
        Self(Held::of(snapshot))
    }

    /// For a viewer who has had every frame so far.
    pub fn write_whole(&self, words: &Words, json: &[u8], out: &mut Vec<u8>) {
        write_number(WHOLE, out);
        Writer { words, log: &self.0.log }.write_value(&[], json, out);
    }

    pub fn write_frame(&mut self, words: &Words, frame: &[u8], out: &mut Vec<u8>) {
        let (log, held) = (std::mem::take(&mut self.0.log), &mut self.0);
        let (words, mut events) = (Writer { words, log: &log }, &[][..]);
        // It opens with its `type` and its `tick`.
        let mut fields = items(frame);
        let tick = fields.nth(1).and_then(|(_, tick)| integer(tick)).unwrap_or_default();
        write_number(u64::from(tick) << MESSAGE_BITS | FRAME, out);
        for (key, value) in fields {
            words.write_key(key, out);
            match key {
                br#""changed""# => counted(ARRAY, out, |out| {
                    items(value).fold(0, |count, (_, entity)| {
                        let id = id_of(entity);
                        write_number(id.into(), out);
                        words.write_value(held.entity(id), entity, out);
                        held.put(id, entity);
                        count + 1
                    })
                }),
                br#""status""# => {
                    words.write_value(&held.status, value, out);
                    held.status = value.into();
                }
                br#""removed""# => {
                    words.write_value(&[], value, out);
                    held.remove(value);
                }
                br#""events""# => {
                    words.write_value(&[], value, out);
                    events = value;
                }
                _ => words.write_value(&[], value, out),
            }
        }
        held.log = log;
        held.add_lines(events);
    }
}

pub fn write_ack(seq: u64, tick: Tick, out: &mut Vec<u8>) {
    write_number(u64::from(tick.0) << MESSAGE_BITS | ACK, out);
    write_number(seq, out);
}

/// Writes what `write` does, after a head that holds the count which it gives.
fn counted(kind: u64, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> u64) {
    let start = out.len();
    let count = write(out);
    let end = out.len();
    write_number(count << VALUE_BITS | kind, out);
    let head = out.len() - end;
    out[start..].rotate_right(head);
}

/// As unsigned LEB128.
fn write_number(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
