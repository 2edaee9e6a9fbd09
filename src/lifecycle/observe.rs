//! Turns outcomes, notes and closures into each lesson's observations.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::events::{Closure, Outcome, Prevention, Trial, first_closures};
use crate::config::lifecycle::{Guardrails, Settings, guardrail_name};
use crate::lesson::{Day, Event, Id, Level, Record, vocabulary};
use crate::recurrence::{Seen, Status, Survey};
use crate::text::wording;

/// How many of a lesson's nearest neighbours are searched for sightings in its window.
const NEIGHBOURS: usize = 20;

/// Everything that the states depend on, besides the records.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    /// In the order of replay.
    pub outcomes: &'a [Event<Outcome>],
    /// In the order of replay.
    pub closures: &'a [Event<Closure>],
    /// The days that have a note.
    pub note_days: &'a BTreeSet<Day>,
    /// What stands in for them where no note is written daily.
    pub days_of_use: Option<&'a DaysOfUse>,
    pub survey: &'a Survey<'a>,
    pub settings: &'a Settings,
    pub guardrails: &'a Guardrails,
    /// What is dated later has not been observed yet. Counted early, it would be "since the last
    /// transition" at every run, and move a lesson again on no new evidence.
    pub now: Timestamp,
    pub day_of: &'a (dyn Fn(Timestamp) -> Day + Sync),
}

/// The days on which a mistake could have been made, and would have been noted.
#[derive(Default)]
pub struct DaysOfUse {
    /// A reader has seen that day's sessions.
    pub read: BTreeSet<Day>,
    /// The lesson matched a task.
    pub matched: FxHashMap<Id, BTreeSet<Day>>,
}

vocabulary! {
    /// What a lesson's observations are.
    Observed { Outcomes = "outcomes", Days = "days" }
}

/// One outcome, or one day that has a note.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Observation {
    pub day: Day,
    /// Only an outcome has a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
    pub failed: bool,
}

impl Observation {
    /// A note has no time, so one from the day of `moment` is never taken to be later than it.
    pub fn is_after(&self, (at, day): (Timestamp, Day)) -> bool {
        self.at.map_or(self.day > day, |own| own > at)
    }
}

/// One time that the mistake was certainly made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Occurrence {
    pub day: Day,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
    pub run: Option<String>,
    /// A note and its line, a closed defect, a guardrail or a check.
    pub source: String,
}

/// A sighting that resembles a lesson, and does not count for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Nearby {
    pub id: Id,
    pub day: Day,
    pub path: String,
    pub line: usize,
    pub text: String,
}

/// The facts, sorted by the guardrail or lesson that they are about.
pub struct Observer<'a> {
    pub(super) facts: Facts<'a>,
    pub(super) by_guardrail: BTreeMap<String, Vec<&'a Event<Outcome>>>,
    by_check: FxHashMap<Id, Vec<&'a Event<Outcome>>>,
    defects: FxHashMap<Id, Vec<&'a Event<Closure>>>,
    today: Day,
}

impl<'a> Observer<'a> {
    pub fn new(facts: Facts<'a>) -> Self {
        let mut by_check = FxHashMap::<_, Vec<_>>::default();
        let mut as_written = FxHashMap::<&str, Vec<_>>::default();
        for event in facts.outcomes.iter().filter(|event| event.at <= facts.now) {
            match &event.what {
                Outcome { lesson: Some(id), .. } => by_check.entry(*id).or_default().push(event),
                Outcome { guardrail: Some(name), .. } => as_written.entry(name).or_default().push(event),
                _ => {}
            }
        }
        let mut by_guardrail = BTreeMap::<_, Vec<_>>::new();
        for (name, events) in as_written {
            if let Ok(name) = guardrail_name(name) {
                by_guardrail.entry(name).or_default().extend(events);
            }
        }
        by_guardrail.values_mut().for_each(|events| events.sort_by_key(|event| event.order()));

        let mut defects = FxHashMap::<_, Vec<_>>::default();
        for event in first_closures(facts.closures).filter(|event| event.at <= facts.now) {
            if let Prevention::Lesson { lesson } = event.what.prevention {
                defects.entry(lesson).or_default().push(event);
            }
        }
        Self { facts, by_guardrail, by_check, defects, today: (facts.day_of)(facts.now) }
    }

    /// A time, with the day that it falls on.
    pub(super) fn moment(&self, at: Timestamp) -> (Timestamp, Day) {
        (at, (self.facts.day_of)(at))
    }

    /// Oldest first. Days begin one window before `from` or the first failure, whichever is earlier.
    pub(super) fn observations(&self, record: &Record, from: Timestamp) -> (Observed, Vec<Observation>) {
        // Under an agent that asks no hook, a guard never runs, and the notes must still tell.
        let has_run = || !record.guard.is_empty() && record.ids().any(|id| self.by_check.contains_key(&id));
        if record.guardrail.is_some() || record.level == Level::Check || has_run() {
            let observe = |event: &Event<Outcome>| Observation {
                day: (self.facts.day_of)(event.at),
                at: Some(event.at),
                failed: event.what.result == Trial::Fail,
            };
            return (Observed::Outcomes, self.outcomes(record).into_iter().map(observe).collect());
        }
        let closed = self.defects(record).map(|event| (self.facts.day_of)(event.at));
        let failed: BTreeSet<Day> = self.sightings(record).map(|(day, _)| day).chain(closed).collect();
        let from = failed.first().copied().unwrap_or(self.today).min((self.facts.day_of)(from));
        let mut known = Cow::Borrowed(self.facts.note_days);
        if let Some(DaysOfUse { read, matched }) = self.facts.days_of_use {
            known.to_mut().extend(record.ids().filter_map(|id| matched.get(&id)).chain([read]).flatten());
        }
        let before = known.range(..from).rev().take(self.facts.settings.window.into());
        let after = known.range(from..=self.today);
        // A failure is an observation also where its note is private or gone, or it was a defect.
        let days: BTreeSet<Day> = before.chain(after).chain(&failed).copied().collect();
        let observe = |day| Observation { day, at: None, failed: failed.contains(&day) };
        (Observed::Days, days.into_iter().map(observe).collect())
    }

    /// What went wrong after `since`, oldest first.
    pub(super) fn occurrences(&self, record: &Record, since: Timestamp) -> Vec<Occurrence> {
        let (_, first_day) = self.moment(since);
        let timed = |at, run: &Option<String>, source| Occurrence {
            day: (self.facts.day_of)(at),
            at: Some(at),
            run: run.clone(),
            source,
        };
        let noted =
            self.sightings(record).filter(|(day, _)| *day > first_day).map(|(day, seen)| Occurrence {
                day,
                at: None,
                run: run_of(&seen.path, day),
                source: wording::place(&seen.path, seen.line),
            });
        let closed = self.defects(record).filter(|event| event.at >= since);
        let closed = closed.map(|event| timed(event.at, &event.run, format!("defect {}", event.what.issue)));
        let failed = self.outcomes(record).into_iter();
        let failed =
            failed.filter(|event| event.at > since && event.what.result == Trial::Fail).map(|event| {
                let name = event.what.guardrail.as_ref();
                timed(
                    event.at,
                    &event.run,
                    name.map_or(
                        if record.level == Level::Check { "its check" } else { "its guard" }.to_owned(),
                        |name| format!("guardrail {name}"),
                    ),
                )
            });
        let mut occurrences: Vec<_> = noted.chain(closed).chain(failed).collect();
        occurrences.sort_by_key(|occurrence| (occurrence.day, occurrence.at));
        occurrences
    }

    /// The sightings from `from` on that are likely the lesson, and those that are only related to it.
    pub(super) fn nearby(&self, record: &Record, from: Day) -> (Vec<Nearby>, Vec<Nearby>) {
        let survey = self.facts.survey;
        let in_window = |seen: &Seen| {
            let day = seen.day.filter(|day| (from..=self.today).contains(day))?;
            let (path, text) = (seen.path.to_string(), seen.text.clone());
            Some(Nearby { id: seen.id, day, path, line: seen.line, text })
        };
        let own = survey.candidate(record.id).into_iter().flat_map(|candidate| &candidate.sightings);
        let mut likely: Vec<_> = own.filter(|seen| !seen.link.is_certain()).filter_map(in_window).collect();
        let mut related = Vec::new();
        for near in survey.recent_neighbours(record, from, NEIGHBOURS) {
            let Some(home) = survey.candidate(near.id) else { continue };
            let is_its = |seen: &&Seen| seen.id == near.id || home.id == near.id && seen.link.is_certain();
            // A likely repeat that is ready on its own is proposed apart, and is no less unanswered.
            let is_open =
                near.comparison.is_repeat() && matches!(near.status, Status::Ready | Status::Pending);
            let list = if is_open { &mut likely } else { &mut related };
            list.extend(home.sightings.iter().filter(is_its).filter_map(in_window));
        }
        [&mut likely, &mut related].into_iter().for_each(|list| list.sort_by_key(|near| near.day));
        (likely, related)
    }

    fn outcomes(&self, record: &Record) -> Vec<&'a Event<Outcome>> {
        let guarded = guardrail_of(record).and_then(|name| self.by_guardrail.get(&name));
        let checked = record.ids().filter_map(|id| self.by_check.get(&id));
        let mut events: Vec<_> = guarded.into_iter().chain(checked).flatten().copied().collect();
        events.sort_by_key(|event| event.order());
        events
    }

    fn sightings(&self, record: &Record) -> impl Iterator<Item = (Day, &'a Seen)> {
        let all = self.facts.survey.candidate(record.id).into_iter().flat_map(|it| &it.sightings);
        let dated = all.filter(|seen| seen.link.is_certain()).filter_map(|seen| Some((seen.day?, seen)));
        dated.filter(|(day, _)| *day <= self.today)
    }

    fn defects(&self, record: &Record) -> impl Iterator<Item = &'a Event<Closure>> {
        record.ids().filter_map(|id| self.defects.get(&id)).flatten().copied()
    }
}

/// The name of a record's guardrail, which a person may have typed into its file.
pub(super) fn guardrail_of(record: &Record) -> Option<String> {
    guardrail_name(record.guardrail.as_ref()?).ok()
}

/// The run in the name of a team's note, `YYYY-MM-DD-<run>.md`.
fn run_of(path: &str, day: Day) -> Option<String> {
    let name = path.rsplit('/').next()?.strip_suffix(".md")?;
    name.strip_prefix(&format!("{day}-")).map(str::to_owned)
}
