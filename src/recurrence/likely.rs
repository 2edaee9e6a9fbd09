//! Follows likely links as far as they may go: one step, and never over a person's decision.

use rayon::prelude::*;

use super::Inputs;
use super::gate::day_number;
use super::groups::{Entry, Group, Groups};
use crate::lesson::Review;
use crate::matching::{Comparison, Index, Profile, Relation};

/// How many of a wording's nearest are searched for warnings. Notes written from a template give
/// each wording hundreds of near ones, all in conflict.
const TRIED: usize = 4;

/// A likely link to another group.
#[derive(Clone, Debug)]
pub struct Tie {
    pub to: usize,
    pub comparison: Comparison,
}

/// What a group's likely links make of it.
#[derive(Clone, Debug, Default)]
pub enum Fate {
    #[default]
    Alone,
    /// Its sightings count for the other group.
    Joins(Tie),
    /// It likely repeats a rejected lesson.
    Held(Tie),
    /// It likely repeats a line in a rule file.
    Covered(Tie),
    /// It is ready on its own, and may repeat the other group.
    Apart(Tie),
}

/// The fate of each group, by what people have decided alone: records, and lines in rule files.
pub fn against_decisions(groups: &Groups<'_>, inputs: Inputs<'_>) -> Vec<Fate> {
    let is_decided = |group: &Group<'_>| group.record.is_some() || group.standing.is_some();
    let decided: Vec<_> =
        (0..groups.profiles.len()).filter(|at| is_decided(&groups.list[groups.owners[*at]])).collect();
    let pool = Pool::new(groups, inputs, decided);
    let fate = |(at, group): (usize, &Group<'_>)| {
        if is_decided(group) {
            return Fate::Alone;
        }
        let near = pool.near(at, 0..pool.wordings.len());
        let is_rejected =
            |to: usize| groups.list[to].record.is_some_and(|record| record.review() == Review::Rejected);
        let certain = &groups.certain;
        let holder = pool
            .best(&near, usize::MAX, |to| is_rejected(to) && !certain.released(group.id, groups.list[to].id));
        let host =
            pool.best(&near, TRIED, |to| !is_rejected(to) && may_join(groups, group, &groups.list[to]));
        let is_ready = group.gate.is_met();
        match (holder, host) {
            (Some(holder), host)
                if is_ready
                    || host.as_ref().is_none_or(|host| host.comparison.score <= holder.comparison.score) =>
            {
                Fate::Held(holder)
            }
            (_, Some(host)) if groups.list[host.to].record.is_none() => {
                // A short line scores high with every longer rule that has its words, and covers none of them.
                let says_it_all =
                    |line: &Profile| groups.profiles_of(at).iter().any(|own| own.is_within(line));
                let is_close = host.comparison.score >= inputs.matcher.settings().covered
                    && groups.profiles_of(host.to).iter().any(says_it_all);
                if is_ready && !is_close { Fate::Apart(host) } else { Fate::Covered(host) }
            }
            (_, Some(host)) if is_ready => Fate::Apart(host),
            (_, Some(host)) => Fate::Joins(host),
            (_, None) => Fate::Alone,
        }
    };
    groups.list.par_iter().enumerate().map(fate).collect()
}

/// Lets each group that is not ready on its own join one that was seen within the window.
///
/// A host is ready on its own, or older, and has joined nothing itself. So links do not chain.
pub fn among_notes(groups: &Groups<'_>, inputs: Inputs<'_>, fates: &mut [Fate]) {
    let is_open = |at: &usize| {
        let group = &groups.list[*at];
        group.record.is_none()
            && group.standing.is_none()
            && matches!(fates[*at], Fate::Alone | Fate::Apart(_))
    };
    let open: Vec<_> = (0..groups.list.len()).filter(is_open).collect();
    // Each wording is listed under each of its days, so that a search reads only its window and
    // the work grows in step with the notes.
    let mut dated = Vec::new();
    for group in open.iter().map(|at| &groups.list[*at]) {
        for entry in &group.entries {
            let wording = group.wordings.clone().find(|at| groups.profiles[*at].id() == entry.id);
            dated.extend(entry.day.map(day_number).zip(wording));
        }
    }
    dated.sort_unstable();
    dated.dedup();
    let pool = Pool::new(groups, inputs, dated.iter().map(|(_, wording)| *wording).collect());
    let window = i64::from(inputs.settings.window);

    let hosts = |at: &usize| {
        let group = &groups.list[*at];
        let mut days = group.entries.iter().filter_map(|entry| entry.day).map(day_number);
        let Some(first) = days.next() else { return Vec::new() };
        let last = days.next_back().unwrap_or(first);
        let start = dated.partition_point(|(day, _)| *day < first - window);
        let mut near = pool.near(*at, start..dated.partition_point(|(day, _)| *day <= last + window));
        near.retain(|near| {
            let host = &groups.list[near.to];
            (near.to < *at || host.gate.is_met() && !group.gate.is_met()) && may_join(groups, group, host)
        });
        near.truncate(8 * TRIED);
        near.shrink_to_fit();
        near
    };
    // A distant likeness to a line of a rule file hides no repeat, as it holds back no lesson that is ready.
    let is_covered = |at: &usize| matches!(&fates[*at], Fate::Covered(line) if line.comparison.score < inputs.matcher.settings().covered);
    let seeking: Vec<_> = (0..groups.list.len()).filter(|at| is_open(at) || is_covered(at)).collect();
    let hosts: Vec<_> = seeking.par_iter().map(hosts).collect();
    let mut guests = vec![Vec::new(); groups.list.len()];
    for (at, near) in seeking.into_iter().zip(hosts) {
        let group = &groups.list[at];
        let conflicts = |guest: &usize| {
            let mut pairs = groups
                .profiles_of(at)
                .iter()
                .flat_map(|a| groups.profiles_of(*guest).iter().map(move |b| (a, b)));
            pairs.any(|(a, b)| inputs.matcher.compare(a, b).relation == Some(Relation::Conflict))
        };
        let welcomes = |to: usize| {
            let differs = |guest: &usize| groups.certain.different(group.id, groups.list[*guest].id);
            !matches!(fates[to], Fate::Joins(_)) && !guests[to].iter().any(differs)
        };
        // "Set a timeout" may be like both "of 30 s" and "of 60 s", but cannot be both.
        let host = pool
            .best(&near, TRIED, welcomes)
            .filter(|host| !guests[host.to].iter().take(TRIED).any(conflicts));
        match host {
            Some(host) if !group.gate.is_met() => {
                guests[host.to].push(at);
                fates[at] = Fate::Joins(host);
            }
            Some(host) if matches!(fates[at], Fate::Alone) => fates[at] = Fate::Apart(host),
            _ => {}
        }
    }
}

/// Whether nobody has told the two apart: by a verdict, by listing both in one note, or as a reader
/// who saw both and did not group them.
fn may_join(groups: &Groups<'_>, guest: &Group<'_>, host: &Group<'_>) -> bool {
    let is_beside_host =
        |entry: &Entry<'_>| host.entries.binary_search_by(|its| its.note().cmp(&entry.note())).is_ok();
    let was_read = |group: &Group<'_>| group.entries.iter().any(|entry| entry.finding.is_some());
    !(was_read(guest) && was_read(host)
        || groups.certain.different(guest.id, host.id)
        || guest.entries.iter().any(is_beside_host))
}

/// A wording of one group that scores high with a wording of the group `to`.
struct Near<'a> {
    to: usize,
    score: f64,
    pair: (&'a Profile, &'a Profile),
}

/// Some wordings, indexed.
struct Pool<'a> {
    groups: &'a Groups<'a>,
    inputs: Inputs<'a>,
    /// Places in `groups.profiles`.
    wordings: Vec<usize>,
    index: Index,
}

impl<'a> Pool<'a> {
    fn new(groups: &'a Groups<'a>, inputs: Inputs<'a>, wordings: Vec<usize>) -> Self {
        let index = Index::new(wordings.iter().map(|at| &groups.profiles[*at]));
        Self { groups, inputs, wordings, index }
    }

    /// Best first, and each pair of wordings once.
    fn near(&self, group: usize, places: std::ops::Range<usize>) -> Vec<Near<'a>> {
        let floor = self.inputs.matcher.settings().likely;
        let mut near = Vec::new();
        for profile in self.groups.profiles_of(group) {
            for (place, score) in self.index.near_among(profile, floor, places.clone()) {
                let wording = self.wordings[place];
                near.push(Near {
                    to: self.groups.owners[wording],
                    score,
                    pair: (profile, &self.groups.profiles[wording]),
                });
            }
        }
        let key = |near: &Near<'_>| (near.to, near.pair.0.id(), near.pair.1.id());
        near.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| key(a).cmp(&key(b))));
        near.dedup_by_key(|near| key(near));
        near
    }

    /// The best likely link among the first `most` to a group that `allowed` accepts. A conflict
    /// with one wording of a group rules out its more distant ones.
    fn best(&self, near: &[Near<'_>], most: usize, allowed: impl Fn(usize) -> bool) -> Option<Tie> {
        let mut refused = Vec::new();
        let fits = |near: &&Near<'_>| self.groups.list[near.to].may_be_repeated(near.pair.1, near.pair.0);
        near.iter().filter(|near| allowed(near.to)).filter(fits).take(most).find_map(|near| {
            let comparison = self.inputs.matcher.compare(near.pair.0, near.pair.1);
            if comparison.relation == Some(Relation::Conflict) {
                refused.push(near.to);
            }
            (comparison.is_repeat() && !refused.contains(&near.to)).then_some(Tie { to: near.to, comparison })
        })
    }
}
