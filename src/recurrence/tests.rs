use jiff::{Timestamp, ToSpan};

use super::*;
use crate::lesson::{Day, Evidence, Id, Link, Review, State, Tag, marks};
use crate::matching::Relation;

const EXPORT: &str = "Open an export before calling it finished";
/// Likely `EXPORT`.
const REWORDED: &str = "Always open the exported file before saying it is finished";
/// Shares no word with `EXPORT`.
const DISTANT: &str = "Look inside a report prior to sending";
const OTHER: &str = "Quote shell variables";

#[derive(Default)]
struct World {
    sightings: Vec<Sighting>,
    records: Vec<Record>,
    verdicts: Vec<Event<Verdict>>,
    standing: Vec<Standing>,
}

fn day(number: i32) -> Day {
    jiff::civil::date(2026, 1, 1) + number.days()
}

fn time(second: usize) -> Timestamp {
    Timestamp::from_second(second as i64).unwrap()
}

impl World {
    /// Each line goes into the note of its day.
    fn of(lines: &[(i32, &str)]) -> Self {
        let sighting = |(at, (number, line)): (usize, &(i32, &str))| {
            let marked = marks::split(line);
            Sighting {
                tag: marked.tag.unwrap_or(Tag::Untagged),
                severity: marked.severity,
                cites: marked.cites,
                ..Sighting::new(
                    marked.text,
                    Some(day(*number)),
                    format!("memory/{}.md", day(*number)).into(),
                    at + 1,
                )
            }
        };
        Self { sightings: lines.iter().enumerate().map(sighting).collect(), ..Self::default() }
    }

    fn record(mut self, title: &str, review: Review) -> Self {
        self.records.push(Record::reviewed(Id::of(title), title, review, time(self.records.len())));
        self
    }

    fn verdict(mut self, a: &str, b: &str, same: bool, by: Option<&str>) -> Self {
        let what = Verdict { a: Id::of(a), b: Id::of(b), same, by: by.map(str::to_owned) };
        let at = time(100 + self.verdicts.len());
        self.verdicts.insert(0, Event { id: at.to_string(), at, seq: 0, run: None, what });
        self
    }

    fn standing(mut self, text: &str) -> Self {
        self.standing.push(Standing {
            path: "AGENTS.md".into(),
            line: 7,
            text: text.into(),
            is_instruction: true,
            gives_order: true,
        });
        self
    }

    fn with<T>(&self, ask: impl FnOnce(Inputs<'_>) -> T) -> T {
        let Self { sightings, records, verdicts, standing } = self;
        let (matcher, settings) = (&Matcher::new(&Default::default()), &Settings::default());
        ask(Inputs { sightings, records, verdicts, standing, ..Inputs::new(matcher, settings) })
    }

    fn candidates(&self) -> Vec<Candidate> {
        self.with(|inputs| survey(inputs).candidates)
    }

    /// Each candidate's status, days and links.
    fn summary(&self) -> Vec<String> {
        let line = |candidate: Candidate| {
            let links = candidate.sightings.iter().map(|seen| format!(" {}", seen.link));
            format!("{} {}{}", candidate.status, candidate.days, links.collect::<String>())
        };
        self.candidates().into_iter().map(line).collect()
    }
}

mod counting;
mod decisions;
mod verdicts;
