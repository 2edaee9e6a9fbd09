//! Asks Git about the paths and commands that rules name.

use std::cell::OnceCell;

use super::Workspace;
use crate::edge::git::Repo;
use crate::files::Source;
use crate::text::Content;
use crate::tidy::dead::{Project, Removal};

/// One version of the repository. A question that Git cannot answer finds nothing.
pub struct Version<'a> {
    workspace: &'a Workspace,
    repo: &'a Repo,
    source: &'a dyn Source,
    tracked: Vec<String>,
    /// The files that the commit which is being made deletes.
    leaving: &'a [String],
    deletions: OnceCell<Vec<Removal>>,
}

impl<'a> Version<'a> {
    pub fn new(
        workspace: &'a Workspace,
        source: &'a dyn Source,
        mut tracked: Vec<String>,
        leaving: &'a [String],
    ) -> Option<Self> {
        tracked.sort_unstable();
        Some(Self {
            workspace,
            repo: workspace.repo.as_ref()?,
            source,
            tracked,
            leaving,
            deletions: OnceCell::new(),
        })
    }
}

impl Project for Version<'_> {
    fn tracked(&self) -> &[String] {
        &self.tracked
    }

    fn read(&self, paths: &[String]) -> Vec<Content> {
        self.source.read_many(paths).into_iter().map(|content| content.ok().flatten()).collect()
    }

    fn untracked(&self, paths: &[String]) -> Vec<String> {
        let is_there = |path: &&String| self.workspace.disk.root.join(path).symlink_metadata().is_ok();
        let (there, absent): (Vec<_>, Vec<_>) = paths.iter().partition(is_there);
        // A pattern for a folder matches a missing path only if that ends in a slash.
        let spellings: Vec<_> =
            absent.iter().flat_map(|path| [(*path).clone(), format!("{path}/")]).collect();
        let asked: Vec<_> = spellings.iter().map(String::as_str).collect();
        let ignored =
            if asked.is_empty() { Vec::new() } else { self.repo.ignored(&asked).unwrap_or_default() };
        there
            .into_iter()
            .cloned()
            .chain(ignored.iter().map(|path| path.trim_end_matches('/').to_owned()))
            .collect()
    }

    fn deletions(&self) -> &[Removal] {
        self.deletions.get_or_init(|| {
            let past = self.repo.deletions(self.workspace.config.tidy.history).unwrap_or_default();
            let leaving = self.leaving.iter().map(|path| Removal { what: path.clone(), commit: None });
            leaving
                .chain(past.into_iter().map(|it| Removal { what: it.path, commit: Some(it.commit) }))
                .collect()
        })
    }

    fn removed_lines(&self, files: &[String]) -> Vec<Removal> {
        let names: Vec<_> = files.iter().map(String::as_str).collect();
        let lines = self.repo.removed_lines(self.workspace.config.tidy.history, &names).unwrap_or_default();
        lines.into_iter().map(|(what, commit)| Removal { what, commit: Some(commit) }).collect()
    }

    fn renames(&self, commit: Option<&str>) -> Vec<(String, String)> {
        match commit {
            Some(commit) => self.repo.renames(&[&format!("{commit}^"), commit]),
            None => self.repo.renames(&["--cached"]),
        }
        .unwrap_or_default()
    }
}
