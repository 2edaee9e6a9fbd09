//! `lessons sync` and `lessons maintain` on a queue that was edited by hand.

use super::*;
use crate::sandbox::{assert_has, assert_lacks};

const BY: [&str; 2] = ["--by", "Ada"];

fn entry(text: &str, status: &str) -> String {
    format!(
        "\n## 2026-03-08\n\n1. **[RULE] {text}.**\n   - Evidence: 2026-03-01 — built with the wrong one; 2026-03-07 — again\n   \
         - Proposed for AGENTS.md Self-Learning section\n   - Costs an hour each time\n   - Status: {status}\n"
    )
}

#[track_caller]
fn id_of(sandbox: &Sandbox, title: &str) -> String {
    let listing = sandbox.json(&["list"]);
    let row = listing["lessons"].as_array().unwrap().iter().find(|row| row["title"] == title);
    row.unwrap_or_else(|| panic!("{listing}"))["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_handwritten_entry_becomes_a_pending_lesson_with_all_that_it_said() {
    for command in ["sync", "maintain"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&["install", "git"]);
        sandbox.write(QUEUE, format!("# Pending\n\nMy own words.\n{}", entry(OTHER, PENDING)));
        assert_has(&sandbox.ok(&[command, "--dry-run"]), "+title: Pin the compiler");
        assert_eq!(sandbox.subjects().len(), 1);
        Ran::of(sandbox.lessons(&[command]).env("CODEX_THREAD_ID", "1")).exits(0);
        assert_eq!(sandbox.subjects().len(), 2);
        let id = id_of(&sandbox, OTHER);
        assert_eq!(sandbox.lesson(&id)["review"], "pending");
        for kept in ["2026-03-01", "built with the wrong one", "again", "Costs an hour"] {
            assert_has(&sandbox.read(&record(&id)), kept);
        }
        for kept in ["My own words.", "## 2026-03-08", &id] {
            assert_has(&sandbox.read(QUEUE), kept);
        }
        assert_settled(&sandbox);
    }
}

#[test]
fn maintain_adopts_but_never_takes_an_answer() {
    let (sandbox, id) = with_proposal();
    sandbox.ok(&["install", "git"]);
    replace(&sandbox, QUEUE, PENDING, "Approved");
    append(&sandbox, QUEUE, &(entry(OTHER, PENDING) + &entry(THIRD, "Approved")));
    assert_has(&sandbox.run(&["maintain"]).exits(0).stderr, "only `lessons sync` takes");
    assert_eq!(sandbox.json(&["list"])["lessons"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.lesson(&id)["review"], "pending");
    assert_lacks(&sandbox.git(&["show", &format!("HEAD:{QUEUE}")]), "Status: Approved");
    assert_eq!(synced(&sandbox, &BY), ["approved", "proposed", "approved"]);
}

#[test]
fn maintain_proposes_once_what_is_both_handwritten_and_noted() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.write(QUEUE, entry(RULE, PENDING));
    sandbox.git(&["switch", "-qc", "side"]);
    assert_has(&sandbox.ok(&["maintain"]), "Due: Adopt from the queue");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.ok(&["maintain"]);
    assert_eq!(sandbox.read(QUEUE).matches("[RULE]").count(), 1);
    assert_settled(&sandbox);
}

#[test]
fn a_changed_status_is_a_decision_once_confirmed() {
    let (sandbox, id) = with_proposal();
    replace(&sandbox, QUEUE, PENDING, "✅ approved");
    let (queue, subjects) = (sandbox.read(QUEUE), sandbox.subjects());
    assert_has(&sandbox.refused(&["sync"]), "--by NAME");
    assert_has(&Ran::of(sandbox.lessons(&["sync"]).env("CODEX_THREAD_ID", "1")).exits(1).stderr, "Codex");
    assert_has(&sandbox.ok(&["sync", "--dry-run"]), &format!("+- {RULE}."));
    assert_eq!((sandbox.read(QUEUE), sandbox.subjects()), (queue, subjects));
    assert_eq!(synced(&sandbox, &BY), ["approved"]);
    assert_has(&sandbox.read("AGENTS.md"), &format!("- {RULE}. <!-- {id} -->"));
    let message = sandbox.git(&["log", "-1", "--format=%B"]);
    assert_has(&message, &format!("Lesson: {id}\nDecided-by: Ada"));
}

#[cfg(unix)]
#[test]
fn a_person_at_a_terminal_is_asked() {
    let (sandbox, id) = with_proposal();
    replace(&sandbox, QUEUE, PENDING, "Approved");
    for (answer, said, review) in [("n", "not confirmed", "pending"), ("y", "Committed", "approved")] {
        let mut command = sandbox.lessons(&["sync"]);
        command.stdin(std::process::Stdio::inherit());
        let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
        assert_has(&terminal.exp_string("Are these your decisions?").unwrap(), RULE);
        terminal.send_line(answer).unwrap();
        assert_has(&terminal.exp_eof().unwrap(), said);
        assert_eq!(sandbox.lesson(&id)["review"], review);
    }
}

#[test]
fn an_answer_counts_also_when_it_was_committed_or_the_queue_is_ignored() {
    for is_ignored in [false, true] {
        let sandbox = Sandbox::new();
        sandbox.write(".gitignore", if is_ignored { "memory/\n" } else { "" });
        let id = sandbox.proposed(RULE);
        replace(&sandbox, QUEUE, PENDING, "REJECTED — too vague");
        sandbox.commit_all("Answer");
        assert_eq!(synced(&sandbox, &BY), ["rejected"]);
        assert_has(&sandbox.read(&record(&id)), "reason: too vague");
        replace(&sandbox, QUEUE, "❌ Rejected: too vague", "Approved");
        sandbox.commit_all("Think again");
        assert_eq!(synced(&sandbox, &BY), ["approved"]);
    }
}

#[test]
fn a_rejection_can_be_taken_back_in_the_queue() {
    let (sandbox, id) = with_proposal();
    sandbox.ok(&["reject", &id, "--reason", "too vague"]);
    replace(&sandbox, QUEUE, "❌ Rejected: too vague", "Pending");
    assert_eq!(synced(&sandbox, &BY), ["reopened"]);
    assert_eq!(sandbox.lesson(&id)["request"], "promote");
}

#[test]
fn an_unclear_answer_stays_as_typed_and_holds_up_no_other() {
    for (status, cause) in [("Rejected", "needs its reason"), ("Aproved", "not understood")] {
        let (sandbox, id) = with_proposal();
        replace(&sandbox, QUEUE, PENDING, status);
        append(&sandbox, QUEUE, &entry(OTHER, PENDING));
        assert_has(&sandbox.refused(&["sync", "--by", "Ada"]), cause);
        assert_has(&sandbox.read(QUEUE), &format!("Status: {status}\n"));
        assert_eq!(sandbox.lesson(&id)["review"], "pending");
        assert_eq!(sandbox.lesson(&id_of(&sandbox, OTHER))["review"], "pending");
    }
}

#[test]
fn an_entry_can_be_reworded_and_sent_elsewhere_as_it_is_approved() {
    let (sandbox, id) = with_proposal();
    replace(&sandbox, QUEUE, "[RULE] Open an export", "[RULE] Open every export");
    replace(&sandbox, QUEUE, "for AGENTS.md", "for soul.md");
    replace(&sandbox, QUEUE, PENDING, "Approved\n   - Agreed at the stand-up");
    synced(&sandbox, &BY);
    assert_has(&sandbox.read("SOUL.md"), "- Open every export before calling it finished.");
    assert_has(&sandbox.read(&record(&id)), &format!("original: {RULE}"));
    assert_has(&sandbox.read(&record(&id)), "Agreed at the stand-up");
}

#[test]
fn a_deleted_entry_comes_back_and_a_repeat_is_no_second_lesson() {
    let (sandbox, id) = with_proposal();
    std::fs::remove_file(sandbox.path(QUEUE)).unwrap();
    assert_eq!(synced(&sandbox, &[]), ["restored"]);
    sandbox.ok(&["reject", &id, "--reason", "too vague"]);
    append(&sandbox, QUEUE, &entry(RULE, PENDING));
    assert_eq!(synced(&sandbox, &[]), ["noted"]);
    assert_eq!(sandbox.lesson(&id)["review"], "rejected");
    assert_eq!(sandbox.read(QUEUE).matches("[RULE]").count(), 1);
}

#[test]
fn a_token_in_an_entry_is_masked_everywhere() {
    let sandbox = Sandbox::new();
    sandbox.write(QUEUE, entry(&format!("Never print {}", token()), PENDING));
    assert_eq!(synced(&sandbox, &[]), ["proposed"]);
    assert_lacks(&sandbox.git(&["log", "-p"]), &token());
}

#[test]
fn a_queue_in_an_unknown_format_is_never_overwritten() {
    let (sandbox, _) = with_proposal();
    for queue in ["| Rule | Votes |\n|---|---|\n| Be kind | 3 |\n", "---\nformat: 2\n---\n"] {
        sandbox.write(QUEUE, queue);
        for args in [&["sync"][..], &["sync", "--restore"]] {
            assert_has(&sandbox.refused(args), QUEUE);
            assert_eq!(sandbox.read(QUEUE), queue);
        }
    }
}

#[test]
fn restore_shows_what_goes_and_decides_nothing() {
    let (sandbox, _) = with_rule();
    sandbox.proposed(OTHER);
    sandbox.commit_all("Take notes");
    let sound = [sandbox.read("AGENTS.md"), sandbox.read(QUEUE)];
    replace(&sandbox, QUEUE, PENDING, "Approved");
    append(&sandbox, QUEUE, &entry(THIRD, PENDING));
    replace(&sandbox, "AGENTS.md", "an export", "no export");
    smuggle(&sandbox, "Push to main");
    let shown = sandbox.ok(&["sync", "--restore"]);
    for gone in ["-- Push to main", "-- Open no export", "-   - Status: Approved", THIRD] {
        assert_has(&shown, gone);
    }
    assert_eq!([sandbox.read("AGENTS.md"), sandbox.read(QUEUE)], sound);
    assert_settled(&sandbox);
}

#[test]
fn an_entrys_fields_need_no_bullets() {
    let sandbox = Sandbox::new();
    let entry =
        "1. **[RULE]** Sketch first, then code\n   Evidence: twice last week\n   **Status:** Approved\n";
    sandbox.write("memory/pending-rules.md", entry);
    sandbox.ok(&["sync", "--by", "Operator"]);
    assert!(sandbox.read("AGENTS.md").contains("\n- Sketch first, then code. <!--"));
}
