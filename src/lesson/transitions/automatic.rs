//! The steps that need nobody. They ask, count and follow, and leave `review` as it is.

use jiff::Timestamp;

use crate::lesson::{Action, Detail, Record, Request, State};

impl Record {
    /// Begins the history of a new record. `by` is an operator who queued it early.
    pub fn proposed(mut self, at: Timestamp, by: Option<&str>, why: impl Into<Detail>) -> Self {
        self.log(at, Action::Proposed, by, why);
        self
    }

    /// Follows the fail rate into another state, which ends a request that the rate had made.
    pub fn move_to(&mut self, state: State, at: Timestamp, why: impl Into<Detail>) {
        self.state = state;
        self.request = self.request.filter(|_| self.has_lasting_request());
        self.log(at, Action::Moved, None, why);
    }

    /// Puts a question to the operator.
    pub fn ask(&mut self, request: Request, at: Timestamp, why: impl Into<Detail>) {
        self.request = Some(request);
        let action = if request == Request::Promote { Action::Reopened } else { Action::Requested };
        self.log(at, action, None, why);
    }

    /// Asks whether it should go, because `other` is the same lesson.
    pub fn ask_to_merge(&mut self, other: &Self, at: Timestamp) {
        self.merge_into = Some(other.id);
        self.ask(Request::Retire, at, format!("the same lesson as {}: {}", other.id, other.title));
    }

    /// Takes back a question that nobody has answered.
    pub fn withdraw_request(&mut self, at: Timestamp, why: impl Into<Detail>) {
        (self.request, self.merge_into) = (None, None);
        self.log(at, Action::Withdrawn, None, why);
    }

    /// Says in the history that the tool changed a field that holds no decision.
    pub fn log_upkeep(&mut self, at: Timestamp, changed: impl Into<Detail>) {
        self.log(at, Action::Edited, None, changed);
    }

    /// Drops a state that was typed into the file, for the one that the history leads to.
    pub fn restore_logged_state(&mut self) {
        self.state = self.logged_state();
    }
}
