//! Keeps a user's uncommitted work out of our commits, and our commits from overwriting it.

use std::collections::BTreeMap;

use super::Workspace;
use crate::config::Config;
use crate::edge::git::{Commit, Staging};
use crate::error::{Error, Result};
use crate::files::Source;
use crate::formats::{block, queue};
use crate::lesson::{Change, Id};
use crate::plan::diff::FileChange;
use crate::plan::message::Message;
use crate::plan::{Edit, Plan, Role};
use crate::sync;
use crate::text::{Content, markdown};

const TAKE_EDITS: &str = "run `lessons sync` to take the edit in, or `lessons sync --restore` to drop it";

/// Makes the plan's edits to HEAD's and the index's versions of each file too, or refuses.
pub fn prepare(
    workspace: &Workspace,
    plan: &Plan,
    on_disk: &[FileChange],
    message: Message,
    warnings: &mut Vec<String>,
) -> Result<(Staging, Commit)> {
    let repo = workspace.repo()?;
    repo.require_settled()?;
    repo.author()?;
    let mut files: BTreeMap<String, Vec<&Edit>> = BTreeMap::new();
    for edit in &plan.edits {
        files.entry(workspace.disk.resolve(&edit.path)?).or_default().push(edit);
    }
    let is_written = |path: &str| on_disk.iter().any(|file| file.path == path);
    files.retain(|path, _| plan.takes_hand_edits || is_written(path));
    let paths: Vec<&str> = files.keys().map(String::as_str).collect();
    let (staging, ignored) = (Staging::read(repo, &paths)?, repo.ignored(&paths)?);
    let at = workspace.env.is_fixed().then(|| workspace.env.now());
    let mut commit =
        Commit { on_disk: on_disk.to_vec(), committed: Vec::new(), staged: Vec::new(), message, at };
    for (path, edits) in &files {
        let role = edits.iter().map(|edit| edit.role).max().unwrap_or(Role::Store);
        let disk = workspace.disk.read(path)?;
        let (in_head, in_index) = (staging.head.entries.get(path), staging.index.entries.get(path));
        let is_untracked = disk.is_some() && in_head.is_none();
        match (role, ignored.contains(path), is_untracked) {
            (Role::Setup | Role::Queue, true, _) => {
                let way_out = if role == Role::Setup {
                    format!("; `git add -f {path}` shares it")
                } else {
                    String::new()
                };
                warnings.push(format!(
                    "Git ignores {path}, so it is written but left out of the commit{way_out}"
                ));
                continue;
            }
            (Role::Setup, _, true) => {
                warnings.push(format!("{path} has never been committed, so it is written but left out of the commit; commit it yourself"));
                continue;
            }
            (_, true, _) => return Err(ignored_file(path, role)),
            (Role::RuleFile, _, true) => {
                return Err(Error::new(format!(
                    "{path} is untracked, so a commit cannot hold our line alone"
                ))
                .hint(format!("commit it first: git add {path} && git commit")));
            }
            _ => {}
        }
        if disk.is_none() && in_head.is_some() && role == Role::RuleFile {
            return Err(Error::new(format!("{path} is committed, but missing from the work tree")).hint(
                format!(
                    "bring it back (git restore {path}, or widen the sparse checkout), or commit its removal"
                ),
            ));
        }
        let head = staging.version(&staging.head, path, &disk)?;
        if !plan.takes_hand_edits {
            require_committed(path, role, &head, &disk)?;
        }
        let edited =
            |start: Content| edits.iter().try_fold(start, |content, edit| edit.apply(content.as_deref()));
        if head != disk || is_written(path) {
            commit.committed.push((path.clone(), edited(head)?));
        }
        if in_index != in_head && in_index.is_some() {
            commit.staged.push((path.clone(), edited(staging.version(&staging.index, path, &disk)?)?));
        }
    }
    Ok((staging, commit))
}

fn ignored_file(path: &str, role: Role) -> Error {
    let error = Error::new(format!("Git ignores {path}, so the change cannot be committed"));
    let error = error.hint(format!("remove the pattern that `git check-ignore -v {path}` shows"));
    if role == Role::RuleFile {
        error.hint("or choose another place with --to FILE or --to packet")
    } else {
        error
    }
}

/// Refuses when what we manage in a file differs from HEAD's version.
fn require_committed(path: &str, role: Role, head: &Content, disk: &Content) -> Result<()> {
    let rules = |content: &Content| {
        let lines =
            block::lines(content.as_deref().unwrap_or_default()).map_err(|flaw| flaw.in_file(path))?;
        Ok(lines
            .into_iter()
            .map(|line| ((line.id, markdown::flatten(&line.markdown)), line.line))
            .collect::<BTreeMap<_, _>>())
    };
    match role {
        Role::Store if disk.is_some() && head != disk => {
            Err(Error::new(format!("{path} has changes that are not committed"))
                .hint("run `lessons sync` to commit them"))
        }
        Role::RuleFile if head != disk => {
            let (was, is) = (rules(head)?, rules(disk)?);
            let mut differing = is
                .iter()
                .chain(&was)
                .filter(|(rule, _)| !(was.contains_key(*rule) && is.contains_key(*rule)));
            match differing.next() {
                Some((_, line)) => {
                    Err(Error::at(path, *line, "the lessons block has an edit that is not committed")
                        .hint(TAKE_EDITS))
                }
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

/// Refuses to rewrite or remove a queue entry that someone has reworded, answered or remarked on.
pub fn require_unedited_entries(files: &dyn Source, config: &Config, changes: &[Change]) -> Result<()> {
    let path = &config.queue;
    let queued: Vec<_> = changes
        .iter()
        .filter(|change| change.before.as_ref().is_some_and(|record| record.is_queued()))
        .collect();
    if queued.is_empty() {
        return Ok(());
    }
    let entries =
        queue::entries(&files.read(path)?.unwrap_or_default()).map_err(|flaw| flaw.in_file(path))?;
    for Change { before, after } in queued {
        let versions = || before.iter().chain(after);
        let is_known = |entry: &queue::Entry| {
            versions()
                .any(|record| entry.says(&record.title) || record.ids().any(|id| id == Id::of(&entry.title)))
        };
        let id = before.as_ref().map(|record| record.id);
        for (entry, record) in entries.iter().filter(|entry| entry.id == id).zip(before.iter().cycle()) {
            let is_removed = !after.as_ref().is_some_and(|record| record.is_queued());
            let cause = match () {
                () if !is_known(entry) => "this entry was reworded by hand, and its record was not",
                () if sync::has_answer(entry, record, &config.routes) => {
                    "this entry has an answer that was typed by hand, and this would overwrite it"
                }
                () if is_removed && sync::has_remark(entry, record) => {
                    "this entry has a remark that its record lacks, and this would remove it"
                }
                () => continue,
            };
            return Err(Error::at(path, entry.line, cause).hint(TAKE_EDITS));
        }
    }
    Ok(())
}
