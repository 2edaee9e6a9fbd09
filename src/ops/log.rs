//! The commits that changed lessons.

use serde::Serialize;

use super::{Workspace, naming};
use crate::error::Result;
use crate::git::history::RecordCommit;

#[derive(Debug, Serialize)]
pub struct Log {
    /// Newest first.
    pub commits: Vec<RecordCommit>,
    pub warnings: Vec<String>,
}

pub fn run(workspace: &Workspace, typed: Option<&str>) -> Result<Log> {
    let mut history = workspace.repo()?.record_history()?;
    if let Some(typed) = typed {
        let snapshot = workspace.snapshot()?;
        let record = naming::record(&snapshot, typed)?;
        history.commits.retain(|commit| record.ids().any(|id| commit.lessons.contains(&id)));
    }
    let cut = history.is_cut.then(|| "this clone is shallow, so older commits may be missing".to_owned());
    Ok(Log { commits: history.commits, warnings: cut.into_iter().collect() })
}
