//! `lessons propose`

use super::phrases::{self, count};
use super::{By, Console, Context, DryRun, Exit, Style};
use crate::error::Result;
use crate::ops::propose::{self, Proposal, Proposed};

/// Queue the lessons that have recurred, and show what each would change
///
/// Writes a record and a queue entry for each, in one commit. The diffs show what approval would
/// add; no rule file changes until a person approves.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons propose --dry-run\n  lessons propose L-7k3f9q2m")]
pub struct Args {
    /// Queue these alone, even if they still wait or are held; that is an operator's decision
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    context.emit(&propose::run(&workspace, &args.ids, args.by.by.as_deref())?, text)
}

fn text(console: &mut Console<'_>, proposed: &Proposed) {
    proposed.proposals.iter().for_each(|proposal| self::proposal(console, proposal));
    let (lessons, notes) = (count(proposed.unrecorded, "candidate"), count(proposed.notes, "note"));
    let chosen = count(proposed.proposals.len(), "proposal");
    console.line(match proposed.proposals.len() {
        0 if proposed.waiting_behind > 0 => "Nothing more is proposed for now.".to_owned(),
        0 => format!("Nothing to propose: {lessons} in {notes}, and none is ready."),
        _ if proposed.left_for_pull_requests => {
            format!("{chosen} ready; with `review: pull-request` nothing is committed here.")
        }
        _ if proposed.applied.dry_run => format!("Would queue {chosen}, from {lessons} in {notes}."),
        _ => format!("Queued {chosen}, from {lessons} in {notes}."),
    });
    if proposed.waiting_behind > 0 {
        console.line(format!(
            "Behind the open proposals: {} that a reader found. The next comes up as you decide one (reflect.open_proposals).",
            count(proposed.waiting_behind, "more lesson")
        ));
    }
    for passed in &proposed.not_proposed {
        console.line(format!("  {:<7}  {}  {}", passed.status, Style::Id.paint(passed.id), passed.text));
        console.line(format!("           {}", Style::Faint.paint(&passed.why)));
    }
    phrases::committed(console, &proposed.applied);
    match proposed.proposals.first() {
        Some(_) if proposed.left_for_pull_requests => {
            console.hint("`lessons pr` opens a pull request for each")
        }
        Some(_) if proposed.applied.dry_run => {}
        Some(Proposal { id, .. }) => console
            .hint(format!("`lessons approve {id}`, `lessons reject {id} --reason …`, or `lessons review`")),
        None if proposed.already_queued > 0 => console.hint(format!(
            "the queue has {}: `lessons review`",
            count(proposed.already_queued, "open request")
        )),
        None if proposed.notes == 0 => {
            console.hint("write one with `lessons note`; `lessons scan --verbose` lists files passed over")
        }
        None => {}
    }
}

fn proposal(console: &mut Console<'_>, proposal: &Proposal) {
    console.line(format!("{}  {}", Style::Id.paint(proposal.id), Style::Strong.paint(&proposal.text)));
    console.line(format!(
        "  For {}: {}",
        proposal.target.as_deref().unwrap_or("matching tasks only"),
        proposal.why
    ));
    for seen in &proposal.evidence {
        console
            .line(format!("  {}", phrases::sighting(seen.day, &seen.path, seen.line, seen.link, &seen.text)));
    }
    proposal.nearby.iter().for_each(|near| console.line(format!("  {}", phrases::neighbour(near))));
    console.line("");
    console.diff(&proposal.diff);
    console.line("");
}
