//! The keys that answer a request or a question.

use super::ask::Choice;
use super::finding;
use crate::lesson::{Id, Link, Record, Request};
use crate::ops::review::Waiting;
use crate::recurrence::{Neighbour, Question, Status};

#[derive(Clone, Copy)]
pub enum Act {
    Approve,
    Reject,
    Edit,
    Target,
    /// Takes the words of its latest sighting.
    Newest,
    Verdict {
        a: Id,
        b: Id,
        same: bool,
    },
    /// Takes out a sighting that a reader linked.
    TakeOut,
    Finding(finding::Answer),
    Skip,
}

pub fn choice(key: char, word: &'static str, meaning: impl Into<String>, value: Act) -> Choice<Act> {
    Choice { key, word, meaning: meaning.into(), value }
}

pub fn for_request(waiting: &Waiting, record: &Record, nearby: &[Neighbour]) -> Vec<Choice<Act>> {
    let no = match (waiting.request, waiting.merge_into) {
        (_, Some(_)) => "no: keep the two apart",
        (Request::Promote, _) => "no, with a reason; it is not proposed again",
        (Request::Retire, _) => "no: keep the rule, and pin it",
        (Request::Reinstate, _) => "no: leave it inactive",
    };
    let mut choices = vec![
        choice('a', "approve", "yes: commit what is shown", Act::Approve),
        choice('r', "reject", no, Act::Reject),
    ];
    if waiting.request != Request::Retire {
        choices.push(choice('e', "edit", "reword it in your editor, and look again", Act::Edit));
        choices.push(choice(
            't',
            "target",
            "choose another rule file, or none, so that it goes only with matching tasks",
            Act::Target,
        ));
    }
    if waiting.request != Request::Promote {
        return choices;
    }
    if let Some(text) = newest_wording(record) {
        choices.push(choice(
            'n',
            "newest wording",
            format!("word it as its latest note does, and look again: \"{text}\""),
            Act::Newest,
        ));
    }
    let verdict = |b, same| Act::Verdict { a: record.id, b, same };
    if let Some(near) =
        nearby.first().filter(|near| near.comparison.warnings.is_empty() || near.status == Status::Covered)
    {
        choices.push(choice(
            'm',
            "same as nearby",
            format!("it is the same lesson as {}, the first under Nearby", near.id),
            verdict(near.id, true),
        ));
    }
    let unconfirmed = record
        .evidence
        .iter()
        .find(|seen| seen.link == Link::Likely)
        .map(|seen| (Id::of(&seen.text), &seen.text));
    let repeated = nearby.iter().find(|near| near.comparison.is_repeat()).map(|near| (near.id, &near.text));
    if let Some((other, text)) = unconfirmed.or(repeated) {
        choices.push(choice(
            'd',
            "different",
            format!("\"{text}\" is another lesson"),
            verdict(other, false),
        ));
    }
    choices
}

/// A lesson has the words of its first note, which a later one may have corrected. What a reader
/// linked is often only the story of an incident.
pub fn newest_wording(record: &Record) -> Option<&String> {
    let newest = record.evidence.iter().filter(|seen| seen.link != Link::Read).max_by_key(|seen| seen.day)?;
    (Id::of(&newest.text) != Id::of(&record.title) && record.original.is_none()).then_some(&newest.text)
}

pub fn for_question(question: &Question) -> Vec<Choice<Act>> {
    let same = match question.other.status {
        Status::Approved => "one lesson: the note counts as a repeat of the rule",
        Status::Rejected => "one lesson: it stays rejected",
        Status::Covered => "one lesson: the rule file says it already",
        _ => "one lesson: their days count together",
    };
    let verdict = |same| Act::Verdict { a: question.id, b: question.other.id, same };
    vec![
        choice('m', "same", same, verdict(true)),
        choice('d', "different", "two lessons: each stands on its own days", verdict(false)),
    ]
}
