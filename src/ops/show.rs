//! Everything that is known of one lesson, with or without a record.

use serde::Serialize;

use super::close;
use crate::config::ReviewMode;
use crate::error::Result;
use crate::formats::handwritten::Passage;
use crate::lesson::{Id, Record, Tag, Warning};
use crate::lifecycle::{Assessment, Debt, Lapse};
use crate::packet::{self, Emitted, Totals, Vote};
use crate::recurrence::{Candidate, Neighbour, Status, Survey};
use crate::rules::{Rules, Written};
use crate::text::wording;
use crate::workspace::assess::Track;
use crate::workspace::proposals::Drafter;
use crate::workspace::{Knowledge, Workspace, naming};

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub candidate: Candidate,
    /// The rule file that it stands in or is meant for. `None` for packets only.
    pub target: Option<String>,
    /// What its next step needs, in a sentence.
    pub next: String,
    pub nearby: Vec<Neighbour>,
    /// `None` for a lesson that is only in notes, and then so is `assessment`.
    pub record: Option<Record>,
    pub assessment: Option<Assessment>,
    /// The times that the mistake was made since it last came into force, oldest first.
    pub occurrences: Vec<Lapse>,
    /// The counts that make it debt, if it is.
    pub debt: Option<Owed>,
    pub packets: Totals,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct Owed {
    pub runs: usize,
    pub days: usize,
    /// Of either, by the configuration.
    pub limit: u16,
}

pub fn run(workspace: &Workspace, typed: &str) -> Result<Shown> {
    let (stored, track) = (workspace.snapshot()?, Track::load(workspace, &workspace.disk)?);
    // `close --new` gives out an id even where it cannot commit the record yet.
    let snapshot = close::with_promised(workspace, stored.clone(), &track.closures);
    let knowledge = Knowledge::load(workspace, &workspace.disk, &snapshot)?;
    let survey = knowledge.survey(&snapshot.records);
    let candidate = naming::candidate(&snapshot, &survey, typed)
        .cloned()
        .or_else(|error| written_by_hand(&knowledge.rules, typed).ok_or(error))?;
    let record = stored.get(candidate.id);
    let promised = snapshot.get(candidate.id).filter(|_| record.is_none());
    let route =
        || Drafter::new(workspace, &workspace.disk, &knowledge).route(candidate.as_rule, &candidate.text);
    let mut shown = Shown {
        target: match record.or(promised) {
            Some(record) => record.target.clone(),
            None => (candidate.status != Status::Covered).then(route),
        },
        next: candidate_needs(&candidate, workspace.config.review),
        nearby: survey.nearby(candidate.id, &candidate.text),
        record: record.cloned(),
        assessment: None,
        occurrences: Vec::new(),
        debt: None,
        packets: Totals::default(),
        warnings: stored.warnings(),
        candidate,
    };
    shown.nearby.retain(|near| near.id != shown.candidate.id);
    if let Some(record) = record {
        shown.assess(workspace, record, &track, &knowledge, &survey)?;
    }
    Ok(shown)
}

impl Shown {
    fn assess(
        &mut self,
        workspace: &Workspace,
        record: &Record,
        track: &Track,
        knowledge: &Knowledge,
        survey: &Survey<'_>,
    ) -> Result<()> {
        let (deliveries, votes) = (workspace.events::<Emitted>()?, workspace.events::<Vote>()?);
        let (alone, settings) = (std::slice::from_ref(record), &workspace.config.lifecycle);
        let assessment = track.observe(workspace, knowledge, survey, |observer| {
            let assessment = observer.assess(record);
            self.occurrences = Lapse::all(&assessment);
            observer.mark_delivered([(record.id, &mut self.occurrences)], alone, &deliveries.events);
            assessment
        });
        let owed = |Debt { runs, days, .. }| Owed { runs, days, limit: settings.debt };
        self.debt = Debt::of(record, &assessment, settings).map(owed);
        self.packets =
            packet::totals(alone, &deliveries.events, &votes.events).remove(&record.id).unwrap_or_default();
        self.warnings.extend(track.warnings.iter().cloned().chain(deliveries.warnings).chain(votes.warnings));
        self.next.clone_from(&assessment.next);
        self.assessment = Some(assessment);
        Ok(())
    }
}

/// What a lesson without a record waits for.
fn candidate_needs(candidate: &Candidate, review: ReviewMode) -> String {
    let id = candidate.id;
    let proposer = if review == ReviewMode::PullRequest { "lessons pr" } else { "lessons maintain" };
    match (candidate.status, &candidate.repeats) {
        (Status::Waiting, _) => {
            let more = candidate.needed.saturating_sub(candidate.days);
            let plural = wording::plural(more);
            format!(
                "a proposal needs {more} more day{plural}; `lessons propose {id}` queues it without waiting"
            )
        }
        (Status::Held, Some(other)) => {
            format!(
                "if it is not the rejected lesson, `lessons link {id} {} --different` releases it",
                other.id
            )
        }
        (Status::Covered, _) if candidate.sightings.is_empty() => "nothing: it is yours to edit".to_owned(),
        (Status::Covered, Some(rule)) if rule.id != id => {
            format!(
                "nothing, as {} in a rule file seems to say it; if it does not, `lessons propose {id}` queues this one",
                rule.id
            )
        }
        (Status::Covered, _) => format!(
            "nothing, as your own rule says it; if that gets broken, `lessons edit {id}` rewords it with --text, or guards it with --deny-command"
        ),
        (Status::Ready, _) if review != ReviewMode::PullRequest => {
            format!("`lessons propose` or the next `{proposer}` queues it")
        }
        _ => format!("the next `{proposer}` proposes it"),
    }
}

/// A line that a person wrote in a rule file, whose id `find` and the lists of nearby lessons print.
fn written_by_hand(rules: &Rules, typed: &str) -> Option<Candidate> {
    let digits = Id::typed_digits(typed);
    let Written { path, passage: Passage { line, text, .. }, .. } =
        rules.written().find(|it| it.passage.id.digits() == digits)?;
    Some(Candidate {
        id: Id::of(text),
        text: text.clone(),
        tag: Tag::Untagged,
        as_rule: false,
        severity: None,
        status: Status::Covered,
        days: 0,
        certain_days: 0,
        needed: 0,
        sightings: Vec::new(),
        ids: vec![Id::of(text)],
        repeats: None,
        why: format!("in no note; it stands in {path}:{line}, in a person's own words"),
    })
}
