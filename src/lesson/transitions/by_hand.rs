//! Lessons that a person worded in a file of their own. Writing it there was their decision.

use jiff::Timestamp;

use crate::lesson::{Action, Detail, Id, Record, Request, Review, State, Tag};

impl Record {
    /// The record of a rule that has stood in the committed `file` since `at`.
    pub fn written_by_hand(id: Id, title: &str, file: &str, at: Timestamp, by: Option<&str>) -> Self {
        let mut record = Self::new(id, title, Tag::Rule);
        (record.review, record.state, record.request) = (Review::Approved, State::Active, None);
        (record.written_in, record.decided_by) = (Some(file.to_owned()), by.map(str::to_owned));
        record.log(at, Action::Approved, by, format!("written by hand in {file}"));
        record
    }

    /// The record once its hand-written line has other words or another file. `None` if it has neither.
    pub fn follow_line(&self, title: &str, file: &str, at: Timestamp) -> Option<Self> {
        let (mut after, mut changed) = (self.clone(), Vec::new());
        if self.title != title {
            changed.push(format!("its line was reworded from \"{}\"", self.title));
            after.reword(title);
        }
        if after.written_in.replace(file.to_owned())? != file {
            changed.push(format!("its line was moved to {file}"));
        }
        after.log_upkeep(at, changed.join("; "));
        (!changed.is_empty()).then_some(after)
    }

    /// The record once a commit has deleted its hand-written line. A guard or a check stays until a
    /// person retires it, so that becomes a request. `None` if there is no more to do or to ask.
    pub fn line_deleted(&self, at: Timestamp) -> Option<Self> {
        let why = Detail::LineDeleted(self.written_in.clone()?);
        let was_asked = self.asked().is_some_and(|step| step.detail == why);
        if !self.is_live() || was_asked && self.is_enforced() {
            return None;
        }
        let mut after = self.clone();
        if self.is_enforced() {
            after.ask(Request::Retire, at, why);
        } else {
            (after.state, after.request, after.merge_into) = (State::Inactive, None, None);
            after.reason = Some(why.to_string());
            after.log(at, Action::Retired, None, why);
        }
        Some(after)
    }

    /// Gives the lesson the words that the configuration declares for its guardrail. A proposal then
    /// counts as approved for those words only, and for packets only.
    pub fn declare(&mut self, text: &str, at: Timestamp, why: Detail) {
        if self.review == Review::Pending {
            (self.review, self.request, self.target) = (Review::Approved, None, None);
        }
        if self.title != text {
            text.clone_into(&mut self.title);
            self.add_alias(Id::of(text));
        }
        self.log(at, Action::Declared, None, why);
    }
}
