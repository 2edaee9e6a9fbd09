//! When files were committed.

use jiff::Timestamp;

use super::Repo;
use crate::error::Result;

impl Repo {
    /// The bytes of `paths` together, after each of the latest commits that changed one. Newest first.
    pub fn sizes_over_time(&self, paths: &[&str]) -> Result<Vec<(Timestamp, usize)>> {
        let paths: Vec<_> =
            paths.iter().map(|path| self.full(path)).filter(|path| !path.contains('\n')).collect();
        let git = self.git(&[
            "--literal-pathspecs",
            "rev-list",
            "--first-parent",
            "--max-count=500",
            "--format=%at",
            "HEAD",
            "--",
        ]);
        let log = git.args(&paths).text()?;
        let lines: Vec<_> = log.lines().map(|line| line.trim_start_matches("commit ")).collect();
        let asked: String = lines
            .iter()
            .step_by(2)
            .flat_map(|commit| paths.iter().map(move |path| format!("{commit}:{path}\n")))
            .collect();
        let sizes = self.git(&["cat-file", "--batch-check=%(objectsize)"]).input(asked).text()?;
        let mut sizes = sizes.lines().map(|size| size.parse().unwrap_or(0));
        let dates = lines.iter().skip(1).step_by(2).map(|at| Timestamp::from_second(at.parse().ok()?).ok());
        Ok(dates
            .map(|at| (at, sizes.by_ref().take(paths.len()).sum()))
            .filter_map(|(at, bytes)| Some((at?, bytes)))
            .collect())
    }

    /// The author's date of HEAD's latest commit that touched `path` in the workspace.
    pub fn last_change(&self, path: &str) -> Result<Option<Timestamp>> {
        let Some(head) = self.head()? else { return Ok(None) };
        // Unlike `git log`, `rev-list` obeys no configuration that would change its output.
        let args = ["--literal-pathspecs", "rev-list", "-1", "--format=%at", &head, "--", &self.full(path)];
        let seconds = self.git(&args).text()?.lines().nth(1).and_then(|line| line.parse().ok());
        Ok(seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()))
    }
}
