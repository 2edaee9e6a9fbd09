//! What a run did.

use serde::Serialize;

use crate::error::Error;
use crate::lesson::{Id, Record, Request, vocabulary};
use crate::plan::diff::Diff;
use crate::workspace::Applied;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub dry_run: bool,
    pub remote: String,
    pub base: String,
    /// Without one, branches are pushed and no pull request is opened.
    pub has_forge: bool,
    pub branches: Vec<Row>,
    /// Requests that wait for room.
    pub waiting: Vec<Id>,
    /// Commits in this clone, which only `review: local` makes.
    pub commits: Vec<Applied>,
    pub warnings: Vec<String>,
    /// What failed. The rest was still done, and the next run tries these again.
    pub errors: Vec<Error>,
    /// A lease did not hold, so what was read of the remote is out of date.
    #[serde(skip)]
    pub(super) overtaken: bool,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub branch: String,
    pub action: Done,
    /// `None` for the rolling branch.
    pub id: Option<Id>,
    pub title: String,
    pub request: Option<Request>,
    pub url: Option<String>,
    pub detail: Option<String>,
    /// What was pushed.
    pub diff: Diff,
}

vocabulary! {
    /// What became of a branch.
    Done {
        Opened = "opened",
        /// It is new, and no pull request could be opened for it.
        Pushed = "pushed",
        Updated = "updated",
        /// It conflicted, and was made anew on the base.
        Rebuilt = "rebuilt",
        Unchanged = "unchanged",
        /// A person closed its pull request, and the base does not say so yet.
        Rejected = "rejected",
        /// We closed its pull request.
        Withdrawn = "withdrawn",
        /// Its request is over, and it had no open pull request.
        Deleted = "deleted",
    }
}

impl Row {
    pub(super) fn new(branch: impl ToString, action: Done, record: Option<&Record>) -> Self {
        Self {
            branch: branch.to_string(),
            action,
            id: record.map(|record| record.id),
            title: record.map(|record| record.title.clone()).unwrap_or_default(),
            request: record.and_then(|record| record.request()),
            url: None,
            detail: None,
            diff: Diff::default(),
        }
    }
}

impl Report {
    pub(super) fn new(remote: &str, has_forge: bool, dry_run: bool) -> Self {
        Self { dry_run, remote: remote.to_owned(), has_forge, ..Self::default() }
    }

    /// A later pass finds unchanged what an earlier one did, and must not hide that.
    pub(super) fn add(&mut self, row: Row) {
        match self.branches.iter_mut().find(|known| known.branch == row.branch) {
            Some(_) if row.action == Done::Unchanged => {}
            Some(known) => *known = row,
            None => self.branches.push(row),
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn fail(&mut self, error: Error) {
        if self.errors.iter().all(|known| known.message != error.message) {
            self.errors.push(error);
        }
    }
}
