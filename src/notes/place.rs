//! Decides from a file's path whether it is read, and as what.

use super::{Reason, dates};
use crate::config::notes::{Settings, plain_path};
use crate::lesson::Warning;

/// What to do with a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Read(Layout),
    /// It lies among notes, so the user is told.
    PassedOver(Reason),
    Elsewhere,
}

/// How a file holds its lessons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// One day's note, with a few lessons among other things.
    Daily,
    /// Dated, but named after something else, like `market-scan-2026-04-02.md`. Only tags count.
    Report,
    /// Nothing but lessons, like `tasks/lessons.md`.
    Collection,
    /// One thing to remember, in `.claude/memory/`.
    Memory,
    /// One solved problem, in `docs/solutions/`.
    Solution,
}

/// Lesson files, by their paths in lower case and without an extension.
const KNOWN_FILES: &[(&str, Layout)] = &[
    (".learnings/learnings", Layout::Collection),
    (".learnings/errors", Layout::Collection),
    (".claude/napkin", Layout::Collection),
];

/// The names of lesson files, and the folders in which they are read.
const LESSON_NAMES: &[&str] = &["lessons", "learnings", "mistakes", "lessons-learned", "lessons-learnt"];
const LESSON_FOLDERS: &[&str] = &["", "docs", ".claude", "tasks"];

/// The folders of other tools, in which every Markdown file is read.
const KNOWN_FOLDERS: &[(&str, Layout)] = &[
    ("docs/solutions", Layout::Solution),
    (".claude/memory", Layout::Memory),
    (".jules", Layout::Collection),
];

/// Files and folders that hold some lessons among much status. They are named, and not read.
const DOUBTFUL: &[&str] = &[
    "memory-bank",
    ".memory-bank",
    "docs/memory-bank",
    "progress.txt",
    "progress.md",
    "claude-progress.txt",
    "ralph/progress.txt",
    ".ralph/progress.txt",
    ".ralph/progress.md",
    "scripts/ralph/progress.txt",
];

/// What is read in a folder that `notes.sources` names.
const TEXT_EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "mdc", "txt", "text", "rst", "org", "adoc"];

/// Names for daily notes: of a folder of them, or before the date in a file name.
const NOTE_NAMES: &[&str] = &[
    "daily", "dailies", "day", "days", "archive", "archives", "archived", "old", "note", "notes", "journal",
    "diary", "log", "logs", "memory", "monthly", "日记", "日志", "归档",
];

/// Where lesson files go that no longer hold. An archive of daily notes is still read.
const ARCHIVE_NAMES: &[&str] = &["archive", "archives", "archived", "superseded", "obsolete"];

/// Folders that other tools fill with copies of notes.
const DERIVED_FOLDERS: &[&str] = &["dreaming", "dreams", "imports", "backup", "backups"];

/// Words in the name of a file that repeats notes or shows how to write them.
const DERIVED_NAMES: &[&str] = &[
    "template", "example", "sample", "readme", "summary", "digest", "recap", "weekly", "draft", "backup",
    "dreams",
];

impl Settings {
    /// What to do with the file at `path`, which is relative to the workspace.
    pub fn place(&self, path: &str) -> Place {
        let lower = path.to_lowercase();
        let stem = lower.strip_suffix(".md").or(lower.strip_suffix(".markdown"));
        let is_text =
            || lower.rsplit_once('.').is_some_and(|(_, extension)| TEXT_EXTENSIONS.contains(&extension));
        let globs = self.globs();
        let place = match stem.and_then(|stem| known_source(stem).or_else(|| in_note_folder(stem, self))) {
            Some(place @ Place::Read(Layout::Memory | Layout::Solution)) => place,
            Some(Place::Read(Layout::Daily)) if dates::in_path(path).is_some() => Place::Read(Layout::Daily),
            _ if globs.sources.is_match(path) => Place::Read(Layout::Collection),
            _ if globs.in_sources.is_match(path) && is_text() => Place::Read(Layout::Collection),
            _ if globs.in_sources.is_match(path) => Place::PassedOver(Reason::OtherFormat),
            None if doubtful_source(path).is_some() && is_text() => Place::PassedOver(Reason::Doubtful),
            place => place.unwrap_or(Place::Elsewhere),
        };
        if place != Place::Elsewhere && globs.exclude.is_match(path) {
            return Place::PassedOver(Reason::Excluded);
        }
        place
    }

    /// Whether lessons are read from the file at `path`.
    pub fn is_note(&self, path: &str) -> bool {
        matches!(self.place(path), Place::Read(_))
    }

    /// Whether the file at `path` is a lesson file whose name gives no day.
    pub fn is_dated_by_entry(&self, path: &str) -> bool {
        matches!(self.place(path), Place::Read(Layout::Collection | Layout::Memory | Layout::Solution))
            && dates::in_path(path).is_none()
    }

    /// Whether the folder at `path` could hold a file that is read or reported.
    pub fn looks_in(&self, path: &str) -> bool {
        let folder = path.to_lowercase();
        let name = folder.rsplit('/').next().unwrap_or_default();
        let leads_to = |root: &str| below(&root.to_lowercase(), &folder).is_some();
        let lies_in = |root: &str| below(&folder, &root.to_lowercase()).is_some();
        let known =
            || KNOWN_FILES.iter().chain(KNOWN_FOLDERS).map(|(path, _)| *path).chain(DOUBTFUL.iter().copied());
        let sources = || self.sources.iter().map(|pattern| fixed_part(plain_path(pattern)));
        let roots = || self.note_folders().chain(known()).chain(sources());
        let is_foreign = name.starts_with('.') || name == "node_modules";
        LESSON_FOLDERS.contains(&&*folder)
            || name != ".git" && (roots().any(leads_to) || !is_foreign && roots().any(lies_in))
    }
}

/// The file or folder of `DOUBTFUL` that `path` is or lies in, as `path` spells it.
pub(super) fn doubtful_source(path: &str) -> Option<&str> {
    let lower = path.to_ascii_lowercase();
    DOUBTFUL.iter().find(|source| below(&lower, source).is_some()).map(|source| &path[..source.len()])
}

/// A warning for each of `notes.sources` that matches none of `paths`.
pub fn missing_sources(paths: &[&str], settings: &Settings) -> Vec<Warning> {
    let warning = |source| {
        Warning::new(
            crate::config::PATH,
            None,
            format!("notes.sources names `{source}`, which matches no file"),
        )
    };
    settings.sources_without(paths).map(warning).collect()
}

/// The folders of a glob before its first wildcard.
fn fixed_part(pattern: &str) -> &str {
    match pattern.find(['*', '?', '[', '{']) {
        Some(wildcard) => pattern[..wildcard].rsplit_once('/').map_or("", |(folders, _)| folders),
        None => pattern,
    }
}

/// The rest of `path`, if it is `folder` or lies in it.
fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

fn known_source(stem: &str) -> Option<Place> {
    let (folder, name) = stem.rsplit_once('/').unwrap_or(("", stem));
    if LESSON_FOLDERS.contains(&folder) && LESSON_NAMES.contains(&&*name.replace(['_', ' '], "-")) {
        return Some(Place::Read(Layout::Collection));
    }
    let in_folder = || KNOWN_FOLDERS.iter().find(|(known, _)| below(folder, known).is_some());
    let (_, layout) = KNOWN_FILES.iter().find(|(known, _)| *known == stem).or_else(in_folder)?;
    if name_words(folder).any(|word| ARCHIVE_NAMES.contains(&word)) {
        return Some(Place::PassedOver(Reason::Withdrawn));
    }
    (!matches!(name.trim_start_matches('_'), "readme" | "index" | "template")).then_some(Place::Read(*layout))
}

fn in_note_folder(stem: &str, settings: &Settings) -> Option<Place> {
    let rest = settings
        .note_folders()
        .filter_map(|folder| below(stem, &folder.to_lowercase()))
        .filter(|rest| !rest.is_empty())
        .min_by_key(|rest| rest.len())?;
    let (folders, name) = rest.rsplit_once('/').unwrap_or(("", rest));
    let mut folders = folders.split('/').filter(|folder| !folder.is_empty());
    let before_date = &name[..dates::find(name).map_or(name.len(), |(range, _)| range.start)];
    let mut prefix = name_words(before_date);
    Some(if folders.clone().any(|folder| folder.starts_with('.') || DERIVED_FOLDERS.contains(&folder)) {
        Place::PassedOver(Reason::Derived)
    } else if prefix.clone().any(|word| DERIVED_NAMES.contains(&word)) {
        Place::PassedOver(if before_date == name { Reason::Undated } else { Reason::Derived })
    } else if rest.starts_with("lessons") || LESSON_NAMES.contains(&rest) {
        Place::Read(Layout::Collection)
    } else if !folders.all(holds_notes) {
        Place::PassedOver(Reason::OtherFolder)
    } else if before_date == name || prefix.all(|word| NOTE_NAMES.contains(&word)) {
        Place::Read(Layout::Daily)
    } else {
        Place::Read(Layout::Report)
    })
}

/// `daily`, `2026`, `2026-04`, `2026-W14`, `04-april` and the like.
fn holds_notes(folder: &str) -> bool {
    name_words(folder).all(|word| NOTE_NAMES.contains(&word) || dates::is_calendar_word(word))
}

fn name_words(name: &str) -> impl Iterator<Item = &str> + Clone {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}
