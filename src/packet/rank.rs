//! Puts the lessons that may be sent in order, and says why each other one may not.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tally;
use super::paths::{self, Globs};
use super::relevance::{self, Relevance, Shared};
use super::routing::Facet;
use crate::config::packet::Settings;
use crate::lesson::{Id, Level, Record, Review};
use crate::matching::Matcher;

/// An operator's own routing counts about as much as one rare word, or for a path two.
const STAGE_SCORE: u64 = 150;
const PATH_SCORE: u64 = 450;

/// Of a longer task, this many bytes are read from each end. The middle is mostly pasted matter.
const TASK_END: usize = 4_000;

/// What a packet is wanted for.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub task: Option<String>,
    pub who: Option<String>,
    /// The agent's own name for its kind, which is a role only where the project uses it as one.
    pub persona: Option<String>,
    pub stage: Option<String>,
    pub scope: Vec<String>,
    /// Relative to the workspace, with `/`.
    pub paths: Vec<String>,
}

/// What is known of whoever will read the packet.
#[derive(Debug, Default)]
pub struct Reader {
    /// The rule files that it loads anyway.
    pub files: BTreeSet<String>,
    /// The lessons, and the wordings, that are in its context already.
    pub has: FxHashSet<Id>,
    /// The lessons that it had until its context was compacted.
    pub lost: FxHashSet<Id>,
}

pub struct Ranking<'a> {
    pub who: Option<String>,
    pub stage: Option<String>,
    pub has_task: bool,
    /// Best first.
    pub eligible: Vec<(&'a Record, Relevance)>,
    pub excluded: Vec<(&'a Record, Reason)>,
}

/// Why a lesson is in a packet, or is not.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Matched,
    NoTask,
    Fallback,
    Unmatched,
    RowLimit,
    Budget,
    SentBefore,
    Unapproved(Review),
    Inactive,
    /// A routing field and its values.
    Routed(&'static str, String),
}

impl Reason {
    pub fn is_in(&self) -> bool {
        matches!(self, Self::Matched | Self::NoTask | Self::Fallback)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Matched => f.write_str("it matches the task"),
            Self::NoTask => f.write_str("there is no task, and there was room"),
            Self::Fallback => f.write_str("it matches nothing, and fills room"),
            Self::Unmatched => f.write_str("it matches nothing in the task"),
            Self::RowLimit => f.write_str("the packet has all the rows that it may"),
            Self::Budget => f.write_str("it does not fit the budget"),
            Self::SentBefore => f.write_str("this run already has it"),
            Self::Unapproved(review) => write!(f, "it is {review}, not approved"),
            Self::Inactive => f.write_str("it is inactive"),
            Self::Routed(field, values) => write!(f, "it is only for the {field} {values}"),
        }
    }
}

pub fn rank<'a>(
    records: &'a [Record],
    votes: &FxHashMap<Id, Tally>,
    query: &Query,
    reader: &Reader,
    settings: &Settings,
    matcher: &Matcher,
) -> Ranking<'a> {
    let task = ends(query.task.as_deref().unwrap_or_default().trim());
    let roles = || records.iter().flat_map(|record| &record.who).chain(settings.who.keys());
    let persona = query.persona.as_ref().filter(|name| roles().any(|role| role.eq_ignore_ascii_case(name)));
    let who = Facet::given(query.who.as_ref().or(persona)).or_classify(&settings.who, &task);
    let stage = Facet::given(&query.stage).or_classify(&settings.stages, &task);
    let (scope, mut globs) = (Facet::given(&query.scope), Globs::default());
    let mut paths: Vec<&str> = query.paths.iter().map(String::as_str).collect();

    let (mut admitted, mut excluded) = (Vec::new(), Vec::new());
    for record in records {
        let routed = |field, values: &[String]| Reason::Routed(field, values.join(", "));
        let is_elsewhere = !paths.is_empty() && !record.paths.is_empty();
        let reason = match record.review() {
            Review::Pending | Review::Rejected => Reason::Unapproved(record.review()),
            _ if !record.is_live() => Reason::Inactive,
            _ if !who.admits(&record.who) => routed("role", &record.who),
            _ if !stage.admits(&record.stages) => routed("stage", &record.stages),
            _ if !scope.admits(&record.scope) => routed("scope", &record.scope),
            _ if is_elsewhere && globs.first(&record.paths, &paths).is_none() => {
                routed("path", &record.paths)
            }
            _ if record.ids().any(|id| reader.has.contains(&id))
                && reader.has.contains(&Id::of(&record.title)) =>
            {
                Reason::SentBefore
            }
            _ => {
                admitted.push(record);
                continue;
            }
        };
        excluded.push((record, reason));
    }

    let has_task = !task.is_empty();
    let measured = if has_task && !admitted.is_empty() {
        relevance::measure(&task, &admitted, matcher, &settings.subjects)
    } else {
        vec![Relevance::default(); admitted.len()]
    };
    // A path in the task's words raises a lesson, and rules none out: the work may go further.
    paths.extend(paths::mentioned(&task));
    let mut eligible: Vec<_> = admitted.into_iter().zip(measured).collect();
    for (record, relevance) in &mut eligible {
        let path = globs.first(&record.paths, &paths).map(|path| ("path", path, PATH_SCORE));
        let stage = stage.shared(&record.stages).map(|stage| ("stage", stage, STAGE_SCORE));
        for (sort, name, score) in path.into_iter().chain(stage) {
            relevance.score += score;
            relevance.shared.push(Shared { sort, name: name.to_owned() });
        }
    }
    eligible.sort_by_cached_key(|(record, relevance)| {
        let is_loaded = !has_task && record.target.as_ref().is_some_and(|file| reader.files.contains(file));
        let votes = votes.get(&record.id).copied().unwrap_or_default().net();
        let need = (relevance.score, reader.lost.contains(&record.id), !is_loaded);
        (Reverse((need, record.level == Level::Check, votes)), record.id)
    });
    let [who, stage] = [who, stage].map(|facet| facet.likeliest().map(str::to_owned));
    Ranking { who, stage, has_task, eligible, excluded }
}

fn ends(task: &str) -> String {
    if task.len() <= 2 * TASK_END {
        return task.to_owned();
    }
    let bytes = task.as_bytes();
    String::from_utf8_lossy(&[&bytes[..TASK_END], b"\n", &bytes[bytes.len() - TASK_END..]].concat())
        .into_owned()
}
