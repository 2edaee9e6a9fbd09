//! The events from which a lesson's state follows.

use serde::{Deserialize, Serialize};

use super::issue;
use crate::lesson::{Event, Id, Kind, vocabulary};

vocabulary! {
    /// How one test of a guardrail or a check went.
    Trial { Pass = "pass", Fail = "fail" }
}

/// The result of a guardrail, or of a lesson's check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guardrail: Option<String>,
    /// The lesson whose check ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<Id>,
    pub result: Trial,
}

impl Kind for Outcome {
    const NAME: &'static str = "outcomes";
}

/// A defect, and what keeps it from coming back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closure {
    /// As `issue::name` gives it.
    pub issue: String,
    #[serde(flatten)]
    pub prevention: Prevention,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "path", rename_all = "kebab-case")]
pub enum Prevention {
    /// A lesson that should have prevented it, so the defect is an occurrence.
    Lesson {
        lesson: Id,
    },
    /// The event holds the words, so that the proposal can be made later, or in another clone.
    New {
        lesson: Id,
        text: String,
    },
    OneOff {
        reason: String,
        only: String,
    },
}

impl std::fmt::Display for Prevention {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Lesson { lesson } => write!(f, "an occurrence of {lesson}"),
            Self::New { lesson, .. } => write!(f, "the source of a new lesson, {lesson}"),
            Self::OneOff { reason, only } => write!(f, "a one-off ({reason}; only {only})"),
        }
    }
}

impl Kind for Closure {
    const NAME: &'static str = "closures";
}

/// The closure that stands for each defect. Two clones may both have closed one.
pub fn first_closures(closures: &[Event<Closure>]) -> impl Iterator<Item = &Event<Closure>> {
    let mut closed = std::collections::HashSet::new();
    closures.iter().filter(move |event| closed.insert(issue::key(&event.what.issue)))
}

/// What guards saw in one run. The command or the text is not kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guarded {
    pub lessons: Vec<Id>,
    /// They stopped an act, or warned of one. Otherwise they only watched.
    pub fired: bool,
}

impl Kind for Guarded {
    const NAME: &'static str = "guards";
}

/// One outcome for each lesson and run: a failure if its guard fired there, and otherwise a pass.
pub fn outcomes_of(events: &[Event<Guarded>]) -> Vec<Event<Outcome>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let (fired, watched): (Vec<_>, Vec<_>) = events.iter().partition(|event| event.what.fired);
    let each = fired
        .into_iter()
        .chain(watched)
        .flat_map(|event| event.what.lessons.iter().map(move |lesson| (event, *lesson)));
    each.filter(|(event, lesson)| seen.insert((*lesson, event.run.as_ref().unwrap_or(&event.id))))
        .map(|(event, lesson)| {
            let result = if event.what.fired { Trial::Fail } else { Trial::Pass };
            let what = Outcome { guardrail: None, lesson: Some(lesson), result };
            Event { id: event.id.clone(), at: event.at, seq: event.seq, run: event.run.clone(), what }
        })
        .collect()
}
