//! The `mojiscope` binary.

fn main() -> std::process::ExitCode {
    mojiscope::run_command_line()
}
