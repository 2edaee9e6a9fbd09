//! The outlines of a workspace's transcripts, kept between runs.
//!
//! They lie in the user's cache folder, so that a dry run can keep them and still change nothing in the
//! repository. An outline's key changes with its transcript, and a seal vouches for the whole file. A
//! cache that cannot be read or written costs only time.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;
use crate::edge::env;
use crate::edge::store::sealed;
use crate::lesson::Id;

/// More than the outlines of the most passages that are looked at can take up.
const MAX_BYTES: u64 = 64 << 20;

pub struct Cache {
    path: Option<PathBuf>,
    outlines: FxHashMap<u64, Outline>,
    has_news: bool,
}

impl Cache {
    pub fn open(root: &Path) -> Self {
        let base = env::user_folder(Some("XDG_CACHE_HOME"), ".cache");
        let name = format!("sessions-{}.cache", Id::of_key(&root.to_string_lossy()).digits());
        let path = base.map(|base| base.join("lessons").join(name));
        Self { outlines: path.as_deref().and_then(load).unwrap_or_default(), path, has_news: false }
    }

    /// Drops the outlines that `keep` refuses, and those of any other key than `keys`.
    pub fn narrow(&mut self, keys: &FxHashSet<u64>, keep: impl Fn(&Outline) -> bool) {
        let before = self.outlines.len();
        self.outlines.retain(|key, outline| keys.contains(key) && keep(outline));
        self.has_news |= self.outlines.len() < before;
    }

    pub fn get(&self, key: Option<u64>) -> Option<&Outline> {
        self.outlines.get(&key?)
    }

    pub fn insert(&mut self, key: u64, outline: Outline) {
        self.outlines.insert(key, outline);
        self.has_news = true;
    }

    pub fn save(self) {
        if let Some(path) = self.path.filter(|_| self.has_news) {
            sealed::write(&path, &(), &Vec::from_iter(self.outlines));
        }
    }
}

fn load(path: &Path) -> Option<FxHashMap<u64, Outline>> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
    Some(sealed::read::<(), _>(path)?.1.into_iter().collect())
}
