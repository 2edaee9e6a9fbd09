//! Closing a defect.

use serde_json::json;

use crate::sandbox::{RULE, Ran, Sandbox, assert_has, assert_lacks};
use crate::timeline::Timeline;

const ONE_OFF: [&str; 4] = ["--one-off", "The disk failed", "--only", "build-03"];

#[test]
fn a_defect_takes_exactly_one_path() {
    let time = Timeline::new();
    let id = time.approved(RULE);
    for args in [
        &[][..],
        &["--lesson", &id, "--new", "Look twice"],
        &["--lesson", &id, "--only", "here"],
        &["--one-off", "Bad luck"],
        &["--one-off", " ", "--only", "here"],
        &["--only", "here"],
        &["--new", ""],
    ] {
        time.run(&[&["close", "12"], args].concat()).exits(2);
    }
    assert_has(&time.refused(&["close", "12", "--lesson", "L-zzzzzzzz"]), "no lesson has the id");
    time.ok(&["close", "12", "--new", "Look twice", "--dry-run"]);

    time.ok(&[&["close", "12"][..], &ONE_OFF].concat());
    assert_eq!(time.json(&[&["close", "#12"][..], &ONE_OFF].concat())["already_closed"], true);
    for path in [["--lesson", &id], ["--new", "Look twice"]] {
        let refusal = time.refused(&[&["close", "GH-12"][..], &path].concat());
        assert_has(&refusal, "#12 is already closed, as a one-off (The disk failed; only build-03)");
    }
    time.maintain();
    assert_eq!((time.filed("closures").len(), time.records().len()), (1, 1));
}

#[test]
fn of_many_at_once_one_closes_the_issue() {
    let time = Timeline::new();
    let close =
        |nth: usize| time.lessons(&["close", "12", "--one-off", &format!("Reason {nth}"), "--only", "here"]);
    let codes = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..6).map(close).map(|mut it| scope.spawn(move || Ran::of(&mut it).code)).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>()
    });
    assert_eq!(codes.iter().filter(|code| **code == Some(0)).count(), 1, "{codes:?}");
}

#[test]
fn a_defect_is_an_occurrence_of_its_lesson_also_on_a_day_without_a_note() {
    let time = Timeline::new();
    let id = time.approved(RULE);
    time.days(20, 0, RULE);
    assert_eq!(time.maintain(), [3]);
    for (issue, rules) in [("1", &[][..]), ("2", &[4])] {
        time.next_day();
        time.ok(&["close", issue, "--lesson", &id]);
        assert_eq!(time.maintain(), rules);
    }
}

#[test]
fn a_new_lesson_joins_the_queue_and_reaches_no_rule_file() {
    let time = Timeline::new();
    let closed = time.json(&["close", "12", "--new", RULE]);
    assert_eq!((&closed["lesson"], &closed["suspected"]), (&json!(time.id()), &json!([])));
    assert_eq!(time.standing(), "pending new promote");
    assert_has(&time.read("memory/pending-rules.md"), RULE);
    assert_lacks(&time.read("AGENTS.md"), RULE);
    assert_lacks(&time.git(&["log"]), "#12");
    assert_eq!(time.json(&["close", "12", "--new", RULE])["already_closed"], true);
    assert_eq!((time.subjects().len(), time.dirt()), (2, String::new()));
}

#[test]
fn an_exact_duplicate_is_refused_and_a_suspected_one_is_kept_and_flagged() {
    let time = Timeline::new();
    let id = time.approved(RULE);
    assert_has(&time.refused(&["close", "12", "--new", &format!("{}!", RULE.to_uppercase())]), &id);
    let closed = time.json(&["close", "12", "--new", "Always open the export before you call it finished"]);
    assert_eq!(closed["suspected"][0]["id"], id);
    let record = time.read(&format!(".lessons/records/{}.md", closed["lesson"].as_str().unwrap()));
    assert_has(&record, &format!("suspected duplicate of {id}"));
}

#[test]
fn a_lesson_that_is_not_queued_yet_is_known_all_the_same() {
    let time = Timeline::configured("review: pull-request");
    let id = time.json(&["close", "12", "--new", RULE])["lesson"].as_str().unwrap().to_owned();
    assert_has(&time.refused(&["close", "13", "--new", RULE]), &id);
    time.ok(&["close", "13", "--lesson", &id]);
    assert!(time.records().is_empty());
}

#[test]
fn a_message_may_close_only_issues_that_have_a_path() {
    let sandbox = Sandbox::new();
    let check = |message: &str| {
        sandbox.write(".git/COMMIT_EDITMSG", message);
        sandbox.run(&["close", "--check-message", ".git/COMMIT_EDITMSG"])
    };
    check("Speed up the export, as #12 asks").exits(0);
    assert_has(&check("Fixes #12, closes #13").exits(1).stderr, "closes #12, #13");
    sandbox.ok(&[&["close", "12"][..], &ONE_OFF].concat());
    assert_has(&check("Fixes #12, closes #13").exits(1).stderr, "lessons close 13 --lesson ID");
    assert_eq!(check("Fixes #12").exits(0).stdout, "");
}

#[test]
fn an_issue_of_our_own_remote_is_one_issue_by_number_and_address() {
    let sandbox = Sandbox::new();
    sandbox.git(&["remote", "add", "origin", "git@example.com:Acme/shop.git"]);
    sandbox.ok(&[&["close", "30"][..], &ONE_OFF].concat());
    let close = |address| sandbox.run(&["close", address, "--new", RULE]);
    close("https://example.com/acme/shop/issues/30").exits(1);
    close("https://example.com/acme/blog/issues/30").exits(0);
}
