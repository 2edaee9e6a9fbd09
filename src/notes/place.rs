//! Decides from a file's path whether it is read, and as what.

use super::settings::tidy;
use super::{Reason, Settings, dates};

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
    /// The entries of `.learnings/`.
    Log,
    /// One solved problem, in `docs/solutions/`.
    Solution,
}

/// The folders of other tools that are read in place.
const KNOWN_FOLDERS: &[&str] = &[".learnings", "tasks", "docs/solutions"];

/// Names for daily notes: of a folder of them, or before the date in a file name.
const NOTE_NAMES: &[&str] = &[
    "daily", "dailies", "day", "days", "archive", "archives", "archived", "old", "note", "notes", "journal",
    "diary", "log", "logs", "memory", "monthly", "日记", "日志", "归档",
];

/// Folders that other tools fill with copies of notes.
const DERIVED_FOLDERS: &[&str] = &["dreaming", "dreams", "imports", "backup", "backups"];

/// Words in the name of a file that repeats notes or shows how to write them.
const DERIVED_NAMES: &[&str] = &[
    "template", "example", "sample", "readme", "summary", "digest", "recap", "weekly", "draft", "backup",
    "dreams",
];

pub(super) fn of_file(path: &str, settings: &Settings) -> Place {
    let lower = path.to_lowercase();
    let stem = lower.strip_suffix(".md").or(lower.strip_suffix(".markdown"));
    let globs = settings.globs();
    let in_notes = stem.and_then(|stem| in_note_folder(stem, settings));
    let place = match stem.and_then(known_source).or(in_notes) {
        Some(Place::Read(layout @ (Layout::Log | Layout::Solution))) => Place::Read(layout),
        Some(Place::Read(Layout::Daily)) if dates::in_path(path).is_some() => Place::Read(Layout::Daily),
        _ if (stem.is_some() || lower.ends_with(".txt")) && globs.sources.is_match(path) => {
            Place::Read(Layout::Collection)
        }
        place => place.unwrap_or(Place::Elsewhere),
    };
    if place != Place::Elsewhere && globs.exclude.is_match(path) {
        return Place::PassedOver(Reason::Excluded);
    }
    place
}

pub(super) fn looks_in(folder: &str, settings: &Settings) -> bool {
    let folder = folder.to_lowercase();
    let name = folder.rsplit('/').next().unwrap_or_default();
    let leads_to = |root: &str| below(&root.to_lowercase(), &folder).is_some();
    let lies_in = |root: &str| below(&folder, &root.to_lowercase()).is_some();
    let sources = || settings.sources.iter().map(|pattern| fixed_part(tidy(pattern)));
    let roots = || settings.note_folders().chain(KNOWN_FOLDERS.iter().copied()).chain(sources());
    let is_foreign = name.starts_with('.') || name == "node_modules";
    name != ".git" && (roots().any(leads_to) || !is_foreign && roots().any(lies_in))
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
    let layout = match stem {
        ".learnings/learnings" | ".learnings/errors" => Layout::Log,
        "tasks/lessons" => Layout::Collection,
        _ => match below(stem, "docs/solutions")?.rsplit('/').next()? {
            "" | "readme" | "index" | "template" | "_template" => return None,
            _ => Layout::Solution,
        },
    };
    Some(Place::Read(layout))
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
    } else if rest.starts_with("lessons") {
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
