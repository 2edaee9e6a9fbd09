//! A log for each run, in a file of its own, so that a hook reads no other run's events.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Events, Spool, digest, log};
use crate::error::Result;
use crate::lesson::Event;

const DIR: &str = "runs";

/// A run that has been silent for this long is over.
const KEPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);

fn file(run: &str) -> String {
    format!("{DIR}/{}.jsonl", digest(run.as_bytes()))
}

pub fn append<T: Serialize>(spool: &Spool, run: &str, event: Event<T>) -> Result<()> {
    log::append(spool, &file(run), event)
}

/// A run's entries, in the order in which they were written.
pub fn read<T: DeserializeOwned>(spool: &Spool, run: &str) -> Result<Events<T>> {
    log::read(spool, &file(run))
}

/// Removes the logs of runs that are over. One that cannot be removed costs only space.
pub(super) fn prune(spool: &Spool) {
    let dirs = spool.dirs().into_iter().map(|dir| dir.join(DIR)).filter(|dir| !dir.is_symlink());
    for log in dirs.flat_map(fs::read_dir).flatten().flatten() {
        let age = log.metadata().and_then(|log| log.modified()).ok().and_then(|at| at.elapsed().ok());
        if age.is_some_and(|age| age > KEPT) {
            let _ = fs::remove_file(log.path());
        }
    }
}

fn marker(key: &str) -> String {
    format!("{DIR}/{}.mark", digest(key.as_bytes()))
}

/// Whether `mark` was called with `key`, in the time for which logs are kept.
pub fn is_marked(spool: &Spool, key: &str) -> bool {
    spool.has(&marker(key))
}

/// Notes that `key` has happened, and tells whether this is the first time. Where nothing can be
/// written, every time is.
pub fn mark(spool: &Spool, key: &str) -> bool {
    !matches!(spool.create(&marker(key)), Err(cause) if cause.kind() == ErrorKind::AlreadyExists)
}

/// Waits for the other hooks of `run`. A client may run the project's and the user's side by side, and
/// they must not both send a lesson.
pub fn lock(spool: &Spool, run: &str) -> Option<File> {
    spool.hold(&format!("{DIR}/{}.lock", digest(run.as_bytes()))).ok()
}
