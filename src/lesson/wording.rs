//! A lesson's words: made safe to store, and reduced to what decides its id.

use unicode_normalization::UnicodeNormalization;

use super::markdown::{Span, spans};
use super::{marks, secrets};

/// Untrusted text as one line: breaks folded, control characters dropped, tokens masked.
pub fn clean(text: &str) -> String {
    let visible: String = if text.is_ascii() {
        text.chars().filter(|c| !is_hidden(*c)).collect()
    } else {
        text.chars().filter(|c| !is_hidden(*c)).nfc().collect()
    };
    secrets::mask(&squeeze(&visible)).into_owned()
}

/// Whether `c` could steer a terminal, or hide words from the person who reviews them.
pub fn is_hidden(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c,
            '\u{200B}' | '\u{2060}' | '\u{FEFF}'
            | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
            | '\u{FDD0}'..='\u{FDEF}' | '\u{E0000}'..='\u{E007F}')
}

/// The form in which two wordings are certainly one lesson. Ids hash it, so it is frozen.
pub fn normalise(text: &str) -> String {
    let text = if text.is_ascii() { clean(text) } else { clean(&text.nfkc().collect::<String>()) };
    let text = marks::split(&without_emphasis(&text)).text;
    let mut key = String::with_capacity(text.len());
    for span in spans(&text) {
        match span {
            Span::Code(code) => key.push_str(code.trim_matches('`').trim()),
            Span::Prose(prose) => prose.split_inclusive(' ').for_each(|word| fold(word, &mut key)),
        }
    }
    let key = squeeze(&key);
    match key.trim_end_matches(['.', '!', '?', ';', ':', ',', '。', '、', ' ']) {
        "" => key,
        trimmed => trimmed.to_owned(),
    }
}

/// The start of `text`, at most `most` characters long, with `…` where it was cut.
pub fn shorten(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    let kept: String = text.chars().take(most.saturating_sub(1)).collect();
    let whole_words = kept.rsplit_once(' ').map(|(head, _)| head).filter(|head| head.len() * 2 > kept.len());
    format!("{}…", whole_words.unwrap_or(&kept).trim_end())
}

fn squeeze(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}

/// `-d` and `-D` are different flags, so a flag keeps its case. So does an `@path`, which rule
/// files show as a code span.
fn fold(word: &str, key: &mut String) {
    let keeps_case = word.trim_start_matches(['(', '[', '"', '\'']).starts_with(['-', '@']);
    for c in word.chars() {
        match c {
            '‘' | '’' => key.push('\''),
            '“' | '”' => key.push('"'),
            c if keeps_case => key.push(c),
            c if c.is_ascii() => key.push(c.to_ascii_lowercase()),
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
