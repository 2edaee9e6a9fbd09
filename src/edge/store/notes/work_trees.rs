//! Notes that Git ignores are not copied into a new work tree, and go when it is removed. So all work
//! trees of a repository read each other's, and write to the main one's.

use std::fs;
use std::path::{Path, PathBuf};

use crate::edge::git::Repo;

/// The folder under which to write `path`: the workspace in the main work tree if Git ignores the
/// file both here and there, else `root`.
pub fn home(root: &Path, repo: Option<&Repo>, path: &str) -> PathBuf {
    let ignores = |repo: &Repo| repo.ignored(&[path]).is_ok_and(|ignored| !ignored.is_empty());
    let shared = repo
        .filter(|repo| repo.git_dir != repo.common_dir && ignores(repo))
        .and_then(|repo| workspace_in(repo.common_dir.parent()?, repo).filter(|(_, main)| ignores(main)));
    shared.map_or_else(|| root.to_owned(), |(root, _)| root)
}

/// This workspace in each other work tree, the main one first. It starts no process.
pub fn others(repo: &Repo) -> Vec<(PathBuf, Repo)> {
    let listed = fs::read_dir(repo.common_dir.join("worktrees")).into_iter().flatten().flatten();
    let mut linked: Vec<_> = listed
        .filter_map(|entry| {
            let dot_git = fs::read_to_string(entry.path().join("gitdir")).ok()?;
            Some(entry.path().join(dot_git.trim_end()).parent()?.to_owned())
        })
        .collect();
    linked.sort();
    let tops = repo.common_dir.parent().into_iter().chain(linked.iter().map(PathBuf::as_path));
    tops.filter_map(|top| workspace_in(top, repo)).collect()
}

/// `None` unless `top` is another work tree of `repo`. A bare repository's parent folder is none.
fn workspace_in(top: &Path, repo: &Repo) -> Option<(PathBuf, Repo)> {
    let root = dunce::canonicalize(top.join(&repo.prefix)).ok()?;
    let other = Repo::around(&root)?;
    (other.common_dir == repo.common_dir && other.git_dir != repo.git_dir && other.prefix == repo.prefix)
        .then_some((root, other))
}
