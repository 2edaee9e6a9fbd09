//! From notes to an approved rule, and back out again.

use crate::sandbox::{RULE, Ran, Sandbox, assert_has, assert_lacks};

const QUEUE: &str = "memory/pending-rules.md";

#[test]
fn a_rule_noted_on_two_days_is_proposed_and_approved() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    assert_eq!(sandbox.read("AGENTS.md"), "# Agents\n\nBe brief.\n");
    let entry = format!(
        "## 2026-03-10\n\n1. **[RULE] {RULE}.** <!-- {id} -->\n   - Evidence: 2026-03-05 — {RULE}; 2026-03-09 — {RULE}\n   \
         - Proposed for AGENTS.md Self-Learning section <!-- bh6dpprz -->\n   - Status: ⏳ Pending review\n"
    );
    assert_has(&sandbox.read(QUEUE), &entry);

    sandbox.ok(&["approve", &id]);
    let block = format!(
        "## Self-Learning\n\n<!-- lessons:begin -->\n- {RULE}. <!-- {id} -->\n<!-- lessons:end -->\n"
    );
    assert_eq!(sandbox.read("AGENTS.md"), format!("# Agents\n\nBe brief.\n\n{block}"));
    assert_lacks(&sandbox.read(QUEUE), "2026-03-10");
    assert_eq!(
        sandbox.subjects()[..2],
        [format!("Approve lesson: {RULE}"), format!("Propose lesson: {RULE}")]
    );
    assert_eq!(
        sandbox.git(&["log", "-1", "--format=%(trailers)"]),
        format!("Lesson: {id}\nDecided-by: Operator")
    );
    assert_has(&sandbox.git(&["log", "-1", "--format=%b"]), "- 2026-03-09 memory/2026-03-09.md:3 (exact)");
    assert_eq!(
        sandbox.dirt(),
        "?? memory/2026-03-05.md\n?? memory/2026-03-09.md",
        "notes are never committed"
    );
}

#[test]
fn each_tag_has_its_threshold_and_route() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/playbook/database-migrations.md", "# Migrations\n");
    sandbox.commit_all("Add a playbook");
    sandbox.recur("PATTERN", "Sketch the data model before writing handlers");
    sandbox.recur("PATTERN", "Rehearse a database migration on a copy");
    sandbox.recur("HEURISTIC", "Short replies suit the morning");
    sandbox.note("2026-03-09", "[RULE] Never print a customer's address (severity: HIGH)");
    sandbox.note("2026-03-09", "[RULE] Quote shell variables");
    let routes = || -> Vec<String> {
        let proposed = sandbox.json(&["propose"]);
        let routes = proposed["proposals"].as_array().unwrap().iter();
        routes
            .map(|it| format!("{} {}", it["tag"].as_str().unwrap(), it["target"].as_str().unwrap()))
            .collect()
    };
    assert_eq!(
        routes(),
        ["pattern SOUL.md", "pattern memory/playbook/database-migrations.md", "rule AGENTS.md"]
    );
    assert!(routes().is_empty());
    sandbox.note("2026-03-10", "[HEURISTIC] Short replies suit the morning");
    assert_eq!(routes(), ["pattern SOUL.md"]);

    sandbox.ok(&["approve", "--all"]);
    assert_eq!(sandbox.subjects()[0], "Approve 4 lessons");
    assert_has(
        &sandbox.read("SOUL.md"),
        "## Lessons Learned\n\n<!-- lessons:begin -->\n- Sketch the data model",
    );
    assert_has(
        &sandbox.read("memory/playbook/database-migrations.md"),
        "- Rehearse a database migration on a copy.",
    );
    assert_has(&sandbox.ok(&["approve", "--all"]), "Nothing to approve");
}

#[test]
fn a_rejection_lasts_until_a_person_approves() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.ok(&["reject", &id, "--reason", "The job checks itself, see #12"]);
    assert_has(&sandbox.read(QUEUE), "Status: ❌ Rejected: The job checks itself, see #12");
    sandbox.note("2026-03-10", &format!("[RULE] **{}!** (severity: critical)", RULE.to_uppercase()));
    assert_eq!(sandbox.json(&["propose"])["proposals"], serde_json::json!([]));
    assert_has(&sandbox.refused(&["propose", &id]), "The job checks itself, see #12");

    sandbox.ok(&["approve", &id]);
    assert_eq!(sandbox.lesson(&id)["state"], "active");
    assert_lacks(&sandbox.read(QUEUE), &id);
}

#[test]
fn a_lesson_can_be_rejected_before_it_is_proposed() {
    let sandbox = Sandbox::with_ready_rule();
    let id = sandbox.json(&["propose", "--dry-run"])["proposals"][0]["id"].as_str().unwrap().to_owned();
    sandbox.ok(&["reject", &id[2..6], "--reason", "No"]);
    assert_eq!(sandbox.lesson(&id)["review"], "rejected");
    assert_has(&sandbox.ok(&["propose"]), "Nothing to propose");
}

#[test]
fn rewording_keeps_the_id_and_the_agents_words() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.ok(&["approve", &id, "--text", "Read every export: all of it", "--to", "docs/RULES.md"]);
    assert_has(&sandbox.read("docs/RULES.md"), &format!("- Read every export: all of it. <!-- {id} -->"));
    assert_eq!(sandbox.json(&["show", &id])["record"]["original"], RULE);
    sandbox.recur("RULE", "Read every export: all of it");
    assert_has(&sandbox.ok(&["propose"]), "Nothing to propose");

    sandbox.ok(&["edit", &id, "--to", "AGENTS.md", "--who", "reviewer,writer", "--pin"]);
    assert_lacks(&sandbox.read("docs/RULES.md"), &id);
    assert_has(&sandbox.read("AGENTS.md"), &id);
    assert_eq!(sandbox.json(&["show", &id])["record"]["who"], serde_json::json!(["reviewer", "writer"]));
    assert!(sandbox.json(&["edit", &id, "--pin"])["commit"].is_null());
}

#[test]
fn retiring_removes_the_line_and_keeps_the_record() {
    let sandbox = Sandbox::new();
    let (id, other) = (sandbox.approved(RULE), sandbox.approved("Quote shell variables"));
    sandbox.ok(&["retire", &id, "--reason", "No more exports"]);
    let block =
        format!("<!-- lessons:begin -->\n- Quote shell variables. <!-- {other} -->\n<!-- lessons:end -->\n");
    assert_has(&sandbox.read("AGENTS.md"), &block);
    assert_eq!(sandbox.lesson(&id)["state"], "inactive");
    assert!(sandbox.json(&["retire", &id, "--reason", "Again"])["commit"].is_null());
}

#[test]
fn a_packet_only_lesson_is_in_no_file() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.ok(&["approve", &id, "--to", "packet"]);
    assert_eq!(sandbox.read("AGENTS.md"), "# Agents\n\nBe brief.\n");
    assert!(sandbox.lesson(&id)["target"].is_null());
}

#[test]
fn an_agents_shell_must_name_the_person() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    let decisions: [&[&str]; 4] = [
        &["approve", &id],
        &["reject", &id, "--reason", "x"],
        &["retire", &id, "--reason", "x"],
        &["edit", &id, "--pin"],
    ];
    for decision in decisions {
        assert_has(&Ran::of(sandbox.lessons(decision).env("CODEX_SANDBOX", "1")).exits(1).stderr, "--by");
    }
    Ran::of(sandbox.lessons(&["approve", &id, "--by", "The lead"]).env("GEMINI_CLI", "1")).exits(0);
    assert_has(
        &sandbox.git(&["log", "-1", "--format=%(trailers)"]),
        "Decided-by: The lead\nRun-by: Gemini CLI",
    );
    // Editors set this one in people's terminals.
    Ran::of(sandbox.lessons(&["edit", &id, "--pin"]).env("CLAUDECODE", "1")).exits(0);
}

#[test]
fn a_dry_run_changes_nothing_and_its_diff_is_the_commit() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.recur("RULE", "Quote shell variables");
    sandbox.commit_all("More notes");
    let proposals = sandbox.run(&["propose", "--dry-run"]).exits(0);
    assert_eq!(sandbox.dirt(), "");
    Ran::fed(sandbox.command("git").args(["apply", "--check"]), &proposals.raw_stdout).exits(0);

    sandbox.ok(&["propose"]);
    let approval = sandbox.run(&["approve", "--all", "--dry-run"]).exits(0);
    assert_eq!(sandbox.dirt(), "");
    Ran::fed(sandbox.command("git").args(["apply", "--index"]), &approval.raw_stdout).exits(0);
    let patched = sandbox.git(&["write-tree"]);
    sandbox.git(&["reset", "-q", "--hard"]);
    sandbox.ok(&["approve", "--all"]);
    assert_eq!(sandbox.git(&["rev-parse", "HEAD^{tree}"]), patched);
}

#[test]
fn reading_needs_no_git_and_committing_says_that_it_does() {
    let sandbox = Sandbox::without_git();
    sandbox.recur("RULE", RULE);
    assert_has(&sandbox.ok(&["propose", "--dry-run"]), &format!("+- {RULE}."));
    assert_has(&sandbox.refused(&["propose"]), "git init");
    assert!(!sandbox.path(".lessons").exists() && !sandbox.path(QUEUE).exists());
}

#[test]
fn init_teaches_once_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(".lessons/config.yaml", "notes:\n  dir: journal\n");
    sandbox.commit_all("Configure");
    sandbox.ok(&["init"]);
    let taught = sandbox.read("AGENTS.md");
    assert!(taught.starts_with("# Agents\n\nBe brief.\n\n<!-- lessons:how-to -->\n"));
    assert_has(&taught, "`journal/YYYY-MM-DD.md`");
    assert_eq!(sandbox.read(".lessons/config.yaml"), "notes:\n  dir: journal\n");
    assert_has(&sandbox.ok(&["init"]), "Already set up");
    assert_eq!(
        (sandbox.read("AGENTS.md"), sandbox.subjects().len(), sandbox.dirt()),
        (taught, 3, String::new())
    );
}

#[test]
fn init_in_an_agents_subfolder_makes_that_the_workspace() {
    let home = Sandbox::new().at("agents/support");
    home.recur("RULE", RULE);
    home.ok(&["init"]);
    assert_eq!(home.git(&["ls-files"]), ".lessons/config.yaml\nAGENTS.md");
    assert_eq!(home.json(&["propose"])["proposals"][0]["text"], RULE);
}

#[test]
fn a_wrong_id_gets_a_suggestion_and_wrong_usage_its_own_code() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    assert_has(&sandbox.refused(&["approve", &format!("{}u", &id[..9])]), &format!("did you mean {id}"));
    assert_has(
        sandbox.run(&["show", "L-", "--json"]).exits(1).json()["error"]["message"].as_str().unwrap(),
        "no lesson",
    );
    let wrong: [&[&str]; 4] =
        [&["approve"], &["reject", &id], &["reject", &id, "--reason", " "], &["edit", &id]];
    wrong.iter().for_each(|args| drop(sandbox.run(args).exits(2)));
    for outside in
        ["../AGENTS.md", "/etc/motd.md", ".git/hooks/x.md", "src/main.rs", QUEUE, "memory/2026-03-05.md"]
    {
        sandbox.refused(&["approve", &id, "--to", outside]);
    }
}

#[test]
fn a_persons_additions_to_a_record_survive() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    let path = format!(".lessons/records/{id}.md");
    let mine = sandbox
        .read(&path)
        .replace("tag: rule\n", "Tag: RULE\n# Asked for by finance.\nticket:\n  - OPS-7\n");
    let mine =
        mine.replace("## Evidence", "It cost us a day.\n\n## Evidence") + "\n## Links\n\n- the post-mortem\n";
    sandbox.write(&path, format!("\u{FEFF}{}", mine.replace('\n', "\r\n")));
    sandbox.commit_all("Add context");
    sandbox.ok(&["approve", &id]);
    let kept = [
        "# Asked for by finance.\r\nticket:\r\n  - OPS-7\r\n",
        "It cost us a day.",
        "## Links\r\n\r\n- the post-mortem",
    ];
    kept.iter().for_each(|part| assert_has(&sandbox.read(&path), part));
    assert_eq!(sandbox.json(&["show", &id])["record"]["history"].as_array().unwrap().len(), 2);
}

#[test]
fn handwritten_queue_entries_stay_and_a_foreign_queue_is_refused() {
    let sandbox = Sandbox::with_ready_rule();
    let foreign = "# Rules\n\n| rule | votes |\n|---|---|\n| be kind | 3 |\n";
    sandbox.write(QUEUE, foreign);
    assert_has(&sandbox.refused(&["propose"]), "memory/pending-rules.md:3");
    assert_eq!(sandbox.read(QUEUE), foreign);

    let by_hand = "## 2026-03-10\n\n1. **[RULE] Ask before deleting.**\n   - Status: pending\n";
    sandbox.write(QUEUE, by_hand);
    sandbox.ok(&["propose"]);
    assert!(sandbox.read(QUEUE).starts_with(&format!("{by_hand}\n2. **[RULE] {RULE}.**")));
    assert_lacks(&sandbox.git(&["show", &format!("HEAD:{QUEUE}")]), "Ask before");
    sandbox.ok(&["approve", "--all"]);
    assert_eq!(sandbox.read(QUEUE), by_hand);
}

#[test]
fn a_reworded_queue_entry_is_not_thrown_away() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.write(QUEUE, sandbox.read(QUEUE).replace("[RULE] Open an", "[RULE] Open every"));
    assert_has(&sandbox.refused(&["approve", &id]), "lessons sync");
}

#[test]
fn the_configuration_is_read_however_it_was_saved_and_its_faults_are_placed() {
    let sandbox = Sandbox::with_ready_rule();
    let config = "\u{FEFF}---\r\n\r\nRoutes:\r\n  RULE:\r\n    File: CLAUDE.md\r\nnotes:\r\n";
    sandbox
        .write(".lessons/config.yaml", config.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(sandbox.json(&["propose", "-n"])["proposals"][0]["target"], "CLAUDE.md");
    let faults = [
        ("review: local\n\nqueu: x.md\n", "config.yaml:3: unknown field `queu`"),
        ("Review: local\nroutes:\n  rule:\n    fiel: x.md\n", "config.yaml:4:"),
        ("# mine\nqueue: ../x.md\n", "config.yaml:2: `../x.md` is outside"),
        ("review: [\n", "config.yaml:2:"),
    ];
    for (config, message) in faults {
        sandbox.write(".lessons/config.yaml", config);
        assert_has(&sandbox.refused(&["list"]), message);
    }
}
