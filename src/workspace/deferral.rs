//! When a command that no person asked for must leave committing to a later one.

use serde::{Serialize, Serializer};

use super::Workspace;
use crate::config::ReviewMode;
use crate::error::Result;

/// Its JSON is a short name, and its `Display` says what happens instead.
#[derive(Clone, Debug, PartialEq)]
pub enum Deferral {
    Busy,
    /// The name of Git's operation, such as "merge".
    Unfinished(&'static str),
    PullRequest,
    /// The name of the default branch.
    OtherBranch(String),
    /// Why the repository cannot be written, as in a sandbox.
    Unwritable(String),
}

impl Deferral {
    /// What in the repository or the configuration rules out a commit now, if anything.
    pub fn of(workspace: &Workspace) -> Result<Option<Self>> {
        let repo = workspace.repo()?;
        if let Some(name) = repo.unfinished()? {
            return Ok(Some(Self::Unfinished(name)));
        }
        if workspace.config.review == ReviewMode::PullRequest {
            return Ok(Some(Self::PullRequest));
        }
        let default = repo.default_branch(workspace.config.branch.as_deref())?;
        let is_there = default.is_some() && default == repo.branch()?;
        Ok((!is_there).then(|| Self::OtherBranch(default.unwrap_or_else(|| "the default branch".to_owned()))))
    }
}

impl std::fmt::Display for Deferral {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let later = "a later `lessons maintain` catches up";
        match self {
            Self::Busy => write!(f, "another lessons command is running; {later}"),
            Self::Unfinished(name) => write!(f, "a {name} is in progress; {later}"),
            Self::PullRequest => write!(f, "with `review: pull-request`, `lessons pr` carries every change"),
            Self::OtherBranch(name) => write!(f, "automatic commits go only on {name}, where {later}"),
            Self::Unwritable(cause) => write!(f, "{cause}; {later}"),
        }
    }
}

impl Serialize for Deferral {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Busy => "busy",
            Self::Unfinished(_) => "unfinished",
            Self::PullRequest => "pull-request",
            Self::OtherBranch(_) => "other-branch",
            Self::Unwritable(_) => "unwritable",
        })
    }
}
