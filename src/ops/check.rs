//! Judges the files on disk, a commit that is being made, or a branch. It never locks or recovers.

use serde::Serialize;

use super::guard;
use crate::check::{Code, Finding, Hook, Level, Subject};
use crate::config::{Config, routes};
use crate::edge::git::{Changed, Tree};
use crate::edge::{ledger, store};
use crate::error::{Error, Result};
use crate::files::{Snapshot, Source};
use crate::formats::{record_file, size};
use crate::lesson::Verdict;
use crate::workspace::references::Version;
use crate::workspace::{Stores, Workspace, rules};
use crate::{check, files, tidy};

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
    fn with(mut self, mut findings: Vec<Finding>, source: &dyn Source) -> Self {
        check::quote(&mut findings, source);
        self.findings.append(&mut findings);
        self.errors = count_errors(&self.findings);
        Self { warnings: self.findings.len() - self.errors, ..self }
    }

    fn of(findings: Vec<Finding>, source: &dyn Source, lessons: Option<usize>) -> Self {
        Self { lessons, ..Self::default() }.with(findings, source)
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
    let tracked = workspace.repo.as_ref().and_then(|repo| repo.tracked(|_| true).ok()).unwrap_or_default();
    found.extend(dead_references(workspace, disk, &snapshot, tracked, &[]));
    Ok(Checked::of(found, disk, Some(snapshot.records.len())))
}

/// What the commit that is being made brings.
pub fn staged(stores: &Stores) -> Result<Checked> {
    let (workspace, repo) = (&stores.project, stores.project.repo()?);
    let changes = repo.staged_changes()?;
    let touched = Touched::by(workspace, &changes)?;
    let guarded = guard::commit::staged(stores, changes)?;
    if !touched.ours && !touched.references && touched.notes.is_empty() && guarded.is_empty() {
        return Ok(Checked::default());
    }
    let tree = repo.staged()?;
    Ok(compare(workspace, &tree, &touched, Scope::Commit)?.with(guarded, &tree))
}

/// What HEAD brings since it left `base`.
pub fn branch(stores: &Stores, base: &str, runs_checks: bool) -> Result<Checked> {
    let (workspace, repo) = (&stores.project, stores.project.repo()?);
    let commit_of = |revision: &str| {
        let error = || Error::new(format!("`{revision}` is not a commit in this repository"));
        repo.commit_of(revision)?
            .ok_or_else(|| error().hint("fetch it first; in GitHub Actions, check out with `fetch-depth: 0`"))
    };
    let (base, head) = (commit_of(base)?, commit_of("HEAD")?);
    // A forge checks out a pull request merged into its base, so without history the base itself serves.
    let fork = repo.fork_point(&base, &head)?.unwrap_or_else(|| base.clone());
    let (changes, tree) = (repo.changes_between(&fork, &head)?, repo.tree(Some(&head))?);
    let checked = compare(workspace, &tree, &Touched::by(workspace, &changes)?, Scope::Branch(fork))?;
    Ok(checked.with(guard::commit::branch(stores, &base, &changes, runs_checks)?, &tree))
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
    /// Whether a rule may now name something that is not there.
    references: bool,
    deleted: Vec<String>,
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
            references: changes.iter().any(|file| {
                file.is_deleted()
                    || tidy::dead::is_manifest(&file.path)
                    || crate::rules::is_rule_file_name(&file.path)
            }),
            deleted: changes.iter().filter(|file| file.is_deleted()).map(|file| file.path.clone()).collect(),
            records,
        })
    }
}

/// The findings in `tree` that the versions before it lack.
fn compare(workspace: &Workspace, tree: &Tree, touched: &Touched, scope: Scope) -> Result<Checked> {
    let repo = workspace.repo()?;
    let is_judged = touched.ours || matches!(scope, Scope::Branch(_));
    // Where none of our files changed, the records are those of the last commit.
    let records_in = |tree: &Tree| match (is_judged, touched.references) {
        (true, _) => Snapshot::load(tree),
        (false, true) => workspace.committed(),
        (false, false) => Ok(Snapshot::default()),
    };
    let snapshot = records_in(tree)?;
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
                // The record may be committed first, and the script after it.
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
        if touched.references {
            let leaving = if is_commit { &touched.deleted[..] } else { &[] };
            found.extend(dead_references(
                workspace,
                tree,
                snapshot,
                tree.entries.keys().cloned().collect(),
                leaving,
            ));
        }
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
        let before = records_in(parent)?;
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

fn dead_references(
    workspace: &Workspace,
    source: &dyn Source,
    snapshot: &Snapshot,
    tracked: Vec<String>,
    leaving: &[String],
) -> Vec<Finding> {
    let rules = rules::load_among(workspace, source, snapshot, &tracked);
    let Some(version) = Version::new(workspace, source, tracked, leaving) else { return Vec::new() };
    let mut found = tidy::dead::find(&tidy::lines(&rules, &snapshot.records, source), &version);
    tidy::kept::silence(&mut found, source);
    found.into_iter().map(check::enforcement::dead_reference).collect()
}

fn may_run(path: &str, is_executable: bool) -> bool {
    is_executable || RUN_BY_NAME.iter().any(|ending| path.to_lowercase().ends_with(ending))
}
