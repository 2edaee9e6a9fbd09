//! Takes hand edits and merge conflicts into the records: as one commit, or staged in mid-merge.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::edge::git::{Repo, Stages};
use crate::edge::store;
use crate::error::{Error, Result};
use crate::files::Source;
use crate::formats::record_file;
use crate::lesson::{Verdict, Warning};
use crate::plan::Plan;
use crate::plan::diff::FileChange;
use crate::sync::{Effect, Inputs, Reconciled, Taken, Unmerged};
use crate::text::wording;
use crate::workspace::{Applied, Operator, Workspace, Writer};
use crate::{files, sync};

/// How the decisions found in the files are confirmed.
pub enum Consent<'a> {
    By(&'a str),
    /// Shows them to the person at the terminal, and gives the answer.
    Ask(&'a mut dyn FnMut(&[Taken]) -> Result<bool>),
    /// There is nobody to ask.
    Absent,
}

#[derive(Debug, Serialize)]
pub struct Synced {
    pub edits: Vec<Taken>,
    /// Edits whose meaning is unclear, and conflicts that are not ours. They stay as they are.
    pub left: Vec<Warning>,
    /// In mid-merge: the files that were staged, for the user to commit.
    pub staged: Vec<String>,
    /// The name of the operation that Git is in the middle of, such as "merge".
    pub unfinished: Option<&'static str>,
    #[serde(flatten)]
    pub applied: Applied,
}

pub fn run(workspace: &Workspace, restore: bool, consent: Consent<'_>) -> Result<Synced> {
    let repo = workspace.repo()?;
    let by = if let Consent::By(name) = consent { Some(name) } else { None };
    // Without a decision nobody need be named, so an agent may sync too.
    let nobody =
        || Operator { name: "you".to_owned(), agent: workspace.env.agent(), at: workspace.env.now() };
    let operator = match workspace.operator(by) {
        Err(error) if by.is_some() => return Err(error),
        operator => operator.unwrap_or_else(|_| nobody()),
    };
    let mut writer = Writer::open(workspace)?;
    let mut found = Found::in_files(&writer, restore, &operator)?;
    let decisions = found.decisions();
    if !decisions.is_empty() && by.is_none() {
        match consent {
            _ if workspace.dry_run => writer
                .warnings
                .push("without --dry-run this needs a confirmation at the terminal, or --by".to_owned()),
            Consent::Ask(ask) if operator.agent.is_none() => {
                // Nobody waits on the lock while a person thinks, so the files are read again after.
                let warnings = writer.nothing().warnings;
                drop(writer);
                if !ask(&found.reconciled.taken)? {
                    return Err(Error::new("not confirmed, so nothing was changed").hint(DROP_THEM));
                }
                writer = Writer::open(workspace)?;
                writer.warnings.extend(warnings);
                found = Found::in_files(&writer, restore, &operator)?;
                if found.decisions() != decisions {
                    return Err(Error::new("the files changed while you were asked, so nothing was changed")
                        .hint("run it again"));
                }
            }
            _ => return Err(unconfirmed(&decisions, operator.agent)),
        }
    }
    let Found { mut reconciled, unmerged, unfinished, is_merging } = found;
    let mut staged = Vec::new();
    let applied = if is_merging {
        let files = files::preview(&workspace.disk, &reconciled.plan)?;
        staged = stage(&writer, repo, &mut reconciled, &files, &unmerged)?;
        let is_told =
            |path: &&String| staged.contains(path) || reconciled.left.iter().any(|left| left.path == **path);
        let others = unmerged.keys().filter(|path| !is_told(path));
        writer.warnings.extend(others.map(|path| format!("{path} is not ours, and is still in conflict")));
        writer.nothing().with_files(&files, workspace.prefix())
    } else if reconciled.plan.edits.is_empty() {
        writer.nothing()
    } else {
        let message = reconciled.message(&subject(&reconciled.taken, restore));
        let message = if decisions.is_empty() { message } else { operator.sign(message) };
        writer.apply(&reconciled.plan, &reconciled.changes, message)?
    };
    Ok(Synced { edits: reconciled.taken, left: reconciled.left, staged, unfinished, applied })
}

const DROP_THEM: &str = "`lessons sync --restore` drops edits of the queue and the rule lines, and `git restore` those of a record";

fn unconfirmed(decisions: &[Taken], agent: Option<&str>) -> Error {
    let lines: String = decisions.iter().map(|taken| format!("\n  {taken}")).collect();
    let error = Error::new(format!(
        "the files hold decisions that only a person can make, so nothing was changed:{lines}"
    ));
    match agent {
        Some(agent) => error.hint(format!("the shell belongs to {agent}; if a person made these edits or asked for them, add --by with their name")),
        None => error.hint("run `lessons sync` in a terminal to confirm them, or add --by NAME"),
    }
    .hint(DROP_THEM)
}

/// What the files hold, and what state Git is in.
struct Found {
    reconciled: Reconciled,
    unmerged: BTreeMap<String, Stages>,
    unfinished: Option<&'static str>,
    /// The next commit is the user's to make.
    is_merging: bool,
}

impl Found {
    fn in_files(writer: &Writer<'_>, restore: bool, operator: &Operator) -> Result<Self> {
        let workspace = writer.workspace;
        let repo = workspace.repo()?;
        let (unmerged, unfinished) = (repo.unmerged()?, repo.unfinished()?);
        let is_record =
            |path: &str| path.starts_with(&format!("{}/", record_file::DIR)) && !files::is_clutter(path);
        let mut sides = Vec::new();
        for (path, stages) in unmerged.iter().filter(|(path, _)| is_record(path)) {
            let [base, ours, theirs] = stages.each_ref().map(|entry| repo.checked_out(path, entry.as_ref()));
            sides.push(Unmerged { path: path.clone(), stages: [base?, ours?, theirs?] });
        }
        let (mut head, mut uncommitted) = (None, Vec::new());
        let is_merging = unfinished.is_some() || !unmerged.is_empty() || repo.is_squashing();
        if !is_merging {
            head = Some(repo.tree(repo.head()?.as_deref())?);
            uncommitted = repo.uncommitted_in(record_file::DIR)?;
            let is_foreign =
                |path: &String| {
                    writer.snapshot.damaged.iter().any(|damage| {
                        damage.path == *path && damage.flaw.kind == crate::error::FlawKind::Foreign
                    })
                };
            uncommitted.retain(|path| is_record(path) && !is_foreign(path));
        }
        let reconciled = sync::reconcile(&Inputs {
            disk: &workspace.disk,
            config: &workspace.config,
            snapshot: &writer.snapshot,
            committed: head.as_ref().map(|tree| tree as &dyn Source),
            uncommitted: &uncommitted,
            is_queue_ignored: !repo.ignored(&[&workspace.disk.resolve(&workspace.config.queue)?])?.is_empty(),
            unmerged: &sides,
            verdicts: &workspace.events::<Verdict>()?.events,
            restore,
            signed: operator.signature(),
            today: workspace.env.today(),
        })?;
        Ok(Self { reconciled, unmerged, unfinished, is_merging })
    }

    fn decisions(&self) -> Vec<Taken> {
        self.reconciled.taken.iter().filter(|taken| taken.is_decision).cloned().collect()
    }
}

fn subject(taken: &[Taken], restore: bool) -> String {
    let verb = |effect| match effect {
        Effect::Proposed => Some("Propose"),
        Effect::Approved => Some("Approve"),
        Effect::Rejected => Some("Reject"),
        Effect::Retired => Some("Retire"),
        Effect::Reworded => Some("Reword"),
        _ => None,
    };
    if let [only] = taken
        && let Some(verb) = verb(only.effect)
    {
        return format!("{verb}: {}", only.text);
    }
    match taken {
        [] => "Take in changes of layout and remarks".to_owned(),
        _ if restore
            || taken.iter().all(|taken| matches!(taken.effect, Effect::Restored | Effect::Dropped)) =>
        {
            "Bring the queue and the rule files into line with the records".to_owned()
        }
        _ => format!("Take {} edit{} into the records", taken.len(), wording::plural(taken.len())),
    }
}

/// Writes `files`, and stages those of ours that hold no conflict any more. Gives their paths.
///
/// A file that Git merged is staged as the index's version with our edit, so that a person's other
/// edits in it stay unstaged.
fn stage(
    writer: &Writer<'_>,
    repo: &Repo,
    reconciled: &mut Reconciled,
    files: &[FileChange],
    unmerged: &BTreeMap<String, Stages>,
) -> Result<Vec<String>> {
    let Workspace { disk, config, dry_run, .. } = writer.workspace;
    let mut ours = writer.workspace.rule_files(disk, &writer.snapshot);
    ours.insert(config.queue.clone());
    let ours: Vec<_> = ours.iter().filter_map(|path| disk.resolve(path).ok()).collect();
    let mut paths: Vec<_> = files.iter().map(|file| file.path.as_str()).collect();
    let is_ours = |path: &&String| ours.contains(path) || path.starts_with(record_file::DIR);
    paths.extend(unmerged.keys().filter(is_ours).map(String::as_str));
    paths.sort_unstable();
    paths.dedup();
    let (index, ignored) = (repo.staged()?, repo.ignored(&paths)?);
    let mut staged = Vec::new();
    for path in paths.into_iter().filter(|path| !ignored.iter().any(|ignored| ignored == path)) {
        let (entry, content) = match unmerged.get(path) {
            Some(stages) => {
                let written = files.iter().find(|file| file.path == path).map(|file| file.after.clone());
                (stages.iter().rev().flatten().next(), written.map_or_else(|| disk.read(path), Ok)?)
            }
            None => {
                let entry = index.entries.get(path);
                (entry, edited(disk, &reconciled.plan, path, repo.checked_out(path, entry)?)?)
            }
        };
        let bytes = content.as_deref().unwrap_or_default();
        match sync::conflicts(bytes).first().filter(|_| unmerged.contains_key(path)) {
            Some(at) => {
                let line = memchr::memchr_iter(b'\n', &bytes[..*at]).count() + 1;
                reconciled.left.push(Warning::new(
                    path,
                    Some(line),
                    "this conflict is in your own text: settle it, and `git add` the file",
                ));
            }
            None => staged.push((
                path.to_owned(),
                entry.map_or("100644", |entry| &entry.mode).to_owned(),
                content,
            )),
        }
    }
    if !dry_run {
        let write = |path: &String, content: &Option<Vec<u8>>| {
            store::put(&disk.root.join(path), content.as_deref())
                .map_err(|cause| Error::io("write", path, cause))
        };
        let done = files
            .iter()
            .try_for_each(|file| write(&file.path, &file.after))
            .and_then(|()| repo.stage(&staged));
        if let Err(error) = done {
            // What cannot be put back was, by the same cause, most likely never written.
            files.iter().for_each(|file| drop(write(&file.path, &file.before)));
            return Err(error.hint("nothing was changed; once the cause is mended, run this again"));
        }
    }
    Ok(staged.into_iter().map(|(path, ..)| path).collect())
}

/// A version of the file at `path` after the plan's edits of it.
fn edited(disk: &dyn Source, plan: &Plan, path: &str, version: Option<Vec<u8>>) -> Result<Option<Vec<u8>>> {
    let mut edits = plan.edits.iter().filter(|edit| disk.resolve(&edit.path).is_ok_and(|real| real == path));
    edits.try_fold(version, |content, edit| edit.apply(content.as_deref()))
}
