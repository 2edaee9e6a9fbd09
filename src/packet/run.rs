//! What a run remembers for as long as it lasts. None of it is ever filed.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Status;
use crate::lesson::Id;

/// One line of a run's log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Entry {
    DeadEnd {
        text: String,
    },
    /// A hook put a packet into the run's context.
    Sent {
        status: Status,
        /// The ids of its lessons, and those of their words at the time.
        rows: Vec<Id>,
        dead_ends: Vec<String>,
    },
    /// A reminder that the client takes only after the tool call that caused it.
    Owed {
        text: String,
    },
    /// How the work tree stood when the run began, so that only the run's own work is judged at its end.
    Began(Baseline),
    /// The reminders so far were given.
    Reminded,
    /// The context was emptied for other work.
    Cleared,
    /// The context was summarised, and the work goes on.
    Compacted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub commit: String,
    /// How often each guard was already broken in each file.
    pub breaches: BTreeMap<String, usize>,
}

/// An entry, as the log has it.
#[derive(Serialize, Deserialize)]
pub struct Logged {
    /// The session, or the subagent in it, whose context it is about. `None` is all of the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(flatten)]
    pub entry: Entry,
}

/// Where a run stands after its entries.
#[derive(Debug, Default)]
pub struct Memory {
    /// Oldest first, each once.
    dead_ends: Vec<String>,
    pub has_had_a_packet: bool,
    pub owed: Vec<String>,
    pub baseline: Option<Baseline>,
    pub context: Context,
    /// The lessons that compaction took out of the context.
    pub lost: FxHashSet<Id>,
}

/// What hooks have sent since the context was last cleared or compacted.
#[derive(Debug, Default)]
pub struct Context {
    pub packets: usize,
    pub rows: FxHashSet<Id>,
    pub dead_ends: FxHashSet<String>,
    pub knows_of_damage: bool,
}

impl Memory {
    pub fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::DeadEnd { text } => {
                self.dead_ends.retain(|known| *known != text);
                self.dead_ends.push(text);
            }
            Entry::Sent { status, rows, dead_ends } => {
                self.has_had_a_packet |= status != Status::Unavailable;
                self.context.packets += usize::from(status != Status::Unavailable);
                self.context.rows.extend(rows);
                self.context.dead_ends.extend(dead_ends);
                self.context.knows_of_damage |= status == Status::Degraded;
            }
            Entry::Owed { text } => self.owed.push(text),
            Entry::Began(baseline) => _ = self.baseline.get_or_insert(baseline),
            Entry::Reminded => self.owed.clear(),
            Entry::Cleared => (self.context, self.lost) = Default::default(),
            Entry::Compacted => self.lost.extend(std::mem::take(&mut self.context).rows),
        }
    }

    /// The latest dead ends, oldest first.
    pub fn dead_ends(&self, most: usize) -> &[String] {
        &self.dead_ends[self.dead_ends.len().saturating_sub(most)..]
    }
}
