//! GitHub, through the `gh` program, which holds the sign-in.

use std::io::{ErrorKind, Seek, Write};
use std::process::Command;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Activity, Address, Deed, Forge, Pull, State, without_forge};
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

/// An item of a timeline. A review names its account and its time differently from the rest.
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
            return Err(Error::new(format!("`gh` is not signed in to {host}"))
                .hint(format!("run `gh auth login --hostname {host}`, or set GH_TOKEN"))
                .hint(without_forge()));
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

    fn patch(&self, number: u64, fields: &Value) -> Result<()> {
        self.api(&format!("pulls/{number}"), &["--method", "PATCH", "--input", "-"], &fields.to_string())
            .map(drop)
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
        let output = self.api(&format!("issues/{number}/timeline?per_page=100"), &["--paginate"], "")?;
        // Older versions of `gh` print one array for each page.
        let pages: Result<Vec<Vec<Happening>>, _> =
            serde_json::Deserializer::from_slice(&output).into_iter().collect();
        let activity = |happening: Happening| {
            let deed = match happening.event?.as_str() {
                "closed" => Deed::Closed,
                "reopened" => Deed::Reopened,
                "commented" | "reviewed" => Deed::Said(happening.body?),
                _ => return None,
            };
            let Account { login, kind } = happening.actor.or(happening.user)?;
            let at = happening.created_at.or(happening.submitted_at)?;
            Some(Activity { by: login, is_bot: kind == "Bot", at, deed })
        };
        Ok(pages.map_err(unreadable)?.into_iter().flatten().filter_map(activity).collect())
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
        self.patch(number, &json!({ "body": body }))
    }

    fn close(&self, number: u64, body: &str) -> Result<()> {
        self.patch(number, &json!({ "body": body, "state": "closed" }))
    }

    fn link(&self, commit: &str, path: &str, line: usize) -> String {
        format!("{}?plain=1#L{line}", self.address.page(&format!("blob/{commit}/{path}")))
    }
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::new(format!("cannot read what gh printed: {cause}")).hint("upgrade gh")
}
