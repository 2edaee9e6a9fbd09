//! `tests/data/format-1` is a workspace as the first release stored it. Never change it: every later
//! version must open it whole. The same holds for `format-1-guarded`, which adds guards, findings and
//! hand-written rules, and for `format-1-old-reading`, whose lessons were taken from other parts of their entries.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, copy_tree, project};

fn frozen() -> Sandbox {
    let sandbox = Sandbox::without_git();
    sandbox.set_now("2026-03-12T12:00:00Z");
    copy_tree(&project("tests/data/format-1/workspace"), &sandbox.root);
    sandbox.git(&["init", "-q"]);
    sandbox.commit_all("Start");
    sandbox.write(".git/lessons/spool/votes.jsonl", include_str!("../data/format-1/spooled-votes.jsonl"));
    sandbox
}

/// Fields may be added, and none may go or change.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => fields.iter().for_each(|(key, then)| assert_holds(&now[key], then)),
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{now} was {then}");
            items.iter().enumerate().for_each(|(at, then)| assert_holds(&now[at], then));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn every_record_and_event_is_read_as_it_was() {
    let sandbox = frozen();
    for line in include_str!("../data/format-1/shown.jsonl").lines() {
        let then: Value = serde_json::from_str(line).unwrap();
        let mut now = sandbox.json(&["show", then["record"]["id"].as_str().unwrap()]);
        assert_eq!(now["warnings"], json!([]));
        now["recent"] = now["assessment"]["recent"].take();
        assert_holds(&now, &then);
    }
    assert_eq!(sandbox.json(&["check"])["findings"], json!([]));
    assert_eq!(
        sandbox.json(&["close", "3", "--one-off", "The disk failed", "--only", "build-03"])["already_closed"],
        true
    );
    assert_eq!(sandbox.json(&["maintain"])["filed"], 1);
    assert_eq!(sandbox.subjects(), ["File 1 event in the ledger", "Start"]);
    assert_eq!(sandbox.dirt(), "");
}

#[test]
fn it_can_still_be_changed() {
    let sandbox = frozen();
    sandbox.ok(&["approve", "--all"]);
    sandbox.ok(&["retire", "L-bh6dpprz", "--reason", "Done"]);
    assert_eq!(sandbox.json(&["check"])["errors"], 0);
}

#[test]
fn guards_findings_and_handwritten_rules_are_read_as_they_were() {
    let sandbox = Sandbox::without_git();
    sandbox.set_now("2026-03-12T12:00:00Z");
    copy_tree(&project("tests/data/format-1-guarded/workspace"), &sandbox.root);
    sandbox.git(&["init", "-q"]);
    sandbox.commit_all("Start");
    for line in include_str!("../data/format-1-guarded/shown.jsonl").lines() {
        let then: Value = serde_json::from_str(line).unwrap();
        let mut now = sandbox.json(&["show", then["record"]["id"].as_str().unwrap()]);
        now["recent"] = now["assessment"]["recent"].take();
        assert_holds(&now, &then);
    }
    assert_eq!(sandbox.json(&["check"])["errors"], 0);
    assert_eq!(sandbox.json(&["tidy"])["findings"], json!([]));
    assert_ne!(sandbox.json(&["reflect"])["sheet"]["kind"], "read");
    sandbox.run(&["enforce", "--command", "git push --force"]).exits(1);
}

#[test]
fn a_lesson_that_was_decided_under_an_old_reading_stays_decided() {
    let proposed = |keeps_records: bool| {
        let sandbox = Sandbox::without_git();
        let old = project("tests/data/format-1-old-reading");
        match keeps_records {
            true => copy_tree(&old, &sandbox.root),
            false => {
                [".learnings", "tasks"].iter().for_each(|dir| copy_tree(&old.join(dir), &sandbox.path(dir)))
            }
        }
        sandbox.git(&["init", "-q"]);
        sandbox.commit_all("Start");
        sandbox.json(&["propose"])["proposals"].to_string()
    };
    let afresh = proposed(false);
    ["Schedule the count in UTC", "cached rate table"].iter().for_each(|advice| assert_has(&afresh, advice));
    assert_eq!(proposed(true), "[]");
}
