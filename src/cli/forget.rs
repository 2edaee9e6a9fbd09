//! `lessons forget`

use super::{By, Context, DryRun, Exit, Style};
use crate::error::Result;
use crate::ops::forget;
use crate::text::wording;

/// List or drop the copies of lessons whose note was overwritten
///
/// `maintain` keeps a copy of each lesson that it sees in a daily note, outside Git, so that the
/// lesson still counts when an agent overwrites the note.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons forget\n  lessons forget L-4d8hx0ta")]
pub struct Args {
    /// The lessons whose copies to drop
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Drop every copy
    #[arg(long, conflicts_with = "ids")]
    all: bool,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let done = forget::run(&context.workspace_for(args.mode)?, &args.ids, args.all, args.by.by.as_deref())?;
    context.emit(&done, |console, done| {
        let dropped = if done.dry_run { "would drop" } else { "dropped" };
        let all = done
            .forgotten
            .iter()
            .map(|copy| (dropped, copy))
            .chain(done.kept.iter().map(|copy| ("kept", copy)));
        console.table(
            0,
            all.map(|(fate, copy)| {
                vec![fate.to_owned(), Style::Id.paint(copy.id), wording::day(copy.day), copy.text.clone()]
            }),
        );
        if done.forgotten.is_empty() && done.kept.is_empty() {
            console.line("Nothing to forget: the notes still hold every lesson that was seen in them.");
        }
    })
}
