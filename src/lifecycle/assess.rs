//! A lesson's numbers, as anyone could redo them by hand.

use serde::Serialize;

use super::machine::Position;
use super::needs;
use super::observe::{Nearby, Observation, Observed, Observer, Occurrence, guardrail_of};
use super::rate::Rate;
use crate::lesson::{Action, Detail, Id, Record, Review, State, Step};

const DAYS_OF_USE: &str = "of use";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assessment {
    pub id: Id,
    pub observed: Observed,
    /// Oldest first. Days begin one window before the lesson was first seen.
    pub observations: Vec<Observation>,
    /// The failures among the latest observations, of which there may be fewer than the window.
    pub recent: Rate,
    pub threshold: Rate,
    /// An active lesson decays at this rate, or less.
    pub decaying_at: Rate,
    /// A decaying lesson becomes inactive below this rate.
    pub inactive_below: Rate,
    /// When it came to its present state.
    pub state_since: Option<jiff::Timestamp>,
    /// How many observations were made since the last transition.
    pub since_transition: usize,
    /// When it last came into force.
    pub activated: Option<jiff::Timestamp>,
    /// The times that the mistake was made since then, oldest first.
    pub occurrences: Vec<Occurrence>,
    /// Likely occurrences in the window, which hold the lesson back until someone answers.
    pub unanswered: Vec<Nearby>,
    /// Sightings in the window that resemble it less.
    pub related: Vec<Nearby>,
    /// What the next transition needs, in a sentence.
    pub next: String,
    #[serde(skip)]
    pub(super) position: Position,
    /// Which days count, as in "20 days with a note".
    #[serde(skip)]
    pub which_days: &'static str,
}

impl Assessment {
    /// The counts, the rate and the threshold, in a sentence.
    pub fn numbers(&self) -> String {
        format!("{}; threshold {}", self.counts(), self.limit())
    }

    /// The recent rate, with the counts that give it.
    pub fn counts(&self) -> String {
        let recent @ Rate { failures, of } = self.recent;
        let which = self.which_days;
        let rate =
            if of < Rate::FEWEST_SHOWN { String::new() } else { format!(" ({:.0}%)", recent.percent()) };
        match self.observed {
            Observed::Outcomes if of == 0 => "no outcome yet".to_owned(),
            Observed::Days if of == 0 => format!("no day {which} yet"),
            Observed::Outcomes => format!("{failures} of the last {of} outcomes failed{rate}"),
            // Notes miss repeats, so their silence is never called a fix.
            Observed::Days if failures == 0 => {
                format!("no repeat recorded, 0 of the last {of} days {which}{rate}")
            }
            Observed::Days => format!("seen on {failures} of the last {of} days {which}{rate}"),
        }
    }

    /// The threshold, with its counts if it comes from the lesson's own past.
    fn limit(&self) -> String {
        let threshold @ Rate { failures, of } = self.threshold;
        match self.observed {
            Observed::Outcomes => threshold.to_string(),
            Observed::Days => format!("{threshold} ({failures} of {of})"),
        }
    }

    /// What is counted, and when that is a failure.
    pub fn measure(&self, record: &Record) -> String {
        let (what, failure) = match self.observed {
            Observed::Days if self.which_days == DAYS_OF_USE => (
                "the latest days of use, when it fitted a task or a reader saw the sessions",
                "A day with this mistake",
            ),
            Observed::Days => ("the latest days that have any note", "A day whose note repeats this mistake"),
            Observed::Outcomes if record.guardrail.is_some() => {
                ("the latest outcomes of its guardrail", "A `fail`")
            }
            Observed::Outcomes if record.guard.is_empty() => ("the latest runs of its check", "A violation"),
            Observed::Outcomes => {
                ("the latest runs in which an agent used tools", "A run in which the guard fired")
            }
        };
        let from = self.window().first().map(|first| format!(", from {} on", first.day)).unwrap_or_default();
        format!("{what}{from}. {failure} is a failure")
    }

    /// The threshold, and what it does in the lesson's present state.
    pub fn thresholds(&self, record: &Record) -> String {
        let effect = match record.state() {
            _ if record.review() == Review::Rejected => return String::new(),
            State::New | State::Inactive => "A lesson that fails this often is needed".to_owned(),
            State::Active => {
                "It triggers nothing, and only sets how rare the mistake must become before the rule \
                              is marked decaying (improving); see Next"
                    .to_owned()
            }
            State::Decaying => {
                format!("At that rate it would be active again, and below {} it can end", self.inactive_below)
            }
        };
        format!("{}. {effect}", self.limit())
    }

    /// The observations that make the recent rate.
    pub fn window(&self) -> &[Observation] {
        &self.observations[self.observations.len() - self.recent.of..]
    }
}

impl Observer<'_> {
    pub fn assess(&self, record: &Record) -> Assessment {
        let settings = self.facts.settings;
        let activated = last_change(record, State::is_live, |step| step.state.is_live()).map(|step| step.at);
        let (observed, observations) = self.observations(record, activated.unwrap_or(self.facts.now));
        let rate = |seen: &[Observation]| Rate::latest(seen.iter().map(|it| it.failed), settings.window);
        // With no such step in the history, every observation comes after it.
        let after = |at: Option<jiff::Timestamp>| {
            let moment = at.map(|at| self.moment(at));
            observations.partition_point(|it| moment.is_some_and(|moment| !it.is_after(moment)))
        };

        // A lesson decays only after a whole window in force. Without this, a clone that lacks the notes
        // would take the quoted evidence from before the approval for the latest days.
        let is_past_its_start = observed == Observed::Days && record.state() == State::Decaying;
        let recent = rate(&observations[if is_past_its_start { after(activated) } else { 0 }..]);
        let threshold = match observed {
            Observed::Outcomes => Rate::per_cent(settings.threshold),
            Observed::Days => {
                let failures = rate(&observations[..after(activated.or(Some(self.facts.now)))]).failures;
                Rate { failures: failures.max(settings.least_failures.into()), of: settings.window.into() }
            }
        };
        let (unanswered, related) = match observations.get(observations.len() - recent.of) {
            Some(first) if observed == Observed::Days && record.is_live() => self.nearby(record, first.day),
            _ => Default::default(),
        };
        let transition = last_change(record, |state| state, |_| true);
        // A hand-written rule may have stood for years, but nobody watched it until it got its record.
        let watched_from = transition
            .into_iter()
            .chain(record.history().get(1).filter(|_| record.written_in.is_some()))
            .map(|step| step.at)
            .max();
        let decision = record.history().iter().rfind(|step| step.action.is_decision());
        let position = Position {
            state: record.state(),
            review: record.review(),
            request: record.request(),
            merging: record.has_lasting_request(),
            pinned: record.pinned,
            declared: guardrail_of(record).is_some_and(|name| self.facts.guardrails.text(&name).is_some()),
            born_from_outcomes: record
                .history()
                .first()
                .is_some_and(|step| matches!(step.detail, Detail::BornFromOutcomes { .. })),
            has_line: record.target.is_some(),
            retired: is_retired(record),
            recent,
            threshold,
            since: observations.len() - after(watched_from),
            in_doubt: !unanswered.is_empty(),
            failed_since_decision: observations[after(decision.map(|step| step.at))..]
                .iter()
                .any(|it| it.failed),
        };
        let in_force = activated.filter(|_| record.review() == Review::Approved);
        let which_days = if self.facts.days_of_use.is_some_and(|days| {
            !days.read.is_empty() || record.ids().any(|id| days.matched.contains_key(&id))
        }) {
            DAYS_OF_USE
        } else {
            "with a note"
        };
        Assessment {
            id: record.id,
            which_days,
            observed,
            recent,
            threshold,
            decaying_at: threshold.share(settings.decaying_at),
            inactive_below: threshold.share(settings.inactive_below),
            state_since: transition.map(|step| step.at),
            since_transition: position.since,
            activated,
            occurrences: in_force.map(|since| self.occurrences(record, since)).unwrap_or_default(),
            next: needs::sentence(record.id, &position, (observed, which_days), unanswered.first(), settings),
            observations,
            unanswered,
            related,
            position,
        }
    }
}

/// Whether a lesson is inactive by a person's word, and not by its rate.
pub fn is_retired(record: &Record) -> bool {
    let is_cause = |step: &&Step| {
        step.state != State::Inactive || matches!(step.action, Action::Moved | Action::Retired)
    };
    let cause = record.history().iter().rfind(is_cause);
    record.state() == State::Inactive
        && !cause.is_some_and(|step| step.action == Action::Moved && step.state == State::Inactive)
}

/// The latest `wanted` step at which `aspect` of the state became different.
fn last_change<T: PartialEq>(
    record: &Record,
    aspect: impl Fn(State) -> T,
    wanted: impl Fn(&Step) -> bool,
) -> Option<&Step> {
    let history = record.history();
    let changes = |at: usize| at == 0 || aspect(history[at - 1].state) != aspect(history[at].state);
    (0..history.len()).rfind(|at| changes(*at) && wanted(&history[*at])).map(|at| &history[at])
}
