//! The Tiltyard client: the screens, joined to a real terminal, the network and the user's files.

mod cli;
#[cfg_attr(not(feature = "embedded"), path = "not_embedded.rs")]
mod embedded;
mod identities;
mod net;
mod runtime;
mod settings;
mod sim;
mod terminal;
mod text_file;
mod variables;
mod village_file;

/// Under the name `tiltyard-server` it is that program, so that an image need build only one.
pub fn main() -> std::process::ExitCode {
    #[cfg(feature = "embedded")]
    if let Some(program) = std::env::args_os().next()
        && std::path::Path::new(&program).file_stem().is_some_and(|it| it == "tiltyard-server")
    {
        return tiltyard_server::main();
    }
    cli::main()
}

/// Runs `work` while the client holds the terminal, for a test of what a panic leaves of it.
pub fn holding_the_terminal(work: impl FnOnce()) -> std::io::Result<()> {
    terminal::Terminal::take().map(|_terminal| work())
}
