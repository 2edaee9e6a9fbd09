//! Markdown as plain text that loses nothing.
//!
//! Lesson text is plain, except that backticks mark code spans.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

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

/// What a `Span::Code` holds, without its backticks and the spaces within them.
pub fn unticked(code: &str) -> &str {
    code.trim_matches('`').trim()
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
    // Knowing the last run of each length spares a search to the end for every stray one.
    let last: FxHashMap<usize, usize> = runs.iter().enumerate().map(|(at, run)| (run.len(), at)).collect();
    let (mut spans, mut done, mut next) = (Vec::new(), 0, 0);
    while let Some(open) = runs.get(next) {
        next += 1;
        if let Some(skipped) = runs[next..=last[&open.len()]].iter().position(|run| run.len() == open.len()) {
            let end = runs[next + skipped].end;
            spans.extend([Span::Prose(&text[done..open.start]), Span::Code(&text[open.start..end])]);
            (done, next) = (end, next + skipped + 1);
        }
    }
    spans.push(Span::Prose(&text[done..]));
    spans
}

/// The offsets of `marks` outside code spans.
pub fn prose_matches<'a>(text: &'a str, marks: &'a [char]) -> impl Iterator<Item = usize> + 'a {
    let mut end = 0;
    let spans = if marks.iter().any(|mark| text.contains(*mark)) { spans(text) } else { Vec::new() };
    spans.into_iter().flat_map(move |span| {
        let (Span::Code(part) | Span::Prose(part)) = span;
        let start = end;
        end += part.len();
        let prose = if matches!(span, Span::Prose(_)) { part } else { "" };
        prose.match_indices(marks).map(move |(at, _)| start + at)
    })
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
        Event::Start(Tag::Link { .. }) if is_glued(source, &range) => text.push('['),
        Event::End(TagEnd::Link) if is_glued(source, &range) => {
            text.extend(source[range].rsplit_once("](").into_iter().flat_map(|(_, address)| ["](", address]))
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

/// As `push_text`, for Markdown that someone typed: the backslashes of `\d+\.\d+` and `\\host\share` stay.
pub fn push_typed(text: &mut String, event: &Event<'_>, source: &str, range: Range<usize>) {
    if matches!(event, Event::Text(_)) && follows_meant_backslash(source.as_bytes(), range.start) {
        text.push('\\');
    }
    push_text(text, event, source, range);
}

/// Whether the parser dropped a backslash before `at` from a word that is a pattern or a path. Such a
/// word has a backslash where nobody who escapes Markdown would put one.
fn follows_meant_backslash(source: &[u8], at: usize) -> bool {
    /// How far a word is followed in each direction, which keeps the work linear.
    const REACH: usize = 100;
    let (before, after) = (&source[at.saturating_sub(REACH)..at], &source[at..source.len().min(at + REACH)]);
    let is_escaped = before.iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1;
    if !is_escaped || !after.first().is_some_and(u8::is_ascii_punctuation) {
        return false;
    }
    let in_word = |byte: &&u8| !byte.is_ascii_whitespace();
    let word = &source
        [at - before.iter().rev().take_while(in_word).count()..at + after.iter().take_while(in_word).count()];
    // `1\.` and `\-` keep a line from being a list.
    if matches!(
        &word[word.iter().take_while(|byte| byte.is_ascii_digit()).count()..],
        [b'\\', b'.' | b')' | b'-' | b'+']
    ) {
        return false;
    }
    let mut bytes = word.iter();
    while bytes.any(|byte| *byte == b'\\') {
        if bytes.next().is_some_and(|next| !br"\*_[]`&<>#|~!".contains(next)) {
            return true;
        }
    }
    false
}

/// Whether the link at `range` touches a word, as in `handlers[name](event)`, which is code.
fn is_glued(source: &str, range: &Range<usize>) -> bool {
    source[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric())
        && source[range.clone()].contains("](")
}

/// The delimiter of `__init__`, `2*3*4` or `src/*/lib/*`, which only looks like emphasis; else nothing.
fn meant_literally(source: &str, range: Range<usize>, width: usize) -> &str {
    let written = &source[range.clone()];
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '/';
    let dunder =
        written.starts_with("__") && written.bytes().all(|byte| byte == b'_' || byte.is_ascii_lowercase());
    let glued =
        source[..range.start].ends_with(in_word) && (width == 1 || source[range.end..].starts_with(in_word));
    let (before, inside) = (&source[..range.start], written.trim_matches('*'));
    // `**/cache/**`, `*.log or tmp/*`, `build/**/x/**`, `.*foo.*`, `[a-z]*-[0-9]*`
    let is_pattern = written.starts_with('*')
        && (inside.starts_with(['/', '.', '_', '-']) && inside.ends_with(['/', '.', '_', '-'])
            || before.ends_with('/')
            || width == 1 && before.ends_with(['.', ']', ')']));
    if dunder || glued || is_pattern { written.get(..width).unwrap_or_default() } else { "" }
}

/// The lesson text that a piece of Markdown shows.
pub fn flatten(source: &str) -> String {
    flatten_by(push_text, source)
}

/// As `flatten`, for Markdown that someone typed.
pub fn flatten_typed(source: &str) -> String {
    flatten_by(push_typed, source)
}

fn flatten_by(push: fn(&mut String, &Event<'_>, &str, Range<usize>), source: &str) -> String {
    if is_inert(source) {
        return wording::clean(source);
    }
    let mut text = String::new();
    for (event, range) in parser(source).into_offset_iter() {
        push(&mut text, &event, source, range);
    }
    wording::clean(&text)
}

/// Whether `text` has nothing that Markdown would read as other than words.
pub fn is_inert(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && !text.contains(['\\', '*', '_', '[', '<', '>', '&', '`', '@', '\n'])
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try others.
    pub fn repeatable() -> ProptestConfig {
        let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
        ProptestConfig { cases: 500, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
    }

    /// Text made of all that means something to Markdown, an agent or a terminal.
    pub fn hostile() -> impl Strategy<Value = String> {
        const PIECES: &[&str] = &[
            " ",
            " ",
            " ",
            "a",
            "Word",
            "教训",
            "e\u{301}",
            "1",
            ".",
            ")",
            "(",
            "`",
            "``",
            "```",
            "*",
            "**",
            "_",
            "__",
            "~~~",
            "[",
            "]",
            "[x]",
            "](u)",
            "!",
            "#",
            "-",
            "--",
            "+",
            ">",
            "<",
            "<b>",
            "<!--",
            "-->",
            "&",
            "&lt;",
            "\\",
            "|",
            ":",
            "=",
            "@",
            "@AGENTS.md",
            "\n",
            "\r\n",
            "\t",
            "\u{1b}[2J",
            "\u{202e}",
            "[RULE]",
            "(severity: HIGH)",
            "http://a.b",
        ];
        prop::collection::vec(prop::sample::select(PIECES), 0..14).prop_map(|pieces| pieces.concat())
    }

    #[test]
    fn flattening_keeps_words_code_and_addresses() {
        assert_eq!(
            flatten("**Pin** the\n`v1` [API](https://a.b) <!-- hidden -->"),
            "Pin the `v1` API (https://a.b)"
        );
        assert_eq!(flatten("Return Vec<String>, not 2*3*4"), "Return Vec<String>, not 2*3*4");
    }
}
