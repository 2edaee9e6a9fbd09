//! `lessons approve`

use super::{By, Context, DryRun, Exit, phrases};
use crate::error::Result;
use crate::ops::decide::{self, Answer, Which};

/// Accept a proposal, and commit it to its rule file
///
/// Answers the lesson's open request: to promote, retire or reinstate it. With no open request it
/// activates the lesson, also one that was rejected or is still only in notes.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons approve L-4d8hx0ta\n  lessons approve 4d8h --text \"Open an export before calling it finished\" --to SOUL.md"
)]
pub struct Args {
    /// The lessons; the start of an id is enough
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<String>,
    /// Approve every open request
    #[arg(long, conflicts_with_all = ["ids", "text"])]
    all: bool,
    /// Your own wording; the agent's is kept beside it
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// The rule file, from the workspace's root, or `packet` for none
    #[arg(long, value_name = "FILE|packet")]
    to: Option<String>,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    let answer = Answer::Approve(decide::amendment(&workspace, args.text.as_deref(), args.to.as_deref())?);
    let which = if args.all { Which::AllOpen } else { Which::Named(&args.ids) };
    context.emit(&decide::run(&workspace, which, &answer, args.by.by.as_deref())?, |console, decided| {
        if decided.lessons.is_empty() {
            console.line("Nothing to approve: no request is open.");
            }
phrases::decided(console, decided);
if decided.unqueued > 0 {
let ready = phrases::count(decided.unqueued, "more lesson");
console.hint(format!("{ready} recurred enough to be proposed: `lessons review` shows each, and `lessons propose` queues them all"));
}
    })
}
