//! Looks at each link between a note and an agent's context, and names the fix for a broken one.

mod agents;
mod workspace;

use serde::Serialize;

use crate::agents::Agent;
use crate::formats::size::Gauge;
use crate::lesson::vocabulary;
use crate::packet::Emitted;
use crate::workspace::Stores;

vocabulary! {
    /// How a part of the set-up is doing.
    Health {
        Ok = "ok",
        /// It works, or nobody set it up, but lessons could do more.
        Warning = "warning",
        /// Lessons are being lost.
        Problem = "problem",
    }
}

#[derive(Debug, Serialize)]
pub struct Finding {
    /// What was looked at, in a word.
    pub subject: &'static str,
    pub health: Health,
    pub message: String,
    pub fix: Option<String>,
}

impl Finding {
    fn ok(subject: &'static str, message: impl Into<String>) -> Self {
        Self { subject, health: Health::Ok, message: message.into(), fix: None }
    }

    fn warning(subject: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { subject, health: Health::Warning, message: message.into(), fix: Some(fix.into()) }
    }

    fn problem(subject: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { health: Health::Problem, ..Self::warning(subject, message, fix) }
    }
}

#[derive(Debug, Serialize)]
pub struct AgentFindings {
    pub agent: Agent,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub root: String,
    pub workspace: Vec<Finding>,
    /// Those that the workspace has a trace of.
    pub agents: Vec<AgentFindings>,
    pub problems: usize,
    pub warnings: usize,
}

/// Changes nothing, and goes on past whatever is broken.
pub fn run(stores: &Stores) -> Diagnosis {
    let space = &stores.project;
    let mut findings = workspace::set_up(stores);
    let snapshot = workspace::records(space, &mut findings);
    findings.push(workspace::last_note(space, &snapshot));
    let deliveries = workspace::events::<Emitted>(space, &mut findings);
    workspace::events::<crate::packet::Vote>(space, &mut findings);
    // That none was ever sent is said of each agent, with what to do about it.
    findings.extend(deliveries.last().map(|last| {
        Finding::ok(
            "delivery",
            format!("lessons were last sent with a task {}", workspace::when(space, last.at)),
        )
    }));
    findings.push(workspace::unfiled(space));
    let examine = |agent: &Agent| AgentFindings {
        agent: *agent,
        findings: agents::examine(space, *agent, &snapshot, &deliveries),
    };
    let agents: Vec<_> =
        Agent::ALL.iter().filter(|agent| agents::is_used(space, **agent)).map(examine).collect();
    // Codex leaves no trace in a repository, and cuts a file off all the same.
    let is_unexamined = |gauge: &Gauge| agents.iter().all(|it| it.agent.name() != gauge.agent);
    let cut = space.gauges(&space.disk, &snapshot).into_iter().filter(|it| it.is_over() && is_unexamined(it));
    findings.extend(
        cut.map(|gauge| Finding::warning("size", format!("{gauge}; the rest is cut off"), agents::SHORTEN)),
    );
    if agents.is_empty() {
        let fix = "run `lessons install` with claude, codex, gemini, copilot, opencode, cursor or openclaw";
        findings.push(Finding::warning(
            "agents",
            "none was found here, so no lesson is sent with a task",
            fix,
        ));
    }
    let all = || findings.iter().chain(agents.iter().flat_map(|agent| &agent.findings));
    let [problems, warnings] =
        [Health::Problem, Health::Warning].map(|health| all().filter(|it| it.health == health).count());
    Diagnosis { root: space.disk.root.display().to_string(), workspace: findings, agents, problems, warnings }
}
