//! Checks, and what their hooks prove.
#![cfg(unix)]

use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{RULE, Ran, assert_has, project};
use crate::timeline::Timeline;

const HOOK: &str = "scripts/check it; true";
const PASS: &str = r#"echo '{"checked": 12, "violations": []}' >"$LESSONS_RESULT""#;
const FAIL: &str = r#"echo '{"checked": 12, "violations": ["a.csv is empty"]}' >"$LESSONS_RESULT""#;

fn with_check() -> (Timeline, String) {
    let time = Timeline::new();
    let id = time.approved(RULE);
    time.script(HOOK, PASS);
    time.git(&["add", HOOK]);
    time.ok(&["edit", &id, "--check", HOOK]);
    (time, id)
}

#[track_caller]
fn enforce(time: &Timeline, code: i32) -> Value {
    time.wait(1);
    time.run(&["enforce", "--json"]).exits(code).json()["checks"][0].clone()
}

fn recorded(time: &Timeline) -> Vec<Value> {
    time.maintain();
    time.filed("outcomes").iter().map(|event| event["result"].clone()).collect()
}

/// Waits for what another process is about to bring about.
#[track_caller]
fn soon(holds: impl Fn() -> bool) {
    assert!((0..3_000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(10)), false).1));
}

/// A hook that hangs, with a child that holds the pipe `../alive` open for as long as it lives.
/// The file `../gone` appears when that child has ended.
fn hang(time: &Timeline) -> std::process::Child {
    Ran::of(time.command("mkfifo").arg("../alive")).exits(0);
    time.script(HOOK, &format!("{PASS}\ntrap '' TERM\n(touch ../started; exec sleep 100) >../alive &\nwait"));
    time.command("sh").args(["-c", "cat ../alive; touch ../gone"]).spawn().unwrap()
}

#[test]
fn only_a_report_proves_anything_and_only_passes_and_fails_are_outcomes() {
    let (time, id) = with_check();
    assert_eq!(enforce(&time, 0)["id"], id);
    for (hook, result, code) in [
        (FAIL.to_owned(), "fail", 1),
        (format!("{FAIL}; exit 3"), "fail", 1),
        (String::new(), "unproven", 1),
        (format!("{PASS}; exit 3"), "unproven", 1),
        (format!("{PASS}; kill -9 $$"), "unproven", 1),
        (PASS.replace("12", "0"), "unproven", 1),
        (PASS.replace("[]", "["), "unproven", 1),
        (r#"mkfifo "$LESSONS_RESULT""#.to_owned(), "unproven", 1),
        ("lessons enforce".to_owned(), "unproven", 1),
        (PASS.replace("12", r#"0, "skipped": "no exports""#), "pass", 0),
    ] {
        time.script(HOOK, &hook);
        assert_eq!(enforce(&time, code)["result"], result, "{hook}");
    }
    std::fs::remove_file(time.path(HOOK)).unwrap();
    assert_has(enforce(&time, 1)["reason"].as_str().unwrap(), "is missing");
    time.write(HOOK, PASS);
    assert_has(enforce(&time, 1)["reason"].as_str().unwrap(), "is not executable");
    time.script(HOOK, PASS);
    time.ok(&["enforce", "--dry-run"]);
    assert_eq!(recorded(&time), ["pass", "fail", "fail"]);
}

#[test]
fn a_hook_outside_the_workspace_is_not_run() {
    let (time, _) = with_check();
    time.script("../outside", &format!("touch ../ran; {PASS}"));
    std::fs::remove_file(time.path(HOOK)).unwrap();
    std::os::unix::fs::symlink(time.path("../outside"), time.path(HOOK)).unwrap();
    assert_has(enforce(&time, 1)["reason"].as_str().unwrap(), "leads out of the workspace");
    assert!(!time.path("../ran").exists());
}

#[test]
fn a_hook_that_hangs_is_stopped_with_its_children() {
    let (time, _) = with_check();
    time.configure("lifecycle: { check_seconds: 2 }");
    let mut watcher = hang(&time);
    assert_has(enforce(&time, 1)["reason"].as_str().unwrap(), "stopped after 2 s");
    soon(|| time.path("../gone").exists());
    watcher.wait().unwrap();
}

#[test]
fn stopping_enforce_stops_the_hook() {
    let (time, _) = with_check();
    let mut watcher = hang(&time);
    let mut running = time.lessons(&["enforce"]).spawn().unwrap();
    soon(|| time.path("../started").exists());
    Ran::of(time.command("sh").args(["-c", &format!("kill {}", running.id())])).exits(0);
    assert_eq!(running.wait().unwrap().code(), None);
    soon(|| time.path("../gone").exists());
    watcher.wait().unwrap();
}

#[test]
fn output_and_violations_are_bounded() {
    let (time, _) = with_check();
    time.write(
        "report.json",
        json!({ "checked": 5_000, "violations": vec!["x".repeat(1_000); 5_000] }).to_string(),
    );
    time.script(
        HOOK,
        r#"yes noise | head -c 20000000; printf '\n\033[2Jlast\n' >&2; cp report.json "$LESSONS_RESULT""#,
    );
    let check = enforce(&time, 1);
    assert!(check.to_string().len() < 40_000);
    assert_eq!((&check["result"], &check["violations_omitted"]), (&json!("fail"), &json!(4_950)));
    assert_eq!(check["output"].as_array().unwrap().last().unwrap(), "[2Jlast");
}

#[test]
fn a_hook_must_prove_itself_to_be_attached() {
    let time = Timeline::new();
    let id = time.proposed(RULE);
    time.script(HOOK, "exit 0");
    assert_has(&time.refused(&["edit", &id, "--check", HOOK]), "Git does not track");
    time.git(&["add", HOOK]);
    assert_has(&time.refused(&["edit", &id, "--check", HOOK]), "is unproven: the hook wrote no report");
    time.script(HOOK, FAIL);
    time.ok(&["edit", &id, "--check", HOOK]);
    assert_has(&time.ok(&["enforce"]), "Nothing to enforce");
    time.ok(&["approve", &id]);
    assert_has(&time.run(&["enforce"]).exits(1).stdout, "- a.csv is empty");
}

#[test]
fn a_check_runs_until_a_person_retires_it() {
    let (time, id) = with_check();
    time.configure("lifecycle: { window: 2 }");
    let twice = || (enforce(&time, 0), enforce(&time, 0), time.maintain()).2;
    assert_eq!([twice(), twice()], [vec![3], vec![]]);
    time.ok(&["edit", &id, "--unpin", "--to", "packet"]);
    assert_eq!(twice(), [5]);
    assert_eq!(enforce(&time, 0)["result"], "pass");
    time.ok(&["retire", &id, "--reason", "No more exports"]);
    assert_eq!(enforce(&time, 0), Value::Null);
}

#[test]
fn the_sample_hook_skips_passes_and_fails() {
    let (time, _) = with_check();
    std::fs::copy(project("example-repo/scripts/check-export.sh"), time.path(HOOK)).unwrap();
    assert_eq!(enforce(&time, 0)["skipped"], "exports/ holds no CSV file");
    time.write("exports/full.csv", "name,total\nMarch,3");
    assert_eq!(enforce(&time, 0)["checked"], 1);
    time.write("exports/a \"b\".csv", "name,total\r\n\r\n");
    assert_eq!(enforce(&time, 1)["violations"], json!(["exports/a \"b\".csv has no row below its header"]));
}
