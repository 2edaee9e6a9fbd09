//! Finds secrets, so that nothing we write spreads one.
//!
//! A secret is known by its issuer's prefix or by where it stands: after `NAME=`, after `-u user:`, or
//! in an address. Every line of every note passes through here, also in hooks, so this is one pass
//! over the words. Compiling a scanner's hundreds of expressions would take longer than a hook may.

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
    ("GOCSPX-", 20),
    ("AGE-SECRET-KEY-", 40),
    ("ATATT3", 40),
    ("dckr_pat_", 20),
    ("glrt-", 20),
    ("glsa_", 30),
    ("gsk_", 30),
    ("hvs.", 24),
    ("lin_api_", 30),
    ("ntn_", 30),
    ("shpat_", 30),
    ("sntrys_", 30),
    ("tskey-", 20),
    ("xai-", 40),
];

/// How the name of a password ends. People choose passwords, so any value may be one.
const PASSWORDS: &[&str] = &["password", "passwd", "passphrase", "_pass", "-pass", "_pwd"];

/// How the name of a generated secret ends. These words also name much else, such as a sort key.
const LABELS: &[&str] =
    &["bearer", "basic", "token", "secret", "key", "auth", "credential", "credentials", "pwd", "sig", "_pat"];

/// Names of variables that hold nothing but secrets.
const VARIABLES: &[&str] = &["SECRET", "TOKEN", "API_KEY", "APIKEY", "SECRET_KEY", "ACCESS_KEY"];

/// Values that are no secret, whatever their name.
const SETTINGS: &[&str] = &["true", "false", "none", "null", "undefined", "required", "optional", "pass"];

/// The shortest token with an issuer's prefix.
const SHORTEST: usize = 15;

/// How many bytes around a word are looked at, which keeps the work linear.
const REACH: usize = 512;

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

/// The secret in the word of `length` bytes at `start`, or the one that this word announces.
fn token_at(text: &str, start: usize, length: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at(start);
    let word = rest[..length].trim_end_matches('.');
    let from = |offset: usize, found: Range<usize>| offset + found.start..offset + found.end;
    if let Some(length) = url_password(before, rest).or_else(|| private_key(rest)) {
        return Some(start..start + length);
    }
    if word.len() >= SHORTEST {
        if let Some(offset) = issued(word) {
            return Some(start + offset..start + word.len());
        }
        if is_bot_token(before, word) || is_in_webhook(before, word) {
            return Some(start..start + word.len());
        }
    }
    let after = &rest[length..];
    let announced = login(before, word, after).or_else(|| named_value(&rest[..length], after));
    announced.map(|found| from(start + length, found))
}

/// How many of the first bytes are letters, digits or one of `others`.
fn run(bytes: &[u8], others: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || others.contains(byte)).count()
}

fn ends_with_any(word: &str, endings: &[&str]) -> bool {
    let ends_with = |end: &&str| {
        let start = word.len().checked_sub(end.len());
        start.is_some_and(|start| word.as_bytes()[start..].eq_ignore_ascii_case(end.as_bytes()))
    };
    endings.iter().any(ends_with)
}

/// The last bytes of `text`, as far as the nearest of `stops`.
fn tail<'a>(text: &'a str, stops: &[u8]) -> &'a str {
    let length = text.bytes().rev().take(REACH).take_while(|byte| !stops.contains(byte)).count();
    (text.len() - length..).find_map(|start| text.get(start..)).unwrap_or_default()
}

/// The value at the start of `text`: up to its closing `quote`, or else to the end of a shell's word.
fn value(text: &str, quote: Option<char>) -> &str {
    let near = text.char_indices().nth(REACH).map_or(text, |(end, _)| &text[..end]);
    let line = near.lines().next().unwrap_or_default();
    if let Some((quoted, _)) = quote.and_then(|quote| line.split_once(quote)) {
        return quoted;
    }
    let ends = |c: char| !c.is_ascii_graphic() || "\"'`&;,|".contains(c);
    line.split(ends).next().unwrap_or_default().trim_end_matches(['.', ':', ')', '*'])
}

/// Whether a value only stands for a secret, as `$TOKEN`, `<password>` and `os.environ["KEY"]` do.
fn is_placeholder(value: &str) -> bool {
    let is_code = value.split_once(['(', '[']).is_some_and(|(name, _)| !is_generated(name, 8));
    value.starts_with(['$', '<', '{', '%', '\\', '/', '~', '.'])
        || is_code
        || value.chars().all(|c| "xX*.…-_".contains(c) || c.is_whitespace())
        || value.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("your"))
        || SETTINGS.iter().any(|setting| value.eq_ignore_ascii_case(setting))
        || [PASSWORDS, LABELS].iter().any(|names| ends_with_any(value, names)) && !is_generated(value, 8)
}

/// Where in `after` the secret is that `name` announces: `NAME=value`, `name: value` or `Bearer value`.
fn named_value(name: &str, after: &str) -> Option<Range<usize>> {
    let is_password = ends_with_any(name, PASSWORDS);
    if !is_password && !ends_with_any(name, LABELS) {
        return None;
    }
    let rest = after.trim_start_matches([' ', ':', '：', '=', '"', '\'', '`', '*']);
    let gap = &after[..after.len() - rest.len()];
    let opening = gap.chars().next_back().filter(|c| gap.len() > 1 && "\"'".contains(*c));
    let value = value(rest, opening);
    let is_assigned = gap.strip_suffix(opening.as_slice()).unwrap_or(gap) == "=";
    let is_variable = VARIABLES.iter().any(|end| name.ends_with(end));
    let is_secret = if is_assigned && (is_password || is_variable) {
        value.len() >= 4 && (is_password || !value.bytes().all(|byte| byte.is_ascii_digit()))
    } else if gap.contains(['=', ':', '：']) || name.starts_with("--") {
        let is_chosen =
            is_password && value.len() >= 6 && has_letters_and_digits(value) && !value.contains(' ');
        is_chosen || is_generated(value, 12) || is_base64(value)
    } else {
        is_generated(value, if is_password { 12 } else { 20 }) || is_base64(value)
    };
    (is_secret && !is_placeholder(value) || is_base64(value)).then(|| gap.len()..gap.len() + value.len())
}

/// Where in `after` the password of `-u user:password` is. Docker's `-u user:group` looks the same.
fn login(before: &str, flag: &str, after: &str) -> Option<Range<usize>> {
    let is_joined = flag.starts_with("-u") && after.starts_with(':');
    if !is_joined && !["-u", "-U", "--user", "--proxy-user", "--auth"].contains(&flag) && !is_cluster(flag) {
        return None;
    }
    let user = after.trim_start_matches([' ', '=', '"', '\'']);
    let quote = after[..after.len() - user.len()].chars().next_back().filter(|c| "\"'".contains(*c));
    let rest = user[run(&user.as_bytes()[..user.len().min(REACH)], b"_-.+@${}")..].strip_prefix(':')?;
    let password = value(rest, quote);
    let is_secret = tail(before, b"\n").contains("curl ") || has_letters_and_digits(password);
    let start = after.len() - rest.len();
    (is_secret && !is_placeholder(password)).then(|| start..start + password.len())
}

/// Whether `flag` is several short options that end in `u`, as in `curl -sSu`.
fn is_cluster(flag: &str) -> bool {
    flag.len() <= 6 && flag.starts_with('-') && flag.ends_with('u')
}

/// Whether `word` is the secret part of a webhook's address, which lets anyone post who knows it.
fn is_in_webhook(before: &str, word: &str) -> bool {
    if !before.ends_with('/') {
        return false;
    }
    let address = tail(before, b" \n\t");
    let has_part = |names: &[&str]| address.split(['/', '.']).any(|part| names.contains(&part));
    has_part(&["hook", "hooks", "webhook", "webhooks"])
        && (address.contains("://") || address.contains(".com/"))
        && !has_part(&["commit", "blob", "tree"])
        && is_generated(word, 12)
}

fn has_letters_and_digits(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic())
}

/// Whether `value` is a key in Base64. Its slashes make it look like a path, but a path has few capitals.
fn is_base64(value: &str) -> bool {
    let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
    value.len() >= 32
        && run(value.as_bytes(), b"+/=_-") == value.len()
        && capitals * 4 >= value.len()
        && capitals * 4 <= value.len() * 3
        && !is_name(value)
}

/// Whether `value` has at least `least` letters and digits in a row that nobody would give as a name.
fn is_generated(value: &str, least: usize) -> bool {
    let is_mixed = |part: &str| {
        has_letters_and_digits(part) || part.contains(char::is_uppercase) && part.contains(char::is_lowercase)
    };
    value
        .split(|c: char| !c.is_ascii_alphanumeric())
        .any(|part| part.len() >= least && is_mixed(part) && !is_name(part))
}

/// Whether `text` is mostly words that can be spoken, as `customerAccountNumber2024` is.
fn is_name(text: &str) -> bool {
    let continues = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_lowercase() || a.is_ascii_digit() && b.is_ascii_digit()
    };
    let is_vowel = |byte: &u8| b"aeiouy".contains(&byte.to_ascii_lowercase());
    let pieces = || text.as_bytes().chunk_by(continues);
    let is_word = |piece: &&[u8]| {
        piece.len() >= 3 && piece.iter().any(is_vowel) && piece.split(is_vowel).all(|run| run.len() <= 4)
    };
    let in_words: usize = pieces().filter(is_word).map(<[u8]>::len).sum();
    let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
    pieces().filter(|piece| piece[0].is_ascii_digit()).count() <= 2 && in_words * 4 >= letters * 3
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
    (rest[password.len()..].starts_with('@') && !is_placeholder(password)).then_some(password.len())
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
            (
                format!("https://hooks.slack.com/services/T01/B02/{} only", random(24)),
                "https://hooks.slack.com/services/T01/B02/[masked] only",
            ),
            (
                format!("discord.com/api/webhooks/123456789012345678/{}", random(68)),
                "discord.com/api/webhooks/123456789012345678/[masked]",
            ),
            (
                format!("https://chat.example/v1?key={}&sig={}", random(14), random(30)),
                "https://chat.example/v1?key=[masked]&sig=[masked]",
            ),
            (format!("curl -sSu shop:{} always", "sesame"), "curl -sSu shop:[masked] always"),
            (format!("http --auth='a@b.example:{} x' /", random(7)), "http --auth='a@b.example:[masked]' /"),
            (format!("`PGPASSWORD={} psql`", "sesame"), "`PGPASSWORD=[masked] psql`"),
            (
                format!("DB_PASS=\"{}\" and MY_TOKEN={}.", "open sesame", "abcdefgh"),
                "DB_PASS=\"[masked]\" and MY_TOKEN=[masked].",
            ),
            (format!("{{\"password\": \"{}\"}}", "sesame7"), "{\"password\": \"[masked]\"}"),
            (format!("deploy --token {}", random(16)), "deploy --token [masked]"),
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
    fn nearly_every_generated_key_is_told_from_a_name() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [20, 24, 32] {
            let keys = (0..2_000).map(|_| (0..length).map(|_| random.alphanumeric()).collect::<String>());
            let missed = keys.filter(|key| mask(&format!("the key {key}")) != "the key [masked]").count();
            assert!(missed <= 20, "{missed} of 2,000 keys of {length} characters");
        }
    }

    #[test]
    fn names_hashes_and_placeholders_are_no_tokens() {
        for text in [
            "sk-learn-pipeline-v2-defaults and ASIA-PACIFIC-REGION-NAMES",
            "commit 3f2a9c1d4e5b6a7f8091a2b3c4d5e6f708192a3b",
            "keep the key: config/environments/production2/settings",
            "postgres://user:password@host, https://host:8080/a@b and ghp_xxx",
            "Sort by primary key customerAccountNumber2024, then key: shippingAddressLine2Normalized",
            "docker run -u 1000:1000 or -u node:staff, date -u +%H:%M, curl -u user:$TOKEN or -u user:password",
            "PGPASSWORD=$DB_PASSWORD, API_KEY=<key>, TOKEN=..., password=os.environ[\"PW\"] and DB_PASS=\\[masked\\]",
            "Set PGPASSWORD= first; MAX_TOKEN=4096, sort_key=created_at, bypass=always, use_token=False",
            "The password: never log it. A token expires, and the secret rotates",
            "https://git.example/o/webhooks/commit/3f2a9c1d4e5b6a7f8091a2b3c4d5e6f708192a3b",
            "https://docs.example/webhooks/ValidatingWebhookDeliveries and src/hooks/useOAuth2PKCEFlow",
            "never commit a -----BEGIN PRIVATE KEY----- block",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
