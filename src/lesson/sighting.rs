//! One lesson in one note.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Day, Id, Severity, Tag};

/// One lesson in one note.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    /// `Id::of(&text)`.
    pub id: Id,
    /// Plain text with code spans: no tag, severity, citation or token.
    pub text: String,
    /// `None` when the note has no date that reads only one way.
    pub day: Option<Day>,
    /// Relative to the workspace, with `/`.
    pub path: Arc<str>,
    /// 1-based, where the item starts.
    pub line: usize,
    pub tag: Tag,
    /// Untagged, but written after a "Rule:" label.
    pub labelled_rule: bool,
    pub severity: Option<Severity>,
    /// The id, or start of one, in `(same as L-…)`.
    pub cites: Option<String>,
    /// The ids under which an earlier release read this passage. A decision on one of them holds for it.
    pub former_ids: Vec<Id>,
}

impl Sighting {
    /// An untagged lesson with no marks.
    pub fn new(text: String, day: Option<Day>, path: Arc<str>, line: usize) -> Self {
        Self {
            id: Id::of(&text),
            text,
            day,
            path,
            line,
            tag: Tag::Untagged,
            labelled_rule: false,
            severity: None,
            cites: None,
            former_ids: Vec::new(),
        }
    }
}

/// Something that was read, but perhaps not as its writer meant it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    pub path: String,
    pub line: Option<usize>,
    pub message: String,
}

impl Warning {
    pub fn new(path: &str, line: Option<usize>, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line, message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.path, self.message),
            None => write!(f, "{}: {}", self.path, self.message),
        }
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
