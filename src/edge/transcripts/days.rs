//! Turns times into the user's days. The cache holds times, so a change of zone cannot make it stale.

use jiff::Timestamp;

use super::find::Transcript;
use crate::edge::env::Env;
use crate::lesson::Day;

/// Every zone's day begins on a quarter of an hour.
const QUARTER_SECONDS: i64 = 15 * 60;

pub struct Days<'a> {
    env: &'a Env,
    since: Option<Day>,
    /// The last answer, by its quarter.
    last: Option<(i64, Day)>,
}

impl<'a> Days<'a> {
    pub fn new(env: &'a Env, since: Option<Day>) -> Self {
        Self { env, since, last: None }
    }

    pub fn of(&mut self, second: Option<i64>) -> Option<Day> {
        let quarter = second?.div_euclid(QUARTER_SECONDS);
        if self.last.is_none_or(|(last, _)| last != quarter) {
            self.last = Some((quarter, self.env.day_of(Timestamp::from_second(second?).ok()?)));
        }
        self.last.map(|(_, day)| day)
    }

    /// As with notes, `since` also leaves out what has no day.
    pub fn is_wanted(&mut self, second: Option<i64>) -> bool {
        self.since.is_none() || self.of(second) >= self.since
    }

    /// Nothing in a file is later than its last change.
    pub fn may_hold_wanted(&mut self, file: &Transcript) -> bool {
        file.changed.is_none() || self.is_wanted(file.changed)
    }
}
