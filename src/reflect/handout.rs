//! A sheet that was given to a running agent, whose answer comes with a later command.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Sheet;

/// How often a reader may fail on one sheet before the sheet is set aside.
pub const ATTEMPTS: usize = 2;

/// How long a failure is held against a sheet.
const SET_ASIDE_FOR: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Serialize, Deserialize)]
pub struct Handout {
    pub sheet: Sheet,
    /// When each answer came of which nothing could be used.
    pub failures: Vec<Timestamp>,
}

impl Handout {
    pub fn is_set_aside(&self, now: Timestamp) -> bool {
        self.failures.iter().filter(|at| now.duration_since(**at) < SET_ASIDE_FOR).count() >= ATTEMPTS
    }
}
