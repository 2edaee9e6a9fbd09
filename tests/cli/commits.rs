//! A commit holds our change alone, in whatever state the repository is.

use crate::sandbox::{RULE, Ran, Sandbox, assert_has, assert_lacks};

/// Proposes and approves a rule beside staged and unstaged work, which must stay as it is.
#[track_caller]
fn approve_beside_other_work(sandbox: &Sandbox) {
    sandbox.write("staged.txt", "staged\n");
    sandbox.git(&["add", "staged.txt"]);
    sandbox.write("staged.txt", "staged\nand more\n");
    sandbox.recur("RULE", RULE);
    let status = |sandbox: &Sandbox| sandbox.git(&["status", "--porcelain", "--untracked-files=no"]);
    let before = status(sandbox);
    sandbox.ok(&["propose"]);
    sandbox.ok(&["approve", "--all"]);
    assert_has(&sandbox.git(&["show", "HEAD:./AGENTS.md"]), RULE);
    assert_lacks(&sandbox.git(&["log", "--name-only", "--format="]), "staged.txt");
    assert_eq!(status(sandbox), before);
    assert_eq!(sandbox.git(&["show", ":./staged.txt"]), "staged");
    // A sparse index names trees that are not written until they are needed, after a plain `git add` too.
    sandbox.git(&["write-tree"]);
    sandbox.git(&["fsck", "--strict"]);
}

#[test]
fn staged_work_stays_staged() {
    approve_beside_other_work(&Sandbox::new());
}

#[test]
fn works_before_the_first_commit() {
    let sandbox = Sandbox::without_git();
    sandbox.git(&["init", "-q"]);
    approve_beside_other_work(&sandbox);
}

#[test]
fn works_in_a_linked_worktree() {
    let sandbox = Sandbox::new();
    sandbox.git(&["worktree", "add", "-q", "../linked"]);
    approve_beside_other_work(&sandbox.at("../linked"));
    assert_eq!((sandbox.subjects().len(), sandbox.dirt()), (1, String::new()));
}

#[test]
fn works_in_a_subfolder_and_its_diff_applies_there() {
    let sandbox = Sandbox::new().at("agents/my büro");
    sandbox.ok(&["init", "--here"]);
    approve_beside_other_work(&sandbox);
    let id = sandbox.proposed("Quote shell variables");
    Ran::fed(sandbox.command("git").arg("apply"), sandbox.ok(&["approve", &id, "--dry-run"])).exits(0);
    assert_has(&sandbox.read("AGENTS.md"), "Quote shell variables");
}

#[test]
fn works_with_sha_256_and_reftable() {
    for format in ["--object-format=sha256", "--ref-format=reftable"] {
        let sandbox = Sandbox::without_git();
        let made = Ran::of(sandbox.command("git").args(["init", "-q", format]));
        // Git before 2.45 has no reftable.
        if format.contains("reftable") && made.stderr.contains("unknown option") {
            continue;
        }
        sandbox.commit_all("Start");
        approve_beside_other_work(&sandbox);
        let log = sandbox.run(&["log"]);
        assert!(log.stdout.contains("pprove") || log.stderr.contains("reftable or SHA-256"), "{log:?}");
    }
}

#[test]
fn works_with_a_split_index() {
    let sandbox = Sandbox::new();
    sandbox.git(&["config", "core.splitIndex", "true"]);
    sandbox.git(&["update-index", "--split-index"]);
    approve_beside_other_work(&sandbox);
    assert_has(&sandbox.git(&["rev-parse", "--shared-index-path"]), "sharedindex");
}

#[test]
fn works_with_a_sparse_index() {
    let sandbox = Sandbox::new();
    sandbox.write("far/away.txt", "far\n");
    sandbox.commit_all("Add a folder");
    sandbox.git(&["sparse-checkout", "set", "--sparse-index", "memory", ".lessons"]);
    approve_beside_other_work(&sandbox);
    assert_eq!(sandbox.git(&["show", "HEAD:far/away.txt"]), "far");
    assert!(!sandbox.path("far").exists());
    assert_has(&sandbox.git(&["ls-files", "--sparse"]), "far/\n");
}

#[test]
fn other_edits_in_the_rule_file_stay_staged_and_unstaged() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.write("AGENTS.md", "# Agents\n\nBe brief.\nStaged.\n");
    sandbox.git(&["add", "AGENTS.md"]);
    sandbox.write("AGENTS.md", "# Agents\n\nBe brief.\nStaged.\nUnstaged.\n");
    sandbox.ok(&["approve", &id]);
    let changed = |args: &[&str]| -> Vec<String> {
        let diff = sandbox.git(&[&["diff", "-U0"], args].concat());
        diff.lines().skip(4).filter(|line| line.starts_with(['+', '-'])).map(str::to_owned).collect()
    };
    assert_eq!(changed(&["--cached"]), ["+Staged."]);
    assert_eq!(changed(&[]), ["+Unstaged."]);
    assert_has(&sandbox.git(&["show", "HEAD:AGENTS.md"]), RULE);
}

#[test]
fn an_uncommitted_edit_of_what_we_manage_is_refused() {
    let sandbox = Sandbox::new();
    let (first, second) = (sandbox.approved(RULE), sandbox.proposed("Quote shell variables"));
    let edited = sandbox.read("AGENTS.md").replace("Open an", "Open every");
    sandbox.write("AGENTS.md", &edited);
    let refusal = sandbox.refused(&["approve", &second]);
    ["AGENTS.md:8", "lessons sync"].iter().for_each(|part| assert_has(&refusal, part));
    assert_eq!(sandbox.read("AGENTS.md"), edited);

    let record = format!(".lessons/records/{first}.md");
    sandbox.write(&record, sandbox.read(&record) + "\nA remark.\n");
    assert_has(&sandbox.refused(&["edit", &first, "--pin"]), "lessons sync");
}

#[test]
fn a_failing_hook_leaves_everything_as_it_was() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.script(".git/hooks/pre-commit", "echo 'not today' >&2; exit 1");
    assert_has(&sandbox.refused(&["propose"]), "not today");
    assert_eq!((sandbox.dirt(), sandbox.subjects().len()), (String::new(), 2));
    assert!(!sandbox.path(".lessons").exists() && !sandbox.path(".git/index.lock").exists());
}

#[test]
fn what_is_written_while_a_hook_fails_is_kept() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.script(
        ".git/hooks/pre-commit",
        "{ echo 'Meanwhile.'; cat AGENTS.md; } > x && mv x AGENTS.md; exit 1",
    );
    sandbox.refused(&["approve", &id]);
    assert_eq!(sandbox.read("AGENTS.md"), "Meanwhile.\n# Agents\n\nBe brief.\n");
}

#[test]
fn a_hook_sees_our_change_alone_and_may_reformat_it() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.write("staged.txt", "x");
    sandbox.git(&["add", "staged.txt"]);
    sandbox.script(
        ".git/hooks/pre-commit",
        "git diff --cached --name-only > ../seen; echo >> AGENTS.md; git add AGENTS.md",
    );
    sandbox.ok(&["approve", &id]);
    assert_eq!(
        sandbox.read("../seen"),
        format!(".lessons/records/{id}.md\nAGENTS.md\nmemory/pending-rules.md\n")
    );
    assert_eq!(sandbox.git(&["status", "--porcelain", "-uno"]), "A  staged.txt");
}

#[test]
fn commits_are_signed_with_ssh() {
    let sandbox = Sandbox::new();
    let key = sandbox.base.join("key");
    Ran::of(sandbox.command("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(&key)).exits(0);
    for setting in
        [["gpg.format", "ssh"], ["commit.gpgsign", "true"], ["user.signingkey", key.to_str().unwrap()]]
    {
        sandbox.git(&[&["config"], &setting[..]].concat());
    }
    sandbox.approved(RULE);
    assert_has(&sandbox.git(&["cat-file", "commit", "HEAD"]), "BEGIN SSH SIGNATURE");
}

#[test]
fn a_merge_in_progress_is_left_alone() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.git(&["switch", "-qc", "side"]);
    sandbox.commit_all("Side");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.git(&["merge", "-q", "--no-ff", "--no-commit", "side"]);
    assert_has(&sandbox.refused(&["propose"]), "a merge is in progress");
    assert!(sandbox.path(".git/MERGE_HEAD").exists() && !sandbox.path(".lessons").exists());
}

#[test]
fn a_missing_identity_is_named() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.git(&["config", "--global", "--unset", "user.email"]);
    assert_has(&sandbox.refused(&["propose"]), "git config user.email");
    assert_eq!(sandbox.dirt(), "");
}

#[test]
fn an_ignored_queue_is_written_and_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "memory/\n");
    sandbox.commit_all("Keep notes private");
    sandbox.recur("RULE", RULE);
    assert_has(&sandbox.run(&["propose"]).exits(0).stderr, "Git ignores memory/pending-rules.md");
    assert_has(&sandbox.read("memory/pending-rules.md"), RULE);
    sandbox.ok(&["approve", "--all"]);
    assert_lacks(&sandbox.git(&["ls-files"]), "memory/");
}

#[test]
fn an_untracked_or_ignored_rule_file_is_refused_with_the_way_out() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.write("SOUL.md", "# Private\n");
    assert_has(&sandbox.refused(&["approve", &id, "--to", "SOUL.md"]), "git add SOUL.md");
    sandbox.write(".gitignore", "SOUL.md\n");
    assert_has(&sandbox.refused(&["approve", &id, "--to", "SOUL.md"]), "git check-ignore -v SOUL.md");
    assert_eq!(sandbox.read("SOUL.md"), "# Private\n");
}

#[test]
fn reverting_the_latest_approval_puts_the_proposal_back() {
    let sandbox = Sandbox::new();
    let id = sandbox.approved(RULE);
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(sandbox.lesson(&id)["request"], "promote");
    assert_has(&sandbox.read("memory/pending-rules.md"), &id);
    assert_lacks(&sandbox.read("AGENTS.md"), RULE);
    sandbox.ok(&["approve", &id]);
}

#[test]
fn filters_and_line_end_conversion_apply() {
    let sandbox = Sandbox::new();
    for filter in ["filter.hide.clean", "filter.hide.smudge"] {
        sandbox.git(&["config", filter, "tr A-Za-z N-ZA-Mn-za-m"]);
    }
    sandbox.write(".gitattributes", "AGENTS.md filter=hide\nSOUL.md text eol=crlf\n");
    sandbox.write("SOUL.md", "# Soul\r\n");
    sandbox.git(&["add", "--renormalize", "."]);
    sandbox.commit_all("Filter");
    sandbox.write("AGENTS.md", "# Agents\n\nBe brief.\nUnstaged.\n");
    sandbox.approved(RULE);
    let stored = sandbox.git(&["show", "HEAD:AGENTS.md"]);
    assert!(stored.starts_with("# Ntragf\n\nOr oevrs.\n\n") && stored.contains("Bcra na rkcbeg"), "{stored}");
    sandbox.ok(&["approve", &sandbox.proposed("Quote shell variables"), "--to", "SOUL.md"]);
    assert_lacks(&sandbox.git(&["show", "HEAD:SOUL.md"]), "\r");
    assert_has(&sandbox.read("SOUL.md"), "<!-- lessons:end -->\r\n");
    assert_eq!(sandbox.git(&["status", "--porcelain", "-uno"]), " M AGENTS.md");
}

#[test]
fn a_file_committed_with_crlf_keeps_it_under_autocrlf() {
    let sandbox = Sandbox::new();
    sandbox.write("AGENTS.md", "# Agents\r\n\r\nBe brief.\r\n");
    sandbox.commit_all("CRLF");
    sandbox.git(&["config", "core.autocrlf", "true"]);
    sandbox.approved(RULE);
    assert_eq!(
        sandbox.git(&["show", "--numstat", "--format=", "HEAD", "--", "AGENTS.md"]),
        "6\t0\tAGENTS.md"
    );
}

#[test]
fn a_callers_hook_variables_do_not_mislead() {
    let sandbox = Sandbox::with_ready_rule();
    let other = sandbox.at("../other");
    other.git(&["init", "-q"]);
    let mut propose = other.lessons(&["-C", "../work", "propose"]);
    Ran::of(propose.env("GIT_DIR", other.path(".git")).env("GIT_INDEX_FILE", other.path(".git/index")))
        .exits(0);
    assert_eq!((sandbox.subjects().len(), sandbox.dirt(), other.dirt()), (3, String::new(), String::new()));
}
