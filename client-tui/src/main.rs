fn main() -> std::process::ExitCode {
    tiltyard::main()
}
