//! Text that only repeats what was written elsewhere. A quotation is not a second day.

use std::borrow::Cow;

use super::findings::{Findings, Reason};
use super::outline::{Kind, Outline};
use super::words::{List, Scan, Words, is_blank};
use super::{dates, tagged};

/// The lines that open and close a block which a tool wrote.
const BLOCKS: &[(&str, &str, Reason)] = &[
    ("<!-- openclaw:dreaming:", "<!-- openclaw:dreaming:", Reason::Requoted),
    ("<learning_from_prior_runs", "</learning_from_prior_runs", Reason::OwnOutput),
    ("<!-- lessons:begin", "<!-- lessons:end", Reason::OwnOutput),
];

/// `text` with its front matter (up to `body`), tools' blocks and saved chat reduced to their line
/// ends, so that line numbers hold.
pub fn blank_out<'a>(text: &'a str, body: usize, found: &mut Findings) -> Cow<'a, str> {
    let end = match chat_start(&text[body..]) {
        Some(start) => {
            match start {
                0 => found.pass_file(Reason::Chat),
                _ => found.pass(line_ends(&text[..body + start]) + 1, Reason::Chat, ""),
            }
            body + start
        }
        None => text.len(),
    };
    let mut kept = "\n".repeat(line_ends(&text[..body]));
    let (mut rest, mut line) = (&text[body..end], kept.len() + 1);
    while let Some((before, block, reason)) = next_block(rest) {
        line += line_ends(before);
        found.pass(line, reason, block.lines().next().unwrap_or_default());
        line += line_ends(block);
        kept.push_str(before);
        kept.extend(std::iter::repeat_n('\n', line_ends(block)));
        rest = &rest[before.len() + block.len()..];
    }
    if kept.is_empty() { Cow::Borrowed(rest) } else { Cow::Owned(kept + rest) }
}

pub fn line_ends(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// The text before the next tool's block, and that block. One left open ends at the next heading.
fn next_block(text: &str) -> Option<(&str, &str, Reason)> {
    memchr::memchr_iter(b'<', text.as_bytes()).find_map(|start| {
        let (open, close, reason) = BLOCKS.iter().find(|(open, ..)| starts_with(&text[start..], open))?;
        let indent = text[..start].trim_end_matches([' ', '\t', '>']);
        if !indent.is_empty() && !indent.ends_with('\n') {
            return None;
        }
        let mut lines = text[start..].split_inclusive('\n');
        let opening = lines.next()?;
        let (mut length, mut until_heading) = (opening.len(), None);
        for line in lines.take_while(|_| !opening.contains(":end")) {
            if line.starts_with("## ") {
                until_heading.get_or_insert(length);
            }
            let text = line.trim_start_matches([' ', '\t', '>']);
            if starts_with(text, close) && !text.contains(":start") {
                (length, until_heading) = (length + line.len(), None);
                break;
            } else if starts_with(text, open) {
                break;
            }
            length += line.len();
        }
        let end = start + until_heading.unwrap_or(length);
        // The marked block is all of its section, so what follows it must not fall under that heading.
        let above = text[..start].trim_end();
        let heading = above.rfind('\n').map_or(0, |at| at + 1);
        let is_its_own =
            above[heading..].starts_with('#') && above[heading..].to_lowercase().ends_with(" sleep");
        let start = if is_its_own && *reason == Reason::Requoted { heading } else { start };
        Some((&text[..start], &text[start..end], *reason))
    })
}

/// Where a saved chat begins. It runs to the end of the file, since its messages have headings of
/// their own.
fn chat_start(text: &str) -> Option<usize> {
    let is_turn = |line: &str| {
        let line = line.trim_start_matches(['*', '-', ' ']);
        ["user", "assistant", "human"].iter().any(|role| {
            starts_with(line, role) && line[role.len()..].trim_start_matches('*').starts_with(':')
        })
    };
    let is_session = starts_with(text.trim_start(), "# session:");
    memchr::memchr_iter(b'#', text.as_bytes()).find_map(|at| {
        let heading = text[at..].strip_prefix("# ")?;
        let names_chat =
            ["conversation", "transcript", "chat log"].iter().any(|name| starts_with(heading, name));
        let start = text[..at].trim_end_matches('#');
        if !names_chat || !start.is_empty() && !start.ends_with('\n') {
            return None;
        }
        if is_session && starts_with(heading, "conversation summary") {
            return Some(0);
        }
        heading
            .lines()
            .skip(1)
            .find(|line| !line.trim().is_empty())
            .is_some_and(is_turn)
            .then_some(start.len())
    })
}

fn starts_with(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// Removes what stands under a heading or lead-in that announces a quotation, such as "Light Sleep".
/// What stands under one like "Yesterday's lessons" may be written nowhere else, so it is only marked.
pub fn drop_requoted(outline: &mut Outline, words: &Words, found: &mut Findings) {
    for at in 0..outline.blocks.len() {
        let block = &outline.blocks[at];
        let text = outline.text(block);
        let announces =
            matches!(block.kind, Kind::Heading(2..)) || block.is_prose() && text.ends_with([':', '：']);
        if !announces || text.len() > 100 || tagged::find(text, words).is_some() {
            continue;
        }
        let scan = words.scan(text);
        let names_older_note = || {
            let notes =
                scan.text.split([' ', ',', '`']).filter(|word| word.trim_end_matches(':').ends_with(".md"));
            block.is_prose()
                && notes
                    .filter_map(|path| dates::in_path(path.trim_end_matches(':'))?.ok())
                    .any(|day| Some(day) < block.day)
        };
        if scan.has(List::Requoted) || names_older_note() {
            found.pass(block.line, Reason::Requoted, text);
            let end = outline.end_of(at);
            outline.blocks[at..end].iter_mut().for_each(|block| block.kind = Kind::Quotation);
        } else if looks_back(&scan) && !block.recap {
            let end = outline.end_of(at);
            outline.blocks[at..end].iter_mut().for_each(|block| block.recap = true);
        }
    }
}

/// "Yesterday's mistakes" does, and "Same mistake as yesterday" does not.
fn looks_back(title: &Scan) -> bool {
    title.has(List::Recaps)
        || title.around(List::DayBefore).any(|(before, _)| is_blank(before) || before.ends_with('('))
}
