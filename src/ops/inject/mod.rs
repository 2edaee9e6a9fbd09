//! Makes the packet for a task, and records it. A damaged store gives a packet that says so.

mod recording;
pub mod sources;

use std::collections::BTreeSet;

use serde::Serialize;

pub use self::recording::{keepers, memory, remember};
use self::sources::{readable, records};
use crate::agents::Agent;
use crate::agents::payload::Moment;
use crate::install::connection::Connection;
use crate::lesson::Id;
use crate::matching::Matcher;
use crate::packet::{self, Extras, Limits, Packet, Query, Ranking, Reader, Reason, Status, Vote};
use crate::workspace::{Stores, Workspace};

/// What asks for a packet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    Command,
    Mcp,
    /// The agent's hook, which says nothing when it has nothing to say.
    Hook(Agent),
}

impl Via {
    fn name(self) -> &'static str {
        match self {
            Self::Command => "inject",
            Self::Mcp => "mcp",
            Self::Hook(agent) => agent.as_str(),
        }
    }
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
    /// The agent's session, or a subagent in it. A run may span several, and each has its own packets.
    pub context: Option<String>,
    /// A line to put after the packet.
    pub postscript: Option<String>,
    /// Some agents load less from a subfolder.
    pub starts_at_root: bool,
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
            context: None,
            starts_at_root: true,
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
    #[serde(skip)]
    personal: Vec<Id>,
    #[serde(skip)]
    matched: Vec<Id>,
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

/// Makes the packet and records it, for a caller that cannot tell whether it was written.
pub fn run(stores: &Stores, request: &Request) -> Injected {
    emit(stores, request, |_| true)
}

/// Gives the packet to `write`, and records it if that succeeds.
pub fn emit(stores: &Stores, request: &Request, write: impl FnOnce(&Injected) -> bool) -> Injected {
    let mut injected = make(stores, request);
    if write(&injected)
        && let Err(error) = recording::record(stores, request, &mut injected)
    {
        injected.warnings.push(format!("the packet was not recorded: {}", error.in_one_line()));
    }
    injected
}

fn make(stores: &Stores, request: &Request) -> Injected {
    let (workspace, settings) = (&stores.project, &stores.project.config.packet);
    let mut faults = Vec::from_iter(request.fault.clone());
    let records = if faults.is_empty() { records(workspace, &mut faults) } else { None };
    faults.extend(stores.fault.clone());
    let votes = readable(workspace.events::<Vote>(), &mut faults);
    let personal = stores.personal.as_ref().filter(|_| request.fault.is_none());
    // What is wrong there is said without its words, since the project's ledger keeps the packet.
    let mut own_faults = Vec::new();
    let own = personal.and_then(|personal| sources::records(personal, &mut own_faults)).unwrap_or_default();
    faults.extend(
        (!own_faults.is_empty()).then(|| "a personal lesson cannot be read (`lessons -g check`)".to_owned()),
    );
    let memory = memory(stores, request, &mut faults);
    let status = match (&records, faults.is_empty()) {
        (None, _) => Status::Unavailable,
        (Some(_), false) => Status::Degraded,
        (Some(_), true) => Status::Ok,
    };
    let records = records.unwrap_or_default();

    let agent = if let Via::Hook(agent) = request.via { Some(agent) } else { None };
    let has_paths = records.iter().chain(&own).any(|record| !record.paths.is_empty());
    let mut reader = reader(workspace, agent, request, has_paths);
    let mut dead_ends = memory.dead_ends(settings.dead_ends).to_vec();
    let mut limits = Limits {
        rows: settings.rows,
        fallback: settings.fallback,
        chars: request.budget.unwrap_or(settings.budget),
        bytes: agent.map_or(usize::MAX, |agent| agent.client().context_bytes),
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
    let ranking = packet::rank((&records, &own), &tallies, &request.query, &reader, settings, &matcher);
    let run =
        request.run.as_deref().filter(|_| agent.is_some_and(|agent| agent.client().run_variable.is_none()));
    let extras = Extras {
        status,
        faults: &faults,
        run,
        dead_ends: &dead_ends,
        postscript: request.postscript.as_deref(),
    };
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
        matched: sent
            .clone()
            .filter(|(_, reason)| matches!(reason, Reason::Matched))
            .map(|((record, _), _)| record.id)
            .collect(),
        wordings: sent.map(|((record, _), _)| Id::of(&record.title)).collect(),
        explain: request.explain.then(|| explain(&ranking, &packet)),
        text: match agent {
            Some(_) if is_idle => {
                request.postscript.as_ref().map(|line| format!("{line}\n")).unwrap_or_default()
            }
            _ => packet.text,
        },
        personal: packet.rows.iter().copied().filter(|id| ranking.personal.contains(id)).collect(),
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

fn reader(workspace: &Workspace, agent: Option<Agent>, request: &Request, has_paths: bool) -> Reader {
    let routes = &workspace.config.routes;
    let Some(agent) = agent else {
        return Reader {
            files: [routes.rule.file.clone(), routes.pattern.file.clone()].into(),
            ..Reader::default()
        };
    };
    // The hooks that the first release installed do not hear of tool calls.
    let hears_of_tools = || {
        let connection = Connection::of(&workspace.disk.root, agent).unwrap_or_default();
        connection.files.is_empty()
            || !connection.missing.iter().any(|it| agent.client().events.contains(&(it, Moment::Tool)))
    };
    let is_filled = request.query.task.is_none() && !request.query.is_touch;
    Reader {
        files: if is_filled { workspace.loaded_by(agent, request.starts_at_root) } else { BTreeSet::new() },
        has_files: true,
        is_told_on_touch: has_paths && agent.client().tool_context == Some(Moment::Tool) && hears_of_tools(),
        ..Reader::default()
    }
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
