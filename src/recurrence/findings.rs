//! What a reader found, and how far its word joins lessons.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Inputs;
use super::certain::Certain;
use crate::lesson::{Day, Id, Review, Tag, vocabulary};

vocabulary! {
    /// How widely a reader takes a lesson to hold.
    Reach {
        /// Conduct for any task, which belongs in a rule file.
        Rule = "rule",
        /// A pitfall of one tool or part of the project, which is sent only to tasks that it concerns.
        Fact = "fact",
    }
}

/// A place where a reader saw a lesson.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// `Id::of(&words)`. A verdict that it differs from the lesson takes this one finding out.
    pub id: Id,
    /// What the source says there.
    pub words: String,
    pub day: Option<Day>,
    pub path: Arc<str>,
    pub line: usize,
    /// The words are a person's, from a session. They go into no record.
    pub is_private: bool,
    pub lesson: Id,
    pub sentence: String,
    /// `None` where the reader named a known lesson, and did not word one.
    pub reach: Option<Reach>,
    /// A known lesson that says the opposite.
    pub replaces: Option<Id>,
    /// The lessons that other readers of the same line gave for it.
    pub read_elsewhere_as: Vec<Id>,
}

impl Finding {
    /// What a record may quote.
    pub fn quotable(&self) -> &String {
        if self.is_private { &self.sentence } else { &self.words }
    }
}

/// Lessons that a reader takes for one.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    pub members: Vec<Id>,
    /// Covers them all.
    pub sentence: String,
    pub reach: Option<Reach>,
}

/// What is left of the readers' statements once every stronger one has been heard.
#[derive(Default)]
pub struct ReaderLinks<'a> {
    /// The findings that count as sightings.
    pub findings: Vec<&'a Finding>,
    /// The groupings that hold, oldest first, each with one of its members.
    pub groupings: Vec<(Id, &'a Grouping)>,
    /// The wordings that a reader joined to another.
    pub joined: FxHashSet<Id>,
    /// A lesson, and the rejected one that a reader says it repeats.
    pub held: Vec<(Id, Id)>,
    /// Pairs that say the opposite of each other.
    pub opposites: Vec<(Id, Id)>,
    /// Rejected records, by the root of their set. No reader's link joins such a set, so the roots last.
    rejected: FxHashMap<Id, Id>,
}

impl<'a> ReaderLinks<'a> {
    /// Joins in `certain` what the readers joined. `known` is the id of every wording that is not a reader's.
    pub fn follow(inputs: Inputs<'a>, known: impl Iterator<Item = Id>, certain: &mut Certain) -> Self {
        let mut links = Self::default();
        if inputs.findings.is_empty() && inputs.groupings.is_empty() {
            return links;
        }
        let rejected = inputs.records.iter().filter(|record| record.review() == Review::Rejected);
        links.rejected = rejected.map(|record| (certain.root(record.id), record.id)).collect();
        inputs.standing.iter().for_each(|rule| certain.keep_distinct(Id::of(&rule.text)));

        let mut findings: Vec<_> = inputs.findings.iter().collect();
        findings.sort_by_key(|it| (it.day.is_none(), it.day, &it.path, it.line, it.lesson));
        findings.retain(|finding| !certain.different(finding.id, finding.lesson));
        for (lesson, older) in findings.iter().filter_map(|it| Some((it.lesson, it.replaces?))) {
            if !certain.same(lesson, older) {
                certain.set_apart(lesson, older, false);
                links.opposites.push((lesson, older));
            }
        }
        for finding in &findings {
            // A person may have corrected the sentence in its file, and the lesson keeps its id.
            let corrected = finding.reach.map(|_| Id::of(&finding.sentence));
            for other in corrected.iter().chain(&finding.read_elsewhere_as) {
                links.join(finding.lesson, *other, certain);
            }
        }
        let noted: FxHashMap<_, _> = inputs.sightings.iter().map(|it| ((&it.path, it.line), it.id)).collect();
        let mut on_line = FxHashMap::<_, usize>::default();
        findings.iter().for_each(|it| *on_line.entry((&it.path, it.line)).or_default() += 1);
        for finding in &findings {
            // Of two lessons on one line, nobody has said which is the one that its writer meant.
            let place = (&finding.path, finding.line);
            if let Some(written) = noted.get(&place).filter(|_| on_line[&place] == 1) {
                links.join(finding.lesson, *written, certain);
            }
        }
        let present = known.chain(findings.iter().map(|finding| finding.lesson)).collect();
        inputs.groupings.iter().for_each(|grouping| links.group(grouping, &present, certain));

        findings.retain(|it| {
            let is_noted = noted.get(&(&it.path, it.line)).is_some_and(|id| certain.same(*id, it.lesson));
            !is_noted && !certain.different(it.id, it.lesson)
        });
        Self { findings, ..links }
    }

    /// A repeat of a rejected lesson is held instead, where a person can see it and release it.
    fn join(&mut self, a: Id, b: Id, certain: &mut Certain) {
        if certain.same(a, b) {
            return;
        }
        match (self.rejection(a, certain), self.rejection(b, certain)) {
            (Some(_), Some(_)) => {}
            (Some(rejected), None) => self.held.push((b, rejected)),
            (None, Some(rejected)) => self.held.push((a, rejected)),
            (None, None) => {
                certain.join(a, b);
                if certain.same(a, b) {
                    self.joined.extend([a, b]);
                }
            }
        }
    }

    fn rejection(&self, id: Id, certain: &Certain) -> Option<Id> {
        self.rejected.get(&certain.root(id)).copied()
    }

    /// Two members that were told apart undo the whole grouping: its sentence was worded for both.
    fn group(&mut self, grouping: &'a Grouping, present: &FxHashSet<Id>, certain: &mut Certain) {
        let members: Vec<_> = grouping.members.iter().copied().filter(|id| present.contains(id)).collect();
        let is_undone = members.iter().any(|a| members.iter().any(|b| certain.different(*a, *b)));
        let open = members.iter().copied().find(|id| self.rejection(*id, certain).is_none());
        let Some(first) = open.filter(|_| members.len() > 1 && !is_undone) else { return };
        members.iter().for_each(|member| self.join(first, *member, certain));
        if members.iter().all(|member| certain.same(first, *member)) {
            self.join(first, Id::of(&grouping.sentence), certain);
            self.groupings.push((first, grouping));
        }
    }
}

/// Whether a lesson is proposed as a rule, by its tag or else by what most readers said.
pub fn is_rule(tag: Tag, labelled_rule: bool, reaches: impl Iterator<Item = Reach>) -> bool {
    let (rules, facts): (Vec<_>, Vec<_>) = reaches.partition(|reach| *reach == Reach::Rule);
    tag == Tag::Rule
        || tag == Tag::Untagged && (labelled_rule || !rules.is_empty() && rules.len() >= facts.len())
}
