//! All of `sync`: every file is read, and every view rewritten.

use super::draft::{Draft, Effect, Place};
use super::lines::Rules;
use super::queue::{Queue, masked};
use super::{Reconciled, conflict, records};
use crate::config::Config;
use crate::error::{FlawKind, Result};
use crate::files;
use crate::files::{RuleFile, Snapshot, Source};
use crate::formats::{queue, record_file};
use crate::lesson::merge::join;
use crate::lesson::{Change, Day, Event, Record, Signature, Verdict, Warning};
use crate::plan::{Plan, Role};
use crate::text::Content;

pub struct Inputs<'a> {
    pub disk: &'a dyn Source,
    pub config: &'a Config,
    pub snapshot: &'a Snapshot,
    /// The last commit, by which a fresh edit is told from a stale view. `None` in mid-merge.
    pub committed: Option<&'a dyn Source>,
    /// The record files whose bytes are not those of the last commit.
    pub uncommitted: &'a [String],
    pub is_queue_ignored: bool,
    pub unmerged: &'a [Unmerged],
    pub verdicts: &'a [Event<Verdict>],
    /// Take nothing from the views, and only rewrite them.
    pub restore: bool,
    pub signed: Signature<'a>,
    pub today: Day,
}

/// A file that Git could not merge.
pub struct Unmerged {
    pub path: String,
    /// The common ancestor's version, ours and theirs.
    pub stages: [Content; 3],
}

pub fn reconcile(inputs: &Inputs<'_>) -> Result<Reconciled> {
    let Inputs { disk, config, .. } = *inputs;
    let (found, joined) = settle_records(inputs)?;
    let committed = inputs.committed.map(|source| committed_records(source, &found, inputs.uncommitted));
    let mut draft = Draft::new(disk, config, &found, inputs.signed);
    draft.is_merging = inputs.committed.is_none();
    for record in &joined {
        let place = Place { path: &record_file::path(record.id), line: None };
        draft.report(
            Effect::Joined,
            Some(record.id),
            &record.title,
            place,
            &format!("it is {}", record.review()),
        );
    }
    committed.iter().try_for_each(|committed| records::read_edits(&mut draft, committed))?;
    records::read_states(&mut draft)?;

    let on_disk = disk.read(&config.queue)?;
    // A queue that Git ignores has no earlier version, so nothing in it is known to be fresh.
    let committed_queue = inputs
        .committed
        .filter(|_| !inputs.is_queue_ignored)
        .map(|source| source.read(&config.queue))
        .transpose()?;
    let old_entries = committed_queue.iter().flatten().next().and_then(|bytes| queue::entries(bytes).ok());
    let mut queue = match Queue::read(on_disk.as_deref(), old_entries) {
        Ok(queue) => Ok(queue),
        Err(flaw) if flaw.kind == FlawKind::Foreign => Err(flaw),
        Err(flaw) => return Err(flaw.in_file(&config.queue)),
    };
    let mut others: Vec<_> =
        committed.iter().flat_map(|committed| committed.targets(&config.routes)).collect();
    let mut files = rule_files(inputs, &found, &others)?;
    if !inputs.restore {
        queue.iter_mut().try_for_each(|queue| queue.take(&mut draft))?;
        files
            .iter()
            .try_for_each(|rules| rules.take(&mut draft, &files, committed.as_ref(), inputs.today))?;
        records::join_twins(&mut draft, inputs.verdicts);
    }
    let is_unread =
        |target: &&str| !files.iter().any(|rules| rules.names().iter().any(|name| name == target));
    let unread: Vec<_> =
        draft.records().filter_map(Record::rule_file).filter(is_unread).map(str::to_owned).collect();
    if !unread.is_empty() {
        others.extend(unread);
        files = rule_files(inputs, &found, &others)?;
    }

    let mut plan = Plan { takes_hand_edits: true, ..Plan::default() };
    files.iter().try_for_each(|rules| rules.plan(&mut draft, &mut plan))?;
    for path in inputs.uncommitted {
        plan.write(path, Role::Store, disk.read(path)?.map(masked));
    }
    let changes = draft.changes();
    let unchanged = joined
        .into_iter()
        .filter(|record| !changes.iter().filter_map(Change::record).any(|changed| changed.id == record.id));
    let mut written: Vec<_> = unchanged.map(Change::create).collect();
    written.extend(changes);
    plan.records(&written);
    match &queue {
        Ok(queue) => {
            let edits = queue.edits(&draft, inputs.today, false);
            queue.report(&mut draft, &edits);
            let after = queue.rewrite(&draft, &edits).map_err(|flaw| flaw.in_file(&config.queue))?;
            if after != on_disk || committed_queue.is_some_and(|committed| committed != after) {
                plan.write(&config.queue, Role::Queue, after);
            }
        }
        Err(flaw) => draft.left.push(Warning::new(
            &config.queue,
            Some(flaw.line),
            format!("left as it is, because {}", flaw.message),
        )),
    }
    Ok(Reconciled { changes: written, plan, taken: draft.taken, left: draft.left })
}

fn rule_files(inputs: &Inputs<'_>, found: &Snapshot, others: &[String]) -> Result<Vec<Rules>> {
    let read = |file: RuleFile| {
        let committed = inputs.committed.map(|source| source.read(&file.path).unwrap_or_default());
        Rules::read(file, committed)
    };
    files::rule_files(inputs.disk, &inputs.config.routes, found, others)?.into_iter().map(read).collect()
}

/// The records of the last commit: those that were found, but for the files that differ.
fn committed_records(source: &dyn Source, found: &Snapshot, uncommitted: &[String]) -> Snapshot {
    let mut committed = Snapshot::read(source, uncommitted);
    let is_same = |record: &&Record| uncommitted.binary_search(&record_file::path(record.id)).is_err();
    committed.records.extend(found.records.iter().filter(is_same).cloned());
    committed.records.sort_by_key(|record| record.id);
    committed
}

/// All the records once their conflicts are settled, and those that had one.
fn settle_records(inputs: &Inputs<'_>) -> Result<(Snapshot, Vec<Record>)> {
    let mut found = inputs.snapshot.clone();
    let mut joined = Vec::new();
    for damage in found.damaged.extract_if(.., |damage| damage.flaw.kind == FlawKind::Conflict) {
        let parse = |bytes: &[u8]| record_file::parse_at(&damage.path, bytes);
        // The index has each side whole, while the file mixes in the lines that merged cleanly.
        let stages = inputs.unmerged.iter().find(|file| file.path == damage.path).map(|file| &file.stages);
        let (base, sides) = match stages {
            Some([base, Some(ours), Some(theirs)]) => (base.as_deref(), [ours.clone(), theirs.clone()]),
            _ => (None, conflict::sides(&inputs.disk.read(&damage.path)?.unwrap_or_default())),
        };
        let [ours, theirs] = sides.map(|bytes| {
            parse(&bytes).map_err(|flaw| {
                Place { path: &damage.path, line: Some(damage.flaw.line) }
                    .error(format!("one side of this conflict is not a record: {}", flaw.message))
                    .hint("settle it by hand, then run this again")
            })
        });
        joined.push(join(base.and_then(|bytes| parse(bytes).ok()).as_ref(), &ours?, &theirs?));
    }
    // A deletion is an edit like another. A file that a sparse checkout hides is none.
    let is_deleted =
        |path: &String| inputs.committed.is_none() || inputs.uncommitted.binary_search(path).is_ok();
    found.damaged.retain(|damage| damage.flaw.kind != FlawKind::Missing || !is_deleted(&damage.path));
    found.require_whole()?;
    found.apply(&joined.iter().cloned().map(Change::create).collect::<Vec<_>>());
    Ok((found, joined))
}
