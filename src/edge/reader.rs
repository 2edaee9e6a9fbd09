//! Runs the program that answers a sheet: without a shell, in an empty folder, under a time limit.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use super::signals;
use crate::agents::Agent;
use crate::error::{Error, Result};
use crate::reflect::answer::MAX_BYTES;
use crate::text::{decode, wording};

/// Set for a reader, so that our own hooks keep out of its run.
pub const RUNNING: &str = "LESSONS_READER";

const POLL: Duration = Duration::from_millis(10);

/// Clients echo the sheet and their reasoning to stderr, so it may have much more than an answer.
const MAX_MESSAGE_BYTES: u64 = 64 << 20;

/// How much of the end of a program's output is searched for its last words.
const TAIL_BYTES: u64 = 4 << 10;

const SHOWN_LINES: usize = 3;
const SHOWN_CHARS: usize = 300;

#[derive(Clone, Debug)]
pub struct Program {
    /// As the user typed it.
    pub name: String,
    pub args: Vec<String>,
    pub env: &'static [(&'static str, &'static str)],
    /// Its settings, in the otherwise empty folder.
    pub files: &'static [(&'static str, &'static str)],
}

/// Why a program gave no answer.
#[derive(Debug, PartialEq)]
pub enum Failure {
    /// Such as "exited with 1", and its own last words.
    Ended {
        how: String,
        message: String,
    },
    Silent {
        message: String,
    },
    TooSlow,
    TooLong,
}

impl Program {
    /// `None` for an agent that cannot be started without its tools.
    pub fn of(agent: Agent) -> Option<Self> {
        let crate::agents::Reader { args, env, files } = agent.client().reader.as_ref()?;
        Some(Self {
            name: agent.to_string(),
            args: args.iter().map(|arg| (*arg).to_owned()).collect(),
            env,
            files,
        })
    }

    /// What it printed for `sheet`. The error is that it could not be started.
    pub fn ask(&self, sheet: &str, limit: Duration) -> Result<Result<String, Failure>> {
        self.attempt(sheet, limit).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                Error::new(format!("cannot start `{}`: there is no such program", self.name))
                    .hint("install it, or give its full path with --with-command")
            }
            _ => Error::new(format!("cannot start `{}`: {cause}", self.name)),
        })
    }

    /// Files stand in for pipes, so that neither side ever waits for the other to read.
    fn attempt(&self, sheet: &str, limit: Duration) -> io::Result<Result<String, Failure>> {
        let (mut input, mut output, mut messages) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(sheet.as_bytes())?;
        input.rewind()?;
        let folder = tempfile::Builder::new().prefix("lessons-reader-").tempdir()?;
        for (name, text) in self.files {
            super::store::put(&folder.path().join(name), Some(text.as_bytes()))?;
        }
        let mut command = Command::new(self.path()?);
        command.args(&self.args).envs(self.env.iter().copied()).env(RUNNING, "1");
        command.current_dir(folder.path()).env("PWD", folder.path());
        command.stdin(input).stdout(output.try_clone()?).stderr(messages.try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // In a group of its own, the reader does not get the terminal's Ctrl-C. We must live to end it.
        let signals = signals::hold();
        let mut running = Running(command.spawn()?);
        let is_too_long = || {
            Ok::<_, io::Error>(
                output.metadata()?.len() > MAX_BYTES as u64 || messages.metadata()?.len() > MAX_MESSAGE_BYTES,
            )
        };
        let start = Instant::now();
        let status = loop {
            let status = running.0.try_wait()?;
            if status.is_some() || signals.arrived() || start.elapsed() >= limit || is_too_long()? {
                break status;
            }
            std::thread::sleep(POLL);
        };
        drop((running, folder));
        signals.release();

        if is_too_long()? {
            return Ok(Err(Failure::TooLong));
        }
        let Some(status) = status else { return Ok(Err(Failure::TooSlow)) };
        let answer = text_from(&mut output, MAX_BYTES as u64)?;
        let message = last_words(&text_from(&mut messages, TAIL_BYTES)?);
        Ok(if !status.success() {
            let how = status
                .code()
                .map_or_else(|| format!("was ended by {status}"), |code| format!("exited with {code}"));
            // Some clients give the cause on stdout.
            Err(Failure::Ended {
                how,
                message: format!("{message} {}", last_words(&answer)).trim().to_owned(),
            })
        } else if answer.trim().is_empty() {
            Err(Failure::Silent { message })
        } else {
            Ok(answer)
        })
    }

    /// A relative path is meant from where the user stands, not from the empty folder.
    fn path(&self) -> io::Result<PathBuf> {
        let path = Path::new(&self.name);
        if path.components().count() > 1 {
            std::path::absolute(path)
        } else {
            Ok(super::env::find_program(&self.name).unwrap_or_else(|| path.to_owned()))
        }
    }
}

/// Ends the program when dropped, and whatever it left running.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Each of these fails only if nothing is left to end.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// At most the last `most` bytes of a file.
fn text_from(file: &mut File, most: u64) -> io::Result<String> {
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most)))?;
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes)?;
    Ok(decode(&bytes).into_owned())
}

/// The end of what a program printed, as one short line.
pub fn last_words(output: &str) -> String {
    let output = console::strip_ansi_codes(output);
    let lines: Vec<_> = output.lines().filter(|line| line.contains(char::is_alphanumeric)).collect();
    let last = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter();
    let mut shown: Vec<_> = last.map(|line| wording::shorten(&wording::clean(line), SHOWN_CHARS)).collect();
    shown.dedup();
    shown.join(" ")
}
