//! The notes, together with what readers found in them.

use rayon::prelude::*;

use super::Workspace;
use crate::edge::git::Repo;
use crate::edge::store::findings::FindingFiles;
use crate::edge::store::notes::{self, Notes};
use crate::files::Source as _;
use crate::lesson::Record;
use crate::reflect::{Privacy, Readings, Source, Unread};

pub struct ReadNotes {
    /// Without our guesses at the lines that a reader has read.
    pub notes: Notes,
    pub readings: Readings,
    pub unread: Unread,
    /// The notes that have lines which no reader has seen. Empty unless they were asked for.
    pub sources: Vec<Source>,
}

impl Workspace {
    pub fn finding_files(&self) -> FindingFiles<'_> {
        FindingFiles::new(&self.disk, &self.config.notes.dir, self.repo.as_ref().map(Repo::shared_state))
    }
}

/// `own` tells the files that we manage, which are never notes.
pub fn load(
    workspace: &Workspace,
    own: &(dyn Fn(&str) -> bool + Sync),
    records: &[Record],
    with_sources: bool,
) -> ReadNotes {
    let settings = &workspace.config.notes;
    let mut notes = notes::load(&workspace.disk.root, settings, own);
    let stored = workspace.finding_files().load(&mut notes.warnings);
    if stored.is_empty() && !with_sources {
        let unread = Unread { notes: notes.files, ..Unread::default() };
        return ReadNotes { notes, readings: Readings::default(), unread, sources: Vec::new() };
    }
    let source = |path: &String| {
        let bytes = workspace.disk.read(path).ok()??;
        let text = crate::text::decode(&bytes);
        let reading = crate::notes::read(path, &text, settings);
        let lines = (1..).zip(text.lines()).map(|(number, line)| (number, reading.day, line));
        reading.read.then(|| Source::new(path, Privacy::Shared, lines))
    };
    let mut sources: Vec<_> =
        notes::paths(&workspace.disk.root, settings, own).par_iter().filter_map(source).collect();
    let readings = Readings::new(stored, &sources);
    readings.drop_guesses(&mut notes.sightings, &sources, records);
    let unread = Unread::of(&sources, &readings.read, None);
    sources.retain(|source| with_sources && source.unread(&readings.read, None).next().is_some());
    ReadNotes { notes, readings, unread, sources }
}
