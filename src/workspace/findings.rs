//! The notes, together with what readers found in them.

use rayon::prelude::*;

use super::Workspace;
use crate::edge::git::Repo;
use crate::edge::store::findings::FindingFiles;
use crate::edge::store::notes::{NoteFiles, Notes};
use crate::lesson::Record;
use crate::notes::Text;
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
    /// `own` tells the files that we manage, which are never notes.
    pub fn note_files<'a>(&'a self, own: &'a (dyn Fn(&str) -> bool + Sync)) -> NoteFiles<'a> {
        let (root, repo, settings) = (&self.disk.root, self.repo.as_ref(), &self.config.notes);
        NoteFiles { root, repo, settings, own, today: self.env.today(), may_write: !self.dry_run }
    }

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
    let mut warnings = Vec::new();
    let (files, stored) = (workspace.note_files(own), workspace.finding_files().load(&mut warnings));
    let is_plain = stored.is_empty() && !with_sources;
    let (mut notes, texts) = if is_plain { (files.load(), Vec::new()) } else { files.load_with_texts() };
    notes.warnings.append(&mut warnings);
    if is_plain {
        let unread = Unread { notes: notes.files, sessions: 0, characters: notes.characters };
        return ReadNotes { notes, readings: Readings::default(), unread, sources: Vec::new() };
    }
    let source = |text: Text| {
        Source::new(&text.path, Privacy::Shared, text.lines.iter().map(|it| (it.number, it.day, &*it.text)))
    };
    let mut sources: Vec<_> = texts.into_par_iter().map(source).collect();
    let readings = Readings::new(stored, &sources);
    readings.drop_guesses(&mut notes.sightings, &sources, records);
    let unread = Unread::of(&sources, &readings.read, None);
    sources.retain(|source| with_sources && source.unread(&readings.read, None).next().is_some());
    ReadNotes { notes, readings, unread, sources }
}
