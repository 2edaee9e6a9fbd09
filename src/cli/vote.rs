//! `lessons vote`

use super::{Console, Context, DryRun, Exit, Style};
use crate::error::Result;
use crate::ops::vote::{self, Voted};
use crate::packet::Opinion;

/// Say that a lesson helped, or misled
///
/// A run has one vote on a lesson, its latest. Votes order lessons that fit a task equally well,
/// and never promote or retire one.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons vote L-4d8hx0ta up")]
pub struct Args {
    /// The lesson; the start of its id is enough
    id: String,
    /// up or down
    vote: Opinion,
    /// The run that votes [default: LESSONS_RUN, else the agent's session]
    #[arg(long)]
    run: Option<String>,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let voted = vote::run(&context.workspace_for(args.mode)?, &args.id, args.vote, args.run.as_deref())?;
    context.emit(&voted, text)
}

fn text(console: &mut Console<'_>, voted: &Voted) {
    let Voted { id, title, vote, votes, .. } = voted;
    let verb = match voted.previous {
        Some(previous) if previous == *vote => "Already voted",
        _ if voted.dry_run => "Would vote",
        Some(_) => "Changed the vote to",
        None => "Voted",
    };
    console.line(format!(
        "{verb} {vote}: {}  {title} ({} up, {} down)",
        Style::Id.paint(id),
        votes.up,
        votes.down
    ));
    if voted.run.is_none() && voted.previous.is_some() {
        console.hint("all votes that name no run count as one; add --run");
    }
    console.warnings(&voted.warnings);
}
