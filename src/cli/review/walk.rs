//! The walk: show an item, take a key, save the answer, and look again at what is left.

use std::collections::BTreeMap;

use super::choices::{self, Act, choice};
use super::{ask, finding, frame, item};
use crate::cli::{Console, Exit, Style, console, phrases};
use crate::error::{Error, Result};
use crate::lesson::{Amendment, Guard, Id};
use crate::ops::decide::{self, Answer};
use crate::ops::review::{self, Item, Key, Standpoint, Waiting};
use crate::ops::tidy;
use crate::recurrence::Seen;
use crate::tidy::Finding;
use crate::workspace::{Workspace, naming};

const SKIPPED: &str = "skipped";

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

pub fn run(mut standpoint: Standpoint<'_>, by: Option<&str>, console: &mut Console<'_>) -> Result<Exit> {
    let workspace = standpoint.workspace;
    console.warnings(standpoint.snapshot.warnings());
    phrases::handwritten(console, standpoint.handwritten());
    let mut next = standpoint.first(|_| true)?;
    let Some((_, items)) = &next else {
        super::nothing_waits(console);
        return Ok(Exit::Done);
    };
    // Better refused now than after the first answer has been thought through.
    workspace.operator(by)?;
    frame::opening(console, items);
    let (done, tally, amendment) = Default::default();
    let mut walk = Walk { workspace, by, console, done, tally, draft: None, amendment };
    while let Some((item, left)) = &next {
        let key = item.key();
        if walk.draft.replace(key) != Some(key) {
            walk.amendment = Amendment::default();
        }
        walk.show(&standpoint, item, left.len());
        let all = walk.done.len() + left.len();
        if !walk.settle(item) {
            break;
        }
        walk.console.working("review");
        // Those seen once stay the same, or each answer would let another in.
        standpoint = Standpoint { seen_once: standpoint.seen_once, ..Standpoint::load(workspace)? };
        next = standpoint.first(|key| !walk.done.contains(&key))?;
        let left = next.as_ref().map_or(&[][..], |(_, left)| left);
        let mut expected = all - walk.done.len();
        if let Key::Request(id) = key
            && !walk.done.contains(&key)
            && !left.contains(&key)
        {
            walk.console.line(format!("With that, {id} is no longer proposed."));
            expected -= 1;
        }
        frame::explain_count(walk.console, expected, left.len());
    }
    let again = if standpoint.seen_once.is_empty() { "lessons review" } else { "lessons review --once" };
    let left = next.map_or(0, |(_, left)| left.len()) + walk.tally.get(SKIPPED).unwrap_or(&0);
    frame::closing(walk.console, &walk.tally, (!workspace.dry_run).then_some(left), again);
    Ok(Exit::Done)
}

impl Walk<'_, '_> {
    fn show(&mut self, standpoint: &Standpoint<'_>, item: &Item, left: usize) {
        let matcher = &standpoint.knowledge.matcher;
        let place = format!("({}/{})", self.done.len() + 1, self.done.len() + left);
        let rule = Style::Faint.paint("─".repeat(console::columns().unwrap_or(80).min(80)));
        let heading = |console: &mut Console<'_>, question: &str| {
            console.line(format!("\n{rule}"));
            console.paragraph(0, format!("{place} {}", Style::Command.paint(format!("{question}?"))));
            console.line("");
        };
        match item {
            Item::Finding { finding, guard } => {
                heading(self.console, finding::question(finding, guard.as_ref()));
                finding::show(self.console, self.workspace, finding, guard.as_ref(), self.by);
            }
            Item::Request { waiting, record, nearby, read } => {
                let preview = review::preview(self.workspace, record.id, &self.amendment, self.by);
                let Amendment { text, target } = self.amendment.clone();
                let title = text.unwrap_or_else(|| waiting.title.clone());
                let early = if standpoint.seen_once.contains(&record.id) {
                    " to be proposed, but you can approve it now"
                } else {
                    ""
                };
                let waiting = Waiting {
                    title,
                    why: format!("{}{early}", waiting.why),
                    target: target.unwrap_or_else(|| waiting.target.clone()),
                    ..waiting.clone()
                };
                heading(self.console, &phrases::proposal(&waiting));
                item::request(self.console, matcher, &waiting, record, nearby, read);
                if self.amendment.target.is_none() {
                    item::route(self.console, &waiting, record, &self.workspace.config.routes);
                }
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
            Item::Request { waiting, record, nearby, read } => {
                let take_out = choice(
                    'x',
                    "exclude",
                    "take out a sighting that the reader linked wrongly",
                    Act::TakeOut,
                );
                choices::for_request(waiting, record, nearby)
                    .into_iter()
                    .chain((!read.is_empty()).then_some(take_out))
                    .collect()
            }
            Item::Finding { finding, guard } => finding::choices(finding, guard.as_ref(), Act::Finding),
            Item::Question { question, .. } => choices::for_question(question),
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
        let id = item.lesson();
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
            (Act::Newest, Item::Request { record, .. }) => {
                let text = choices::newest_wording(record).map(String::as_str);
                self.amendment.text = decide::amendment(self.workspace, text, None)?.text;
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
                    return Ok(Turn::Done("compared"));
                }
                *self.tally.entry("compared").or_default() += 1;
                Ok(Turn::Again)
            }
            (Act::TakeOut, Item::Request { read, .. }) => {
                match self.pick(read).and_then(|seen| Some((seen.id, seen.reading.as_ref()?.id))) {
                    Some((a, b)) => self.act(item, Act::Verdict { a, b, same: false }),
                    None => Ok(Turn::Stay),
                }
            }
            (Act::Finding(answer), Item::Finding { finding, guard }) => {
                self.mend(finding, guard.as_ref(), answer)
            }
            (Act::Skip | Act::Edit | Act::Newest | Act::TakeOut | Act::Finding(_), _) => {
                self.leave_draft();
                Ok(Turn::Done(SKIPPED))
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

    fn pick<'s>(&mut self, read: &'s [Seen]) -> Option<&'s Seen> {
        if let [only] = read {
            return Some(only);
        }
        let number: usize = ask::line(self.console, "Its number (empty goes back):")?.parse().ok()?;
        read.get(number.checked_sub(1)?)
    }

    fn mend(&mut self, finding: &Finding, guard: Option<&Guard>, answer: finding::Answer) -> Result<Turn> {
        let choice = match answer {
            finding::Answer::Accept => finding::offer(finding, guard),
            finding::Answer::RemoveThis => Some(tidy::Choice::Remove(finding.rule.clone())),
            finding::Answer::RemoveOther => finding.other.clone().map(tidy::Choice::Remove),
            finding::Answer::Reword => {
                ask::in_editor(self.console, &finding.rule.text)?.map(tidy::Choice::Reword)
            }
            finding::Answer::Keep => Some(tidy::Choice::Keep),
        };
        let Some(choice) = choice else { return Ok(Turn::Stay) };
        self.console.working("review");
        // The files may have changed while the person was reading.
        let finding = tidy::find_by_key(self.workspace, &finding.key)?;
        let mut decided = tidy::apply(self.workspace, &finding, &choice, self.by)?;
        if answer == finding::Answer::Reword && decided.lessons.iter().all(|it| it.action.is_none()) {
            self.console.line("The wording is as it was, so nothing was changed.");
            return Ok(Turn::Stay);
        }
        if matches!(answer, finding::Answer::Accept | finding::Answer::Keep) {
            (decided.rule_diff, decided.applied.diff, decided.guarding) = Default::default();
        }
        phrases::decided(self.console, &decided);
        Ok(Turn::Done(if answer == finding::Answer::Keep { "kept" } else { "mended" }))
    }

    fn refusal(&mut self, error: Error) {
        self.console.error(&error);
        if error.hints.iter().any(|hint| hint.contains("--to")) {
            self.console.hint("here, the key `t` does what --to does");
        }
    }
}
