//! `.lessons/config.yaml`. Each section has a file of its own; this one joins and reads them.

pub mod check;
pub mod guards;
pub mod ledger;
pub mod lifecycle;
pub mod matching;
pub mod notes;
pub mod packet;
pub mod pull_requests;
pub mod recurrence;
pub mod reflect;
pub mod routes;
pub mod size;
pub mod tidy;

use serde::Deserialize;
use serde_yaml::Value;
use unicode_normalization::UnicodeNormalization;

use crate::error::Flaw;
use crate::lesson::vocabulary;
use crate::text;

pub const PATH: &str = ".lessons/config.yaml";

const MAX_BYTES: usize = 1 << 20;

vocabulary! {
    /// Where proposals are decided.
    ReviewMode { Local = "local", PullRequest = "pull-request" }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub review: ReviewMode,
    /// The default branch, where it cannot be told from the repository.
    pub branch: Option<String>,
    /// The file that lists open proposals and rejections.
    pub queue: String,
    pub routes: routes::Routes,
    pub size: size::Caps,
    pub check: check::Settings,
    pub pull_requests: pull_requests::Settings,
    pub notes: notes::Settings,
    pub matching: matching::Settings,
    pub recurrence: recurrence::Settings,
    pub lifecycle: lifecycle::Settings,
    pub guardrails: lifecycle::Guardrails,
    pub packet: packet::Settings,
    pub reflect: reflect::Settings,
    pub tidy: tidy::Settings,
    pub guards: guards::Settings,
    pub ledger: ledger::Settings,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            review: ReviewMode::Local,
            branch: None,
            queue: "memory/pending-rules.md".to_owned(),
            routes: Default::default(),
            size: Default::default(),
            check: Default::default(),
            pull_requests: Default::default(),
            notes: Default::default(),
            matching: Default::default(),
            recurrence: Default::default(),
            lifecycle: Default::default(),
            guardrails: Default::default(),
            packet: Default::default(),
            guards: Default::default(),
            ledger: Default::default(),
            tidy: Default::default(),
            reflect: Default::default(),
        }
    }
}

impl Config {
    pub fn parse(bytes: &[u8]) -> Result<Self, Flaw> {
        if bytes.len() > MAX_BYTES {
            return Err(Flaw::new(1, "the configuration is larger than the limit of 1 MiB"));
        }
        let text: String = text::decode(bytes).nfc().collect();
        let written: Value = serde_yaml::from_str(&text).map_err(|error| Flaw::yaml(&error, 0))?;
        let tidied = tidy(written.clone());
        // Only the text itself gives line numbers, so it is what is read wherever that is the same.
        let read: Result<Option<Self>, _> =
            if tidied == written { serde_yaml::from_str(&text) } else { serde_yaml::from_value(tidied) };
        let config = read.map_err(|error| locate(&error, &text))?.unwrap_or_default();
        config.validate().map_err(|cause| Flaw::new(line_naming(&cause, &text), cause))?;
        Ok(config)
    }

    fn validate(&self) -> Result<(), String> {
        self.notes.validate()?;
        self.matching.validate()?;
        self.recurrence.validate()?;
        self.lifecycle.validate()?;
        self.guardrails.validate()?;
        self.packet.validate()?;
        self.reflect.validate()?;
        self.tidy.validate()?;

        self.routes.validate()?;
        let files = [&self.queue, &self.routes.rule.file, &self.routes.pattern.file];
        for path in files.into_iter().chain([&self.routes.playbook.dir]) {
            if routes::workspace_path(path)? != *path {
                return Err(format!("`{path}` must be written plainly, without `./`, `\\` or a final `/`"));
            }
        }
        if files[1..].contains(&&self.queue) {
            return Err(format!("`{}` cannot be both the queue and a rule file", self.queue));
        }
        self.notes.paths().into_iter().try_for_each(routes::stays_inside)
    }
}

/// Keys are read in any letter case, and a key with nothing after it keeps its default.
fn tidy(value: Value) -> Value {
    let Value::Mapping(entries) = value else { return value };
    let fold = |key: Value| key.as_str().map(|name| Value::from(name.to_lowercase())).unwrap_or(key);
    let kept = entries.into_iter().filter(|(_, value)| !value.is_null());
    Value::Mapping(kept.map(|(key, value)| (fold(key), tidy(value))).collect())
}

fn locate(error: &serde_yaml::Error, text: &str) -> Flaw {
    let flaw = Flaw::yaml(error, 0);
    match error.location() {
        Some(_) => flaw,
        None => Flaw { line: line_naming(&flaw.message, text), ..flaw },
    }
}

/// The first line that holds what `cause` quotes first.
fn line_naming(cause: &str, text: &str) -> usize {
    let quoted = cause.split(['`', '"']).nth(1).unwrap_or_default().to_lowercase();
    let find = |needle: &str| {
        text.lines()
            .position(|line| !line.trim_start().starts_with('#') && line.to_lowercase().contains(needle))
    };
    find(&quoted).or_else(|| find(quoted.rsplit('.').next()?)).map_or(1, |index| index + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_documented_defaults_are_the_defaults() {
        let page = include_str!("../../docs/configuration.md");
        let documented = page.split("```").nth(1).unwrap().trim_start_matches("yaml");
        assert_eq!(Config::parse(documented.as_bytes()).unwrap(), Config::default());
    }
}
