//! What each client loads, sends and accepts: one file a client. Nothing here does I/O.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
pub mod loading;
mod openclaw;
mod opencode;
pub mod payload;
pub mod prompt;
pub mod tools;

use serde_json::Value;

use self::payload::{Moment, Reply};
use crate::files::Source;
use crate::formats::scope::Format;
use crate::lesson::vocabulary;

const SKILL: &str = include_str!("../../templates/skill.md");

/// The commands that an agent may run without asking. `link` and `propose` are not among them,
/// because with `--by` they make a person's decision.
pub const OWN_COMMANDS: [&str; 6] = ["note", "find", "inject", "vote", "dead-end", "reflect"];

vocabulary! {
    /// An agent whose contracts are known.
    Agent {
        Claude = "claude",
        Codex = "codex",
        Gemini = "gemini",
        Copilot = "copilot",
        OpenCode = "opencode",
        Cursor = "cursor",
        OpenClaw = "openclaw",
    }
}

/// All that we rely on in one client.
pub struct Client {
    pub name: &'static str,
    /// Variables that only its shell has.
    pub marks: &'static [&'static str],
    /// The variable of its shell that holds the session which its hooks are given.
    pub run_variable: Option<&'static str>,
    /// Paths that a workspace has only if this client is used there.
    pub traces: &'static [&'static str],
    /// The files at the root that it reads by itself, whether they exist or not.
    pub instructions: fn(&dyn Source) -> Vec<String>,
    /// The names of the rule files that it reads in subfolders.
    pub nested: &'static [&'static str],
    /// Whether a line `@path` in its instructions brings that file in.
    pub follows_imports: bool,
    pub scoped_rules: Option<Format>,
    /// `None` if a script of ours, among its `files`, takes their place.
    pub hooks: Option<Hooks>,
    /// The files that are wholly ours, each with its template. The skill comes first.
    pub files: &'static [(&'static str, &'static str)],
    /// The folder of the user's own settings below their home, and the variable that moves it.
    pub user_folder: (&'static str, Option<&'static str>),
    /// The events that it sends to a hook, and what each means.
    pub events: &'static [(&'static str, Moment)],
    /// The event at which it takes context for a tool call, if it does.
    pub tool_context: Option<Moment>,
    /// A reply to the event of this name, in its own shape.
    pub reply: fn(&str, Moment, &Reply) -> Value,
    /// How many bytes a hook may add to its context, with a margin.
    pub context_bytes: usize,
    /// How many bytes it shows of a command's output, with a margin.
    pub output_bytes: usize,
    pub reader: Option<Reader>,
    /// What the user must do after `install`.
    pub next_steps: &'static [&'static str],
}

/// The settings in which a client is told to run `lessons hook`.
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    pub file: &'static str,
    /// One that only this clone has, and that must repeat them.
    pub local_file: Option<&'static str>,
    pub layout: Layout,
    pub events: &'static [&'static str],
    /// How many of its units of time make a second.
    pub units_in_a_second: usize,
    /// A list in the same file, by its keys, and the entries that allow `OWN_COMMANDS`.
    pub allowance: Option<Allowance>,
}

#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub keys: &'static [&'static str],
    pub entries: fn() -> Vec<String>,
    /// Whether the user's own settings need them too.
    pub is_for_user_too: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// An event lists groups, and a group lists commands.
    Groups,
    /// An event lists commands, and the file has a `version`.
    Flat,
    /// The same, and a command is given once for each kind of shell.
    Shells,
}

/// How a client is started to answer a sheet on stdin, with as little of its power as it allows.
pub struct Reader {
    pub args: &'static [&'static str],
    pub env: &'static [(&'static str, &'static str)],
    /// Files to put in the otherwise empty folder.
    pub files: &'static [(&'static str, &'static str)],
}

impl Agent {
    pub fn client(self) -> &'static Client {
        match self {
            Self::Claude => &claude::CLIENT,
            Self::Codex => &codex::CLIENT,
            Self::Gemini => &gemini::CLIENT,
            Self::Copilot => &copilot::CLIENT,
            Self::OpenCode => &opencode::CLIENT,
            Self::Cursor => &cursor::CLIENT,
            Self::OpenClaw => &openclaw::CLIENT,
        }
    }

    pub fn name(self) -> &'static str {
        self.client().name
    }

    pub fn instructions(self, source: &dyn Source) -> Vec<String> {
        (self.client().instructions)(source)
    }

    /// Whether it asks our hook before a tool call.
    pub fn can_deny(self) -> bool {
        self.client().events.iter().any(|(_, moment)| *moment == Moment::Tool)
    }
}

/// The agents that have left a trace in a workspace.
pub fn used(exists: &dyn Fn(&str) -> bool) -> Vec<Agent> {
    Agent::ALL.iter().copied().filter(|agent| agent.client().traces.iter().any(|path| exists(path))).collect()
}

/// Those of `names` that are files in `source`.
fn existing(source: &dyn Source, names: &[&str]) -> Vec<String> {
    let exists = |name: &&&str| source.read(name).is_ok_and(|file| file.is_some());
    names.iter().filter(exists).map(|name| (*name).to_owned()).collect()
}

/// `names`, or `otherwise` if there are none.
fn or_else(names: Vec<String>, otherwise: &str) -> Vec<String> {
    if names.is_empty() { vec![otherwise.to_owned()] } else { names }
}
