//! How things are drawn on this player's terminal.

pub(crate) mod colours;
pub(crate) mod paint;
pub(crate) mod palette;
pub(crate) mod prelude;
mod retouch;
mod target;

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;
use ratatui_core::style::Style;
use ratatui_core::text::{Line, Span};

pub use self::colours::Colours;
pub use self::target::Target;
use crate::ui::keys::{Binding, Key, Keymap};

#[derive(Clone, Debug, Default)]
pub struct Look {
    pub ascii: bool,
    pub colours: Colours,
    pub keymap: Keymap,
}

impl Look {
    /// Whether a whole scene can be painted in pixels. If not, only its figures are, among characters.
    pub(crate) fn has_pictures(&self) -> bool {
        !self.ascii && self.colours >= Colours::Indexed
    }

    /// Chooses a drawing for `--ascii` by hand, where the general fallback would lose a meaning.
    pub(crate) fn glyph<'a>(&self, unicode: &'a str, ascii: &'a str) -> &'a str {
        if self.ascii { ascii } else { unicode }
    }

    /// A default key, as this player has bound it.
    pub(crate) fn key(&self, key: impl Into<Key>) -> Span<'static> {
        let key = key.into();
        Span::styled(self.keymap.label(key), self.presses(key).patch(palette::KEY))
    }

    /// A default key, and then `text` on what it does. Both take a click.
    pub(crate) fn key_line(&self, key: impl Into<Key>, text: impl ToString) -> Line<'static> {
        let key = key.into();
        vec![self.key(key), Span::styled(text.to_string(), self.presses(key))].into()
    }

    /// The same for a row of a key table, with `gap` between its first key and its label.
    pub(crate) fn row_line<A>(&self, row: &Binding<A>, gap: &str) -> Line<'static> {
        let line = |(key, _): &(Key, A)| self.key_line(*key, format!("{gap}{}", row.label));
        row.keys.first().map(line).unwrap_or_default()
    }

    pub(crate) fn draw_logo(&self, area: Rect, buffer: &mut Buffer) {
        let rows = match self.ascii {
            false => ["╺┳╸╻╻ ╺┳╸╻ ╻┏━┓┏━┓┳━┓", " ┃ ┃┃  ┃ ┗┳┛┣━┫┣┳┛┃ ┃", " ╹ ╹┗━╸╹  ╹ ╹ ╹╹┗╸┻━┛"],
            true => ["", "o=|=> T I L T Y A R D", ""],
        };
        for (y, row) in (0..).zip(rows) {
            paint::put(buffer, area, 1, y, Span::styled(row, palette::GOLD.bold()));
        }
    }

    /// For text on which a click does what a default key does.
    pub(crate) fn presses(&self, key: impl Into<Key>) -> Style {
        Target::Key(self.keymap.bound(key.into())).style()
    }
}
