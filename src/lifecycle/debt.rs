//! Advice that keeps being broken: words are not working.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Assessment;
use super::observe::{Observer, Occurrence};
use crate::config::lifecycle::Settings;
use crate::lesson::{Event, Id, Record, State};
use crate::packet::Emitted;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Debt {
    pub id: Id,
    pub title: String,
    /// The distinct runs in which it recurred since its approval.
    pub runs: usize,
    /// The distinct days on which it did.
    pub days: usize,
    /// The rule file that holds it, which an agent may have loaded with no packet.
    pub target: Option<String>,
    pub occurrences: Vec<Lapse>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lapse {
    #[serde(flatten)]
    pub occurrence: Occurrence,
    /// Whether a packet had held the lesson: one of the same run or, where no run is known, day.
    pub delivered: bool,
}

impl Lapse {
    /// A lesson's occurrences, with nothing yet marked as delivered.
    pub fn all(assessment: &Assessment) -> Vec<Self> {
        assessment.occurrences.iter().map(|it| Self { occurrence: it.clone(), delivered: false }).collect()
    }
}

impl Debt {
    /// The lesson's debt, if it has any, with nothing yet marked as delivered.
    pub fn of(record: &Record, assessment: &Assessment, settings: &Settings) -> Option<Self> {
        let all = &assessment.occurrences;
        let runs = all.iter().filter_map(|it| it.run.as_ref()).collect::<BTreeSet<_>>().len();
        let days = all.iter().map(|it| it.day).collect::<BTreeSet<_>>().len();
        let is_advice = record.state() == State::Active && !record.is_enforced();
        (is_advice && runs.max(days) >= settings.debt.into()).then(|| Self {
            id: record.id,
            title: record.title.clone(),
            runs,
            days,
            target: record.target.clone(),
            occurrences: Lapse::all(assessment),
        })
    }
}

impl Observer<'_> {
    /// Marks the occurrences that a packet had come before. `deliveries` are in the order of replay.
    pub fn mark_delivered<'a>(
        &self,
        lapses: impl IntoIterator<Item = (Id, &'a mut Vec<Lapse>)>,
        records: &[Record],
        deliveries: &[Event<Emitted>],
    ) {
        let lapses: FxHashMap<_, _> = lapses.into_iter().collect();
        let records = records.iter().filter(|record| lapses.contains_key(&record.id));
        let owner: FxHashMap<Id, Id> = records.flat_map(|it| it.ids().map(|id| (id, it.id))).collect();
        let (mut in_run, mut on_day) = (FxHashMap::default(), FxHashMap::default());
        for event in deliveries {
            for id in event.what.rows.iter().filter_map(|row| owner.get(row)) {
                let moment = self.moment(event.at);
                on_day.entry((*id, moment.1)).or_insert(moment);
                if let Some(run) = &event.run {
                    in_run.entry((*id, run.clone())).or_insert(moment);
                }
            }
        }
        for (id, lapses) in lapses {
            for Lapse { occurrence, delivered } in lapses {
                let first = match &occurrence.run {
                    Some(run) => in_run.get(&(id, run.clone())),
                    None => on_day.get(&(id, occurrence.day)),
                };
                *delivered = first
                    .is_some_and(|(at, day)| occurrence.at.map_or(*day <= occurrence.day, |own| *at <= own));
            }
        }
    }
}
