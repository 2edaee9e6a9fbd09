//! Makes a folder a workspace, and teaches its agents to write lessons down.

use std::path::Path;

use crate::config::{self, Config};
use crate::edge::store::{Disk, put};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::{teach, templates};
use crate::plan::message::Message;
use crate::plan::{Plan, Role};
use crate::workspace::{Applied, Workspace, Writer};

/// The workspace that `init` in `dir` means. A subfolder with notes or a rule file of its own is an
/// agent's home, unless a workspace above it is already set up.
pub fn choose(found: Workspace, dir: &Path, here: bool) -> Workspace {
    let (root, defaults) =
        (dunce::canonicalize(dir).unwrap_or_else(|_| found.disk.root.clone()), Config::default());
    let is_a_home = !found.disk.is_set_up()
        && [&defaults.notes.dir, &defaults.routes.rule.file].iter().any(|name| root.join(name).exists());
    if root == found.disk.root || !(here || is_a_home) {
        return found;
    }
    Workspace { dry_run: found.dry_run, ..Workspace::with_config(found.env, Disk { root }, defaults) }
}

pub fn run(workspace: &Workspace) -> Result<Applied> {
    let mut plan = Plan::default();
    let notes_dir = workspace.config.notes.dir.clone();
    plan.edit(config::PATH, Role::Setup, |file| {
        Ok(Some(file.unwrap_or(templates::CONFIG.as_bytes()).to_vec()))
    });
    plan.edit(&workspace.config.routes.rule.file, Role::Setup, move |file| {
        teach::add(file, &notes_dir).map(Some)
    });
    if workspace.repo.is_none() {
        return without_git(workspace, &plan);
    }
    let why = "Agents are taught to write a lesson down when they are corrected.".to_owned();
    Writer::open(workspace)?.apply(&plan, &[], Message::new("Set up lessons").paragraph([why]))
}

/// Notes can be taken and read before there is a repository.
fn without_git(workspace: &Workspace, plan: &Plan) -> Result<Applied> {
    let changes = files::preview(&workspace.disk, plan)?;
    for file in changes.iter().filter(|_| !workspace.dry_run) {
        put(&workspace.disk.root.join(&file.path), file.after.as_deref())
            .map_err(|cause| Error::io("write", &file.path, cause))?;
    }
    let warning =
        "this is not a Git repository, so nothing is committed; run `git init` before `lessons propose`";
    Ok(Applied { dry_run: workspace.dry_run, warnings: vec![warning.to_owned()], ..Applied::default() }
        .with_files(&changes, ""))
}
