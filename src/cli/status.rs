//! `lessons status`

use super::phrases::{self, count};
use super::{Console, Context, Exit, Style};
use crate::error::Result;
use crate::formats::size;
use crate::formats::size::Gauge;
use crate::lesson::State;
use crate::ops::status::{self, Status};
use crate::ops::trouble::{Stage, Trouble};
use crate::report::Trend;
use crate::text::wording::thousands;

/// The rows of one section. With no more than this, all sections fit on one screen.
const ROWS: usize = 3;

const NEARLY_FULL: f64 = 0.8;

/// See what keeps going wrong, and what waits for you
///
/// This is also what `lessons` alone prints. Each section shows its first few rows, and is left out
/// when it is empty; --json has every row.
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  lessons status\n  lessons status --json | jq '.debt[].id'")]
pub struct Args {}

pub fn run(_: Args, context: &mut Context<'_>) -> Result<Exit> {
    context.emit(&status::run(&context.workspace()?)?, |console, status| {
        if status.noted + status.agenda.handwritten + status.agenda.findings.len() == 0
            && status.due.is_empty()
            && status.unsent <= Some(0)
        {
            beginning(console, status);
        } else {
            sections(console, status);
        }
        console.warnings(status.warnings.iter().take(ROWS));
        if let more @ 1.. = status.warnings.len().saturating_sub(ROWS) {
            console.hint(format!("`lessons status --json` has {}", count(more, "more warning")));
        }
    })
}

fn beginning(console: &mut Console<'_>, status: &Status) {
    let found = match status.notes {
        0 => "No lessons yet, and no notes.".to_owned(),
        notes => format!("No lessons yet: none was found in {}.", count(notes, "note")),
    };
    console.paragraph(0, format!("{found} To begin:"));
    let steps = [
        (!status.set_up, "init", "Connect your agents, and teach them to write their lessons down"),
        (true, "reflect --sessions", "Have your agent find the corrections in your past sessions"),
        (true, "tidy", "See what your rule files cost, and what could go"),
        (true, "add \"TEXT\"", "Add a rule of your own"),
        (true, "help", "See the other commands"),
    ];
    let row = |(_, command, what): (_, _, &str)| {
        vec![Style::Command.paint(format!("lessons {command}")), what.to_owned()]
    };
    console.line("");
    console.wrapped_table(2, steps.into_iter().filter(|step| step.0).map(row));
}

fn sections(console: &mut Console<'_>, status: &Status) {
    let leading = &status.going_wrong[..status.going_wrong.len().min(ROWS)];
    if !leading.is_empty() {
        heading(console, "What keeps going wrong", &shown(ROWS, status.going_wrong.len()));
        leading.iter().for_each(|it| trouble(console, it));
        console.line("");
    } else if status.too_few_days > 0 {
        console
            .paragraph(0, "No mistake was found that keeps coming back and still needs a rule or a guard.");
        console.line("");
    }
    let mut requests: Vec<_> = status.agenda.requests.iter().collect();
    requests.retain(|waiting| leading.iter().all(|it| it.id != waiting.id));
    let title = if requests.len() < status.agenda.requests.len() {
        "Also waiting for a decision"
    } else {
        "Waiting for a decision"
    };
    section(console, title, &requests, |waiting| {
        vec![Style::Id.paint(waiting.id), phrases::proposal(waiting), waiting.title.clone()]
    });
    if let [question, ..] = &status.agenda.questions[..] {
        let pairs = match status.agenda.questions.len() {
            1 => "1 pair".to_owned(),
            all => format!("1 of {all} pairs"),
        };
        heading(
            console,
            "Same or different?",
            &format!("{pairs} in like words; if they are one lesson, their days add up"),
        );
        let pair = [(question.id, &question.text), (question.other.id, &question.other.text)];
        rows(console, pair.map(|(id, text)| vec![Style::Id.paint(id), text.clone()]));
    }
    if status.states.iter().any(|trend| trend.count > 0) {
        heading(console, "Lessons", &format!("last {} weeks", status.states[0].weeks.len()));
        let most = status.states.iter().flat_map(|trend| trend.weeks).max().unwrap_or(0);
        let ready = status.agenda.requests.iter().filter(|waiting| !waiting.queued).count();
        rows(console, status.states.iter().map(|trend| state(trend, most, ready)));
    }
    section(console, "Due to change", &status.due, |subject| vec![subject.clone()]);
    rule_files(console, status);
    outlook(console, status);
}

/// What else there is to do, ending in the most pressing command.
pub fn outlook(console: &mut Console<'_>, status: &Status) {
    let is_next = |command: &str| status.next.as_ref().is_some_and(|next| next.command == command);
    let notes = [
        (!status.agenda.findings.is_empty()).then(|| {
            format!("`lessons tidy` has {} about your rules.", count(status.agenda.findings.len(), "finding"))
        }),
        status.unread.files().map(|files| {
            let mend = if is_next("lessons reflect") {
                ""
            } else {
                " `lessons reflect` has your agent look there for repeats in other words."
            };
            let files = if status.unread.notes == status.notes && status.unread.sessions == 0 {
                "your notes".to_owned()
            } else {
                files
            };
            format!("No model has read {files} yet.{mend}")
        }),
        (status.too_few_days > 0 && status.agenda.requests.is_empty()).then(|| {
            let mend = if is_next("lessons review --once") {
                ""
            } else {
                " `lessons review --once` offers some anyway."
            };
            let others = match status.noted - status.too_few_days {
                0 => String::new(),
                _ => format!(" (`lessons scan` shows how all {} stand)", status.noted),
            };
            format!(
                "Seen on too few days to be proposed: {}{others}.{mend}",
                count(status.too_few_days, "lesson")
            )
        }),
    ];
    notes.into_iter().flatten().for_each(|note| console.paragraph(0, note));
    phrases::handwritten(console, status.agenda.handwritten);
    if let Some(unsent @ 1..) = status.unsent {
        console.paragraph(0, format!("{} not yet sent in a pull request.", count(unsent, "event")));
    }
    let last = match &status.next {
        Some(next) => format!("Next: {} {}.", Style::Command.paint(format!("`{}`", next.command)), next.why),
        None if status.notes == 0 => "Nothing waits for you.".to_owned(),
        None => format!(
            "Nothing waits for you: {} in {}.",
            count(status.noted, "lesson"),
            count(status.notes, "note")
        ),
    };
    console.paragraph(0, last);
}

/// A file that no agent cuts off still costs every task its length.
fn rule_files(console: &mut Console<'_>, status: &Status) {
    let mut gauges = size::fullest(status.sizes.clone());
    gauges.retain(|gauge| gauge.path.is_some() || gauge.share() >= NEARLY_FULL);
    let is_used = |gauge: &Gauge| status.traced.iter().any(|agent| agent.name() == gauge.agent);
    let mut all: Vec<_> = gauges.iter().map(|it| gauge(it, is_used(it))).collect();
    let is_gauged = |path: &String| gauges.iter().any(|it| it.path.as_ref() == Some(path));
    if let Some(cost) =
        status.loaded.iter().filter(|it| !it.files.iter().all(is_gauged)).max_by_key(|it| it.characters)
    {
        let size =
            format!("{} characters with every task in {}", thousands(cost.characters), cost.agent.name());
        all.push(vec![cost.files.join(", "), String::new(), size]);
    }
    section(console, "Rule files", &all, Vec::clone);
}

fn section<T>(console: &mut Console<'_>, title: &str, items: &[T], row: impl Fn(&T) -> Vec<String>) {
    if !items.is_empty() {
        heading(console, title, &shown(ROWS, items.len()));
        rows(console, items.iter().take(ROWS).map(row));
    }
}

fn heading(console: &mut Console<'_>, title: &str, aside: &str) {
    let aside = if aside.is_empty() { String::new() } else { Style::Faint.paint(format!(" ({aside})")) };
    console.paragraph(0, format!("{}{aside}", Style::Strong.paint(title)));
}

fn shown(most: usize, all: usize) -> String {
    if all > most { format!("{most} of {}", thousands(all)) } else { String::new() }
}

fn rows(console: &mut Console<'_>, rows: impl IntoIterator<Item = Vec<String>>) {
    console.table(2, rows);
    console.line("");
}

/// All states share the scale, whose top is `most`. Lessons that are `ready` have no state yet.
fn state(trend: &Trend, most: usize, ready: usize) -> Vec<String> {
    const BARS: [char; 8] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    let bars: String = trend.weeks.iter().map(|count| BARS[(count * 7).div_ceil(most.max(1))]).collect();
    let change = (trend.change() != 0).then(|| format!("{:+} this week", trend.change()));
    let ready =
        (trend.state == State::New && ready > 0).then(|| format!("{ready} in the notes can be proposed"));
    let (style, width) = (Style::of(trend.state), thousands(most).len());
    let meaning = match trend.state {
        State::New => "proposed",
        State::Active => "in force",
        State::Decaying => "improving",
        State::Inactive => "history",
    };
    vec![
        format!("{} {}", style.paint(trend.state), Style::Faint.paint(format!("({meaning})"))),
        format!("{:>width$}", thousands(trend.count)),
        style.paint(bars),
        change.into_iter().chain(ready).collect::<Vec<_>>().join("; "),
    ]
}

fn trouble(
    console: &mut Console<'_>,
    Trouble { id, text, stage, days, unconfirmed_days, last_seen, command }: &Trouble,
) {
    let days = count(*days, "day");
    let what = match stage {
        Stage::New if *unconfirmed_days > 0 => format!("no rule yet, probably seen on {days}"),
        Stage::New => format!("no rule yet, seen on {days}"),
        Stage::Approved => format!("approved, and broken on {days} since"),
        Stage::HandWritten => format!("your own rule, broken on {days}"),
        Stage::Guarded => format!("its guard fired on {days}"),
        Stage::FailingCheck => format!("its check failed on {days}"),
    };
    console.table(2, [vec![Style::Id.paint(id), Style::Strong.paint(text)]]);
    console.paragraph(
        4,
        format!("{}, last on {last_seen}: {}", Style::Bad.paint(what), Style::Command.paint(command)),
    );
}

fn gauge(gauge: &Gauge, is_used: bool) -> Vec<String> {
    let Gauge { path, used, cap, unit, agent, .. } = gauge;
    let (style, over) = match gauge.share() {
        _ if gauge.is_over() => (Style::Bad, "; the rest is cut off"),
        NEARLY_FULL.. => (Style::Caution, ""),
        _ => (Style::Plain, ""),
    };
    let how = match path {
        None => " (with its memory files)",
        Some(_) if gauge.counts_emoji_twice => " (an emoji counts twice)",
        Some(_) => "",
    };
    let doubt = if is_used { "" } else { ", if you use it" };
    vec![
        path.clone().unwrap_or_else(|| "all it loads".to_owned()),
        style.paint(format!("{:>3.0}%", (gauge.share() * 100.0).ceil())),
        format!(
            "{} of the {} {unit} that {agent} reads{how}{doubt}{over}",
            thousands(*used),
            thousands(*cap)
        ),
    ]
}
