//! Lesson text into Markdown and back, so that it stays text and loses nothing.
//!
//! Lesson text is plain, except that backticks mark code spans.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::wording;

/// The one parser set-up, so that every module sees the same structure.
pub fn parser(source: &str) -> Parser<'_> {
    Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS)
}

/// A piece of lesson text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span<'a> {
    Prose(&'a str),
    /// With its backticks.
    Code(&'a str),
}

/// Splits lesson text at its code spans.
pub fn spans(text: &str) -> Vec<Span<'_>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices('`') {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    let (mut spans, mut done, mut next) = (Vec::new(), 0, 0);
    while let Some(open) = runs.get(next) {
        next += 1;
        if let Some(skipped) = runs[next..].iter().position(|run| run.len() == open.len()) {
            let end = runs[next + skipped].end;
            spans.extend([Span::Prose(&text[done..open.start]), Span::Code(&text[open.start..end])]);
            (done, next) = (end, next + skipped + 1);
        }
    }
    spans.push(Span::Prose(&text[done..]));
    spans
}

/// Adds what one parser event contributes to lesson text. `range` is the event's place in `source`.
pub fn push_text(text: &mut String, event: &Event<'_>, source: &str, range: Range<usize>) {
    match event {
        Event::Text(words) => text.push_str(words),
        Event::Code(code) => {
            let written = &source[range];
            let fence = &written[..written.len() - written.trim_start_matches('`').len()];
            let pad = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
            text.extend([fence, pad, code, pad, fence]);
        }
        // `Vec<String>` and `<path>` parse as HTML, but their writers mean them as words.
        Event::InlineHtml(html) | Event::Html(html) if !html.trim_start().starts_with("<!--") => {
            text.push_str(html)
        }
        Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => text.push(' '),
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
            text.push_str(meant_literally(source, range, 1))
        }
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
            text.push_str(meant_literally(source, range, 2))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            if let Some((_, address)) = source[range].rsplit_once("](") {
                let address = address.strip_suffix(')').unwrap_or(address);
                if !text.ends_with(address) {
                    text.extend([" (", address, ")"]);
                }
            }
        }
        _ => {}
    }
}

/// The delimiter of `__init__`, `2*3*4` or `src/*/lib/*`, which only looks like emphasis; else nothing.
fn meant_literally(source: &str, range: Range<usize>, width: usize) -> &str {
    let written = &source[range.clone()];
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '/';
    let dunder =
        written.starts_with("__") && written.bytes().all(|byte| byte == b'_' || byte.is_ascii_lowercase());
    let glued =
        source[..range.start].ends_with(in_word) && (width == 1 || source[range.end..].starts_with(in_word));
    if dunder || glued { written.get(..width).unwrap_or_default() } else { "" }
}

/// The lesson text that a piece of Markdown shows.
pub fn flatten(source: &str) -> String {
    if is_inert(source) {
        return wording::clean(source);
    }
    let mut text = String::new();
    for (event, range) in parser(source).into_offset_iter() {
        push_text(&mut text, &event, source, range);
    }
    wording::clean(&text)
}

/// Lesson text as one line of Markdown that can forge no marker, heading, link or import.
///
/// Agents read rule files raw, so backslashes are added only when the text would otherwise be
/// read as something else.
pub fn escape(text: &str) -> String {
    let text = wording::clean(text);
    if is_inert(&text) {
        return text;
    }
    let text = quote_imports(&text);
    let light = render(&text, false, true);
    if flatten(&light) == text {
        return light;
    }
    let heavy = render(&text, true, true);
    if flatten(&heavy) == text { heavy } else { render(&text, true, false) }
}

/// Whether a line of Markdown shows `text`, however it is wrapped or escaped.
pub fn shows(markdown: &str, text: &str) -> bool {
    markdown == text && is_inert(text) || flatten(markdown) == flatten(&escape(text))
}

fn is_inert(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && !text.contains(['\\', '*', '_', '[', '<', '>', '&', '`', '@', '\n'])
}

/// Claude Code and Gemini load the file that `@path` names, unless it is in a code span.
fn quote_imports(text: &str) -> String {
    let mut quoted = String::new();
    for span in spans(text) {
        match span {
            Span::Code(code) => quoted.push_str(code),
            Span::Prose(prose) => {
                for word in prose.split_inclusive(' ') {
                    let rest = word.trim_start_matches(['(', '[', '"', '\'']);
                    let path =
                        rest.trim_end_matches([' ', '.', ',', ';', ':', ')', ']', '"', '\'', '!', '?']);
                    if path.len() > 1 && path.starts_with('@') && !path.contains('`') {
                        quoted.extend([
                            &word[..word.len() - rest.len()],
                            "`",
                            path,
                            "`",
                            &rest[path.len()..],
                        ]);
                    } else {
                        quoted.push_str(word);
                    }
                }
            }
        }
    }
    quoted
}

fn render(text: &str, backslashes: bool, keep_code: bool) -> String {
    let mut line = String::new();
    for span in spans(text) {
        let part = match span {
            // Tools that look for comments and markers seldom know about code spans.
            Span::Code(code) if keep_code && !code.contains("<!--") && !code.contains("-->") => {
                line.push_str(code);
                continue;
            }
            Span::Code(part) | Span::Prose(part) => part,
        };
        for (at, c) in part.char_indices() {
            let next = part[at + c.len_utf8()..].chars().next().unwrap_or('`');
            let opens_block = line.bytes().all(|byte| byte.is_ascii_digit()) && c.is_ascii_punctuation();
            match c {
                '<' if next.is_ascii_alphabetic() || "/!?".contains(next) => line.push_str("&lt;"),
                '>' if line.ends_with("--") => line.push_str("&gt;"),
                '@' if next != ' ' && !line.ends_with(char::is_alphanumeric) => line.push_str("&#64;"),
                c if backslashes && (opens_block || "\\*_[]`&<".contains(c)) => line.extend(['\\', c]),
                c => line.push(c),
            }
        }
    }
    line
}
