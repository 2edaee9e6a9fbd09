//! `lessons inject`

use super::phrases::count;
use super::{Console, Context, DryRun, Exit, Style};
use crate::agents::Agent;
use crate::error::Result;
use crate::ops::announce;
use crate::ops::inject::{self, Injected, Request, Via};
use crate::packet::Query;
use crate::text::wording;

/// Print the approved lessons that fit a task, as a packet for an agent
///
/// A damaged store is no error: the packet then holds what could be read, and says what could not.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lessons inject --task \"Export last month's orders\"
  lessons inject --who reviewer --path src/api --explain --dry-run")]
pub struct Args {
    /// The work ahead, in anyone's words; without it, the packet is filled
    #[arg(long, allow_hyphen_values = true)]
    task: Option<String>,
    /// The role that will do it [default: told from the task]
    #[arg(long, value_name = "ROLE")]
    who: Option<String>,
    /// The stage of the work [default: told from the task]
    #[arg(long)]
    stage: Option<String>,
    /// The project or area; may be repeated
    #[arg(long)]
    scope: Vec<String>,
    /// A file or folder that the work touches; may be repeated
    #[arg(long)]
    path: Vec<String>,
    /// The run that this belongs to [default: LESSONS_RUN, else the agent's session]
    #[arg(long)]
    run: Option<String>,
    /// The most characters to print [default: packet.budget, 2000]
    #[arg(long, value_name = "CHARS")]
    budget: Option<usize>,
    /// Say on stderr why each lesson is in or out
    #[arg(long)]
    explain: bool,
    /// The agent whose hook is calling; an empty packet is then neither printed nor recorded
    #[arg(long, value_name = "AGENT")]
    via: Option<Agent>,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let stores = context.stores(args.mode.dry_run)?;
    let paths = args.path.iter().map(|typed| stores.project.disk.typed_in(&context.dir, typed)).collect();
    let Args { task, who, stage, scope, .. } = args;
    let query = Query { task, who, stage, scope, paths, ..Query::default() };
    let (via, run) = (args.via.map_or(Via::Command, Via::Hook), stores.project.env.run(args.run.as_deref()));
    // OpenClaw has no other start of a session.
    let is_start = args.via.is_some() && query.task.is_none();
    let postscript = is_start.then(|| announce::once_a_day(&stores.project)).flatten();
    let request =
        Request { postscript, budget: args.budget, explain: args.explain, ..Request::new(via, query, run) };
    if context.json {
        return context.emit(&inject::run(&stores, &request), |_, _| {});
    }
    let console = &mut context.console;
    let injected = inject::emit(&stores, &request, |injected| {
        console.raw(injected.text.as_bytes());
        console.flush()
    });
    remarks(console, &injected);
    if args.via.is_none() && !args.explain {
        legend(console, &injected);
    }
    Ok(Exit::Done)
}

/// An agent has its skill for this, and a person at the shell has not.
fn legend(console: &mut Console<'_>, injected: &Injected) {
    if injected.text.contains("[FALLBACK]") {
        console.hint("[FALLBACK] marks a lesson that matches nothing in the task, and only fills spare room");
    }
    if injected.omitted > 0 {
        console.hint(format!(
            "{} matched and found no room; --explain says which",
            count(injected.omitted, "more lesson")
        ));
    }
}

fn remarks(console: &mut Console<'_>, injected: &Injected) {
    if injected.explain.as_ref().is_some_and(Vec::is_empty) {
        console.say("There are no lessons to choose from. `lessons status` shows what is on its way.");
    }
    for lesson in injected.explain.iter().flatten() {
        let verdict = if lesson.included { Style::Good.paint("in ") } else { Style::Faint.paint("out") };
        let score = match lesson.score {
            0 => String::new(),
            score => format!(" (score {score}: {})", lesson.shared.join(", ")),
        };
        let (id, title) = (Style::Id.paint(lesson.id), wording::shorten(&lesson.title, 80));
        console.say(format!("{verdict} {id}  {title}\n    {}{score}", lesson.why));
    }
    console.warnings(&injected.warnings);
}
