//! Whether a lesson's roles, stages or scopes admit a task.

use super::keywords::{self, Keywords};
use crate::config::packet::Labels;
use crate::text::wording;

/// What is known of a task's role, stage or scope.
#[derive(Default)]
pub struct Facet {
    /// In lower case, the likeliest first. Empty if nothing is known.
    labels: Vec<String>,
    /// The labels that the classifier knows, if it supplied the answer. It cannot rule out others.
    choices: Option<Vec<String>>,
}

impl Facet {
    /// The labels that the caller gave.
    pub fn given<'a>(labels: impl IntoIterator<Item = &'a String>) -> Self {
        let labels = labels.into_iter().map(|label| wording::clean(label).to_lowercase());
        Self { labels: labels.filter(|label| !label.is_empty()).collect(), choices: None }
    }

    /// If nothing is known yet, takes every label of `table` that has a keyword in `task`.
    pub fn or_classify(self, table: &Labels, task: &str) -> Self {
        if !self.labels.is_empty() {
            return self;
        }
        let choices: Vec<_> = table.keys().map(|label| label.to_lowercase()).collect();
        let lines = keywords::table(table.values());
        let hits = Keywords::new(lines.lines()).find(task);
        let mut sets: Vec<_> = hits.chunk_by(|a, b| a.set == b.set).collect();
        sets.sort_by_key(|hits| std::cmp::Reverse(hits.len()));
        Self {
            labels: sets.iter().map(|hits| choices[hits[0].set].clone()).collect(),
            choices: Some(choices),
        }
    }

    pub fn likeliest(&self) -> Option<&str> {
        self.labels.first().map(String::as_str)
    }

    /// The first of a lesson's labels that the task has.
    pub fn shared<'a>(&self, wanted: &'a [String]) -> Option<&'a str> {
        wanted.iter().map(String::as_str).find(|label| self.labels.contains(&label.trim().to_lowercase()))
    }

    pub fn admits(&self, wanted: &[String]) -> bool {
        let is_foreign = |label: &String| {
            self.choices.as_ref().is_some_and(|known| !known.contains(&label.to_lowercase()))
        };
        wanted.is_empty()
            || self.labels.is_empty()
            || self.shared(wanted).is_some()
            || wanted.iter().any(is_foreign)
    }
}
