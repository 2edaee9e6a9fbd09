//! Judges what a run has changed, when the agent is about to end its turn.

use super::{BATCH, Guards, HOW_TO_TRUST, Ruling, file_change, run_checks};
use crate::edge::git::Repo;
use crate::error::Result;
use crate::files::Source;
use crate::guard::{Breach, Cause, Judge, wording};
use crate::lesson::{Checkpoint, Id};
use crate::packet::run::Baseline;

/// A breach in the work tree, with a name that it keeps for as long as nobody adds to it.
struct Standing<'r> {
    breach: Breach<'r>,
    key: String,
    count: usize,
}

impl Guards<'_> {
    pub fn judge_at_stop(&self) -> bool {
        self.at(Checkpoint::Stop).next().is_some()
    }

    /// How the work tree stands now. `None` where there is no commit.
    pub fn baseline(&self) -> Result<Option<Baseline>> {
        let repo = self.stores.project.repo.as_ref();
        let Some((repo, commit)) = repo.zip(repo.map(Repo::head_quickly).transpose()?.flatten()) else {
            return Ok(None);
        };
        let config = || self.config();
        let standing = self.standing(repo, &commit, &mut Judge::new(self.at(Checkpoint::Stop), &config))?;
        Ok(Some(Baseline { breaches: standing.into_iter().map(|it| (it.key, it.count)).collect(), commit }))
    }

    /// Without a `baseline` nothing is known to be the run's own work, so only checks run.
    pub fn at_stop(&self, baseline: Option<&Baseline>, run: Option<&str>) -> Result<Ruling> {
        let (project, config) = (&self.stores.project, || self.config());
        let (mut breaches, mut faults) = (Vec::new(), Vec::new());
        if let Some((repo, baseline)) = project.repo.as_ref().zip(baseline) {
            let standing =
                self.standing(repo, &baseline.commit, &mut Judge::new(self.at(Checkpoint::Stop), &config))?;
            let new = standing
                .into_iter()
                .filter(|it| baseline.breaches.get(&it.key).is_none_or(|count| *count < it.count));
            breaches.extend(new.map(|it| it.breach));
            faults.extend(self.record(run, self.at(Checkpoint::Stop), false));
            faults.extend(self.record(run, breaches.iter().map(|breach| breach.rule), true));
        }
        let checks = run_checks(project, &self.in_force.rules, Checkpoint::Stop, run, false);
        faults.extend(
            checks
                .unproven
                .iter()
                .map(|it| format!("the check of {} proved nothing: {}", it.rule.id, it.detail)),
        );
        faults.extend(
            checks.untrusted.iter().map(|(_, script)| format!("{script} was not run; {HOW_TO_TRUST}")),
        );
        let mut complaints: Vec<_> = breaches.iter().map(Into::into).chain(checks.failed).collect();
        complaints.sort_by_key(|complaint| complaint.rule.id);
        let (denial, reminder) = wording::messages(complaints, Checkpoint::Stop);
        Ok(Ruling { denial, reminder, faults })
    }

    fn standing<'r>(&self, repo: &Repo, commit: &str, judge: &mut Judge<'r>) -> Result<Vec<Standing<'r>>> {
        let changed = repo.changed_since(commit)?;
        let watched: Vec<_> = changed.iter().map(String::as_str).filter(|path| judge.watches(path)).collect();
        let mut standing = Vec::new();
        for batch in watched.chunks(BATCH) {
            for (path, old) in batch.iter().zip(repo.files_at(commit, batch)?) {
                let new = self.stores.project.disk.read(path).ok().flatten().unwrap_or_default();
                let change = file_change(path, &old.unwrap_or_default(), &new);
                standing.extend(judge.change(&change).into_iter().map(|breach| {
                    let (what, count) = match &breach.cause {
                        Cause::Text { pattern, count, .. } => (pattern, *count),
                        Cause::Path { .. } | Cause::Command { .. } => (&change.new, 1),
                    };
                    Standing {
                        key: Id::of_key(&format!("{} {path} {what}", breach.rule.id)).to_string(),
                        count,
                        breach,
                    }
                }));
            }
        }
        Ok(standing)
    }
}
