//! The flags that `add` and `edit` share.

use super::{Console, Style, phrases};
use crate::error::{Error, Result};
use crate::lesson::Checkpoint;
use crate::ops::decide;
use crate::ops::edit::{Edits, GuardEdits};
use crate::ops::guard::trial::Past;
use crate::workspace::Workspace;

// No doc comment: clap would take it for the help of each command.
#[derive(clap::Args, Default)]

pub struct Settings {
    /// Its rule file, or `packet` to send it only with the tasks that it fits
    #[arg(long, value_name = "FILE|packet")]
    to: Option<String>,
    /// Send it only to these roles
    #[arg(long, value_name = "ROLE", value_delimiter = ',', help_heading = "Which tasks get it")]
    who: Option<Vec<String>>,
    /// Send it only at these stages of work
    #[arg(long, value_delimiter = ',', help_heading = "Which tasks get it")]
    stage: Option<Vec<String>>,
    /// Send it only in these scopes
    #[arg(long, value_delimiter = ',', help_heading = "Which tasks get it")]
    scope: Option<Vec<String>>,
    /// Send it only to tasks that touch these paths
    #[arg(long, value_name = "GLOB", help_heading = "Which tasks get it")]
    path: Option<Vec<String>>,
    /// More words by which a task finds it
    #[arg(long, value_delimiter = ',', help_heading = "Which tasks get it")]
    topic: Option<Vec<String>>,
    /// Stop the agent from running such a command, as in 'git push --force'
    #[arg(long, value_name = "COMMAND", help_heading = "Enforcing it")]
    deny_command: Option<Vec<String>>,
    /// Stop the agent from changing such a file
    #[arg(long, value_name = "GLOB", help_heading = "Enforcing it")]
    deny_path: Option<Vec<String>>,
    /// Stop the agent from adding such text, within --path
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = "Enforcing it")]
    deny_text: Option<Vec<String>>,
    /// Only remind the agent, and let it go on
    #[arg(long, help_heading = "Enforcing it")]
    warn: bool,
    /// When to enforce it: tool, stop or commit [default: tool for a guard, never for a check]
    #[arg(long, value_name = "WHEN", value_delimiter = ',', help_heading = "Enforcing it")]
    at: Option<Vec<String>>,
    /// Also show what the guard would have stopped in your past sessions
    #[arg(long, help_heading = "Enforcing it")]
    sessions: bool,
    /// Make it a check, tested by this script; "" makes it advice again
    #[arg(long, value_name = "SCRIPT", help_heading = "Enforcing it")]
    check: Option<String>,
    /// Measure it by a test of your own, whose results you give to `lessons outcome NAME`. This stops nothing; "" detaches it
    #[arg(long, value_name = "NAME")]
    guardrail: Option<String>,
    /// Never ask to retire it
    #[arg(long)]
    pin: bool,
    /// Undo --pin
    #[arg(long, conflicts_with = "pin")]
    unpin: bool,
}

impl Settings {
    pub fn edits(self, workspace: &Workspace, text: Option<&str>) -> Result<Edits> {
        if self.sessions {
            crate::ops::reflect::require_allowed(
                &workspace.env,
                crate::config::reflect::Privilege::Sessions,
            )?;
        }
        let checkpoints = |typed: Vec<String>| {
            let parsed = typed.iter().filter(|at| !at.is_empty()).map(|at| at.parse::<Checkpoint>());
            parsed.collect::<Result<Vec<_>, _>>().map_err(|cause| Error::usage(format!("--at: {cause}")))
        };
        Ok(Edits {
            amendment: decide::amendment(workspace, text, self.to.as_deref())?,
            who: self.who,
            stages: self.stage,
            scope: self.scope,
            paths: self.path,
            topics: self.topic,
            check_hook: self.check,
            guardrail: self.guardrail,
            pinned: (self.pin || self.unpin).then_some(self.pin),
            guard: GuardEdits {
                lift: false,
                commands: self.deny_command,
                paths: self.deny_path,
                text: self.deny_text,
                warn: self.warn.then_some(true),
                checkpoints: self.at.map(checkpoints).transpose()?,
                try_on_sessions: self.sessions,
            },
        })
    }
}

/// What a guard does, and what it would have stopped.
pub fn guarding(console: &mut Console<'_>, does: &[String], past: &Past) {
    does.iter().for_each(|line| console.line(format!("  It {line}.")));
    for (count, what) in [(&past.commits, "past commit"), (&past.sessions, "past tool call")] {
        let Some(count) = count.as_ref().filter(|count| count.of > 0 || what != "past commit") else {
            continue;
        };
        console.line(format!(
            "  It would have fired on {} of {}.",
            count.fired,
            phrases::count(count.of, what)
        ));
        count.samples.iter().for_each(|sample| console.line(Style::Faint.paint(format!("    {sample}"))));
    }
}
