//! A person's own rule, in one step.

use super::decide::{self, Decided, Outcome};
use super::edit::{self, Edits};
use crate::error::Result;
use crate::lesson::{Amendment, Change, Id, Record, Tag};
use crate::matching::Matcher;
use crate::text::wording;
use crate::workspace::{Workspace, Writer, naming, rules};

/// A lesson that already has these words is brought into force, and gets the edits.
pub fn run(workspace: &Workspace, text: &str, edits: &Edits, by: Option<&str>) -> Result<Decided> {
    let (operator, title) = (workspace.operator(by)?, naming::title(text)?);
    let mut writer = Writer::open(workspace)?;
    writer.snapshot.require_whole()?;
    let stored = writer.snapshot.get(Id::of(&title)).cloned();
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
    if after.rule_file().is_some() && !before.is_live() {
        let rules = rules::load(workspace, writer.files(), &writer.snapshot);
        writer.warnings.extend(rules.line_like(&title, &Matcher::new(&workspace.config.matching)).map(|line| {
            format!(
                "{} seems to say this already; if so, `git revert HEAD` takes the new rule back, and `lessons edit {}` rewords or guards the old one",
                wording::place(&line.path, line.passage.line),
                line.id()
            )
        }));
    }
    if let Some(file) =
        after.rule_file().filter(|_| !after.paths.is_empty() && edits.amendment.target.is_none())
    {
        writer.warnings.push(format!(
            "it concerns only some paths, and every task loads {file}; `lessons edit {} --to packet` sends it only when one of them is touched",
            after.id
        ));
    }
    let lessons = vec![Outcome::of(&after, after != before)];
    let changes = Vec::from_iter((after != before).then_some(Change { before: stored, after: Some(after) }));
    let decided =
        decide::commit(&mut writer, &changes, lessons, edits.amendment.target.is_some(), &operator)?;
    Ok(Decided { guarding, ..decided })
}
