//! Records whether a lesson helped. Votes only sort.

use serde::Serialize;

use crate::error::Result;
use crate::lesson::{Id, Warning};
use crate::packet::{self, Opinion, Tally, Vote};
use crate::workspace::{Workspace, naming};

#[derive(Debug, Serialize)]
pub struct Voted {
    pub id: Id,
    pub title: String,
    pub vote: Opinion,
    pub run: Option<String>,
    /// This run's earlier vote, which no longer counts.
    pub previous: Option<Opinion>,
    /// The lesson's votes, with this one.
    pub votes: Tally,
    pub dry_run: bool,
    pub warnings: Vec<Warning>,
}

pub fn run(workspace: &Workspace, typed: &str, vote: Opinion, run: Option<&str>) -> Result<Voted> {
    let (snapshot, run) = (workspace.snapshot()?, workspace.env.run(run));
    let record = naming::record(&snapshot, typed)?;
    let mut read = workspace.events::<Vote>()?;
    let own =
        read.events.iter().rfind(|event| event.run == run && record.ids().any(|id| id == event.what.lesson));
    let previous = own.map(|event| event.what.vote);
    if previous != Some(vote) {
        read.events.push(workspace.record(run.clone(), Vote { lesson: record.id, vote })?);
    }
    let votes = packet::tallies(&snapshot.records, &read.events).remove(&record.id).unwrap_or_default();
    let (id, title, dry_run) = (record.id, record.title.clone(), workspace.dry_run);
    Ok(Voted { id, title, vote, run, previous, votes, dry_run, warnings: read.warnings })
}
