//! Finds the keywords of numbered sets in a text, in any regular inflection.

use rustc_hash::FxHashMap;

use crate::text::phrases::{self, Phrases};
use crate::text::words::entries;

/// Numbered sets of keywords.
pub struct Keywords<'a> {
    listed: Vec<Hit<'a>>,
    /// Labelled with their places in `listed`.
    phrases: Phrases<usize>,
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
    let plain = |keyword: &String| keyword.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ");
    sets.into_iter().map(|set| set.iter().map(plain).collect::<Vec<_>>().join(", ") + "\n").collect()
}

impl<'a> Keywords<'a> {
    pub fn new(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut listed, mut senses) = (Vec::new(), FxHashMap::<_, usize>::default());
        for (set, line) in lines.into_iter().enumerate() {
            for keyword in entries(line).map(|keyword| keyword.split_once(' ').unwrap_or((keyword, ""))) {
                *senses.entry(keyword).or_default() += 1;
                listed.push(Hit { set, keyword, senses: 0 });
            }
        }
        listed.iter_mut().for_each(|hit| hit.senses = senses[&hit.keyword]);
        Self::of(listed)
    }

    fn of(listed: Vec<Hit<'a>>) -> Self {
        let written = listed.iter().map(|Hit { keyword: (first, rest), .. }| [*first, rest].join(" "));
        Self { phrases: Phrases::new(written.enumerate()).in_any_inflection(), listed }
    }

    /// Looks only for the `wanted` sets from now on. A keyword's other senses still count against it.
    pub fn retain(&mut self, wanted: impl Fn(usize) -> bool) {
        *self = Self::of(self.listed.iter().copied().filter(|hit| wanted(hit.set)).collect());
    }

    /// The distinct keywords of `text`, in order of set.
    pub fn find(&self, text: &str) -> Vec<Hit<'a>> {
        let found = self.phrases.find(&phrases::fold(&with_parts(text)));
        let mut hits: Vec<_> = found.into_iter().map(|hit| self.listed[hit.label]).collect();
        hits.sort_unstable();
        hits.dedup();
        hits
    }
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
