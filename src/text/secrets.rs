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
    let mut found = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let length = run(&text.as_bytes()[start..], b"_-.+");
        let token = (length > 0).then(|| token_at(text, start, length)).flatten();
        start = token.as_ref().map_or(0, |token| token.end).max(start + length.max(1));
        found.extend(token);
    }
    found
}

/// `text` with each token replaced.
pub fn mask(text: &str) -> Cow<'_, str> {
    let (mut masked, mut done) = (String::new(), 0);
    for token in find(text) {
        masked.extend([&text[done..token.start], MASK]);
        done = token.end;
    }
    if done == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[done..]) }
}

/// The token in, or starting with, the word of `length` bytes at `start`.
fn token_at(text: &str, start: usize, length: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at(start);
    let word = rest[..length].trim_end_matches('.');
    let whole = |length| start..start + length;
    if let Some(length) = url_password(before, rest).or_else(|| private_key(rest)) {
        return Some(whole(length));
    }
    if word.len() >= SHORTEST {
        if let Some(offset) = issued(word) {
            return Some(start + offset..start + word.len());
        }
        if is_bot_token(before, word) || is_labelled(before) && word.split(['-', '_', '.']).any(is_random) {
            return Some(whole(base64_run(rest).max(word.len())));
        }
    }
    let length = if is_labelled(before) { base64_run(rest) } else { 0 };
    (length > 0).then(|| whole(length))
}

/// How many of the first bytes are letters, digits or one of `others`.
fn run(bytes: &[u8], others: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || others.contains(byte)).count()
}

/// The length of the Base64 key at the start of `text`, or 0. Its slashes make it look like a path,
/// but a path has few capitals.
fn base64_run(text: &str) -> usize {
    let key = &text[..run(&text.as_bytes()[..text.len().min(512)], b"+/=")];
    let capitals = key.bytes().filter(u8::is_ascii_uppercase).count();
    if key.len() >= 32 && is_random(key) && capitals * 4 >= key.len() { key.len() } else { 0 }
}

fn is_random(part: &str) -> bool {
    part.len() >= 20 && part.contains(|c: char| c.is_ascii_digit()) && part.contains(char::is_alphabetic)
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

/// Tells `sk-learn-pipeline-v2-defaults` from a key: a name is short words between separators.
fn is_prose(rest: &str) -> bool {
    rest.split(['-', '_', '.']).all(|part| {
        let is_word = part.bytes().all(|byte| byte.is_ascii_lowercase())
            || part.bytes().all(|byte| byte.is_ascii_uppercase());
        part.len() <= 4 || part.len() < 14 && is_word
    })
}

fn is_labelled(before: &str) -> bool {
    let lead = before.trim_end_matches([' ', ':', '：', '=', '"', '\'', '`', '*']).as_bytes();
    LABELS.iter().any(|label| {
        lead.len() >= label.len() && lead[lead.len() - label.len()..].eq_ignore_ascii_case(label.as_bytes())
    })
}

/// The secret half of a Telegram bot's `123456789:AA…`.
fn is_bot_token(before: &str, word: &str) -> bool {
    word.len() >= 34
        && word.starts_with("AA")
        && before.strip_suffix(':').is_some_and(|id| id.ends_with(|c: char| c.is_ascii_digit()))
}

/// The length of the `password` of `scheme://user:password@host`, unless it only stands for one.
fn url_password(before: &str, rest: &str) -> Option<usize> {
    let user = before.strip_suffix(':')?;
    user.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-.%".contains(c)).strip_suffix("://")?;
    let password = &rest[..run(rest.as_bytes(), b"_-.+%!$&*=~^")];
    let stands_in = LABELS.iter().chain(&["pass"]).any(|label| password.eq_ignore_ascii_case(label));
    (rest[password.len()..].starts_with('@') && !stands_in).then_some(password.len())
}

/// The length of a PEM private key. Its first line alone, with no key after it, is only a mention.
fn private_key(text: &str) -> Option<usize> {
    let name = text.strip_prefix("-----BEGIN ")?;
    let (name, rest) = name.split_at(run(name.as_bytes(), b" "));
    let key = rest.strip_prefix("-----").filter(|_| name.ends_with("PRIVATE KEY"))?.trim_start();
    let mut end = key;
    for line in key.split_inclusive(char::is_whitespace) {
        let part = line.trim_end();
        if run(part.as_bytes(), b"+/=") < part.len()
            || part.len() < 20 && !part.is_empty() && !end[line.len()..].trim_start().starts_with("-----END")
        {
            break;
        }
        end = &end[line.len()..];
    }
    (end.len() < key.len()).then(|| text[..text.len() - end.len()].trim_end().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Built here, so that no scanner takes this file for a leak.
    fn random(length: usize) -> String {
        "aB3dE5gH7jK9mN1pQ".chars().cycle().take(length).collect()
    }

    #[test]
    fn tokens_are_masked_and_the_words_around_them_stay() {
        for (text, masked) in [
            (format!("use ghp_{}.", random(36)), "use [masked]."),
            (format!("KEY=sk-ant-api03-{} now", random(40)), "KEY=[masked] now"),
            (format!("密钥是AKIA{}。", random(16).to_uppercase()), "密钥是[masked]。"),
            (format!("`Authorization: Bearer {}`", random(32)), "`Authorization: Bearer [masked]`"),
            (
                format!("aws_secret_access_key = {}/{}+{}", random(13), random(7), random(18)),
                "aws_secret_access_key = [masked]",
            ),
            (format!("bot 123456789:AA{}", random(33)), "bot 123456789:[masked]"),
            (format!("postgres://app:{}!x@db/main", random(6)), "postgres://app:[masked]@db/main"),
            (
                format!("-----BEGIN RSA PRIVATE {}-----\n{}\n{} -----END", "KEY", random(64), random(8)),
                "[masked] -----END",
            ),
        ] {
            assert_eq!(mask(&text), masked);
            assert!(find(masked).is_empty());
        }
    }

    #[test]
    fn names_hashes_and_placeholders_are_no_tokens() {
        for text in [
            "sk-learn-pipeline-v2-defaults and ASIA-PACIFIC-REGION-NAMES",
            "commit 3f2a9c1d4e5b6a7f8091a2b3c4d5e6f708192a3b",
            "keep the key: config/environments/production2/settings",
            "postgres://user:password@host, https://host:8080/a@b and ghp_xxx",
            "never commit a -----BEGIN PRIVATE KEY----- block",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
