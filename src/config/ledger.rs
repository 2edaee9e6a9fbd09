//! The `ledger:` section of the configuration.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Commit waiting events once a day. Otherwise they go along only when a record changes.
    pub daily: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { daily: true }
    }
}
