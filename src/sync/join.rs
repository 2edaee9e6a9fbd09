//! Two versions of one lesson as one, the same whichever of them is "ours".

use crate::lesson::{Action, Evidence, Id, Link, Record, Review, Step, Tag};

/// Evidence and history are joined. A decision beats a proposal, and the latest decision wins. What
/// one side took out of `base`, as a revert does, stays out.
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
    let mut joined = winner.clone();
    macro_rules! unless_changed_here {
        ($($field:ident),+) => {$(
            if winner.$field == base.$field {
                joined.$field = loser.$field.clone();
            }
        )+};
    }
    unless_changed_here!(
        tag, severity, who, stages, scope, paths, topics, level, check_hook, guardrail, pinned
    );
    // An approval is of one wording for one file, and no other may pass under it.
    if winner.last(Action::Approved).is_none_or(|approval| loser.history.contains(approval)) {
        unless_changed_here!(title, original, target);
    }
    joined.body = join_text(&base.body, &winner.body, &loser.body, |text| {
        text.split("\n\n").map(|paragraph| format!("\n\n{paragraph}")).collect()
    });
    // YAML allows a key once, so the other side's version of it is kept as a comment.
    joined.extra = join_text(&base.extra, &winner.extra, &loser.extra, |text| {
        text.lines().map(|line| format!("# {}\n", line.trim_start_matches(['#', ' ']))).collect()
    });

    joined.id = older(a, b).id;
    let gone = lost(&base.aliases, &a.aliases, &b.aliases);
    let mut names: Vec<Id> = a.ids().chain(b.ids()).filter(|id| !gone.contains(&id)).collect();
    names.sort_unstable();
    joined.aliases.clear();
    names.into_iter().for_each(|id| joined.add_alias(id));
    joined.evidence = join_evidence(winner, loser);

    let later = winner.history.iter().filter(|step| !loser.history.contains(step));
    joined.history =
        loser.history.iter().chain(later).filter(|step| !undone.contains(step)).cloned().collect();
    joined.history.sort_by_key(|step| step.at);
    if let Some(last) = joined.history.last().filter(|last| last.state != joined.state || a.id != b.id) {
        // The clock is not asked, so that two clones which settle the same merge write the same file.
        let (at, gone) = (last.at, if joined.id == a.id { b } else { a });
        let detail = match a.id == b.id {
            true => format!("two versions were joined, and the {} one stands", joined.review),
            false => format!("{} ({}): {}", gone.id, gone.review, gone.title),
        };
        joined.log(at, Action::Merged, None, &detail);
    }
    joined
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

/// The side that changed, or the winner's text with those of the loser's `pieces` that it lacks.
fn join_text(base: &str, winner: &str, loser: &str, pieces: impl Fn(&str) -> Vec<String>) -> String {
    if winner == base || loser == base {
        return if winner == base { loser } else { winner }.to_owned();
    }
    let known = pieces(winner);
    let added: String = pieces(loser).into_iter().filter(|piece| !known.contains(piece)).collect();
    format!("{winner}{added}").trim_start_matches('\n').to_owned()
}

fn join_evidence(winner: &Record, loser: &Record) -> Vec<Evidence> {
    let is_new = |new: &&Evidence| {
        !winner
            .evidence
            .iter()
            .any(|known| (known.day, &known.path, &known.text) == (new.day, &new.path, &new.text))
    };
    let mut evidence: Vec<_> =
        winner.evidence.iter().chain(loser.evidence.iter().filter(is_new)).cloned().collect();
    evidence.sort();
    evidence.sort_by_key(|evidence| evidence.day.is_none());
    for later in evidence.iter_mut().filter(|evidence| evidence.link == Link::First).skip(1) {
        later.link = Link::Exact;
    }
    evidence
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::decision::{self, Amendment, Signature};
    use crate::lesson::State;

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
        decision::approve(record, None, &amendment, on(day)).remove(0).after.unwrap()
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
        let rejected = decision::reject(&base, "too vague", on(6)).unwrap();
        assert_eq!(joined(Some(&base), &approved(&base, 5, None), &rejected).review, Review::Rejected);
        assert_eq!(joined(Some(&base), &approved(&base, 7, None), &rejected).review, Review::Approved);
        let reworded = approved(&base, 5, Some("Pin the compiler"));
        assert_eq!(joined(Some(&base), &reworded, &approved(&base, 7, None)).title, "Pin it");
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
