//! The automatic transitions. A person's own are in `decision`.

use super::rate::Rate;
use crate::config::lifecycle::Settings;
use crate::lesson::{Request, Review, State};

/// All that decides where a lesson goes next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub state: State,
    pub review: Review,
    pub request: Option<Request>,
    /// The open request is to merge it into another lesson, which no rate answers.
    pub merging: bool,
    pub pinned: bool,
    /// Its guardrail is declared in the configuration.
    pub declared: bool,
    pub born_from_outcomes: bool,
    /// While it is live, it has a line in a rule file.
    pub has_line: bool,
    /// A person made it inactive.
    pub retired: bool,
    pub recent: Rate,
    pub threshold: Rate,
    /// The observations made since its last transition.
    pub since: usize,
    /// The window holds a likely occurrence on which nobody has given a verdict.
    pub in_doubt: bool,
    pub failed_since_decision: bool,
}

/// What the evidence calls for, by the rule of that number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Move(u8, State),
    /// The transition is a person's to make, and the state waits for the answer.
    Ask(u8, Request),
    /// The rule no longer supports the request that it made.
    Withdraw(u8),
}

pub fn next(at: &Position, settings: &Settings) -> Option<Next> {
    use State::{Active, Decaying, Inactive, New};

    let failing = at.recent.at_least(at.threshold);
    let improving = at.recent.at_most(at.threshold.share(settings.decaying_at));
    let quiet = at.recent.below(at.threshold.share(settings.inactive_below));
    let watched = at.since >= settings.window.into() && !at.in_doubt;
    let is_back = failing && at.failed_since_decision;
    // A clone that lacks the notes has no rate, and so no grounds to withdraw a request.
    let refuted = at.pinned || !quiet && at.recent.of > 0;

    Some(match (at.state, at.request) {
        _ if at.review == Review::Rejected => return None,
        (New, _) if at.declared && at.review == Review::Approved && failing => Next::Move(1, Active),
        (New, _) if at.born_from_outcomes && quiet => Next::Move(2, Inactive),
        (Active, _) if improving && watched => Next::Move(3, Decaying),
        (Decaying, _) if failing => Next::Move(4, Active),
        (Decaying, None) if quiet && watched && !at.pinned => match at.has_line {
            true => Next::Ask(5, Request::Retire),
            false => Next::Move(5, Inactive),
        },
        (Decaying, Some(Request::Retire)) if refuted && !at.merging => Next::Withdraw(5),
        (Inactive, None) if is_back => match at.review {
            Review::Pending => Next::Ask(6, Request::Promote),
            _ if at.has_line || at.retired => Next::Ask(6, Request::Reinstate),
            _ => Next::Move(6, Active),
        },
        (Inactive, Some(Request::Promote | Request::Reinstate)) if quiet => Next::Withdraw(6),
        _ => return None,
    })
}
