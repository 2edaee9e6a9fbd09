//! Records how guardrails went.

use std::collections::HashSet;
use std::io::Read;

use serde::Serialize;

use crate::config::lifecycle::guardrail_name;
use crate::edge::ledger;
use crate::error::{Error, Result};
use crate::lesson::Event;
use crate::lifecycle::{Outcome, Trial, import};
use crate::text;
use crate::workspace::Workspace;

const MAX_BYTES: u64 = 64 << 20;

#[derive(Debug, Serialize)]
pub struct Recorded {
    pub dry_run: bool,
    pub recorded: usize,
    /// How many of those are failures.
    pub failures: usize,
    /// Lines that an earlier import had recorded.
    pub known: usize,
    pub warnings: Vec<String>,
}

pub fn one(workspace: &Workspace, guardrail: &str, result: Trial, run: Option<&str>) -> Result<Recorded> {
    let guardrail = Some(guardrail_name(guardrail).map_err(Error::usage)?);
    workspace.record(workspace.env.run(run), Outcome { guardrail, lesson: None, result })?;
    let failures = usize::from(result == Trial::Fail);
    Ok(Recorded { dry_run: workspace.dry_run, recorded: 1, failures, known: 0, warnings: Vec::new() })
}

/// Records all of the JSON Lines in `input`, or none. `name` is what messages call it.
pub fn import(workspace: &Workspace, name: &str, input: impl Read, run: Option<&str>) -> Result<Recorded> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| Error::io("read", name, cause))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::new(format!("{name} is larger than the limit of 64 MiB")).hint("split it"));
    }
    let lines = import::parse(&text::decode(&bytes)).map_err(|flaw| {
        Error::at(name, flaw.line, flaw.message)
            .hint(r#"nothing was recorded; a line looks like {"guardrail": "error-paths", "result": "fail"}"#)
    })?;
    drop(bytes);

    let known: HashSet<String> =
        workspace.events::<Outcome>()?.events.into_iter().map(|event| event.id).collect();
    let (old, new): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| known.contains(&line.id));
    let (env, mut warnings) = (&workspace.env, Vec::new());
    let this_import = ledger::event(env.now(), env.run(run), ());
    if let Some(line) = old.iter().find(|line| line.at.is_none() && line.run.is_none()) {
        let cause = "an equal line was imported before; give lines a \"run\" or an \"at\" to tell runs apart";
        warnings.push(format!("{name}:{}: {cause}", line.line));
    }
    if let Some(line) = new.iter().find(|line| line.at > Some(this_import.at)) {
        warnings.push(format!("{name}:{}: this time is in the future, and counts only from then", line.line));
    }
    let event = |line: import::Imported| Event {
        id: line.id,
        at: line.at.unwrap_or(this_import.at),
        // Lines with one time keep the order of the file, and files the order of their import.
        seq: this_import.seq + line.line as u64,
        run: line.run.map_or_else(|| this_import.run.clone(), |run| env.run(Some(&run))),
        what: line.outcome,
    };
    let events: Vec<_> = new.into_iter().map(event).collect();
    if !workspace.dry_run && !events.is_empty() {
        workspace.spool().append(&events)?;
    }
    let failures = events.iter().filter(|event| event.what.result == Trial::Fail).count();
    Ok(Recorded { dry_run: workspace.dry_run, recorded: events.len(), failures, known: old.len(), warnings })
}
