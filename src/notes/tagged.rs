//! Lessons that their writer marked with `[RULE]`, `[PATTERN]` or `[HEURISTIC]`.

use super::findings::{Findings, Reason};
use super::outline::{Kind, Outline};
use super::words::{List, Words, length};
use super::{dates, sift};
use crate::lesson::marks::{self, Marked};
use crate::lesson::{Severity, Tag};
use crate::text::markdown::prose_matches;
use crate::text::wording;

/// In exactly this spelling it introduces something that worked, and is no tag.
pub const WHAT_WORKED: &str = "[pattern]:";

/// The offset of the tag that makes `text` a lesson, as against one that it only mentions.
pub fn find(text: &str, words: &Words) -> Option<usize> {
    let (at, after) =
        prose_matches(text, &['[']).find_map(|at| Some((at, marks::leading_tag(&text[at..])?.2)))?;
    let before = text[..at].trim_end();
    let goes_on = after
        .strip_prefix([',', '/', '|', '=', ')', ';'])
        .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '[']));
    if text[at..].starts_with(WHAT_WORKED) || goes_on {
        return None;
    }
    if !before.contains(char::is_alphabetic) {
        return Some(at);
    }
    let lead = before.trim_end_matches([':', '：']);
    let last_word = lead.rsplit(' ').next().unwrap_or(lead);
    let first_word = after.split(' ').next().unwrap_or(after);
    let is_mention = [last_word, first_word].iter().any(|word| {
        words.scan(word).is(List::Mentions) && (*word == last_word || word.starts_with(char::is_lowercase))
    }) || words.scan(lead).starts_with(List::Followed) && length(lead) <= 3
        || after.starts_with('[') && marks::leading_tag(after).is_some();
    let after_pause = !before.ends_with(|c: char| c.is_alphanumeric() || "(\"“'".contains(c));
    let is_shouted = !text[at + 1..].starts_with(char::is_lowercase)
        && after.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
    (!is_mention && after.contains(char::is_alphanumeric) && (after_pause || is_shouted)).then_some(at)
}

/// Reads every tagged lesson and marks its blocks as taken. Says whether there was one.
pub fn read(outline: &mut Outline, words: &Words, found: &mut Findings) -> bool {
    let before = found.count();
    for at in 0..outline.blocks.len() {
        let block = &outline.blocks[at];
        let text = outline.text(block);
        match block.kind {
            _ if block.taken => {}
            Kind::Break | Kind::Quotation => {}
            Kind::Code { .. } if text.is_empty() => {}
            Kind::Code { closed: true } => found.pass(block.line, Reason::Code, text),
            Kind::Code { closed: false } => found.warn(
                Some(block.line),
                "this code fence or comment is never closed, and hides a tagged lesson below it; close it",
            ),
            _ => {
                if let Some(start) = find(text, words) {
                    let end = lesson(outline, at, start, words, found);
                    outline.blocks[at..end].iter_mut().for_each(|block| block.taken = true);
                }
            }
        }
    }
    found.count() > before
}

/// Reads the lesson whose tag is at `start` in block `at`, and gives the index after its last block.
fn lesson(outline: &Outline, at: usize, start: usize, words: &Words, found: &mut Findings) -> usize {
    let block = &outline.blocks[at];
    let whole = outline.text(block);
    let Some((tag, severity, mut text)) = marks::leading_tag(&whole[start..]) else { return at + 1 };
    let is_free =
        |index: usize| outline.blocks.get(index).filter(|next| find(outline.text(next), words).is_none());
    let mut end = at + 1;
    let continues = |kind| {
        matches!(
            (block.kind, kind),
            (Kind::Heading(_) | Kind::Paragraph, Kind::Paragraph)
                | (Kind::Cell { .. }, Kind::Cell { column: 1.., .. })
        )
    };
    if let Some(next) = is_free(end).filter(|next| text.is_empty() && continues(next.kind)) {
        (text, end) = (outline.text(next), end + 1);
    }
    if !found.admits(block.line, text) {
        return end;
    }
    if found.has_entries {
        text = dates::take(text).1;
    }
    let mut lesson = with_marks(text, tag, severity);
    let details = match block.kind {
        Kind::Cell { .. } => {
            end + outline.blocks[end..]
                .iter()
                .take_while(|next| matches!(next.kind, Kind::Cell { column: 1.., .. }))
                .count()
        }
        _ => outline.end_of(at),
    };
    let introduces = lesson.text.ends_with([':', '：']) && block.is_prose();
    let (mut parts, mut lacks_code) = (Vec::new(), false);
    for (index, detail) in (end..details).map_while(|index| Some((index, is_free(index)?))) {
        let text = outline.text(detail);
        let marks = if text.len() < 80 { marks::split(&format!("({text})")) } else { Marked::default() };
        let in_cell = text.parse().ok().filter(|_| matches!(detail.kind, Kind::Cell { .. }));
        if introduces && marks.severity.is_none() && marks.cites.is_none() {
            lacks_code |= matches!(detail.kind, Kind::Code { .. }) && parts.is_empty();
            parts.extend(detail.is_prose().then(|| text.trim_end_matches(['.', ';', ','])));
        }
        lesson.severity = lesson.severity.or(marks.severity).or(in_cell);
        lesson.cites = lesson.cites.or(marks.cites);
        if block.kind == Kind::Item || introduces {
            end = index + 1;
        }
    }
    if lacks_code {
        found.warn(
            Some(block.line),
            "not read: this lesson goes on in a code block; put the code in its line, in backticks",
        );
        return end;
    }
    if !parts.is_empty() {
        lesson.text = wording::clean(&format!("{} {}", lesson.text, parts.join("; ")));
        if !found.admits(block.line, &lesson.text) {
            return end;
        }
    }
    let refusal = if block.stamped {
        Some(Reason::OwnOutput)
    } else if block.struck {
        Some(Reason::Withdrawn)
    } else {
        sift::tagged(&lesson.text, words)
    };
    match refusal {
        Some(reason) => found.pass(block.line, reason, whole),
        None => found.add(block, lesson, false),
    }
    end
}

/// Takes the marks off the text that follows a tag. Beside a tag, a bare `(HIGH)` is a severity too.
fn with_marks(text: &str, tag: Tag, severity: Option<Severity>) -> Marked {
    let clean = wording::clean(text);
    let mut text = clean.as_str();
    let mut bare = None;
    if let Some((inside, rest)) = text.strip_prefix(['[', '(']).and_then(|open| open.split_once([']', ')']))
        && let Ok(level) = inside.parse()
    {
        (bare, text) = (Some(level), rest);
    } else if let Some((rest, inside)) =
        text.strip_suffix([']', ')']).and_then(|open| open.rsplit_once(['[', '(']))
        && let (Ok(level), false) = (inside.parse(), inside.contains(char::is_lowercase))
    {
        (bare, text) = (Some(level), rest);
    }
    let mut lesson = marks::split(text);
    let separators = [": ", "- ", "– ", "— ", "→ "];
    if let Some(separator) = separators.iter().find(|separator| lesson.text.starts_with(**separator)) {
        lesson.text.drain(..separator.len());
    }
    Marked { tag: Some(tag), severity: lesson.severity.or(severity).or(bare), ..lesson }
}
