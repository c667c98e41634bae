//! A line of text being typed, and its caret.

use tiltyard_protocol::text;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::context::Context;
use super::keys::{Arrow, Key};
use super::look::prelude::*;

#[derive(Clone)]
pub(crate) struct Field {
    text: String,
    /// In bytes.
    caret: usize,
    /// In characters.
    limit: usize,
    pub(crate) secret: bool,
    /// The last key was Enter, so nobody is in the middle of typing here.
    pub(crate) is_entered: bool,
}

impl Field {
    pub(crate) fn new(text: &str, limit: usize) -> Self {
        Self { text: text.to_owned(), caret: text.len(), limit, secret: false, is_entered: false }
    }

    pub(crate) fn password() -> Self {
        Self { secret: true, ..Self::new("", *text::PASSWORD_LENGTH.end()) }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn clear(&mut self) {
        (self.text, self.caret, self.is_entered) = (String::new(), 0, false);
    }

    /// Says whether the key was for the field.
    pub(crate) fn press(&mut self, key: Key, context: &mut Context) -> bool {
        let (before, after) = self.text.split_at(self.caret);
        let previous = self.caret - before.graphemes(true).next_back().map_or(0, str::len);
        let next = self.caret + after.graphemes(true).next().map_or(0, str::len);
        self.is_entered = key == Key::Enter;
        match key {
            Key::Char(typed) => self.paste(typed.encode_utf8(&mut [0; 4]), context),
            Key::Arrow(Arrow::Left) => self.caret = previous,
            Key::Arrow(Arrow::Right) => self.caret = next,
            Key::Home => self.caret = 0,
            Key::End => self.caret = self.text.len(),
            Key::Backspace => {
                self.text.replace_range(previous..self.caret, "");
                self.caret = previous;
            }
            Key::Delete => self.text.replace_range(self.caret..next, ""),
            Key::ClearLine => self.clear(),
            _ => return false,
        }
        true
    }

    /// Takes all of the text, or none of it and says why.
    pub(crate) fn paste(&mut self, pasted: &str, context: &mut Context) {
        let new = text::printable(&pasted.trim_matches(['\r', '\n']).replace("\r\n", "\n"));
        let (limit, count) = (self.limit, new.chars().count());
        if self.text.chars().count() + count > limit {
            return context.warn(match count {
                ..=1 => format!("The line is full: it holds {limit} characters."),
                _ => format!(
                    "Nothing was pasted: it has {count} characters, and the line holds {limit}."
                ),
            });
        }
        self.text.insert_str(self.caret, &new);
        (self.caret, self.is_entered) = (self.caret + new.len(), false);
    }

    /// As much of the text round the caret as fits in `width` columns.
    pub(crate) fn line(&self, width: usize) -> Line<'static> {
        let (before, after) = self.text.split_at(self.caret);
        let [before, after] = [before, after].map(|part| match self.secret {
            true => "*".repeat(part.graphemes(true).count()),
            false => part.to_owned(),
        });
        let (caret, after) = match after.graphemes(true).next() {
            Some(under) => {
                (Span::styled(under.to_owned(), palette::SELECTED), &after[under.len()..])
            }
            None => (Span::styled("_", palette::KEY), ""),
        };
        let room = width.saturating_sub(caret.width());
        let room_before = room - after.width().min(room / 3);
        let mut tails = before.grapheme_indices(true).map(|(start, _)| &before[start..]);
        let before = tails.find(|tail| tail.width() <= room_before).unwrap_or_default();
        Line::from(vec![
            Span::styled(before.to_owned(), palette::STRONG),
            caret,
            Span::styled(paint::fit(after, room - before.width()), palette::STRONG),
        ])
    }
}
