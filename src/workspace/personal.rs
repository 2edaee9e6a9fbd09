//! A person's own workspace, beside every project's.

use std::fs;
use std::path::PathBuf;

use super::Workspace;
use crate::config;
use crate::edge::env::{self, Env};
use crate::edge::git::Repo;
use crate::edge::store::Disk;
use crate::error::{Error, Result};
use crate::files;
use crate::plan::message::Message;
use crate::plan::{Plan, Role};

const CONFIG: &str = "# Settings of your own lessons, which join those of every project on this machine.\n";

/// `LESSONS_HOME`, else a folder among the user's data. It need not exist.
pub fn dir() -> Option<PathBuf> {
    let (variable, usual) = match () {
        () if cfg!(windows) => ("LOCALAPPDATA", "AppData/Local"),
        () if cfg!(target_os = "macos") => ("XDG_DATA_HOME", "Library/Application Support"),
        () => ("XDG_DATA_HOME", ".local/share"),
    };
    let named = env::var_os("LESSONS_HOME").and_then(|dir| std::path::absolute(dir).ok());
    named.or_else(|| Some(env::user_folder(Some(variable), usual)?.join("lessons")))
}

/// Its folder, if the user has begun to use it.
pub fn existing() -> Option<Disk> {
    let dir = dir().filter(|dir| dir.join(".lessons").is_dir())?;
    Some(Disk { root: dunce::canonicalize(dir).ok()? })
}

/// One that is not there yet is empty. With `to_write` it is made, as a Git repository.
pub fn open(env: Env, to_write: bool) -> Result<Workspace> {
    let dir = dir().ok_or_else(|| Error::new("your home folder is not known").hint("set LESSONS_HOME"))?;
    if to_write && !dir.join(".git").exists() {
        fs::create_dir_all(&dir).map_err(|cause| Error::io("make", dir.display(), cause))?;
        Repo::create(&dir)?;
    }
    let disk = Disk { root: dunce::canonicalize(&dir).unwrap_or(dir) };
    let workspace = with_config(env, files::config(&disk)?, disk);
    if to_write && !workspace.disk.is_set_up() {
        let mut plan = Plan::default();
        plan.write(config::PATH, Role::Setup, Some(CONFIG.into()));
        super::Writer::open(&workspace)?.apply(&plan, &[], Message::new("Set up personal lessons"))?;
    }
    Ok(workspace)
}

pub(super) fn with_config(env: Env, config: config::Config, disk: Disk) -> Workspace {
    let workspace = Workspace::with_config(env, disk, config);
    // The home folder may be a repository too, and is not ours to commit in.
    let repo = workspace.repo.filter(|repo| repo.prefix.is_empty());
    Workspace { repo, is_personal: true, ..workspace }
}
