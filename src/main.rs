fn main() -> std::process::ExitCode {
    wrdler::cli::main()
}
