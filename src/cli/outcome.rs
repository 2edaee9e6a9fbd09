//! `lessons outcome`

use std::path::PathBuf;

use super::phrases::count;
use super::{Console, Context, DryRun, Exit};
use crate::error::{Error, Result};
use crate::lifecycle::Trial;
use crate::ops::outcome::{self, Recorded};

/// Record that a guardrail passed or failed
///
/// A guardrail is any named test of an agent's work. `lessons maintain` makes a lesson of one that
/// keeps failing, and lets the lesson go as the failures do.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons outcome error-paths fail\n  lessons outcome --from results.jsonl"
)]
pub struct Args {
    /// The guardrail's name, in any letter case
    #[arg(required_unless_present = "from")]
    guardrail: Option<String>,
    /// pass or fail
    #[arg(required_unless_present = "from")]
    result: Option<Trial>,
    /// Read lines such as {"guardrail": "…", "result": "fail", "run": "…", "at": "<RFC 3339>"}; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["guardrail", "result"])]
    from: Option<PathBuf>,
    /// The run that this belongs to [default: LESSONS_RUN, else the agent's session]
    #[arg(long)]
    run: Option<String>,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let (workspace, run) = (context.workspace_for(args.mode)?, args.run.as_deref());
    let recorded = match (args.guardrail.zip(args.result), args.from.filter(|path| path.as_os_str() != "-")) {
        (Some((guardrail, result)), _) => outcome::one(&workspace, &guardrail, result, run)?,
        (None, None) => outcome::import(&workspace, "stdin", std::io::stdin().lock(), run)?,
        (None, Some(path)) => {
            let name = path.display().to_string();
            let file = std::fs::File::open(context.dir.join(&path))
                .map_err(|cause| Error::io("read", &name, cause))?;
            outcome::import(&workspace, &name, file, run)?
        }
    };
    context.emit(&recorded, text)
}

fn text(console: &mut Console<'_>, recorded: &Recorded) {
    let Recorded { dry_run, recorded: new, failures, known, warnings } = recorded;
    let verb = if *dry_run { "Would record" } else { "Recorded" };
    let rest = if *known > 0 { format!("; {known} recorded before") } else { String::new() };
    console.line(match (new, known) {
        (0, 0) => "Nothing to record: the input has no lines.".to_owned(),
        (0, _) => format!("Nothing to record: {} recorded before.", count(*known, "outcome")),
        _ => {
            format!("{verb} {} ({} passed, {failures} failed){rest}.", count(*new, "outcome"), new - failures)
        }
    });
    console.warnings(warnings);
}
