//! What is enforced of a lesson, and whether its patterns can work.

use serde::{Deserialize, Serialize};

use super::command::Pattern;
use super::text::Expression;
use crate::config::routes;
use crate::lesson::{Checkpoint, Guard, Id, Level, Record, Review};
use crate::lifecycle;
use crate::text::wording;

/// The most patterns of each kind in one lesson.
const MOST_PATTERNS: usize = 50;

const MOST_PATTERN_CHARS: usize = 1_000;

/// The part of a record that hooks need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub id: Id,
    pub title: String,
    pub guard: Guard,
    /// The lesson's `paths`, to which its expressions keep.
    pub(super) paths: Vec<String>,
    pub(super) expressions: Vec<Expression>,
    /// Its check's script.
    pub check: Option<String>,
    checkpoints: Vec<Checkpoint>,
    /// It comes from the person's own workspace, not the project's.
    pub is_personal: bool,
}

impl Rule {
    /// A record's rule, whether it is in force or not.
    pub fn of(record: &Record, is_personal: bool) -> Self {
        Self {
            id: record.id,
            title: record.title.clone(),
            guard: record.guard.clone(),
            paths: record.paths.clone(),
            expressions: record.guard.text.iter().map(|source| Expression::new(source)).collect(),
            check: record.check_hook.clone().filter(|_| record.level == Level::Check),
            checkpoints: record.checkpoints.clone(),
            is_personal,
        }
    }

    /// Whether hooks enforce anything of `record`. A low rate of failures lifts nothing: only a person does.
    pub fn is_in_force(record: &Record) -> bool {
        let has_any =
            !record.guard.is_empty() || record.level == Level::Check && !record.checkpoints.is_empty();
        has_any && record.review() == Review::Approved && !lifecycle::is_retired(record)
    }

    /// Whether its guard can fire at `checkpoint`. A command leaves nothing to judge afterwards.
    pub fn guards_at(&self, checkpoint: Checkpoint) -> bool {
        let Guard { commands, paths, text, .. } = &self.guard;
        let is_chosen = self.checkpoints.contains(&checkpoint)
            || self.checkpoints.is_empty() && checkpoint == Checkpoint::Tool;
        is_chosen
            && (!paths.is_empty()
                || !text.is_empty()
                || !commands.is_empty() && checkpoint == Checkpoint::Tool)
    }

    /// The script to run at `checkpoint`. None runs before a tool call, where a failure would deny
    /// the very edits that mend it.
    pub fn check_at(&self, checkpoint: Checkpoint) -> Option<&str> {
        let is_due =
            checkpoint != Checkpoint::Tool && self.checkpoints.contains(&checkpoint) && !self.is_personal;
        self.check.as_deref().filter(|_| is_due)
    }

    pub fn runs_at(&self, checkpoint: Checkpoint) -> bool {
        self.guards_at(checkpoint) || self.check_at(checkpoint).is_some()
    }
}

/// A sentence for each of a record's patterns that cannot work.
pub fn validate(record: &Record) -> Vec<String> {
    type Validator = fn(&str) -> Result<(), String>;
    let kinds: [(&str, &[String], Validator); 3] = [
        ("--deny-command", &record.guard.commands, Pattern::validate),
        ("--deny-path", &record.guard.paths, validate_path),
        ("--deny-text", &record.guard.text, Expression::validate),
    ];
    let mut faults = Vec::new();
    for (flag, patterns, validate) in kinds {
        if patterns.len() > MOST_PATTERNS {
            faults.push(format!("a lesson has at most {MOST_PATTERNS} patterns of {flag}"));
        }
        for pattern in patterns.iter().take(MOST_PATTERNS) {
            let Err(cause) = validate_any(pattern).and_then(|()| validate(pattern)) else { continue };
            faults.push(format!(
                "{flag} `{}` cannot work: {cause}",
                wording::shorten(&wording::clean(pattern), 100)
            ));
        }
    }
    faults
}

fn validate_any(pattern: &str) -> Result<(), String> {
    if pattern.chars().count() > MOST_PATTERN_CHARS {
        return Err("it is longer than the limit of 1,000 characters".to_owned());
    }
    match pattern.chars().find(|c| c.is_control() || wording::is_hidden(*c)) {
        Some(c) => Err(format!("it holds the invisible character {}", c.escape_default())),
        None if pattern.trim().is_empty() => Err("it is empty".to_owned()),
        None => Ok(()),
    }
}

fn validate_path(glob: &str) -> Result<(), String> {
    routes::stays_inside(glob)?;
    if glob.starts_with('!') {
        return Err("`!` makes no exceptions here; name the paths to deny".to_owned());
    }
    if matches!(glob.trim_end_matches('/'), ".") {
        return Err("it names no file; `**` is every file".to_owned());
    }
    if glob.starts_with(".lessons/") {
        return Err("guards never judge the files in .lessons/".to_owned());
    }
    globset::Glob::new(glob).map(drop).map_err(|cause| cause.kind().to_string())
}
