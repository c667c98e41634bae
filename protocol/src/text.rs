//! Keeps other people's text from acting on a terminal, a log, a page or a spreadsheet.

use unicode_general_category::{GeneralCategory, get_general_category};

/// The most characters in a line of chat.
pub const CHAT_LENGTH: usize = 200;
/// The fewest and the most characters in a password.
pub const PASSWORD_LENGTH: std::ops::RangeInclusive<usize> = 8..=128;

/// Whether a character only shows itself: no control, direction override or line break.
pub fn is_printable(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    // Joiners are format characters too, but emoji and several scripts are spelled with them.
    matches!(character, ' '..='~' | '\u{200c}' | '\u{200d}')
        || !matches!(
            get_general_category(character),
            Control | Format | LineSeparator | ParagraphSeparator
        )
}

/// The text on one line: tabs and line ends become spaces, and what is not printable goes.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|character| if character.is_whitespace() { ' ' } else { character })
        .filter(|&character| is_printable(character))
        .collect()
}

/// The start of someone's input, safe and short enough to quote in an error.
pub fn excerpt(text: &str) -> String {
    shorten(text, 40)
}

/// At most `limit` printable characters of the text, and an ellipsis if it had more.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// A spreadsheet would run text that begins like a formula. Text that begins with the guard gets
/// one too, so that dropping one leading `'` always gives the text back.
pub fn for_spreadsheet(value: &str) -> String {
    let needs_guard = value.trim_start().starts_with(['=', '+', '-', '@', '\'']);
    format!("{}{value}", if needs_guard { "'" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_overrides_are_dropped() {
        assert_eq!(printable("a\x1b[2Jb\u{9b}c\u{202e}d\u{2066}e\r\nf"), "a[2Jbcde  f");
    }

    #[test]
    fn scripts_and_emoji_are_kept() {
        let text = "日本語 e\u{301} می\u{200c}خواهم 👩\u{200d}🚀";
        assert_eq!(printable(text), text);
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(shorten("ééééé", 3), "ééé…");
        assert_eq!(shorten("ééé", 3), "ééé");
    }
}
