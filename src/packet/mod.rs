//! Chooses the lessons for a task, and words them as a packet. Nothing here does I/O.

mod compose;
mod events;
mod keywords;
mod paths;
mod rank;
mod relevance;
mod routing;
pub mod run;
#[cfg(test)]
mod tests;

pub use compose::{Extras, Limits, Packet, compose, oversized};
pub use events::{Delivery, Emitted, Opinion, Tally, Totals, Vote, tallies, totals};
pub use paths::Globs;
pub use rank::{Query, Ranking, Reader, Reason, rank};

use crate::lesson::vocabulary;

vocabulary! {
    /// How much of the store a packet rests on.
    Status {
        Ok = "ok",
        /// Some of it could not be read.
        Degraded = "degraded",
        /// None of it could be read.
        Unavailable = "unavailable",
    }
}
