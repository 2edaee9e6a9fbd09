//! What `doctor` finds, and that its fixes work.

use crate::sandbox::{RULE, Ran, Sandbox, assert_has, assert_lacks};

fn healthy() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.approved(RULE);
    sandbox.ok(&["install", "claude"]);
    let payload = r#"{"hook_event_name": "UserPromptSubmit", "prompt": "Export it"}"#;
    Ran::fed(&mut sandbox.lessons(&["hook", "claude"]), payload).exits(0);
    sandbox
}

fn problems(sandbox: &Sandbox) -> String {
    sandbox.run(&["doctor"]).exits(1).stdout
}

#[test]
fn a_working_set_up_has_no_finding() {
    let said = healthy().ok(&["doctor"]);
    for part in [
        "it reads AGENTS.md",
        "the last is of 2026-03-09 (yesterday)",
        "the last was on 2026-03-10",
        "1 event (such as an answer, or a lesson sent with a task) not committed yet",
        "No problems.",
    ] {
        assert_has(&said, part);
    }
    assert_lacks(&said, "Codex");
}

#[test]
fn a_rule_file_that_the_agent_cannot_see_is_a_problem_that_the_fix_ends() {
    let sandbox = healthy();
    sandbox.write("CLAUDE.md", "Be kind.\n");
    let said = problems(&sandbox);
    assert_has(&said, "it does not read AGENTS.md");
    assert_has(&said, "fix: run `lessons install claude`");
    sandbox.ok(&["install", "claude"]);
    sandbox.ok(&["doctor"]);
    sandbox.write("AGENTS.override.md", "Be quick.\n");
    assert_has(&problems(&sandbox), "merge AGENTS.override.md into AGENTS.md");
}

#[test]
fn it_names_what_keeps_packets_from_arriving() {
    for (path, content, expected) in [
        (".claude/settings.local.json", r#"{"disableAllHooks": true}"#, "turns all hooks off"),
        (".claude/settings.json", "{", "not valid JSON"),
        (".lessons/config.yaml", "pakket: 1", "config.yaml:1"),
        (".lessons/records/L-00000000.md", "---\nid: [\n---\n", "L-00000000.md"),
    ] {
        let sandbox = healthy();
        sandbox.write(path, content);
        assert_has(&problems(&sandbox), expected);
    }
}

#[test]
fn a_file_past_an_agents_cap_is_a_problem_for_that_agent() {
    let sandbox = healthy();
    sandbox.write("AGENTS.md", sandbox.read("AGENTS.md") + &"More words.\n".repeat(3_000));
    sandbox.ok(&["doctor"]);
    sandbox.ok(&["install", "codex"]);
    assert_has(&problems(&sandbox), "the rest is cut");
}

#[test]
fn silence_is_a_warning() {
    let sandbox = healthy();
    sandbox.ok(&["install", "gemini"]);
    sandbox.set_now("2026-05-01T00:00:00Z");
    let said = sandbox.ok(&["doctor"]);
    for part in ["(53 days ago)", "run `lessons maintain`", "has never sent a lesson", "3 warnings"] {
        assert_has(&said, part);
    }
}

#[test]
fn a_rule_that_is_gone_from_its_file_or_fits_no_packet_is_named() {
    let sandbox = healthy();
    let long = "Look at it twice. ".repeat(110);
    assert_has(
        &sandbox.run(&["edit", "L-bh6dpprz", "--text", &long]).exits(0).stderr,
        "too long for a packet",
    );
    assert_has(&sandbox.ok(&["doctor"]), "too long for a packet");
    sandbox.write("AGENTS.md", "# Agents\n");
    assert_has(&problems(&sandbox), "have 1 error");
}

#[test]
fn connecting_through_files_that_git_ignores_says_what_other_clones_need() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["install", "claude", "--dry-run"])["warnings"], serde_json::json!([]));
    sandbox.write(".gitignore", ".claude/settings*\n");
    assert_has(
        &sandbox.run(&["install", "claude"]).stderr,
        "Git ignores .claude/settings.json, so each other clone needs `lessons install claude`",
    );
}

#[test]
fn a_configuration_that_git_ignores_is_named_until_it_is_shared() {
    let sandbox = Sandbox::committed(&[(".gitignore", "config.yaml\n")]);
    assert_has(&sandbox.run(&["init"]).exits(0).stderr, "`git add -f .lessons/config.yaml` shares it");
    assert_has(&sandbox.run(&["doctor"]).stdout, "Git ignores .lessons/config.yaml");
    sandbox.git(&["add", "-f", ".lessons/config.yaml"]);
    assert_lacks(&sandbox.run(&["doctor"]).stdout, "Git ignores");
}
