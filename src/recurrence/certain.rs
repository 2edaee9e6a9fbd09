//! Which wordings are certainly one lesson, and which certainly are not.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lesson::{Event, Id, Record, Verdict};

/// Sets of ids, each of them one lesson.
///
/// Statements are taken strongest first, and one that contradicts those before it is dropped:
/// people's verdicts and then agents', each from the newest back, then the aliases of records, then
/// citations, then readers.
#[derive(Default)]
pub struct Certain {
    parents: FxHashMap<Id, Id>,
    sets: FxHashMap<Id, Set>,
}

/// What is known of a set, kept under its root.
#[derive(Default)]
struct Set {
    joined: usize,
    /// A set has at most one record: two are joined by a commit, never by a view.
    has_record: bool,
    /// Ids in other sets that a verdict calls different, and whether an operator gave it.
    apart: Vec<(Id, bool)>,
}

impl Certain {
    pub fn new(records: &[Record], verdicts: &[Event<Verdict>]) -> Self {
        let mut certain = Self::default();
        for record in records {
            certain.sets.entry(record.id).or_default().has_record = true;
        }
        for Verdict { a, b, same, by } in newest_first(verdicts).map(|event| &event.what) {
            if *same {
                certain.join(*a, *b);
            } else if !certain.same(*a, *b) {
                certain.set_apart(*a, *b, by.is_some());
            }
        }
        let mut records: Vec<_> = records.iter().collect();
        records.sort_by_key(|record| record.id);
        for record in records {
            record.aliases.iter().for_each(|alias| certain.join(record.id, *alias));
        }
        certain
    }

    /// The id that stands for the set of `id`.
    pub fn root(&self, mut id: Id) -> Id {
        while let Some(parent) = self.parents.get(&id) {
            id = *parent;
        }
        id
    }

    pub fn same(&self, a: Id, b: Id) -> bool {
        self.root(a) == self.root(b)
    }

    /// Whether anybody said that the two are different lessons.
    pub fn different(&self, a: Id, b: Id) -> bool {
        self.apart(a, b).next().is_some()
    }

    /// Whether anybody said so of this lesson and any other.
    pub fn is_told_apart(&self, id: Id) -> bool {
        self.sets.get(&self.root(id)).is_some_and(|set| !set.apart.is_empty())
    }

    /// Whether an operator said that the two are different lessons.
    pub fn released(&self, a: Id, b: Id) -> bool {
        self.apart(a, b).any(|by_operator| by_operator)
    }

    fn apart(&self, a: Id, b: Id) -> impl Iterator<Item = bool> {
        let apart = self.sets.get(&self.root(a)).into_iter().flat_map(|set| &set.apart);
        apart.filter(move |(other, _)| self.same(*other, b)).map(|(_, by_operator)| *by_operator)
    }

    /// Whether a record or a verdict names this wording.
    pub fn is_named(&self, id: Id) -> bool {
        self.parents.contains_key(&id) || self.sets.contains_key(&id)
    }

    /// From now on the two are never joined.
    pub fn set_apart(&mut self, a: Id, b: Id, by_operator: bool) {
        for (this, that) in [(a, b), (b, a)] {
            self.sets.entry(self.root(this)).or_default().apart.push((that, by_operator));
        }
    }

    /// From now on this lesson is like one with a record: it is joined to no other such lesson.
    pub fn keep_distinct(&mut self, id: Id) {
        self.sets.entry(self.root(id)).or_default().has_record = true;
    }

    /// Makes the two one lesson, unless something stronger forbids it.
    pub fn join(&mut self, a: Id, b: Id) {
        let (a, b) = (self.root(a), self.root(b));
        let has_record = |root| self.sets.get(&root).is_some_and(|set| set.has_record);
        if a == b || has_record(a) && has_record(b) || self.different(a, b) {
            return;
        }
        let size = |root| self.sets.get(&root).map_or(0, |set| set.joined);
        let (large, small) = if size(a) >= size(b) { (a, b) } else { (b, a) };
        let gone = self.sets.remove(&small).unwrap_or_default();
        let set = self.sets.entry(large).or_default();
        set.joined += gone.joined + 1;
        set.has_record |= gone.has_record;
        set.apart.extend(gone.apart);
        self.parents.insert(small, large);
    }
}

/// The verdicts that still count: a later answer on a pair replaces an earlier one that differs. Those
/// of people come first, so that no agent overrules one.
pub fn newest_first(verdicts: &[Event<Verdict>]) -> impl Iterator<Item = &Event<Verdict>> {
    let mut verdicts: Vec<_> = verdicts.iter().collect();
    verdicts.sort_by(|a, b| (b.what.by.is_some(), b.order()).cmp(&(a.what.by.is_some(), a.order())));
    let mut answers = FxHashSet::default();
    verdicts.into_iter().filter(move |Event { what: Verdict { a, b, same, .. }, .. }| {
        let pair = (*a.min(b), *a.max(b));
        let is_corrected = answers.contains(&(pair, !same));
        answers.insert((pair, *same));
        !is_corrected
    })
}
