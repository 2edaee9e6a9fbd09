//! Where events wait to be filed. Any number of processes may write at once.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::lines;
use crate::edge::store::{Disk, make_ignored_dir, put};
use crate::error::{Error, Result};
use crate::files::Source;
use crate::lesson::{Event, Kind};

/// For where Git's folder is read-only, as in a sandbox, or absent.
const FALLBACK: &str = ".lessons/spool";

const EXTENSION: &str = ".jsonl";

pub struct Spool {
    /// In Git's common folder, so that it outlives a linked work tree.
    shared: Option<PathBuf>,
    disk: Disk,
}

impl Spool {
    pub fn new(disk: &Disk, shared_state: Option<PathBuf>) -> Self {
        Self { shared: shared_state.map(|dir| dir.join("spool")), disk: disk.clone() }
    }

    /// Adds events, all or none.
    pub fn append<T: Kind>(&self, events: &[Event<T>]) -> Result<()> {
        self.append_to(&format!("{}{EXTENSION}", T::NAME), &lines::encode(events)?)
    }

    /// Adds whole lines to the file `name`. One in a subfolder is never filed, nor drained.
    pub fn append_to(&self, name: &str, bytes: &[u8]) -> Result<()> {
        if let Some(dir) = &self.shared
            && locked(dir, || append(&dir.join(name), bytes)).is_ok()
        {
            self.drain();
            return Ok(());
        }
        let dir = self.fallback()?;
        let appended = make_ignored_dir(&dir).and_then(|()| locked(&dir, || append(&dir.join(name), bytes)));
        appended.map_err(|cause| Error::io("write", FALLBACK, cause))
    }

    /// The name and whole lines of each file that holds events of `kind`.
    pub fn contents(&self, kind: &str) -> Result<Vec<(String, Vec<u8>)>> {
        self.read(&format!("{kind}{EXTENSION}"))
    }

    /// The whole lines of the file `name`, from each place that has one.
    pub fn read(&self, name: &str) -> Result<Vec<(String, Vec<u8>)>> {
        let mut found = Vec::new();
        // The fallback comes first: a drain adds to the shared file before it removes from there.
        for path in self.dirs().iter().map(|dir| dir.join(name)).filter(|path| is_plain_file(path)) {
            let mut bytes = match fs::read(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                read => read.map_err(|cause| Error::io("read", path.display(), cause))?,
            };
            bytes.truncate(whole_lines(&bytes));
            found.push((path.strip_prefix(&self.disk.root).unwrap_or(&path).display().to_string(), bytes));
        }
        Ok(found)
    }

    /// Whether `create` has made the file `name`.
    pub fn has(&self, name: &str) -> bool {
        self.first_dir().is_ok_and(|dir| dir.join(name).exists())
    }

    /// Makes the empty file `name`, which must not exist yet.
    pub fn create(&self, name: &str) -> io::Result<()> {
        let path = self.prepared(name)?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(path).map(drop)
    }

    /// Locks the file `name` until the result is dropped.
    pub fn hold(&self, name: &str) -> io::Result<File> {
        let file = open(&self.prepared(name)?)?;
        file.lock().map(|()| file)
    }

    fn first_dir(&self) -> Result<PathBuf> {
        self.shared.clone().map_or_else(|| self.fallback(), Ok)
    }

    fn prepared(&self, name: &str) -> io::Result<PathBuf> {
        let dir = self.first_dir().map_err(io::Error::other)?;
        self.shared.as_ref().map_or_else(|| make_ignored_dir(&dir), |_| Ok(()))?;
        Ok(dir.join(name))
    }

    /// The kinds of event that it holds.
    pub fn kinds(&self) -> BTreeSet<String> {
        self.dirs().iter().flat_map(|dir| kinds_in(dir)).collect()
    }

    /// Keeps only the lines of `kind` that `keep` accepts.
    pub fn retain(&self, kind: &str, keep: impl Fn(&[u8]) -> bool) -> Result<()> {
        for dir in self.dirs() {
            let path = dir.join(format!("{kind}{EXTENSION}"));
            let rewrite = || {
                let bytes = fs::read(&path)?;
                let kept: Vec<u8> = lines::split(&bytes)
                    .filter(|line| keep(line))
                    .flat_map(|line| [line, b"\n"])
                    .flatten()
                    .copied()
                    .collect();
                if kept == bytes {
                    Ok(())
                } else {
                    put(&path, Some(&kept[..]).filter(|kept| !kept.is_empty()))
                }
            };
            if is_plain_file(&path) {
                locked(&dir, rewrite).map_err(|cause| Error::io("write", path.display(), cause))?;
            }
        }
        Ok(())
    }

    /// Moves the fallback's events to the shared spool. If that fails they stay where every reader
    /// of this work tree sees them, and if it stops half way they count once.
    pub fn drain(&self) {
        let (Some(shared), Ok(dir)) = (&self.shared, self.fallback()) else { return };
        for kind in kinds_in(&dir) {
            let name = format!("{kind}{EXTENSION}");
            let _ = locked(&dir, || {
                let bytes = fs::read(dir.join(&name))?;
                locked(shared, || append(&shared.join(&name), &bytes[..whole_lines(&bytes)]))?;
                fs::remove_file(dir.join(&name))
            });
        }
    }

    /// The folders that may hold its files.
    pub fn dirs(&self) -> Vec<PathBuf> {
        self.fallback().into_iter().chain(self.shared.clone()).collect()
    }

    fn fallback(&self) -> Result<PathBuf> {
        Ok(self.disk.root.join(self.disk.resolve(FALLBACK)?))
    }
}

/// A clone could bring a symlink into the fallback folder.
fn is_plain_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file())
}

fn kinds_in(dir: &Path) -> Vec<String> {
    let files =
        fs::read_dir(dir).into_iter().flatten().flatten().filter(|entry| is_plain_file(&entry.path()));
    files.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(EXTENSION)?.to_owned())).collect()
}

/// A last line without its end is still being written, or its writer was killed.
fn whole_lines(bytes: &[u8]) -> usize {
    memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1)
}

fn open(path: &Path) -> io::Result<File> {
    if path.is_symlink() || path.parent().is_some_and(Path::is_symlink) {
        return Err(io::Error::other(format!("{} is reached through a symlink", path.display())));
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn locked<T>(dir: &Path, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let lock = open(&dir.join("lock"))?;
    lock.lock()?;
    work()
}

/// The caller holds the lock, so a last line without its end is a dead writer's.
fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = open(path)?;
    let mut end = file.seek(SeekFrom::End(0))?;
    let mut last = [b'\n'];
    if end > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last != [b'\n'] {
        end = whole_lines(&fs::read(path)?) as u64;
        file.set_len(end)?;
        file.seek(SeekFrom::Start(end))?;
    }
    // On a full disk, take back the part that fitted.
    file.write_all(bytes).inspect_err(|_| drop(file.set_len(end)))
}
