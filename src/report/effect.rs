//! How often a mistake was made before its lesson came into force, and since.

use jiff::Timestamp;
use serde::Serialize;

use crate::lesson::Day;
use crate::lifecycle::{Observation, Rate};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Effect {
    /// The last window before.
    pub before: Rate,
    /// Every observation since.
    pub after: Rate,
    /// Less than a window has been observed since.
    pub is_early: bool,
}

impl Effect {
    /// `None` unless there are observations on both sides of `activated`.
    pub fn of(observations: &[Observation], activated: (Timestamp, Day), window: u16) -> Option<Self> {
        let (before, after) =
            observations.split_at(observations.partition_point(|it| !it.is_after(activated)));
        let before = Rate::latest(before.iter().map(|it| it.failed), window);
        let after = Rate { failures: after.iter().filter(|it| it.failed).count(), of: after.len() };
        (before.of > 0 && after.of > 0).then_some(Self { before, after, is_early: after.of < window.into() })
    }
}

/// How many lessons went each way. An early one is counted as that alone.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Effects {
    pub lower: usize,
    pub not_lower: usize,
    pub early: usize,
}

impl Effects {
    pub fn of(effects: impl Iterator<Item = Effect>) -> Self {
        let mut all = Self::default();
        for effect in effects {
            match effect {
                Effect { is_early: true, .. } => all.early += 1,
                Effect { before, after, .. } if after.below(before) => all.lower += 1,
                _ => all.not_lower += 1,
            }
        }
        all
    }
}
