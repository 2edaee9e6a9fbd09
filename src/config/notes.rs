//! The `notes:` section of the configuration.

use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

/// Where notes are, and which words mark a lesson in them.
#[derive(Clone, Debug, PartialEq, Deserialize)]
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
    globs: Compiled,
}

/// It follows from the other fields, so it never makes two settings differ.
#[derive(Clone, Debug, Default)]
struct Compiled(OnceLock<Globs>);

impl PartialEq for Compiled {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug)]
pub struct Globs {
    /// The files that `sources` names.
    pub sources: GlobSet,
    /// The files in the folders that it names.
    pub in_sources: GlobSet,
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
            globs: Compiled::default(),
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
                    glob(plain_path(value))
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

    /// The path of the note called `name`.
    pub fn note_path(&self, name: &str) -> String {
        match plain_path(&self.dir) {
            "" => format!("{name}.md"),
            dir => format!("{dir}/{name}.md"),
        }
    }

    pub fn note_folders(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.dir).chain(&self.folders).map(|folder| plain_path(folder))
    }

    pub fn globs(&self) -> &Globs {
        self.globs.0.get_or_init(|| Globs {
            sources: glob_set(&self.sources, &[ITSELF]),
            in_sources: glob_set(&self.sources, &[INSIDE]),
            exclude: glob_set(&self.exclude, &[ITSELF, INSIDE]),
        })
    }

    /// The entries of `sources` that match none of `paths`.
    pub fn sources_without<'a>(&'a self, paths: &'a [&str]) -> impl Iterator<Item = &'a String> {
        self.sources.iter().filter(|source| {
            let globs = glob_set(std::slice::from_ref(source), &[ITSELF, INSIDE]);
            !paths.iter().any(|path| globs.is_match(path))
        })
    }
}

/// A configured path without `./` and a closing `/`. The workspace itself is the empty path.
pub fn plain_path(path: &str) -> &str {
    match path.trim().trim_start_matches("./").trim_end_matches('/') {
        "." => "",
        path => path,
    }
}

fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(pattern).literal_separator(true).case_insensitive(true).build()
}

/// What follows a pattern to match the path that it names, and all that lies in it.
const ITSELF: &str = "";
const INSIDE: &str = "/**";

/// Each pattern with each of `endings`. `validate` reports bad patterns.
fn glob_set(patterns: &[String], endings: &[&str]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        for glob in endings.iter().flat_map(|ending| glob(&[plain_path(pattern), ending].concat())) {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}
