//! What a survey tells its readers.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::Reach;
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

impl Candidate {
    /// Whether readers call it a fact, which is proposed for no rule file.
    pub fn is_fact(&self) -> bool {
        let mut reaches = self.sightings.iter().filter_map(|seen| seen.reading.as_ref()?.kind);
        self.tag == Tag::Untagged && !self.as_rule && reaches.any(|reach| reach == Reach::Fact)
    }

    /// Whether it has the days that it needs only through a reader's links.
    pub fn rests_on_reader(&self) -> bool {
        let (read, own): (Vec<_>, Vec<_>) =
            self.sightings.iter().partition(|seen| seen.link == Link::Read || seen.reading.is_some());
        let own_days: BTreeSet<_> = own.iter().map(|seen| seen.day).collect();
        !read.is_empty() && own_days.len() < self.needed
    }

    /// The day of its latest sighting.
    pub fn last_seen(&self) -> Option<Day> {
        self.sightings.iter().filter_map(|seen| seen.day).max()
    }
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
    /// What a reader made of `text`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<Box<Reading>>,
}

/// A reader's part in a sighting.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reading {
    /// The lesson that it saw there, before any grouping.
    pub id: Id,
    pub lesson: String,
    /// `None` where it only named a known lesson.
    pub kind: Option<Reach>,
    /// What was said in a session. It is for a person's eyes: JSON also goes to models and into pages.
    #[serde(skip)]
    pub private_words: Option<String>,
}

/// A lesson, a candidate or a line of a rule file that resembles some text.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Neighbour {
    pub id: Id,
    pub text: String,
    /// Where it stands, or was last seen: a path, with `:line` if there is one.
    pub place: Option<String>,
    pub status: Status,
    /// It is a line that a person wrote in a rule file, and not just like one.
    #[serde(skip)]
    pub is_handwritten: bool,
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
