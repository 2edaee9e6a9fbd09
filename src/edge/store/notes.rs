//! Finds and reads the notes of a workspace.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::lesson::{Day, Sighting, Warning};
use crate::notes::{self, PassedOver, Place, Reading, Settings};
use crate::text::decode;

/// All that a workspace's notes hold, in order of path and line.
#[derive(Debug, Default, PartialEq)]
pub struct Notes {
    pub sightings: Vec<Sighting>,
    /// The days that have a note.
    pub days: BTreeSet<Day>,
    /// How many files were read.
    pub files: usize,
    pub warnings: Vec<Warning>,
    pub passed_over: Vec<PassedOver>,
}

impl Notes {
    /// Adds what one file holds.
    pub fn add(&mut self, reading: Reading) {
        self.files += usize::from(reading.read);
        self.days.extend(reading.day);
        self.sightings.extend(reading.sightings);
        self.warnings.extend(reading.warnings);
        self.passed_over.extend(reading.passed_over);
    }
}

/// Reads every note under `root`. `own` tells the files that we manage, which are never notes.
///
/// A file that cannot be read costs a warning, and the others are still read.
pub fn load(root: &Path, settings: &Settings, own: &dyn Fn(&str) -> bool) -> Notes {
    let (files, mut notes) = search(root, settings, own);
    let readings: Vec<_> = files.par_iter().map(|(path, file)| read(path, file, settings)).collect();
    readings.into_iter().for_each(|reading| notes.add(reading));
    notes.warnings.sort();
    notes.passed_over.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    notes
}

/// The files that `load` would read, sorted.
pub fn paths(root: &Path, settings: &Settings, own: &dyn Fn(&str) -> bool) -> Vec<String> {
    search(root, settings, own).0.into_iter().map(|(path, _)| path).collect()
}

/// The files to read, and what there is to say about the others.
fn search(root: &Path, settings: &Settings, own: &dyn Fn(&str) -> bool) -> (Vec<(String, PathBuf)>, Notes) {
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

fn read(path: &str, file: &Path, settings: &Settings) -> Reading {
    let attempt = || {
        let file = File::open(file)?;
        let size = file.metadata()?.len();
        if let Some(warning) = notes::oversized(path, size) {
            return Ok(Reading { warnings: vec![warning], ..Reading::default() });
        }
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes)?;
        Ok(notes::read(path, &decode(&bytes), settings))
    };
    attempt()
        .unwrap_or_else(|error| Reading { warnings: vec![unreadable(path, &error)], ..Reading::default() })
}

fn unreadable(path: &str, error: &io::Error) -> Warning {
    Warning::new(if path.is_empty() { "." } else { path }, None, format!("not read: {error}"))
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const LESSON: &str = "- [RULE] Proofread the café menu\n";

    fn write(root: &Path, path: &str, bytes: impl AsRef<[u8]>) {
        let file = root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    fn paths(notes: &Notes) -> Vec<&str> {
        notes.sightings.iter().map(|sighting| &*sighting.path).collect()
    }

    #[test]
    fn notes_are_read_in_any_encoding_and_an_oversized_one_is_named() {
        let root = tempfile::tempdir().unwrap();
        let utf16: Vec<u8> = format!("\u{FEFF}{LESSON}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        write(root.path(), "memory/2026-04-03.md", utf16);
        write(root.path(), "memory/2026-04-02.md", [b"\xFF\n\n", LESSON.as_bytes()].concat());
        write(root.path(), "memory/2026-04-04.md", LESSON);
        File::create(root.path().join("memory/2026-04-05.md"))
            .unwrap()
            .set_len(notes::MAX_NOTE_BYTES + 1)
            .unwrap();

        let notes = load(root.path(), &Settings::default(), &|path| path == "memory/2026-04-04.md");

        assert_eq!(paths(&notes), ["memory/2026-04-02.md", "memory/2026-04-03.md"]);
        assert_eq!(notes.sightings[0].id, notes.sightings[1].id);
        assert_eq!((notes.files, notes.days.len()), (2, 2));
        let warnings: Vec<_> = notes.warnings.iter().map(ToString::to_string).collect();
        assert_eq!(warnings, ["memory/2026-04-05.md: not read: larger than the limit of 16 MiB; split it"]);
    }

    #[cfg(unix)]
    #[test]
    fn symlinks_are_followed_once_and_never_out_of_the_workspace() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("workspace");
        write(scratch.path(), "outside/2026-04-01.md", LESSON);
        write(&root, "memory/2026-04-02.md", LESSON);
        write(&root, "kept/2026-04-03.md", LESSON);
        write(&root, "AGENTS.md", LESSON);
        for (target, link) in [
            ("../../outside/2026-04-01.md", "memory/2026-04-01.md"),
            ("../outside", ".learnings"),
            ("../kept", "memory/archive"),
            ("2026-04-02.md", "memory/2026-04-04.md"),
            ("../AGENTS.md", "memory/2026-04-05.md"),
            (".", "memory/daily"),
        ] {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }

        let notes = load(&root, &Settings::default(), &|path| path == "AGENTS.md");

        assert_eq!(paths(&notes), ["memory/2026-04-02.md", "memory/archive/2026-04-03.md"]);
        let warned: Vec<_> = notes.warnings.iter().map(|warning| warning.path.as_str()).collect();
        assert_eq!(warned, [".learnings", "memory/2026-04-01.md"]);
    }
}
