//! The layouts of other tools, in which one entry or one file is one lesson.

use std::ops::Range;

use super::cues::{self, Cue};
use super::findings::{Findings, Reason};
use super::outline::{Kind, Outline};
use super::untagged::{self, Walk};
use super::words::{List, Words};
use super::{dates, sift};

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
    let mut walk = Walk { outline, words, has_tags: false, dated: true, found };
    for (&at, end) in starts.iter().zip(starts[1..].iter().copied().chain([blocks.len()])) {
        walk.found.day = None;
        walk.date_entry(at..end);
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
    let summary = first_under(outline, inside.clone(), List::Summaries, words)
        .map(|at| outline.text(&outline.blocks[at]))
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
    } else if !title.starts_with('[') && (name.is_empty() || walk.found.day.is_none()) {
        walk.sections(inside, Some(Cue::Lessons));
    } else if title.starts_with('[') || !walk.labelled(inside) {
        let spaced = if name.contains(' ') { name.to_owned() } else { name.replace(['_', '-'], " ") };
        walk.offer(heading, &spaced, Cue::Lessons);
    }
}

/// Reads a file of `docs/solutions/`. Its lesson is the first point of its prevention; failing that,
/// a title that gives advice, or the first point of its solution.
pub fn read_solution(outline: &Outline, title: Option<&str>, words: &Words, found: &mut Findings) {
    let Some(top) = outline.blocks.first() else { return };
    let title = title.or((top.kind == Kind::Heading(1)).then(|| outline.text(top)));
    let point = |list| {
        let block = &outline.blocks[first_under(outline, 0..outline.blocks.len(), list, words)?];
        Some((block, outline.text(block).trim_end_matches([':', '：'])))
    };
    let advice = title.filter(|title| sift::advises(&words.scan(title))).map(|title| (top, title));
    let choices = [
        point(List::Prevention),
        advice,
        point(List::Lessons),
        point(List::Remedies),
        title.map(|title| (top, title)),
    ];
    let mut walk = Walk { outline, words, has_tags: false, dated: false, found };
    let offered = choices.into_iter().flatten().any(|(block, text)| {
        let mut block = block.clone();
        // Prevention is often written as a checklist.
        block.task = false;
        walk.offer(&block, text, Cue::Lessons)
    });
    if !offered {
        found.pass_file(Reason::NoAdvice);
    }
}

/// The first text under a heading that is a word of `list`, a line that only introduces a list aside.
fn first_under(outline: &Outline, range: Range<usize>, list: List, words: &Words) -> Option<usize> {
    let blocks = &outline.blocks;
    let heading = range.clone().find(|at| {
        matches!(blocks[*at].kind, Kind::Heading(2..))
            && words.scan(outline.text(&blocks[*at])).starts_with(list)
    })?;
    let introduces = |at: usize| {
        blocks[at].kind == Kind::Paragraph
            && outline.text(&blocks[at]).ends_with([':', '：'])
            && blocks.get(at + 1).is_some_and(|next| next.kind == Kind::Item)
    };
    (heading + 1..outline.end_of(heading).min(range.end))
        .find(|at| blocks[*at].is_prose() && !introduces(*at))
}
