//! The `lessons` command.

use std::process::ExitCode;

// Commands are short and allocate from several threads; the benchmark shows the gain.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    git_lessons::run(std::env::args_os(), &mut std::io::stdout(), &mut std::io::stderr())
}
