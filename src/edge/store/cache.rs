//! Parsed records, kept between runs so that a prompt's hook need not read every file.
//!
//! As in Git's index, an entry holds while its file's size, inode and times are unchanged, and a
//! file that was changed a moment ago is never entered: a second change within the same tick of
//! the file system's clock would look the same.

use std::fs::{self, DirEntry, Metadata};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Disk, sealed};
use crate::edge::env;
use crate::error::Result;
use crate::files::{Snapshot, Source, is_clutter};
use crate::formats::record_file;
use crate::lesson::{Id, Record};

/// Fewer records than this are read faster than a cache is kept.
const WORTH_KEEPING: usize = 50;

/// Longer than the coarsest tick among common file systems (FAT has 2 seconds).
const SETTLING_SECONDS: i64 = 3;

/// A digest of a file's metadata, or `None` if that cannot vouch for its content.
type Stamp = Option<u64>;

pub fn load(disk: &Disk, cache_file: &Path, may_write: bool) -> Result<Snapshot> {
    let dir = disk.root.join(disk.resolve(record_file::DIR)?);
    let entries = fs::read_dir(dir).and_then(Iterator::collect::<Result<Vec<_>, _>>).unwrap_or_default();
    if entries.len() < WORTH_KEEPING {
        return Snapshot::load(disk);
    }
    let settled = env::real_time().as_second() - SETTLING_SECONDS;
    let (files, cached) = rayon::join(
        || entries.par_iter().map(|entry| look_at(entry, settled)).collect::<Option<Vec<_>>>(),
        || sealed::read::<(), (u64, Record)>(cache_file).unwrap_or_default().1,
    );
    let Some(files) = files else { return Snapshot::load(disk) };
    let id_of = |name: &str| {
        name.strip_suffix(".md")?
            .parse::<Id>()
            .ok()
            .filter(|id| name[2..].starts_with(id.digits()) && name.starts_with('L'))
    };
    let stamps: FxHashMap<Id, u64> =
        files.iter().filter_map(|(name, stamp)| Some((id_of(name)?, (*stamp)?))).collect();
    let entered = cached.len();
    let mut records = Vec::with_capacity(files.len());
    let valid = cached.into_iter().filter(|(stamp, record)| stamps.get(&record.id) == Some(stamp));
    records.extend(valid.map(|(_, record)| record));
    let is_held = |name: &str| {
        id_of(name).is_some_and(|id| records.binary_search_by_key(&id, |record| record.id).is_ok())
    };
    let unheld =
        files.iter().filter(|(name, _)| records.len() < files.len() && !is_held(name) && !is_clutter(name));
    let mut paths: Vec<_> = unheld.map(|(name, _)| format!("{}/{name}", record_file::DIR)).collect();
    paths.sort_unstable();
    let mut snapshot = Snapshot::read(disk, &paths);
    let has_news =
        records.len() != entered || snapshot.records.iter().any(|record| stamps.contains_key(&record.id));
    if !snapshot.records.is_empty() {
        records.append(&mut snapshot.records);
        records.sort_by_cached_key(|record| record.id);
    }
    snapshot.records = records;
    if may_write && has_news {
        let stamped = snapshot.records.iter().filter_map(|record| Some((*stamps.get(&record.id)?, record)));
        sealed::write(cache_file, &(), &stamped.collect::<Vec<_>>());
    }
    Ok(snapshot)
}

/// A file's name and stamp. `None` for a folder, whose files only a full walk finds.
fn look_at(entry: &DirEntry, settled: i64) -> Option<(String, Stamp)> {
    let metadata = entry.metadata().ok().filter(|metadata| !metadata.is_dir())?;
    let stamp = sealed::stamp(&metadata).filter(|(_, changed)| metadata.is_file() && *changed < settled);
    Some((entry.file_name().into_string().ok()?, stamp.map(|(stamp, _)| stamp)))
}

/// A digest of a file's metadata, or `None` if it changed too lately for that to vouch for its content.
pub fn settled_stamp(file: &Metadata) -> Stamp {
    let (stamp, changed) = sealed::stamp(file)?;
    (changed < env::real_time().as_second() - SETTLING_SECONDS).then_some(stamp)
}

/// One digest of the names and metadata of all records. `None` if it cannot vouch for their content, or
/// they are too few to be worth it.
pub fn stamp_of_all(disk: &Disk) -> Option<u64> {
    let entries: Vec<_> =
        fs::read_dir(disk.root.join(record_file::DIR)).ok()?.collect::<Result<_, _>>().ok()?;
    let settled = env::real_time().as_second() - SETTLING_SECONDS;
    let stamp = |entry: &DirEntry| Some(sealed::digest(look_at(entry, settled).filter(|it| it.1.is_some())?));
    let stamps = (entries.len() >= WORTH_KEEPING).then(|| entries.par_iter().with_min_len(200).map(stamp))?;
    stamps.try_reduce(|| 0, |a, b| Some(a.wrapping_add(b)))
}
