//! The `tidy:` section of the configuration.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many of the latest commits are searched for what a rule names and the repository lacks.
    pub history: usize,
    /// The score, from 0 to 1, from which two rules in different words are a duplicate.
    pub duplicate: f64,
    /// The score from which two rules with a sign of contradiction are a conflict.
    pub conflict: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { history: 2_000, duplicate: 0.75, conflict: 0.6 }
    }
}

impl Settings {
    pub fn validate(&self) -> Result<(), String> {
        for (key, value) in [("duplicate", self.duplicate), ("conflict", self.conflict)] {
            if !(value > 0.0 && value <= 1.0) {
                return Err(format!("`tidy.{key}` is {value}: expected a score above 0 and at most 1"));
            }
        }
        Ok(())
    }
}
