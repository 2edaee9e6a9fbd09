//! A lesson as it is stored: the one source of the queue, the rule lines and the packets.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Action, Checkpoint, Day, Detail, Guard, Id, Level, Link, Request, Review, Severity, State, Step, Tag,
};
use crate::text::wording;

/// One lesson. Counts are computed from notes and events, and never kept here.
///
/// What was decided about it can be read anywhere, and is changed only by `transitions` and `merge`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub id: Id,
    /// The lesson in one line: plain text with code spans.
    pub title: String,
    pub tag: Tag,
    pub severity: Option<Severity>,
    pub(super) review: Review,
    pub(super) state: State,
    pub(super) request: Option<Request>,
    /// The rule file, relative to the workspace. `None` means packets only.
    pub target: Option<String>,
    /// The rule file in which a person wrote it by hand. Its line there is theirs, and carries no id.
    pub written_in: Option<String>,
    /// The ids of the lesson's other wordings.
    pub aliases: Vec<Id>,
    /// With a request to retire: the lesson that this one repeats, and joins once a person agrees.
    pub(super) merge_into: Option<Id>,
    /// The agent's wording, once the operator has changed the title.
    pub original: Option<String>,
    pub(super) decided_by: Option<String>,
    /// Why it was rejected or retired.
    pub(super) reason: Option<String>,
    pub who: Vec<String>,
    pub stages: Vec<String>,
    pub scope: Vec<String>,
    pub paths: Vec<String>,
    pub topics: Vec<String>,
    pub level: Level,
    pub check_hook: Option<String>,
    pub guardrail: Option<String>,
    pub guard: Guard,
    /// When its guard and its check run. Empty means the default of each.
    pub checkpoints: Vec<Checkpoint>,
    pub pinned: bool,
    /// Markdown that a person added, kept as it is.
    pub body: String,
    pub evidence: Vec<Evidence>,
    /// Oldest first.
    pub(super) history: Vec<Step>,
    /// Front matter that is not ours (unknown keys, comments), kept as it is.
    pub extra: String,
}

/// A quoted sighting, which stands when its note is private or gone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Evidence {
    pub day: Option<Day>,
    /// Where it was written: a note, the queue, or the name of a closed defect.
    pub path: String,
    /// 1-based; 0 when the source has no lines.
    pub line: usize,
    pub link: Link,
    pub text: String,
}

/// What a record's file says was decided.
pub struct Stored {
    pub review: Review,
    pub state: State,
    pub request: Option<Request>,
    pub merge_into: Option<Id>,
    pub decided_by: Option<String>,
    pub reason: Option<String>,
    pub history: Vec<Step>,
}

impl Record {
    /// A new lesson that waits for review, with no history yet.
    pub fn new(id: Id, title: &str, tag: Tag) -> Self {
        Self {
            id,
            title: title.to_owned(),
            tag,
            severity: None,
            review: Review::Pending,
            state: State::New,
            request: Some(Request::Promote),
            target: None,
            aliases: Vec::new(),
            merge_into: None,
            original: None,
            decided_by: None,
            reason: None,
            who: Vec::new(),
            stages: Vec::new(),
            scope: Vec::new(),
            paths: Vec::new(),
            topics: Vec::new(),
            level: Level::Advise,
            check_hook: None,
            guardrail: None,
            guard: Guard::default(),
            checkpoints: Vec::new(),
            written_in: None,
            pinned: false,
            body: String::new(),
            evidence: Vec::new(),
            history: Vec::new(),
            extra: String::new(),
        }
    }

    /// The record as its file has it. This decides nothing, and Clippy allows it only in the parser.
    pub fn with_stored(self, stored: Stored) -> Self {
        let Stored { review, state, request, merge_into, decided_by, reason, history } = stored;
        Self { review, state, request, merge_into, decided_by, reason, history, ..self }
    }

    pub fn review(&self) -> Review {
        self.review
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn request(&self) -> Option<Request> {
        self.request
    }

    pub fn merge_into(&self) -> Option<Id> {
        self.merge_into
    }

    pub fn decided_by(&self) -> Option<&str> {
        self.decided_by.as_deref()
    }

    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    pub fn history(&self) -> &[Step] {
        &self.history
    }

    /// Its own id, then its aliases.
    pub fn ids(&self) -> impl Iterator<Item = Id> + '_ {
        std::iter::once(self.id).chain(self.aliases.iter().copied())
    }

    /// Makes `id` name this lesson too.
    pub fn add_alias(&mut self, id: Id) {
        if !self.ids().any(|known| known == id) {
            self.aliases.push(id);
        }
    }

    /// Whether it may reach an agent.
    pub fn is_live(&self) -> bool {
        self.review == Review::Approved && self.state.is_live()
    }

    /// The rule file that must hold its line now, if any.
    pub fn rule_file(&self) -> Option<&str> {
        self.target.as_deref().filter(|_| self.is_live())
    }

    /// Whether the queue shows it.
    pub fn is_queued(&self) -> bool {
        self.request.is_some() || self.review == Review::Rejected
    }

    /// Adds a line to the history. Call it after changing `state`.
    pub(super) fn log(&mut self, at: Timestamp, action: Action, by: Option<&str>, detail: impl Into<Detail>) {
        // As it will be read back, so that a record equals its file.
        let detail = Detail::read(action, wording::clean(&detail.into().to_string()));
        self.history.push(Step { at, state: self.state, action, by: by.map(wording::clean), detail });
    }

    /// The state that the history leads to. Only an edit by hand makes `state` differ from it.
    pub fn logged_state(&self) -> State {
        self.history.last().map_or(State::New, |step| step.state)
    }

    /// Whether it calls itself approved while its history holds no approval.
    pub fn lacks_approval(&self) -> bool {
        self.review == Review::Approved
            && self.last(Action::Approved).or(self.last(Action::Declared)).is_none()
    }

    /// Whether its open request has a cause other than its fail rate, so that no rate withdraws it.
    pub fn has_lasting_request(&self) -> bool {
        let is_for_line = || self.asked().is_some_and(|step| matches!(step.detail, Detail::LineDeleted(_)));
        self.merge_into.is_some() || self.request.is_some() && is_for_line()
    }

    /// Where it stands once approved, in words.
    pub fn place(&self) -> &str {
        self.target.as_deref().or(self.written_in.as_deref()).unwrap_or("packets only")
    }

    /// The latest step that did `action`.
    pub fn last(&self, action: Action) -> Option<&Step> {
        self.history.iter().rfind(|step| step.action == action)
    }

    /// The step that made its latest request.
    pub fn asked(&self) -> Option<&Step> {
        self.history.iter().rfind(|step| step.action.asks())
    }

    /// When its history begins.
    pub fn created(&self) -> Option<Timestamp> {
        self.history.first().map(|step| step.at)
    }
}
