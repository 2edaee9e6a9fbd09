//! `lessons log`

use super::{Context, Exit, Style, phrases};
use crate::error::Result;
use crate::ops::log;

/// Show the commits that changed lessons
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons log L-4d8hx0ta")]
pub struct Args {
    /// One lesson; the start of an id is enough
    id: Option<String>,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    context.emit(&log::run(&context.workspace()?, args.id.as_deref())?, |console, log| {
        for commit in &log.commits {
            let id = Style::Caution.paint(phrases::short(&commit.commit));
            console.line(format!("{id}  {}  {}", commit.at.strftime("%Y-%m-%d"), commit.subject));
        }
        console.warnings(&log.warnings);
    })
}
