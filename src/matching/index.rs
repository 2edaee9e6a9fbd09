//! Finds the wordings near another without comparing it to them all.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::profile::{Profile, score};
use crate::lesson::Id;

/// A search reads this many entries, those of the rarest words first. The words that are then left
/// are very common, and count only for the best wordings so far. That keeps all searches together linear.
const MOST_POSTINGS: usize = 2_000;
const MOST_FOLLOWED: usize = 100;

/// For each word, the wordings that have it. A wording is known by its place in the order given.
#[derive(Default)]
pub struct Index {
    /// Places in rising order, each with the word's weight there.
    postings: FxHashMap<u64, Vec<(u32, u8)>>,
    weights: Vec<u32>,
    /// One wording can be read in two ways (`main` and main), or have no content word at all.
    ids: FxHashMap<Id, Vec<u32>>,
}

impl Index {
    pub fn new<'a>(profiles: impl IntoIterator<Item = &'a Profile>) -> Self {
        let mut index = Self::default();
        for (place, profile) in (0..).zip(profiles) {
            for &(key, weight) in &profile.terms {
                index.postings.entry(key).or_default().push((place, weight));
            }
            index.ids.entry(profile.id()).or_default().push(place);
            index.weights.push(profile.weight);
        }
        index
    }

    /// The places and scores of the wordings that score `floor` or more, best first.
    pub fn near(&self, profile: &Profile, floor: f64) -> Vec<(usize, f64)> {
        self.near_among(profile, floor, 0..self.weights.len())
    }

    /// As `near`, among some of the wordings.
    pub fn near_among(&self, profile: &Profile, floor: f64, places: Range<usize>) -> Vec<(usize, f64)> {
        let within = |&(key, weight): &(u64, u8)| {
            let all = self.postings.get(&key)?;
            let [start, end] = [places.start, places.end]
                .map(|edge| all.partition_point(|(place, _)| (*place as usize) < edge));
            Some((&all[start..end], weight))
        };
        let mut lists: Vec<_> = profile.terms.iter().filter_map(within).collect();
        lists.sort_by_key(|(postings, _)| postings.len());
        let (mut shared, mut touched) = (vec![0u32; places.len()], Vec::new());
        let (mut left, mut lists) = (MOST_POSTINGS, lists.into_iter().peekable());
        while let Some((postings, weight)) = lists.next_if(|(postings, _)| postings.len() <= left) {
            left -= postings.len();
            for &(place, other) in postings {
                let sum = &mut shared[place as usize - places.start];
                touched.extend((*sum == 0).then_some(place as usize));
                *sum += u32::from(weight.min(other));
            }
        }
        if let Some((rarest, _)) = lists.peek() {
            let unseen = rarest
                .iter()
                .map(|(place, _)| *place as usize)
                .filter(|place| shared[place - places.start] == 0);
            touched.extend(unseen.take(MOST_FOLLOWED.saturating_sub(touched.len())).collect::<Vec<_>>());
            if touched.len() > MOST_FOLLOWED {
                touched.select_nth_unstable_by_key(MOST_FOLLOWED, |place| {
                    (Reverse(shared[place - places.start]), *place)
                });
                touched.truncate(MOST_FOLLOWED);
            }
        }
        for (postings, weight) in lists {
            for place in &touched {
                let found = postings.binary_search_by_key(place, |(place, _)| *place as usize);
                shared[place - places.start] += found.map_or(0, |at| u32::from(weight.min(postings[at].1)));
            }
        }
        let same = self.ids.get(&profile.id()).map_or(&[][..], Vec::as_slice);
        let mut near: Vec<_> = touched
            .into_iter()
            .map(|place| (place, shared[place - places.start], self.weights[place]))
            // Most share one common word, and are ruled out without a square root.
            .filter(|&(_, shared, weight)| {
                f64::from(shared) >= (floor - 0.01) * f64::from(weight.min(profile.weight))
            })
            .map(|(place, shared, weight)| (place, score(shared, profile.weight, weight)))
            .filter(|&(place, found)| found >= floor && same.binary_search(&(place as u32)).is_err())
            .collect();
        near.extend(
            same.iter().map(|place| (*place as usize, 1.0)).filter(|(place, _)| places.contains(place)),
        );
        near.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        near
    }
}
