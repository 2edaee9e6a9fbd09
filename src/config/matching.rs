//! The `matching:` section of the configuration.

use serde::Deserialize;

use crate::text::words::words_of;

/// How wordings are compared.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The score, from 0 to 1, from which two wordings are related: `note` and `find` show them.
    pub related: f64,
    /// The score from which a related pair is put to the operator, who did not ask for it.
    pub ask: f64,
    /// The score from which two wordings are likely one lesson or, with a warning, a conflict.
    pub likely: f64,
    /// The score from which a line in a rule file covers even a lesson that is ready on its own.
    pub covered: f64,
    /// More words to ignore.
    pub stop_words: Vec<String>,
    /// More sets of words that mean one thing, such as `[k8s, kubernetes]`.
    pub synonyms: Vec<Vec<String>>,
    /// More sets of words that exclude each other, such as `[blue, green]`.
    pub antonyms: Vec<Vec<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            related: 0.15,
            ask: 0.45,
            likely: 0.45,
            covered: 0.75,
            stop_words: Vec::new(),
            synonyms: Vec::new(),
            antonyms: Vec::new(),
        }
    }
}

impl Settings {
    /// Names the first value that cannot work.
    pub fn validate(&self) -> Result<(), String> {
        for (key, value) in
            [("related", self.related), ("ask", self.ask), ("likely", self.likely), ("covered", self.covered)]
        {
            if !(value > 0.0 && value <= 1.0) {
                return Err(format!("matching.{key} is {value}: expected a score above 0 and at most 1"));
            }
        }
        if self.related > self.likely {
            let Self { related, likely, .. } = self;
            return Err(format!("matching.related ({related}) is above matching.likely ({likely})"));
        }
        for (key, sets) in [("synonyms", &self.synonyms), ("antonyms", &self.antonyms)] {
            if let Some(set) = sets.iter().find(|set| set.len() < 2) {
                return Err(format!("matching.{key} has the set {set:?}: expected two words or more"));
            }
            check_entries(key, sets.iter().flatten())?;
        }
        check_entries("stop_words", self.stop_words.iter())
    }
}

fn check_entries<'a>(key: &str, mut entries: impl Iterator<Item = &'a String>) -> Result<(), String> {
    match entries.find(|entry| !(1..=2).contains(&words_of(entry).count())) {
        Some(entry) => Err(format!("matching.{key} has {entry:?}: expected one word, or a phrase of two")),
        None => Ok(()),
    }
}
