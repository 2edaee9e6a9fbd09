//! The guards and checks of the last commit. A hook asks for them before every tool call.

use std::collections::BTreeSet;

use super::Workspace;
use crate::config::Config;
use crate::edge::store::sealed;
use crate::error::Result;
use crate::files::{self, Snapshot};
use crate::guard::Rule;
use crate::lesson::Warning;

#[derive(Default)]
pub struct InForce {
    pub rules: Vec<Rule>,
    /// The `paths` of all lessons that may reach an agent.
    pub paths: Vec<String>,
    /// Records that cannot be read, any of which may be a guard.
    pub damaged: Vec<Warning>,
}

impl InForce {
    pub fn of(snapshot: &Snapshot, is_personal: bool) -> Self {
        let rules = snapshot.records.iter().filter(|record| Rule::is_in_force(record));
        let live = snapshot.records.iter().filter(|record| record.is_live());
        Self {
            rules: rules.map(|record| Rule::of(record, is_personal)).collect(),
            paths: live
                .flat_map(|record| &record.paths)
                .cloned()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            damaged: if snapshot.require_whole().is_ok() { Vec::new() } else { snapshot.warnings() },
        }
    }
}

impl Workspace {
    /// Starts Git and reads records only once a commit has changed them.
    pub fn in_force(&self) -> Result<InForce> {
        if !self.disk.is_set_up() {
            return Ok(InForce::default());
        }
        let Some(repo) = &self.repo else { return Ok(InForce::of(&self.committed()?, self.is_personal)) };
        let (version, cache) = (
            repo.head_quickly()?.and_then(|head| repo.records_version(&head)),
            repo.own_state().join("guards.cache"),
        );
        if let Some(((known, paths), rules)) = sealed::read::<(Option<String>, Vec<String>), Rule>(&cache)
            && known == version
        {
            return Ok(InForce { rules, paths, damaged: Vec::new() });
        }
        let found = InForce::of(&self.committed()?, self.is_personal);
        if found.damaged.is_empty() && !self.dry_run {
            sealed::write(&cache, &(&version, &found.paths), &found.rules);
        }
        Ok(found)
    }

    /// It says which files are ours, and so beyond every guard. An uncommitted edit must not widen that.
    pub fn committed_config(&self) -> Config {
        let Some(repo) = &self.repo else { return self.config.clone() };
        let read = || files::config(&repo.tree_below(&repo.head().ok()??, crate::config::PATH).ok()?).ok();
        read().unwrap_or_default()
    }
}
