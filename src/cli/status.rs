//! `lessons status`

use super::phrases::{self, count};
use super::{Console, Context, Exit, Style};
use crate::error::Result;
use crate::formats::size;
use crate::formats::size::Gauge;
use crate::lifecycle::Debt;
use crate::ops::status::{self, Status};
use crate::report::Trend;
use crate::text::wording::thousands;

/// The rows of one section. With no more than this, all sections fit on one screen.
const ROWS: usize = 3;

/// See what waits for you, and how the lessons are doing
///
/// This is also what `lessons` alone prints. Each section shows its first few rows, and is left out
/// when it is empty; --json has every row.
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  lessons status\n  lessons status --json | jq '.debt[].id'")]
pub struct Args {}

pub fn run(_: Args, context: &mut Context<'_>) -> Result<Exit> {
    context.emit(&status::run(&context.workspace()?)?, |console, status| {
        if status.noted + status.agenda.handwritten == 0 && status.due.is_empty() && status.unsent <= Some(0)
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
        (!status.set_up, "init", "Teach your agents to write their lessons down"),
        (true, "install AGENT", "Hook into Claude Code, Codex and others"),
        (true, "note \"TEXT\" --tag rule", "Write one down yourself"),
        (true, "help", "See every command"),
    ];
    let row = |(_, command, what): (_, _, &str)| {
        vec![Style::Command.paint(format!("lessons {command}")), what.to_owned()]
    };
    console.line("");
    console.wrapped_table(2, steps.into_iter().filter(|step| step.0).map(row));
}

fn sections(console: &mut Console<'_>, status: &Status) {
    section(console, "Waiting for a decision", &status.agenda.requests, |waiting| {
        vec![Style::Id.paint(waiting.id), phrases::proposal(waiting), waiting.title.clone()]
    });
    if let [question, ..] = &status.agenda.questions[..] {
        heading(console, "Same or different?", &shown(1, status.agenda.questions.len()));
        let pair = [(question.id, &question.text), (question.other.id, &question.other.text)];
        rows(console, pair.map(|(id, text)| vec![Style::Id.paint(id), text.clone()]));
    }
    if status.states.iter().any(|trend| trend.count > 0) {
        heading(console, "Lessons", &format!("last {} weeks", status.states[0].weeks.len()));
        let most = status.states.iter().flat_map(|trend| trend.weeks).max().unwrap_or(0);
        rows(console, status.states.iter().map(|trend| state(trend, most)));
    }
    section(console, "Debt: approved, and still recurring", &status.debt, debt);
    section(console, "One day short of a proposal", &status.one_day_short, |short| {
        vec![Style::Id.paint(short.id), Style::Faint.paint(short.last_seen), short.text.clone()]
    });
    section(console, "Due to change", &status.due, |subject| vec![subject.clone()]);
    section(console, "Rule files", &size::fullest(status.sizes.clone()), gauge);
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

/// All states share the scale, whose top is `most`.
fn state(trend: &Trend, most: usize) -> Vec<String> {
    const BARS: [char; 8] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    let bars: String = trend.weeks.iter().map(|count| BARS[(count * 7).div_ceil(most.max(1))]).collect();
    let change = if trend.change() == 0 { String::new() } else { format!("{:+} this week", trend.change()) };
    let (style, width) = (Style::of(trend.state), thousands(most).len());
    vec![style.paint(trend.state), format!("{:>width$}", thousands(trend.count)), style.paint(bars), change]
}

fn debt(debt: &Debt) -> Vec<String> {
    let times =
        format!("{}, {} after a packet", count(debt.occurrences.len(), "time"), thousands(debt.delivered()));
    vec![Style::Id.paint(debt.id), Style::Bad.paint(times), debt.title.clone()]
}

fn gauge(gauge: &Gauge) -> Vec<String> {
    let Gauge { path, used, cap, unit, agent } = gauge;
    let (style, over) = match gauge.share() {
        _ if gauge.is_over() => (Style::Bad, ", which cuts it off"),
        0.8.. => (Style::Caution, ""),
        _ => (Style::Plain, ""),
    };
    vec![
        path.clone().unwrap_or_else(|| "together".to_owned()),
        style.paint(format!("{:>3.0}%", (gauge.share() * 100.0).ceil())),
        format!("{} of {} {unit} in {agent}{over}", thousands(*used), thousands(*cap)),
    ]
}
