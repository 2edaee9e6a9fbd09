//! From what a person typed to the lesson that they mean, and to text that can be stored.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Knowledge, Workspace, rules};
use crate::error::{Error, Result};
use crate::files::Snapshot;
use crate::formats::record_file;
use crate::lesson::{Id, MAX_LESSON_CHARS, Record, marks};
use crate::recurrence::{Candidate, Survey};
use crate::rules::Written;
use crate::text::wording;

const NEEDS_RECORD: &str = "`lessons list` shows the records, and `lessons find TEXT` the rules written by hand; a \
                            lesson that is only in notes needs `lessons propose ID` or `lessons approve ID` first";

/// One id that names a lesson: its own, an alias, or that of one of its wordings.
struct Name<'a> {
    id: Id,
    lesson: Id,
    text: &'a str,
}

/// The record that an id, an alias or the unique start of one names.
pub fn record<'a>(snapshot: &'a Snapshot, typed: &str) -> Result<&'a Record> {
    let id = choose(snapshot, record_names(snapshot).collect(), typed, NEEDS_RECORD)?;
    snapshot.get(id).ok_or_else(|| Error::new(format!("{id} has no record")))
}

/// The same, or the record of a rule that a person wrote by hand. That may be one that no file holds
/// yet, or be ahead of its file where the line has changed.
pub fn lesson(workspace: &Workspace, snapshot: &Snapshot, typed: &str) -> Result<Record> {
    let stored = record(snapshot, typed);
    if let Some(stored) = stored.as_ref().ok().filter(|record| record.written_in.is_none()) {
        return Ok((*stored).clone());
    }
    let rules = rules::load(workspace, &workspace.disk, snapshot);
    let lesson_of = |line: &Written| snapshot.get(line.id()).map_or(line.id(), |record| record.id);
    let fitting = rules.written().filter(|line| line.passage.id.answers_to(typed));
    let written =
        fitting.map(|line| Name { id: line.passage.id, lesson: lesson_of(line), text: &line.passage.text });
    let id = choose(snapshot, record_names(snapshot).chain(written).collect(), typed, NEEDS_RECORD)
        .map_err(|error| only_in_notes(workspace, snapshot, typed).unwrap_or(error))?;
    let line = rules.written().filter(|line| line.id() == id).min_by_key(|line| !line.is_committed);
    match (line, snapshot.get(id)) {
        (Some(line), _) => rules::record_of(workspace, snapshot, &rules, line),
        (None, Some(record)) => Ok(record.clone()),
        (None, None) => stored.cloned(),
    }
}

/// The refusal for an id that `scan` prints, and that has no record yet.
fn only_in_notes(workspace: &Workspace, snapshot: &Snapshot, typed: &str) -> Option<Error> {
    let knowledge = Knowledge::load(workspace, &workspace.disk, snapshot).ok()?;
    let id = candidate(snapshot, &knowledge.survey(&snapshot.records), typed).ok()?.id;
    let error = Error::new(format!("{id} is only in notes so far, and is no rule yet"));
    snapshot
        .get(id)
        .is_none()
        .then(|| error.hint(format!("`lessons approve {id}` makes it one; then try again")))
}

/// The same as `record`, among all lessons, with or without a record.
pub fn candidate<'a>(snapshot: &Snapshot, survey: &'a Survey<'_>, typed: &str) -> Result<&'a Candidate> {
    let noted = survey.candidates.iter().flat_map(|candidate| {
        let ids = candidate.ids.iter().copied().chain(candidate.sightings.iter().map(|seen| seen.id));
        ids.map(|id| Name { id, lesson: candidate.id, text: &candidate.text })
    });
    let names = record_names(snapshot).chain(noted).collect();
    let id = choose(snapshot, names, typed, "`lessons scan` and `lessons list` show the ids")?;
    survey.candidate(id).ok_or_else(|| Error::new(format!("{id} is in no note and has no record")))
}

/// One way of saying a lesson.
#[derive(Debug, Serialize)]
pub struct Wording {
    pub id: Id,
    pub text: String,
}

/// The very wording that `typed` names, whichever lesson it counts for: in a note, a record or a
/// rule file. An alias whose words are quoted nowhere has those of its record.
pub fn wording(snapshot: &Snapshot, knowledge: &Knowledge, typed: &str) -> Result<Wording> {
    let titles = snapshot.records.iter().map(|record| (record.id, &record.title));
    let noted = knowledge.wordings();
    let quoted = snapshot.records.iter().flat_map(|record| &record.evidence).map(|evidence| &evidence.text);
    let written =
        quoted.chain(knowledge.standing.iter().map(|item| &item.text)).map(|text| (Id::of(text), text));
    let aliases =
        snapshot.records.iter().flat_map(|record| record.aliases.iter().map(|id| (*id, &record.title)));
    let all = titles.chain(noted).chain(written).chain(aliases);
    let found = match typed.parse().ok().and_then(|whole: Id| all.clone().find(|(id, _)| *id == whole)) {
        Some(found) => Some(found),
        None => {
            let names = all.clone().map(|(id, text)| Name { id, lesson: id, text }).collect();
            let chosen =
                choose(snapshot, names, typed, "`lessons find TEXT` and `lessons scan` show the ids")?;
            all.clone().find(|(id, _)| *id == chosen)
        }
    };
    found
        .map(|(id, text)| Wording { id, text: text.clone() })
        .ok_or_else(|| Error::new("no lesson has this id"))
}

fn record_names(snapshot: &Snapshot) -> impl Iterator<Item = Name<'_>> {
    snapshot
        .records
        .iter()
        .flat_map(|record| record.ids().map(|id| Name { id, lesson: record.id, text: &record.title }))
}

fn choose(snapshot: &Snapshot, names: Vec<Name<'_>>, typed: &str, where_to_look: &str) -> Result<Id> {
    let digits = Id::typed_digits(typed);
    let file = format!("{}/L-{digits}", record_file::DIR);
    if let Some(damage) =
        snapshot.damaged.iter().find(|damage| !digits.is_empty() && damage.path.starts_with(&file))
    {
        return Err(damage.flaw.in_file(&damage.path));
    }
    let shown = |name: &Name<'_>| format!("{}  {}", name.lesson, wording::shorten(name.text, 60));
    let fitting = names.iter().filter(|name| !digits.is_empty() && name.id.digits().starts_with(&digits));
    let lessons: BTreeMap<Id, &Name<'_>> = fitting.map(|name| (name.lesson, name)).collect();
    let typed = wording::shorten(&wording::clean(typed), 40);
    // A lesson's own id wins over another's claim to it as an alias.
    let own = lessons.keys().find(|id| id.digits() == digits);
    match (own.or(lessons.keys().next()), lessons.len()) {
        (Some(id), count) if count == 1 || own.is_some() => Ok(*id),
        (Some(_), count) => {
            let error =
                Error::new(format!("`{typed}` is the start of {count} lessons' ids; type more of it"));
            Err(lessons.values().take(5).fold(error, |error, name| error.hint(shown(name))))
        }
        (None, _) => {
            let distance = |name: &Name<'_>| strsim::damerau_levenshtein(&digits, name.id.digits());
            let is_near = |name: &&Name<'_>| (4..=10).contains(&digits.len()) && distance(name) <= 2;
            let nearest = names.iter().filter(is_near).min_by_key(|name| distance(name));
            let hint = nearest
                .map_or_else(|| where_to_look.to_owned(), |name| format!("did you mean {}", shown(name)));
            Err(Error::new(format!("no lesson has the id `{typed}`")).hint(hint))
        }
    }
}

/// Typed text as a lesson's title: one clean line, without a tag in front.
pub fn title(typed: &str) -> Result<String> {
    sentence(&marks::split(&wording::clean(typed)).text, "the lesson")
}

/// Typed text as one clean line. `what` names it in an error, as in "the reason".
pub fn sentence(typed: &str, what: &str) -> Result<String> {
    let text = wording::clean(typed);
    match text.chars().count() {
        0 => Err(Error::usage(format!("{what} is empty"))),
        length if length > MAX_LESSON_CHARS => {
            Err(Error::new(format!("{what} has {length} characters, and the limit is 2,000"))
                .hint("say it in a sentence or two"))
        }
        _ => Ok(text),
    }
}

/// Refuses to give `record` a wording that is already another's.
pub fn require_unused(snapshot: &Snapshot, record: &Record, text: &str) -> Result<()> {
    match snapshot.get(Id::of(text)).filter(|other| other.id != record.id) {
        Some(other) => Err(Error::new(format!("{} already has this wording", other.id))
            .hint(format!("if the two are one lesson, run `lessons link {} {}`", record.id, other.id))),
        None => Ok(()),
    }
}
