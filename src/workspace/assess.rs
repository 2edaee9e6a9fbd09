//! How each lesson is doing, for the commands that only look.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::Serialize;

use super::{Knowledge, Workspace};
use crate::edge::ledger;
use crate::error::Result;
use crate::files::Source;
use crate::lesson::{Event, Record, Warning};
use crate::lifecycle::{self, Assessment, Closure, DaysOfUse, Debt, Facts, Observer, Outcome};
use crate::packet::Emitted;
use crate::recurrence::Survey;

#[derive(Debug, Serialize)]
pub struct Assessed {
    /// One for each record, in the same order.
    pub lessons: Vec<Assessment>,
    pub debt: Vec<Debt>,
    /// About events alone.
    pub warnings: Vec<Warning>,
}

/// Assesses `records`, which may be any of those that `survey` was made from.
pub fn run(
    workspace: &Workspace,
    records: &[Record],
    knowledge: &Knowledge,
    survey: &Survey<'_>,
) -> Result<Assessed> {
    Track::load(workspace, &workspace.disk)?.assess(workspace, records, knowledge, survey)
}

/// The events that move lessons.
pub struct Track {
    pub outcomes: Vec<Event<Outcome>>,
    pub closures: Vec<Event<Closure>>,
    pub warnings: Vec<Warning>,
    days_of_use: OnceLock<Option<DaysOfUse>>,
}

impl Track {
    pub fn load(workspace: &Workspace, source: &dyn Source) -> Result<Self> {
        let spool = workspace.spool();
        let (outcomes, closures) = (ledger::read(source, &spool)?, ledger::read(source, &spool)?);
        let guarded = ledger::read(source, &spool)?;
        let mut warnings = [outcomes.warnings, closures.warnings, guarded.warnings].concat();
        let (mut outcomes, now) = (outcomes.events, workspace.env.now());
        outcomes.extend(lifecycle::outcomes_of(&guarded.events));
        outcomes.sort_by(|a, b| a.order().cmp(&b.order()));
        if let Some(first) = outcomes.get(outcomes.partition_point(|event| event.at <= now)) {
            let message = format!("outcomes dated {} or later do not count until then", first.at);
            warnings.push(Warning::new(ledger::DIR, None, message));
        }
        Ok(Self { outcomes, closures: closures.events, warnings, days_of_use: OnceLock::new() })
    }

    pub fn assess(
        &self,
        workspace: &Workspace,
        records: &[Record],
        knowledge: &Knowledge,
        survey: &Survey<'_>,
    ) -> Result<Assessed> {
        self.observe(workspace, knowledge, survey, |observer| {
            let lessons: Vec<_> = records.par_iter().map(|record| observer.assess(record)).collect();
            let owed = |(record, assessment)| Debt::of(record, assessment, &workspace.config.lifecycle);
            let mut debt: Vec<_> = records.iter().zip(&lessons).filter_map(owed).collect();
            let mut warnings = self.warnings.clone();
            // Deliveries are most of a ledger, and only debt asks about them.
            if !debt.is_empty() {
                let deliveries = workspace.events::<Emitted>()?;
                let lapses = debt.iter_mut().map(|debt| (debt.id, &mut debt.occurrences));
                observer.mark_delivered(lapses, records, &deliveries.events);
                warnings.extend(deliveries.warnings);
            }
            Ok(Assessed { lessons, debt, warnings })
        })
    }

    pub fn observe<T>(
        &self,
        workspace: &Workspace,
        knowledge: &Knowledge,
        survey: &Survey<'_>,
        look: impl FnOnce(&Observer<'_>) -> T,
    ) -> T {
        // A lesson file has no note for each day, so the days of its entries stand in.
        let mut note_days = knowledge.notes.days.clone();
        note_days.extend(knowledge.notes.sightings.iter().filter_map(|seen| seen.day));
        look(&Observer::new(Facts {
            days_of_use: self.days_of_use.get_or_init(|| days_of_use(workspace, knowledge)).as_ref(),
            outcomes: &self.outcomes,
            closures: &self.closures,
            note_days: &note_days,
            survey,
            settings: &workspace.config.lifecycle,
            guardrails: &workspace.config.guardrails,
            now: workspace.env.now(),
            day_of: &|at| workspace.env.day_of(at),
        }))
    }
}

/// `None` where notes are a diary: at least half of the latest days have one. Elsewhere a note is
/// written only when something went wrong, so the days with a note would all be failures.
fn days_of_use(workspace: &Workspace, knowledge: &Knowledge) -> Option<DaysOfUse> {
    let (window, today) = (usize::from(workspace.config.lifecycle.window), workspace.env.today());
    let recent = knowledge
        .notes
        .days
        .iter()
        .filter(|day| (0..window as i64 * 24).contains(&today.duration_since(**day).as_hours()));
    if recent.count() * 2 >= window {
        return None;
    }
    let mut days = DaysOfUse { read: knowledge.readings.session_days.clone(), ..DaysOfUse::default() };
    for event in
        workspace.events::<Emitted>().ok()?.events.iter().filter(|event| !event.what.matched.is_empty())
    {
        let day = workspace.env.day_of(event.at);
        event.what.matched.iter().for_each(|id| _ = days.matched.entry(*id).or_default().insert(day));
    }
    Some(days)
}
