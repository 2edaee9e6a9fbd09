//! Reading what a branch changes, and making commits that touch no work tree, index or HEAD.

use std::collections::{BTreeMap, BTreeSet};

use git2::MergeFileInput;
use jiff::Timestamp;

use super::{Entry, Repo};
use crate::error::{Error, Result};
use crate::plan::message::Message;
use crate::text::Content;

const PLAIN_FILE: &str = "100644";

/// One file that a branch changes.
#[derive(Clone, Debug)]
pub struct Versions {
    /// From the top of the repository, since a reviewer may edit any file.
    pub path: String,
    /// Where the branch left the base.
    pub fork: Content,
    pub tip: Content,
    /// On the base as it is now.
    pub base: Content,
    /// Its mode, if the branch gives it a new one.
    pub mode: Option<String>,
}

/// A commit that is yet to be made.
pub struct Draft {
    pub files: Vec<Put>,
    pub message: Message,
}

/// A file of a draft, by its path from the top of the repository.
#[derive(Clone, Debug)]
pub struct Put {
    pub path: String,
    /// As a `Tree` gives it.
    pub before: Content,
    pub after: Content,
    /// `None` keeps the mode that it has.
    pub mode: Option<String>,
}

impl Versions {
    /// The file as merging the branch would leave it. `None` is a conflict.
    pub fn merged(&self) -> Option<Content> {
        merge(&self.fork, &self.base, &self.tip)
    }
}

/// Merges two versions of a file in memory. `None` is a conflict.
pub fn merge(ancestor: &Content, ours: &Content, theirs: &Content) -> Option<Content> {
    if ours == ancestor || ours == theirs {
        return Some(theirs.clone());
    }
    if theirs == ancestor {
        return Some(ours.clone());
    }
    let [ancestor, ours, theirs] = [ancestor.as_ref()?, ours.as_ref()?, theirs.as_ref()?].map(|bytes| {
        let mut input = MergeFileInput::new();
        input.content(bytes);
        input
    });
    let merged = git2::merge_file(&ancestor, &ours, &theirs, None).ok()?;
    merged.is_automergeable().then(|| Some(merged.content().to_vec()))
}

impl Repo {
    /// The files that differ between `fork` and `tip`, each also as `base` has it.
    pub fn versions(&self, fork: &str, tip: &str, base: &str) -> Result<Vec<Versions>> {
        let moved = self.differences(fork, base)?;
        let changed = self.differences(fork, tip)?;
        let entries = changed.iter().flat_map(|(path, [old, new])| {
            [old, new, moved.get(path).map_or(old, |[_, now]| now)]
                .map(|entry| Some((&**path, &*entry.as_ref()?.oid)))
        });
        let entries: Vec<_> = entries.collect();
        let mut blobs = self.contents(&entries.iter().flatten().copied().collect::<Vec<_>>())?.into_iter();
        let mut contents = entries.iter().map(|entry| entry.and_then(|_| blobs.next()));
        let versions = changed.iter().map(|(path, [old, new])| {
            let [fork, tip, base] = [(); 3].map(|()| contents.next().flatten());
            let was = old.as_ref().map_or(PLAIN_FILE, |entry| &entry.mode);
            let mode = new.as_ref().map(|entry| entry.mode.clone()).filter(|mode| mode != was);
            Versions { path: path.clone(), fork, tip, base, mode }
        });
        Ok(versions.collect())
    }

    fn differences(&self, from: &str, to: &str) -> Result<BTreeMap<String, [Option<Entry>; 2]>> {
        let fields =
            self.git(&["diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", from, to]).fields()?;
        // :<old mode> <new mode> <old oid> <new oid> <status>, then the path
        let difference = |pair: &[String]| {
            let words: Vec<_> = pair[0].trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old, new, _] = words[..] else { return None };
            let entry = |mode: &str, oid: &str| {
                (mode != "000000").then(|| Entry { mode: mode.to_owned(), oid: oid.to_owned() })
            };
            Some((pair[1].clone(), [entry(old_mode, old), entry(new_mode, new)]))
        };
        Ok(fields.chunks_exact(2).filter_map(difference).collect())
    }

    /// Those who wrote the commits after `fork` up to `tip`, as `Name <address>`, other than the
    /// author of the first.
    pub fn later_authors(&self, fork: &str, tip: &str) -> Result<BTreeSet<String>> {
        let format = "--format=%an <%ae>%n%(trailers:key=Co-authored-by,valueonly)";
        let range = format!("{fork}..{tip}");
        let listed = self
            .git(&["log", "--no-show-signature", "--reverse", "--no-merges", format, &range, "--"])
            .text()?;
        let mut authors = listed.lines().filter(|line| !line.is_empty());
        let first = authors.next();
        Ok(authors.filter(|author| Some(*author) != first).map(str::to_owned).collect())
    }

    /// Makes `drafts` one after another on `parent`, and gives the last. No branch names it.
    pub fn build(&self, parent: &str, drafts: &[Draft], at: Option<Timestamp>) -> Result<String> {
        self.author()?;
        // `commit-tree` does not read this setting, though it reads those that say how to sign.
        let sign = self.git(&["config", "--type=bool", "--get", "commit.gpgSign"]).answer()?.as_deref()
            == Some("true");
        let scratch = tempfile::tempdir().map_err(|cause| Error::io("write", "a temporary folder", cause))?;
        let index = scratch.path().join("index");
        let in_index = |args: &[&str]| {
            let alone =
                ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor="];
            self.git(&[&alone, args].concat()).index(&index)
        };
        in_index(&["read-tree", parent]).bytes()?;
        let filtered = self.filtered(drafts.iter().flat_map(|draft| &draft.files).map(|file| &*file.path))?;
        let mut tip = parent.to_owned();
        for draft in drafts {
            let mut lines = String::new();
            for Put { path, before, after, mode } in &draft.files {
                let Some(bytes) = after else {
                    lines += &format!("0 {}\t{path}\0", "0".repeat(tip.len()));
                    continue;
                };
                let old = match before {
                    Some(_) => self.git(&["--literal-pathspecs", "ls-tree", &tip, "--", path]).text()?,
                    None => String::new(),
                };
                // Old content has the line ends that Git stores, unless it was read through a filter.
                let is_as_stored = before.is_some() && !filtered.contains(path);
                let filters = if is_as_stored { "--no-filters".to_owned() } else { format!("--path={path}") };
                let mode =
                    mode.as_deref().or(old.split_once(' ').map(|(mode, _)| mode)).unwrap_or(PLAIN_FILE);
                let oid = self.git(&["hash-object", "-w", "--stdin", &filters]).input(&bytes[..]).text()?;
                lines += &format!("{mode} {oid}\t{path}\0");
            }
            in_index(&["update-index", "-z", "--index-info"]).input(lines).bytes()?;
            let tree = in_index(&["write-tree", "--missing-ok"]).text()?;
            let mut commit = self.git(&["commit-tree", &tree, "-p", &tip]).args(sign.then_some("-S"));
            if let Some(at) = at {
                commit = commit.env("GIT_AUTHOR_DATE", format!("@{} +0000", at.as_second()));
            }
            tip = commit.input(draft.message.text()).text()?;
        }
        Ok(tip)
    }
}
