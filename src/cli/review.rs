//! `lessons review`

mod ask;
mod choices;
mod finding;
mod frame;
mod item;
mod walk;

use std::io::{self, IsTerminal};

use super::{By, Console, Context, DryRun, Exit, Style, phrases};
use crate::error::Result;
use crate::ops::review::{Agenda, Standpoint};
use crate::tidy::Code;

/// Without a terminal, the questions beyond these are only counted: most are long shots.
const QUESTIONS_LISTED: usize = 10;

/// Decide what waits for you, one key each
///
/// Shows each proposed lesson with its evidence and its diff, then what `lessons tidy` found, and
/// then the open same-or-different questions. Every answer is saved at once, so quitting loses nothing. Without a
/// terminal it lists the items, each with the commands that answer it.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons review\n  lessons review --dry-run")]
pub struct Args {
    /// Also offer the strongest lessons that have not recurred yet
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    let standpoint = Standpoint::load(&workspace)?;
    let standpoint = if args.once { standpoint.with_strongest_seen_once() } else { standpoint };
    if !context.json && io::stdin().is_terminal() && io::stdout().is_terminal() {
        return walk::run(standpoint, args.by.by.as_deref(), &mut context.console);
    }
    let survey = standpoint.survey();
    let exit = context.emit(&standpoint.agenda(&survey, &standpoint.in_force(&survey)?), list);
    context.console.warnings(standpoint.snapshot.warnings());
    exit
}

fn list(console: &mut Console<'_>, agenda: &Agenda) {
    phrases::handwritten(console, agenda.handwritten);
    if agenda.requests.is_empty() && agenda.questions.is_empty() && agenda.findings.is_empty() {
        return nothing_waits(console);
    }
    let commands = |console: &mut Console<'_>, commands: [String; 2]| {
        commands.iter().for_each(|command| console.line(format!("    {}", Style::Command.paint(command))));
        console.line("");
    };
    for waiting in &agenda.requests {
        let id = waiting.id;
        console.wrapped_table(0, [vec![Style::Id.paint(id), Style::Strong.paint(&waiting.title)]]);
        console.paragraph(2, format!("{}? {}", phrases::proposal(waiting), waiting.why));
        commands(console, [format!("lessons approve {id}"), format!("lessons reject {id} --reason \"…\"")]);
    }
    for finding in &agenda.findings {
        super::tidy::show(console, finding);
        console.paragraph(2, super::tidy::remedy(finding));
        let (id, key) = (finding.rule.id, &finding.key);
        let mend = match (&finding.remedy, finding.code) {
            (Some(_), _) => format!("lessons tidy --apply {key}"),
            (None, Code::Broken) => format!("lessons edit {id} --deny-command \"…\""),
            (None, _) => format!("lessons edit {id} --text \"…\""),
        };
        commands(console, [mend, format!("lessons tidy --keep {key}")]);
    }
    for question in agenda.questions.iter().take(QUESTIONS_LISTED) {
        let (id, other) = (question.id, &question.other);
        console.wrapped_table(
            0,
            [(id, &question.text), (other.id, &other.text)]
                .map(|(id, text)| vec![Style::Id.paint(id), text.clone()]),
        );
        console.line("  Same or different?");
        commands(
            console,
            [
                format!("lessons link {id} {}", other.id),
                format!("lessons link {id} {} --different", other.id),
            ],
        );
    }
    if agenda.questions.len() > QUESTIONS_LISTED {
        console.line(format!("`lessons review --json` has all {} questions.", agenda.questions.len()));
    }
    console.say("Nothing was decided: the walk needs a terminal. The commands above give the same answers.");
}

fn nothing_waits(console: &mut Console<'_>) {
    console.paragraph(0, "Nothing to review: no request is open, and no lesson is ready.");
    console.hint("`lessons review --once` offers the strongest lessons that have not recurred yet");
}
