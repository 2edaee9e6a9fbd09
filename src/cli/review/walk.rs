//! The walk: show an item, take a key, save the answer, and look again at what is left.

use std::collections::BTreeMap;

use super::ask::{self, Choice};
use super::item;
use crate::cli::phrases::{self, count};
use crate::cli::{Console, Exit, Style, console};
use crate::error::{Error, Result};
use crate::lesson::{Amendment, Id, Link, Record, Request};
use crate::matching::Matcher;
use crate::ops::decide::{self, Answer};
use crate::ops::review::{self, Standpoint, Item, Key, Waiting};
use crate::recurrence::{Neighbour, Question, Status};
use crate::workspace::{Workspace, naming};

#[derive(Clone, Copy)]
enum Act {
    Approve,
    Reject,
    Edit,
    Target,
    Verdict { a: Id, b: Id, same: bool },
    Skip,
}

/// What came of a key.
enum Turn {
    /// The item is done with, in this way.
    Done(&'static str),
    /// It may have changed, and is shown again if it is still open.
    Again,
    /// Nothing happened.
    Stay,
}

struct Walk<'a, 'c> {
    workspace: &'a Workspace,
    by: Option<&'a str>,
    console: &'a mut Console<'c>,
    done: Vec<Key>,
    tally: BTreeMap<&'static str, usize>,
    /// The item in hand, and the wording and target that approving it would use.
    draft: Option<Key>,
    amendment: Amendment,
}

pub fn run(workspace: &Workspace, by: Option<&str>, console: &mut Console<'_>) -> Result<Exit> {
    let mut standpoint = Standpoint::load(workspace)?;
    console.warnings(standpoint.snapshot.warnings());
    phrases::handwritten(console, standpoint.handwritten());
    let mut next = standpoint.first(|_| true);
    if next.is_none() {
        super::nothing_waits(console);
        return Ok(Exit::Done);
    }
    // Better refused now than after the first answer has been thought through.
    workspace.operator(by)?;
    let (done, tally, amendment) = Default::default();
    let mut walk = Walk { workspace, by, console, done, tally, draft: None, amendment };
    while let Some((item, left)) = &next {
        if walk.draft.replace(item.key()) != Some(item.key()) {
            walk.amendment = Amendment::default();
        }
        walk.show(&standpoint.knowledge.matcher, item, *left);
        if !walk.settle(item) {
            break;
        }
        walk.console.working("review");
        standpoint = Standpoint::load(workspace)?;
        next = standpoint.first(|key| !walk.done.contains(&key));
    }
    walk.sum_up(next.map_or(0, |(_, left)| left));
    Ok(Exit::Done)
}

impl Walk<'_, '_> {
    fn show(&mut self, matcher: &Matcher, item: &Item, left: usize) {
        let place = format!("({}/{})", self.done.len() + 1, self.done.len() + left);
        let rule = Style::Faint.paint("─".repeat(console::columns().unwrap_or(80).min(80)));
        let heading = |console: &mut Console<'_>, question: &str| {
            console.line(format!("\n{rule}"));
            console.paragraph(0, format!("{place} {}", Style::Command.paint(format!("{question}?"))));
            console.line("");
        };
        match item {
            Item::Request { waiting, record, nearby } => {
                let preview = review::preview(self.workspace, record.id, &self.amendment, self.by);
                let Amendment { text, target } = self.amendment.clone();
                let title = text.unwrap_or_else(|| waiting.title.clone());
                let waiting = Waiting {
                    title,
                    target: target.unwrap_or_else(|| waiting.target.clone()),
                    ..waiting.clone()
                };
                heading(self.console, &phrases::proposal(&waiting));
                item::request(self.console, matcher, &waiting, record, nearby);
                match preview {
                    Ok(preview) => {
                        item::diff(self.console, &preview.rule_diff);
                        let warnings = preview.applied.warnings.iter();
                        self.console.warnings(
                            warnings.map(|text| text.replace("without --dry-run this", "approving")),
                        );
                    }
                    Err(error) => self
                        .console
                        .warnings([format!("approving would be refused: {}", error.in_one_line())]),
                }
            }
            Item::Question { question, sightings } => {
                heading(self.console, "Same or different");
                item::question(self.console, matcher, question, sightings);
            }
        }
        self.console.line("");
    }

    /// Takes keys until something happens. `false` means quit.
    fn settle(&mut self, item: &Item) -> bool {
        let mut choices = match item {
            Item::Request { waiting, record, nearby } => request_choices(waiting, record, nearby),
            Item::Question { question, .. } => question_choices(question),
        };
        choices.push(choice('s', "skip", "leave it for later", Act::Skip));
        while let Some(act) = ask::key(self.console, &choices) {
            match self.act(item, act) {
                Ok(Turn::Done(how)) => {
                    self.done.push(item.key());
                    *self.tally.entry(how).or_default() += 1;
                    return true;
                }
                Ok(Turn::Again) => return true,
                Ok(Turn::Stay) => {}
                Err(error) => self.refusal(error),
            }
        }
        self.leave_draft();
        false
    }

    /// Only an approval saves a new wording, so it is shown once more for the operator to copy.
    fn leave_draft(&mut self) {
        if let Some(text) = &self.amendment.text {
            self.console.line(format!("Your wording was not saved, since you did not approve it:\n  {text}"));
        }
    }

    fn act(&mut self, item: &Item, act: Act) -> Result<Turn> {
        let (Key::Request(id) | Key::Question(id, _)) = item.key();
        match (act, item) {
            (Act::Approve, _) => self.answer(item, id, &Answer::Approve(self.amendment.clone()), "approved"),
            (Act::Reject, _) => match ask::line(self.console, "Reason (empty goes back):") {
                Some(reason) => {
                    let reason = naming::sentence(&reason, "the reason")?;
                    self.answer(item, id, &Answer::Reject { reason }, "rejected")
                }
                None => Ok(Turn::Stay),
            },
            (Act::Edit, Item::Request { record, .. }) => {
                let text = self.amendment.text.as_ref().unwrap_or(&record.title);
                let Some(text) = ask::in_editor(self.console, text)? else { return Ok(Turn::Stay) };
                self.amendment.text = decide::amendment(self.workspace, Some(&text), None)?.text;
                Ok(Turn::Again)
            }
            (Act::Target, _) => {
                let routes = &self.workspace.config.routes;
                let usual = format!("{}, {}", routes.rule.file, routes.pattern.file);
                let question = format!("{usual}, another file, or `packet` for none (empty goes back):");
                let Some(to) = ask::line(self.console, &question) else { return Ok(Turn::Stay) };
                self.amendment.target = decide::amendment(self.workspace, None, Some(&to))?.target;
                Ok(Turn::Again)
            }
            (Act::Verdict { a, b, same }, _) => {
                self.console.working("review");
                let linked = review::verdict(self.workspace, a, b, same, self.by)?;
                let done = if self.workspace.dry_run { "Would record" } else { "Recorded" };
                let verdict = if same { "one lesson" } else { "different lessons" };
                self.console.paragraph(0, format!("{}: {a} and {b} are {verdict}.", Style::Good.paint(done)));
                linked.commits.iter().for_each(|applied| phrases::committed(self.console, applied));
                self.console.warnings(&linked.warnings);
                if matches!(item, Item::Question { .. }) || self.workspace.dry_run {
                    return Ok(Turn::Done("answered"));
                }
                *self.tally.entry("answered").or_default() += 1;
                Ok(Turn::Again)
            }
            (Act::Skip | Act::Edit, _) => {
                self.leave_draft();
                Ok(Turn::Done("skipped"))
            }
        }
    }

    fn answer(&mut self, item: &Item, id: Id, answer: &Answer, how: &'static str) -> Result<Turn> {
        self.console.working("review");
        if !review::stands(self.workspace, item)? {
            self.console
                .paragraph(0, format!("{id} changed while you were reading, so your answer was not saved."));
            return Ok(Turn::Again);
        }
        let mut decided = review::answer(self.workspace, id, answer, self.by)?;
        // The diff has been shown already.
        (decided.rule_diff, decided.applied.diff) = Default::default();
        phrases::decided(self.console, &decided);
        Ok(Turn::Done(how))
    }

    fn refusal(&mut self, error: Error) {
        self.console.error(&error);
        if error.hints.iter().any(|hint| hint.contains("--to")) {
            self.console.hint("here, the key `t` does what --to does");
        }
    }

    fn sum_up(&mut self, left: usize) {
        let tally: Vec<_> = self.tally.iter().map(|(how, times)| format!("{times} {how}")).collect();
        let tally = if tally.is_empty() { "Nothing decided".to_owned() } else { tally.join(", ") };
        let rest = match left {
            _ if self.workspace.dry_run => "It was a dry run, so nothing was saved.".to_owned(),
            0 => "That was all.".to_owned(),
            _ => format!("{} left for the next `lessons review`.", count(left, "item")),
        };
        self.console.line("");
        self.console.paragraph(0, format!("{}. {rest}", Style::Strong.paint(tally)));
    }
}

fn choice(key: char, word: &'static str, meaning: impl Into<String>, value: Act) -> Choice<Act> {
    Choice { key, word, meaning: meaning.into(), value }
}

fn request_choices(waiting: &Waiting, record: &Record, nearby: &[Neighbour]) -> Vec<Choice<Act>> {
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
        choices.push(choice('t', "target", "choose another rule file, or packets only", Act::Target));
    }
    if waiting.request != Request::Promote {
        return choices;
    }
    let verdict = |b, same| Act::Verdict { a: record.id, b, same };
    if let Some(near) = nearby.first().filter(|near| near.comparison.warnings.is_empty()) {
        choices.push(choice(
            'm',
            "same",
            format!("it is the same lesson as {}", near.id),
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

fn question_choices(question: &Question) -> Vec<Choice<Act>> {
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
