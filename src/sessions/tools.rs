//! The commands and edits in a call of a tool.

use serde_json::Value;

use super::Event;
use crate::agents::tools::acts;
pub use crate::agents::tools::{command_line, is_shell};
use crate::guard::Act;

/// Nothing, for a tool that neither runs nor edits.
pub fn events(id: String, name: &str, input: &Value) -> Vec<Event> {
    let events = |act| match act {
        Act::Shell { line, .. } => vec![Event::Ran { id: id.clone(), command: line }],
        Act::Write { path, text: added } | Act::Edit { path, new: added, .. } => {
            vec![Event::Edited { path, added }]
        }
        Act::Patch(text) => patch(&text),
        Act::Read { .. } => Vec::new(),
    };
    acts(name, input).into_iter().flat_map(events).collect()
}

/// The lines that a diff adds.
pub fn added_by(diff: &str) -> String {
    diff.lines().filter_map(|line| line.strip_prefix('+')).collect::<Vec<_>>().join("\n")
}

/// The edits of a patch in the form of `apply_patch`.
fn patch(text: &str) -> Vec<Event> {
    let edit = |section: &str| {
        let (head, diff) = section.split_once('\n').unwrap_or((section, ""));
        let path = head.split_once(" File: ").map(|(_, path)| path).or(head.strip_prefix("Move to: "))?;
        Some(Event::Edited { path: path.trim().to_owned(), added: added_by(diff) })
    };
    text.split("\n*** ").filter_map(edit).collect()
}
