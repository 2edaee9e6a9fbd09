//! What a packet is made from. Whatever cannot be read becomes a fault, and the rest still serves.

use crate::edge::ledger::Events;
use crate::error::{FlawKind, Result};
use crate::files::Source;
use crate::formats::{block, record_file};
use crate::lesson::{Event, Record, Warning};
use crate::workspace::Workspace;

/// The committed records that can be read, or `None` if there should be some and none can.
pub fn records(workspace: &Workspace, faults: &mut Vec<String>) -> Option<Vec<Record>> {
    let dir = workspace.disk.root.join(record_file::DIR);
    if dir.symlink_metadata().is_ok() && !dir.is_dir() {
        faults.push(format!("{} is not a folder", record_file::DIR));
        return None;
    }
    let (committed, on_disk) = rayon::join(|| workspace.committed(), || workspace.damage_on_disk());
    let mut snapshot = committed.map_err(|error| faults.push(error.message)).ok()?;
    // A record that is damaged only on disk is sent as it was committed, and someone should mend it.
    snapshot.damaged.extend(on_disk.map_err(|error| faults.push(error.message)).unwrap_or_default());
    snapshot.damaged.retain(|damage| damage.flaw.kind != FlawKind::Foreign);
    snapshot.damaged.sort_by(|a, b| a.path.cmp(&b.path));
    snapshot.damaged.dedup_by(|a, b| a.path == b.path);
    faults.extend(snapshot.warnings().iter().map(Warning::to_string));
    if snapshot.records.is_empty() && snapshot.damaged.is_empty() {
        let has_rules = |path: &String| {
            let file = workspace.disk.read(path).ok().flatten().unwrap_or_default();
            block::lines(&file).is_ok_and(|lines| lines.iter().any(|line| line.id.is_some()))
        };
        if let Some(path) = snapshot.targets(&workspace.config.routes).into_iter().find(has_rules) {
            faults
                .push(format!("{path} has approved rules, and {} has no committed record", record_file::DIR));
            return None;
        }
    }
    Some(snapshot.records).filter(|records| !records.is_empty() || snapshot.damaged.is_empty())
}

pub fn readable<T>(read: Result<Events<T>>, faults: &mut Vec<String>) -> Vec<Event<T>> {
    let Ok(read) = read.map_err(|error| faults.push(error.message)) else { return Vec::new() };
    faults.extend(read.warnings.iter().map(Warning::to_string));
    read.events
}
