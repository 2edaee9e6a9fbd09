//! A branch's name, which says which of a lesson's requests it carries.

use std::fmt;

use crate::lesson::{Action, Detail, Id, Record};

pub const PREFIX: &str = "lessons/";

/// One request of one lesson.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub id: Id,
    /// From 1. Every clone counts it from the record's history, so all agree.
    pub number: usize,
}

impl Name {
    /// That of the request that a record has open, or will have next.
    pub fn next(record: &Record) -> Self {
        Self { id: record.id, number: answers(record) + 1 }
    }

    /// `None` for any branch that we would not have named so.
    pub fn parse(branch: &str) -> Option<Self> {
        let (id, rest) = branch.strip_prefix(PREFIX)?.split_at_checked("L-12345678".len())?;
        let number = if rest.is_empty() { 1 } else { rest.strip_prefix('-')?.parse().ok()? };
        Some(Self { id: id.parse().ok()?, number }).filter(|name| number > 0 && name.to_string() == branch)
    }

    /// Whether this request is over, by the record that its id now names.
    pub fn is_answered_in(self, record: Option<&Record>) -> bool {
        record.is_some_and(|record| record.id != self.id || answers(record) >= self.number)
    }

    /// Whether `record` waits for an answer to this very request.
    pub fn is_open_in(self, record: &Record) -> bool {
        record.request().is_some() && Self::next(record) == self
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            1 => write!(f, "{PREFIX}{}", self.id),
            number => write!(f, "{PREFIX}{}-{number}", self.id),
        }
    }
}

/// The rolling branch. Each workspace of a repository has its own; `folder` leads to this one.
pub fn rolling(folder: &str) -> String {
    match folder {
        "" => format!("{PREFIX}upkeep"),
        folder => format!("{PREFIX}upkeep-{}", Id::of_key(folder).digits()),
    }
}

/// How many of a record's requests are over.
fn answers(record: &Record) -> usize {
    record.history().iter().fold(0, |count: usize, step| match step.action {
        Action::Reopened if matches!(step.detail, Detail::PullReopened(_)) => count.saturating_sub(1),
        action if action.is_decision() || action == Action::Withdrawn => count + 1,
        _ => count,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_spelling_of_a_branch_is_ours() {
        for branch in ["lessons/L-7k3f9q2m", "lessons/L-7k3f9q2m-2", "lessons/L-7k3f9q2m-12"] {
            assert_eq!(Name::parse(branch).unwrap().to_string(), branch);
        }
        for rest in [
            "upkeep",
            "L-7k3f9q2m-1",
            "L-7k3f9q2m-0",
            "L-7k3f9q2m-02",
            "l-7K3F9Q2M",
            "L-7k3f9q2m-fix",
            "L-7k3f9q2é",
        ] {
            assert_eq!(Name::parse(&format!("lessons/{rest}")), None, "{rest}");
        }
    }
}
