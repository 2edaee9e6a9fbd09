//! Makes pending records of candidates, for every command that proposes.

use super::{Knowledge, Workspace};
use crate::files::{self, Source};
use crate::lesson::Record;
use crate::plan::message::Message;
use crate::recurrence::{Candidate, Survey};

/// Makes records of candidates.
pub struct Drafter<'a> {
    workspace: &'a Workspace,
    knowledge: &'a Knowledge,
    playbooks: Vec<String>,
}

impl<'a> Drafter<'a> {
    pub fn new(workspace: &'a Workspace, source: &dyn Source, knowledge: &'a Knowledge) -> Self {
        Self {
            workspace,
            knowledge,
            playbooks: files::playbooks(source, &workspace.config.routes).unwrap_or_default(),
        }
    }

    /// The rule file that a lesson is proposed for.
    pub fn route(&self, as_rule: bool, text: &str) -> String {
        self.workspace
            .config
            .routes
            .choose(as_rule, text, &self.playbooks, |text| self.knowledge.matcher.terms(text))
    }

    /// The ready candidates to propose now, and how many more wait behind them (`reflect.open_proposals`).
    pub fn ready<'s>(&self, survey: &'s Survey<'_>) -> (Vec<&'s Candidate>, usize) {
        survey.to_propose(self.workspace.config.reflect.open_proposals)
    }

    /// The pending record of a candidate. `by` is an operator who queues it early.
    pub fn draft(&self, candidate: &Candidate, by: Option<&str>) -> Record {
        let target = self.route(candidate.as_rule, &candidate.text);
        let mut record = crate::recurrence::propose(candidate, target, self.workspace.env.now(), by);
        record.target.take_if(|_| self.workspace.is_personal);
        record
    }
}

/// The commit message for new proposals.
pub fn message(records: &[Record]) -> Message {
    let subject = match records {
        [record] => format!("Propose lesson: {}", record.title),
        _ => format!("Propose {} lessons", records.len()),
    };
    records.iter().fold(Message::new(&subject), |message, record| {
        let why = record.history().last().map(|step| format!("For {}: {}", record.place(), step.detail));
        let lines = [format!("{} {}", record.id, record.title)].into_iter().chain(why);
        message.paragraph(lines).evidence(&record.evidence).lesson(record.id)
    })
}
