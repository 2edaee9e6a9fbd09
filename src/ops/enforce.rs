//! Runs the checks, and records what they proved.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::edge::check_script::Ran;
use crate::edge::{check_script, env};
use crate::error::{Error, Result};
use crate::lesson::{Id, Level, Record, Review, vocabulary};
use crate::lifecycle::proof::Proof;
use crate::lifecycle::{self, Outcome, Trial};
use crate::workspace::Workspace;

/// The most violations that are shown of one check.
const SHOWN: usize = 50;

vocabulary! {
    /// What a check showed. Exit 0 alone is `Unproven`.
    Finding { Pass = "pass", Fail = "fail", Unproven = "unproven" }
}

#[derive(Debug, Serialize)]
pub struct Enforced {
    pub dry_run: bool,
    pub checks: Vec<Check>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub id: Id,
    pub title: String,
    pub hook: Option<String>,
    pub result: Finding,
    pub checked: u64,
    /// The first of the violations.
    pub violations: Vec<String>,
    pub violations_omitted: usize,
    /// Why there was nothing to check. Such a pass records no outcome.
    pub skipped: Option<String>,
    /// Why it is unproven.
    pub reason: Option<String>,
    /// The end of what the hook printed, unless it passed.
    pub output: Vec<String>,
}

/// Lets hooks run the checks' scripts, as they are now, in this clone. Gives their paths.
pub fn trust(workspace: &Workspace, by: Option<&str>) -> Result<Vec<String>> {
    workspace.operator(by)?;
    let scripts: BTreeSet<_> =
        workspace.in_force()?.rules.into_iter().filter_map(|rule| rule.check).collect();
    scripts.into_iter().map(|script| workspace.trust(&script).map(|()| script)).collect()
}

pub fn run(workspace: &Workspace, run: Option<&str>) -> Result<Enforced> {
    if env::var_os(check_script::RUNNING).is_some_and(|root| root == workspace.disk.root) {
        return Err(Error::new(
            "a check's hook may not run `lessons enforce`, which would run that hook again",
        ));
    }
    let snapshot = workspace.snapshot()?;
    // A record that cannot be read may be a check, which must not seem to have passed.
    snapshot.require_whole()?;
    let is_due = |record: &&Record| {
        record.level == Level::Check && record.review() == Review::Approved && !lifecycle::is_retired(record)
    };
    let mut enforced = Enforced { dry_run: workspace.dry_run, checks: Vec::new(), warnings: Vec::new() };
    for record in snapshot.records.iter().filter(is_due) {
        let check = check(workspace, record);
        let result = match check.result {
            Finding::Pass if check.skipped.is_none() => Some(Trial::Pass),
            Finding::Fail => Some(Trial::Fail),
            _ => None,
        };
        // A read-only checkout must not turn a pass into a failure.
        if let Some(result) = result {
            let outcome = Outcome { guardrail: None, lesson: Some(record.id), result };
            let error = workspace.record(workspace.env.run(run), outcome).err();
            enforced
                .warnings
                .extend(error.map(|error| format!("no outcome of {} was recorded: {error}", record.id)));
        }
        enforced.checks.push(check);
    }
    Ok(enforced)
}

fn check(workspace: &Workspace, record: &Record) -> Check {
    let Ran { proof, output } = match &record.check_hook {
        Some(hook) => check_script::run(&workspace.disk, hook, workspace.config.lifecycle.check_seconds),
        None => {
            Ran { proof: Proof::Unproven("its record names no check_hook".to_owned()), output: Vec::new() }
        }
    };
    let passed = Check {
        id: record.id,
        title: record.title.clone(),
        hook: record.check_hook.clone(),
        result: Finding::Pass,
        checked: 0,
        violations: Vec::new(),
        violations_omitted: 0,
        skipped: None,
        reason: None,
        output: Vec::new(),
    };
    match proof {
        Proof::Pass { checked } => Check { checked, ..passed },
        Proof::Skipped(why) => Check { skipped: Some(why), ..passed },
        Proof::Unproven(why) => Check { result: Finding::Unproven, reason: Some(why), output, ..passed },
        Proof::Fail { checked, mut violations } => {
            let violations_omitted = violations.drain(SHOWN.min(violations.len())..).count();
            Check { result: Finding::Fail, checked, violations, violations_omitted, output, ..passed }
        }
    }
}

/// Runs a hook once, and refuses one that does not prove itself. Finding violations is proof enough.
pub fn require_proven(workspace: &Workspace, hook: &str) -> Result<()> {
    let Ran { proof, output } =
        check_script::run(&workspace.disk, hook, workspace.config.lifecycle.check_seconds);
    let Proof::Unproven(why) = proof else { return Ok(()) };
    let said = output.last().map(|line| format!("its last output was: {line}"));
    let error = said.into_iter().fold(Error::new(format!("{hook} is unproven: {why}")), Error::hint);
    Err(error
        .hint(r#"a hook writes {"checked": 12, "violations": []} to the file that $LESSONS_RESULT names"#))
}
