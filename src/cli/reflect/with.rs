//! `lessons reflect` with a program as its reader: the cost, the question, and the progress.

use std::io;

use serde::Serialize;

use super::{amount, nothing_left};
use crate::agents::Agent;
use crate::cli::phrases::count;
use crate::cli::{Console, Context, Exit};
use crate::edge::env;
use crate::edge::reader::Program;
use crate::error::Result;
use crate::lesson::Warning;
use crate::ops::reflect::{self, Estimate, Progress, Ran, Reader, Scope, SetAside};
use crate::reflect::Size;
use crate::workspace::Workspace;

/// A run of no more sheets than this starts without a question.
const SHORT_RUN: usize = 3;

pub struct Request {
    pub scope: Scope,
    /// `None` if the person has not named one yet.
    pub program: Option<Program>,
    pub size: Option<usize>,
    pub max_sheets: Option<usize>,
    /// A person is at the terminal.
    pub is_watched: bool,
}

#[derive(Serialize)]
struct Cost {
    #[serde(flatten)]
    left: Estimate,
    dry_run: bool,
    warnings: Vec<Warning>,
}

pub fn run(workspace: &Workspace, request: Request, context: &mut Context<'_>) -> Result<Exit> {
    let settings = &workspace.config.reflect;
    let size = Size::Characters(request.size.unwrap_or(settings.sheet_characters));
    let (left, warnings) = reflect::estimate(workspace, &request.scope, size)?;
    let is_offered = request.program.is_none() && request.is_watched && left.sheets > 0;
    let installed = || {
        Agent::ALL
            .iter()
            .filter(|agent| env::find_program(agent.as_str()).is_some())
            .find_map(|agent| Program::of(*agent))
    };
    let Some(program) =
        request.program.or_else(|| is_offered.then(installed)?).filter(|_| !workspace.dry_run)
    else {
        return context.emit(&Cost { left, dry_run: workspace.dry_run, warnings }, cost);
    };
    let max_sheets = request.max_sheets.or((!request.is_watched).then_some(settings.max_sheets));
    let console = &mut context.console;
    left.sessions.iter().for_each(|found| console.say(found.to_string()));
    if left.sheets > 0 {
        let limit = max_sheets.filter(|most| *most < left.sheets);
        let limit =
            limit.map(|most| format!(" This run stops after {}.", count(most, "sheet"))).unwrap_or_default();
        console.say(format!("To read: {}.{limit}", amount(&left)));
    }
    let is_long = max_sheets.unwrap_or(usize::MAX).min(left.sheets) > SHORT_RUN;
    if request.is_watched && (is_long || is_offered) && !agrees(console, &program) {
        console.line("Nothing was sent.");
        return Ok(Exit::Done);
    }
    let reader = Reader { program, size, max_sheets };
    let ran = reflect::run(workspace, &request.scope, &reader, |step| progress(console, step))?;
    context.emit(&ran, summary)?;
    ran.error.iter().for_each(|error| context.console.error(error));
    Ok(if ran.error.is_some() { Exit::Problems } else { Exit::Done })
}

fn cost(console: &mut Console<'_>, cost: &Cost) {
    console.warnings(&cost.warnings);
    cost.left.sessions.iter().for_each(|found| console.line(found.to_string()));
    if cost.left.sheets == 0 {
        return nothing_left(console);
    }
    console.line(format!("To read: {}.", amount(&cost.left)));
    console.hint(
        "add `--with claude`, `--with codex` or `--with gemini`; or ask an agent that is already running to use `lessons reflect`, which hands it the sheets one by one",
    );
}

fn agrees(console: &mut Console<'_>, program: &Program) -> bool {
    console.prompt(format!("Send this to `{}`, with secrets masked? [y/N]", program.name));
    let mut typed = String::new();
    io::stdin().read_line(&mut typed).is_ok() && matches!(typed.trim().to_lowercase().as_str(), "y" | "yes")
}

fn progress(console: &mut Console<'_>, step: Progress<'_>) {
    match step {
        Progress::Asking { number, of, sheet } => {
            console.say(format!("Sheet {number} of about {of}: {}", sheet.subject()))
        }
        Progress::Failed { why, will_retry: true } => console.say(format!("  {why}\n  trying once more")),
        Progress::Failed { will_retry: false, .. } => {
            console.say("  it failed again, and the sheet is set aside")
        }
        Progress::Answered(taken) => {
            let first = taken.refused.first();
            let refused =
                first.map(|first| format!("; {} refused, such as: {}", taken.refused.len(), first.why));
            console.say(format!("  {}{}", count(taken.accepted, "finding"), refused.unwrap_or_default()));
        }
    }
    console.working("reflect");
}

fn summary(console: &mut Console<'_>, ran: &Ran) {
    console.warnings(&ran.warnings);
    if ran.answered == 0 && ran.set_aside.is_empty() {
        return nothing_left(console);
    }
    let refused = if ran.refused > 0 { format!(", and {} refused", ran.refused) } else { String::new() };
    console.line(format!(
        "{} answered: {} stored{refused}.",
        count(ran.answered, "sheet"),
        count(ran.accepted, "finding")
    ));
    set_aside(console, &ran.set_aside);
    if ran.left.sheets > 0 {
        console.line(format!("Left to read: {}.", amount(&ran.left)));
    }
    if ran.reached_limit {
        console.hint("the run stopped at its limit of sheets; run the command again, or raise --max-sheets");
    } else if ran.error.is_none() {
        console.hint("`lessons scan` shows what recurs, and `lessons propose` queues what is ready");
    }
}

pub fn set_aside(console: &mut Console<'_>, sheets: &[SetAside]) {
    console.warnings(
        sheets.iter().map(|it| format!("sheet {} ({}) is set aside: {}", it.id, it.subject, it.why)),
    );
}
