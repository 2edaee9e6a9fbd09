//! Connects a workspace to an agent or another program, beside what is there, and reversibly.

pub mod agent;
pub mod connection;
pub mod git;
pub mod github;
mod hook_script;
pub mod imports;
pub mod settings;
mod team_mode;

use serde::Serialize;

use crate::edge::store::put;
use crate::error::{Error, Result};
use crate::files;
use crate::plan::Plan;
use crate::workspace::{Applied, Workspace};

/// What was written, or in a dry run would be. Nothing is committed: set-up is the user's to share.
#[derive(Debug, Default, Serialize)]
pub struct Installed {
    #[serde(flatten)]
    pub applied: Applied,
    /// What is left for the user to do.
    pub next: Vec<String>,
}

/// The warning about a file that is wholly ours, but that someone or another version has changed.
fn left_alone(path: &str, remove: bool) -> String {
    let then = if remove { "if nothing in it is yours" } else { "and run this again to renew it" };
    format!("{path} is not as this version writes it, and was left alone; delete it {then}")
}

/// Carries out `plan` in the workspace, unless this is a dry run. An edit that is refused stops
/// them all.
fn write(workspace: &Workspace, plan: &Plan) -> Result<Applied> {
    let (root, changes) = (&workspace.disk.root, files::preview(&workspace.disk, plan)?);
    for file in changes.iter().filter(|_| !workspace.dry_run) {
        let path = root.join(&file.path);
        put(&path, file.after.as_deref()).map_err(|cause| Error::io("write", &file.path, cause))?;
        // Only an empty folder can be removed.
        let folders = path.ancestors().skip(1).take_while(|folder| file.after.is_none() && folder != root);
        let _ = folders.into_iter().try_for_each(std::fs::remove_dir);
    }
    Ok(Applied { dry_run: workspace.dry_run, ..Applied::default() }.with_files(&changes, workspace.prefix()))
}
