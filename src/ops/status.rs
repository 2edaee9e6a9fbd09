//! How things stand, and what to do next.

use serde::Serialize;

use super::review::{Agenda, Standpoint};
use super::tidy::{self, Active, Cost};
use super::trouble::{self, Trouble};
use crate::agents::Agent;
use crate::config::ReviewMode;
use crate::error::Result;
use crate::formats::size::Gauge;
use crate::lesson::{Day, Id, Warning};
use crate::lifecycle::{self, Debt};
use crate::recurrence::{Candidate, Survey};
use crate::reflect::Unread;
use crate::report::Trend;
use crate::workspace::Workspace;
use crate::{recurrence, report};

#[derive(Debug, Serialize)]
pub struct Status {
    pub review: ReviewMode,
    /// Whether the workspace has `.lessons/`.
    pub set_up: bool,
    /// How many notes were read.
    pub notes: usize,
    /// How many distinct lessons they and the records hold.
    pub noted: usize,
    /// How many of those were seen on too few days to be proposed.
    pub too_few_days: usize,
    pub going_wrong: Vec<Trouble>,
    /// How much of the notes no reader has seen.
    pub unread: Unread,
    #[serde(flatten)]
    pub agenda: Agenda,
    pub states: Vec<Trend>,
    /// The most often broken first.
    pub debt: Vec<Debt>,
    /// Those that a sighting on one more day would make ready, latest first.
    pub one_day_short: Vec<Short>,
    /// The subjects of the transitions that the evidence calls for.
    pub due: Vec<String>,
    pub sizes: Vec<Gauge>,
    /// The agents that have left their files here.
    #[serde(skip)]
    pub traced: Vec<Agent>,
    /// What each agent loads for every task.
    pub loaded: Vec<Cost>,
    /// With `review: pull-request`, the events that only this clone has.
    pub unsent: Option<usize>,
    pub next: Option<Next>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct Short {
    pub id: Id,
    pub text: String,
    pub last_seen: Day,
}

#[derive(Debug, Serialize)]
pub struct Next {
    pub command: String,
    pub why: &'static str,
}

pub fn run(workspace: &Workspace) -> Result<Status> {
    let standpoint = Standpoint::load(workspace)?;
    let (survey, records, config) = (standpoint.survey(), &standpoint.snapshot.records, &workspace.config);
    let active = standpoint.in_force(&survey)?;
    let agenda = standpoint.agenda(&survey, &active);
    let going_wrong = trouble::find(&survey, &active, &agenda, config);
    let Active { mut assessed, track, .. } = active;
    assessed.debt.sort_by_key(|debt| std::cmp::Reverse(debt.occurrences.len()));
    let due = track.observe(workspace, &standpoint.knowledge, &survey, |observer| {
        lifecycle::steps(records, observer, &config.routes.rule.file)
    });
    let in_pull_requests = config.review == ReviewMode::PullRequest && workspace.repo.is_some();
    let mut status = Status {
        review: config.review,
        set_up: workspace.disk.is_set_up(),
        notes: standpoint.knowledge.notes.files,
        noted: survey.candidates.len(),
        too_few_days: survey.candidates.iter().filter(|it| it.status == recurrence::Status::Waiting).count(),
        going_wrong,
        unread: standpoint.knowledge.unread,
        agenda,
        states: report::trends(records, workspace.env.now()),
        debt: assessed.debt,
        one_day_short: one_day_short(workspace, &survey),
        due: due.iter().map(|step| step.message.subject().to_owned()).collect(),
        sizes: workspace.gauges(&workspace.disk, &standpoint.snapshot),
        traced: workspace.traced_agents(),
        loaded: tidy::costs(&standpoint.knowledge.rules),
        unsent: in_pull_requests.then(|| crate::pulls::unsent(workspace)).transpose()?,
        next: None,
        warnings: [&standpoint.knowledge.warnings[..], &assessed.warnings].concat(),
    };
    let needs_init = !status.set_up && super::init::holds_code(workspace);
    status.next = status.next(!standpoint.snapshot.damaged.is_empty(), needs_init);
    Ok(status)
}

/// Days that lie too far back to count together with today are no help, so those are left out.
fn one_day_short(workspace: &Workspace, survey: &Survey<'_>) -> Vec<Short> {
    let reach = jiff::SignedDuration::from_hours(i64::from(workspace.config.recurrence.window) * 24);
    let today = workspace.env.today();
    let short = |candidate: &Candidate| {
        let mut days: Vec<Day> = candidate.sightings.iter().filter_map(|seen| seen.day).collect();
        days.retain(|day| today.duration_since(*day) <= reach);
        days.dedup();
        let last_seen = *days.last().filter(|_| days.len() + 1 == candidate.needed)?;
        Some(Short { id: candidate.id, text: candidate.text.clone(), last_seen })
    };
    let waiting = survey.candidates.iter().filter(|it| it.status == recurrence::Status::Waiting);
    let mut found: Vec<_> = waiting.filter_map(short).collect();
    found.sort_by_key(|short| std::cmp::Reverse(short.last_seen));
    found
}

impl Status {
    /// The most pressing command. `needs_init` is for a code repository, where the defaults would send
    /// lessons to a SOUL.md that no coding agent reads.
    fn next(&self, is_damaged: bool, needs_init: bool) -> Option<Next> {
        let next = |command: &str, why| Some(Next { command: format!("lessons {command}"), why });
        let Agenda { requests, questions, handwritten, findings } = &self.agenda;
        let is_behind = !self.due.is_empty() || self.unsent > Some(0) || !requests.is_empty();
        if is_damaged {
            next("check", "says what is wrong with the records")
        } else if needs_init {
            next("init", "connects your agents, and has every rule go to the file that they read")
        } else if *handwritten > 0 {
            next("sync", "takes in what was typed into the queue")
        } else if self.review == ReviewMode::PullRequest && is_behind {
            next("pr", "opens or updates the pull requests")
        } else if !requests.is_empty() {
            next("review", "decides each with one key")
        } else if !findings.is_empty() {
            next("review", "shows each finding, and its remedy as a diff")
        } else if !self.due.is_empty() {
            next("maintain", "commits what is due")
        } else if !self.set_up {
            next("init", "teaches your agents to write their lessons down")
        } else if self.too_few_days > 0 && self.states.iter().all(|trend| trend.count == 0) {
            next("review --once", "offers the strongest lessons as rules all the same")
        } else if self.agenda.asks_about_a_repeat() {
            next("review", "answers each \"Same or different?\" with one key")
        } else if let Some(debt) = self.debt.first() {
            next(&format!("show {}", debt.id), "lists the repeats; reword it, or give it a guard")
        } else if self.sizes.iter().any(Gauge::is_over) {
            next("tidy", "shows how to shorten the file that is cut off")
        } else if !questions.is_empty() {
            next("review", "answers each \"Same or different?\" with one key")
        } else if self.unread.characters > 0 {
            next("reflect", "has your agent read the notes, and find repeats in other words")
        } else if self.noted == 0 {
            next("reflect --sessions", "has your agent find the corrections in your past sessions")
        } else {
            None
        }
    }
}
