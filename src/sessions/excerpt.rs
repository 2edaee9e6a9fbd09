//! Long text made short, without ever cutting a secret into pieces that masking would not know.

use std::borrow::Cow;

use crate::text::secrets;

/// About the first `head` and the last `tail` characters of `text`. It is not yet masked: that is slow,
/// and is left until it is known that the excerpt will be used.
pub fn of(text: &str, head: usize, tail: usize) -> String {
    let text = text.trim();
    if text.len() <= head + tail || text.chars().nth(head + tail).is_none() {
        return text.to_owned();
    }
    // A key is the one secret that spans lines.
    let text = if text.contains("PRIVATE KEY") { secrets::mask(text) } else { Cow::Borrowed(text) };
    let Some((cut, _)) = text.char_indices().nth(head) else { return text.into_owned() };
    // The start ends between words, and the end begins with a line, since a label may precede a secret.
    let start = text[..cut].trim_end_matches(|c: char| c.is_ascii_graphic());
    let rest = &text[start.len()..];
    let last = rest.char_indices().rev().take(tail).last().map_or("", |(from, _)| &rest[from..]);
    let end = last.split_once('\n').map_or("", |(_, lines)| lines);
    format!("{} … {end}", start.trim_end()).trim().to_owned()
}

/// The same, with secrets masked first, so that the end may begin in the middle of a line.
pub fn of_masked(text: &str, head: usize, tail: usize) -> String {
    // Far more than is kept, so that only a huge paste is cut twice.
    const ROOM: usize = 10;
    let text = secrets::mask(&of(text, head * ROOM, tail * ROOM)).into_owned();
    let length = text.chars().count();
    if length <= head + tail {
        return text;
    }
    let (start, end) = (text.chars().take(head), text.chars().skip(length - tail));
    start.chain(" … ".chars()).chain(end).collect()
}
