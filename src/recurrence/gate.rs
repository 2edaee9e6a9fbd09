//! Counts a lesson's days against those that it needs.

use super::Inputs;
use super::groups::Entry;
use crate::config::recurrence::Settings;
use crate::lesson::{Day, Record, Severity, Tag};

/// The numbers that decide whether a lesson is proposed.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub tag: Tag,
    pub severity: Option<Severity>,
    pub labelled_rule: bool,
    /// The most distinct days within one window.
    pub days: usize,
    /// Distinct days that lie outside that window.
    pub outside: usize,
    /// Sightings without a date.
    pub undated: usize,
    /// Sightings that are dated later than today.
    pub future: usize,
    pub needed: usize,
}

impl Gate {
    pub fn of<'a>(
        entries: impl Iterator<Item = &'a Entry<'a>>,
        record: Option<&Record>,
        inputs: Inputs<'_>,
    ) -> Self {
        let settings = inputs.settings;
        let (mut tag, mut severity, mut labelled_rule) = (Tag::Untagged, None, false);
        let (mut dated, mut undated, mut future) = (Vec::new(), 0, 0);
        for entry in entries {
            (tag, severity) = (tag.max(entry.tag), severity.max(entry.severity));
            labelled_rule |= entry.labelled_rule;
            match entry.day {
                Some(day) if day > inputs.today => future += 1,
                Some(day) => dated.push(day_number(day)),
                None => undated += 1,
            }
        }
        if let Some(record) = record {
            (tag, severity) = (record.tag, record.severity);
        }
        dated.sort_unstable();
        dated.dedup();
        let window = i64::from(settings.window);
        let reach = |(at, first): (usize, &i64)| dated.partition_point(|day| day - first <= window) - at;
        let within = dated.iter().enumerate().map(reach).max().unwrap_or(0);
        let mut gate = Self {
            tag,
            severity,
            labelled_rule,
            // A sighting without a true date was written on some day, perhaps one already counted.
            days: within.max((undated + future).min(1)),
            outside: dated.len() - within,
            undated,
            future,
            needed: settings.days(tag),
        };
        if gate.is_urgent() {
            gate.needed = 1;
        }
        gate
    }

    pub fn is_urgent(&self) -> bool {
        self.tag == Tag::Rule && self.severity >= Some(Severity::High)
    }

    pub fn is_met(&self) -> bool {
        self.days >= self.needed
    }

    /// Such as "seen on 1 day; a rule needs 2 within 60 days of each other".
    pub fn explain(&self, certain_days: usize, settings: &Settings) -> String {
        let days = |count| if count == 1 { "1 day".to_owned() } else { format!("{count} days") };
        let mut asides = Vec::new();
        if self.days > certain_days {
            asides
                .push(format!("{} in other words, not yet confirmed as the same", self.days - certain_days));
        }
        if self.outside > 0 {
            asides.push(format!("{} more too far apart to count", self.outside));
        }
        if self.undated > 0 {
            asides.push(format!("{} without a date, which adds no day", self.undated));
        }
        if self.future > 0 {
            asides.push(format!("{} dated after today, which adds no day", self.future));
        }
        let asides = if asides.is_empty() { String::new() } else { format!(" ({})", asides.join("; ")) };
        let enough = format!("{} within {} of each other", self.needed, days(settings.window.into()));
        let needs = match (self.tag, self.severity) {
            (_, Some(severity)) if self.is_urgent() => {
                format!("a rule of {severity} severity needs no repeat")
            }
            (Tag::Untagged, _) => format!("a lesson needs {enough}"),
            (tag, _) => format!("a {tag} needs {enough}"),
        };
        format!("seen on {}{asides}; {needs}", days(self.days))
    }
}

/// Days since a fixed one, for subtraction.
pub fn day_number(day: Day) -> i64 {
    day.duration_since(Day::ZERO).as_hours() / 24
}
