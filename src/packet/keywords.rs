//! Finds listed words and phrases in a text, in any regular inflection.
//!
//! Stems are too coarse for lists: they make one word of "product" and "production", and of
//! "access" and "accessibility".

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::wording::is_cjk;

/// An ending of English, and what the listed form may have in its place.
const ENDINGS: [(&str, &[&str]); 6] =
    [("s", &[""]), ("es", &[""]), ("ies", &["y"]), ("ed", &["", "e"]), ("ied", &["y"]), ("ing", &["", "e"])];

/// Numbered sets of keywords.
#[derive(Default)]
pub struct Keywords<'a> {
    /// Sorted, so that those with one first word stand together.
    spaced: Vec<Hit<'a>>,
    /// Where in `spaced` each first word has its keywords.
    places: FxHashMap<&'a str, Range<usize>>,
    /// The openings of the first words. Most words have none of them, and need not be taken apart.
    openings: FxHashSet<[u8; 2]>,
    /// Chinese and Japanese keywords, which are found anywhere.
    unspaced: Vec<(&'a str, usize)>,
}

/// A keyword that a text has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit<'a> {
    pub set: usize,
    /// The keyword's first word, and the rest.
    pub keyword: (&'a str, &'a str),
    /// How many sets have this keyword.
    pub senses: usize,
}

/// Sets of keywords in the form that `Keywords::new` reads: a line each, folded, with commas.
pub fn table<'a>(sets: impl IntoIterator<Item = &'a Vec<String>>) -> String {
    let line = |set: &Vec<String>| {
        let folded = set.iter().map(|keyword| words(&keyword.to_lowercase()).collect::<Vec<_>>().join(" "));
        folded.collect::<Vec<_>>().join(", ") + "\n"
    };
    sets.into_iter().map(line).collect()
}

impl<'a> Keywords<'a> {
    pub fn new(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut keywords = Self::default();
        for (set, line) in lines.into_iter().enumerate() {
            for keyword in line.split(',').map(str::trim_ascii).filter(|keyword| !keyword.is_empty()) {
                if keyword.contains(is_cjk) {
                    keywords.unspaced.push((keyword, set));
                } else {
                    let keyword = keyword.split_once(' ').unwrap_or((keyword, ""));
                    keywords.spaced.push(Hit { set, keyword, senses: 1 });
                }
            }
        }
        keywords.spaced.sort_unstable_by_key(|hit| hit.keyword);
        for same in keywords.spaced.chunk_by_mut(|a, b| a.keyword == b.keyword) {
            let senses = same.len();
            same.iter_mut().for_each(|hit| hit.senses = senses);
        }
        keywords.retain(|_| true);
        keywords
    }

    /// Looks only for the `wanted` sets from now on. A keyword's other senses still count against it.
    pub fn retain(&mut self, wanted: impl Fn(usize) -> bool) {
        self.spaced.retain(|hit| wanted(hit.set));
        self.unspaced.retain(|(_, set)| wanted(*set));
        self.places.clear();
        for (at, hit) in self.spaced.iter().enumerate() {
            self.places.entry(hit.keyword.0).or_insert(at..at).end += 1;
        }
        self.openings = self.places.keys().map(|first| opening(first)).collect();
    }

    /// The distinct keywords of `text`, in order of set.
    pub fn find(&self, text: &str) -> Vec<Hit<'a>> {
        let folded = with_parts(text).to_lowercase();
        let (words, mut hits): (Vec<_>, Vec<Hit<'a>>) = (words(&folded).collect(), Vec::new());
        for (at, word) in words.iter().enumerate().filter(|(_, word)| self.openings.contains(&opening(word)))
        {
            forms(word, &mut |form| {
                let listed = self.places.get(form).map_or(&[][..], |places| &self.spaced[places.clone()]);
                hits.extend(listed.iter().filter(|hit| begins(&words[at + 1..], hit.keyword.1)));
            });
        }
        let unspaced = self.unspaced.iter().filter(|(word, _)| !folded.is_ascii() && folded.contains(word));
        hits.extend(unspaced.map(|(word, set)| Hit { set: *set, keyword: (word, ""), senses: 1 }));
        hits.sort_unstable();
        hits.dedup();
        hits
    }
}

/// The first two bytes, which all forms of a word have in common.
fn opening(word: &str) -> [u8; 2] {
    word.as_bytes()
        .first_chunk()
        .map_or([0; 2], |start| start.map(|byte| if byte == b'z' { b's' } else { byte }))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    // Latin letters often stand in Chinese with no space around them.
    let runs = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    runs.flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let script = is_cjk(rest.chars().next()?);
            let word;
            (word, rest) = rest.split_at(rest.find(|c| is_cjk(c) != script).unwrap_or(rest.len()));
            Some(word)
        })
    })
}

/// `text`, followed by the parts of each of its words in camel case.
fn with_parts(text: &str) -> String {
    let mut all = text.to_owned();
    for word in text.split(|c: char| !c.is_ascii_alphabetic()) {
        let is_upper = |at: usize| word.as_bytes().get(at).map(u8::is_ascii_uppercase);
        let begins_part = |at: &usize| is_upper(*at) == Some(true) && is_upper(at + 1) == Some(false);
        let mut start = 0;
        for at in (2..word.len().saturating_sub(2)).filter(begins_part) {
            all.extend([" ", &word[std::mem::replace(&mut start, at)..at]]);
        }
        if start > 0 {
            all.extend([" ", &word[start..]]);
        }
    }
    all
}

fn begins(words: &[&str], phrase: &str) -> bool {
    let mut words = words.iter();
    phrase.split_ascii_whitespace().all(|wanted| {
        let mut is_found = false;
        words.next().into_iter().for_each(|word| forms(word, &mut |form| is_found |= form == wanted));
        is_found
    })
}

/// Offers `word`, and each word of which it could be an inflection or the American spelling.
fn forms(word: &str, offer: &mut impl FnMut(&str)) {
    inflections(word, offer);
    if word.len() > 5 && word.contains('z') {
        inflections(&word.replace('z', "s"), offer);
    }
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

    #[test]
    fn keywords_are_found_in_any_inflection_and_nowhere_else() {
        let sets = ["Log", "query", "rate-limit", "production", "optimise", "unicode", "部署", "git"];
        let table = table(&sets.map(|keyword| vec![keyword.to_owned()]));
        let keywords = Keywords::new(table.lines());
        let found = |text| keywords.find(text).iter().map(|hit| sets[hit.set]).collect::<Vec<_>>();
        assert_eq!(found("LOGGING queries, Rate limited"), ["Log", "query", "rate-limit"]);
        assert_eq!(found("optimizing a UnicodeDecodeError"), ["optimise", "unicode"]);
        assert_eq!(found("请用git部署一下"), ["部署", "git"]);
        assert_eq!(found("the product's logic has a rate"), [""; 0]);
    }
}
