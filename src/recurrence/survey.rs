//! Every lesson of a workspace, with its status and what lies near it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::groups::{Entry, Group};
use super::likely::{self, Fate, Tie};
use super::map::Map;
use super::{Candidate, Inputs, Neighbour, Question, Status};
use crate::lesson::{Day, Id, Record, Review, Warning};

/// How many of the newest lessons are searched for related ones. Nobody answers older questions,
/// and each costs a search of the whole index.
const RECENT: usize = 100;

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
        self.neighbours_among(text, except, most, |_| true)
    }

    /// The neighbours of a record that were seen on `from` or later.
    pub fn recent_neighbours(&self, record: &Record, from: Day, most: usize) -> Vec<Neighbour> {
        let is_recent = |home: usize| self.candidates[home].last_seen() >= Some(from);
        self.neighbours_among(&record.title, Some(record.id), most, |group| {
            self.homes[group].is_some_and(is_recent)
        })
    }

    fn neighbours_among(
        &self,
        text: &str,
        except: Option<Id>,
        most: usize,
        allowed: impl Fn(usize) -> bool,
    ) -> Vec<Neighbour> {
        let own = except.and_then(|id| self.home(id));
        let profile = self.map.inputs.matcher.profile(text);
        let opposed = except.map(|id| self.opposite_ties(id)).unwrap_or_default();
        let is_other = |group: usize| {
            allowed(group)
                && (own.is_none() || self.homes[group] != own)
                && opposed.iter().all(|tie| tie.to != group)
        };
        let near = self.map.nearest(&profile, is_other, most);
        opposed.into_iter().chain(near).take(most).map(|tie| self.neighbour(tie)).collect()
    }

    /// The lessons and lines of rule files that a reader says are the opposite of this lesson.
    pub fn opposites(&self, id: Id) -> Vec<Neighbour> {
        self.opposite_ties(id).into_iter().map(|tie| self.neighbour(tie)).collect()
    }

    fn opposite_ties(&self, id: Id) -> Vec<Tie> {
        self.map.groups.find(id).into_iter().flat_map(|at| self.map.opposites(at)).collect()
    }

    /// The ready lessons to propose now, and how many more wait behind them. Of those that rest on a
    /// reader, at most `most_open` are before a person at a time, those with the most days first.
    pub fn to_propose(&self, most_open: usize) -> (Vec<&Candidate>, usize) {
        let with = |status| self.candidates.iter().filter(move |candidate| candidate.status == status);
        let open = with(Status::Pending).filter(|candidate| candidate.rests_on_reader()).count();
        let (mut read, mut chosen): (Vec<_>, Vec<_>) =
            with(Status::Ready).partition(|it| it.rests_on_reader());
        read.sort_by_key(|it| (Reverse((it.days, it.last_seen())), it.id));
        let room = most_open.saturating_sub(open).min(read.len());
        chosen.extend(&read[..room]);
        (chosen, read.len() - room)
    }

    /// The open questions. First those whose answer a decision waits for: a likely repeat of an
    /// approved or rejected lesson. Then the other likely links, then related pairs from different
    /// days among the newest lessons; each by score.
    pub fn questions(&self) -> Vec<Question> {
        let Map { groups, fates, .. } = &self.map;
        let is_noted = |group: &Group<'_>| {
            group.record.is_none() && group.entries.first().is_some_and(|it| it.day.is_some())
        };
        let newest = groups.list.iter().rposition(is_noted).unwrap_or(0);
        let ask = |(at, group): (usize, &Group<'_>)| {
            if group.record.is_some() || group.standing.is_some() {
                return None;
            }
            let (rank, tie) = match &fates[at] {
                Fate::Joins(tie) | Fate::Held(tie) | Fate::Apart(tie) | Fate::Covered(tie) => {
                    let is_decided =
                        groups.list[tie.to].record.is_some_and(|it| it.review() != Review::Pending);
                    (usize::from(!is_decided), tie.clone())
                }
                Fate::Alone if at.abs_diff(newest) < RECENT => (2, self.related(at)?),
                Fate::Alone => return None,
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
        // Two words in common are nearly always chance.
        nearest.filter(|Tie { comparison: it, .. }| {
            it.warnings.is_empty()
                && it.shared.len() > 2
                && it.score >= self.map.inputs.matcher.settings().ask
        })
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

impl Survey<'_> {
    /// The related, conflicting and rejected lessons that a reviewer should see beside this one.
    pub fn nearby(&self, id: Id, text: &str) -> Vec<Neighbour> {
        const SHOWN: usize = 3;
        let mut near = self.neighbours(text, Some(id), 4 * SHOWN);
        // A word or two in common is chance, but a reviewer should not miss what was rejected.
        const WORTH_A_LOOK: f64 = 0.3;
        near.retain(|near| {
            near.comparison.relation.is_some()
                && (near.comparison.score >= WORTH_A_LOOK || near.status == Status::Rejected)
        });
        // What was decided matters more to a reviewer than what was only noted.
        near.sort_by_key(|near| {
            near.status == Status::Waiting
                && !near.comparison.is_repeat()
                && near.comparison.warnings.is_empty()
        });
        near.truncate(SHOWN);
        near
    }
}
