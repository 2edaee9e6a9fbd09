//! What is typed into the queue is neither misread nor overwritten.

use crate::sandbox::{RULE, Sandbox, assert_has, assert_lacks};

const QUEUE: &str = "memory/pending-rules.md";

fn replace(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    assert_has(&sandbox.read(path), old);
    sandbox.write(path, sandbox.read(path).replace(old, new));
}

#[test]
fn an_answer_or_a_remark_waits_for_sync() {
    for (old, new) in [
        ("⏳ Pending review", "Rejected: finance says no"),
        ("Pending review\n", "Pending review\n   - Ada: finance says no\n"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.proposed(RULE);
        replace(&sandbox, QUEUE, old, new);
        assert_has(&sandbox.refused(&["approve", "--all"]), "`lessons sync`");
        assert_has(&sandbox.ok(&["status"]), "`lessons sync`");
        assert_has(&sandbox.read(QUEUE), "finance says no");
    }
}

#[test]
fn another_indent_or_bullet_decides_nothing() {
    for (old, new) in [
        ("   - ", "  - "),
        ("   - ", "- "),
        ("   - ", "   * "),
        ("   - ", "   -\u{a0}"),
        ("   - Status: ❌ Rejected: too slow\n", ""),
    ] {
        let sandbox = Sandbox::new();
        let id = sandbox.proposed(RULE);
        sandbox.ok(&["reject", &id, "--reason", "too slow"]);
        replace(&sandbox, QUEUE, old, new);
        sandbox.ok(&["sync", "--by", "Ada"]);
        let lesson = sandbox.lesson(&id);
        assert_eq!([&lesson["review"], &lesson["title"]], ["rejected", RULE], "{new:?}");
        assert_eq!(sandbox.read(QUEUE).matches("Status:").count(), 1, "{new:?}");
    }
}

#[test]
fn a_remark_below_the_title_is_no_rule_text() {
    let sandbox = Sandbox::new();
    sandbox.proposed(RULE);
    replace(&sandbox, QUEUE, "⏳ Pending review", "Approved");
    replace(&sandbox, QUEUE, "   - Evidence", "   Ada: looks fine\n   - Evidence");
    sandbox.ok(&["sync", "--by", "Ada"]);
    assert_has(&sandbox.read("AGENTS.md"), RULE);
    assert_lacks(&sandbox.read("AGENTS.md"), "looks fine");
}

#[test]
fn a_merge_moves_no_answer_to_another_entry_and_keeps_a_rewording() {
    let sandbox = Sandbox::new();
    sandbox.approved("Give dates in local time");
    let id = sandbox.proposed(RULE);
    sandbox.commit_all("Take notes");
    sandbox.git(&["switch", "-qc", "side"]);
    replace(&sandbox, QUEUE, "⏳ Pending review", "Approved");
    replace(&sandbox, "AGENTS.md", "local time", "Berlin time");
    sandbox.commit_all("Answer");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.ok(&["approve", &id]);
    let unreviewed = sandbox.proposed("Feed the office cat daily");
    let _ = sandbox.command("git").args(["merge", "--no-edit", "side"]).output();
    sandbox.ok(&["sync", "--by", "Ada"]);
    assert_eq!(sandbox.lesson(&unreviewed)["review"], "pending");
    assert_has(&sandbox.read("AGENTS.md"), "Berlin time. <!--");
}
