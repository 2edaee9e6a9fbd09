//! Two versions of one lesson as one.

use super::fields::{Merged, Takes, merge};
use crate::lesson::{Action, Detail, Record, Review, Step, Tag};

/// Evidence and history are joined. A decision beats a proposal, and the latest decision wins. What
/// one side took out of `base`, as a revert does, stays out. The result is the same whichever
/// side is "ours".
pub fn join(base: Option<&Record>, a: &Record, b: &Record) -> Record {
    let blank = Record::new(a.id, "", Tag::Untagged);
    let base = base.unwrap_or(&blank);
    let undone = lost(&base.history, &a.history, &b.history);
    let rank = |record: &Record| {
        let decisions = || record.history.iter().filter(|step| decides(step) && !undone.contains(step));
        let latest = (decisions().map(|step| step.at).max(), decisions().count());
        let reverted = undone.iter().any(|step| !record.history.contains(step));
        let moved = (record.history.last().map(|step| step.at), record.history.len());
        // The last two only make the choice the same in every clone.
        (latest, reverted, record.review != Review::Pending, moved, record.review, format!("{record:?}"))
    };
    let (winner, loser) = if rank(a) >= rank(b) { (a, b) } else { (b, a) };
    // An approval is of one wording for one file, and no other may pass under it.
    let wording = winner.last(Action::Approved).is_none_or(|approval| loser.history.contains(approval));
    let Merged { record: mut joined, left_out } =
        merge(base, winner, loser, Takes { wording, routing: true });
    joined.id = older(a, b).id;
    joined.aliases.push(winner.id);
    joined.aliases.retain(|alias| *alias != joined.id);
    joined.aliases.sort_unstable();

    let later = winner.history.iter().filter(|step| !loser.history.contains(step));
    joined.history =
        loser.history.iter().chain(later).filter(|step| !undone.contains(step)).cloned().collect();
    joined.history.sort_by_key(|step| step.at);
    // The clock is not asked, so that two clones which settle the same merge write the same file.
    let Some(&Step { at, state, .. }) = joined.history.last() else { return joined };
    if !left_out.is_empty() {
        joined.log(
            at,
            Action::Merged,
            None,
            format!("not taken from the other version: {}", left_out.join(", ")),
        );
    }
    if a.id != b.id {
        let gone = if joined.id == a.id { b } else { a };
        let detail = Detail::Absorbed { id: gone.id, review: gone.review, title: gone.title.clone() };
        joined.log(at, Action::Merged, None, detail);
    } else if state != joined.state {
        let detail = format!("two versions were joined, and the {} one stands", joined.review);
        joined.log(at, Action::Merged, None, detail);
    }
    joined
}

/// The record that a proposal's branch has at its `tip`, as a change of the `current` one. `fork` is
/// the record that the branch began from. The answer stays the branch's.
pub fn rebase(fork: Option<&Record>, current: &Record, tip: &Record) -> Option<Record> {
    let blank = Record::new(tip.id, "", Tag::Untagged);
    // Only certain sightings are added: nobody who reviews the branch was shown the others.
    let other = Record { evidence: Vec::new(), ..current.clone() };
    let takes = Takes { wording: fork.is_some(), routing: true };
    let Merged { mut record, left_out } = merge(fork.unwrap_or(&blank), tip, &other, takes);
    record.gather_evidence(current);
    let mut answer = tip.history.last()?.clone();
    if !answer.action.is_decision() && fork.is_some() {
        record = record.with_decision_of(current);
        answer.state = record.state;
    }
    if !left_out.is_empty() {
        answer.detail = format!("{}; not taken from the base: {}", answer.detail, left_out.join(", ")).into();
    }
    answer.at = current.history.last().map_or(answer.at, |step| step.at.max(answer.at));
    record.history = current.history.iter().cloned().chain([answer]).collect();
    Some(record)
}

impl Record {
    fn with_decision_of(self, other: &Self) -> Self {
        let Self { review, state, request, merge_into, decided_by, reason, .. } = other.clone();
        Self { review, state, request, merge_into, decided_by, reason, ..self }
    }
}

pub fn older<'a>(a: &'a Record, b: &'a Record) -> &'a Record {
    std::cmp::min_by_key(a, b, |record| (record.created().is_none(), record.created(), record.id))
}

fn decides(step: &Step) -> bool {
    step.action.is_decision()
        || step.action == Action::Declared
        || step.action == Action::Reopened && step.by.is_some()
}

/// What `base` has and one of the sides does not.
fn lost<'a, T: PartialEq>(base: &'a [T], a: &[T], b: &[T]) -> Vec<&'a T> {
    base.iter().filter(|item| !a.contains(item) || !b.contains(item)).collect()
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::lesson::{Amendment, Evidence, Id, Link, Signature, State};

    fn on(day: i8) -> Signature<'static> {
        Signature { at: format!("2026-03-{day:02}T10:00:00Z").parse::<Timestamp>().unwrap(), by: "Ada" }
    }

    fn proposed(day: i8) -> Record {
        let mut record = Record::new(Id::of("Pin it"), "Pin it", Tag::Rule);
        record.target = Some("AGENTS.md".to_owned());
        let (path, text) = (format!("memory/{day}.md"), "Pin it".to_owned());
        let seen = Some(jiff::civil::date(2026, 3, day));
        record.evidence.push(Evidence { day: seen, path, line: 3, link: Link::First, text });
        record.log(on(day).at, Action::Proposed, None, "");
        record
    }

    fn approved(record: &Record, day: i8, text: Option<&str>) -> Record {
        let amendment = Amendment { text: text.map(str::to_owned), target: None };
        record.approve(None, &amendment, on(day)).remove(0).after.unwrap()
    }

    /// The join, which must not depend on the order, and must end its history in its own state.
    fn joined(base: Option<&Record>, a: &Record, b: &Record) -> Record {
        let record = join(base, a, b);
        assert_eq!(record, join(base, b, a));
        assert_eq!(record.history.last().unwrap().state, record.state);
        record
    }

    #[test]
    fn two_proposals_keep_all_their_evidence_once() {
        let record = joined(None, &proposed(3), &proposed(5));
        let links: Vec<_> = record.evidence.iter().map(|evidence| evidence.link).collect();
        assert_eq!(links, [Link::First, Link::Exact]);
        assert_eq!(joined(None, &record, &proposed(5)), record);
    }

    #[test]
    fn a_decision_beats_a_later_proposal() {
        let record = joined(None, &approved(&proposed(3), 4, None), &proposed(9));
        assert_eq!((record.review, record.state, record.request), (Review::Approved, State::Active, None));
    }

    #[test]
    fn the_latest_decision_wins_with_its_own_wording() {
        let base = proposed(3);
        let rejected = base.reject("too vague", on(6)).unwrap();
        assert_eq!(joined(Some(&base), &approved(&base, 5, None), &rejected).review, Review::Rejected);
        assert_eq!(joined(Some(&base), &approved(&base, 7, None), &rejected).review, Review::Approved);
        let reworded = approved(&base, 5, Some("Pin the compiler"));
        assert_eq!(joined(Some(&base), &reworded, &approved(&base, 7, None)).title, "Pin it");
        let history = joined(Some(&base), &reworded, &approved(&base, 7, None)).history;
        assert!(history.last().unwrap().detail.to_string().ends_with("wording \"Pin the compiler\""));
    }

    #[test]
    fn edits_of_different_fields_and_prose_all_survive() {
        let base = approved(&proposed(3), 4, None);
        let (mut a, mut b) = (approved(&base, 5, Some("Pin the compiler")), base.clone());
        (a.body, b.body, b.who) = ("One.".to_owned(), "Two.".to_owned(), vec!["builder".to_owned()]);
        b.log(on(6).at, Action::Edited, Some("Ada"), "who");
        let record = joined(Some(&base), &a, &b);
        assert_eq!((record.title.as_str(), record.body.as_str()), ("Pin the compiler", "Two.\n\nOne."));
        assert_eq!(record.who, ["builder"]);
    }

    #[test]
    fn a_reverted_approval_stays_out() {
        let (pending, base) = (proposed(3), approved(&proposed(3), 4, None));
        let record = joined(Some(&base), &approved(&base, 5, Some("Pin the compiler")), &pending);
        assert_eq!((record.review, record.last(Action::Approved)), (Review::Pending, None));
    }
}
