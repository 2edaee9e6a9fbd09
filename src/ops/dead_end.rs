//! Keeps a failed approach for the rest of its run. It is never evidence for a lesson.

use serde::Serialize;

use super::inject;
use crate::error::{Error, Result};
use crate::packet::run::Entry;
use crate::workspace::{Workspace, naming};

/// Three of these must leave a packet room for lessons.
const MAX_CHARS: usize = 500;

#[derive(Debug, Serialize)]
pub struct DeadEnd {
    pub run: String,
    pub text: String,
    pub dry_run: bool,
}

pub fn run(workspace: &Workspace, typed: &str, run: Option<&str>) -> Result<DeadEnd> {
    let text = naming::sentence(typed, "the dead end")?;
    let length = text.chars().count();
    if length > MAX_CHARS {
        return Err(Error::new(format!(
            "the dead end has {length} characters, and the limit is {MAX_CHARS}"
        ))
        .hint("say what failed, and why, in a sentence or two"));
    }
    let run = workspace.env.run(run).ok_or_else(|| {
        Error::new("a dead end belongs to a run, and none is named")
            .hint("add --run, or set LESSONS_RUN; to keep it for later runs, use `lessons note`")
    })?;
    inject::remember(workspace, &run, None, &Entry::DeadEnd { text: text.clone() })?;
    Ok(DeadEnd { run, text, dry_run: workspace.dry_run })
}
