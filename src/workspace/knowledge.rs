//! Everything beside the records that decides what recurs.

use std::collections::BTreeSet;

use super::Workspace;
use super::findings::{self, ReadNotes};
use crate::edge::ledger;
use crate::edge::store::notes::Notes;
use crate::error::Result;
use crate::files::{Snapshot, Source};
use crate::formats::teach;
use crate::lesson::{Day, Event, Id, Record, Verdict, Warning};
use crate::matching::Matcher;
use crate::recurrence::{Inputs, Standing, Survey};
use crate::reflect::{self, Readings, Unread};
use crate::{config, recurrence};

pub struct Knowledge {
    pub notes: Notes,
    pub readings: Readings,
    /// How much of the notes no reader has seen.
    pub unread: Unread,
    pub verdicts: Vec<Event<Verdict>>,
    pub standing: Vec<Standing>,
    pub matcher: Matcher,
    /// About notes, records, rule files and events alike.
    pub warnings: Vec<Warning>,
    today: Day,
    settings: config::recurrence::Settings,
}

impl Knowledge {
    /// Notes come from the disk, since they need not be committed. The rest comes from `source`.
    pub fn load(workspace: &Workspace, source: &dyn Source, snapshot: &Snapshot) -> Result<Self> {
        Ok(Self::read(workspace, source, snapshot, false)?.0)
    }

    /// As `load` from the disk, with the notes in which some line is still to be put before a reader.
    pub fn load_with_unread(
        workspace: &Workspace,
        snapshot: &Snapshot,
    ) -> Result<(Self, Vec<reflect::Source>)> {
        Self::read(workspace, &workspace.disk, snapshot, true)
    }

    fn read(
        workspace: &Workspace,
        source: &dyn Source,
        snapshot: &Snapshot,
        with_sources: bool,
    ) -> Result<(Self, Vec<reflect::Source>)> {
        let config = &workspace.config;
        let (mut standing, mut warnings, mut own) = (Vec::new(), snapshot.warnings(), BTreeSet::new());
        for path in workspace.rule_files(source, snapshot) {
            let content = source
                .resolve(&path)
                .and_then(|real| if own.insert(real) { source.read(&path) } else { Ok(None) });
            match content {
                Ok(bytes) => {
                    let words = teach::own_words(&bytes.unwrap_or_default());
                    standing.extend(words.into_iter().map(|(line, text)| Standing {
                        path: path.clone(),
                        line,
                        text,
                    }));
                }
                Err(error) => warnings.push(Warning::new(&path, None, error.message)),
            }
            own.insert(path);
        }
        own.insert(config.queue.clone());
        let is_own = |path: &str| own.contains(path) || config.routes.is_playbook(path);
        let ReadNotes { notes, readings, unread, sources } =
            findings::load(workspace, &is_own, &snapshot.records, with_sources);
        let verdicts = ledger::read::<Verdict>(source, &workspace.spool())?;
        warnings.extend(notes.warnings.iter().cloned().chain(verdicts.warnings));
        let (matcher, settings) = (Matcher::new(&config.matching), config.recurrence.clone());
        let (verdicts, today) = (verdicts.events, workspace.env.today());
        Ok((
            Self { notes, readings, unread, verdicts, standing, matcher, warnings, today, settings },
            sources,
        ))
    }

    pub fn inputs<'a>(&'a self, records: &'a [Record]) -> Inputs<'a> {
        Inputs {
            sightings: &self.notes.sightings,
            records,
            verdicts: &self.verdicts,
            standing: &self.standing,
            findings: &self.readings.findings,
            groupings: &self.readings.groupings,
            today: self.today,
            ..Inputs::new(&self.matcher, &self.settings)
        }
    }

    /// The id and the words of every sighting, and of every reader's sentence.
    pub fn wordings(&self) -> impl Iterator<Item = (Id, &String)> + Clone {
        let Readings { findings, groupings, .. } = &self.readings;
        let found = findings.iter().flat_map(|it| [(it.lesson, &it.sentence), (it.id, it.quotable())]);
        let covering = groupings.iter().map(|grouping| (Id::of(&grouping.sentence), &grouping.sentence));
        self.notes.sightings.iter().map(|seen| (seen.id, &seen.text)).chain(found).chain(covering)
    }

    pub fn survey<'a>(&'a self, records: &'a [Record]) -> Survey<'a> {
        recurrence::survey(self.inputs(records))
    }
}
