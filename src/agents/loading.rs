//! The files that a client loads into every session.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::Agent;
use crate::files::Source;
use crate::text::{decode, markdown};

/// How far Claude Code follows imports. Gemini CLI goes one further.
const HOPS: usize = 4;

/// The workspace's files that `agent` loads, with no symlink in their paths.
pub fn loaded(source: &dyn Source, agent: Agent, starts_at_root: bool) -> BTreeSet<String> {
    let (mut seen, mut paths) = (BTreeSet::new(), agent.instructions(source));
    // From a subfolder, Claude Code leaves the imports of the files above it as they are written.
    let follows = agent.client().follows_imports && (starts_at_root || agent != Agent::Claude);
    for _ in 0..=if follows { HOPS } else { 0 } {
        let real = paths.iter().filter_map(|path| source.resolve(path).ok());
        let files: Vec<_> = real.filter(|path| seen.insert(path.clone())).collect();
        paths.clear();
        for path in files {
            let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
            let named = imports_in(&decode(&source.read(&path).ok().flatten().unwrap_or_default()));
            paths.extend(named.iter().map(|name| format!("{folder}/{name}")));
        }
    }
    seen
}

/// The paths after each `@` that stands outside code.
pub fn imports_in(text: &str) -> Vec<String> {
    let (mut prose, mut in_code) = (String::new(), false);
    for event in markdown::parser(if text.contains('@') { text } else { "" }) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(part) if !in_code => prose.push_str(&part.replace("\\ ", "\0")),
            _ => prose.push(' '),
        }
    }
    let named = prose.split_whitespace().filter_map(|word| word.strip_prefix('@'));
    named.map(|name| name.replace('\0', " ")).collect()
}
