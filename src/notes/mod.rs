//! Reads lessons out of notes. Nothing here does I/O.
//!
//! A file's `place` says how it is laid out. Its Markdown becomes an `outline` of blocks, from which
//! `tagged` and `untagged` (or `entries`, for the layouts of other tools) pick the lessons.

mod append;
mod bare;
mod cues;
mod dates;
mod days;
mod entries;
mod findings;
mod front;
mod hints;
mod history;
mod lines;
mod lint;
mod listed;
mod outline;
mod parts;
mod place;
mod quoted;
mod sift;
mod speech;
mod tables;
mod tagged;
#[cfg(test)]
mod tests;
mod untagged;
mod withdrawn;
mod words;
mod write_up;

pub use append::{append, tagged_line};
pub use dates::find as find_date;
use findings::Findings;
pub use findings::{PassedOver, Reading, Reason};
pub use hints::{Sections, hints};
pub use history::{Changes, History};
pub use lines::Text;
pub use lint::{Lint, LintKind, lint};
use outline::Outline;
pub use place::{Layout, Place, missing_sources};
use words::Words;

pub use crate::config::notes::Settings;
use crate::lesson::Warning;

/// The largest note that is read.
pub const MAX_NOTE_BYTES: u64 = 16 << 20;

/// The lessons in the file at `path`, which is relative to the workspace.
pub fn read(path: &str, text: &str, settings: &Settings) -> Reading {
    read_file(path, text, settings, false)
}

/// As `read`, with every line of the file.
pub fn read_with_lines(path: &str, text: &str, settings: &Settings) -> Reading {
    read_file(path, text, settings, true)
}

fn read_file(path: &str, text: &str, settings: &Settings, with_lines: bool) -> Reading {
    let mut found = Findings::new(path);
    match settings.place(path) {
        Place::Read(layout) => read_as(layout, text, &Words::new(settings), with_lines, &mut found),
        Place::PassedOver(reason) => found.pass_file(reason),
        Place::Elsewhere => {}
    }
    found.finish()
}

fn read_as(layout: Layout, text: &str, words: &Words, with_lines: bool, found: &mut Findings) {
    if text.bytes().take(200).filter(|byte| *byte == 0).count() > 4 {
        found.warn(None, "this is binary, or UTF-16 without a byte order mark; save it as UTF-8");
    }
    let is_lesson_file = !matches!(layout, Layout::Daily | Layout::Report);
    let text = outline::uniform(text);
    let front = front::split(&text, words);
    let date = dates::of_file(found.path(), front.date.as_deref(), &text[front.end..]);
    if date.is_none() && !is_lesson_file {
        return found.pass_file(Reason::Undated);
    }
    if front.is_withdrawn && is_lesson_file {
        return found.pass_file(Reason::Withdrawn);
    }
    if let Some(problem) = &front.problem {
        found.warn(Some(1), problem);
    }
    let day = date.and_then(|date| found.settle(date, None));
    let body = quoted::blank_out(&text, front.end, found);
    if body.trim().is_empty() && text.len() > front.end && found.is_chat() {
        return;
    }
    found.has_entries = layout != Layout::Daily;
    found.reading.read = true;
    found.reading.day = day.filter(|_| layout == Layout::Daily);
    found.reading.is_dated_by_entry = is_lesson_file && dates::in_path(found.path()).is_none();
    found.reading.characters = text.chars().count();
    let mut outline = match Outline::parse(&body, words) {
        Ok(outline) => outline,
        Err(line) => return found.warn(Some(line), &outline::too_deep()),
    };
    if outline.blocks.is_empty() && front.title.is_some() {
        // The title is all that it says, and needs a block to stand in.
        outline.blocks.push(outline::Block::empty(outline::Kind::Break, 1, 0..0));
    }
    outline.blocks.iter_mut().for_each(|block| block.day = day);
    if matches!(layout, Layout::Collection | Layout::Report) {
        days::assign(&mut outline, words, true, found);
    }
    quoted::drop_requoted(&mut outline, words, found);
    if is_lesson_file {
        withdrawn::remove(&mut outline, words, found);
    }
    let has_tags = tagged::read(&mut outline, words, found);
    match layout {
        Layout::Daily => untagged::read_note(&outline, words, has_tags, found),
        Layout::Collection if entries::is_log(found.path()) => entries::read_log(&outline, words, found),
        Layout::Collection => untagged::read_collection(&outline, words, found),
        Layout::Solution | Layout::Memory if !has_tags => write_up::read(&outline, &front, words, found),
        Layout::Report if !has_tags => {
            found.reading.read = false;
            found.pass_file(Reason::Report)
        }
        Layout::Report | Layout::Solution | Layout::Memory => {}
    }
    if layout == Layout::Collection {
        parts::keep_advice(&outline, words, found);
    }
    found.put_in_order();
    if layout == Layout::Daily {
        found.reading.sections = hints::sections(&outline, &found.reading);
    }
    if with_lines {
        found.reading.lines = lines::of(&text, &body, quoted::line_ends(&text[..front.end]), &outline, day);
    }
}

/// The warning for a file of `bytes` bytes, if that is more than a note may have.
pub fn oversized(path: &str, bytes: u64) -> Option<Warning> {
    (bytes > MAX_NOTE_BYTES).then(|| {
        Warning::new(
            path,
            None,
            format!("not read: larger than the limit of {} MiB; split it", MAX_NOTE_BYTES >> 20),
        )
    })
}
