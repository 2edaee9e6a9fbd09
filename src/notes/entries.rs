//! The logs of `.learnings/`, in which one entry is one lesson.

use std::ops::Range;

use super::cues::{self, Cue};
use super::dates;
use super::findings::{Findings, Reason};
use super::outline::{Block, Kind, Outline};
use super::untagged::{self, Walk};
use super::words::{List, Words};

pub fn is_log(path: &str) -> bool {
    path.starts_with(".learnings/")
}

/// Reads `.learnings/`. An entry's lesson is its summary, or else its heading; its id and priority
/// decide nothing.
pub fn read_log(outline: &Outline, words: &Words, found: &mut Findings) {
    let blocks = &outline.blocks;
    let is_entry = |at: usize| match blocks[at].kind {
        Kind::Heading(2) => true,
        Kind::Heading(_) => {
            outline.text(&blocks[at]).starts_with('[') && dates::find(outline.text(&blocks[at])).is_some()
        }
        _ => false,
    };
    let starts: Vec<_> = (0..blocks.len()).filter(|at| is_entry(*at)).collect();
    if starts.is_empty() {
        return untagged::read_collection(outline, words, found);
    }
    let mut walk = Walk { outline, words, has_tags: false, is_write_up: false, dated: true, found };
    for (&at, end) in starts.iter().zip(starts[1..].iter().copied().chain([blocks.len()])) {
        if !blocks[at..end].iter().any(|block| block.taken) {
            entry(&mut walk, at..end);
        }
    }
}

fn entry(walk: &mut Walk<'_>, entry: Range<usize>) {
    let (outline, words) = (walk.outline, walk.words);
    let (heading, inside) = (&outline.blocks[entry.start], entry.start + 1..entry.end);
    let title = outline.text(heading);
    let fields =
        || outline.blocks[inside.clone()].iter().filter_map(|block| cues::field(outline.text(block)));
    let summary = points(outline, inside.clone(), List::Summaries, words)
        .next()
        .map(|block| outline.text(block))
        .or_else(|| fields().find(|(name, _)| words.scan(name).is(List::Summaries)).map(|(_, value)| value));
    let is_automatic = fields().any(|(name, value)| {
        name.eq_ignore_ascii_case("source") && value.to_ascii_lowercase().starts_with("auto")
    });
    let name = cues::bare_title(title);
    if is_automatic {
        walk.found.pass(heading.line, Reason::ToolOutput, summary.unwrap_or(title));
    } else if let Some(summary) = summary {
        walk.offer(heading, summary, Cue::Lessons);
    } else if words.scan(name).is_qualified(List::Background) {
        walk.found.pass(heading.line, Reason::Background, title);
    } else if title.starts_with('[')
        && !["[LRN", "[ERR"].iter().any(|kind| title.to_ascii_uppercase().starts_with(kind))
    {
        // Audits and feature requests are logged in the same files.
        walk.found.pass(heading.line, Reason::Status, title);
    } else if !title.starts_with('[') && (name.is_empty() || heading.day.is_none()) {
        walk.sections(inside, Some(Cue::Lessons));
    } else if title.starts_with('[') || !walk.labelled(inside.clone()) {
        // The heading of a write-up in many parts is mostly its subject.
        let parts = outline.blocks[inside].iter().filter(|block| block.is_heading()).count();
        let cue = if title.starts_with('[') || parts < 4 { Cue::Lessons } else { Cue::Reflections };
        let spaced = if name.contains(' ') { name.to_owned() } else { name.replace(['_', '-'], " ") };
        walk.offer(heading, &spaced, cue);
    }
}

/// The paragraphs and items under the first heading that opens with a word of `list`, without the
/// lines that only introduce a list.
pub fn points<'a>(
    outline: &'a Outline,
    range: Range<usize>,
    list: List,
    words: &Words,
) -> impl Iterator<Item = &'a Block> + use<'a> {
    let blocks = &outline.blocks;
    let heading = range.clone().find(|at| {
        matches!(blocks[*at].kind, Kind::Heading(2..))
            && words.scan(outline.text(&blocks[*at])).starts_with(list)
    });
    let introduces = move |at: usize| {
        blocks[at].kind == Kind::Paragraph
            && outline.text(&blocks[at]).ends_with([':', '：'])
            && blocks.get(at + 1).is_some_and(|next| next.kind == Kind::Item)
    };
    let section = heading.map_or(0..0, |at| at + 1..outline.end_of(at).min(range.end));
    section.filter(move |at| blocks[*at].is_prose() && !introduces(*at)).map(move |at| &blocks[at])
}
