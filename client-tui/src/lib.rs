//! The Tiltyard client: the screens, joined to a real terminal, the network and the user's files.

mod cli;
#[cfg_attr(not(feature = "embedded"), path = "not_embedded.rs")]
mod embedded;
mod identities;
mod net;
mod runtime;
mod settings;
mod terminal;
mod text_file;
mod variables;
mod village_file;

pub use cli::main;

/// For this workspace's tests. It is no part of the released interface.
#[doc(hidden)]
pub mod lab {
    /// Runs `work` while the client holds the terminal, to show what a panic leaves of it.
    pub fn holding_the_terminal(work: impl FnOnce()) -> std::io::Result<()> {
        crate::terminal::Terminal::take().map(|_terminal| work())
    }
}
