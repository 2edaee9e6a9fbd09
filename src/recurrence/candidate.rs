//! What a survey tells its readers.

use std::sync::Arc;

use serde::Serialize;

use crate::lesson::{Day, Id, Link, Severity, Tag, vocabulary};
use crate::matching::Comparison;

vocabulary! {
    /// How far a lesson has come.
    Status {
        /// It has not recurred enough.
        Waiting = "waiting",
        /// `propose` would queue it.
        Ready = "ready",
        Pending = "pending",
        Approved = "approved",
        Rejected = "rejected",
        /// It likely repeats a rejected lesson, and waits for an operator to release it.
        Held = "held",
        /// A rule file already says it.
        Covered = "covered",
    }
}

/// One lesson, with every sighting of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Candidate {
    /// Its record's id, or else that of its oldest certain wording.
    pub id: Id,
    pub text: String,
    /// The strongest of its tags.
    pub tag: Tag,
    /// Whether it is proposed as a rule, and not as a pattern.
    pub as_rule: bool,
    pub severity: Option<Severity>,
    pub status: Status,
    /// The most distinct days that lie within the window, likely links included.
    pub days: usize,
    /// As `days`, by certain links alone.
    pub certain_days: usize,
    /// The days that make it ready.
    pub needed: usize,
    /// Oldest first; those without a date last.
    pub sightings: Vec<Seen>,
    /// The ids of its certain wordings, its own first.
    pub ids: Vec<Id>,
    /// What holds it, covers it, or may be repeated by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Box<Neighbour>>,
    /// Each gate's numbers, in a sentence.
    pub why: String,
}

/// A sighting, and why it belongs to its candidate.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Seen {
    /// The id of this wording.
    pub id: Id,
    pub day: Option<Day>,
    pub path: Arc<str>,
    pub line: usize,
    pub text: String,
    pub link: Link,
    /// The grounds for a likely link.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

/// A lesson, a candidate or a line of a rule file that resembles some text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Neighbour {
    pub id: Id,
    pub text: String,
    /// Where it stands, or was last seen: a path, with `:line` if there is one.
    pub place: Option<String>,
    pub status: Status,
    /// Why it was rejected or retired.
    pub reason: Option<String>,
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// Two wordings that may be one lesson, on which nobody has given a verdict.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    pub id: Id,
    pub text: String,
    pub other: Neighbour,
}
