//! What two rules' words must show before they are called a duplicate or a conflict.
//!
//! A score finds the pairs. It is high for any two rules on one subject, so the finding rests on a
//! stricter test: nothing is left over that could make them two rules.

use crate::matching::{Matcher, Profile};
use crate::rules::words::{List, Scan};
use crate::text::markdown::{Span, spans, unticked};
use crate::tidy::references;

/// The most telling words that only one of two contradicting rules may have.
const MOST_APART: usize = 3;

/// With fewer content words than this, one more is much of a rule.
const FEWEST_WORDS: usize = 3;

/// In content words.
const SHORT_RULE: usize = 12;

#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub text: &'a str,
    pub profile: &'a Profile,
}

impl Wording<'_> {
    /// Whether some clauses of `kept` say just what this does. More words in those clauses would make
    /// it a rule for fewer cases, as "in test files" does.
    pub fn is_said_by(self, kept: Self, matcher: &Matcher) -> bool {
        let adds_nothing = |clause: &str| {
            let clause = matcher.profile(clause);
            clause.is_within(self.profile)
                || clause.words_beyond(self.profile).count() == clause.words().count()
        };
        let parts = spans(kept.text).into_iter().map(|span| match span {
            Span::Prose(prose) => prose,
            Span::Code(_) => " ",
        });
        let prose = parts.collect::<String>().replace(" - ", ";");
        // One light word may be another verb for the same act. Two are another subject.
        self.profile.is_within(kept.profile)
            && self.profile.words_beyond(kept.profile).count() <= 1
            && self.profile.takes_the_side_of(kept.profile)
            && spans(self.text)
                .into_iter()
                .all(|span| !matches!(span, Span::Code(code) if !kept.text.contains(code)))
            && prose.split(['.', ',', ';', ':', '—', '–', '(', ')', '。', '，', '；', '：']).all(adds_nothing)
    }

    /// Whether it is `other` with one more word. That mostly makes it a case of the other, as "in test
    /// files" does, or makes no difference, as in "the test suite".
    pub fn is_a_case_of(self, other: Self) -> bool {
        other.profile.words_beyond(self.profile).count() == 0
            && self.profile.words_beyond(other.profile).count() == 1
            && other.profile.words().count() >= FEWEST_WORDS
            && other.profile.takes_the_side_of(self.profile)
            && ![self, other].iter().any(|it| it.text.contains('`'))
    }

    /// The files, scripts and functions of the project that it names.
    fn parts_named(self) -> Vec<String> {
        let named = references::find(self.text, false).into_iter();
        let functions = spans(self.text).into_iter().filter_map(|span| match span {
            Span::Code(code) if unticked(code).ends_with("()") => Some(code.to_owned()),
            _ => None,
        });
        named.map(|it| it.name).chain(functions).collect()
    }

    /// Whether both give an order in much the same words, so that a sign of contradiction between them
    /// is about one matter. Two orders that name different files, scripts or functions are about different ones.
    pub fn is_on_the_matter_of(self, other: Self) -> bool {
        let telling =
            |a: Self, b: Self| a.profile.words_beyond(b.profile).filter(|word| !word.is_light).count();
        let scans = [self, other].map(|it| Scan::of(it.text));
        let are_orders = scans.iter().all(|scan| scan.gives_order() || scan.has(List::Forbids));
        let apart = telling(self, other) + telling(other, self);
        // In a long rule, one other word is a detail.
        let is_near = apart == 0
            || apart <= MOST_APART && [self, other].iter().all(|it| it.profile.words().count() <= SHORT_RULE);
        let is_opposed = match scans.map(|scan| scan.has(List::Forbids)) {
            // Two bans agree more often than not.
            [true, true] => apart == 0,
            // "Don't skip it" and "add it" differ twice, and agree.
            [true, false] => self.profile.denies_a_word_of(other.profile),
            [false, true] => other.profile.denies_a_word_of(self.profile),
            [false, false] => true,
        };
        are_orders && self.parts_named() == other.parts_named() && is_near && is_opposed
    }
}
