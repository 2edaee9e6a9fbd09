//! What a proposal, and a person's answer to it, make of a record. Nothing here does I/O.

use jiff::Timestamp;

use crate::lesson::{
    Action, Change, Evidence, Id, Level, Link, Record, Request, Review, Severity, State, Tag,
};
use crate::recurrence;
use crate::recurrence::{Candidate, Seen};

/// The most sightings that a record quotes: the first, and the latest.
const QUOTED: usize = 20;

/// Who decided, and when.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    pub at: Timestamp,
    pub by: &'a str,
}

/// What an operator changes while approving.
#[derive(Clone, Debug, Default)]
pub struct Amendment {
    pub text: Option<String>,
    /// `Some(None)` is packets only.
    pub target: Option<Option<String>>,
}

/// A candidate as a record that waits for review. `by` is an operator who queued it early.
pub fn propose(candidate: &Candidate, target: String, at: Timestamp, by: Option<&str>) -> Record {
    let tag = if candidate.tag == Tag::Heuristic { Tag::Pattern } else { candidate.tag };
    let mut record = Record::new(candidate.id, &candidate.text, tag);
    record.severity = candidate.severity;
    record.target = Some(target);
    record.pinned = candidate.as_rule && candidate.severity >= Some(Severity::High);
    candidate.ids.iter().for_each(|id| record.add_alias(*id));
    record.evidence = quote(candidate.sightings.iter());
    record.log(at, Action::Proposed, by, &candidate.why);
    record
}

/// A pending record with the sightings that have come since, and without those that a verdict has
/// taken from it. A new likely one is left out: nobody was shown it, so nobody would confirm it.
pub fn refresh(record: &Record, candidate: &Candidate) -> Record {
    let mut record = record.clone();
    let was_shown = |seen: &Seen| record.evidence.iter().any(|quoted| Id::of(&quoted.text) == seen.id);
    record.evidence =
        quote(candidate.sightings.iter().filter(|seen| seen.link.is_certain() || was_shown(seen)));
    record
}

fn quote<'a>(sightings: impl Iterator<Item = &'a Seen>) -> Vec<Evidence> {
    let quote = |seen: &Seen| Evidence {
        day: seen.day,
        path: seen.path.to_string(),
        line: seen.line,
        link: seen.link,
        text: seen.text.clone(),
    };
    let mut evidence: Vec<_> = sightings.map(quote).collect();
    if evidence.len() > QUOTED {
        evidence.drain(1..=evidence.len() - QUOTED);
    }
    evidence
}

/// The changes of a yes: to the open request if there is one, else to the lesson itself. `into` is
/// the record that a request to merge names. No changes means that it already stands so.
pub fn approve(
    record: &Record,
    into: Option<&Record>,
    amendment: &Amendment,
    signed: Signature<'_>,
) -> Vec<Change> {
    if record.request == Some(Request::Retire) {
        let Some(into) = into.filter(|into| into.id != record.id) else {
            let why = record.last(Action::Requested).map_or("as requested", |step| &step.detail);
            return vec![Change::update(record, deactivate(record, Action::Retired, why, signed))];
        };
        let mut kept = into.clone();
        // Agreeing that two lessons are one must not lose the rule when the older is still unreviewed.
        if kept.review == Review::Pending {
            kept = activate(&kept, &Amendment { text: None, target: Some(record.target.clone()) }, signed);
        }
        recurrence::absorb(&mut kept, record, signed.at, Some(signed.by));
        return vec![Change::remove(record), Change::update(into, kept)];
    }
    let after = if record.is_live() && record.state == State::Active && record.request.is_none() {
        let mut after = record.clone();
        let changed = amend(&mut after, amendment);
        if changed.is_empty() {
            return Vec::new();
        }
        after.log(signed.at, Action::Edited, Some(signed.by), &changed.join("; "));
        after
    } else {
        activate(record, amendment, signed)
    };
    vec![Change::update(record, after)]
}

fn activate(record: &Record, amendment: &Amendment, signed: Signature<'_>) -> Record {
    let mut after = record.clone();
    let mut detail = amend(&mut after, amendment);
    let mut confirmed = Vec::new();
    for evidence in after.evidence.iter_mut().filter(|evidence| evidence.link == Link::Likely) {
        evidence.link = Link::Confirmed;
        confirmed.push(Id::of(&evidence.text));
    }
    confirmed.into_iter().for_each(|id| after.add_alias(id));
    if amendment.target.is_none() {
        detail.push(format!("for {}", place(&after)));
    }
    after.pinned |= after.level == Level::Check && record.review != Review::Approved;
    (after.review, after.state, after.request) = (Review::Approved, State::Active, None);
    (after.decided_by, after.reason, after.merge_into) = (Some(signed.by.to_owned()), None, None);
    after.log(signed.at, Action::Approved, Some(signed.by), &detail.join("; "));
    after
}

/// Makes the changes, and says what they were.
pub fn amend(record: &mut Record, amendment: &Amendment) -> Vec<String> {
    let mut changed = Vec::new();
    if let Some(text) = amendment.text.as_ref().filter(|text| **text != record.title) {
        changed.push(format!("reworded from \"{}\"", record.title));
        reword(record, text);
    }
    if let Some(target) = amendment.target.as_ref().filter(|target| **target != record.target) {
        record.target = target.clone();
        changed.push(format!("moved to {}", place(record)));
    }
    changed
}

/// Gives the lesson the operator's words. The agent's stay beside them, and both name it.
pub fn reword(record: &mut Record, text: &str) {
    let old = std::mem::replace(&mut record.title, text.to_owned());
    [Id::of(&old), Id::of(text)].into_iter().for_each(|id| record.add_alias(id));
    record.original.get_or_insert(old);
}

/// The record after a no: to the open request if it is to retire or reinstate, else to the lesson.
/// `None` if it already stands so.
pub fn reject(record: &Record, reason: &str, signed: Signature<'_>) -> Option<Record> {
    if let Some(request @ (Request::Retire | Request::Reinstate)) = record.request {
        let mut after = record.clone();
        // A refused merge says that two lessons differ, and nothing about whether this one is needed.
        after.pinned |= request == Request::Retire && record.merge_into.is_none();
        (after.request, after.merge_into) = (None, None);
        after.log(signed.at, Action::Declined, Some(signed.by), reason);
        return Some(after);
    }
    let stands = record.review == Review::Rejected
        && record.request.is_none()
        && record.reason.as_deref() == Some(reason);
    (!stands).then(|| deactivate(record, Action::Rejected, reason, signed))
}

/// The record once a person has withdrawn it. `None` if it already stands so.
pub fn retire(record: &Record, reason: &str, signed: Signature<'_>) -> Option<Record> {
    let by_a_person = record.history.last().is_some_and(|step| step.action.is_decision());
    match record.review {
        _ if record.state == State::Inactive && record.request.is_none() && by_a_person => None,
        Review::Approved => Some(deactivate(record, Action::Retired, reason, signed)),
        // Left pending, it would come back to the queue.
        Review::Pending | Review::Rejected => Some(deactivate(record, Action::Rejected, reason, signed)),
    }
}

fn deactivate(record: &Record, action: Action, reason: &str, signed: Signature<'_>) -> Record {
    let mut after = record.clone();
    if action == Action::Rejected {
        after.review = Review::Rejected;
    }
    (after.state, after.request, after.merge_into) = (State::Inactive, None, None);
    (after.decided_by, after.reason) = (Some(signed.by.to_owned()), Some(reason.to_owned()));
    after.log(signed.at, action, Some(signed.by), reason);
    after
}

/// Where an approved lesson stands, in words.
pub fn place(record: &Record) -> &str {
    record.target.as_deref().unwrap_or("packets only")
}
