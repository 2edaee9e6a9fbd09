//! Words made safe to store, and fit to show.

use unicode_normalization::UnicodeNormalization;

use super::secrets;

/// Untrusted text as one line: breaks folded, control characters dropped, tokens masked.
pub fn clean(text: &str) -> String {
    let is_plain = |text: &str| text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ");
    if is_plain(text) {
        return secrets::mask(text.trim()).into_owned();
    }
    let visible: String = text.chars().filter(|c| !is_hidden(*c)).nfc().collect();
    secrets::mask(&squeeze(&visible)).into_owned()
}

/// Whether `c` could steer a terminal, or hide words from the person who reviews them.
pub fn is_hidden(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c,
            '\u{AD}' | '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}'..='\u{2064}' | '\u{FEFF}'
            | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
            | '\u{FDD0}'..='\u{FDEF}' | '\u{E0000}'..='\u{E01EF}')
}

/// Chinese and Japanese are written without spaces between words.
pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
}

pub fn count_cjk(text: &str) -> usize {
    text.chars().filter(|c| is_cjk(*c)).count()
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

/// The ending of an English noun of which there are `number`.
pub fn plural(number: usize) -> &'static str {
    if number == 1 { "" } else { "s" }
}

pub fn day(day: Option<jiff::civil::Date>) -> String {
    day.map_or_else(|| "undated".to_owned(), |day| day.to_string())
}

/// A file, with its line if it has lines.
pub fn place(path: &str, line: usize) -> String {
    if line == 0 { path.to_owned() } else { format!("{path}:{line}") }
}

/// Such as "20,000".
pub fn thousands(number: usize) -> String {
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1_000), number % 1_000),
    }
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

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn cleaning_folds_lines_and_drops_what_cannot_be_seen() {
        assert_eq!(clean(" a\r\n\tb\u{1b}[0m \u{202e}c\u{200b}\u{e0041}\u{2028}d\0 "), "a b[0m c d");
    }

    #[test]
    fn shortening_cuts_between_words_and_within_the_limit() {
        assert_eq!(shorten("Pin the compiler", 16), "Pin the compiler");
        assert_eq!(shorten("Pin the compiler", 12), "Pin the…");
        assert_eq!(shorten("修改之前先备份", 4), "修改之…");
    }
}
