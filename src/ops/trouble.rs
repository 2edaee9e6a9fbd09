//! What keeps going wrong, and the one thing to do about each.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;

use super::review::Agenda;
use super::tidy::Active;
use crate::config::{Config, ReviewMode};
use crate::lesson::{Day, Id, Level, Record, vocabulary};
use crate::lifecycle::Assessment;
use crate::recurrence::{Candidate, Status, Survey};

vocabulary! {
/// How far the lesson behind a trouble has come.
Stage {
New = "new",
Approved = "approved",
HandWritten = "hand-written",
/// Its guard keeps firing.
Guarded = "guarded",
/// Its check failed when it last ran.
FailingCheck = "failing-check",
}
}

#[derive(Debug, Serialize)]
pub struct Trouble {
    pub id: Id,
    pub text: String,
    pub stage: Stage,
    /// For a rule in force, only the days since then.
    pub days: usize,
    /// How many of them rest on like words alone.
    pub unconfirmed_days: usize,
    pub last_seen: Day,
    pub command: String,
}

/// The most days first.
pub fn find(survey: &Survey<'_>, active: &Active, agenda: &Agenda, config: &Config) -> Vec<Trouble> {
    let asked: BTreeSet<_> = agenda.requests.iter().map(|it| it.id).collect();
    let offered: BTreeSet<_> = agenda.findings.iter().map(|it| it.rule.id).collect();
    let trouble = |id: Id, text: &String, stage, days: BTreeSet<Day>| {
        let command = match stage {
            _ if asked.contains(&id) && config.review == ReviewMode::PullRequest => "pr".to_owned(),
            _ if asked.contains(&id) || offered.contains(&id) => "review".to_owned(),
            Stage::New => format!("approve {id}"),
            Stage::FailingCheck => "enforce".to_owned(),
            Stage::Approved | Stage::HandWritten | Stage::Guarded => format!("show {id}"),
        };
        Some(Trouble {
            id,
            text: text.clone(),
            stage,
            days: days.len(),
            unconfirmed_days: 0,
            last_seen: *days.last()?,
            command: format!("lessons {command}"),
        })
    };
    let in_force = |(record, assessment): (&Record, &Assessment)| {
        let stage = stage_of(record, assessment, config)?;
        trouble(record.id, &record.title, stage, assessment.occurrences.iter().map(|it| it.day).collect())
    };
    let mut found: Vec<_> = active.each().filter_map(in_force).collect();
    let assessed: BTreeSet<_> = active.records.iter().map(|record| record.id).collect();
    let in_notes = |candidate: &Candidate| {
        let days: BTreeSet<_> = candidate.sightings.iter().filter_map(|seen| seen.day).collect();
        match (candidate.status, candidate.repeats.as_deref()) {
            _ if days.len() < 2 => None,
            (Status::Ready | Status::Pending | Status::Waiting, _) => {
                let is_certain = |day: &&Day| {
                    candidate.sightings.iter().any(|seen| seen.day == Some(**day) && seen.link.is_certain())
                };
                let unconfirmed_days = days.len() - days.iter().filter(is_certain).count();
                trouble(candidate.id, &candidate.text, Stage::New, days)
                    .map(|it| Trouble { unconfirmed_days, ..it })
            }
            (Status::Covered, Some(rule)) if !assessed.contains(&rule.id) => {
                trouble(rule.id, &rule.text, Stage::HandWritten, days)
            }
            _ => None,
        }
    };
    found.extend(survey.candidates.iter().filter_map(in_notes));
    found.sort_by_key(|it| Reverse((it.stage == Stage::FailingCheck, it.days, it.last_seen)));
    let mut listed = BTreeSet::new();
    found.retain(|it| listed.insert(it.id));
    found
}

/// `None` for a rule that is not going wrong lately.
fn stage_of(record: &Record, assessment: &Assessment, config: &Config) -> Option<Stage> {
    let failures = assessment.recent.failures.min(assessment.occurrences.len());
    match record.level {
        Level::Check if record.guard.is_empty() => {
            assessment.observations.last()?.failed.then_some(Stage::FailingCheck)
        }
        _ if record.is_enforced() => (failures >= config.lifecycle.debt.into()).then_some(Stage::Guarded),
        _ if failures == 0 => None,
        _ => Some(if record.written_in.is_some() { Stage::HandWritten } else { Stage::Approved }),
    }
}
