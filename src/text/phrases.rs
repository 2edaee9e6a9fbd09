//! Finds listed words and phrases in a text.
//!
//! A phrase matches whole words, whatever spaces or hyphens lie between them, but never across a
//! pause such as a comma. A `|` in a phrase asks for a pause or the end of the text, and a final `*`
//! lets its last word go on. Chinese and Japanese have no spaces, so each character is a word.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::wording::is_cjk;

const PAUSE: &str = "|";

/// An ending of English, and what the listed form may have in its place. Stems would be too coarse:
/// they make one word of "product" and "production".
const ENDINGS: [(&str, &[&str]); 6] =
    [("s", &[""]), ("es", &[""]), ("ies", &["y"]), ("ed", &["", "e"]), ("ied", &["y"]), ("ing", &["", "e"])];

/// Phrases, each with a label of the caller's, such as the name of its list.
#[derive(Clone, Debug)]
pub struct Phrases<T> {
    by_first_word: FxHashMap<Box<str>, Vec<Phrase<T>>>,
    /// Single words that end in `*`, which no lookup of a whole word would find.
    prefixes: Vec<(Box<str>, T)>,
    /// The first two bytes of the first words. Most words have none of them, and are not looked up.
    openings: FxHashSet<[u8; 2]>,
    inflects: bool,
}

#[derive(Clone, Debug)]
struct Phrase<T> {
    label: T,
    /// The words after the first.
    rest: Box<[Box<str>]>,
    goes_on: bool,
}

/// A phrase that a text has.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit<T> {
    pub label: T,
    /// In bytes, without a closing pause.
    pub range: Range<usize>,
}

impl<T: Copy> Phrases<T> {
    pub fn new(phrases: impl IntoIterator<Item = (T, impl AsRef<str>)>) -> Self {
        let (mut by_first_word, mut prefixes) = (FxHashMap::<Box<str>, Vec<_>>::default(), Vec::new());
        for (label, phrase) in phrases {
            let phrase = fold(phrase.as_ref().trim());
            let mut words = words(&phrase).map(|(word, _)| Box::from(word));
            let Some(first) = words.next() else { continue };
            let (rest, goes_on): (Box<[_]>, _) = (words.collect(), phrase.ends_with('*'));
            if goes_on && rest.is_empty() {
                prefixes.push((first, label));
            } else {
                by_first_word.entry(first).or_default().push(Phrase { label, rest, goes_on });
            }
        }
        let openings = by_first_word.keys().map(|word| opening(word)).collect();
        Self { by_first_word, prefixes, openings, inflects: false }
    }

    /// Also finds English plurals, -ed, -ing, and -ize for -ise.
    pub fn in_any_inflection(self) -> Self {
        Self { inflects: true, ..self }
    }

    /// Every phrase in `folded`, which comes from `fold`, in order of its start. Hits may overlap.
    pub fn find(&self, folded: &str) -> Vec<Hit<T>> {
        let mut hits = Vec::new();
        if self.by_first_word.is_empty() && self.prefixes.is_empty() {
            return hits;
        }
        let words: Vec<_> = words(folded).chain([(PAUSE, folded.len())]).collect();
        for (at, &(word, start)) in words.iter().enumerate() {
            let begun = self.prefixes.iter().filter(|(prefix, _)| word.starts_with(&**prefix));
            hits.extend(begun.map(|(_, label)| Hit { label: *label, range: start..start + word.len() }));
            if !self.openings.contains(&opening(word)) {
                continue;
            }
            self.forms(word, &mut |form| {
                for phrase in self.by_first_word.get(form).into_iter().flatten() {
                    let Some(found) = words.get(at..=at + phrase.rest.len()) else { continue };
                    if self.continues(phrase, &found[1..]) {
                        let (last, offset) =
                            found.iter().rfind(|(word, _)| *word != PAUSE).unwrap_or(&found[0]);
                        hits.push(Hit {
                            label: phrase.label,
                            range: start..folded.len().min(offset + last.len()),
                        });
                    }
                }
            });
        }
        hits
    }

    fn continues(&self, phrase: &Phrase<T>, words: &[(&str, usize)]) -> bool {
        phrase.rest.iter().zip(words).enumerate().all(|(at, (wanted, (word, _)))| {
            let mut is_found = phrase.goes_on && at + 1 == words.len() && word.starts_with(&**wanted);
            self.forms(word, &mut |form| is_found |= form == &**wanted);
            is_found
        })
    }

    /// Offers `word`, and each word of which it could be an inflection or the American spelling.
    fn forms(&self, word: &str, offer: &mut impl FnMut(&str)) {
        if !self.inflects {
            return offer(word);
        }
        inflections(word, offer);
        if word.len() > 5 && word.contains('z') {
            inflections(&word.replace('z', "s"), offer);
        }
    }
}

/// `text` in lower case, with one kind of apostrophe.
pub fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.to_lowercase().replace('’', "'") }
}

/// The words and pauses of `text`, each with its offset. Marks in a row are one pause.
pub fn words(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let (mut at, mut is_paused) = (0, true);
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, &text[at..]);
            let first = rest.chars().next()?;
            at += first.len_utf8();
            if first.is_alphanumeric() {
                if !is_cjk(first) {
                    at = start + rest.find(|c: char| !c.is_alphanumeric() || is_cjk(c)).unwrap_or(rest.len());
                }
                is_paused = false;
                return Some((&text[start..at], start));
            }
            let pauses = match first {
                // Not those of `node.js` and `14:05`.
                '.' | ':' => !text[at..].starts_with(char::is_alphanumeric),
                ' ' => rest.starts_with(" - "),
                _ => ",;!?|—–…，。！？、：；".contains(first),
            };
            if pauses && !std::mem::replace(&mut is_paused, true) {
                return Some((PAUSE, start));
            }
        }
    })
}

/// The first two bytes, which all forms of a word have in common.
fn opening(word: &str) -> [u8; 2] {
    let start = word.as_bytes().first_chunk();
    start.map_or([0; 2], |start| start.map(|byte| if byte == b'z' { b's' } else { byte }))
}

fn inflections(word: &str, offer: &mut impl FnMut(&str)) {
    offer(word);
    for (ending, replacements) in ENDINGS {
        let Some(stem) = word.strip_suffix(ending).filter(|stem| stem.len() > 1) else { continue };
        for replacement in replacements {
            if replacement.is_empty() { offer(stem) } else { offer(&[stem, replacement].concat()) }
        }
        // "Logging", "pinned".
        if matches!(stem.as_bytes(), [.., a, b] if a == b && b.is_ascii()) && replacements.len() > 1 {
            offer(&stem[..stem.len() - 1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(phrases: &Phrases<()>, text: &str) -> Vec<String> {
        let text = fold(text);
        phrases.find(&text).into_iter().map(|hit| text[hit.range].to_owned()).collect()
    }

    #[test]
    fn phrases_match_whole_words_and_stop_at_a_pause() {
        let phrases =
            Phrases::new(["do not", "no |", "wichtig*", "no lesson*", "教训", "don't"].map(|it| ((), it)));
        assert_eq!(found(&phrases, "DO  not; Don’t"), ["do  not", "don't"]);
        assert_eq!(found(&phrases, "I do. Not undo nothing, no way"), [""; 0]);
        assert_eq!(found(&phrases, "No - no lessons? no"), ["no", "no lessons", "no"]);
        assert_eq!(found(&phrases, "Wichtige核心教训"), ["wichtige", "教训"]);
    }

    #[test]
    fn inflections_are_found_only_when_asked_for() {
        let phrases =
            Phrases::new(["log", "query", "rate-limit", "production", "optimise"].map(|it| ((), it)));
        let text = "LOGGING queries, Rate limited, optimizing the product's logic";
        assert_eq!(found(&phrases, text), [""; 0]);
        assert_eq!(
            found(&phrases.in_any_inflection(), text),
            ["logging", "queries", "rate limited", "optimizing"]
        );
    }
}
