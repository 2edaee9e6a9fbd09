//! A file of `docs/solutions/` or `.claude/memory/`, which is one lesson however long it is.

use super::cues::Cue;
use super::entries::points;
use super::findings::{Findings, Reason};
use super::front::Front;
use super::outline::{Block, Kind, Outline};
use super::sift;
use super::speech::{self, Speech};
use super::untagged::Walk;
use super::words::{List, Words};
use crate::lesson::Sighting;

/// A text that could stand for the file, and where it is.
type Passage<'a> = (&'a Block, &'a str);

struct WriteUp<'a> {
    title: Option<Passage<'a>>,
    prevention: Vec<Passage<'a>>,
    /// Its lessons, its solution, and the bold sentences elsewhere.
    body: Vec<Passage<'a>>,
    words: &'a Words,
}

pub fn read(outline: &Outline, front: &Front, words: &Words, found: &mut Findings) {
    let Some(write_up) = WriteUp::of(outline, front, words) else { return };
    let mut first_of = |passages: Vec<Passage<'_>>| -> Option<Sighting> {
        let start = found.count();
        let mut walk = Walk { outline, words, has_tags: false, is_write_up: false, dated: false, found };
        // Prevention is often written as a checklist, whose items are no to-dos.
        passages.into_iter().find(|(block, text)| {
            walk.offer(&Block { task: false, ..(*block).clone() }, text, Cue::Lessons)
        })?;
        found.reading.sightings.drain(start..).next()
    };
    // A memory of another type keeps the state of the project, whose bold lines are orders for one day.
    let is_about_project =
        front.kind.as_deref().is_some_and(|kind| ["project", "reference", "user"].contains(&kind));
    let lesson = if is_about_project {
        first_of(
            write_up.title.filter(|(_, text)| speech::is_standing_advice(text, words)).into_iter().collect(),
        )
    } else if speech::is_english(outline.blocks.iter().map(|block| outline.text(block))) {
        first_of(write_up.by_speech()).map(|mut lesson| {
            // A decision may be stored under the wording that the word lists alone choose.
            lesson
                .former_ids
                .extend(first_of(write_up.by_words()).map(|it| it.id).filter(|id| *id != lesson.id));
            lesson
        })
    } else {
        first_of(write_up.by_words())
    };
    match lesson {
        Some(lesson) => found.reading.sightings.push(lesson),
        None => found.pass_file(Reason::NoAdvice),
    }
}

impl<'a> WriteUp<'a> {
    fn of(outline: &'a Outline, front: &'a Front, words: &'a Words) -> Option<Self> {
        let top = outline.blocks.first()?;
        let title = front.title.as_deref().or(front.description.as_deref());
        let title = title.or((top.kind == Kind::Heading(1)).then(|| outline.text(top)));
        let under = |list| {
            points(outline, 0..outline.blocks.len(), list, words).take(8).map(|block| {
                (block, outline.headline(block).unwrap_or(outline.text(block)).trim_end_matches([':', '：']))
            })
        };
        let prose = outline.blocks.iter().filter(|block| block.is_prose());
        let bold = prose.filter_map(|block| Some((block, outline.headline(block)?)));
        Some(Self {
            title: title.map(|title| (top, title)),
            prevention: under(List::Prevention).collect(),
            body: under(List::Lessons).chain(under(List::Remedies)).chain(bold).collect(),
            words,
        })
    }

    /// The passages that could be the lesson, the best first. A title that only names a topic is none.
    fn by_speech(&self) -> Vec<Passage<'a>> {
        let words = self.words;
        let prevention = self.prevention.iter().filter(|(block, text)| {
            speech::opens_with_advice(text, words)
                || block.kind == Kind::Item && speech::is_plain_order(text, words)
        });
        let title = |test: &dyn Fn(&str) -> bool| self.title.filter(|(_, text)| test(text));
        let body = self.body.iter().filter(|(_, text)| speech::opens_with_advice(text, words));
        prevention
            .copied()
            .chain(title(&|text| Speech::of(text, words) == Speech::Advice))
            .chain(body.copied())
            .chain(title(&|text| speech::is_claim(text, words)))
            .collect()
    }

    /// The same, in any language: what has a listed word of advice, and failing that, anything.
    fn by_words(&self) -> Vec<Passage<'a>> {
        let advises = |(_, text): &&Passage<'a>| sift::advises(&self.words.scan(text));
        // No list has every verb, so an item of a prevention is advice unless it opens like a statement.
        let prevention = self.prevention.iter().filter(|passage| {
            advises(passage)
                || passage.0.kind == Kind::Item && !self.words.scan(passage.1).starts_with(List::Statements)
        });
        let advice = self.title.iter().chain(&self.body).filter(advises);
        prevention.chain(advice).chain(&self.prevention).chain(&self.title).copied().collect()
    }
}
