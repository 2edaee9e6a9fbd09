//! `lessons find`

use super::{Console, Context, Exit, Style, phrases};
use crate::error::Result;
use crate::ops::find::{self, Found};

/// Show the three lessons nearest to some text, with the words that they share
///
/// Searches notes, records and the lines of rule files. A score suggests, and `lessons link` decides.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons find \"check the export before sending it\"")]
pub struct Args {
    /// A lesson in any words
    #[arg(required = true)]
    text: Vec<String>,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    context.emit(&find::run(&context.workspace()?, &args.text.join(" "))?, text)
}

fn text(console: &mut Console<'_>, found: &Found) {
    for near in &found.matches {
        console.line(phrases::neighbour(near));
        let grounds = near.place.iter().cloned().chain(phrases::shared(&near.comparison));
        console.line(format!("  {}", Style::Faint.paint(grounds.collect::<Vec<_>>().join("; "))));
    }
    if found.matches.is_empty() {
        console.line(format!("Nothing like it among {}.", phrases::count(found.searched, "lesson")));
    }
    console.warnings(&found.warnings);
}
