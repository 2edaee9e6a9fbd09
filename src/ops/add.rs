//! A person's own rule, in one step.

use super::decide::{self, Decided, Outcome};
use super::edit::{self, Edits};
use crate::error::Result;
use crate::lesson::{Amendment, Change, Id, Record, Tag};
use crate::matching::Matcher;
use crate::rules::{Rules, Written};
use crate::text::wording;
use crate::workspace::{Workspace, Writer, naming, rules};

/// A lesson that already has these words is brought into force, and gets the edits. So does a
/// hand-written rule that has them as one of its sentences.
pub fn run(workspace: &Workspace, text: &str, edits: &Edits, by: Option<&str>) -> Result<Decided> {
    let (operator, title) = (workspace.operator(by)?, naming::title(text)?);
    let mut writer = Writer::open(workspace)?;
    writer.snapshot.require_whole()?;
    let stored = writer.snapshot.get(Id::of(&title)).cloned();
    let rules = rules::load(workspace, writer.files(), &writer.snapshot);
    // Whoever names a place or paths means a rule of its own.
    let is_plain = stored.is_none() && edits.amendment.target.is_none() && edits.paths.is_none();
    if let Some(line) = rules.line_with_sentence(&title).filter(|_| is_plain) {
        drop(writer);
        let mut decided = edit::run(workspace, &line.id().to_string(), edits, by)?;
        decided
            .applied
            .warnings
            .push(format!("{} already says this, so no second copy is added", place(line)));
        return Ok(decided);
    }
    let before = stored.clone().unwrap_or_else(|| {
        let mut record = Record::new(Id::of(&title), &title, Tag::Rule);
        record.target = Some(workspace.config.routes.rule.file.clone()).filter(|_| !workspace.is_personal);
        record.proposed(operator.at, Some(&operator.name), "added by a person")
    });
    let mut after = before.clone();
    let changed = edit::apply(&writer, &mut after, edits)?;
    if !changed.is_empty() {
        after.log_edit(operator.signature(), changed.join("; "));
    }
    if !after.is_live() {
        let approved = after.approve(None, &Amendment::default(), operator.signature()).pop();
        after = approved.and_then(|change| change.after).unwrap_or(after);
        after.pinned = edits.pinned.unwrap_or(after.pinned);
    }
    let guarding = edit::guarding(&mut writer, &before, &after, edits)?;
    if !before.is_live() {
        writer.warnings.extend(doubts(workspace, &rules, &after, edits));
    }
    let lessons = vec![Outcome::of(&after, after != before)];
    let changes = Vec::from_iter((after != before).then_some(Change { before: stored, after: Some(after) }));
    let decided =
        decide::commit(&mut writer, &changes, lessons, edits.amendment.target.is_some(), &operator)?;
    Ok(Decided { guarding, ..decided })
}

/// The signs that a new rule takes more room in its file than it needs.
fn doubts(workspace: &Workspace, rules: &Rules, added: &Record, edits: &Edits) -> Vec<String> {
    let Some(file) = added.rule_file() else { return Vec::new() };
    let repeat = rules.line_like(&added.title, &Matcher::new(&workspace.config.matching)).map(|line| {
        format!(
            "{} seems to say this already; if so, `git revert HEAD` takes the new rule back, and `lessons edit {}` rewords or guards the old one",
            place(line),
            line.id()
        )
    });
    let narrow = (!added.paths.is_empty() && edits.amendment.target.is_none()).then(|| {
        format!("it concerns only some paths, and every task loads {file}; `lessons review` offers a narrower place")
    });
    repeat.into_iter().chain(narrow).collect()
}

fn place(line: &Written) -> String {
    wording::place(&line.path, line.passage.line)
}
