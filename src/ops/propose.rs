//! Puts the lessons that have recurred before a person.

use serde::Serialize;

use crate::config::ReviewMode;
use crate::error::{Error, Result};
use crate::files;
use crate::files::{Overlay, Source};
use crate::lesson::{Amendment, Change, Evidence, Id, Record, Signature, Tag};
use crate::plan::diff::Diff;
use crate::plan::{Plan, diff};
use crate::recurrence::{Candidate, Neighbour, Status, Survey};
use crate::workspace::proposals::{Drafter, message};
use crate::workspace::{Applied, Knowledge, Workspace, Writer, naming};

/// How many near misses are shown when there is no proposal.
const SHOWN: usize = 3;

/// A proposal's diff builds on at most this many above it, which keeps the work linear.
const STACKED: usize = 50;

#[derive(Debug, Serialize)]
pub struct Proposed {
    pub proposals: Vec<Proposal>,
    /// The candidates that are held, or nearest to being ready, each with its reason.
    pub not_proposed: Vec<Passed>,
    /// Lessons that a reader made ready, which wait until fewer of their kind are open.
    pub waiting_behind: usize,
    pub notes: usize,
    /// Lessons in the notes that had no record.
    pub unrecorded: usize,
    /// Requests that were already open.
    pub already_queued: usize,
    /// Nothing was written, because `lessons pr` carries proposals.
    pub left_for_pull_requests: bool,
    #[serde(flatten)]
    pub applied: Applied,
}

#[derive(Debug, Serialize)]
pub struct Proposal {
    pub id: Id,
    pub text: String,
    pub tag: Tag,
    pub target: Option<String>,
    pub why: String,
    pub evidence: Vec<Evidence>,
    pub nearby: Vec<Neighbour>,
    /// What approving it would do to its rule file, after the proposals above it.
    pub diff: Diff,
}

#[derive(Debug, Serialize)]
pub struct Passed {
    pub id: Id,
    pub text: String,
    pub status: Status,
    pub why: String,
}

/// Queues the candidates that `ids` name, or with none, all that are ready.
pub fn run(workspace: &Workspace, ids: &[String], by: Option<&str>) -> Result<Proposed> {
    let mut writer = Writer::open(workspace)?;
    let knowledge = Knowledge::load(workspace, writer.files(), &writer.snapshot)?;
    writer.warnings.extend(knowledge.warnings.iter().map(ToString::to_string));
    step(&mut writer, &knowledge, ids, by)
}

/// The same, as one step of a longer command.
pub fn step(
    writer: &mut Writer<'_>,
    knowledge: &Knowledge,
    ids: &[String],
    by: Option<&str>,
) -> Result<Proposed> {
    let workspace = writer.workspace;
    writer.snapshot.require_whole()?;
    let snapshot = writer.snapshot.clone();
    let survey = knowledge.survey(&snapshot.records);
    let (mut chosen, waiting_behind) = if ids.is_empty() {
        survey.to_propose(workspace.config.reflect.open_proposals)
    } else {
        (Vec::new(), 0)
    };
    for typed in ids {
        let candidate = naming::candidate(&snapshot, &survey, typed)?;
        match snapshot.get(candidate.id) {
            Some(record) if record.request().is_some() => {
                writer.warnings.push(format!("{} is already in the queue", record.id))
            }
            Some(record) => return Err(already_decided(record)),
            None if chosen.iter().any(|other| other.id == candidate.id) => {}
            None => chosen.push(candidate),
        }
    }
    let is_early = chosen.iter().any(|candidate| candidate.status != Status::Ready);
    let operator = if is_early { Some(workspace.operator(by)?) } else { None };
    let drafter = Drafter::new(workspace, writer.files(), knowledge);
    let name = operator.as_ref().map(|operator| operator.name.as_str());
    let records: Vec<_> = chosen.iter().map(|candidate| drafter.draft(candidate, name)).collect();
    let mut unshown = Vec::new();
    let proposals = describe(workspace, writer.files(), &survey, &records, &mut unshown);
    writer.warnings.extend(unshown);
    let left_for_pull_requests = workspace.config.review == ReviewMode::PullRequest && operator.is_none();
    let applied = if records.is_empty() || left_for_pull_requests {
        writer.nothing()
    } else {
        let message = operator.iter().fold(message(&records), |message, operator| operator.sign(message));
        writer.change(&records.into_iter().map(Change::create).collect::<Vec<_>>(), message)?
    };
    let has_record = |candidate: &&Candidate| {
        matches!(candidate.status, Status::Pending | Status::Approved | Status::Rejected)
    };
    Ok(Proposed {
        not_proposed: if ids.is_empty() {
            passed(&survey, proposals.is_empty() && waiting_behind == 0)
        } else {
            Vec::new()
        },
        proposals,
        waiting_behind,
        notes: knowledge.notes.files,
        unrecorded: survey.candidates.iter().filter(|candidate| !has_record(candidate)).count(),
        already_queued: snapshot.records.iter().filter(|record| record.request().is_some()).count(),
        left_for_pull_requests,
        applied,
    })
}

fn already_decided(record: &Record) -> Error {
    let (id, why) =
        (record.id, record.reason().as_ref().map(|reason| format!(": {reason}")).unwrap_or_default());
    let error = Error::new(format!("{id} is {} and {}{why}", record.review(), record.state()));
    if record.is_live() {
        error
    } else {
        error.hint(format!("to make it a rule all the same, run `lessons approve {id}`"))
    }
}

fn describe(
    workspace: &Workspace,
    files: &dyn Source,
    survey: &Survey<'_>,
    records: &[Record],
    warnings: &mut Vec<String>,
) -> Vec<Proposal> {
    let mut approved = Overlay::new(files);
    let signed = Signature::of_whoever_merges(workspace.env.now());
    let describe = |(place, record): (usize, &Record)| {
        let mut plan = Plan::default();
        plan.rule_lines(&record.approve(None, &Amendment::default(), signed), &workspace.config.routes);
        // A rule file that cannot take the line need not keep the lesson from the queue.
        let changes = files::preview(&approved, &plan)
            .map_err(|error| warnings.push(error.in_one_line()))
            .unwrap_or_default();
        if place < STACKED {
            approved.apply(&changes);
        }
        Proposal {
            id: record.id,
            text: record.title.clone(),
            tag: record.tag,
            target: record.target.clone(),
            why: record.history().last().map(|step| step.detail.to_string()).unwrap_or_default(),
            evidence: record.evidence.clone(),
            nearby: survey.nearby(record.id, &record.title),
            diff: diff::render(&changes, workspace.prefix()),
        }
    };
    let proposals = records.iter().enumerate().map(describe).collect();
    warnings.dedup();
    proposals
}

fn passed(survey: &Survey<'_>, with_near_misses: bool) -> Vec<Passed> {
    let of = |status| survey.candidates.iter().filter(move |candidate| candidate.status == status);
    let mut waiting: Vec<_> = of(Status::Waiting).filter(|_| with_near_misses).collect();
    waiting
        .sort_by_key(|it| (it.needed.saturating_sub(it.days), std::cmp::Reverse((it.days, it.last_seen()))));
    let covered = of(Status::Covered).filter(|candidate| candidate.days >= candidate.needed);
    let shown = of(Status::Held).chain(covered).chain(waiting.into_iter().take(SHOWN));
    shown
        .map(|it| Passed { id: it.id, text: it.text.clone(), status: it.status, why: it.why.clone() })
        .collect()
}
