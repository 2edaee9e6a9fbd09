//! What reading one file gives: its lessons, and the reason for everything left out.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::bare;
use super::dates::Date;
use super::lines::Line;
use super::outline::Block;
use crate::lesson::marks::{self, Marked};
use crate::lesson::{Day, Id, MAX_LESSON_CHARS, Sighting, Tag, Warning};
use crate::text::wording;

/// How much of a passed-over item is shown.
const EXCERPT_CHARS: usize = 120;

/// All that one file holds.
#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    /// False when the whole file was passed over.
    pub read: bool,
    /// The day whose note this is. A lesson file has none, whatever dates it holds.
    pub day: Option<Day>,
    /// Whether its entries have days of their own, which a commit's day can supply or correct.
    pub is_dated_by_entry: bool,
    pub characters: usize,
    /// All of its text, if that was asked for.
    pub lines: Vec<Line>,
    /// The title of each section of a daily note, and whether it holds a lesson.
    pub sections: Vec<(String, bool)>,
    pub sightings: Vec<Sighting>,
    pub warnings: Vec<Warning>,
    pub passed_over: Vec<PassedOver>,
}

/// A file, folder or item that could have been taken for a lesson and was not.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PassedOver {
    pub path: String,
    /// `None` for a whole file or folder.
    pub line: Option<usize>,
    pub reason: Reason,
    /// The start of the item; empty for a whole file or folder.
    pub text: String,
}

impl PassedOver {
    pub fn file(path: &str, reason: Reason) -> Self {
        Self { path: path.to_owned(), line: None, reason, text: String::new() }
    }
}

/// Why something was passed over. JSON has the name; `Display` gives the explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Excluded,
    OtherFolder,
    Doubtful,
    OtherFormat,
    Undated,
    Report,
    Derived,
    Chat,
    Requoted,
    OwnOutput,
    Code,
    Filler,
    Fragment,
    Task,
    Withdrawn,
    Question,
    Status,
    ToolOutput,
    Login,
    Background,
    NoAdvice,
    Mistake,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Excluded => "matches notes.exclude",
            Self::OtherFolder => "not in a note folder; to read it, add its folder to notes.folders",
            Self::Doubtful => "such files hold mostly status; to read it, add it to notes.sources",
            Self::OtherFormat => "not named like a text file; to read it, name it in notes.sources",
            Self::Undated => "no date in its name or front matter; to read it, add it to notes.sources",
            Self::Report => "named like a report, not a daily note; to read it, add it to notes.sources",
            Self::Derived => "a copy or digest of other notes",
            Self::Chat => "a saved chat, which repeats notes",
            Self::Requoted => "quoted from an earlier note",
            Self::OwnOutput => "our own output, pasted in",
            Self::Code => "a tag inside code or a comment",
            Self::Filler => "filler",
            Self::Fragment => "too little to stand alone",
            Self::Task => "a to-do",
            Self::Withdrawn => "struck out",
            Self::Question => "a question",
            Self::Status => "a status line",
            Self::ToolOutput => "a tool's output",
            Self::Login => "looks like a login",
            Self::Background => "background to a lesson",
            Self::NoAdvice => "gives no advice",
            Self::Mistake => "a mistake, in a note that tags its lessons",
        })
    }
}

/// A `Reading` in the making.
pub(super) struct Findings {
    path: Arc<str>,
    /// Whether it is a lesson file, whose entries carry dates and ids of their own.
    pub has_entries: bool,
    pub reading: Reading,
}

impl Findings {
    pub fn new(path: &str) -> Self {
        Self { path: path.into(), has_entries: false, reading: Reading::default() }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn count(&self) -> usize {
        self.reading.sightings.len()
    }

    pub fn is_chat(&self) -> bool {
        self.reading.passed_over.iter().any(|passed| passed.reason == Reason::Chat)
    }

    /// Whether the latest thing to be passed over was at `line`, for `reason`.
    pub fn has_passed(&self, line: usize, reason: Reason) -> bool {
        self.reading.passed_over.last().is_some_and(|last| (last.line, last.reason) == (Some(line), reason))
    }

    /// The day that `date` names, or a warning.
    pub fn settle(&mut self, date: Date, line: Option<usize>) -> Option<Day> {
        date.map_err(|problem| self.warn(line, &problem)).ok()
    }

    pub fn warn(&mut self, line: Option<usize>, message: &str) {
        self.reading.warnings.push(Warning::new(&self.path, line, message));
    }

    pub fn pass_file(&mut self, reason: Reason) {
        self.reading.passed_over.push(PassedOver::file(&self.path, reason));
    }

    pub fn pass(&mut self, line: usize, reason: Reason, text: &str) {
        // Cut generously before masking, so that no token is cut short of being recognised.
        let end = text.char_indices().nth(4 * EXCERPT_CHARS).map_or(text.len(), |(at, _)| at);
        let text = wording::shorten(&wording::clean(&text[..end]), EXCERPT_CHARS);
        self.reading.passed_over.push(PassedOver {
            path: self.path.to_string(),
            line: Some(line),
            reason,
            text,
        });
    }

    /// Whether `text` is short enough to be a lesson, marks aside. Warns if it is not.
    pub fn admits(&mut self, line: usize, text: &str) -> bool {
        let fits = text.len() <= MAX_LESSON_CHARS
            || text.len() <= 8 * MAX_LESSON_CHARS
                && marks::split(text).text.chars().count() <= MAX_LESSON_CHARS;
        if !fits {
            let message = format!(
                "not read: a lesson is longer than the limit of {MAX_LESSON_CHARS} characters; shorten it"
            );
            self.warn(Some(line), &message);
        }
        fits
    }

    /// Adds a lesson whose text is clean.
    pub fn add(&mut self, block: &Block, lesson: Marked, labelled_rule: bool) {
        let damaged = lesson.text.matches(char::REPLACEMENT_CHARACTER).count();
        if damaged > 0 {
            let is_lost = damaged * 5 > lesson.text.chars().count();
            let fate = if is_lost { "not read: " } else { "" };
            self.warn(
                Some(block.line),
                &format!("{fate}this lesson has bytes that are not UTF-8; save the file as UTF-8"),
            );
            if is_lost {
                return;
            }
        }
        let mut text = bare::bare(&lesson.text);
        if self.has_entries && lesson.tag.is_none() {
            text = bare::after_incident(text);
        }
        self.reading.sightings.push(Sighting {
            tag: lesson.tag.unwrap_or(Tag::Untagged),
            labelled_rule,
            severity: lesson.severity,
            cites: lesson.cites,
            former_ids: Vec::from_iter((text != lesson.text).then(|| Id::of(&lesson.text))),
            ..Sighting::new(
                text.to_owned(),
                block.day.filter(|_| !block.recap),
                Arc::clone(&self.path),
                block.line,
            )
        });
    }

    pub fn put_in_order(&mut self) {
        self.reading.sightings.sort_by_key(|sighting| sighting.line);
        self.reading.passed_over.sort_by_key(|passed| passed.line);
    }

    pub fn finish(mut self) -> Reading {
        self.put_in_order();
        // An entry can be looked at twice: for its labels, and then as a whole.
        let Reading { sightings, passed_over, .. } = &mut self.reading;
        passed_over.dedup_by_key(|passed| (passed.line, passed.reason));
        passed_over.retain(|passed| {
            sightings.binary_search_by_key(&passed.line, |sighting| Some(sighting.line)).is_err()
        });
        self.reading.warnings.sort();
        self.reading.warnings.dedup();
        self.reading
    }
}
