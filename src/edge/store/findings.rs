//! Where findings and unanswered sheets are kept.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Disk, make_ignored_dir, put, read_file};
use crate::error::{Error, Result};
use crate::files::Source;
use crate::lesson::Warning;
use crate::reflect::file::{self, Answered};
use crate::reflect::{Handout, Privacy, Stored};

/// In the folder of the notes. The dot keeps it from being read as notes.
const FOLDER: &str = ".findings";

const IGNORED: &str = "ignored";
const SESSIONS: &str = "sessions";
const SHEETS: &str = "sheets";

/// How many of the latest sheets can still be answered.
const SHEETS_KEPT: usize = 50;

pub struct FindingFiles<'a> {
    disk: &'a Disk,
    /// Relative to the workspace.
    folder: String,
    /// In Git's own folder, for what no commit may hold.
    local: Option<PathBuf>,
}

impl<'a> FindingFiles<'a> {
    pub fn new(disk: &'a Disk, notes_dir: &str, shared_state: Option<PathBuf>) -> Self {
        let parts = notes_dir.trim().split('/').filter(|part| !matches!(*part, "" | "."));
        let folder = parts.chain([FOLDER]).collect::<Vec<_>>().join("/");
        Self { disk, folder, local: shared_state.map(|dir| dir.join("findings")) }
    }

    /// Every stored answer. A file or a section that cannot be read costs a warning.
    pub fn load(&self, warnings: &mut Vec<Warning>) -> Vec<Stored> {
        let with_notes = self
            .with_notes("")
            .map_err(|error| warnings.push(Warning::new(&self.folder, None, error.message)));
        let shared = with_notes
            .iter()
            .flat_map(|dir| [(dir.clone(), Privacy::Shared), (dir.join(IGNORED), Privacy::Ignored)]);
        let folders = shared.chain(self.local_folders(SESSIONS).map(|dir| (dir, Privacy::Session)));
        let mut files: Vec<_> = folders
            .flat_map(|(dir, privacy)| files_in(&dir, "md").map(move |path| (path, privacy)))
            .collect();
        files.sort();
        let read: Vec<_> = files.par_iter().map(|(path, privacy)| self.read(path, *privacy)).collect();
        let keep = |(stored, flaws): (Option<Stored>, Vec<Warning>)| {
            warnings.extend(flaws);
            stored
        };
        read.into_iter().filter_map(keep).collect()
    }

    fn read(&self, path: &Path, privacy: Privacy) -> (Option<Stored>, Vec<Warning>) {
        let warning = |line, message: String| Warning::new(&self.shown(path), line, message);
        match read_file(path).map(|bytes| bytes.as_deref().map(file::parse)) {
            Ok(None) => (None, Vec::new()),
            Ok(Some(Ok((answered, flaws)))) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let flaws = flaws
                    .iter()
                    .map(|it| warning(Some(it.line), format!("this finding is not counted: {}", it.message)));
                (Some(Stored { name, privacy, answered }), flaws.collect())
            }
            Ok(Some(Err(flaw))) => {
                (None, vec![warning(Some(flaw.line), format!("not read: {}", flaw.message))])
            }
            Err(cause) => (None, vec![warning(None, format!("not read: {cause}"))]),
        }
    }

    /// Writes a new file, and gives its path.
    pub fn save(&self, privacy: Privacy, answered: &Answered) -> Result<String> {
        let (name, text) = file::render(answered);
        let path = match privacy {
            Privacy::Shared => self.put_in(&self.with_notes("")?, &name, text.as_bytes()),
            Privacy::Ignored => self.put_ignored(IGNORED, &name, text.as_bytes()),
            Privacy::Session => self.put_local(SESSIONS, &name, text.as_bytes()),
        };
        path.map(|path| self.shown(&path))
    }

    /// Keeps a sheet until its answer comes, and drops the oldest ones.
    pub fn keep(&self, handout: &Handout) -> Result<()> {
        let bytes =
            serde_json::to_vec(handout).map_err(|cause| Error::io("write", "the sheet", cause.into()))?;
        let kept = self.put_local(SHEETS, &format!("{}.json", handout.sheet.id), &bytes)?;
        let mut others: Vec<_> = self.sheet_files().filter(|path| *path != kept).collect();
        others.sort_by_cached_key(|path| {
            std::cmp::Reverse(fs::metadata(path).and_then(|it| it.modified()).ok())
        });
        // One that stays costs only space.
        others.iter().skip(SHEETS_KEPT - 1).for_each(|path| _ = fs::remove_file(path));
        Ok(())
    }

    /// The kept sheet of this id. A damaged one is as good as none, since it can be made again.
    pub fn handout(&self, id: &str) -> Option<Handout> {
        let named = self
            .sheet_files()
            .filter(|path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(id)));
        let handouts =
            named.filter_map(|path| serde_json::from_slice::<Handout>(&read_file(&path).ok()??).ok());
        handouts.max_by_key(|handout| handout.failures.last().copied())
    }

    fn sheet_files(&self) -> impl Iterator<Item = PathBuf> {
        self.local_folders(SHEETS).flat_map(|dir| files_in(&dir, "json"))
    }

    /// A folder beside the notes. One that a symlink leads out of the workspace is refused.
    fn with_notes(&self, below: &str) -> Result<PathBuf> {
        let path = format!("{}/{below}", self.folder);
        Ok(self.disk.root.join(self.disk.resolve(path.trim_end_matches('/'))?))
    }

    fn local_folders(&self, below: &str) -> impl Iterator<Item = PathBuf> + use<> {
        self.local.as_ref().map(|dir| dir.join(below)).into_iter().chain(self.with_notes(below).ok())
    }

    /// Git's folder may be absent, or read-only as in an agent's sandbox.
    fn put_local(&self, below: &str, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let in_git = self.local.as_ref().and_then(|dir| self.put_in(&dir.join(below), name, bytes).ok());
        in_git.map_or_else(|| self.put_ignored(below, name, bytes), Ok)
    }

    fn put_ignored(&self, below: &str, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let dir = self.with_notes(below)?;
        make_ignored_dir(&dir).map_err(|cause| Error::io("write", self.shown(&dir), cause))?;
        self.put_in(&dir, name, bytes)
    }

    fn put_in(&self, dir: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = dir.join(name);
        put(&path, Some(bytes)).map_err(|cause| Error::io("write", self.shown(&path), cause))?;
        Ok(path)
    }

    fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.disk.root)
            .unwrap_or(path)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// Plain files only: a symlink in a clone could lead anywhere.
fn files_in(dir: &Path, extension: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    files.map(|entry| entry.path()).filter(move |path| path.extension().is_some_and(|it| it == extension))
}
