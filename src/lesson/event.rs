//! Things that happened, as the ledger keeps them.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Id;

/// A sort of event. Each has a folder of its own in the ledger.
pub trait Kind: Serialize + DeserializeOwned + Send {
    /// The folder's name.
    const NAME: &'static str;
}

/// One line of the ledger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event<T> {
    /// An event that arrives twice has the same id, and counts once.
    pub id: String,
    pub at: Timestamp,
    /// Orders the events that share a time.
    #[serde(default)]
    pub seq: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(flatten)]
    pub what: T,
}

impl<T> Event<T> {
    /// The order in which events are replayed, in every clone.
    pub fn order(&self) -> (Timestamp, u64, &str) {
        (self.at, self.seq, &self.id)
    }
}

/// Someone's answer to "are these two wordings one lesson?".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub a: Id,
    pub b: Id,
    pub same: bool,
    /// The operator who answered. An agent's own verdict has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
}

impl Kind for Verdict {
    const NAME: &'static str = "verdicts";
}
