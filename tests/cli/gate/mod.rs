//! `check`, `sync` and Git's hooks.

mod branch;
mod check;
mod filters;
mod hooks;
mod merges;
mod model;
mod staged;
mod sync_queue;
mod sync_rules;
mod typed;

use crate::sandbox::{RULE, Ran, Sandbox};

const QUEUE: &str = "memory/pending-rules.md";
const END: &str = "<!-- lessons:end -->";
const PENDING: &str = "⏳ Pending review";
const OTHER: &str = "Pin the compiler version in the build image";
const THIRD: &str = "Ask who owns a table before dropping it";
const NONE: [&str; 0] = [];

/// Made here, so that no scanner finds one in this file.
fn token() -> String {
    format!("ghp_{}", "aB3dE6gH9j".repeat(4))
}

fn record(id: &str) -> String {
    format!(".lessons/records/{id}.md")
}

/// A repository with `RULE` approved and everything committed, and the rule's id.
fn with_rule() -> (Sandbox, String) {
    let sandbox = Sandbox::with_ready_rule();
    let id = sandbox.approved(RULE);
    sandbox.commit_all("Take more notes");
    (sandbox, id)
}

/// The same, with `RULE` only proposed.
fn with_proposal() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.commit_all("Take notes");
    (sandbox, id)
}

#[track_caller]
fn replace(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let text = sandbox.read(path);
    assert!(text.contains(old), "no {old:?} in:\n{text}");
    sandbox.write(path, text.replacen(old, new, 1));
}

fn append(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(path, sandbox.read(path) + text);
}

/// Puts a line that nobody approved at the end of the block in AGENTS.md.
fn smuggle(sandbox: &Sandbox, text: &str) {
    replace(sandbox, "AGENTS.md", END, &format!("- {text}\n{END}"));
}

/// The level and code of each finding of `check`, whose exit code must agree with them.
#[track_caller]
fn found(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let ran = sandbox.run(&[&["--json", "check"], args].concat());
    let checked = ran.json();
    let findings = checked["findings"].as_array().unwrap_or_else(|| panic!("{checked}")).iter();
    let found: Vec<_> =
        findings.map(|it| format!("{} {}", it["level"], it["code"]).replace('"', "")).collect();
    ran.exits(found.iter().any(|finding| finding.starts_with("error")).into());
    found
}

/// A Git command that may fail.
fn try_git(sandbox: &Sandbox, args: &[&str]) -> Ran {
    Ran::of(sandbox.command("git").env("GIT_EDITOR", "true").args(args))
}

/// The effects of a `sync` that must make one commit, and leave nothing for `check` or another `sync`.
#[track_caller]
fn synced(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    sandbox.ok(&["install", "git"]);
    let before = sandbox.subjects().len();
    let done = sandbox.json(&[&["sync"], args].concat());
    assert_eq!(sandbox.subjects().len(), before + usize::from(done["commit"].is_string()), "{done}");
    assert_settled(sandbox);
    done["edits"].as_array().unwrap().iter().map(|edit| edit["effect"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_settled(sandbox: &Sandbox) {
    assert_eq!(found(sandbox, &[]), NONE);
    assert_eq!(sandbox.dirt(), "");
    crate::sandbox::assert_has(&sandbox.ok(&["sync"]), "Nothing to sync");
}
