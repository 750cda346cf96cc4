fn main() -> std::process::ExitCode {
    teamctl::cli::main().into()
}
