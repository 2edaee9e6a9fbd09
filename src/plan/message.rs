//! Commit messages, in which a lesson's words must stay words.

use std::collections::HashSet;

use crate::lesson::{Evidence, Id};
use crate::text::wording;

/// The longest subject, in characters: what forges show whole.
const SUBJECT_CHARS: usize = 72;

/// The most sightings that a message quotes for one lesson.
const QUOTED: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Message {
    subject: String,
    paragraphs: Vec<String>,
    trailers: Vec<String>,
}

impl Message {
    /// `subject` begins with our own words. It may go on with a lesson's, and is cut to fit.
    pub fn new(subject: &str) -> Self {
        Self {
            subject: defuse(&wording::shorten(&wording::clean(subject), SUBJECT_CHARS)),
            ..Self::default()
        }
    }

    /// Adds a paragraph. Each line begins with our own words, so that none can pass for a trailer.
    pub fn paragraph(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        let lines: Vec<_> = lines.into_iter().map(|line| defuse(&wording::clean(&line))).collect();
        self.paragraphs.extend((!lines.is_empty()).then(|| lines.join("\n")));
        self
    }

    /// Adds the latest of a lesson's sightings.
    pub fn evidence(self, evidence: &[Evidence]) -> Self {
        let earlier = evidence.len().saturating_sub(QUOTED);
        let quoted = evidence[earlier..].iter().map(|Evidence { day, path, line, link, text }| {
            let day = wording::day(*day);
            let place = wording::place(path, *line);
            format!("- {day} {place} ({link}): {}", wording::shorten(text, 300))
        });
        self.paragraph(
            (earlier > 0).then(|| format!("- {earlier} earlier, in the record")).into_iter().chain(quoted),
        )
    }

    pub fn lesson(self, id: Id) -> Self {
        self.trailer("Lesson", &id.to_string())
    }

    pub fn trailer(mut self, key: &str, value: &str) -> Self {
        self.trailers.push(format!("{key}: {}", defuse(&wording::clean(value))));
        self
    }

    pub fn subject(&self) -> &str {
        &self.subject
    }

    pub fn text(&self) -> String {
        let mut seen = HashSet::new();
        let trailers: Vec<_> =
            self.trailers.iter().map(String::as_str).filter(|it| seen.insert(*it)).collect();
        let trailers = (!trailers.is_empty()).then(|| trailers.join("\n"));
        let parts: Vec<_> =
            [&self.subject].into_iter().chain(&self.paragraphs).chain(&trailers).cloned().collect();
        parts.join("\n\n") + "\n"
    }
}

/// Text that looks the same, but makes a forge notify nobody, close no issue and skip no CI run.
pub fn defuse(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let lower = text.to_ascii_lowercase();
    for (at, c) in text.char_indices() {
        safe.push(c);
        let (before, after) = (&lower[..at], &lower[at + c.len_utf8()..]);
        let number_follows = after.starts_with(|c: char| c.is_ascii_digit());
        let acts = match c {
            '#' | '!' => number_follows,
            '-' => number_follows && before.ends_with("gh"),
            '/' => {
                number_follows
                    && ["/issues", "/pull", "/pulls", "/merge_requests"]
                        .iter()
                        .any(|end| before.ends_with(end))
            }
            '@' => {
                after.starts_with(char::is_alphanumeric)
                    && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
            }
            '[' => ["skip ci]", "ci skip]", "no ci]", "skip actions]", "actions skip]"]
                .iter()
                .any(|ask| after.starts_with(ask)),
            _ => false,
        };
        if acts {
            // The word joiner has no width, and `wording::clean` drops it again.
            safe.push('\u{2060}');
        }
    }
    safe
}
