//! Cuts a terminal's bytes into keys and pastes, wherever the reads that brought them ended.

use std::time::Duration;

use super::key_event;
use crate::session::bounds::PASTE_BYTES;
use crate::shell::Event;
use crate::ui::keys::Key;

const ESC: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// No key is longer. The rest is read and dropped.
const LONGEST: usize = 4096;
/// How long Esc waits to turn out to be the start of something else.
const ESC_WAIT: Duration = Duration::from_millis(100);
/// How long the rest of what has plainly begun is waited for.
const SEQUENCE_WAIT: Duration = Duration::from_secs(1);
const PASTE_WAIT: Duration = Duration::from_secs(5);

/// Give it every read, and call [`Keyboard::expire`] if nothing is read by its deadline.
#[derive(Default)]
pub struct Keyboard {
    /// The key that has begun, or the last few bytes of a paste.
    pending: Vec<u8>,
    paste: Option<Vec<u8>>,
    /// Esc has been given as a key, but on a slow link the rest of an arrow may still follow it.
    after_esc: bool,
    /// Some terminals send Enter as CR LF, which is one key.
    after_cr: bool,
    deadline: Option<Duration>,
}

impl Keyboard {
    pub fn read(&mut self, bytes: &[u8], now: Duration) -> Vec<Event> {
        let mut events = Vec::new();
        // Alt and a letter come in one read, so these are two keys.
        if self.pending == [ESC] && !matches!(bytes.first(), None | Some(b'[' | b'O' | &ESC)) {
            events = self.expire(now);
        }
        for &byte in bytes {
            self.push(byte, &mut events);
        }
        let wait = match self.pending[..] {
            _ if self.paste.is_some() => Some(PASTE_WAIT),
            [] => None,
            [ESC, b'[' | b'O', ..] | [0x80..=0xff, ..] => Some(SEQUENCE_WAIT),
            _ => Some(ESC_WAIT),
        };
        self.deadline = wait.map(|wait| now + wait);
        events
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.deadline
    }

    /// Stops waiting for the rest of whatever has begun.
    pub fn expire(&mut self, now: Duration) -> Vec<Event> {
        let Self { pending, paste, .. } = std::mem::take(self);
        if let Some(text) = paste {
            return vec![pasted(&text)];
        }
        self.after_esc = matches!(pending[..], [ESC] | [ESC, ESC]);
        self.deadline = self.after_esc.then_some(now + SEQUENCE_WAIT);
        pending.iter().filter(|_| self.after_esc).map(|_| Event::Press(Key::Esc)).collect()
    }

    fn push(&mut self, byte: u8, events: &mut Vec<Event>) {
        if self.paste.is_some() {
            return events.extend(self.push_pasted(byte));
        }
        if std::mem::replace(&mut self.after_cr, byte == b'\r') && byte == b'\n' {
            return;
        }
        if std::mem::take(&mut self.after_esc) && byte == b'[' {
            self.pending.push(ESC);
        }
        match (&self.pending[..], byte) {
            // Some terminals send Alt and an arrow as Esc and the arrow.
            ([ESC, ESC], b'[' | b'O') => self.pending.truncate(1),
            ([ESC, ESC], _) => {
                events.push(Event::Press(Key::Esc));
                self.pending.truncate(1);
                return self.push(byte, events);
            }
            // It may be Alt-Enter, which must neither send a line nor act on the page behind it.
            ([ESC], b'\r' | b'\n') => {
                self.pending.clear();
                return events.push(Event::Press(Key::Esc));
            }
            ([ESC], b'[' | b'O' | b']' | b'P' | b'_' | ESC) => {}
            // Alt changes nothing.
            ([ESC], _) => self.pending.clear(),
            // A terminal's answer to some earlier program, as a string that ends so.
            ([ESC, b']' | b'P' | b'_', .., ESC], b'\\') | ([ESC, b']', ..], 0x07) => {
                return self.pending.clear();
            }
            ([ESC, b']' | b'P' | b'_', .., ESC], _) => {
                self.pending = vec![ESC];
                return self.push(byte, events);
            }
            ([ESC, b']' | b'P' | b'_', ..], ESC) => self.pending.truncate(2),
            ([ESC, b'[', b'M', ..], b' '..) | ([ESC, ..], b' '..=b'~') => {}
            ([0x80..=0xff, ..], 0x80..=0xbf) => {}
            // What had begun was cut short, and this byte begins something else.
            _ => self.pending.clear(),
        }
        self.pending.truncate(LONGEST);
        self.pending.push(byte);
        if self.pending == PASTE_START {
            (self.pending, self.paste) = (Vec::new(), Some(Vec::new()));
        } else if is_whole(&self.pending) {
            events.extend(key_event::decode(&std::mem::take(&mut self.pending)));
        }
    }

    fn push_pasted(&mut self, byte: u8) -> Option<Event> {
        self.pending.push(byte);
        if self.pending == PASTE_END {
            self.pending.clear();
            return self.paste.take().map(|text| pasted(&text));
        }
        let text = self.paste.as_mut()?;
        while !PASTE_END.starts_with(&self.pending) {
            text.push(self.pending.remove(0));
        }
        // One byte too many is kept, so that the screens refuse the paste and do not take its start.
        text.truncate(PASTE_BYTES + 1);
        None
    }
}

fn pasted(text: &[u8]) -> Event {
    Event::Paste(String::from_utf8_lossy(text).into_owned())
}

fn is_whole(bytes: &[u8]) -> bool {
    match bytes {
        // The oldest mouse report, and the function keys of Linux's console.
        [ESC, b'[', b'M', report @ ..] => report.len() == 3,
        [ESC, b'[', b'[', key @ ..] => key.len() == 1,
        // Rxvt ends some keys with a character that is otherwise never last.
        [ESC, b'[', b'0'..=b'9', b'$'] | [ESC, b'[', b'0'..=b'9', b'0'..=b'9', b'$'] => true,
        [ESC, b'[' | b'O', .., b'@'..=b'~'] => true,
        [ESC, ..] => false,
        _ => !str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none()),
    }
}
