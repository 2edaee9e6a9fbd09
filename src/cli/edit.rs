//! `lessons edit`

use super::{By, Context, DryRun, Exit, phrases};
use crate::error::Result;
use crate::ops::decide;
use crate::ops::edit::{self, Edits};

/// Change a lesson's wording, place or routing
///
/// A list option replaces the whole list. Repeat it for several values, or give "" to clear it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons edit L-4d8hx0ta --who reviewer --path \"reports/**\"\n  lessons edit L-4d8hx0ta --check scripts/check-export.sh",
    override_usage = "lessons edit [OPTIONS] <ID>",
    group = clap::ArgGroup::new("change").required(true).multiple(true),
)]
pub struct Args {
    /// The lesson; the start of an id is enough
    id: String,
    /// A new wording
    #[arg(long, group = "change", allow_hyphen_values = true)]
    text: Option<String>,
    /// Move it to this rule file, or `packet` for none
    #[arg(long, group = "change", value_name = "FILE|packet")]
    to: Option<String>,
    /// Send it only to these roles
    #[arg(long, group = "change", value_name = "ROLE", value_delimiter = ',')]
    who: Option<Vec<String>>,
    /// Send it only at these stages of work
    #[arg(long, group = "change", value_delimiter = ',')]
    stage: Option<Vec<String>>,
    /// Send it only in these scopes
    #[arg(long, group = "change", value_delimiter = ',')]
    scope: Option<Vec<String>>,
    /// Send it only to tasks that touch these paths
    #[arg(long, group = "change", value_name = "GLOB")]
    path: Option<Vec<String>>,
    /// More words by which a task finds it
    #[arg(long, group = "change", value_delimiter = ',')]
    topic: Option<Vec<String>>,
    /// Make it a check, tested by this executable; "" makes it advice again
    #[arg(long, group = "change", value_name = "HOOK")]
    check: Option<String>,
    /// Judge it by this guardrail's outcomes; "" detaches it
    #[arg(long, group = "change", value_name = "NAME")]
    guardrail: Option<String>,
    /// Never ask to retire it
    #[arg(long, group = "change")]
    pin: bool,
    /// Undo --pin
    #[arg(long, group = "change", conflicts_with = "pin")]
    unpin: bool,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    let edits = Edits {
        amendment: decide::amendment(&workspace, args.text.as_deref(), args.to.as_deref())?,
        who: args.who,
        stages: args.stage,
        scope: args.scope,
        paths: args.path,
        topics: args.topic,
        check_hook: args.check,
        guardrail: args.guardrail,
        pinned: (args.pin || args.unpin).then_some(args.pin),
    };
    context.emit(&edit::run(&workspace, &args.id, &edits, args.by.by.as_deref())?, phrases::decided)
}
