fn main() -> std::process::ExitCode {
    // The shells of Windows leave `*.schrodie` for the program to expand.
    schrodie::main(wild::args_os().collect())
}
