//! The marks around a lesson's words: its tag, severity and citation.

use super::{Severity, Tag};

/// A line taken apart.
#[derive(Debug, Default, PartialEq)]
pub struct Marked {
    pub text: String,
    pub tag: Option<Tag>,
    pub severity: Option<Severity>,
    /// The id, or start of one, in `(same as L-…)`.
    pub cites: Option<String>,
}

/// Takes a leading `[TAG]`, and any `(severity: …)` and `(same as …)`, off a line.
pub fn split(line: &str) -> Marked {
    let mut marked = Marked::default();
    let mut rest = line.trim();
    if let Some((tag, severity, after)) = leading_tag(rest) {
        (marked.tag, marked.severity, rest) = (Some(tag), severity, after);
    }
    while let Some((before, inside, after)) = next_aside(rest) {
        if read_aside(inside, &mut marked) {
            marked.text.push_str(before.trim_end());
        } else {
            marked.text.push_str(&rest[..rest.len() - after.len()]);
        }
        rest = after;
    }
    marked.text.push_str(rest);
    marked.text = marked.text.trim().to_owned();
    marked
}

/// Reads `[RULE]` or `[RULE:HIGH]` at the start of `text`, and gives what follows it.
pub fn leading_tag(text: &str) -> Option<(Tag, Option<Severity>, &str)> {
    let (inside, after) = text.strip_prefix('[')?.split_once(']')?;
    let (name, severity) = match inside.split_once([':', ',', '/']) {
        Some((name, severity)) => (name, Some(severity.parse().ok()?)),
        None => (inside, None),
    };
    let tag = name.parse().ok().filter(|tag| *tag != Tag::Untagged)?;
    Some((tag, severity, after.trim_start_matches([':', '：']).trim_start()))
}

/// The text before, inside and after the next innermost pair of round brackets.
fn next_aside(text: &str) -> Option<(&str, &str, &str)> {
    let first = text.find(['(', '（'])?;
    let (head, after) = text[first..].split_once([')', '）'])?;
    let (before, inside) = text[..first + head.len()].rsplit_once(['(', '（'])?;
    Some((before, inside, after))
}

/// Takes the marks from an aside that holds nothing else.
fn read_aside(inside: &str, marked: &mut Marked) -> bool {
    let (mut severity, mut cites) = (marked.severity, marked.cites.clone());
    for part in inside.to_lowercase().split([',', ';']).map(str::trim) {
        let value =
            |label| part.strip_prefix(label).map(|value| value.trim_matches([':', '：', '=', ' ', '`']));
        if let Some(level) = value("severity").and_then(|level| level.parse().ok()) {
            severity = Some(level);
        } else if let Some(digits) = value("same as").and_then(|id| id.strip_prefix("l-")) {
            cites = Some(format!("L-{digits}"));
        } else {
            return false;
        }
    }
    (marked.severity, marked.cites) = (severity, cites);
    true
}
