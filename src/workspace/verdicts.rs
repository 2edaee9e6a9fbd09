//! The changes of records that verdicts call for. `link` makes them at once where it may, and
//! otherwise they are among the steps that are due.

use jiff::Timestamp;

use super::Knowledge;
use crate::files::Snapshot;
use crate::lesson::merge::{Obstacle, Terms, absorb};
use crate::lesson::{Action, Change, Event, Id, Record, Review, Verdict};
use crate::lifecycle::Step;
use crate::plan::message::Message;
use crate::recurrence;
use crate::recurrence::Merge;

/// In order: each starts from the records that those before it leave. Once they are made, the same
/// verdicts call for none.
pub fn steps(snapshot: &Snapshot, knowledge: &Knowledge, now: Timestamp) -> Vec<Step> {
    if knowledge.verdicts.is_empty() {
        return Vec::new();
    }
    let mut snapshot = snapshot.clone();
    let mut steps = splits(&snapshot, knowledge, now);
    steps.iter().for_each(|step| snapshot.apply(&step.changes));
    loop {
        let owed = recurrence::merges(&snapshot.records, &knowledge.verdicts);
        let round: Vec<_> = owed.iter().filter_map(|owed| merge(&snapshot, owed, now)).collect();
        if round.is_empty() {
            return steps;
        }
        round.iter().for_each(|step| snapshot.apply(&step.changes));
        steps.extend(round);
    }
}

/// Why `verdict` has no effect, if an opposite one on the same pair outweighs it.
pub fn overruled(verdict: &Event<Verdict>, all: &[Event<Verdict>]) -> Option<String> {
    let pair = |Verdict { a, b, .. }: &Verdict| (*a.min(b), *a.max(b));
    let stands = recurrence::newest_first(all).find(|other| pair(&other.what) == pair(&verdict.what))?;
    let said = if stands.what.same { "one lesson" } else { "different lessons" };
    (stands.what.same != verdict.what.same).then(|| match (&stands.what.by, &verdict.what.by) {
        (Some(person), None) => {
            format!(
                "this has no effect: {person} said that they are {said}, and only a person can change that"
            )
        }
        _ => format!(
            "this has no effect: they were called {said} at {}, which is later than this machine's clock; \
             set the clock right, or run this again after that time",
            stands.at
        ),
    })
}

/// Why the records of `a` and `b` stay two although they are called one lesson.
pub fn obstacle(snapshot: &Snapshot, knowledge: &Knowledge, a: Id, b: Id) -> Option<String> {
    let ids = [snapshot.get(a)?.id, snapshot.get(b)?.id];
    let owed = recurrence::merges(&snapshot.records, &knowledge.verdicts);
    let Merge { keep, gone, terms, .. } =
        owed.into_iter().find(|it| ids.contains(&it.keep) && ids.contains(&it.gone))?;
    match terms {
        Terms::AtOnce | Terms::OnRequest => None,
        Terms::Never(Obstacle::NeedsPerson) => Some(format!(
            "the two records stay apart, since joining them would make or change a decision; \
             a person can join them with `lessons link {keep} {gone}`"
        )),
        Terms::Never(Obstacle::OppositeDecisions) => Some(format!(
            "the two records stay apart, since {keep} is approved and {gone} is rejected; \
             a person can settle that with `lessons retire {keep}` or `lessons approve {gone}`"
        )),
    }
}

fn merge(snapshot: &Snapshot, owed: &Merge, now: Timestamp) -> Option<Step> {
    let (keep, gone) = (snapshot.get(owed.keep)?, snapshot.get(owed.gone)?);
    let by = owed.by.as_deref();
    let (subject, changes) = if owed.terms == Terms::OnRequest {
        let mut asked = gone.clone();
        asked.ask_to_merge(keep, now);
        (format!("Ask to merge {} into {}", gone.id, keep.id), vec![Change::update(gone, asked)])
    } else {
        let changes = vec![Change::remove(gone), Change::update(keep, absorb(keep, gone, now, by)?)];
        (format!("Merge {} into {}", gone.id, keep.id), changes)
    };
    let why = format!("Why: {} says that they are one lesson.", by.unwrap_or("an agent's verdict"));
    let message = Message::new(&format!("{subject}: {}", keep.title))
        .paragraph([keep, gone].map(|record| format!("{} {}", record.id, record.title)))
        .paragraph([why]);
    Some(Step { changes, message: message.lesson(keep.id).lesson(gone.id), rule: None })
}

/// Takes out of records the wordings that were told apart from them. A proposal that only such a
/// wording had completed goes back to waiting, unless a person has touched it.
fn splits(snapshot: &Snapshot, knowledge: &Knowledge, now: Timestamp) -> Vec<Step> {
    let changed = recurrence::split(&snapshot.records, &knowledge.verdicts, now);
    if changed.is_empty() {
        return Vec::new();
    }
    let survey = knowledge.survey(&snapshot.records);
    let step = |after: Record| {
        let id = after.id;
        let Some(before) = snapshot.own(id) else {
            let message = Message::new(&format!("Restore the rejection of {id}: {}", after.title)).lesson(id);
            return Step { changes: vec![Change::create(after)], message, rule: None };
        };
        let why = after.history().last().map(|step| format!("Why: a verdict names {}.", step.detail));
        let short = survey.candidate(id).filter(|it| it.days < it.needed && is_untouched(before));
        let (subject, change) = match short {
            Some(_) => (format!("Withdraw {id}"), Change::remove(before)),
            None => (format!("Set a wording apart from {id}"), Change::update(before, after)),
        };
        let lines = why.into_iter().chain(short.map(|it| format!("Now {}.", it.why)));
        let message = Message::new(&format!("{subject}: {}", before.title)).paragraph(lines).lesson(id);
        Step { changes: vec![change], message, rule: None }
    };
    changed.into_iter().map(step).collect()
}

/// Whether the notes alone made this record, so that removing it loses nothing.
fn is_untouched(record: &Record) -> bool {
    let is_automatic = record.history().iter().all(|step| step.by.is_none() && step.action != Action::Merged);
    let is_from_notes = record.guardrail.is_none() && record.evidence.iter().all(|seen| seen.line > 0);
    let has_prose = !(record.body.trim().is_empty() && record.extra.trim().is_empty());
    record.review() == Review::Pending && is_automatic && is_from_notes && !has_prose
}
