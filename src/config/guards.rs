//! The `guards:` section of the configuration.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many of the latest commits a new guard is tried on.
    pub history: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { history: 200 }
    }
}
