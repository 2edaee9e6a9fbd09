//! `tidy --move`: a section leaves the rule file for a file of its own.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

fn section(title: &str) -> String {
    let rules: String =
        (1..=12).map(|step| format!("- Never skip {title} step {step}, see [it](docs/a.md).\r\n")).collect();
    format!("## {title}\r\n\r\n{rules}")
}

fn project() -> Sandbox {
    let sandbox = Sandbox::without_git();
    sandbox.git(&["init", "-q"]);
    sandbox.write("docs/a.md", "A\n");
    sandbox.write(
        "AGENTS.md",
        format!(
            "# Shop\r\n\r\n{}\r\n{}\r\n## End\r\n\r\nBe kind.\r\n",
            section("Packing"),
            section("Refunds")
        ),
    );
    sandbox.commit_all("Start");
    sandbox
}

fn key(sandbox: &Sandbox, title: &str) -> Option<String> {
    let tidied = sandbox.json(&["tidy"]);
    let found = tidied["sections"].as_array().unwrap().iter().find(|it| it["title"] == title);
    found.and_then(|it| it["key"].as_str()).map(str::to_owned)
}

#[test]
fn sections_move_whole_in_one_commit_and_leave_a_pointer_that_is_no_finding() {
    let sandbox = project();
    sandbox.write("agent-docs/refunds.md", "Mine\n");
    let before = sandbox.read("AGENTS.md");
    let [packing, refunds] = ["Packing", "Refunds"].map(|title| key(&sandbox, title).unwrap());
    assert_has(&sandbox.ok(&["tidy", "--move", &packing, "--dry-run"]), "Would move \"Packing\"");
    assert_eq!(sandbox.read("AGENTS.md"), before);

    let moved = sandbox.json(&["tidy", "--move", &refunds, &packing, &packing[..5]]);
    let pointer = |title: &str, name: &str| {
        format!("## {title}\r\n\r\nWhen a task touches this topic, first read `agent-docs/{name}.md`.\r\n")
    };
    let after = before
        .replace(&section("Packing"), &pointer("Packing", "packing"))
        .replace(&section("Refunds"), &pointer("Refunds", "refunds-2"));
    assert_eq!(sandbox.read("AGENTS.md"), after);
    assert_eq!(sandbox.read("agent-docs/packing.md"), section("Packing").replace("(docs/", "(../docs/"));
    assert_eq!(sandbox.read("agent-docs/refunds.md"), "Mine\n");
    let saves: u64 = moved["sections"].as_array().unwrap().iter().filter_map(|it| it["saves"].as_u64()).sum();
    assert_eq!(saves, (before.len() - after.len()) as u64);
    assert_eq!(sandbox.subjects().len(), 2);
    assert_eq!(sandbox.json(&["tidy"])["findings"], json!([]));
}

#[test]
fn an_uncommitted_edit_stays_uncommitted_and_holds_its_own_section_back() {
    let sandbox = project();
    let edited = sandbox.read("AGENTS.md").replace("Packing step 3", "the private step");
    sandbox.write("AGENTS.md", &edited);
    assert_has(&sandbox.refused(&["tidy", "--move", &key(&sandbox, "Packing").unwrap()]), "not committed");
    assert_eq!(sandbox.read("AGENTS.md"), edited);
    sandbox.ok(&["tidy", "--move", &key(&sandbox, "Refunds").unwrap(), "--to", "docs/agents"]);
    assert_has(&sandbox.git(&["diff"]), "+- Never skip the private step");
    assert_has(&sandbox.git(&["show", "HEAD:docs/agents/refunds.md"]), "(../../docs/a.md)");
}

#[test]
fn a_guarded_rule_keeps_its_section_and_a_loaded_folder_is_refused() {
    let sandbox = project();
    let found: Value = sandbox.json(&["find", "Never skip Packing step 7, see it (docs/a.md)"]);
    sandbox.ok(&["edit", found["matches"][0]["id"].as_str().unwrap(), "--deny-command", "skip"]);
    assert_eq!(key(&sandbox, "Packing"), None);
    let refunds = key(&sandbox, "Refunds").unwrap();
    assert_has(&sandbox.refused(&["tidy", "--move", &refunds, "--to", ".claude/rules"]), "for every task");
    assert_has(&sandbox.refused(&["tidy", "--move", &refunds, "--to", "../out"]), "workspace");
    assert_has(&sandbox.refused(&["tidy", "--move", "zzzz"]), "no section has the key");
}

#[test]
fn a_section_for_every_task_is_not_suggested_and_moving_it_warns() {
    let sandbox = Sandbox::new();
    let rules = "- Never ship a parcel that was not weighed\n".repeat(12);
    sandbox.write(
        "AGENTS.md",
        format!("# Depot\n\n## Critical rules\n\n{rules}\n## Vans\n\n{}", "A van is slow. ".repeat(30)),
    );
    sandbox.commit_all("Rules");
    let said = sandbox.ok(&["tidy"]);
    assert!(said.contains("Vans") && !said.contains("Critical rules"), "{said}");
    let key = sandbox.json(&["tidy"])["sections"][0]["key"].as_str().unwrap().to_owned();
    assert_has(&sandbox.run(&["tidy", "--move", &key]).exits(0).stderr, "as if it held for every task");
}

#[test]
fn a_moved_rule_still_covers_its_repeats_and_is_watched_for_dead_references() {
    let sandbox = project();
    sandbox.recur("RULE", "Never skip Packing step 3, see it.");
    sandbox.ok(&["tidy", "--move", &key(&sandbox, "Packing").unwrap()]);
    assert_eq!(sandbox.json(&["status"])["requests"], json!([]));

    sandbox.write("agent-docs/packing.md", "- Always run `scripts/pack.sh` first.\n");
    sandbox.write("scripts/pack.sh", "true\n");
    sandbox.write("scripts/ship.sh", "false\n");
    sandbox.commit_all("Pack by script");
    sandbox.git(&["rm", "-q", "scripts/pack.sh"]);
    sandbox.commit_all("Pack by hand");
    let finding = &sandbox.json(&["tidy"])["findings"][0];
    assert_eq!([&finding["code"], &finding["path"]], ["dead-reference", "agent-docs/packing.md"]);
}

#[test]
fn a_pointer_to_a_file_outside_git_quotes_nothing_of_it() {
    let sandbox =
        Sandbox::committed(&[("AGENTS.md", "When a task touches this topic, first read `private.md`.\n")]);
    sandbox.write("private.md", "- Never mention the merger.\n");
    assert_eq!(sandbox.json(&["find", "Never mention the merger"])["matches"], json!([]));
}

#[test]
fn no_import_is_moved_out_and_the_one_that_init_adds_holds_no_section_back() {
    let rules = format!("{}\r\n@docs/a.md\r\n\r\n{}", section("Packing"), section("Refunds"));
    let sandbox =
        Sandbox::committed(&[("CLAUDE.md", &rules), ("AGENTS.md", "Be kind.\n"), ("docs/a.md", "A\n")]);
    sandbox.ok(&["init", "--yes"]);
    assert_eq!(key(&sandbox, "Packing"), None);
    sandbox.ok(&["tidy", "--move", &key(&sandbox, "Refunds").unwrap()]);
    assert_has(&sandbox.read("CLAUDE.md"), "@AGENTS.md");
    assert!(!sandbox.read("agent-docs/refunds.md").contains('@'));
}
