//! A lesson's words, reduced to what decides its id.

use unicode_normalization::UnicodeNormalization;

use super::marks;
use crate::text::markdown::{Span, spans, unticked};
use crate::text::wording::{clean, is_cjk};

/// The form in which two wordings are certainly one lesson. Ids hash it, so it is frozen.
pub fn normalise(text: &str) -> String {
    let mut text = clean(text);
    if !text.is_ascii() {
        text = clean(&text.nfkc().collect::<String>());
    }
    let text = marks::split(&without_emphasis(&text)).text;
    // The last stop of `git add .` in a code span is no end punctuation.
    let text = match text.trim_end_matches(['.', '!', '?', ';', ':', ',', '。', '、', ' ']) {
        "" => &text,
        trimmed => trimmed,
    };
    let mut key = String::with_capacity(text.len());
    for span in spans(text) {
        match span {
            Span::Code(code) => key.push_str(unticked(code)),
            Span::Prose(prose) => prose.split_inclusive(' ').for_each(|word| fold(word, &mut key)),
        }
    }
    let mut joined = String::with_capacity(key.len());
    for word in key.split_whitespace() {
        if !joined.is_empty() && !joined.ends_with(is_cjk) && !word.starts_with(is_cjk) {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}

/// `-d` and `-D` are different flags, so a flag keeps its case. So does an `@path`, which rule
/// files show as a code span.
fn fold(word: &str, key: &mut String) {
    let starts_word = !key.ends_with(|c: char| c.is_ascii_alphanumeric());
    let keeps_case = starts_word && word.trim_start_matches(['(', '[', '"', '\'']).starts_with(['-', '@']);
    for c in word.chars() {
        match c {
            '‘' | '’' => key.push('\''),
            '“' | '”' => key.push('"'),
            c if keeps_case => key.push(c),
            c if c.is_ascii() => key.push(c.to_ascii_lowercase()),
            // Upper case cannot tell these from their plain forms.
            'ß' | 'ẞ' => key.push_str("ss"),
            'ς' => key.push('σ'),
            c => key.extend(c.to_lowercase()),
        }
    }
}

/// Drops paired `*` and `_` around words. A Markdown parser is not used: its next version could
/// pair them differently, and change ids.
fn without_emphasis(text: &str) -> String {
    if !text.contains(['*', '_']) {
        return text.to_owned();
    }
    let mut chars = Vec::new();
    for span in spans(text) {
        let (Span::Code(part) | Span::Prose(part)) = span;
        chars.extend(part.chars().map(|c| (c, matches!(span, Span::Prose(_)))));
    }
    let mut dropped = vec![false; chars.len()];
    let mut open: Vec<std::ops::Range<usize>> = Vec::new();
    let mut start = 0;
    while let Some(&(mark, in_prose)) = chars.get(start) {
        let end = start + chars[start..].iter().take_while(|(c, _)| *c == mark).count();
        if in_prose && matches!(mark, '*' | '_') {
            let before = start.checked_sub(1).map_or(' ', |at| chars[at].0);
            let after = chars.get(end).map_or(' ', |(c, _)| *c);
            let partner = open.pop_if(|run| {
                chars[run.clone()] == chars[start..end] && before != ' ' && !after.is_ascii_alphanumeric()
            });
            if let Some(partner) = partner {
                dropped[partner].fill(true);
                dropped[start..end].fill(true);
            } else if !before.is_ascii_alphanumeric() && !" ./".contains(after) {
                open.push(start..end);
            }
        }
        start = end;
    }
    chars.iter().zip(dropped).filter(|(_, dropped)| !dropped).map(|((c, _), _)| *c).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::markdown::tests::{hostile, repeatable};

    #[test]
    fn case_spacing_emphasis_marks_and_end_punctuation_do_not_count() {
        for (one, other) in [
            ("Pin the compiler", "  **PIN** the\n_compiler_!"),
            ("Pin the compiler", "**[RULE] Pin the compiler.** (severity: HIGH) (same as L-7k3f)"),
            ("Don't run make", "don’t run `make`"),
            ("Proofread the café menu", "PROOFREAD THE CAFE\u{301} MENU"),
            ("Die Straße prüfen", "DIE STRASSE PRÜFEN"),
            ("先用 git 备份，再修改。", "先用Git备份, 再修改"),
            ("Use `jq`-based checks", "Use `jq`-Based checks"),
        ] {
            assert_eq!(normalise(one), normalise(other));
        }
    }

    #[test]
    fn code_flags_and_inner_symbols_count() {
        for (one, other) in [
            ("Use git branch -d", "Use git branch -D"),
            ("Set `PATH`", "Set `path`"),
            ("Never run `git add .`", "Never run `git add`"),
            ("Delete *.log and *.tmp", "Delete .log and .tmp"),
            ("Use snake_case_names", "Use snakecasenames"),
            ("Wait 1.5 seconds", "Wait 15 seconds"),
        ] {
            assert_ne!(normalise(one), normalise(other));
        }
    }

    proptest! {
        #![proptest_config(repeatable())]

        #[test]
        fn clean_text_stays_as_it_is_and_keeps_its_id(text in hostile()) {
            let once = clean(&text);
            prop_assert_eq!(&clean(&once), &once);
            prop_assert_eq!(normalise(&once), normalise(&text));
        }
    }
}
