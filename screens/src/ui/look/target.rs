//! What a click on a cell does, on a page that wants the mouse.
//!
//! It is part of the cell's style, so it goes wherever its text is wrapped, centred or covered. The
//! underline's colour holds it, since that is never drawn.

use ratatui_core::buffer::Cell;
use ratatui_core::style::{Color, Style};

use crate::ui::keys::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A character or Esc. No other key can be clicked.
    Key(Key),
    /// Something on the page in front, by that page's own numbering.
    Item(u16),
}

/// Characters come first, and all else after the last of them.
const ESC: u32 = 0x11_0000;
const ITEMS: u32 = 0x12_0000;

impl Target {
    pub(crate) fn style(self) -> Style {
        let number = match self {
            Self::Key(Key::Char(character)) => character.into(),
            Self::Key(Key::Esc) => ESC,
            Self::Key(_) => return Style::new(),
            Self::Item(item) => ITEMS + u32::from(item),
        };
        Style::new().underline_color(Color::from_u32(number))
    }

    pub(crate) fn of(cell: &Cell) -> Option<Self> {
        let Color::Rgb(high, middle, low) = cell.underline_color else { return None };
        Some(match u32::from_be_bytes([0, high, middle, low]) {
            ESC => Self::Key(Key::Esc),
            ITEMS.. => Self::Item(u16::from_be_bytes([middle, low])),
            character => Self::Key(char::from_u32(character)?.into()),
        })
    }

    pub(crate) fn clear(cell: &mut Cell) {
        cell.underline_color = Color::Reset;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_target_is_read_back_from_its_cell() {
        let keys = [Key::Esc, Key::Char('\0'), Key::Char(char::MAX)].map(Target::Key);
        for target in keys.into_iter().chain([0, u16::MAX].map(Target::Item)) {
            assert_eq!(Target::of(Cell::new("x").set_style(target.style())), Some(target));
        }
        assert_eq!(Target::of(&Cell::EMPTY), None);
    }
}
