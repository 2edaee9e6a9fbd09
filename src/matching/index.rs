//! Finds the wordings near another without comparing it to them all.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::profile::{Profile, score};
use crate::lesson::Id;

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

    /// As `near`, at a cost that grows with `places` and not with the whole index.
    pub fn near_among(&self, profile: &Profile, floor: f64, places: Range<usize>) -> Vec<(usize, f64)> {
        let mut shared = vec![0u32; places.len()];
        let mut touched = Vec::new();
        for &(key, weight) in &profile.terms {
            let Some(postings) = self.postings.get(&key) else { continue };
            let first = postings.partition_point(|(place, _)| (*place as usize) < places.start);
            for &(place, other) in
                postings[first..].iter().take_while(|(place, _)| (*place as usize) < places.end)
            {
                let sum = &mut shared[place as usize - places.start];
                if *sum == 0 {
                    touched.push(place as usize);
                }
                *sum += u32::from(weight.min(other));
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
