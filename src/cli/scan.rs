//! `lessons scan`

use std::cmp::Reverse;

use super::phrases::{self, count};
use super::{Console, Context, Exit, Style};
use crate::error::Result;
use crate::notes::PassedOver;
use crate::ops::scan::{self, Scanned};
use crate::recurrence::{Candidate, Status};
use crate::text::wording;

/// Without `--verbose`: how many lessons of a status that asks nothing of anyone are listed.
const LISTED: usize = 15;

/// Without `--verbose`: how many of a lesson's sightings are listed.
const QUOTED: usize = 5;

/// What needs a person comes first.
const SECTIONS: [(Status, &str); 7] = [
    (Status::Ready, "Ready to propose"),
    (Status::Held, "Held, as likely repeats of rejected lessons"),
    (Status::Pending, "Pending review"),
    (Status::Covered, "Covered, or likely so, by a rule that you wrote"),
    (Status::Approved, "Approved"),
    (Status::Rejected, "Rejected"),
    (Status::Waiting, "Waiting for more days"),
];

/// List the lessons in the notes, and how often each has recurred
///
/// Reads the notes where they lie, and changes nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons scan\n  lessons scan --verbose")]
pub struct Args {
    /// List every sighting, and each file and passage that was passed over, with the reason
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let scanned = scan::run(&context.workspace()?, args.verbose)?;
    context.emit(&scanned, |console, scanned| text(console, scanned, args.verbose))
}

fn text(console: &mut Console<'_>, scanned: &Scanned, verbose: bool) {
    let mut totals = Vec::new();
    for (status, heading) in SECTIONS {
        let mut lessons: Vec<_> = scanned.candidates.iter().filter(|it| it.status == status).collect();
        if lessons.is_empty() {
            continue;
        }
        let what = if status == Status::Covered { "in a rule file already" } else { status.as_str() };
        totals.push(format!("{} {what}", lessons.len()));
        lessons.sort_by_cached_key(|it| Reverse((it.days, it.sightings.iter().map(|seen| seen.day).max())));
        let in_full = verbose || matches!(status, Status::Ready | Status::Held);
        let shown = if in_full { lessons.len() } else { lessons.len().min(LISTED) };
        console.line(Style::Strong.paint(heading));
        for lesson in &lessons[..shown] {
            title(console, lesson, in_full);
            if in_full {
                evidence(console, lesson, if verbose { usize::MAX } else { QUOTED });
            }
        }
        if shown < lessons.len() {
            console.line(format!("  and {} more, which --verbose lists", lessons.len() - shown));
        }
        console.line("");
    }
    passed_over(console, scanned.passed_over.as_deref().unwrap_or_default());
    let totals = if totals.is_empty() { String::new() } else { format!(": {}", totals.join(", ")) };
    console.line(format!(
        "{} in {}{totals}.",
        count(scanned.candidates.len(), "lesson"),
        count(scanned.notes, "note")
    ));
    let passed = [(scanned.files_passed_over, "file"), (scanned.items_passed_over, "passage")];
    let passed: Vec<_> = passed.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
    if !verbose && !passed.is_empty() {
        console.paragraph(
            0,
            format!("No lesson was taken from {}; `lessons scan --verbose` says why.", passed.join(" and ")),
        );
    }
    console.warnings(&scanned.warnings);
    scanned.hints.iter().chain(&scanned.unread.advice()).for_each(|hint| console.hint(hint));
    if scanned.candidates.iter().any(|it| it.status == Status::Ready) {
        console.hint("`lessons review` lets you approve or reject what is ready");
    } else if scanned.candidates.is_empty() {
        console.hint("write the first with `lessons note \"…\" --tag rule`");
    }
}

fn title(console: &mut Console<'_>, lesson: &Candidate, in_full: bool) {
    let days = match lesson.status {
        Status::Waiting => format!("{}/{} days", lesson.days, lesson.needed),
        _ => count(lesson.days, "day"),
    };
    let place = lesson.repeats.as_ref().and_then(|other| other.place.as_ref()).filter(|_| !in_full);
    console.line(format!(
        "  {}  {:<9}  {days:<8}  {}{}",
        Style::Id.paint(lesson.id),
        lesson.tag.as_str(),
        wording::shorten(&lesson.text, if in_full { 200 } else { 100 }),
        place.map_or_else(String::new, |place| Style::Faint.paint(format!("  (like {place})")))
    ));
}

/// Why it stands as it does, and the latest `most` of its sightings.
fn evidence(console: &mut Console<'_>, lesson: &Candidate, most: usize) {
    console.line(format!("      {}", Style::Faint.paint(&lesson.why)));
    let earlier = lesson.sightings.len().saturating_sub(most);
    if earlier > 0 {
        console.line(format!("      {earlier} earlier, and"));
    }
    for seen in &lesson.sightings[earlier..] {
        let words = if seen.id == lesson.id { "" } else { &seen.text };
        let line = phrases::sighting(seen.day, &seen.path, seen.line, seen.link, words);
        console.line(format!("      {}", line.trim_end()));
        if let Some(comparison) = &seen.comparison {
            let grounds = Style::Faint.paint(phrases::grounds(comparison));
            console.line(format!("                  {}  {grounds}", Style::Id.paint(seen.id)));
        }
    }
}

fn passed_over(console: &mut Console<'_>, all: &[PassedOver]) {
    if all.is_empty() {
        return;
    }
    console.line(Style::Strong.paint("Passed over"));
    for PassedOver { path, line, reason, text } in all {
        console.line(match line {
            Some(line) => format!("  {path}:{line}: {reason}: {}", Style::Faint.paint(text)),
            None => format!("  {path}: {reason}"),
        });
    }
    console.line("");
}
