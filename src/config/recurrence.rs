//! The `recurrence:` section of the configuration.

use serde::Deserialize;

use crate::lesson::Tag;

/// How often a lesson must be written down before it is proposed.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Days count together only if they lie within this many days of each other.
    pub window: u16,
    /// The days that a `[RULE]` needs. One of high or critical severity is proposed at once.
    pub rule: u16,
    /// The days that a `[PATTERN]` needs.
    pub pattern: u16,
    /// The days that a `[HEURISTIC]` needs.
    pub heuristic: u16,
    /// The days that a lesson without a tag needs.
    pub untagged: u16,
}

impl Default for Settings {
    fn default() -> Self {
        Self { window: 60, rule: 2, pattern: 2, heuristic: 3, untagged: 2 }
    }
}

impl Settings {
    /// The distinct days after which a lesson with this tag is proposed.
    pub fn days(&self, tag: Tag) -> usize {
        usize::from(match tag {
            Tag::Rule => self.rule,
            Tag::Pattern => self.pattern,
            Tag::Heuristic => self.heuristic,
            Tag::Untagged => self.untagged,
        })
    }

    /// Names the first value that cannot work.
    pub fn validate(&self) -> Result<(), String> {
        let window = usize::from(self.window);
        Tag::ALL.iter().try_for_each(|tag| match self.days(*tag) {
            0 => Err(format!("recurrence.{tag} is 0: expected 1 day or more")),
            days if days > window + 1 => Err(format!(
                "recurrence.{tag} is {days}: so many days never lie within recurrence.window ({window})"
            )),
            _ => Ok(()),
        })
    }
}
