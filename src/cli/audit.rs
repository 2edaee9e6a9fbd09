//! `lessons audit`

use super::phrases::count;
use super::{Console, Context, Exit, Style};
use crate::error::Result;
use crate::ops::audit::{self, Audit, Bound, Filter};

/// Show the packets that were emitted, to the byte
///
/// It reads the ledger and recomputes nothing. It cannot know what an agent read or obeyed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lessons audit --run nightly-412
  lessons audit --lesson L-4d8hx0ta --since 2026-03-01")]
pub struct Args {
    /// Only this run [default, with no other filter: LESSONS_RUN, else the agent's session]
    #[arg(long)]
    run: Option<String>,
    /// Only packets that held this lesson
    #[arg(long, value_name = "ID")]
    lesson: Option<String>,
    /// From this day, or RFC 3339 time
    #[arg(long, value_name = "WHEN")]
    since: Option<Bound>,
    /// Up to and including this day, or RFC 3339 time
    #[arg(long, value_name = "WHEN")]
    until: Option<Bound>,
    /// Only the latest N [default: 20 with no filter, else all]
    #[arg(long, value_name = "N")]
    last: Option<usize>,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let Args { run, lesson, since, until, last } = args;
    context.emit(&audit::run(&context.workspace()?, &Filter { run, lesson, since, until, last })?, text)
}

fn text(console: &mut Console<'_>, audit: &Audit) {
    for event in &audit.deliveries {
        let run = event.run.as_ref().map_or_else(|| "no run".to_owned(), |run| format!("run {run}"));
        let at = Style::Strong.paint(event.at.strftime("%Y-%m-%dT%H:%M:%SZ"));
        console.line(format!("{at}  {run}  via {}", event.what.via));
        console.line(&event.what.text);
    }
    let run = audit.run.as_ref().map(|run| format!(" in run {run}")).unwrap_or_default();
    console.line(match (audit.deliveries.len(), audit.earlier) {
        (0, 0) => format!("No such packet was emitted{run}."),
        (shown, 0) => format!("{} emitted{run}.", count(shown, "packet")),
        (shown, earlier) => {
            format!(
                "The latest {shown} of {} emitted{run}. --last shows more.",
                count(shown + earlier, "packet")
            )
        }
    });
    console.warnings(&audit.warnings);
}
