//! Closes a defect with the one thing that keeps it from coming back.

use serde::Serialize;

use crate::edge::forge::Address;
use crate::edge::ledger;
use crate::error::{Error, Result};
use crate::files::Snapshot;
use crate::lesson::{Change, Event, Id, Record};
use crate::lifecycle::{self, Closure, Prevention, issue};
use crate::recurrence::{Neighbour, Status};
use crate::workspace::deferral::Deferral;
use crate::workspace::{Applied, Knowledge, Workspace, Writer, naming, proposals};

/// A prevention path, as it was typed.
pub enum Way<'a> {
    Lesson(&'a str),
    New(&'a str),
    OneOff { reason: &'a str, only: &'a str },
}

#[derive(Debug, Serialize)]
pub struct Closed {
    #[serde(flatten)]
    pub closure: Closure,
    /// It had been closed in the same way, and nothing was added.
    pub already_closed: bool,
    /// What a new lesson may repeat or contradict.
    pub suspected: Vec<Neighbour>,
    /// Why a new lesson is not in the queue yet.
    pub deferred: Option<Deferral>,
    #[serde(flatten)]
    pub applied: Applied,
}

pub fn run(workspace: &Workspace, typed: &str, way: &Way<'_>, run: Option<&str>) -> Result<Closed> {
    let issue = shortest(workspace, issue::name(typed).map_err(Error::usage)?);
    // The lock keeps two commands from closing one issue. A sandbox that cannot take it may still close.
    let writer = Writer::open(workspace);
    let snapshot = writer.as_ref().map_or_else(|_| workspace.snapshot(), |it| Ok(it.snapshot.clone()))?;
    let closures = workspace.events::<Closure>()?;
    let lessons = with_promised(workspace, snapshot.clone(), &closures.events);
    let prevention = match *way {
        Way::Lesson(id) => Prevention::Lesson { lesson: naming::record(&lessons, id)?.id },
        Way::New(text) => naming::title(text).map(|text| Prevention::New { lesson: Id::of(&text), text })?,
        Way::OneOff { reason, only } => Prevention::OneOff {
            reason: naming::sentence(reason, "the reason")?,
            only: naming::sentence(only, "--only")?,
        },
    };
    let mut closed = Closed {
        closure: Closure { issue, prevention },
        already_closed: false,
        suspected: Vec::new(),
        deferred: None,
        applied: Applied { dry_run: workspace.dry_run, ..Applied::default() },
    };
    let mut warnings: Vec<_> = closures.warnings.iter().map(ToString::to_string).collect();

    let earlier = find(&closures.events, &closed.closure.issue);
    if let Some(earlier) = earlier {
        require_same(&earlier.what, &closed.closure.prevention, &lessons)?;
        (closed.closure, closed.already_closed) = (earlier.what.clone(), true);
    }
    let fresh = || ledger::event(workspace.env.now(), workspace.env.run(run), closed.closure.clone());
    let event = earlier.cloned().unwrap_or_else(fresh);
    let proposal = closed.proposal(workspace, &event, &lessons)?;
    // The event comes first and holds the words, so a kill or a failing hook loses nothing.
    if !closed.already_closed && !workspace.dry_run {
        workspace.spool().append(&[event])?;
    }
    if let Some(record) = proposal.filter(|record| snapshot.get(record.id).is_none()) {
        let queued = closed.queue(workspace, record, writer);
        closed.deferred = queued.unwrap_or_else(|error| Some(Deferral::Unwritable(error.message)));
    }
    if let Prevention::Lesson { lesson } = closed.closure.prevention
        && let Some(record) = lessons.get(lesson).filter(|record| !record.is_live())
    {
        let (review, state) = (record.review(), record.state());
        warnings.push(format!("{lesson} is {review} and {state}, so no agent is given it"));
    }
    closed.applied.warnings.extend(warnings);
    Ok(closed)
}

impl Closed {
    /// The closure's lesson, if it brings a new one.
    fn proposal(
        &mut self,
        workspace: &Workspace,
        event: &Event<Closure>,
        lessons: &Snapshot,
    ) -> Result<Option<Record>> {
        let (env, rule_file) = (&workspace.env, &workspace.config.routes.rule.file);
        let proposal = |remark: &str| {
            lifecycle::proposal_from(event, env.day_of(event.at), rule_file, env.now(), remark)
        };
        let record = match proposal("") {
            Some(record) if !self.already_closed => record,
            known => return Ok(known),
        };
        lessons.require_whole()?;
        let knowledge = Knowledge::load(workspace, &workspace.disk, lessons)?;
        let survey = knowledge.survey(&lessons.records);
        let noted = survey.candidate(record.id).filter(|candidate| candidate.ids.contains(&record.id));
        if let Some(known) = lessons.get(noted.map_or(record.id, |candidate| candidate.id)) {
            let (id, issue) = (known.id, &self.closure.issue);
            return Err(Error::new(format!(
                "this lesson exists as {id} ({}, {})",
                known.review(),
                known.state()
            ))
            .hint(format!(
                "close the defect as an occurrence of it: lessons close '{issue}' --lesson {id}"
            )));
        }
        self.suspected = survey.neighbours(&record.title, None, 12);
        // The same words in a note are this lesson's own evidence.
        self.suspected.retain(|near| {
            let is_own = noted.is_some_and(|own| own.id == near.id) && near.status != Status::Covered;
            !is_own && (near.comparison.is_repeat() || !near.comparison.warnings.is_empty())
        });
        self.suspected.truncate(3);
        let flags = self.suspected.iter().filter_map(|near| {
            Some(format!("; suspected duplicate of {} ({})", near.id, near.comparison.relation?))
        });
        Ok(proposal(&flags.collect::<String>()))
    }

    /// Commits the proposal, or tells why that must wait.
    fn queue(
        &mut self,
        workspace: &Workspace,
        record: Record,
        writer: Result<Writer<'_>>,
    ) -> Result<Option<Deferral>> {
        let (mut writer, deferred) = (writer?, Deferral::of(workspace)?);
        if deferred.is_none() {
            let message = proposals::message(std::slice::from_ref(&record));
            self.applied = writer.change(&[Change::create(record)], message)?;
        }
        Ok(deferred)
    }
}

/// The records, and those that closures have asked for where nothing could be committed.
pub(super) fn with_promised(
    workspace: &Workspace,
    mut snapshot: Snapshot,
    closures: &[Event<Closure>],
) -> Snapshot {
    let (env, rule_file) = (&workspace.env, &workspace.config.routes.rule.file);
    for closure in lifecycle::first_closures(closures) {
        let record = lifecycle::proposal_from(closure, env.day_of(closure.at), rule_file, env.now(), "");
        if let Some(record) = record.filter(|record| snapshot.get(record.id).is_none()) {
            snapshot.apply(&[Change::create(record)]);
        }
    }
    snapshot
}

/// `owner/name#12` is `#12` where that repository is our own remote.
fn shortest(workspace: &Workspace, name: String) -> String {
    let own = || {
        let (project, number) = name.split_once('#').filter(|(project, _)| !project.is_empty())?;
        let urls = workspace.repo.as_ref()?.remote(None).ok()?.urls().ok()?;
        let mut addresses = urls.iter().filter_map(|url| Address::parse(url));
        addresses.any(|it| it.repository.eq_ignore_ascii_case(project)).then(|| format!("#{number}"))
    };
    own().unwrap_or(name)
}

fn find<'a>(closures: &'a [Event<Closure>], name: &str) -> Option<&'a Event<Closure>> {
    closures.iter().find(|event| issue::key(&event.what.issue) == issue::key(name))
}

fn require_same(earlier: &Closure, now: &Prevention, lessons: &Snapshot) -> Result<()> {
    // The lesson may have been merged into another since.
    let record = |id: &Id| lessons.get(*id).map_or(*id, |record| record.id);
    let is_same = match (&earlier.prevention, now) {
        (Prevention::Lesson { lesson: a }, Prevention::Lesson { lesson: b })
        | (Prevention::New { lesson: a, .. }, Prevention::New { lesson: b, .. }) => record(a) == record(b),
        (a, b) => a == b,
    };
    if is_same {
        return Ok(());
    }
    Err(Error::new(format!("{} is already closed, as {}", earlier.issue, earlier.prevention))
        .hint("a defect has one prevention path; if it has come back, close it under a new name"))
}

#[derive(Debug, Serialize)]
pub struct Checked {
    /// The closures of the issues that the message closes.
    pub closures: Vec<Closure>,
}

/// Refuses a commit message that closes an issue which has no prevention path.
pub fn check_message(workspace: &Workspace, message: &str) -> Result<Checked> {
    let issues: Vec<_> =
        issue::closed_by(message).into_iter().map(|name| shortest(workspace, name)).collect();
    let known = if issues.is_empty() { Vec::new() } else { workspace.events::<Closure>()?.events };
    let open: Vec<_> = issues.iter().filter(|name| find(&known, name).is_none()).cloned().collect();
    let Some(first) = open.first() else {
        return Ok(Checked {
            closures: issues.iter().filter_map(|name| Some(find(&known, name)?.what.clone())).collect(),
        });
    };
    // A shell takes `#12` for a comment.
    let close = format!("lessons close {}", first.trim_start_matches('#'));
    Err(Error::new(format!(
        "this message closes {}, and nothing says what prevents a repeat",
        open.join(", ")
    ))
    .hint(format!("a lesson should have prevented it: {close} --lesson ID"))
    .hint(format!("it teaches a new lesson: {close} --new \"TEXT\""))
    .hint(format!("it cannot recur: {close} --one-off \"REASON\" --only \"WHERE\"")))
}
