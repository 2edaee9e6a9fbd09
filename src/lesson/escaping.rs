//! A lesson's words as a line of Markdown, in which they stay words.

use pulldown_cmark::{Event, Tag};

use super::normal_form;
use crate::text::markdown::{Span, flatten, is_inert, parser, spans};
use crate::text::wording;

/// Lesson text as one line of Markdown that can forge no marker, heading, link or import.
///
/// Agents read rule files raw, so backslashes are added only when the text would otherwise be
/// read as something else.
pub fn escape(text: &str) -> String {
    let text = wording::clean(text);
    if is_inert(&text) {
        return text;
    }
    let quoted = quote_imports(&text);
    // Next to a stray backtick, new code spans would pair differently and change the lesson.
    let text = if quoted == text || normal_form::normalise(&quoted) == normal_form::normalise(&text) {
        quoted
    } else {
        text
    };
    // As a list item, `[x] …` is a task and `--` a rule; and a last backslash would escape what follows.
    let holds = |line: &String| {
        // We read `__init__` as it was meant, but a formatter would make `**init**` of it.
        !parser(line).any(|event| matches!(event, Event::Start(Tag::Emphasis | Tag::Strong)))
            && flatten(line) == text
            && flatten(&format!("- {line} ")) == text
            && flatten(&format!("{line}<!---->")) == text
    };
    [false, true]
        .into_iter()
        .map(|backslashes| render(&text, backslashes, true))
        .find(holds)
        .unwrap_or_else(|| render(&text, true, false))
}

/// Whether a line of Markdown shows `text`, however it is wrapped or escaped.
pub fn shows(markdown: &str, text: &str) -> bool {
    markdown == text && is_inert(text) || flatten(markdown) == flatten(&escape(text))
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lesson::Id;
    use crate::text::markdown::tests::{hostile, repeatable};

    #[test]
    fn ordinary_text_is_written_as_it_is() {
        for text in [
            "Use `Vec<T>` & friends",
            "Keep snake_case names",
            "Match src/*.rs",
            "a < b > c",
            "Mail ops@example.com",
        ] {
            assert_eq!(escape(text), text);
        }
        assert_eq!(escape("Keep __init__ empty"), r"Keep \_\_init\_\_ empty");
    }

    #[test]
    fn markers_and_imports_are_disarmed() {
        assert_eq!(escape("Stop <!-- lessons:end --> here"), "Stop &lt;!-- lessons:end --&gt; here");
        assert_eq!(escape("Read @docs/a.md, then go"), "Read `@docs/a.md`, then go");
        assert_eq!(escape("# Title"), "\\# Title");
        assert_eq!(escape("[x] done"), "\\[x\\] done");
    }

    proptest! {
        #![proptest_config(repeatable())]

        #[test]
        fn escaped_text_reads_back_as_the_same_lesson(text in hostile()) {
            let (clean, line) = (wording::clean(&text), escape(&text));
            let back = flatten(&format!("- {line} <!-- L-00000000 -->"));
            if !clean.contains('@') {
                prop_assert_eq!(&back, &clean, "{}", line);
            }
            prop_assert_eq!(Id::of(&back), Id::of(&text), "{}", line);
            prop_assert!(shows(&line, &text));
        }

        #[test]
        fn escaped_text_is_one_item_of_words_and_code(text in hostile()) {
            let line = format!("- {}", escape(&text));
            prop_assert!(!line.contains(['\n', '\r']) && !line.contains("<!--") && !line.contains("-->"), "{}", line);
            let is_words = |event: &Event<'_>| matches!(event, Event::Text(_) | Event::Code(_));
            let structure = parser(&line).filter(|event| !is_words(event)).count();
            prop_assert_eq!(structure, 4, "{}", line);
        }
    }
}
