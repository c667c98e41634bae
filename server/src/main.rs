fn main() -> std::process::ExitCode {
    tiltyard_server::main()
}
