//! The two sides of a file in which a merge left its markers.

use std::ops::Range;

use crate::error::Flaw;
use crate::formats::block::Line;
use crate::formats::queue::Entry;
use crate::formats::{block, queue};
use crate::text::{Document, decode};

/// From `<<<<<<<` to `>>>>>>>`.
struct Hunk {
    whole: Range<usize>,
    sides: [Range<usize>; 2],
}

/// A file with every conflict taken one way.
struct Side {
    bytes: Vec<u8>,
    /// Where each hunk's lines are in it.
    hunks: Vec<Range<usize>>,
}

fn hunks(bytes: &[u8]) -> Vec<Hunk> {
    let (mut hunks, mut at) = (Vec::new(), 0);
    let (mut opening, mut ours_end, mut theirs_start) = (None::<Range<usize>>, None, None);
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        let range = at..at + line.len();
        at = range.end;
        if line.starts_with(b"<<<<<<< ") {
            (opening, ours_end, theirs_start) = (Some(range), None, None);
        } else if line.starts_with(b"||||||| ") {
            // With `merge.conflictStyle=diff3` the common ancestor follows, and is neither side's.
            ours_end = ours_end.or(Some(range.start));
        } else if line.trim_ascii_end() == b"=======" && theirs_start.is_none() {
            (ours_end, theirs_start) = (ours_end.or(Some(range.start)), Some(range.end));
        } else if line.starts_with(b">>>>>>> ")
            && let (Some(opening), Some(end), Some(start)) = (opening.take(), ours_end, theirs_start)
        {
            hunks.push(Hunk {
                whole: opening.start..range.end,
                sides: [opening.end..end, start..range.start],
            });
        }
    }
    hunks
}

/// The file with what `pick` gives in place of each hunk.
fn take(bytes: &[u8], hunks: &[Hunk], pick: impl Fn(usize, &Hunk) -> Range<usize>) -> Side {
    let (mut side, mut done) = (Side { bytes: Vec::new(), hunks: Vec::new() }, 0);
    for (index, hunk) in hunks.iter().enumerate() {
        side.bytes.extend(&bytes[done..hunk.whole.start]);
        let start = side.bytes.len();
        side.bytes.extend(&bytes[pick(index, hunk)]);
        side.hunks.push(start..side.bytes.len());
        done = hunk.whole.end;
    }
    side.bytes.extend(&bytes[done..]);
    side
}

fn split(bytes: &[u8], hunks: &[Hunk]) -> [Side; 2] {
    [0, 1].map(|side| take(bytes, hunks, |_, hunk| hunk.sides[side].clone()))
}

/// The offset at which each conflict begins.
pub fn starts(bytes: &[u8]) -> Vec<usize> {
    hunks(bytes).into_iter().map(|hunk| hunk.whole.start).collect()
}

/// Our side and theirs.
pub fn sides(bytes: &[u8]) -> [Vec<u8>; 2] {
    split(bytes, &hunks(bytes)).map(|side| side.bytes)
}

/// The lines with text in `hunk` that lie in none of `managed`.
fn own_lines(side: &Side, hunk: usize, managed: &[Range<usize>]) -> Vec<String> {
    let (mut lines, mut at) = (Vec::new(), side.hunks[hunk].start);
    for line in side.bytes[side.hunks[hunk].clone()].split_inclusive(|byte| *byte == b'\n') {
        if !line.trim_ascii().is_empty() && !managed.iter().any(|range| range.contains(&at)) {
            lines.push(decode(line).trim_end().to_owned());
        }
        at += line.len();
    }
    lines
}

/// A rule file without the conflicts that concern our block alone, and the lines of the block that
/// only the other side has. Conflicts in a person's own text stay.
pub fn settle_rule_file(bytes: &[u8]) -> (Vec<u8>, Vec<Line>) {
    let hunks = hunks(bytes);
    if hunks.is_empty() {
        return (bytes.to_vec(), Vec::new());
    }
    let sides = split(bytes, &hunks);
    let documents = [0, 1].map(|side| Document::new(&sides[side].bytes));
    let [Ok(ours), Ok(theirs)] = documents.each_ref().map(block::parse) else {
        return (bytes.to_vec(), Vec::new());
    };
    let blocks = [ours, theirs];
    let managed = [0, 1].map(|side| {
        let text = &documents[side].text;
        let line_above = |at: usize| text[..at].trim_end().rfind('\n').map_or(0, |end| end + 1);
        let range = blocks[side].as_ref().map(|block| {
            let marker = line_above(block.inside.start);
            // The side that made the block also made the heading above it.
            let made_heading = blocks[1 - side].is_none() && text[line_above(marker)..].starts_with('#');
            (if made_heading { line_above(marker) } else { marker })..block.inside.end + 1
        });
        Vec::from_iter(range)
    });
    let kept = usize::from(blocks[0].is_none());
    let settled = take(bytes, &hunks, |index, hunk| {
        let [ours, theirs] = [0, 1].map(|side| own_lines(&sides[side], index, &managed[side]));
        if ours == theirs { hunk.sides[kept].clone() } else { hunk.whole.clone() }
    });
    let [ours, theirs] = blocks.map(|block| block.map_or_else(Vec::new, |block| block.lines));
    let is_new = |line: &Line| {
        kept == 0 && !ours.iter().any(|our| (our.id, &our.markdown) == (line.id, &line.markdown))
    };
    // A line that they began as a copy of one that still stands there is a lesson of its own.
    let kept_ids: Vec<_> = theirs.iter().filter(|line| !is_new(line)).map(|line| line.id).collect();
    let own = |line: Line| Line { id: line.id.filter(|_| !kept_ids.contains(&line.id)), ..line };
    (settled.bytes, theirs.into_iter().filter(is_new).map(own).collect())
}

/// Our side of the queue with the other side's prose at its end, and the other side's entries.
pub fn settle_queue(bytes: &[u8]) -> Result<(Vec<u8>, Vec<Entry>), Flaw> {
    let hunks = hunks(bytes);
    if hunks.is_empty() {
        return Ok((bytes.to_vec(), Vec::new()));
    }
    let [ours, theirs] = split(bytes, &hunks);
    let entries = queue::entries(&theirs.bytes)?;
    let managed: Vec<_> = entries.iter().map(|entry| entry.range.clone()).collect();
    let known = decode(&ours.bytes);
    let mut prose: Vec<_> = (0..hunks.len()).flat_map(|hunk| own_lines(&theirs, hunk, &managed)).collect();
    prose.retain(|line| {
        !known.contains(line) && line.trim_start_matches(['#', ' ']).parse::<crate::lesson::Day>().is_err()
    });
    let document = Document::new(&ours.bytes);
    let added =
        (!prose.is_empty()).then(|| document.set_apart(document.text.len(), &(prose.join("\n") + "\n")));
    Ok((document.splice(Vec::from_iter(added)), entries))
}
