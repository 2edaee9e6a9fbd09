//! `lessons completions`

use clap::ValueEnum;
use clap_complete::Shell;

use super::{Context, Exit, help, manual};
use crate::error::Result;

/// Print completions for a shell, or the manual page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lessons completions bash > ~/.local/share/bash-completion/completions/lessons
  lessons completions fish > ~/.config/fish/completions/lessons.fish
  lessons completions man > ~/.local/share/man/man1/lessons.1")]
pub struct Args {
    /// The shell, or `man` for the manual page
    #[arg(value_name = "SHELL", ignore_case = true)]
    reader: Reader,
}

#[derive(Clone, Copy, ValueEnum)]
enum Reader {
    Bash,
    Elvish,
    Fish,
    Powershell,
    Zsh,
    Man,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    // The generator panics when a write fails, as it does on a closed pipe, so it gets a buffer.
    let script = |shell| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut help::command(), "lessons", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    let text = match args.reader {
        Reader::Bash => script(Shell::Bash),
        Reader::Elvish => script(Shell::Elvish),
        Reader::Fish => script(Shell::Fish),
        Reader::Powershell => script(Shell::PowerShell),
        Reader::Zsh => script(Shell::Zsh),
        Reader::Man => manual::page(),
    };
    context.emit(&serde_json::json!({ "text": text }), |console, _| console.raw(text.as_bytes()))
}
