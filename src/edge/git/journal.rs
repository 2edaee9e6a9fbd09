//! What a commit is about to do, written down first, so that it can be finished or undone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use similar::TextMerge;

use super::{Entry, Lock, Repo};
use crate::edge::store::remove_half_written;
use crate::edge::store::{put, read_file};
use crate::error::{Error, Result};
use crate::text::Content;

/// The content of an `index.lock` that is ours, and so may be removed after a kill.
const OUR_MARK: &[u8] = b"held by lessons; if that is not running, `lessons maintain` releases it\n";

/// An editor's `git status` holds the index for a moment now and then.
const INDEX_TRIES: u32 = 40;

/// Files by their paths in the repository. `None` is a file that is removed.
pub type Entries = BTreeMap<String, Option<Entry>>;

#[derive(Serialize, Deserialize)]
pub struct Journal {
    pub subject: String,
    /// HEAD before the commit.
    pub parent: Option<String>,
    /// Each file by its path in the repository, before and after.
    pub files: Vec<(String, Content, Content)>,
    /// What the index must hold for the files that had staged work of the user's in them.
    pub staged: Entries,
}

impl Journal {
    pub fn save(&self, lock: &Lock) -> Result<()> {
        let path = lock.dir.join("journal");
        let bytes = postcard::to_stdvec(self).map_err(std::io::Error::other);
        bytes
            .and_then(|bytes| put(&path, Some(&bytes)))
            .map_err(|cause| Error::io("write", path.display(), cause))
    }

    /// Whether the commit was made. Hooks may have changed its files and added to its message.
    pub fn landed(&self, repo: &Repo) -> Result<bool> {
        let head = repo.head()?;
        if head.is_none() || head == self.parent {
            return Ok(false);
        }
        let range =
            self.parent.as_ref().map_or_else(|| "HEAD".to_owned(), |parent| format!("{parent}..HEAD"));
        Ok(repo.git(&["rev-list", "--format=%B", &range, "--"]).text()?.contains(&self.subject))
    }

    /// Brings the index into line with the commit that was made, and gives what that changed. The caller
    /// holds `index.lock`.
    pub fn finish(&self, repo: &Repo, lock: &Lock) -> Result<Entries> {
        let diff = repo.git(&["diff-tree", "-r", "-z", "--no-renames", "--no-commit-id", "--root"]);
        let mut entries = BTreeMap::new();
        for pair in diff.args(&self.parent).args(["HEAD", "--"]).fields()?.chunks_exact(2) {
            // :<old mode> <new mode> <old oid> <new oid> <status>
            if let [_, mode, _, oid, status] = pair[0].split(' ').collect::<Vec<_>>()[..] {
                let entry = (status != "D").then(|| Entry { mode: mode.to_owned(), oid: oid.to_owned() });
                entries.insert(pair[1].clone(), entry);
            }
        }
        let next = copy_index(repo, lock, "next-index")?;
        update_index(repo, &next, &entries.clone().into_iter().chain(self.staged.clone()).collect())?;
        // Entries set by id have no file times yet. Status 1 only says that other files are dirty.
        repo.git(&["update-index", "-q", "--unmerged", "--ignore-missing", "--refresh"])
            .index(&next)
            .output()?;
        fs::rename(&next, repo.git_dir.join("index"))
            .map_err(|cause| Error::io("write", "Git's index", cause))?;
        Ok(entries)
    }

    /// Puts the files back. What someone else wrote in them meanwhile stays. Gives what the user must know.
    pub fn undo(&self, repo: &Repo) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for (name, before, after) in &self.files {
            let path = repo.top.join(name);
            let now = read_file(&path).map_err(|cause| Error::io("read", name, cause))?;
            let restored = match (&now, before, after) {
                _ if now == *before => continue,
                _ if now == *after => before.clone(),
                (Some(now), Some(before), Some(after)) if without_change(after, now, before).is_some() => {
                    without_change(after, now, before)
                }
                _ => {
                    let aside = repo.git_dir.join("lessons/displaced").join(name);
                    put(&aside, now.as_deref())
                        .map_err(|cause| Error::io("write", aside.display(), cause))?;
                    warnings.extend(now.map(|_| {
                        format!("{name} was edited meanwhile; that version is kept at {}", aside.display())
                    }));
                    before.clone()
                }
            };
            put(&path, restored.as_deref()).map_err(|cause| Error::io("restore", name, cause))?;
            if restored.is_none() {
                // Only an empty folder can be removed, and we made those.
                let _ =
                    path.ancestors().skip(1).take_while(|dir| *dir != repo.top).try_for_each(fs::remove_dir);
            }
        }
        Ok(warnings)
    }

    /// Forgets the journal and lets go of the index.
    pub fn close(repo: &Repo, lock: &Lock) -> Result<()> {
        let index_lock = repo.git_dir.join("index.lock");
        let ours = fs::read(&index_lock).is_ok_and(|content| content == OUR_MARK).then_some(index_lock);
        let scratch = ["journal", "index", "index.lock", "next-index", "next-index.lock", "message", "mark"];
        let mut leftovers = scratch.map(|name| lock.dir.join(name)).into_iter().chain(ours);
        leftovers
            .try_for_each(|path| put(&path, None).map_err(|cause| Error::io("remove", path.display(), cause)))
    }
}

/// `now` without the change from `before` to `after`, if the two can be told apart.
fn without_change(after: &[u8], now: &[u8], before: &[u8]) -> Option<Vec<u8>> {
    let merge = TextMerge::from_lines(after, now, before);
    let mut merged = Vec::new();
    if !merge.is_conflicted() && merge.to_writer(&mut merged).is_ok() {
        return Some(merged);
    }
    // A line added right below a new block is a conflict to a merge, and yet plainly someone else's.
    now.strip_prefix(after).map(|added| [before, added].concat())
}

/// Finishes or undoes the commit of a command that was killed.
pub fn recover(repo: &Repo, lock: &Lock) -> Result<Vec<String>> {
    let path = lock.dir.join("journal");
    let bytes = read_file(&path).map_err(|cause| Error::io("read", path.display(), cause))?;
    let mut said = Vec::new();
    if let Some(journal) = bytes.and_then(|bytes| postcard::from_bytes::<Journal>(&bytes).ok()) {
        for stale in ["index.lock", "next-index.lock"] {
            put(&lock.dir.join(stale), None).map_err(|cause| Error::io("remove", stale, cause))?;
        }
        hold_index(repo, lock)?;
        let paths: Vec<_> = journal.files.iter().map(|(name, ..)| repo.top.join(name)).collect();
        for dir in paths.iter().filter_map(|path| path.parent()).collect::<BTreeSet<_>>() {
            remove_half_written(dir).map_err(|cause| Error::io("clear", dir.display(), cause))?;
        }
        if journal.landed(repo)? {
            // After further commits the index is the user's own again.
            if repo.commit_of("HEAD^")? == journal.parent {
                journal.finish(repo, lock)?;
            }
            said.push(format!("finished a command that was cut off: {}", journal.subject));
        } else {
            said.push(format!(
                "undid a command that was cut off, which can be run again: {}",
                journal.subject
            ));
            said.extend(journal.undo(repo)?);
        }
    }
    Journal::close(repo, lock)?;
    Ok(said)
}

/// Takes Git's own lock on the index, so that nobody commits between our commit and our update of
/// the index: that commit would take ours back.
pub fn hold_index(repo: &Repo, lock: &Lock) -> Result<()> {
    let (mark, index_lock) = (lock.dir.join("mark"), repo.git_dir.join("index.lock"));
    put(&mark, Some(OUR_MARK)).map_err(|cause| Error::io("write", mark.display(), cause))?;
    for _ in 0..INDEX_TRIES {
        // The lock appears with its mark in it, or not at all.
        match tempfile::TempPath::try_from_path(&mark)
            .map_err(|cause| Error::io("write", mark.display(), cause))?
            .persist_noclobber(&index_lock)
        {
            Ok(()) => return Ok(()),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => drop(failure.path.keep()),
            Err(failure) => return Err(Error::io("write", index_lock.display(), failure.error)),
        }
        if fs::read(&index_lock).is_ok_and(|content| content == OUR_MARK) {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    Err(Error::new(format!("another Git command holds {}", index_lock.display()))
        .hint("wait for it to end; if none is running, remove that file. Then run this again"))
}

/// A copy of the index to work on. It keeps the original's time, by which Git tells racily clean files.
pub fn copy_index(repo: &Repo, lock: &Lock, name: &str) -> Result<PathBuf> {
    let (index, copy) = (repo.git_dir.join("index"), lock.dir.join(name));
    let copied = match fs::metadata(&index) {
        Ok(original) => fs::copy(&index, &copy)
            .and_then(|_| File::options().write(true).open(&copy)?.set_modified(original.modified()?)),
        Err(_) => put(&copy, None),
    };
    copied.map_err(|cause| Error::io("write", copy.display(), cause))?;
    Ok(copy)
}

/// Sets or removes entries, by their paths in the repository.
pub fn update_index(repo: &Repo, index: &Path, entries: &Entries) -> Result<()> {
    let (kept, gone): (Vec<_>, Vec<_>) = entries.iter().partition(|(_, entry)| entry.is_some());
    if !gone.is_empty() {
        let paths: String = gone.iter().map(|(path, _)| format!("{path}\0")).collect();
        repo.git(&["update-index", "--force-remove", "-z", "--stdin"]).index(index).input(paths).bytes()?;
    }
    let line = |(path, entry): (&String, &Option<Entry>)| {
        entry.as_ref().map(|Entry { mode, oid }| format!("{mode} {oid}\t{path}\0"))
    };
    let lines: String = kept.into_iter().filter_map(line).collect();
    repo.git(&["update-index", "--add", "-z", "--index-info"]).index(index).input(lines).bytes().map(drop)
}
