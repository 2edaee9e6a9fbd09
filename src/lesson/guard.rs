//! The acts that a lesson stops, as its record holds them.

use serde::{Deserialize, Serialize};

use super::vocabulary;

vocabulary! {
    /// When a guard or a check runs.
    Checkpoint { Tool = "tool", Stop = "stop", Commit = "commit" }
}

/// A lesson's patterns. They are data: none of them runs code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    pub commands: Vec<String>,
    pub paths: Vec<String>,
    pub text: Vec<String>,
    /// Remind the agent, and let the act go on.
    pub warn: bool,
}

impl Guard {
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.paths.is_empty() && self.text.is_empty()
    }
}
