//! The workspace as it is on disk, and the writing of whole files.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::config::routes;
use crate::error::{Error, Result};
use crate::files::{Source, leaves_workspace};
use crate::text::Content;

/// The largest of our own files, or of the rule files, that is read.
const MAX_BYTES: u64 = 64 << 20;

/// Below this many files, starting threads costs more than it saves.
const MANY: usize = 64;

/// How the name of a file begins and ends while `put` writes it.
const HALF_WRITTEN: (&str, &str) = (".lessons-", ".tmp");

#[derive(Clone, Debug)]
pub struct Disk {
    /// Absolute, with no symlink in it.
    pub root: PathBuf,
}

impl Disk {
    /// Whether `init`, or a first record, has made this folder a workspace.
    pub fn is_set_up(&self) -> bool {
        self.root.join(".lessons").is_dir()
    }

    /// A path as typed in `dir`, from the workspace's root. One that leads outside stays absolute. It
    /// need not exist.
    pub fn typed_in(&self, dir: &Path, typed: &str) -> String {
        let mut path = PathBuf::new();
        let start = dunce::canonicalize(dir).unwrap_or_default();
        for part in start.join(typed.replace('\\', "/")).components() {
            if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
        }
        path.strip_prefix(&self.root).map_or_else(|_| self.relative(&path.to_string_lossy()), slashed)
    }

    /// An absolute path inside the workspace, as a path from its root. Any other stays as typed.
    pub fn relative(&self, typed: &str) -> String {
        // The folder may be reached through a link, while a file that is a link keeps its own name.
        let path = Some(Path::new(typed)).filter(|path| path.is_absolute());
        let real = path.and_then(|path| Some(real_path(path.parent()?, 40).ok()?.join(path.file_name()?)));
        real.and_then(|real| real.strip_prefix(&self.root).map(slashed).ok())
            .unwrap_or_else(|| typed.to_owned())
    }
}

impl Source for Disk {
    fn read(&self, path: &str) -> Result<Content> {
        read_file(&self.root.join(self.resolve(path)?)).map_err(|cause| Error::io("read", path, cause))
    }

    fn list(&self, dir: &str) -> Result<Vec<String>> {
        let top = self.root.join(self.resolve(dir)?);
        let mut paths = Vec::new();
        for entry in WalkDir::new(&top).min_depth(1).into_iter().filter(|_| top.is_dir()) {
            let entry = entry.map_err(|cause| Error::io("list", dir, cause.into()))?;
            if !entry.file_type().is_dir() {
                paths.push(format!(
                    "{dir}/{}",
                    slashed(entry.path().strip_prefix(&top).unwrap_or(entry.path()))
                ));
            }
        }
        paths.sort_unstable();
        Ok(paths)
    }

    fn resolve(&self, path: &str) -> Result<String> {
        let real = real_path(&self.root.join(path), 40).map_err(|cause| Error::io("follow", path, cause))?;
        let inside = real.strip_prefix(&self.root).map(slashed).ok();
        inside.filter(|inside| routes::stays_inside(inside).is_ok()).ok_or_else(|| leaves_workspace(path))
    }

    fn read_many(&self, paths: &[String]) -> Vec<Result<Content>> {
        if paths.len() < MANY {
            return paths.iter().map(|path| self.read(path)).collect();
        }
        paths.par_iter().map(|path| self.read(path)).collect()
    }
}

/// Where `path` leads, also when it, or what it links to, does not exist yet.
fn real_path(path: &Path, links_left: u32) -> io::Result<PathBuf> {
    let cause = match dunce::canonicalize(path) {
        Ok(real) => return Ok(real),
        Err(cause) => cause,
    };
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Err(cause) };
    if !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) || links_left == 0 {
        return Err(cause);
    }
    match fs::read_link(path) {
        Ok(target) => real_path(&parent.join(target), links_left - 1),
        Err(_) => Ok(real_path(parent, links_left)?.join(name)),
    }
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A file's bytes, or `None` if there is no such file.
pub fn read_file(path: &Path) -> io::Result<Content> {
    let metadata = match fs::metadata(path) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        metadata => metadata?,
    };
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_BYTES {
        return Err(io::Error::other("it is larger than the limit of 64 MiB"));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    fs::File::open(path)?.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// Gives a file this content, or removes it, so that a reader sees all of the old or all of the new.
pub fn put(path: &Path, content: Option<&[u8]>) -> io::Result<()> {
    let Some(bytes) = content else {
        return fs::remove_file(path)
            .or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) });
    };
    let dir = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(dir)?;
    let mut file = tempfile::Builder::new()
        .prefix(HALF_WRITTEN.0)
        .suffix(HALF_WRITTEN.1)
        // A plain `create_new` gives the permissions that the user's umask asks for.
        .make_in(dir, |name| fs::File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_data()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Removes from `dir` what a `put` that was killed left there.
pub fn remove_half_written(dir: &Path) -> io::Result<()> {
    let is_ours = |name: &str| name.starts_with(HALF_WRITTEN.0) && name.ends_with(HALF_WRITTEN.1);
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
        .try_for_each(|entry| put(&entry.path(), None))
}

/// Makes a folder whose content `git status` does not show.
pub fn make_ignored_dir(dir: &Path) -> io::Result<()> {
    let marker = dir.join(".gitignore");
    if marker.exists() { Ok(()) } else { put(&marker, Some(b"*\n")) }
}

/// Whether a file may be run. Windows has no such bit.
pub fn is_executable(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return file.is_file() && std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    file.is_file()
}
