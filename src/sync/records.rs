//! Edits of the records themselves, and records that are one lesson.

use rustc_hash::FxHashMap;

use super::draft::{Draft, Effect, Place};
use crate::error::Result;
use crate::files::Snapshot;
use crate::formats::record_file;
use crate::lesson::merge::{join, older};
use crate::lesson::{Event, Id, Record, Review, State, Verdict};
use crate::recurrence::Certain;

/// Fields that reach no agent, so that anyone may change them.
const FREE: [&str; 4] = ["body", "evidence", "extra", "aliases"];

/// Takes in the differences between the `committed` records and their files.
pub fn read_edits(draft: &mut Draft<'_>, committed: &Snapshot) -> Result<()> {
    let found = draft.found;
    for old in committed.records.iter().filter(|old| found.own(old.id).is_none()) {
        let place = Place { path: &record_file::path(old.id), line: None };
        draft.decide(Effect::Deleted, old, place, "its evidence and history go with it");
    }
    for record in &found.records {
        let place = Place { path: &record_file::path(record.id), line: None };
        match committed.own(record.id) {
            Some(old) if old == record => {}
            Some(old) => read_edit(draft, old, record, place)?,
            None if record.review() == Review::Pending => {
                draft.report(Effect::Proposed, Some(record.id), &record.title, place, "");
            }
            None => {
                draft.decide(Effect::Edited, record, place, &format!("a new record, {}", record.review()))
            }
        }
    }
    Ok(())
}

fn read_edit(draft: &mut Draft<'_>, old: &Record, record: &Record, place: Place<'_>) -> Result<()> {
    let [was, is] = [old, record].map(|record| serde_json::to_value(record).unwrap_or_default());
    let keys = is.as_object().into_iter().flat_map(|fields| fields.keys()).map(String::as_str);
    let mut fields: Vec<_> = keys.filter(|key| was[key] != is[key] && !FREE.contains(key)).collect();
    if fields.is_empty() {
        draft.report(Effect::Noted, Some(record.id), &record.title, place, "");
        return Ok(());
    }
    if old.history() != record.history() {
        draft.decide(Effect::Edited, record, place, &fields.join(", "));
        return Ok(());
    }
    let mut after = record.clone();
    let is_answer = old.review() != record.review();
    fields.retain(|key| {
        *key != "state" && !(is_answer && ["review", "request", "reason", "decided_by"].contains(key))
    });
    if !fields.is_empty() {
        let mut detail = format!("changed by hand: {}", fields.join(", "));
        if old.title != record.title {
            after.title.clone_from(&old.title);
            after.reword(&record.title);
            detail = format!("{detail}; reworded from \"{}\"", old.title);
        }
        after.log_edit(draft.signed, &detail);
        draft.decide(Effect::Edited, &after, place, &detail);
    }
    if is_answer {
        return answer(draft, after, place);
    }
    draft.put(after);
    Ok(())
}

/// Gives a history line to each decision that was only typed into a record's front matter.
pub fn read_states(draft: &mut Draft<'_>) -> Result<()> {
    let is_odd = |record: &&Record| {
        let lacks_reason = record.review() == Review::Rejected && record.reason().is_none();
        record.state() != record.logged_state() || record.lacks_approval() || lacks_reason
    };
    for mut record in draft.records().filter(is_odd).cloned().collect::<Vec<_>>() {
        let place = Place { path: &record_file::path(record.id), line: None };
        let (claimed, logged) = (record.state(), record.logged_state());
        record.restore_logged_state();
        let is_answer = match record.review() {
            Review::Approved => record.lacks_approval() || claimed.is_live() && !logged.is_live(),
            Review::Rejected => logged != State::Inactive || record.reason().is_none(),
            Review::Pending => false,
        };
        if is_answer {
            answer(draft, record, place)?;
        } else if record.review() == Review::Approved && claimed == State::Inactive {
            let reason = record.reason().unwrap_or("made inactive by hand");
            draft.decide(Effect::Retired, &record, place, reason);
            record.retire(reason, draft.signed).into_iter().for_each(|after| draft.put(after));
        } else {
            draft.report(
                Effect::Restored,
                Some(record.id),
                &record.title,
                place,
                &format!("its state is {logged}"),
            );
            draft.put(record);
        }
    }
    Ok(())
}

/// Makes the decision that the record's `review` claims.
fn answer(draft: &mut Draft<'_>, record: Record, place: Place<'_>) -> Result<()> {
    let Some(after) = record.confirm_typed_review(draft.signed) else {
        let error = place.error(format!("{} is rejected, but has no reason", record.id));
        return Err(error.hint("add `reason: why` to its front matter, then run this again"));
    };
    match record.review() {
        Review::Approved => {
            draft.decide(Effect::Approved, &record, place, &format!("for {}", record.place()))
        }
        Review::Rejected => {
            draft.decide(Effect::Rejected, &record, place, record.reason().unwrap_or_default())
        }
        Review::Pending => draft.decide(Effect::Reopened, &record, place, ""),
    }
    draft.put(after);
    Ok(())
}

/// Two records that answer to one id.
pub struct Twins<'a> {
    pub older: &'a Record,
    pub newer: &'a Record,
    pub shared: Id,
    /// Their titles are one wording. Otherwise an earlier or another wording is what they share.
    pub same_title: bool,
}

pub fn twins<'a>(records: impl Iterator<Item = &'a Record>, certain: &Certain) -> Vec<Twins<'a>> {
    let (mut named, mut twins) = (FxHashMap::<Id, (&Record, Id)>::default(), Vec::new());
    for record in records {
        let title = Id::of(&record.title);
        let mut others = Vec::new();
        for shared in std::iter::once(title).chain(record.ids()) {
            let (other, other_title) = *named.entry(shared).or_insert((record, title));
            let same_title = title == other_title;
            // Two guardrails may ask for the same words, and each has outcomes of its own.
            let are_apart =
                record.guardrail.as_ref().zip(other.guardrail.as_ref()).is_some_and(|(a, b)| a != b)
                    || !same_title && certain.different(record.id, other.id);
            if other.id != record.id && !are_apart && !others.contains(&other.id) {
                others.push(other.id);
                let older = older(record, other);
                twins.push(Twins {
                    older,
                    newer: if older.id == record.id { other } else { record },
                    shared,
                    same_title,
                });
            }
        }
    }
    twins
}

/// Joins the records that are one lesson, as when two clones proposed it in two of its wordings.
pub fn join_twins(draft: &mut Draft<'_>, verdicts: &[Event<Verdict>]) {
    let certain = Certain::new(&draft.found.records, verdicts);
    let pairs: Vec<_> =
        twins(draft.records(), &certain).iter().map(|twins| (twins.older.id, twins.newer.id)).collect();
    for (a, b) in pairs {
        let Some((a, b)) = draft.get(a).cloned().zip(draft.get(b).cloned()).filter(|(a, b)| a.id != b.id)
        else {
            continue;
        };
        let joined = join(None, &a, &b);
        let gone = if joined.id == a.id { &b } else { &a };
        let (place, detail) =
            (Place { path: &record_file::path(gone.id), line: None }, format!("with {}", gone.id));
        let loses_rule = |old: &Record| {
            old.is_live()
                && (!joined.is_live() || (&old.title, &old.target) != (&joined.title, &joined.target))
        };
        // Anyone may edit aliases, so a shared one must not reject a proposal or end a rejection.
        let moves_rejection = a.review() != b.review()
            && [&a, &b].iter().any(|old| old.review() == Review::Rejected)
            && (joined.review() != Review::Rejected || Id::of(&a.title) != Id::of(&b.title));
        if loses_rule(&a) || loses_rule(&b) || moves_rejection {
            draft.decide(Effect::Joined, &joined, place, &detail);
        } else {
            draft.report(Effect::Joined, Some(joined.id), &joined.title, place, &detail);
        }
        draft.remove(gone.id);
        draft.put(joined);
    }
}
