//! What an operator sees: `status`, `list`, `log` and `report`.

use serde_json::json;

use crate::sandbox::{RULE, Ran, Sandbox, assert_has, assert_lacks};

#[test]
fn a_bare_command_is_the_status_and_fits_one_screen() {
    let sandbox = Sandbox::example();
    let screen = Ran::of(sandbox.lessons(&[]).env("COLUMNS", "80")).exits(0).stdout;
    assert!(
        screen.lines().count() <= 30 && screen.lines().all(|line| line.chars().count() <= 80),
        "{screen}"
    );
    assert_eq!(sandbox.ok(&[]), sandbox.ok(&["status"]));
    let status = sandbox.json(&["status"]);
    let counts: Vec<_> = status["states"].as_array().unwrap().iter().map(|it| it["count"].clone()).collect();
    assert_eq!(counts, [1, 2, 1, 2]);
    assert_eq!(status["debt"][0]["id"], "L-64nydvjv");
    assert_eq!(status["one_day_short"][0]["id"], "L-x1xz1hcr");
    assert_eq!(status["next"]["command"], "lessons review");
    assert_eq!(sandbox.dirt(), "");
}

#[test]
fn an_empty_workspace_is_told_how_to_begin() {
    assert_has(&Sandbox::without_git().ok(&[]), "lessons init");
}

#[test]
fn one_shared_word_is_no_question_for_the_operator() {
    let sandbox = Sandbox::new();
    sandbox.approved(RULE);
    sandbox.note("2026-03-10", "[RULE] Open a ticket");
    assert_eq!(sandbox.json(&["status"])["questions"], json!([]));
    sandbox.note("2026-03-10", "[RULE] Always open the export before you call it finished");
    assert_has(&sandbox.ok(&["status"]), "Same or different?");
}

#[test]
fn a_lesson_must_pass_every_filter_of_a_list() {
    let sandbox = Sandbox::example();
    sandbox.ok(&["edit", "L-tm2g5j6n", "--who", "Reporter"]);
    for (filter, expected) in [
        (&["--state", "active,decaying", "--tag", "rule"][..], &["L-bh6dpprz", "L-tm2g5j6n"][..]),
        (&["--review", "REJECTED"], &["L-5c4w44wn"]),
        (&["--who", "reporter"], &["L-tm2g5j6n"]),
        (&["--state", "new", "--review", "approved"], &[]),
    ] {
        let listed = sandbox.json(&[&["list"], filter].concat());
        let ids: Vec<_> = listed["lessons"].as_array().unwrap().iter().map(|it| &it["id"]).collect();
        assert_eq!(ids, expected);
    }
    sandbox.run(&["list", "--state", "sleepy"]).exits(2);
}

#[test]
fn the_log_tells_a_life_in_order_with_its_commits() {
    let sandbox = Sandbox::new();
    let id = sandbox.approved(RULE);
    let approval = sandbox.git(&["rev-parse", "--short=7", "HEAD"]);
    sandbox.set_now("2026-03-20T12:00:00Z");
    sandbox.ok(&["retire", &id, "--reason", "Exports are gone"]);
    let log = sandbox.ok(&["log", &id]);
    let rows: Vec<_> = log.lines().filter(|line| line.starts_with("2026")).collect();
    let verbs: Vec<_> = rows.iter().filter_map(|row| row.split_whitespace().nth(1)).collect();
    assert_eq!(verbs, ["noted", "noted", "proposed", "approved", "retired"]);
    assert_has(rows[3], &approval);
    assert_has(rows[4], "Exports are gone");
}

#[test]
fn the_report_is_one_file_in_which_users_text_stays_text() {
    let sandbox = Sandbox::example();
    let id = sandbox.proposed("Never trust `</style><script>alert(1)</script>` or `\"><img src=x>`");
    sandbox.ok(&["reject", &id, "--reason", "<iframe src=//example.com>"]);
    sandbox.ok(&["report", "--out", "../out/report.html"]);
    let page = sandbox.read("../out/report.html");
    ["<script", "<img", "<iframe", "url(", "@import"].iter().for_each(|part| assert_lacks(&page, part));
    ["&lt;script&gt;", "<svg", RULE].iter().for_each(|part| assert_has(&page, part));
    assert_lacks(&page, &sandbox.base.display().to_string());
    assert_eq!(sandbox.ok(&["report", "--out", "-"]), page);
}

#[test]
fn the_report_replaces_no_other_file_and_needs_no_lesson() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.refused(&["report", "--out", "AGENTS.md"]), "is not a report");
    sandbox.ok(&["report", "--out", "report.html", "--dry-run"]);
    assert_eq!(sandbox.dirt(), "");
    assert_eq!(sandbox.json(&["report", "--out", "report.html"])["lessons"], 0);
}

#[test]
fn a_handwritten_entry_is_not_overlooked() {
    let sandbox = Sandbox::new();
    let entry = format!("## 2026-03-09\n\n1. **[RULE] {RULE}.**\n   - Status: Pending review\n");
    sandbox.write("memory/pending-rules.md", entry);
    for command in ["status", "review"] {
        assert_has(&sandbox.ok(&[command]), "1 edit by hand that `lessons sync`");
    }
}

#[test]
fn a_rejected_lesson_whose_record_is_damaged_is_not_offered_again() {
    let sandbox = Sandbox::example();
    sandbox.write(".lessons/records/L-5c4w44wn.md", "x");
    assert_lacks(&sandbox.json(&["status"])["requests"].to_string(), "L-5c4w44wn");
}

#[test]
fn editing_a_lesson_that_is_only_in_notes_names_the_step_before() {
    let sandbox = Sandbox::with_ready_rule();
    let id = sandbox.json(&["scan"])["candidates"][0]["id"].as_str().unwrap().to_owned();
    let edit = ["edit", &id, "--deny-command", "npm"];
    assert_has(&sandbox.refused(&edit), &format!("`lessons approve {id}` makes it one"));
    sandbox.ok(&["approve", &id]);
    sandbox.ok(&edit);
}

#[test]
fn a_short_line_of_a_rule_file_is_no_match_for_each_long_lesson_on_its_subject() {
    let sandbox = Sandbox::new();
    sandbox
        .write("AGENTS.md", "## Conventions\n\n- Parcel label printers\n- Always weigh pallets on arrival\n");
    sandbox.commit_all("Rules");
    sandbox.note("2026-03-08", "- [RULE] Restart parcel label printers at dawn, since frost jams their rollers and the courier leaves early");
    sandbox.note("2026-03-09", "- [RULE] Weigh each pallet on arrival, since suppliers round their invoices upwards and nobody notices");
    let questions = &sandbox.json(&["status"])["questions"];
    let lines: Vec<_> = questions.as_array().unwrap().iter().map(|it| &it["other"]["text"]).collect();
    assert_eq!(lines, ["Always weigh pallets on arrival"]);
}

#[test]
fn where_nothing_has_recurred_init_and_status_lead_to_a_first_rule() {
    let sandbox = Sandbox::committed(&[
        ("CLAUDE.md", "- After a correction, update `tasks/lessons.md`.\n"),
        ("tasks/lessons.md", "## 2026-03-01\n\n- Always quote a variable in a shell script.\n"),
        ("main.c", "int main;\n"),
    ]);
    let begun = sandbox.ok(&["init"]);
    assert_has(&begun, "CLAUDE.md already names tasks/lessons.md");
    for screen in [begun, sandbox.ok(&[])] {
        assert_has(&screen, "Next: `lessons review --once`");
    }
    assert_has(&sandbox.ok(&["review", "--once"]), "lessons approve L-");
    assert_lacks(&sandbox.ok(&["init"]), "A new section");
}

#[test]
fn a_rule_that_was_just_approved_is_shown_as_neither_broken_nor_proposed_by_its_approver() {
    let sandbox = Sandbox::with_ready_rule();
    let id = sandbox.json(&["status"])["requests"][0]["id"].as_str().unwrap().to_owned();
    sandbox.ok(&["approve", &id]);
    let shown = sandbox.ok(&["show", &id]);
    assert_has(&shown, "all before it became a rule");
    assert_lacks(&shown, "proposed by");
}

#[test]
fn a_code_repository_is_set_up_before_a_lesson_goes_to_a_file_that_its_agent_does_not_read() {
    let entry = |day| format!("## 2026-03-0{day}\n\n- Always quote a variable in a shell script.\n\n");
    let sandbox = Sandbox::committed(&[("LESSONS.md", &(entry(1) + &entry(4))), ("main.c", "int main;\n")]);
    assert_eq!(sandbox.json(&["status"])["next"]["command"], "lessons init");
    sandbox.ok(&["init"]);
    let status = sandbox.json(&["status"]);
    assert_eq!(
        [&status["next"]["command"], &status["requests"][0]["target"]],
        ["lessons review", "AGENTS.md"]
    );
}
