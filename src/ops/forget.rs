//! Drops the kept copies of sightings that the notes no longer hold.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::lesson::{Day, Id};
use crate::text::wording;
use crate::workspace::Workspace;

#[derive(Debug, Serialize)]
pub struct Forgotten {
    pub forgotten: Vec<KeptCopy>,
    /// The copies that remain.
    pub kept: Vec<KeptCopy>,
    pub dry_run: bool,
}

#[derive(Debug, Serialize)]
pub struct KeptCopy {
    pub id: Id,
    pub day: Option<Day>,
    pub text: String,
}

/// With no `ids`, and without `all`, it only lists them.
pub fn run(workspace: &Workspace, ids: &[String], all: bool, by: Option<&str>) -> Result<Forgotten> {
    let files = workspace.note_files(&|_| false);
    let copies = files.load().restored;
    if let Some(typed) = ids.iter().find(|typed| !copies.iter().any(|copy| copy.id.answers_to(typed))) {
        return Err(Error::new(format!(
            "no kept copy has the id `{}`",
            wording::shorten(&wording::clean(typed), 40)
        ))
        .hint("`lessons forget` lists them"));
    }
    let (forgotten, kept): (Vec<_>, Vec<_>) =
        copies.into_iter().partition(|copy| all || ids.iter().any(|typed| copy.id.answers_to(typed)));
    if !forgotten.is_empty() {
        workspace.operator(by)?;
        files.forget(&forgotten.iter().collect::<Vec<_>>())?;
    }
    let [forgotten, kept] = [forgotten, kept].map(|copies| {
        copies.into_iter().map(|it| KeptCopy { id: it.id, day: it.day, text: it.text }).collect()
    });
    Ok(Forgotten { forgotten, kept, dry_run: workspace.dry_run })
}
