//! Finds token-shaped strings, so that nothing we write spreads one.

use std::borrow::Cow;
use std::ops::Range;

/// What stands in for a token.
const MASK: &str = "[masked]";

/// Issuers' prefixes, each with the fewest characters that follow it in a real token.
const PREFIXES: &[(&str, usize)] = &[
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 20),
    ("glpat-", 20),
    ("sk-", 20),
    ("sk_live_", 16),
    ("sk_test_", 16),
    ("rk_live_", 16),
    ("whsec_", 20),
    ("xoxb-", 10),
    ("xoxp-", 10),
    ("xoxa-", 10),
    ("xoxs-", 10),
    ("xapp-", 10),
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("ya29.", 20),
    ("npm_", 30),
    ("hf_", 30),
    ("pypi-", 40),
    ("dop_v1_", 30),
    ("SG.", 40),
    ("eyJ", 30),
];

/// Words that announce a secret whose issuer has no prefix.
const LABELS: &[&str] = &["bearer", "token", "secret", "password", "passwd", "key", "apikey"];

/// The shortest string that any rule here can match.
const SHORTEST: usize = 15;

/// Where the tokens in `text` are.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.+".contains(byte);
    let mut found = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let length = bytes[start..].iter().take_while(|byte| in_word(byte)).count();
        if length == 0 {
            start += 1;
            continue;
        }
        let (before, after) = (&text[..start], &text[start + length..]);
        let word = text[start..start + length].trim_end_matches('.');
        if is_url_password(before, after) {
            found.push(start..start + length);
        } else if word.len() >= SHORTEST
            && let Some(offset) = issued(word).or(is_labelled(before, word).then_some(0))
        {
            found.push(start + offset..start + word.len());
        }
        start += length;
    }
    found
}

/// `text` with each token replaced.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for range in find(text).into_iter().rev() {
        masked.to_mut().replace_range(range, MASK);
    }
    masked
}

/// Where in `word` a known issuer's token starts.
fn issued(word: &str) -> Option<usize> {
    let after_separators = word.match_indices(['_', '-', '.', '+']).map(|(at, _)| at + 1);
    std::iter::once(0).chain(after_separators).take(8).find(|&at| {
        PREFIXES.iter().any(|(prefix, least)| {
            word[at..].strip_prefix(prefix).is_some_and(|rest| rest.len() >= *least && !is_prose(rest))
        })
    })
}

/// Tells `sk-learn-pipeline-defaults` from a key: a name is short words between separators.
fn is_prose(rest: &str) -> bool {
    rest.split(['-', '_', '.'])
        .all(|part| part.len() < 14 && part.bytes().all(|byte| byte.is_ascii_lowercase()))
}

fn is_labelled(before: &str, word: &str) -> bool {
    let random = word.split(['-', '_', '.']).any(|part| {
        part.len() >= 20
            && part.bytes().any(|byte| byte.is_ascii_digit())
            && part.bytes().any(|byte| byte.is_ascii_alphabetic())
    });
    let lead = before.trim_end_matches([' ', ':', '=', '"', '\'', '`']).as_bytes();
    random
        && LABELS.iter().any(|label| {
            lead.len() >= label.len()
                && lead[lead.len() - label.len()..].eq_ignore_ascii_case(label.as_bytes())
        })
}

/// The `password` of `scheme://user:password@host`.
fn is_url_password(before: &str, after: &str) -> bool {
    after.starts_with('@')
        && before.strip_suffix(':').is_some_and(|rest| {
            rest.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-.%".contains(c)).ends_with("://")
        })
}
