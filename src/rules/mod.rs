//! The rules that people already have: every file that an agent loads, and what they wrote in it.

pub mod follow;
mod loading;
pub mod words;

pub use loading::{Loaded, Loading, is_rule_file_name, load};

use crate::agents::Agent;
use crate::formats::handwritten::{Form, Passage, Place};
use crate::formats::scope::Scope;
use crate::lesson::{Id, Warning};
use crate::matching::Matcher;

/// The rule files of one version of the workspace.
#[derive(Default)]
pub struct Rules {
    /// Those for every task first.
    pub files: Vec<File>,
    /// The agents that show signs of use here. Where none does, every agent that would load a file.
    pub agents: Vec<Agent>,
    pub warnings: Vec<Warning>,
}

pub struct File {
    /// With no symlink in it. One outside the workspace is as its import spells it.
    pub path: String,
    /// `None` if it lies outside the workspace, or cannot be read.
    pub characters: Option<usize>,
    pub loaded: Vec<Loaded>,
    /// Empty for a file that is measured and never quoted.
    pub written: Vec<Written>,
    /// Whether its passages are those that HEAD holds.
    pub is_as_committed: bool,
}

/// One passage in a person's own words.
#[derive(Clone, Debug)]
pub struct Written {
    pub path: String,
    pub passage: Passage,
    /// How many passages with the same words stand above it in its file.
    pub copy: usize,
    /// It says what to do. Otherwise it describes the project.
    pub is_instruction: bool,
    /// Only then does it count as approved.
    pub is_committed: bool,
    /// The record whose line this is, also when that still has an older wording.
    pub record: Option<Id>,
}

impl Written {
    /// The id by which commands know it.
    pub fn id(&self) -> Id {
        self.record.unwrap_or(self.passage.id)
    }

    fn sentences(&self) -> impl Iterator<Item = &str> {
        self.passage.text.split(". ")
    }

    pub fn place(&self) -> Place {
        Place { id: self.passage.id, copy: self.copy }
    }
}

impl File {
    fn quotable(&self) -> impl Iterator<Item = &Written> + Clone {
        self.written.iter().filter(|it| it.passage.form != Form::Command)
    }

    /// When `agent` loads it, if ever.
    pub fn scope_for(&self, agent: Agent) -> Option<&Scope> {
        self.loaded.iter().find(|loaded| loaded.agent == agent).map(|loaded| &loaded.scope)
    }

    /// Whether any agent loads it for every task.
    pub fn is_always_loaded(&self) -> bool {
        self.loaded.iter().any(|loaded| loaded.scope == Scope::Always)
    }
}

impl Rules {
    /// Every bullet, sentence and table row that may be quoted.
    pub fn written(&self) -> impl Iterator<Item = &Written> + Clone {
        self.files.iter().flat_map(File::quotable)
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.iter().find(|file| file.path == path)
    }

    /// A committed rule that every task loads, and that has `text` as one of its several sentences.
    pub fn line_with_sentence(&self, text: &str) -> Option<&Written> {
        let id = Id::of(text);
        let has_it = |it: &&Written| it.is_committed && it.sentences().any(|part| Id::of(part) == id);
        self.always_loaded()
            .filter(has_it)
            .min_by_key(|it| it.passage.text.len())
            .filter(|it| it.passage.id != id)
    }

    fn always_loaded(&self) -> impl Iterator<Item = &Written> {
        self.files.iter().filter(|file| file.is_always_loaded()).flat_map(File::quotable)
    }

    /// Another passage that every task loads, and that says `text` too, whole or in one of its sentences.
    pub fn line_like(&self, text: &str, matcher: &Matcher) -> Option<&Written> {
        let wanted = matcher.profile(text);
        let says_it = |it: &&Written| {
            let mut parts = it.sentences().chain([&*it.passage.text]);
            it.passage.id != wanted.id()
                && parts.any(|part| matcher.compare(&wanted, &matcher.profile(part)).is_repeat())
        };
        self.always_loaded().find(says_it)
    }

    /// The line of a record.
    pub fn line_of(&self, record: Id) -> Option<&Written> {
        self.written().find(|written| written.record == Some(record))
    }
}

/// Where `path` leads from the folder of `file`. Outside the workspace, it begins with `/`, `~` or `../`.
pub fn beside(file: &str, path: &str) -> String {
    if path.starts_with(['/', '~']) {
        return path.to_owned();
    }
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}
