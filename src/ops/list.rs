//! The records, in short.

use serde::Serialize;

use crate::error::Result;
use crate::lesson::{Id, Record, Request, Review, State, Tag, Warning};
use crate::workspace::Workspace;

#[derive(Debug, Serialize)]
pub struct Listing {
    pub lessons: Vec<Row>,
    #[serde(skip)]
    pub filtered_out: usize,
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
        let (id, tag, review, state, request) =
            (record.id, record.tag, record.review(), record.state(), record.request());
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

/// A record must match one value of each list that is not empty.
#[derive(Default)]
pub struct Filter {
    pub states: Vec<State>,
    pub reviews: Vec<Review>,
    pub tags: Vec<Tag>,
    pub roles: Vec<String>,
}

impl Filter {
    fn admits(&self, record: &Record) -> bool {
        let is_named =
            |role: &String| record.who.iter().any(|who| who.to_lowercase() == role.trim().to_lowercase());
        (self.states.is_empty() || self.states.contains(&record.state()))
            && (self.reviews.is_empty() || self.reviews.contains(&record.review()))
            && (self.tags.is_empty() || self.tags.contains(&record.tag))
            && (self.roles.is_empty() || self.roles.iter().any(is_named))
    }
}

pub fn run(workspace: &Workspace, filter: &Filter) -> Result<Listing> {
    let snapshot = workspace.snapshot()?;
    let mut records: Vec<_> = snapshot.records.iter().filter(|record| filter.admits(record)).collect();
    records.sort_by_key(|record| (record.state(), record.created()));
    let filtered_out = snapshot.records.len() - records.len();
    Ok(Listing {
        lessons: records.into_iter().map(Row::of).collect(),
        filtered_out,
        warnings: snapshot.warnings(),
    })
}
