//! The records, in short.

use serde::Serialize;

use super::Workspace;
use crate::error::Result;
use crate::lesson::{Id, Record, Request, Review, State, Tag, Warning};

#[derive(Debug, Serialize)]
pub struct Listing {
    pub lessons: Vec<Row>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub id: Id,
    pub title: String,
    pub tag: Tag,
    pub review: Review,
    pub state: State,
    pub request: Option<Request>,
    pub target: Option<String>,
    pub guardrail: Option<String>,
}

impl Row {
    pub fn of(record: &Record) -> Self {
        let Record { id, tag, review, state, request, .. } = *record;
        Self {
            id,
            title: record.title.clone(),
            tag,
            review,
            state,
            request,
            target: record.target.clone(),
            guardrail: record.guardrail.clone(),
        }
    }
}

pub fn run(workspace: &Workspace) -> Result<Listing> {
    let snapshot = workspace.snapshot()?;
    let mut records: Vec<_> = snapshot.records.iter().collect();
    records.sort_by_key(|record| (record.state, record.created()));
    Ok(Listing { lessons: records.into_iter().map(Row::of).collect(), warnings: snapshot.warnings() })
}
