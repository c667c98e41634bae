//! The escape sequences that take over a terminal, draw on it, and give it back.

use std::fmt::Write;

use ratatui_core::buffer::Cell;
use ratatui_core::style::{Color, Modifier};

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

/// Appends what selects a colour. `first` is 30 for the text's, and 40 for the background's.
fn write_colour(colour: Color, first: u8, out: &mut String) {
    use Color::*;
    const DARK: [Color; 8] = [Black, Red, Green, Yellow, Blue, Magenta, Cyan, Gray];
    const LIGHT: [Color; 8] =
        [DarkGray, LightRed, LightGreen, LightYellow, LightBlue, LightMagenta, LightCyan, White];
    let _ = match colour {
        Indexed(index) => write!(out, "{};5;{index};", first + 8),
        Rgb(red, green, blue) => write!(out, "{};2;{red};{green};{blue};", first + 8),
        _ => {
            let mut named = (0..).zip(DARK).chain((60..).zip(LIGHT));
            write!(out, "{};", first + named.find(|it| it.1 == colour).map_or(9, |it| it.0))
        }
    };
}

/// The style in which a terminal writes.
#[derive(Clone, Copy, Default, PartialEq)]
struct Rendition {
    fg: Color,
    bg: Color,
    modifier: Modifier,
}

impl Rendition {
    /// Appends only what differs, since a picture changes a colour at nearly every cell.
    fn change_to(&mut self, next: Self, out: &mut String) {
        if *self == next {
            return;
        }
        out.push_str("\x1b[");
        if self.modifier != next.modifier || next == Self::default() {
            *self = Self::default();
            out.push_str("0;");
            for (_, number) in MODIFIERS.iter().filter(|(one, _)| next.modifier.contains(*one)) {
                let _ = write!(out, "{number};");
            }
        }
        for (old, new, first) in [(self.fg, next.fg, 30), (self.bg, next.bg, 40)] {
            if old != new {
                write_colour(new, first, out);
            }
        }
        out.pop();
        out.push('m');
        *self = next;
    }
}

/// Appends nothing if nothing has changed. It leaves the terminal's style plain.
pub(super) fn write(runs: Vec<Run>, out: &mut String) {
    let mut current = Rendition::default();
    for run in runs {
        let mut cursor = None;
        for (x, y, cell) in run {
            if cursor.replace((u32::from(x) + 1, y)) != Some((x.into(), y)) {
                let _ = write!(out, "\x1b[{};{}H", u32::from(y) + 1, u32::from(x) + 1);
            }
            let &Cell { fg, bg, modifier, .. } = cell;
            let shows_no_text = cell.symbol() == " " && bg != Color::Reset && modifier.is_empty();
            let fg = if shows_no_text { current.fg } else { fg };
            current.change_to(Rendition { fg, bg, modifier }, out);
            out.push_str(cell.symbol());
        }
    }
    current.change_to(Rendition::default(), out);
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
