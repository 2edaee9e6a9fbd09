//! From notes to an approved rule, and back out again.

use crate::sandbox::{RULE, Sandbox, assert_has, assert_lacks};

#[test]
fn a_rule_noted_on_two_days_is_proposed_and_approved() {
    let sandbox = Sandbox::with_ready_rule();
    let id = sandbox.json(&["propose"])["proposals"][0]["id"].as_str().unwrap().to_owned();
    assert_eq!(sandbox.read("AGENTS.md"), "# Agents\n\nBe brief.\n");
    assert_has(
        &sandbox.read("memory/pending-rules.md"),
        &format!("## 2026-03-10\n\n1. **[RULE] {RULE}.** <!-- {id} -->\n"),
    );

    sandbox.ok(&["approve", &id]);
    let block = format!(
        "## Self-Learning\n\n<!-- lessons:begin -->\n- {RULE}. <!-- {id} -->\n<!-- lessons:end -->\n"
    );
    assert_eq!(sandbox.read("AGENTS.md"), format!("# Agents\n\nBe brief.\n\n{block}"));
    assert_lacks(&sandbox.read("memory/pending-rules.md"), "2026-03-10");
    assert_eq!(
        sandbox.subjects()[..2],
        [format!("Approve lesson: {RULE}"), format!("Propose lesson: {RULE}")]
    );
    assert_eq!(sandbox.dirt(), "");
}
