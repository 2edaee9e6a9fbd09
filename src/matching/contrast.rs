//! Signs that two texts with many words in common say different things.

mod replacement;

use rustc_hash::FxHashSet;

use super::lexicon::{Role, fold};
use super::profile::Profile;
use super::stance::{Clause, Mood, Stance};
use super::tokens::{Class, Token};

/// What speaks against two texts being one lesson.
#[derive(Default)]
pub struct Contrast {
    /// Signs that they contradict each other, or differ in a name or a number.
    pub conflicts: Vec<String>,
    /// A sign that they only share a subject or a pattern of sentence.
    pub doubt: Option<String>,
}

/// At most one finding of each kind.
pub fn between(a: &Profile, b: &Profile) -> Contrast {
    let (a, b) = (Side::new(a), Side::new(b));
    let reversal = polarity(&a, &b)
        .or_else(|| polarity(&b, &a))
        .or_else(|| ban_of_the_above(&a, &b))
        .or_else(|| ban_of_the_above(&b, &a))
        .or_else(|| order(&a, &b))
        .or_else(|| trade(&a, &b));
    let conflicts: Vec<_> = reversal.into_iter().chain(replacement::conflict(&a, &b)).collect();
    let doubt = if conflicts.is_empty() { replacement::doubt(&a, &b) } else { None };
    Contrast { conflicts, doubt }
}

/// One of the two texts. Its tokens are known by their places.
struct Side<'a> {
    profile: &'a Profile,
    tokens: &'a [Token],
    stance: Stance,
}

impl<'a> Side<'a> {
    fn new(profile: &'a Profile) -> Self {
        Self { profile, tokens: &profile.tokens, stance: Stance::of(&profile.tokens) }
    }

    fn key(&self, at: usize) -> u64 {
        self.tokens[at].key
    }

    fn word(&self, at: usize) -> &str {
        self.profile.spelling(&self.tokens[at])
    }

    fn includes(&self, places: &[usize], key: u64) -> bool {
        places.iter().any(|at| self.key(*at) == key)
    }

    fn clauses(&self, mood: Mood) -> impl Iterator<Item = &Clause> {
        self.stance.clauses.iter().filter(move |clause| clause.mood == mood)
    }

    /// What a clause denies, from the word on which its negation bears. In "use
    /// `--force-with-lease`, don't use `--force`" that is neither "use" nor "force".
    fn banned(&self, ban: &Clause) -> Vec<usize> {
        let is_affirmed = |at: &usize| {
            self.clauses(ban.mood)
                .any(|clause| clause.limit.is_none() && self.includes(clause.affirmed(), self.key(*at)))
        };
        let mut denied: Vec<_> = ban.denied().iter().copied().filter(|at| !is_affirmed(at)).collect();
        denied.drain(..denied.iter().position(|at| !self.tokens[*at].is_helper()).unwrap_or(0));
        denied
    }

    /// The word that a clause would ask for if it were an order. One that opens with a name or
    /// with "amending" has a subject, and is none.
    fn imperative(&self, clause: &Clause) -> Option<usize> {
        let first = *clause.affirmed().first()?;
        let is_subject = self.tokens[first].class != Class::Word || fold(self.word(first)).ends_with("ing");
        clause.affirmed().iter().copied().find(|at| !self.tokens[*at].is_helper()).filter(|_| !is_subject)
    }

    /// Whether one text is largely the other word for word, so that any difference is deliberate.
    fn is_copy(&self, other: &Self) -> bool {
        let pairs = |side: &Self| -> FxHashSet<_> {
            let words =
                side.tokens.iter().filter(|token| !matches!(token.role(), Some(Role::Comma | Role::End)));
            words.clone().zip(words.skip(1)).map(|(first, second)| (first.key, second.key)).collect()
        };
        let (these, those) = (pairs(self), pairs(other));
        5 * these.intersection(&those).count() >= these.len() + those.len()
    }

    /// The token before a place, passing over articles; `None` at the start of a sentence.
    fn before(&self, at: usize) -> Option<&Token> {
        let before = self.tokens[..at].iter().rfind(|token| token.role() != Some(Role::Stop));
        before.filter(|token| token.role() != Some(Role::End))
    }
}

/// Something that `a` denies and `b` affirms.
fn polarity(a: &Side<'_>, b: &Side<'_>) -> Option<String> {
    let head = reversed_ban(a, b, |evidence| evidence || reversed_ban(b, a, |_| true).is_some())?;
    Some(format!("only one of them says no to \"{}\"", a.word(head)))
}

/// The word on which a negation in `a` bears, if `b` has it without one. A word can stand in a text
/// that does not ask for it, so `suffices` is told whether there is more evidence than that.
fn reversed_ban(a: &Side<'_>, b: &Side<'_>, suffices: impl Fn(bool) -> bool) -> Option<usize> {
    let mut bans = a.clauses(Mood::Claim).chain(a.clauses(Mood::Condition));
    bans.find_map(|ban| {
        let denied = a.banned(ban);
        let key = a.key(*denied.first()?);
        let affirms = |clause: &Clause| {
            let found = denied.iter().filter(|at| b.includes(clause.affirmed(), a.key(**at))).count();
            let is_ordered = b.imperative(clause).is_some_and(|at| b.key(at) == key);
            b.includes(clause.affirmed(), key)
                && (ban.limit.is_none() || ban.limit == clause.limit)
                && suffices(
                    is_ordered && 3 * found >= denied.len()
                        || 2 * found > denied.len() && (found > 1 || a.is_copy(b)),
                )
        };
        let denies = |clause: &Clause| b.includes(clause.denied(), key);
        (b.clauses(ban.mood).any(affirms) && !b.clauses(ban.mood).any(denies)).then_some(denied[0])
    })
}

/// A later sentence of `a` such as "Never switch it back on", where `b` denies nothing. "It" is what
/// the sentences before name, and those are what the two have in common.
fn ban_of_the_above(a: &Side<'_>, b: &Side<'_>) -> Option<String> {
    let opens_sentence =
        |at: usize| a.tokens[..at].iter().rev().take(2).any(|token| token.role() == Some(Role::End));
    let has_no_object = |at: usize| {
        a.tokens[at + 1..].iter().take_while(|token| token.role() != Some(Role::End)).count() <= 2
    };
    let points_back = |at: usize| {
        has_no_object(at)
            || (at..a.tokens.len())
                .take(4)
                .any(|next| ["it", "this", "that", "them"].contains(&&*fold(a.word(next))))
    };
    let has_ban = (1..a.tokens.len())
        .any(|at| a.tokens[at].role() == Some(Role::Not) && opens_sentence(at) && points_back(at));
    (has_ban && b.stance.clauses.iter().all(|clause| clause.denied().is_empty()))
        .then(|| "only one of them ends in a ban".to_owned())
}

/// Two steps that `a` and `b` put in opposite orders.
fn order(a: &Side<'_>, b: &Side<'_>) -> Option<String> {
    let common = |this: usize, that: usize| {
        let those = &b.stance.clauses[that].terms;
        a.stance.clauses[this].terms.iter().filter(|at| b.includes(those, a.key(**at))).count()
    };
    let (mut straight, mut crossed) = (0, 0);
    for x in &a.stance.sequences {
        for y in &b.stance.sequences {
            straight += common(x.earlier, y.earlier) * common(x.later, y.later);
            crossed += common(x.earlier, y.later) * common(x.later, y.earlier);
        }
    }
    (crossed > straight).then(|| "the order of the steps differs".to_owned())
}

/// Two words that trade places, as in "from staging to production" and its reverse.
fn trade(a: &Side<'_>, b: &Side<'_>) -> Option<String> {
    let only_place = |side: &Side<'_>, key| {
        let mut places = (0..side.tokens.len()).filter(|at| side.key(*at) == key);
        places.next().filter(|_| places.next().is_none())
    };
    // What precedes a word in each text. The members of a list may come in any order.
    let lead = |side: &Side<'_>, at| match side.before(at) {
        Some(token) if matches!(token.role(), Some(Role::And | Role::Or | Role::Comma)) => None,
        token => Some(token.map(|token| token.key)),
    };
    let moved: Vec<_> = (a.profile.terms.iter())
        .filter_map(|(key, _)| {
            let (here, there) = (only_place(a, *key)?, only_place(b, *key)?);
            Some((here, lead(a, here), lead(b, there))).filter(|(_, from, to)| from != to)
        })
        .collect();
    let is_same_words = a.profile.score(b.profile) >= 0.8;
    let mut pairs = moved.iter().flat_map(|x| moved.iter().map(move |y| (x, y)));
    let (x, y) = pairs.find(|(x, y)| {
        let is_governed = |at| a.before(at).is_some_and(|token| token.role() == Some(Role::Preposition));
        let is_deliberate = is_same_words || is_governed(x.0) || is_governed(y.0);
        x.0 < y.0
            && (x.1, x.2) == (y.2, y.1)
            && (a.tokens[x.0].rivals(&a.tokens[y.0]) || is_deliberate && x.1.is_some() && x.2.is_some())
    })?;
    Some(format!("\"{}\" and \"{}\" trade places", a.word(x.0), a.word(y.0)))
}
