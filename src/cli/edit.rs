//! `lessons edit`

use super::settings::Settings;
use super::{By, Context, DryRun, Exit, phrases};
use crate::error::{Error, Result};
use crate::ops::edit;

/// Reword or move a lesson, or give it a guard that stops the act
///
/// It also takes the id of a rule that you wrote by hand. A list option replaces the whole list.
/// Repeat it for several values, or give "" to clear it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons edit L-4d8hx0ta --deny-command 'npm install'\n  lessons edit L-4d8hx0ta --to packet --path \"reports/**\"\n  lessons edit L-4d8hx0ta --check scripts/check-export.sh --at commit",
    override_usage = "lessons edit [OPTIONS] <ID>"
)]
pub struct Args {
    /// The lesson; the start of an id is enough
    id: String,
    /// A new wording
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Undo --warn
    #[arg(long, conflicts_with = "warn", help_heading = "Enforcing it")]
    no_warn: bool,
    /// Take its guard off
    #[arg(long, help_heading = "Enforcing it")]
    no_guard: bool,
    #[command(flatten)]
    settings: Option<Settings>,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    if args.settings.is_none() && args.text.is_none() && !args.no_guard && !args.no_warn {
        return Err(Error::usage("say what to change, such as --text, --to or --deny-command")
            .hint("`lessons help edit` lists the options"));
    }
    let workspace = context.workspace_for(args.mode)?;
    let mut edits = args.settings.unwrap_or_default().edits(&workspace, args.text.as_deref())?;
    edits.guard.lift = args.no_guard;
    edits.guard.warn = edits.guard.warn.or(args.no_warn.then_some(false));
    context.emit(&edit::run(&workspace, &args.id, &edits, args.by.by.as_deref())?, phrases::decided)
}
