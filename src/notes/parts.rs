//! An entry of a lesson file often has parts: a title, a story, a cause, a fix, a lesson. They are
//! ranked, and the best stands for the entry.

use std::collections::BTreeSet;
use std::ops::Range;

use super::cues::{self, Cue, Title};
use super::findings::{Findings, Reason};
use super::outline::{Block, Kind, Outline};
use super::speech::{self, Speech};
use super::untagged::Walk;
use super::words::{List, Scan, Words};
use super::{dates, days, entries, listed};
use crate::lesson::{Sighting, Tag};
use crate::text::wording;

/// An entry with more sightings than this outside its fields is a list of lessons, and no story.
const MOST_OF_A_STORY: usize = 5;

/// How many unknown fields a warning names.
const MOST_NAMED: usize = 8;

/// What a field's name says of its text.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// "Action", which follows from a "Learning".
    Action,
    /// "Prevention", "Fix / rule going forward".
    Conclusion,
    Lesson,
    /// Often what was found out, and not yet what to do with it.
    Learning,
    Remedy,
    Summary,
    /// "What happened", "Mistake".
    Incident,
    Background,
}

/// How well a part stands for its entry, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
enum Rank {
    /// It is never the lesson.
    Aside,
    /// It is all that the entry says.
    LastResort,
    Remedy,
    AdviceInPassing,
    Labelled,
    LearningThatAdvises,
    LessonThatAdvises,
    Action,
}

/// A block that is named as a field, by a label or as a heading.
struct Part<'a> {
    name: String,
    role: Role,
    blocks: Range<usize>,
    /// What follows its name on the same line.
    value: &'a str,
}

#[derive(Default)]
struct Entry<'a> {
    blocks: Range<usize>,
    parts: Vec<Part<'a>>,
}

struct File<'a> {
    outline: &'a Outline,
    words: &'a Words,
    list: &'a listed::Items<'a>,
    is_english: bool,
    /// It is one of `.learnings/`.
    is_log: bool,
}

/// Keeps the lessons of each entry in place of its other parts, whose ids become former ids.
pub fn keep_advice(outline: &Outline, words: &Words, found: &mut Findings) {
    let is_english = speech::is_english(outline.blocks.iter().map(|block| outline.text(block)));
    let list = &listed::Items::new(outline, words, is_english);
    let file = File { outline, words, list, is_english, is_log: entries::is_log(found.path()) };
    found.put_in_order();
    let mut unplaced = std::mem::take(&mut found.reading.sightings).into_iter().peekable();
    let line = |at: usize| outline.blocks.get(at).map_or(usize::MAX, |block| block.line);
    let mut unknown_fields = Vec::new();
    for entry in file.entries() {
        let own: Vec<_> =
            std::iter::from_fn(|| unplaced.next_if(|seen| seen.line < line(entry.blocks.end))).collect();
        let start = found.count();
        let (mut kept, others) = if file.is_story(&entry, &own) {
            file.best_parts(&entry, own, found)
        } else {
            own.into_iter().partition(|seen| {
                let (at, _) = file.place(&entry, seen);
                list.holds_lesson(at, seen, file.speech(&outline.blocks[at], seen))
            })
        };
        if let Some(lesson) = kept.first_mut().filter(|_| !entry.parts.is_empty()) {
            lesson
                .former_ids
                .extend(others.iter().flat_map(|seen| seen.former_ids.iter().copied().chain([seen.id])));
        }
        let reason =
            if kept.is_empty() || entry.parts.is_empty() { Reason::NoAdvice } else { Reason::Background };
        let unknown = others.iter().map(|seen| file.place(&entry, seen)).filter(|(_, part)| part.is_none());
        unknown_fields.extend(unknown.filter_map(|(at, _)| list.template_field(at)));
        others.iter().for_each(|seen| found.pass(seen.line, reason, &seen.text));
        found.reading.sightings.extend(kept);
        file.add_last_sighting(&entry, start, found);
    }
    found.reading.sightings.extend(unplaced);
    if unknown_fields.len() > found.count() {
        let names: Vec<_> = BTreeSet::from_iter(unknown_fields).into_iter().take(MOST_NAMED).collect();
        let names = wording::clean(&names.join(", "));
        found.warn(
            None,
            &format!("not read: fields named {names}; add the one that holds the lesson to notes.labels"),
        );
    }
}

impl Role {
    fn of(name: &Scan) -> Option<Self> {
        use List::*;
        let is_advice = name.is_made_of(&[Remedies, Rules, Labels, Lessons, Prevention, Qualifiers]);
        let has = |lists: &[List]| lists.iter().any(|list| name.has(*list));
        Some(match () {
            () if name.is(Actions) => Self::Action,
            () if is_advice && has(&[Lessons]) || name.is_qualified(Rules) => Self::Lesson,
            () if is_advice && has(&[Rules, Prevention]) => Self::Conclusion,
            () if is_advice && has(&[Remedies]) => Self::Remedy,
            () if name.is_qualified(Labels) => Self::Learning,
            () if name.is_qualified(Summaries) => Self::Summary,
            () if name.is_qualified(Incidents) || name.is_qualified(Mistakes) => Self::Incident,
            () if name.names_field() => Self::Background,
            () => return None,
        })
    }

    fn holds_remedy(self) -> bool {
        matches!(self, Self::Action | Self::Conclusion | Self::Remedy)
    }
}

impl<'a> File<'a> {
    /// An entry ends at a heading that names no field, and where a field comes a second time.
    fn entries(&self) -> Vec<Entry<'a>> {
        let mut entries = vec![Entry::default()];
        for (at, block) in self.outline.blocks.iter().enumerate() {
            let part = self.part_at(at);
            let is_repeated = |part: &Part<'_>| {
                entries.last().is_some_and(|entry| entry.parts.iter().any(|other| other.name == part.name))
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

    fn part_at(&self, at: usize) -> Option<Part<'a>> {
        let (outline, block) = (self.outline, &self.outline.blocks[at]);
        let (name, value) = match block.kind {
            // "[LRN-20260402-001] correction" opens an entry.
            Kind::Heading(2..) if dates::find(outline.text(block)).is_some() => return None,
            Kind::Heading(2..) => (cues::bare_title(outline.text(block)), ""),
            // A field that is nested in an item belongs to that item alone.
            Kind::Item | Kind::Paragraph if block.depth <= 1 => {
                cues::field(cues::undecorated(outline.text(block)))?
            }
            _ => return None,
        };
        let name = self.words.scan(Some(cues::without_aside(name)).filter(|name| name.len() <= 60)?);
        let blocks =
            at..if value.is_empty() || block.kind == Kind::Item { outline.end_of(at) } else { at + 1 };
        Some(Part { role: Role::of(&name)?, name: name.text, blocks, value })
    }

    /// The place of the block that a sighting stands in, and the innermost field that holds that.
    fn place<'e>(&self, entry: &'e Entry<'a>, seen: &Sighting) -> (usize, Option<&'e Part<'a>>) {
        let blocks = &self.outline.blocks[entry.blocks.clone()];
        let at =
            entry.blocks.start + blocks.partition_point(|block| block.line <= seen.line).saturating_sub(1);
        (at, entry.parts.iter().rfind(|part| part.blocks.contains(&at)))
    }

    /// Whether it tells of one occasion, and so has one lesson or one list of remedies.
    fn is_story(&self, entry: &Entry<'a>, own: &[Sighting]) -> bool {
        let [first, ..] = &entry.parts[..] else { return false };
        let top = &self.outline.blocks[entry.blocks.start];
        let title = self.outline.text(top);
        let is_one_occasion = entry.parts.len() > 1
            || self.outline.blocks[first.blocks.start].kind != Kind::Item
            || dates::find(title).is_some()
            || matches!(top.kind, Kind::Heading(3..))
                && cues::title(cues::bare_title(title), self.words) == Title::Other;
        is_one_occasion
            && own.iter().all(|seen| seen.tag == Tag::Untagged)
            && own.iter().filter(|seen| self.place(entry, seen).1.is_none()).count() <= MOST_OF_A_STORY
    }

    /// Those of the best rank, and the others. An item that gives advice outside any field is a lesson of its own.
    fn best_parts(
        &self,
        entry: &Entry<'a>,
        mut all: Vec<Sighting>,
        found: &mut Findings,
    ) -> (Vec<Sighting>, Vec<Sighting>) {
        let remedies = self.remedies(entry, &all, found);
        all.extend(remedies);
        all.sort_by_key(|seen| seen.line);
        let ranks: Vec<_> = all.iter().map(|seen| self.rank(entry, seen)).collect();
        let best = ranks.iter().copied().fold(Rank::LastResort, Rank::max);
        let (mut kept, mut others) = (Vec::new(), Vec::new());
        for (seen, rank) in all.into_iter().zip(ranks) {
            let (at, part) = self.place(entry, &seen);
            let is_own_item = part.is_none() && self.outline.blocks[at].kind == Kind::Item;
            if rank == best || rank == Rank::AdviceInPassing && self.is_english && is_own_item {
                kept.push(seen);
            } else {
                others.push(seen);
            }
        }
        (kept, others)
    }

    /// The orders in its fields for remedies, where those gave no sighting yet.
    fn remedies(&self, entry: &Entry<'a>, own: &[Sighting], found: &mut Findings) -> Vec<Sighting> {
        let (outline, words, start) = (self.outline, self.words, found.count());
        let mut walk = Walk { outline, words, has_tags: false, is_write_up: false, dated: true, found };
        for part in entry.parts.iter().filter(|part| part.role.holds_remedy()) {
            if own.iter().any(|seen| part.blocks.contains(&self.place(entry, seen).0)) {
                continue;
            }
            let (name, below) =
                (&outline.blocks[part.blocks.start], &outline.blocks[part.blocks.start + 1..part.blocks.end]);
            let is_field =
                |text| cues::field(text).is_some_and(|(name, _)| words.scan(name).is_qualified(List::States));
            let below =
                below.iter().filter(|block| block.is_prose()).map(|block| (block, outline.text(block)));
            let below = below.filter(|(_, text)| !is_field(text));
            let mut has_first = false;
            for (block, text) in Some((name, part.value))
                .filter(|_| !part.value.is_empty())
                .into_iter()
                .chain(below)
                .take(MOST_OF_A_STORY)
            {
                let text = text.trim_end_matches([':', '：']);
                // After the first order come the steps of this one repair, unless they say "always" or the like.
                let is_lesson = if has_first {
                    speech::is_standing_advice(text, words)
                } else {
                    speech::is_remedy(text, words)
                };
                has_first |= is_lesson && walk.offer(block, text, Cue::Lessons);
            }
        }
        found.reading.sightings.split_off(start)
    }

    fn rank(&self, entry: &Entry<'a>, seen: &Sighting) -> Rank {
        let (at, part) = self.place(entry, seen);
        let block = &self.outline.blocks[at];
        let has = |role| entry.parts.iter().any(|part| part.role == role);
        let speech = self.speech(block, seen);
        let (advises, is_order) = (speech == Speech::Advice, speech::is_remedy(&seen.text, self.words));
        let says_something = !self.is_english || !matches!(speech, Speech::Story | Speech::Topic);
        let role = match part.map(|part| part.role) {
            // A log's summary, or its title in place of one, is given the line of its heading.
            None if block.is_heading() && (has(Role::Summary) || self.is_log) => Some(Role::Summary),
            None | Some(Role::Background | Role::Incident)
                if !block.is_heading() && self.has_label(block) =>
            {
                Some(Role::Lesson)
            }
            role => role,
        };
        match role {
            Some(Role::Action) if is_order => Rank::Action,
            Some(Role::Conclusion) if is_order => Rank::LessonThatAdvises,
            Some(Role::Lesson) if advises => Rank::LessonThatAdvises,
            Some(Role::Learning) if advises => Rank::LearningThatAdvises,
            Some(Role::Lesson) => Rank::Labelled,
            Some(Role::Learning) if says_something => Rank::Labelled,
            Some(Role::Remedy) if is_order => Rank::Remedy,
            Some(Role::Summary) | None if advises => Rank::AdviceInPassing,
            Some(Role::Summary) => Rank::LastResort,
            Some(Role::Incident) if entry.parts.iter().all(|part| !part.role.holds_remedy()) => {
                Rank::LastResort
            }
            Some(Role::Conclusion) if says_something && !speech::reports_repair(&seen.text, self.words) => {
                Rank::LastResort
            }
            None if self.list.template_field(at).is_some() => Rank::Aside,
            None if says_something && !has(Role::Incident) => Rank::LastResort,
            _ => Rank::Aside,
        }
    }

    fn speech(&self, block: &Block, seen: &Sighting) -> Speech {
        let is_title = block.is_heading() && !self.is_log;
        if is_title { Speech::of_title(&seen.text, self.words) } else { Speech::of(&seen.text, self.words) }
    }

    fn has_label(&self, block: &Block) -> bool {
        cues::label(self.outline.text(block), self.words).is_some()
    }

    /// Some tools count a repeat in the first entry, and give only its latest day.
    fn add_last_sighting(&self, entry: &Entry<'a>, start: usize, found: &mut Findings) {
        let [lesson] = &found.reading.sightings[start..] else { return };
        let mut blocks = self.outline.blocks[entry.blocks.clone()].iter();
        let last = blocks.find_map(|block| {
            Some((block.line, days::field(self.outline.text(block), List::LastSeen, self.words)?.ok()?))
        });
        let again = last.filter(|(_, day)| lesson.day.is_some_and(|first| first < *day));
        let again = again.map(|(line, day)| Sighting { line, day: Some(day), ..lesson.clone() });
        found.reading.sightings.extend(again);
    }
}
