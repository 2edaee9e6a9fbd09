//! Everything that is known of one lesson, with or without a record.

use serde::Serialize;

use super::{Knowledge, Workspace, naming, propose};
use crate::error::Result;
use crate::lesson::{Record, Warning};
use crate::promotion::{Candidate, Neighbour};

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub candidate: Candidate,
    pub nearby: Vec<Neighbour>,
    /// `None` for a lesson that is only in notes.
    pub record: Option<Record>,
    pub warnings: Vec<Warning>,
}

pub fn run(workspace: &Workspace, typed: &str) -> Result<Shown> {
    let snapshot = workspace.snapshot()?;
    let knowledge = Knowledge::load(workspace, &workspace.disk, &snapshot)?;
    let survey = knowledge.survey(&snapshot.records);
    let candidate = naming::candidate(&snapshot, &survey, typed)?.clone();
    Ok(Shown {
        record: snapshot.get(candidate.id).cloned(),
        nearby: propose::nearby(&survey, candidate.id, &candidate.text),
        candidate,
        warnings: snapshot.warnings(),
    })
}
