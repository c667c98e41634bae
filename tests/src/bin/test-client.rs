//! The client. Cargo shows a package's tests only that package's own programs.
//!
//! With `PANIC=1` it takes the terminal and panics instead.

fn main() -> std::process::ExitCode {
    if std::env::var_os("PANIC").is_some() {
        let _ = tiltyard::holding_the_terminal(|| unreachable!("asked to panic"));
    }
    tiltyard::main()
}
