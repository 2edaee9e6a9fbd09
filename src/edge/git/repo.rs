//! Where a repository is, and what state it is in.

use std::fs;
use std::path::{Path, PathBuf};

use super::run::Git;
use crate::edge::env;
use crate::error::{Error, Result};
use crate::lesson::Id;

/// The files by which Git remembers an unfinished operation, and its name.
const UNFINISHED: [(&str, &str); 3] =
    [("MERGE_HEAD", "merge"), ("rebase-merge", "rebase"), ("rebase-apply", "rebase")];

/// The repository around a workspace.
#[derive(Clone, Debug)]
pub struct Repo {
    /// The top of the work tree.
    pub top: PathBuf,
    /// This work tree's own Git folder.
    pub git_dir: PathBuf,
    /// The Git folder that all work trees share.
    pub common_dir: PathBuf,
    /// From `top` to the workspace: empty, or ending in `/`.
    pub prefix: String,
}

impl Repo {
    /// The repository that holds `workspace`. It starts no process, since every prompt's hook asks.
    pub fn around(workspace: &Path) -> Option<Self> {
        let (top, git_dir) = workspace.ancestors().find_map(|dir| Some((dir, git_dir_of(dir)?)))?;
        let common_dir = match fs::read_to_string(git_dir.join("commondir")) {
            Ok(path) => dunce::canonicalize(git_dir.join(path.trim_end())).ok()?,
            Err(_) => git_dir.clone(),
        };
        let parts = workspace.strip_prefix(top).ok()?.iter();
        let prefix = parts.map(|part| format!("{}/", part.to_string_lossy())).collect();
        Some(Self { top: top.to_owned(), git_dir, common_dir, prefix })
    }

    /// The first two numbers of the installed Git's version.
    pub fn git_version() -> Option<(u32, u32)> {
        let said = Git::new(Path::new("."), &["version"]).text().ok()?;
        let mut numbers = said.strip_prefix("git version ")?.split('.').map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    }

    /// Makes the folder a repository.
    pub fn create(dir: &Path) -> Result<()> {
        Git::new(dir, &["init", "--quiet"]).bytes().map(drop)
    }

    /// A call of `git` at the top of the work tree.
    pub(super) fn git(&self, args: &[&str]) -> Git {
        Git::new(&self.top, args)
    }

    /// A workspace's path as Git names it.
    pub fn full(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }

    /// Where this workspace keeps what all work trees share and no commit holds.
    pub fn shared_state(&self) -> PathBuf {
        self.state_in(&self.common_dir)
    }

    /// The same, for what belongs to this work tree alone.
    pub fn own_state(&self) -> PathBuf {
        self.state_in(&self.git_dir)
    }

    fn state_in(&self, git_dir: &Path) -> PathBuf {
        match self.prefix.as_str() {
            "" => git_dir.join("lessons"),
            prefix => git_dir.join("lessons").join(format!("folder-{}", Id::of_key(prefix).digits())),
        }
    }

    /// The commit that a revision names.
    pub fn commit_of(&self, revision: &str) -> Result<Option<String>> {
        self.git(&["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
            .answer()
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<String>> {
        self.commit_of("HEAD")
    }

    /// `None` when HEAD is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        self.symbolic_ref("HEAD", "refs/heads/")
    }

    fn symbolic_ref(&self, name: &str, below: &str) -> Result<Option<String>> {
        let target = self.git(&["symbolic-ref", "--quiet", name]).answer()?;
        Ok(target.and_then(|target| target.strip_prefix(below).map(str::to_owned)))
    }

    /// The configured branch, else the remote's default, else a local one with a usual name, else
    /// the current one.
    pub fn default_branch(&self, configured: Option<&str>) -> Result<Option<String>> {
        if let Some(name) = configured {
            return Ok(Some(name.to_owned()));
        }
        if let Some(name) = self.symbolic_ref("refs/remotes/origin/HEAD", "refs/remotes/origin/")? {
            return Ok(Some(name));
        }
        let usual = ["main", "master", "trunk"].map(str::to_owned);
        for name in self.config("init.defaultBranch")?.into_iter().chain(usual) {
            if self.commit_of(&format!("refs/heads/{name}"))?.is_some() {
                return Ok(Some(name));
            }
        }
        self.branch()
    }

    pub fn config(&self, key: &str) -> Result<Option<String>> {
        self.git(&["config", "--get", key]).answer()
    }

    /// The name that a commit made now would carry.
    pub fn author(&self) -> Result<String> {
        let ident = self.git(&["var", "GIT_AUTHOR_IDENT"]).output()?;
        match String::from_utf8_lossy(&ident.stdout).split_once(" <") {
            Some((name, _)) => Ok(name.to_owned()),
            None => {
                // A repository that Git will not open fails the same way, and has its own message.
                self.git(&["rev-parse", "--git-dir"]).bytes()?;
                Err(Error::new("Git does not know who you are, so it cannot commit").hint(
                    "run `git config user.name \"Your Name\"` and `git config user.email you@example.com`",
                ))
            }
        }
    }

    /// The operation that is half done, such as "merge", if any.
    pub fn unfinished(&self) -> Result<Option<&'static str>> {
        if let Some((_, name)) = UNFINISHED.iter().find(|(file, _)| self.git_dir.join(file).exists()) {
            let is_am = self.git_dir.join("rebase-apply/applying").exists();
            return Ok(Some(if is_am { "am" } else { name }));
        }
        // With reftable these two are no files.
        let in_files = !self.common_dir.join("reftable").exists();
        for (reference, name) in [("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert")] {
            let exists = if in_files {
                self.git_dir.join(reference).exists()
            } else {
                self.commit_of(reference)?.is_some()
            };
            if exists {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    /// Refuses in the middle of a merge or the like, which a commit of ours would conclude.
    pub fn require_settled(&self) -> Result<()> {
        match self.unfinished()? {
            Some(name) => Err(Error::new(format!("a {name} is in progress, so nothing can be committed"))
                .hint(format!(
                    "finish it with `git {name} --continue` or `git {name} --abort`, then run this again"
                ))),
            None => Ok(()),
        }
    }

    /// Those of a workspace's `paths` that Git ignores. A tracked file never is.
    pub fn ignored(&self, paths: &[&str]) -> Result<Vec<String>> {
        // `./` keeps a leading `:` from being read as pathspec magic.
        let input: String = paths.iter().map(|path| format!("./{}\0", self.full(path))).collect();
        let found = self.git(&["check-ignore", "-z", "--stdin"]).input(input).answer()?.unwrap_or_default();
        Ok(found
            .split('\0')
            .filter_map(|path| path.strip_prefix("./")?.strip_prefix(&self.prefix))
            .map(str::to_owned)
            .collect())
    }

    /// The index that the commit being made reads, when we run inside its hook. Under `git commit -a`
    /// or `git commit PATH` that is not the repository's own.
    pub fn index_in_use(&self) -> Option<PathBuf> {
        let named = env::var_os("GIT_INDEX_FILE")?;
        let caller = Self::around(&dunce::canonicalize(".").ok()?)?;
        (caller.git_dir == self.git_dir).then(|| self.top.join(named))
    }
}

fn git_dir_of(dir: &Path) -> Option<PathBuf> {
    let dot_git = dir.join(".git");
    if dot_git.join("HEAD").is_file() {
        return Some(dot_git);
    }
    let link = fs::read_to_string(&dot_git).ok()?;
    dunce::canonicalize(dir.join(link.strip_prefix("gitdir:")?.trim())).ok()
}
