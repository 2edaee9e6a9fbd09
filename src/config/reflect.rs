//! The `reflect:` section of the configuration, and that of the user's own settings.

use serde::Deserialize;

use crate::lesson::vocabulary;

/// Below this a sheet is mostly instructions; above it, more than most models can take in.
pub const SHEET_CHARACTERS: std::ops::RangeInclusive<usize> = 8_000..=400_000;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The most characters on a sheet for a program that we start.
    pub sheet_characters: usize,
    /// Where a run without a terminal stops.
    pub max_sheets: usize,
    /// How long a program may take over one sheet.
    pub seconds: u16,
    /// How many proposals that rest on a reader are open at a time.
    pub open_proposals: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sheet_characters: 100_000, max_sheets: 20, seconds: 600, open_proposals: 7 }
    }
}

impl Settings {
    pub fn validate(&self) -> Result<(), String> {
        if !SHEET_CHARACTERS.contains(&self.sheet_characters) {
            let (least, most) = SHEET_CHARACTERS.into_inner();
            return Err(format!(
                "`reflect.sheet_characters` is {}: expected {least} to {most}",
                self.sheet_characters
            ));
        }
        match [("max_sheets", self.max_sheets), ("seconds", self.seconds.into())].iter().find(|it| it.1 == 0)
        {
            Some((key, _)) => Err(format!("`reflect.{key}` is 0: expected 1 or more")),
            None => Ok(()),
        }
    }
}

vocabulary! {
    /// A flag that starts a program or reads private text, and so is a person's to give.
    Privilege { With = "with", WithCommand = "with-command", Sessions = "sessions" }
}

/// The user's own settings. They lie outside every repository, so that no clone can bring them along.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserSettings {
    /// The flags that also work in an agent's shell.
    pub agents_may_use: Vec<Privilege>,
}
