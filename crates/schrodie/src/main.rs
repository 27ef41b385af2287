fn main() -> std::process::ExitCode {
    schrodie::main(std::env::args_os().collect())
}
