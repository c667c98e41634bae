//! JSON to compact messages. The JSON is the server's own, and is read once, from left to right.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use foldhash::HashMap;

use super::held::{Held, id_of};
use super::text::{ends_value, integer, items, take_key, take_value};
use super::*;
use crate::Tick;

/// JSON texts that are sent as their place in a list.
pub struct Words {
    pub list: Vec<String>,
    places: HashMap<Vec<u8>, u64>,
    /// The places of the few that are arrays or objects, which are known by how the JSON goes on.
    nested: Vec<usize>,
}

impl Words {
    pub fn new(list: Vec<String>) -> Self {
        let (nested, plain): (Vec<_>, Vec<_>) =
            (0..list.len()).partition(|at| list[*at].starts_with(['{', '[']));
        let places = plain.into_iter().map(|at| (list[at].clone().into(), at as u64)).collect();
        Self { list, places, nested }
    }

    /// For a message that depends on no other, such as a newcomer's snapshot.
    pub fn write_whole(&self, json: &[u8], out: &mut Vec<u8>) {
        Encoder(Held::default()).write_whole(self, json, out);
    }

    /// Takes the array or object that `rest` begins with, if it is a word.
    fn take_nested(&self, rest: &mut &[u8]) -> Option<u64> {
        self.nested.iter().find_map(|&place| {
            let word = self.list[place].as_bytes();
            *rest = rest.strip_prefix(word)?;
            Some(place as u64)
        })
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

struct Writer<'a, 'j> {
    words: &'a Words,
    log: &'a VecDeque<Line>,
    /// The JSON that is still to be written.
    rest: &'j [u8],
    out: &'a mut Vec<u8>,
}

impl<'j> Writer<'_, 'j> {
    fn place_of(&self, json: &[u8]) -> Option<u64> {
        self.words.places.get(json).copied().or_else(|| {
            let line = json.starts_with(b"\"").then(|| Line::from(json))?;
            Some((self.words.list.len() + self.log.iter().position(|it| *it == line)?) as u64)
        })
    }

    fn write_head(&mut self, kind: u64, figure: u64) {
        write_number(figure << VALUE_BITS | kind, self.out);
    }

    fn write_key(&mut self, key: &[u8]) {
        if !key.is_empty() {
            let place = self.words.places.get(key);
            write_number(place.map_or(0, |place| place + 1), self.out);
            if place.is_none() {
                write_number(key.len() as u64, self.out);
                self.out.extend_from_slice(key);
            }
        }
    }

    /// Writes the next value, and gives its JSON.
    fn write_value(&mut self, old: &[u8]) -> &'j [u8] {
        let json = self.rest;
        match json.first() {
            Some(open @ (b'{' | b'[')) if old.first() == Some(open) => self.write_edits(old),
            Some(open @ (b'{' | b'[')) => match self.words.take_nested(&mut self.rest) {
                Some(place) => self.write_head(WORD, place),
                None => self.write_items(*open == b'{', |writer| _ = writer.write_value(&[])),
            },
            _ => self.write_scalar(old),
        }
        &json[..json.len() - self.rest.len()]
    }

    fn write_scalar(&mut self, old: &[u8]) {
        let new = take_value(&mut self.rest);
        if let Some(new) = integer(new).map(i64::from) {
            let gap = integer(old).map(|old| new - i64::from(old));
            return match gap.map(|gap| (gap << 1) ^ (gap >> 63)).filter(|zigzag| *zigzag < new) {
                Some(zigzag) => self.write_head(ADD, zigzag.unsigned_abs()),
                None => self.write_head(INTEGER, new.unsigned_abs()),
            };
        }
        let (kind, bytes) = match new {
            _ if let Some(place) = self.place_of(new) => return self.write_head(WORD, place),
            [b'"', inside @ .., _] => (STRING, inside),
            _ => (JSON, new),
        };
        self.write_head(kind, bytes.len() as u64);
        self.out.extend_from_slice(bytes);
    }

    /// Writes an array or an object afresh, with `write` for each of its values.
    fn write_items(&mut self, keyed: bool, mut write: impl FnMut(&mut Self)) {
        let (start, mut count) = (self.out.len(), 0);
        self.rest.split_off_first();
        while let Some(key) = take_key(&mut self.rest, keyed) {
            self.write_key(key);
            write(self);
            count += 1;
        }
        self.insert_head(start, if keyed { OBJECT } else { ARRAY }, count);
    }

    fn write_edits(&mut self, old: &[u8]) {
        let keyed = self.rest.split_off_first() == Some(&b'{');
        let (start, mut old, mut count) = (self.out.len(), items(old), 0);
        let mut edit = |kind, kept: &mut u64, out: &mut Vec<u8>| {
            write_number(std::mem::take(kept) << EDIT_BITS | kind, out);
            count += 1;
        };
        let kept = &mut 0;
        while let Some(key) = take_key(&mut self.rest, keyed) {
            let mut ahead = old.clone();
            let Some((dropped, (_, former))) =
                ahead.by_ref().enumerate().find(|(_, (same, _))| *same == key)
            else {
                edit(INSERT, kept, self.out);
                self.write_key(key);
                self.write_value(&[]);
                continue;
            };
            old = ahead;
            (0..dropped).for_each(|_| edit(DROP, kept, self.out));
            match self.rest.strip_prefix(former).filter(|it| it.first().is_some_and(ends_value)) {
                Some(rest) => (self.rest, *kept) = (rest, *kept + 1),
                None => {
                    edit(CHANGE, kept, self.out);
                    self.write_value(former);
                }
            }
        }
        old.for_each(|_| edit(DROP, kept, self.out));
        self.insert_head(start, EDITS, count);
    }

    /// For a head whose count is known only once all that follows it has been written.
    fn insert_head(&mut self, start: usize, kind: u64, count: u64) {
        let end = self.out.len();
        self.write_head(kind, count);
        let head = self.out.len() - end;
        self.out[start..].rotate_right(head);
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
        Writer { words, log: &self.0.log, rest: json, out }.write_value(&[]);
    }

    pub fn write_frame(&mut self, words: &Words, frame: &[u8], out: &mut Vec<u8>) {
        let (log, held) = (std::mem::take(&mut self.0.log), &mut self.0);
        let mut rest = frame.strip_prefix(br#"{"type":"frame","tick":"#).unwrap_or_default();
        let tick = integer(take_value(&mut rest)).unwrap_or_default();
        write_number(u64::from(tick) << MESSAGE_BITS | FRAME, out);
        let (mut writer, mut events) = (Writer { words, log: &log, rest, out }, &[][..]);
        while let Some(key) = take_key(&mut writer.rest, true) {
            writer.write_key(key);
            match key {
                br#""changed""# => writer.write_items(false, |writer| {
                    let id = id_of(writer.rest);
                    write_number(id.into(), writer.out);
                    held.put(id, writer.write_value(held.entity(id)));
                }),
                br#""status""# => held.status = writer.write_value(&held.status).into(),
                br#""removed""# => held.remove(writer.write_value(&[])),
                br#""events""# => events = writer.write_value(&[]),
                _ => _ = writer.write_value(&[]),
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

/// As unsigned LEB128.
fn write_number(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
