//! Every lesson of a workspace, with its status and what lies near it.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::gate::Gate;
use super::groups::{Entry, Group, Groups};
use super::likely::{self, Fate, Tie};
use super::{Candidate, Inputs, Neighbour, Question, Seen, Status};
use crate::lesson::{Id, Link, Review, Tag, Warning};
use crate::matching::{Comparison, Index, Profile, Relation};

/// The candidates, and the means to ask what lies near them.
pub struct Survey<'a> {
    /// Records by id, then the lessons of the notes, oldest first.
    pub candidates: Vec<Candidate>,
    /// Citations that lead nowhere.
    pub warnings: Vec<Warning>,
    map: Map<'a>,
    /// For each group, the candidate that its sightings count for.
    homes: Vec<Option<usize>>,
}

pub fn survey(inputs: Inputs<'_>) -> Survey<'_> {
    let mut map = Map::new(inputs);
    likely::among_notes(&map.groups, inputs, &mut map.fates);
    let mut homes = vec![None; map.fates.len()];
    let mut hosts = Vec::new();
    for (at, group) in map.groups.list.iter().enumerate() {
        if !matches!(map.fates[at], Fate::Joins(_)) && (group.record.is_some() || !group.entries.is_empty()) {
            homes[at] = Some(hosts.len());
            hosts.push((at, Vec::new()));
        }
    }
    for (at, fate) in map.fates.iter().enumerate() {
        if let Fate::Joins(tie) = fate
            && let Some(home) = homes[tie.to]
        {
            homes[at] = Some(home);
            hosts[home].1.push((at, tie));
        }
    }
    let candidates = hosts.par_iter().map(|(at, guests)| map.candidate(*at, guests)).collect();
    Survey { candidates, warnings: std::mem::take(&mut map.groups.warnings), map, homes }
}

/// The nearest lessons to `text` other than itself, without the work of a whole survey. A lesson
/// that only likely links would make ready is shown as waiting.
pub fn shortlist(inputs: Inputs<'_>, text: &str, most: usize) -> Vec<Neighbour> {
    let map = Map::new(inputs);
    let profile = inputs.matcher.profile(text);
    let own = map.groups.find(profile.id());
    let near = map.nearest(&profile, |group| Some(group) != own, most);
    near.into_iter().map(|tie| map.neighbour(tie)).collect()
}

impl Survey<'_> {
    /// The candidate that a wording counts for, by a certain link or a likely one.
    pub fn candidate(&self, id: Id) -> Option<&Candidate> {
        self.home(id).map(|home| &self.candidates[home])
    }

    /// The lessons and lines of rule files nearest to `text`, best first, leaving out the
    /// candidate of `except`.
    pub fn neighbours(&self, text: &str, except: Option<Id>, most: usize) -> Vec<Neighbour> {
        let own = except.and_then(|id| self.home(id));
        let profile = self.map.inputs.matcher.profile(text);
        let near = self.map.nearest(&profile, |group| own.is_none() || self.homes[group] != own, most);
        near.into_iter().map(|tie| self.neighbour(tie)).collect()
    }

    /// The open questions. First those whose answer a decision waits for: a likely repeat of an
    /// approved or rejected lesson. Then the other likely links, then related pairs from different
    /// days; each by score.
    pub fn questions(&self) -> Vec<Question> {
        let Map { groups, fates, .. } = &self.map;
        let ask = |(at, group): (usize, &Group<'_>)| {
            if group.record.is_some() || group.standing.is_some() {
                return None;
            }
            let (rank, tie) = match &fates[at] {
                Fate::Joins(tie) | Fate::Held(tie) | Fate::Apart(tie) | Fate::Covered(tie) => {
                    let is_decided =
                        groups.list[tie.to].record.is_some_and(|it| it.review != Review::Pending);
                    (usize::from(!is_decided), tie.clone())
                }
                Fate::Alone => (2, self.related(at)?),
            };
            Some((rank, at, tie))
        };
        let mut asked: Vec<_> = groups.list.par_iter().enumerate().filter_map(ask).collect();
        asked.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.comparison.score.total_cmp(&a.2.comparison.score)));
        let question = |(_, at, tie): (usize, usize, Tie)| Question {
            id: groups.list[at].id,
            text: groups.list[at].text.to_owned(),
            other: self.neighbour(tie),
        };
        asked.into_iter().map(question).collect()
    }

    /// The nearest record, or older lesson, to which a group could add a day.
    fn related(&self, at: usize) -> Option<Tie> {
        let groups = &self.map.groups;
        let group = &groups.list[at];
        let is_open = |other: usize| {
            let known = &groups.list[other];
            let is_new = |entry: &Entry<'_>| known.entries.iter().all(|known| known.day != entry.day);
            other < at && !groups.certain.different(group.id, known.id) && group.entries.iter().any(is_new)
        };
        let nearest = self.map.nearest(groups.profiles_of(at).first()?, is_open, 1).pop();
        nearest.filter(|tie| tie.comparison.warnings.is_empty())
    }

    fn home(&self, id: Id) -> Option<usize> {
        self.homes[self.map.groups.find(id)?]
    }

    fn neighbour(&self, tie: Tie) -> Neighbour {
        let home = self.homes[tie.to].map(|home| &self.candidates[home]);
        let mut neighbour = self.map.neighbour(tie);
        if let Some(home) = home.filter(|home| home.id == neighbour.id) {
            neighbour.status = home.status;
        }
        neighbour
    }
}

/// The groups and their likely links.
struct Map<'a> {
    inputs: Inputs<'a>,
    groups: Groups<'a>,
    fates: Vec<Fate>,
    /// Of `groups.profiles`.
    index: OnceLock<Index>,
}

impl<'a> Map<'a> {
    fn new(inputs: Inputs<'a>) -> Self {
        let groups = Groups::new(inputs);
        let fates = likely::against_decisions(&groups, inputs);
        Self { inputs, groups, fates, index: OnceLock::new() }
    }

    /// The best `most` of the groups that `allowed` accepts, each by its nearest wording.
    fn nearest(&self, profile: &Profile, allowed: impl Fn(usize) -> bool, most: usize) -> Vec<Tie> {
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
        match (group.record.map(|record| record.review), &self.fates[at]) {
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

    fn neighbour(&self, Tie { to, comparison }: Tie) -> Neighbour {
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
            reason: group.record.and_then(|record| record.reason.clone()),
            comparison,
        }
    }

    fn candidate(&self, at: usize, guests: &[(usize, &Tie)]) -> Candidate {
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

        let gate = Gate::of(linked.iter().map(|(entry, ..)| *entry), settings);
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
        let tag = group.record.map_or(gate.tag, |record| record.tag);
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
            severity: group.record.map_or(gate.severity, |record| record.severity),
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
