//! One writer at a time in a work tree.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Repo, journal};
use crate::error::{Error, Result};

/// Held by the operating system, so it ends with its process however that dies.
pub struct Lock {
    pub(super) file: File,
    /// Holds the journal and the temporary indexes.
    pub(super) dir: PathBuf,
    /// What was done about a command that was cut off, if there was one.
    pub recovered: Vec<String>,
}

impl Lock {
    /// Takes the lock, and finishes or undoes what a killed command left. `None` if another command
    /// still holds it after `patience`.
    pub fn take(repo: &Repo, patience: Duration) -> Result<Option<Self>> {
        // Workspaces in one work tree share its index, so they share the lock.
        let dir = repo.git_dir.join("lessons").join("commit");
        let cannot = |cause| Error::io("write", dir.display(), cause);
        fs::create_dir_all(&dir).map_err(cannot)?;
        let file =
            File::options().read(true).append(true).create(true).open(dir.join("lock")).map_err(cannot)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(cause)) => return Err(cannot(cause)),
                Err(TryLockError::WouldBlock) if started.elapsed() >= patience => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        let mut lock = Self { file, dir, recovered: Vec::new() };
        lock.recovered = journal::recover(repo, &lock)?;
        Ok(Some(lock))
    }
}
