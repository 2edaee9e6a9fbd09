//! What a person's answer makes of a record.

use super::{Amendment, Signature};
use crate::lesson::{Action, Change, Detail, Id, Level, Link, Record, Request, Review, State, merge};

impl Record {
    /// The changes of a yes: to the open request if there is one, else to the lesson itself. `into` is
    /// the record that a request to merge names. No changes means that it already stands so.
    pub fn approve(&self, into: Option<&Self>, amendment: &Amendment, signed: Signature<'_>) -> Vec<Change> {
        if self.request == Some(Request::Retire) {
            let Some(into) = into.filter(|into| into.id != self.id) else {
                let why = self
                    .last(Action::Requested)
                    .map_or("as requested".to_owned(), |step| step.detail.to_string());
                return vec![Change::update(self, self.deactivated(Action::Retired, &why, signed))];
            };
            // Agreeing that two lessons are one must not lose the rule when the older is still unreviewed.
            let kept = match into.review {
                Review::Pending => {
                    into.activated(&Amendment { text: None, target: Some(self.target.clone()) }, signed)
                }
                Review::Approved | Review::Rejected => into.clone(),
            };
            return vec![Change::remove(self), Change::update(into, merge::absorb_for(&kept, self, signed))];
        }
        let stands = self.review == Review::Approved && self.state == State::Active && self.request.is_none();
        let after = if stands { self.amended(amendment, signed) } else { self.activated(amendment, signed) };
        (after != *self).then(|| Change::update(self, after)).into_iter().collect()
    }

    /// The record after a no: to the open request if it is to retire or reinstate, else to the lesson.
    /// `None` if it already stands so.
    pub fn reject(&self, reason: &str, signed: Signature<'_>) -> Option<Self> {
        if let Some(request @ (Request::Retire | Request::Reinstate)) = self.request {
            let mut after = self.clone();
            // A refused merge says that two lessons differ, and nothing about whether this one is needed.
            after.pinned |= request == Request::Retire && self.merge_into.is_none();
            (after.request, after.merge_into) = (None, None);
            after.log(signed.at, Action::Declined, Some(signed.by), reason);
            return Some(after);
        }
        let stands =
            self.review == Review::Rejected && self.request.is_none() && self.reason() == Some(reason);
        (!stands).then(|| self.deactivated(Action::Rejected, reason, signed))
    }

    /// The record once a person has withdrawn it. `None` if it already stands so.
    pub fn retire(&self, reason: &str, signed: Signature<'_>) -> Option<Self> {
        let by_a_person = self.history.last().is_some_and(|step| step.action.is_decision());
        match self.review {
            _ if self.state == State::Inactive && self.request.is_none() && by_a_person => None,
            Review::Approved => Some(self.deactivated(Action::Retired, reason, signed)),
            // Left pending, it would come back to the queue.
            Review::Pending | Review::Rejected => Some(self.deactivated(Action::Rejected, reason, signed)),
        }
    }

    /// The record back in the queue, with its last decision taken back.
    pub fn reopen(&self, signed: Signature<'_>) -> Self {
        let mut after = self.undecided();
        after.log(signed.at, Action::Reopened, Some(signed.by), "set to pending by hand");
        after
    }

    /// Makes the decision that someone typed into `review`. `None` for a rejection with no reason.
    pub fn confirm_typed_review(&self, signed: Signature<'_>) -> Option<Self> {
        Some(match self.review {
            Review::Approved => self.undecided().activated(&Amendment::default(), signed),
            Review::Rejected => self.deactivated(Action::Rejected, self.reason()?, signed),
            Review::Pending => self.reopen(signed),
        })
    }

    /// The record with a person's wording or file, and a line of history if that changes it.
    pub fn amended(&self, amendment: &Amendment, signed: Signature<'_>) -> Self {
        let mut after = self.clone();
        let changed = after.amend(amendment);
        if !changed.is_empty() {
            after.log_edit(signed, changed.join("; "));
        }
        after
    }

    /// Makes the changes, and says what they were, for [`Self::log_edit`].
    pub fn amend(&mut self, amendment: &Amendment) -> Vec<String> {
        let mut changed = Vec::new();
        if let Some(text) = amendment.text.as_ref().filter(|text| **text != self.title) {
            changed.push(format!("reworded from \"{}\"", self.title));
            self.reword(text);
        }
        // Naming any place ends a rule's life as a line that a person keeps by hand.
        let moves = |target: &&Option<String>| **target != self.target || self.written_in.is_some();
        if let Some(target) = amendment.target.as_ref().filter(moves) {
            (self.target, self.written_in) = (target.clone(), None);
            let how = if self.is_live() { "moved to" } else { "now meant for" };
            changed.push(format!("{how} {}", self.place()));
        }
        changed
    }

    /// Gives the lesson a person's words. The agent's stay beside them, and both name it.
    pub fn reword(&mut self, text: &str) {
        let old = std::mem::replace(&mut self.title, text.to_owned());
        [Id::of(&old), Id::of(text)].into_iter().for_each(|id| self.add_alias(id));
        self.original.get_or_insert(old);
    }

    /// Says in the history that a person changed the wording, place or settings.
    pub fn log_edit(&mut self, signed: Signature<'_>, changed: impl Into<Detail>) {
        // A state that was typed into the file must not enter the history along with an edit.
        let typed = self.state;
        self.state = self.logged_state();
        self.log(signed.at, Action::Edited, Some(signed.by), changed);
        self.state = typed;
    }

    fn activated(&self, amendment: &Amendment, signed: Signature<'_>) -> Self {
        let mut after = self.clone();
        let mut detail = after.amend(amendment);
        let mut confirmed = Vec::new();
        for evidence in after.evidence.iter_mut().filter(|evidence| evidence.link == Link::Likely) {
            evidence.link = Link::Confirmed;
            confirmed.push(Id::of(&evidence.text));
        }
        confirmed.into_iter().for_each(|id| after.add_alias(id));
        if amendment.target.is_none() {
            detail.push(format!("for {}", after.place()));
        }
        after.pinned |= after.is_enforced() && self.review != Review::Approved;
        (after.review, after.state, after.request) = (Review::Approved, State::Active, None);
        (after.decided_by, after.reason, after.merge_into) = (Some(signed.by.to_owned()), None, None);
        after.log(signed.at, Action::Approved, Some(signed.by), detail.join("; "));
        after
    }

    fn deactivated(&self, action: Action, reason: &str, signed: Signature<'_>) -> Self {
        let mut after = self.clone();
        if action == Action::Rejected {
            after.review = Review::Rejected;
        }
        (after.state, after.request, after.merge_into) = (State::Inactive, None, None);
        (after.decided_by, after.reason) = (Some(signed.by.to_owned()), Some(reason.to_owned()));
        after.log(signed.at, action, Some(signed.by), reason);
        after
    }

    /// The record as a proposal that nobody has answered. The caller says why in the history.
    pub(in crate::lesson) fn undecided(&self) -> Self {
        let (review, state, request) = (Review::Pending, State::New, Some(Request::Promote));
        Self { review, state, request, decided_by: None, reason: None, merge_into: None, ..self.clone() }
    }

    /// Whether a check or a guard stands behind its words.
    pub fn is_enforced(&self) -> bool {
        self.level == Level::Check || !self.guard.is_empty()
    }
}
