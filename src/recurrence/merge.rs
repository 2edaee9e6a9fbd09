//! What verdicts ask of records: to merge two, or to take a wording out of one.

use std::collections::BTreeSet;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::certain::{Certain, newest_first};
use crate::lesson::{Action, Event, Id, Link, Record, Request, Review, State, Verdict};

/// Two records that are one lesson.
#[derive(Clone, Debug, PartialEq)]
pub struct Merge {
    /// The older one.
    pub keep: Id,
    pub gone: Id,
    /// The one to go is approved, so it is queued for retirement with `merge_into` instead.
    pub needs_operator: bool,
    /// Who gave the verdict, if an operator did.
    pub by: Option<String>,
}

/// The merges that verdicts still owe. No record is in two: ask again after carrying them out.
pub fn merges(records: &[Record], verdicts: &[Event<Verdict>]) -> Vec<Merge> {
    let aliases = records.iter().flat_map(|record| record.aliases.iter().map(move |id| (*id, record)));
    let named: FxHashMap<_, _> = aliases.chain(records.iter().map(|record| (record.id, record))).collect();
    let certain = Certain::new(records, verdicts);
    let mut busy = FxHashSet::default();
    let mut merges = Vec::new();
    for verdict in newest_first(verdicts).filter(|verdict| verdict.what.same) {
        let (Some(&a), Some(&b)) = (named.get(&verdict.what.a), named.get(&verdict.what.b)) else { continue };
        let age = |record: &Record| {
            (record.created().is_none(), record.created(), record.review != Review::Approved, record.id)
        };
        let (keep, gone) = if age(a) <= age(b) { (a, b) } else { (b, a) };
        let is_answered = gone.merge_into.is_some()
            || gone.last(Action::Declined).is_some_and(|declined| declined.at >= verdict.at);
        let is_busy = busy.contains(&keep.id) || busy.contains(&gone.id);
        if keep.id != gone.id && !is_answered && !is_busy && !certain.different(keep.id, gone.id) {
            busy.extend([keep.id, gone.id]);
            let (needs_operator, by) = (gone.review == Review::Approved, verdict.what.by.clone());
            merges.push(Merge { keep: keep.id, gone: gone.id, needs_operator, by });
        }
    }
    merges
}

/// Gives `keep` the wordings, evidence and prose of `gone`, whose file the caller removes.
pub fn absorb(keep: &mut Record, gone: &Record, at: Timestamp, by: Option<&str>) {
    gone.ids().chain([Id::of(&gone.title)]).for_each(|id| keep.add_alias(id));
    for evidence in &gone.evidence {
        let mut evidence = evidence.clone();
        if matches!(evidence.link, Link::First | Link::Exact) {
            evidence.link = Link::Confirmed;
        }
        keep.evidence.retain(|known| {
            (known.day, &known.path, &known.text) != (evidence.day, &evidence.path, &evidence.text)
        });
        keep.evidence.push(evidence);
    }
    keep.evidence.sort();
    if !gone.body.trim().is_empty() {
        keep.body = format!("{}\n\n{}", keep.body.trim_end(), gone.body).trim_start().to_owned();
    }
    // Narrowing or widening who gets an approved rule is a person's decision.
    let routing = [
        ("who", &mut keep.who, &gone.who),
        ("stages", &mut keep.stages, &gone.stages),
        ("scope", &mut keep.scope, &gone.scope),
        ("paths", &mut keep.paths, &gone.paths),
        ("topics", &mut keep.topics, &gone.topics),
    ];
    let mut left_out = String::new();
    for (field, kept, theirs) in routing {
        let new: Vec<_> = theirs.iter().filter(|value| !kept.contains(value)).cloned().collect();
        if keep.review == Review::Pending {
            kept.extend(new);
        } else if !new.is_empty() {
            left_out += &format!(", without its {field} {}", new.join(" "));
        }
    }
    if keep.review == Review::Pending {
        keep.severity = keep.severity.max(gone.severity);
        // A link must not bring a rejected lesson back to the queue.
        if gone.review == Review::Rejected {
            (keep.review, keep.state, keep.request) = (gone.review, gone.state, None);
            (keep.reason, keep.decided_by) = (gone.reason.clone(), gone.decided_by.clone());
        }
    }
    keep.log(at, Action::Merged, by, &format!("{} ({}{left_out}): {}", gone.id, gone.review, gone.title));
}

/// The records that a "different" verdict changes, as they should be: without the wordings that
/// were told apart from them, and without a request to merge that no longer holds. A rejection that
/// came with such a wording leaves with it, as a further record.
pub fn split(records: &[Record], verdicts: &[Event<Verdict>], at: Timestamp) -> Vec<Record> {
    let certain = Certain::new(records, verdicts);
    let without = |record: &Record| {
        let is_foreign = |id: Id| {
            certain.different(record.id, id)
                && ![&record.title].into_iter().chain(&record.original).any(|own| Id::of(own) == id)
        };
        let quoted = record.evidence.iter().map(|evidence| Id::of(&evidence.text));
        let foreign: BTreeSet<_> =
            record.aliases.iter().copied().chain(quoted).filter(|id| is_foreign(*id)).collect();
        let names: Vec<_> = foreign.iter().map(Id::to_string).collect();
        let mut changed = record.clone();
        if !foreign.is_empty() {
            changed.aliases.retain(|id| !foreign.contains(id));
            changed.evidence.retain(|evidence| !foreign.contains(&Id::of(&evidence.text)));
            changed.log(at, Action::Edited, None, &format!("a different lesson: {}", names.join(", ")));
        }
        let rejected = foreign.iter().find_map(|id| rejection_of(*id, record, at));
        if rejected.is_some() {
            (changed.review, changed.state, changed.request) =
                (Review::Pending, State::New, Some(Request::Promote));
            (changed.reason, changed.decided_by) = (None, None);
            changed.log(at, Action::Reopened, None, "the rejection was of another lesson");
        }
        if let Some(other) = changed.merge_into.take_if(|other| certain.different(record.id, *other)) {
            changed.request = None;
            changed.log(at, Action::Withdrawn, None, &format!("a different lesson from {other}"));
        }
        (changed != *record).then_some(changed).into_iter().chain(rejected)
    };
    records.iter().filter(|record| certain.is_told_apart(record.id)).flat_map(without).collect()
}

/// The record of `id` again, if `record` is rejected only because that one was merged into it.
fn rejection_of(id: Id, record: &Record, at: Timestamp) -> Option<Record> {
    let mut merges = record.history.iter().filter(|step| step.action == Action::Merged);
    let title =
        merges.find_map(|step| step.detail.strip_prefix(&format!("{id} ({}): ", Review::Rejected)))?;
    if record.review != Review::Rejected || record.last(Action::Rejected).is_some() {
        return None;
    }
    let mut rejected = Record::new(id, title, record.tag);
    (rejected.review, rejected.state, rejected.request) = (Review::Rejected, State::Inactive, None);
    (rejected.reason, rejected.decided_by) = (record.reason.clone(), record.decided_by.clone());
    rejected.target = record.target.clone();
    rejected.evidence = record.evidence.iter().filter(|seen| Id::of(&seen.text) == id).cloned().collect();
    rejected.log(
        at,
        Action::Rejected,
        record.decided_by.as_deref(),
        record.reason.as_deref().unwrap_or_default(),
    );
    Some(rejected)
}
