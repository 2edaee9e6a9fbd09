//! What verdicts ask of records: to merge two, or to take a wording out of one.

use std::collections::BTreeSet;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::certain::{Certain, newest_first};
use crate::lesson::merge::{Terms, rejection_of};
use crate::lesson::{Action, Event, Id, Record, Review, Verdict};

/// Two records that are one lesson.
#[derive(Clone, Debug, PartialEq)]
pub struct Merge {
    /// The older one.
    pub keep: Id,
    pub gone: Id,
    pub terms: Terms,
    /// Who gave the verdict, if an operator did.
    pub by: Option<String>,
}

/// The merges that verdicts still call for. No record is in two that can be made: ask again after
/// making them.
pub fn merges(records: &[Record], verdicts: &[Event<Verdict>]) -> Vec<Merge> {
    let aliases = records.iter().flat_map(|record| record.aliases.iter().map(move |id| (*id, record)));
    let named: FxHashMap<_, _> = aliases.chain(records.iter().map(|record| (record.id, record))).collect();
    let certain = Certain::new(records, verdicts);
    let mut busy = FxHashSet::default();
    let mut merges = Vec::new();
    for verdict in newest_first(verdicts).filter(|verdict| verdict.what.same) {
        let (Some(&a), Some(&b)) = (named.get(&verdict.what.a), named.get(&verdict.what.b)) else { continue };
        let age = |record: &Record| {
            (record.created().is_none(), record.created(), record.review() != Review::Approved, record.id)
        };
        let (keep, gone) = if age(a) <= age(b) { (a, b) } else { (b, a) };
        let is_answered = gone.merge_into().is_some()
            || gone.last(Action::Declined).is_some_and(|declined| declined.at >= verdict.at);
        let is_busy = busy.contains(&keep.id) || busy.contains(&gone.id);
        if keep.id != gone.id && !is_answered && !is_busy && !certain.different(keep.id, gone.id) {
            let terms = Terms::of(keep, gone, verdict.what.by.is_some());
            if !matches!(terms, Terms::Never(_)) {
                busy.extend([keep.id, gone.id]);
            }
            merges.push(Merge { keep: keep.id, gone: gone.id, terms, by: verdict.what.by.clone() });
        }
    }
    merges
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
            changed.log_upkeep(at, format!("a different lesson: {}", names.join(", ")));
        }
        let rejected =
            foreign.iter().find_map(|id| rejection_of(*id, &changed, at)).map(|(mut rejected, reopened)| {
                changed = reopened;
                rejected.evidence = record
                    .evidence
                    .iter()
                    .filter(|seen| Id::of(&seen.text) == rejected.id)
                    .cloned()
                    .collect();
                rejected
            });
        if let Some(other) = changed.merge_into().filter(|other| certain.different(record.id, *other)) {
            changed.withdraw_request(at, format!("a different lesson from {other}"));
        }
        (changed != *record).then_some(changed).into_iter().chain(rejected)
    };
    records.iter().filter(|record| certain.is_told_apart(record.id)).flat_map(without).collect()
}
