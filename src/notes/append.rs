//! Adds a lesson to a note, after its last byte.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag as Element};

use super::outline;
use crate::lesson::marks::Marked;
use crate::lesson::{Day, escaping};
use crate::text::markdown;

const HEADING: &str = "Lesson Candidates";

/// The list item that states a lesson.
pub fn tagged_line(lesson: &Marked) -> String {
    let tag = lesson.tag.map(|tag| format!("[{}] ", tag.as_str().to_uppercase()));
    let severity = lesson.severity.map(|level| format!(" (severity: {})", level.as_str().to_uppercase()));
    let citation = lesson.cites.as_ref().map(|id| format!(" (same as {id})"));
    let parts = [tag, Some(escaping::escape(&lesson.text)), severity, citation];
    format!("- {}", parts.into_iter().flatten().collect::<String>())
}

/// What to write at the end of `note` so that it has `line` under the usual heading.
///
/// Nothing is inserted higher up: other programs append to the same file, and evidence cites its lines.
pub fn append(note: &str, line: &str, day: Day) -> String {
    if note.is_empty() {
        return format!("---\ndate: {day}\n---\n\n# {day}\n\n## {HEADING}\n\n{line}\n");
    }
    let text = outline::uniform(note);
    let (mut under_heading, mut last) = (false, None);
    let mut depth = 0;
    for (event, range) in markdown::parser(&text).into_offset_iter() {
        match event {
            Event::Start(element) => {
                if depth == 0 {
                    if let Element::Heading { level, .. } = element {
                        under_heading = level > HeadingLevel::H1
                            && markdown::flatten(&text[range.clone()]).eq_ignore_ascii_case(HEADING);
                    }
                    last = Some((element, range));
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            Event::Rule if depth == 0 => (under_heading, last) = (false, None),
            _ => {}
        }
    }
    let mut added = String::from(if text.ends_with('\n') { "" } else { "\n" });
    let closer = match &last {
        Some((Element::CodeBlock(CodeBlockKind::Fenced(_)) | Element::HtmlBlock, range)) => {
            outline::closer(&text[range.clone()])
        }
        _ => None,
    };
    if let Some(closer) = closer {
        added += &format!("{closer}\n");
    }
    let continues_list = under_heading && matches!(last, Some((Element::List(None), _)));
    if !continues_list && (closer.is_some() || !text.ends_with("\n\n")) {
        added.push('\n');
    }
    if !under_heading {
        added += &format!("## {HEADING}\n\n");
    }
    added += &format!("{line}\n");
    let is_crlf = note.rfind('\n').is_some_and(|at| note[..at].ends_with('\r'));
    if is_crlf { added.replace('\n', "\r\n") } else { added }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::prelude::*;

    use super::*;
    use crate::lesson::{Id, Severity, Tag, marks};
    use crate::notes::read;
    use crate::notes::tests::{NOTE, SETTINGS};
    use crate::text::markdown::tests::{hostile, repeatable};
    use crate::text::wording;

    #[test]
    fn only_what_is_missing_is_added() {
        for (note, added) in [
            ("", "---\ndate: 2026-04-02\n---\n\n# 2026-04-02\n\n## Lesson Candidates\n\n- x\n"),
            ("Worked", "\n\n## Lesson Candidates\n\n- x\n"),
            ("Worked\r\n\r\n", "## Lesson Candidates\r\n\r\n- x\r\n"),
            ("## lesson candidates\n- a\n", "- x\n"),
            ("## Lesson Candidates\n", "\n- x\n"),
            ("## Lesson Candidates\n- a\n\n## Later\n", "\n## Lesson Candidates\n\n- x\n"),
            ("````sh\n## Lesson Candidates\n```\n", "````\n\n## Lesson Candidates\n\n- x\n"),
            ("<!-- draft\n", "-->\n\n## Lesson Candidates\n\n- x\n"),
        ] {
            assert_eq!(append(note, "- x", date(2026, 4, 2)), added, "{note}");
        }
    }

    proptest! {
           #![proptest_config(repeatable())]

           #[test]
           fn a_lesson_reads_back_whatever_the_note_ends_in(note in hostile(), text in hostile()) {
               let text = format!("Pin {text} it");
               let (tag, severity) = (Some(Tag::Rule), Some(Severity::High));
            let line = tagged_line(&Marked { text: text.clone(), tag, severity, cites: None });
               let whole = format!("{note}{}", append(&note, &line, date(2026, 4, 2)));
               let (before, after) = (read(NOTE, &note, &SETTINGS).sightings, read(NOTE, &whole, &SETTINGS).sightings);
               prop_assert_eq!(after.len(), before.len() + 1, "{}", whole);
               let added = &after[before.len()];
               let id = Id::of(&marks::split(&wording::clean(&text)).text);
    prop_assert_eq!((added.id, added.severity), (id, Some(Severity::High)), "{}", whole);
           }
       }
}
