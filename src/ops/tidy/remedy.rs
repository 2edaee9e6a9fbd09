//! A person's answer to one finding, as one commit.

use crate::edge::env;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::handwritten::{self, Edit};

use crate::lesson::{Amendment, Guard};
use crate::ops::decide::{self, Answer, Decided, Which};
use crate::ops::edit::{self, Edits, GuardEdits};
use crate::ops::review::Standpoint;
use crate::plan::message::Message;
use crate::plan::{Plan, Role, diff};
use crate::tidy::{Code, Finding, Remedy, Rule, kept, suggest};
use crate::workspace::{Workspace, Writer, naming};

#[derive(Clone, Debug)]
pub enum Choice {
    /// The finding's own remedy.
    Remedy,
    /// Take this rule out: the finding's, or the other of its pair.
    Remove(Rule),
    Reword(String),
    Guard(Guard),
    Keep,
}

/// The finding that a key, or the start of one, names.
pub fn find_by_key(workspace: &Workspace, typed: &str) -> Result<Finding> {
    super::by_key(&super::run(workspace)?.findings, |it| &it.key, typed, "finding").cloned()
}

/// The guard that a broken rule's own words, or a reader, call for.
pub fn suggested_guard(standpoint: &Standpoint<'_>, finding: &Finding) -> Option<Guard> {
    let Rule { id, text, .. } = &finding.rule;
    let ids = standpoint.snapshot.get(*id).map_or(vec![*id], |record| record.ids().collect());
    let read = standpoint.knowledge.readings.suggested_commands(&ids);
    (finding.code == Code::Broken)
        .then(|| suggest::from(text, &read, &|name| env::find_program(name).is_some()))
        .filter(|guard| !guard.is_empty())
}

pub fn apply(workspace: &Workspace, finding: &Finding, choice: &Choice, by: Option<&str>) -> Result<Decided> {
    let (rule, id) = (&finding.rule, finding.rule.id.to_string());
    let edit = |edits: Edits| edit::run(workspace, &id, &edits, by);
    let reword = |text: &str| {
        edit(Edits { amendment: decide::amendment(workspace, Some(text), None)?, ..Edits::default() })
    };
    match (choice, &finding.remedy) {
        (Choice::Keep, _) => {
            let mut plan = Plan::default();
            plan.write(
                &kept::path(finding),
                Role::Store,
                Some(kept::render(finding, &workspace.operator(by)?.name).into()),
            );
            commit(workspace, &plan, "Keep a rule", finding, rule, by)
        }
        (Choice::Reword(text), _) => reword(text),
        (Choice::Guard(guard), _) => {
            let guard = GuardEdits {
                commands: Some(guard.commands.clone()),
                paths: Some(guard.paths.clone()),
                ..GuardEdits::default()
            };
            edit(Edits { guard, ..Edits::default() })
        }
        (Choice::Remove(rule), _) => remove(workspace, finding, rule, by),
        (Choice::Remedy, Some(Remedy::Remove)) => remove(workspace, finding, rule, by),
        (Choice::Remedy, Some(Remedy::Scope { paths, to })) => edit(Edits {
            amendment: Amendment { text: None, target: Some(to.clone()) },
            paths: Some(paths.clone()),
            ..Edits::default()
        }),
        (Choice::Remedy, Some(Remedy::Rename { old, new })) => {
            let paths = naming::record(&workspace.snapshot()?, &id)
                .map(|record| record.paths.clone())
                .unwrap_or_default();
            match rule.place {
                _ if paths.contains(old) => {
                    let paths = paths.iter().map(|path| if path == old { new } else { path }.clone());
                    edit(Edits { paths: Some(paths.collect()), ..Edits::default() })
                }
                Some(place) => {
                    let mut plan = Plan::default();
                    plan.handwritten(&rule.path, Edit::Rename(place, old.clone(), new.clone()));
                    commit(workspace, &plan, "Follow a rename in a rule", finding, rule, by)
                }
                None => reword(&handwritten::renamed(&rule.text, old, new)),
            }
        }
        (Choice::Remedy, None) => {
            Err(Error::new("only you can tell what to do about this finding").hint(format!(
                "`lessons review` offers the choices; or use `lessons edit {id}` or `lessons retire {id}`"
            )))
        }
    }
}

/// A person's line is only deleted, since another copy may stay. Its record, if it has one, follows.
fn remove(workspace: &Workspace, finding: &Finding, rule: &Rule, by: Option<&str>) -> Result<Decided> {
    let Some(place) = rule.place else {
        let answer = Answer::Retire { reason: format!("{}: {}", finding.code, finding.message) };
        return decide::run(workspace, Which::Named(&[rule.id.to_string()]), &answer, by);
    };
    let mut plan = Plan::default();
    plan.handwritten(&rule.path, Edit::Remove(place));
    commit(workspace, &plan, "Remove a rule", finding, rule, by)
}

fn commit(
    workspace: &Workspace,
    plan: &Plan,
    subject: &str,
    finding: &Finding,
    rule: &Rule,
    by: Option<&str>,
) -> Result<Decided> {
    let (operator, mut writer) = (workspace.operator(by)?, Writer::open(workspace)?);
    let mut changes = files::preview(writer.files(), plan)?;
    changes.retain(|file| !file.path.starts_with(kept::DIR));
    let why =
        format!("Why: {} at {}:{}: {}.", finding.code, finding.rule.path, finding.rule.line, finding.message);
    let message = operator.sign(Message::new(&format!("{subject}: {}", rule.text)).paragraph([why]));
    let applied = writer.apply(plan, &[], message)?;
    Ok(Decided { applied, rule_diff: diff::render(&changes, workspace.prefix()), ..Decided::default() })
}
