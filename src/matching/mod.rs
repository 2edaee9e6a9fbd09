//! Recognises a lesson in other words, without a model.
//!
//! A score comes from the words that two texts share, and from those two texts alone. The highest
//! scores belong to opposites, so a pair is also searched for signs that it says different things.

mod contrast;
mod index;
mod lexicon;
#[cfg(test)]
mod measure;
mod profile;
mod stance;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use contrast::Contrast;
pub use index::Index;
use lexicon::Lexicon;
pub use profile::{Profile, Word};
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use crate::config::matching::Settings;
use crate::lesson::{Id, vocabulary};

vocabulary! {
    /// What two wordings are to each other.
    Relation {
        /// Certainly one lesson.
        Same = "same",
        /// A high score and no warning.
        Likely = "likely",
        /// Worth a question.
        Related = "related",
        /// A high score, but they seem to say different things.
        Conflict = "conflict",
    }
}

/// How alike two wordings are, and why.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    /// From 0 to 1, in hundredths.
    pub score: f64,
    /// `None` below the cut-off for related.
    pub relation: Option<Relation>,
    /// The words in common, as the first text spells them.
    pub shared: Vec<String>,
    /// Signs that the two say different things.
    pub warnings: Vec<String>,
}

impl Comparison {
    /// Whether the two are, or may well be, one lesson.
    pub fn is_repeat(&self) -> bool {
        matches!(self.relation, Some(Relation::Same | Relation::Likely))
    }
}

/// The word lists and cut-offs.
pub struct Matcher {
    lexicon: Lexicon,
    settings: Settings,
}

impl Matcher {
    pub fn new(settings: &Settings) -> Self {
        Self { lexicon: Lexicon::new(settings), settings: settings.clone() }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Prepares a wording for any number of comparisons.
    pub fn profile(&self, text: &str) -> Profile {
        self.profile_as(Id::of(text), text)
    }

    /// As `profile`, for a caller that already has `Id::of(text)`.
    pub fn profile_as(&self, id: Id, text: &str) -> Profile {
        Profile::new(id, text, tokens::read(&self.lexicon, text))
    }

    /// The score and the relation are the same in either order.
    pub fn compare(&self, a: &Profile, b: &Profile) -> Comparison {
        let score = a.score(b);
        let is_same = a.id() == b.id();
        let Contrast { conflicts: mut warnings, doubt } = if is_same || score < self.settings.related {
            Contrast::default()
        } else {
            contrast::between(a, b)
        };
        let relation = if is_same {
            Some(Relation::Same)
        } else if score >= self.settings.likely && !warnings.is_empty() {
            Some(Relation::Conflict)
        } else if score >= self.settings.likely && doubt.is_none() && a.shares_enough(b) {
            Some(Relation::Likely)
        } else {
            (score >= self.settings.related).then_some(Relation::Related)
        };
        warnings.extend(doubt);
        Comparison { score, relation, shared: a.shared_words(b), warnings }
    }

    /// The distinct content words of `text`, stemmed, with one spelling for a set of synonyms.
    pub fn terms(&self, text: &str) -> Vec<String> {
        tokens::stems(&self.lexicon, text)
    }

    /// The byte ranges of the words in `a` that `b` lacks, and of those in `b` that `a` lacks.
    pub fn differing(&self, a: &str, b: &str) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
        let (a, b) = (tokens::read(&self.lexicon, a), tokens::read(&self.lexicon, b));
        let lacking = |these: &[tokens::Token], those: &[tokens::Token]| {
            let known: FxHashSet<_> = those.iter().map(|token| token.key).collect();
            let differing = these.iter().filter(|token| token.has_meaning() && !known.contains(&token.key));
            tokens::joined(differing.map(tokens::Token::range))
        };
        (lacking(&a, &b), lacking(&b, &a))
    }
}
