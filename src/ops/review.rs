//! What waits for an operator, and one item of it in full. Answers go through `decide` and `link`.

use serde::Serialize;

use super::decide::{self, Answer, Decided, Which};
use super::link::{self, Judge, Linked};
use super::tidy;
use super::tidy::Active;
use crate::error::Result;
use crate::files::{Snapshot, Source};
use crate::formats::queue;
use crate::lesson::{Amendment, Guard, Id, Record, Request, Review};
use crate::recurrence::{Neighbour, Question, Seen, Status, Survey};
use crate::sync;
use crate::tidy::Finding;
use crate::workspace::proposals::Drafter;
use crate::workspace::{Knowledge, Workspace};

#[derive(Debug, Serialize)]
pub struct Agenda {
    /// The queue, oldest first, and then the candidates that are ready for it.
    pub requests: Vec<Waiting>,
    /// The most pressing first. Those that a request above would settle are left out.
    pub questions: Vec<Question>,
    /// The queue's entries that were written, answered or remarked on by hand, and wait for `sync`.
    pub handwritten: usize,
    /// What could go from the rule files, and the rules that keep being broken.
    pub findings: Vec<Finding>,
}

impl Agenda {
    /// Whether one of its questions is about a likely repeat, and not just a related pair.
    pub fn asks_about_a_repeat(&self) -> bool {
        self.questions.iter().any(|question| question.other.comparison.is_repeat())
    }
}

/// A request that waits for a decision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Waiting {
    pub id: Id,
    pub title: String,
    pub request: Request,
    pub target: Option<String>,
    /// `false` for a candidate that is ready, and has no record yet.
    pub queued: bool,
    /// With a request to retire: the lesson that this one would join.
    pub merge_into: Option<Id>,
    pub why: String,
}

/// One thing to decide, with what a reviewer needs to see of it.
#[derive(Debug)]
pub enum Item {
    Request {
        waiting: Waiting,
        record: Box<Record>,
        nearby: Vec<Neighbour>,
        /// Its sightings that a reader linked.
        read: Vec<Seen>,
    },
    Finding {
        finding: Box<Finding>,
        guard: Option<Guard>,
    },
    Question {
        question: Box<Question>,
        sightings: Vec<Seen>,
    },
}

/// Names an item for as long as a review lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Request(Id),
    Question(Id, Id),
    /// The rule, and the finding's key.
    Finding(Id, Id),
}

impl Item {
    /// The lesson or rule that it is about.
    pub fn lesson(&self) -> Id {
        let (Key::Request(id) | Key::Question(id, _) | Key::Finding(id, _)) = self.key();
        id
    }

    pub fn key(&self) -> Key {
        match self {
            Self::Request { waiting, .. } => Key::Request(waiting.id),
            Self::Finding { finding, .. } => finding_key(finding),
            Self::Question { question, .. } => question_key(question),
        }
    }
}

fn finding_key(finding: &Finding) -> Key {
    Key::Finding(finding.rule.id, Id::of_key(&finding.key))
}

fn question_key(question: &Question) -> Key {
    Key::Question(question.id, question.other.id)
}

/// How many of the lessons that were seen only once a review offers.
const SEEN_ONCE: usize = 10;

/// A workspace as it was at one moment.
pub struct Standpoint<'a> {
    pub workspace: &'a Workspace,
    pub snapshot: Snapshot,
    pub knowledge: Knowledge,
    /// Lessons that have not recurred, and count as requests all the same.
    pub seen_once: Vec<Id>,
}

impl<'a> Standpoint<'a> {
    pub fn load(workspace: &'a Workspace) -> Result<Self> {
        let snapshot = workspace.snapshot_or_missing()?;
        Ok(Self {
            workspace,
            knowledge: Knowledge::load(workspace, &workspace.disk, &snapshot)?,
            snapshot,
            seen_once: Vec::new(),
        })
    }

    pub fn survey(&self) -> Survey<'_> {
        self.knowledge.survey(&self.snapshot.records)
    }

    pub fn with_strongest_seen_once(self) -> Self {
        let survey = self.survey();
        let mut once: Vec<_> = survey.candidates.iter().filter(|it| it.status == Status::Waiting).collect();
        once.sort_by_cached_key(|it| {
            std::cmp::Reverse((it.days, it.severity, it.as_rule, it.tag, it.last_seen()))
        });
        let seen_once = once.iter().take(SEEN_ONCE).map(|it| it.id).collect();
        drop(survey);
        Self { seen_once, ..self }
    }

    pub fn agenda(&self, survey: &Survey<'_>, active: &Active) -> Agenda {
        let (requests, questions) = (self.waiting_requests(survey), self.questions(survey));
        Agenda {
            requests,
            questions,
            handwritten: self.handwritten(),
            findings: self.findings(&self.lines(), survey, active).0,
        }
    }

    /// A queue that cannot be read is for `check` to report.
    pub fn handwritten(&self) -> usize {
        let file = self.workspace.disk.read(&self.workspace.config.queue).ok().flatten().unwrap_or_default();
        let is_by_hand = |entry: &&queue::Entry| {
            let record = entry.id.and_then(|id| self.snapshot.own(id)).filter(|record| record.is_queued());
            entry.id.is_none()
                || record.is_some_and(|record| {
                    sync::has_answer(entry, record, &self.workspace.config.routes)
                        || sync::has_remark(entry, record)
                })
        };
        queue::entries(&file).map_or(0, |entries| entries.iter().filter(is_by_hand).count())
    }

    pub fn waiting_requests(&self, survey: &Survey<'_>) -> Vec<Waiting> {
        self.requests(survey).iter().filter_map(|record| self.waiting(record)).collect()
    }

    /// The first item that `wanted` accepts, and the keys of all that it accepts.
    pub fn first(&self, wanted: impl Fn(Key) -> bool) -> Result<Option<(Item, Vec<Key>)>> {
        let survey = self.survey();
        let (mut requests, mut questions) = (self.requests(&survey), self.questions(&survey));
        requests.retain(|record| wanted(Key::Request(record.id)));
        questions.retain(|question| wanted(question_key(question)));
        let (mut findings, _) = self.findings(&self.lines(), &survey, &self.in_force(&survey)?);
        findings.retain(|finding| wanted(finding_key(finding)));
        let left: Vec<_> = (requests.iter().map(|record| Key::Request(record.id)))
            .chain(findings.iter().map(finding_key))
            .chain(questions.iter().map(question_key))
            .collect();
        if let Some(record) = requests.into_iter().next() {
            let nearby = survey.nearby(record.id, &record.title);
            let sightings = survey.candidate(record.id).into_iter().flat_map(|it| &it.sightings);
            let read = sightings.filter(|seen| seen.reading.is_some()).cloned().collect();
            return Ok(self
                .waiting(&record)
                .map(|waiting| (Item::Request { waiting, record: Box::new(record), nearby, read }, left)));
        }
        if let Some(finding) = findings.into_iter().next() {
            return Ok(Some((
                Item::Finding { guard: tidy::suggested_guard(self, &finding), finding: Box::new(finding) },
                left,
            )));
        }
        let Some(question) = questions.into_iter().next() else { return Ok(None) };
        let home = survey.candidate(question.id);
        let is_its = |seen: &&Seen| {
            seen.id == question.id || home.is_some_and(|it| it.id == question.id) && seen.link.is_certain()
        };
        let sightings = home.into_iter().flat_map(|it| &it.sightings).filter(is_its).cloned().collect();
        Ok(Some((Item::Question { question: Box::new(question), sightings }, left)))
    }

    /// Each as the record that an answer would act on.
    fn requests(&self, survey: &Survey<'_>) -> Vec<Record> {
        let open = self.snapshot.records.iter().filter(|record| record.request().is_some());
        let refreshed = |record: &Record| match survey.candidate(record.id) {
            Some(candidate) if record.review() == Review::Pending => {
                crate::recurrence::refresh(record, candidate)
            }
            _ => record.clone(),
        };
        let mut records: Vec<_> = open.map(refreshed).collect();
        records.sort_by_key(|record| {
            (record.created(), record.evidence.first().map(|first| (first.day, first.line)))
        });
        let drafter = Drafter::new(self.workspace, &self.workspace.disk, &self.knowledge);
        // A record that cannot be read may be the very one that rejected a candidate.
        let is_whole = self.snapshot.require_whole().is_ok();
        let ready = drafter.ready(survey).0.into_iter().filter(|_| is_whole);
        let once = self.seen_once.iter().filter_map(|id| survey.candidate(*id));
        let once = once.filter(|it| is_whole && it.status == Status::Waiting);
        records.extend(ready.chain(once).map(|candidate| drafter.draft(candidate, None)));
        records
    }

    fn waiting(&self, record: &Record) -> Option<Waiting> {
        Some(Waiting {
            id: record.id,
            title: record.title.clone(),
            request: record.request()?,
            target: record.target.clone(),
            queued: self.snapshot.get(record.id).is_some(),
            merge_into: record.merge_into(),
            why: record.asked().map(|step| step.detail.to_string()).unwrap_or_default(),
        })
    }

    fn questions(&self, survey: &Survey<'_>) -> Vec<Question> {
        let is_settled_by_request = |question: &Question| {
            let Some(home) = survey.candidate(question.id) else { return false };
            let is_quoted =
                |record: &Record| record.evidence.iter().any(|quoted| Id::of(&quoted.text) == question.id);
            home.status == Status::Ready
                || home.status == Status::Pending && self.snapshot.get(home.id).is_some_and(is_quoted)
        };
        survey.questions().into_iter().filter(|question| !is_settled_by_request(question)).collect()
    }
}

/// Whether an answer would still mean what it meant when `item` was shown. No lock is held while a
/// person reads, and approving a request that has been withdrawn would do something else.
pub fn stands(workspace: &Workspace, item: &Item) -> Result<bool> {
    Ok(
        match (
            item,
            Standpoint { seen_once: vec![item.lesson()], ..Standpoint::load(workspace)? }
                .first(|key| key == item.key())?,
        ) {
            (
                Item::Request { waiting, record, .. },
                Some((Item::Request { waiting: now, record: is, .. }, _)),
            ) => *waiting == now && record.evidence == is.evidence,
            (_, now) => now.is_some(),
        },
    )
}

/// What approving would do, by the plan that would do it.
pub fn preview(workspace: &Workspace, id: Id, amendment: &Amendment, by: Option<&str>) -> Result<Decided> {
    answer(&Workspace { dry_run: true, ..workspace.clone() }, id, &Answer::Approve(amendment.clone()), by)
}

/// One answer, as one commit.
pub fn answer(workspace: &Workspace, id: Id, answer: &Answer, by: Option<&str>) -> Result<Decided> {
    decide::run(workspace, Which::Named(&[id.to_string()]), answer, by)
}

/// An operator's word on whether two wordings are one lesson, and the commits that follow from it.
pub fn verdict(workspace: &Workspace, a: Id, b: Id, same: bool, by: Option<&str>) -> Result<Linked> {
    let (a, b) = (&a.to_string(), &b.to_string());
    link::run(workspace, &link::Request { a, b, same, judge: Judge::Shell { by } })
}
