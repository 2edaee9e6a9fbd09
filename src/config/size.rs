//! The `size:` section of the configuration.

use serde::Deserialize;

/// What agents load. 0 turns a cap off.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Caps {
    /// Characters (UTF-16 units) of one file that OpenClaw keeps.
    pub file: usize,
    /// Characters of all its session files that OpenClaw keeps.
    pub total: usize,
    /// Bytes that Codex reads of all AGENTS.md files from the root to its working folder.
    pub agents_md_bytes: usize,
}

impl Default for Caps {
    fn default() -> Self {
        Self { file: 20_000, total: 60_000, agents_md_bytes: 32 << 10 }
    }
}
