//! The `qimen` program.

fn main() -> std::process::ExitCode {
    qimen::main()
}
