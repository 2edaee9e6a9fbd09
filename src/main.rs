//! The `lessons` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    git_lessons::run(std::env::args_os(), &mut std::io::stdout(), &mut std::io::stderr())
}
