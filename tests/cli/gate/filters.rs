//! Git's filters, and hooks that add to a commit.

use super::*;
use crate::sandbox::{assert_has, assert_lacks};

#[test]
fn files_that_git_stores_encrypted_are_judged_by_their_plain_text() {
    let (sandbox, _) = with_rule();
    for side in ["clean", "smudge"] {
        sandbox.git(&["config", &format!("filter.rot.{side}"), "tr a-zA-Z n-za-mN-ZA-M"]);
    }
    sandbox.write(".gitattributes", "*.md filter=rot\n.lessons/ledger/** filter=rot\n");
    sandbox.git(&["add", "--renormalize", "."]);
    sandbox.commit_all("Encrypt");
    sandbox.git(&["tag", "base"]);
    sandbox.ok(&["install", "git"]);
    let id = sandbox.proposed(OTHER);
    sandbox.commit_all("Take notes");
    replace(&sandbox, QUEUE, PENDING, "Approved");
    assert_eq!(synced(&sandbox, &["--by", "Ada"]), ["approved"]);
    assert_lacks(&sandbox.git(&["cat-file", "blob", &format!("HEAD:{}", record(&id))]), OTHER);
    assert_eq!(found(&sandbox, &["--base", "base"]), NONE);

    smuggle(&sandbox, THIRD);
    assert_has(&try_git(&sandbox, &["commit", "-am", "Add a rule"]).exits(1).stderr, THIRD);
}

#[test]
fn a_hook_that_commits_the_users_own_work_is_named() {
    let re_add = "echo >> AGENTS.md; git add $(git diff --cached --name-only)";
    for (hook, draft, named) in
        [(re_add, "AGENTS.md", true), ("git add -A", "draft.txt", true), (re_add, "draft.txt", false)]
    {
        let (sandbox, id) = with_proposal();
        sandbox.script(".git/hooks/pre-commit", hook);
        sandbox.write(draft, "# Agents\n\nBe brief.\n\nMy private draft.\n");
        let said = sandbox.run(&["approve", &id]).exits(0).stderr;
        assert_eq!(sandbox.git(&["show"]).contains("private draft"), named);
        assert_eq!(said.contains("a Git hook added"), named, "{said}");
        assert_eq!(said.contains(&format!("uncommitted in {draft};")), named, "{said}");
    }
}
