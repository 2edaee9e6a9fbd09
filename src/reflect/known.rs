//! The lessons that a reader is told of, and which of them matter most to a sheet.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Mark, Privacy, Readings};
use crate::lesson::{Id, Link, Record, Tag};
use crate::matching::{Index, Matcher};
use crate::recurrence::{Candidate, Seen, Standing, Status, Survey};
use crate::rules::Rules;
use crate::text::wording;

/// The most of a lesson that a sheet shows.
const SHOWN_CHARS: usize = 300;

/// The lowest score at which a line and a lesson have anything to do with each other.
const FLOOR: f64 = 0.1;

/// From this score, two lessons are set side by side.
const ALIKE: f64 = 0.2;

/// Added to the score of a lesson with a record. Its repeats are what moves a rule through its states.
const RECORD_BONUS: f64 = 0.3;

/// A lesson that an answer may name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Known {
    pub id: Id,
    pub text: String,
    pub privacy: Privacy,
    pub has_record: bool,
    pub is_written_by_hand: bool,
    /// The lessons that a reader called its opposite.
    pub opposites: Vec<Id>,
    /// One for each of its sentences that has not been on a group sheet yet.
    pub uncompared: Vec<Mark>,
}

impl Known {
    fn new(id: Id, text: &str) -> Self {
        Self {
            id,
            text: wording::shorten(&wording::clean(text), SHOWN_CHARS),
            privacy: Privacy::Shared,
            has_record: false,
            is_written_by_hand: false,
            opposites: Vec::new(),
            uncompared: Vec::new(),
        }
    }
}

/// The candidates, latest first, and then the other rules that people wrote by hand.
///
/// Our own guesses at untagged lessons are left out, since what a reader finds takes their place.
/// `ignored` is the paths of the notes that Git ignores.
pub fn known_lessons(
    survey: &Survey<'_>,
    standing: &[Standing],
    readings: &Readings,
    ignored: &FxHashSet<String>,
) -> Vec<Known> {
    let by_hand_ids: FxHashSet<_> = standing.iter().map(|rule| Id::of(&rule.text)).collect();
    // A mistake that a reader filed under a description would never be proposed.
    let by_hand = standing
        .iter()
        .filter(|rule| rule.is_instruction)
        .map(|rule| Known::new(Id::of(&rule.text), &rule.text));
    let privacy = |seen: &Seen| match &seen.reading {
        Some(reading) => readings.privacy_of(reading.id),
        None if ignored.contains(&*seen.path) => Privacy::Ignored,
        None => Privacy::Shared,
    };
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for finding in &readings.findings {
        if let Some(candidate) = survey.candidate(finding.lesson) {
            found.entry(candidate.id).or_default().push(finding);
        }
    }
    let describe = |candidate: &Candidate| {
        let has_record = matches!(candidate.status, Status::Pending | Status::Approved | Status::Rejected);
        let is_written_by_hand = candidate.ids.iter().any(|id| by_hand_ids.contains(id));
        let is_decided = has_record || is_written_by_hand;
        let is_guess =
            candidate.tag == Tag::Untagged && candidate.sightings.iter().all(|seen| seen.link != Link::Read);
        let ids = || {
            candidate
                .ids
                .iter()
                .copied()
                .chain(candidate.sightings.iter().filter_map(|it| Some(it.reading.as_ref()?.id)))
        };
        let narrowest =
            candidate.sightings.iter().map(privacy).chain(ids().map(|id| readings.privacy_of(id))).max();
        let found = found.get(&candidate.id).map_or(&[][..], Vec::as_slice);
        let open = found.iter().filter(|finding| finding.reach.is_some() || !is_decided);
        let mut uncompared: Vec<_> = open.filter_map(|finding| readings.uncompared(finding.lesson)).collect();
        uncompared.sort_unstable();
        uncompared.dedup();
        (is_decided || !is_guess || !found.is_empty()).then(|| Known {
            privacy: narrowest.filter(|_| !is_decided).unwrap_or_default(),
            has_record,
            is_written_by_hand,
            opposites: survey.opposites(candidate.id).iter().map(|other| other.id).collect(),
            uncompared,
            ..Known::new(candidate.id, &candidate.text)
        })
    };
    let mut candidates: Vec<_> = survey.candidates.iter().collect();
    candidates.sort_by_cached_key(|candidate| Reverse(candidate.last_seen()));
    let mut known: Vec<_> = candidates.into_par_iter().filter_map(describe).collect();
    let mut listed = FxHashSet::default();
    let others = by_hand.filter(|rule| survey.candidate(rule.id).is_none() && listed.insert(rule.id));
    known.extend(others.map(|rule| Known { is_written_by_hand: true, ..rule }));
    known
}

/// The rules in force, by hand or by us, each with the mark of having been compared with the others.
pub fn known_rules(records: &[Record], rules: &Rules) -> Vec<Known> {
    let by_hand = rules.written().filter(|it| it.is_instruction).map(|it| (it.id(), &it.passage.text));
    let ours =
        records.iter().filter(|record| record.rule_file().is_some()).map(|record| (record.id, &record.title));
    let mut listed = FxHashSet::default();
    let known = |(id, text): (Id, &String)| Known {
        uncompared: vec![Id::of_key(&format!("paired {text}"))],
        ..Known::new(id, text)
    };
    by_hand.chain(ours).filter(|(id, _)| listed.insert(*id)).map(known).collect()
}

/// `known`, with those first that share the most words with one of `texts`. Equals keep their order.
pub fn nearest_first<'a>(known: &[&'a Known], texts: &[&str], matcher: &Matcher) -> Vec<&'a Known> {
    let profiles: Vec<_> = known.par_iter().map(|it| matcher.profile_as(it.id, &it.text)).collect();
    let index = Index::new(&profiles);
    let mut scores = vec![0.0_f64; known.len()];
    for text in texts {
        for (place, score) in index.near(&matcher.profile(text), FLOOR) {
            scores[place] = scores[place].max(score);
        }
    }
    let weighed = |(known, score): (&&'a Known, f64)| {
        (*known, score + if known.has_record { RECORD_BONUS } else { 0.0 })
    };
    let mut ranked: Vec<_> = known.iter().zip(scores).map(weighed).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.into_iter().map(|(known, _)| known).collect()
}

/// `known`, with each lesson followed by those in like words. In a list of hundreds, a reader overlooks
/// a pair that stands far apart.
pub fn alike_together(known: Vec<Known>, matcher: &Matcher) -> Vec<Known> {
    let profiles: Vec<_> = known.par_iter().map(|it| matcher.profile_as(it.id, &it.text)).collect();
    let index = Index::new(&profiles);
    let mut unplaced: Vec<_> = known.into_iter().map(Some).collect();
    let mut placed = Vec::new();
    for first in 0..unplaced.len() {
        let mut next = Some(first);
        while let Some((at, lesson)) = next.and_then(|at| Some((at, unplaced[at].take()?))) {
            placed.push(lesson);
            let mut near = index.near(&profiles[at], ALIKE).into_iter().map(|(other, _)| other);
            next = near.find(|other| unplaced[*other].is_some());
        }
    }
    placed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::Settings;

    #[test]
    fn lessons_in_like_words_stand_side_by_side() {
        let texts = ["Weigh each parcel", "Count the pallets", "Lock the depot", "Weigh a parcel twice"];
        let known = texts.iter().map(|text| Known::new(Id::of(text), text)).collect();
        let placed = alike_together(known, &Matcher::new(&Settings::default()));
        assert_eq!(Vec::from_iter(placed.iter().map(|it| &*it.text)), [0, 3, 1, 2].map(|at| texts[at]));
    }
}
