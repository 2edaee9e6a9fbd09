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
    /// The file is sound, and an edit of ours could lose something. The message says what to do.
    Unsafe,
    Malformed,
    /// It holds the markers of an unsettled merge.
    Conflict,
    /// A later version of `lessons` wrote it.
    Newer,
    /// It lies where one of our files belongs, but is something else.
    Foreign,
    /// The last commit has it, and the work tree does not.
    Missing,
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
    pub fn newer(line: usize, format: u64, known: u32) -> Self {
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
            FlawKind::Unsafe => "nothing was changed",
            FlawKind::Conflict => "run `lessons sync` to settle the conflict",
            FlawKind::Newer => "upgrade lessons; the file is left as it is",
            FlawKind::Foreign => "move the file elsewhere; it is left as it is",
            FlawKind::Missing => {
                "bring it back with `git restore`, or in a sparse checkout `git sparse-checkout add .lessons`; \
                 if you deleted it on purpose, run `lessons sync`"
            }
        }
    }

    pub fn in_file(&self, path: &str) -> Error {
        Error::at(path, self.line, &self.message).hint(self.remedy())
    }
}
