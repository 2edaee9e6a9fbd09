//! Gitea and Forgejo, through the REST API that they share.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::{Response, StatusCode};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::{Activity, Address, Deed, Forge, GHOST, Pull, State, URL_KEY, rate_limited, without_forge};
use crate::error::{Error, Result};
use crate::text::wording;

pub const TOKEN_HINT: &str =
    "set GITEA_TOKEN (or FORGEJO_TOKEN) to a token with the scopes write:repository and read:issue";

const PATIENCE: Duration = Duration::from_secs(60);

/// The id of an account that is gone. Lower ones are the server's own, such as that of its Actions.
const DELETED_ACCOUNT: i64 = -1;

/// How many pages in a row may bring nothing before a timeline counts as read.
const EMPTY_PAGES: usize = 3;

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
    /// 0 for an item that belongs to no review.
    #[serde(default)]
    review_id: u64,
}

/// A comment on a line of the diff.
#[derive(Deserialize)]
struct LineComment {
    user: Option<Account>,
    created_at: Timestamp,
    body: String,
}

fn activity(account: Option<Account>, at: Timestamp, deed: Deed) -> Activity {
    let is_bot = account.as_ref().is_some_and(|account| account.id < DELETED_ACCOUNT);
    Activity { by: account.map_or(GHOST.to_owned(), |account| account.login), is_bot, at, deed }
}

/// It follows no redirect, so the token goes to the one host alone. It trusts what the system does, or
/// what `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
fn agent() -> Agent {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots: Vec<_> = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
    Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots)).build())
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
        .hint("if its certificate is from your own authority, add that to the system's, or name its file in SSL_CERT_FILE")
        .hint(without_forge())
}

impl Gitea {
    pub fn new(address: Address, token: &str) -> Self {
        Self { address, agent: agent(), token: token.trim().to_owned() }
    }

    /// Whether the host answers as Gitea does. It is asked without the token, which may be another host's.
    pub fn answers(&self) -> Result<bool> {
        let mut response =
            self.response(self.agent.get(format!("{}/api/v1/version", self.address.site())).call())?;
        if response.status().is_server_error() {
            return Err(unreachable(&self.address, response.status()));
        }
        let answer: Value = response.body_mut().read_json().unwrap_or_default();
        let wants_sign_in =
            answer["message"].as_str().is_some_and(|message| message.contains("signed in user"));
        Ok(answer["version"].is_string() || wants_sign_in)
    }

    fn response(&self, sent: Result<Response<Body>, ureq::Error>) -> Result<Response<Body>> {
        let response = sent.map_err(|cause| unreachable(&self.address, cause))?;
        if response.status() == StatusCode::TOO_MANY_REQUESTS {
            let seconds = response.headers().get("Retry-After").and_then(|it| it.to_str().ok()?.parse().ok());
            return Err(rate_limited(&self.address.host, seconds));
        }
        Ok(response)
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.read(self.agent.get(self.url(path)).header("Authorization", self.authorization()).call())
    }

    fn url(&self, path: &str) -> String {
        format!("{}/api/v1/repos/{}/{path}", self.address.site(), self.address.repository)
    }

    fn authorization(&self) -> String {
        format!("token {}", self.token)
    }

    fn read<T: DeserializeOwned>(&self, sent: Result<Response<Body>, ureq::Error>) -> Result<T> {
        let mut response = self.response(sent)?;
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

    /// The items of the `pages` of a list, until `most_empty` in a row bring nothing new. The server may
    /// cut pages shorter than asked, so a short one is not the last.
    fn list<T: DeserializeOwned>(
        &self,
        pages: impl Iterator<Item = String>,
        most_empty: usize,
        key: impl Fn(&T) -> u64,
    ) -> Result<Vec<T>> {
        let (mut all, mut seen, mut empty) = (Vec::new(), BTreeSet::new(), 0);
        for page in pages {
            let before = all.len();
            let items: Option<Vec<T>> = self.get(&page)?;
            all.extend(items.into_iter().flatten().filter(|item| seen.insert(key(item))));
            empty = if all.len() == before { empty + 1 } else { 0 };
            if empty == most_empty {
                break;
            }
        }
        Ok(all)
    }

    /// Gitea drops line comments from each page after cutting it, so an empty page may come before the
    /// last. Asked for no page, it gives the whole timeline; a server that gives the first is paged on.
    fn timeline(&self, number: u64) -> Result<Vec<Happening>> {
        let whole = format!("issues/{number}/timeline?limit=50");
        let pages = std::iter::once(whole.clone()).chain((2..).map(|page| format!("{whole}&page={page}")));
        self.list(pages, EMPTY_PAGES, |happening: &Happening| happening.id)
    }

    fn patch(&self, number: u64, fields: Value) -> Result<()> {
        let request = self.agent.patch(self.url(&format!("pulls/{number}")));
        self.read::<Value>(request.header("Authorization", self.authorization()).send_json(fields)).map(drop)
    }
}

impl Forge for Gitea {
    fn pulls(&self, base: &str, prefix: &str) -> Result<Vec<Pull>> {
        // Oldest first, one that is opened meanwhile moves no other to another page.
        let pages = (1..).map(|page| format!("pulls?state=all&sort=oldest&limit=50&page={page}"));
        let listed = self.list(pages, 1, |pull: &Option<Listed>| pull.as_ref().map_or(0, |it| it.number))?;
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
        let (mut all, mut reviews) = (Vec::new(), BTreeSet::new());
        for Happening { kind, user, created_at, body, review_id, .. } in self.timeline(number)? {
            reviews.extend((kind == "review" && review_id != 0).then_some(review_id));
            let (at, deed) = match kind.as_str() {
                "close" => (created_at, Deed::Closed),
                "reopen" => (created_at, Deed::Reopened),
                // Gitea notes a deletion just after the closure that it caused, at times in the next second.
                "delete_branch" => (created_at - Duration::from_secs(1), Deed::BranchDeleted),
                "comment" | "review" => (created_at, Deed::Said(body.unwrap_or_default())),
                _ => continue,
            };
            all.push(activity(user, at, deed));
        }
        for review in reviews {
            let comments: Option<Vec<LineComment>> =
                self.get(&format!("pulls/{number}/reviews/{review}/comments"))?;
            all.extend(
                comments
                    .into_iter()
                    .flatten()
                    .map(|it| activity(it.user, it.created_at, Deed::SaidOnLine(it.body))),
            );
        }
        Ok(all)
    }

    fn merger(&self, number: u64) -> Result<Option<String>> {
        Ok(self.get::<Listed>(&format!("pulls/{number}"))?.merged_by.map(|account| account.login))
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
