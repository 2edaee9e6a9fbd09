//! Pull requests, on whichever forge hosts the remote.

mod address;
mod gitea;
mod github;

pub use address::Address;
use jiff::Timestamp;

use super::env;
use crate::error::{Error, Result};
use crate::lesson::vocabulary;

/// The Git setting that names the kind of forge. Like the next, it is no part of any commit, so a
/// pull request cannot steer a token to another host.
pub const KIND_KEY: &str = "lessons.forge";
/// The Git setting that gives the repository's web address.
pub const URL_KEY: &str = "lessons.forgeUrl";

vocabulary! {
    /// What may host a remote.
    Kind { GitHub = "github", Gitea = "gitea", Forgejo = "forgejo", Plain = "none" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Open,
    Merged,
    /// Closed without being merged.
    Closed,
}

/// A pull request from a branch of the repository itself. Anyone can name a fork's branch as we
/// name ours, so those are never listed.
#[derive(Clone, Debug)]
pub struct Pull {
    pub number: u64,
    pub url: String,
    pub state: State,
    pub branch: String,
    pub body: String,
    pub merged_by: Option<String>,
    pub merged_at: Option<Timestamp>,
}

/// Something that an account did on a pull request.
#[derive(Clone, Debug)]
pub struct Activity {
    pub by: String,
    pub is_bot: bool,
    pub at: Timestamp,
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deed {
    Said(String),
    /// A comment on a line of the diff.
    SaidOnLine(String),
    Closed,
    Reopened,
    BranchDeleted,
}

/// Stands for an account that has been deleted, as on the forges' own pages.
const GHOST: &str = "ghost";

pub trait Forge {
    /// The pull requests into `base` from branches whose names begin with `prefix`, in any state.
    fn pulls(&self, base: &str, prefix: &str) -> Result<Vec<Pull>>;

    /// What was done on one, comments on its lines included. Its closures and reopenings are in order.
    fn activity(&self, number: u64) -> Result<Vec<Activity>>;

    /// Who merged one, on a forge whose list does not say.
    fn merger(&self, _number: u64) -> Result<Option<String>> {
        Ok(None)
    }

    /// Opens one from a branch that is already pushed, and gives its address.
    fn open(&self, base: &str, branch: &str, title: &str, body: &str) -> Result<String>;

    fn describe(&self, number: u64, body: &str) -> Result<()>;

    /// Closes one and sets its description, in one call.
    fn close(&self, number: u64, body: &str) -> Result<()>;

    /// The page that shows a line of a Markdown file's source.
    fn link(&self, commit: &str, path: &str, line: usize) -> String;
}

/// The reference under which both forges keep a pull request's last commit, even once its branch
/// is deleted.
pub fn head_reference(number: u64) -> String {
    format!("refs/pull/{number}/head")
}

/// The forge of a remote whose addresses are `own`, if it has one that we can talk to. `given` and
/// `kind` are the user's word for where and what it is.
pub fn connect(
    own: &[Address],
    given: Option<Address>,
    kind: Option<Kind>,
) -> Result<Option<Box<dyn Forge>>> {
    let found = own.iter().find(|address| github::hosts(address)).or(own.first());
    let address = match (given.or_else(|| found.cloned()), kind) {
        (_, Some(Kind::Plain)) | (None, None) => return Ok(None),
        (Some(address), _) => address,
        (None, Some(kind)) => {
            return Err(Error::new(format!("{KIND_KEY} is {kind}, but the remote's address names no host"))
                .hint(format!("run `git config --unset {KIND_KEY}`, or correct the remote")));
        }
    };
    let is_github = kind.map_or_else(|| github::hosts(&address), |kind| kind == Kind::GitHub);
    // An SSH alias hides that a remote is on GitHub, where `gh` sends only that host's own token.
    if !(is_github && github::hosts(&address) || own.iter().any(|own| own.machine() == address.machine())) {
        let host = address.machine();
        return Err(Error::new(format!(
            "{URL_KEY} names {host}, and a token goes only to the remote's own host"
        ))
        .hint(format!("correct that setting, or write the remote's address with {host}"))
        .hint(without_forge()));
    }
    if is_github {
        return Ok(Some(Box::new(github::GitHub::new(address))));
    }
    match (kind, ["GITEA_TOKEN", "FORGEJO_TOKEN"].into_iter().find_map(env::var)) {
        (None, None) => Ok(None),
        (_, Some(token)) => {
            let gitea = gitea::Gitea::new(address, &token);
            Ok((kind.is_some() || gitea.answers()?).then(|| Box::new(gitea) as Box<dyn Forge>))
        }
        (Some(kind), None) => {
            Err(Error::new(format!("{KIND_KEY} is {kind}, but there is no token")).hint(gitea::TOKEN_HINT))
        }
    }
}

/// The error for a forge that wants fewer requests. A run keeps no state, so waiting is all it takes.
fn rate_limited(host: &str, seconds: Option<u64>) -> Error {
    let when = seconds.map_or("later".to_owned(), |seconds| format!("in {seconds} seconds"));
    Error::new(format!("the rate limit of {host} is used up"))
        .hint(format!("run `lessons pr` again {when}; it completes what this run left"))
}

/// The way out of any trouble with a forge.
fn without_forge() -> String {
    format!("or run `git config {KIND_KEY} none` to push the branches and open no pull request")
}
