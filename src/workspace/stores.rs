//! The two places that an agent's lessons come from, opened whatever the state of their configuration.

use std::path::Path;

use super::{Workspace, personal};
use crate::edge::env::Env;
use crate::edge::store::Disk;
use crate::error::Result;
use crate::files;

pub struct Stores {
    pub project: Workspace,
    /// Why the defaults stand in for the project's configuration.
    pub fault: Option<String>,
    /// The user's own, if they have one and it is not the project itself.
    pub personal: Option<Workspace>,
}

impl Stores {
    pub fn open(env: Env, dir: &Path, dry_run: bool) -> Result<Self> {
        Ok(Self::at(env, Workspace::locate(dir)?, dry_run))
    }

    pub fn at(env: Env, disk: Disk, dry_run: bool) -> Self {
        let config = files::config(&disk);
        let fault = config.as_ref().err().map(|error| error.in_one_line());
        let own = personal::existing().filter(|own| own.root != disk.root);
        // A packet is made by the project's settings alone.
        let personal = own.map(|own| personal::with_config(env.clone(), Default::default(), own));
        Self {
            project: Workspace { dry_run, ..Workspace::with_config(env, disk, config.unwrap_or_default()) },
            fault,
            personal: personal.map(|personal| Workspace { dry_run, ..personal }),
        }
    }
}
