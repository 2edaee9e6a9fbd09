//! The Markdown files in which Claude Code and Gemini CLI keep what they were told to remember.

use jiff::Timestamp;

use super::{Passage, passage};
use crate::text::front_matter;
use crate::text::{secrets, wording};

/// One passage for each paragraph and list item.
///
/// A file with front matter holds one fact, and has the time that is given there, else `changed`. Any
/// other file grows over many days, so its lines have no time.
pub fn read(text: &str, changed: Option<Timestamp>) -> Vec<Passage> {
    let front = front_matter::split(text);
    let yaml = front.as_ref().map_or("", |(yaml, _)| &text[yaml.clone()]);
    let stated = value(yaml, "modified").and_then(|(_, time)| time.parse().ok());
    let at = front.as_ref().and(stated.or(changed));
    let body_start = front.as_ref().map_or(0, |(_, end)| *end);
    let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;

    let mut paragraphs: Vec<(usize, String)> = Vec::new();
    if let Some(((yaml, _), (index, description))) = front.as_ref().zip(value(yaml, "description")) {
        paragraphs.push((line_at(yaml.start) + index, description.to_owned()));
    }
    // A key spans paragraphs. Its line ends are kept, so that the lines below keep their numbers.
    let mut body = text[body_start..].to_owned();
    for secret in secrets::find(&body).into_iter().rev().filter(|_| text.contains("PRIVATE KEY")) {
        let line_ends = "\n".repeat(body[secret.clone()].matches('\n').count());
        body.replace_range(secret, &format!("[masked]{line_ends}"));
    }
    let mut is_open = false;
    for (number, line) in (line_at(body_start)..).zip(body.lines()) {
        let is_skipped = line.trim().is_empty() || line.starts_with('#') || is_index_entry(line);
        let is_item = line.starts_with("- ") || line.starts_with("* ");
        match paragraphs.last_mut() {
            _ if is_skipped => {}
            Some((_, open)) if is_open && !is_item => {
                open.extend([" ", line]);
            }
            _ => paragraphs.push((number, line.to_owned())),
        }
        is_open = !is_skipped;
    }
    paragraphs.retain(|(_, text)| text.contains(char::is_alphanumeric));
    let rows = paragraphs.into_iter().flat_map(|(line, text)| {
        let rows = passage::rows(&[("Memory", &wording::clean(&text))]);
        rows.into_iter().map(move |text| Passage::of_memory(line, at, text))
    });
    rows.collect()
}

/// A key's value at any depth, and the index of its line. The models write YAML that often is not valid.
fn value<'a>(yaml: &'a str, key: &str) -> Option<(usize, &'a str)> {
    yaml.lines().enumerate().find_map(|(index, line)| {
        Some((index, line.trim().strip_prefix(key)?.strip_prefix(':')?.trim().trim_matches(['"', '\''])))
    })
}

/// A line such as `- [Title](file.md) — summary`, which only points to a file that is read itself.
fn is_index_entry(line: &str) -> bool {
    let target = line.strip_prefix("- [").and_then(|rest| rest.split_once("](")?.1.split_once(')'));
    target.is_some_and(|(target, _)| target.ends_with(".md") && !target.contains('/'))
}
