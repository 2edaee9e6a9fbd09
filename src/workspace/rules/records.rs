//! Hand-written rules as lessons: the record that one gets, and how that follows its line.

use jiff::{SignedDuration, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result};
use crate::files::Snapshot;
use crate::formats::handwritten::{self, Form, Passage};
use crate::formats::record_file;
use crate::lesson::{Change, Id, Record};
use crate::lifecycle::Step;
use crate::matching::Matcher;
use crate::plan::message::Message;
use crate::recurrence::Survey;
use crate::rules::{File, Rules, Written, follow};
use crate::text::Document;
use crate::workspace::Workspace;

/// Marks each line that belongs to a record: by its words, else as the rewording of a lost line.
pub(super) fn link(workspace: &Workspace, snapshot: &Snapshot, rules: &mut Rules) {
    let by_hand: Vec<_> = snapshot.records.iter().filter(|record| record.written_in.is_some()).collect();
    if by_hand.is_empty() {
        return;
    }
    let mut owners: FxHashMap<Id, Id> = by_hand.iter().map(|it| (Id::of(&it.title), it.id)).collect();
    let present: FxHashSet<Id> = rules.written().map(|written| written.passage.id).collect();
    let lost = by_hand.iter().filter(|record| record.is_live() && !present.contains(&Id::of(&record.title)));
    let mut matcher = None;
    for record in lost {
        let matcher = matcher.get_or_insert_with(|| Matcher::new(&workspace.config.matching));
        let earlier_wording = record.ids().find(|id| present.contains(id) && !owners.contains_key(id));
        let found = earlier_wording.or_else(|| rewording(workspace, rules, record, matcher));
        found.into_iter().for_each(|id| _ = owners.entry(id).or_insert(record.id));
    }
    for written in rules.files.iter_mut().flat_map(|file| &mut file.written) {
        written.record =
            owners.get(&written.passage.id).copied().filter(|_| written.passage.form != Form::Command);
    }
}

/// The id of what the record's line has become since the record last changed: in its own file, else in another.
fn rewording(workspace: &Workspace, rules: &Rules, record: &Record, matcher: &Matcher) -> Option<Id> {
    let repo = workspace.repo.as_ref()?;
    let then = repo.last_commit_of(&record_file::path(record.id)).ok()??;
    let mut files: Vec<&File> = rules.files.iter().filter(|file| !file.written.is_empty()).collect();
    files.sort_by_key(|file| Some(&file.path) != record.written_in.as_ref());
    let before = repo.files_at(&then, &files.iter().map(|file| &*file.path).collect::<Vec<_>>()).ok()?;
    files.into_iter().zip(before).find_map(|(file, before)| {
        let before = handwritten::passages(&Document::new(&before.unwrap_or_default()));
        let now: Vec<&Passage> = file.written.iter().map(|written| &written.passage).collect();
        follow::rewording(&record.title, &before, &now, matcher).map(|passage| passage.id)
    })
}

/// The record as it is once it has followed its committed line, if that changes it.
fn followed(rules: &Rules, record: &Record, now: Timestamp) -> Option<Record> {
    let lines = rules.written().filter(|it| it.record == Some(record.id) && it.is_committed);
    let line = lines.min_by_key(|line| Some(&line.path) != record.written_in.as_ref())?;
    record.follow_line(&line.passage.text, &line.path, now)
}

/// The steps by which records follow lines that a commit has reworded, moved or deleted.
pub fn steps(workspace: &Workspace, snapshot: &Snapshot, rules: &Rules) -> Vec<Step> {
    let now = workspace.env.now();
    // An edit that is not committed, or a file that a sparse checkout leaves out, deletes nothing.
    let is_settled = |path: &str| match rules.file(path) {
        Some(file) => file.is_as_committed,
        None => workspace
            .repo
            .as_ref()
            .is_some_and(|repo| repo.files_at("HEAD", &[path]).is_ok_and(|it| it == [None])),
    };
    let step = |record: &Record| {
        let path = record.written_in.as_deref().filter(|_| record.is_live())?;
        let (subject, after) = match rules.line_of(record.id) {
            Some(_) => ("Follow the hand-written rule", followed(rules, record, now)?),
            None if record.is_enforced() => ("Ask to retire a deleted rule", record.line_deleted(now)?),
            None => ("Retire a deleted rule", record.line_deleted(now)?),
        };
        let why = after.history().last().map(|step| format!("Why: {}.", step.detail));
        let message = Message::new(&format!("{subject}: {}", after.title)).paragraph(why).lesson(record.id);
        is_settled(path).then(|| Step { changes: vec![Change::update(record, after)], message, rule: None })
    };
    snapshot.records.iter().filter_map(step).collect()
}

/// The record of a line: the stored one, brought up to date, or one that no file holds yet.
pub fn record_of(
    workspace: &Workspace,
    snapshot: &Snapshot,
    rules: &Rules,
    line: &Written,
) -> Result<Record> {
    if let Some(stored) = snapshot.get(line.id()) {
        return Ok(followed(rules, stored, workspace.env.now()).unwrap_or_else(|| stored.clone()));
    }
    if !line.is_committed {
        let cause = "this rule is not committed, so it does not count as approved yet";
        return Err(
            Error::at(&line.path, line.passage.line, cause).hint("commit the file, and run this again")
        );
    }
    Ok(Record::written_by_hand(
        line.passage.id,
        &line.passage.text,
        &line.path,
        in_force_since(workspace, line),
        None,
    ))
}

/// When a line was committed. One that came with its file may have stood there long before Git saw
/// it, so it counts from the first day that has a note.
fn in_force_since(workspace: &Workspace, line: &Written) -> Timestamp {
    let origin = workspace.repo.as_ref().and_then(|repo| {
        let committed = repo.files_at("HEAD", &[&line.path]).ok()?.pop()??;
        let passages = handwritten::passages(&Document::new(&committed));
        let there = passages.iter().find(|passage| passage.id == line.passage.id)?;
        repo.line_origin(&line.path, there.line).ok()?
    });
    let committed_at = origin.as_ref().map_or(Timestamp::MAX, |origin| origin.at).min(workspace.env.now());
    if origin.is_some_and(|origin| !origin.came_with_file) {
        return committed_at;
    }
    let notes = workspace.note_files(&|_| false).load();
    let first_note = notes.days.first().and_then(|day| format!("{day}T00:00:00Z").parse::<Timestamp>().ok());
    // A note has no time, so it counts only from the day after. This is the day before in every time zone.
    let eve = first_note.and_then(|day| day.checked_sub(SignedDuration::from_hours(15)).ok());
    eve.map_or(committed_at, |eve| eve.min(committed_at))
}

/// Records, which no file holds, for the hand-written rules that were repeated on enough days to be debt.
pub fn unfiled(
    workspace: &Workspace,
    snapshot: &Snapshot,
    rules: &Rules,
    survey: &Survey<'_>,
) -> Vec<Record> {
    let mut seen = FxHashSet::default();
    let is_repeated = |line: &&Written| {
        let sightings = survey.candidate(line.id()).map_or(0, |candidate| candidate.sightings.len());
        sightings >= workspace.config.lifecycle.debt.into() && snapshot.get(line.id()).is_none()
    };
    let lines = rules.written().filter(|line| line.is_instruction && line.is_committed).filter(is_repeated);
    let lines = lines.filter(|line| seen.insert(line.id()));
    lines.filter_map(|line| record_of(workspace, snapshot, rules, line).ok()).collect()
}

/// Makes a person's `changes` agree with what is written by hand. A lesson that comes into force gets
/// no line of ours where a person's line already says it, and gets one if theirs is gone.
pub fn settle(rules: &Rules, changes: &mut [Change], place_is_named: bool) -> Vec<String> {
    let mut remarks = Vec::new();
    for Change { before, after } in changes {
        let is_new = before.as_ref().is_none_or(|before| !before.is_live());
        let Some(after) = after.as_mut().filter(|after| is_new && after.is_live()) else { continue };
        let serves = |line: &&Written| {
            let is_read_instead =
                !place_is_named && rules.file(&line.path).is_some_and(File::is_always_loaded);
            let is_its_place =
                [&after.target, &after.written_in].iter().any(|it| it.as_ref() == Some(&line.path));
            line.is_committed && (is_its_place || is_read_instead && after.target.is_some())
        };
        // A person who rewords a lesson while approving it does not want the old words.
        let is_reworded = before.as_ref().is_some_and(|before| before.title != after.title);
        let ids: Vec<_> = if is_reworded { vec![Id::of(&after.title)] } else { after.ids().collect() };
        match rules.written().filter(|line| ids.contains(&line.passage.id)).find(serves) {
            Some(Written { path, passage, .. }) => {
                if after.title != passage.text {
                    after.reword(&passage.text);
                }
                (after.target, after.written_in) = (None, Some(path.clone()));
                remarks
                    .push(format!("{path}:{} already says this, so no second copy is added", passage.line));
            }
            None => after.target = after.written_in.take().or(after.target.take()),
        }
    }
    remarks
}
