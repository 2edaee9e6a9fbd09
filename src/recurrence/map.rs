//! Turns groups and their likely links into candidates and neighbours.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::gate::Gate;
use super::groups::{Entry, Groups};
use super::likely::{self, Fate, Tie};
use super::{Candidate, Inputs, Neighbour, Seen, Status};
use crate::lesson::{Link, Review, Tag};
use crate::matching::{Comparison, Index, Profile, Relation};

/// The groups and their likely links.
pub struct Map<'a> {
    pub inputs: Inputs<'a>,
    pub groups: Groups<'a>,
    pub fates: Vec<Fate>,
    /// Of `groups.profiles`.
    index: OnceLock<Index>,
}

impl<'a> Map<'a> {
    pub fn new(inputs: Inputs<'a>) -> Self {
        let groups = Groups::new(inputs);
        let fates = likely::against_decisions(&groups, inputs);
        Self { inputs, groups, fates, index: OnceLock::new() }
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
        let mut seen = FxHashSet::default();
        let wordings = own_wording.into_iter().chain(near);
        let wordings = wordings.filter(|at| allowed(groups.owners[*at]) && seen.insert(groups.owners[*at]));
        let tie = |at: usize| {
            let (to, mut comparison) = (groups.owners[at], matcher.compare(profile, &groups.profiles[at]));
            if Some(to) == own {
                (comparison.relation, comparison.warnings) = (Some(Relation::Same), Vec::new());
            } else if comparison.is_repeat() && groups.certain.different(profile.id(), groups.list[to].id) {
                comparison.relation = Some(Relation::Related);
                comparison.warnings.push("a verdict says that they differ".to_owned());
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
                (group.text, group.entries.last().map(|entry| format!("{}:{}", entry.path, entry.line)))
            }
        };
        Neighbour {
            id: group.id,
            text: text.to_owned(),
            place,
            status: self.status(to, &group.gate),
            reason: group.record.and_then(|record| record.reason().map(str::to_owned)),
            comparison,
        }
    }

    pub fn candidate(&self, at: usize, guests: &[(usize, &Tie)]) -> Candidate {
        let Self { groups, inputs: Inputs { matcher, settings, .. }, .. } = self;
        let group = &groups.list[at];
        let first = group.entries.first().map(|entry| entry.id);
        let mut linked: Vec<(&Entry<'_>, Link, Option<Comparison>)> = Vec::new();
        for (place, entry) in group.entries.iter().enumerate() {
            let is_exact = Some(entry.id) == first || entry.id == group.id;
            linked.push((
                entry,
                if place == 0 {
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

        let gate = Gate::of(linked.iter().map(|(entry, ..)| *entry), group.record, settings);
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
            _ => None,
        };
        let repeats = repeats.map(|tie| Box::new(self.neighbour(tie)));
        let mut why = gate.explain(group.gate.days, settings);
        if let Some(other) = &repeats {
            why = format!("{why}; {}", resemblance(status, other));
        }
        let mut ids = vec![group.id];
        let aliases = group.record.into_iter().flat_map(|record| record.aliases.iter().copied());
        for id in aliases.chain(groups.profiles_of(at).iter().map(Profile::id)) {
            if !ids.contains(&id) && groups.certain.same(id, group.id) {
                ids.push(id);
            }
        }
        let tag = gate.tag;
        let seen = |(entry, link, comparison): (&Entry<'_>, _, _)| Seen {
            id: entry.id,
            day: entry.day,
            path: entry.path.clone(),
            line: entry.line,
            text: entry.text.to_owned(),
            link,
            comparison,
        };
        Candidate {
            id: group.id,
            text: group.text.to_owned(),
            tag,
            as_rule: tag == Tag::Rule || tag == Tag::Untagged && gate.labelled_rule,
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

fn resemblance(status: Status, other: &Neighbour) -> String {
    let Neighbour { id, place, reason, comparison: Comparison { score, .. }, .. } = other;
    let place = place.as_deref().unwrap_or_default();
    match (status, reason) {
        (Status::Held, Some(reason)) => {
            format!("likely repeats {id} (score {score:.2}), which was rejected: {reason}")
        }
        (Status::Held, None) => format!("likely repeats {id} (score {score:.2}), which was rejected"),
        (Status::Covered, _) if other.comparison.relation == Some(Relation::Same) => {
            format!("already stands in {place}")
        }
        (Status::Covered, _) => format!("likely stands in {place} already (score {score:.2})"),
        _ => format!("possible repeat of {id} (score {score:.2})"),
    }
}
