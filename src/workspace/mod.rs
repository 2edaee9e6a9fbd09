//! The folder that a command works in, and the way to everything in it.

pub mod assess;
mod committed;
pub mod decisions;
pub mod deferral;
pub mod due;
pub mod findings;
pub mod guards;
mod knowledge;
pub mod naming;
pub mod personal;
pub mod proposals;
pub mod references;
pub mod rules;

mod stores;
mod trust;
mod uncommitted;
pub mod verdicts;
mod writer;

use std::collections::BTreeSet;
use std::path::Path;

pub use knowledge::Knowledge;
pub use stores::Stores;
pub use writer::{Applied, Writer};

use crate::agents::{Agent, loading};
use crate::config::Config;
use crate::edge::env::Env;
use crate::edge::git::Repo;
use crate::edge::ledger::{Events, Spool};
use crate::edge::store::Disk;
use crate::edge::{ledger, store};
use crate::error::{Error, Result};
use crate::files;
use crate::files::{Snapshot, Source};
use crate::formats::size::Gauge;
use crate::lesson::{Event, Kind, Signature};
use crate::plan::message::Message;
use crate::text::wording;

#[derive(Clone)]
pub struct Workspace {
    pub env: Env,
    pub disk: Disk,
    pub repo: Option<Repo>,
    pub config: Config,
    /// Nothing at all is written: no file, no event and no cache.
    pub dry_run: bool,
    /// It is the user's own, beside every project's. Its lessons go into no rule file.
    pub is_personal: bool,
}

/// The person behind a decision.
#[derive(Clone, Debug)]
pub struct Operator {
    pub name: String,
    /// The agent that ran the command for them.
    pub agent: Option<&'static str>,
    pub at: jiff::Timestamp,
}

impl Operator {
    pub fn signature(&self) -> Signature<'_> {
        Signature { at: self.at, by: &self.name }
    }

    /// Records in a commit who decided, and through what.
    pub fn sign(&self, message: Message) -> Message {
        let message = message.trailer("Decided-by", &self.name);
        self.agent.into_iter().fold(message, |message, agent| message.trailer("Run-by", agent))
    }
}

impl Workspace {
    /// The nearest folder at or above `dir` that has `.lessons/`, else the Git root, else `dir`.
    pub fn locate(dir: &Path) -> Result<Disk> {
        let start = dunce::canonicalize(dir).map_err(|cause| Error::io("enter", dir.display(), cause))?;
        if !start.is_dir() {
            return Err(Error::new(format!("cannot enter {}: it is not a folder", dir.display())));
        }
        let marked = start.ancestors().find(|dir| dir.join(".lessons").is_dir()).map(Path::to_owned);
        Ok(Disk { root: marked.or_else(|| Some(Repo::around(&start)?.top)).unwrap_or(start) })
    }

    pub fn open(env: Env, dir: &Path) -> Result<Self> {
        let disk = Self::locate(dir)?;
        let config = files::config(&disk)?;
        Ok(Self::with_config(env, disk, config))
    }

    /// For commands that go on when the configuration is broken.
    pub fn with_config(env: Env, disk: Disk, config: Config) -> Self {
        let is_personal = personal::existing().is_some_and(|own| own.root == disk.root);
        Self { env, repo: Repo::around(&disk.root), disk, config, dry_run: false, is_personal }
    }

    pub fn repo(&self) -> Result<&Repo> {
        self.repo.as_ref().ok_or_else(|| {
            Error::new(format!(
                "{} is not in a Git repository, and every change is a commit",
                self.disk.root.display()
            ))
            .hint("run `git init` there, and commit the rule files")
        })
    }

    /// From the repository's root to the workspace.
    pub fn prefix(&self) -> &str {
        self.repo.as_ref().map_or("", |repo| &repo.prefix)
    }

    /// The records on disk.
    pub fn snapshot(&self) -> Result<Snapshot> {
        match &self.repo {
            Some(repo) => {
                store::cache::load(&self.disk, &repo.own_state().join("records.cache"), !self.dry_run)
            }
            None => Snapshot::load(&self.disk),
        }
    }

    pub fn spool(&self) -> Spool {
        Spool::new(&self.disk, self.repo.as_ref().map(Repo::shared_state))
    }

    /// Every event of a kind, filed or not.
    pub fn events<T: Kind>(&self) -> Result<Events<T>> {
        ledger::read(&self.disk, &self.spool())
    }

    /// Records that something happened now. `run` is as `Env::run` gives it.
    pub fn record<T: Kind>(&self, run: Option<String>, what: T) -> Result<Event<T>> {
        let event = ledger::event(self.env.now(), run, what);
        if !self.dry_run {
            self.spool().append(std::slice::from_ref(&event))?;
        }
        Ok(event)
    }

    /// Who is deciding: the name given, else Git's author. An agent's shell must give one.
    pub fn operator(&self, by: Option<&str>) -> Result<Operator> {
        let agent = self.env.agent();
        let name = match (by.map(wording::clean), agent) {
            (Some(name), _) if name.is_empty() => return Err(Error::usage("--by needs a name")),
            (Some(name), _) => wording::shorten(&name, 100),
            (None, Some(agent)) => {
                return Err(Error::new(format!(
                    "this is a person's decision, and the shell belongs to {agent}"
                ))
                .hint("if a person told you to do this, add --by with their name"));
            }
            (None, None) if self.dry_run => {
                self.repo().and_then(Repo::author).unwrap_or_else(|_| "you".to_owned())
            }
            (None, None) => wording::clean(&self.repo()?.author()?),
        };
        Ok(Operator { name, agent, at: self.env.now() })
    }

    /// The rule files of `source`, whether they exist or not: routes, targets and playbooks.
    pub fn rule_files(&self, source: &dyn Source, snapshot: &Snapshot) -> BTreeSet<String> {
        let mut paths = snapshot.targets(&self.config.routes);
        paths.extend(files::playbooks(source, &self.config.routes).unwrap_or_default());
        paths
    }

    /// The size of each file in `source` that agents load whole, against their caps.
    pub fn gauges(&self, source: &dyn Source, snapshot: &Snapshot) -> Vec<Gauge> {
        rules::gauges(self, source, snapshot)
    }

    /// The agents that have left a file of their own here.
    pub fn traced_agents(&self) -> Vec<Agent> {
        crate::agents::used(&|path| self.disk.root.join(path).exists())
    }

    /// The files that `agent` loads into every session.
    pub fn loaded_by(&self, agent: Agent, starts_at_root: bool) -> BTreeSet<String> {
        let is_turned_off = || agent.instructions(&self.disk) == ["AGENTS.md"] && self.lies_below_claude_md();
        if agent == Agent::Claude && is_turned_off() {
            return BTreeSet::new();
        }
        loading::loaded(&self.disk, agent, starts_at_root)
    }

    /// Whether a folder above the workspace has a file that keeps Claude Code from reading AGENTS.md.
    pub fn lies_below_claude_md(&self) -> bool {
        let mut above = self.disk.root.ancestors().skip(1);
        above.any(|dir| ["CLAUDE.md", "CLAUDE.local.md"].iter().any(|name| dir.join(name).is_file()))
    }
}
