//! Repeats in other words, and the verdicts on them.

use serde_json::{Value, json};

use crate::sandbox::{RULE, Ran, Sandbox, assert_has, assert_lacks};

const REWORDED: &str = "Always open the export before you call it finished";
const DISTANT: &str = "Look inside the spreadsheet prior to handing it over";

fn candidate(sandbox: &Sandbox, text: &str) -> Value {
    let scan = sandbox.json(&["scan"]);
    scan["candidates"].as_array().unwrap().iter().find(|it| it["text"] == text).expect(text).clone()
}

fn id(sandbox: &Sandbox, text: &str) -> String {
    candidate(sandbox, text)["id"].as_str().unwrap().to_owned()
}

fn as_agent(sandbox: &Sandbox, args: &[&str]) -> Ran {
    Ran::of(sandbox.lessons(args).env("CODEX_SANDBOX", "1"))
}

#[test]
fn find_shows_its_grounds_and_tells_an_opposite_from_a_repeat() {
    let sandbox = Sandbox::with_ready_rule();
    for (text, relation) in [
        ("open an EXPORT before calling it finished!", "same"),
        (REWORDED, "likely"),
        ("Open an export after calling it finished", "conflict"),
        ("Never open an export before calling it finished", "conflict"),
        ("Compress the export of orders overnight", "related"),
    ] {
        let best = &sandbox.json(&["find", text])["matches"][0];
        assert_eq!((&best["text"], &best["relation"]), (&json!(RULE), &json!(relation)), "{text}");
        assert_has(&best["shared"].to_string().to_lowercase(), "export");
        assert_eq!(best["warnings"] != json!([]), relation == "conflict", "{text}");
    }
    assert_eq!(sandbox.json(&["find", "Water the ferns"])["matches"], json!([]));
}

#[test]
fn a_likely_link_completes_a_proposal_and_approval_confirms_it() {
    let sandbox = Sandbox::new();
    sandbox.note("2026-03-05", &format!("[RULE] {RULE}"));
    sandbox.note("2026-03-09", &format!("[RULE] {REWORDED}"));
    assert_has(&sandbox.ok(&["propose"]), "(unconfirmed)");
    sandbox.ok(&["approve", "--all"]);
    assert_eq!(candidate(&sandbox, RULE)["sightings"][1]["link"], "confirmed");
}

#[test]
fn a_later_verdict_corrects_an_earlier_one_in_every_clone() {
    let sandbox = Sandbox::new();
    sandbox.note("2026-03-05", &format!("[RULE] {RULE}"));
    sandbox.note("2026-03-09", &format!("[RULE] {DISTANT}"));
    sandbox.commit_all("Take notes");
    let (a, b) = (id(&sandbox, RULE), id(&sandbox, DISTANT));
    as_agent(&sandbox, &["link", &a, &b]).exits(0);
    assert_eq!((&candidate(&sandbox, RULE)["status"], sandbox.dirt()), (&json!("ready"), String::new()));
    as_agent(&sandbox, &["link", &b, &a, "--different"]).exits(0);
    assert_eq!(candidate(&sandbox, RULE)["status"], "waiting");
    sandbox.ok(&["maintain"]);
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    assert_eq!(sandbox.at("../clone").json(&["scan"]), sandbox.json(&["scan"]));
    assert_has(&sandbox.git(&["ls-files"]), "ledger/verdicts");
}

#[test]
fn linking_two_records_keeps_the_older_and_an_approved_one_goes_only_by_decision() {
    let sandbox = Sandbox::new();
    let older = sandbox.approved(RULE);
    sandbox.set_now("2026-03-11T12:00:00Z");
    let pending = sandbox.proposed("Count the rows of a download");
    let approved = sandbox.approved(DISTANT);
    as_agent(&sandbox, &["link", &pending, &older]).exits(0);
    assert_eq!(sandbox.json(&["show", &pending])["id"], older);
    as_agent(&sandbox, &["link", &approved, &older]).exits(0);
    assert_eq!(sandbox.lesson(&approved)["request"], "retire");
    assert_has(&sandbox.read("AGENTS.md"), DISTANT);
    sandbox.ok(&["approve", &approved]);
    assert_lacks(&sandbox.read("AGENTS.md"), DISTANT);
    assert_eq!(sandbox.json(&["list"])["lessons"].as_array().unwrap().len(), 1);
    sandbox.ok(&["check"]);
}

#[test]
fn a_likely_repeat_of_a_rejection_is_held_until_a_person_releases_it() {
    let sandbox = Sandbox::new();
    let rejected = sandbox.proposed(RULE);
    sandbox.ok(&["reject", &rejected, "--reason", "Too narrow"]);
    ["2026-03-07", "2026-03-10"].iter().for_each(|day| sandbox.note(day, &format!("[RULE] {REWORDED}")));
    assert_eq!(candidate(&sandbox, REWORDED)["status"], "held");
    assert_has(&sandbox.ok(&["scan"]), "Too narrow");
    assert_eq!(sandbox.json(&["propose"])["proposals"], json!([]));
    let held = id(&sandbox, REWORDED);
    as_agent(&sandbox, &["link", &held, &rejected, "--different"]).exits(1);
    as_agent(&sandbox, &["link", &held, &rejected, "--different", "--by", "Operator"]).exits(0);
    assert_eq!(candidate(&sandbox, REWORDED)["status"], "ready");
}

#[test]
fn a_lesson_in_a_persons_own_words_is_covered() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.write("AGENTS.md", format!("# Agents\n\n- {REWORDED}.\n"));
    assert_eq!(candidate(&sandbox, RULE)["status"], "covered");
    assert_has(&sandbox.ok(&["scan"]), "AGENTS.md:3");
}

#[test]
fn a_rejection_leaves_with_the_wording_that_brought_it() {
    let sandbox = Sandbox::new();
    let pending = sandbox.proposed(RULE);
    sandbox.set_now("2026-03-11T12:00:00Z");
    let rejected = sandbox.proposed(DISTANT);
    sandbox.ok(&["reject", &rejected, "--reason", "Too narrow"]);
    sandbox.ok(&["link", &pending, &rejected]);
    assert_eq!(sandbox.lesson(&pending)["review"], "rejected");
    sandbox.ok(&["link", &pending, &rejected, "--different"]);
    assert_eq!([&pending, &rejected].map(|id| sandbox.lesson(id)["review"].clone()), ["pending", "rejected"]);
    assert_eq!(sandbox.json(&["show", &rejected])["record"]["reason"], "Too narrow");
    assert_eq!(sandbox.json(&["check"])["findings"], json!([]));
}

#[test]
fn a_merge_keeps_the_routing_of_both_proposals() {
    let sandbox = Sandbox::new();
    let [a, b] = [RULE, DISTANT].map(|text| sandbox.proposed(text));
    sandbox.ok(&["edit", &a, "--who", "builder"]);
    sandbox.ok(&["edit", &b, "--who", "builder", "--topic", "sheets"]);
    sandbox.ok(&["link", &a, &b]);
    let record = &sandbox.json(&["show", &a])["record"];
    assert_eq!((&record["who"], &record["topics"]), (&json!(["builder"]), &json!(["sheets"])));
}

#[test]
fn an_agents_link_neither_erases_a_rejection_nor_makes_one() {
    for other_is_approved in [true, false] {
        let sandbox = Sandbox::new();
        let other = if other_is_approved { sandbox.approved(RULE) } else { sandbox.proposed(RULE) };
        sandbox.set_now("2026-03-11T12:00:00Z");
        let rejected = sandbox.proposed(DISTANT);
        sandbox.ok(&["reject", &rejected, "--reason", "Too narrow"]);
        let records = || sandbox.git(&["rev-parse", "HEAD:.lessons/records"]);
        let before = records();
        assert_has(&as_agent(&sandbox, &["link", &other, &rejected]).exits(0).stderr, "stay apart");
        as_agent(&sandbox, &["maintain"]).exits(0);
        assert_eq!(records(), before);
    }
}

#[test]
fn a_link_that_is_outweighed_says_so() {
    let sandbox = Sandbox::new();
    sandbox.note("2026-03-05", &format!("[RULE] {RULE}"));
    sandbox.note("2026-03-09", &format!("[RULE] {DISTANT}"));
    let (a, b) = (id(&sandbox, RULE), id(&sandbox, DISTANT));
    sandbox.ok(&["link", &a, &b]);
    sandbox.set_now("2026-03-11T12:00:00Z");
    assert_has(&as_agent(&sandbox, &["link", &a, &b, "--different"]).exits(0).stderr, "Operator said");
    sandbox.set_now("2026-03-10T11:55:00Z");
    assert_has(&sandbox.run(&["link", &a, &b, "--different"]).exits(0).stderr, "this machine's clock");
    assert_eq!(candidate(&sandbox, RULE)["status"], "ready");
}

#[test]
fn a_merge_keeps_a_check_and_names_what_it_leaves_out() {
    let sandbox = Sandbox::new();
    sandbox.script("check.sh", r#"echo '{"pass": true}'"#);
    sandbox.commit_all("Add a check");
    let older = sandbox.approved(RULE);
    sandbox.set_now("2026-03-11T12:00:00Z");
    let newer = sandbox.approved(DISTANT);
    sandbox.ok(&["edit", &newer, "--who", "builder"]);
    let path = format!(".lessons/records/{newer}.md");
    sandbox.write(&path, sandbox.read(&path).replacen("\n---", "\ncheck_hook: check.sh\n---", 1));
    sandbox.commit_all("Attach the check");
    sandbox.ok(&["link", &older, &newer]);
    sandbox.ok(&["approve", &newer]);
    let record = &sandbox.json(&["show", &older])["record"];
    assert_eq!((&record["check_hook"], &record["who"]), (&json!("check.sh"), &json!([])));
    assert_has(&record["history"].to_string(), "who builder");
}
