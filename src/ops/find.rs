//! Finds the lessons nearest to some text.

use serde::Serialize;

use crate::error::Result;
use crate::lesson::Warning;
use crate::recurrence::Neighbour;
use crate::workspace::{Knowledge, Workspace, naming};

/// How many similar lessons are shown.
pub const NEAREST: usize = 3;

#[derive(Debug, Serialize)]
pub struct Found {
    /// Best first.
    pub matches: Vec<Neighbour>,
    /// How many lessons were searched, lines of rule files aside.
    pub searched: usize,
    pub warnings: Vec<Warning>,
}

pub fn run(workspace: &Workspace, text: &str) -> Result<Found> {
    let text = naming::title(text)?;
    let snapshot = workspace.snapshot()?;
    let knowledge = Knowledge::load(workspace, &workspace.disk, &snapshot)?;
    let survey = knowledge.survey(&snapshot.records);
    let (matches, searched) = (survey.neighbours(&text, None, NEAREST), survey.candidates.len());
    Ok(Found { matches, searched, warnings: snapshot.warnings() })
}
