//! One version of the workspace's files, wherever it is read from: the disk, Git's index or a revision.

mod overlay;
mod rule_files;
mod snapshot;

pub use overlay::Overlay;
pub use rule_files::{RuleFile, rule_files};
pub use snapshot::{Damage, Snapshot, is_clutter};

use crate::config::routes::Routes;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::plan::diff::FileChange;
use crate::text::Content;

/// One version of the workspace's files. Paths are relative to the workspace, with `/`.
pub trait Source: Sync {
    /// A file's bytes, or `None` if there is no such file. Symlinks are followed, inside the workspace.
    fn read(&self, path: &str) -> Result<Content>;

    /// The files in and below `dir`, sorted.
    fn list(&self, dir: &str) -> Result<Vec<String>>;

    /// `path` with no symlink in it. One that leads out of the workspace is an error.
    fn resolve(&self, path: &str) -> Result<String>;

    /// Several files, which some sources read much faster together.
    fn read_many(&self, paths: &[String]) -> Vec<Result<Content>> {
        paths.iter().map(|path| self.read(path)).collect()
    }
}

pub fn config(source: &dyn Source) -> Result<Config> {
    let Some(bytes) = source.read(config::PATH)? else {
        return match source.read(".lessons/config.yml")? {
            Some(_) => {
                Err(Error::new(".lessons/config.yml is not read")
                    .hint(format!("rename it to {}", config::PATH)))
            }
            None => Ok(Config::default()),
        };
    };
    Config::parse(&bytes).map_err(|flaw| flaw.in_file(config::PATH))
}

/// The playbook files that exist.
pub fn playbooks(source: &dyn Source, routes: &Routes) -> Result<Vec<String>> {
    Ok(source.list(&routes.playbook.dir)?.into_iter().filter(|path| routes.is_playbook(path)).collect())
}

/// What `plan` does to the files of `source`, in the order of its edits. Files that it leaves as
/// they are do not appear.
pub fn preview(source: &dyn Source, plan: &Plan) -> Result<Vec<FileChange>> {
    let mut changes: Vec<FileChange> = Vec::new();
    let mut places = std::collections::HashMap::new();
    for edit in &plan.edits {
        let path = source.resolve(&edit.path)?;
        let place = *places.entry(path.clone()).or_insert(changes.len());
        if place == changes.len() {
            let before = source.read(&path)?;
            changes.push(FileChange { path, after: before.clone(), before });
        }
        changes[place].after = edit.apply(changes[place].after.as_deref())?;
    }
    changes.retain(|change| change.before != change.after);
    Ok(changes)
}

pub fn leaves_workspace(path: &str) -> Error {
    Error::new(format!("{path} leads out of the workspace through a symlink"))
        .hint("replace the link with the file itself, or point it at a file in the workspace")
}
