//! Fail rates, compared in whole numbers so that no edge depends on rounding.

use std::cmp::Ordering;

use serde::Serialize;

/// So many failures out of so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Rate {
    pub failures: usize,
    pub of: usize,
}

impl Rate {
    /// With fewer observations, a percentage would only mislead.
    pub const FEWEST_SHOWN: usize = 5;

    /// The rate of the last `window` results, of which `true` is a failure.
    pub fn latest(results: impl DoubleEndedIterator<Item = bool>, window: u16) -> Self {
        let count =
            |rate: Self, failed| Self { failures: rate.failures + usize::from(failed), of: rate.of + 1 };
        results.rev().take(window.into()).fold(Self { failures: 0, of: 0 }, count)
    }

    pub fn per_cent(per_cent: u16) -> Self {
        Self { failures: per_cent.into(), of: 100 }
    }

    /// `per_cent` of this rate.
    pub fn share(self, per_cent: u16) -> Self {
        Self { failures: self.failures * usize::from(per_cent), of: self.of * 100 }
    }

    pub fn at_least(self, line: Self) -> bool {
        self.against(line).is_some_and(Ordering::is_ge)
    }

    pub fn at_most(self, line: Self) -> bool {
        self.against(line).is_some_and(Ordering::is_le)
    }

    pub fn below(self, line: Self) -> bool {
        self.against(line).is_some_and(Ordering::is_lt)
    }

    /// With no observation there is no rate, and no comparison holds.
    fn against(self, line: Self) -> Option<Ordering> {
        let product = |a: usize, b: usize| a as u64 * b as u64;
        (self.of > 0).then(|| product(self.failures, line.of).cmp(&product(line.failures, self.of)))
    }

    /// From 0 to 100, for showing only.
    pub fn percent(self) -> f64 {
        (self.failures * 1000).checked_div(self.of).unwrap_or_default() as f64 / 10.0
    }
}

/// Shows the percentage, such as `35%` or `57.1%`.
impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}%", self.percent())
    }
}
