//! Which paths a repository has, which it once had, and when a line came.

use jiff::Timestamp;

use super::Repo;
use super::run::Git;
use crate::error::Result;
use crate::text::Content;

/// The commit that took a file away.
#[derive(Clone, Debug)]
pub struct Deletion {
    pub path: String,
    pub commit: String,
}

/// The commit that last changed a line.
pub struct LineOrigin {
    pub at: Timestamp,
    /// It brought the whole file, or the history ends there, so the line may be much older.
    pub came_with_file: bool,
}

impl Repo {
    /// A call of `git` in the workspace, whose paths are then relative to it. In a partial clone it
    /// fails where it would have to fetch.
    fn git_in_workspace(&self, args: &[&str]) -> Git {
        Git::new(&self.top.join(&self.prefix), args).env("GIT_NO_LAZY_FETCH", "1")
    }

    /// The workspace's paths in the index, or in the one that is being committed, that `keep` accepts.
    pub fn tracked(&self, keep: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let git = self.git_in_workspace(&["ls-files", "-z"]);
        let listed = self.index_in_use().iter().fold(git, |git, file| git.index(file)).bytes()?;
        let listed = String::from_utf8_lossy(&listed);
        Ok(listed.split_terminator('\0').filter(|path| keep(path)).map(str::to_owned).collect())
    }

    /// Each of `paths` as `revision` holds it, read by one process.
    pub fn files_at(&self, revision: &str, paths: &[&str]) -> Result<Vec<Content>> {
        // A line break would end the request early; no such name is then found.
        let request = |path: &&str| format!("{revision}:{}\n", self.full(path).replace('\n', "\u{1}"));
        let git = self.git_in_workspace(&["cat-file", "--batch=%(objectsize)", "--buffer"]);
        let output = git.input(paths.iter().map(request).collect::<String>()).bytes()?;
        let mut rest = &output[..];
        let mut next = || {
            let (header, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
            rest = after;
            let size: usize = std::str::from_utf8(header).ok()?.trim_end().parse().ok()?;
            rest = after.get(size + 1..)?;
            Some(after[..size].to_vec())
        };
        Ok(paths.iter().map(|_| next()).collect())
    }

    /// The latest commit that changed the file at `path`.
    pub fn last_commit_of(&self, path: &str) -> Result<Option<String>> {
        let found =
            self.git_in_workspace(&["--literal-pathspecs", "rev-list", "-1", "HEAD", "--", path]).text()?;
        Ok(Some(found).filter(|commit| !commit.is_empty()))
    }

    /// Where a 1-based line of HEAD's version of a file comes from.
    pub fn line_origin(&self, path: &str, line: usize) -> Result<Option<LineOrigin>> {
        let lines = format!("-L{line},{line}");
        let git = self.git_in_workspace(&["blame", "--porcelain", "-w", "-M", &lines, "HEAD", "--", path]);
        let blamed = git.text()?;
        let field = |name: &str| blamed.lines().find_map(|line| line.strip_prefix(name));
        let at = field("author-time ").and_then(|time| Timestamp::from_second(time.parse().ok()?).ok());
        Ok(at.map(|at| LineOrigin { at, came_with_file: field("previous ").is_none() }))
    }

    /// The log of HEAD's own line of commits, `depth` deep at most. `--max-count` would count only
    /// those that are shown, and so search the whole history for them.
    fn recent_log(&self, depth: usize, args: &[&str]) -> Result<Git> {
        let range = match self.commit_of(&format!("HEAD~{depth}"))? {
            Some(end) => format!("{end}..HEAD"),
            None => "HEAD".to_owned(),
        };
        let log = [
            "log",
            "--first-parent",
            "-m",
            "--relative",
            "--no-renames",
            "--no-show-signature",
            "--no-color",
        ];
        Ok(self.git_in_workspace(&log).args(args).args([range.as_str(), "--"]))
    }

    /// The files that the latest `depth` commits deleted or renamed, newest first.
    pub fn deletions(&self, depth: usize) -> Result<Vec<Deletion>> {
        let log = self.recent_log(depth, &["--diff-filter=D", "--name-only", "-z", "--format=/%h"])?;
        // No path begins with a slash. The first after each commit begins with a line break.
        let (mut found, mut commit) = (Vec::new(), String::new());
        for field in log.fields()? {
            match field.strip_prefix('/') {
                Some(next) => next.clone_into(&mut commit),
                None => found.push(Deletion {
                    path: field.trim_start_matches('\n').to_owned(),
                    commit: commit.clone(),
                }),
            }
        }
        Ok(found)
    }

    /// The lines that the latest `depth` commits took out of files with these names, each with its commit.
    pub fn removed_lines(&self, depth: usize, names: &[&str]) -> Result<Vec<(String, String)>> {
        let log = self.recent_log(depth, &["-p", "-U0", "--no-ext-diff", "--no-textconv", "--format=/%h"])?;
        let patch = log.args(names.iter().map(|name| format!(":(literal){name}"))).text()?;
        let (mut found, mut commit) = (Vec::new(), "");
        for line in patch.lines() {
            commit = line.strip_prefix('/').unwrap_or(commit);
            found.extend(line.strip_prefix('-').map(|line| (line.to_owned(), commit.to_owned())));
        }
        Ok(found)
    }

    /// The old and new path of each file that was renamed between the `versions` that `git diff` takes.
    pub fn renames(&self, versions: &[&str]) -> Result<Vec<(String, String)>> {
        let git =
            self.git_in_workspace(&["diff", "--relative", "-M", "--diff-filter=R", "--name-status", "-z"]);
        let git = git.args(versions).args(["--"]);
        let fields = self.index_in_use().iter().fold(git, |git, file| git.index(file)).fields()?;
        Ok(fields.chunks_exact(3).map(|fields| (fields[1].clone(), fields[2].clone())).collect())
    }
}
