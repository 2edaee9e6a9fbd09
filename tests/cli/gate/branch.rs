//! `lessons check --base`.

use super::*;
use crate::sandbox::assert_has;

const BASE: [&str; 2] = ["--base", "main"];

#[test]
fn a_branch_answers_for_its_own_commits_alone() {
    let (sandbox, _) = with_rule();
    smuggle(&sandbox, "Push to main");
    sandbox.commit_all("An old fault");
    sandbox.git(&["switch", "-qc", "side"]);
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    sandbox.git(&["switch", "-q", "side"]);
    smuggle(&sandbox, "Skip the tests");
    assert_eq!(found(&sandbox, &BASE), NONE);
    sandbox.commit_all("A new fault");
    assert_eq!(found(&sandbox, &BASE), ["error unapproved-line"]);
}

#[test]
fn a_reviewer_may_reword_only_the_rule_that_the_branch_approves() {
    let (sandbox, _) = with_rule();
    let id = sandbox.proposed(OTHER);
    sandbox.git(&["switch", "-qc", "side"]);
    sandbox.ok(&["approve", &id]);
    // A pull request for one lesson leaves the queue alone.
    sandbox.git(&["restore", "--source=main", QUEUE]);
    replace(&sandbox, "AGENTS.md", "Pin the compiler", "Pin the linker");
    sandbox.commit_all("Apply a suggestion");
    assert_eq!(found(&sandbox, &BASE), ["warning reworded-rule"]);
    replace(&sandbox, "AGENTS.md", "an export", "no export");
    sandbox.commit_all("Reword another");
    assert_eq!(found(&sandbox, &BASE), ["warning reworded-rule", "error reworded-rule"]);
}

#[test]
fn an_unknown_base_is_refused_with_the_way_out() {
    assert_has(&with_rule().0.refused(&["check", "--base", "origin/main"]), "fetch-depth: 0");
    assert_has(&Sandbox::without_git().refused(&["check", "--staged"]), "not in a Git repository");
}

#[test]
fn annotations_name_paths_from_the_repositorys_root() {
    let sandbox = Sandbox::new();
    let inner = sandbox.at("a,b");
    inner.ok(&["init", "--here"]);
    sandbox.git(&["switch", "-qc", "side"]);
    append(&inner, "AGENTS.md", &format!("\n{END}\n"));
    sandbox.commit_all("Break the markers");
    let ran = inner.run(&["check", "--base", "main", "--format", "github"]).exits(1);
    assert_has(&ran.stdout, "::error file=a%2Cb/AGENTS.md,");
}
