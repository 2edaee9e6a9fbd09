//! Makes the packet for a task, and records it. A damaged store gives a packet that says so.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde::Serialize;

use crate::edge::env::Env;
use crate::edge::ledger;
use crate::edge::ledger::Events;
use crate::error::{FlawKind, Result};
use crate::files;
use crate::files::{Snapshot, Source};
use crate::formats::{block, record_file};
use crate::install::{Agent, imports};
use crate::lesson::{Event, Id, Record, Warning};
use crate::matching::Matcher;
use crate::packet::run::{Entry, Memory};
use crate::packet::{self, Delivery, Extras, Limits, Packet, Query, Ranking, Reader, Status, Vote};
use crate::workspace::Workspace;

/// What asks for a packet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    Command,
    Mcp,
    /// The agent's hook, which says nothing when it has nothing to say.
    Hook(Agent),
}

#[derive(Clone, Debug)]
pub struct Request {
    pub query: Query,
    pub via: Via,
    /// As `Env::run` gives it.
    pub run: Option<String>,
    pub budget: Option<usize>,
    pub explain: bool,
    /// The packet joins a context that still has the run's earlier ones, so it repeats nothing.
    pub continues: bool,
    /// The agent's session. A run may span several, and each has a context of its own.
    pub session: Option<String>,
    /// A line to put after the packet.
    pub postscript: Option<&'static str>,
    /// What is wrong with the call itself. The packet then says so, and holds no lesson.
    pub fault: Option<String>,
}

impl Request {
    pub fn new(via: Via, query: Query, run: Option<String>) -> Self {
        Self {
            query,
            via,
            run,
            budget: None,
            explain: false,
            continues: false,
            session: None,
            postscript: None,
            fault: None,
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Injected {
    pub status: Status,
    pub text: String,
    pub rows: Vec<Id>,
    pub omitted: usize,
    /// Whether the ledger has it.
    pub recorded: bool,
    pub who: Option<String>,
    pub stage: Option<String>,
    pub run: Option<String>,
    pub dead_ends: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Vec<Explanation>>,
    /// The ids of the rows' words, which change when a lesson is reworded.
    #[serde(skip)]
    wordings: Vec<Id>,
}

/// Why one lesson is in the packet, or is not.
#[derive(Debug, Serialize)]
pub struct Explanation {
    pub id: Id,
    pub title: String,
    pub included: bool,
    pub why: String,
    pub score: u64,
    /// What it has in common with the task, such as `word export`.
    pub shared: Vec<String>,
}

/// A workspace that was opened whatever the state of its configuration.
pub struct Site {
    pub workspace: Workspace,
    /// Why the defaults stand in for the configuration.
    pub fault: Option<String>,
}

impl Site {
    pub fn open(env: Env, dir: &Path, dry_run: bool) -> Result<Self> {
        let disk = Workspace::locate(dir)?;
        let config = files::config(&disk);
        let fault = config.as_ref().err().map(|error| error.in_one_line());
        let workspace = Workspace::with_config(env, disk, config.unwrap_or_default());
        Ok(Self { workspace: Workspace { dry_run, ..workspace }, fault })
    }

    /// A path as typed in `dir`, as the workspace names it. It need not exist.
    pub fn path(&self, dir: &Path, typed: &str) -> String {
        let mut path = PathBuf::new();
        let start = dunce::canonicalize(dir).unwrap_or_default();
        for part in start.join(typed.replace('\\', "/")).components() {
            if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
        }
        path.strip_prefix(&self.workspace.disk.root).unwrap_or(&path).to_string_lossy().replace('\\', "/")
    }
}

/// Makes the packet and records it, for a caller that cannot tell whether it was written.
pub fn run(site: &Site, request: &Request) -> Injected {
    emit(site, request, |_| true)
}

/// Gives the packet to `write`, and records it if that succeeds.
pub fn emit(site: &Site, request: &Request, write: impl FnOnce(&Injected) -> bool) -> Injected {
    let mut injected = make(site, request);
    if write(&injected)
        && let Err(error) = record(&site.workspace, request, &mut injected)
    {
        injected.warnings.push(format!("the packet was not recorded: {}", error.in_one_line()));
    }
    injected
}

fn make(site: &Site, request: &Request) -> Injected {
    let (workspace, settings) = (&site.workspace, &site.workspace.config.packet);
    let mut faults = Vec::from_iter(request.fault.clone());
    let records = if faults.is_empty() { records(workspace, &mut faults) } else { None };
    faults.extend(site.fault.clone());
    let votes = readable(workspace.events::<Vote>(), &mut faults);
    let memory = memory(workspace, request, &mut faults);
    let status = match (&records, faults.is_empty()) {
        (None, _) => Status::Unavailable,
        (Some(_), false) => Status::Degraded,
        (Some(_), true) => Status::Ok,
    };
    let records = records.unwrap_or_default();

    let agent = if let Via::Hook(agent) = request.via { Some(agent) } else { None };
    let mut reader = Reader { files: loaded_files(workspace, agent, &request.query), ..Reader::default() };
    let mut dead_ends = memory.dead_ends(settings.dead_ends).to_vec();
    let mut limits = Limits {
        rows: settings.rows,
        fallback: settings.fallback,
        chars: request.budget.unwrap_or(settings.budget),
        bytes: agent.map_or(usize::MAX, Agent::context_bytes),
    };
    if request.continues {
        dead_ends.retain(|text| !memory.context.dead_ends.contains(text));
        (reader.has, reader.lost) = (memory.context.rows, memory.lost);
        // Without a run, no packet can be known to be the first.
        if memory.has_had_a_packet || request.run.is_none() {
            limits.fallback = 0;
        }
    }
    let (tallies, matcher) = (packet::tallies(&records, &votes), Matcher::new(&workspace.config.matching));
    let ranking = packet::rank(&records, &tallies, &request.query, &reader, settings, &matcher);
    let run = request.run.as_deref().filter(|_| agent.is_some_and(|agent| !agent.names_its_run()));
    let extras =
        Extras { status, faults: &faults, run, dead_ends: &dead_ends, postscript: request.postscript };
    let packet = packet::compose(&ranking, extras, limits);

    let is_old_news = status == Status::Degraded && request.continues && memory.context.knows_of_damage;
    let is_idle =
        packet.rows.is_empty() && packet.dead_ends.is_empty() && (status == Status::Ok || is_old_news);
    if packet.text.is_empty() {
        faults.push(format!("a budget of {} characters cannot hold even an empty packet", limits.chars));
    }
    let sent = ranking.eligible.iter().zip(&packet.reasons).filter(|(_, reason)| reason.is_in());
    Injected {
        status,
        wordings: sent.map(|((record, _), _)| Id::of(&record.title)).collect(),
        explain: request.explain.then(|| explain(&ranking, &packet)),
        text: match agent {
            Some(_) if is_idle => request.postscript.map(|line| format!("{line}\n")).unwrap_or_default(),
            _ => packet.text,
        },
        rows: packet.rows,
        omitted: packet.omitted,
        recorded: false,
        who: ranking.who,
        stage: ranking.stage,
        run: request.run.clone(),
        dead_ends: packet.dead_ends,
        warnings: faults,
    }
}

/// The records that can be read, or `None` if there should be some and none can.
pub(super) fn records(workspace: &Workspace, faults: &mut Vec<String>) -> Option<Vec<Record>> {
    let dir = workspace.disk.root.join(record_file::DIR);
    if dir.symlink_metadata().is_ok() && !dir.is_dir() {
        faults.push(format!("{} is not a folder", record_file::DIR));
        return None;
    }
    let mut snapshot: Snapshot = workspace.snapshot().map_err(|error| faults.push(error.message)).ok()?;
    snapshot.damaged.retain(|damage| damage.flaw.kind != FlawKind::Foreign);
    faults.extend(snapshot.warnings().iter().map(Warning::to_string));
    if snapshot.records.is_empty() && snapshot.damaged.is_empty() {
        let has_rules = |path: &String| {
            let file = workspace.disk.read(path).ok().flatten().unwrap_or_default();
            block::lines(&file).is_ok_and(|lines| lines.iter().any(|line| line.id.is_some()))
        };
        if let Some(path) = snapshot.targets(&workspace.config.routes).into_iter().find(has_rules) {
            faults.push(format!("{path} has approved rules, and {} has no record", record_file::DIR));
            return None;
        }
    }
    Some(snapshot.records).filter(|records| !records.is_empty() || snapshot.damaged.is_empty())
}

pub(super) fn readable<T>(read: Result<Events<T>>, faults: &mut Vec<String>) -> Vec<Event<T>> {
    let Ok(read) = read.map_err(|error| faults.push(error.message)) else { return Vec::new() };
    faults.extend(read.warnings.iter().map(Warning::to_string));
    read.events
}

/// What the request's run remembers, of its own session and of all.
pub fn memory(workspace: &Workspace, request: &Request, faults: &mut Vec<String>) -> Memory {
    let mut memory = Memory::default();
    let entries =
        request.run.as_ref().map(|run| readable(ledger::runs::read(&workspace.spool(), run), faults));
    let own =
        entries.into_iter().flatten().filter(|event| event.run.is_none() || event.run == request.session);
    own.for_each(|event| memory.apply(event.what));
    memory
}

/// Adds to what `run` remembers, for one session or for all.
pub fn remember(workspace: &Workspace, run: &str, session: Option<&str>, entry: &Entry) -> Result<()> {
    if workspace.dry_run {
        return Ok(());
    }
    let event = ledger::event(workspace.env.now(), session.map(str::to_owned), entry);
    ledger::runs::append(&workspace.spool(), run, event)
}

/// The rule files that the reader has anyway. They matter only when there is no task.
fn loaded_files(workspace: &Workspace, agent: Option<Agent>, query: &Query) -> BTreeSet<String> {
    let routes = &workspace.config.routes;
    match agent {
        Some(agent) if query.task.is_none() => imports::loaded(&workspace.disk, agent),
        _ => [routes.rule.file.clone(), routes.pattern.file.clone()].into(),
    }
}

fn record(workspace: &Workspace, request: &Request, injected: &mut Injected) -> Result<()> {
    // A spool in just any folder would make a workspace of it, and of all that is below it.
    let has_a_place = workspace.repo.is_some() || workspace.disk.is_set_up();
    if injected.text.is_empty() || workspace.dry_run || !has_a_place {
        return Ok(());
    }
    let via = match request.via {
        Via::Command => "inject",
        Via::Mcp => "mcp",
        Via::Hook(agent) => agent.as_str(),
    };
    let Injected { status, rows, omitted, text, who, stage, dead_ends, wordings, .. } = &*injected;
    let sent =
        Entry::Sent { status: *status, rows: [&rows[..], wordings].concat(), dead_ends: dead_ends.clone() };
    let delivery = Delivery {
        via: via.to_owned(),
        status: *status,
        who: who.clone(),
        stage: stage.clone(),
        rows: rows.clone(),
        omitted: *omitted,
        text: text.clone(),
    };
    workspace.record(request.run.clone(), delivery)?;
    injected.recorded = true;
    request
        .run
        .iter()
        .filter(|_| request.continues)
        .try_for_each(|run| remember(workspace, run, request.session.as_deref(), &sent))
}

fn explain(ranking: &Ranking<'_>, packet: &Packet) -> Vec<Explanation> {
    let eligible = ranking.eligible.iter().zip(&packet.reasons);
    let eligible = eligible.map(|((record, found), reason)| (record, reason, Some(found)));
    let excluded = ranking.excluded.iter().map(|(record, reason)| (record, reason, None));
    let explanations = eligible.chain(excluded).map(|(record, reason, found)| {
        let shared = found.iter().flat_map(|found| &found.shared);
        let shared: BTreeSet<_> = shared.map(|shared| format!("{} {}", shared.sort, shared.name)).collect();
        Explanation {
            id: record.id,
            title: record.title.clone(),
            included: reason.is_in(),
            why: reason.to_string(),
            score: found.map_or(0, |found| found.score),
            shared: shared.into_iter().rev().collect(),
        }
    });
    explanations.collect()
}
