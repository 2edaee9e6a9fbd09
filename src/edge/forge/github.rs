//! GitHub, through the `gh` program, which holds the sign-in.

use std::io::{ErrorKind, Seek, Write};
use std::process::Command;

use jiff::Timestamp;
use serde::Deserialize;

use super::{Activity, Address, Deed, Forge, GHOST, Pull, State, rate_limited, without_forge};
use crate::edge::env;
use crate::error::{Error, Result};
use crate::text::secrets;

/// How many of the newest pull requests are listed. Older ones are searched for.
const NEWEST: usize = 200;
/// The most results that a search gives.
const FOUND: usize = 1_000;
const FIELDS: &str = "number,url,state,body,headRefName,isCrossRepository,mergedAt,mergedBy";
const SIGNED_OUT: i32 = 4;

pub struct GitHub {
    address: Address,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    number: u64,
    url: String,
    state: String,
    body: String,
    head_ref_name: String,
    is_cross_repository: bool,
    merged_at: Option<Timestamp>,
    merged_by: Option<Account>,
}

#[derive(Deserialize)]
struct Account {
    login: String,
    #[serde(default, rename = "type")]
    kind: String,
}

/// An item of a timeline, or a comment on a line. They differ in how they name their account and time.
#[derive(Deserialize)]
struct Happening {
    event: Option<String>,
    actor: Option<Account>,
    user: Option<Account>,
    created_at: Option<Timestamp>,
    submitted_at: Option<Timestamp>,
    body: Option<String>,
}

pub fn hosts(address: &Address) -> bool {
    let host = &address.host;
    host == "github.com"
        || host.ends_with(".ghe.com")
        || env::var("GH_HOST").is_some_and(|it| it.eq_ignore_ascii_case(host))
}

impl GitHub {
    pub fn new(address: Address) -> Self {
        Self { address }
    }

    fn gh(&self, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let run = || {
            let mut stdin = tempfile::tempfile()?;
            stdin.write_all(input.as_bytes())?;
            stdin.rewind()?;
            let mut command = Command::new("gh");
            command.args(args).stdin(stdin).env("GH_PROMPT_DISABLED", "1").env("GH_NO_UPDATE_NOTIFIER", "1");
            // Either would put colours into the JSON.
            command.env_remove("CLICOLOR_FORCE").env_remove("GH_FORCE_TTY").output()
        };
        let output = run().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => {
                Error::new("the remote is on GitHub, and its program `gh` is not on the PATH")
                    .hint("install it from https://cli.github.com, and run `gh auth login`")
                    .hint(without_forge())
            }
            _ => Error::new(format!("cannot run gh: {cause}")),
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let host = &self.address.host;
        if output.status.code() == Some(SIGNED_OUT) || said.contains("HTTP 401") {
            let is_server =
                !["github.com", "github.localhost"].contains(&host.as_str()) && !host.ends_with(".ghe.com");
            let variable = if is_server { "GH_ENTERPRISE_TOKEN" } else { "GH_TOKEN" };
            return Err(Error::new(format!("`gh` is not signed in to {host}"))
                .hint(format!("run `gh auth login --hostname {host}`, or set {variable}"))
                .hint(without_forge()));
        }
        // `gh` exits with 1 for every refusal, and only quotes the server.
        if said.contains("rate limit") || said.contains("HTTP 429") {
            return Err(rate_limited(host, None));
        }
        let error = Error::new(format!("gh failed: {}", secrets::mask(said.trim())));
        if said.contains("not permitted to create") {
            return Err(error.hint(
                "under Settings > Actions > General, allow GitHub Actions to create and approve pull requests",
            ));
        }
        Err(error)
    }

    fn pr(&self, verb: &str, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let repository = format!("{}/{}", self.address.host, self.address.repository);
        self.gh(&[&["pr", verb, "--repo", &repository], args].concat(), input)
    }

    fn api(&self, path: &str, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let path = format!("repos/{}/{path}", self.address.repository);
        self.gh(&[&["api", &path, "--hostname", &self.address.host], args].concat(), input)
    }

    fn list(&self, base: &str, most: usize, filter: &[&str]) -> Result<Vec<Listed>> {
        let most = most.to_string();
        let args = [&["--state", "all", "--base", base, "--limit", &most, "--json", FIELDS], filter].concat();
        serde_json::from_slice(&self.pr("list", &args, "")?).map_err(unreadable)
    }

    /// `gh` follows the redirect of a renamed repository with fields, and not with `--input`.
    fn patch(&self, number: u64, body: &str, fields: &[&str]) -> Result<()> {
        let args = [&["--method", "PATCH", "-F", "body=@-"], fields].concat();
        self.api(&format!("pulls/{number}"), &args, body).map(drop)
    }

    fn happenings(&self, path: &str) -> Result<Vec<Happening>> {
        let output = self.api(&format!("{path}?per_page=100"), &["--paginate"], "")?;
        // Older versions of `gh` print one array for each page.
        let pages: Result<Vec<Vec<Happening>>, _> =
            serde_json::Deserializer::from_slice(&output).into_iter().collect();
        Ok(pages.map_err(unreadable)?.into_iter().flatten().collect())
    }
}

impl Forge for GitHub {
    fn pulls(&self, base: &str, prefix: &str) -> Result<Vec<Pull>> {
        // The search lags behind, so it cannot be trusted with one that was opened a moment ago.
        let mut listed = self.list(base, NEWEST, &[])?;
        if listed.len() >= NEWEST {
            listed.extend(self.list(
                base,
                FOUND,
                &["--search", &format!("head:{prefix} sort:updated-desc")],
            )?);
        }
        listed.retain(|pull| !pull.is_cross_repository && pull.head_ref_name.starts_with(prefix));
        let pull = |listed: Listed| Pull {
            number: listed.number,
            url: listed.url,
            state: match listed.state.as_str() {
                "OPEN" => State::Open,
                "MERGED" => State::Merged,
                _ => State::Closed,
            },
            branch: listed.head_ref_name,
            body: listed.body,
            merged_by: listed.merged_by.map(|account| account.login),
            merged_at: listed.merged_at,
        };
        Ok(listed.into_iter().map(pull).collect())
    }

    fn activity(&self, number: u64) -> Result<Vec<Activity>> {
        let mut happenings = self.happenings(&format!("issues/{number}/timeline"))?;
        // Each comment on a line belongs to a review.
        if happenings.iter().any(|it| it.event.as_deref() == Some("reviewed")) {
            happenings.extend(self.happenings(&format!("pulls/{number}/comments"))?);
        }
        let activity = |happening: Happening| {
            let deed = match happening.event.as_deref() {
                Some("closed") => Deed::Closed,
                Some("reopened") => Deed::Reopened,
                Some("head_ref_deleted") => Deed::BranchDeleted,
                Some("commented" | "reviewed") => Deed::Said(happening.body?),
                Some(_) => return None,
                None => Deed::SaidOnLine(happening.body?),
            };
            let account = happening.actor.or(happening.user);
            let (by, is_bot) = account.map_or((GHOST.to_owned(), false), |it| (it.login, it.kind == "Bot"));
            Some(Activity { by, is_bot, at: happening.created_at.or(happening.submitted_at)?, deed })
        };
        Ok(happenings.into_iter().filter_map(activity).collect())
    }

    fn open(&self, base: &str, branch: &str, title: &str, body: &str) -> Result<String> {
        let output = self.pr(
            "create",
            &["--base", base, "--head", branch, "--title", title, "--body-file", "-"],
            body,
        )?;
        Ok(String::from_utf8_lossy(&output).split_whitespace().last().unwrap_or_default().to_owned())
    }

    fn describe(&self, number: u64, body: &str) -> Result<()> {
        self.patch(number, body, &[])
    }

    fn close(&self, number: u64, body: &str) -> Result<()> {
        self.patch(number, body, &["-f", "state=closed"])
    }

    fn link(&self, commit: &str, path: &str, line: usize) -> String {
        format!("{}?plain=1#L{line}", self.address.page(&format!("blob/{commit}/{path}")))
    }
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::new(format!("cannot read what gh printed: {cause}")).hint("upgrade gh")
}
