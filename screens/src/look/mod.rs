//! How things are drawn on this player's terminal.

pub(crate) mod paint;
pub(crate) mod palette;
mod retouch;

use ratatui::text::Span;

use crate::keys::{Key, Keymap};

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
        Span::styled(self.keymap.label(key), palette::KEY)
    }
}
