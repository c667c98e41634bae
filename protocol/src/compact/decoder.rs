//! Compact messages to JSON. They come from outside, so all that they can cost is bounded.

use std::collections::VecDeque;
use std::io::Write;

use serde::Deserialize;

use super::held::Held;
use super::text::{Item, field, integer, items};
use super::*;

/// Of one message's JSON, and of all the entities together.
const MOST_BYTES: usize = 4 << 20;
const DEEPEST: u32 = 16;

/// A binary message that breaks the format, or that stands for over 4 MiB. No later frame can be
/// read until a snapshot has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the server sent a compact message that cannot be read")]
pub struct BadMessage;

/// Reads one connection. Give it every message, in order.
#[derive(Clone, Debug, Default)]
pub struct Decoder {
    words: Vec<String>,
    held: Held<Vec<u8>>,
}

impl Decoder {
    /// Takes note of a text message.
    pub fn text(&mut self, json: &[u8]) {
        #[derive(Deserialize)]
        struct Welcome {
            words: Vec<String>,
        }
        if json.starts_with(br#"{"type":"snapshot""#) {
            self.held = Held::of(json);
        } else if json.starts_with(br#"{"type":"welcome""#) {
            self.words = serde_json::from_slice(json).map_or(Vec::new(), |it: Welcome| it.words);
        }
    }

    /// Gives the JSON that a binary message stands for.
    pub fn binary(&mut self, message: &[u8]) -> Result<Vec<u8>, BadMessage> {
        let out = Vec::with_capacity(256);
        let log = std::mem::take(&mut self.held.log);
        let mut reader = Reader { rest: message, words: &self.words, log: &log, out };
        let read = reader.message(&mut self.held).filter(|()| reader.rest.is_empty());
        let json = reader.out;
        self.held.log = log;
        read.ok_or(BadMessage)?;
        self.held.add_lines(field(&json, br#""events""#));
        self.text(&json);
        Ok(json)
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    words: &'a [String],
    log: &'a VecDeque<Vec<u8>>,
    out: Vec<u8>,
}

impl Reader<'_> {
    fn message(&mut self, held: &mut Held<Vec<u8>>) -> Option<()> {
        match self.head(MESSAGE_BITS)? {
            (FRAME, tick) => {
                write!(self.out, r#"{{"type":"frame","tick":{tick}"#).ok()?;
                while !self.rest.is_empty() {
                    self.field_of_frame(held)?;
                }
                self.put(b"}")
            }
            (ACK, tick) => {
                let seq = self.number()?;
                write!(self.out, r#"{{"type":"ack","seq":{seq},"tick":{tick}}}"#).ok()
            }
            (WHOLE, _) => self.value(&[], 0),
            _ => None,
        }
    }

    fn field_of_frame(&mut self, held: &mut Held<Vec<u8>>) -> Option<()> {
        let key = self.out.len() + 1;
        self.begin_item(true)?;
        let value = self.out.len();
        match &self.out[key..] {
            br#""changed":"# => {
                let (ARRAY, count) = self.head(VALUE_BITS)? else { return None };
                self.put(b"[")?;
                for _ in 0..count {
                    self.begin_item(false)?;
                    let (id, start) = (self.number()?.try_into().ok()?, self.out.len());
                    self.value(held.entity(id), 0)?;
                    held.put(id, &self.out[start..]);
                    (held.bytes <= MOST_BYTES).then_some(())?;
                }
                self.put(b"]")
            }
            br#""status":"# => {
                self.value(&held.status, 0).map(|()| held.status = self.out[value..].into())
            }
            br#""removed":"# => self.value(&[], 0).map(|()| held.remove(&self.out[value..])),
            _ => self.value(&[], 0),
        }
    }

    fn value(&mut self, old: &[u8], depth: u32) -> Option<()> {
        match self.head(VALUE_BITS).filter(|_| depth < DEEPEST)? {
            (INTEGER, number) => write!(self.out, "{number}").ok(),
            (ADD, zigzag) => {
                let gap = (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed();
                write!(self.out, "{}", i64::from(integer(old)?) + gap).ok()
            }
            (WORD, place) => self.word(place),
            (STRING, length) => {
                self.put(b"\"")?;
                self.copy(length)?;
                self.put(b"\"")
            }
            (JSON, length) => self.copy(length),
            (kind @ (ARRAY | OBJECT), count) => {
                self.put(if kind == OBJECT { b"{" } else { b"[" })?;
                for _ in 0..count {
                    self.begin_item(kind == OBJECT)?;
                    self.value(&[], depth + 1)?;
                }
                self.put(if kind == OBJECT { b"}" } else { b"]" })
            }
            (_, count) => self.edits(old, count, depth + 1),
        }
    }

    fn edits(&mut self, old: &[u8], count: u64, depth: u32) -> Option<()> {
        let &[open @ (b'{' | b'['), .., close] = old else { return None };
        let mut old = items(old);
        self.put(&[open])?;
        for _ in 0..count {
            let (kind, kept) = self.head(EDIT_BITS)?;
            (0..kept).try_for_each(|_| self.keep(old.next()?))?;
            match kind {
                CHANGE => {
                    let (key, former) = old.next()?;
                    self.keep((key, &[]))?;
                    self.value(former, depth)?;
                }
                DROP => drop(old.next()?),
                INSERT => {
                    self.begin_item(open == b'{')?;
                    self.value(&[], depth)?;
                }
                _ => return None,
            }
        }
        old.try_for_each(|item| self.keep(item))?;
        self.put(&[close])
    }

    fn keep(&mut self, (key, value): Item) -> Option<()> {
        self.begin_item(false)?;
        if !key.is_empty() {
            self.put(key)?;
            self.put(b":")?;
        }
        self.put(value)
    }

    /// The comma, and in an object the key.
    fn begin_item(&mut self, keyed: bool) -> Option<()> {
        if !matches!(self.out.last(), Some(b'{' | b'[')) {
            self.put(b",")?;
        }
        if keyed {
            match self.number()?.checked_sub(1) {
                Some(place) => self.word(place),
                None => {
                    let length = self.number()?;
                    self.copy(length)
                }
            }?;
            self.put(b":")?;
        }
        Some(())
    }

    fn word(&mut self, place: u64) -> Option<()> {
        let place = usize::try_from(place).ok()?;
        match self.words.get(place) {
            Some(word) => self.put(word.as_bytes()),
            None => self.put(self.log.get(place - self.words.len())?),
        }
    }

    fn copy(&mut self, length: u64) -> Option<()> {
        let bytes = self.rest.split_off(..usize::try_from(length).ok()?)?;
        self.put(bytes)
    }

    fn put(&mut self, bytes: &[u8]) -> Option<()> {
        (self.out.len() + bytes.len() <= MOST_BYTES).then(|| self.out.extend_from_slice(bytes))
    }

    /// A kind and a figure.
    fn head(&mut self, bits: u32) -> Option<(u64, u64)> {
        self.number().map(|number| (number % (1 << bits), number >> bits))
    }

    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.rest.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if *byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}
