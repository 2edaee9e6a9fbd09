//! Parsed records, kept between runs so that a prompt's hook need not read every file.
//!
//! As in Git's index, an entry holds while its file's size, inode and times are unchanged, and a
//! file that was changed a moment ago is never entered: a second change within the same tick of
//! the file system's clock would look the same.

use std::fs::{self, DirEntry, Metadata};
use std::hash::{Hash, Hasher};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};

use super::{Disk, put};
use crate::edge::env;
use crate::error::Result;
use crate::files::{Snapshot, Source, is_clutter};
use crate::formats::record_file;
use crate::lesson::{Id, Record};

/// Fewer records than this are read faster than a cache is kept.
const WORTH_KEEPING: usize = 50;

/// Longer than the coarsest tick among common file systems (FAT has 2 seconds).
const SETTLING_SECONDS: i64 = 3;

/// Records are encoded in slices of this many, which can be decoded side by side.
const SLICE: usize = 250;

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
        || fs::read(cache_file).ok().and_then(|bytes| decode(&bytes)).unwrap_or_default(),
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
    let entered = cached.iter().map(Vec::len).sum::<usize>();
    let mut records = Vec::with_capacity(files.len());
    let valid = cached.into_iter().flatten().filter(|(stamp, record)| stamps.get(&record.id) == Some(stamp));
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
        // A cache that cannot be written costs only time.
        let _ = encode(&snapshot.records, &stamps).map(|bytes| put(cache_file, Some(&bytes)));
    }
    Ok(snapshot)
}

/// A file's name and stamp. `None` for a folder, whose files only a full walk finds.
fn look_at(entry: &DirEntry, settled: i64) -> Option<(String, Stamp)> {
    let metadata = entry.metadata().ok().filter(|metadata| !metadata.is_dir())?;
    let stamp = stamp(&metadata).filter(|(_, changed)| metadata.is_file() && *changed < settled);
    Some((entry.file_name().into_string().ok()?, stamp.map(|(stamp, _)| stamp)))
}

/// A digest of a file's metadata, or `None` if it changed too lately for that to vouch for its content.
pub fn settled_stamp(file: &Metadata) -> Stamp {
    let (stamp, changed) = stamp(file)?;
    (changed < env::real_time().as_second() - SETTLING_SECONDS).then_some(stamp)
}

/// The digest, and the second of the file's latest change.
#[cfg(unix)]
fn stamp(file: &Metadata) -> Option<(u64, i64)> {
    use std::os::unix::fs::MetadataExt;
    let facts = (file.len(), file.ino(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec());
    Some((digest(facts), file.ctime()))
}

#[cfg(not(unix))]
fn stamp(file: &Metadata) -> Option<(u64, i64)> {
    let changed = file.modified().ok()?;
    Some((
        digest((file.len(), changed, file.created().ok())),
        jiff::Timestamp::try_from(changed).ok()?.as_second(),
    ))
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Ties a cache to its content, and to the very build that wrote it.
pub fn seal(payload: &[u8]) -> Option<[u8; 8]> {
    let build = stamp(&fs::metadata(std::env::current_exe().ok()?).ok()?)?;
    Some(digest((env!("CARGO_PKG_VERSION"), build, payload)).to_le_bytes())
}

fn encode(records: &[Record], stamps: &FxHashMap<Id, u64>) -> Option<Vec<u8>> {
    let stamped: Vec<_> =
        records.iter().filter_map(|record| Some((*stamps.get(&record.id)?, record))).collect();
    let slices: Vec<_> = stamped.chunks(SLICE).map(postcard::to_stdvec).collect::<Result<_, _>>().ok()?;
    let payload = postcard::to_stdvec(&slices).ok()?;
    Some([&seal(&payload)?[..], &payload].concat())
}

fn decode(bytes: &[u8]) -> Option<Vec<Vec<(u64, Record)>>> {
    let (_, payload) =
        bytes.split_first_chunk::<8>().filter(|(given, payload)| seal(payload) == Some(**given))?;
    let slices: Vec<&[u8]> = postcard::from_bytes(payload).ok()?;
    slices.into_par_iter().map(|slice| postcard::from_bytes(slice).ok()).collect()
}
