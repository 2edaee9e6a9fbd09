//! A log for each run, in a file of its own, so that a hook reads no other run's events.

use std::fs;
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
