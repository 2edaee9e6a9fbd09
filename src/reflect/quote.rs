//! Finds a reader's quote in its source.

use unicode_normalization::UnicodeNormalization;

use crate::text::{markdown, wording};

/// The most of a line that is kept as evidence.
const WORDS_CHARS: usize = 300;

/// Shorter quotes are found in almost any line. It is two Chinese characters, or six letters.
const SHORTEST_BYTES: usize = 6;

/// Letters and digits alone. Models drop emphasis and straighten quotation marks as they copy.
pub fn comparable(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `quote` begins in `line`. It may run on into `next`, and leave words out with an ellipsis.
pub fn begins_in(quote: &str, line: &str, next: &str) -> bool {
    let line = comparable(line);
    let parts: Vec<_> =
        quote.replace("...", "…").split('…').map(comparable).filter(|it| !it.is_empty()).collect();
    let Some((first, others)) = parts.split_first() else { return false };
    let text = format!("{line}{}", comparable(next));
    let Some(start) = text.find(first).filter(|start| *start < line.len()) else { return false };
    let follows = |from: usize, part: &String| Some(from + text[from..].find(part)? + part.len());
    others.iter().try_fold(start + first.len(), follows).is_some()
}

/// Whether `quote` says too little to show that the reader means this line.
pub fn is_too_short(quote: &str, line: &str) -> bool {
    let quote = comparable(quote);
    quote.len() < SHORTEST_BYTES && quote != comparable(line)
}

/// The line as plain text, or of a long one the part that begins with the quote.
pub fn own_words(line: &str, quote: &str) -> String {
    let plain = |text: &str| {
        let flat = wording::clean(&markdown::flatten(text));
        // Markup such as a comment leaves nothing to show.
        if flat.contains(char::is_alphanumeric) { flat } else { wording::clean(text) }
    };
    let (line, quote) = (plain(line), plain(quote));
    let start = wording::shorten(&line, WORDS_CHARS);
    if start == line || comparable(&start).contains(&comparable(&quote)) {
        return start;
    }
    let from_quote = line.find(&quote).map_or(quote.as_str(), |at| &line[at..]);
    wording::shorten(&format!("…{from_quote}"), WORDS_CHARS)
}
