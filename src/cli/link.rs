//! `lessons link`

use super::{By, Console, Context, DryRun, Exit, Style, phrases};
use crate::error::Result;
use crate::ops::link::{self, Judge, Linked, Request};
use crate::recurrence::Status;

/// Say that two wordings are one lesson, or that they are not
///
/// A later verdict corrects an earlier one. Two records are merged into the older; if an approved one
/// would go, an operator is asked first. Only an operator can release a held lesson.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons link L-4d8hx0ta L-7k3f9q2m\n  lessons link 4d8h 7k3f --different",
    mut_arg("by", |by| by.help("The person who decided; an agent's shell needs it to release a held lesson"))
)]
pub struct Args {
    /// A lesson or one of its wordings; the start of an id is enough
    a: String,
    /// The other
    b: String,
    /// They are two lessons
    #[arg(long)]
    different: bool,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let judge = Judge::Shell { by: args.by.by.as_deref() };
    let request = Request { a: &args.a, b: &args.b, same: !args.different, judge };
    context.emit(&link::run(&context.workspace_for(args.mode)?, &request)?, text)
}

fn text(console: &mut Console<'_>, linked: &Linked) {
    let verb = if linked.dry_run { "Would record" } else { "Recorded" };
    let verdict = if linked.same { "one lesson" } else { "different lessons" };
    console.line(format!("{} as {verdict}:", Style::Good.paint(verb)));
    for wording in [&linked.a, &linked.b] {
        console.line(format!("  {}  {}", Style::Id.paint(wording.id), wording.text));
    }
    console.line(format!("  {}", Style::Faint.paint(phrases::grounds(&linked.comparison))));
    for applied in &linked.commits {
        match &applied.subject {
            Some(subject) if linked.dry_run => {
                console.line(format!("Would commit: {subject}"));
                console.diff(&applied.diff);
                console.warnings(&applied.warnings);
            }
            _ => phrases::committed(console, applied),
        }
    }
    linked.postponed.iter().for_each(|subject| console.line(format!("Due: {subject}")));
    if let Some(deferral) = &linked.deferred {
        console.line(format!("Nothing committed: {deferral}."));
    }
    for lesson in &linked.lessons {
        console.line(format!("{} is {}: {}", Style::Id.paint(lesson.id), lesson.status, lesson.why));
    }
    console.warnings(&linked.warnings);
    if linked.dry_run {
        console.say("Dry run: nothing was changed.");
    } else if let Some((id, into)) = linked.lessons.iter().find_map(|it| Some((it.id, it.merge_into?))) {
        console.hint(format!(
            "{id} is approved, so a person decides: `lessons approve {id}` merges it into {into}"
        ));
    } else if linked.lessons.iter().any(|lesson| lesson.status == Status::Ready) {
        console.hint("`lessons propose` queues what is ready");
    }
}
