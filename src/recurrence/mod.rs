//! Decides what recurs: gathers sightings into candidates, and says which are ready for a person.

mod candidate;
mod certain;
mod findings;
mod gate;
mod groups;
mod likely;
mod map;
mod merge;
mod proposal;
mod survey;
#[cfg(test)]
mod tests;

pub use candidate::{Candidate, Neighbour, Question, Reading, Seen, Status};
pub use certain::Certain;
pub use certain::newest_first;
pub use findings::{Finding, Grouping, Reach};
pub use merge::{Merge, merges, split};
pub use proposal::{propose, refresh};
pub use survey::{Survey, shortlist, survey};

use crate::config::recurrence::Settings;
use crate::lesson::{Day, Event, Record, Sighting, Verdict};
use crate::matching::Matcher;

/// Everything that the decisions depend on. The order within a list does not matter, unless it says so.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub sightings: &'a [Sighting],
    pub records: &'a [Record],
    pub verdicts: &'a [Event<Verdict>],
    pub standing: &'a [Standing],
    pub findings: &'a [Finding],
    /// Oldest first: the latest sentence for a lesson is the one that is shown.
    pub groupings: &'a [Grouping],
    /// A sighting from a later day adds no day.
    pub today: Day,
    pub matcher: &'a Matcher,
    pub settings: &'a Settings,
}

impl<'a> Inputs<'a> {
    /// A workspace with nothing in it.
    pub fn new(matcher: &'a Matcher, settings: &'a Settings) -> Self {
        Self {
            sightings: &[],
            records: &[],
            verdicts: &[],
            standing: &[],
            findings: &[],
            groupings: &[],
            today: Day::MAX,
            matcher,
            settings,
        }
    }
}

/// An item that stands in a rule file in a person's own words.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// Otherwise it is a bullet that describes, and covers only a lesson in much the same words.
    pub is_instruction: bool,
    /// In its own words, and not just by standing under a heading such as "Conventions".
    pub gives_order: bool,
    pub path: String,
    /// 1-based.
    pub line: usize,
    pub text: String,
}
