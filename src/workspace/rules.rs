//! The one loader of the rule files that agents read, and of what people wrote in them.

mod records;
mod sizes;

use std::collections::BTreeMap;

pub use records::{record_of, settle, steps, unfiled};
use rustc_hash::FxHashMap;
pub use sizes::gauges;

use super::Workspace;
use crate::agents::Agent;
use crate::config::routes;
use crate::files::{Snapshot, Source};
use crate::formats::handwritten::{self, Passage};
use crate::lesson::{Id, Warning};
use crate::rules::{self, File, Loading, Rules, Written, words};
use crate::text::{Document, decode};
use crate::tidy::guides;

/// A larger file is measured, and not cut into passages. No agent loads a tenth of it.
const MAX_BYTES: usize = 4 << 20;

/// A rule file below one of these folders belongs to another project, or is a sample.
const FOREIGN_FOLDERS: [&str; 9] = [
    "node_modules",
    "vendor",
    "third_party",
    "third-party",
    "fixtures",
    "testdata",
    "templates",
    "assets",
    "skills",
];

/// The rule files of `source`. What cannot be read becomes a warning.
pub fn load(workspace: &Workspace, source: &dyn Source, snapshot: &Snapshot) -> Rules {
    load_among(workspace, source, snapshot, &tracked_rule_files(workspace))
}

/// As `load`, for a caller that has already listed the `tracked` files.
pub fn load_among(
    workspace: &Workspace,
    source: &dyn Source,
    snapshot: &Snapshot,
    tracked: &[String],
) -> Rules {
    let nested: Vec<_> = tracked.iter().filter(|path| rules::is_rule_file_name(path)).cloned().collect();
    let mut found = rules::load(source, Agent::ALL, &nested);
    let (named, mut warnings) = add_named_files(workspace, source, snapshot, &mut found);
    add_guides(source, &mut found);
    let paths: Vec<&str> =
        found.iter().filter(|(_, file)| file.content.is_some()).map(|(path, _)| &**path).collect();
    let in_head =
        workspace.repo.as_ref().and_then(|repo| repo.files_at("HEAD", &paths).ok()).unwrap_or_default();
    let in_head: BTreeMap<&str, _> =
        paths.iter().zip(in_head).filter_map(|(path, it)| Some((*path, it?))).collect();
    let uncommitted: Vec<&str> = paths.into_iter().filter(|path| !in_head.contains_key(path)).collect();
    let repo = workspace.repo.as_ref().filter(|_| !uncommitted.is_empty());
    let ignored = repo.and_then(|repo| repo.ignored(&uncommitted).ok()).unwrap_or_default();

    let agents = agents_in_use(workspace);
    let mut files = Vec::new();
    for (path, file) in &found {
        let (content, committed) = (file.content.as_deref().unwrap_or_default(), in_head.get(path.as_str()));
        // What is not committed may be private, and an import can name any file at all.
        let is_shared = committed.is_some() || !file.is_import && !ignored.contains(path);
        let is_quoted = named.contains(path) || is_shared && is_ours_to_read(path, file);
        if is_quoted && content.len() > MAX_BYTES {
            warnings.push(Warning::new(
                path,
                None,
                "its rules are not read: it is larger than the limit of 4 MiB",
            ));
        }
        let quoted = if is_quoted && content.len() <= MAX_BYTES { content } else { &[] };
        let (written, is_as_committed) = read_passages(path, quoted, committed.map(Vec::as_slice));
        let loaded = file.loaded.iter().filter(|loaded| agents.contains(&loaded.agent)).cloned().collect();
        let characters = file.content.as_deref().map(|content| decode(content).chars().count());
        files.push(File { path: path.clone(), characters, loaded, written, is_as_committed });
    }
    files.sort_by_key(|file| !file.is_always_loaded());
    let mut rules = Rules { files, agents, warnings };
    records::link(workspace, snapshot, &mut rules);
    rules
}

fn tracked_rule_files(workspace: &Workspace) -> Vec<String> {
    workspace.repo.as_ref().and_then(|repo| repo.tracked(rules::is_rule_file_name).ok()).unwrap_or_default()
}

/// The agents that left a trace here, or all where none did. Codex needs no file but AGENTS.md, so
/// it leaves none, and always counts.
fn agents_in_use(workspace: &Workspace) -> Vec<Agent> {
    let used = workspace.traced_agents();
    let counts = |agent: &Agent| used.is_empty() || used.contains(agent) || *agent == Agent::Codex;
    Agent::ALL.iter().copied().filter(counts).collect()
}

/// Adds the files that the configuration and the records name, and gives their real paths.
fn add_named_files(
    workspace: &Workspace,
    source: &dyn Source,
    snapshot: &Snapshot,
    found: &mut BTreeMap<String, Loading>,
) -> (Vec<String>, Vec<Warning>) {
    let mut names = workspace.rule_files(source, snapshot);
    names.extend(snapshot.records.iter().filter_map(|record| record.written_in.clone()));
    let (mut paths, mut warnings) = (Vec::new(), Vec::new());
    for name in names {
        let read = source.resolve(&name).and_then(|path| {
            if !found.contains_key(&path)
                && let Some(content) = source.read(&path)?
            {
                found.insert(
                    path.clone(),
                    Loading { content: Some(content), loaded: Vec::new(), is_import: false },
                );
            }
            Ok(path)
        });
        match read {
            Ok(path) => paths.push(path),
            Err(error) => warnings.push(Warning::new(&name, None, error.message)),
        }
    }
    (paths, warnings)
}

/// Adds the sections that were moved out. No agent loads them unasked, but their rules still hold.
/// A pointer can name any file, as an import can, so it gets no more trust.
fn add_guides(source: &dyn Source, found: &mut BTreeMap<String, Loading>) {
    let texts = found.values().filter_map(|file| file.content.as_deref()).map(decode);
    let names: Vec<_> = texts
        .flat_map(|text| guides::pointed_to(&text).map(routes::rule_path).collect::<Vec<_>>())
        .flatten()
        .collect();
    for path in names.iter().filter_map(|name| source.resolve(name).ok()) {
        if let Ok(content @ Some(_)) = source.read(&path) {
            found.entry(path).or_insert(Loading { content, loaded: Vec::new(), is_import: true });
        }
    }
}

fn is_ours_to_read(path: &str, file: &Loading) -> bool {
    let is_nested = file.loaded.iter().all(|it| matches!(it.scope, crate::formats::scope::Scope::Folder(_)));
    let is_foreign = is_nested && lies_in_foreign_folder(path);
    routes::rule_path(path).is_ok() && !is_foreign
}

fn lies_in_foreign_folder(path: &str) -> bool {
    path.split('/').any(|part| FOREIGN_FOLDERS.contains(&part))
}

/// The passages of a file, and whether they are just those of its `committed` version.
fn read_passages(path: &str, content: &[u8], committed: Option<&[u8]>) -> (Vec<Written>, bool) {
    let passages = handwritten::passages(&Document::new(content));
    let ids = |passages: &[Passage]| passages.iter().map(|passage| passage.id).collect::<Vec<_>>();
    let committed_ids = match committed.filter(|committed| committed.len() <= MAX_BYTES) {
        Some(committed) if committed == content => ids(&passages),
        Some(committed) => ids(&handwritten::passages(&Document::new(committed))),
        None => Vec::new(),
    };
    let is_as_committed = committed.is_some() && committed_ids == ids(&passages);
    let (mut committed_copies, mut copies) =
        (FxHashMap::<Id, usize>::default(), FxHashMap::<Id, usize>::default());
    committed_ids.into_iter().for_each(|id| *committed_copies.entry(id).or_default() += 1);
    let written = |passage: Passage| {
        let copy = *copies.entry(passage.id).and_modify(|above| *above += 1).or_default();
        Written {
            path: path.to_owned(),
            copy,
            is_instruction: words::is_instruction(&passage),
            is_committed: committed_copies.get(&passage.id).is_some_and(|count| copy < *count),
            record: None,
            passage,
        }
    };
    (passages.into_iter().map(written).collect(), is_as_committed)
}
