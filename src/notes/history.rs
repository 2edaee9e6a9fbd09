//! Holds the days that a file states against the calendar, and against when Git first saw its lines.
//!
//! Agents leave dates out, and invent them. A commit's day is the better evidence then.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::Reading;
use crate::lesson::{Day, Warning};

/// How many letters and digits tell a line. What follows may be edited or wrapped anew.
const TELLING_CHARS: usize = 48;

/// When the lines of the lesson files came.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// The day of the first commit. A shallow clone does not know it.
    pub began: Option<Day>,
    lines: FxHashMap<u64, Copies>,
}

/// The copies of one line.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Copies {
    present: i32,
    /// The file and the day with which there were more of them than ever before, oldest first.
    arrivals: Vec<(u64, Option<Day>)>,
}

/// The lines that one commit adds and removes.
#[derive(Default)]
pub struct Changes(FxHashMap<u64, (Vec<u64>, usize)>);

impl Changes {
    pub fn add(&mut self, path: &str, line: &str) {
        self.0.entry(key(line)).or_default().0.push(digest(path));
    }

    pub fn remove(&mut self, line: &str) {
        self.0.entry(key(line)).or_default().1 += 1;
    }
}

impl History {
    /// Takes in the next commit. A line that it only moves keeps its day. `day` is `None` for a first or
    /// shallow commit, which holds whatever was written before it.
    pub fn commit(&mut self, day: Option<Day>, changes: Changes) {
        for (line, (files, removed)) in changes.0 {
            let copies = self.lines.entry(line).or_default();
            copies.present -= removed as i32;
            for file in files {
                copies.present += 1;
                if copies.present > copies.arrivals.len() as i32 {
                    copies.arrivals.push((file, day));
                }
            }
        }
    }

    /// For each line of the file, the day on which it came, and the last day on which any copy of it did.
    fn arrivals(&self, path: &str, text: &str) -> Vec<Option<(Day, Day)>> {
        let file = digest(path);
        let mut unused = FxHashMap::default();
        let arrival = |line: &str| {
            let line = key(line);
            let all = &self.lines.get(&line)?.arrivals;
            let (days, last) = unused.entry(line).or_insert_with(|| {
                let mut here: Vec<_> =
                    all.iter().rev().filter(|(it, _)| *it == file).map(|(_, day)| *day).collect();
                // It was moved here from another file.
                here.extend(all.first().filter(|_| here.is_empty()).map(|(_, day)| *day));
                (here, all.iter().filter_map(|(_, day)| *day).max())
            });
            days.pop()?.zip(*last)
        };
        text.lines().map(arrival).collect()
    }
}

impl Reading {
    /// Corrects the days of the file at `path`, whose content is `text`.
    pub fn correct_days(&mut self, path: &str, text: &str, history: &History, today: Day) {
        let arrivals = match self.is_dated_by_entry && !history.lines.is_empty() {
            true => history.arrivals(path, &super::outline::uniform(text)),
            false => Vec::new(),
        };
        // Within a day, two dates may differ by their time zones alone.
        let is_after = |day: Day, other: Day| other.tomorrow().is_ok_and(|next| day > next);
        let mut future = self.day.take_if(|day| is_after(*day, today)).map(|day| (day, None));
        let of_sightings = self.sightings.iter_mut().map(|sighting| (sighting.line, &mut sighting.day, true));
        let of_lines =
            self.lines.iter_mut().filter(|it| !it.is_quotation).map(|it| (it.number, &mut it.day, false));
        for (line, day, is_lesson) in of_sightings.chain(of_lines) {
            let stated = day.take_if(|day| is_after(*day, today));
            future = future.or(stated.filter(|_| is_lesson).map(|day| (day, Some(line))));
            if let Some(&Some((came, last))) = arrivals.get(line - 1) {
                let is_possible = |day: &Day| {
                    !is_after(*day, last) && history.began.is_none_or(|began| !is_after(began, *day))
                };
                *day = day.filter(is_possible).or(Some(came).filter(|came| !is_after(*came, today)));
            }
        }
        if let Some((day, line)) = future {
            let message = format!(
                "the date {day} lies in the future, so it counts as no day; correct it, or the clock"
            );
            self.warnings.push(Warning::new(path, line, message));
        }
    }
}

/// The same for a line with another bullet, number, emphasis or letter case.
fn key(line: &str) -> u64 {
    let marks = |c: char| c.is_whitespace() || "#>-*+\u{FEFF}".contains(c);
    let line = line.trim_start_matches(marks);
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let line = unnumbered.strip_prefix(". ").or(unnumbered.strip_prefix(") ")).unwrap_or(line);
    let composed = unicode_normalization::UnicodeNormalization::nfc(line);
    let letters = composed.filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    digest(&letters.take(TELLING_CHARS).collect::<String>())
}

fn digest(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}
