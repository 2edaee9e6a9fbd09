//! The records of the last commit: all that may reach an agent.

use rustc_hash::FxHashMap;

use super::Workspace;
use crate::edge::store::{cache, sealed};
use crate::error::{Flaw, FlawKind, Result};
use crate::files::{Damage, Snapshot, Source, is_clutter};
use crate::formats::record_file;
use crate::lesson::Record;

/// What a cache of records was made from.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Origin {
    /// `None` if a record is damaged, so that the damage is found again.
    version: Option<String>,
    /// The blob of each record, in their order.
    blobs: Vec<String>,
}

impl Workspace {
    /// The records of HEAD, or without Git those on disk. Git is started only once they have changed.
    pub fn committed(&self) -> Result<Snapshot> {
        let Some(repo) = &self.repo else { return self.snapshot() };
        let Some(head) = repo.head_quickly()? else { return Ok(Snapshot::default()) };
        let Some(version) = repo.records_version(&head) else { return Ok(Snapshot::default()) };
        let cache = repo.own_state().join("committed.cache");
        let (origin, records) = sealed::read::<Origin, Record>(&cache).unwrap_or_default();
        if origin.version.as_ref() == Some(&version) {
            return Ok(Snapshot { records, damaged: Vec::new() });
        }
        let tree = repo.record_tree(&head)?;
        let blob = |path: &str| Some(tree.entries.get(&tree.resolve(path).ok()?)?.oid.as_str());
        let parsed = origin.blobs.iter().zip(records);
        let mut known: FxHashMap<_, _> =
            parsed.map(|(blob, it)| ((record_file::path(it.id), blob.as_str()), it)).collect();
        let (mut kept, mut changed) = (Vec::new(), Vec::new());
        for path in tree.list(record_file::DIR)?.into_iter().filter(|path| !is_clutter(path)) {
            match blob(&path).and_then(|blob| known.remove(&(path.clone(), blob))) {
                Some(record) => kept.push(record),
                None => changed.push(path),
            }
        }
        let mut snapshot = Snapshot::read(&tree, &changed);
        snapshot.records.append(&mut kept);
        snapshot.records.sort_by_cached_key(|record| record.id);
        if !self.dry_run && self.disk.is_set_up() {
            let blob_of =
                |record: &Record| blob(&record_file::path(record.id)).unwrap_or_default().to_owned();
            let blobs = snapshot.records.iter().map(blob_of).collect();
            let origin = Origin { version: snapshot.damaged.is_empty().then_some(version), blobs };
            sealed::write(&cache, &origin, &snapshot.records);
        }
        Ok(snapshot)
    }

    /// The files among the records on disk that cannot be read. It parses none that is unchanged.
    pub fn damage_on_disk(&self) -> Result<Vec<Damage>> {
        let Some(repo) = &self.repo else { return Ok(Vec::new()) };
        let (stamp, file) = (cache::stamp_of_all(&self.disk), repo.own_state().join("whole.cache"));
        if stamp.is_some() && sealed::read::<u64, ()>(&file).map(|(known, _)| known) == stamp {
            return Ok(Vec::new());
        }
        let damaged = self.snapshot()?.damaged;
        if let Some(stamp) = stamp.filter(|_| damaged.is_empty() && !self.dry_run) {
            sealed::write::<_, ()>(&file, &stamp, &[]);
        }
        Ok(damaged)
    }

    /// The records on disk, for a command that decides or proposes. One that HEAD has and the disk
    /// lacks counts as damaged, so that its lesson is not taken for new.
    pub fn snapshot_or_missing(&self) -> Result<Snapshot> {
        let (snapshot, committed) = rayon::join(|| self.snapshot(), || self.committed_record_files());
        let mut snapshot = snapshot?;
        let is_read = |path: &String| {
            let id = path.rsplit('/').next().and_then(|name| name.strip_suffix(".md")?.parse().ok());
            id.is_none_or(|id| snapshot.own(id).is_some())
        };
        let mut missing = committed?;
        missing.retain(|path| !is_read(path) && self.disk.root.join(path).symlink_metadata().is_err());
        let flaw = Flaw::new(1, "this record is committed, but missing from the work tree")
            .of_kind(FlawKind::Missing);
        snapshot.damaged.extend(missing.into_iter().map(|path| Damage { path, flaw: flaw.clone() }));
        Ok(snapshot)
    }

    fn committed_record_files(&self) -> Result<Vec<String>> {
        let Some(repo) = &self.repo else { return Ok(Vec::new()) };
        repo.head_quickly()?.map_or(Ok(Vec::new()), |head| repo.record_tree(&head)?.list(record_file::DIR))
    }
}
