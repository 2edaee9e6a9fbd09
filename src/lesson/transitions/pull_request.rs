//! A record as people close, reopen and merge the pull request that carries its request.

use jiff::Timestamp;

use super::Signature;
use crate::lesson::detail::closure_reason;
use crate::lesson::{Action, Detail, Id, Link, PullLink, Record, Request, Review, Step};

impl Record {
    /// The record once a person has closed `pull`, which is a no. `signed.at` is by the forge's clock.
    pub fn pull_closed(
        &self,
        pull: PullLink,
        comment: Option<&str>,
        signed: Signature<'_>,
        now: Timestamp,
    ) -> Option<Self> {
        let at = in_order(self.history.last(), signed.at, now);
        let mut after = self.reject(closure_reason(comment), Signature { at, ..signed })?;
        after.history.last_mut()?.detail = Detail::PullClosed { comment: comment.map(str::to_owned), pull };
        Some(after)
    }

    /// The record with the reason for a closure that had none: people often explain a moment later.
    pub fn closure_explained(&self, pull: PullLink, comment: &str) -> Option<Self> {
        let mut after = self.clone();
        let step = after.history.last_mut().filter(|step| step.closes(&pull))?;
        let Detail::PullClosed { comment: None, .. } = step.detail else { return None };
        step.detail = Detail::PullClosed { comment: Some(comment.to_owned()), pull };
        if step.action == Action::Rejected {
            after.reason = Some(comment.to_owned());
        }
        Some(after)
    }

    /// The record with the request of `asked` open again, if closing `pull` was its latest answer.
    pub fn pull_reopened(&self, pull: PullLink, asked: &Self, now: Timestamp) -> Option<Self> {
        let answer = self.history.iter().rfind(|step| step.action.is_decision())?;
        if !answer.closes(&pull) || self.request.is_some() {
            return None;
        }
        let mut after = if asked.request == Some(Request::Promote) { self.undecided() } else { self.clone() };
        (after.request, after.merge_into, after.pinned) = (asked.request, asked.merge_into, asked.pinned);
        after.log(
            in_order(self.history.last(), now, now),
            Action::Reopened,
            None,
            Detail::PullReopened(pull),
        );
        Some(after)
    }

    /// The record with the name of whoever merged `pull`, and with that time: a repeat made while the
    /// proposal waited is no failure of the rule.
    pub fn pull_merged(&self, pull: &PullLink, signed: Signature<'_>, now: Timestamp) -> Option<Self> {
        let place = self.history.iter().rposition(|step| step.action.is_decision())?;
        let answer = Some(&self.history[place]).filter(|step| step.awaits_name())?;
        let latest = self.history.get(place + 1).map_or(now, |next| next.at);
        let mut after = self.clone();
        after.history[place] = Step {
            at: in_order(Some(answer), signed.at, latest),
            by: Some(signed.by.to_owned()),
            detail: Detail::read(
                answer.action,
                format!("{} ({})", answer.detail, pull.0).trim_start().to_owned(),
            ),
            ..*answer
        };
        after.decided_by = Some(signed.by.to_owned());
        Some(after)
    }

    /// A branch's record as it was before the branch said yes. `fork` is the base's version then.
    pub fn before_answer(mut self, fork: Option<&Self>) -> Option<Self> {
        let place = self.history.iter().rposition(|step| step.action.is_decision())?;
        let request = match self.history[place].action {
            Action::Retired => Request::Retire,
            _ if fork.is_some_and(|fork| fork.review == Review::Approved) => Request::Reinstate,
            _ => Request::Promote,
        };
        self.history.truncate(place);
        (self.state, self.request) = (self.logged_state(), Some(request));
        if request == Request::Promote {
            (self.review, self.decided_by) = (Review::Pending, None);
            self.unconfirm(fork);
        } else if let Some(fork) = fork {
            (self.decided_by, self.reason) = (fork.decided_by.clone(), fork.reason.clone());
        }
        Some(self)
    }

    /// The base's record as it was before a branch merged it into `other`.
    pub fn before_merge_into(self, other: Id) -> Self {
        Self { request: Some(Request::Retire), merge_into: Some(other), ..self }
    }

    /// This clone's record with the request of `asked` open on it. `None` if it has since gone another way.
    pub fn with_request_of(&self, asked: &Self) -> Option<Self> {
        let mut record = self.clone();
        record.gather_evidence(asked);
        if self.request == asked.request {
            return Some(record);
        }
        let goes_on = asked.history.starts_with(&self.history);
        let still_fits = match asked.request? {
            Request::Retire => self.is_live() || asked.merge_into.is_some(),
            Request::Reinstate => !self.is_live(),
            Request::Promote => goes_on,
        };
        if self.request.is_some() || !still_fits {
            return None;
        }
        (record.request, record.merge_into) = (asked.request, asked.merge_into);
        if goes_on {
            (record.review, record.state, record.history) =
                (asked.review, asked.state, asked.history.clone());
        } else if let Some(step) = asked.last(Action::Requested) {
            let at = self.history.last().map_or(step.at, |last| last.at.max(step.at));
            record.log(at, Action::Requested, None, step.detail.clone());
        }
        Some(record)
    }

    /// Approval confirms likely links, and a rejection must not. One that a verdict confirmed is still
    /// certain by that verdict.
    fn unconfirm(&mut self, fork: Option<&Self>) {
        for evidence in self.evidence.iter_mut().filter(|evidence| evidence.link == Link::Confirmed) {
            let wording = Id::of(&evidence.text);
            if !fork.is_some_and(|fork| fork.aliases.contains(&wording)) {
                evidence.link = Link::Likely;
                self.aliases.retain(|alias| *alias != wording);
            }
        }
    }
}

impl Step {
    fn closes(&self, link: &PullLink) -> bool {
        matches!(&self.detail, Detail::PullClosed { pull, .. } if pull.number() == link.number())
    }
}

/// A time by the forge's clock, moved as little as keeps the history in order.
fn in_order(earlier: Option<&Step>, at: Timestamp, latest: Timestamp) -> Timestamp {
    earlier.map_or(at.min(latest), |earlier| at.min(latest).max(earlier.at))
}
