//! Everything beside the records that decides what recurs.

use std::collections::BTreeSet;

use super::findings::{self, ReadNotes};
use super::{Workspace, rules};
use crate::edge::ledger;
use crate::edge::store::notes::Notes;
use crate::error::Result;
use crate::files::{Snapshot, Source};
use crate::formats::handwritten::Form;
use crate::lesson::{Day, Event, Id, Record, Verdict, Warning};
use crate::matching::Matcher;
use crate::recurrence::{Inputs, Standing, Survey};
use crate::reflect::{self, Readings, Unread};
use crate::rules::Rules;
use crate::rules::words::Scan;
use crate::{config, recurrence};

pub struct Knowledge {
    pub notes: Notes,
    pub readings: Readings,
    /// How much of the notes no reader has seen.
    pub unread: Unread,
    pub verdicts: Vec<Event<Verdict>>,
    pub rules: Rules,
    /// Those of their passages that a note may repeat.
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
        let rules = rules::load(workspace, source, snapshot);
        let mut warnings = [snapshot.warnings(), rules.warnings.clone()].concat();
        let mut own = workspace.rule_files(source, snapshot);
        own.extend(own.iter().filter_map(|path| source.resolve(path).ok()).collect::<BTreeSet<_>>());
        own.insert(config.queue.clone());
        let is_own = |path: &str| own.contains(path) || config.routes.is_playbook(path);
        let ReadNotes { notes, readings, unread, sources } =
            findings::load(workspace, &is_own, &snapshot.records, with_sources);
        // A lesson file that a rule file imports must not cover its own entries.
        let quoted = rules.written().filter(|it| is_own(&it.path) || !config.notes.is_note(&it.path));
        let standing = quoted
            .filter(|it| it.is_instruction || it.passage.form == Form::Bullet)
            .map(|it| Standing {
                path: it.path.clone(),
                line: it.passage.line,
                text: it.passage.text.clone(),
                is_instruction: it.is_instruction,
                gives_order: it.is_instruction && Scan::of(&it.passage.text).gives_order(),
            })
            .collect();
        let verdicts = ledger::read::<Verdict>(source, &workspace.spool())?;
        warnings.extend(notes.warnings.iter().cloned().chain(verdicts.warnings));
        let (matcher, settings) = (Matcher::new(&config.matching), config.recurrence.clone());
        let (verdicts, today) = (verdicts.events, workspace.env.today());
        Ok((
            Self { notes, readings, unread, verdicts, rules, standing, matcher, warnings, today, settings },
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
