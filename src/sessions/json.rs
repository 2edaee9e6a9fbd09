//! What the formats have in common.

use std::fmt;
use std::marker::PhantomData;

use regex::bytes::{Regex, RegexBuilder};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// A pattern for the bytes of a line. A space in it stands for one that JSON may have there.
///
/// Within a JSON string every quotation mark is escaped, so a pattern such as `"key": "value"` can
/// match only the line's structure, and never text that the line quotes.
pub fn pattern(source: &str) -> Regex {
    RegexBuilder::new(&source.replace(' ', " ?")).unicode(false).build().expect("a valid pattern")
}

/// A message's content, which every client writes as plain text, as one part or as a list of parts.
pub struct Parts<P>(pub Vec<P>);

impl<P> Default for Parts<P> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, P: Deserialize<'de> + From<String>> Deserialize<'de> for Parts<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // An untagged enum would copy all that it meets, images included, before it looked at any.
        deserializer.deserialize_any(PartsVisitor(PhantomData)).map(Self)
    }
}

struct PartsVisitor<P>(PhantomData<P>);

impl<'de, P: Deserialize<'de> + From<String>> Visitor<'de> for PartsVisitor<P> {
    type Value = Vec<P>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, or parts of a message")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<P>, E> {
        Ok(vec![text.to_owned().into()])
    }

    fn visit_unit<E: de::Error>(self) -> Result<Vec<P>, E> {
        Ok(Vec::new())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<Vec<P>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(parts))
    }

    fn visit_map<A: MapAccess<'de>>(self, part: A) -> Result<Vec<P>, A::Error> {
        Ok(vec![P::deserialize(MapAccessDeserializer::new(part))?])
    }
}

/// A part of which only the words matter.
#[derive(serde::Deserialize)]
pub struct Words {
    text: Option<String>,
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self { text: Some(text) }
    }
}

impl Parts<Words> {
    pub fn into_text(self) -> String {
        joined(self.0.into_iter().filter_map(|part| part.text))
    }
}

pub fn joined(texts: impl Iterator<Item = String>) -> String {
    texts.reduce(|all, next| all + "\n" + &next).unwrap_or_default()
}
