//! Copies of the sightings in daily notes, which outlast an agent that overwrites its note.
//!
//! They lie in the Git folder, one JSON object a line, so no commit holds them.

use std::fs;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{NoteFiles, Notes};
use crate::edge::store::put;
use crate::error::{Error, Result};
use crate::lesson::{Day, Id, Severity, Sighting, Tag};
use crate::notes::{Layout, PassedOver, Place, Reason};
use crate::text::wording;

#[derive(Serialize, Deserialize)]
struct Kept {
    id: Id,
    day: Day,
    path: String,
    line: usize,
    text: String,
    tag: Tag,
    labelled_rule: bool,
    severity: Option<Severity>,
    cites: Option<String>,
    former_ids: Vec<Id>,
}

impl Kept {
    fn of(sighting: &Sighting) -> Option<Self> {
        let Sighting { id, text, day, path, line, tag, labelled_rule, severity, cites, former_ids, .. } =
            sighting.clone();
        Some(Self {
            id,
            day: day?,
            path: path.to_string(),
            line,
            text,
            tag,
            labelled_rule,
            severity,
            cites,
            former_ids,
        })
    }

    fn sighting(self) -> Sighting {
        let Self { id: _, day, path, line, text, tag, labelled_rule, severity, cites, former_ids } = self;
        let plain = Sighting::new(wording::clean(&text), Some(day), path.into(), line);
        Sighting { tag, labelled_rule, severity, cites, former_ids, ..plain }
    }
}

impl NoteFiles<'_> {
    /// Saves a copy of each sighting in a daily note. `notes` come from `load`, so they hold the earlier copies.
    pub fn keep(&self, notes: &Notes) -> Result<()> {
        let daily = notes.sightings.iter().filter(|sighting| self.is_daily(&sighting.path));
        self.save(daily.filter_map(Kept::of))
    }

    /// Drops the copies of `sightings`.
    pub fn forget(&self, sightings: &[&Sighting]) -> Result<()> {
        let dropped: FxHashSet<_> = sightings.iter().map(|sighting| (sighting.id, sighting.day)).collect();
        self.save(parse(&self.saved()).filter(|copy| !dropped.contains(&(copy.id, Some(copy.day)))))
    }

    /// Adds the copies of what the notes no longer say.
    pub(super) fn restore(&self, notes: &mut Notes) {
        let saved = self.saved();
        if saved.is_empty() {
            return;
        }
        let mut present: FxHashSet<_> = (notes.sightings.iter())
            .flat_map(|seen| seen.former_ids.iter().chain([&seen.id]).map(|id| (*id, seen.day)))
            .collect();
        // Whoever strikes a lesson out means it to go.
        let is_struck = |passed: &&PassedOver| passed.reason == Reason::Withdrawn;
        let struck: FxHashSet<_> =
            notes.passed_over.iter().filter(is_struck).map(|it| (&it.path, it.line)).collect();
        let is_lost = |copy: &Kept| {
            present.insert((copy.id, Some(copy.day)))
                && self.is_daily(&copy.path)
                && !struck.contains(&(&copy.path, Some(copy.line)))
        };
        notes.restored = parse(&saved).filter(is_lost).map(Kept::sighting).collect();
        notes.days.extend(notes.restored.iter().filter_map(|sighting| sighting.day));
        notes.sightings.extend(notes.restored.iter().cloned());
    }

    /// A lesson file is pruned and reworded on purpose, so what leaves it is not kept.
    fn is_daily(&self, path: &str) -> bool {
        self.settings.place(path) == Place::Read(Layout::Daily)
    }

    fn file(&self) -> Option<PathBuf> {
        Some(self.repo?.shared_state().join("sightings.jsonl"))
    }

    fn saved(&self) -> String {
        let bytes = self.file().and_then(|file| fs::read(file).ok()).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn save(&self, copies: impl Iterator<Item = Kept>) -> Result<()> {
        let lines: String =
            copies.filter_map(|copy| Some(serde_json::to_string(&copy).ok()? + "\n")).collect();
        match self.file().filter(|_| self.may_write && lines != self.saved()) {
            Some(file) => {
                put(&file, Some(lines.as_bytes())).map_err(|cause| Error::io("write", file.display(), cause))
            }
            None => Ok(()),
        }
    }
}

/// A damaged line costs only its own copy.
fn parse(saved: &str) -> impl Iterator<Item = Kept> {
    saved.lines().filter_map(|line| serde_json::from_str(line).ok())
}
