//! Logs that stay in this clone. Each is a file in a subfolder of the spool, and so is never filed.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Events, Spool, lines};
use crate::error::Result;
use crate::lesson::Event;

/// `name` is such as `runs/1f0c.jsonl`.
pub fn append<T: Serialize>(spool: &Spool, name: &str, event: Event<T>) -> Result<()> {
    spool.append_to(name, &lines::encode(&[event])?)
}

/// A log's entries, in the order in which they were written.
pub fn read<T: DeserializeOwned>(spool: &Spool, name: &str) -> Result<Events<T>> {
    let mut all = Events { events: Vec::new(), warnings: Vec::new() };
    for (name, bytes) in spool.read(name)? {
        let (events, warning) = lines::parse(&name, &bytes);
        all.events.extend(events);
        all.warnings.extend(warning);
    }
    all.events.sort_by_key(|event| event.seq);
    Ok(all)
}
