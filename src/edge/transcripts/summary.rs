//! How the reading of sessions went.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, io};

use serde::Serialize;

use super::find::Transcript;
use super::stream::Streamed;
use crate::lesson::Warning;
use crate::sessions::Client;
use crate::text::wording;

/// More would bury the rest of a command's output.
const MAX_WARNINGS: usize = 10;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// This workspace's transcripts and memory files.
    pub files: usize,
    /// The same, for each client that has any.
    pub clients: BTreeMap<Client, usize>,
    /// Lines of unknown shape, or longer than the limit.
    pub skipped_lines: usize,
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

impl Summary {
    /// Takes note of a transcript, and says whether it is this workspace's.
    pub(super) fn count(&mut self, file: &Transcript, streamed: &Streamed) -> bool {
        let is_ours = streamed.root.is_some();
        if is_ours {
            self.count_file(file.client);
        } else if streamed.folder.is_some() {
            return false;
        }
        self.skipped_lines += streamed.skipped_lines;
        if !streamed.has_events && streamed.skipped_lines > 0 {
            let cause = format!("no message in it has a form that lessons knows from {}", file.client.name());
            self.warn(&file.path, format!("not read: {cause}; a newer version of lessons may know it"));
        } else if !is_ours && streamed.has_events {
            self.warn(&file.path, "not read: it does not say which folder the session ran in".to_owned());
        }
        is_ours
    }

    pub(super) fn count_file(&mut self, client: Client) {
        self.files += 1;
        *self.clients.entry(client).or_default() += 1;
    }

    pub(super) fn unless_failed<T>(&mut self, path: &Path, result: io::Result<T>) -> Option<T> {
        result.map_err(|cause| self.warn(path, format!("not read: {cause}"))).ok()
    }

    pub(super) fn warn(&mut self, path: &Path, message: String) {
        self.warnings.push(warning(path, message));
    }

    pub(super) fn shortened(mut self) -> Self {
        let more = self.warnings.len().saturating_sub(MAX_WARNINGS);
        if more > 0 {
            self.warnings.truncate(MAX_WARNINGS);
            let ending = format!(" (and {more} more file{} could not be read whole)", wording::plural(more));
            self.warnings[MAX_WARNINGS - 1].message.push_str(&ending);
        }
        self
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.files == 0 {
            f.write_str(
                "Found no session of Claude Code, Codex, Gemini CLI or Copilot CLI for this workspace.",
            )?;
        } else {
            let part = |(client, files): (&Client, &usize)| {
                format!("{} of {}", wording::thousands(*files), client.name())
            };
            let parts: Vec<_> = self.clients.iter().map(part).collect();
            let (files, s) = (wording::thousands(self.files), wording::plural(self.files));
            write!(f, "Found {files} session file{s}: {}.", parts.join(", "))?;
        }
        if self.skipped_lines > 0 {
            let (lines, s) = (wording::thousands(self.skipped_lines), wording::plural(self.skipped_lines));
            write!(f, " Skipped {lines} line{s} of a form that lessons does not know.")?;
        }
        Ok(())
    }
}

pub(super) fn warning(path: &Path, message: String) -> Warning {
    Warning::new(&path.to_string_lossy().replace(char::is_control, "?"), None, message)
}
