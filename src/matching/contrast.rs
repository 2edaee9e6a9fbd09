//! Signs that two texts with many words in common say different things.

use super::lexicon::Role;
use super::profile::Profile;
use super::stance::{Sign, Stance};
use super::tokens::{Class, Token};

/// From this score two texts are near copies, and any difference between them is deliberate.
const NEAR_COPY: f64 = 0.7;

/// One of the two texts.
struct Side<'a> {
    profile: &'a Profile,
    stance: Stance,
}

impl<'a> Side<'a> {
    fn new(profile: &'a Profile) -> Self {
        Self { profile, stance: Stance::of(&profile.tokens) }
    }

    fn token(&self, at: usize) -> &Token {
        &self.profile.tokens[at]
    }

    fn word(&self, at: usize) -> &str {
        self.profile.spelling(self.token(at))
    }

    fn says(&self, key: u64, sign: Sign) -> bool {
        self.profile
            .tokens
            .iter()
            .zip(&self.stance.signs)
            .any(|(token, its)| token.key == key && *its == sign)
    }

    /// The places of the content words that `other` lacks.
    fn own(&self, other: &Self) -> Vec<usize> {
        let places = 0..self.profile.tokens.len();
        places.filter(|at| self.token(*at).is_term() && !other.profile.has(self.token(*at).key)).collect()
    }

    /// The content words next to a place, within its sentence.
    fn beside(&self, at: usize) -> [Option<u64>; 2] {
        let tokens = &self.profile.tokens;
        let stops = |token: &&Token| token.is_term() || token.role() == Some(Role::End);
        [tokens[..at].iter().rfind(stops), tokens[at + 1..].iter().find(stops)]
            .map(|token| token.filter(|token| token.is_term()).map(|token| token.key))
    }
}

/// At most one warning of each kind.
pub fn warnings(a: &Profile, b: &Profile, score: f64) -> Vec<String> {
    let (a, b) = (Side::new(a), Side::new(b));
    let found = [
        polarity(&a, &b).or_else(|| polarity(&b, &a)),
        order(&a, &b),
        substitution(&a, &b, score >= NEAR_COPY),
    ];
    found.into_iter().flatten().collect()
}

/// Something that `a` forbids and `b` asks for.
fn polarity(a: &Side<'_>, b: &Side<'_>) -> Option<String> {
    a.stance.denials.iter().find_map(|denial| {
        let head = *denial.iter().find(|at| !a.says(a.token(**at).key, Sign::Affirmed))?;
        let key = a.token(head).key;
        let found = denial.iter().filter(|at| b.profile.has(a.token(**at).key)).count();
        (b.says(key, Sign::Affirmed) && !b.says(key, Sign::Denied) && found * 2 >= denial.len())
            .then(|| format!("only one negates \"{}\"", a.word(head)))
    })
}

/// Two steps that `a` and `b` put in opposite orders.
fn order(a: &Side<'_>, b: &Side<'_>) -> Option<String> {
    let common = |these: &[usize], those: &[usize]| {
        let is_common = |this: &&usize| those.iter().any(|that| a.token(**this).key == b.token(*that).key);
        these.iter().filter(is_common).count()
    };
    let pairs = a.stance.sequences.iter().flat_map(|x| b.stance.sequences.iter().map(move |y| (x, y)));
    let (mut straight, mut crossed) = (0, 0);
    for (x, y) in pairs {
        straight += common(&x.earlier, &y.earlier) * common(&x.later, &y.later);
        crossed += common(&x.earlier, &y.later) * common(&x.later, &y.earlier);
    }
    (crossed > straight).then(|| "the order of the steps differs".to_owned())
}

/// A number, name or opposite that stands in one text where the other has another.
fn substitution(a: &Side<'_>, b: &Side<'_>, is_near_copy: bool) -> Option<String> {
    let (in_a, in_b) = (a.own(b), b.own(a));
    in_a.iter().flat_map(|x| in_b.iter().map(move |y| (*x, *y))).find_map(|(x, y)| {
        let kind = match (a.token(x), b.token(y)) {
            (Token { rival: Some(x), .. }, Token { rival: Some(y), .. })
                if x.set == y.set && x.side != y.side =>
            {
                "words"
            }
            (Token { class: Class::Number, .. }, Token { class: Class::Number, .. }) => "numbers",
            (
                Token { class: Class::Code | Class::Name, .. },
                Token { class: Class::Code | Class::Name, .. },
            ) => "names",
            _ => return None,
        };
        let same_place = a.beside(x).into_iter().zip(b.beside(y)).any(|(x, y)| x.is_some() && x == y);
        (is_near_copy || same_place)
            .then(|| format!("different {kind}: \"{}\" and \"{}\"", a.word(x), b.word(y)))
    })
}
