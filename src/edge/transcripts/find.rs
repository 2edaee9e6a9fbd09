//! Where each client keeps its transcripts and its memory.

use std::cmp::Reverse;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::scope::Scope;
use super::summary::warning;
use crate::edge::env;
use crate::edge::store::cache::settled_stamp;
use crate::edge::store::sealed::digest;
use crate::lesson::{Id, Warning};
use crate::sessions::Client;

/// Claude Code cuts a project folder's name here, and adds a digest.
const LONGEST_SLUG: usize = 200;

/// A file that may be a transcript of this workspace. For most clients only its content tells.
pub struct Transcript {
    pub client: Client,
    pub path: PathBuf,
    /// The client's own name for the session.
    pub id: String,
    /// The folder that the session ran in, as far as the file's place tells.
    pub folder: Option<PathBuf>,
    pub bytes: u64,
    /// The second of its latest change.
    pub changed: Option<i64>,
    /// Stands for this file with this content. `None` while it is being written.
    pub key: Option<u64>,
}

pub struct MemoryFolder {
    pub client: Client,
    pub path: PathBuf,
    /// Keeps apart the files of a client that has several such folders for one workspace.
    pub label: PathBuf,
    /// If not, it is ours only when a transcript beside it is.
    pub is_ours: bool,
}

struct Search<'a> {
    scope: &'a Scope,
    warnings: &'a mut Vec<Warning>,
    files: Vec<(Client, PathBuf, Option<PathBuf>)>,
    memories: Vec<MemoryFolder>,
}

/// The transcripts, newest first, and the memory folders.
pub fn all(scope: &Scope, warnings: &mut Vec<Warning>) -> (Vec<Transcript>, Vec<MemoryFolder>) {
    let home = |variable, name| {
        env::var_os(variable).map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(name)))
    };
    let mut search = Search { scope, warnings, files: Vec::new(), memories: Vec::new() };
    home("CLAUDE_CONFIG_DIR", ".claude").inspect(|home| search.claude(home));
    home("CODEX_HOME", ".codex").inspect(|home| search.codex(home));
    // This variable stands for the home folder, and not for the client's folder in it.
    home("GEMINI_CLI_HOME", "").inspect(|home| search.gemini(&home.join(".gemini")));
    home("COPILOT_HOME", ".copilot").inspect(|home| search.copilot(home));

    let described = search.files.into_par_iter().filter_map(|(client, path, folder)| {
        // Opening a named pipe would wait for ever.
        let metadata = fs::metadata(&path).ok().filter(Metadata::is_file)?;
        let changed = metadata.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
        let key = settled_stamp(&metadata).map(|stamp| digest((stamp, path.as_os_str(), &folder)));
        let (id, bytes) = (id_of(client, &path)?, metadata.len());
        Some(Transcript { client, path, id, folder, bytes, changed: changed.map(Timestamp::as_second), key })
    });
    let mut transcripts: Vec<_> = described.collect();
    transcripts.sort_unstable_by(|a, b| (Reverse(a.changed), &a.id).cmp(&(Reverse(b.changed), &b.id)));
    (transcripts, search.memories)
}

pub fn memory_files(folder: &MemoryFolder, warnings: &mut Vec<Warning>) -> Vec<(PathBuf, Metadata)> {
    let mut paths = files_below(&folder.path, 2, warnings);
    paths.retain(|path| has_ending(path, ".md"));
    paths.sort_unstable();
    paths
        .into_iter()
        .filter_map(|path| fs::metadata(&path).ok().filter(Metadata::is_file).map(|m| (path, m)))
        .collect()
}

impl Search<'_> {
    /// `projects/<slug>/<id>.jsonl`, with the transcripts of subagents further down.
    fn claude(&mut self, home: &Path) {
        let slugs: Vec<_> = self.scope.roots().iter().map(|root| (slug(root), root)).collect();
        for project in self.folders_in(&home.join("projects")) {
            let name = slug(Path::new(project.file_name().unwrap_or_default()));
            // `app-2` begins like a subfolder of `app`, so the transcripts themselves must decide.
            let may_be_inside = |slug: &str| {
                let rest = name.strip_prefix(&slug[..slug.len().min(LONGEST_SLUG)]);
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            };
            if slugs.iter().any(|(slug, _)| may_be_inside(slug)) {
                let root = slugs.iter().find(|(slug, _)| *slug == name).map(|(_, root)| root.as_path());
                let mut paths = files_below(&project, 5, self.warnings);
                // Below a session's own folder there are other lists too.
                let is_subagent = |path: &Path| name_of(path).starts_with("agent-");
                paths.retain(|path| path.parent() == Some(&project) || is_subagent(path));
                self.add(Client::Claude, paths, root);
                self.add_memory(Client::Claude, &project, root);
            }
        }
    }

    /// `sessions/<year>/<month>/<day>/rollout-<time>-<id>.jsonl`, of all projects together.
    fn codex(&mut self, home: &Path) {
        for folder in ["sessions", "archived_sessions"].map(|name| home.join(name)) {
            let paths = files_below(&folder, 4, self.warnings);
            self.warn_of_unread(&folder, &paths, ".jsonl.zst", "compressed; `zstd -d` unpacks them");
            self.add(Client::Codex, paths, None);
        }
    }

    /// `tmp/<project>/chats/session-<time>-<id>.jsonl`, with the transcripts of subagents one folder down.
    fn gemini(&mut self, home: &Path) {
        for project in self.folders_in(&home.join("tmp")) {
            let Ok(folder) = fs::read_to_string(project.join(".project_root")) else { continue };
            let folder = Path::new(folder.trim());
            if self.scope.root_of(folder).is_some() {
                let chats = project.join("chats");
                let paths = files_below(&chats, 2, self.warnings);
                self.warn_of_unread(&chats, &paths, ".json", "in the format of an older Gemini CLI");
                self.add(Client::Gemini, paths, Some(folder));
                self.add_memory(Client::Gemini, &project, Some(folder));
            }
        }
    }

    /// `session-state/<id>/events.jsonl`, of all projects together.
    fn copilot(&mut self, home: &Path) {
        let sessions = self.folders_in(&home.join("session-state"));
        self.add(
            Client::Copilot,
            sessions.into_iter().map(|session| session.join("events.jsonl")).collect(),
            None,
        );
    }

    fn add(&mut self, client: Client, paths: Vec<PathBuf>, folder: Option<&Path>) {
        let paths = paths.into_iter().filter(|path| has_ending(path, ".jsonl"));
        self.files.extend(paths.map(|path| (client, path, folder.map(Path::to_owned))));
    }

    fn add_memory(&mut self, client: Client, project: &Path, folder: Option<&Path>) {
        let is_main = folder == Some(self.scope.main_root());
        let label = if is_main { PathBuf::new() } else { Id::of_key(&name_of(project)).digits().into() };
        self.memories.push(MemoryFolder {
            client,
            path: project.join("memory"),
            label,
            is_ours: folder.is_some(),
        });
    }

    fn warn_of_unread(&mut self, folder: &Path, paths: &[PathBuf], ending: &str, cause: &str) {
        let count = paths.iter().filter(|path| has_ending(path, ending)).count();
        if count > 0 {
            self.warnings.push(warning(folder, format!("{count} of its transcripts not read: {cause}")));
        }
    }

    fn folders_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let entries = walk(folder, 1, self.warnings).filter(|entry| !entry.file_type().is_file());
        let mut folders: Vec<_> = entries.map(walkdir::DirEntry::into_path).collect();
        folders.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        folders
    }
}

fn files_below(folder: &Path, depth: usize, warnings: &mut Vec<Warning>) -> Vec<PathBuf> {
    let entries = walk(folder, depth, warnings).filter(|entry| !entry.file_type().is_dir());
    entries.map(walkdir::DirEntry::into_path).collect()
}

/// A folder that does not exist is empty.
fn walk(folder: &Path, depth: usize, warnings: &mut Vec<Warning>) -> impl Iterator<Item = walkdir::DirEntry> {
    let entries = WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter();
    // Claude Code keeps thousands of long outputs there.
    entries.filter_entry(|entry| entry.file_name() != "tool-results").filter_map(move |entry| {
        let fault = match entry {
            Ok(entry) => return Some(entry),
            Err(fault) => fault,
        };
        let cause = fault.io_error().filter(|cause| cause.kind() != ErrorKind::NotFound)?;
        warnings.push(warning(fault.path().unwrap_or(folder), format!("not read: {cause}")));
        None
    })
}

fn id_of(client: Client, path: &Path) -> Option<String> {
    let name = if client == Client::Copilot { path.parent()?.file_name() } else { path.file_stem() };
    let name = name?.to_string_lossy();
    // The time in a name of Codex has 20 characters, and the id after it is unique alone.
    let codex_id = name.strip_prefix("rollout-").and_then(|rest| rest.get(20..)).filter(|id| id.len() >= 36);
    Some(codex_id.or(name.strip_prefix("session-")).unwrap_or(&name).to_owned())
}

/// A path as Claude Code names its project folder, in lower case, since Windows varies a drive's letter.
fn slug(path: &Path) -> String {
    let text = path.to_string_lossy();
    let bytes = text.encode_utf16().map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric));
    bytes.map(|byte| char::from(byte.unwrap_or(b'-').to_ascii_lowercase())).collect()
}

fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes())
}
