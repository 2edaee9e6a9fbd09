//! `install` for each agent.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const AGENTS: [&str; 7] = ["claude", "codex", "gemini", "copilot", "opencode", "cursor", "openclaw"];

fn settings(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(path)).unwrap()
}

#[test]
fn each_can_run_twice_and_be_removed_without_a_trace() {
    let sandbox = Sandbox::new();
    for agent in AGENTS {
        sandbox.ok(&["install", agent, "--dry-run"]);
        assert_eq!(sandbox.dirt(), "");
        sandbox.ok(&["install", agent]);
        assert_has(&sandbox.dirt(), "skills/lessons/SKILL.md");
        assert_has(&sandbox.ok(&["install", agent]), "Already installed");
        sandbox.ok(&["install", agent, "--remove"]);
        assert_eq!(std::fs::read_dir(&sandbox.root).unwrap().count(), 2, "{agent}");
    }
}

#[test]
fn each_gets_its_own_shape_and_unit_of_time() {
    let sandbox = Sandbox::new();
    AGENTS.iter().for_each(|agent| drop(sandbox.ok(&["install", agent])));
    for (agent, path, event, timeout) in [
        ("claude", ".claude/settings.json", "UserPromptSubmit", 10),
        ("codex", ".codex/hooks.json", "UserPromptSubmit", 10),
        ("gemini", ".gemini/settings.json", "BeforeAgent", 10_000),
    ] {
        let hook =
            json!({ "type": "command", "command": format!("lessons hook {agent}"), "timeout": timeout });
        assert_eq!(settings(&sandbox, path)["hooks"][event], json!([{ "hooks": [hook] }]));
    }
    let cursor = json!({ "version": 1, "hooks": { "sessionStart": [{ "command": "lessons hook cursor", "timeout": 10 }] } });
    assert_eq!(settings(&sandbox, ".cursor/hooks.json"), cursor);
    assert_has(&sandbox.read("GEMINI.md"), "\n@AGENTS.md\n");
    assert!(!sandbox.path("CLAUDE.md").exists(), "it would turn AGENTS.md off");
    assert_has(&sandbox.ok(&["install", "openclaw"]), "lessons maintain --json");
}

#[test]
fn what_was_there_keeps_its_order_and_comes_back_to_the_byte() {
    let theirs = "{\n\t\"zebra\": 1,\n\t\"hooks\": {\n\t\t\"SessionStart\": [\n\t\t\t{ \"hooks\": [{ \"type\": \"command\", \"command\": \"date\" }] }\n\t\t]\n\t},\n\t\"apple\": []\n}\n";
    for theirs in [theirs.to_owned(), theirs.replace('\n', "\r\n")] {
        let sandbox = Sandbox::new();
        sandbox.write(".claude/settings.json", &theirs);
        sandbox.write("CLAUDE.md", "Be kind.\r\n\r\n`@AGENTS.md` is no import");
        sandbox.commit_all("Settings");
        sandbox.ok(&["install", "claude"]);
        let merged = settings(&sandbox, ".claude/settings.json");
        assert_eq!(
            merged.as_object().unwrap().keys().collect::<Vec<_>>(),
            ["zebra", "hooks", "apple", "permissions"]
        );
        let commands = [0, 1].map(|nth| &merged["hooks"]["SessionStart"][nth]["hooks"][0]["command"]);
        assert_eq!(commands, ["date", "lessons hook claude"]);
        assert_has(&sandbox.read("CLAUDE.md"), "\r\n@AGENTS.md\r\n");
        sandbox.ok(&["install", "claude", "--remove"]);
        assert_eq!(sandbox.dirt(), "");
    }
}

#[test]
fn settings_that_cannot_be_read_stop_it_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write(".gemini/settings.json", "{\n  \"theme\": \n}\n");
    sandbox.commit_all("Settings");
    assert_has(&sandbox.refused(&["install", "gemini"]), ".gemini/settings.json:3");
    assert_eq!(sandbox.dirt(), "");
}

#[test]
fn a_skill_that_someone_changed_is_left_alone() {
    let (sandbox, skill) = (Sandbox::new(), ".agents/skills/lessons/SKILL.md");
    sandbox.write(skill, "Mine\n");
    for args in [&["install", "codex"][..], &["install", "codex", "--remove"]] {
        assert_has(&sandbox.run(args).exits(0).stderr, "was left alone");
        assert_eq!(sandbox.read(skill), "Mine\n");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_claude_md_does_not_import_itself() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("AGENTS.md", sandbox.path("CLAUDE.md")).unwrap();
    sandbox.ok(&["install", "claude"]);
    assert_eq!(sandbox.read("AGENTS.md"), "# Agents\n\nBe brief.\n");
}

#[test]
fn init_suits_a_code_repository_and_connects_its_agent() {
    let sandbox = Sandbox::committed(&[("main.c", "int main;"), ("CLAUDE.md", "# Rules\n")]);
    assert_has(&sandbox.ok(&["init"]), "`lessons install claude` does that");
    assert_has(&sandbox.ok(&["init", "--yes"]), "Connected Claude Code");
    sandbox.commit_all("Connect");
    for day in ["2026-03-10", "2026-03-11"] {
        sandbox.set_now(&format!("{day}T12:00:00Z"));
        sandbox.ok(&["note", "Sketch the data model first", "--tag", "pattern"]);
        sandbox.ok(&["inject", "--task", "Sketch"]);
        assert_eq!(sandbox.dirt(), "");
        if day == "2026-03-10" {
            assert_eq!(sandbox.json(&["maintain"])["steps"], json!([]));
        }
    }
    sandbox.ok(&["propose"]);
    sandbox.ok(&["approve", "--all"]);
    assert_has(&sandbox.read("CLAUDE.md"), "- Sketch the data model first.");
    assert!(!sandbox.path("SOUL.md").exists());
}

#[test]
fn a_claude_md_that_holds_only_our_import_is_removed() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "gemini"]);
    sandbox.write("CLAUDE.md", sandbox.read("GEMINI.md"));
    assert_has(&sandbox.run(&["doctor"]).exits(1).stdout, "CLAUDE.md holds only our import");
    sandbox.ok(&["install", "claude"]);
    assert!(!sandbox.path("CLAUDE.md").exists());
}
