//! `lessons list`

use super::{Context, Exit, Style};
use crate::error::Result;
use crate::ops::list;

/// List every lesson that has a record
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons list")]
pub struct Args {}

pub fn run(_: Args, context: &mut Context<'_>) -> Result<Exit> {
    context.emit(&list::run(&context.workspace()?)?, |console, listing| {
        for row in &listing.lessons {
            console.line(format!(
                "{}  {:<8}  {:<8}  {}",
                Style::Id.paint(row.id),
                row.state,
                row.review,
                row.title
            ));
        }
        if listing.lessons.is_empty() {
            console.say("No lesson has a record yet. `lessons scan` shows those in your notes.");
        }
        console.warnings(&listing.warnings);
    })
}
