//! Events: first in a spool that Git does not see, then in files that never change once committed.

mod lines;
pub mod log;
pub mod runs;
mod spool;

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use serde::Deserialize;
use sha2::{Digest, Sha256};
pub use spool::Spool;

use super::env;
use crate::error::Result;
use crate::files::Source;
use crate::lesson::{Event, Kind, Warning};

pub const DIR: &str = ".lessons/ledger";

/// How many ledger files are held in memory at once.
const BATCH: usize = 16;

/// A ledger file holds at most this many events, so that none grows past what is read.
const EVENTS_PER_FILE: usize = 2_000;

pub struct Events<T> {
    /// In the order of replay, each once.
    pub events: Vec<Event<T>>,
    /// Lines and files that could not be read.
    pub warnings: Vec<Warning>,
}

/// A new event with a random id, so that two equal events are two.
pub fn event<T>(at: jiff::Timestamp, run: Option<String>, what: T) -> Event<T> {
    let clock = env::real_time();
    // Without the system's randomness, the process and the clock still tell events apart.
    let random = getrandom::u64()
        .unwrap_or_else(|_| u64::from(std::process::id()) << 32 | clock.subsec_nanosecond() as u64);
    Event { id: format!("{random:016x}"), at, seq: clock.as_microsecond().unsigned_abs(), run, what }
}

/// Every event of a kind: those filed in `source`, and those in the spool. To save memory, `T` may
/// be a type that leaves out fields of the kind.
pub fn read<T: Kind>(source: &dyn Source, spool: &Spool) -> Result<Events<T>> {
    read_where(source, spool, &|_| true)
}

/// Tells which events a reader wants.
type Wanted<'a, T> = &'a (dyn Fn(&Event<T>) -> bool + Sync);

/// The same, holding only the events that are `wanted` in memory.
pub fn read_where<T: Kind>(source: &dyn Source, spool: &Spool, wanted: Wanted<'_, T>) -> Result<Events<T>> {
    let mut all = filed(source, T::NAME, wanted)?;
    for (name, bytes) in spool.contents(T::NAME)? {
        let (events, warnings) = lines::parse(&name, &bytes);
        all.events.extend(events.into_iter().filter(wanted));
        all.warnings.extend(warnings);
    }
    all.events.sort_unstable_by(|a, b| a.order().cmp(&b.order()));
    // An event that was imported twice may have two times. The earlier one stands.
    let first: Vec<bool> = {
        let mut seen = HashSet::with_capacity(all.events.len());
        all.events.iter().map(|event| seen.insert(event.id.as_str())).collect()
    };
    let mut first = first.into_iter();
    all.events.retain(|_| first.next().unwrap_or_default());
    Ok(all)
}

fn filed<T: serde::de::DeserializeOwned + Send>(
    source: &dyn Source,
    kind: &str,
    wanted: Wanted<'_, T>,
) -> Result<Events<T>> {
    let mut paths = source.list(&format!("{DIR}/{kind}"))?;
    paths.retain(|path| path.ends_with(".jsonl"));
    let mut all = Events { events: Vec::new(), warnings: Vec::new() };
    let parse = |(path, content): (&String, Result<Option<Vec<u8>>>)| match content {
        Ok(bytes) => lines::parse(path, &bytes.unwrap_or_default()),
        Err(error) => (Vec::new(), Some(Warning::new(path, None, error.message))),
    };
    for paths in paths.chunks(BATCH) {
        let contents = source.read_many(paths);
        let parsed: Vec<_> = match paths.len() {
            BATCH => paths.par_iter().zip(contents).map(parse).collect(),
            _ => paths.iter().zip(contents).map(parse).collect(),
        };
        for (events, warnings) in parsed {
            all.events.extend(events.into_iter().filter(wanted));
            all.warnings.extend(warnings);
        }
    }
    Ok(all)
}

/// What every event has, and no more.
#[derive(Deserialize)]
struct Nothing {}

fn filed_ids(source: &dyn Source, kind: &str) -> Result<HashSet<String>> {
    Ok(filed::<Nothing>(source, kind, &|_| true)?.events.into_iter().map(|event| event.id).collect())
}

/// A file that would take events from the spool into the ledger.
pub struct Filing {
    pub path: String,
    pub content: Vec<u8>,
    pub events: usize,
    /// The time of its first event.
    pub since: jiff::Timestamp,
}

/// The files that would file the spool's events that `source` does not hold. Their names come from
/// their content, so two clones never write different files under one name.
pub fn unfiled(source: &dyn Source, spool: &Spool) -> Result<Vec<Filing>> {
    let mut filings = Vec::new();
    for kind in spool.kinds() {
        let contents = spool.contents(&kind)?;
        let mut held = filed_ids(source, &kind)?;
        let mut months = BTreeMap::<_, Vec<_>>::new();
        for line in contents.iter().flat_map(|(_, bytes)| lines::split(bytes)) {
            if let Some(event) =
                lines::parse_one::<Nothing>(line).ok().filter(|event| held.insert(event.id.clone()))
            {
                months.entry(event.at.strftime("%Y-%m").to_string()).or_default().push((event, line));
            }
        }
        for (month, mut events) in months {
            events.sort_by(|a, b| a.0.order().cmp(&b.0.order()));
            for events in events.chunks(EVENTS_PER_FILE) {
                let content: Vec<u8> =
                    events.iter().flat_map(|(_, line)| [line, &b"\n"[..]]).flatten().copied().collect();
                let digest = digest(&content);
                let path =
                    format!("{DIR}/{kind}/{month}/{}-{digest}.jsonl", events[0].0.at.strftime("%Y-%m-%d"));
                filings.push(Filing { path, content, events: events.len(), since: events[0].0.at });
            }
        }
    }
    Ok(filings)
}

/// Enough of a hash to name a file by.
fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Drops from the spool what `default_branch` holds. Nothing less makes an event safe to forget.
pub fn release(default_branch: &dyn Source, spool: &Spool) -> Result<()> {
    runs::prune(spool);
    for kind in spool.kinds() {
        let held = filed_ids(default_branch, &kind)?;
        spool.retain(&kind, |line| {
            lines::parse_one::<Nothing>(line).is_ok_and(|event| !held.contains(&event.id))
                || lines::is_newer(line)
        })?;
    }
    Ok(())
}
