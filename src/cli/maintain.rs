//! `lessons maintain`

use super::phrases::{count, short};
use super::{Console, Context, DryRun, Exit, Style};
use crate::error::Result;
use crate::ops::maintain::{self, Made, Maintained};
use crate::workspace::due::Weighed;

/// How many lessons of one step, or postponed steps, are listed.
const LISTED: usize = 5;

/// Do the upkeep: propose what is ready, move lessons between states, and commit what was logged
///
/// Each step is a commit of its own, and with no new evidence there is none. It is safe at any time:
/// where it must not commit, it says why and loses nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons maintain\n  lessons maintain --dry-run")]
pub struct Args {
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    let done = maintain::run(&workspace)?;
    context.emit(&done, |console, done| text(console, done, workspace.config.ledger.daily))?;
    done.failed.iter().for_each(|error| context.console.error(error));
    Ok(if done.failed.is_empty() { Exit::Done } else { Exit::Problems })
}

fn text(console: &mut Console<'_>, done: &Maintained, is_filed_daily: bool) {
    done.steps.iter().for_each(|made| step(console, made, done.dry_run));
    match (&done.deferred, &done.weighed) {
        (Some(deferral), _) => {
            console.line(format!("Nothing committed: {deferral}."));
            list(console, done.postponed.iter().map(|subject| format!("Due: {subject}")));
        }
        (_, Some(weighed)) if done.steps.is_empty() && done.failed.is_empty() => nothing(console, weighed),
        _ => {}
    }
    if done.unfiled > 0 {
        let until = match () {
            () if done.deferred.is_some() || !done.failed.is_empty() => "",
            () if is_filed_daily => " until tomorrow",
            () => " until a lesson changes",
        };
        console.line(format!("Counted, and kept outside Git{until}: {}.", count(done.unfiled, "event")));
    }
    console.warnings(&done.warnings);
    let requests = done.weighed.as_ref().map_or(0, |weighed| weighed.requests);
    if done.dry_run && !done.steps.is_empty() {
        console.say("Dry run: nothing was changed.");
    } else if requests > 0 && done.deferred.is_none() && done.failed.is_empty() {
        console.hint(format!("the queue has {}: `lessons review`", count(requests, "open request")));
    }
}

fn step(console: &mut Console<'_>, made: &Made, dry_run: bool) {
    let commit =
        made.commit.as_deref().map(|commit| format!("Committed {}", Style::Caution.paint(short(commit))));
    let verb = commit.unwrap_or_else(|| if dry_run { "Would commit:" } else { "Written:" }.to_owned());
    console.line(format!("{verb} {}", made.subject));
    let is_alone = made.lessons.len() == 1;
    let lines = made.lessons.iter().map(|lesson| match is_alone {
        true if made.subject.contains(lesson.id.digits()) => Style::Faint.paint(&lesson.why),
        true => format!("{}  {}", Style::Id.paint(lesson.id), Style::Faint.paint(&lesson.why)),
        false => format!("{}  {}", Style::Id.paint(lesson.id), lesson.title),
    });
    list(console, lines);
    if dry_run {
        console.diff(&made.diff);
    }
}

fn list(console: &mut Console<'_>, lines: impl ExactSizeIterator<Item = String>) {
    let more = lines.len().saturating_sub(LISTED);
    let lines = lines.take(LISTED).chain((more > 0).then(|| format!("and {more} more")));
    lines.for_each(|line| console.line(format!("  {line}")));
}

fn nothing(console: &mut Console<'_>, weighed: &Weighed) {
    let Weighed { notes, outcomes, waiting, held, live, .. } = *weighed;
    let results = match outcomes {
        0 => String::new(),
        _ => format!(" and {} of guards or tests", count(outcomes, "result")),
    };
    console.line(format!("Nothing to do, from {}{results}.", count(notes, "note")));
    for (number, noun, state) in [
        (waiting, "candidate", "not yet seen on enough days (`lessons scan`)"),
        (held, "candidate", "held behind a rejection (`lessons scan`)"),
        (live, "lesson", "in force, with no change of state due (`lessons show ID`)"),
    ] {
        if number > 0 {
            console.line(format!("  {} {state}", count(number, noun)));
        }
    }
}
