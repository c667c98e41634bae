//! The escape sequences that take over a terminal, draw on it, and give it back.

use std::fmt::Write;

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

use super::changes::Run;

/// The alternate screen with no wrapping and no cursor, bracketed paste, and reports of focus. The
/// window's title is put by, and given back.
pub const ENTER: &str = "\x1b[22;2t\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?2004h\x1b[?1004h";
pub const LEAVE: &str =
    "\x1b[?1000;1006l\x1b[23;2t\x1b[?2004l\x1b[?1004l\x1b[0m\x1b[?7h\x1b[?1049l\x1b[?25h";

pub(super) const CLEAR: &str = "\x1b[2J";
pub(super) const BELL: &str = "\x07";

/// Each with its number in a terminal's "select graphic rendition".
const MODIFIERS: [(Modifier, u8); 6] = [
    (Modifier::BOLD, 1),
    (Modifier::DIM, 2),
    (Modifier::ITALIC, 3),
    (Modifier::UNDERLINED, 4),
    (Modifier::REVERSED, 7),
    (Modifier::CROSSED_OUT, 9),
];

/// Asks for key releases, from terminals that speak the kitty protocol; others ignore this. It is
/// off except in play, since it also stops dead keys and input methods from composing.
pub fn report_releases(wanted: bool) -> &'static str {
    if wanted { "\x1b[>31u" } else { "\x1b[<1u" }
}

pub(super) fn report_clicks(wanted: bool) -> &'static str {
    if wanted { "\x1b[?1000;1006h" } else { "\x1b[?1000;1006l" }
}

/// Of printable text. With none, the window gets its own back.
pub(super) fn title(text: Option<&str>) -> String {
    // It is blanked first, for a terminal that puts no title by.
    text.map_or("\x1b]2;\x1b\\\x1b[23;2t\x1b[22;2t".into(), |text| format!("\x1b]2;{text}\x1b\\"))
}

/// Terminals that do not let a program set the clipboard ignore this.
pub fn copy(text: &str) -> String {
    use base64::prelude::{BASE64_STANDARD, Engine};
    format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text))
}

/// A colour's place among the terminal's sixteen. `None` is its default.
fn colour_number(colour: Color) -> Option<u8> {
    Some(match colour {
        Color::Black => 0,
        Color::Red => 1,
        Color::Green => 2,
        Color::Yellow => 3,
        Color::Blue => 4,
        Color::Magenta => 5,
        Color::Cyan => 6,
        Color::Gray => 7,
        Color::DarkGray => 8,
        Color::LightRed => 9,
        Color::LightGreen => 10,
        Color::LightYellow => 11,
        Color::LightBlue => 12,
        Color::LightMagenta => 13,
        Color::LightCyan => 14,
        Color::White => 15,
        _ => return None,
    })
}

/// Appends nothing if nothing has changed. It leaves the terminal's style plain.
pub(super) fn write(runs: Vec<Run>, out: &mut String) {
    let style = |cell: &Cell| (cell.fg, cell.bg, cell.modifier);
    let plain = style(&Cell::EMPTY);
    let mut current = plain;
    for run in runs {
        let mut cursor = None;
        for (x, y, cell) in run {
            if cursor.replace((u32::from(x) + 1, y)) != Some((x.into(), y)) {
                let _ = write!(out, "\x1b[{};{}H", u32::from(y) + 1, u32::from(x) + 1);
            }
            if std::mem::replace(&mut current, style(cell)) != current {
                write_style(cell, out);
            }
            out.push_str(cell.symbol());
        }
    }
    if current != plain {
        write_style(&Cell::EMPTY, out);
    }
}

fn write_style(cell: &Cell, out: &mut String) {
    let modifiers = MODIFIERS.into_iter().filter(|(one, _)| cell.modifier.contains(*one));
    let colours = [(cell.fg, 30), (cell.bg, 40)].into_iter().filter_map(|(colour, first)| {
        colour_number(colour).map(|number| first + number % 8 + number / 8 * 60)
    });
    out.push_str("\x1b[0");
    for number in modifiers.map(|(_, number)| number).chain(colours) {
        let _ = write!(out, ";{number}");
    }
    out.push('m');
}

/// By the value of `TERM`.
pub fn check_terminal(kind: &str) -> Result<(), String> {
    match kind {
        "dumb" | "unknown" => Err(format!(
            "this terminal cannot draw a screen (TERM={kind}). Use another, or set TERM=xterm if it can"
        )),
        _ => Ok(()),
    }
}

/// The variables that give the locale. The first that is set counts.
pub const LOCALES: [&str; 3] = ["LC_ALL", "LC_CTYPE", "LANG"];

/// Containers often set no locale, whatever the terminal, so that alone says nothing.
pub fn has_unicode(locale: Option<&str>) -> bool {
    locale.is_none_or(|name| name.to_lowercase().replace('-', "").contains("utf8"))
}
