//! What a click on a cell does.
//!
//! It is part of the cell's style, so it goes wherever its text is wrapped, centred or covered. The
//! underline's colour holds it, since that is never drawn.

use ratatui::buffer::Cell;
use ratatui::style::{Color, Style};

use crate::ui::keys::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Key(Key),
    /// Something on the page in front, by that page's own numbering.
    Item(u16),
    /// The link of the page in front.
    Link,
}

/// Characters come first, and all else after the last of them.
const NAMED_KEYS: u32 = 0x11_0000;
const LINK: u32 = 0x12_0000;
const ITEMS: u32 = 0x13_0000;

impl Target {
    pub(crate) fn style(self) -> Style {
        let number = match self {
            Self::Key(Key::Char(character)) => character.into(),
            Self::Key(key) => {
                NAMED_KEYS + Key::NAMED.iter().take_while(|(_, named)| *named != key).count() as u32
            }
            Self::Link => LINK,
            Self::Item(item) => ITEMS + u32::from(item),
        };
        Style::new().underline_color(Color::from_u32(number))
    }

    pub fn of(cell: &Cell) -> Option<Self> {
        let Color::Rgb(high, middle, low) = cell.underline_color else { return None };
        Some(match u32::from_be_bytes([0, high, middle, low]) {
            LINK => Self::Link,
            ITEMS.. => Self::Item(u16::from_be_bytes([middle, low])),
            NAMED_KEYS.. => Self::Key(Key::NAMED.get(usize::from(low))?.1),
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
        let keys =
            Key::NAMED.map(|(_, key)| key).into_iter().chain(['\0', char::MAX].map(Key::Char));
        let others = [Target::Link, Target::Item(0), Target::Item(u16::MAX)];
        for target in keys.map(Target::Key).chain(others) {
            assert_eq!(Target::of(Cell::new("x").set_style(target.style())), Some(target));
        }
        assert_eq!(Target::of(&Cell::EMPTY), None);
    }
}
