//! What the ledger keeps of packets and votes, and the totals that follow from it.

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Status;
use crate::lesson::{Event, Id, Kind, Record, vocabulary};

/// A packet that was emitted. The task is not kept: prompts are private.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    /// What emitted it: `inject`, `mcp`, or the agent whose hook it was.
    pub via: String,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    pub rows: Vec<Id>,
    /// Those of them that matched a task, and did not only fill room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub matched: Vec<Id>,
    pub omitted: usize,
    /// The packet, to the byte.
    pub text: String,
}

/// A delivery without its text, for readers of the whole ledger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitted {
    pub via: Box<str>,
    pub rows: Box<[Id]>,
    #[serde(default)]
    pub matched: Box<[Id]>,
}

impl Kind for Delivery {
    const NAME: &'static str = "deliveries";
}

impl Kind for Emitted {
    const NAME: &'static str = Delivery::NAME;
}

vocabulary! {
    /// Whether a lesson helped.
    Opinion { Up = "up", Down = "down" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vote {
    pub lesson: Id,
    pub vote: Opinion,
}

impl Kind for Vote {
    const NAME: &'static str = "votes";
}

/// The votes that count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub up: usize,
    pub down: usize,
}

impl Tally {
    pub fn net(self) -> i64 {
        self.up as i64 - self.down as i64
    }
}

/// What the ledger says of one lesson.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub deliveries: usize,
    /// The distinct runs among the deliveries that name one.
    pub runs: usize,
    pub last_delivery: Option<Timestamp>,
    pub votes: Tally,
}

/// Gives the id under which a lesson is known today, since events outlive a merge.
fn survivors(records: &[Record]) -> impl Fn(Id) -> Id + use<> {
    let aliases = records.iter().flat_map(|record| record.aliases.iter().map(|alias| (*alias, record.id)));
    let aliases: FxHashMap<Id, Id> = aliases.collect();
    move |id| aliases.get(&id).copied().unwrap_or(id)
}

/// Each lesson's votes, given in the order of replay. A run has one vote on a lesson, its latest,
/// and all votes that name no run share one.
pub fn tallies(records: &[Record], votes: &[Event<Vote>]) -> FxHashMap<Id, Tally> {
    let mut tallies: FxHashMap<Id, Tally> = FxHashMap::default();
    if votes.is_empty() {
        return tallies;
    }
    let (survivor, mut counted) = (survivors(records), FxHashSet::default());
    for event in votes.iter().rev() {
        let id = survivor(event.what.lesson);
        if counted.insert((id, event.run.as_deref())) {
            let tally = tallies.entry(id).or_default();
            match event.what.vote {
                Opinion::Up => tally.up += 1,
                Opinion::Down => tally.down += 1,
            }
        }
    }
    tallies
}

/// The totals of every lesson that has a delivery or a vote, by its record's id.
pub fn totals(
    records: &[Record],
    deliveries: &[Event<Emitted>],
    votes: &[Event<Vote>],
) -> FxHashMap<Id, Totals> {
    let survivor = survivors(records);
    let mut totals: FxHashMap<Id, Totals> = FxHashMap::default();
    // Taking the deliveries run by run spares a set of every pair of run and lesson.
    let mut by_run: Vec<_> = deliveries.iter().collect();
    by_run.sort_unstable_by_key(|event| &event.run);
    for events in by_run.chunk_by(|a, b| a.run == b.run) {
        let mut in_this_run = FxHashSet::default();
        for event in events {
            let ids: FxHashSet<Id> = event.what.rows.iter().copied().map(&survivor).collect();
            for id in ids {
                let total = totals.entry(id).or_default();
                total.deliveries += 1;
                total.runs += usize::from(event.run.is_some() && in_this_run.insert(id));
                total.last_delivery = total.last_delivery.max(Some(event.at));
            }
        }
    }
    for (id, tally) in tallies(records, votes) {
        totals.entry(id).or_default().votes = tally;
    }
    totals
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lesson::Tag;

    fn event<T>(second: i64, run: Option<&str>, what: T) -> Event<T> {
        let at = Timestamp::from_second(second).unwrap();
        Event { id: second.to_string(), at, seq: 0, run: run.map(str::to_owned), what }
    }

    #[test]
    fn totals_follow_a_merge_and_count_a_run_once() {
        let (id, alias) = (Id::of("kept"), Id::of("merged"));
        let mut records = [Record::new(id, "kept", Tag::Rule)];
        records[0].add_alias(alias);
        let sent = |at, run, rows: &[Id]| {
            event(at, run, Emitted { via: "inject".into(), rows: rows.into(), matched: rows.into() })
        };
        let deliveries = [
            sent(1, Some("b"), &[alias, id]),
            sent(2, Some("a"), &[id]),
            sent(3, None, &[id]),
            sent(4, Some("b"), &[id]),
        ];
        let vote = |at, run, lesson, vote| event(at, run, Vote { lesson, vote });
        let votes = [
            vote(1, Some("a"), alias, Opinion::Up),
            vote(2, Some("a"), id, Opinion::Down),
            vote(3, None, id, Opinion::Up),
            vote(4, None, id, Opinion::Up),
        ];
        let last_delivery = Timestamp::from_second(4).ok();
        let expected = Totals { deliveries: 4, runs: 2, last_delivery, votes: Tally { up: 1, down: 1 } };
        assert_eq!(totals(&records, &deliveries, &votes), FxHashMap::from_iter([(id, expected)]));
    }
}
