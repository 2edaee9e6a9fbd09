//! When something was last committed.

use jiff::Timestamp;

use super::Repo;
use crate::error::Result;

impl Repo {
    /// The author's date of HEAD's latest commit that touched `path` in the workspace.
    pub fn last_change(&self, path: &str) -> Result<Option<Timestamp>> {
        let Some(head) = self.head()? else { return Ok(None) };
        // Unlike `git log`, `rev-list` obeys no configuration that would change its output.
        let args = ["--literal-pathspecs", "rev-list", "-1", "--format=%at", &head, "--", &self.full(path)];
        let seconds = self.git(&args).text()?.lines().nth(1).and_then(|line| line.parse().ok());
        Ok(seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()))
    }
}
