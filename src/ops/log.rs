//! What happened to lessons: the notes that saw them, each step of their records, and the commits.

use std::cmp::Reverse;

use jiff::Timestamp;
use serde::Serialize;

use crate::edge::git::history::{History, RecordCommit};
use crate::error::Result;
use crate::files::Snapshot;
use crate::lesson::{Action, Day, Id, Record, State};
use crate::recurrence::{Candidate, Seen};
use crate::workspace::{Knowledge, Workspace, naming};

#[derive(Debug, Serialize)]
pub struct Log {
    /// The lesson that was asked for.
    pub lesson: Option<Subject>,
    /// Oldest first.
    pub story: Vec<Entry>,
    /// Newest first.
    pub commits: Vec<RecordCommit>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Subject {
    pub id: Id,
    pub title: String,
    /// `None` for a lesson that has no record.
    pub state: Option<State>,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    /// `None` for a note without a date.
    pub day: Option<Day>,
    pub lesson: Id,
    #[serde(flatten)]
    pub event: Happening,
    pub commit: Option<String>,
    /// Orders a day's entries: notes, which have no time, and then by time and by commit.
    #[serde(skip)]
    order: Option<(Timestamp, Reverse<Option<usize>>)>,
}

impl Entry {
    /// Sorts entries, oldest first.
    pub fn moment(&self) -> impl Ord + use<> {
        (self.day, self.order)
    }
}

#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Happening {
    /// A note saw it. `in_force` means that it was a standing rule on that day, and was broken.
    Noted { path: String, line: usize, text: String, certain: bool, in_force: bool },
    /// A line of its record's history.
    Step { action: Action, state: State, by: Option<String>, detail: String, title: String },
    /// A commit that left no such line: a revert, what was reverted, or an edit by hand.
    Commit { subject: String, author: String },
}

pub fn run(workspace: &Workspace, typed: Option<&str>) -> Result<Log> {
    let snapshot = workspace.snapshot()?;
    let (history, mut warnings) = history(workspace);
    warnings.extend(snapshot.warnings().iter().map(ToString::to_string));
    let places = history.by_lesson(|id| snapshot.get(id).map_or(id, |record| record.id));
    let recorded =
        |id: Id| recorded(workspace, &history, id, snapshot.get(id), places.get(&id).map_or(&[], |it| it));
    let (lesson, mut story) = match typed {
        Some(typed) => {
            let candidate = candidate(workspace, &snapshot, typed)?;
            let (id, record) = (candidate.id, snapshot.get(candidate.id));
            let story =
                candidate.sightings.iter().map(|seen| noted(workspace, id, record, seen)).chain(recorded(id));
            let story = story.collect();
            (Some(Subject { id, title: candidate.text, state: record.map(|record| record.state()) }), story)
        }
        None => {
            let gone = places.keys().copied().filter(|id| snapshot.get(*id).is_none());
            let ids = snapshot.records.iter().map(|record| record.id).chain(gone);
            (None, ids.flat_map(recorded).collect::<Vec<_>>())
        }
    };
    story.sort_by_key(Entry::moment);
    let is_its = |place: &usize| {
        lesson.as_ref().is_none_or(|it| places.get(&it.id).is_some_and(|own| own.contains(place)))
    };
    let commits =
        (0..history.commits.len()).filter(is_its).map(|place| history.commits[place].clone()).collect();
    Ok(Log { lesson, story, commits, warnings })
}

/// The commits that changed records, and why any are missing. The records tell the rest without Git.
pub fn history(workspace: &Workspace) -> (History, Vec<String>) {
    match workspace.repo.as_ref().map(|repo| repo.record_history()) {
        Some(Ok(history)) if history.is_cut => {
            (history, vec!["this clone is shallow, so older commits may be missing".to_owned()])
        }
        Some(Ok(history)) => (history, Vec::new()),
        Some(Err(error)) => {
            (History::default(), vec![format!("commits are left out: {}", error.in_one_line())])
        }
        None => (History::default(), vec!["commits are left out: this is not a Git repository".to_owned()]),
    }
}

fn candidate(workspace: &Workspace, snapshot: &Snapshot, typed: &str) -> Result<Candidate> {
    let knowledge = Knowledge::load(workspace, &workspace.disk, snapshot)?;
    naming::candidate(snapshot, &knowledge.survey(&snapshot.records), typed).cloned()
}

fn noted(workspace: &Workspace, lesson: Id, record: Option<&Record>, seen: &Seen) -> Entry {
    let mut steps = record.into_iter().flat_map(|record| record.history());
    let before = steps.rfind(|step| Some(workspace.env.day_of(step.at)) < seen.day);
    let event = Happening::Noted {
        path: seen.path.to_string(),
        line: seen.line,
        text: seen.text.clone(),
        certain: seen.link.is_certain(),
        in_force: before.is_some_and(|step| step.state.is_live()),
    };
    Entry { day: seen.day, lesson, event, commit: None, order: None }
}

/// The steps of a lesson's record, and those of its commits, at `places`, that brought no step.
pub fn recorded(
    workspace: &Workspace,
    history: &History,
    lesson: Id,
    record: Option<&Record>,
    places: &[usize],
) -> Vec<Entry> {
    let entry = |at, place: Option<usize>, event| Entry {
        day: Some(workspace.env.day_of(at)),
        lesson,
        event,
        commit: place.map(|place| history.commits[place].commit.clone()),
        order: Some((at, Reverse(place))),
    };
    let origins = record.map(|record| history.origins(record, places)).unwrap_or_default();
    let steps = record
        .into_iter()
        .flat_map(|record| record.history().iter().map(move |step| (step.clone(), &record.title)));
    let steps = steps.zip(&origins).map(|((step, title), origin)| {
        let event = Happening::Step {
            action: step.action,
            state: step.state,
            by: step.by,
            detail: step.detail.to_string(),
            title: title.clone(),
        };
        entry(step.at, *origin, event)
    });
    let others = places.iter().filter(|place| !origins.contains(&Some(**place))).map(|place| {
        let commit = &history.commits[*place];
        entry(
            commit.at,
            Some(*place),
            Happening::Commit { subject: commit.subject.clone(), author: commit.author.clone() },
        )
    });
    steps.chain(others).collect()
}
