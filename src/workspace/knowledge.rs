//! Everything beside the records that decides what recurs.

use std::collections::BTreeSet;

use super::Workspace;
use crate::edge::store::notes::Notes;
use crate::edge::{ledger, store};
use crate::error::Result;
use crate::files::{Snapshot, Source};
use crate::formats::teach;
use crate::lesson::{Event, Id, Record, Verdict, Warning};
use crate::matching::Matcher;
use crate::recurrence::{Inputs, Standing, Survey};
use crate::{config, recurrence};

pub struct Knowledge {
    pub notes: Notes,
    pub verdicts: Vec<Event<Verdict>>,
    pub standing: Vec<Standing>,
    pub matcher: Matcher,
    /// About notes, records, rule files and events alike.
    pub warnings: Vec<Warning>,
    settings: config::recurrence::Settings,
}

impl Knowledge {
    /// Notes come from the disk, since they need not be committed. The rest comes from `source`.
    pub fn load(workspace: &Workspace, source: &dyn Source, snapshot: &Snapshot) -> Result<Self> {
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
        let notes = store::notes::load(&workspace.disk.root, &config.notes, &is_own);
        let verdicts = ledger::read::<Verdict>(source, &workspace.spool())?;
        warnings.extend(notes.warnings.iter().cloned().chain(verdicts.warnings));
        let (matcher, settings) = (Matcher::new(&config.matching), config.recurrence.clone());
        Ok(Self { notes, verdicts: verdicts.events, standing, matcher, warnings, settings })
    }

    pub fn inputs<'a>(&'a self, records: &'a [Record]) -> Inputs<'a> {
        Inputs {
            sightings: &self.notes.sightings,
            records,
            verdicts: &self.verdicts,
            standing: &self.standing,
            ..Inputs::new(&self.matcher, &self.settings)
        }
    }

    /// The id and the words of every sighting.
    pub fn wordings(&self) -> impl Iterator<Item = (Id, &String)> + Clone {
        self.notes.sightings.iter().map(|seen| (seen.id, &seen.text))
    }

    pub fn survey<'a>(&'a self, records: &'a [Record]) -> Survey<'a> {
        recurrence::survey(self.inputs(records))
    }
}
