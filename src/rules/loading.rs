//! Which agent loads which file, and when.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

use crate::agents::{self, Agent};
use crate::files::Source;
use crate::formats::scope::{Format, Scope};
use crate::text::{Document, decode};

/// How deep clients follow imports of imports.
const IMPORT_HOPS: usize = 5;

/// The most rule files in subfolders that are read.
const MOST_NESTED: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loaded {
    pub agent: Agent,
    #[serde(flatten)]
    pub scope: Scope,
}

/// One file, with everyone who loads it.
pub struct Loading {
    /// `None` if it lies outside the workspace, or cannot be read.
    pub content: Option<Vec<u8>>,
    pub loaded: Vec<Loaded>,
    /// No agent reads it by itself.
    pub is_import: bool,
}

/// Whether a file at `path` would be loaded by some agent without an import, wherever it is nested.
pub fn is_rule_file_name(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.ends_with(".md") && Agent::ALL.iter().any(|agent| agent.client().nested.contains(&name))
        || Format::of(path).is_some()
}

/// The files that `agents` load, by their real paths. `tracked` holds at least the rule files in subfolders.
pub fn load(source: &dyn Source, agents: &[Agent], tracked: &[String]) -> BTreeMap<String, Loading> {
    let starts: Vec<_> = agents.iter().map(|agent| (*agent, own_files(source, *agent, tracked))).collect();
    let mut names: Vec<_> =
        starts.iter().flat_map(|(_, files)| files).map(|(name, _)| name.clone()).collect();
    names.sort_unstable();
    names.dedup();
    let mut contents: BTreeMap<_, _> = names.iter().cloned().zip(source.read_many(&names)).collect();
    let mut files = BTreeMap::<String, Loading>::new();
    for (agent, own) in starts {
        let mut pending: VecDeque<_> = own.into_iter().map(|(name, scope)| (name, scope, 0)).collect();
        while let Some((name, scope, hops)) = pending.pop_front() {
            let is_outside = name.starts_with(['/', '~']) || name.starts_with("../");
            let read =
                (!is_outside).then(|| &*contents.entry(name.clone()).or_insert_with(|| source.read(&name)));
            let (path, content) = match read {
                Some(Ok(None)) => continue,
                Some(Ok(Some(content))) => {
                    (source.resolve(&name).unwrap_or(name.clone()), Some(content.clone()))
                }
                Some(Err(_)) | None => (name.clone(), None),
            };
            let scope = scope.unwrap_or_else(|| scope_in_front_matter(&name, content.as_deref()));
            let file = files.entry(path).or_insert(Loading { content, loaded: Vec::new(), is_import: true });
            file.is_import &= hops > 0;
            match file.loaded.iter_mut().find(|known| known.agent == agent) {
                Some(known) if known.scope == scope || !scope.includes(&known.scope) => continue,
                Some(known) => known.scope = scope.clone(),
                None => file.loaded.push(Loaded { agent, scope: scope.clone() }),
            }
            if agent.client().follows_imports && hops < IMPORT_HOPS {
                let imports =
                    agents::loading::imports_in(&decode(file.content.as_deref().unwrap_or_default()));
                let beside = |import: &String| super::beside(&name, import);
                pending.extend(imports.iter().map(|import| (beside(import), Some(scope.clone()), hops + 1)));
            }
        }
    }
    files
}

/// The files that `agent` reads without an import. A scope of `None` is in the file's front matter.
fn own_files(source: &dyn Source, agent: Agent, tracked: &[String]) -> Vec<(String, Option<Scope>)> {
    let (client, at_root) = (agent.client(), agent.instructions(source));
    let nested = tracked.iter().filter(|path| !at_root.contains(path)).filter_map(|path| {
        let (dir, name) = path.rsplit_once('/')?;
        // Where a file at the root turns AGENTS.md off for Claude Code, the nested ones are off too.
        let is_off = agent == Agent::Claude && name == "AGENTS.md" && !at_root.iter().any(|it| it == name);
        let is_overridden = || {
            agent == Agent::Codex
                && name == "AGENTS.md"
                && tracked.contains(&format!("{dir}/AGENTS.override.md"))
        };
        (client.nested.contains(&name) && !is_off && !is_overridden())
            .then(|| (path.clone(), Some(Scope::Folder(dir.to_owned()))))
    });
    let scoped =
        client.scoped_rules.iter().flat_map(|rules| source.list(rules.place().0).unwrap_or_default());
    let scoped = scoped.filter(|path| Format::of(path).is_some()).map(|path| (path, None));
    let roots = at_root.iter().map(|name| (name.clone(), Some(Scope::Always)));
    roots.chain(scoped.take(MOST_NESTED)).chain(nested.take(MOST_NESTED)).collect()
}

fn scope_in_front_matter(path: &str, content: Option<&[u8]>) -> Scope {
    let front_matter = Document::new(content.unwrap_or_default()).front_matter.unwrap_or_default();
    Format::of(path).map_or(Scope::Always, |format| format.scope(&front_matter))
}
