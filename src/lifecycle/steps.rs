//! The changes that the evidence calls for, each with the message of its commit.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::Assessment;
use super::events::{Closure, Prevention, Trial};
use super::machine::{self, Next, Position};
use super::observe::{Nearby, Observed, Observer, guardrail_of};
use super::rate::Rate;
use crate::lesson::{Action, Change, Day, Detail, Event, Evidence, Id, Link, Record, Request, Review, Tag};
use crate::plan::message::Message;
use crate::text::wording;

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
            record.log_upkeep(now, format!("follows the guardrail in its words: {numbers}"));
            return step(Some(&before), record.clone(), None, &format!("Follow {name} with {}", record.id));
        }
        Some(_) => Id::of_key(&format!("guardrail {name}")),
        None => Id::of(&title),
    };
    let mut record = Record::new(id, &title, Tag::Rule);
    record.guardrail = Some(name.to_owned());
    let why = Detail::BornFromOutcomes { numbers, declared_as: declared.as_deref().map(Id::of) };
    if declared.is_some() {
        record.declare(&title, now, why);
    } else {
        record.target = Some(rule_file.to_owned());
        record = record.proposed(now, None, why);
    }
    records.push(record.clone());
    step(None, record, None, &format!("{} {id}", if declared.is_some() { "Create" } else { "Propose" }))
}

fn advance(record: &Record, observer: &Observer<'_>) -> Option<Step> {
    let assessment = observer.assess(record);
    if let Some(step) = declare(record, &assessment.position, observer) {
        return Some(step);
    }
    let (id, now, mut after) = (record.id, observer.facts.now, record.clone());
    let why = |grounds: &str| format!("{}{grounds}", assessment.numbers());
    let (rule, subject) = match machine::next(&assessment.position, observer.facts.settings)? {
        Next::Move(rule, state) => {
            after.move_to(state, now, why(&grounds(rule, &assessment)));
            (rule, format!("Move {id} from {} to {state}", record.state()))
        }
        Next::Ask(rule, request) => {
            after.ask(request, now, why(&grounds(rule, &assessment)));
            let is_proposal = request == Request::Promote;
            (rule, if is_proposal { format!("Propose {id} again") } else { format!("Ask to {request} {id}") })
        }
        Next::Withdraw(rule) => {
            let cause =
                if record.pinned && rule == 5 { "; it is pinned" } else { "; the request no longer holds" };
            after.withdraw_request(now, why(cause));
            (rule, format!("Withdraw the request on {id}"))
        }
    };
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
    let is_due = match record.review() {
        Review::Pending => at.born_from_outcomes || at.recent.at_least(at.threshold),
        // Against the last declaration, so that an `edit` of the record is not taken for a change of it.
        Review::Approved if record.target.is_none() && record.title != text => {
            record.last(Action::Declared)?.detail.declared_as() != Some(Id::of(&text))
        }
        _ => false,
    };
    if !is_due {
        return None;
    }
    let mut after = record.clone();
    after.declare(&text, observer.facts.now, Detail::DeclaredAs(Id::of(&text)));
    Some(step(Some(record), after, None, &format!("Word {} as {name} is declared", record.id)))
}

/// The lesson that a defect was closed with, as a record that waits for review. `remark` ends the reason.
pub fn proposal_from(
    closure: &Event<Closure>,
    day: Day,
    target: &str,
    now: Timestamp,
    remark: &str,
) -> Option<Record> {
    let Closure { issue, prevention: Prevention::New { lesson, text } } = &closure.what else { return None };
    let text = wording::shorten(&wording::clean(text), crate::lesson::MAX_LESSON_CHARS);
    let mut record = Record::new(*lesson, &text, Tag::Rule);
    record.target = Some(target.to_owned());
    let path = format!("defect {issue}");
    record.evidence.push(Evidence { day: Some(day), path, line: 0, link: Link::First, text });
    Some(record.proposed(now, None, format!("to prevent defect {issue}{remark}")))
}

/// The message repeats the newest line of the record's history.
fn step(before: Option<&Record>, after: Record, rule: Option<u8>, subject: &str) -> Step {
    let detail = after.history().last().map(|step| format!("Why: {}.", step.detail));
    let message = Message::new(&format!("{subject}: {}", after.title)).paragraph(detail).lesson(after.id);
    Step { changes: vec![Change { before: before.cloned(), after: Some(after) }], message, rule }
}
