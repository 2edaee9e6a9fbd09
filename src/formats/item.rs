//! A list item of ours, which may end in a lesson's id.

use crate::lesson::Id;
use crate::text::document::comment;

/// A list item's Markdown on one line, without its bullet, number or id, and that id.
pub fn item_text(item: &str) -> (String, Option<Id>) {
    let item = item.trim();
    let after_number = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < item.len() { &['.', ')'] } else { &['-', '*', '+'] };
    let text =
        after_number.strip_prefix(marks).filter(|rest| !rest.starts_with(|c: char| !c.is_whitespace()));
    let mut text = text.unwrap_or(item).split_whitespace().collect::<Vec<_>>().join(" ");
    let found = text.rmatch_indices("<!--").take(8).find_map(|(start, _)| {
        let end = start + text[start..].find("-->")? + 3;
        Some((start..end, comment(&text[start..end])?.parse::<Id>().ok()?))
    });
    let id = found.map(|(range, id)| {
        text.replace_range(range, "");
        id
    });
    (text.trim().to_owned(), id)
}
