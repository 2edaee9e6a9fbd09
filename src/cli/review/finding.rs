//! One finding of `tidy` in a review: its diff, and the keys that answer it.

use super::ask::Choice;
use super::item;
use crate::cli::{Console, settings, tidy as wording};
use crate::lesson::Guard;
use crate::ops::tidy;
use crate::tidy::{Code, Finding};
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Accept,
    RemoveThis,
    RemoveOther,
    Reword,
    Keep,
}

/// What a yes would do: attach the suggested guard, or else make the finding's own remedy.
pub fn offer(finding: &Finding, guard: Option<&Guard>) -> Option<tidy::Choice> {
    guard.cloned().map(tidy::Choice::Guard).or(finding.remedy.as_ref().map(|_| tidy::Choice::Remedy))
}

pub fn question(finding: &Finding, guard: Option<&Guard>) -> &'static str {
    match finding.code {
        Code::Broken if guard.is_some() => "Give this rule a guard",
        Code::Broken => "Reword this rule",
        Code::Conflict => "Which rule holds",
        Code::DeadReference | Code::Duplicate | Code::Narrow => "Tidy this rule",
    }
}

pub fn show(
    console: &mut Console<'_>,
    workspace: &Workspace,
    finding: &Finding,
    guard: Option<&Guard>,
    by: Option<&str>,
) {
    wording::show(console, finding);
    console.line("");
    console.paragraph(
        2,
        if guard.is_some() { "A guard would stop the act:".to_owned() } else { wording::remedy(finding) },
    );
    let Some(offer) = offer(finding, guard) else {
        if finding.code == Code::Broken {
            let flags = "--deny-command, --deny-path or --deny-text";
            console
                .paragraph(2, format!("For a guard, run `lessons edit {}` with {flags}.", finding.rule.id));
        }
        return;
    };
    match tidy::apply(&Workspace { dry_run: true, ..workspace.clone() }, finding, &offer, by) {
        Ok(preview) => {
            preview.guarding.iter().for_each(|it| settings::guarding(console, &it.does, &it.past));
            item::diff(console, &preview.rule_diff);
        }
        Err(error) => console.warnings([format!("accepting would be refused: {}", error.in_one_line())]),
    }
}

pub fn choices<T>(finding: &Finding, guard: Option<&Guard>, act: impl Fn(Answer) -> T) -> Vec<Choice<T>> {
    let is_conflict = finding.code == Code::Conflict;
    let all = [
        (offer(finding, guard).is_some(), 'a', "accept", "yes: commit what is shown", Answer::Accept),
        (is_conflict, 'r', "remove", "remove the rule that is shown first", Answer::RemoveThis),
        (finding.other.is_some(), 'o', "other", "remove the other rule instead", Answer::RemoveOther),
        (true, 'e', "edit", "reword it in your editor", Answer::Reword),
        (true, 'k', "keep", "keep it as it is, and do not ask again", Answer::Keep),
    ];
    let offered = all.into_iter().filter(|(is_offered, ..)| *is_offered);
    offered
        .map(|(_, key, word, meaning, answer)| Choice {
            key,
            word,
            meaning: meaning.to_owned(),
            value: act(answer),
        })
        .collect()
}
