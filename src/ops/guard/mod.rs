//! Holds an agent's acts against the guards and checks in force, and records what came of it.

pub mod commit;
pub mod stop;
pub mod tool;
pub mod trial;

use std::cell::OnceCell;

use crate::config::Config;
use crate::edge::check_script;
use crate::edge::git::{Changed, Repo};
use crate::edge::{env, ledger};
use crate::error::Result;
use crate::guard::wording::Complaint;
use crate::guard::{Breach, FileChange, Judge, Rule};
use crate::lesson::{Checkpoint, Id};
use crate::lifecycle::proof::Proof;
use crate::lifecycle::{Guarded, Outcome, Trial};
use crate::text::decode;
use crate::workspace::guards::InForce;
use crate::workspace::{Stores, Workspace};

/// How many files are held in memory at once.
const BATCH: usize = 200;

/// What a hook has to say.
#[derive(Debug, Default)]
pub struct Ruling {
    pub denial: Option<String>,
    pub reminder: Option<String>,
    /// What went wrong on our side. None of it stops the agent.
    pub faults: Vec<String>,
}

/// The project's guards, and then the person's own.
pub struct Guards<'a> {
    stores: &'a Stores,
    in_force: InForce,
    config: OnceCell<Config>,
}

impl<'a> Guards<'a> {
    pub fn load(stores: &'a Stores) -> Result<Self> {
        let mut in_force = stores.project.in_force()?;
        if let Some(own) = stores.personal.as_ref().map(Workspace::in_force).transpose()? {
            in_force.rules.extend(own.rules);
            in_force.paths.extend(own.paths);
            in_force.damaged.extend(own.damaged);
        }
        Ok(Self { stores, in_force, config: OnceCell::new() })
    }

    fn at(&self, checkpoint: Checkpoint) -> impl Iterator<Item = &Rule> {
        self.in_force.rules.iter().filter(move |rule| rule.guards_at(checkpoint))
    }

    fn config(&self) -> &Config {
        self.config.get_or_init(|| self.stores.project.committed_config())
    }

    /// Records, once for each run, that `rules` watched or fired. Each store hears only of its own.
    fn record<'r>(
        &self,
        run: Option<&str>,
        rules: impl IntoIterator<Item = &'r Rule>,
        fired: bool,
    ) -> Vec<String> {
        let rules: Vec<_> = rules.into_iter().collect();
        let record = |workspace: &Workspace| {
            let mut lessons: Vec<Id> =
                rules.iter().filter(|it| it.is_personal == workspace.is_personal).map(|it| it.id).collect();
            lessons.sort_unstable();
            lessons.dedup();
            let key =
                |run| lessons.iter().fold(format!("guards {fired} {run} "), |key, id| key + id.digits());
            let is_news = !lessons.is_empty()
                && !workspace.dry_run
                && run.map_or(fired, |run| ledger::runs::mark(&workspace.spool(), &key(run)));
            let error = is_news
                .then(|| workspace.record(run.map(str::to_owned), Guarded { lessons, fired }))?
                .err()?;
            Some(format!("what the guards saw was not recorded: {}", error.in_one_line()))
        };
        [&self.stores.project].into_iter().chain(&self.stores.personal).filter_map(record).collect()
    }
}

/// What the change of `files` between two of Git's versions breaks.
fn breaches_in<'r>(repo: &Repo, judge: &mut Judge<'r>, files: &[Changed]) -> Result<Vec<Breach<'r>>> {
    let watched: Vec<_> = files.iter().filter(|file| judge.watches(&file.path)).collect();
    let mut breaches = Vec::new();
    for batch in watched.chunks(BATCH) {
        for (file, [old, new]) in batch.iter().zip(repo.both_versions(batch, files)?) {
            breaches.extend(judge.change(&file_change(&file.path, &old, &new)));
        }
    }
    Ok(breaches)
}

fn file_change(path: &str, old: &[u8], new: &[u8]) -> FileChange {
    FileChange { path: path.to_owned(), old: decode(old).into_owned(), new: decode(new).into_owned() }
}

/// What the checks that are due at one checkpoint came to.
#[derive(Default)]
struct CheckResults<'r> {
    failed: Vec<Complaint<'r>>,
    /// Those that proved nothing, each with the cause.
    unproven: Vec<Complaint<'r>>,
    untrusted: Vec<(&'r Rule, &'r str)>,
}

fn run_checks<'r>(
    workspace: &Workspace,
    rules: &'r [Rule],
    checkpoint: Checkpoint,
    run: Option<&str>,
    trusts_all: bool,
) -> CheckResults<'r> {
    let mut results = CheckResults::default();
    // A script that commits, or starts an agent, would otherwise run itself again.
    if env::var_os(check_script::RUNNING).is_some() {
        return results;
    }
    for (rule, script) in rules.iter().filter_map(|rule| Some((rule, rule.check_at(checkpoint)?))) {
        if !trusts_all && !workspace.trusts(script) {
            results.untrusted.push((rule, script));
            continue;
        }
        let complaint = |detail| Complaint { rule, detail: format!("{script}: {detail}"), is_check: true };
        let result = match check_script::run(
            &workspace.disk,
            script,
            workspace.config.lifecycle.check_seconds,
        )
        .proof
        {
            Proof::Pass { .. } => Some(Trial::Pass),
            Proof::Fail { violations, .. } => {
                results.failed.extend(violations.into_iter().map(complaint));
                Some(Trial::Fail)
            }
            Proof::Unproven(why) => {
                results.unproven.push(complaint(why));
                None
            }
            Proof::Skipped(_) => None,
        };
        // A read-only checkout must not turn a pass into a failure.
        let _ = result.map(|result| {
            workspace
                .record(run.map(str::to_owned), Outcome { guardrail: None, lesson: Some(rule.id), result })
        });
    }
    results
}

/// What to tell of a script that was not run.
const HOW_TO_TRUST: &str = "a person who has read it can run `lessons enforce --trust`";
