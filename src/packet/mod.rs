//! Chooses the lessons for a task, and words them as a packet. Nothing here does I/O.

mod events;

pub use events::{Delivery, Emitted, Opinion, Tally, Totals, Vote, tallies, totals};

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
