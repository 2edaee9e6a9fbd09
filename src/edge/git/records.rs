//! The records as the last commit holds them.

use super::{Repo, Tree};
use crate::error::Result;
use crate::formats::record_file;

impl Repo {
    /// The same as [`Self::head`], without starting Git where libgit2 can read the repository.
    pub fn head_quickly(&self) -> Result<Option<String>> {
        let read = git2::Repository::open_bare(&self.git_dir).and_then(|it| it.refname_to_id("HEAD"));
        read.map_or_else(|_| self.head(), |oid| Ok(Some(oid.to_string())))
    }

    /// A tree of `commit` that holds at least the records.
    pub fn record_tree(&self, commit: &str) -> Result<Tree> {
        // Through a symlink, the records may lie anywhere.
        let is_linked =
            self.top.join(self.full(record_file::DIR)).ancestors().take(2).any(|dir| dir.is_symlink());
        if is_linked { self.tree(Some(commit)) } else { self.tree_below(commit, record_file::DIR) }
    }
}
