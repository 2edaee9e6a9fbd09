//! What a commit that is being made, or a branch, changes.

use super::Repo;
use crate::error::Result;

/// One file that differs between two versions.
pub struct Changed {
    /// In the workspace.
    pub path: String,
    /// Before and after. All zeros where there is no such file.
    modes: [String; 2],
    pub(super) oids: [String; 2],
}

impl Changed {
    /// Whether it is a file or a link before (0) or after (1). A submodule has no content.
    pub(super) fn has(&self, side: usize) -> bool {
        !matches!(&*self.modes[side], "000000" | "160000")
    }

    pub fn is_deleted(&self) -> bool {
        self.has(0) && !self.has(1)
    }

    pub fn is_symlink(&self) -> bool {
        self.modes.iter().any(|mode| mode == "120000")
    }

    /// Whether an executable was deleted, or is one no longer.
    pub fn stops_running(&self) -> bool {
        self.modes[0] == "100755" && self.modes[1] != "100755"
    }
}

impl Repo {
    /// What the commit that is being made changes in the workspace. It starts one process.
    pub fn staged_changes(&self) -> Result<Vec<Changed>> {
        self.changes(&["--cached"])
    }

    pub fn changes_between(&self, from: &str, to: &str) -> Result<Vec<Changed>> {
        self.changes(&[from, to])
    }

    pub(super) fn changes(&self, versions: &[&str]) -> Result<Vec<Changed>> {
        let git = self.git(&[
            "diff",
            "--raw",
            "-z",
            "--no-renames",
            "--no-abbrev",
            "--no-relative",
            "--ignore-submodules",
        ]);
        let fields = self
            .index_in_use()
            .iter()
            .fold(git.args(versions).args(["--"]), |git, file| git.index(file))
            .fields()?;
        Ok(fields.chunks_exact(2).filter_map(|pair| self.changed(&pair[0], &pair[1])).collect())
    }

    /// From one entry of a raw diff: `:<mode> <mode> <oid> <oid> <status>`, and the path.
    pub(super) fn changed(&self, entry: &str, path: &str) -> Option<Changed> {
        let mut words = entry.trim_start_matches(':').split(' ').map(str::to_owned);
        let (modes, oids) = ([words.next()?, words.next()?], [words.next()?, words.next()?]);
        Some(Changed { path: path.strip_prefix(&self.prefix)?.to_owned(), modes, oids })
    }

    /// Whether either version of any of `files` holds `needle`, in any letter case.
    pub fn any_holds(&self, files: &[&Changed], needle: &str) -> Result<bool> {
        let paths: Vec<_> = files.iter().map(|file| self.full(&file.path)).collect();
        let versions = files
            .iter()
            .zip(&paths)
            .flat_map(|(file, path)| file.oids.each_ref().map(|oid| (&**path, &**oid)));
        let blobs =
            self.contents(&versions.filter(|(_, oid)| oid.contains(|c| c != '0')).collect::<Vec<_>>())?;
        Ok(blobs
            .iter()
            .any(|blob| memchr::memmem::find(&blob.to_ascii_lowercase(), needle.as_bytes()).is_some()))
    }

    /// The commits that the one being made will have as parents.
    pub fn next_parents(&self) -> Result<Vec<String>> {
        let merged = std::fs::read_to_string(self.git_dir.join("MERGE_HEAD")).unwrap_or_default();
        Ok(self.head()?.into_iter().chain(merged.lines().map(str::to_owned)).collect())
    }

    /// Where two commits part. `None` if they share no history, as in a shallow clone.
    pub fn fork_point(&self, a: &str, b: &str) -> Result<Option<String>> {
        self.git(&["merge-base", a, b]).answer()
    }

    /// The workspace's files below `dir` that are not as HEAD has them, untracked ones too. Sorted.
    pub fn uncommitted_in(&self, dir: &str) -> Result<Vec<String>> {
        let git = self.git(&[
            "--literal-pathspecs",
            "--no-optional-locks",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "-uall",
            "--",
        ]);
        let lines = git.args([self.full(dir)]).fields()?;
        let mut paths: Vec<_> = lines
            .iter()
            .filter_map(|line| line.get(3..)?.strip_prefix(&self.prefix))
            .map(str::to_owned)
            .collect();
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }
}
