//! The changes that the evidence calls for, each with the message of its commit.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::Assessment;
use super::events::{Closure, Prevention, Trial};
use super::machine::{self, Next, Position};
use super::observe::{Nearby, Observed, Observer, guardrail_of};
use super::rate::Rate;
use crate::lesson::{Action, Change, Day, Event, Evidence, Id, Link, Record, Request, Review, Tag};
use crate::plan::message::Message;
use crate::text::wording;

/// How the history of a lesson that came from a guardrail begins. Records hold it, so it is frozen.
pub(super) const BORN: &str = "born from outcomes";

/// The most related sightings that a request to retire lists.
const LISTED: usize = 5;

/// One commit.
pub struct Step {
    pub changes: Vec<Change>,
    pub message: Message,
    /// The number of the rule that called for it.
    pub rule: Option<u8>,
}

/// Births, declarations and transitions, in order. Once they are made, the same facts call for none.
/// An undeclared guardrail's lesson is proposed for `rule_file`.
pub fn steps(records: &[Record], observer: &Observer<'_>, rule_file: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut records = records.to_vec();
    let followed: BTreeSet<String> = records.iter().filter_map(guardrail_of).collect();
    for (name, outcomes) in observer.by_guardrail.iter().filter(|(name, _)| !followed.contains(*name)) {
        let settings = observer.facts.settings;
        let rate =
            Rate::latest(outcomes.iter().map(|it| it.what.result == Trial::Fail), settings.birth_window);
        if rate.of >= settings.birth_minimum.into() && rate.at_least(Rate::per_cent(settings.threshold)) {
            steps.push(birth(name, rate, &mut records, observer, rule_file));
        }
    }
    for mut record in records {
        // The longest chain is a declaration and one transition.
        while let Some(step) = advance(&record, observer) {
            record = step.changes.iter().find_map(|change| change.after.clone()).unwrap_or(record);
            steps.push(step);
        }
    }
    steps
}

fn birth(
    name: &str,
    rate: Rate,
    records: &mut Vec<Record>,
    observer: &Observer<'_>,
    rule_file: &str,
) -> Step {
    let (now, declared) = (observer.facts.now, observer.facts.guardrails.text(name));
    let threshold = Rate::per_cent(observer.facts.settings.threshold);
    let Rate { failures, of } = rate;
    let numbers =
        format!("{failures} of the last {of} outcomes of {name} failed ({rate}); threshold {threshold}");
    let title =
        declared.clone().unwrap_or_else(|| format!("Meet the guardrail `{}`", name.replace('`', "'")));
    let twin = records.iter_mut().find(|record| record.ids().any(|id| id == Id::of(&title)));
    let id = match twin {
        // The operator gave the guardrail the words of a lesson that exists, so that lesson follows it.
        Some(record) if record.guardrail.is_none() => {
            let before = record.clone();
            record.guardrail = Some(name.to_owned());
            record.log(now, Action::Edited, None, &format!("follows the guardrail in its words: {numbers}"));
            return step(Some(&before), record.clone(), None, &format!("Follow {name} with {}", record.id));
        }
        Some(_) => Id::of_key(&format!("guardrail {name}")),
        None => Id::of(&title),
    };
    let mut record = Record::new(id, &title, Tag::Rule);
    record.guardrail = Some(name.to_owned());
    if declared.is_some() {
        (record.review, record.request) = (Review::Approved, None);
        record.log(now, Action::Declared, None, &format!("{BORN}: {numbers}; {}", declaration(&title)));
    } else {
        record.target = Some(rule_file.to_owned());
        record.log(now, Action::Proposed, None, &format!("{BORN}: {numbers}"));
    }
    records.push(record.clone());
    step(None, record, None, &format!("{} {id}", if declared.is_some() { "Create" } else { "Propose" }))
}

/// Names the operator's words, so that a change of them can be told from an `edit` of the record.
fn declaration(text: &str) -> String {
    format!("worded in the configuration as {}", Id::of(text))
}

fn advance(record: &Record, observer: &Observer<'_>) -> Option<Step> {
    let assessment = observer.assess(record);
    if let Some(step) = declare(record, &assessment.position, observer) {
        return Some(step);
    }
    let (id, mut after) = (record.id, record.clone());
    let (rule, action, subject) = match machine::next(&assessment.position, observer.facts.settings)? {
        Next::Move(rule, state) => {
            after.state = state;
            after.request = record.request.filter(|_| record.merge_into.is_some());
            (rule, Action::Moved, format!("Move {id} from {} to {state}", record.state))
        }
        Next::Ask(rule, Request::Promote) => {
            after.request = Some(Request::Promote);
            (rule, Action::Reopened, format!("Propose {id} again"))
        }
        Next::Ask(rule, request) => {
            after.request = Some(request);
            (rule, Action::Requested, format!("Ask to {request} {id}"))
        }
        Next::Withdraw(rule) => {
            after.request = None;
            (rule, Action::Withdrawn, format!("Withdraw the request on {id}"))
        }
    };
    let mut detail = format!("rule {rule}: {}", assessment.numbers());
    match action {
        Action::Withdrawn if record.pinned && rule == 5 => detail.push_str("; it is pinned"),
        Action::Withdrawn => detail.push_str("; the request no longer holds"),
        _ => detail.push_str(&grounds(rule, &assessment)),
    }
    after.log(observer.facts.now, action, None, &detail);
    Some(step(Some(record), after, Some(rule), &subject))
}

/// What a rule asks for besides the threshold itself.
fn grounds(rule: u8, assessment: &Assessment) -> String {
    let Assessment { decaying_at, inactive_below, related, .. } = assessment;
    match rule {
        3 => format!("; decaying at {decaying_at} or less"),
        5 if assessment.observed == Observed::Days && !related.is_empty() => {
            let unlisted = related.len().saturating_sub(LISTED);
            let quote = |Nearby { path, line, text, .. }: &Nearby| {
                format!("{path}:{line} \"{}\"", wording::shorten(text, 100))
            };
            let listed = related[unlisted..].iter().map(quote);
            let listed: Vec<_> =
                (unlisted > 0).then(|| format!("{unlisted} earlier")).into_iter().chain(listed).collect();
            format!("; inactive below {inactive_below}; related sightings: {}", listed.join(", "))
        }
        2 | 5 => format!("; inactive below {inactive_below}"),
        _ => String::new(),
    }
}

/// Gives a lesson the words of its guardrail, once the operator has declared or changed them.
fn declare(record: &Record, at: &Position, observer: &Observer<'_>) -> Option<Step> {
    let name = guardrail_of(record)?;
    let text = observer.facts.guardrails.text(&name)?;
    let detail = declaration(&text);
    let mut after = record.clone();
    match record.review {
        // It counts as approved for the operator's words only, and for packets only.
        Review::Pending if at.born_from_outcomes || at.recent.at_least(at.threshold) => {
            (after.review, after.request, after.target) = (Review::Approved, None, None);
        }
        Review::Approved if record.target.is_none() && record.title != text => {
            record.last(Action::Declared).filter(|step| !step.detail.ends_with(&detail))?;
        }
        _ => return None,
    }
    if after.title != text {
        after.title = text;
        after.add_alias(Id::of(&after.title));
    }
    after.log(observer.facts.now, Action::Declared, None, &detail);
    Some(step(Some(record), after, None, &format!("Word {} as {name} is declared", record.id)))
}

/// The lesson that a defect was closed with, as a record that waits for review.
pub fn proposal_from(closure: &Event<Closure>, day: Day, target: &str, now: Timestamp) -> Option<Record> {
    let Closure { issue, prevention: Prevention::New { lesson, text } } = &closure.what else { return None };
    let text = wording::shorten(&wording::clean(text), crate::lesson::MAX_LESSON_CHARS);
    let mut record = Record::new(*lesson, &text, Tag::Rule);
    record.target = Some(target.to_owned());
    let path = format!("defect {issue}");
    record.evidence.push(Evidence { day: Some(day), path, line: 0, link: Link::First, text });
    record.log(now, Action::Proposed, None, &format!("to prevent defect {issue}"));
    Some(record)
}

/// The message repeats the newest line of the record's history.
fn step(before: Option<&Record>, after: Record, rule: Option<u8>, subject: &str) -> Step {
    let detail = after.history.last().map(|step| format!("Why: {}.", step.detail));
    let message = Message::new(&format!("{subject}: {}", after.title)).paragraph(detail).lesson(after.id);
    Step { changes: vec![Change { before: before.cloned(), after: Some(after) }], message, rule }
}
