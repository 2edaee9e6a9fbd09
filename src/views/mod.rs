//! Records as files: their own, the queue, and the blocks in rule files. Nothing here does I/O.

pub mod block;
pub mod diff;
mod document;
pub mod message;
pub mod plan;
pub mod queue;
pub mod record_file;
mod record_front;
#[cfg(test)]
mod round_trips;
pub mod route;
mod section;
pub mod size;
pub mod teach;
pub mod templates;

pub use document::{Document, decode, lines_at};

use crate::error::Error;

/// Why a file cannot be read as what it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// 1-based.
    pub line: usize,
    pub message: String,
    pub kind: FlawKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlawKind {
    Malformed,
    /// It holds the markers of an unsettled merge.
    Conflict,
    /// A later version of `lessons` wrote it.
    Newer,
    /// It lies where one of our files belongs, but is something else.
    Foreign,
}

impl Flaw {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), kind: FlawKind::Malformed }
    }

    pub fn of_kind(self, kind: FlawKind) -> Self {
        Self { kind, ..self }
    }

    /// A YAML error in text that begins after `lines_above` lines of its file.
    pub fn yaml(error: &serde_yaml::Error, lines_above: usize) -> Self {
        let message = error.to_string();
        // The parser's own line numbers do not count the lines above.
        let cause = message.split(" at line ").next().unwrap_or_default();
        Self::new(lines_above + error.location().map_or(1, |place| place.line()), cause)
    }

    /// The refusal of a file whose `format` this version does not know.
    pub fn newer(line: usize, format: u64) -> Self {
        let known = crate::lesson::FORMAT;
        Self::new(
            line,
            format!("it has format {format}, and this version of lessons reads up to format {known}"),
        )
        .of_kind(FlawKind::Newer)
    }

    /// What mends it.
    pub fn remedy(&self) -> &'static str {
        match self.kind {
            FlawKind::Malformed => "mend that line",
            FlawKind::Conflict => "run `lessons sync` to settle the conflict",
            FlawKind::Newer => "upgrade lessons; the file is left as it is",
            FlawKind::Foreign => "move the file elsewhere; it is left as it is",
        }
    }

    pub fn in_file(&self, path: &str) -> Error {
        Error::at(path, self.line, &self.message).hint(self.remedy())
    }
}

/// The flaw of a text that holds Git's conflict markers. `first_line` is the text's line in its file.
fn conflict_in(text: &str, first_line: usize) -> Result<(), Flaw> {
    match text.lines().position(|line| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")) {
        Some(index) => {
            Err(Flaw::new(first_line + index, "a merge left conflict markers here")
                .of_kind(FlawKind::Conflict))
        }
        None => Ok(()),
    }
}
