//! The records as the last commit holds them.

use std::path::Path;

use super::{Repo, Tree};
use crate::error::Result;
use crate::formats::record_file;

impl Repo {
    /// The same as [`Self::head`], without starting Git where libgit2 can read the repository.
    pub fn head_quickly(&self) -> Result<Option<String>> {
        let read = git2::Repository::open_bare(&self.git_dir).and_then(|it| it.refname_to_id("HEAD"));
        read.map_or_else(|_| self.head(), |oid| Ok(Some(oid.to_string())))
    }

    /// A name for the records of `commit` that stays the same for as long as they do. `None` if it has none.
    pub fn records_version(&self, commit: &str) -> Option<String> {
        let folder = || {
            let repo = git2::Repository::open_bare(&self.git_dir)?;
            let tree = repo.find_commit(commit.parse()?)?.tree()?;
            match tree.get_path(Path::new(&self.full(record_file::DIR))) {
                Err(cause)
                    if cause.code() == git2::ErrorCode::NotFound
                        && cause.class() == git2::ErrorClass::Tree =>
                {
                    Ok(None)
                }
                entry => entry.map(|entry| Some(entry.id().to_string())),
            }
        };
        if self.has_linked_records() {
            Some(commit.to_owned())
        } else {
            folder().unwrap_or_else(|_| Some(commit.to_owned()))
        }
    }

    /// Through a symlink, the records may lie anywhere.
    fn has_linked_records(&self) -> bool {
        self.top.join(self.full(record_file::DIR)).ancestors().take(2).any(|dir| dir.is_symlink())
    }

    /// A tree of `commit` that holds at least the records.
    pub fn record_tree(&self, commit: &str) -> Result<Tree> {
        if self.has_linked_records() {
            self.tree(Some(commit))
        } else {
            self.tree_below(commit, record_file::DIR)
        }
    }
}
