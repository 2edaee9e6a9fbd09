//! The `pull_requests:` section of the configuration.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The most proposals that are open at once. The rolling pull request is not one.
    pub max_open: usize,
    /// Accounts whose closing of a pull request rejects nothing.
    pub bots: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_open: 5, bots: Vec::new() }
    }
}
