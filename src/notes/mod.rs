//! Reads lessons out of notes. Nothing here does I/O.
//!
//! A file's `place` says how it is laid out. Its Markdown becomes an `outline` of blocks, from which
//! `tagged` and `untagged` (or `entries`, for the layouts of other tools) pick the lessons.

mod append;
mod cues;
mod dates;
mod entries;
mod findings;
mod front;
mod lint;
mod outline;
mod place;
mod quoted;
mod settings;
mod sift;
mod skim;
mod tagged;
#[cfg(test)]
mod tests;
mod untagged;
mod words;

pub use append::{append, tagged_line};
pub use dates::find as find_date;
use findings::Findings;
pub use findings::{PassedOver, Reading, Reason};
pub use lint::{Lint, LintKind, lint};
use outline::Outline;
pub use place::{Layout, Place};
pub use settings::Settings;

use crate::lesson::Warning;

/// The largest note that is read.
pub const MAX_NOTE_BYTES: u64 = 16 << 20;

/// The lessons in the file at `path`, which is relative to the workspace.
pub fn read(path: &str, text: &str, settings: &Settings) -> Reading {
    let mut found = Findings::new(path);
    match settings.place(path) {
        Place::Read(layout) => read_as(layout, text, settings, &mut found),
        Place::PassedOver(reason) => found.pass_file(reason),
        Place::Elsewhere => {}
    }
    found.finish()
}

fn read_as(layout: Layout, text: &str, settings: &Settings, found: &mut Findings) {
    let words = settings.words();
    if text.bytes().take(200).filter(|byte| *byte == 0).count() > 4 {
        found.warn(None, "this is binary, or UTF-16 without a byte order mark; save it as UTF-8");
    }
    let text = outline::uniform(text);
    let front = front::split(&text);
    let date = dates::of_file(found.path(), front.date.as_deref(), &text[front.end..]);
    if date.is_none() && matches!(layout, Layout::Daily | Layout::Report) {
        return found.pass_file(Reason::Undated);
    }
    if let Some(problem) = &front.problem {
        found.warn(Some(1), problem);
    }
    found.day = date.and_then(|date| found.settle(date, None));
    let body = quoted::blank_out(&text, front.end, found);
    if body.trim().is_empty() && text.len() > front.end && found.is_chat() {
        return;
    }
    found.reading.read = layout != Layout::Report;
    found.reading.day = found.day.filter(|_| layout == Layout::Daily);
    let skimmed = if layout == Layout::Daily { words.skim(&body) } else { None };
    let mut outline = match Outline::parse(skimmed.as_deref().unwrap_or(&body), words) {
        Ok(outline) => outline,
        Err(line) => return found.warn(Some(line), &outline::too_deep()),
    };
    quoted::drop_requoted(&mut outline, words, found);
    let has_tags = tagged::read(&mut outline, words, layout != Layout::Daily, found);
    match layout {
        Layout::Daily => untagged::read_note(&outline, words, has_tags, found),
        Layout::Collection => untagged::read_collection(&outline, words, found),
        Layout::Log => entries::read_log(&outline, words, found),
        Layout::Solution if !has_tags => {
            entries::read_solution(&outline, front.title.as_deref(), words, found)
        }
        Layout::Report if !has_tags => found.pass_file(Reason::Report),
        Layout::Report | Layout::Solution => found.reading.read = true,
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
