//! What people wrote in a rule file themselves, and the lines there that teach an agent to take notes.

use minijinja::context;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::block::{self, between_markers};
use super::{section, templates};
use crate::error::Flaw;
use crate::lesson::MAX_LESSON_CHARS;
use crate::text::{Document, markdown, wording};

const BEGIN: &str = "lessons:how-to";
const END: &str = "/lessons:how-to";

/// A rule file with the teaching lines. One that has them, reworded or not, stays as it is.
pub fn add(file: Option<&[u8]>, notes_dir: &str) -> Result<Vec<u8>, Flaw> {
    let document = block::editable(file.unwrap_or_default())?;
    if between_markers(&document, BEGIN, END)?.is_some() {
        return Ok(document.splice(Vec::new()));
    }
    let text = templates::render(templates::HOW_TO, context! { notes_dir });
    Ok(document.splice(vec![document.set_apart(section::end(&document), &text)]))
}

/// Each list item and paragraph outside our own lines, with its 1-based line.
pub fn own_words(file: &[u8]) -> Vec<(usize, String)> {
    let document = Document::new(file);
    let ours = [("lessons:begin", "lessons:end"), (BEGIN, END)]
        .map(|(begin, end)| between_markers(&document, begin, end).ok().flatten().unwrap_or_default());
    let (mut found, mut text, mut start) = (Vec::new(), String::new(), None);
    for (event, range) in markdown::parser(&document.text).into_offset_iter() {
        let opens = matches!(event, Event::Start(Tag::Item | Tag::Paragraph | Tag::TableRow));
        let closes = matches!(
            event,
            Event::Start(Tag::List(_) | Tag::CodeBlock(_))
                | Event::End(TagEnd::Item | TagEnd::Paragraph | TagEnd::TableRow)
        );
        if opens || closes {
            let words = wording::clean(&std::mem::take(&mut text));
            let at = std::mem::replace(&mut start, opens.then_some(range.start));
            if let Some(at) = at.filter(|at| !ours.iter().any(|range| range.contains(at))) {
                let fits = (1..=MAX_LESSON_CHARS).contains(&words.chars().count());
                found.extend(fits.then(|| (document.line(at), words)));
            }
        } else if matches!(event, Event::End(TagEnd::TableCell)) {
            text.push(' ');
        } else if start.is_some() {
            markdown::push_text(&mut text, &event, &document.text, range);
        }
    }
    found
}
