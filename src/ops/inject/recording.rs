//! What is kept of a packet. Each store hears only of its own lessons.

use rustc_hash::FxHashSet;

use super::sources::readable;
use super::{Injected, Request, Via};
use crate::edge::ledger;
use crate::error::Result;
use crate::lesson::Id;
use crate::packet::Delivery;
use crate::packet::run::{Entry, Logged, Memory};
use crate::workspace::{Stores, Workspace};

/// The stores that may be written for this request, the project's first. A spool in just any folder
/// would make a workspace of it, and a hook that the user set for all projects must leave no trace.
pub fn keepers<'a>(stores: &'a Stores, request: &Request) -> impl Iterator<Item = &'a Workspace> + use<'a> {
    let project = &stores.project;
    let has_a_place =
        project.disk.is_set_up() || project.repo.is_some() && !matches!(request.via, Via::Hook(_));
    has_a_place.then_some(project).into_iter().chain(&stores.personal)
}

/// What the request's run remembers, of its own context and of all.
pub fn memory(stores: &Stores, request: &Request, faults: &mut Vec<String>) -> Memory {
    let mut events = Vec::new();
    for (workspace, run) in keepers(stores, request).zip(request.run.iter().cycle()) {
        events.extend(readable(ledger::runs::read::<Logged>(&workspace.spool(), run), faults));
    }
    events.sort_by_key(|event| event.seq);
    let mut memory = Memory::default();
    for event in events {
        // The first release kept the context in the place of the run.
        let context = event.what.context.or(event.run);
        if context.is_none() || context == request.context {
            memory.apply(event.what.entry);
        }
    }
    memory
}

/// Adds to what `run` remembers, for one context or for all.
pub fn remember(workspace: &Workspace, run: &str, context: Option<&str>, entry: &Entry) -> Result<()> {
    if workspace.dry_run {
        return Ok(());
    }
    let logged = Logged { context: context.map(str::to_owned), entry: entry.clone() };
    ledger::runs::append(&workspace.spool(), run, ledger::event(workspace.env.now(), None, logged))
}

pub fn record(stores: &Stores, request: &Request, injected: &mut Injected) -> Result<()> {
    if injected.text.is_empty() || stores.project.dry_run {
        return Ok(());
    }
    for workspace in keepers(stores, request) {
        let is_its = |id: &Id| injected.personal.contains(id) == workspace.is_personal;
        let (own, foreign): (Vec<_>, Vec<_>) =
            injected.rows.iter().zip(&injected.wordings).partition(|(id, _)| is_its(id));
        if own.is_empty() && workspace.is_personal {
            continue;
        }
        let foreign: FxHashSet<_> = foreign.iter().map(|(id, _)| id.to_string()).collect();
        let is_kept = |line: &&str| match line.split(' ').next().filter(|word| word.parse::<Id>().is_ok()) {
            Some(id) => !foreign.contains(id),
            None => !workspace.is_personal,
        };
        let of_project = |label: &Option<String>| label.clone().filter(|_| !workspace.is_personal);
        let delivery = Delivery {
            via: request.via.name().to_owned(),
            status: injected.status,
            who: of_project(&injected.who),
            stage: of_project(&injected.stage),
            rows: own.iter().map(|(id, _)| **id).collect(),
            matched: injected.matched.iter().copied().filter(is_its).collect(),
            omitted: injected.omitted,
            text: injected.text.split_inclusive('\n').filter(is_kept).collect(),
        };
        let sent = Entry::Sent {
            status: injected.status,
            rows: own.iter().flat_map(|(id, wording)| [**id, **wording]).collect(),
            dead_ends: if workspace.is_personal { Vec::new() } else { injected.dead_ends.clone() },
        };
        workspace.record(request.run.clone(), delivery)?;
        injected.recorded = true;
        if let Some(run) = request.run.as_ref().filter(|_| request.continues) {
            remember(workspace, run, request.context.as_deref(), &sent)?;
        }
    }
    Ok(())
}
