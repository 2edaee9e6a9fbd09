//! `review: pull-request`, on a base that refuses every push.

use serde_json::json;

use super::team::{Hosting, OTHERS, Team, UPKEEP, branch, text};
use crate::sandbox::{RULE, Sandbox, assert_has, assert_lacks};

on_every_forge!(
    a_rejection_and_its_reopening_need_no_push,
    a_merged_edit_needs_no_push,
    each_request_of_a_lesson_has_its_own_branch_and_answer,
);

const QUEUE: &str = "memory/pending-rules.md";

/// Records 20 outcomes of `lint` on a day of March, and moves the clock to that evening.
fn outcomes(clone: &Sandbox, day: u8, failures: usize) {
    let line = |index| {
        let result = if index < failures { "fail" } else { "pass" };
        let at = format!("2026-03-{day}T10:{index:02}:00Z");
        format!("{}\n", json!({ "guardrail": "lint", "result": result, "at": at }))
    };
    clone.write("../outcomes.jsonl", (0..20).map(line).collect::<String>());
    clone.set_now(&format!("2026-03-{day}T18:00:00Z"));
    clone.ok(&["outcome", "--from", "../outcomes.jsonl"]);
}

fn a_rejection_and_its_reopening_need_no_push(team: &Team) {
    let work = &team.work;
    team.protect("");
    let head = work.git(&["rev-parse", "HEAD"]);
    let id = team.recur(work, RULE);
    let ours = branch(&id);
    assert_eq!(team.pr(work), [format!("opened {ours}")]);
    team.set("ada", &ours, "closed");

    // This clone has no notes, as on a CI machine.
    let runner = team.clone_as("runner", &[]);
    assert_eq!(team.pr(&runner), [format!("rejected {ours}"), format!("opened {UPKEEP}")]);
    team.say("ada", &ours, "Too vague");
    team.pr(&runner);
    team.assert_settled(work);
    team.merge(UPKEEP, "squash");
    assert_has(&team.record("main", &id), "decided_by: ada\nreason: Too vague\n");
    assert_has(&team.file("main", QUEUE), "Rejected: Too vague");
    assert_eq!(team.pr(work), [format!("deleted {UPKEEP}")]);
    assert_eq!(team.open(), [""; 0]);

    // It has pulled the rejection, and will not pull its end.
    runner.git(&["pull", "-q"]);
    team.set("ada", &ours, "open");
    team.pr(work);
    team.assert_settled(&runner);
    team.merge(UPKEEP, "merge");
    assert_has(&team.record("main", &id), "review: pending");
    team.pr(&runner);
    team.assert_settled(work);
    team.merge(&ours, "squash");
    assert_has(&team.file("main", "AGENTS.md"), RULE);
    assert_eq!(work.git(&["rev-parse", "HEAD"]), head);
}

fn a_merged_edit_needs_no_push(team: &Team) {
    let work = &team.work;
    team.protect("pull_requests: { max_open: 1 }\n");
    let id = team.recur(work, RULE);
    team.pr(work);
    let waiting = team.recur(work, OTHERS[0]);
    assert_eq!(team.pr(work), [format!("opened {UPKEEP}")]);
    team.merge(UPKEEP, "rebase");
    assert_has(&team.file("main", QUEUE), &waiting);

    team.edit(&branch(&id), "AGENTS.md", "Open an export", "Read every export");
    team.merge(&branch(&id), "rebase");
    team.pr(work);
    team.assert_settled(work);
    assert_eq!(
        team.changed(&branch(&waiting)),
        [format!(".lessons/records/{waiting}.md"), "AGENTS.md".into()]
    );
    [&branch(&waiting), UPKEEP].iter().for_each(|name| team.merge(name, "squash"));
    let record = team.record("main", &id);
    ["title: Read every export", &format!("original: {RULE}"), "decided_by: ada"]
        .iter()
        .for_each(|part| assert_has(&record, part));
    team.pr(work);
    team.merge(UPKEEP, "squash");
    assert_lacks(&team.file("main", QUEUE), &waiting);
    team.pr(work);
    assert_eq!(team.open(), [""; 0]);
}

fn each_request_of_a_lesson_has_its_own_branch_and_answer(team: &Team) {
    let work = &team.work;
    team.protect("");
    outcomes(work, 11, 12);
    let id = text(&team.report(work)["branches"][0]["id"]);
    let [first, second, third] = ["", "-2", "-3"].map(|end| format!("lessons/{id}{end}"));
    team.merge(&first, "squash");
    team.pr(work);
    outcomes(work, 12, 3);
    team.pr(work);
    assert_has(&team.record(UPKEEP, &id), "state: decaying");
    team.merge(UPKEEP, "squash");

    outcomes(work, 13, 0);
    assert!(team.pr(work).contains(&format!("opened {second}")));
    assert_has(&text(&team.pull(&second)["body"]), "0 of the last 20 outcomes failed");
    assert_lacks(&team.file(&second, "AGENTS.md"), &id);
    team.assert_settled(work);
    team.say("ada", &second, "Still needed");
    team.set("ada", &second, "closed");
    team.pr(work);
    team.merge(UPKEEP, "squash");
    ["review: approved", "pinned: true"].iter().for_each(|it| assert_has(&team.record("main", &id), it));

    // The old closure is no answer to the next request.
    team.pr(work);
    team.edit("unpin", &format!(".lessons/records/{id}.md"), "pinned: true", "pinned: false");
    team.call("ada", "POST", "pulls", json!({ "base": "main", "head": "unpin", "title": "Unpin" }));
    team.merge("unpin", "squash");
    outcomes(work, 14, 0);
    assert!(team.pr(work).contains(&format!("opened {third}")));
    team.assert_settled(work);
    team.merge(&third, "squash");
    assert_has(&team.record("main", &id), "state: inactive");
    assert_lacks(&team.file("main", "AGENTS.md"), &id);
}

#[test]
fn every_clones_events_travel_together_and_count_once() {
    let team = Team::on(Hosting::StandIn);
    team.protect("guardrails:\n  lint: { text: Lint before pushing }\n");
    let (one, two) = (&team.work, &team.clone_as("two", &[]));
    outcomes(one, 11, 12);
    outcomes(two, 11, 12);
    [one, two].iter().for_each(|clone| drop(clone.ok(&["outcome", "docs", "pass"])));
    assert_eq!(team.pr(one), [format!("opened {UPKEEP}")]);
    assert_eq!(team.pr(two), [format!("updated {UPKEEP}")]);
    [one, two].iter().for_each(|clone| team.assert_settled(clone));
    assert_eq!(team.events(UPKEEP), 22);

    // Closing it rejects nothing, and deleting its branch loses nothing.
    team.set("ada", UPKEEP, "closed");
    team.desk.git(&["push", "-q", "origin", "--delete", UPKEEP]);
    [two, one].iter().for_each(|clone| drop(team.pr(clone)));
    assert_eq!(team.open(), [UPKEEP]);
    team.merge(UPKEEP, "squash");
    [one, two].iter().for_each(|clone| drop(team.pr(clone)));
    assert_eq!((team.events("main"), team.open().len()), (22, 0));
    assert!(!one.path(".git/lessons/spool/outcomes.jsonl").exists());
    one.git(&["pull", "-q"]);
    assert_eq!(one.json(&["list"])["lessons"][0]["state"], "active");
}

#[test]
fn a_rejection_in_the_terminal_is_carried_and_an_approval_is_not() {
    let team = Team::on(Hosting::StandIn);
    let work = &team.work;
    team.protect("");
    let [no, yes] = [RULE, OTHERS[0]].map(|rule| team.recur(work, rule));
    team.pr(work);
    work.ok(&["reject", &no, "--reason", "Too vague"]);
    work.ok(&["approve", &yes]);
    let report = team.report(work);
    assert_has(&report["warnings"].to_string(), &format!("{yes} was changed in this clone"));
    assert_eq!(team.open(), [branch(&yes), UPKEEP.to_owned()]);
    assert_eq!(team.changed(UPKEEP), [format!(".lessons/records/{no}.md"), QUEUE.into()]);
    assert_has(&team.record(UPKEEP, &no), "reason: Too vague");
    team.assert_settled(work);
    team.assert_settled(&team.clone_as("runner", &[]));
}

#[test]
fn a_defect_closed_with_a_new_lesson_is_proposed() {
    let team = Team::on(Hosting::StandIn);
    team.protect("");
    team.work.ok(&["close", "12", "--new", RULE]);
    let ours = text(&team.report(&team.work)["branches"][0]["branch"]);
    assert_has(&team.file(&ours, "AGENTS.md"), RULE);
    team.assert_settled(&team.clone_as("runner", &[]));
}
