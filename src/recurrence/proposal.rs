//! A candidate as a pending record.

use jiff::Timestamp;

use super::{Candidate, Seen};
use crate::lesson::{Evidence, Id, Record, Severity, Tag};

/// The most sightings that a record quotes: the first, and the latest.
const QUOTED: usize = 20;

/// A candidate as a record that waits for review. A fact goes to packets only, and not to
/// `target`. `by` is an operator who queued it early.
pub fn propose(candidate: &Candidate, target: String, at: Timestamp, by: Option<&str>) -> Record {
    let tag = if candidate.tag == Tag::Heuristic { Tag::Pattern } else { candidate.tag };
    let mut record = Record::new(candidate.id, &candidate.text, tag);
    record.severity = candidate.severity;
    record.target = (!candidate.is_fact()).then_some(target);
    record.pinned = candidate.as_rule && candidate.severity >= Some(Severity::High);
    candidate.ids.iter().for_each(|id| record.add_alias(*id));
    record.evidence = quote(candidate.sightings.iter());
    record.proposed(at, by, &candidate.why)
}

/// A pending record with the sightings that have come since, and without those that a verdict has
/// taken from it. A new likely one is left out: nobody was shown it, so nobody would confirm it.
pub fn refresh(record: &Record, candidate: &Candidate) -> Record {
    let mut record = record.clone();
    let was_shown = |seen: &Seen| record.evidence.iter().any(|quoted| Id::of(&quoted.text) == seen.id);
    record.evidence =
        quote(candidate.sightings.iter().filter(|seen| seen.link.is_certain() || was_shown(seen)));
    record
}

fn quote<'a>(sightings: impl Iterator<Item = &'a Seen>) -> Vec<Evidence> {
    let quote = |seen: &Seen| Evidence {
        day: seen.day,
        path: seen.path.to_string(),
        line: seen.line,
        link: seen.link,
        text: seen.text.clone(),
    };
    let mut evidence: Vec<_> = sightings.map(quote).collect();
    if evidence.len() > QUOTED {
        evidence.drain(1..=evidence.len() - QUOTED);
    }
    evidence
}
