//! Has a reader find lessons in notes and sessions: the agent that is running, or a program that we start.

mod backlog;
mod permission;
mod run;

use serde::Serialize;

use self::backlog::Backlog;
pub use self::backlog::{Estimate, Scope};
pub use self::permission::require_allowed;
pub use self::run::{Progress, Ran, Reader, SetAside, run};
use crate::error::{Error, Result};
use crate::lesson::{Id, Warning};
use crate::reflect::answer::{self, Refusal};
use crate::reflect::sheet::Kind;
use crate::reflect::{Handout, Marks, Privacy, Sheet, Size};
use crate::text::wording;
use crate::workspace::Workspace;

#[derive(Debug, Serialize)]
pub struct Next {
    /// `None` when nothing is left.
    pub sheet: Option<ShownSheet>,
    /// What is left, this sheet included.
    #[serde(flatten)]
    pub left: Estimate,
    pub set_aside: Vec<SetAside>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct ShownSheet {
    pub id: String,
    pub kind: Kind,
    /// All that a reader needs.
    pub text: String,
    pub known: Vec<ShownLesson>,
    pub lines: Vec<ShownLine>,
}

#[derive(Debug, Serialize)]
pub struct ShownLesson {
    pub id: Id,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct ShownLine {
    pub at: String,
    pub text: String,
}

impl From<Sheet> for ShownSheet {
    fn from(Sheet { id, kind, text, known, lines }: Sheet) -> Self {
        let known = known.into_iter().map(|known| ShownLesson { id: known.id, text: known.text }).collect();
        let lines = lines
            .into_iter()
            .map(|line| ShownLine { at: format!("{}:{}", line.path, line.number), text: line.text });
        Self { id, kind, text, known, lines: lines.collect() }
    }
}

#[derive(Debug, Serialize)]
pub struct Taken {
    pub accepted: usize,
    pub refused: Vec<Refusal>,
    /// False if nothing in the answer could be used, so that its sheet stays unread.
    pub is_answered: bool,
    /// Where it was stored.
    pub files: Vec<String>,
    /// Its findings take the place of guesses, as those of a read sheet do.
    #[serde(skip)]
    pub replaces_guesses: bool,
    /// Some of it belongs in Git, beside the notes.
    #[serde(skip)]
    pub is_shared: bool,
    pub dry_run: bool,
}

/// How much is left to read. Changes nothing.
pub fn estimate(workspace: &Workspace, scope: &Scope, size: Size) -> Result<(Estimate, Vec<Warning>)> {
    let backlog = Backlog::count(workspace, scope)?;
    Ok((backlog.estimate(size), backlog.warnings))
}

/// The next sheet for the agent that is running. It is kept until `answer` is called.
pub fn next(workspace: &Workspace, scope: &Scope, size: Size) -> Result<Next> {
    let (backlog, files) = (Backlog::load(workspace, scope)?, workspace.finding_files());
    let (mut skipped, mut set_aside) = (Marks::default(), Vec::new());
    let sheet = loop {
        let Some(sheet) = backlog.next_sheet(size, &skipped) else { break None };
        let failures = files.handout(&sheet.id).map(|earlier| earlier.failures).unwrap_or_default();
        let handout = Handout { sheet, failures };
        if !handout.is_set_aside(workspace.env.now()) {
            if !workspace.dry_run {
                files.keep(&handout)?;
            }
            break Some(handout.sheet.into());
        }
        skipped.extend(handout.sheet.marks().into_iter().map(|(mark, _)| mark));
        set_aside.push(SetAside::new(
            &handout.sheet,
            "two answers were of no use; it comes up again in a day".to_owned(),
        ));
    };
    Ok(Next { sheet, left: backlog.estimate(size), set_aside, warnings: backlog.warnings })
}

/// Checks the answer to a sheet that `next` gave, and stores what stands.
pub fn answer(workspace: &Workspace, sheet: &str, text: &str) -> Result<Taken> {
    if text.len() > answer::MAX_BYTES {
        return Err(answer_too_large());
    }
    let files = workspace.finding_files();
    let mut handout = files.handout(sheet.trim()).ok_or_else(|| {
        Error::new(format!("there is no sheet `{}` here", wording::shorten(&wording::clean(sheet), 40)))
            .hint("`lessons reflect` gives the next sheet, with its id on the first line")
    })?;
    let taken = take(workspace, &handout.sheet, text)?;
    if !taken.is_answered && !workspace.dry_run {
        handout.failures.push(workspace.env.now());
        files.keep(&handout)?;
    }
    Ok(taken)
}

pub fn answer_too_large() -> Error {
    Error::new(format!("the answer is larger than the limit of {} MiB", answer::MAX_BYTES >> 20))
}

fn take(workspace: &Workspace, sheet: &Sheet, text: &str) -> Result<Taken> {
    let checked = answer::check(sheet, text, workspace.env.now());
    let store = workspace.finding_files();
    // A line counts as read through the file that has its findings, so a kill between files loses nothing.
    let kept = checked.files.iter().filter(|_| !workspace.dry_run);
    Ok(Taken {
        files: kept.map(|(privacy, answered)| store.save(*privacy, answered)).collect::<Result<_>>()?,
        is_answered: checked.accepted > 0 || checked.refused.is_empty(),
        replaces_guesses: sheet.kind == Kind::Read,
        is_shared: checked.files.contains_key(&Privacy::Shared),
        accepted: checked.accepted,
        refused: checked.refused,
        dry_run: workspace.dry_run,
    })
}
