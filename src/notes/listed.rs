//! Which items of a lesson file's lists are lessons. Such a file also keeps what is known of the project.

use rustc_hash::FxHashMap;

use super::cues::{self, Title};
use super::outline::{Block, Kind, Outline};
use super::speech::Speech;
use super::words::{List, Words, length};
use super::{dates, sift};
use crate::lesson::{Sighting, Tag};

/// A name that opens this many blocks is a field of the file's template.
const USES_OF_A_FIELD: usize = 3;

/// Under a topic, a shorter remark such as "Not on the default path" is a note to its heading.
const SHORTEST_WARNING: usize = 8;

pub struct Items<'a> {
    outline: &'a Outline,
    words: &'a Words,
    is_english: bool,
    /// How many blocks open with each name and a colon. Empty in English, where the names are known.
    openings: FxHashMap<&'a str, usize>,
}

impl<'a> Items<'a> {
    pub fn new(outline: &'a Outline, words: &'a Words, is_english: bool) -> Self {
        let mut openings = FxHashMap::default();
        if !is_english {
            for name in outline.blocks.iter().filter_map(|block| field_name(outline, block)) {
                *openings.entry(name).or_default() += 1;
            }
        }
        Self { outline, words, is_english, openings }
    }

    /// Under a topic, only what advises or warns is a lesson. Under a bare date, or a heading that names
    /// lessons, each item is one. `seen` stands in the block `at`.
    pub fn holds_lesson(&self, at: usize, seen: &Sighting, speech: Speech) -> bool {
        let (block, text) = (&self.outline.blocks[at], self.outline.text(&self.outline.blocks[at]));
        if seen.tag != Tag::Untagged || seen.cites.is_some() || cues::label(text, self.words).is_some() {
            return true;
        }
        if length(text) <= sift::LONGEST_ASIDE / 2 && self.words.scan(text).has(List::Itself) {
            return false;
        }
        if !self.is_english {
            // Which of a template's fields is the lesson cannot be told without words for their names.
            let is_field = self.template_field(at).is_some();
            let is_entry = !block.is_prose() || dates::find(text).is_some() || !self.is_under_topic(at);
            return speech == Speech::Advice
                || sift::advises(&self.words.scan(&seen.text))
                || is_entry && !is_field;
        }
        match (speech, block.kind) {
            (Speech::Advice, _) | (_, Kind::Cell { .. }) => true,
            (Speech::Warning | Speech::Description, Kind::Heading(_)) => true,
            (_, Kind::Heading(_)) => self.outline.end_of(at) == at + 1,
            (Speech::Warning, _) if length(&seen.text) >= SHORTEST_WARNING || block.bold > 0 => true,
            // A bold sentence is its writer's own summary of the advice that follows.
            _ if self.outline.headline(block).is_some() && sift::advises(&self.words.scan(text)) => true,
            _ => !self.is_under_topic(at),
        }
    }

    /// The name of the field that the block `at` is, in a file whose language has few words or none here.
    pub fn template_field(&self, at: usize) -> Option<&'a str> {
        field_name(self.outline, &self.outline.blocks[at])
            .filter(|name| self.openings.get(name).is_some_and(|uses| *uses >= USES_OF_A_FIELD))
    }

    fn is_under_topic(&self, at: usize) -> bool {
        let heading = self.outline.heading_above(at).filter(|at| *at > 0);
        heading.map(|at| self.outline.text(&self.outline.blocks[at])).is_some_and(|text| {
            let title = cues::bare_title(text);
            // One word beside a date, such as "Session" or "Friday", names no topic.
            (length(title) > 1 || dates::find(text).is_none())
                && cues::title(title, self.words) == Title::Other
        })
    }
}

fn field_name<'a>(outline: &'a Outline, block: &Block) -> Option<&'a str> {
    let (name, _) = cues::field(outline.text(block)).filter(|_| block.is_prose())?;
    Some(cues::without_aside(name).trim())
}
