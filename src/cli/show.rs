//! `lessons show`

use super::phrases::{self, count};
use super::{Console, Context, Exit, Style};
use crate::error::Result;
use crate::guard::Rule;
use crate::lesson::{Action, Day, Id, Link, Record, Review, Tag};
use crate::lifecycle::{Assessment, Lapse};
use crate::ops::show::{self, Owed, Shown};
use crate::recurrence::{Seen, Status};
use crate::text::wording;

/// How many of the latest sightings of a wording, or occurrences, are listed. `--json` has them all.
const LISTED: usize = 8;

/// Explain one lesson: its numbers, its evidence, its history, and what it needs next
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons show L-4d8hx0ta")]
pub struct Args {
    /// A record, or a lesson that is only in notes; the start of an id is enough
    id: String,
}

type Row = Vec<String>;

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace()?;
    let day_of = |at| workspace.env.day_of(at);
    context.emit(&show::run(&workspace, &args.id)?, |console, shown| {
        if !shown.candidate.id.answers_to(&args.id) {
            console.line(Style::Faint.paint("That id counts as the same lesson as this one:"));
        }
        Page { shown, day_of: &day_of }.print(console)
    })
}

struct Page<'a> {
    shown: &'a Shown,
    day_of: &'a dyn Fn(jiff::Timestamp) -> Day,
}

impl Page<'_> {
    fn print(&self, console: &mut Console<'_>) {
        let Shown { candidate, record, nearby, occurrences, warnings, .. } = self.shown;
        console.wrapped_table(0, [vec![Style::Id.paint(candidate.id), Style::Strong.paint(&candidate.text)]]);
        console.line("");
        let facts = self.facts().into_iter().filter(|(_, value)| !value.is_empty());
        console.wrapped_table(2, facts.map(|(name, value)| vec![Style::Faint.paint(name), value]));

        self.evidence(console);
        section(
            console,
            "Occurrences since it came into force",
            latest(occurrences.iter().map(lapse).collect()),
        );
        section(console, phrases::NEARBY, nearby.iter().map(|near| vec![phrases::neighbour(near)]).collect());
        if let Some(record) = record {
            section(console, "History", self.history(record));
            if !record.body.trim().is_empty() {
                heading(console, "Remarks in its record");
                record.body.trim().lines().for_each(|line| console.line(format!("  {line}").trim_end()));
            }
        }
        console.warnings(warnings);
    }

    /// Each gate in the order that a lesson meets them. A fact that does not apply is empty.
    fn facts(&self) -> Vec<(&'static str, String)> {
        let Shown { candidate, record, assessment, debt, next, .. } = self.shown;
        let severity = candidate.severity.map(|it| format!(", {it} severity")).unwrap_or_default();
        let is_plain = candidate.tag == Tag::Untagged && severity.is_empty();
        let tag = if is_plain { String::new() } else { format!("{}{severity}", candidate.tag) };
        let mut facts = vec![("Status", self.status()), ("Tag", tag)];
        // A guardrail's lesson never had to recur in notes.
        if record.is_none() || !candidate.sightings.is_empty() {
            let is_approved =
                candidate.status == Status::Approved && candidate.days == candidate.certain_days;
            let seen = if is_approved {
                format!("seen on {}", count(candidate.days, "day"))
            } else {
                candidate.why.clone()
            };
            facts.push(("Recurrence", seen));
        }
        if let Some((record, assessment)) = record.as_ref().zip(assessment.as_ref()) {
            facts.extend(settings(record));
            facts.extend([
                ("State", self.state(record, assessment)),
                ("Counted", assessment.measure(record)),
                ("Recent", recent(record, assessment)),
                ("Threshold", assessment.thresholds(record)),
                ("Sent", self.packets(record)),
                ("Still broken", debt.as_ref().map(|owed| self.debt(owed)).unwrap_or_default()),
            ]);
        }
        facts.push(("Next", next.clone()));
        facts
    }

    fn status(&self) -> String {
        let Shown { candidate, record, target, .. } = self.shown;
        let style = match candidate.status {
            Status::Approved | Status::Ready => Style::Good,
            Status::Rejected => Style::Bad,
            Status::Pending | Status::Held => Style::Caution,
            Status::Waiting | Status::Covered => Style::Strong,
        };
        let status = match (candidate.status, &candidate.repeats) {
            (Status::Covered, Some(rule)) if rule.id != candidate.id => {
                style.paint(format!("probably said by your rule {}", rule.id))
            }
            (Status::Covered, _) => style.paint("in a rule file, in your own words"),
            (status, _) => style.paint(status),
        };
        let Some(record) = record else {
            return status + &target.as_ref().map(|file| format!(", for {file}")).unwrap_or_default();
        };
        let is_review = |action| match record.review() {
            Review::Approved => matches!(action, Action::Approved | Action::Declared),
            Review::Rejected => action == Action::Rejected,
            Review::Pending => matches!(action, Action::Proposed | Action::Reopened),
        };
        let step = record.history().iter().rfind(|step| is_review(step.action));
        let how = step.map(|step| match (&step.by, (self.day_of)(step.at)) {
            (_, day) if record.review() == Review::Pending => format!(" since {day}"),
            (Some(name), day) => format!(" by {name} on {day}"),
            (None, _) if step.action == Action::Declared => " as a declared guardrail".to_owned(),
            // Its line may be older than the repository, and then counts from before the first note.
            (None, day) if record.written_in.is_some() => {
                format!(" as a line of your own, counted from {day} (its commit, or the start of the notes)")
            }
            (None, day) => format!(" on {day}"),
        });
        format!("{status}{}, for {}", how.unwrap_or_default(), record.place())
    }

    fn state(&self, record: &Record, assessment: &Assessment) -> String {
        let since = assessment.state_since.map(|at| format!(" since {}", (self.day_of)(at)));
        let pinned = match (record.pinned, record.is_enforced()) {
            (true, true) => ", and pinned since it is enforced: you are never asked to retire it",
            (true, false) => ", and pinned: you are never asked to retire it",
            (false, _) => "",
        };
        format!("{}{}{pinned}", Style::of(record.state()).paint(record.state()), since.unwrap_or_default())
    }

    fn packets(&self, record: &Record) -> String {
        let totals = &self.shown.packets;
        let emitted = match totals.last_delivery.map(self.day_of) {
            None if record.review() != Review::Approved => return String::new(),
            // Agents read it in its file.
            None if record.rule_file().is_some() || record.written_in.is_some() => return String::new(),
            None => "never sent with a task".to_owned(),
            Some(day) if totals.runs == 0 => {
                format!("{}, last on {day}", count(totals.deliveries, "time"))
            }
            Some(day) => {
                format!(
                    "{} in {}, last on {day}",
                    count(totals.deliveries, "time"),
                    count(totals.runs, "run")
                )
            }
        };
        match (totals.votes.up, totals.votes.down) {
            (0, 0) => emitted,
            (up, down) => format!("{emitted}; voted {up} up, {down} down"),
        }
    }

    fn debt(&self, &Owed { runs, days, limit }: &Owed) -> String {
        let (id, occurrences) = (self.shown.candidate.id, &self.shown.occurrences);
        let spread = if runs > days {
            format!("in {}", count(runs, "run"))
        } else {
            format!("on {}", count(days, "day"))
        };
        let remedy = match occurrences.iter().filter(|lapse| lapse.delivered).count() {
            0 if self.shown.target.is_none() => {
                "it had never been sent, so look at which tasks get it".to_owned()
            }
            _ => format!("`lessons review` offers a guard, or `lessons edit {id} --deny-command …` sets one"),
        };
        format!(
            "{}: it recurred {spread}, and {limit} are too many; {remedy}",
            Style::Bad.paint("words are not working")
        )
    }

    /// Each wording once, with the places where it was written.
    fn evidence(&self, console: &mut Console<'_>) {
        let lesson = &self.shown.candidate;
        let mut wordings: Vec<Vec<&Seen>> = Vec::new();
        for seen in &lesson.sightings {
            let key = |seen: &Seen| (seen.id, seen.link.is_certain());
            match wordings.iter_mut().find(|known| key(known[0]) == key(seen)) {
                Some(known) => known.push(seen),
                None => wordings.push(vec![seen]),
            }
        }
        if !wordings.is_empty() {
            heading(console, "Evidence");
        }
        for sightings in wordings {
            let said = sightings[0].reading.as_ref().and_then(|reading| reading.private_words.as_ref());
            console.paragraph(2, format!("\"{}\"", said.unwrap_or(&sightings[0].text)));
            let row = |it: &&Seen| {
                vec![wording::day(it.day), Style::Faint.paint(wording::place(&it.path, it.line))]
            };
            console.table(4, latest(sightings.iter().map(row).collect()));
            grounds(sightings[0], lesson.id).into_iter().for_each(|line| console.paragraph(4, line));
        }
    }

    fn history(&self, record: &Record) -> Vec<Row> {
        let rows = record.history().iter().map(|step| {
            let by = step.by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
            let what = match (step.action, &step.detail) {
                (action, detail) if detail.is_empty() => format!("{action}{by}"),
                (Action::Moved, detail) => detail.to_string(),
                (action, detail) => format!("{action}{by}: {detail}"),
            };
            vec![(self.day_of)(step.at).to_string(), Style::of(step.state).paint(step.state), what]
        });
        rows.collect()
    }
}

/// What people have set in the record.
fn settings(record: &Record) -> [(&'static str, String); 10] {
    let text = |value: &Option<String>| value.clone().unwrap_or_default();
    [
        ("Reason", record.reason().unwrap_or_default().to_owned()),
        ("First words", text(&record.original)),
        ("Check", text(&record.check_hook)),
        ("Guard", Rule::of(record, false).describe().join("; ")),
        ("Guardrail", text(&record.guardrail)),
        ("Roles", record.who.join(", ")),
        ("Stages", record.stages.join(", ")),
        ("Scope", record.scope.join(", ")),
        ("Paths", record.paths.join(", ")),
        ("Topics", record.topics.join(", ")),
    ]
}

/// The window drawn oldest first, with an `x` for each failure, and then in words.
fn recent(record: &Record, assessment: &Assessment) -> String {
    let mark = |failed| if failed { Style::Bad.paint('x') } else { Style::Faint.paint('.') };
    let strip: String = assessment.window().iter().map(|it| mark(it.failed)).collect();
    let is_past = record.is_live() && assessment.recent.failures > 0 && assessment.occurrences.is_empty();
    let when = if is_past { ", all before it became a rule" } else { "" };
    format!("{strip}  {}{when}", assessment.counts()).trim_start().to_owned()
}

/// Why another wording counts for the lesson, and for one in doubt, the way to settle it.
fn grounds(seen: &Seen, lesson: Id) -> Vec<String> {
    let id = seen.id;
    if let Some(reading) = &seen.reading {
        let undo = format!("`lessons link {id} {} --different` takes it out", reading.id);
        return vec![
            Style::Faint.paint(format!("a reader made this link, and read it as: {}", reading.lesson)),
            Style::Faint.paint(undo),
        ];
    }
    match (seen.link, &seen.comparison) {
        (Link::Likely, comparison) => {
            let score = comparison
                .as_ref()
                .map(|it| format!(": score {:.2}, sharing {}", it.score, it.shared.join(", ")));
            vec![
                Style::Caution.paint("unconfirmed") + &score.unwrap_or_default(),
                format!("`lessons link {id} {lesson}` confirms it; add `--different` to deny it"),
            ]
        }
        (Link::Cited, _) => vec![Style::Faint.paint("the note cites the lesson's id")],
        (Link::Read, _) => vec![Style::Faint.paint("a reader made this link")],
        (Link::Confirmed, _) => vec![Style::Faint.paint("confirmed as the same lesson")],
        (Link::First | Link::Exact, _) => Vec::new(),
    }
}

fn lapse(Lapse { occurrence, delivered }: &Lapse) -> Row {
    let run = occurrence.run.as_ref().map(|run| format!(", run {run}")).unwrap_or_default();
    let packet = if *delivered { "it had been sent" } else { "it had not been sent" };
    vec![
        occurrence.day.to_string(),
        Style::Faint.paint(format!("{}{run}", occurrence.source)),
        packet.to_owned(),
    ]
}

/// The last of `rows`, below one that counts the others.
fn latest(mut rows: Vec<Row>) -> Vec<Row> {
    if rows.len() > LISTED + 1 {
        let earlier = rows.len() - LISTED;
        let mut first = vec![String::new(); rows[0].len()];
        first[0] = Style::Faint.paint(format!("{earlier} earlier"));
        rows.splice(..earlier, [first]);
    }
    rows
}

fn heading(console: &mut Console<'_>, text: &str) {
    console.line(format!("\n{}", Style::Strong.paint(text)));
}

fn section(console: &mut Console<'_>, title: &str, rows: Vec<Row>) {
    if !rows.is_empty() {
        heading(console, title);
        console.wrapped_table(2, rows);
    }
}
