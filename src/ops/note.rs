//! Adds a lesson to today's note, and finds the lessons that it may repeat.

use std::collections::BTreeSet;

use serde::Serialize;

use super::find::NEAREST;
use crate::edge::store::note_file::NoteFile;
use crate::edge::store::{self, Disk};
use crate::error::{Error, Result};
use crate::files::Source;
use crate::lesson::marks::{self, Marked};
use crate::lesson::{Day, Id, Review, Severity, Sighting, Tag, Warning};
use crate::notes::{self, Settings};
use crate::recurrence;
use crate::recurrence::Neighbour;
use crate::text::wording;
use crate::workspace::{Knowledge, Workspace, naming};

pub struct Request<'a> {
    pub text: &'a str,
    pub tag: Tag,
    pub high: bool,
    /// An id, or the start of one.
    pub same_as: Option<&'a str>,
    pub run: Option<&'a str>,
}

#[derive(Debug, Serialize)]
pub struct Noted {
    pub id: Id,
    pub text: String,
    pub tag: Tag,
    pub severity: Option<Severity>,
    pub same_as: Option<String>,
    pub path: String,
    pub line: usize,
    /// False when a note of today already said it.
    pub added: bool,
    pub dry_run: bool,
    /// The other days on which it was noted in the same words.
    pub other_days: BTreeSet<Day>,
    /// The record that it certainly repeats.
    pub record: Option<Repeated>,
    /// The nearest other lessons, best first.
    pub matches: Vec<Neighbour>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct Repeated {
    pub id: Id,
    pub review: Review,
    /// Why it was rejected or retired.
    pub reason: Option<String>,
}

/// Never commits, and takes no lock but that of the note.
pub fn run(workspace: &Workspace, request: &Request<'_>) -> Result<Noted> {
    let mut lesson = typed_lesson(request)?;
    let mut warnings = Vec::new();
    let snapshot = workspace.snapshot();
    let known =
        snapshot.and_then(|snapshot| Ok((Knowledge::load(workspace, &workspace.disk, &snapshot)?, snapshot)));
    let known = match (known, request.same_as) {
        (Ok(known), _) => Some(known),
        (Err(error), Some(_)) => return Err(error),
        // The lesson matters more than its neighbours, so a damaged store does not stop it.
        (Err(error), None) => {
            warnings.push(Warning::new(
                ".lessons",
                None,
                format!("no similar lessons were looked for: {error}"),
            ));
            None
        }
    };
    if let Some(((knowledge, snapshot), typed)) = known.as_ref().zip(request.same_as) {
        // A wording that is only likely to belong to a lesson is cited itself, since the citation
        // would otherwise confirm a link that nobody has looked at.
        let id = naming::wording(snapshot, knowledge, typed)?.id;
        lesson.cites = Some(snapshot.get(id).map_or(id, |record| record.id).to_string());
    }
    let earlier = known.as_ref().map_or(&[][..], |(knowledge, _)| &knowledge.notes.sightings);
    let (sighting, added) = write(workspace, &lesson, request.run, earlier)?;
    let record = known.as_ref().and_then(|(_, snapshot)| {
        let cited = || snapshot.get(sighting.cites.as_deref()?.parse().ok()?);
        let record = snapshot.get(sighting.id).or_else(cited)?;
        Some(Repeated { id: record.id, review: record.review(), reason: record.reason().map(str::to_owned) })
    });
    let matches = match &known {
        Some((knowledge, snapshot)) if sighting.cites.is_none() && record.is_none() => {
            recurrence::shortlist(knowledge.inputs(&snapshot.records), &sighting.text, NEAREST)
        }
        _ => Vec::new(),
    };
    let same_words = earlier.iter().filter(|seen| seen.id == sighting.id && seen.day != sighting.day);
    Ok(Noted {
        other_days: same_words.filter_map(|seen| seen.day).collect(),
        id: sighting.id,
        text: sighting.text,
        tag: sighting.tag,
        severity: sighting.severity,
        same_as: sighting.cites,
        path: sighting.path.to_string(),
        line: sighting.line,
        added,
        dry_run: workspace.dry_run,
        record,
        matches,
        warnings,
    })
}

/// The text without marks. A severity or citation in it stands unless a flag gives one.
fn typed_lesson(request: &Request<'_>) -> Result<Marked> {
    let lesson = marks::split(&wording::clean(request.text));
    Ok(Marked {
        text: naming::title(&lesson.text)?,
        tag: Some(request.tag),
        severity: lesson.severity.max(request.high.then_some(Severity::High)),
        cites: lesson.cites,
    })
}

/// Gives the lesson as it stands in a note of today, and whether this call put it there.
fn write(
    workspace: &Workspace,
    lesson: &Marked,
    run: Option<&str>,
    earlier: &[Sighting],
) -> Result<(Sighting, bool)> {
    let (settings, today) = (&workspace.config.notes, workspace.env.today());
    let line = notes::tagged_line(lesson);
    let run = workspace.env.run(run).filter(|_| settings.per_run);
    let is_per_run = run.is_some();
    let name = run.map_or_else(|| today.to_string(), |run| format!("{today}-{}", slug(&run)));
    let usual = settings.note_path(&name);
    let wanted = alone(&usual, &line, settings)?;
    // Another run's note does not stand in for this one's: debt counts runs.
    if let Some(seen) = earlier.iter().find(|seen| !is_per_run && says_all(seen, &wanted)) {
        return Ok((seen.clone(), false));
    }
    // The usual note may be one in which nothing more is read: a saved chat, or past a limit.
    for path in [usual.clone(), settings.note_path(&format!("{name}-lessons"))] {
        let disk = Disk { root: store::notes::home(&workspace.disk.root, workspace.repo.as_ref(), &path) };
        let real = disk.resolve(&path)?;
        if real.rsplit('/').next() != path.rsplit('/').next() && !real.contains(&today.to_string()) {
            return Err(Error::new(format!("{path} is a symlink to {real}, which is not today's note"))
                .hint("remove the link"));
        }
        let failed = |cause| Error::io("write", &path, cause);
        let Some(mut file) = NoteFile::open(&disk.root.join(real), workspace.dry_run).map_err(failed)? else {
            continue;
        };
        let text = file.text();
        let addition = notes::append(&text, &line, today);
        let lines_before = text.lines().count();
        let found = notes::read(&path, &(text + &addition), settings).sightings;
        let Some(seen) = found.into_iter().find(|seen| says_all(seen, &wanted)) else { continue };
        let is_new = seen.line > lines_before;
        if is_new && !file.append(&addition).map_err(failed)? {
            continue;
        }
        return Ok((seen, is_new));
    }
    Err(Error::new(format!("a lesson added to {usual} would not be read"))
        .hint("`lessons scan --verbose` says why"))
}

/// What `line` reads as in an empty note. Ids and wordings come from here, so they are those of `scan`.
fn alone(path: &str, line: &str, settings: &Settings) -> Result<Sighting> {
    let mut reading = notes::read(path, line, settings);
    match (reading.sightings.pop(), reading.passed_over.pop()) {
        (Some(sighting), _) => Ok(sighting),
        (None, Some(passed)) if passed.line.is_none() => {
            Err(Error::new(format!("{path} would not be read: it {}", passed.reason))
                .hint("change the notes section of .lessons/config.yaml"))
        }
        (None, passed) => {
            let why = passed.map_or_else(String::new, |passed| format!(" ({})", passed.reason));
            Err(Error::new(format!("this text would not be read as a lesson{why}"))
                .hint("say in a sentence what to do next time"))
        }
    }
}

/// Whether `seen` makes it needless to write `wanted`.
fn says_all(seen: &Sighting, wanted: &Sighting) -> bool {
    (seen.id, seen.day) == (wanted.id, wanted.day)
        && seen.tag >= wanted.tag
        && seen.severity >= wanted.severity
        && (wanted.cites.is_none() || seen.cites == wanted.cites)
}

/// A run's name as part of a file name on any system. A hash keeps apart names that had to change.
fn slug(run: &str) -> String {
    let is_safe = |c: &char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '_');
    let safe: String = run.to_ascii_lowercase().chars().filter(is_safe).take(40).collect();
    if safe == run {
        safe
    } else {
        format!("{safe}-{}", Id::of_key(run).digits()).trim_start_matches('-').to_owned()
    }
}
