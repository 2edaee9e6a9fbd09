//! `lessons note`

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{Console, Context, DryRun, Exit, Style, phrases};
use crate::error::Result;
use crate::lesson::{Review, Severity, Tag};
use crate::matching::Relation;
use crate::ops::note::{self, Noted, Request};

/// Add a lesson to today's note, and show the lessons that it may repeat
///
/// The note is only added to, and never committed. The same lesson twice in a day is one line.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lessons note \"Open an export before calling it finished\" --tag rule --high
  lessons note \"Look inside a report before sending it\" --tag rule --same-as L-4d8hx0ta")]
pub struct Args {
    /// What to do next time, in one sentence
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// How binding it is
    #[arg(long, ignore_case = true, value_parser = tags())]
    tag: Tag,
    /// Breaking it is costly: a rule is then proposed at once
    #[arg(long)]
    high: bool,
    /// The lesson that this one repeats in other words
    #[arg(long, value_name = "ID")]
    same_as: Option<String>,
    /// The run, which names the note when notes.per_run is set [default: LESSONS_RUN, or the agent's session]
    #[arg(long)]
    run: Option<String>,
    #[command(flatten)]
    mode: DryRun,
}

fn tags() -> impl TypedValueParser<Value = Tag> {
    let values = [
        PossibleValue::new("rule").help("Must always hold"),
        PossibleValue::new("pattern").help("A way of working that pays"),
        PossibleValue::new("heuristic").help("A hunch that needs more evidence"),
    ];
    PossibleValuesParser::new(values).try_map(|tag| tag.parse::<Tag>())
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let request = Request {
        text: &args.text,
        tag: args.tag,
        high: args.high,
        same_as: args.same_as.as_deref(),
        run: args.run.as_deref(),
    };
    let noted = note::run(&context.workspace_for(args.mode)?, &request)?;
    context.emit(&noted, show)
}

fn show(console: &mut Console<'_>, noted: &Noted) {
    let what = match (noted.added, noted.dry_run) {
        (true, false) => Style::Good.paint("Noted"),
        (true, true) => Style::Good.paint("Would note"),
        (false, _) => Style::Faint.paint("Already noted"),
    };
    console.line(format!(
        "{what} in {}:{}: {}  {}",
        noted.path,
        noted.line,
        Style::Id.paint(noted.id),
        noted.text
    ));
    match (&noted.record, &noted.same_as, noted.other_days.last()) {
        (Some(record), ..) => {
            let standing = match (record.review, &record.reason) {
                (Review::Pending, _) => "waits for review".to_owned(),
                (Review::Rejected, reason) => {
                    format!("was rejected: {}", reason.as_deref().unwrap_or("no reason given"))
                }
                (Review::Approved, Some(reason)) => format!("was retired: {reason}"),
                (Review::Approved, None) => "is already approved".to_owned(),
            };
            console.line(format!("It repeats {}, which {standing}", Style::Id.paint(record.id)));
        }
        (None, Some(id), _) => console.line(format!("It repeats {}", Style::Id.paint(id))),
        (None, None, Some(last)) => {
            console.line(format!(
                "It was noted on {} too, last on {last}",
                phrases::count(noted.other_days.len(), "other day")
            ));
        }
        (None, None, None) => {}
    }
    if let Some(nearest) = noted.matches.first() {
        console.line("\nNearest lessons:");
        noted.matches.iter().for_each(|near| console.line(format!("  {}", phrases::neighbour(near))));
        let command = Style::Command.paint(format!("lessons link {} {}", noted.id, nearest.id));
        console.line(format!("\nIf one of them is the same lesson, say so: {command}"));
        if nearest.comparison.relation == Some(Relation::Likely) {
            console.line(format!("If the first is not, add {}", Style::Command.paint("--different")));
        }
    }
    console.warnings(&noted.warnings);
    if noted.dry_run {
        console.say("Dry run: nothing was changed.");
    } else if noted.record.is_none() && noted.tag == Tag::Rule && noted.severity >= Some(Severity::High) {
        console.hint("`lessons propose` queues it for review");
    }
}
