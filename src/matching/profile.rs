//! A wording prepared for comparison, and the score of two.

use super::lexicon::FULL;
use super::stance::Stance;
use super::tokens::{self, Token};
use crate::lesson::Id;

/// A wording prepared for any number of comparisons.
#[derive(Clone, Debug)]
pub struct Profile {
    id: Id,
    text: Box<str>,
    pub(super) tokens: Box<[Token]>,
    /// The distinct content words and their weights, in order of key.
    pub(super) terms: Box<[(u64, u8)]>,
    /// The sum of their weights.
    pub(super) weight: u32,
}

/// A content word of a wording.
pub struct Word<'a> {
    /// The same for its inflections and synonyms.
    pub key: u64,
    pub spelling: &'a str,
    /// It says little alone: a word that lessons on any subject use, or a small number.
    pub is_light: bool,
}

impl Profile {
    pub(super) fn new(id: Id, text: &str, tokens: Vec<Token>) -> Self {
        let mut terms: Vec<_> =
            tokens.iter().filter(|token| token.is_term()).map(|token| (token.key, token.weight)).collect();
        terms.sort_unstable_by_key(|&(key, weight)| (key, std::cmp::Reverse(weight)));
        terms.dedup_by_key(|(key, _)| *key);
        let weight = terms.iter().map(|(_, weight)| u32::from(*weight)).sum();
        Self { id, text: text.into(), tokens: tokens.into(), terms: terms.into(), weight }
    }

    pub fn id(&self) -> Id {
        self.id
    }

    /// Its content words, in order.
    pub fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.tokens.iter().filter(|token| token.is_term()).map(|token| {
            let spelling = self.spelling(token);
            let is_small =
                token.class == tokens::Class::Number && spelling.matches(char::is_numeric).count() < 3;
            Word { key: token.key, spelling, is_light: token.weight <= FULL / 2 || is_small }
        })
    }

    /// Whether `other` has each of its words that says anything alone.
    pub fn is_within(&self, other: &Self) -> bool {
        self.words_beyond(other).all(|word| word.is_light)
    }

    /// Whether it has less than half the weight of `other`.
    pub fn is_far_shorter_than(&self, other: &Self) -> bool {
        2 * self.weight < other.weight
    }

    /// Whether `other` has three quarters of its weight.
    pub fn is_mostly_within(&self, other: &Self) -> bool {
        4 * self.shared_weight(other) >= 3 * self.weight
    }

    /// Its words that `other` lacks.
    pub fn words_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Word<'a>> {
        self.words().filter(|word| !other.has(word.key))
    }

    /// Whether a word that both have is denied by both or by neither, and `other` denies all that this
    /// text does. "Never push" is within "the script pushes", and is not said by it.
    pub fn takes_the_side_of(&self, other: &Self) -> bool {
        let [these, those] = [self, other].map(|profile| {
            let denied = Stance::of(&profile.tokens)
                .clauses
                .iter()
                .flat_map(|clause| clause.denied().to_vec())
                .collect::<Vec<_>>();
            let tokens = denied.into_iter().map(|at| &profile.tokens[at]);
            tokens.filter(|token| !token.is_helper()).map(|token| token.key).collect::<Vec<_>>()
        });
        these.iter().all(|key| those.contains(key))
            && those.iter().all(|key| these.contains(key) || !self.has(*key))
    }

    /// Whether `other` has a word on which one of its negations bears.
    pub fn denies_a_word_of(&self, other: &Self) -> bool {
        Stance::of(&self.tokens).clauses.iter().any(|clause| {
            let head = clause.denied().iter().map(|at| &self.tokens[*at]).find(|token| !token.is_helper());
            head.is_some_and(|token| other.has(token.key))
        })
    }

    /// The weight of a content word in this text.
    fn weight_of(&self, key: u64) -> Option<u8> {
        self.terms.binary_search_by_key(&key, |(key, _)| *key).ok().map(|at| self.terms[at].1)
    }

    pub(super) fn has(&self, key: u64) -> bool {
        self.weight_of(key).is_some()
    }

    pub(super) fn spelling(&self, token: &Token) -> &str {
        &self.text[token.range()]
    }

    fn shared_weight(&self, other: &Self) -> u32 {
        let shared = self.terms.iter().filter_map(|&(key, weight)| Some(other.weight_of(key)?.min(weight)));
        shared.map(u32::from).sum()
    }

    /// From 0 to 1, in hundredths.
    pub fn score(&self, other: &Self) -> f64 {
        if self.id == other.id { 1.0 } else { score(self.shared_weight(other), self.weight, other.weight) }
    }

    /// Two short texts score high on one word in common, which makes them no more than related.
    pub(super) fn shares_enough(&self, other: &Self) -> bool {
        let shared = self.shared_weight(other);
        shared > 2 * u32::from(FULL) || shared * 4 >= self.weight.max(other.weight) * 3
    }

    /// The words that `other` has too, as this text spells them.
    pub(super) fn shared_words(&self, other: &Self) -> Vec<String> {
        let mut seen = rustc_hash::FxHashSet::default();
        let shared = self
            .tokens
            .iter()
            .filter(|token| token.is_term() && other.has(token.key) && seen.insert(token.key));
        tokens::joined(shared.map(Token::range))
            .into_iter()
            .map(|range| self.text[range].to_owned())
            .collect()
    }
}

/// The weight in common, over a mean of the two texts' weights, in hundredths.
///
/// A cosine would take the geometric mean. This one leans three parts to one towards the shorter
/// text, because a repeat often comes with the story of how it happened.
pub(super) fn score(shared: u32, a: u32, b: u32) -> f64 {
    if shared == 0 {
        return 0.0;
    }
    let (short, long) = (f64::from(a.min(b)), f64::from(a.max(b)));
    (100.0 * f64::from(shared) / (short * (short * long).sqrt()).sqrt()).round() / 100.0
}
