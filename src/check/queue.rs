//! Whether the queue shows the records.

use rustc_hash::FxHashSet;

use super::{Code, Finding, records, text};
use crate::config::Config;
use crate::error::FlawKind;
use crate::files::{Snapshot, Source};
use crate::formats::queue;
use crate::formats::queue::Entry;
use crate::lesson::Id;
use crate::sync;
use crate::text::decode;

pub fn check(source: &dyn Source, snapshot: &Snapshot, config: &Config) -> Vec<Finding> {
    let path = &config.queue;
    let bytes = match source.read(path) {
        Ok(content) => content.unwrap_or_default(),
        Err(error) => return vec![Finding::unreadable(path, &error)],
    };
    let entries = match queue::entries(&bytes) {
        Ok(entries) => entries,
        Err(flaw) if flaw.kind == FlawKind::Foreign => {
            let (message, fix) = (
                "this queue is in a format that lessons does not know, so nothing can be queued",
                "move it, or set `queue:` in .lessons/config.yaml to another file",
            );
            return vec![Finding::warning(Code::ForeignQueue, path, flaw.line, message, fix)];
        }
        Err(flaw) => return vec![Finding::flaw(path, &flaw, Code::BadFrontMatter, "mend that line")],
    };
    let mut findings = text::tokens(path, &decode(&bytes), 1, "run `lessons sync`, which masks it");
    findings.extend(text::tags(path, &decode(&bytes), &config.notes));
    let stale =
        |line, message: String| Finding::warning(Code::StaleQueue, path, line, message, "run `lessons sync`");
    let mut shown = FxHashSet::default();
    for entry in &entries {
        let cause = staleness(entry, snapshot, config, &mut shown);
        findings.extend(cause.map(|cause| stale(entry.line, cause).of(entry.id).about(Id::of(&entry.title))));
    }
    for record in snapshot.records.iter().filter(|record| record.is_queued() && !shown.contains(&record.id)) {
        findings.push(
            stale(1, format!("the queue has no entry for {}, which is {}", record.id, record.review()))
                .of(record.id),
        );
    }
    findings
}

/// How an entry differs from the records, if it does. `shown` are the lessons of the entries above it.
fn staleness(
    entry: &Entry,
    snapshot: &Snapshot,
    config: &Config,
    shown: &mut FxHashSet<Id>,
) -> Option<String> {
    let Some(id) = entry.id else { return Some("this handwritten entry has no record yet".to_owned()) };
    match snapshot.get(id) {
        None if records::is_damaged(snapshot, id) => None,
        None => Some(format!("{id} has no record")),
        Some(record) if !record.is_queued() => {
            Some(format!("{id} is {} and asks for nothing", record.review()))
        }
        Some(record) if !shown.insert(record.id) => Some(format!("{id} is in the queue twice")),
        Some(record) if !sync::agrees(entry, record, &config.routes) => {
            Some(format!("this entry differs from the record of {id}, which is {}", record.review()))
        }
        Some(_) => None,
    }
}
