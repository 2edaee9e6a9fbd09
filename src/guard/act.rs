//! A tool call, in terms that hold for every client, and what it would run and change.

use super::patch;
use super::shell::{self, Command};
use crate::text::decode;

/// How many words of one call are tried as paths that it reads.
const MOST_MENTIONS: usize = 50;

/// One thing that a tool is about to do. Paths are as the client gave them: absolute, or relative
/// to the agent's folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// `dir` is the folder that the tool was told to run in, if any.
    Shell {
        line: String,
        dir: Option<String>,
    },
    /// `text` is the file's whole new content.
    Write {
        path: String,
        text: String,
    },
    Edit {
        path: String,
        old: String,
        new: String,
    },
    /// The input of an `apply_patch` tool.
    Patch(String),
    /// It is never denied, but brings the lessons for that path.
    Read {
        path: String,
    },
}

/// What must be known of the disk to tell what an act does. Paths are as in `Act`.
pub trait Files {
    /// The path from the workspace's root, or `None` if it lies outside.
    fn locate(&self, path: &str) -> Option<String>;

    fn exists(&self, path: &str) -> bool;

    fn is_dir(&self, path: &str) -> bool;

    /// A file's bytes. One that is missing or cannot be read has none.
    fn content(&self, path: &str) -> Vec<u8>;
}

/// A file that is written, edited or deleted, with as much of its text as is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileChange {
    pub path: String,
    /// The text that `new` replaces.
    pub old: String,
    pub new: String,
}

impl FileChange {
    /// A change of which only the place is known.
    pub fn at(path: &str) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    /// `text` in place of all that the file holds.
    pub(super) fn overwriting(path: &str, text: &str, files: &dyn Files) -> Self {
        let old = if text.is_empty() { String::new() } else { decode(&files.content(path)).into_owned() };
        Self { path: path.to_owned(), old, new: text.to_owned() }
    }
}

/// All that some acts would do. Paths are from the workspace's root, and those outside are left out.
#[derive(Debug, Default)]
pub struct Effects {
    pub(super) commands: Vec<Command>,
    pub changes: Vec<FileChange>,
    reads: Vec<String>,
}

impl Effects {
    pub fn of(acts: &[Act], files: &dyn Files) -> Self {
        let (mut commands, mut changes, mut reads) = (Vec::new(), Vec::new(), Vec::new());
        for act in acts {
            match act {
                Act::Shell { line, dir } => commands.extend(shell::commands(line, dir.as_deref())),
                Act::Write { path, text } => changes.push(FileChange::overwriting(path, text, files)),
                Act::Edit { path, old, new } => {
                    changes.push(FileChange { path: path.clone(), old: old.clone(), new: new.clone() });
                }
                Act::Patch(text) => changes.extend(patch::changes(text)),
                Act::Read { path } => reads.push(path.clone()),
            }
        }
        changes.extend(commands.iter().flat_map(|command| shell::changes(command, files)));
        let mentions = commands.iter().flat_map(Command::mentions).take(MOST_MENTIONS);
        reads.extend(mentions.filter(|path| files.exists(path)));

        let locate = |change: FileChange| Some(FileChange { path: files.locate(&change.path)?, ..change });
        Self {
            commands,
            changes: changes.into_iter().filter_map(locate).collect(),
            reads: reads.iter().filter_map(|path| files.locate(path)).collect(),
        }
    }

    /// The paths that are read or changed, each once. The root itself is no path.
    pub fn touched(&self) -> Vec<String> {
        let all = self.changes.iter().map(|change| &change.path).chain(&self.reads);
        let mut paths: Vec<_> = all.filter(|path| !path.is_empty()).cloned().collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}
