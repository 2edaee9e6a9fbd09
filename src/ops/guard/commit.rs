//! Judges what is staged, or what a branch brings.

use super::{Guards, HOW_TO_TRUST, breaches_in, run_checks};
use crate::check::{Finding, enforcement};
use crate::edge::env;
use crate::edge::git::{COMMITTING, Changed};
use crate::error::Result;
use crate::files::{self, Snapshot};
use crate::guard::Judge;
use crate::lesson::Checkpoint;
use crate::workspace::Stores;
use crate::workspace::guards::InForce;

/// By the guards of HEAD, so that a commit cannot lift the guard that it breaks.
pub fn staged(stores: &Stores, files: Vec<Changed>) -> Result<Vec<Finding>> {
    if env::var_os(COMMITTING).is_some() {
        return Ok(Vec::new());
    }
    let guards = Guards::load(stores)?;
    if !guards.in_force.rules.iter().any(|rule| rule.runs_at(Checkpoint::Commit)) {
        return Ok(Vec::new());
    }
    guards.at_commit(&stores.project.repo()?.staged_anew(files)?, false)
}

/// By the guards of `base`, for the same reason. Nothing is recorded, since CI judges a branch many times.
pub fn branch(stores: &Stores, base: &str, files: &[Changed], trusts_all: bool) -> Result<Vec<Finding>> {
    let tree = stores.project.repo()?.tree(Some(base))?;
    let project = crate::workspace::Workspace { dry_run: true, ..stores.project.clone() };
    let guards = Guards {
        stores: &Stores { project, fault: None, personal: None },
        in_force: InForce::of(&Snapshot::load(&tree)?, false),
        config: files::config(&tree).unwrap_or_default().into(),
    };
    guards.at_commit(files, trusts_all)
}

impl Guards<'_> {
    fn at_commit(&self, files: &[Changed], trusts_all: bool) -> Result<Vec<Finding>> {
        let (project, config) = (&self.stores.project, || self.config());
        let run = project.env.run(None);
        let breaches =
            breaches_in(project.repo()?, &mut Judge::new(self.at(Checkpoint::Commit), &config), files)?;
        self.record(run.as_deref(), self.at(Checkpoint::Commit), false);
        self.record(run.as_deref(), breaches.iter().map(|breach| breach.rule), true);
        let checks =
            run_checks(project, &self.in_force.rules, Checkpoint::Commit, run.as_deref(), trusts_all);
        let mut found: Vec<_> = breaches.iter().map(enforcement::breach).collect();
        found.extend(checks.failed.iter().chain(&checks.unproven).map(enforcement::failed_check));
        found.extend(
            checks.untrusted.iter().map(|(rule, script)| enforcement::untrusted(rule, script, HOW_TO_TRUST)),
        );
        Ok(found)
    }
}
