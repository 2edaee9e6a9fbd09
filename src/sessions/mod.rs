//! The clients' transcripts, cut down to what may hold a lesson. Nothing here does I/O.
//!
//! A [`Parser`] turns the lines of one client's format into [`Event`]s, which are the same for all
//! clients, and a [`Cutter`] turns those into [`Passage`]s.

mod claude;
mod codex;
mod copilot;
mod cut;
mod excerpt;
mod gemini;
mod json;
pub mod memory;
mod passage;

mod tools;

use std::path::{Component, Path, PathBuf};

use jiff::Timestamp;

use crate::lesson::{Day, vocabulary};

pub use cut::Cutter;
pub use passage::Passage;

vocabulary! {
    /// A client whose transcripts we read.
    Client { Claude = "claude", Codex = "codex", Gemini = "gemini", Copilot = "copilot" }
}

impl Client {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot CLI",
        }
    }

    /// Stands for a transcript on a sheet and in a finding. It names no path of this machine, and has
    /// no colon or space.
    pub fn session_place(self, id: &str) -> String {
        format!("{self}/session/{}", plain(id))
    }

    /// The same for a memory file, from its path below the client's memory folder.
    pub fn memory_place(self, path: &Path) -> String {
        let parts: Vec<_> = path.iter().map(|part| plain(&part.to_string_lossy())).collect();
        format!("{self}/memory/{}", parts.join("/"))
    }

    /// The client that such a place names.
    pub fn of_place(place: &str) -> Option<Self> {
        let (client, rest) = place.split_once('/')?;
        client.parse().ok().filter(|_| rest.starts_with("session/") || rest.starts_with("memory/"))
    }
}

/// Something that an agent did, or tried to do.
#[derive(Clone, Debug, PartialEq)]
pub struct PastAct {
    pub client: Client,
    pub day: Option<Day>,
    pub kind: PastKind,
}

/// Its text is as the agent wrote it, secrets included.
#[derive(Clone, Debug, PartialEq)]
pub enum PastKind {
    Command(String),
    /// `path` is relative to the workspace, with `/`.
    Edit {
        path: String,
        added: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A message in the person's role, with whatever the client added to it.
    Typed(String),
    Said(String),
    Ran {
        id: String,
        command: String,
    },
    /// The command that ran under `id` failed.
    Failed {
        id: String,
        output: String,
    },
    Edited {
        path: String,
        added: String,
    },
}

/// What one line of a transcript tells.
#[derive(Debug, Default)]
pub struct Line {
    pub at: Option<Timestamp>,
    /// The folder that the client ran in.
    pub folder: Option<String>,
    pub events: Vec<Event>,
}

/// One client's way to write a transcript.
trait Format {
    /// Whether a glance shows that the line holds nothing for us. Most of a transcript's bytes are in
    /// such lines, and parsing them would take most of the time. `false` is always safe.
    fn is_passed_over(&self, line: &[u8]) -> bool;

    /// `None` for a line of unknown shape.
    fn parse(&mut self, line: &[u8]) -> Option<Line>;
}

/// Reads the lines of one transcript, in order.
pub struct Parser(Box<dyn Format>);

impl Parser {
    pub fn of(client: Client) -> Self {
        Self(match client {
            Client::Claude => Box::new(claude::Claude),
            Client::Codex => Box::new(codex::Codex::default()),
            Client::Gemini => Box::new(gemini::Gemini::default()),
            Client::Copilot => Box::new(copilot::Copilot),
        })
    }

    /// `None` for a line of unknown shape.
    pub fn read(&mut self, line: &[u8]) -> Option<Line> {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
        if line.is_empty() || self.0.is_passed_over(line) {
            return Some(Line::default());
        }
        // Serde would also take a list for a struct.
        line.starts_with(b"{").then(|| self.0.parse(line))?
    }
}

/// Where a session ran.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The folder that the client was started in.
    pub folder: PathBuf,
    /// The workspace's root in that work tree: `folder`, or a folder above it.
    pub root: PathBuf,
}

impl Origin {
    /// A path of the transcript as the workspace names it. `None` if it leads outside.
    pub fn inside(&self, path: &str) -> Option<String> {
        let mut whole = PathBuf::new();
        for part in self.folder.join(path).components() {
            if part == Component::ParentDir {
                whole.pop();
            } else {
                whole.push(part);
            }
        }
        let parts: Vec<_> =
            whole.strip_prefix(&self.root).ok()?.iter().map(|p| p.to_string_lossy()).collect();
        Some(parts.join("/"))
    }

    pub fn act(&self, event: Event) -> Option<PastKind> {
        match event {
            Event::Ran { command, .. } => Some(PastKind::Command(command)),
            Event::Edited { path, added } => Some(PastKind::Edit { path: self.inside(&path)?, added }),
            Event::Typed(_) | Event::Said(_) | Event::Failed { .. } => None,
        }
    }
}

fn plain(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_")
}
