//! A person's answers: approve, reject and retire.

use std::collections::HashSet;

use serde::Serialize;

use super::guard::trial::Past;
use crate::config::routes;
use crate::error::{Error, Result};
use crate::files::{Overlay, Snapshot};
use crate::formats::size::SESSION_FILES;
use crate::lesson::{Action, Amendment, Change, Id, Record, Request, Review, State};
use crate::plan::diff::Diff;
use crate::plan::{Plan, diff};
use crate::workspace::decisions::message;
use crate::workspace::proposals::Drafter;
use crate::workspace::{Applied, Knowledge, Operator, Workspace, Writer, naming, rules};
use crate::{files, packet};

pub enum Answer {
    Approve(Amendment),
    Reject { reason: String },
    Retire { reason: String },
}

/// Which lessons an answer is for.
pub enum Which<'a> {
    Named(&'a [String]),
    AllOpen,
}

#[derive(Debug, Default, Serialize)]
pub struct Decided {
    pub lessons: Vec<Outcome>,
    #[serde(flatten)]
    pub applied: Applied,
    /// The part of the diff that agents will read.
    #[serde(skip)]
    pub rule_diff: Diff,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guarding: Option<Guarding>,
    /// Lessons that are ready and have no record yet, which `approve --all` leaves alone.
    #[serde(skip)]
    pub unqueued: usize,
}

/// What is enforced of a lesson after an edit.
#[derive(Debug, Serialize)]
pub struct Guarding {
    pub does: Vec<String>,
    pub past: Past,
}

/// A lesson after a decision.
#[derive(Debug, Serialize)]
pub struct Outcome {
    pub id: Id,
    pub title: String,
    /// `None` if it already stood so.
    pub action: Option<Action>,
    pub review: Review,
    pub state: State,
    pub target: Option<String>,
    pub pinned: bool,
    /// The rule file in which a person wrote it by hand.
    pub written_in: Option<String>,
}

impl Outcome {
    pub fn of(record: &Record, changed: bool) -> Self {
        let action = record.history().last().filter(|_| changed).map(|step| step.action);
        let (id, review, state, pinned) = (record.id, record.review(), record.state(), record.pinned);
        Self {
            id,
            title: record.title.clone(),
            action,
            review,
            state,
            target: record.target.clone(),
            pinned,
            written_in: record.written_in.clone(),
        }
    }
}

/// The amendment that `--text` and `--to` ask for.
pub fn amendment(workspace: &Workspace, text: Option<&str>, to: Option<&str>) -> Result<Amendment> {
    let config = &workspace.config;
    let target = |to: &str| match routes::rule_path(&workspace.disk.relative(to)) {
        _ if to.eq_ignore_ascii_case("packet") => Ok(None),
        _ if workspace.is_personal => {
            Err(Error::new("a personal lesson goes into no rule file").hint("leave --to out"))
        }
        Ok(path)
            if path == config.queue || config.notes.is_note(&path) && !config.routes.is_playbook(&path) =>
        {
            Err(Error::new(format!("{path} cannot be a rule file: it is the queue or a note")))
        }
        Ok(path) => require_no_twin(workspace, &path).map(|()| Some(path)),
        Err(cause) => Err(Error::new(cause).hint("--to takes a Markdown file in the workspace, or `packet`")),
    };
    Ok(Amendment { text: text.map(naming::title).transpose()?, target: to.map(target).transpose()? })
}

/// `soul.md` beside `SOUL.md` is a slip, and two such files cannot be checked out on every system.
fn require_no_twin(workspace: &Workspace, path: &str) -> Result<()> {
    let routes = &workspace.config.routes;
    let usual =
        [&routes.rule.file, &routes.pattern.file].map(String::as_str).into_iter().chain(SESSION_FILES);
    let exists = |path: &str| workspace.disk.root.join(path).exists();
    match usual.into_iter().find(|file| *file != path && file.eq_ignore_ascii_case(path) && exists(file)) {
        Some(file) => Err(Error::new(format!("{path} differs from {file} only in letter case"))
            .hint(format!("name {file}"))),
        None => Ok(()),
    }
}

pub fn run(workspace: &Workspace, which: Which<'_>, answer: &Answer, by: Option<&str>) -> Result<Decided> {
    let operator = workspace.operator(by)?;
    let mut writer = Writer::open(workspace)?;
    let (changes, lessons, unqueued) = decide(&writer, which, answer, &operator)?;
    let place_is_named = matches!(answer, Answer::Approve(Amendment { target: Some(_), .. }));
    Ok(Decided { unqueued, ..commit(&mut writer, &changes, lessons, place_is_named, &operator)? })
}

/// The changes that an answer calls for, each lesson as it will be, and how many ready ones it leaves.
fn decide(
    writer: &Writer<'_>,
    which: Which<'_>,
    answer: &Answer,
    operator: &Operator,
) -> Result<(Vec<Change>, Vec<Outcome>, usize)> {
    let (workspace, stored) = (writer.workspace, &writer.snapshot);
    let knowledge = Knowledge::load(workspace, writer.files(), stored)?;
    let survey = knowledge.survey(&stored.records);
    // A rule that was written by hand has a record from the moment that it needs one.
    let (mut stored, mut unqueued) = (stored.clone(), 0);
    let mut name = |typed: &String| {
        let candidate = naming::candidate(&writer.snapshot, &survey, typed);
        let is_in_notes = candidate
            .as_ref()
            .is_ok_and(|it| writer.snapshot.get(it.id).is_none_or(|record| record.written_in.is_none()));
        if !is_in_notes || matches!(answer, Answer::Retire { .. }) {
            match naming::lesson(workspace, &writer.snapshot, typed) {
                Ok(record) => {
                    stored.apply(&[Change::create(record.clone())]);
                    return Ok(record.id);
                }
                Err(error)
                    if candidate.is_err()
                        && knowledge.rules.written().any(|line| line.passage.id.answers_to(typed)) =>
                {
                    return Err(error);
                }
                Err(_) => {}
            }
        }
        candidate.map(|candidate| candidate.id)
    };
    let ids = distinct(match which {
        Which::Named(typed) => typed.iter().map(&mut name).collect::<Result<_>>()?,
        Which::AllOpen => {
            unqueued = survey.to_propose(workspace.config.reflect.open_proposals).0.len();
            let mut open: Vec<_> =
                stored.records.iter().filter(|record| record.request().is_some()).collect();
            open.sort_by_key(|record| {
                (record.created(), record.evidence.first().map(|first| (first.day, first.line)))
            });
            open.into_iter().map(|record| record.id).collect()
        }
    });
    if matches!(answer, Answer::Approve(Amendment { text: Some(_), .. })) && ids.len() > 1 {
        return Err(Error::usage("--text rewords one lesson, and more than one is named"));
    }
    // Each answer sees those before it, since a merge changes two records.
    let (mut now, mut touched, mut outcomes) = (stored.clone(), Vec::new(), Vec::new());
    let drafter = Drafter::new(workspace, writer.files(), &knowledge);
    for id in ids {
        let record = match (now.get(id), survey.candidate(id)) {
            (Some(record), Some(candidate))
                if record.review() == Review::Pending && stored.get(id) == Some(record) =>
            {
                crate::recurrence::refresh(record, candidate)
            }
            (Some(record), _) => record.clone(),
            (None, Some(candidate)) => {
                stored.require_whole()?;
                // One that is ready was proposed by its days, and not by whoever answers.
                let is_early = candidate.status != crate::recurrence::Status::Ready;
                drafter.draft(candidate, is_early.then_some(&operator.name))
            }
            (None, None) => continue,
        };
        let update = |after| Change::update(&record, after);
        let changes: Vec<Change> = match answer {
            Answer::Approve(amendment) => {
                require_amendable(&now, &record, amendment)?;
                record.approve(
                    record.merge_into().and_then(|into| now.get(into)),
                    amendment,
                    operator.signature(),
                )
            }
            Answer::Reject { reason } => {
                record.reject(reason, operator.signature()).map(update).into_iter().collect()
            }
            Answer::Retire { reason } => {
                record.retire(reason, operator.signature()).map(update).into_iter().collect()
            }
        };
        outcomes.push(Outcome::of(
            changes.last().and_then(Change::record).unwrap_or(&record),
            !changes.is_empty(),
        ));
        touched.extend(changes.iter().filter_map(Change::record).map(|record| record.id));
        now.apply(&changes);
    }
    let own = |snapshot: &Snapshot, id| snapshot.get(id).filter(|record| record.id == id).cloned();
    let changes =
        distinct(touched).into_iter().map(|id| Change { before: own(&stored, id), after: own(&now, id) });
    Ok((changes.collect(), outcomes, unqueued))
}

fn distinct(mut ids: Vec<Id>) -> Vec<Id> {
    let mut seen = HashSet::new();
    ids.retain(|id| seen.insert(*id));
    ids
}

fn require_amendable(snapshot: &Snapshot, record: &Record, amendment: &Amendment) -> Result<()> {
    if record.request() == Some(Request::Retire) && (amendment.text.is_some() || amendment.target.is_some()) {
        let id = record.id;
        return Err(Error::new(format!(
            "the open request is to retire {id}, so --text and --to have nothing to change"
        ))
        .hint(format!("to keep it, run `lessons reject {id} --reason …`, and then `lessons edit {id}`")));
    }
    amendment.text.iter().try_for_each(|text| naming::require_unused(snapshot, record, text))
}

/// Commits an operator's changes. Unless they named the place themselves, a rule file may not grow
/// past what an agent loads.
pub fn commit(
    writer: &mut Writer<'_>,
    changes: &[Change],
    mut lessons: Vec<Outcome>,
    place_is_named: bool,
    operator: &Operator,
) -> Result<Decided> {
    if changes.is_empty() {
        return Ok(Decided { lessons, applied: writer.nothing(), ..Decided::default() });
    }
    let (workspace, changes) = (writer.workspace, &mut changes.to_vec()[..]);
    let remarks =
        rules::settle(&rules::load(workspace, writer.files(), &writer.snapshot), changes, place_is_named);
    writer.warnings.extend(remarks);
    for after in changes.iter().filter_map(|change| change.after.as_ref()) {
        lessons
            .iter_mut()
            .filter(|lesson| lesson.id == after.id)
            .for_each(|lesson| *lesson = Outcome::of(after, true));
    }
    let after = changes.iter().filter_map(|change| change.after.as_ref());
    writer.warnings.extend(after.filter_map(|record| packet::oversized(record, &workspace.config.packet)));
    let mut rules = Plan::default();
    rules.rule_lines(changes, &workspace.config.routes);
    let rule_changes = files::preview(writer.files(), &rules)?;
    let (mut files, mut records) = (Overlay::new(writer.files()), writer.snapshot.clone());
    files.apply(&rule_changes);
    records.apply(changes);
    let before = workspace.gauges(writer.files(), &records);
    for gauge in workspace.gauges(&files, &records).into_iter().filter(|gauge| gauge.is_over()) {
        let was = before.iter().find(|was| was.measures_the_same(&gauge));
        if was.is_some_and(|was| was.used >= gauge.used) {
            continue;
        }
        if !(place_is_named || workspace.dry_run || was.is_some_and(|was| was.is_over())) {
            let file = changes.iter().find_map(|change| change.after.as_ref()?.rule_file()).unwrap_or("FILE");
            return Err(Error::new(format!("this would pass what an agent loads, and rules would be cut off. {gauge}"))
                .hint("add `--to packet`: the lesson then reaches the tasks that it fits, and takes no room in a file")
                .hint(format!("or retire a rule first; or add `--to {file}` to write it there all the same")));
        }
        writer.warnings.push(format!(
            "{gauge}, so part of it is cut off, perhaps with this rule; `--to packet` takes no room in a file"
        ));
    }
    let applied = writer.change(changes, operator.sign(message(changes)))?;
    Ok(Decided {
        lessons,
        applied,
        rule_diff: diff::render(&rule_changes, workspace.prefix()),
        ..Decided::default()
    })
}
