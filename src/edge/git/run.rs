//! Starting the `git` program.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::error::{Error, Result};

/// Inside a hook these name the caller's repository and its half-made index.
const INHERITED: [&str; 10] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// One call of `git`. Its output is always captured, so nothing reaches our own streams.
pub struct Git {
    command: Command,
    /// The subcommand, for messages.
    name: String,
    input: Option<Vec<u8>>,
}

impl Git {
    pub fn new(dir: &Path, args: &[&str]) -> Self {
        let mut command = Command::new("git");
        command.current_dir(dir).args(args).stdin(Stdio::null());
        for name in INHERITED {
            command.env_remove(name);
        }
        let name = args.iter().find(|arg| !arg.starts_with('-') && !arg.contains('=')).unwrap_or(&"");
        Self { command, name: (*name).to_owned(), input: None }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Works on this index file, and not on the repository's own.
    pub fn index(self, file: &Path) -> Self {
        self.env("GIT_INDEX_FILE", file)
    }

    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.command.stdin(Stdio::piped());
        self.input = Some(bytes.into());
        self
    }

    pub fn stdin(mut self, file: std::fs::File) -> Self {
        self.command.stdin(file);
        self
    }

    /// Runs it, whatever its exit status.
    pub fn output(mut self) -> Result<Output> {
        let cannot = |cause| {
            Error::new(format!("cannot run git: {cause}")).hint("install Git, and put it on the PATH")
        };
        let mut child = self.command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(cannot)?;
        let Some((mut pipe, input)) = child.stdin.take().zip(self.input) else {
            return child.wait_with_output().map_err(cannot);
        };
        // Git may fill its output pipe before it has read all of its input. If it stops early, its
        // status says why.
        std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(&input));
            child.wait_with_output().map_err(cannot)
        })
    }

    /// What it prints. Failure is an error that quotes Git.
    pub fn bytes(self) -> Result<Vec<u8>> {
        let name = self.name.clone();
        let output = self.output()?;
        if output.status.success() { Ok(output.stdout) } else { Err(failure(&name, &output)) }
    }

    pub fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).trim_end().to_owned())
    }

    /// What it prints, or `None` for exit status 1, which is how Git says "no" or "there is none".
    pub fn answer(self) -> Result<Option<String>> {
        let name = self.name.clone();
        let output = self.output()?;
        match output.status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())),
            Some(1) => Ok(None),
            _ => Err(failure(&name, &output)),
        }
    }

    /// The fields of output that was asked for with `-z`.
    pub fn fields(self) -> Result<Vec<String>> {
        Ok(String::from_utf8_lossy(&self.bytes()?).split_terminator('\0').map(str::to_owned).collect())
    }
}

fn failure(name: &str, output: &Output) -> Error {
    let said =
        [&output.stderr, &output.stdout].map(|stream| String::from_utf8_lossy(stream).trim().to_owned());
    match said.join("\n").trim() {
        "" => Error::new(format!("git {name} failed ({})", output.status)),
        said => Error::new(format!("git {name} failed:\n{said}")),
    }
}
