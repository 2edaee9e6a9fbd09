//! Entries that no longer hold: superseded, archived, or not to be fixed.

use super::cues;
use super::findings::{Findings, Reason};
use super::outline::{Kind, Outline};
use super::words::{List, Scan, Words};

/// Takes such entries out of a lesson file, as it does the file's instructions for itself.
pub fn remove(outline: &mut Outline, words: &Words, found: &mut Findings) {
    remove_preface(outline, words, found);
    let (mut entry, mut items, mut removed) = (None, Vec::new(), Vec::new());
    for (at, block) in outline.blocks.iter().enumerate() {
        let text = outline.text(block);
        items.truncate(block.depth.saturating_sub(usize::from(block.kind == Kind::Item)));
        let is_status = || {
            text.split(['|', '·']).filter_map(cues::field).any(|(name, value)| by_field(name, value, words))
        };
        let start = match block.kind {
            Kind::Heading(_)
                if block.struck
                    || is_marked(text, words)
                    || words.scan(text).is_qualified(List::Withdrawn) =>
            {
                Some(at)
            }
            Kind::Heading(_) if !words.scan(text).names_field() => {
                entry = Some(at);
                None
            }
            Kind::Heading(_) => {
                let value = outline.blocks.get(at + 1).map_or("", |next| outline.text(next));
                entry.filter(|_| by_field(text, value, words))
            }
            Kind::Item | Kind::Paragraph if is_status() => items.last().copied().or(entry),
            Kind::Item | Kind::Paragraph if is_marked(text, words) => Some(at),
            Kind::Cell { column, header: false } if words.scan(text).is(List::Withdrawn) => {
                at.checked_sub(column)
            }
            _ => None,
        };
        removed.extend(start);
        items.extend((block.kind == Kind::Item).then_some(at));
    }
    for start in removed {
        let block = &outline.blocks[start];
        let end = match block.kind {
            _ if block.taken => continue,
            Kind::Paragraph => start + 1,
            _ => outline.end_of(start),
        };
        found.pass(block.line, Reason::Withdrawn, outline.text(block));
        outline.remove(start..end);
    }
}

/// Above the first section, a quotation or a paragraph about entries tells how to keep the file.
fn remove_preface(outline: &mut Outline, words: &Words, found: &mut Findings) {
    let first_section = outline.next_heading(1);
    let has_sections = first_section < outline.blocks.len();
    for at in 0..first_section {
        let (block, text) = (&outline.blocks[at], outline.text(&outline.blocks[at]));
        let is_about_file =
            block.kind == Kind::Paragraph && text.ends_with([':', '：']) && names_the_file(&words.scan(text));
        if !block.taken && (block.quoted && has_sections || is_about_file) {
            found.pass(block.line, Reason::Background, text);
            outline.remove(at..if is_about_file { outline.end_of(at) } else { at + 1 });
        }
    }
}

fn names_the_file(scan: &Scan) -> bool {
    scan.has(List::Itself) || scan.has(List::AboutItself)
}

/// `Status: superseded`, `Superseded by: L-12` or `archived: true`.
pub fn by_field(name: &str, value: &str, words: &Words) -> bool {
    let (name, value) = (words.scan(name), words.scan(&value.replace('_', " ")));
    if name.is_qualified(List::States) {
        // A template lists the choices: `pending|resolved|wont_fix`.
        return value.starts_with(List::Withdrawn) && !value.text.contains('/');
    }
    let names_successor = name.text.ends_with(" by")
        && !value.is(List::Empty)
        && !matches!(&*value.text, "" | "null" | "~" | "[]");
    name.starts_with(List::Withdrawn) && (names_successor || matches!(&*value.text, "true" | "yes"))
}

/// `[OBSOLETE] …`, `SUPERSEDED: …` or `… (superseded by L-12)`, but not "Deprecated APIs log no warning".
fn is_marked(text: &str, words: &Words) -> bool {
    let edges =
        text.len() < 400 || text.starts_with(['[', '(']) || text.trim_end_matches('.').ends_with([']', ')']);
    let scan = words.scan(if edges { text } else { "" });
    scan.around(List::Withdrawn).any(|(before, after)| {
        let (before, after) = (before.trim_end(), after.trim_start());
        let names_successor = after.starts_with("by ") || after.starts_with(|c: char| c.is_ascii_digit());
        let is_aside = before.ends_with(['[', '(', '（', '【'])
            && (after.starts_with([']', ')', '）', '】', ':', ',', '—']) || names_successor);
        // In "Use v2 and not v1 (deprecated)", it is said of something else.
        let is_of_entry =
            !before.contains(char::is_alphabetic) || !scan.text[before.len()..].starts_with("deprecated");
        let opens = !before.contains(char::is_alphabetic) && after.starts_with([':', '：', '—']);
        let closes = before.ends_with(['—', '–', '-'])
            && before.contains(' ')
            && (after.is_empty() || names_successor);
        (is_aside || opens || closes) && is_of_entry
    })
}
