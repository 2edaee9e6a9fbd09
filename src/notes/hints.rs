//! What `scan` says about the places that may hold lessons and gave none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::findings::{Reading, Reason};
use super::outline::{Kind, Outline};
use super::words::{is_blank, length};
use super::{PassedOver, cues, place};
use crate::text::wording::{self, plural};

/// In how many notes a heading must stand to be a habit.
const MANY_NOTES: usize = 4;

/// How many such headings are named.
const NAMED: usize = 3;

/// The sections of all daily notes, by their titles in lower case.
#[derive(Default)]
pub struct Sections(BTreeMap<String, Habit>);

struct Habit {
    title: String,
    notes: usize,
    has_lesson: bool,
}

impl Sections {
    /// Adds those of one note.
    pub fn add(&mut self, sections: Vec<(String, bool)>) {
        let mut counted = BTreeSet::new();
        for (title, has_lesson) in sections {
            let key = title.to_lowercase();
            let habit = self.0.entry(key.clone()).or_insert(Habit { title, notes: 0, has_lesson });
            habit.notes += usize::from(counted.insert(key));
            habit.has_lesson |= has_lesson;
        }
    }
}

/// The titles of a note's sections that say something, each with whether a lesson was read there.
pub(super) fn sections(outline: &Outline, reading: &Reading) -> Vec<(String, bool)> {
    let blocks = &outline.blocks;
    let is_filler = |line| {
        let at = reading.passed_over.partition_point(|passed| passed.line < Some(line));
        reading
            .passed_over
            .get(at)
            .is_some_and(|passed| (passed.line, passed.reason) == (Some(line), Reason::Filler))
    };
    let section = |at: usize| {
        let title = cues::bare_title(outline.text(&blocks[at]));
        let end = outline.end_of(at);
        let first = reading.sightings.partition_point(|sighting| sighting.line < blocks[at].line);
        let has_lesson = reading
            .sightings
            .get(first)
            .is_some_and(|it| blocks.get(end).is_none_or(|next| it.line < next.line));
        let says_something =
            blocks[at + 1..end].iter().any(|block| block.is_prose() && !is_filler(block.line));
        (says_something && !is_blank(title) && length(title) < 10).then(|| (title.to_owned(), has_lesson))
    };
    let is_section =
        |at: &usize| blocks[*at].is_heading() && (*at, blocks[*at].kind) != (0, Kind::Heading(1));
    (0..blocks.len()).filter(is_section).filter_map(section).collect()
}

/// Each hint is a sentence. `restored` counts the sightings that come from kept copies.
pub fn hints(passed_over: &[PassedOver], sections: &Sections, restored: usize) -> Vec<String> {
    let doubtful = passed_over.iter().filter(|passed| passed.reason == Reason::Doubtful);
    let doubtful: BTreeSet<_> = doubtful.filter_map(|passed| place::doubtful_source(&passed.path)).collect();
    let unread = |source| {
        format!(
            "{source} was not read, since such files hold mostly status; to read it, add it to notes.sources in \
             .lessons/config.yaml"
        )
    };
    let kept = (restored > 0).then(|| {
        format!(
            "{restored} sighting{} that the notes no longer hold came from kept copies; `lessons forget` lists and drops them",
            plural(restored)
        )
    });
    doubtful.into_iter().map(unread).chain(without_lessons(sections)).chain(kept).collect()
}

fn without_lessons(sections: &Sections) -> Option<String> {
    let mut habits: Vec<_> =
        sections.0.values().filter(|it| !it.has_lesson && it.notes >= MANY_NOTES).collect();
    habits.sort_by_key(|habit| Reverse(habit.notes));
    let name = |habit: &&Habit| format!("\"{}\" ({} notes)", wording::clean(&habit.title), habit.notes);
    let named: Vec<_> = habits.iter().take(NAMED).map(name).collect();
    let more = match habits.len() - named.len() {
        0 => String::new(),
        more => format!(" and {more} more heading{}", plural(more)),
    };
    let named = Some(named.join(", ")).filter(|named| !named.is_empty())?;
    Some(format!(
        "no lesson was found under {named}{more}; `lessons reflect` has your agent read such sections"
    ))
}
