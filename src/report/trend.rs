//! How many lessons each state has had, week by week.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::lesson::{Record, State};

const WEEKS: usize = 8;

#[derive(Debug, PartialEq, Serialize)]
pub struct Trend {
    pub state: State,
    pub count: usize,
    /// The count at intervals of seven days, oldest first. The last is `count`.
    pub weeks: [usize; WEEKS],
}

impl Trend {
    /// The change in the last seven days.
    pub fn change(&self) -> i64 {
        self.count as i64 - self.weeks[WEEKS - 2] as i64
    }
}

/// One for each state, read from the records' own histories.
pub fn trends(records: &[Record], now: Timestamp) -> Vec<Trend> {
    let state_then = |record: &Record, weeks_ago: usize| {
        if weeks_ago == 0 || record.history().is_empty() {
            return Some(record.state());
        }
        let then = now.checked_sub(SignedDuration::from_hours(weeks_ago as i64 * 7 * 24)).ok()?;
        record.history().iter().rfind(|step| step.at <= then).map(|step| step.state)
    };
    let trend = |state: &State| {
        let weeks: [usize; WEEKS] = std::array::from_fn(|week| {
            records.iter().filter(|record| state_then(record, WEEKS - 1 - week) == Some(*state)).count()
        });
        Trend { state: *state, count: weeks[WEEKS - 1], weeks }
    };
    State::ALL.iter().map(trend).collect()
}
