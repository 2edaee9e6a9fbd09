//! The patches of Codex's and Copilot's `apply_patch`.

use super::FileChange;

/// The files that a patch adds, updates, moves or deletes. Context lines count on both sides, so
/// that an expression may span them.
pub fn changes(patch: &str) -> Vec<FileChange> {
    let mut changes: Vec<FileChange> = Vec::new();
    for line in patch.lines() {
        let named = |header: &str| line.trim().strip_prefix(header).map(str::trim);
        if let Some(path) =
            ["*** Add File:", "*** Update File:", "*** Delete File:"].into_iter().find_map(named)
        {
            changes.push(FileChange::at(path));
        } else if let Some(path) = named("*** Move to:") {
            changes.push(FileChange::at(path));
        } else if let (Some(change), Some((mark, text))) = (changes.last_mut(), line.split_at_checked(1)) {
            if matches!(mark, "-" | " ") {
                change.old.extend([text, "\n"]);
            }
            if matches!(mark, "+" | " ") {
                change.new.extend([text, "\n"]);
            }
        }
    }
    changes
}
