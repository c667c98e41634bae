//! What the page and the server say to each other, as JSON on the WebSocket `play/socket`. The
//! server serves the page's script too, so this may change in any release.

use serde::{Deserialize, Serialize};
use tiltyard_protocol::{PlayerId, Tick};
use tiltyard_screens::{BrowserView, Identity};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromPage {
    /// In cells.
    Size {
        columns: u16,
        rows: u16,
    },
    /// A key has gone down, or repeats. It is a character, or a name in `Key::NAMED`. `typed` is
    /// what it types, where that is another character: under Shift, or in another script.
    Press {
        key: String,
        typed: Option<char>,
    },
    Release {
        key: String,
    },
    /// Text for the field.
    Paste {
        text: String,
    },
    /// A cell.
    Click {
        x: u16,
        y: u16,
    },
    /// In a replay.
    Seek {
        tick: Tick,
        paused: bool,
    },
    /// The page has lost the keyboard, so no key is held.
    Blur,
    /// Answered with `pong`. A script cannot see the WebSocket's own.
    Ping,
}

/// The first message, whose `type` is `open`.
#[derive(Deserialize)]
pub(super) struct Open {
    /// The page's `data-version`.
    pub(super) version: String,
    /// What `keep` has given. The first is to be used.
    #[serde(default)]
    pub(super) identities: Vec<Identity>,
    /// The page's `data-place` at first, and then the last `place` of a frontage.
    pub(super) place: String,
    /// The screen is one part of a page, and shows that place alone.
    #[serde(default)]
    pub(super) framed: bool,
    /// The URL of the hall's home page, as this browser reaches it.
    pub(super) home: String,
    /// How far the browser's clock is ahead of UTC.
    pub(super) offset_minutes: i32,
    pub(super) columns: u16,
    pub(super) rows: u16,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum ToPage<'a> {
    Screen {
        /// Columns and rows. The screen is blanked and takes this size, before the runs.
        #[serde(skip_serializing_if = "Option::is_none")]
        size: Option<(u16, u16)>,
        runs: Vec<Run>,
        /// Only when it has changed.
        #[serde(skip_serializing_if = "Option::is_none")]
        frontage: Option<&'a BrowserView>,
        /// Lines for a screen reader: the transcript, chat, notices and results.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        say: Vec<String>,
    },
    /// To be stored, and given in each `open`.
    Keep {
        identity: &'a Identity,
        /// With which to read a private hall's pages.
        cookie: Option<String>,
    },
    Forget {
        player: PlayerId,
    },
    Pong,
    /// The last message. A socket that closes without it is to be opened again.
    Closed {
        why: Why,
        text: &'a str,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Why {
    /// The same player has connected from another tab or machine.
    Replaced,
    /// The page is from another release, and is to be loaded again.
    Outdated,
    /// The doors are full, or the player has been turned out.
    Refused,
}

/// A column, a row, a style and a text.
///
/// A style's bits, from the lowest: five for the text's colour and five for the background's (0 is
/// the default, and 1 to 16 are a terminal's sixteen); then one each for bold, dim, italic,
/// underlined, reversed and crossed out; one for a cell that takes a click; and one for a cell that
/// is part of the frontage's link.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Run {
    /// Each character is one UTF-16 unit, and takes one cell.
    Narrow(u16, u16, u32, String),
    /// The text is one grapheme, which takes this many cells.
    Single(u16, u16, u32, String, u16),
}
