//! The `notes:` section of the configuration.

use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use super::place::{self, Place};
use super::words::Words;

/// Where notes are, and which words mark a lesson in them.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The folder of daily notes, in which `note` writes.
    pub dir: String,
    /// Write one note per run (`YYYY-MM-DD-<run>.md`), so that branches do not conflict.
    pub per_run: bool,
    /// More folders of daily notes.
    pub folders: Vec<String>,
    /// More files that hold nothing but lessons, as globs.
    pub sources: Vec<String>,
    /// Files and folders that are never read, as globs.
    pub exclude: Vec<String>,
    /// More words that make a heading a list of lessons.
    pub headings: Vec<String>,
    /// More words that announce a lesson when a colon follows them.
    pub labels: Vec<String>,
    /// More phrases that are never a lesson, when an item starts with one.
    pub filler: Vec<String>,
    #[serde(skip)]
    globs: OnceLock<Globs>,
    #[serde(skip)]
    words: OnceLock<Words>,
}

#[derive(Clone, Debug)]
pub(super) struct Globs {
    pub sources: GlobSet,
    pub exclude: GlobSet,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dir: "memory".to_owned(),
            per_run: false,
            folders: Vec::new(),
            sources: Vec::new(),
            exclude: Vec::new(),
            headings: Vec::new(),
            labels: Vec::new(),
            filler: Vec::new(),
            globs: OnceLock::new(),
            words: OnceLock::new(),
        }
    }
}

impl Settings {
    /// Names the first key whose value cannot be used.
    pub fn validate(&self) -> Result<(), String> {
        let lists = [
            ("dir", std::slice::from_ref(&self.dir)),
            ("folders", &self.folders),
            ("sources", &self.sources),
            ("exclude", &self.exclude),
            ("headings", &self.headings),
            ("labels", &self.labels),
            ("filler", &self.filler),
        ];
        for (key, values) in lists {
            for value in values {
                if value.trim().is_empty() {
                    return Err(format!("notes.{key} has an empty value; fill it in or remove it"));
                }
                if matches!(key, "sources" | "exclude") {
                    glob(value)
                        .map_err(|error| format!("notes.{key}: `{value}` is not a glob: {}", error.kind()))?;
                }
            }
        }
        Ok(())
    }

    /// Every configured path and glob that is read from.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.dir).chain(&self.folders).chain(&self.sources).map(String::as_str)
    }

    /// Whether the file at `path`, relative to the workspace, is one that lessons are read from.
    pub fn is_note(&self, path: &str) -> bool {
        matches!(self.place(path), Place::Read(_))
    }

    /// What to do with the file at `path`.
    pub fn place(&self, path: &str) -> Place {
        place::of_file(path, self)
    }

    /// Whether the folder at `path` could hold a file that is read or reported.
    pub fn looks_in(&self, path: &str) -> bool {
        place::looks_in(path, self)
    }

    /// The path of the note called `name`.
    pub fn note_path(&self, name: &str) -> String {
        match tidy(&self.dir) {
            "" => format!("{name}.md"),
            dir => format!("{dir}/{name}.md"),
        }
    }

    pub(super) fn note_folders(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.dir).chain(&self.folders).map(|folder| tidy(folder))
    }

    pub(super) fn globs(&self) -> &Globs {
        self.globs
            .get_or_init(|| Globs { sources: glob_set(&self.sources), exclude: glob_set(&self.exclude) })
    }

    /// Indexes the word lists now, so that this can overlap with other work.
    pub fn prepare(&self) {
        self.words().skimmer();
    }

    pub(super) fn words(&self) -> &Words {
        self.words.get_or_init(|| Words::new(self))
    }
}

/// A configured path without `./` and a closing `/`. The workspace itself is the empty path.
pub(super) fn tidy(path: &str) -> &str {
    match path.trim().trim_start_matches("./").trim_end_matches('/') {
        "." => "",
        path => path,
    }
}

fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(tidy(pattern)).literal_separator(true).case_insensitive(true).build()
}

/// A pattern that names a folder also matches what is in it. `validate` reports bad patterns.
fn glob_set(patterns: &[String]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        for glob in [glob(pattern), glob(&format!("{}/**", tidy(pattern)))].into_iter().flatten() {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}
