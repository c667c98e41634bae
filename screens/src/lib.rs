//! Tiltyard's screens: the pages, the key tables, each game's drawing, and playback. They know no
//! rules, and do no I/O.
//!
//! Give an [`App`] each [`Event`], carry out the [`Effect`]s that it returns, and have it draw.

mod app;
mod blueprint;
mod bounds;
mod games;
mod identity;
mod keys;
mod look;
mod match_state;
mod playback;
mod tty;

pub use app::summary::{invitation, listing, progress, title};
pub use app::{App, Effect, Event, Frontage, Launch, Preset, Start, Way};
pub use bounds::{MESSAGE_BYTES, PASTE_BYTES};
pub use identity::Identity;
pub use keys::{Arrow, Key, Keymap};
pub use look::{Look, Target};
pub use playback::Playback;
pub use tty::{Display, Keyboard, Update, ansi};

/// Draws a replay's start, middle and end, for the fuzzer.
pub fn leaf_through(playback: Playback) {
    let (look, last) = (Look::default(), playback.last_tick().0);
    let mut buffer = ratatui::buffer::Buffer::empty(ratatui::layout::Rect::new(0, 0, 80, 23));
    for tick in [0, last / 2, last].map(tiltyard_protocol::Tick) {
        let mut board = games::Board::new(playback.known_at(tick, None));
        board.draw(tick + 2, &look, buffer.area, &mut buffer);
        playback.outcome.seats.iter().for_each(|seat| drop(board.sum_up(seat)));
    }
}
