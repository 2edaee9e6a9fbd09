//! Finds where one text has a word, a name or a number in the place of the other's.

use rustc_hash::FxHashSet;

use super::Side;
use crate::matching::lexicon::{FULL, Role, fold};
use crate::matching::stance::Mood;
use crate::matching::tokens::{Class, Token};

/// Prefixes that turn a word into its opposite.
const NEGATIVE_PREFIXES: [&str; 6] = ["un", "non", "dis", "in", "im", "de"];

/// An opposite, a number or a name that stands in one text where the other has another.
pub fn conflict(a: &Side<'_>, b: &Side<'_>) -> Option<String> {
    let is_copy = a.is_copy(b);
    let (in_a, in_b) = (own(a, b), own(b, a));
    in_a.iter().flat_map(|x| in_b.iter().map(move |y| (x, y))).find_map(|(x, y)| {
        let (this, that) = (&a.tokens[x.at], &b.tokens[y.at]);
        let same_sides =
            (0..2).filter(|side| x.beside[*side].is_some() && x.beside[*side] == y.beside[*side]).count();
        if same_sides == 0 && !is_copy {
            return None;
        }
        let kind = match (this.class, that.class) {
            (Class::Number, Class::Number) => "numbers",
            (Class::Code, Class::Code) | (Class::Name, Class::Name) => "names",
            (Class::Code | Class::Name, Class::Code | Class::Name) if is_copy => "names",
            (Class::Grammar(_), Class::Grammar(_)) if this.rivals(that) && is_copy && same_sides > 0 => {
                "words"
            }
            (Class::Grammar(_), _) | (_, Class::Grammar(_)) => return None,
            // "Don't disable" and "enable" agree.
            _ if x.is_denied != y.is_denied || x.is_told || y.is_told => return None,
            _ if this.rivals(that) || is_negation(a.word(x.at), b.word(y.at)) => "words",
            _ => return None,
        };
        Some(format!("different {kind}: \"{}\" and \"{}\"", a.word(x.at), b.word(y.at)))
    })
}

/// A sign that the two are on different matters.
pub fn doubt(a: &Side<'_>, b: &Side<'_>) -> Option<String> {
    let (in_a, in_b) = (own(a, b), own(b, a));
    if let Some((x, y)) = refilled(a, b, &in_a, &in_b).or_else(|| other_subject(a, b)) {
        return Some(format!("one says \"{}\" where the other says \"{}\"", a.word(x), b.word(y)));
    }
    let code = |side: &Side<'_>, own: &[Own]| {
        own.iter()
            .find(|own| {
                !own.is_told && side.tokens[own.at].class == Class::Code && side.tokens[own.at].weight == FULL
            })
            .map(|own| own.at)
    };
    let (x, y) = (code(a, &in_a)?, code(b, &in_b)?);
    Some(format!("one names \"{}\", the other \"{}\"", a.word(x), b.word(y)))
}

/// The ends of two different noun phrases in one frame of words. Whoever says a lesson again in
/// other words changes the frame too; whoever keeps it is saying something else.
fn refilled(a: &Side<'_>, b: &Side<'_>, in_a: &[Own], in_b: &[Own]) -> Option<(usize, usize)> {
    let slots = |side: &Side<'_>, own: &[Own]| {
        let terms: Vec<_> = own.iter().map(|own| own.at).filter(|at| side.tokens[*at].is_term()).collect();
        let is_weighty = |at: &&usize| side.tokens[**at].weight == FULL;
        let is_many = terms.iter().filter(is_weighty).count() > 1;
        let slot = |run: &[usize]| {
            let last = *run.iter().rfind(is_weighty)?;
            let frame: Vec<_> =
                side.tokens[run[0].saturating_sub(2)..run[0]].iter().map(|token| token.key).collect();
            let lead = side.tokens[run[0].checked_sub(1)?].role();
            let ends_phrase = side
                .tokens
                .get(run[run.len() - 1] + 1)
                .is_none_or(|next| !next.is_term() && next.role() != Some(Role::Stop));
            let is_noun = ends_phrase && matches!(lead, None | Some(Role::Stop | Role::Preposition));
            (is_noun && is_many && !side.tokens[last].is_past).then_some((last, frame))
        };
        terms.chunk_by(|x, y| x + 1 == *y).filter_map(slot).collect::<Vec<_>>()
    };
    let those = slots(b, in_b);
    slots(a, in_a)
        .into_iter()
        .find_map(|(x, frame)| Some((x, those.iter().find(|(_, other)| *other == frame)?.0)))
}

/// Two first words with one verb, as in "Alice approves" and "Bob approves". There a capital does
/// not show that they are names.
fn other_subject(a: &Side<'_>, b: &Side<'_>) -> Option<(usize, usize)> {
    let verb = |side: &Side<'_>, other: &Side<'_>| {
        let [subject, verb, ..] = side.tokens else { return None };
        let is_verb = verb.role() == Some(Role::Not) || side.word(1).ends_with(['s', 'S']);
        (is_verb && subject.weight == FULL && subject.cue.is_none() && !other.profile.has(subject.key))
            .then_some(verb.key)
    };
    (verb(a, b)? == verb(b, a)? && a.is_copy(b)).then_some((0, 0))
}

/// A word that the other text lacks.
struct Own {
    at: usize,
    /// The content words on either side of it, within its clause.
    beside: [Option<u64>; 2],
    is_denied: bool,
    is_told: bool,
}

fn own(side: &Side<'_>, other: &Side<'_>) -> Vec<Own> {
    let known: FxHashSet<_> = other.tokens.iter().map(|token| token.key).collect();
    let is_own = |token: &Token| (token.is_term() || token.rival.is_some()) && !known.contains(&token.key);
    let stops = |token: &&Token| !matches!(token.role(), Some(Role::Stop | Role::Preposition));
    let describe = |(at, _)| {
        let clause = side.stance.clauses.iter().find(|clause| clause.terms.contains(&at));
        let beside = [side.tokens[..at].iter().rfind(stops), side.tokens[at + 1..].iter().find(stops)];
        Own {
            at,
            beside: beside.map(|token| token.filter(|token| token.is_term()).map(|token| token.key)),
            is_denied: clause.is_some_and(|clause| clause.denied().contains(&at)),
            is_told: clause.is_some_and(|clause| clause.mood == Mood::Story),
        }
    };
    side.tokens.iter().enumerate().filter(|(_, token)| is_own(token)).map(describe).collect()
}

fn is_negation(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    (2..=3).contains(&(long.len() - short.len()))
        && short.len() > 3
        && fold(long).strip_suffix(&*fold(short)).is_some_and(|prefix| NEGATIVE_PREFIXES.contains(&prefix))
}
