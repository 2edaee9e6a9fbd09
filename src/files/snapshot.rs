//! Every record of one version of the workspace.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Source;
use crate::config::routes::Routes;
use crate::error::{Error, Flaw, FlawKind, Result};
use crate::formats::record_file;
use crate::lesson::{Change, Id, Record, Warning};

/// How many files are held in memory at once.
const BATCH: usize = 2_000;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Sorted by id.
    pub records: Vec<Record>,
    /// Files among the records that cannot be read as one.
    pub damaged: Vec<Damage>,
}

#[derive(Clone, Debug)]
pub struct Damage {
    pub path: String,
    pub flaw: Flaw,
}

impl Snapshot {
    pub fn load(source: &dyn Source) -> Result<Self> {
        let mut paths = source.list(record_file::DIR)?;
        paths.retain(|path| !is_clutter(path));
        Ok(Self::read(source, &paths))
    }

    /// The records in the files at `paths`, which are sorted.
    pub fn read(source: &dyn Source, paths: &[String]) -> Self {
        let mut snapshot = Self::default();
        for paths in paths.chunks(BATCH) {
            let parse = |(path, content): (&String, Result<Option<Vec<u8>>>)| match content {
                Ok(bytes) => Some(record_file::parse_at(path, &bytes?)),
                Err(error) => Some(Err(Flaw::new(1, error.message))),
            };
            let contents = source.read_many(paths);
            let parsed: Vec<_> = match paths.len() {
                ..64 => paths.iter().zip(contents).map(parse).collect(),
                _ => paths.par_iter().zip(contents).map(parse).collect(),
            };
            for (path, parsed) in paths.iter().zip(parsed) {
                match parsed {
                    Some(Ok(record)) => snapshot.records.push(record),
                    Some(Err(flaw)) => snapshot.damaged.push(Damage { path: path.clone(), flaw }),
                    None => {}
                }
            }
        }
        snapshot
    }

    /// The record that has this id, or has it as an alias.
    pub fn get(&self, id: Id) -> Option<&Record> {
        self.own(id).or_else(|| self.records.iter().find(|record| record.aliases.contains(&id)))
    }

    /// The record that is filed under this id.
    pub fn own(&self, id: Id) -> Option<&Record> {
        self.records.binary_search_by_key(&id, |record| record.id).ok().map(|place| &self.records[place])
    }

    pub fn apply(&mut self, changes: &[Change]) {
        for change in changes {
            let Some(record) = change.record() else { continue };
            match (self.records.binary_search_by_key(&record.id, |record| record.id), &change.after) {
                (Ok(place), Some(after)) => self.records[place] = after.clone(),
                (Ok(place), None) => drop(self.records.remove(place)),
                (Err(place), Some(after)) => self.records.insert(place, after.clone()),
                (Err(_), None) => {}
            }
        }
    }

    /// Refuses while a record cannot be read. A decision made without it could propose what it
    /// rejected, or overwrite it.
    pub fn require_whole(&self) -> Result<(), Error> {
        match self.damaged.iter().find(|damage| damage.flaw.kind != FlawKind::Foreign) {
            Some(damage) => Err(damage.flaw.in_file(&damage.path)),
            None => Ok(()),
        }
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let warn = |Damage { path, flaw }: &Damage| {
            Warning::new(path, Some(flaw.line), format!("not read: {}", flaw.message))
        };
        self.damaged.iter().map(warn).collect()
    }

    /// The routes' files and every record's target, whether they exist or not.
    pub fn targets(&self, routes: &Routes) -> BTreeSet<String> {
        let targets: BTreeSet<_> = self.records.iter().filter_map(|record| record.target.as_ref()).collect();
        targets.into_iter().chain([&routes.rule.file, &routes.pattern.file]).cloned().collect()
    }
}

/// `.gitkeep`, `.DS_Store`, an editor's swap file, or a write of ours that is under way.
pub fn is_clutter(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with('.'))
}
