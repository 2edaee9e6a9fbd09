//! The `lifecycle:` and `guardrails:` sections of the configuration.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::lesson::MAX_LESSON_CHARS;
use crate::text::wording;

const MAX_NAME_CHARS: usize = 100;

/// The numbers by which a lesson moves between its states.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many of the latest observations give the recent rate.
    pub window: u16,
    /// The threshold of a lesson with a guardrail or a check, in per cent.
    pub threshold: u16,
    /// The lowest threshold of any other lesson, in failures out of `window`.
    pub least_failures: u16,
    /// An active lesson decays at this per cent of its threshold, or less.
    pub decaying_at: u16,
    /// A decaying lesson becomes inactive below this per cent of its threshold.
    pub inactive_below: u16,
    /// How many of a guardrail's latest outcomes decide whether it becomes a lesson.
    pub birth_window: u16,
    /// The fewest outcomes from which a guardrail becomes a lesson.
    pub birth_minimum: u16,
    /// Active advice is debt once it has recurred in this many runs, or on this many days.
    pub debt: u16,
    /// The seconds after which a check's hook is stopped.
    pub check_seconds: u16,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            window: 20,
            threshold: 50,
            least_failures: 2,
            decaying_at: 70,
            inactive_below: 50,
            birth_window: 100,
            birth_minimum: 10,
            debt: 3,
            check_seconds: 60,
        }
    }
}

impl Settings {
    /// Names the first value that cannot work.
    pub fn validate(&self) -> Result<(), String> {
        // A lesson that decayed at its threshold would be active again at once, and so on for ever.
        for (key, value, most, why) in [
            ("window", self.window, u16::MAX, ""),
            ("threshold", self.threshold, 100, " (per cent)"),
            ("least_failures", self.least_failures, self.window, " (lifecycle.window)"),
            ("decaying_at", self.decaying_at, 99, " (per cent of the threshold)"),
            ("inactive_below", self.inactive_below, self.decaying_at, " (lifecycle.decaying_at)"),
            ("birth_window", self.birth_window, u16::MAX, ""),
            ("birth_minimum", self.birth_minimum, self.birth_window, " (lifecycle.birth_window)"),
            ("debt", self.debt, u16::MAX, ""),
            ("check_seconds", self.check_seconds, u16::MAX, ""),
        ] {
            if !(1..=most).contains(&value) {
                return Err(format!("`lifecycle.{key}` is {value}: expected 1 to {most}{why}"));
            }
        }
        Ok(())
    }
}

/// The guardrails that the operator has worded, by name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Guardrails(BTreeMap<String, Guardrail>);

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a guardrail, written { text: \"What an agent must do\" }")]
struct Guardrail {
    /// The lesson that agents are given while the guardrail keeps failing.
    text: String,
}

impl Guardrails {
    /// The operator's words for a guardrail, whose name is as `guardrail_name` gives it.
    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|guardrail| wording::clean(&guardrail.text))
    }

    pub fn validate(&self) -> Result<(), String> {
        self.0.iter().try_for_each(|(name, Guardrail { text })| {
            let plain = guardrail_name(name)?;
            if plain != *name {
                return Err(format!("the guardrail `{name}` must be written `{plain}`"));
            }
            match wording::clean(text).chars().count() {
                0 => Err(format!("the guardrail `{name}` has an empty text")),
                1..=MAX_LESSON_CHARS => Ok(()),
                _ => Err(format!(
                    "the text of `{name}` is longer than the limit of {MAX_LESSON_CHARS} characters"
                )),
            }
        })
    }
}

/// A guardrail's name in the one form that is stored and compared. It is in lower case, as the keys
/// of the configuration are.
pub fn guardrail_name(typed: &str) -> Result<String, String> {
    let name = wording::clean(typed).to_lowercase();
    match name.chars().count() {
        0 => Err("the guardrail has no name".to_owned()),
        1..=MAX_NAME_CHARS => Ok(name),
        _ => Err(format!("a guardrail's name is longer than the limit of {MAX_NAME_CHARS} characters")),
    }
}
