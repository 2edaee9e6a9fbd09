//! The command line: one file a command, each with its arguments and how it words its result.

mod add;
mod approve;
mod audit;
mod check;
mod close;
mod commands;
mod completions;
mod console;
mod context;
mod dead_end;
mod doctor;
mod edit;
mod enforce;
mod find;
mod forget;
mod help;
mod hook;
mod init;
mod inject;
mod install;
mod link;
mod list;
mod log;
mod maintain;
mod manual;
mod mcp;
mod note;
mod outcome;
mod phrases;
mod pr;
mod progress;
mod propose;
mod reflect;
mod reject;
mod report;
mod retire;
mod review;
mod scan;
mod settings;
mod show;
mod status;
mod sync;
mod table;
mod tidy;
mod vote;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use commands::Command;
use console::{Console, Style};
use context::{By, Context, DryRun, Exit};

use crate::error::Error;

/// Turn an agent's repeated mistakes into rules that a person approved
#[derive(Parser)]
#[command(name = "lessons", version)]
#[command(after_help = "Examples:
  lessons init           Begin, in a Git repository
  lessons                See what waits for you
  lessons help approve   Learn one command
  lessons help --all     List the others too, such as approve, install and maintain")]
struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    dir: Option<PathBuf>,
    /// Work on your own lessons, which join those of every project
    #[arg(short = 'g', long, global = true, conflicts_with = "dir", help_heading = "Global options")]
    global: bool,

    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

/// Runs the `lessons` command. `args` begins with the program's name.
///
/// Results are written to `out` and messages to `err`. The exit code is 0 when done, 1 when refused
/// or when problems were found, and 2 for wrong usage.
pub fn run(args: impl IntoIterator<Item = OsString>, out: &mut dyn Write, err: &mut dyn Write) -> ExitCode {
    let mut console = Console::new(out, err);
    let args: Vec<_> = args.into_iter().collect();
    // Laying out the help would cost every prompt's hook a millisecond, so it waits until it is shown.
    let matches = Cli::command().try_get_matches_from(&args);
    let parsed = matches
        .or_else(|problem| match problem.kind() {
            clap::error::ErrorKind::DisplayVersion => Err(problem),
            _ => help::command().try_get_matches_from(&args),
        })
        .and_then(|mut matches| {
            let name = matches.subcommand_name().unwrap_or("status").to_owned();
            Ok((Cli::from_arg_matches_mut(&mut matches)?, name))
        });
    let (cli, name) = match parsed {
        Ok(parsed) => parsed,
        // The `help` that clap makes takes no flag.
        Err(_) if args.windows(2).any(|pair| pair[0] == "help" && pair[1] == "--all") => {
            if let Err(page) = help::with_all_commands().try_get_matches_from(["lessons", "--help"]) {
                console.clap(&page);
            }
            return console.finish(0);
        }
        Err(problem) if hook::rescue(&args, &problem, &mut console) => return console.finish(0),
        Err(problem) => {
            console.clap(&problem);
            return console.finish(if problem.use_stderr() { 2 } else { 0 });
        }
    };
    // These two wait for their input, which is no work.
    if !matches!(name.as_str(), "hook" | "mcp") {
        console.working(&name);
    }
    let mut context = Context {
        dir: cli.dir.unwrap_or_else(|| ".".into()),
        json: cli.json,
        is_global: cli.global,
        console,
    };
    let command = cli.command.unwrap_or_else(|| Command::Status(Box::default()));
    let code = match command.run(&mut context) {
        Ok(Exit::Done) => 0,
        Ok(Exit::Problems) => 1,
        Err(error) => report(&mut context, &error),
    };
    context.console.finish(code)
}

fn report(context: &mut Context<'_>, error: &Error) -> u8 {
    if context.json {
        context.console.json(&serde_json::json!({ "error": error }));
    }
    context.console.error(error);
    if error.is_usage { 2 } else { 1 }
}
