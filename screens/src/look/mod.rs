//! How things are drawn on this player's terminal.

pub(crate) mod paint;
pub(crate) mod palette;
mod retouch;
mod target;

use ratatui::style::Style;
use ratatui::text::Span;

pub use self::target::Target;
use crate::keys::{Binding, Key, Keymap};

#[derive(Clone, Debug, Default)]
pub struct Look {
    pub ascii: bool,
    /// No colour: only bold, dim, underline and reverse reach the terminal.
    pub monochrome: bool,
    pub keymap: Keymap,
}

impl Look {
    /// Chooses a drawing for `--ascii` by hand, where the general fallback would lose a meaning.
    pub(crate) fn glyph<'a>(&self, unicode: &'a str, ascii: &'a str) -> &'a str {
        if self.ascii { ascii } else { unicode }
    }

    /// A default key, as this player has bound it.
    pub(crate) fn key(&self, key: impl Into<Key>) -> Span<'static> {
        let key = key.into();
        Span::styled(self.keymap.label(key), self.presses(key).patch(palette::KEY))
    }

    /// For a row's caption and label, which take a click if they stand for one key.
    pub(crate) fn presses_row<A>(&self, row: &Binding<A>) -> Style {
        if let [(key, _)] = row.keys[..] { self.presses(key) } else { Style::new() }
    }

    /// For text on which a click does what a default key does.
    pub(crate) fn presses(&self, key: impl Into<Key>) -> Style {
        Target::Key(self.keymap.bound(key.into())).style()
    }
}
