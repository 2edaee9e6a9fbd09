//! `lessons sync` on rule lines and records that were edited by hand.

use super::*;
use crate::sandbox::{assert_has, assert_lacks};

const BY: [&str; 2] = ["--by", "Ada"];
const REWORDED: &str = "Open every export before calling it finished";

#[test]
fn a_reworded_line_is_the_operators_wording_committed_or_not() {
    for is_committed in [false, true] {
        let (sandbox, id) = with_rule();
        replace(&sandbox, "AGENTS.md", "an export", "every export");
        if is_committed {
            sandbox.commit_all("Reword");
        }
        assert_has(&sandbox.refused(&["sync"]), "only a person can make");
        assert_eq!(synced(&sandbox, &BY), ["reworded"]);
        assert_eq!(sandbox.lesson(&id)["title"], REWORDED);
        assert_has(&sandbox.read(&record(&id)), &format!("original: {RULE}"));
    }
}

#[test]
fn a_new_line_in_the_block_waits_in_the_queue() {
    let (sandbox, _) = with_rule();
    let sound = sandbox.read("AGENTS.md");
    smuggle(&sandbox, OTHER);
    assert_eq!(synced(&sandbox, &BY), ["proposed"]);
    assert_eq!(sandbox.read("AGENTS.md"), sound);
    assert_has(&sandbox.read(QUEUE), OTHER);
}

#[test]
fn a_copied_line_with_new_words_is_a_new_proposal() {
    for is_above in [false, true] {
        let (sandbox, id) = with_rule();
        let copy = format!("- {OTHER}. <!-- {id} -->\n");
        let at = if is_above { "- Open" } else { END };
        replace(&sandbox, "AGENTS.md", at, &format!("{copy}{at}"));
        assert_eq!(synced(&sandbox, &[]), ["proposed"]);
        assert_eq!(sandbox.lesson(&id)["title"], RULE);
        assert_has(&sandbox.read(QUEUE), OTHER);
    }
}

#[test]
fn a_line_that_is_deleted_doubled_or_without_its_id_is_put_right() {
    let (sandbox, id) = with_rule();
    sandbox.approved(OTHER);
    sandbox.commit_all("Take notes");
    let (sound, line) = (sandbox.read("AGENTS.md"), format!("- {RULE}. <!-- {id} -->\n"));
    for (new, effect) in
        [(String::new(), "restored"), (line.repeat(2), "dropped"), (format!("- {RULE}.\n"), "restored")]
    {
        replace(&sandbox, "AGENTS.md", &line, &new);
        assert_eq!(synced(&sandbox, &[]), [effect], "{new}");
        assert_eq!(sandbox.read("AGENTS.md"), sound);
    }
}

#[test]
fn a_line_moved_to_another_rule_file_moves_the_lesson() {
    let (sandbox, id) = with_rule();
    sandbox.write("SOUL.md", format!("# Soul\n\n<!-- lessons:begin -->\n{END}\n"));
    sandbox.commit_all("Add a soul");
    let line = format!("- {RULE}. <!-- {id} -->\n");
    replace(&sandbox, "AGENTS.md", &line, "");
    replace(&sandbox, "SOUL.md", END, &format!("{line}{END}"));
    assert_eq!(synced(&sandbox, &BY), ["edited"]);
    assert_eq!(sandbox.lesson(&id)["target"], "SOUL.md");
}

#[test]
fn other_work_stays_out_of_the_commit() {
    let (sandbox, _) = with_rule();
    sandbox.ok(&["install", "git"]);
    replace(&sandbox, "AGENTS.md", "an export", "every export");
    replace(&sandbox, "AGENTS.md", "Be brief.", "Be kind.");
    sandbox.write("code.txt", "1");
    sandbox.git(&["add", "code.txt"]);
    sandbox.ok(&["sync", "--by", "Ada"]);
    let committed = sandbox.git(&["show", "HEAD:AGENTS.md"]);
    assert_has(&committed, REWORDED);
    assert_has(&committed, "Be brief.");
    assert_eq!(sandbox.dirt(), " M AGENTS.md\nA  code.txt");
}

#[test]
fn edits_that_were_staged_and_refused_by_the_hook_are_taken() {
    let (sandbox, _) = with_rule();
    replace(&sandbox, "AGENTS.md", "an export", "every export");
    smuggle(&sandbox, OTHER);
    sandbox.git(&["add", "-A"]);
    assert_eq!(synced(&sandbox, &BY), ["reworded", "proposed"]);
}

#[test]
fn line_ends_and_layout_survive() {
    let (sandbox, id) = with_rule();
    sandbox.write("AGENTS.md", sandbox.read("AGENTS.md").replace('\n', "\r\n"));
    sandbox.commit_all("Save on Windows");
    replace(&sandbox, "AGENTS.md", "- Open an export", "* Open every\r\n  export");
    let typed = sandbox.read("AGENTS.md");
    assert_eq!(synced(&sandbox, &BY), ["reworded"]);
    assert_eq!((sandbox.read("AGENTS.md"), &sandbox.lesson(&id)["title"]), (typed, &REWORDED.into()));
}

#[test]
fn an_edited_record_is_committed_and_its_views_follow() {
    let (sandbox, id) = with_rule();
    replace(&sandbox, &record(&id), "## Evidence", "Found by the support team.\n\n## Evidence");
    assert_eq!(synced(&sandbox, &[]), ["noted"]);
    replace(&sandbox, &record(&id), "title: Open an", "title: Open every");
    assert_has(&sandbox.refused(&["sync"]), "only a person can make");
    assert_eq!(synced(&sandbox, &BY), ["edited"]);
    assert_has(&sandbox.read("AGENTS.md"), REWORDED);
    assert_has(&sandbox.read(&record(&id)), "Found by the support team.");
    replace(&sandbox, &record(&id), "state: active", "state: inactive");
    assert_eq!(synced(&sandbox, &BY), ["retired"]);
    assert_lacks(&sandbox.read("AGENTS.md"), "export");
}

#[test]
fn a_title_changed_in_a_committed_record_reaches_its_line() {
    let (sandbox, id) = with_rule();
    replace(&sandbox, &record(&id), "title: Open an", "title: Open every");
    sandbox.commit_all("Reword the record");
    assert_eq!(synced(&sandbox, &BY), ["reworded"]);
    assert_has(&sandbox.read("AGENTS.md"), REWORDED);
}

#[test]
fn an_approval_typed_into_a_record_needs_a_person_even_to_restore() {
    let (sandbox, id) = with_proposal();
    replace(&sandbox, &record(&id), "review: pending\nstate: new", "review: approved\nstate: active");
    sandbox.refused(&["sync"]);
    sandbox.refused(&["sync", "--restore"]);
    assert_lacks(&sandbox.read("AGENTS.md"), RULE);
    assert_eq!(synced(&sandbox, &BY), ["approved"]);
    assert_has(&sandbox.read(&record(&id)), "approved by Ada");
}

#[test]
fn deleting_a_record_is_a_decision() {
    let (sandbox, id) = with_rule();
    std::fs::remove_file(sandbox.path(&record(&id))).unwrap();
    sandbox.refused(&["sync"]);
    assert_eq!(synced(&sandbox, &BY), ["deleted"]);
    assert_lacks(&sandbox.read("AGENTS.md"), RULE);
}

#[test]
fn two_rewordings_of_one_rule_and_broken_files_are_refused_untouched() {
    let (sandbox, id) = with_rule();
    replace(&sandbox, "AGENTS.md", "an export", "every export");
    for (path, old, new, cause) in [
        (&*record(&id), "title: Open an", "title: Open no", "reworded in two ways"),
        (&record(&id), "tag: rule", "tag: [", &*record(&id)),
        ("AGENTS.md", END, "", "AGENTS.md:7"),
    ] {
        let sound = sandbox.read(path);
        replace(&sandbox, path, old, new);
        let before = sandbox.git(&["diff"]);
        assert_has(&sandbox.refused(&["sync", "--by", "Ada"]), cause);
        assert_eq!(sandbox.git(&["diff"]), before);
        sandbox.write(path, sound);
    }
}
