//! What every command is given, and the arguments that several share.

use std::path::PathBuf;

use serde::Serialize;

use super::Console;
use crate::edge::env::Env;
use crate::edge::store::Disk;
use crate::error::Result;
use crate::workspace::{Stores, Workspace, personal};

pub struct Context<'a> {
    /// From `-C`.
    pub dir: PathBuf,
    pub json: bool,
    /// From `-g`.
    pub is_global: bool,
    pub console: Console<'a>,
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Done,
    /// It found problems, and has said what they are.
    Problems,
}

// No doc comments on these two: clap would take them for the help of each command that has them.
#[derive(clap::Args, Clone, Copy)]
pub struct DryRun {
    /// Show what would happen, and change nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
}

#[derive(clap::Args)]
pub struct By {
    /// The person who decided; needed in an agent's shell [default: Git's user.name]
    #[arg(long, value_name = "NAME")]
    pub by: Option<String>,
}

impl Context<'_> {
    /// The workspace, for a command that only reads.
    pub fn workspace(&self) -> Result<Workspace> {
        self.open(false)
    }

    /// The workspace, for a command that writes.
    pub fn workspace_for(&self, mode: DryRun) -> Result<Workspace> {
        Ok(Workspace { dry_run: mode.dry_run, ..self.open(!mode.dry_run)? })
    }

    fn open(&self, to_write: bool) -> Result<Workspace> {
        let env = Env::capture()?;
        if self.is_global { personal::open(env, to_write) } else { Workspace::open(env, &self.dir) }
    }

    /// The workspace and the user's own, for a command that goes on when the configuration is broken.
    pub fn stores(&self, dry_run: bool) -> Result<Stores> {
        match personal::dir().filter(|_| self.is_global) {
            Some(dir) => {
                Ok(Stores::at(Env::capture()?, personal::existing().unwrap_or(Disk { root: dir }), dry_run))
            }
            None => Stores::open(Env::capture()?, &self.dir, dry_run),
        }
    }

    /// Prints one value: as JSON if that was asked for, else as `text` words it.
    pub fn emit<T: Serialize>(&mut self, value: &T, text: impl FnOnce(&mut Console<'_>, &T)) -> Result<Exit> {
        if self.json {
            self.console.json(value);
        } else {
            text(&mut self.console, value);
        }
        Ok(Exit::Done)
    }
}
