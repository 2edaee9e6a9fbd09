//! Cache files. One that is damaged, or that another build wrote, reads as absent.

use std::fs::{self, Metadata};
use std::hash::{Hash, Hasher};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::put;

/// Items are encoded in slices of this many, which can be decoded side by side.
const SLICE: usize = 250;

/// Keeps `items`, and a `key` that says what they were made from. A failure costs only time.
pub fn write<K: Serialize, T: Serialize>(file: &Path, key: &K, items: &[T]) {
    let encode = || {
        let slices: Vec<_> = items.chunks(SLICE).map(postcard::to_stdvec).collect::<Result<_, _>>().ok()?;
        let payload = postcard::to_stdvec(&(key, slices)).ok()?;
        Some([&seal(&payload)?[..], &payload].concat())
    };
    let _ = encode().map(|bytes| put(file, Some(&bytes)));
}

pub fn read<K: DeserializeOwned, T: DeserializeOwned + Send>(file: &Path) -> Option<(K, Vec<T>)> {
    let bytes = fs::read(file).ok()?;
    let (_, payload) =
        bytes.split_first_chunk::<8>().filter(|(given, payload)| seal(payload) == Some(**given))?;
    let (key, slices): (K, Vec<&[u8]>) = postcard::from_bytes(payload).ok()?;
    let decode = |slice: &&[u8]| postcard::from_bytes::<Vec<T>>(slice).ok();
    let slices: Vec<_> = match slices.len() {
        ..=1 => slices.iter().map(decode).collect::<Option<_>>()?,
        _ => slices.par_iter().map(decode).collect::<Option<_>>()?,
    };
    let mut items = Vec::with_capacity(slices.len() * SLICE);
    slices.into_iter().for_each(|slice| items.extend(slice));
    Some((key, items))
}

/// Ties a cache to its content, and to the very build that made it.
fn seal(payload: &[u8]) -> Option<[u8; 8]> {
    let build = stamp(&fs::metadata(std::env::current_exe().ok()?).ok()?)?;
    Some(digest((env!("CARGO_PKG_VERSION"), build, payload)).to_le_bytes())
}

/// A digest of a file's metadata, and the second of its latest change.
#[cfg(unix)]
pub fn stamp(file: &Metadata) -> Option<(u64, i64)> {
    use std::os::unix::fs::MetadataExt;
    let facts = (file.len(), file.ino(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec());
    Some((digest(facts), file.ctime()))
}

#[cfg(not(unix))]
pub fn stamp(file: &Metadata) -> Option<(u64, i64)> {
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
