//! Which day each block of a lesson file belongs to, by what the file itself says.

use super::cues;
use super::dates::{self, Date};
use super::findings::Findings;
use super::outline::{Kind, Outline};
use super::words::{List, Words};
use crate::lesson::Day;

/// Gives each block the day of its entry. All start with the file's day.
///
/// The narrowest date wins: that of an item or a table row, else a field such as `Date:`, else a heading's.
pub fn assign(outline: &mut Outline, words: &Words, holds_many: bool, found: &mut Findings) {
    // The blocks at which the present entry and each open list item begin.
    let (mut entry, mut items) = (0, Vec::new());
    // Where the entry that has a date field begins, and whether it has had one.
    let mut dated_entry = None;
    let has_entries = outline.blocks.iter().skip(1).any(|block| block.is_heading());
    let mut spans = Vec::new();
    for (at, block) in outline.blocks.iter().enumerate() {
        let text = outline.text(block);
        let mut span = |range, date| spans.push((range, found.settle(date, Some(block.line))));
        items.truncate(block.depth.saturating_sub(usize::from(block.kind == Kind::Item)));
        match block.kind {
            Kind::Heading(_) if words.scan(text).is_qualified(List::Dates) => {
                let value = outline.blocks.get(at + 1).and_then(|next| dates::find(outline.text(next)));
                value.into_iter().for_each(|(_, date)| span(entry..entry_end(outline, entry, at), date));
            }
            Kind::Heading(_) if words.scan(text).names_field() => {}
            Kind::Heading(_) => {
                entry = at;
                dates::find(text).into_iter().for_each(|(_, date)| span(at..outline.end_of(at), date));
            }
            Kind::Break if !outline.blocks.get(at + 1).is_some_and(|next| next.is_heading()) => entry = at,
            Kind::Cell { column: 0, header: false } => {
                let cells = outline.blocks[at + 1..].iter();
                let end = at
                    + 1
                    + cells.take_while(|next| matches!(next.kind, Kind::Cell { column: 1.., .. })).count();
                let date = outline.blocks[at..end].iter().find_map(|cell| dates::alone(outline.text(cell)));
                date.into_iter().for_each(|date| span(at..end, date));
            }
            Kind::Item | Kind::Paragraph => {
                let is_preamble = has_entries && entry == 0 && outline.blocks[0].kind == Kind::Heading(1);
                match (field(text, List::Dates, words), items.last()) {
                    (Some(date), Some(&item)) => span(item..outline.end_of(item), date),
                    // Under the title of a list of entries, it says when the file was begun.
                    (Some(_), None) if is_preamble && holds_many => {}
                    // A second one either opens another entry, or adds nothing to a section's `Metadata`.
                    (Some(date), None) if dated_entry.replace(entry) == Some(entry) => {
                        span(at..entry_end(outline, entry, at), date)
                    }
                    (Some(date), None) => span(entry..entry_end(outline, entry, at), date),
                    (None, _) => match dates::take(text) {
                        (Some(date), "") if block.kind == Kind::Paragraph => {
                            entry = at;
                            span(at..entry_end(outline, entry, at), date);
                        }
                        (Some(date), _) if block.kind == Kind::Item => span(at..outline.end_of(at), date),
                        (Some(date), _) => span(at..at + 1, date),
                        (None, _) => {}
                    },
                }
                items.extend((block.kind == Kind::Item).then_some(at));
            }
            _ => {}
        }
    }
    paint(outline, spans);
}

/// Where the entry that begins at `entry` and holds `at` ends. One without a heading is left open, since
/// the next heading or date ends it.
fn entry_end(outline: &Outline, entry: usize, at: usize) -> usize {
    if outline.blocks[entry].is_heading() { outline.end_of(entry) } else { outline.next_heading(at) }
}

/// Of the spans that hold a block, the one that starts last gives its day.
fn paint(outline: &mut Outline, mut spans: Vec<(std::ops::Range<usize>, Option<Day>)>) {
    spans.sort_by_key(|(range, _)| range.start);
    let (mut spans, mut open) = (spans.into_iter().peekable(), Vec::new());
    for (at, block) in outline.blocks.iter_mut().enumerate() {
        open.extend(std::iter::from_fn(|| spans.next_if(|(range, _)| range.start <= at)));
        while open.pop_if(|(range, _)| range.end <= at).is_some() {}
        block.day = open.last().map_or(block.day, |(_, day)| *day);
    }
}

/// The date in a field that a word of `list` names, also in a line of several: `Area: ci | Date: 2026-04-02`.
pub fn field(text: &str, list: List, words: &Words) -> Option<Date> {
    text.split(['|', '·']).filter_map(cues::field).find_map(|(name, value)| {
        let (range, date) =
            dates::find(value).filter(|_| words.scan(&name.replace('_', " ")).is_qualified(list))?;
        // "Added: a check for the 2026-04-02 outage" reports work.
        (range.start < 12 && value.len() < 80).then_some(date)
    })
}
