//! A lesson's name, derived from its wording so that every clone agrees on it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::normal_form;

/// Crockford's alphabet has no `i`, `l`, `o` or `u`, which people misread.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// `L-` and eight lower-case letters or digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id([u8; 8]);

impl Id {
    /// The id of a wording. Stored ids depend on this, so it never changes.
    pub fn of(text: &str) -> Self {
        Self::of_key(&normal_form::normalise(text))
    }

    /// The id of a string taken exactly as it is.
    pub fn of_key(key: &str) -> Self {
        let digest = Sha256::digest(key.as_bytes());
        let bits = digest[..5].iter().fold(0u64, |bits, byte| bits << 8 | u64::from(*byte));
        Self(std::array::from_fn(|place| ALPHABET[(bits >> (35 - 5 * place)) as usize & 31]))
    }

    /// The eight characters after `L-`.
    pub fn digits(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }

    /// What `typed` gives of an id's digits: it may lack the `L-`, and be in any case.
    pub fn typed_digits(typed: &str) -> String {
        let typed = typed.trim().to_ascii_lowercase();
        typed.strip_prefix("l-").unwrap_or(&typed).to_owned()
    }

    /// Whether `typed` is this id or the start of it.
    pub fn answers_to(&self, typed: &str) -> bool {
        let digits = Self::typed_digits(typed);
        !digits.is_empty() && self.digits().starts_with(&digits)
    }
}

impl FromStr for Id {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.strip_prefix(['L', 'l'])
            .and_then(|rest| rest.strip_prefix('-'))
            .and_then(|digits| <[u8; 8]>::try_from(digits.as_bytes()).ok())
            .filter(|digits| digits.iter().all(u8::is_ascii_alphanumeric))
            .map(|digits| Self(digits.map(|digit| digit.to_ascii_lowercase())))
            .ok_or_else(|| format!("`{text}` is not an id: expected L- and 8 letters or digits"))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "L-{}", self.digits())
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ids are stored in users' repositories: if this fails, the change is wrong, not the test.
    #[test]
    fn ids_are_frozen() {
        for (text, key, id) in [
            (
                "Open an export before calling it finished",
                "open an export before calling it finished",
                "L-bh6dpprz",
            ),
            ("**[RULE] Pin the compiler.** (severity: HIGH)", "pin the compiler", "L-558d015e"),
            ("Use `HEAD~1`, not git branch -D!", "use HEAD~1, not git branch -D", "L-2a3rzak0"),
            ("Don’t skip the Cafe\u{301} ＡＰＩ", "don't skip the café api", "L-0362gsdz"),
            ("修改 Config 之前，先备份。", "修改config之前,先备份", "L-ga0d6j4e"),
            ("Log in at https://me:hunter22@host", "log in at https://me:[masked]@host", "L-vw6b97yr"),
            ("???", "???", "L-m0xj473c"),
        ] {
            assert_eq!(normal_form::normalise(text), key);
            assert_eq!(Id::of(text).to_string(), id);
        }
    }

    #[test]
    fn an_id_is_read_in_any_case_and_answers_to_its_start() {
        let id: Id = "l-7K3F9Q2M".parse().unwrap();
        assert_eq!(id.to_string(), "L-7k3f9q2m");
        assert!(id.answers_to("7K3") && id.answers_to(" L-7k3f9q2m "));
        assert!(!id.answers_to("L-") && !id.answers_to("k3f"));
        for text in ["7k3f9q2m", "L-7k3f9q2", "L-7k3f9q2mm", "L-../../ab", "L-7k3f9qé"] {
            assert!(text.parse::<Id>().is_err(), "{text}");
        }
    }
}
