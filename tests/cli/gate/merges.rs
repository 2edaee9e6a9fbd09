//! `lessons sync` in real merges, rebases and reverts.

use super::*;
use crate::sandbox::{assert_has, assert_lacks};

const MERGE: &[&str] = &["merge", "--no-edit", "FETCH_HEAD"];
const REBASE: &[&str] = &["rebase", "FETCH_HEAD"];
const DIFF3: &[&str] = &["-c", "merge.conflictStyle=zdiff3", "merge", "--no-edit", "FETCH_HEAD"];

/// A clone whose clock is a day ahead. Both get the hook.
fn clone_of(sandbox: &Sandbox) -> Sandbox {
    sandbox.commit_all("Take notes");
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    let clone = sandbox.at("../clone");
    clone.set_now("2026-03-11T12:00:00Z");
    for each in [sandbox, &clone] {
        each.ok(&["install", "git"]);
    }
    clone
}

/// Runs a Git operation, with `sync` at each conflict, and gives the number of conflicts.
#[track_caller]
fn settle(sandbox: &Sandbox, operation: &[&str]) -> usize {
    let name = operation.iter().find(|word| !word.contains(['=']) && **word != "-c").unwrap();
    let (mut ran, mut conflicts) = (try_git(sandbox, operation), 0);
    while ran.code != Some(0) {
        assert_has(&ran.stdout, "CONFLICT");
        let head = sandbox.git(&["rev-parse", "HEAD"]);
        assert_has(&sandbox.run(&["sync"]).exits(0).stderr, &format!("git {name} --continue"));
        assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);
        assert_eq!(sandbox.git(&["diff", "--name-only"]), "");
        (ran, conflicts) = (try_git(sandbox, &[name, "--continue"]), conflicts + 1);
    }
    conflicts
}

/// Brings the other side's work into `here`, which must conflict.
#[track_caller]
fn pull(here: &Sandbox, there: &Sandbox, operation: &[&str]) {
    for each in [here, there].into_iter().filter(|each| !each.dirt().is_empty()) {
        each.commit_all("Take notes");
    }
    here.git(&["fetch", "-q", there.root.to_str().unwrap(), "main"]);
    assert!(settle(here, operation) > 0);
    assert_settled(here);
}

fn propose_on(sandbox: &Sandbox, text: &str, days: [&str; 2]) -> String {
    days.iter().for_each(|day| sandbox.note(&format!("2026-03-{day}"), &format!("[RULE] {text}")));
    sandbox.json(&["propose"])["proposals"][0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn one_lesson_proposed_in_two_clones_keeps_all_its_evidence_once() {
    for operation in [MERGE, REBASE, DIFF3] {
        let ours = Sandbox::new();
        let theirs = clone_of(&ours);
        let id = propose_on(&ours, RULE, ["01", "02"]);
        assert_eq!(propose_on(&theirs, RULE, ["03", "04"]), id);
        for (each, run) in [(&ours, "a"), (&theirs, "b")] {
            each.ok(&["outcome", "paths", "fail", "--run", run]);
            each.ok(&["maintain"]);
        }
        pull(&ours, &theirs, operation);
        for day in 1..=4 {
            assert_eq!(ours.read(&record(&id)).matches(&format!("memory/2026-03-0{day}.md")).count(), 1);
        }
        assert_eq!(ours.read(QUEUE).matches(&id).count(), 1);
        theirs.git(&["pull", "-q", "--ff-only"]);
        for each in [&ours, &theirs] {
            assert_eq!(each.json(&["maintain"])["weighed"]["outcomes"], 2);
        }
    }
}

#[test]
fn two_clones_that_settle_the_same_merge_write_the_same_record() {
    let ours = Sandbox::new();
    let theirs = clone_of(&ours);
    let id = propose_on(&ours, RULE, ["01", "02"]);
    ours.ok(&["approve", &id]);
    propose_on(&theirs, RULE, ["03", "04"]);
    ours.commit_all("Take notes");
    ours.git(&["clone", "-q", ".", "../copy"]);
    pull(&ours, &theirs, MERGE);
    pull(&theirs, &ours.at("../copy"), MERGE);
    assert_eq!(ours.read(&record(&id)), theirs.read(&record(&id)));
    // A decision beats a later proposal.
    assert_has(&theirs.read("AGENTS.md"), RULE);
    assert_lacks(&theirs.read(QUEUE), RULE);
}

#[test]
fn the_latest_decision_wins_and_both_stay_in_the_history() {
    let (approve, reject) = (&["approve"][..], &["reject", "--reason", "too vague"][..]);
    for operation in [MERGE, REBASE] {
        for (first, last, review) in [(approve, reject, "rejected"), (reject, approve, "approved")] {
            let (ours, id) = with_proposal();
            let theirs = clone_of(&ours);
            ours.ok(&[first, &[&id]].concat());
            theirs.ok(&[last, &[&id]].concat());
            pull(&ours, &theirs, operation);
            assert_eq!(ours.lesson(&id)["review"], review);
            assert_eq!(ours.read("AGENTS.md").contains(RULE), review == "approved");
            assert_has(&ours.read(&record(&id)), "approved by Operator");
            assert_has(&ours.read(&record(&id)), "rejected by Operator");
        }
    }
}

#[test]
fn different_rules_from_two_clones_share_one_block() {
    for operation in [MERGE, REBASE, DIFF3] {
        for has_block in [false, true] {
            let ours = if has_block { with_rule().0 } else { Sandbox::new() };
            let theirs = clone_of(&ours);
            ours.ok(&["approve", &propose_on(&ours, OTHER, ["01", "02"])]);
            theirs.ok(&["approve", &propose_on(&theirs, THIRD, ["03", "04"])]);
            pull(&ours, &theirs, operation);
            for once in [OTHER, THIRD, END, "## Self-Learning"] {
                assert_eq!(ours.read("AGENTS.md").matches(once).count(), 1, "{once}");
            }
        }
    }
}

#[test]
fn two_rewordings_end_in_the_later_one() {
    for operation in [MERGE, REBASE] {
        let (ours, id) = with_rule();
        let theirs = clone_of(&ours);
        ours.ok(&["edit", &id, "--text", "Open every export", "--who", "builder"]);
        theirs.ok(&["edit", &id, "--text", "Read each export twice"]);
        pull(&ours, &theirs, operation);
        assert_has(&ours.read("AGENTS.md"), "- Read each export twice.");
        assert_has(&ours.read(&record(&id)), "builder");
    }
}

#[test]
fn handwritten_entries_on_both_sides_are_all_kept() {
    let (ours, _) = with_proposal();
    let theirs = clone_of(&ours);
    append(&ours, QUEUE, &format!("\n2. **[RULE] {OTHER}.**\n\nOur remark.\n"));
    append(&theirs, QUEUE, &format!("\n2. **[PATTERN] {THIRD}.**\n\nTheir remark.\n"));
    pull(&ours, &theirs, MERGE);
    for kept in [RULE, OTHER, THIRD, "Our remark.", "Their remark."] {
        assert_has(&ours.read(QUEUE), kept);
    }
}

#[test]
fn a_conflict_in_a_persons_own_text_is_left_to_them() {
    let (ours, _) = with_rule();
    let theirs = clone_of(&ours);
    for (each, word, rule, days) in
        [(&ours, "kind", OTHER, ["01", "02"]), (&theirs, "bold", THIRD, ["03", "04"])]
    {
        each.ok(&["approve", &propose_on(each, rule, days)]);
        replace(each, "AGENTS.md", "brief", word);
        each.write("code.txt", word);
        each.commit_all("Work");
    }
    try_git(&ours, &["pull", "--no-rebase", "../clone"]).exits(1);
    let before = (ours.read("AGENTS.md"), ours.dirt());
    ours.run(&["sync", "--dry-run"]);
    assert_eq!((ours.read("AGENTS.md"), ours.dirt()), before);
    let said = ours.refused(&["sync"]);
    assert_has(&said, "AGENTS.md:3");
    assert_has(&said, "code.txt");
    assert_eq!(ours.git(&["diff", "--name-only", "--diff-filter=U"]), "AGENTS.md\ncode.txt");
    assert_eq!(ours.read("AGENTS.md").matches("<<<<<<<").count(), 1);
    for kept in ["Be kind.", "Be bold.", OTHER, THIRD] {
        assert_has(&ours.read("AGENTS.md"), kept);
    }
}

#[test]
fn conflict_markers_that_were_committed_are_settled_in_a_commit() {
    let (ours, id) = with_proposal();
    let theirs = clone_of(&ours);
    ours.ok(&["reject", &id, "--reason", "too vague"]);
    theirs.ok(&["approve", &id]);
    try_git(&ours, &["pull", "--no-rebase", "../clone"]).exits(1);
    assert_has(&try_git(&ours, &["commit", "-am", "Merge"]).exits(1).stderr, "conflict-markers");
    ours.git(&["commit", "-qam", "Merge", "--no-verify"]);
    synced(&ours, &[]);
    assert_eq!(ours.lesson(&id)["review"], "approved");
}

#[test]
fn a_squash_merge_is_staged_and_never_committed() {
    let (ours, id) = with_proposal();
    let theirs = clone_of(&ours);
    ours.ok(&["reject", &id, "--reason", "too vague"]);
    theirs.ok(&["approve", &id]);
    let subjects = ours.subjects();
    try_git(&ours, &["pull", "--no-rebase", "--squash", "../clone"]).exits(1);
    assert_has(&ours.ok(&["sync"]), "Staged");
    assert_has(&ours.ok(&["sync"]), "Nothing to sync");
    assert_eq!(ours.subjects(), subjects);
    ours.git(&["commit", "-qm", "Squash"]);
    assert_settled(&ours);
}

#[test]
fn reverting_an_older_approval_puts_the_lesson_back_in_the_queue() {
    for is_reworded in [false, true] {
        let (sandbox, id) = with_proposal();
        sandbox.ok(&["install", "git"]);
        sandbox.ok(&["approve", &id]);
        let approval = sandbox.git(&["rev-parse", "HEAD"]);
        let other = sandbox.approved(OTHER);
        if is_reworded {
            sandbox.ok(&["edit", &id, "--text", "Open every export"]);
        }
        sandbox.commit_all("Take notes");
        assert_eq!(settle(&sandbox, &["revert", "--no-edit", &approval]), 1);
        assert_settled(&sandbox);
        assert_eq!([&id, &other].map(|id| sandbox.lesson(id)["review"].clone()), ["pending", "approved"]);
        assert_lacks(&sandbox.read("AGENTS.md"), "export");
    }
}

#[test]
fn reverting_an_older_proposal_removes_it_unless_it_was_decided() {
    for is_approved in [false, true] {
        let sandbox = Sandbox::new();
        let id = sandbox.proposed(RULE);
        let proposal = sandbox.git(&["rev-parse", "HEAD"]);
        sandbox.proposed(OTHER);
        if is_approved {
            sandbox.ok(&["approve", &id]);
        }
        sandbox.commit_all("Take notes");
        try_git(&sandbox, &["revert", "--no-edit", &proposal]).exits(1);
        sandbox.ok(&["sync"]);
        try_git(&sandbox, &["commit", "--allow-empty", "--no-edit"]).exits(0);
        assert_settled(&sandbox);
        assert_eq!(sandbox.path(&record(&id)).exists(), is_approved);
        assert_has(&sandbox.read(QUEUE), OTHER);
    }
}

#[test]
fn a_clean_merge_that_leaves_two_records_of_one_lesson_is_joined() {
    let (ours, id) = with_rule();
    let theirs = clone_of(&ours);
    ours.ok(&["edit", &id, "--text", OTHER]);
    let twin = propose_on(&theirs, OTHER, ["03", "04"]);
    theirs.commit_all("Take notes");
    ours.git(&["pull", "-q", "--no-rebase", "--no-edit", "../clone"]);
    assert_eq!(found(&ours, &[]), ["error duplicate-lesson"]);
    assert_eq!(synced(&ours, &[])[0], "joined");
    assert!(!ours.path(&record(&twin)).exists());
    assert_has(&ours.read(&record(&id)), "memory/2026-03-04.md");
}
