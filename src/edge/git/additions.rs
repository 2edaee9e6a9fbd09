//! Both versions of the files that commits, or an agent's uncommitted work, change.

use super::{Changed, Repo};
use crate::error::Result;

/// One commit of the past, and what it changed in the workspace.
pub struct PastCommit {
    pub id: String,
    pub files: Vec<Changed>,
}

impl Repo {
    /// The workspace's files that are not as `commit` has them, new ones too. Ignored ones are left out.
    pub fn changed_since(&self, commit: &str) -> Result<Vec<String>> {
        let tracked = self
            .git(&[
                "--no-optional-locks",
                "diff",
                "--name-only",
                "-z",
                "--no-renames",
                "--no-relative",
                "--ignore-submodules",
                commit,
                "--",
            ])
            .fields()?;
        let new = self.git(&["ls-files", "--others", "--exclude-standard", "-z"]).fields()?;
        Ok(tracked
            .iter()
            .chain(&new)
            .filter_map(|path| Some(path.strip_prefix(&self.prefix)?.to_owned()))
            .collect())
    }

    /// What is staged. In a merge, that is only what none of its sides has.
    pub fn staged_anew(&self, mut staged: Vec<Changed>) -> Result<Vec<Changed>> {
        for parent in self.next_parents()?.iter().skip(1) {
            let from_it: rustc_hash::FxHashSet<_> =
                self.changes(&["--cached", parent])?.into_iter().map(|file| file.path).collect();
            staged.retain(|file| from_it.contains(&file.path));
        }
        Ok(staged)
    }

    /// The latest `most` commits, newest first. Merges and the first commit, which brings everything, are left out.
    pub fn past_commits(&self, most: usize) -> Result<Vec<PastCommit>> {
        let Some(head) = self.head()? else { return Ok(Vec::new()) };
        let listed = self
            .git(&["rev-list", "--no-merges", "--min-parents=1", &format!("--max-count={most}"), &head])
            .bytes()?;
        let fields = self
            .git(&["diff-tree", "--stdin", "--always", "-r", "--raw", "-z", "--no-renames", "--no-abbrev"])
            .input(listed)
            .fields()?;
        let (mut commits, mut fields) = (Vec::<PastCommit>::new(), fields.into_iter());
        while let Some(field) = fields.next() {
            match commits.last_mut().filter(|_| field.starts_with(':')) {
                Some(commit) => {
                    commit.files.extend(fields.next().and_then(|path| self.changed(&field, &path)))
                }
                None => commits.push(PastCommit { id: field, files: Vec::new() }),
            }
        }
        Ok(commits)
    }

    /// The old and new content of each of `files`. One that was only moved, among `all`, has its old content.
    pub fn both_versions(&self, files: &[&Changed], all: &[Changed]) -> Result<Vec<[Vec<u8>; 2]>> {
        let is_moved = |file: &Changed| {
            !file.has(0) && all.iter().any(|other| !other.has(1) && other.oids[0] == file.oids[1])
        };
        let wanted = files.iter().flat_map(|file| {
            [usize::from(is_moved(file)), 1].map(|side| file.has(side).then_some(&*file.oids[side]))
        });
        let wanted: Vec<_> = wanted.collect();
        let mut blobs = self.blobs(&wanted.iter().flatten().copied().collect::<Vec<_>>())?.into_iter();
        let mut content = |oid: Option<&str>| oid.and_then(|_| blobs.next()).unwrap_or_default();
        Ok(wanted.chunks_exact(2).map(|pair| [content(pair[0]), content(pair[1])]).collect())
    }
}
