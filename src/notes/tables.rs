//! Agents add rows to a table after a blank line, where Markdown would make a paragraph of them.

use std::borrow::Cow;

/// `source` with an empty row in place of each blank line within a table, so that every line keeps its number.
pub fn rejoined(source: &str) -> Cow<'_, str> {
    if !source.contains("\n\n|") {
        return Cow::Borrowed(source);
    }
    let mut lines: Vec<_> = source.split('\n').collect();
    let is_ruler =
        |line: &str| line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c));
    // The last row so far of the table that is open.
    let mut last_row = None;
    for at in 0..lines.len() {
        let is_header = lines.get(at + 1).is_some_and(|next| is_ruler(next));
        match last_row {
            _ if is_ruler(lines[at]) => last_row = Some(at),
            _ if lines[at].trim().is_empty() => {}
            Some(last) if lines[at].starts_with('|') && !is_header => {
                lines[last + 1..at].fill("| |");
                last_row = Some(at);
            }
            _ => last_row = None,
        }
    }
    Cow::Owned(lines.join("\n"))
}
