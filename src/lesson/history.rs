//! The steps that a record has gone through.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Detail, State, vocabulary};

/// Stands for the person in a step on a proposal's branch. Who merges it is known only afterwards.
pub(super) const WHOEVER_MERGES: &str = "pull request";

/// One line of a record's history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StepText", into = "StepText")]
pub struct Step {
    pub at: Timestamp,
    /// The state after this step.
    pub state: State,
    pub action: Action,
    /// The person who decided. An automatic step has none.
    pub by: Option<String>,
    pub detail: Detail,
}

/// A step as a record's file and our JSON have it.
#[derive(Serialize, Deserialize)]
pub struct StepText {
    pub at: Timestamp,
    pub state: State,
    pub action: Action,
    pub by: Option<String>,
    pub detail: String,
}

impl From<StepText> for Step {
    fn from(StepText { at, state, action, by, detail }: StepText) -> Self {
        Self { at, state, action, by, detail: Detail::read(action, detail) }
    }
}

impl From<Step> for StepText {
    fn from(Step { at, state, action, by, detail }: Step) -> Self {
        Self { at, state, action, by, detail: detail.to_string() }
    }
}

impl Step {
    /// Whether it is the answer on a proposal's branch, and lacks the name of whoever merged that.
    pub fn awaits_name(&self) -> bool {
        self.action.is_decision() && self.by.as_deref() == Some(WHOEVER_MERGES)
    }
}

vocabulary! {
    /// What a step of a record's history did.
    Action {
        Proposed = "proposed",
        /// The operator worded its guardrail in the configuration.
        Declared = "declared",
        Approved = "approved",
        Rejected = "rejected",
        Retired = "retired",
        Edited = "edited",
        Merged = "merged",
        /// A request to retire or reinstate was queued.
        Requested = "requested",
        /// A request to retire or reinstate was turned down.
        Declined = "declined",
        /// A request that nobody answered no longer holds.
        Withdrawn = "withdrawn",
        /// An automatic transition.
        Moved = "moved",
        /// A rejection was taken back, or an unreviewed lesson was queued again.
        Reopened = "reopened",
    }
}

impl Action {
    /// Whether the step is a person's answer at the gate.
    pub fn is_decision(self) -> bool {
        matches!(self, Self::Approved | Self::Rejected | Self::Retired | Self::Declined)
    }

    /// Whether it opens a request.
    pub fn asks(self) -> bool {
        matches!(self, Self::Proposed | Self::Requested | Self::Reopened)
    }
}
