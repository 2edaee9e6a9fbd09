//! A lesson as it is stored: the one source of the queue, the rule lines and the packets.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Checkpoint, Day, Guard, Id, Level, Link, Request, Review, Severity, State, Tag, vocabulary};

/// One lesson. Counts are computed from notes and events, and never kept here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub id: Id,
    /// The lesson in one line: plain text with code spans.
    pub title: String,
    pub tag: Tag,
    pub severity: Option<Severity>,
    pub review: Review,
    pub state: State,
    pub request: Option<Request>,
    /// The rule file, relative to the workspace. `None` means packets only.
    pub target: Option<String>,
    /// The rule file in which a person wrote it by hand. Its line there is theirs, and carries no id.
    pub written_in: Option<String>,
    /// The ids of the lesson's other wordings.
    pub aliases: Vec<Id>,
    /// With a request to retire: the lesson that this one repeats, and joins once a person agrees.
    pub merge_into: Option<Id>,
    /// The agent's wording, once the operator has changed the title.
    pub original: Option<String>,
    pub decided_by: Option<String>,
    /// Why it was rejected or retired.
    pub reason: Option<String>,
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
    pub history: Vec<Step>,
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

/// One line of a record's history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub at: Timestamp,
    /// The state after this step.
    pub state: State,
    pub action: Action,
    /// The person who decided. An automatic step has none.
    pub by: Option<String>,
    pub detail: String,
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
    pub fn log(&mut self, at: Timestamp, action: Action, by: Option<&str>, detail: &str) {
        let (by, detail) = (by.map(crate::text::wording::clean), crate::text::wording::clean(detail));
        self.history.push(Step { at, state: self.state, action, by, detail });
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
