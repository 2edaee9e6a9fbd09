//! The settings of one clone: where its hooks are, what they read, and what it ignores.

use std::path::PathBuf;

use super::Repo;
use crate::edge::store::{put, read_file};
use crate::error::{Error, Result};

impl Repo {
    /// The folder of hooks, which `core.hooksPath` can move. It need not exist.
    pub fn hooks_dir(&self) -> Result<PathBuf> {
        let dir = self.top.join(self.git(&["rev-parse", "--git-path", "hooks"]).text()?);
        Ok(dunce::canonicalize(&dir).unwrap_or(dir))
    }

    /// Has this clone ignore a path of the workspace, unless Git tracks or ignores it already.
    pub fn exclude(&self, path: &str) -> Result<()> {
        if !self.ignored(&[path])?.is_empty() || self.is_tracked(path)? {
            return Ok(());
        }
        let file = self.common_dir.join("info").join("exclude");
        let write = || {
            let mut lines = read_file(&file)?.unwrap_or_default();
            lines.extend(format!("\n/{}\n", globset::escape(&self.full(path))).bytes());
            put(&file, Some(&lines))
        };
        write().map_err(|cause| Error::io("write", file.display(), cause))
    }

    pub fn is_tracked(&self, path: &str) -> Result<bool> {
        Ok(!self.git(&["--literal-pathspecs", "ls-files", "--", &self.full(path)]).bytes()?.is_empty())
    }

    /// Sets a key of this repository's own configuration, or removes it.
    pub fn set_config(&self, key: &str, value: Option<&str>) -> Result<()> {
        let git = self.git(&["config", "--local"]);
        match (git.args(["--get", key]).answer()?.as_deref(), value) {
            (old, new) if old == new => Ok(()),
            (_, Some(value)) => {
                self.git(&["config", "--local", "--replace-all", key, value]).bytes().map(drop)
            }
            (_, None) => self.git(&["config", "--local", "--unset-all", key]).bytes().map(drop),
        }
    }
}
