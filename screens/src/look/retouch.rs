//! The last pass over a drawn screen. Whatever a screen drew, only safe text leaves here, in the
//! characters and colours that the terminal was said to have.

use ratatui::buffer::Buffer;
use ratatui::style::Color;
use tiltyard_protocol::text;

use super::Look;

impl Look {
    pub(crate) fn retouch(&self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if !cell.symbol().chars().all(text::is_printable) {
                let safe = text::printable(cell.symbol());
                cell.set_symbol(if safe.is_empty() { " " } else { &safe });
            }
            // Some terminals would join the next cell that is written, wherever it is, to this one.
            if cell.symbol().ends_with('\u{200d}') {
                let unjoined = cell.symbol().trim_end_matches('\u{200d}').to_owned();
                cell.set_symbol(if unjoined.is_empty() { " " } else { &unjoined });
            }
            if self.ascii && !cell.symbol().is_ascii() {
                let plain = cell.symbol().chars().next().map_or('?', to_ascii);
                cell.set_char(plain);
            }
            if self.monochrome {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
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
