//! What went wrong, and what to do about it.

use std::fmt::{self, Display};

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal or a fault, in words for the person or agent that ran the command.
#[derive(Clone, Debug, Serialize)]
pub struct Error {
    pub message: String,
    /// Ways out, each naming a command where there is one.
    pub hints: Vec<String>,
    /// The command line itself is wrong, which has an exit code of its own.
    #[serde(skip)]
    pub is_usage: bool,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hints: Vec::new(), is_usage: false }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self { is_usage: true, ..Self::new(message) }
    }

    /// A fault at a line of a file.
    pub fn at(path: &str, line: usize, cause: impl Display) -> Self {
        Self::new(format!("{path}:{line}: {cause}"))
    }

    /// A failure to `verb` a file.
    pub fn io(verb: &str, path: impl Display, cause: std::io::Error) -> Self {
        use std::io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let error = Self::new(format!("cannot {verb} {path}: {cause}"));
        match cause.kind() {
            StorageFull | QuotaExceeded => error.hint("free some disk space, then run the command again"),
            PermissionDenied | ReadOnlyFilesystem => {
                error.hint(format!("run the command again where it is allowed to {verb} that path"))
            }
            _ => error,
        }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// The message and its hints as one line, for where it is only a warning.
    pub fn in_one_line(&self) -> String {
        std::iter::once(&self.message).chain(&self.hints).cloned().collect::<Vec<_>>().join("; ")
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
