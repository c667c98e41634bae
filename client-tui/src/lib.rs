//! The Tiltyard client. It knows no rules: it sends commands, and draws what it is sent.
//!
//! `app` is its core, and does no I/O. `runtime` joins that to a terminal and a server.

mod address;
mod app;
mod cli;
#[cfg_attr(not(feature = "embedded"), path = "not_embedded.rs")]
mod embedded;
mod games;
mod identities;
mod keys;
mod look;
mod net;
mod playback;
mod runtime;
mod settings;
mod stage;
mod terminal;
mod text_file;

pub use cli::main;

/// For this workspace's tests and benchmarks. It is no part of the released interface.
#[doc(hidden)]
pub mod lab {
    pub use crate::playback::Playback;

    /// Runs `work` while the client holds the terminal, to show what a panic leaves of it.
    pub fn holding_the_terminal(work: impl FnOnce()) -> std::io::Result<()> {
        crate::terminal::Terminal::take().map(|_terminal| work())
    }

    /// Draws a replay's start, middle and end, for the fuzzer.
    pub fn leaf_through(playback: Playback) {
        let (look, last) = (crate::look::Look::default(), playback.last_tick().0);
        let mut buffer = ratatui::buffer::Buffer::empty(ratatui::layout::Rect::new(0, 0, 80, 23));
        for tick in [0, last / 2, last].map(tiltyard_protocol::Tick) {
            let mut board = crate::games::Board::new(playback.stage_at(tick, None));
            board.draw(tick + 2, &look, buffer.area, &mut buffer);
            playback.outcome.seats.iter().for_each(|seat| drop(board.sum_up(seat)));
        }
    }
}
