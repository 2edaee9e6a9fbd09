//! The commits that changed records, read through git2.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use git2::{DiffOptions, Repository, Sort};
use jiff::Timestamp;
use serde::Serialize;

use super::Repo;
use crate::error::{Error, Result};
use crate::formats::record_file;
use crate::lesson::{Id, Record, Step};
use crate::text::wording;

#[derive(Clone, Debug, Serialize)]
pub struct RecordCommit {
    pub commit: String,
    pub at: Timestamp,
    pub author: String,
    pub subject: String,
    /// The records whose files it changed, in order. Trailers are not read: squash merges drop them.
    pub lessons: Vec<Id>,
    /// The history that each of those records held after it; empty for one that it removed.
    #[serde(skip)]
    pub histories: Vec<Vec<Step>>,
}

#[derive(Default)]
pub struct History {
    /// Newest first.
    pub commits: Vec<RecordCommit>,
    /// The clone is shallow, so earlier commits may be missing.
    pub is_cut: bool,
}

impl History {
    /// The commit that brought each line of `record`'s history, as a place in `commits`. `places`
    /// are those of the commits that changed it, newest first.
    pub fn origins(&self, record: &Record, places: &[usize]) -> Vec<Option<usize>> {
        let (mut origins, mut before) = (vec![None; record.history().len()], &[][..]);
        for place in places.iter().rev() {
            let commit = &self.commits[*place];
            let Ok(own) = commit.lessons.binary_search(&record.id) else { continue };
            let after = &commit.histories[own];
            for (line, step) in record.history().iter().enumerate() {
                if after.get(line) == Some(step) && before.get(line) != Some(step) {
                    origins[line] = Some(*place);
                }
            }
            before = after;
        }
        origins
    }

    /// For each lesson, the places in `commits` of those that changed it, newest first. `owner`
    /// gives the lesson that an id names today, since records merge.
    pub fn by_lesson(&self, owner: impl Fn(Id) -> Id) -> BTreeMap<Id, Vec<usize>> {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for (place, commit) in self.commits.iter().enumerate() {
            let lessons: BTreeSet<Id> = commit.lessons.iter().map(|id| owner(*id)).collect();
            lessons.into_iter().for_each(|id| places.entry(id).or_default().push(place));
        }
        places
    }
}

impl Repo {
    /// The repository as libgit2 sees it.
    pub(super) fn open(&self) -> Result<Repository> {
        Repository::open(&self.top).map_err(|cause| {
            Error::new(format!("libgit2 cannot open this repository: {}", cause.message()))
                .hint("it does not read reftable or SHA-256 repositories; only `log`, `pr` and `check --base` need it")
        })
    }

    /// The commits on HEAD that changed a record.
    pub fn record_history(&self) -> Result<History> {
        let repository = self.open()?;
        let commits = match self.head()? {
            Some(_) => walk(&repository, Path::new(&self.full(record_file::DIR))),
            None => Ok(Vec::new()),
        };
        let commits =
            commits.map_err(|cause| Error::new(format!("cannot read the history: {}", cause.message())))?;
        Ok(History { commits, is_cut: repository.is_shallow() })
    }
}

fn walk(repository: &Repository, dir: &Path) -> Result<Vec<RecordCommit>, git2::Error> {
    let records_of = |commit: &git2::Commit<'_>| Some(commit.tree().ok()?.get_path(dir).ok()?.id());
    let mut walk = repository.revwalk()?;
    walk.set_sorting(Sort::TOPOLOGICAL | Sort::TIME)?;
    walk.push_head()?;
    let mut found = Vec::new();
    for oid in walk {
        let commit = repository.find_commit(oid?)?;
        let now = records_of(&commit);
        let mut before: Vec<_> = commit.parents().map(|parent| records_of(&parent)).collect();
        before.resize(before.len().max(1), None);
        if before.contains(&now) {
            continue;
        }
        // A merge changed only the records that differ from every parent's.
        let changed = before
            .iter()
            .map(|before| changed_records(repository, *before, now))
            .collect::<Result<Vec<_>, _>>()?;
        let lessons: Vec<Id> =
            changed.into_iter().reduce(|all, next| &all & &next).into_iter().flatten().collect();
        if !lessons.is_empty() {
            let author = commit.author();
            let text = |bytes: &[u8]| wording::clean(&String::from_utf8_lossy(bytes));
            found.push(RecordCommit {
                commit: commit.id().to_string(),
                at: Timestamp::from_second(author.when().seconds()).unwrap_or_default(),
                author: text(author.name_bytes()),
                subject: text(commit.message_bytes().split(|byte| *byte == b'\n').next().unwrap_or_default()),
                histories: histories(repository, now, &lessons),
                lessons,
            });
        }
    }
    Ok(found)
}

fn histories(repository: &Repository, records: Option<git2::Oid>, lessons: &[Id]) -> Vec<Vec<Step>> {
    let records = records.and_then(|oid| repository.find_tree(oid).ok());
    let history = |id: &Id| {
        let blob = repository.find_blob(records.as_ref()?.get_name(&format!("{id}.md"))?.id()).ok()?;
        Some(record_file::parse(blob.content()).ok()?.history().to_vec())
    };
    lessons.iter().map(|id| history(id).unwrap_or_default()).collect()
}

fn changed_records(
    repository: &Repository,
    before: Option<git2::Oid>,
    now: Option<git2::Oid>,
) -> Result<BTreeSet<Id>, git2::Error> {
    let [before, now] = [before, now].map(|oid| repository.find_tree(oid?).ok());
    let diff = repository.diff_tree_to_tree(
        before.as_ref(),
        now.as_ref(),
        Some(DiffOptions::new().skip_binary_check(true)),
    )?;
    Ok(diff
        .deltas()
        .filter_map(|delta| delta.new_file().path()?.file_stem()?.to_str()?.parse().ok())
        .collect())
}
