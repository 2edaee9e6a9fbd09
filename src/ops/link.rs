//! Records whether two wordings are one lesson.

use std::time::Duration;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::files::Snapshot;
use crate::lesson::{Id, Review, Verdict};
use crate::matching::Comparison;
use crate::recurrence::Status;
use crate::workspace::deferral::Deferral;
use crate::workspace::naming::Wording;
use crate::workspace::{Applied, Knowledge, Workspace, Writer, naming, verdicts};

/// The verdict is safe in the spool, so another command is not worth a long wait.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Request<'a> {
    /// An id, or the start of one.
    pub a: &'a str,
    pub b: &'a str,
    pub same: bool,
    pub judge: Judge<'a>,
}

/// Who gives a verdict.
#[derive(Clone, Copy)]
pub enum Judge<'a> {
    /// An agent, whatever the environment says.
    Agent,
    /// The person named, or else whoever the shell belongs to.
    Shell { by: Option<&'a str> },
}

#[derive(Debug, Serialize)]
pub struct Linked {
    pub a: Wording,
    pub b: Wording,
    pub same: bool,
    /// The operator who answered.
    pub by: Option<String>,
    /// What their words alone suggest.
    pub comparison: Comparison,
    /// The lesson that each now counts for: one if they are the same.
    pub lessons: Vec<Lesson>,
    /// The changes of records that verdicts called for.
    pub commits: Vec<Applied>,
    /// The subjects of those that were left for `maintain` or `pr`.
    pub postponed: Vec<String>,
    pub deferred: Option<Deferral>,
    pub dry_run: bool,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Lesson {
    pub id: Id,
    pub status: Status,
    pub why: String,
    /// The lesson that it joins once an operator agrees.
    pub merge_into: Option<Id>,
}

/// The verdict is an event, so it is kept even where nothing can be committed. The caller must not
/// hold a `Writer`.
pub fn run(workspace: &Workspace, request: &Request<'_>) -> Result<Linked> {
    let mut snapshot = workspace.snapshot()?;
    let mut knowledge = Knowledge::load(workspace, &workspace.disk, &snapshot)?;
    let name = |typed| naming::wording(&snapshot, &knowledge, typed);
    let (a, b) = (name(request.a)?, name(request.b)?);
    if a.id == b.id {
        return Err(Error::new(format!("both ids name one wording, {}", a.id))
            .hint("`lessons find TEXT` shows the ids of the lessons near it"));
    }
    let overruled = if request.same { None } else { decision_between(&snapshot, &knowledge, a.id, b.id) };
    let by = match (operator(workspace, request.judge), overruled) {
        (Ok(name), _) => Some(name),
        (Err(error), _) if matches!(request.judge, Judge::Shell { by: Some(_) }) => return Err(error),
        (Err(error), Some(what)) => {
            return Err(Error { message: format!("{what}; {}", error.message), ..error });
        }
        (Err(_), None) => None,
    };
    let verdict = Verdict { a: a.id, b: b.id, same: request.same, by: by.clone() };
    let verdict = workspace.record(workspace.env.run(None), verdict)?;
    knowledge.verdicts.push(verdict.clone());

    let matcher = &knowledge.matcher;
    let mut linked = Linked {
        comparison: matcher.compare(&matcher.profile(&a.text), &matcher.profile(&b.text)),
        a,
        b,
        same: request.same,
        by,
        lessons: Vec::new(),
        commits: Vec::new(),
        postponed: Vec::new(),
        deferred: None,
        dry_run: workspace.dry_run,
        warnings: verdicts::overruled(&verdict, &knowledge.verdicts).into_iter().collect(),
    };
    let owed = |snapshot: &Snapshot| verdicts::steps(snapshot, &knowledge, workspace.env.now());
    if !owed(&snapshot).is_empty() {
        if let Err(error) = linked.change_records(workspace, &knowledge, &mut snapshot) {
            let cause = error.in_one_line();
            linked
                .warnings
                .push(format!("`lessons maintain` changes the records once this is mended: {cause}"));
        }
        linked.postponed = owed(&snapshot).iter().map(|step| step.message.subject().to_owned()).collect();
    }
    linked.warnings.extend(verdicts::obstacle(&snapshot, &knowledge, linked.a.id, linked.b.id));
    let survey = knowledge.survey(&snapshot.records);
    let lessons =
        [linked.a.id, linked.b.id].into_iter().filter_map(|id| survey.candidate(id)).map(|it| Lesson {
            id: it.id,
            status: it.status,
            why: it.why.clone(),
            merge_into: snapshot.get(it.id).and_then(|record| record.merge_into()),
        });
    linked.lessons.extend(lessons);
    linked.lessons.dedup_by_key(|lesson| lesson.id);
    Ok(linked)
}

impl Linked {
    /// Commits what verdicts call for, where `maintain` would. Leaves `snapshot` as the records are then.
    fn change_records(
        &mut self,
        workspace: &Workspace,
        knowledge: &Knowledge,
        snapshot: &mut Snapshot,
    ) -> Result<()> {
        self.deferred = Deferral::of(workspace)?;
        if self.deferred.is_some() {
            return Ok(());
        }
        let Some(mut writer) = Writer::open_within(workspace, PATIENCE)? else {
            self.deferred = Some(Deferral::Busy);
            return Ok(());
        };
        writer.snapshot.require_whole()?;
        let made = verdicts::steps(&writer.snapshot, knowledge, workspace.env.now())
            .into_iter()
            .try_for_each(|step| {
                self.commits.push(writer.change(&step.changes, step.message)?);
                Ok(())
            });
        *snapshot = std::mem::take(&mut writer.snapshot);
        made
    }
}

fn operator(workspace: &Workspace, judge: Judge<'_>) -> Result<String> {
    match judge {
        Judge::Shell { by } => Ok(workspace.operator(by)?.name),
        Judge::Agent => Err(Error::new("this is a person's decision")
            .hint("ask the operator to run `lessons link` with --different, or `lessons review`")),
    }
}

/// The decision of a person that telling the two apart would get round, in words.
fn decision_between(snapshot: &Snapshot, knowledge: &Knowledge, a: Id, b: Id) -> Option<String> {
    let decided = |id| snapshot.get(id).filter(|record| record.review() != Review::Pending);
    if let Some(record) = decided(a).filter(|record| record.ids().any(|id| id == b)) {
        return Some(format!("both are wordings of {}, which was {}", record.id, record.review()));
    }
    let survey = knowledge.survey(&snapshot.records);
    [(a, b), (b, a)].into_iter().find_map(|(this, that)| {
        let held = survey.candidate(this).filter(|candidate| candidate.status == Status::Held)?;
        let holder = survey.candidate(that).filter(|candidate| candidate.status == Status::Rejected)?;
        Some(format!("that would release {}, which is held because {} was rejected", held.id, holder.id))
    })
}
