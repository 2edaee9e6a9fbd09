//! The one way that records and their views change: a plan, shown or committed.

use std::time::Duration;

use serde::Serialize;

use super::{Workspace, uncommitted};
use crate::edge::git::Lock;
use crate::edge::signals;
use crate::error::{Error, FlawKind, Result};
use crate::files;
use crate::files::{Overlay, Snapshot, Source};
use crate::lesson::Change;
use crate::plan::diff::{Diff, FileChange};
use crate::plan::message::Message;
use crate::plan::{Plan, diff};

/// How long a command waits for another's commit, whose hooks may be slow.
const PATIENCE: Duration = Duration::from_secs(60);

/// Holds the work tree's lock. In a dry run it holds none, and each step sees what the steps
/// before it would have written.
pub struct Writer<'a> {
    pub workspace: &'a Workspace,
    /// The records as they are after the steps so far.
    pub snapshot: Snapshot,
    /// What the user should hear. The next `Applied` takes them, also the one from `nothing`.
    pub warnings: Vec<String>,
    /// How often Git, or one of its hooks, did not make a commit that was ready.
    failed_commits: usize,
    files: Overlay<'a>,
    lock: Option<Lock>,
    has_committed: bool,
}

impl Drop for Writer<'_> {
    /// The caches are renewed here, so that no hook has to.
    fn drop(&mut self) {
        if self.has_committed && !signals::has_arrived() {
            let _ = self.workspace.in_force();
        }
    }
}

/// What one step did, or in a dry run would do.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Applied {
    pub dry_run: bool,
    /// `None` in a dry run, or when there was nothing to commit.
    pub commit: Option<String>,
    pub subject: Option<String>,
    pub files: Vec<String>,
    pub diff: Diff,
    pub warnings: Vec<String>,
}

impl Applied {
    pub fn with_files(self, changes: &[FileChange], prefix: &str) -> Self {
        Self {
            files: changes.iter().map(|file| file.path.clone()).collect(),
            diff: diff::render(changes, prefix),
            ..self
        }
    }
}

impl<'a> Writer<'a> {
    /// Waits for any other writing command to end.
    pub fn open(workspace: &'a Workspace) -> Result<Self> {
        Self::open_within(workspace, PATIENCE)?.ok_or_else(|| {
            Error::new("another lessons command is still changing this repository")
                .hint("run this again when it has ended; a Git hook may not run a command that commits")
        })
    }

    /// `None` if another writing command is still running after `patience`.
    pub fn open_within(workspace: &'a Workspace, patience: Duration) -> Result<Option<Self>> {
        let mut lock = None;
        if let Some(repo) = workspace.repo.as_ref().filter(|_| !workspace.dry_run) {
            lock = Lock::take(repo, patience)?;
            if lock.is_none() {
                return Ok(None);
            }
        }
        let warnings = lock.as_ref().map(|lock| lock.recovered.clone()).unwrap_or_default();
        Ok(Some(Self {
            workspace,
            snapshot: workspace.snapshot_or_missing()?,
            warnings,
            failed_commits: 0,
            files: Overlay::new(&workspace.disk),
            lock,
            has_committed: false,
        }))
    }

    /// The files as they are after the steps so far.
    pub fn files(&self) -> &dyn Source {
        &self.files
    }

    /// Whether further steps are pointless. A hook may object to one change, but one that has refused
    /// two would refuse them all.
    pub fn should_stop(&self) -> bool {
        self.failed_commits >= 2 || self.failed_commits > 0 && signals::has_arrived()
    }

    /// The edits that `changes` call for, in the records and in their views.
    pub fn plan(&self, changes: &[Change]) -> Plan {
        let config = &self.workspace.config;
        Plan::of(changes, &config.routes, &config.queue, self.workspace.env.today())
    }

    /// Commits `changes` of records, with their views.
    pub fn change(&mut self, changes: &[Change], message: Message) -> Result<Applied> {
        self.apply(&self.plan(changes), changes, message)
    }

    /// Commits any plan. `changes` are those of records that it holds.
    pub fn apply(&mut self, plan: &Plan, changes: &[Change], message: Message) -> Result<Applied> {
        let workspace = self.workspace;
        let damaged = self
            .snapshot
            .damaged
            .iter()
            .filter(|damage| !plan.takes_hand_edits || damage.flaw.kind == FlawKind::Newer);
        if let Some(damage) =
            damaged.into_iter().find(|damage| plan.edits.iter().any(|edit| edit.path == damage.path))
        {
            return Err(damage.flaw.in_file(&damage.path));
        }
        if !plan.takes_hand_edits {
            uncommitted::require_unedited_entries(&self.files, &workspace.config, changes)?;
        }
        let on_disk = files::preview(&self.files, plan)?;
        let mut applied = self.nothing().with_files(&on_disk, workspace.prefix());
        if !on_disk.is_empty() || plan.takes_hand_edits {
            applied.subject = Some(message.subject().to_owned());
            let prepared = uncommitted::prepare(workspace, plan, &on_disk, message, &mut applied.warnings);
            match (&self.lock, prepared) {
                (Some(lock), Ok((staging, commit))) => {
                    let made = staging.commit(lock, &commit, &mut applied.warnings);
                    self.failed_commits += usize::from(made.is_err());
                    applied.commit = made?;
                    self.has_committed |= !changes.is_empty();
                }
                (_, Err(error)) if !workspace.dry_run => return Err(error),
                (_, Err(error)) => applied
                    .warnings
                    .push(format!("without --dry-run this would be refused: {}", error.in_one_line())),
                (None, Ok(_)) => {}
            }
        }
        if workspace.dry_run {
            self.files.apply(&on_disk);
        }
        self.snapshot.apply(changes);
        Ok(applied)
    }

    /// The result of a command that had nothing to change.
    pub fn nothing(&mut self) -> Applied {
        Applied {
            dry_run: self.workspace.dry_run,
            warnings: std::mem::take(&mut self.warnings),
            ..Applied::default()
        }
    }
}
