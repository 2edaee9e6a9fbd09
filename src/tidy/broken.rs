//! Rules that keep being broken.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Code, Finding, Line};
use crate::lesson::{Day, Id};
use crate::text::wording::plural;

/// When one rule was broken, since it came into force.
#[derive(Default)]
pub struct Breaches {
    pub days: BTreeSet<Day>,
    pub runs: usize,
    /// The days of notes that likely repeat it, in words that nobody has confirmed.
    pub likely_days: BTreeSet<Day>,
}

/// The rules with `least` such days or runs. One that has a guard or a check has had its remedy.
pub fn find(lines: &[Line<'_>], mut breaches: FxHashMap<Id, Breaches>, least: usize) -> Vec<Finding> {
    let finding = |line: &Line<'_>| {
        let Breaches { days, runs, likely_days } = breaches.remove(&line.id)?;
        let (all, last) = (days.union(&likely_days).count(), days.union(&likely_days).last()?);
        let times =
            if runs > all { format!("in {runs} runs") } else { format!("on {all} day{}", plural(all)) };
        let message = match all - days.len() {
            0 => format!("it was broken {times}, last on {last}"),
            unconfirmed => format!(
                "it seems to have been broken {times}, last on {last} ({unconfirmed} in other words, which \
                 `lessons review` asks about)"
            ),
        };
        let is_enforced = line.record.is_some_and(|record| record.is_enforced());
        (all.max(runs) >= least && !is_enforced).then(|| Finding::new(Code::Broken, line, "", message))
    };
    lines.iter().filter(|line| line.is_instruction()).filter_map(finding).collect()
}
