//! The records as they would be if all that is known now were written down.

use std::collections::BTreeSet;

use super::answer;
use super::name::Name;
use super::rolling::Rolling;
use super::site::{Sent, Site};
use super::{Report, rebuild};
use crate::edge::forge::State;
use crate::error::Result;
use crate::files::{Snapshot, Source};
use crate::lesson::{Action, Change, Id, Record, Request, Signature};
use crate::sync;
use crate::workspace::{Knowledge, due};

pub struct Outlook {
    pub records: Snapshot,
    /// Lessons on which this clone has commits that are no request. Those are for their author to push.
    pub ahead: BTreeSet<Id>,
    pub knowledge: Knowledge,
}

impl Outlook {
    pub fn new(
        site: &Site<'_>,
        sent: &[Sent<'_>],
        rolling: &Rolling<'_>,
        report: &mut Report,
    ) -> Result<Self> {
        let (workspace, files) = (site.workspace, &rolling.files);
        let mut records = rolling.records.clone();
        let own = workspace.snapshot_or_missing()?;
        own.require_whole()?;
        let ahead = add_own(site, &mut records, &own);
        if site.carries_all() {
            for id in &ahead {
                report.warn(format!(
                    "{id} was changed in this clone: push that commit on a branch, as a pull request of your own"
                ));
            }
        }
        for sent in sent {
            let opened = sent.asked.as_ref().and_then(|asked| seeded(&records, sent.name, asked));
            set(&mut records, opened);
        }
        hear(site, sent, &mut records);
        take_rewordings(site, files, &mut records, |record| !ahead.contains(&record.id));
        let knowledge = Knowledge::load(workspace, files, &records)?;
        advance(site, files, &knowledge, &mut records, report)?;
        // A closure whose branch could not be read has only now a record to answer.
        hear(site, sent, &mut records);
        Ok(Self { records, ahead, knowledge })
    }
}

/// Makes the steps that `maintain` would, and adds this clone's sightings to the open proposals.
fn advance(
    site: &Site<'_>,
    files: &dyn Source,
    knowledge: &Knowledge,
    records: &mut Snapshot,
    report: &mut Report,
) -> Result<()> {
    let evidence: Vec<_> = knowledge
        .survey(&records.records)
        .candidates
        .iter()
        .filter_map(|candidate| {
            let record = records.get(candidate.id).filter(|it| it.request() == Some(Request::Promote))?;
            let mut after = record.clone();
            (after.gather_evidence(&crate::recurrence::refresh(record, candidate)) > 0)
                .then(|| Change::update(record, after))
        })
        .collect();
    records.apply(&evidence);
    let due = due::steps(site.workspace, files, records, knowledge)?;
    knowledge.warnings.iter().chain(&due.warnings).for_each(|warning| report.warn(warning.to_string()));
    let proposes = |change: &Change| {
        change.before.is_none() && change.after.as_ref().is_some_and(|it| it.request().is_some())
    };
    // With `review: local`, every other step is for `maintain` to commit.
    let steps = due.steps.iter().filter(|step| site.carries_all() || step.changes.iter().all(proposes));
    steps.for_each(|step| records.apply(&step.changes));
    Ok(())
}

/// Adds the records that are further on in this clone than on the remote, and gives those that no
/// branch of ours may carry.
fn add_own(site: &Site<'_>, records: &mut Snapshot, own: &Snapshot) -> BTreeSet<Id> {
    let is_further = |own: &&Record| {
        records.get(own.id).is_none_or(|known| {
            let is_behind = known.history().starts_with(own.history());
            let goes_on = own.history().starts_with(known.history()) || Name::next(own) > Name::next(known);
            known.id == own.id && !is_behind && goes_on
        })
    };
    let further: Vec<_> = own.records.iter().filter(is_further).cloned().collect();
    let is_carried = |own: &Record| {
        own.request().is_some() || site.carries_all() && only_says_no(own, records.get(own.id))
    };
    let ahead = further.iter().filter(|own| !is_carried(own)).map(|own| own.id).collect();
    records.apply(&further.into_iter().map(Change::create).collect::<Vec<_>>());
    ahead
}

/// Whether `own` ends in a refusal, and leaves what agents are told as `known` has it. Anything more
/// needs a closer look than the rolling pull request gets.
fn only_says_no(own: &Record, known: Option<&Record>) -> bool {
    let told =
        |it: &Record| it.is_live().then(|| (it.title.clone(), it.target.clone(), it.check_hook.clone()));
    own.history().last().is_some_and(|step| matches!(step.action, Action::Rejected | Action::Declined))
        && told(own) == known.and_then(told)
}

/// The record with the request that a branch carries open on it.
pub fn seeded(records: &Snapshot, name: Name, asked: &Record) -> Option<Record> {
    match records.get(name.id) {
        None => Some(asked.clone()),
        Some(known) if Name::next(known) == name => known.with_request_of(asked),
        Some(_) => None,
    }
}

pub fn set(records: &mut Snapshot, record: Option<Record>) {
    records.apply(record.map(Change::create).as_slice());
}

/// Takes closures, reopenings and merges into the records.
pub fn hear(site: &Site<'_>, sent: &[Sent<'_>], records: &mut Snapshot) {
    let now = site.workspace.env.now();
    for Sent { name, pull, asked, closure, .. } in sent {
        let (Some(pull), Some(record)) = (pull, records.get(name.id).filter(|it| it.id == name.id)) else {
            continue;
        };
        let after = match pull.state {
            State::Open => asked.as_ref().and_then(|asked| answer::reopened(record, *name, pull, asked, now)),
            State::Closed => {
                closure.as_ref().and_then(|closure| answer::closed(record, *name, pull, closure, now))
            }
            State::Merged => answer::merged(record, *name, pull, now),
        };
        set(records, after);
    }
}

/// Whether the last word on a record is a merged branch's, which nobody has taken in yet.
pub fn is_just_merged(record: &Record) -> bool {
    let last = record.history().iter().rfind(|step| step.by.is_some());
    last.is_some_and(|step| step.awaits_name())
}

/// Gives each record that `may` allows the words that its line has in `files`.
pub fn take_rewordings(
    site: &Site<'_>,
    files: &dyn Source,
    records: &mut Snapshot,
    may: impl Fn(&Record) -> bool,
) {
    for path in records.targets(&site.workspace.config.routes) {
        for line in rebuild::lines(&files.read(&path).unwrap_or_default()) {
            let record =
                line.id.and_then(|id| records.get(id)).filter(|it| it.rule_file() == Some(&path) && may(it));
            let Some(record) = record else { continue };
            let was_just_merged = site.records.get(record.id).is_some_and(is_just_merged);
            let unnamed = Signature::of_whoever_merges(site.workspace.env.now());
            let by = record.decided_by().filter(|_| was_just_merged).unwrap_or(unnamed.by);
            let after = sync::reworded(record, &line, Signature { by, ..unnamed });
            set(records, after);
        }
    }
}
