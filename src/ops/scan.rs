//! Lists the lessons in the notes, and how far each has come.

use serde::Serialize;

use crate::error::Result;
use crate::lesson::Warning;
use crate::notes::PassedOver;
use crate::recurrence::{Candidate, Survey};
use crate::reflect::Unread;
use crate::workspace::{Knowledge, Workspace};

#[derive(Debug, Serialize)]
pub struct Scanned {
    /// Records by id, then the lessons of the notes, oldest first.
    pub candidates: Vec<Candidate>,
    /// How many files were read.
    pub notes: usize,
    pub files_passed_over: usize,
    pub items_passed_over: usize,
    /// Each of those with its reason, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed_over: Option<Vec<PassedOver>>,
    /// What may hold lessons and gave none, each with what to do about it.
    pub hints: Vec<String>,
    /// How much of the notes no reader has seen.
    pub unread: Unread,
    pub warnings: Vec<Warning>,
}

/// Needs neither Git nor `init`, and changes nothing.
pub fn run(workspace: &Workspace, verbose: bool) -> Result<Scanned> {
    let snapshot = workspace.snapshot()?;
    let knowledge = Knowledge::load(workspace, &workspace.disk, &snapshot)?;
    let Survey { candidates, warnings: citations, .. } = knowledge.survey(&snapshot.records);
    let Knowledge { notes, unread, mut warnings, .. } = knowledge;
    warnings.extend(citations);
    let files_passed_over = notes.passed_over.iter().filter(|passed| passed.line.is_none()).count();
    Ok(Scanned {
        candidates,
        notes: notes.files,
        files_passed_over,
        items_passed_over: notes.passed_over.len() - files_passed_over,
        passed_over: verbose.then_some(notes.passed_over),
        hints: notes.hints,
        unread,
        warnings,
    })
}
