//! How far the lessons have come, from a first note to retirement.

use serde::Serialize;

use crate::lesson::{Action, Record, Review, State};
use crate::recurrence::Survey;

/// Each count includes the lessons that have gone further since.
#[derive(Debug, Serialize)]
pub struct Funnel {
    /// Distinct lessons, in notes or in records.
    pub noted: usize,
    /// Seen on two days or more.
    pub recurring: usize,
    pub proposed: usize,
    /// Those of `proposed` that are not `recurring`: urgent rules, guardrails, defects, a person's own.
    pub proposed_at_once: usize,
    pub approved: usize,
    /// Approved once, and inactive now.
    pub retired: usize,
}

impl Funnel {
    pub fn of(records: &[Record], survey: &Survey<'_>) -> Self {
        let was_approved =
            |record: &&Record| record.review() == Review::Approved || record.last(Action::Approved).is_some();
        let recurred = |record: &&Record| survey.candidate(record.id).is_some_and(|it| it.days > 1);
        Self {
            noted: survey.candidates.len(),
            recurring: survey.candidates.iter().filter(|candidate| candidate.days > 1).count(),
            proposed: records.len(),
            proposed_at_once: records.len() - records.iter().filter(recurred).count(),
            approved: records.iter().filter(was_approved).count(),
            retired: records.iter().filter(was_approved).filter(|it| it.state() == State::Inactive).count(),
        }
    }
}
