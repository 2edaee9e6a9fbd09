//! Judges the files on disk, a commit that is being made, or a branch. It never locks or recovers.

use serde::Serialize;

use crate::check::{Code, Finding, Hook, Level, Subject};
use crate::config::{Config, routes};
use crate::edge::git::{Changed, Tree};
use crate::edge::{ledger, store};
use crate::error::{Error, Result};
use crate::files::{Snapshot, Source};
use crate::formats::{record_file, size};
use crate::lesson::Verdict;
use crate::workspace::Workspace;
use crate::{check, files};

/// Windows runs these by their names, and its Git gives them no executable bit.
const RUN_BY_NAME: [&str; 4] = [".bat", ".cmd", ".exe", ".ps1"];

#[derive(Debug, Default, Serialize)]
pub struct Checked {
    pub errors: usize,
    pub warnings: usize,
    /// Errors that the commit or the branch did not bring. They are not among the findings.
    pub earlier_errors: usize,
    /// `None` if no record was read, because none of our files changed.
    pub lessons: Option<usize>,
    pub findings: Vec<Finding>,
}

impl Checked {
    fn of(mut findings: Vec<Finding>, source: &dyn Source, lessons: Option<usize>) -> Self {
        check::quote(&mut findings, source);
        let errors = count_errors(&findings);
        Self { errors, warnings: findings.len() - errors, earlier_errors: 0, lessons, findings }
    }
}

fn count_errors(findings: &[Finding]) -> usize {
    findings.iter().filter(|finding| finding.level == Level::Error).count()
}

/// The files on disk. `workspace` may have the default configuration in place of a broken one.
pub fn on_disk(workspace: &Workspace) -> Result<Checked> {
    let (disk, config, snapshot) = (&workspace.disk, &workspace.config, workspace.snapshot()?);
    let hook = |path: &str| {
        let file = disk.resolve(path).ok().and_then(|path| disk.root.join(path).metadata().ok());
        match file.filter(|file| file.is_file()) {
            Some(file) if may_run(path, store::is_executable(&file)) => Hook::Ready,
            Some(_) => Hook::NotExecutable,
            None => Hook::Missing,
        }
    };
    let mut found = judge(workspace, disk, &snapshot, &[], &hook);
    let rule_files = workspace.rule_files(disk, &snapshot);
    let notes = store::notes::paths(&disk.root, &config.notes, &|path| {
        path == config.queue || rule_files.contains(path)
    });
    found.extend(check::lint_notes(disk, &notes, &config.notes));
    Ok(Checked::of(found, disk, Some(snapshot.records.len())))
}

/// What the commit that is being made brings.
pub fn staged(workspace: &Workspace) -> Result<Checked> {
    let repo = workspace.repo()?;
    let touched = Touched::by(workspace, &repo.staged_changes()?)?;
    if !touched.ours && touched.notes.is_empty() {
        return Ok(Checked::default());
    }
    compare(workspace, &repo.staged()?, &touched, Scope::Commit)
}

/// What HEAD brings since it left `base`.
pub fn branch(workspace: &Workspace, base: &str) -> Result<Checked> {
    let repo = workspace.repo()?;
    let commit_of = |revision: &str| {
        let error = || Error::new(format!("`{revision}` is not a commit in this repository"));
        repo.commit_of(revision)?
            .ok_or_else(|| error().hint("fetch it first; in GitHub Actions, check out with `fetch-depth: 0`"))
    };
    let (base, head) = (commit_of(base)?, commit_of("HEAD")?);
    // A forge checks out a pull request merged into its base, so without history the base itself serves.
    let fork = repo.fork_point(&base, &head)?.unwrap_or(base);
    let touched = Touched::by(workspace, &repo.changes_between(&fork, &head)?)?;
    compare(workspace, &repo.tree(Some(&head))?, &touched, Scope::Branch(fork))
}

enum Scope {
    Commit,
    /// With the commit that it starts from.
    Branch(String),
}

/// What some changed files are to us, as far as that can be told without reading a record.
struct Touched {
    /// Whether any of them can change a finding outside the notes.
    ours: bool,
    queue: bool,
    notes: Vec<String>,
    records: Vec<String>,
}

impl Touched {
    fn by(workspace: &Workspace, changes: &[Changed]) -> Result<Self> {
        let config = &workspace.config;
        let usual = [&config.queue, &config.routes.rule.file, &config.routes.pattern.file];
        let real = usual.map(|path| workspace.disk.resolve(path).unwrap_or_default());
        let is_named = |path: &String| {
            path.starts_with(".lessons/") && !path.starts_with(ledger::DIR)
                || usual.contains(&path)
                || real.contains(path)
                || size::SESSION_FILES.contains(&path.as_str())
                || config.routes.is_playbook(path)
        };
        let (named, others): (Vec<_>, Vec<_>) = changes.iter().partition(|file| is_named(&file.path));
        let (notes, mut pages): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|file| config.notes.is_note(&file.path));
        pages.retain(|file| routes::rule_path(&file.path).is_ok());
        // Any Markdown file can be a rule file, and one that is has our marker.
        let has_block = named.is_empty() && workspace.repo()?.any_holds(&pages, "lessons:begin")?;
        // Only the records know which executables are the hooks of checks.
        let may_matter = changes.iter().any(|file| file.stops_running() || file.is_symlink());
        let paths = |files: &[&Changed]| files.iter().map(|file| file.path.clone()).collect::<Vec<_>>();
        let mut records = paths(&named);
        records
            .retain(|path| path.starts_with(&format!("{}/", record_file::DIR)) && !files::is_clutter(path));
        Ok(Self {
            ours: !named.is_empty() || has_block || may_matter,
            queue: changes.iter().any(|file| file.path == real[0]),
            notes: paths(&notes),
            records,
        })
    }
}

/// The findings in `tree` that the versions before it lack.
fn compare(workspace: &Workspace, tree: &Tree, touched: &Touched, scope: Scope) -> Result<Checked> {
    let repo = workspace.repo()?;
    let is_judged = touched.ours || matches!(scope, Scope::Branch(_));
    let snapshot = if is_judged { Snapshot::load(tree)? } else { Snapshot::default() };
    let (parents, is_commit) = match scope {
        Scope::Commit => (repo.next_parents()?, true),
        Scope::Branch(fork) => (vec![fork], false),
    };
    let parents = parents.iter().map(|commit| repo.tree(Some(commit))).collect::<Result<Vec<_>>>()?;
    // A rule file stays ours for the change that deletes or moves the last record which named it.
    let replaced = parents.first().map(|first| Snapshot::read(first, &touched.records)).unwrap_or_default();
    let others: Vec<_> = replaced.records.iter().filter_map(|record| record.target.clone()).collect();
    let judge_tree = |tree: &Tree, snapshot: &Snapshot| {
        let hook = |path: &str| {
            let entry = |tree: &Tree| tree.entries.get(&tree.resolve(path).ok()?).cloned();
            match entry(tree) {
                Some(entry) if may_run(path, entry.mode == "100755") => Hook::Ready,
                Some(_) => Hook::NotExecutable,
                // `edit --check` commits the record alone, and the hook may follow.
                None if is_commit
                    && workspace.disk.root.join(path).is_file()
                    && parents.iter().all(|tree| entry(tree).is_none()) =>
                {
                    Hook::Untracked
                }
                None => Hook::Missing,
            }
        };
        let mut found = check::lint_notes(tree, &touched.notes, &workspace.config.notes);
        found.extend(
            is_judged.then(|| judge(workspace, tree, snapshot, &others, &hook)).into_iter().flatten(),
        );
        found
    };
    let mut found = judge_tree(tree, &snapshot);
    // Git may ignore the queue, and a pull request for one lesson leaves it alone.
    let has_queue = tree.entries.contains_key(&workspace.config.queue);
    found.retain(|finding| finding.code != Code::StaleQueue || touched.queue || is_commit && has_queue);
    let mut earlier_errors = 0;
    for parent in &parents {
        if found.is_empty() {
            break;
        }
        let before = if is_judged { Snapshot::load(parent)? } else { Snapshot::default() };
        earlier_errors += count_errors(&check::take_known(&mut found, &judge_tree(parent, &before)));
    }
    for finding in found.iter_mut().filter(|finding| finding.code == Code::RewordedRule) {
        // A reviewer may reword the rule that a branch approves: merging it is their approval.
        let is_approved_here = |id| {
            touched.records.contains(&record_file::path(id))
                && replaced.get(id).is_none_or(|old| old.rule_file().is_none())
        };
        if is_commit || !finding.id.is_some_and(is_approved_here) {
            finding.level = Level::Error;
        }
    }
    Ok(Checked { earlier_errors, ..Checked::of(found, tree, is_judged.then_some(snapshot.records.len())) })
}

/// The findings in one version, under that version's own configuration.
fn judge(
    workspace: &Workspace,
    source: &dyn Source,
    snapshot: &Snapshot,
    other_files: &[String],
    hook: &dyn Fn(&str) -> Hook,
) -> Vec<Finding> {
    let config = check::config(source);
    let version = Workspace {
        config: config.as_ref().map_or_else(|_| Config::default(), Config::clone),
        ..workspace.clone()
    };
    // Verdicts only silence warnings, so a ledger that cannot be read hides nothing.
    let verdicts =
        ledger::read::<Verdict>(source, &workspace.spool()).map(|read| read.events).unwrap_or_default();
    let gauges = version.gauges(source, snapshot);
    let subject = Subject {
        source,
        config: config.as_ref().ok(),
        snapshot,
        other_files,
        verdicts: &verdicts,
        gauges: &gauges,
        hook,
    };
    let mut found = check::check(&subject);
    found.extend(config.err().map(|finding| *finding));
    found
}

fn may_run(path: &str, is_executable: bool) -> bool {
    is_executable || RUN_BY_NAME.iter().any(|ending| path.to_lowercase().ends_with(ending))
}
