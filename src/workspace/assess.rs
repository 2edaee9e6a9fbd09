//! How each lesson is doing, for the commands that only look.

use rayon::prelude::*;
use serde::Serialize;

use super::{Knowledge, Workspace};
use crate::edge::ledger;
use crate::error::Result;
use crate::files::Source;
use crate::lesson::{Event, Record, Warning};
use crate::lifecycle::{Assessment, Closure, Debt, Facts, Observer, Outcome};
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
}

impl Track {
    pub fn load(workspace: &Workspace, source: &dyn Source) -> Result<Self> {
        let spool = workspace.spool();
        let (outcomes, closures) = (ledger::read(source, &spool)?, ledger::read(source, &spool)?);
        let mut warnings = [outcomes.warnings, closures.warnings].concat();
        let (outcomes, now) = (outcomes.events, workspace.env.now());
        if let Some(first) = outcomes.get(outcomes.partition_point(|event| event.at <= now)) {
            let message = format!("outcomes dated {} or later do not count until then", first.at);
            warnings.push(Warning::new(ledger::DIR, None, message));
        }
        Ok(Self { outcomes, closures: closures.events, warnings })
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
        look(&Observer::new(Facts {
            outcomes: &self.outcomes,
            closures: &self.closures,
            note_days: &knowledge.notes.days,
            survey,
            settings: &workspace.config.lifecycle,
            guardrails: &workspace.config.guardrails,
            now: workspace.env.now(),
            day_of: &|at| workspace.env.day_of(at),
        }))
    }
}
