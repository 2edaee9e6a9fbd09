//! `lessons show`

use super::{Console, Context, Exit, Style, phrases};
use crate::decision;
use crate::error::Result;
use crate::lesson::Record;
use crate::ops::show::{self, Shown};

/// Explain one lesson: its evidence, its history, and what it needs next
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons show L-4d8hx0ta")]
pub struct Args {
    /// A record, or a lesson that is only in notes; the start of an id is enough
    id: String,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    context.emit(&show::run(&context.workspace()?, &args.id)?, text)
}

fn text(console: &mut Console<'_>, shown: &Shown) {
    let lesson = &shown.candidate;
    console.line(format!("{}  {}", Style::Id.paint(lesson.id), Style::Strong.paint(&lesson.text)));
    field(console, "Status", &format!("{}: {}", lesson.status, lesson.why));
    field(console, "Tag", lesson.tag.as_str());
    shown.record.iter().for_each(|record| fields(console, record));
    let seen = lesson
        .sightings
        .iter()
        .map(|seen| phrases::sighting(seen.day, &seen.path, seen.line, seen.link, &seen.text));
    section(console, "Evidence", seen);
    section(console, "Nearby", shown.nearby.iter().map(phrases::neighbour));
    let steps = shown.record.iter().flat_map(|record| &record.history).map(|step| {
        let by = step.by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
        format!("{}  {:<8}  {}{by}: {}", step.at.strftime("%Y-%m-%d"), step.state, step.action, step.detail)
    });
    section(console, "History", steps);
    section(
        console,
        "Notes in its record",
        shown.record.iter().flat_map(|record| record.body.lines()).map(str::to_owned),
    );
    console.warnings(&shown.warnings);
}

fn fields(console: &mut Console<'_>, record: &Record) {
    let text = |value: &Option<String>| value.clone().unwrap_or_default();
    let rows = [
        ("Severity", record.severity.map(|severity| severity.to_string()).unwrap_or_default()),
        ("State", format!("{}{}", record.state, if record.pinned { ", pinned" } else { "" })),
        (
            "Request",
            record.request.map(|request| format!("{request}, waiting for a person")).unwrap_or_default(),
        ),
        ("For", decision::place(record).to_owned()),
        ("Decided by", text(&record.decided_by)),
        ("Reason", text(&record.reason)),
        ("First words", text(&record.original)),
        ("Check", text(&record.check_hook)),
        ("Guardrail", text(&record.guardrail)),
        ("Roles", record.who.join(", ")),
        ("Stages", record.stages.join(", ")),
        ("Scope", record.scope.join(", ")),
        ("Paths", record.paths.join(", ")),
        ("Topics", record.topics.join(", ")),
    ];
    rows.iter().for_each(|(name, value)| field(console, name, value));
}

fn field(console: &mut Console<'_>, name: &str, value: &str) {
    if !value.is_empty() {
        console.line(format!("  {} {value}", Style::Faint.paint(format!("{name:<12}"))));
    }
}

fn section(console: &mut Console<'_>, heading: &str, lines: impl Iterator<Item = String>) {
    for (index, line) in lines.enumerate() {
        if index == 0 {
            console.line(format!("\n{}", Style::Strong.paint(heading)));
        }
        console.line(format!("  {line}"));
    }
}
