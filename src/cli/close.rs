//! `lessons close`

use std::path::PathBuf;

use super::{Console, Context, DryRun, Exit, Style, phrases};
use crate::error::{Error, Result};
use crate::lifecycle::{Closure, Prevention};
use crate::ops::close::{self, Closed, Way};
use crate::text;

/// Close a defect, saying what keeps it from coming back
///
/// A defect takes exactly one prevention path, and cannot be closed again with another.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("path").required(true),
    after_help = "Examples:\n  lessons close 12 --lesson L-4d8hx0ta\n  \
                  lessons close 13 --new \"Run migrations on a copy first\"\n  \
                  lessons close 14 --one-off \"The disk failed\" --only \"build-03, on 9 March\""
)]
pub struct Args {
    /// The issue's number, address or key
    #[arg(required_unless_present = "check_message")]
    issue: Option<String>,
    /// An existing lesson should have prevented it; this counts as an occurrence
    #[arg(long, value_name = "ID", group = "path")]
    lesson: Option<String>,
    /// It teaches a new lesson, which joins the queue
    #[arg(long, value_name = "TEXT", group = "path", allow_hyphen_values = true)]
    new: Option<String>,
    /// It cannot recur, for this reason
    #[arg(long, value_name = "REASON", group = "path", requires = "only", allow_hyphen_values = true)]
    one_off: Option<String>,
    /// The bounds of a one-off: the only place or time that it applies to
    #[arg(long, value_name = "WHERE", conflicts_with_all = ["lesson", "new", "check_message"])]
    only: Option<String>,
    /// For a commit-msg hook: refuse a message that closes an issue which has no prevention path
    #[arg(long, value_name = "FILE", group = "path", conflicts_with = "issue")]
    check_message: Option<PathBuf>,
    /// The run that caused it [default: LESSONS_RUN, else the agent's session]
    #[arg(long)]
    run: Option<String>,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    if let Some(path) = &args.check_message {
        let bytes = std::fs::read(context.dir.join(path))
            .map_err(|cause| Error::io("read", path.display(), cause))?;
        // A hook that is content says nothing.
        return context.emit(&close::check_message(&workspace, &text::decode(&bytes))?, |_, _| {});
    }
    let way = match (&args.lesson, &args.new) {
        (Some(id), _) => Way::Lesson(id),
        (_, Some(text)) => Way::New(text),
        _ => Way::OneOff {
            reason: args.one_off.as_deref().unwrap_or_default(),
            only: args.only.as_deref().unwrap_or_default(),
        },
    };
    context.emit(&close::run(&workspace, &args.issue.unwrap_or_default(), &way, args.run.as_deref())?, text)
}

fn text(console: &mut Console<'_>, closed: &Closed) {
    let Closure { issue, prevention } = &closed.closure;
    console.line(match (closed.already_closed, closed.applied.dry_run) {
        (true, _) => format!("{issue} is already closed as {prevention}."),
        (_, true) => format!("Would close {issue} as {prevention}."),
        _ => format!("Closed {issue} as {prevention}."),
    });
    for near in &closed.suspected {
        console.line(format!(
            "  {} {}",
            Style::Caution.paint("Suspected duplicate:"),
            phrases::neighbour(near)
        ));
    }
    if let Some(deferral) = &closed.deferred {
        console.line(format!("The lesson is kept, but not yet queued: {deferral}."));
    }
    phrases::applied(console, &closed.applied);
    if let (Prevention::New { lesson, .. }, Some(near), Some(_)) =
        (prevention, closed.suspected.first(), &closed.applied.commit)
    {
        console.hint(format!("if they are one lesson, run `lessons link {lesson} {}`", near.id));
    }
}
