//! Counts the passages that no reader has seen, and loads the newest of them.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cache::Cache;
use super::days::Days;
use super::find::{self, MemoryFolder, Transcript};
use super::outline::{Entry, MAX_PASSAGES, Outline};
use super::scope::Scope;
use super::{Summary, stream};
use crate::edge::env::Env;
use crate::lesson::{Day, Id};
use crate::sessions::{Passage, memory};
use crate::text::{decode, wording};

const MAX_MEMORY_FILE_BYTES: u64 = 1 << 20;

/// Transcripts are read side by side until they add up to this much, which bounds the memory that
/// their outlines take. An outline has a limit, so no file counts as more than a quarter of it.
const BATCH_BYTES: u64 = 256 << 20;

pub struct Wanted<'a> {
    /// The marks of the passages that a reader has seen.
    pub read: &'a FxHashSet<Id>,
    pub since: Option<Day>,
    /// Passages are loaded until they have this many characters.
    pub room: usize,
}

/// Unread passages of one transcript or memory file, in the order of their lines.
pub struct Session {
    pub place: String,
    pub passages: Vec<(Option<Day>, Passage)>,
}

#[derive(Default)]
pub struct Unread {
    /// As many as there was room for.
    pub loaded: Vec<Session>,
    // These four count what was not loaded too.
    pub files: usize,
    pub passages: usize,
    pub characters: usize,
    pub dense: usize,
    pub summary: Summary,
}

/// Goes through the transcripts of the workspace at `root`, newest first, and then its memory files.
pub fn unread(root: &Path, env: &Env, wanted: Wanted) -> Unread {
    let scope = Scope::of(root);
    let days = Days::new(env, wanted.since);
    let mut tally = Tally { wanted, days, counted: FxHashSet::default(), unread: Unread::default() };
    let (transcripts, memories) = find::all(&scope, &mut tally.unread.summary.warnings);
    let our_folders = tally.transcripts(&transcripts, &scope);
    for folder in
        memories.iter().filter(|folder| folder.is_ours || our_folders.contains(&folder.path.parent()))
    {
        tally.memory(folder);
    }
    Unread { summary: tally.unread.summary.shortened(), ..tally.unread }
}

struct Tally<'a> {
    wanted: Wanted<'a>,
    days: Days<'a>,
    /// A passage that stands in two files counts in the first.
    counted: FxHashSet<Id>,
    unread: Unread,
}

impl Tally<'_> {
    /// Gives the folders in which a transcript turned out to be this workspace's.
    fn transcripts<'a>(&mut self, files: &'a [Transcript], scope: &Scope) -> FxHashSet<Option<&'a Path>> {
        let mut cache = Cache::open(scope.main_root());
        cache.narrow(&files.iter().filter_map(|file| file.key).collect(), |outline| outline.holds_in(scope));
        let recent: Vec<_> = files.iter().filter(|file| self.days.may_hold_wanted(file)).collect();
        let (mut our_folders, mut passages_left) = (FxHashSet::default(), MAX_PASSAGES);
        'files: for batch in batches(&recent) {
            let uncached: Vec<_> = batch.iter().filter(|file| cache.get(file.key).is_none()).collect();
            let fresh: Vec<_> =
                uncached.par_iter().with_max_len(1).map(|file| Outline::read(file, scope)).collect();
            let mut fresh = uncached.into_iter().zip(fresh).peekable();
            for file in batch {
                let read = fresh.next_if(|(next, _)| next.path == file.path);
                let read =
                    read.and_then(|(_, outline)| self.unread.summary.unless_failed(&file.path, outline));
                let Some(outline) = read.as_ref().or_else(|| cache.get(file.key)) else { continue };
                if self.unread.summary.count(file, &outline.streamed) {
                    our_folders.insert(file.path.parent());
                }
                let chosen = self.choose(outline.entries.iter().rev().take(passages_left).copied());
                self.load(file, scope, chosen);
                let left = passages_left.checked_sub(outline.entries.len());
                if let Some((key, outline)) = file.key.zip(read) {
                    cache.insert(key, outline);
                }
                let Some(left) = left else {
                    let limit = wording::thousands(MAX_PASSAGES);
                    let cause = format!("only the newest {limit} prompts and failed commands are looked at");
                    self.unread
                        .summary
                        .warn(&file.path, format!("its start and all older sessions were not read: {cause}"));
                    break 'files;
                };
                passages_left = left;
            }
        }
        cache.save();
        our_folders
    }

    fn memory(&mut self, folder: &MemoryFolder) {
        for (path, metadata) in find::memory_files(folder, &mut self.unread.summary.warnings) {
            let summary = &mut self.unread.summary;
            summary.count_file(folder.client);
            if metadata.len() > MAX_MEMORY_FILE_BYTES {
                summary.warn(
                    &path,
                    format!("not read: larger than the limit of {} MiB", MAX_MEMORY_FILE_BYTES >> 20),
                );
                continue;
            }
            let Some(bytes) = summary.unless_failed(&path, std::fs::read(&path)) else { continue };
            let changed = metadata.modified().ok().and_then(|time| time.try_into().ok());
            let mut passages = memory::read(&decode(&bytes), changed);
            let mut chosen = self.choose(passages.iter().map(Entry::of));
            passages.retain(|passage| chosen.remove(&passage.mark));
            let name = folder.label.join(path.strip_prefix(&folder.path).unwrap_or(&path));
            self.add(folder.client.memory_place(&name), passages);
        }
    }

    /// Counts the unread ones among one file's entries, and gives the marks of those that there is room for.
    fn choose(&mut self, entries: impl Iterator<Item = Entry>) -> FxHashSet<Id> {
        let (mut chosen, before) = (FxHashSet::default(), self.unread.passages);
        for Entry { mark, second, characters, dense } in entries {
            if !self.wanted.read.contains(&mark) && self.days.is_wanted(second) && self.counted.insert(mark) {
                if self.unread.characters < self.wanted.room {
                    chosen.insert(mark);
                }
                self.unread.passages += 1;
                self.unread.characters += characters;
                self.unread.dense += dense;
            }
        }
        self.unread.files += usize::from(self.unread.passages > before);
        chosen
    }

    fn load(&mut self, file: &Transcript, scope: &Scope, mut chosen: FxHashSet<Id>) {
        if chosen.is_empty() {
            return;
        }
        let mut passages = Vec::new();
        let keep = |passage: Passage| passages.extend(chosen.remove(&passage.mark).then_some(passage));
        self.unread.summary.unless_failed(&file.path, stream::passages(file, scope, keep));
        passages.sort_by_key(|passage| passage.line);
        self.add(file.client.session_place(&file.id), passages);
    }

    fn add(&mut self, place: String, passages: Vec<Passage>) {
        let dated = passages.into_iter().map(|passage| (self.days.of(Entry::of(&passage).second), passage));
        let passages: Vec<_> = dated.collect();
        if !passages.is_empty() {
            self.unread.loaded.push(Session { place, passages });
        }
    }
}

fn batches<'a, 'b>(mut files: &'a [&'b Transcript]) -> impl Iterator<Item = &'a [&'b Transcript]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fills_batch = |file: &&Transcript| {
            total += file.bytes.min(BATCH_BYTES / 4);
            total >= BATCH_BYTES
        };
        let batch;
        (batch, files) =
            files.split_at(files.iter().position(fills_batch).map_or(files.len(), |last| last + 1));
        (!batch.is_empty()).then_some(batch)
    })
}
