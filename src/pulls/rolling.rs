//! The one pull request that carries all that is no proposal.
//!
//! Every clone adds to it, so each run starts from what the branch already holds.

use std::collections::{BTreeMap, BTreeSet};

use super::outlook::Outlook;
use super::site::Site;
use super::{Done, Report, Row, asked, body, name};
use crate::edge::forge::State;
use crate::edge::git::branch::{Draft, Put};
use crate::edge::ledger;
use crate::error::{Error, Result};
use crate::files;
use crate::files::{Overlay, Snapshot, Source};
use crate::formats::queue;
use crate::lesson::{Action, Change, Id, Record, Step};
use crate::plan::diff::FileChange;
use crate::plan::message::Message;
use crate::plan::{Plan, Role};
use crate::text::wording;
use crate::workspace::decisions;
use crate::workspace::{Workspace, proposals};

const TITLE: &str = "Bring the lessons up to date";

pub struct Rolling<'a> {
    site: &'a Site<'a>,
    /// The base with what the branch holds, and the records in that.
    pub files: Overlay<'a>,
    pub records: Snapshot,
    /// What the branch does to the base, by path in the repository.
    carried: BTreeMap<String, Put>,
    conflicts: bool,
}

impl<'a> Rolling<'a> {
    pub fn none(site: &'a Site<'a>) -> Self {
        let (files, records) = (Overlay::new(&site.files), site.records.clone());
        Self { site, files, records, carried: BTreeMap::new(), conflicts: false }
    }

    pub fn read(site: &'a Site<'a>) -> Result<Self> {
        let (mut rolling, branch) = (Self::none(site), name::rolling(site.folder()));
        let Some(tip) = site.tips.get(&branch) else { return Ok(rolling) };
        let queue = site.repo.full(&site.files.resolve(&site.workspace.config.queue)?);
        let was_merged = site.pulls.get(&branch).is_some_and(|pull| pull.state == State::Merged);
        for file in site.read(&branch, tip)?.files {
            let is_record = asked::id_at(&file.path, site.folder()).is_some();
            // Of two changes to a record, the base's was reviewed. Ours is worked out again if it is still due.
            let merged =
                file.merged().filter(|merged| !is_record || file.base == file.fork || *merged == file.base);
            match merged {
                Some(after) if after == file.base => {}
                Some(after) => {
                    let put = Put { path: file.path.clone(), before: file.base, after, mode: file.mode };
                    rolling.carried.insert(file.path, put);
                }
                None if is_record || file.path == queue || was_merged => rolling.conflicts = true,
                None => {
                    return Err(Error::new(format!(
                        "{branch} has an edit of {} that conflicts with {}",
                        file.path, site.base
                    ))
                    .hint(format!("merge {} into that branch, or undo the edit", site.base)));
                }
            }
        }
        rolling.files.apply(&body::in_workspace(site, rolling.carried.values()));
        if rolling.carried.keys().any(|path| asked::id_at(path, site.folder()).is_some()) {
            rolling.records = Snapshot::load(&rolling.files)?;
            rolling
                .records
                .require_whole()
                .map_err(|error| Error { message: format!("on {branch}, {error}"), ..error })?;
        }
        Ok(rolling)
    }

    /// Brings the branch into line with `outlook`. It leaves the records `under_review` as the base
    /// has them, so that it conflicts with no proposal.
    pub fn send(&self, outlook: &Outlook, under_review: &BTreeSet<Id>, report: &mut Report) -> Result<()> {
        let site = self.site;
        let records = self.wanted(outlook, under_review);
        let news = files::preview(&self.files, &self.plan(&records, report)?)?;
        let mut files = self.carried.clone();
        for FileChange { path, after, .. } in &news {
            let (before, path) = (site.files.read(path)?, site.repo.full(path));
            files.insert(path.clone(), Put { path, before, after: after.clone(), mode: None });
        }
        files.retain(|_, file| file.before != file.after);

        let branch = name::rolling(site.folder());
        let old_tip = site.tips.get(&branch);
        let mut row = Row { title: TITLE.to_owned(), ..Row::new(&branch, Done::Unchanged, None) };
        if files.is_empty() {
            let row = Row { action: Done::Deleted, ..row };
            return old_tip.map_or(Ok(()), |_| site.withdraw(row, "nothing is left to carry", report));
        }
        let drafts = drafts(site, files);
        let subjects: Vec<_> = drafts.iter().map(|draft| draft.message.subject()).collect();
        row.detail = Some(format!("{} commit{}", subjects.len(), wording::plural(subjects.len())));
        // Once merged, the old commits would show again in a new pull request.
        let was_merged = site.pulls.get(&branch).is_some_and(|pull| pull.state == State::Merged);
        let mut tip = old_tip.cloned();
        if !news.is_empty() || self.conflicts || was_merged {
            row.action = if old_tip.is_some() { Done::Updated } else { Done::Pushed };
            tip = site.push(&mut row, &site.commit, &drafts, report)?;
        }
        if let Some(tip) = tip {
            site.announce(row, &tip, TITLE, || body::rolling(site, &subjects), report);
        }
        Ok(())
    }

    fn wanted(&self, outlook: &Outlook, under_review: &BTreeSet<Id>) -> Snapshot {
        let versions = [&self.site.records, &self.records, &outlook.records];
        let ids: BTreeSet<_> = versions.iter().flat_map(|it| &it.records).map(|record| record.id).collect();
        let version = |id: Id| {
            // A record that joins another goes or stays with it.
            let home = outlook.records.get(id).map_or(id, |record| record.id);
            let is_in = |ids: &BTreeSet<Id>| ids.contains(&id) || ids.contains(&home);
            let [base, carried, newest] = versions;
            let from = match (is_in(under_review), is_in(&outlook.ahead)) {
                (true, _) => base,
                (false, true) => carried,
                (false, false) => newest,
            };
            from.get(id).filter(|record| record.id == id).cloned()
        };
        Snapshot { records: ids.into_iter().filter_map(version).collect(), damaged: Vec::new() }
    }

    fn plan(&self, records: &Snapshot, report: &mut Report) -> Result<Plan> {
        let Site { workspace, repo, .. } = self.site;
        let (config, changes) = (&workspace.config, changes(&self.records, records));
        let mut plan = Plan::default();
        plan.rule_lines(&changes, &config.routes);
        plan.records(&changes);
        for filing in ledger::unfiled(&self.files, &workspace.spool())? {
            plan.write(&filing.path, Role::Store, Some(filing.content));
        }
        let file = self.files.read(&config.queue)?;
        if file.is_none() && !repo.ignored(&[&config.queue])?.is_empty() {
            return Ok(plan);
        }
        let entries = match queue::entries(file.as_deref().unwrap_or_default()) {
            Ok(entries) => entries,
            Err(flaw) => {
                report.warn(format!(
                    "the queue is left as it is: {}",
                    flaw.in_file(&config.queue).in_one_line()
                ));
                return Ok(plan);
            }
        };
        let listed: BTreeSet<_> = entries.iter().filter_map(|entry| entry.id).collect();
        let earlier = if self.conflicts { &self.site.records } else { &self.records };
        let is_due =
            |it: &&Record| it.is_queued() && (!listed.contains(&it.id) || earlier.get(it.id) != Some(it));
        let put = |record: &Record| queue::Edit::Put {
            record: Box::new(record.clone()),
            day: workspace.env.today(),
        };
        let mut edits: Vec<_> = records.records.iter().filter(is_due).map(put).collect();
        let is_over = |id: &Id| match records.get(*id) {
            Some(record) => !record.is_queued(),
            None => self.records.get(*id).is_some(),
        };
        let over: Vec<_> = listed.into_iter().filter(is_over).collect();
        edits.extend((!over.is_empty()).then_some(queue::Edit::Drop(over)));
        if !edits.is_empty() {
            plan.queue(&config.queue, &config.routes, edits);
        }
        // Undoing all that the branch did to a new queue leaves a title that nobody needs.
        if self.site.files.read(&config.queue)?.is_none()
            && entries.iter().all(|entry| entry.id.is_some())
            && !records.records.iter().any(Record::is_queued)
        {
            plan.write(&config.queue, Role::Queue, None);
        }
        Ok(plan)
    }
}

/// The records that differ between two snapshots.
pub fn changes(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let mut pairs: BTreeMap<Id, [Option<&Record>; 2]> = BTreeMap::new();
    for (side, snapshot) in [old, new].into_iter().enumerate() {
        snapshot.records.iter().for_each(|record| pairs.entry(record.id).or_default()[side] = Some(record));
    }
    let differing = pairs.into_values().filter(|[before, after]| before != after);
    differing.map(|[before, after]| Change { before: before.cloned(), after: after.cloned() }).collect()
}

/// A commit for each record that changes, one for the new proposals, one for the events and one
/// for the views.
fn drafts(site: &Site<'_>, files: BTreeMap<String, Put>) -> Vec<Draft> {
    let (mut drafts, mut proposed, mut events, mut views) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let ledger = site.repo.full(&format!("{}/", ledger::DIR));
    for file in files.into_values() {
        if asked::id_at(&file.path, site.folder()).is_none() {
            if file.path.starts_with(&ledger) { &mut events } else { &mut views }.push(file);
            continue;
        }
        match (asked::record(&file.before), asked::record(&file.after)) {
            (None, Some(record)) if record.history().iter().all(|step| step.action == Action::Proposed) => {
                proposed.push((record, file));
            }
            (before, after) => {
                drafts.push(Draft { message: message(&Change { before, after }), files: vec![file] })
            }
        }
    }
    let (records, proposed): (Vec<_>, Vec<_>) = proposed.into_iter().unzip();
    let count: usize = events
        .iter()
        .flat_map(|file| &file.after)
        .map(|bytes| memchr::memchr_iter(b'\n', bytes).count())
        .sum();
    drafts.extend([
        Draft { files: proposed, message: proposals::message(&records) },
        Draft {
            files: events,
            message: Message::new(&format!("File {count} event{} in the ledger", wording::plural(count))),
        },
        Draft {
            files: views,
            message: Message::new("Bring the queue and the rule files into line with the records"),
        },
    ]);
    drafts.retain(|draft| !draft.files.is_empty());
    drafts
}

/// The message for a change of one record, from the steps that its history gains.
pub fn message(change: &Change) -> Message {
    let Some(record) = change.record() else { return Message::new(TITLE) };
    let is_new = |step: &&Step| change.before.as_ref().is_none_or(|before| !before.history().contains(step));
    let steps: Vec<_> = record.history().iter().filter(is_new).collect();
    let verb = match steps.last().map(|step| (step.action, step.state)) {
        _ if change.after.is_none() => "Remove merged lesson".to_owned(),
        Some((Action::Rejected | Action::Declined | Action::Merged, _)) => {
            return decisions::message(std::slice::from_ref(change));
        }
        Some((Action::Approved | Action::Retired, _)) => "Record who decided".to_owned(),
        Some((Action::Moved, state)) => format!("Move lesson to {state}"),
        Some((Action::Edited, _)) => "Edit lesson".to_owned(),
        Some((Action::Declared, _)) => "Declare lesson".to_owned(),
        Some((Action::Withdrawn, _)) => "Withdraw request on lesson".to_owned(),
        Some((Action::Proposed | Action::Requested | Action::Reopened, _)) => "Queue lesson".to_owned(),
        None => "Add evidence".to_owned(),
    };
    let lines = steps.iter().map(|step| {
        let by = step.by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
        format!("Now {}, {}{by}: {}", step.state, step.action, step.detail)
    });
    Message::new(&format!("{verb}: {}", record.title)).paragraph(lines).lesson(record.id)
}

/// How many of this clone's events neither the base nor the rolling branch held when last fetched.
pub fn unsent(workspace: &Workspace) -> Result<usize> {
    let (repo, spool) = (workspace.repo()?, workspace.spool());
    let count =
        |source: &dyn Source| Ok(ledger::unfiled(source, &spool)?.iter().map(|filing| filing.events).sum());
    let Ok(remote) = repo.remote(None) else { return count(&workspace.disk) };
    let base =
        repo.default_branch(workspace.config.branch.as_deref())?.map(|base| remote.tip(&base)).transpose()?;
    let mut files = repo.tree(base.flatten().as_deref())?;
    files.entries.extend(repo.tree(remote.tip(&name::rolling(&repo.prefix))?.as_deref())?.entries);
    count(&files)
}
