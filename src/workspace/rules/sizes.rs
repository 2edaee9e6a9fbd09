//! The rule files against the caps of the agents in use.

use std::collections::BTreeSet;

use crate::agents::Agent;
use crate::config::size::Caps;
use crate::files::{Snapshot, Source};
use crate::formats::scope::Scope;
use crate::formats::size::{self, Gauge};
use crate::rules;
use crate::workspace::Workspace;

/// The size of each file in `source` that an agent would cut off, against that agent's cap.
pub fn gauges(workspace: &Workspace, source: &dyn Source, snapshot: &Snapshot) -> Vec<Gauge> {
    let (routes, caps) = (&workspace.config.routes, &workspace.config.size);
    let mut gauges = Vec::new();
    // Whoever sets a cap wants it, whichever agents we can see.
    let is_set = (caps.file, caps.total) != (Caps::default().file, Caps::default().total);
    let used = workspace.traced_agents();
    // With no trace of any agent it may be OpenClaw's workspace, unless `init` found a code repository.
    let may_be_openclaw = used.is_empty() && !workspace.config.notes.dir.starts_with(".lessons/");
    if is_set || may_be_openclaw || used.contains(&Agent::OpenClaw) {
        let mut paths: BTreeSet<_> = snapshot.targets(routes);
        paths.retain(|path| !routes.is_playbook(path));
        let ours = paths.clone();
        paths.extend(size::SESSION_FILES.map(str::to_owned));
        let read = |path: String| Some((path.clone(), source.read(&path).ok()??));
        gauges = size::of_openclaw(&paths.into_iter().filter_map(read).collect::<Vec<_>>(), caps);
        gauges.retain(|gauge| gauge.path.as_ref().is_none_or(|path| ours.contains(path)));
    }
    let mut own = super::tracked_rule_files(workspace);
    own.retain(|path| !super::lies_in_foreign_folder(path));
    let loaded = rules::load(source, &[Agent::Codex], &own);
    let chain = loaded.iter().filter_map(|(path, file)| {
        let scope: &Scope = &file.loaded.first()?.scope;
        Some((path.as_str(), scope, file.content.as_ref()?.len()))
    });
    gauges.extend(size::of_codex(&chain.collect::<Vec<_>>(), caps));
    gauges
}
