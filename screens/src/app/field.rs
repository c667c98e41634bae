//! A line of text being typed.

use ratatui::text::{Line, Span};
use tiltyard_protocol::text;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::keys::Key;
use crate::look::palette;

pub(super) struct Field {
    pub(super) text: String,
    /// In characters.
    pub(super) limit: usize,
    pub(super) secret: bool,
}

impl Field {
    pub(super) fn new(text: &str, limit: usize) -> Self {
        Self { text: text.to_owned(), limit, secret: false }
    }

    pub(super) fn password() -> Self {
        Self { text: String::new(), limit: *text::PASSWORD_LENGTH.end(), secret: true }
    }

    /// Says whether the key was for the field.
    pub(super) fn press(&mut self, key: Key) -> bool {
        match key {
            Key::Char(typed) => self.paste(typed.encode_utf8(&mut [0; 4])),
            Key::Backspace => {
                self.text.truncate(
                    self.text.grapheme_indices(true).next_back().map_or(0, |(start, _)| start),
                );
            }
            Key::ClearLine => self.text.clear(),
            _ => return false,
        }
        true
    }

    pub(super) fn paste(&mut self, pasted: &str) {
        let room = self.limit.saturating_sub(self.text.chars().count());
        self.text.extend(text::printable(pasted.trim_matches(['\r', '\n'])).chars().take(room));
    }

    /// The end of the text, and a cursor, in at most `width` columns.
    pub(super) fn line(&self, width: usize) -> Line<'static> {
        let shown =
            if self.secret { "*".repeat(self.text.chars().count()) } else { self.text.clone() };
        let mut tails = shown.grapheme_indices(true).map(|(start, _)| &shown[start..]);
        let tail = tails.find(|tail| tail.width() < width).unwrap_or_default();
        Line::from(vec![
            Span::styled(tail.to_owned(), palette::STRONG),
            Span::styled("_", palette::KEY),
        ])
    }
}
