//! The records while hand edits are being taken into them, and the account of what was taken.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::files;
use crate::files::{Snapshot, Source};
use crate::lesson::{Change, Id, MAX_LESSON_CHARS, Record, Severity, Signature, Tag, Warning, vocabulary};
use crate::matching::Matcher;
use crate::text::wording;

vocabulary! {
    /// What became of an edit.
    Effect {
        Proposed = "proposed",
        /// Evidence or remarks went into a record.
        Noted = "noted",
        Approved = "approved",
        Rejected = "rejected",
        Retired = "retired",
        Reopened = "reopened",
        Reworded = "reworded",
        Edited = "edited",
        Deleted = "deleted",
        /// Two versions of one lesson became one.
        Joined = "joined",
        /// A view shows the record again.
        Restored = "restored",
        /// A view no longer shows this text.
        Dropped = "dropped",
    }
}

/// One edit, and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Taken {
    pub effect: Effect,
    pub id: Option<Id>,
    pub text: String,
    pub path: String,
    /// 1-based; `None` for a whole file.
    pub line: Option<usize>,
    pub detail: String,
    /// Only a person may make this change.
    pub is_decision: bool,
}

impl Taken {
    /// Its path, with `:line` if there is one.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.path.clone(), |line| format!("{}:{line}", self.path))
    }
}

impl std::fmt::Display for Taken {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let id = self.id.map(|id| format!(" {id}")).unwrap_or_default();
        let detail = if self.detail.is_empty() { String::new() } else { format!(" ({})", self.detail) };
        write!(f, "{}{id} at {}: {}{detail}", self.effect, self.place(), wording::shorten(&self.text, 300))
    }
}

/// Where an edit was found.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub path: &'a str,
    pub line: Option<usize>,
}

impl Place<'_> {
    pub fn error(self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.path, self.line.unwrap_or(1), cause)
    }
}

pub struct Draft<'a> {
    source: &'a dyn Source,
    pub config: &'a Config,
    pub signed: Signature<'a>,
    /// The records as their files have them.
    pub found: &'a Snapshot,
    /// Git is in the middle of a merge, a rebase or the like.
    pub is_merging: bool,
    changed: BTreeMap<Id, Option<Record>>,
    /// For each alias and each title's id, the records that have or had it.
    names: FxHashMap<Id, Vec<Id>>,
    matcher: OnceCell<Matcher>,
    pub taken: Vec<Taken>,
    /// Edits that stay where they are, because their meaning is unclear.
    pub left: Vec<Warning>,
}

impl<'a> Draft<'a> {
    pub fn new(
        source: &'a dyn Source,
        config: &'a Config,
        found: &'a Snapshot,
        signed: Signature<'a>,
    ) -> Self {
        let (is_merging, changed, names, matcher, taken, left) = Default::default();
        let mut draft =
            Self { source, config, signed, found, is_merging, changed, names, matcher, taken, left };
        found.records.iter().for_each(|record| draft.index(record));
        draft
    }

    fn index(&mut self, record: &Record) {
        for name in record.aliases.iter().copied().chain([Id::of(&record.title)]) {
            self.names.entry(name).or_default().push(record.id);
        }
    }

    fn own(&self, id: Id) -> Option<&Record> {
        match self.changed.get(&id) {
            Some(record) => record.as_ref(),
            None => self.found.own(id),
        }
    }

    fn named(&self, name: Id) -> impl Iterator<Item = &Record> {
        self.names.get(&name).into_iter().flatten().filter_map(|id| self.own(*id))
    }

    /// The record that has this id, or has it as an alias.
    pub fn get(&self, id: Id) -> Option<&Record> {
        self.own(id).or_else(|| self.named(id).find(|record| record.aliases.contains(&id)))
    }

    /// The record that certainly says `text`.
    pub fn worded(&self, text: &str) -> Option<&Record> {
        let id = Id::of(text);
        self.get(id).or_else(|| self.named(id).find(|record| Id::of(&record.title) == id))
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        let untouched = self.found.records.iter().filter(|record| !self.changed.contains_key(&record.id));
        untouched.chain(self.changed.values().flatten())
    }

    /// Whether a view that we wrote for `text` has outlived its record, which one side of a merge removed.
    pub fn is_merged_away(&self, id: Option<Id>, text: &str) -> bool {
        self.is_merging && id.is_some_and(|id| id == Id::of(text) && self.get(id).is_none())
    }

    pub fn is_changed(&self, id: Id) -> bool {
        self.changed.contains_key(&id)
    }

    pub fn put(&mut self, record: Record) {
        self.index(&record);
        self.changed.insert(record.id, Some(record));
    }

    pub fn remove(&mut self, id: Id) {
        self.changed.insert(id, None);
    }

    pub fn apply(&mut self, changes: Vec<Change>) {
        for change in changes {
            match (change.before, change.after) {
                (_, Some(record)) => self.put(record),
                (Some(record), None) => self.remove(record.id),
                (None, None) => {}
            }
        }
    }

    pub fn changes(&self) -> Vec<Change> {
        let change = |(id, after): (&Id, &Option<Record>)| Change {
            before: self.found.own(*id).cloned(),
            after: after.clone(),
        };
        self.changed.iter().map(change).filter(|change| change.before != change.after).collect()
    }

    /// Accounts for a change that needs nobody's word.
    pub fn report(&mut self, effect: Effect, id: Option<Id>, text: &str, place: Place<'_>, detail: &str) {
        let (text, path, detail) = (text.to_owned(), place.path.to_owned(), detail.to_owned());
        self.taken.push(Taken { effect, id, text, path, line: place.line, detail, is_decision: false });
    }

    /// Accounts for a change that a person must confirm.
    pub fn decide(&mut self, effect: Effect, record: &Record, place: Place<'_>, detail: &str) {
        self.report(effect, Some(record.id), &record.title, place, detail);
        self.taken.last_mut().into_iter().for_each(|taken| taken.is_decision = true);
    }

    /// A pending record for text that somebody wrote by hand. Without a `target` it takes its route.
    pub fn proposal(
        &self,
        text: &str,
        tag: Tag,
        severity: Option<Severity>,
        target: Option<String>,
        place: Place<'_>,
    ) -> Result<Record> {
        let tag = if tag == Tag::Heuristic { Tag::Pattern } else { tag };
        let mut record = Record::new(Id::of(text), text, tag);
        record.severity = severity;
        record.pinned = tag == Tag::Rule && severity >= Some(Severity::High);
        record.target = match target {
            Some(target) => Some(target),
            None => {
                let routes = &self.config.routes;
                let matcher = self.matcher.get_or_init(|| Matcher::new(&self.config.matching));
                let playbooks = files::playbooks(self.source, routes)?;
                Some(routes.choose(tag == Tag::Rule, text, &playbooks, |text| matcher.terms(text)))
            }
        };
        Ok(record.proposed(self.signed.at, None, format!("written by hand in {}", place.path)))
    }
}

/// Why `text` cannot be a lesson, if it is too long.
pub fn too_long(text: &str) -> Option<&'static str> {
    (text.chars().count() > MAX_LESSON_CHARS).then_some("a lesson has at most 2,000 characters: shorten it")
}

/// A lesson's title from a view, without the full stop that views add.
pub fn title_of(sentence: &str) -> &str {
    let bare = sentence.strip_suffix('.').filter(|bare| !bare.ends_with('.'));
    bare.filter(|bare| crate::formats::block::sentence(bare) == sentence).unwrap_or(sentence)
}
