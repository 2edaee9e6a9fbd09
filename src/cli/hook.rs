//! `lessons hook`

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;

use clap::CommandFactory;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Cli, Console, Context, DryRun, Exit};
use crate::agents::Agent;
use crate::error::Result;
use crate::hooks;
use crate::hooks::Call;
use crate::text::wording;

/// Answer an agent hook: send the lessons that fit a prompt, or deny a tool call
///
/// Reads the agent's JSON on stdin, and writes the agent's JSON. It always exits 0, and outside a
/// workspace it says nothing. `lessons install` sets it up.
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"hook_event_name": "UserPromptSubmit", "prompt": "Export the orders"}' | lessons hook claude --dry-run"#)]
pub struct Args {
    /// Whose contract to follow
    #[arg(ignore_case = true, value_parser = agents())]
    agent: Agent,
    #[command(flatten)]
    mode: DryRun,
}

fn agents() -> impl TypedValueParser<Value = Agent> {
    let names =
        Agent::ALL.iter().filter(|agent| !agent.client().events.is_empty()).map(|agent| agent.as_str());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Agent>())
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let dir = Some(&*context.dir).filter(|dir| *dir != Path::new("."));
    answer(&mut context.console, Call { agent: args.agent, dir, dry_run: args.mode.dry_run, fault: None });
    Ok(Exit::Done)
}

/// Answers a hook whose command line was refused, and tells whether it was one. To most agents,
/// the usual exit code of 2 means "block this prompt".
pub fn rescue(args: &[OsString], problem: &clap::Error, console: &mut Console<'_>) -> bool {
    let dir = args.iter().skip_while(|arg| *arg != "-C").nth(1);
    let is_dir = |arg: &OsString| dir.is_some_and(|dir| std::ptr::eq(dir, arg));
    let mut words = args.iter().skip(1).filter(|arg| !is_dir(arg)).filter_map(|arg| arg.to_str());
    let root = Cli::command();
    if !problem.use_stderr() || words.find(|word| root.find_subcommand(word).is_some()) != Some("hook") {
        return false;
    }
    if io::stdin().is_terminal() {
        console.clap(problem);
        return true;
    }
    let agent = words.clone().find_map(|word| word.parse().ok()).unwrap_or(Agent::Claude);
    let dry_run = words.any(|word| matches!(word, "--dry-run" | "-n"));
    let said = problem.render().to_string();
    let cause = wording::clean(said.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "));
    let fault = Some(format!("the hook's command is wrong: {cause}"));
    answer(console, Call { agent, dir: dir.map(Path::new), dry_run, fault });
    true
}

fn answer(console: &mut Console<'_>, call: Call<'_>) {
    if io::stdin().is_terminal() {
        return console.hint("an agent runs this, with JSON on stdin; `lessons inject` shows what it sends");
    }
    let warnings = hooks::answer(call, io::stdin().lock(), &mut |reply| {
        console.raw(format!("{reply}\n").as_bytes());
        console.flush()
    });
    console.warnings(warnings);
    console.forgive();
}
