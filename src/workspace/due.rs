//! The automatic steps that the evidence calls for. `maintain` commits them, and `pr` carries them.

use serde::Serialize;

use super::assess::Track;
use super::proposals::Drafter;
use super::{Knowledge, Workspace, proposals, rules, verdicts};
use crate::error::Result;
use crate::files::{Snapshot, Source};
use crate::lesson::{Change, Record, Warning};
use crate::lifecycle::{self, Step};
use crate::recurrence::Status;

pub struct Due {
    /// In order. Each starts from the records that those before it leave.
    pub steps: Vec<Step>,
    pub weighed: Weighed,
    /// About events alone.
    pub warnings: Vec<Warning>,
}

/// What was looked at, and how things stand once the steps are made.
#[derive(Debug, Default, Serialize)]
pub struct Weighed {
    pub notes: usize,
    pub outcomes: usize,
    /// Lessons in the notes that have not recurred enough.
    pub waiting: usize,
    /// Lessons that a reader made ready, which wait until fewer of their kind are open.
    pub waiting_behind: usize,
    /// Likely repeats of rejected lessons.
    pub held: usize,
    pub live: usize,
    pub requests: usize,
}

/// Takes no lock and writes nothing, so `source` and `snapshot` may be those of any revision.
pub fn steps(
    workspace: &Workspace,
    source: &dyn Source,
    snapshot: &Snapshot,
    knowledge: &Knowledge,
) -> Result<Due> {
    snapshot.require_whole()?;
    let (env, rule_file) = (&workspace.env, &workspace.config.routes.rule.file);
    let track = Track::load(workspace, source)?;
    let mut chain = Chain { snapshot: snapshot.clone(), steps: Vec::new() };

    verdicts::steps(snapshot, knowledge, env.now()).into_iter().for_each(|step| chain.push(step));

    rules::steps(workspace, &chain.snapshot, &knowledge.rules).into_iter().for_each(|step| chain.push(step));
    for closure in lifecycle::first_closures(&track.closures) {
        let record = lifecycle::proposal_from(closure, env.day_of(closure.at), rule_file, env.now(), "");
        chain.propose(record.into_iter().filter(|record| chain.snapshot.get(record.id).is_none()).collect());
    }

    let records = chain.snapshot.records.clone();
    let survey = knowledge.survey(&records);
    let with = |status| survey.candidates.iter().filter(move |candidate| candidate.status == status);
    let drafter = Drafter::new(workspace, source, knowledge);
    let (ready, waiting_behind) = drafter.ready(&survey);
    chain.propose(ready.into_iter().map(|candidate| drafter.draft(candidate, None)).collect());

    // A lesson that was proposed just now cannot move, so the survey from before it still serves.
    let known = &chain.snapshot.records;
    let moves = track.observe(workspace, knowledge, &survey, |it| lifecycle::steps(known, it, rule_file));
    moves.into_iter().for_each(|step| chain.push(step));

    let records = &chain.snapshot.records;
    let weighed = Weighed {
        notes: knowledge.notes.files,
        outcomes: track.outcomes.len(),
        waiting: with(Status::Waiting).count(),
        waiting_behind,
        held: with(Status::Held).count(),
        live: records.iter().filter(|record| record.is_live()).count(),
        requests: records.iter().filter(|record| record.request().is_some()).count(),
    };
    Ok(Due { steps: chain.steps, weighed, warnings: track.warnings })
}

/// Steps, and the records as they leave them.
struct Chain {
    snapshot: Snapshot,
    steps: Vec<Step>,
}

impl Chain {
    fn push(&mut self, step: Step) {
        self.snapshot.apply(&step.changes);
        self.steps.push(step);
    }

    fn propose(&mut self, records: Vec<Record>) {
        if !records.is_empty() {
            let message = proposals::message(&records);
            self.push(Step {
                changes: records.into_iter().map(Change::create).collect(),
                message,
                rule: None,
            });
        }
    }
}
