//! Reads back what was emitted. Nothing is recomputed.

use jiff::Timestamp;
use serde::Serialize;

use crate::edge::env::Env;
use crate::edge::ledger;
use crate::error::{Error, Result};
use crate::lesson::{Day, Event, Id, Warning};
use crate::packet::{Delivery, Emitted};
use crate::workspace::{Workspace, naming};

/// How many deliveries are shown when nothing narrows the search.
const LATEST: usize = 20;

#[derive(Debug, Default)]
pub struct Filter {
    pub run: Option<String>,
    pub lesson: Option<String>,
    pub since: Option<Bound>,
    pub until: Option<Bound>,
    pub last: Option<usize>,
}

/// One end of a period, which includes it.
#[derive(Clone, Copy, Debug)]
pub enum Bound {
    Time(Timestamp),
    Day(Day),
}

impl std::str::FromStr for Bound {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        // A time without an offset would be read as its whole day.
        let day = || text.parse().ok().filter(|_| !text.contains(':')).map(Self::Day);
        let bound = text.parse().ok().map(Self::Time).or_else(day);
        bound.ok_or("write a day like 2026-03-09, or a time like 2026-03-09T10:00:00Z")
    }
}

impl Bound {
    /// Whether `at` is before this bound, in it, or after it.
    fn place(self, at: Timestamp, env: &Env) -> std::cmp::Ordering {
        match self {
            Self::Time(time) => at.cmp(&time),
            Self::Day(day) => env.day_of(at).cmp(&day),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Audit {
    /// The run that was searched, if only one was.
    pub run: Option<String>,
    /// Oldest first.
    pub deliveries: Vec<Event<Delivery>>,
    /// How many earlier ones fit too, and are not shown.
    pub earlier: usize,
    pub warnings: Vec<Warning>,
}

pub fn run(workspace: &Workspace, filter: &Filter) -> Result<Audit> {
    let env = &workspace.env;
    let is_narrowed = filter.lesson.is_some() || filter.since.is_some() || filter.until.is_some();
    let run = env.run(filter.run.as_deref()).filter(|_| filter.run.is_some() || !is_narrowed);
    if filter.run.is_some() && run.is_none() {
        return Err(Error::usage("--run is empty"));
    }
    let ids = filter.lesson.as_deref().map(|typed| ids_of(workspace, typed)).transpose()?;
    let fits = |event: &Event<Delivery>| {
        (run.is_none() || event.run == run)
            && ids.as_ref().is_none_or(|ids| event.what.rows.iter().any(|row| ids.contains(row)))
            && filter.since.is_none_or(|since| since.place(event.at, env).is_ge())
            && filter.until.is_none_or(|until| until.place(event.at, env).is_le())
    };
    let mut read = ledger::read_where(&workspace.disk, &workspace.spool(), &fits)?;
    let shown = filter.last.unwrap_or(if is_narrowed || run.is_some() { usize::MAX } else { LATEST });
    let earlier = read.events.len().saturating_sub(shown);
    Ok(Audit { run, deliveries: read.events.split_off(earlier), earlier, warnings: read.warnings })
}

/// Every id under which a lesson may have been sent. A whole id stands even if its record is gone.
fn ids_of(workspace: &Workspace, typed: &str) -> Result<Vec<Id>> {
    let snapshot = workspace.snapshot()?;
    naming::record(&snapshot, typed).map(|record| record.ids().collect()).or_else(|error| {
        let id: Id = typed.trim().parse().map_err(|_| error.clone())?;
        let has_it = |event: &Event<Emitted>| event.what.rows.contains(&id);
        let sent = ledger::read_where(&workspace.disk, &workspace.spool(), &has_it)?;
        if sent.events.is_empty() { Err(error) } else { Ok(vec![id]) }
    })
}
