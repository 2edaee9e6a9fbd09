//! Properties of the machine, over random lives. Its edges are tested through the binary.

use std::collections::BTreeSet;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;

use super::*;
use crate::files::Snapshot;
use crate::lesson::{
    Action, Amendment, Change, Day, Event, Id, Record, Review, Sighting, Signature, State, Tag,
};
use crate::matching::Matcher;
use crate::recurrence;
use crate::recurrence::Inputs;
use crate::text::markdown::tests::repeatable;

const NOTED: &str = "Open an export before calling it finished";
const GUARDRAILS: [&str; 2] = ["declared", "undeclared"];

/// Something that happens in a workspace. A lesson is named by its place among the records.
#[derive(Clone, Debug)]
enum Happening {
    /// So many observations, of which so many in 20 fail: of a guardrail, or else of the notes.
    Observe {
        guardrail: Option<usize>,
        count: usize,
        in_20: usize,
    },
    Approve {
        lesson: usize,
        packets_only: bool,
    },
    Reject(usize),
    Retire(usize),
    Pin(usize),
}

fn life() -> impl Strategy<Value = Vec<Happening>> {
    let rate = prop_oneof![2 => 0..2usize, 2 => 0..=20usize];
    let observe = (proptest::option::weighted(0.67, 0..2usize), 1..30usize, rate);
    let happening = prop_oneof![
        20 => observe.prop_map(|(guardrail, count, in_20)| Happening::Observe { guardrail, count, in_20 }),
        4 => (0..3usize, any::<bool>()).prop_map(|(lesson, packets_only)| Happening::Approve { lesson, packets_only }),
        1 => (0..3usize).prop_map(Happening::Reject),
        1 => (0..3usize).prop_map(Happening::Retire),
        1 => (0..3usize).prop_map(Happening::Pin),
    ];
    proptest::collection::vec(happening, 1..50)
}

fn day_of(at: Timestamp) -> Day {
    TimeZone::UTC.to_datetime(at).date()
}

struct World {
    now: Timestamp,
    snapshot: Snapshot,
    outcomes: Vec<Event<Outcome>>,
    sightings: Vec<Sighting>,
    days: BTreeSet<Day>,
    matcher: Matcher,
}

impl World {
    fn new() -> Self {
        let now = "2026-01-01T09:00:00Z".parse().unwrap();
        let mut record = Record::new(Id::of(NOTED), NOTED, Tag::Rule);
        record.target = Some("AGENTS.md".to_owned());
        let record = record.proposed(now, None, "");
        let snapshot = Snapshot { records: vec![record], ..Snapshot::default() };
        let matcher = Matcher::new(&Default::default());
        Self { now, snapshot, outcomes: Vec::new(), sightings: Vec::new(), days: BTreeSet::new(), matcher }
    }

    fn wait(&mut self, days: i64) {
        self.now += SignedDuration::from_hours(24 * days);
    }

    fn undergo(&mut self, happening: &Happening) {
        self.wait(1);
        let signed = Signature { at: self.now, by: "Operator" };
        let record = |place: usize| &self.snapshot.records[place % self.snapshot.records.len()];
        let update =
            |place, after: Option<Record>| Vec::from_iter(after.map(|it| Change::update(record(place), it)));
        let changes = match *happening {
            Happening::Observe { guardrail, count, in_20 } => {
                return (0..count).for_each(|nth| self.observe(guardrail, nth * in_20 % 20 < in_20));
            }
            Happening::Approve { lesson, packets_only } => {
                let amendment = Amendment { text: None, target: packets_only.then_some(None) };
                record(lesson).approve(None, &amendment, signed)
            }
            Happening::Reject(lesson) => update(lesson, record(lesson).reject("no", signed)),
            Happening::Retire(lesson) => update(lesson, record(lesson).retire("no", signed)),
            Happening::Pin(lesson) => {
                let mut after = record(lesson).clone();
                after.pinned = true;
                update(lesson, Some(after))
            }
        };
        self.snapshot.apply(&changes);
    }

    fn observe(&mut self, guardrail: Option<usize>, failed: bool) {
        self.wait(1);
        let Some(guardrail) = guardrail else {
            self.days.insert(day_of(self.now));
            return self.sightings.extend(failed.then(|| Sighting {
                tag: Tag::Rule,
                ..Sighting::new(
                    NOTED.to_owned(),
                    Some(day_of(self.now)),
                    format!("memory/{}.md", day_of(self.now)).into(),
                    1,
                )
            }));
        };
        let result = if failed { Trial::Fail } else { Trial::Pass };
        let what = Outcome { guardrail: Some(GUARDRAILS[guardrail].to_owned()), lesson: None, result };
        self.outcomes.push(Event {
            id: self.outcomes.len().to_string(),
            at: self.now,
            seq: 0,
            run: None,
            what,
        });
    }

    fn maintain(&mut self) -> Vec<Step> {
        let records = &self.snapshot.records;
        let (recurrence, settings) = Default::default();
        let guardrails = serde_yaml::from_str("declared: { text: Say what each error path does }").unwrap();
        let survey = recurrence::survey(Inputs {
            sightings: &self.sightings,
            records,
            ..Inputs::new(&self.matcher, &recurrence)
        });
        let observer = Observer::new(Facts {
            days_of_use: None,
            outcomes: &self.outcomes,
            closures: &[],
            note_days: &self.days,
            survey: &survey,
            settings: &settings,
            guardrails: &guardrails,
            now: self.now,
            day_of: &day_of,
        });
        let steps = steps(records, &observer, "AGENTS.md");
        self.snapshot.apply(&steps.iter().flat_map(|step| step.changes.clone()).collect::<Vec<_>>());
        steps
    }
}

/// Every automatic step of a life in which `maintain` runs after each happening.
fn steps_of(life: &[Happening]) -> Vec<(Change, Option<u8>)> {
    let mut world = World::new();
    let undergo = |happening| {
        world.undergo(happening);
        world.maintain()
    };
    life.iter().flat_map(undergo).map(|step| (step.changes[0].clone(), step.rule)).collect()
}

fn few() -> ProptestConfig {
    ProptestConfig { cases: 64, ..repeatable() }
}

#[test]
fn the_six_transitions_happen_and_no_other() {
    use State::{Active, Decaying, Inactive, New};
    let seen = std::cell::RefCell::new(BTreeSet::new());
    proptest!(few(), |(life in life())| {
        for (change, rule) in steps_of(&life) {
            let (from, to) = (change.before.map_or(New, |it| it.state()), change.after.unwrap().state());
            seen.borrow_mut().extend((from != to).then_some((rule, from, to)));
        }
    });
    let table = [(1, New, Active), (2, New, Inactive), (3, Active, Decaying), (4, Decaying, Active)];
    let table = table.into_iter().chain([(5, Decaying, Inactive), (6, Inactive, Active)]);
    assert_eq!(seen.into_inner(), table.map(|(rule, from, to)| (Some(rule), from, to)).collect());
}

proptest! {
    #![proptest_config(few())]

    #[test]
    fn no_line_enters_or_leaves_a_rule_file_without_a_decision(life in life()) {
        let line = |record: &Option<Record>| {
            record.as_ref().and_then(|it| Some((it.rule_file()?.to_owned(), it.title.clone())))
        };
        for (change, _) in steps_of(&life) {
            prop_assert_eq!(line(&change.before), line(&change.after));
        }
    }

    #[test]
    fn a_pin_a_rejection_and_a_retirement_hold(life in life()) {
        for (change, _) in steps_of(&life) {
            let (Some(before), Some(after)) = (change.before, change.after) else { continue };
            prop_assert_ne!(before.review(), Review::Rejected);
            if before.pinned && before.is_live() {
                prop_assert!(after.is_live() && after.request().is_none());
            }
            let decision = before.history().iter().rfind(|step| step.action.is_decision() && step.action != Action::Declined);
            if decision.is_some_and(|step| step.action == Action::Retired) {
                prop_assert_eq!(after.state(), State::Inactive);
            }
        }
    }

    #[test]
    fn silence_moves_nothing(life in life(), days in 0..2_000i64) {
        let mut world = World::new();
        for happening in &life {
            world.undergo(happening);
            world.maintain();
            world.wait(days);
            prop_assert!(world.maintain().is_empty());
        }
    }
}
