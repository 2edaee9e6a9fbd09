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
    /// A tool is about to touch `paths`, and only the lessons for them are wanted.
    pub is_touch: bool,
}

/// What is known of whoever will read the packet.
#[derive(Debug, Default)]
pub struct Reader {
    /// The rule files that it loads anyway.
    pub files: BTreeSet<String>,
    /// That is known, and not only assumed, so their lessons do not fill a packet.
    pub has_files: bool,
    /// The lessons, and the wordings, that are in its context already.
    pub has: FxHashSet<Id>,
    /// The lessons that it had until its context was compacted.
    pub lost: FxHashSet<Id>,
    /// A hook gives it a lesson for some paths when a tool touches one.
    pub is_told_on_touch: bool,
}

pub struct Ranking<'a> {
    pub who: Option<String>,
    pub stage: Option<String>,
    pub has_task: bool,
    /// The lessons that are the user's own, and not the project's.
    pub personal: FxHashSet<Id>,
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
    /// The file that has it, and that the agent loads.
    Loaded(String),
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
            Self::Loaded(file) => write!(f, "the agent has it from {file}"),
            Self::Routed(field, values) => write!(f, "it is only for the {field} {values}"),
        }
    }
}

/// `own` are the user's personal lessons, which follow the `records` of the project.
pub fn rank<'a>(
    (records, own): (&'a [Record], &'a [Record]),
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

    let mentioned = paths::mentioned(&task);
    let has_task = !task.is_empty();
    let in_project: FxHashSet<Id> =
        records.iter().filter(|it| !own.is_empty() && it.is_live()).map(|it| it.id).collect();
    let own: Vec<_> =
        own.iter().filter(|record| record.is_live() && !in_project.contains(&record.id)).collect();
    let personal: FxHashSet<Id> = own.iter().map(|record| record.id).collect();
    let (mut admitted, mut excluded) = (Vec::new(), Vec::new());
    for record in records.iter().filter(|record| !personal.contains(&record.id)).chain(own) {
        let is_routed = [&record.who, &record.stages, &record.scope, &record.paths, &record.topics]
            .iter()
            .any(|it| !it.is_empty());
        let waits_for_touch = reader.is_told_on_touch && paths.is_empty() && !record.paths.is_empty();
        let loaded_from = match &record.written_in {
            _ if personal.contains(&record.id) => None,
            Some(file) => Some(file).filter(|_| !is_routed),
            None => record.target.as_ref().filter(|file| {
                !has_task && !query.is_touch && reader.has_files && reader.files.contains(*file)
            }),
        };
        let routed = |field, values: &[String]| Reason::Routed(field, values.join(", "));
        let is_elsewhere = !paths.is_empty() && !record.paths.is_empty();
        let reason = match record.review() {
            Review::Pending | Review::Rejected => Reason::Unapproved(record.review()),
            _ if !record.is_live() => Reason::Inactive,
            _ if query.is_touch && record.paths.is_empty() => Reason::Unmatched,
            _ if waits_for_touch && globs.first(&record.paths, &mentioned).is_none() => {
                routed("path", &record.paths)
            }
            _ if loaded_from.is_some() => Reason::Loaded(loaded_from.cloned().unwrap_or_default()),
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

    let measured = if has_task && !admitted.is_empty() {
        relevance::measure(&task, &admitted, matcher, &settings.subjects)
    } else {
        vec![Relevance::default(); admitted.len()]
    };
    // A path in the task's words raises a lesson, and rules none out: the work may go further.
    paths.extend(mentioned);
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
        let need = (
            has_task && relevance.score > 0,
            !personal.contains(&record.id),
            relevance.score,
            reader.lost.contains(&record.id),
            !is_loaded,
        );
        (Reverse((need, record.level == Level::Check, votes)), record.id)
    });
    let [who, stage] = [who, stage].map(|facet| facet.likeliest().map(str::to_owned));
    Ranking { who, stage, has_task, personal, eligible, excluded }
}

fn ends(task: &str) -> String {
    if task.len() <= 2 * TASK_END {
        return task.to_owned();
    }
    let bytes = task.as_bytes();
    String::from_utf8_lossy(&[&bytes[..TASK_END], b"\n", &bytes[bytes.len() - TASK_END..]].concat())
        .into_owned()
}
