//! The heartbeat: makes every automatic step, and files the ledger.

use std::collections::HashSet;
use std::time::Duration;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::edge::ledger;
use crate::edge::ledger::Filing;
use crate::error::{Error, Result};
use crate::lesson::{Change, Id, Record, Request, State};
use crate::lifecycle::Step;
use crate::plan::diff::Diff;
use crate::plan::message::Message;
use crate::plan::{Plan, Role};
use crate::sync;
use crate::text::wording;
use crate::workspace::deferral::Deferral;
use crate::workspace::due::Weighed;
use crate::workspace::{Applied, Knowledge, Workspace, Writer, due};

/// Long enough for an operator's commit to end. Another heartbeat is not worth waiting for.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Default, Serialize)]
pub struct Maintained {
    pub dry_run: bool,
    /// Why nothing could be committed now.
    pub deferred: Option<Deferral>,
    pub steps: Vec<Made>,
    /// The open requests that no run in this clone has listed here before, whoever made them.
    pub new_requests: Vec<Touched>,
    /// The subjects of the steps that a deferral left for later.
    pub postponed: Vec<String>,
    /// Steps that were refused. The next run tries them again.
    pub failed: Vec<Error>,
    /// Events that went into the ledger.
    pub filed: usize,
    /// Events that stay in the spool, where they count all the same.
    pub unfiled: usize,
    /// `None` if it did not get so far.
    pub weighed: Option<Weighed>,
    pub warnings: Vec<String>,
}

/// One step that was committed, or in a dry run would be.
#[derive(Debug, Serialize)]
pub struct Made {
    pub commit: Option<String>,
    pub subject: String,
    /// The number of the transition's rule.
    pub rule: Option<u8>,
    pub lessons: Vec<Touched>,
    /// Empty for the ledger's files.
    pub diff: Diff,
}

/// A lesson after a step.
#[derive(Debug, Serialize)]
pub struct Touched {
    pub id: Id,
    pub title: String,
    pub state: State,
    pub request: Option<Request>,
    pub why: String,
}

impl Touched {
    fn of(record: &Record) -> Self {
        let why = record.history().last().map(|step| step.detail.to_string()).unwrap_or_default();
        Self {
            id: record.id,
            title: record.title.clone(),
            state: record.state(),
            request: record.request(),
            why,
        }
    }
}

pub fn run(workspace: &Workspace) -> Result<Maintained> {
    let mut done = Maintained { dry_run: workspace.dry_run, ..Maintained::default() };
    let Some(mut writer) = Writer::open_within(workspace, PATIENCE)? else {
        return Ok(Maintained { deferred: Some(Deferral::Busy), ..done });
    };
    done.warnings = writer.nothing().warnings;
    done.deferred = Deferral::of(workspace)?;
    // In mid-merge the records may hold conflict markers, and nothing can be read from them.
    if matches!(done.deferred, Some(Deferral::Unfinished(_))) {
        return Ok(done);
    }
    done.adopt(&mut writer)?;
    let knowledge = Knowledge::load(workspace, writer.files(), &writer.snapshot)?;
    done.warnings
        .extend(workspace.note_files(&|_| false).keep(&knowledge.notes).err().map(|it| it.in_one_line()));
    let due = due::steps(workspace, writer.files(), &writer.snapshot, &knowledge)?;
    done.warnings.extend(knowledge.warnings.iter().chain(&due.warnings).map(ToString::to_string));
    done.weighed = Some(due.weighed);

    let filings = ledger::unfiled(writer.files(), &workspace.spool())?;
    done.unfiled = filings.iter().map(|filing| filing.events).sum();
    if done.deferred.is_some() {
        done.postponed.extend(due.steps.iter().map(|step| step.message.subject().to_owned()));
    } else {
        // The evidence comes first and apart, so that reverting a step does not take it along.
        let changes_a_record = !(due.steps.is_empty() && done.steps.is_empty());
        if !filings.is_empty()
            && (changes_a_record || workspace.config.ledger.daily && !has_filed_today(workspace)?)
        {
            done.file(&mut writer, filings);
        }
        done.commit(&mut writer, due.steps);
        done.failed.dedup_by_key(|error| error.in_one_line());
    }
    match new_requests(workspace, &writer.snapshot.records) {
        Ok(requests) => done.new_requests = requests,
        Err(error) => done.warnings.push(error.in_one_line()),
    }
    done.warnings.extend(release(workspace).err().map(|error| error.in_one_line()));
    Ok(done)
}

impl Maintained {
    /// Handwritten queue entries come first, so that the notes do not propose them a second time.
    fn adopt(&mut self, writer: &mut Writer<'_>) -> Result<()> {
        writer.snapshot.require_whole()?;
        let Workspace { config, env, .. } = writer.workspace;
        let adopted = sync::adopt(writer.files(), config, &writer.snapshot, env.now(), env.today());
        let made = adopted.and_then(|adopted| {
            self.warnings.extend(adopted.left.iter().map(ToString::to_string));
            match (adopted.adoption_message(), &self.deferred) {
                _ if adopted.taken.is_empty() => {}
                (message, Some(_)) => self.postponed.push(message.subject().to_owned()),
                (message, None) => {
                    self.add(writer.apply(&adopted.plan, &adopted.changes, message)?, &adopted.changes, None);
                }
            }
            Ok(())
        });
        self.failed.extend(made.err());
        Ok(())
    }

    fn file(&mut self, writer: &mut Writer<'_>, filings: Vec<Filing>) {
        let subject = format!("File {} event{} in the ledger", self.unfiled, wording::plural(self.unfiled));
        let counts = filings.iter().map(|filing| format!("- {} in {}", filing.events, filing.path));
        let message = Message::new(&subject).paragraph(counts);
        let mut plan = Plan::default();
        filings.into_iter().for_each(|filing| plan.write(&filing.path, Role::Store, Some(filing.content)));
        match writer.apply(&plan, &[], message) {
            Ok(applied) => {
                self.filed = std::mem::take(&mut self.unfiled);
                self.add(Applied { diff: Diff::default(), ..applied }, &[], None);
            }
            Err(error) => self.failed.push(error),
        }
    }

    /// A step that is refused, as for a hand edit of its record, holds up only its own lessons.
    fn commit(&mut self, writer: &mut Writer<'_>, steps: Vec<Step>) {
        let mut stuck = HashSet::new();
        for Step { changes, message, rule } in steps {
            let ids = || changes.iter().filter_map(Change::record).map(|record| record.id);
            if writer.should_stop() || ids().any(|id| stuck.contains(&id)) {
                continue;
            }
            match writer.change(&changes, message) {
                Ok(applied) => self.add(applied, &changes, rule),
                Err(error) => {
                    stuck.extend(ids());
                    self.failed.push(error);
                }
            }
        }
    }

    fn add(&mut self, applied: Applied, changes: &[Change], rule: Option<u8>) {
        let Applied { commit, subject, diff, warnings, .. } = applied;
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        let lessons = changes.iter().filter_map(|change| change.after.as_ref()).map(Touched::of).collect();
        self.steps.extend(subject.map(|subject| Made { commit, subject, rule, lessons, diff }));
    }
}

/// A request, by its lesson and the time at which it was made.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Announcement {
    lesson: Id,
    asked: Option<jiff::Timestamp>,
}

/// A request that waits for a month is announced again.
fn new_requests(workspace: &Workspace, records: &[Record]) -> Result<Vec<Touched>> {
    const LOG: &str = "heartbeat/announced.jsonl";
    /// The first release kept them as the log of a run with this name.
    const EARLIER_LOG: &str = "\0heartbeat";
    const KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
    let (spool, mut new) = (workspace.spool(), Vec::new());
    let mut earlier = ledger::log::read::<Announcement>(&spool, LOG)?.events;
    earlier.retain(|event| workspace.env.now().duration_since(event.at) < KEPT);
    earlier.extend(ledger::runs::read(&spool, EARLIER_LOG)?.events);
    let earlier: HashSet<_> = earlier.into_iter().map(|event| event.what).collect();
    for record in records.iter().filter(|record| record.request().is_some()) {
        let announcement = Announcement { lesson: record.id, asked: record.asked().map(|step| step.at) };
        if !earlier.contains(&announcement) {
            new.push(Touched::of(record));
            if !workspace.dry_run {
                ledger::log::append(&spool, LOG, ledger::event(workspace.env.now(), None, announcement))?;
            }
        }
    }
    Ok(new)
}

/// The history tells, so that all clones of a team share the one filing a day.
fn has_filed_today(workspace: &Workspace) -> Result<bool> {
    let last = workspace.repo()?.last_change(ledger::DIR)?;
    Ok(last.is_some_and(|at| workspace.env.day_of(at) == workspace.env.today()))
}

/// Empties the spool of what the default branch now holds, also by way of a pull request.
fn release(workspace: &Workspace) -> Result<()> {
    let (repo, spool) = (workspace.repo()?, workspace.spool());
    if workspace.dry_run || spool.kinds().is_empty() {
        return Ok(());
    }
    spool.drain();
    let Some(branch) = repo.default_branch(workspace.config.branch.as_deref())? else { return Ok(()) };
    ledger::release(&repo.tree(repo.commit_of(&format!("refs/heads/{branch}"))?.as_deref())?, &spool)
}
