//! The `check:` section of the configuration.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A rule file gets a warning from this share of an agent's cap.
    pub size_percent: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { size_percent: 90 }
    }
}
