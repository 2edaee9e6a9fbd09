//! The request that a branch answers, read back from the branch.
//!
//! Notes may be private, so the clone that sees a pull request closed may never have seen its
//! lesson. The branch holds the record as it is once approved, and that is enough.

use crate::edge::git::branch::Versions;
use crate::formats::record_file;
use crate::lesson::{Action, Id, Record, Request};
use crate::text::Content;

pub fn record(content: &Content) -> Option<Record> {
    record_file::parse(content.as_deref()?).ok()
}

/// The lesson whose record lies at `path`, in the workspace that `folder` leads to.
pub fn id_at(path: &str, folder: &str) -> Option<Id> {
    let name = path.strip_prefix(folder)?.strip_prefix(record_file::DIR)?.strip_prefix('/')?;
    name.strip_suffix(".md")?.parse().ok()
}

/// The record of `id` as it was before the branch said yes.
pub fn before_approval(id: Id, files: &[Versions], folder: &str) -> Option<Record> {
    let file = files.iter().find(|file| id_at(&file.path, folder) == Some(id))?;
    let fork = record(&file.fork);
    if file.tip.is_none() {
        let mut others = files
            .iter()
            .filter(|file| id_at(&file.path, folder).is_some())
            .filter_map(|file| record(&file.tip));
        let into = others.find(|other| other.aliases.contains(&id))?;
        return Some(fork?.before_merge_into(into.id));
    }
    record(&file.tip).filter(|record| record.id == id)?.before_answer(fork.as_ref())
}

/// Whether a person has given `record` other words or another file since its branch was made.
pub fn is_outdated(asked: &Record, record: &Record) -> bool {
    let mut edits = record.history().iter().filter(|step| step.action == Action::Edited && step.by.is_some());
    record.request() != Some(Request::Retire)
        && (&asked.title, &asked.target) != (&record.title, &record.target)
        && edits.any(|step| !asked.history().contains(step))
}
