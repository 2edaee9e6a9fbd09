//! Wordings that several commands share.

use super::{Console, Style};
use crate::lesson::{Action, Day, Link, Request};
use crate::matching::{Comparison, Relation};
use crate::ops::decide::Decided;
use crate::ops::review::Waiting;
use crate::recurrence::{Neighbour, Status};
use crate::text::wording;
use crate::workspace::Applied;

/// From this score, two wordings look like one lesson at a glance.
const ALIKE: f64 = 0.4;

pub const NEARBY: &str = "Nearby: other lessons in like words, which may be chance";

/// "1 note", "2 notes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", wording::plural(number))
}

/// The start of a commit's id.
pub fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

/// What a yes would do, such as "Add to AGENTS.md".
pub fn proposal(waiting: &Waiting) -> String {
    match (waiting.request, waiting.merge_into, &waiting.target) {
        (_, Some(other), _) => format!("Merge into {other}"),
        (Request::Promote, _, Some(file)) => format!("Add to {file}"),
        (Request::Promote, _, None) => "Approve for matching tasks only".to_owned(),
        (Request::Retire, _, Some(file)) => format!("Retire from {file}"),
        (Request::Retire, _, None) => "Retire".to_owned(),
        (Request::Reinstate, _, Some(file)) => format!("Put back in {file}"),
        (Request::Reinstate, _, None) => "Send with matching tasks again".to_owned(),
    }
}

/// One sighting: when, where, and in what words.
pub fn sighting(day: Option<Day>, path: &str, line: usize, link: Link, text: &str) -> String {
    let (day, place) = (wording::day(day), wording::place(path, line));
    let doubt = remark(link);
    format!("{day:<10}  {}  {}{doubt}", Style::Faint.paint(place), wording::shorten(text, 200))
}

/// What a person should know of how a sighting came to count.
pub fn remark(link: Link) -> String {
    match link {
        Link::Read => Style::Faint.paint(" (linked by a reader)"),
        _ if link.is_certain() => String::new(),
        _ => Style::Caution.paint(" (unconfirmed)"),
    }
}

/// A lesson that resembles another, with what a reviewer must know of it.
pub fn neighbour(near: &Neighbour) -> String {
    let doubt = doubt(&near.comparison);
    let style = if doubt.is_none() { Style::Faint } else { Style::Caution };
    let reason = near.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    let remarks = [format!("{}{reason}", standing(near))].into_iter().chain(doubt);
    format!(
        "{}  {}  {} ({})",
        style.paint(alike(&near.comparison)),
        Style::Id.paint(near.id),
        wording::shorten(&near.text, 200),
        remarks.collect::<Vec<_>>().join("; ")
    )
}

/// How far a lesson has come, where no heading explains it.
pub fn standing(near: &Neighbour) -> &'static str {
    match near.status {
        Status::Waiting => "no rule yet",
        Status::Ready => "ready to propose",
        Status::Pending => "proposed",
        Status::Held => "like a rejected lesson",
        Status::Covered if !near.is_handwritten => "only in notes, but like one of your rules",
        Status::Covered => "in a rule file",
        Status::Approved | Status::Rejected => near.status.as_str(),
    }
}

/// Such as "82% alike". It counts words, and knows nothing of their sense.
pub fn alike(comparison: &Comparison) -> String {
    format!("{:.0}% alike", comparison.score * 100.0)
}

/// What speaks against two wordings being one lesson. Where they have little in common, that needs no saying.
pub fn doubt(comparison: &Comparison) -> Option<String> {
    let lead = match comparison.relation {
        Some(Relation::Conflict) => "check that they agree",
        _ if comparison.score >= ALIKE => "check that they are about one thing",
        _ => return None,
    };
    (!comparison.warnings.is_empty()).then(|| format!("{lead} ({})", comparison.warnings.join("; ")))
}

/// The words that two wordings have in common, if any.
pub fn shared(comparison: &Comparison) -> Option<String> {
    (!comparison.shared.is_empty())
        .then(|| format!("shared: {}", wording::shorten(&comparison.shared.join(", "), 200)))
}

/// A link's score, shared words and warnings.
pub fn grounds(comparison: &Comparison) -> String {
    let score = [alike(comparison)].into_iter();
    score.chain(shared(comparison)).chain(doubt(comparison)).collect::<Vec<_>>().join("; ")
}

/// The end of a writing command: the commit that it made, or the diff that it would.
pub fn applied(console: &mut Console<'_>, applied: &Applied) {
    if applied.dry_run {
        console.diff(&applied.diff);
    }
    committed(console, applied);
}

/// The same, for a command that has shown a diff of its own.
pub fn committed(console: &mut Console<'_>, applied: &Applied) {
    if let Some((commit, subject)) = applied.commit.as_ref().zip(applied.subject.as_ref()) {
        console.line(format!("Committed {} {subject}", Style::Caution.paint(short(commit))));
    }
    console.warnings(&applied.warnings);
    if applied.dry_run && !applied.files.is_empty() {
        console.say("Dry run: nothing was changed.");
    }
}

/// The result of approve, reject, retire and edit.
pub fn decided(console: &mut Console<'_>, decided: &Decided) {
    for lesson in &decided.lessons {
        let place =
            lesson.target.as_deref().or(lesson.written_in.as_deref()).unwrap_or("matching tasks only");
        let (style, done, would) = match lesson.action {
            Some(Action::Approved) => {
                (Style::Good, format!("Approved for {place}"), format!("Would approve for {place}"))
            }
            Some(Action::Rejected) => (Style::Bad, "Rejected".into(), "Would reject".into()),
            Some(Action::Retired) => (Style::Caution, "Retired".into(), "Would retire".into()),
            Some(Action::Merged) => (Style::Good, "Merged into".into(), "Would merge into".into()),
            Some(Action::Declined) => {
                let stays = format!("{}{}", lesson.state, if lesson.pinned { " and pinned" } else { "" });
                (
                    Style::Caution,
                    format!("Request declined; stays {stays}"),
                    format!("Would decline; stays {stays}"),
                )
            }
            Some(_) => (Style::Good, "Edited".into(), "Would edit".into()),
            None => {
                let stands = format!("Nothing to change ({}, {})", lesson.review, lesson.state);
                (Style::Faint, stands.clone(), stands)
            }
        };
        let what = style.paint(if decided.applied.dry_run { would } else { done });
        console.paragraph(0, format!("{what}: {}  {}", Style::Id.paint(lesson.id), lesson.title));
    }
    if let Some(guarding) = &decided.guarding {
        super::settings::guarding(console, &guarding.does, &guarding.past);
    }
    if !decided.applied.dry_run {
        console.diff(&decided.rule_diff);
    }
    applied(console, &decided.applied);
}

/// Tells of queue entries that no list of requests can show yet.
pub fn handwritten(console: &mut Console<'_>, entries: usize) {
    if entries > 0 {
        let entries = count(entries, "edit");
        console
            .paragraph(0, format!("The queue has {entries} by hand that `lessons sync` has yet to take in."));
    }
}

/// What only a person can do after an install. The further lines of a step are for them to copy.
pub fn steps_left(console: &mut Console<'_>, steps: &[String]) {
    if steps.len() > 1 {
        console.line("To finish, take these steps yourself:");
    }
    for (number, step) in (1..).zip(steps) {
        let (what, to_copy) = step.split_once('\n').unwrap_or((step, ""));
        let lead = if steps.len() > 1 { format!("  {number}. ") } else { "To finish, ".to_owned() };
        console.hanging(&lead, what);
        to_copy.lines().for_each(|line| console.paragraph(7, Style::Faint.paint(line.trim())));
    }
}
