//! What a lesson's next transition needs, in a sentence.

use super::machine::{self, Next, Position};
use super::observe::{Nearby, Observed};
use super::rate::Rate;
use crate::config::lifecycle::Settings;
use crate::lesson::{Id, Review, State};
use crate::text::wording;

pub fn sentence(
    id: Id,
    at: &Position,
    (observed, which_days): (Observed, &str),
    doubt: Option<&Nearby>,
    settings: &Settings,
) -> String {
    let gap = Gap { id, at, observed, which_days, doubt, settings };
    match (machine::next(at, settings), at.request) {
        (Some(Next::Move(_, state)), _) => return format!("the next `lessons maintain` makes it {state}"),
        (Some(Next::Ask(_, request)), _) => {
            return format!("the next `lessons maintain` asks to {request} it");
        }
        (Some(Next::Withdraw(_)), _) => {
            return "the next `lessons maintain` withdraws the request".to_owned();
        }
        (None, Some(request)) => {
            let request = if at.merging { "merge" } else { request.as_str() };
            return format!(
                "the request to {request} it needs `lessons approve {id}` or `lessons reject {id}`"
            );
        }
        (None, None) => {}
    }
    match at.state {
        State::New if at.declared && at.review == Review::Approved => gap.rise("becoming active"),
        State::New => format!("becoming active needs `lessons approve {id}`"),
        _ if at.review == Review::Rejected => {
            format!("it was rejected; only `lessons approve {id}` activates it")
        }
        State::Active => gap.fall("decaying", |rate| rate.at_most(at.threshold.share(settings.decaying_at))),
        State::Decaying if at.pinned => {
            format!(
                "it is pinned, so only `lessons retire {id}` ends it; {}",
                gap.rise("becoming active again")
            )
        }
        State::Decaying => {
            let goal = if at.has_line { "a request to retire it" } else { "becoming inactive" };
            gap.fall(goal, |rate| rate.below(at.threshold.share(settings.inactive_below)))
        }
        State::Inactive if at.review == Review::Pending => gap.rise("returning to the queue"),
        State::Inactive if at.has_line || at.retired => gap.rise("a request to reinstate it"),
        State::Inactive => gap.rise("becoming active again"),
    }
}

/// The distance between a lesson and a transition.
struct Gap<'a> {
    id: Id,
    at: &'a Position,
    observed: Observed,
    which_days: &'a str,
    doubt: Option<&'a Nearby>,
    settings: &'a Settings,
}

impl Gap<'_> {
    fn fall(&self, goal: &str, is_low_enough: impl Fn(Rate) -> bool) -> String {
        let window = usize::from(self.settings.window);
        let allowed = (0..=window).rfind(|failures| is_low_enough(Rate { failures: *failures, of: window }));
        let mut needs = Vec::new();
        let allowed = allowed.unwrap_or_default();
        // With a whole window still to come, today's failures will all have left it.
        if let (fewer @ 1.., 1..) = (self.at.recent.failures.saturating_sub(allowed), self.at.since) {
            needs.push(format!("{fewer} fewer failure{} in the last {window}", wording::plural(fewer)));
        }
        if let more @ 1.. = window.saturating_sub(self.at.since) {
            needs.push(match self.observed {
                Observed::Outcomes => format!("{more} more outcome{}", wording::plural(more)),
                Observed::Days => format!("{more} more day{} {}", wording::plural(more), self.which_days),
            });
        }
        if self.at.since == 0 {
            needs.push(format!("at most {allowed} failure{} among them", wording::plural(allowed)));
        }
        needs.extend(self.doubt.map(|Nearby { id, path, line, .. }| {
            let own = self.id;
            format!("your answer on the likely repeat at {path}:{line} (`lessons link {id} {own}`, or with `--different`)")
        }));
        let lead = if self.doubt.is_none() && !self.at.failed_since_decision {
            "nothing for you to do; "
        } else {
            ""
        };
        format!("{lead}{goal} needs {}", needs.join(" and "))
    }

    fn rise(&self, goal: &str) -> String {
        let (Rate { failures, of }, window) = (self.at.recent, usize::from(self.settings.window));
        let reaches = |more: &usize| {
            Rate { failures: failures + more, of: (of + more).min(window) }.at_least(self.at.threshold)
        };
        match (0..=window).find(reaches).unwrap_or(window) {
            0 => format!("{goal} needs a failure since the last decision"),
            more => format!("{goal} needs {more} more failure{} in the last {window}", wording::plural(more)),
        }
    }
}
