//! Tiltyard's screens: the pages, the key tables, each game's drawing, and playback. They know no
//! rules, and do no I/O.
//!
//! Give an [`App`] each [`Event`], carry out the [`Effect`]s that it returns, and have it draw.

mod games;
mod pages;
mod play;
mod session;
mod shell;
mod tty;
mod ui;

pub use games::svg_of;
pub use pages::hall::Preset;
pub use play::Playback;
pub use play::summary::{invitation, progress, replay_line, title};
pub use session::bounds::{MESSAGE_BYTES, PASTE_BYTES};
pub use session::{Effect, Identity, Way};
pub use shell::{App, Event, Launch, Start};
pub use tty::{Display, Keyboard, ansi};
pub use ui::keys::{Arrow, Key, Keymap};
pub use ui::look::{Colours, Look, Target};
