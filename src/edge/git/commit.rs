//! A commit that holds our change alone, made by `git commit` so that hooks, signing and filters work.

use std::collections::HashMap;

use jiff::Timestamp;

use super::journal::{self, Entries, Journal};
use super::{Entry, Lock, Repo, Tree};
use crate::edge::signals;
use crate::edge::store::{put, read_file};
use crate::error::{Error, Result};
use crate::plan::diff::FileChange;
use crate::plan::message::Message;
use crate::text::{Content, wording};

/// Set while Git makes one of our commits, which no guard judges.
pub const COMMITTING: &str = "LESSONS_COMMITTING";
/// Keeps a command line under Windows' limit.
const PATHS_PER_CALL: usize = 200;

/// HEAD and the index, as they are before a commit.
pub struct Staging {
    repo: Repo,
    parent: Option<String>,
    pub head: Tree,
    pub index: Tree,
    /// What the files on disk would be stored as.
    on_disk: HashMap<String, String>,
}

/// Three versions of one change. Paths are the workspace's, and content is as a checkout would give it.
pub struct Commit {
    pub on_disk: Vec<FileChange>,
    /// HEAD's files with our edit.
    pub committed: Vec<(String, Content)>,
    /// The index's files with our edit, where the user had staged something else in them.
    pub staged: Vec<(String, Content)>,
    pub message: Message,
    /// The time that `LESSONS_NOW` gives, if it is set.
    pub at: Option<Timestamp>,
}

impl Staging {
    /// `paths` are the files that will be asked about.
    pub fn read(repo: &Repo, paths: &[&str]) -> Result<Self> {
        let parent = repo.head()?;
        let (head, index) = (repo.tree(parent.as_deref())?, repo.index_tree(None)?);
        let mut present = paths.to_vec();
        present.retain(|path| head.entries.contains_key(*path) && repo.top.join(repo.full(path)).is_file());
        let oids = hash_files(repo, &present, false)?;
        let on_disk = present.into_iter().map(str::to_owned).zip(oids).collect();
        Ok(Self { repo: repo.clone(), parent, head, index, on_disk })
    }

    /// A file of `tree` as a checkout would give it, where `disk` is what is there now.
    pub fn version(&self, tree: &Tree, path: &str, disk: &Content) -> Result<Content> {
        match tree.entries.get(path) {
            None => Ok(None),
            Some(entry) if self.on_disk.get(path) == Some(&entry.oid) => Ok(disk.clone()),
            Some(entry) => self.repo.smudged(&self.repo.full(path), &entry.oid).map(Some),
        }
    }

    /// Writes the files and commits them, or changes nothing. Gives the commit, if there was
    /// anything to commit.
    pub fn commit(&self, lock: &Lock, commit: &Commit, warnings: &mut Vec<String>) -> Result<Option<String>> {
        if signals::has_arrived() {
            return Err(Error::new("this command was told to stop, so it commits nothing more"));
        }
        let repo = &self.repo;
        let files = commit
            .on_disk
            .iter()
            .map(|file| (repo.full(&file.path), file.before.clone(), file.after.clone()));
        let subject = commit.message.subject().to_owned();
        let mut journal =
            Journal { subject, parent: self.parent.clone(), files: files.collect(), staged: Entries::new() };
        journal.staged = self.store(&self.index, &commit.staged, &[])?;
        // Ctrl-C now ends `git` alone, and we live to put the files back.
        let held = signals::hold();
        self.begin(lock, commit, &journal)?;
        let made = self.attempt(lock, commit, &journal, warnings)?;
        held.release();
        Ok(made)
    }

    fn begin(&self, lock: &Lock, commit: &Commit, journal: &Journal) -> Result<()> {
        let begun = journal::hold_index(&self.repo, lock)
            .and_then(|()| self.require_unmoved(commit))
            .and_then(|()| journal.save(lock));
        if begun.is_err() {
            Journal::close(&self.repo, lock)?;
        }
        begun
    }

    /// Nothing was locked while the change was planned.
    fn require_unmoved(&self, commit: &Commit) -> Result<()> {
        let is_moved = |file: &&FileChange| {
            read_file(&self.repo.top.join(self.repo.full(&file.path))).ok().as_ref() != Some(&file.before)
        };
        let moved = match commit.on_disk.iter().find(is_moved) {
            Some(file) => file.path.as_str(),
            None if self.repo.head()? != self.parent => "HEAD",
            None => return Ok(()),
        };
        Err(Error::new(format!("{moved} changed while this command ran, so it changed nothing"))
            .hint("run it again"))
    }

    fn attempt(
        &self,
        lock: &Lock,
        commit: &Commit,
        journal: &Journal,
        warnings: &mut Vec<String>,
    ) -> Result<Option<String>> {
        let (repo, mut planned) = (&self.repo, Entries::new());
        let written = self.write(commit, journal).and_then(|entries| {
            planned = entries;
            self.run_git(lock, commit, &planned)
        });
        let made = match written {
            Ok(made) => made,
            // Git can be stopped after it has moved the branch, as in a post-commit hook.
            Err(_) if journal.landed(repo)? => true,
            Err(mut error) => {
                error.hints.extend(journal.undo(repo)?);
                Journal::close(repo, lock)?;
                return Err(error.hint("nothing was changed; once the cause is mended, run this again"));
            }
        };
        if made {
            let committed = journal.finish(repo, lock).map_err(|error| {
                error.hint("the commit was made; `lessons maintain` will bring Git's index up to date")
            })?;
            warnings.extend(self.added_by_hooks(commit, &planned, &committed));
        }
        Journal::close(repo, lock)?;
        if made { repo.head() } else { Ok(None) }
    }

    /// A hook that runs `git add` takes whole files from the disk, with the user's own work in them.
    fn added_by_hooks(&self, commit: &Commit, planned: &Entries, committed: &Entries) -> Option<String> {
        let is_ours_alone = |path: &str| {
            let path = &path[self.repo.prefix.len()..];
            let on_disk = commit.on_disk.iter().find(|file| file.path == path);
            on_disk.is_none_or(|file| commit.committed.iter().any(|it| it.0 == path && it.1 == file.after))
        };
        let has_more = |(path, entry): &(&String, &Option<Entry>)| {
            planned.get(*path).is_none_or(|ours| ours != *entry && !is_ours_alone(path))
        };
        let paths: Vec<_> = committed.iter().filter(has_more).map(|(path, _)| path.as_str()).collect();
        (!paths.is_empty()).then(|| {
            format!(
                "a Git hook added to this commit what was uncommitted in {}; look at `git show` before you push",
                wording::shorten(&paths.join(", "), 300)
            )
        })
    }

    /// Writes the files, and gives the entries in which the commit will differ from HEAD.
    fn write(&self, commit: &Commit, journal: &Journal) -> Result<Entries> {
        let repo = &self.repo;
        for (path, _, after) in &journal.files {
            put(&repo.top.join(path), after.as_deref()).map_err(|cause| Error::io("write", path, cause))?;
        }
        let mut entries = self.store(&self.head, &commit.committed, &commit.on_disk)?;
        entries.retain(|path, entry| self.head.entries.get(&path[repo.prefix.len()..]) != entry.as_ref());
        Ok(entries)
    }

    /// Tells whether there was anything to commit.
    fn run_git(&self, lock: &Lock, commit: &Commit, entries: &Entries) -> Result<bool> {
        let repo = &self.repo;
        if entries.is_empty() {
            return Ok(false);
        }
        // Starting from a copy keeps the file times, without which Git would hash the whole work tree.
        let index = journal::copy_index(repo, lock, "index")?;
        let start = self.parent.as_deref().map_or(vec!["--empty"], |parent| vec!["--reset", parent]);
        repo.git(&["-c", "core.splitIndex=false", "read-tree"]).args(start).index(&index).bytes()?;
        journal::update_index(repo, &index, entries)?;
        let message = lock.dir.join("message");
        let held = std::fs::write(&message, commit.message.text()).and_then(|()| lock.file.try_clone());
        // As Git's stdin, the lock is held until Git ends, even if we are killed first.
        let held = held.map_err(|cause| Error::io("write", message.display(), cause))?;
        let mut git = repo
            .git(&["commit", "--quiet", "--cleanup=whitespace", "--file"])
            .args([&message])
            .index(&index)
            .env(COMMITTING, "1")
            .stdin(held);
        if let Some(at) = commit.at {
            git = git.args([format!("--date=@{} +0000", at.as_second())]);
        }
        git.bytes().map(|_| true)
    }

    /// Writes `files` as blobs, and gives their entries by path in the repository. Those that are on
    /// disk as they stand are hashed from there, all by one process.
    fn store(&self, old: &Tree, files: &[(String, Content)], on_disk: &[FileChange]) -> Result<Entries> {
        let on_disk: HashMap<_, _> = on_disk.iter().map(|file| (&file.path, &file.after)).collect();
        let (mut oids, mut batch) = (HashMap::new(), Vec::new());
        for (path, content) in files {
            let Some(bytes) = content else { continue };
            let filters =
                if self.is_stored_with_crlf(old, path, bytes)? { None } else { Some(self.repo.full(path)) };
            if filters.is_some() && on_disk.get(path) == Some(&content) {
                batch.push(path.as_str());
                continue;
            }
            let named = filters.map_or_else(|| "--no-filters".to_owned(), |path| format!("--path={path}"));
            oids.insert(
                path.as_str(),
                self.repo.git(&["hash-object", "-w", "--stdin", &named]).input(&bytes[..]).text()?,
            );
        }
        oids.extend(batch.iter().copied().zip(hash_files(&self.repo, &batch, true)?));
        let entry = |path: &String| {
            let mode = old.entries.get(path).map_or("100644", |entry| &entry.mode).to_owned();
            oids.get(path.as_str()).map(|oid| Entry { mode, oid: oid.clone() })
        };
        Ok(files.iter().map(|(path, _)| (self.repo.full(path), entry(path))).collect())
    }

    /// `git add` leaves the line ends of a file that was committed with CRLF alone, whatever
    /// `core.autocrlf` says. `hash-object` does not know that rule, and would change every line.
    fn is_stored_with_crlf(&self, old: &Tree, path: &str, new: &[u8]) -> Result<bool> {
        let has_crlf = |bytes: &[u8]| memchr::memmem::find(bytes, b"\r\n").is_some();
        let Some(entry) = old.entries.get(path).filter(|_| has_crlf(new)) else { return Ok(false) };
        let stored = self.repo.blobs(&[&entry.oid])?.concat();
        Ok(has_crlf(&stored)
            && self.version(old, path, &Some(stored.clone()))? == Some(stored)
            && self.on_disk.get(path) != Some(&entry.oid))
    }
}

fn hash_files(repo: &Repo, paths: &[&str], write: bool) -> Result<Vec<String>> {
    let mut oids = Vec::new();
    for paths in paths.chunks(PATHS_PER_CALL) {
        let git = repo.git(&["hash-object"]).args(write.then_some("-w")).args(["--"]);
        oids.extend(git.args(paths.iter().map(|path| repo.full(path))).text()?.lines().map(str::to_owned));
    }
    Ok(oids)
}
