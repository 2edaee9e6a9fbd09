//! Paths that lead nowhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Death, Mention, Project, Removal};
use crate::formats::scope::Scope;
use crate::rules::beside;
use crate::rules::words::{List, Scan};
use crate::tidy::references::{Kind, has_extension, is_data};

/// Folders that a build makes, whether or not this repository remembers to ignore them.
const OUTPUT_FOLDERS: [&str; 9] =
    ["dist", "build", "target", "out", "node_modules", "coverage", "tmp", ".git", ".lessons"];

/// A folder from which this many commits took files, the last of them only a few, is a queue.
const CHANGES_OF_A_QUEUE: usize = 5;

/// How many renames of one file are followed.
const MOST_RENAMES: usize = 5;

/// The most commits whose renames are asked for, since each question starts Git.
const MOST_COMMITS: usize = 20;

pub fn dead<'a>(mentions: &[&'a Mention<'a>], project: &dyn Project) -> Vec<(&'a Mention<'a>, Death)> {
    let tracked = project.tracked();
    // People write `utils/retry.ts` for `src/utils/retry.ts`, so any path that ends so will do.
    let present = first_with_ending(mentions, tracked.iter().map(String::as_str));
    let is_missing = |mention: &&&Mention<'_>| {
        let places = places(mention);
        !present.contains_key(ending(mention))
            && !places.is_empty()
            && !places
                .iter()
                .any(|path| is_tracked(tracked, path) || lies_in_link_or_submodule(tracked, path))
    };
    let mut missing: Vec<_> = mentions.iter().filter(is_missing).copied().collect();
    if missing.is_empty() {
        return Vec::new();
    }
    let asked: Vec<_> = missing.iter().flat_map(|mention| places(mention)).collect();
    let untracked: FxHashSet<_> = project.untracked(&asked).into_iter().collect();
    missing.retain(|mention| !places(mention).iter().any(|path| untracked.contains(path)));
    if missing.is_empty() {
        return Vec::new();
    }
    let deletions = project.deletions();
    let deleted = first_with_ending(&missing, deletions.iter().map(|deletion| deletion.what.as_str()));
    let mut renames = Renames { project, by_commit: FxHashMap::default() };
    let judge = |mention: &'a Mention<'a>| {
        let once = deleted.get(ending(mention)).filter(|(_, path)| is_meant(mention, path));
        let death = match once {
            Some((_, path)) if is_emptied_now_and_then(path, deletions) => return None,
            Some((place, path)) => renames.death(mention, path, &deletions[*place]),
            None if should_exist(mention, tracked) => {
                Death { cause: "does not exist".to_owned(), new_name: None }
            }
            None => return None,
        };
        Some((mention, death))
    };
    missing.into_iter().filter_map(judge).collect()
}

/// Whether files pass through the folder one by one, as plans do, so that it is gone only for the moment.
fn is_emptied_now_and_then(folder: &str, deletions: &[Removal]) -> bool {
    let inside =
        deletions.iter().filter(|it| it.what.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')));
    let commits: Vec<_> = inside.map(|it| &it.commit).collect();
    let changes: Vec<_> = commits.chunk_by(|a, b| a == b).collect();
    changes.len() >= CHANGES_OF_A_QUEUE && 4 * changes[0].len() <= commits.len()
}

/// The name without what only says where to start from.
fn ending<'a>(mention: &'a Mention<'_>) -> &'a str {
    let mut name = mention.reference.name.as_str();
    while let Some(rest) = name.strip_prefix("./").or(name.strip_prefix("../")) {
        name = rest;
    }
    name.trim_end_matches('/')
}

/// Where the name leads from its rule file, and from the root. Empty if it may leave the workspace.
fn places(mention: &Mention<'_>) -> Vec<String> {
    let (name, file) = (&mention.reference.name, mention.line.file.map_or("", |file| &file.path));
    let mut places = vec![beside(file, name), beside("", name)];
    places.dedup();
    places.retain(|path| !path.is_empty() && !path.starts_with(".."));
    places
}

/// For each mention's ending, the first of `paths` that has it, and that path up to there. A module
/// is often named without its file's extension.
fn first_with_ending<'a, 'p>(
    mentions: &[&'a Mention<'_>],
    paths: impl Iterator<Item = &'p str>,
) -> FxHashMap<&'a str, (usize, &'p str)> {
    let mut wanted = FxHashMap::<&str, FxHashSet<&str>>::default();
    for ending in mentions.iter().map(|mention| ending(mention)) {
        wanted.entry(ending.rsplit('/').next().unwrap_or(ending)).or_default().insert(ending);
    }
    let mut found = FxHashMap::default();
    for (place, path) in paths.enumerate().take_while(|_| !mentions.is_empty()) {
        let folder_ends = memchr::memchr_iter(b'/', path.as_bytes());
        for end in folder_ends.chain(path.rfind('.')).chain([path.len()]) {
            let head = &path[..end];
            let Some(endings) = wanted.get_mut(head.rsplit('/').next().unwrap_or(head)) else { continue };
            endings.retain(|ending| {
                let fits =
                    head.strip_suffix(ending).is_some_and(|start| start.is_empty() || start.ends_with('/'));
                fits.then(|| found.insert(*ending, (place, head))).is_none()
            });
        }
    }
    found
}

/// Whether a deleted `path` that ends as the mention does is what it meant. A bare `index.ts`, or
/// `agents/client` which may be a package, is too common a name for that.
fn is_meant(mention: &Mention<'_>, path: &str) -> bool {
    let is_distinct = ending(mention).contains('/') && is_surely_path(&mention.reference.name);
    places(mention).iter().any(|place| place == path) || is_distinct && !mention.may_be_absent()
}

fn is_surely_path(name: &str) -> bool {
    has_extension(name) || name.ends_with('/')
}

/// Whether a path that no searched commit had was meant to be there.
fn should_exist(mention: &Mention<'_>, tracked: &[String]) -> bool {
    let name = ending(mention);
    if name.split('/').any(|part| OUTPUT_FOLDERS.contains(&part)) || is_for_one_subject_only(mention) {
        return false;
    }
    if mention.reference.kind == Kind::Link {
        return !crate::tidy::references::is_placeholder(name);
    }
    // Git holds no empty folder, and a rule often names the one where new files are to go.
    if mention.reference.name.ends_with('/') && !Scan::of(mention.clause_before()).has(List::Uses) {
        return false;
    }
    let Some((first, below_first)) = name.split_once('/') else { return false };
    // A tool keeps its state in such a folder, and makes the files when it needs them.
    if first.starts_with('.') && is_data(name) && !name.ends_with(".md") {
        return false;
    }
    let begins_here = places(mention).iter().any(|path| {
        path.strip_suffix(below_first).is_some_and(|first| is_tracked(tracked, first.trim_end_matches('/')))
    });
    // A script to run or a page to read is the project's own, also when its whole folder is gone.
    let is_used = mention.reference.kind == Kind::Program
        || name.ends_with(".sh")
        || Scan::of(mention.clause_before()).ends_with(List::Uses);
    let is_own = is_used && ["scripts", "docs"].contains(&first);
    (begins_here || is_own) && is_surely_path(&mention.reference.name) && !mention.may_be_absent()
}

/// A file that loads only on request is often a template or a recipe for other projects.
fn is_for_one_subject_only(mention: &Mention<'_>) -> bool {
    let loaded = mention.line.file.map_or(&[][..], |file| &file.loaded);
    !loaded.is_empty() && loaded.iter().all(|loaded| loaded.scope == Scope::OnRequest)
}

/// Whether `path` is a tracked file, or a folder that holds one.
pub fn is_tracked(tracked: &[String], path: &str) -> bool {
    let folder = format!("{path}/");
    is_file(tracked, path)
        || tracked.get(tracked.partition_point(|it| *it < folder)).is_some_and(|it| it.starts_with(&folder))
}

fn is_file(tracked: &[String], path: &str) -> bool {
    tracked.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
}

pub fn lies_in_link_or_submodule(tracked: &[String], path: &str) -> bool {
    path.match_indices('/').any(|(end, _)| is_file(tracked, &path[..end]))
}

/// Asks Git once for each commit what it renamed.
pub struct Renames<'a> {
    pub project: &'a dyn Project,
    pub by_commit: FxHashMap<Option<String>, Vec<(String, String)>>,
}

impl Renames<'_> {
    fn death(&mut self, mention: &Mention<'_>, path: &str, deletion: &Removal) -> Death {
        let Some(now) = self.latest(path, deletion) else {
            return Death { cause: format!("was deleted by {}", deletion.by()), new_name: None };
        };
        // The new name starts from where the old one did, if it still lies below that.
        let (name, ending) = (&mention.reference.name, ending(mention));
        let start = path.strip_suffix(ending).unwrap_or_default();
        let file = mention.line.file.map_or("", |file| &file.path);
        let new_name = match now.strip_prefix(start) {
            Some(rest) => name.replacen(ending, rest, 1),
            None if mention.reference.kind == Kind::Link => "../".repeat(file.matches('/').count()) + &now,
            None => format!("{now}{}", if name.ends_with('/') { "/" } else { "" }),
        };
        Death {
            cause: format!("was renamed by {}, and is now `{now}`", deletion.by()),
            new_name: Some(new_name),
        }
    }

    /// What the file or folder at `path` is called today.
    pub fn latest(&mut self, path: &str, deletion: &Removal) -> Option<String> {
        let (mut path, mut commit) = (path.to_owned(), deletion.commit.clone());
        for _ in 0..MOST_RENAMES {
            path = self.renamed(&path, commit)?;
            if is_tracked(self.project.tracked(), &path) {
                return Some(path);
            }
            let is_it = |it: &&Removal| {
                it.what.strip_prefix(&path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            commit = self.project.deletions().iter().find(is_it)?.commit.clone();
        }
        None
    }

    /// A folder counts as renamed when all that moved out of it went to one place, under the same names.
    fn renamed(&mut self, path: &str, commit: Option<String>) -> Option<String> {
        if self.by_commit.len() >= MOST_COMMITS && !self.by_commit.contains_key(&commit) {
            return None;
        }
        let renames =
            self.by_commit.entry(commit).or_insert_with_key(|commit| self.project.renames(commit.as_deref()));
        let mut targets = renames.iter().filter_map(|(old, new)| {
            let below = old.strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(new.strip_suffix(below))
        });
        let first = targets.next()??;
        targets.all(|target| target == Some(first)).then(|| first.to_owned())
    }
}
