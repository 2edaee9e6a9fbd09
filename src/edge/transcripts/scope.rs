//! Which folders of this machine belong to a workspace.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::edge::git::Repo;

pub struct Scope {
    /// The workspace's root in each work tree, the main one first.
    roots: Vec<PathBuf>,
    /// Thousands of sessions share a few folders.
    answers: Mutex<FxHashMap<PathBuf, Option<PathBuf>>>,
}

impl Scope {
    pub fn of(root: &Path) -> Self {
        let root = dunce::simplified(root);
        let mut roots = Repo::around(root).map_or(Vec::new(), |repo| roots_in(&repo));
        if !roots.iter().any(|known| known == root) {
            roots.push(root.to_owned());
        }
        Self { roots, answers: Mutex::default() }
    }

    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    pub fn main_root(&self) -> &Path {
        &self.roots[0]
    }

    /// The root that `folder` lies in, spelled as `folder` spells it. `None` outside the workspace, and
    /// inside another repository or workspace that lies within it.
    pub fn root_of(&self, folder: &Path) -> Option<PathBuf> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if !answers.contains_key(folder) {
            answers.insert(folder.to_owned(), self.look_up(folder));
        }
        answers[folder].clone()
    }

    fn look_up(&self, folder: &Path) -> Option<PathBuf> {
        for above in folder.ancestors().filter(|above| above.is_absolute()) {
            // The folder may be gone by now.
            let real = dunce::canonicalize(above).unwrap_or_else(|_| above.to_owned());
            if self.roots.contains(&real) {
                return Some(above.to_owned());
            }
            if real.join(".git").exists() || real.join(".lessons").exists() {
                return None;
            }
        }
        None
    }
}

/// Git keeps the path of each linked work tree's `.git` in `worktrees/*/gitdir`, until it is pruned.
fn roots_in(repo: &Repo) -> Vec<PathBuf> {
    let entries = fs::read_dir(repo.common_dir.join("worktrees")).into_iter().flatten().flatten();
    let mut linked: Vec<_> = entries
        .filter_map(|entry| {
            Some(entry.path().join(fs::read_to_string(entry.path().join("gitdir")).ok()?.trim_end()))
        })
        .collect();
    linked.sort_unstable();
    let main = repo.common_dir.ends_with(".git").then(|| repo.common_dir.clone());
    let roots = main.into_iter().chain(linked).filter_map(|dot_git| {
        let root: PathBuf = dot_git.parent()?.join(&repo.prefix).components().collect();
        Some(dunce::canonicalize(&root).unwrap_or(root))
    });
    roots.collect()
}
