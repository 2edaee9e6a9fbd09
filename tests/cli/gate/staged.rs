//! `lessons check --staged`, run by Git as a hook.

use super::*;
use crate::sandbox::{assert_has, assert_lacks};

fn guarded() -> (Sandbox, String) {
    let (sandbox, id) = with_rule();
    sandbox.ok(&["install", "git"]);
    (sandbox, id)
}

/// What the hook says to a commit that it must refuse.
#[track_caller]
fn refusal(sandbox: &Sandbox, args: &[&str]) -> String {
    try_git(sandbox, &[&["commit", "-m", "Try"], args].concat()).exits(1).stderr
}

#[test]
fn only_what_is_being_committed_is_judged() {
    let (sandbox, _) = guarded();
    smuggle(&sandbox, "Push to main");
    sandbox.write("code.txt", "1");
    sandbox.git(&["add", "code.txt"]);
    assert_has(&refusal(&sandbox, &["-a"]), "unapproved-line");
    assert_has(&refusal(&sandbox, &["AGENTS.md"]), "unapproved-line");
    assert_eq!(try_git(&sandbox, &["commit", "-qm", "Code"]).exits(0).stderr, "");

    sandbox.git(&["add", "AGENTS.md"]);
    sandbox.git(&["restore", "--source=HEAD", "AGENTS.md"]);
    assert_has(&refusal(&sandbox, &[]), "- Push to main");
    sandbox.write("code.txt", "2");
    sandbox.git(&["commit", "-qm", "Code alone", "code.txt"]);
}

#[test]
fn a_linked_worktree_and_a_subfolder_are_judged_by_their_own_index() {
    let (sandbox, _) = guarded();
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    let linked = sandbox.at("../linked");
    smuggle(&linked, "Push to main");
    assert_has(&refusal(&linked.at("src"), &["-a"]), "unapproved-line");
    linked.git(&["add", "-A"]);
    assert_has(&refusal(&linked, &[]), "unapproved-line");
    sandbox.commit_all("Unrelated");
}

#[test]
fn deleting_one_half_of_a_rule_is_refused() {
    let (sandbox, id) = guarded();
    for (path, code) in
        [("AGENTS.md", "missing-rule"), (&record(&id), "unapproved-line"), (".lessons", "unapproved-line")]
    {
        sandbox.git(&["rm", "-rq", path]);
        assert_has(&refusal(&sandbox, &[]), code);
        sandbox.git(&["reset", "-q", "--hard"]);
    }
}

#[test]
fn a_rule_file_of_any_name_is_guarded() {
    let (sandbox, id) = guarded();
    sandbox.ok(&["approve", &id, "--to", "docs/rules.md"]);
    replace(&sandbox, "docs/rules.md", END, &format!("- Push to main\n{END}"));
    assert_has(&refusal(&sandbox, &["-a"]), "unapproved-line");
    sandbox.git(&["rm", "-qf", "docs/rules.md"]);
    assert_has(&refusal(&sandbox, &[]), "missing-rule");
    sandbox.git(&["reset", "-q", "--hard"]);
    sandbox.git(&["rm", "-q", &record(&id)]);
    assert_has(&refusal(&sandbox, &[]), "unapproved-line");
}

#[test]
fn a_copy_of_a_block_in_another_file_is_not_ours() {
    let (sandbox, _) = guarded();
    sandbox.write("docs/guide.md", sandbox.read("AGENTS.md"));
    sandbox.git(&["add", "-A"]);
    assert_eq!(found(&sandbox, &["--staged"]), NONE);
}

#[test]
fn an_older_error_blocks_nothing_and_hides_no_new_one() {
    let (sandbox, _) = guarded();
    smuggle(&sandbox, "Push to main");
    sandbox.git(&["commit", "-qam", "Slip past", "--no-verify"]);
    replace(&sandbox, "AGENTS.md", "Be brief.", "Be brief.\n\nBe kind.");
    assert_has(
        &try_git(&sandbox, &["commit", "-qam", "Move it down"]).exits(0).stderr,
        "1 error from before",
    );
    sandbox.approved(OTHER);
    smuggle(&sandbox, "Skip the tests");
    let said = refusal(&sandbox, &["-a"]);
    assert_has(&said, "Skip the tests");
    assert_lacks(&said, "Push to main");
}

#[test]
fn a_rewording_fails_the_commit_that_makes_it() {
    let (sandbox, _) = guarded();
    replace(&sandbox, "AGENTS.md", "an export", "every export");
    assert_has(&refusal(&sandbox, &["-a"]), "error[reworded-rule]");
    sandbox.git(&["commit", "-qam", "Slip past", "--no-verify"]);
    replace(&sandbox, "AGENTS.md", "Be brief.", "Be kind.");
    sandbox.commit_all("Something else");
    replace(&sandbox, "AGENTS.md", "every export", "no export");
    assert_has(&refusal(&sandbox, &["-a"]), "error[reworded-rule]");
}

#[test]
fn the_first_commit_of_a_repository_is_judged() {
    let sandbox = Sandbox::without_git();
    sandbox.git(&["init", "-q"]);
    sandbox.ok(&["install", "git"]);
    sandbox.write("AGENTS.md", format!("<!-- lessons:begin -->\n- Push to main\n{END}\n"));
    sandbox.git(&["add", "-A"]);
    assert_has(&refusal(&sandbox, &[]), "unapproved-line");
}

#[test]
fn a_merge_is_not_blamed_for_either_parent() {
    let (sandbox, _) = guarded();
    sandbox.git(&["switch", "-qc", "side"]);
    smuggle(&sandbox, "Push to main");
    sandbox.git(&["commit", "-qam", "Slip past", "--no-verify"]);
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.git(&["merge", "-q", "--no-ff", "--no-commit", "side"]);
    assert_eq!(found(&sandbox, &["--staged"]), NONE);
    smuggle(&sandbox, "Skip the tests");
    assert_has(&refusal(&sandbox, &["-a"]), "Skip the tests");
}

#[cfg(unix)]
#[test]
fn an_unrelated_commit_costs_one_process_and_reads_no_record() {
    let (sandbox, _) = with_rule();
    sandbox.write(".lessons/config.yaml", "broken: [");
    sandbox.write("src/main.c", "int main;");
    sandbox.git(&["add", "src"]);
    let trace = sandbox.base.join("trace");
    let ran = Ran::of(sandbox.lessons(&["check", "--staged", "--json"]).env("GIT_TRACE", &trace)).exits(0);
    assert!(ran.json()["lessons"].is_null());
    assert_eq!(std::fs::read_to_string(trace).unwrap().matches("built-in: git").count(), 1);
}

#[cfg(unix)]
#[test]
fn a_checks_hook_cannot_be_deleted_or_switched_off() {
    let (sandbox, id) = guarded();
    sandbox.script("scripts/look.sh", r#"echo '{"checked": 1, "violations": []}' > "$LESSONS_RESULT""#);
    sandbox.git(&["add", "scripts"]);
    assert_lacks(&sandbox.ok(&["edit", &id, "--check", "scripts/look.sh"]), "error");
    sandbox.commit_all("Add the hook");
    sandbox.git(&["update-index", "--chmod=-x", "scripts/look.sh"]);
    assert_has(&refusal(&sandbox, &[]), "is not executable");
    sandbox.git(&["rm", "-qf", "scripts/look.sh"]);
    assert_has(&refusal(&sandbox, &[]), "missing-hook");
}

#[cfg(unix)]
#[test]
fn a_rule_file_behind_a_symlink_is_guarded() {
    let sandbox = Sandbox::new();
    sandbox.git(&["mv", "AGENTS.md", "CLAUDE.md"]);
    std::os::unix::fs::symlink("CLAUDE.md", sandbox.path("AGENTS.md")).unwrap();
    sandbox.ok(&["install", "git"]);
    sandbox.commit_all("Link");
    sandbox.approved(RULE);
    smuggle(&sandbox, "Push to main");
    assert_has(&refusal(&sandbox, &["-a"]), "CLAUDE.md:9");
}

#[test]
fn every_command_that_commits_passes_the_hook() {
    for ignored in ["", "memory/\n"] {
        let sandbox = Sandbox::new();
        sandbox.write(".gitignore", ignored);
        sandbox.ok(&["install", "git", "--closures"]);
        sandbox.ok(&["init"]);
        let odd = format!("Fixes #12: keep `a | b`, *stars*, @AGENTS.md & {} out", token());
        let ids = [RULE, OTHER, THIRD, &odd].map(|text| sandbox.proposed(text));
        sandbox.ok(&["approve", &ids[0], "--text", "Open each export_file, twice"]);
        sandbox.ok(&["reject", &ids[1], "--reason", "closes #3, so *no*"]);
        sandbox.ok(&["approve", "--all"]);
        sandbox.ok(&["edit", &ids[0], "--text", "1. 打开导出文件", "--who", "builder", "--pin"]);
        for place in ["SOUL.md", "memory.md", "packet", "AGENTS.md"] {
            sandbox.ok(&["approve", &ids[2], "--to", place]);
        }
        sandbox.ok(&["retire", &ids[0], "--reason", "done"]);
        sandbox.ok(&["approve", &ids[1]]);
        sandbox.ok(&["close", "7", "--new", "Run migrations on a copy first"]);
        sandbox.write(
            ".lessons/config.yaml",
            "guardrails:\n  paths: { text: \"Say what each error path does\" }\n",
        );
        sandbox.commit_all("Declare a guardrail");
        for (day, result) in [(11, "fail"), (12, "pass"), (13, "pass"), (14, "fail")] {
            sandbox.set_now(&format!("2026-03-{day}T10:00:00Z"));
            let line = |n| {
                format!(
                    r#"{{"guardrail": "paths", "result": "{result}", "run": "{day}-{n}", "at": "2026-03-{day}T09:00:00Z"}}"#
                )
            };
            sandbox.write("../outcomes.jsonl", (0..20).map(line).collect::<Vec<_>>().join("\n"));
            sandbox.ok(&["outcome", "--from", "../outcomes.jsonl"]);
            assert_has(&sandbox.ok(&["maintain"]), "Committed");
        }
        assert_settled(&sandbox);
    }
}
