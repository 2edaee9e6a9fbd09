//! Turns groups and their likely links into candidates and neighbours.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::gate::Gate;
use super::groups::{Entry, Groups};
use super::likely::{self, Fate, Tie};
use super::{Candidate, Inputs, Neighbour, Reading, Seen, Status, findings};
use crate::lesson::{Id, Link, Review};
use crate::matching::{Comparison, Index, Profile, Relation};

/// The groups and their likely links.
pub struct Map<'a> {
    pub inputs: Inputs<'a>,
    pub groups: Groups<'a>,
    pub fates: Vec<Fate>,
    /// For a group, those that a reader says are its opposite.
    opposites: FxHashMap<usize, Vec<usize>>,
    /// The groups that are held on a reader's word.
    held_by_reader: FxHashSet<usize>,
    /// Of `groups.profiles`.
    index: OnceLock<Index>,
}

impl<'a> Map<'a> {
    pub fn new(inputs: Inputs<'a>) -> Self {
        let groups = Groups::new(inputs);
        let fates = likely::against_decisions(&groups, inputs);
        let placed = |pairs: &[(Id, Id)]| -> Vec<_> {
            pairs.iter().filter_map(|(a, b)| groups.find(*a).zip(groups.find(*b))).collect()
        };
        let (held, opposed) = (placed(&groups.links.held), placed(&groups.links.opposites));
        let (opposites, held_by_reader) = Default::default();
        let mut map = Self { inputs, groups, fates, opposites, held_by_reader, index: OnceLock::new() };
        for (this, that) in opposed.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let known = map.opposites.entry(this).or_default();
            if !known.contains(&that) {
                known.push(that);
            }
        }
        for (at, rejected) in held {
            let Groups { list, certain, .. } = &map.groups;
            let is_decided = list[at].record.is_some() || list[at].standing.is_some();
            if !is_decided && !certain.released(list[at].id, list[rejected].id) {
                map.fates[at] = Fate::Held(map.on_readers_word(at, rejected, Relation::Likely));
                map.held_by_reader.insert(at);
            }
        }
        map
    }

    /// The groups that a reader says are the opposite of this one.
    pub fn opposites(&self, at: usize) -> impl Iterator<Item = Tie> {
        let others = self.opposites.get(&at).into_iter().flatten();
        others.map(move |other| self.on_readers_word(at, *other, Relation::Conflict))
    }

    fn on_readers_word(&self, from: usize, to: usize, relation: Relation) -> Tie {
        let matcher = self.inputs.matcher;
        let [a, b] = [from, to].map(|at| matcher.profile(self.groups.list[at].text));
        let warning = (relation == Relation::Conflict)
            .then(|| "a reader says that they contradict each other".to_owned());
        let warnings = warning.into_iter().collect();
        Tie { to, comparison: Comparison { relation: Some(relation), warnings, ..matcher.compare(&a, &b) } }
    }

    /// The best `most` of the groups that `allowed` accepts, each by its nearest wording.
    pub fn nearest(&self, profile: &Profile, allowed: impl Fn(usize) -> bool, most: usize) -> Vec<Tie> {
        let Self { groups, inputs: Inputs { matcher, .. }, .. } = self;
        let index = self.index.get_or_init(|| Index::new(&groups.profiles));
        let own = groups.find(profile.id());
        let own_wording = own.and_then(|own| {
            groups.list[own].wordings.clone().max_by_key(|at| groups.profiles[*at].id() == profile.id())
        });
        let near = index.near(profile, matcher.settings().related).into_iter().map(|(wording, _)| wording);
        let near =
            near.filter(|at| groups.list[groups.owners[*at]].may_be_repeated(&groups.profiles[*at], profile));
        let mut seen = FxHashSet::default();
        let wordings = own_wording.into_iter().chain(near);
        let wordings = wordings.filter(|at| allowed(groups.owners[*at]) && seen.insert(groups.owners[*at]));
        let tie = |at: usize| {
            let (to, mut comparison) = (groups.owners[at], matcher.compare(profile, &groups.profiles[at]));
            if Some(to) == own {
                (comparison.relation, comparison.warnings) = (Some(Relation::Same), Vec::new());
            } else if comparison.is_repeat() && groups.certain.different(profile.id(), groups.list[to].id) {
                comparison.relation = Some(Relation::Related);
                comparison.warnings.push("someone has said that they differ".to_owned());
            }
            Tie { to, comparison }
        };
        wordings.take(most).map(tie).collect()
    }

    fn status(&self, at: usize, gate: &Gate) -> Status {
        let group = &self.groups.list[at];
        match (group.record.map(|record| record.review()), &self.fates[at]) {
            (Some(Review::Pending), _) => Status::Pending,
            (Some(Review::Approved), _) => Status::Approved,
            (Some(Review::Rejected), _) => Status::Rejected,
            (None, Fate::Held(_)) => Status::Held,
            (None, Fate::Covered(_)) => Status::Covered,
            _ if group.standing.is_some() => Status::Covered,
            _ if gate.is_met() => Status::Ready,
            _ => Status::Waiting,
        }
    }

    pub fn neighbour(&self, Tie { to, comparison }: Tie) -> Neighbour {
        let group = &self.groups.list[to];
        let (text, place) = match (group.record, group.standing) {
            (Some(record), _) => (group.text, record.rule_file().map(str::to_owned)),
            (None, Some(item)) => (&*item.text, Some(format!("{}:{}", item.path, item.line))),
            (None, None) => {
                let covering = match &self.fates[to] {
                    Fate::Covered(line) => self.groups.list[line.to].standing.map(|it| (&*it.path, it.line)),
                    _ => None,
                };
                let place = covering.or(group.entries.last().map(|entry| (&*entry.path, entry.line)));
                (group.text, place.map(|(path, line)| format!("{path}:{line}")))
            }
        };
        Neighbour {
            id: group.id,
            text: text.to_owned(),
            place,
            status: self.status(to, &group.gate),
            is_handwritten: group.standing.is_some(),
            reason: group.record.and_then(|record| record.reason().map(str::to_owned)),
            comparison,
        }
    }

    pub fn candidate(&self, at: usize, guests: &[(usize, &Tie)]) -> Candidate {
        let Self { groups, inputs: Inputs { matcher, settings, .. }, .. } = self;
        let group = &groups.list[at];
        let first = group.entries.first().map(|entry| entry.id);
        // Otherwise it is a finding that a record quotes.
        let is_noted = |entry: &Entry<'_>| groups.links.joined.contains(&entry.id);
        let mut linked: Vec<(&Entry<'_>, Link, Option<Comparison>)> = Vec::new();
        for (place, entry) in group.entries.iter().enumerate() {
            let is_exact = Some(entry.id) == first || entry.id == group.id;
            linked.push((
                entry,
                if entry.link == Link::Read && (entry.finding.is_some() || !is_noted(entry)) {
                    Link::Read
                } else if place == 0 {
                    Link::First
                } else if is_exact {
                    Link::Exact
                } else {
                    entry.link
                },
                None,
            ));
        }
        for entry in &group.unconfirmed {
            let comparison =
                matcher.compare(&matcher.profile_as(entry.id, entry.text), &matcher.profile(group.text));
            linked.push((entry, Link::Likely, Some(comparison)));
        }
        for (guest, tie) in guests {
            let entries = groups.list[*guest].entries.iter();
            linked.extend(entries.map(|entry| (entry, Link::Likely, Some(tie.comparison.clone()))));
        }
        linked.sort_by(|a, b| a.0.order().cmp(&b.0.order()));

        let gate = Gate::of(linked.iter().map(|(entry, ..)| *entry), group.record, self.inputs);
        let status = self.status(at, &gate);
        let repeats = match &self.fates[at] {
            Fate::Held(tie) | Fate::Covered(tie) | Fate::Apart(tie) => Some(tie.clone()),
            _ if status == Status::Covered => Some(Tie {
                to: at,
                comparison: Comparison {
                    score: 1.0,
                    relation: Some(Relation::Same),
                    ..Comparison::default()
                },
            }),
            _ => self.opposites(at).next(),
        };
        let repeats = repeats.map(|tie| Box::new(self.neighbour(tie)));
        let mut why = gate.explain(group.gate.days, settings);
        if let Some(other) = &repeats {
            why = format!("{why}; {}", resemblance(status, other, self.held_by_reader.contains(&at)));
        }
        let mut ids = vec![group.id];
        let aliases = group.record.into_iter().flat_map(|record| record.aliases.iter().copied());
        for id in aliases.chain(groups.profiles_of(at).iter().map(Profile::id)) {
            if !ids.contains(&id) && groups.certain.same(id, group.id) {
                ids.push(id);
            }
        }
        let reaches = linked.iter().filter_map(|(entry, ..)| group.reach.or(entry.finding?.reach));
        let as_rule = findings::is_rule(gate.tag, gate.labelled_rule, reaches);
        let seen = |(entry, link, comparison): (&Entry<'_>, _, _)| Seen {
            id: entry.finding.map_or(entry.id, |finding| finding.id),
            day: entry.day,
            path: entry.path.clone(),
            line: entry.line,
            text: entry.finding.map_or(entry.text, |finding| finding.quotable()).to_owned(),
            link,
            comparison,
            reading: entry.finding.map(|finding| {
                Box::new(Reading {
                    id: finding.lesson,
                    lesson: finding.sentence.clone(),
                    kind: group.reach.or(finding.reach),
                    private_words: finding.is_private.then(|| finding.words.clone()),
                })
            }),
        };
        Candidate {
            id: group.id,
            text: group.text.to_owned(),
            tag: gate.tag,
            as_rule,
            severity: gate.severity,
            status,
            days: gate.days,
            certain_days: group.gate.days,
            needed: gate.needed,
            sightings: linked.into_iter().map(seen).collect(),
            ids,
            repeats,
            why,
        }
    }
}

fn resemblance(status: Status, other: &Neighbour, is_held_by_reader: bool) -> String {
    let Neighbour { id, place, reason, comparison: Comparison { score, .. }, .. } = other;
    let place = place.as_deref().unwrap_or_default();
    let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    match status {
        Status::Held if is_held_by_reader => {
            format!("a reader says that it repeats {id}, which was rejected{reason}")
        }
        Status::Held => format!("likely repeats {id} (score {score:.2}), which was rejected{reason}"),
        _ if other.comparison.relation == Some(Relation::Conflict) => {
            format!("a reader says that it is in conflict with {id}")
        }
        Status::Covered if other.comparison.relation == Some(Relation::Same) => {
            format!("already stands in {place}")
        }
        Status::Covered => format!("likely stands in {place} already (score {score:.2})"),
        _ => format!("possible repeat of {id} (score {score:.2})"),
    }
}
