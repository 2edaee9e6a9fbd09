//! Where Git looks for hooks, and the settings that ours read.

use std::path::PathBuf;

use super::Repo;
use crate::error::Result;

impl Repo {
    /// The folder of hooks, which `core.hooksPath` can move. It need not exist.
    pub fn hooks_dir(&self) -> Result<PathBuf> {
        let dir = self.top.join(self.git(&["rev-parse", "--git-path", "hooks"]).text()?);
        Ok(dunce::canonicalize(&dir).unwrap_or(dir))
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
