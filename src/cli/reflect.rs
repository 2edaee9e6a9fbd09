//! `lessons reflect`

mod answer;
mod sheet;
mod with;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::phrases::count;
use super::{Console, Context, DryRun, Exit};
use crate::agents::Agent;
use crate::config::reflect::{Privilege, SHEET_CHARACTERS};
use crate::edge::reader::Program;
use crate::error::{Error, Result};
use crate::lesson::Day;
use crate::ops::reflect::{self, Estimate, Scope};
use crate::text::wording;

/// Have your agent read the notes or sessions, and find repeats in other words
///
/// The notes are cut into sheets, and a reader, which is a language model, answers each with the
/// lessons that it sees. Every quote is checked against its note, and the findings are stored beside
/// the notes, where `scan` and `propose` count them. Nothing is read twice.
///
/// In an agent's shell or a pipe, this prints the next sheet. With --with or --with-command it sends
/// every sheet to that program. Secrets are masked first.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lessons reflect --dry-run
  lessons reflect --with claude --sessions
  lessons reflect --with-command 'ollama run qwen3'
  lessons reflect --answer answer.jsonl --sheet 7k3f9q2m")]
#[command(group = clap::ArgGroup::new("reader").args(["answer", "with", "with_command"]))]
pub struct Args {
    /// Have this agent answer each sheet, with its tools off
    #[arg(long, value_name = "AGENT", ignore_case = true, value_parser = readers())]
    with: Option<Agent>,
    /// Have this program answer each sheet, which it gets on stdin; no shell is used
    #[arg(long, value_name = "'PROGRAM ARGS'")]
    with_command: Option<String>,
    /// Take the answer to a sheet from this file, or from stdin for -
    #[arg(long, value_name = "FILE", requires = "sheet", conflicts_with_all = ["sessions", "rules", "since", "max_sheets", "size"])]
    answer: Option<PathBuf>,
    /// The sheet that --answer answers
    #[arg(long, value_name = "ID", requires = "answer")]
    sheet: Option<String>,
    /// Also read this workspace's sessions with your agents
    #[arg(long)]
    sessions: bool,
    /// First compare the rules in force with each other, for `lessons tidy`
    #[arg(long)]
    rules: bool,
    /// Read only what is dated on this day or later
    #[arg(long, value_name = "DATE", value_parser = day)]
    since: Option<Day>,
    /// Stop after this many sheets [default: 20 without a terminal]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_sheets: Option<u32>,
    /// The most characters on a sheet [default: what the reader can take in]
    #[arg(long, value_name = "CHARACTERS", value_parser = size)]
    size: Option<usize>,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    if let Some((file, sheet)) = args.answer.as_deref().zip(args.sheet.as_deref()) {
        return answer::run(&workspace, file, sheet, context);
    }
    let given = [
        (args.with.is_some(), Privilege::With),
        (args.with_command.is_some(), Privilege::WithCommand),
        (args.sessions, Privilege::Sessions),
    ];
    for (_, flag) in given.into_iter().filter(|(is_given, _)| *is_given) {
        reflect::require_allowed(&workspace.env, flag)?;
    }
    let scope = Scope { sessions: args.sessions, rules: args.rules, since: args.since };
    let is_watched = io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && !context.json
        && workspace.env.agent().is_none();
    let program = args.with_command.as_deref().map(program).transpose()?.or(args.with.and_then(Program::of));
    if program.is_none() && !is_watched && !workspace.dry_run {
        return sheet::run(&workspace, &scope, args.size, context);
    }
    let request = with::Request {
        scope,
        program,
        size: args.size,
        max_sheets: args.max_sheets.map(|most| most as usize),
        is_watched,
    };
    with::run(&workspace, request, context)
}

fn readers() -> impl TypedValueParser<Value = Agent> {
    let names = Agent::ALL.iter().filter(|agent| agent.client().reader.is_some()).map(|agent| agent.as_str());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Agent>())
}

fn program(command: &str) -> Result<Program> {
    let words =
        shell_words::split(command).map_err(|cause| Error::usage(format!("--with-command: {cause}")))?;
    let (name, args) = words.split_first().ok_or_else(|| Error::usage("--with-command needs a program"))?;
    Ok(Program { name: name.clone(), args: args.to_vec(), env: &[], files: &[] })
}

fn day(typed: &str) -> Result<Day, String> {
    typed.trim().parse().map_err(|_| "expected a day such as 2026-03-09".to_owned())
}

fn size(typed: &str) -> Result<usize, String> {
    let (least, most) = SHEET_CHARACTERS.into_inner();
    typed
        .parse()
        .ok()
        .filter(|size| SHEET_CHARACTERS.contains(size))
        .ok_or(format!("expected {least} to {most}"))
}

/// Such as "3 notes (12,400 characters): about 2 sheets and 5,000 tokens".
fn amount(left: &Estimate) -> String {
    let what = match left.unread.files() {
        Some(files) => format!("{files} ({} characters)", wording::thousands(left.unread.characters)),
        None => "lessons, to be compared with each other".to_owned(),
    };
    let tokens = wording::thousands(left.tokens.next_multiple_of(1_000));
    format!(
        "{what}: about {} (one request to the model each) and {tokens} tokens",
        count(left.sheets, "sheet")
    )
}

fn nothing_left(console: &mut Console<'_>) {
    console.line("Nothing is left to read.");
    console.hint("`lessons scan` shows what recurs, and `lessons propose` queues what is ready");
}
