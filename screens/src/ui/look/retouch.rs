//! The last pass over a drawn screen. Whatever a screen drew, only safe text leaves here, in the
//! characters and colours that the terminal was said to have.

use ratatui_core::buffer::{Buffer, Cell};
use ratatui_core::style::Color;
use tiltyard_protocol::text;

use super::{Colours, Look, paint};

impl Look {
    pub(crate) fn retouch(&self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if !matches!(cell.symbol().as_bytes(), [b' '..=b'~']) {
                self.retouch_symbol(cell);
            }
            if self.colours == Colours::None {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
        }
    }

    fn retouch_symbol(&self, cell: &mut Cell) {
        if !cell.symbol().chars().all(paint::is_simple) {
            let safe = match cell.symbol().chars().all(text::is_printable) {
                true => cell.symbol().to_owned(),
                false => text::printable(cell.symbol()),
            };
            // Some terminals would join the next cell that is written, wherever it is, to this one.
            let safe = safe.trim_end_matches('\u{200d}');
            cell.set_symbol(if safe.is_empty() { " " } else { safe });
        }
        if self.ascii && !cell.symbol().is_ascii() {
            let plain = cell.symbol().chars().next().map_or('?', to_ascii);
            cell.set_char(plain);
        }
    }
}

fn to_ascii(character: char) -> char {
    match character {
        ' '..='~' => character,
        '─' | '━' | '–' | '—' | '−' => '-',
        '═' => '=',
        '│' | '┃' | '║' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '░' | '·' | '…' => '.',
        '▒' => ':',
        '\u{2580}'..='\u{259f}' | '■' => '#',
        '↑' | '▲' => '^',
        '↓' | '▼' => 'v',
        '←' | '◀' | '◄' | '‹' | '«' => '<',
        '→' | '▶' | '►' | '›' | '»' => '>',
        '×' => 'x',
        '★' | '•' | '●' => '*',
        '☆' | '○' => 'o',
        '±' => '~',
        _ => '?',
    }
}
