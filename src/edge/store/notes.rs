//! Reads the notes of a workspace.

mod kept;
mod search;
mod work_trees;

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::search::search;
pub use self::work_trees::home;
use crate::config::notes::Settings;
use crate::edge::git::Repo;
use crate::lesson::{Day, Sighting, Warning};
use crate::notes::{self, History, PassedOver, Reading, Sections, Text};
use crate::text::decode;

/// All that a workspace's notes hold, in order of path and line.
#[derive(Debug, Default, PartialEq)]
pub struct Notes {
    pub sightings: Vec<Sighting>,
    /// Those of them that only a kept copy still holds.
    pub restored: Vec<Sighting>,
    /// The days that have a note.
    pub days: BTreeSet<Day>,
    /// How many files were read.
    pub files: usize,
    /// Their size.
    pub characters: usize,
    pub warnings: Vec<Warning>,
    pub passed_over: Vec<PassedOver>,
    /// Sentences on what may hold lessons and gave none, and on what to do about it.
    pub hints: Vec<String>,
}

/// The notes and lesson files of one workspace.
pub struct NoteFiles<'a> {
    pub root: &'a Path,
    pub repo: Option<&'a Repo>,
    pub settings: &'a Settings,
    /// Tells the files that we manage, which are never notes.
    pub own: &'a (dyn Fn(&str) -> bool + Sync),
    pub today: Day,
    /// False in a dry run, which writes not even a cache.
    pub may_write: bool,
}

impl NoteFiles<'_> {
    /// Reads every note. A file that cannot be read costs a warning, and the others are still read.
    pub fn load(&self) -> Notes {
        self.read_all(false).0
    }

    /// As `load`, with the whole text of each file that was read, in order of path.
    pub fn load_with_texts(&self) -> (Notes, Vec<Text>) {
        self.read_all(true)
    }

    fn read_all(&self, with_lines: bool) -> (Notes, Vec<Text>) {
        let (mut files, mut notes) = search(self.root, self.settings, self.own);
        files.extend(self.shared_files());
        // The sort is stable, so this work tree's file comes before another's of the same name.
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let history = self.history(&files, &mut notes.warnings);
        let readings: Vec<_> =
            files.par_iter().map(|(path, file)| self.read(path, file, &history, with_lines)).collect();
        let (mut texts, mut sections) = (Vec::<Text>::new(), Sections::default());
        let mut previous = (None, 0);
        for ((path, _), mut reading) in files.iter().zip(readings) {
            if previous.0 == Some(path) {
                let known: HashSet<_> =
                    notes.sightings[previous.1..].iter().map(|it| (it.id, it.day)).collect();
                reading.sightings.retain(|sighting| !known.contains(&(sighting.id, sighting.day)));
                notes.sightings.extend(reading.sightings);
                continue;
            }
            previous = (Some(path), notes.sightings.len());
            if reading.read {
                notes.files += 1;
                notes.characters += reading.characters;
                texts.extend(with_lines.then(|| Text { path: path.clone(), lines: reading.lines }));
            }
            sections.add(reading.sections);
            notes.days.extend(reading.day);
            notes.sightings.extend(reading.sightings);
            notes.warnings.extend(reading.warnings);
            notes.passed_over.extend(reading.passed_over);
        }
        self.restore(&mut notes);
        let passed =
            notes.passed_over.iter().filter(|passed| passed.line.is_none()).map(|passed| &*passed.path);
        let seen: Vec<_> = files.iter().map(|(path, _)| &**path).chain(passed).collect();
        notes.warnings.extend(notes::missing_sources(&seen, self.settings));
        notes.warnings.sort();
        notes.sightings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        notes.passed_over.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        notes.hints = notes::hints(&notes.passed_over, &sections, notes.restored.len());
        (notes, texts)
    }

    /// The notes of the other work trees that Git ignores there.
    fn shared_files(&self) -> Vec<(String, PathBuf)> {
        let of_work_tree = |(root, repo): (PathBuf, Repo)| {
            let (mut files, _) = search(&root, self.settings, self.own);
            let paths: Vec<_> = files.iter().map(|(path, _)| path.as_str()).collect();
            let ignored =
                if paths.is_empty() { Vec::new() } else { repo.ignored(&paths).unwrap_or_default() };
            let ignored: HashSet<_> = ignored.into_iter().collect();
            files.retain(|(path, _)| ignored.contains(path));
            files
        };
        self.repo.into_iter().flat_map(work_trees::others).flat_map(of_work_tree).collect()
    }

    fn history(&self, files: &[(String, PathBuf)], warnings: &mut Vec<Warning>) -> History {
        let paths = files.iter().map(|(path, _)| path.as_str());
        let paths: Vec<_> = paths.filter(|path| self.settings.is_dated_by_entry(path)).collect();
        let Some((repo, first)) = self.repo.zip(paths.first()) else { return History::default() };
        repo.first_seen(&paths, self.may_write).unwrap_or_else(|error| {
            let cause = crate::text::wording::clean(&error.message);
            warnings.push(Warning::new(
                first,
                None,
                format!("no entry takes its day from a commit, since {cause}"),
            ));
            History::default()
        })
    }

    fn read(&self, path: &str, file: &Path, history: &History, with_lines: bool) -> Reading {
        let attempt = || {
            let file = File::open(file)?;
            let size = file.metadata()?.len();
            if let Some(warning) = notes::oversized(path, size) {
                return Ok(Reading { warnings: vec![warning], ..Reading::default() });
            }
            let mut bytes = Vec::with_capacity(size as usize);
            file.take(size).read_to_end(&mut bytes)?;
            let text = decode(&bytes);
            let read = if with_lines { notes::read_with_lines } else { notes::read };
            let mut reading = read(path, &text, self.settings);
            reading.correct_days(path, &text, history, self.today);
            Ok(reading)
        };
        attempt().unwrap_or_else(|error| Reading {
            warnings: vec![unreadable(path, &error)],
            ..Reading::default()
        })
    }
}

/// The files of this work tree that would be read, sorted.
pub fn paths(root: &Path, settings: &Settings, own: &dyn Fn(&str) -> bool) -> Vec<String> {
    search(root, settings, own).0.into_iter().map(|(path, _)| path).collect()
}

fn unreadable(path: &str, error: &io::Error) -> Warning {
    Warning::new(if path.is_empty() { "." } else { path }, None, format!("not read: {error}"))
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

    fn load(root: &Path, settings: &Settings, own: &(dyn Fn(&str) -> bool + Sync)) -> Notes {
        NoteFiles { root, repo: None, settings, own, today: Day::MAX, may_write: false }.load()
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
