//! An entry of a lesson file often has parts: a story, a cause, a fix, a lesson. The advice is its lesson.

use std::ops::Range;

use super::cues::{self, Cue};
use super::findings::{Findings, Reason};
use super::outline::{Block, Kind, Outline};
use super::untagged::Walk;
use super::words::{List, Scan, Words, length};
use super::{dates, days, sift};
use crate::lesson::{Id, Sighting, Tag};

/// An entry with more sightings than this is a list of lessons, and no story.
const MOST_OF_A_STORY: usize = 5;

/// A block that is named as a field, by a label or as a heading.
struct Part<'a> {
    name: Scan,
    blocks: Range<usize>,
    /// Its first words, and the block that has them.
    value: Option<(&'a Block, &'a str)>,
}

#[derive(Default)]
struct Entry<'a> {
    blocks: Range<usize>,
    parts: Vec<Part<'a>>,
}

/// Keeps the advice of each entry in place of its other parts, whose ids become former ids.
pub fn keep_advice(outline: &Outline, words: &Words, found: &mut Findings) {
    found.put_in_order();
    let mut unplaced = std::mem::take(&mut found.reading.sightings).into_iter().peekable();
    let line = |at: usize| outline.blocks.get(at).map_or(usize::MAX, |block| block.line);
    for entry in entries(outline, words) {
        let own: Vec<_> =
            std::iter::from_fn(|| unplaced.next_if(|seen| seen.line < line(entry.blocks.end))).collect();
        let start = found.count();
        let is_story = !entry.parts.is_empty()
            && own.len() <= MOST_OF_A_STORY
            && own.iter().all(|seen| seen.tag == Tag::Untagged);
        let outweighed = if is_story {
            entry.choose(own, outline, words, found)
        } else {
            found.reading.sightings.extend(own);
            Vec::new()
        };
        if let Some(lesson) = found.reading.sightings.get_mut(start) {
            lesson
                .former_ids
                .extend(outweighed.iter().flat_map(|seen| seen.former_ids.iter().copied().chain([seen.id])));
        }
        outweighed.iter().for_each(|seen| found.pass(seen.line, Reason::Background, &seen.text));
        entry.add_last_sighting(start, outline, words, found);
    }
    found.reading.sightings.extend(unplaced);
}

/// An entry ends at a heading that names no field, and where a field comes a second time.
fn entries<'a>(outline: &'a Outline, words: &Words) -> Vec<Entry<'a>> {
    let mut entries = vec![Entry::default()];
    for (at, block) in outline.blocks.iter().enumerate() {
        let part = part_at(outline, at, words);
        let is_repeated = |part: &Part<'_>| {
            entries
                .last()
                .is_some_and(|entry| entry.parts.iter().any(|other| other.name.text == part.name.text))
        };
        if part.as_ref().map_or(block.is_heading() || block.kind == Kind::Break, is_repeated) {
            entries.push(Entry { blocks: at..at, parts: Vec::new() });
        }
        if let Some(entry) = entries.last_mut() {
            entry.blocks.end = at + 1;
            entry.parts.extend(part);
        }
    }
    entries
}

fn part_at<'a>(outline: &'a Outline, at: usize, words: &Words) -> Option<Part<'a>> {
    let block = &outline.blocks[at];
    let (name, value) = match block.kind {
        Kind::Heading(2..) => (cues::bare_title(outline.text(block)), ""),
        // A field that is nested in an item belongs to that item alone.
        Kind::Item | Kind::Paragraph if block.depth <= 1 => {
            cues::field(cues::undecorated(outline.text(block)))?
        }
        _ => return None,
    };
    let name = Some(name)
        .filter(|name| name.len() <= 60)
        .map(|name| words.scan(name))
        .filter(|name| name.names_field() || is_remedy(name))?;
    let blocks = at..if value.is_empty() || block.kind == Kind::Item { outline.end_of(at) } else { at + 1 };
    let below = outline.blocks[at + 1..blocks.end]
        .iter()
        .find(|block| block.is_prose())
        .map(|block| (block, outline.text(block)));
    Some(Part { name, blocks, value: if value.is_empty() { below } else { Some((block, value)) } })
}

/// Also one that is named in two ways, as "Fix / rule going forward" is.
fn is_remedy(name: &Scan) -> bool {
    name.has(List::Remedies)
        && name.is_made_of(&[List::Remedies, List::Rules, List::Labels, List::Lessons, List::Qualifiers])
}

/// Whether a field is advice by design: "Action", "Prevention", "Fix / rule going forward".
fn is_conclusion(name: &Scan) -> bool {
    name.is(List::Actions) || name.is_qualified(List::Prevention) || is_remedy(name) && name.has(List::Rules)
}

impl Entry<'_> {
    /// Adds to `found` what stands of `own`, and gives the rest.
    fn choose(
        &self,
        own: Vec<Sighting>,
        outline: &Outline,
        words: &Words,
        found: &mut Findings,
    ) -> Vec<Sighting> {
        let is_lesson = |part: &&Part<'_>| {
            [List::Lessons, List::Labels, List::Rules].into_iter().any(|list| part.name.is_qualified(list))
        };
        let lines = |part: &Part<'_>| {
            outline.blocks[part.blocks.start].line..=outline.blocks[part.blocks.end - 1].line
        };
        let is_labelled = |seen: &Sighting| {
            self.parts.iter().filter(is_lesson).any(|part| lines(part).contains(&seen.line))
        };
        let top = &outline.blocks[self.blocks.start];
        let is_title = |seen: &Sighting| top.is_heading() && seen.line == top.line;
        // In "Test Database Isolation", "Test" is no order.
        let is_topic = |seen: &Sighting| {
            is_title(seen) && !seen.text.split(' ').any(|word| word.starts_with(char::is_lowercase))
        };
        let advises = |seen: &Sighting| {
            let scan = words.scan(&seen.text);
            scan.has(List::Advice) || sift::advises(&scan) && !is_topic(seen)
        };
        let mut walk = Walk { outline, words, has_tags: false, is_write_up: false, dated: true, found };
        let mut offer = |Part { value, .. }: &Part<'_>| {
            value.is_some_and(|(block, text)| {
                let text = text.trim_end_matches([':', '：']);
                gives_order(text, words) && walk.offer(block, text, Cue::Lessons)
            })
        };

        // After "Learning:" comes what was found out, and after "Action:" what to do with that.
        let conclusion = self
            .parts
            .iter()
            .find(|part| is_conclusion(&part.name) && (part.blocks.len() == 1 || own.len() == 1));
        let leads_up_to = |conclusion: &Part<'_>, seen: &Sighting| {
            let is_in = |part: &Part<'_>| lines(part).contains(&seen.line);
            let is_beside = |part: &&Part<'_>| !part.blocks.contains(&conclusion.blocks.start);
            let is_a_lesson_too = |part: &Part<'_>| part.name.has(List::Lessons) && advises(seen);
            own.len() == 1 && !is_in(conclusion) && conclusion.name.is(List::Actions)
                || is_title(seen)
                || is_in(conclusion) && conclusion.blocks.len() == 1
                || self.parts.iter().filter(is_beside).any(|part| is_in(part) && !is_a_lesson_too(part))
        };
        if conclusion
            .is_some_and(|it| !own.is_empty() && own.iter().all(|seen| leads_up_to(it, seen)) && offer(it))
        {
            return own;
        }
        let is_replaced = own.len() <= 2
            && !own.iter().any(|seen| advises(seen) || is_labelled(seen))
            && self.parts.iter().filter(|part| is_remedy(&part.name)).any(offer);
        if is_replaced {
            return own;
        }
        let is_one_occasion = dates::find(outline.text(top)).is_some()
            || matches!(top.kind, Kind::Heading(3..))
                && cues::title(cues::bare_title(outline.text(top)), words) == cues::Title::Other
            || self
                .parts
                .iter()
                .filter(is_lesson)
                .any(|part| outline.blocks[part.blocks.start].kind != Kind::Item);
        // "Prevention: Updated the parser" tells what was done.
        let is_report = |seen: &Sighting| {
            conclusion.is_some_and(|it| lines(it).contains(&seen.line)) && is_told(&words.scan(&seen.text))
        };
        let has_other_lesson = own.iter().any(|seen| is_labelled(seen) && !is_report(seen));
        let has_lesson = is_one_occasion && own.iter().any(is_labelled);
        let (kept, outweighed): (Vec<_>, Vec<_>) = own.into_iter().partition(|seen| {
            (!has_lesson || is_labelled(seen) || advises(seen)) && !(has_other_lesson && is_report(seen))
        });
        found.reading.sightings.extend(kept);
        outweighed
    }

    /// Some tools count a repeat in the first entry, and give only its latest day.
    fn add_last_sighting(&self, start: usize, outline: &Outline, words: &Words, found: &mut Findings) {
        let [lesson] = &found.reading.sightings[start..] else { return };
        let mut blocks = outline.blocks[self.blocks.clone()].iter();
        let last = blocks.find_map(|block| {
            Some((block.line, days::field(outline.text(block), List::LastSeen, words)?.ok()?))
        });
        let again = last.filter(|(_, day)| lesson.day.is_some_and(|first| first < *day));
        let again = again.map(|(line, day)| Sighting { line, day: Some(day), ..lesson.clone() });
        found.reading.sightings.extend(again);
    }
}

/// No list has every verb, so a remedy gives an order unless it opens like a statement or a report.
fn gives_order(text: &str, words: &Words) -> bool {
    let scan = words.scan(text);
    let mut opening = scan.text.split(' ');
    let first = opening.next().unwrap_or_default();
    let is_verb = first.bytes().all(|byte| byte.is_ascii_lowercase())
        && !first.ends_with("ing")
        && !scan.starts_with(List::Statements)
        && !opening.next().is_some_and(|second| words.scan(second).is(List::Copulas));
    !is_told(&scan) && (sift::advises(&scan) || is_verb && length(text) >= 4)
}

fn is_told(scan: &Scan) -> bool {
    let first = scan.text.split(' ').next().unwrap_or_default();
    scan.starts_with(List::Status) || first.ends_with("ed") && !first.ends_with("eed")
}

/// A lesson without its entry's own id before it, and without the pointer to a longer account after it.
pub fn bare(text: &str) -> &str {
    let is_id = |word: &str| {
        let name = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
        // A rule may well open with a code such as `TS2345:` or `RFC-9110:`.
        name.len() < word.len()
            && ["L", "LL", "LRN", "LSN", "ERR", "R", "M", "LESSON", "RULE"]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
    };
    let named = text.trim_start_matches('[').split_once([':', ']', '—']).filter(|(id, _)| is_id(id.trim()));
    let mut text = named.map_or(text, |(_, rest)| rest.trim_start_matches([' ', ':']));
    // Most lessons point nowhere, and are spared the searches below.
    if !text.contains("://") && !text.as_bytes().windows(3).any(|end| end.eq_ignore_ascii_case(b".md")) {
        return text;
    }
    for opening in [". See ", ". SEE ", " (see ", " (See ", " → ", ". Details: ", " — see "] {
        let is_pointer = |rest: &str| {
            let path = rest.trim_start_matches("also ").trim_matches(['`', '.', ')', '[', ']']);
            !path.contains(' ')
                && (path.contains("://")
                    || path.to_lowercase().split('#').next().is_some_and(|file| file.ends_with(".md")))
        };
        if let Some((lesson, _)) =
            text.rsplit_once(opening).filter(|(lesson, rest)| is_pointer(rest) && length(lesson) >= 3)
        {
            text = &text[..lesson.len() + usize::from(opening.starts_with('.'))];
        }
    }
    text
}

/// The id of `whole`, if `bare` changes it.
pub fn former_id(whole: &str) -> Option<Id> {
    (bare(whole) != whole).then(|| Id::of(whole))
}
