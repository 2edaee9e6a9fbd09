//! Lessons without a tag: under a heading such as "Lessons learned", or after a label such as "Lesson:".

use std::ops::Range;

use super::cues::{self, Cue, Title};
use super::findings::{Findings, Reason};
use super::outline::{Block, Kind, Outline};
use super::words::{List, Words, length};
use super::{dates, sift};
use crate::lesson::marks::{self, Marked};
use crate::text::wording;

/// The fewest words with which a heading or an item states a lesson, and does not just name a topic.
const STATEMENT: usize = 5;

/// Reads a daily note.
pub fn read_note(outline: &Outline, words: &Words, has_tags: bool, found: &mut Findings) {
    let name = found.path().rsplit('/').next().unwrap_or_default().replace(['_', '.'], " ");
    let is_write_up = words.scan(&name).has(List::WriteUps);
    Walk { outline, words, has_tags, is_write_up, dated: false, found }
        .sections(0..outline.blocks.len(), None);
}

/// Reads a file that is one long list of lessons, in which headings and items carry the dates.
pub fn read_collection(outline: &Outline, words: &Words, found: &mut Findings) {
    Walk { outline, words, has_tags: false, is_write_up: false, dated: true, found }
        .sections(0..outline.blocks.len(), Some(Cue::Lessons));
}

pub struct Walk<'a> {
    pub outline: &'a Outline,
    pub words: &'a Words,
    pub has_tags: bool,
    /// Research and summaries list what others found, so in them only advice is a lesson.
    pub is_write_up: bool,
    /// Whether headings, fields and items may give dates of their own.
    pub dated: bool,
    pub found: &'a mut Findings,
}

impl<'a> Walk<'a> {
    fn text(&self, at: usize) -> &'a str {
        self.outline.text(&self.outline.blocks[at])
    }

    /// Reads `range`, whose items are lessons if there is a `cue`. Labels count everywhere.
    pub fn sections(&mut self, range: Range<usize>, cue: Option<Cue>) {
        let blocks = &self.outline.blocks;
        let mut at = range.clone().find(|at| blocks[*at].is_heading()).unwrap_or(range.end);
        self.body(range.start..at, cue);
        // Under "Updates and lessons", a heading "Lessons" shows that its neighbours are the updates.
        let is_divided = || self.titles(at..range.end).any(|title| title == Title::List(Cue::Lessons));
        let cue = cue.map(|cue| if !self.dated && is_divided() { cue.weakened() } else { cue });
        while at < range.end {
            let end = self.outline.end_of(at).min(range.end);
            self.section(at, at + 1..end, cue);
            at = end;
        }
    }

    /// What the headings in `range` are.
    fn titles(&self, range: Range<usize>) -> impl Iterator<Item = Title<'a>> {
        range
            .filter(|at| self.outline.blocks[*at].is_heading())
            .map(|at| cues::title(cues::bare_title(self.text(at)), self.words))
    }

    fn section(&mut self, at: usize, inside: Range<usize>, outer: Option<Cue>) {
        let heading = &self.outline.blocks[at];
        if heading.taken {
            return self.sections(inside, None);
        }
        let is_title = at == 0 && heading.kind == Kind::Heading(1);
        let text = cues::bare_title(self.text(at));
        match (cues::title(text, self.words), outer) {
            (_, Some(_)) if is_title => self.sections(inside, outer),
            (Title::List(cue), _) if is_title && length(text) > 2 => {
                let first =
                    inside.clone().find(|at| self.outline.blocks[*at].is_heading()).unwrap_or(inside.end);
                self.body(inside.start..first, Some(cue));
                self.sections(first..inside.end, None);
            }
            (Title::List(cue), _) => self.sections(inside, Some(cue)),
            (Title::Lesson(cue, lesson), _) => {
                if !self.labelled(inside.clone()) && !self.stated(heading, lesson, inside.clone(), cue) {
                    self.sections(inside, Some(cue));
                }
            }
            (Title::Other, Some(_)) if self.words.scan(text).is_qualified(List::Remedies) => {
                self.sections(inside, Some(Cue::Reflections));
            }
            (Title::Other, Some(Cue::Reflections)) => self.sections(inside, None),
            (Title::Other, Some(cue)) => self.entry(heading, text, inside, cue),
            (Title::Background, _) | (Title::Other, None) => self.sections(inside, None),
        }
    }

    /// A heading among lessons names a group of them, or states one, or tells of an incident.
    fn entry(&mut self, heading: &Block, text: &str, inside: Range<usize>, cue: Cue) {
        let has = |wanted| self.titles(inside.clone()).any(|title| title == wanted);
        let is_incident = self.is_report(inside.clone()) || self.has_background_part(heading, inside.clone());
        let opens_with_list = self.outline.blocks[inside.clone()]
            .first()
            .is_some_and(|block| !block.is_heading() && block.kind != Kind::Paragraph);
        let is_numbered = dates::take(self.outline.text(heading)).1.starts_with(|c: char| c.is_ascii_digit());
        let opens_with_headline = self.outline.blocks[inside.clone()].first().is_some_and(|block| {
            self.dated && block.kind == Kind::Paragraph && self.outline.headline(block).is_some()
        });
        let is_group = !is_incident
            && (has(Title::Other)
                || (opens_with_list || opens_with_headline) && !is_numbered && !self.advises(text));
        if is_group {
            return self.sections(inside, Some(cue));
        }
        // A heading with a date opens another entry, whatever its level.
        let is_dated =
            |at: &usize| self.outline.blocks[*at].is_heading() && dates::find(self.text(*at)).is_some();
        if self.dated
            && let Some(next) = inside.clone().find(is_dated)
        {
            self.entry(heading, text, inside.start..next, cue);
            return self.sections(next..inside.end, Some(cue));
        }
        if self.labelled(inside.clone()) {
            for block in
                self.outline.blocks[inside].iter().filter(|it| it.is_prose() && it.depth < 2 && !it.taken)
            {
                self.found.pass(block.line, Reason::Background, self.outline.text(block));
            }
            return;
        }
        let is_topic = length(text) < STATEMENT && !self.advises(text);
        let before = self.found.count();
        if is_topic || !self.advises(text) && (opens_with_list || is_incident) {
            self.sections(
                inside,
                Some(if is_topic && !is_incident && !is_numbered { cue } else { cue.weakened() }),
            );
        }
        if self.found.count() == before && !is_topic {
            self.offer(heading, text, cue);
        }
    }

    /// Reads the lesson that a heading states. If it is more of a name, advice below it says it better.
    fn stated(&mut self, heading: &Block, text: &str, inside: Range<usize>, cue: Cue) -> bool {
        let before = self.found.count();
        if !self.states_lesson(text) {
            self.sections(inside, Some(cue.weakened()));
        }
        self.found.count() > before || self.offer(heading, text, cue)
    }

    fn advises(&self, text: &str) -> bool {
        length(text) >= 3 && sift::advises(&self.words.scan(text))
    }

    /// Whether a heading such as "Why" stands right under `heading`.
    fn has_background_part(&self, heading: &Block, inside: Range<usize>) -> bool {
        let Kind::Heading(level) = heading.kind else { return false };
        let mut parts = inside.filter(|at| self.outline.blocks[*at].kind == Kind::Heading(level + 1));
        parts.any(|at| self.titles(at..at + 1).eq([Title::Background]))
    }

    /// Whether the blocks tell of one incident in fields like "Problem:" and "Fix:".
    fn is_report(&self, range: Range<usize>) -> bool {
        let depth = self.outline.blocks.get(range.start).map_or(0, |block| block.depth);
        let names = range
            .take(12)
            .filter(|at| self.outline.blocks[*at].depth == depth)
            .filter_map(|at| cues::field(self.text(at)));
        let mut names = names.map(|(name, _)| self.words.scan(name));
        names.any(|name| name.is_qualified(List::Background) || name.is_qualified(List::Mistakes))
            && names.any(|name| name.names_field())
    }

    /// Reads only what `range` itself marks as a lesson, and says whether it has one.
    pub fn labelled(&mut self, range: Range<usize>) -> bool {
        let before = self.found.count();
        self.sections(range.clone(), None);
        self.found.count() > before || self.outline.blocks[range].iter().any(|block| block.taken)
    }

    /// Reads blocks that have no heading among them.
    fn body(&mut self, range: Range<usize>, mut cue: Option<Cue>) {
        if cue.is_some() && self.is_report(range.clone()) {
            cue = cue.map(Cue::weakened);
        }
        let mut at = range.start;
        let before = self.found.count();
        while at < range.end {
            let block = &self.outline.blocks[at];
            // After "None today", the rest of the section is chatter.
            if !self.dated
                && at == range.start + 1
                && self.found.has_passed(self.outline.blocks[range.start].line, Reason::Filler)
            {
                cue = cue.map(Cue::weakened);
            }
            at = match block.kind {
                Kind::Cell { .. } => self.table(at..range.end, cue),
                Kind::Item if !block.taken => {
                    let end = self.outline.end_of(at).min(range.end);
                    self.item(at, at + 1..end, cue);
                    end
                }
                Kind::Paragraph if !block.taken => {
                    let follows_lesson = self.found.count() > before;
                    let led = at + 1..self.outline.end_of(at).min(range.end);
                    self.paragraph(at, led, cue, follows_lesson)
                }
                // What follows a horizontal rule in a daily note is a footer, or another subject.
                Kind::Break | Kind::Quotation if !self.dated => {
                    cue = None;
                    at + 1
                }
                _ => at + 1,
            };
        }
    }

    /// Reads a paragraph, with the blocks in `led` if it introduces them. Gives the next index.
    fn paragraph(&mut self, at: usize, led: Range<usize>, cue: Option<Cue>, follows_lesson: bool) -> usize {
        let (block, text) = (&self.outline.blocks[at], self.text(at));
        let next = self.outline.blocks[led.clone()].first();
        let leads_list = next.is_some_and(|next| next.kind == Kind::Item);
        let is_title = || leads_list && text.len() < 40 && self.words.scan(text).is_qualified(List::Lessons);
        if !text.ends_with([':', '：']) && block.bold < text.len() && !is_title() {
            // Plain prose mostly introduces the list below it, or explains the lesson above it.
            let is_aside = block.bold == 0 && (leads_list || follows_lesson && dates::take(text).0.is_none());
            let cue =
                cue.filter(|_| !self.is_preface(at)).map(|cue| if is_aside { cue.weakened() } else { cue });
            self.item(at, at..at, cue);
            return at + 1;
        }
        let follows_prose = follows_lesson && self.outline.blocks[at - 1].kind == Kind::Paragraph;
        match cues::lead_in(text, self.words) {
            Title::List(cue) => self.body(led.clone(), Some(cue)),
            Title::Background => self.body(led.clone(), None),
            // Below a lesson in prose, such a list spells out its steps.
            Title::Other if leads_list && !self.states_lesson(text) => {
                self.body(led.clone(), cue.filter(|_| !follows_prose))
            }
            _ if !leads_list && next.is_some_and(|next| next.bold > 0) => {
                self.item(at, at..at, cue);
                return at + 1;
            }
            _ => self.item(at, led.clone(), cue),
        }
        led.end
    }

    /// Whether a paragraph at the top of a lesson file only says what the file is for.
    fn is_preface(&self, at: usize) -> bool {
        let (above, below) = self.outline.blocks.split_at(at);
        self.dated
            && at < 12
            && above.iter().all(|block| matches!(block.kind, Kind::Heading(1) | Kind::Paragraph))
            && below.iter().any(|block| block.kind != Kind::Paragraph && block.kind != Kind::Break)
    }

    fn states_lesson(&self, text: &str) -> bool {
        !text.ends_with([':', '：']) && (length(text) >= STATEMENT || sift::advises(&self.words.scan(text)))
    }

    /// Reads one item. What is nested in it explains it, unless it has a label of its own.
    fn item(&mut self, at: usize, children: Range<usize>, cue: Option<Cue>) {
        let (block, text) = (&self.outline.blocks[at], self.text(at));
        let text = if self.dated { dates::take(text).1 } else { text };
        let title = if children.is_empty() { Title::Other } else { cues::lead_in(text, self.words) };
        if let Title::List(cue) = title {
            self.body(children, Some(cue));
        } else if let Some((cue, lesson)) = cues::label(text, self.words) {
            // Beside a tick, "Rules: …" more often names a finished piece of work.
            self.offer_with(
                block,
                lesson,
                children,
                if text.starts_with('✅') { cue.weakened() } else { cue },
            );
        } else if !self.labelled(children.clone())
            && let Some(cue) = cue
        {
            let name = cues::field(text).map(|(name, value)| (self.words.scan(name), value));
            match name {
                Some((name, value)) if name.is_qualified(List::Remedies) => {
                    self.offer_with(block, value, children, cue.weakened())
                }
                Some((name, value)) if name.is_qualified(List::Mistakes) && cue != Cue::Reflections => {
                    self.offer_with(block, value, children, Cue::Mistakes)
                }
                Some((name, _)) if name.has(List::Plans) => self.found.pass(block.line, Reason::Task, text),
                Some((name, _))
                    if [List::Background, List::Mistakes, List::Dates]
                        .into_iter()
                        .any(|list| name.is_qualified(list)) =>
                {
                    self.found.pass(block.line, Reason::Background, text);
                }
                _ if !children.is_empty() && length(text) < 3 && block.depth < 4 => {
                    self.body(children, Some(cue))
                }
                _ => self.offer_with(
                    block,
                    self.outline.headline(block).map_or(text, |bold| dates::take(bold).1),
                    children,
                    cue,
                ),
            }
        }
    }

    /// Offers `text`, completed by its children if it only introduces them.
    fn offer_with(&mut self, block: &Block, text: &str, children: Range<usize>, cue: Cue) {
        if self.states_lesson(text) || children.is_empty() {
            self.offer(block, text, cue);
            return;
        }
        let parts: Vec<_> = children
            .filter(|at| self.outline.blocks[*at].is_prose())
            .map(|at| self.text(at))
            .take(8)
            .collect();
        let whole = format!("{}: {}", text.trim_end_matches([':', '：']), parts.join("; "));
        self.offer(block, whole.trim_start_matches([':', ' ']), cue);
    }

    /// Reads the column of lessons in the table that starts `range`, and gives the index after it.
    fn table(&mut self, range: Range<usize>, cue: Option<Cue>) -> usize {
        let blocks = &self.outline.blocks;
        let is_cell =
            |at: &usize| matches!(blocks[*at].kind, Kind::Cell { column, header } if column > 0 || !header);
        let end = (range.start + 1..range.end).find(|at| !is_cell(at)).unwrap_or(range.end);
        let names: Vec<_> = (range.start..end)
            .take_while(|at| matches!(blocks[*at].kind, Kind::Cell { header: true, .. }))
            .map(|at| self.words.scan(self.text(at)))
            .collect();
        let column = |list| names.iter().position(|name| name.is_qualified(list));
        let named = column(List::Lessons)
            .or(column(List::Labels).filter(|_| cue.is_some()))
            .map(|at| (at, Cue::Lessons));
        let implied = || {
            column(List::Rules)
                .map(|at| (at, Cue::Rule))
                .or(column(List::Prevention).or(column(List::Remedies)).map(|at| (at, Cue::Lessons)))
        };
        let Some((lessons, cue)) = named.or_else(|| cue.and_then(|_| implied())) else { return end };
        for row in blocks[range.start..end].chunks_exact(names.len()).skip(1) {
            if !row.iter().any(|cell| cell.taken) && !self.outline.text(&row[lessons]).is_empty() {
                self.offer(&row[lessons], self.outline.text(&row[lessons]), cue);
            }
        }
        end
    }

    /// Adds `text` as a lesson, or notes why it is none. Says whether it was added.
    pub fn offer(&mut self, block: &Block, text: &str, cue: Cue) -> bool {
        if !self.found.admits(block.line, text) {
            return false;
        }
        let lesson = marks::split(&wording::clean(text));

        let refusal = if block.stamped {
            Some(Reason::OwnOutput)
        } else if block.task {
            Some(Reason::Task)
        } else if block.struck {
            Some(Reason::Withdrawn)
        } else if cue == Cue::Mistakes && self.has_tags {
            Some(Reason::Mistake)
        } else {
            sift::untagged(
                &lesson.text,
                self.words,
                if block.italic || block.recap || self.is_write_up { Cue::Reflections } else { cue },
            )
        };
        match refusal {
            Some(reason) => self.found.pass(block.line, reason, text),
            None => {
                let text = cues::undecorated(&lesson.text).to_owned();
                self.found.add(block, Marked { text, tag: None, ..lesson }, cue == Cue::Rule);
            }
        }
        refusal.is_none()
    }
}
