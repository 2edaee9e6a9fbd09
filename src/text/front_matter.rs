//! Where a file's front matter is. A file may also open with a horizontal rule, which looks the same.

use std::ops::Range;

use super::document::lines_at;

/// The largest front matter that is parsed.
pub const MAX_BYTES: usize = 64 << 10;

/// Where the YAML at the top of `text` is, and where the text after it begins.
///
/// Between two `---` lines there is front matter if nothing is there, or if it opens with a key and
/// has no heading after a blank line. Whether it is valid YAML is for the caller to find.
pub fn split(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = lines_at(text).skip_while(|(_, line)| line.trim().is_empty());
    let (first, opening) = lines.next().filter(|(_, line)| line.trim_end() == "---")?;
    let (mut has_key, mut has_heading, mut after_blank) = (false, false, false);
    for (at, line) in lines {
        let line_text = line.trim_end();
        if matches!(line_text, "---" | "...") {
            return (has_key || !has_heading).then_some((first + opening.len()..at, at + line.len()));
        }
        let is_markdown = line_text.starts_with("## ") && after_blank || line_text.starts_with("- [");
        let is_comment = line_text.starts_with('#');
        has_key |= field(line_text).is_some();
        has_heading |= is_comment;
        after_blank = line_text.is_empty();
        if is_markdown || !has_key && !is_comment && !after_blank {
            return None;
        }
    }
    None
}

/// The key and the value of a line `key: value`, as they are written. It reads what is not valid YAML too.
pub fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim().trim_matches(['"', '\'']);
    let is_key = key.starts_with(|c: char| c.is_alphabetic() || "_$".contains(c))
        && key.chars().all(|c| c.is_alphanumeric() || "_-$.".contains(c));
    is_key.then(|| (key, value.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_opens_with_a_key() {
        for yaml in ["a: 1\n", "# why\n\ntitle: [oops\n", "\r\ndate: 2026-04-02\r\n\r\n", ""] {
            let text = format!("\n---\n{yaml}---\nBody");
            let (range, end) = split(&text).unwrap();
            assert_eq!((&text[range], &text[end..]), (yaml, "Body"));
        }
    }

    #[test]
    fn text_between_two_rules_is_none() {
        for between in
            ["\n## Self-Learning\n\n", "# Title\n", "Be kind.\n", "Note: mine\n\n## Rules\n", "- a: b\n"]
        {
            assert_eq!(split(&format!("---\n{between}---\nBody")), None, "{between}");
        }
    }
}
