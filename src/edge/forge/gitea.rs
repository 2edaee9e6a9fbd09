//! Gitea and Forgejo, through the REST API that they share.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body};

use super::{Activity, Address, Deed, Forge, Pull, State, URL_KEY, without_forge};
use crate::error::{Error, Result};
use crate::text::wording;

pub const TOKEN_HINT: &str =
    "set GITEA_TOKEN (or FORGEJO_TOKEN) to a token with the scopes write:repository and read:issue";

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Gitea {
    address: Address,
    agent: Agent,
    token: String,
}

#[derive(Deserialize)]
struct Listed {
    number: u64,
    html_url: String,
    state: String,
    merged: bool,
    body: Option<String>,
    head: End,
    base: End,
    merged_at: Option<Timestamp>,
    merged_by: Option<Account>,
}

#[derive(Deserialize)]
struct End {
    /// The branch. `ref` stops naming it once it is deleted.
    label: String,
    repo_id: i64,
}

#[derive(Deserialize)]
struct Account {
    /// Below zero for the server's own accounts, such as that of its Actions.
    id: i64,
    login: String,
}

#[derive(Deserialize)]
struct Happening {
    id: u64,
    #[serde(rename = "type")]
    kind: String,
    user: Option<Account>,
    created_at: Timestamp,
    body: Option<String>,
}

/// Whether the host answers as Gitea does. It is asked without the token, which may be another host's.
pub fn hosts(address: &Address) -> Result<bool> {
    let asked = agent().get(format!("{}/api/v1/version", address.site())).call();
    let mut response = asked.map_err(|cause| unreachable(address, cause))?;
    if response.status().is_server_error() || response.status() == StatusCode::TOO_MANY_REQUESTS {
        return Err(unreachable(address, response.status()));
    }
    let answer: Value = response.body_mut().read_json().unwrap_or_default();
    let wants_sign_in = answer["message"].as_str().is_some_and(|message| message.contains("signed in user"));
    Ok(answer["version"].is_string() || wants_sign_in)
}

/// It follows no redirect, so the token goes to the one host alone.
fn agent() -> Agent {
    Agent::config_builder()
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(PATIENCE))
        .build()
        .into()
}

fn unreachable(address: &Address, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot reach the API at {}: {cause}", address.site()))
        .hint(format!(
            "if it is on another port or path, run `git config {URL_KEY} https://HOST/OWNER/REPOSITORY`"
        ))
        .hint(without_forge())
}

impl Gitea {
    pub fn new(address: Address, token: &str) -> Self {
        Self { address, agent: agent(), token: token.trim().to_owned() }
    }

    fn url(&self, path: &str) -> String {
        format!("{}/api/v1/repos/{}/{path}", self.address.site(), self.address.repository)
    }

    fn authorization(&self) -> String {
        format!("token {}", self.token)
    }

    fn read<T: DeserializeOwned>(&self, sent: Result<Response<Body>, ureq::Error>) -> Result<T> {
        let mut response = sent.map_err(|cause| unreachable(&self.address, cause))?;
        let (status, site) = (response.status(), self.address.site());
        if status.is_success() {
            let read = response.body_mut().read_json();
            return read.map_err(|cause| Error::new(format!("cannot read the answer of {site}: {cause}")));
        }
        let answer: Value = response.body_mut().read_json().unwrap_or_default();
        // The server quotes a token that it does not know.
        let said = answer["message"].as_str().unwrap_or_default().replace(&self.token, "[masked]");
        let said = wording::shorten(&wording::clean(&said), 300);
        let error = Error::new(format!("{site} answered {status}: {said}").trim_end_matches([':', ' ']));
        Err(match status.as_u16() {
            401 | 403 => error.hint(TOKEN_HINT),
            404 => error.hint(format!(
                "check that {} has pull requests turned on, and that the token may see it",
                self.address.repository
            )),
            300..=399 => {
                error.hint(format!("the repository has moved: correct the remote's address, or {URL_KEY}"))
            }
            _ => error,
        })
    }

    /// Every page of a list. The server may cut pages shorter than asked, so only one that brings
    /// nothing new is the last.
    fn pages<T: DeserializeOwned>(&self, path: &str, key: impl Fn(&T) -> u64) -> Result<Vec<T>> {
        let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
        for page in 1.. {
            let request =
                self.agent.get(self.url(path)).query("limit", "50").query("page", format!("{page}"));
            let items: Option<Vec<T>> =
                self.read(request.header("Authorization", self.authorization()).call())?;
            let before = all.len();
            all.extend(items.into_iter().flatten().filter(|item| seen.insert(key(item))));
            if all.len() == before {
                break;
            }
        }
        Ok(all)
    }

    fn patch(&self, number: u64, fields: Value) -> Result<()> {
        let request = self.agent.patch(self.url(&format!("pulls/{number}")));
        self.read::<Value>(request.header("Authorization", self.authorization()).send_json(fields)).map(drop)
    }
}

impl Forge for Gitea {
    fn pulls(&self, base: &str, prefix: &str) -> Result<Vec<Pull>> {
        // Oldest first, one that is opened meanwhile moves no other to another page.
        let listed = self.pages("pulls?state=all&sort=oldest", |pull: &Option<Listed>| {
            pull.as_ref().map_or(0, |it| it.number)
        })?;
        let is_ours = |pull: &Listed| {
            pull.head.repo_id == pull.base.repo_id
                && pull.base.label == base
                && pull.head.label.starts_with(prefix)
        };
        let pull = |listed: Listed| Pull {
            number: listed.number,
            url: listed.html_url,
            state: match (listed.merged, listed.state.as_str()) {
                (true, _) => State::Merged,
                (false, "open") => State::Open,
                (false, _) => State::Closed,
            },
            branch: listed.head.label,
            body: listed.body.unwrap_or_default(),
            merged_by: listed.merged_by.map(|account| account.login),
            merged_at: listed.merged_at,
        };
        Ok(listed.into_iter().flatten().filter(is_ours).map(pull).collect())
    }

    fn activity(&self, number: u64) -> Result<Vec<Activity>> {
        let activity = |happening: Happening| {
            let deed = match happening.kind.as_str() {
                "close" => Deed::Closed,
                "reopen" => Deed::Reopened,
                "comment" | "review" => Deed::Said(happening.body?),
                _ => return None,
            };
            let Account { id, login } = happening.user?;
            Some(Activity { by: login, is_bot: id < 0, at: happening.created_at, deed })
        };
        let timeline =
            self.pages(&format!("issues/{number}/timeline"), |happening: &Happening| happening.id)?;
        Ok(timeline.into_iter().filter_map(activity).collect())
    }

    fn merger(&self, number: u64) -> Result<Option<String>> {
        let request = self.agent.get(self.url(&format!("pulls/{number}")));
        let pull: Listed = self.read(request.header("Authorization", self.authorization()).call())?;
        Ok(pull.merged_by.map(|account| account.login))
    }

    fn open(&self, base: &str, branch: &str, title: &str, body: &str) -> Result<String> {
        let request = self.agent.post(self.url("pulls")).header("Authorization", self.authorization());
        let fields = json!({ "base": base, "head": branch, "title": title, "body": body });
        Ok(self.read::<Listed>(request.send_json(fields))?.html_url)
    }

    fn describe(&self, number: u64, body: &str) -> Result<()> {
        self.patch(number, json!({ "body": body }))
    }

    fn close(&self, number: u64, body: &str) -> Result<()> {
        self.patch(number, json!({ "body": body, "state": "closed" }))
    }

    fn link(&self, commit: &str, path: &str, line: usize) -> String {
        format!("{}?display=source#L{line}", self.address.page(&format!("src/commit/{commit}/{path}")))
    }
}
