//! Holds commands and changes against the guards.

use regex::Regex;
use rustc_hash::FxHashMap;

use super::command::Pattern;
use super::text::{self, Added};
use super::{Effects, FileChange, Rule, ours};
use crate::config::Config;
use crate::packet::Globs;

/// One thing that a guard forbids.
#[derive(Clone, Debug, PartialEq)]
pub struct Breach<'r> {
    pub rule: &'r Rule,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// `line` is the simple command that matched.
    Command {
        pattern: String,
        line: String,
    },
    Path {
        pattern: String,
        path: String,
    },
    /// `line` counts in the new text, and `count` is the number of matches added.
    Text {
        pattern: String,
        path: String,
        line: usize,
        text: String,
        count: usize,
    },
}

impl Cause {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Command { .. } => None,
            Self::Path { path, .. } | Self::Text { path, .. } => Some(path),
        }
    }
}

/// Some rules, with each pattern that has been compiled so far.
pub struct Judge<'r> {
    rules: Vec<&'r Rule>,
    /// Which files are ours. It is asked only once a pattern has matched.
    config: &'r dyn Fn() -> &'r Config,
    globs: Globs<'r>,
    regexes: FxHashMap<&'r str, Option<Regex>>,
}

impl<'r> Judge<'r> {
    pub fn new(rules: impl IntoIterator<Item = &'r Rule>, config: &'r dyn Fn() -> &'r Config) -> Self {
        Self {
            rules: rules.into_iter().collect(),
            config,
            globs: Globs::default(),
            regexes: FxHashMap::default(),
        }
    }

    /// What a tool call would break: the first breach of each rule.
    pub fn call(&mut self, effects: &Effects) -> Vec<Breach<'r>> {
        let mut breaches = Vec::new();
        for rule in self.rules.clone() {
            let cause = by_command(rule, effects)
                .or_else(|| effects.changes.iter().find_map(|change| self.by_change(rule, change)));
            breaches.extend(cause.map(|cause| Breach { rule, cause }));
        }
        breaches
    }

    /// What one file's change breaks.
    pub fn change(&mut self, change: &FileChange) -> Vec<Breach<'r>> {
        let rules = self.rules.clone().into_iter();
        rules.filter_map(|rule| Some(Breach { rule, cause: self.by_change(rule, change)? })).collect()
    }

    /// Whether any rule could object to a change of `path`, so that the file is worth reading.
    pub fn watches(&mut self, path: &str) -> bool {
        let mut rules = self.rules.clone().into_iter();
        rules.any(|rule| self.denied_by(rule, path).is_some() || self.reads_text(rule, path))
    }

    fn denied_by(&mut self, rule: &'r Rule, path: &str) -> Option<&'r String> {
        rule.guard.paths.iter().find(|glob| self.globs.first(std::slice::from_ref(glob), &[path]).is_some())
    }

    fn reads_text(&mut self, rule: &'r Rule, path: &str) -> bool {
        !rule.expressions.is_empty()
            && (rule.paths.is_empty() || self.globs.first(&rule.paths, &[path]).is_some())
    }

    fn by_change(&mut self, rule: &'r Rule, change: &FileChange) -> Option<Cause> {
        let path = || change.path.clone();
        let cause = match self.denied_by(rule, &change.path) {
            Some(pattern) => Cause::Path { pattern: pattern.clone(), path: path() },
            None => {
                let (pattern, Added { count, line, text }) = self.added_text(rule, change)?;
                // A note about a mistake must be able to quote it.
                if rule.paths.is_empty() && (self.config)().notes.is_note(&change.path) {
                    return None;
                }
                Cause::Text { pattern: pattern.to_owned(), path: path(), line, text, count }
            }
        };
        (!ours::is_ours(change, (self.config)())).then_some(cause)
    }

    fn added_text(&mut self, rule: &'r Rule, change: &FileChange) -> Option<(&'r str, Added)> {
        rule.expressions.iter().find_map(|expression| {
            if !expression.may_match(&change.new) || !self.reads_text(rule, &change.path) {
                return None;
            }
            let source = expression.source.as_str();
            let regex = self.regexes.entry(source).or_insert_with(|| text::compile(source).ok()).as_ref()?;
            let (old, new) = (ours::without_block(&change.old), ours::without_block(&change.new));
            Some((source, text::added(regex, &old, &new)?))
        })
    }
}

fn by_command(rule: &Rule, effects: &Effects) -> Option<Cause> {
    rule.guard.commands.iter().find_map(|typed| {
        let pattern = Pattern::parse(typed).ok()?;
        let command = effects.commands.iter().find(|command| pattern.matches(command))?;
        Some(Cause::Command { pattern: typed.clone(), line: command.line() })
    })
}
