//! The client. Cargo shows a package's tests only that package's own programs.

fn main() -> std::process::ExitCode {
    tiltyard::main()
}
