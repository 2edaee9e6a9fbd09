//! A lesson's name, derived from its wording so that every clone agrees on it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::wording;

/// Crockford's alphabet has no `i`, `l`, `o` or `u`, which people misread.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// `L-` and eight lower-case letters or digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id([u8; 8]);

impl Id {
    /// The id of a wording. Stored ids depend on this, so it never changes.
    pub fn of(text: &str) -> Self {
        Self::of_key(&wording::normalise(text))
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
