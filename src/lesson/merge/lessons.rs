//! Two lessons that prove to be one, and the way back.

use jiff::Timestamp;

use super::fields::{Merged, Takes, merge};
use crate::lesson::{Action, Detail, Id, Link, Record, Review, Signature, State, Tag};

/// What it takes for one record to become part of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Terms {
    AtOnce,
    /// The one to go is approved, so an operator is asked.
    OnRequest,
    Never(Obstacle),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// It would reject a proposal, or change what a person rejected or edited.
    NeedsPerson,
    /// One is approved and the other rejected.
    OppositeDecisions,
}

impl Terms {
    pub fn of(keep: &Record, gone: &Record, by_person: bool) -> Self {
        let was_edited = gone.history.iter().any(|step| step.action == Action::Edited && step.by.is_some());
        match (keep.review, gone.review) {
            (_, Review::Approved) => Self::OnRequest,
            (Review::Approved, Review::Rejected) => Self::Never(Obstacle::OppositeDecisions),
            _ if by_person => Self::AtOnce,
            (Review::Rejected, _) | (_, Review::Rejected) => Self::Never(Obstacle::NeedsPerson),
            _ if was_edited || gone.is_enforced() => Self::Never(Obstacle::NeedsPerson),
            _ => Self::AtOnce,
        }
    }
}

/// `keep` with all that `gone` holds, if that may be done at once. `by` is the person who says that
/// they are one. The caller removes the file of `gone`.
pub fn absorb(keep: &Record, gone: &Record, at: Timestamp, by: Option<&str>) -> Option<Record> {
    (Terms::of(keep, gone, by.is_some()) == Terms::AtOnce).then(|| absorbed(keep, gone, at, by))
}

/// The same for a request to merge that a person has approved.
pub fn absorb_for(keep: &Record, gone: &Record, signed: Signature<'_>) -> Record {
    absorbed(keep, gone, signed.at, Some(signed.by))
}

fn absorbed(keep: &Record, gone: &Record, at: Timestamp, by: Option<&str>) -> Record {
    let mut other = gone.clone();
    other.add_alias(Id::of(&gone.title));
    for evidence in other.evidence.iter_mut().filter(|it| matches!(it.link, Link::First | Link::Exact)) {
        evidence.link = Link::Confirmed;
    }
    // The history quotes the wording that goes, so it is not left out.
    let base = Record::new(keep.id, &gone.title, Tag::Untagged);
    // Narrowing or widening who gets an approved rule is a decision of its own.
    let takes = Takes { wording: false, routing: keep.review == Review::Pending };
    let Merged { mut record, mut left_out } = merge(&base, keep, &other, takes);
    if (keep.review, gone.review) == (Review::Pending, Review::Rejected) {
        // A link must not bring a rejected lesson back to the queue.
        (record.review, record.state, record.request) = (gone.review, gone.state, None);
        (record.reason, record.decided_by) = (gone.reason.clone(), gone.decided_by.clone());
    }
    let lost_reason = gone.reason().filter(|reason| record.reason() != Some(reason));
    left_out.extend(lost_reason.map(|reason| format!("reason \"{reason}\"")));
    if !left_out.is_empty() {
        record.log(at, Action::Merged, by, format!("not taken from {}: {}", gone.id, left_out.join(", ")));
    }
    let detail = Detail::Absorbed { id: gone.id, review: gone.review, title: gone.title.clone() };
    record.log(at, Action::Merged, by, detail);
    record
}

/// If `record` is rejected only because the lesson `id` was merged into it: that lesson's record again,
/// and `record` back in the queue. The rejection moves, and is not lost.
pub fn rejection_of(id: Id, record: &Record, at: Timestamp) -> Option<(Record, Record)> {
    let title = record.history.iter().find_map(|step| match &step.detail {
        Detail::Absorbed { id: absorbed, review: Review::Rejected, title } if *absorbed == id => Some(title),
        _ => None,
    })?;
    if record.review != Review::Rejected || record.last(Action::Rejected).is_some() {
        return None;
    }
    let mut rejected = Record::new(id, title, record.tag);
    (rejected.review, rejected.state, rejected.request) = (Review::Rejected, State::Inactive, None);
    (rejected.reason, rejected.decided_by) = (record.reason.clone(), record.decided_by.clone());
    rejected.target = record.target.clone();
    rejected.log(at, Action::Rejected, record.decided_by(), record.reason().unwrap_or_default());
    let mut reopened = record.undecided();
    reopened.log(at, Action::Reopened, None, "the rejection was of another lesson");
    Some((rejected, reopened))
}
