//! Sections that could leave a rule file for a guide, which the agent opens only when it needs it.

use std::cmp::Reverse;

use serde::Serialize;

use super::Line;
use crate::agents::loading::imports_in;
use crate::formats::handwritten::{self, Section};
use crate::lesson::Id;
use crate::rules::File;
use crate::rules::words::{List, Scan};
use crate::text::Document;

/// Where guides go. It is not under `docs/`, which is often published, nor hidden, where searches do not look.
pub const FOLDER: &str = "agent-docs";

const POINTER_START: &str = "When a task touches this topic, first read `";

/// A shorter section would save little more than its pointer costs.
const FEWEST_CHARACTERS: usize = 400;

/// The most words of a heading that go into the name of its guide.
const NAME_WORDS: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Movable {
    /// Names it for `--move`, wherever its lines are.
    pub key: String,
    pub path: String,
    pub line: usize,
    pub title: String,
    pub characters: usize,
    /// How many of its passages are instructions.
    pub rules: usize,
    /// Its heading says that it holds for every task, as "Critical rules" does.
    pub is_binding: bool,
    #[serde(skip)]
    pub section: Section,
}

impl Movable {
    pub fn holds(&self, other: &Self) -> bool {
        self.path == other.path && self.section.holds(&other.section)
    }

    /// The words of its heading, for the name of a file.
    pub fn slug(&self) -> String {
        let title = self.title.replace(['\'', '’'], "");
        let words =
            title.split(|c: char| !c.is_alphanumeric()).filter(|word| word.contains(char::is_alphabetic));
        let slug: String = words.take(NAME_WORDS).collect::<Vec<_>>().join("-").chars().take(60).collect();
        if slug.is_empty() { "guide".to_owned() } else { slug.to_lowercase() }
    }
}

/// The sections of `files` that could move, the longest first. One that holds a guarded rule stays,
/// since that rule must always hold. So does one that imports a rule file, which would no longer be loaded.
pub fn movable(files: &[(&File, Vec<u8>)], lines: &[Line<'_>]) -> Vec<Movable> {
    let mut found = Vec::new();
    for (file, content) in files {
        let document = Document::new(content);
        if document.recoded || handwritten::require_not_generated(&document).is_err() {
            continue;
        }
        let own: Vec<_> =
            lines.iter().filter(|line| line.file.is_some_and(|it| it.path == file.path)).collect();
        for section in handwritten::sections(&document) {
            let inside = || own.iter().filter(|line| section.lines.contains(&line.line));
            let imports_rules =
                || imports_in(section.text(&document)).iter().any(|name| name.to_lowercase().contains(".md"));
            if section.characters >= FEWEST_CHARACTERS
                && !imports_rules()
                && !inside().any(|line| line.record.is_some_and(|it| it.is_enforced()))
            {
                found.push(Movable {
                    key: Id::of_key(&format!("section {} {}", file.path, section.digest)).digits().to_owned(),
                    path: file.path.clone(),
                    line: section.lines.start,
                    title: section.title.clone(),
                    characters: section.characters,
                    rules: inside().filter(|line| line.is_instruction()).count(),
                    is_binding: Scan::of(&section.title).has(List::Binding),
                    section,
                });
            }
        }
    }
    found.sort_by_key(|it| Reverse(it.characters));
    found
}

/// What stays under the heading. The path is from the root, which is where an agent works.
pub fn pointer(guide: &str) -> String {
    format!("{POINTER_START}{guide}`.")
}

/// The guides that the text of a rule file points to.
pub fn pointed_to(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.trim().strip_prefix(POINTER_START)?.strip_suffix("`."))
}

/// The way from the folder of the file `from` to that of the file `to`, to put before a relative link.
pub fn way_back(from: &str, to: &str) -> String {
    "../".repeat(from.matches('/').count()) + &to[..to.rfind('/').map_or(0, |at| at + 1)]
}
