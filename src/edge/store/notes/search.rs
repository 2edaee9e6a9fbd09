//! Finds the files that lessons are read from.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Notes, unreadable};
use crate::config::notes::Settings;
use crate::lesson::Warning;
use crate::notes::{PassedOver, Place};

/// The files to read, and what there is to say about the others.
pub fn search(
    root: &Path,
    settings: &Settings,
    own: &dyn Fn(&str) -> bool,
) -> (Vec<(String, PathBuf)>, Notes) {
    let mut search = Search {
        root: dunce::canonicalize(root).unwrap_or_else(|_| root.to_owned()),
        settings,
        own,
        files: Vec::new(),
        links: Vec::new(),
        seen: HashSet::new(),
        notes: Notes::default(),
    };
    search.folder("", &search.root.clone());
    // Links come last, so that a note which has two names is read once, under its own.
    while let Some((path, link)) = search.links.pop() {
        search.link(path, &link);
    }
    search.files.sort_unstable();
    (search.files, search.notes)
}

struct Search<'a> {
    /// With no symlink in it.
    root: PathBuf,
    settings: &'a Settings,
    own: &'a dyn Fn(&str) -> bool,
    /// Each file to read: its path in the workspace, and where it really is.
    files: Vec<(String, PathBuf)>,
    links: Vec<(String, PathBuf)>,
    seen: HashSet<PathBuf>,
    notes: Notes,
}

impl Search<'_> {
    /// Searches the folder at `real`, which the workspace calls `path`.
    fn folder(&mut self, path: &str, real: &Path) {
        let name = |entry: &Path| {
            let parts = entry.strip_prefix(real).unwrap_or(entry).iter().map(|part| part.to_string_lossy());
            parts.fold(
                path.to_owned(),
                |name, part| if name.is_empty() { part.into_owned() } else { name + "/" + &part },
            )
        };
        let settings = self.settings;
        let wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || settings.looks_in(&name(entry.path()))
        };
        for entry in walkdir::WalkDir::new(real).into_iter().filter_entry(wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => self.file(name(entry.path()), entry.into_path()),
                Ok(entry) if entry.file_type().is_symlink() => {
                    self.links.push((name(entry.path()), entry.into_path()))
                }
                Ok(_) => {}
                Err(error) => {
                    let path = name(error.path().unwrap_or(real));
                    self.notes.warnings.extend(error.io_error().map(|error| unreadable(&path, error)));
                }
            }
        }
        self.links.sort_unstable_by(|a, b| b.cmp(a));
    }

    fn file(&mut self, path: String, real: PathBuf) {
        match self.settings.place(&path) {
            Place::Elsewhere => {}
            _ if (self.own)(&path) => {}
            Place::PassedOver(reason) => self.notes.passed_over.push(PassedOver::file(&path, reason)),
            Place::Read(_) if self.seen.insert(real.clone()) => self.files.push((path, real)),
            Place::Read(_) => {}
        }
    }

    /// Follows a symlink, unless it leads out of the workspace or to a file that we manage.
    fn link(&mut self, path: String, link: &Path) {
        let is_folder = link.is_dir();
        if !(if is_folder { self.settings.looks_in(&path) } else { self.settings.is_note(&path) }) {
            return;
        }
        let real = match dunce::canonicalize(link) {
            Ok(real) => real,
            Err(error) => return self.notes.warnings.push(unreadable(&path, &error)),
        };
        let Ok(target) = real.strip_prefix(&self.root) else {
            let message = "not read: it is a symlink that leads out of the workspace";
            return self.notes.warnings.push(Warning::new(&path, None, message));
        };
        if is_folder && !link.starts_with(&real) && self.seen.insert(real.clone()) {
            self.folder(&path, &real);
        } else if real.is_file() && !(self.own)(&target.to_string_lossy().replace('\\', "/")) {
            self.file(path, real);
        }
    }
}
