//! `--at stop` and `--at commit`.

use serde_json::json;

use super::hook;
use crate::sandbox::{Ran, Sandbox, assert_has, assert_lacks};

const NO_LOCK_FILE: &str = r#"[ -e package-lock.json ] && found='"package-lock.json is there"'
echo "{\"checked\": 1, \"violations\": [$found]}" >"$LESSONS_RESULT""#;

fn commit(sandbox: &Sandbox) -> Ran {
    sandbox.git(&["add", "-A"]);
    Ran::of(sandbox.command("git").args(["commit", "-qm", "Work"]))
}

#[test]
fn only_the_runs_own_work_sends_the_agent_back_and_only_once() {
    let sandbox = Sandbox::new();
    sandbox.added("Leave no debugger in", &["--deny-text", "debugger;", "--at", "stop"]);
    sandbox.write("mine.js", "debugger;\n");
    hook(&sandbox, "claude", "s1", "SessionStart", json!({ "source": "startup" }));
    let stop = || hook(&sandbox, "claude", "s1", "Stop", json!({}));
    assert_eq!(stop(), "");
    sandbox.write("its.js", "debugger;\n");
    sandbox.commit_all("Work");
    let first = stop();
    [r#""decision":"block""#, "its.js"].iter().for_each(|part| assert_has(&first, part));
    assert_lacks(&first, "mine.js");
    assert_lacks(&stop(), "\"block\"");
}

#[test]
fn a_commit_and_a_branch_are_judged_by_the_guards_that_they_start_from() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "git"]);
    let id = sandbox.added("Leave Markdown alone", &["--deny-path", "*.md", "--at", "commit"]);
    sandbox.added("Be kind", &[]);
    sandbox.git(&["switch", "-qc", "side"]);
    sandbox.write("README.md", "Hello\n");
    assert_has(&commit(&sandbox).exits(1).stderr, "broken-guard");
    sandbox.ok(&["edit", &id, "--no-guard"]);
    commit(&sandbox).exits(0);
    assert_has(&sandbox.run(&["check", "--base", "main"]).exits(1).stdout, "README.md");
}

#[test]
fn a_hook_runs_only_a_script_that_a_person_trusted_in_this_clone() {
    let sandbox = Sandbox::new();
    sandbox.script("look.sh", NO_LOCK_FILE);
    sandbox.commit_all("Add the script");
    sandbox.added("Use pnpm", &["--check", "look.sh", "--at", "commit"]);
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    let staged = |clone: &Sandbox| {
        clone.write("package-lock.json", "{}");
        clone.git(&["add", "package-lock.json"]);
        clone.run(&["check", "--staged"])
    };
    assert_has(&staged(&sandbox).exits(1).stdout, "package-lock.json is there");
    let clone = sandbox.at("../clone");
    assert_has(&staged(&clone).exits(0).stdout, "untrusted-check");
    Ran::of(clone.lessons(&["enforce", "--trust"]).env("AI_AGENT", "1")).exits(1);
    clone.ok(&["enforce", "--trust"]);
    staged(&clone).exits(1);
    clone.script("look.sh", "touch ran");
    staged(&clone).exits(0);
    assert!(!clone.path("ran").exists());
}
