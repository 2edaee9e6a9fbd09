//! The heartbeat, and the outcomes that feed it.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use proptest::prelude::*;
use serde_json::json;

use crate::sandbox::{RULE, Ran, Sandbox, assert_has};
use crate::timeline::{GUARDRAIL, Timeline};

const FAIL: &str = "{\"guardrail\": \"a\", \"result\": \"fail\", \"run\": \"1\"}\n";

#[test]
fn the_same_file_counts_once_however_it_is_saved() {
    let time = Timeline::new();
    let counts = |ran: Ran| json!([ran.json()["recorded"], ran.json()["known"]]);
    assert_eq!(counts(time.import(&FAIL.repeat(2))), json!([2, 0]));
    time.maintain();
    time.next_day();
    time.write("results.jsonl", format!("\u{FEFF}{}", FAIL.replace('\n', "\r\n\r\n").repeat(3)));
    assert_eq!(counts(time.run(&["outcome", "--from", "results.jsonl", "--json"])), json!([1, 2]));
    time.ok(&["outcome", "A", "FAIL", "--run", "1"]);
    time.ok(&["outcome", "a", "fail", "--dry-run"]);
    time.maintain();
    let filed = time.filed("outcomes");
    assert_eq!(filed.len(), 4);
    assert!(filed.iter().all(|it| it["guardrail"] == "a" && it["result"] == "fail" && it["run"] == "1"));
}

#[test]
fn a_bad_line_is_named_and_nothing_of_its_file_is_recorded() {
    let time = Timeline::new();
    let ran = time.import(&format!("{FAIL}\n{}{FAIL}", FAIL.replace("fail", "maybe"))).exits(1);
    assert_has(&ran.stderr, "stdin:3: the result `maybe` is not one of: pass, fail");
    assert_has(&time.refused(&["outcome", "--from", "none.jsonl"]), "cannot read none.jsonl");
    for args in [&["a", "maybe"][..], &["a"], &[" ", "pass"], &["a", "pass", "--from", "-"]] {
        time.run(&[&["outcome"], args].concat()).exits(2);
    }
    assert_eq!(time.json(&["maintain"])["weighed"]["outcomes"], 0);
}

#[test]
fn half_hourly_runs_file_the_ledger_once_a_day() {
    let time = Timeline::new();
    assert_has(&time.ok(&["maintain"]), "Nothing to do");
    time.wait(9 * 60);
    for _ in 0..10 {
        time.ok(&["outcome", "a", "pass"]);
        time.maintain();
        time.wait(30);
    }
    assert_eq!(time.subjects(), ["File 6 events in the ledger", "File 1 event in the ledger", "Start"]);
    assert_has(&time.ok(&["maintain"]), "Counted, and kept outside Git until tomorrow: 3 events.");
    time.recur("RULE", RULE);
    time.maintain();
    assert_eq!(
        time.subjects()[..2],
        [format!("Propose lesson: {RULE}"), "File 3 events in the ledger".into()]
    );
    time.next_day();
    time.maintain();
    assert_eq!(time.subjects().len(), 5);
}

#[test]
fn a_dry_run_shows_each_step_and_changes_nothing() {
    let time = Timeline::declared();
    time.outcomes(20, 0);
    let subjects = |args: &[&str]| {
        time.json(args)["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| step["subject"].clone())
            .collect::<Vec<_>>()
    };
    let shown = subjects(&["maintain", "--dry-run"]);
    assert_eq!((shown.len(), time.subjects().len(), time.dirt()), (3, 2, String::new()));
    assert_eq!(subjects(&["maintain"]), shown);
}

#[test]
fn a_reverted_transition_keeps_its_evidence_and_comes_back() {
    let time = Timeline::declared();
    time.window(20);
    time.window(0);
    time.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(time.standing(), "approved active");
    assert_eq!(time.maintain(), [3]);
}

#[test]
fn where_it_must_not_commit_it_says_so_and_loses_nothing() {
    type Setup = fn(&Timeline);
    let cases: [(&str, &str, Setup, Setup); 4] = [
        (
            "other-branch",
            "only on main",
            |it| drop(it.git(&["switch", "-qc", "work"])),
            |it| drop(it.git(&["switch", "-q", "main"])),
        ),
        (
            "other-branch",
            "only on main",
            |it| drop(it.git(&["switch", "-q", "--detach"])),
            |it| drop(it.git(&["switch", "-q", "main"])),
        ),
        ("pull-request", "`lessons pr`", |it| it.configure("review: pull-request"), |it| it.configure("")),
        (
            "unfinished",
            "a merge is in progress",
            |it| {
                let side = it.git(&["commit-tree", "-p", "HEAD", "-m", "Side", "HEAD^{tree}"]);
                it.git(&["merge", "--no-ff", "--no-commit", &side]);
            },
            |it| drop(it.git(&["merge", "--abort"])),
        ),
    ];
    for (reason, words, enter, leave) in cases {
        let time = Timeline::new();
        enter(&time);
        let head = time.git(&["rev-parse", "HEAD"]);
        time.outcomes(10, 0);
        assert_eq!(time.json(&["close", "1", "--new", RULE])["deferred"], reason);
        assert_eq!(time.json(&["maintain"])["deferred"], reason);
        assert_has(&time.ok(&["maintain"]), words);
        assert_eq!((time.git(&["rev-parse", "HEAD"]), time.dirt()), (head, String::new()));
        leave(&time);
        time.maintain();
        assert_eq!(
            (time.records().len(), time.filed("outcomes").len(), time.filed("closures").len()),
            (2, 10, 1)
        );
    }
}

#[cfg(unix)]
#[test]
fn a_second_heartbeat_gives_way_to_the_first() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.script(".git/hooks/pre-commit", "lessons maintain --json >../second.json");
    sandbox.ok(&["maintain"]);
    assert_has(&sandbox.read("../second.json"), "\"deferred\": \"busy\"");
    assert_eq!(sandbox.subjects().len(), 3);
}

#[cfg(unix)]
#[test]
fn a_failing_hook_loses_no_event() {
    let time = Timeline::declared();
    time.script(".git/hooks/pre-commit", "echo not today >&2; exit 1");
    time.outcomes(20, 0);
    assert_has(&time.refused(&["maintain"]), "not today");
    assert_eq!(time.dirt(), "");
    time.script(".git/hooks/pre-commit", "");
    assert_eq!((time.maintain(), time.filed("outcomes").len()), (vec![1], 20));
}

#[test]
fn a_record_with_a_hand_edit_holds_up_no_other() {
    let time = Timeline::new();
    let mut ids = [time.approved(RULE), time.approved("Pin the compiler version")];
    ids.sort();
    let path = format!(".lessons/records/{}.md", ids[0]);
    time.write(&path, time.read(&path) + "\nA remark.\n");
    time.days(20, 0, RULE);
    assert_has(&time.refused(&["maintain"]), "has changes that are not committed");
    assert_eq!(ids.map(|id| time.lesson(&id)["state"].clone()), ["active", "decaying"]);
}

#[test]
fn it_adopts_a_handwritten_entry() {
    let time = Timeline::new();
    let entry = format!("## 2026-03-09\n\n1. **[RULE] {RULE}.**\n   - Status: ⏳ Pending review\n");
    time.write("memory/pending-rules.md", entry);
    time.recur("RULE", RULE);
    time.maintain();
    assert_eq!(time.standing(), "pending new promote");
    assert_eq!(time.read("memory/pending-rules.md").matches("[RULE]").count(), 1);
    assert_eq!(time.json(&["maintain"])["steps"], json!([]));
}

#[test]
fn it_carries_out_a_merge_that_a_verdict_on_a_branch_called_for() {
    let time = Timeline::new();
    let older = time.proposed(RULE);
    time.next_day();
    let newer = time.proposed("Look inside each report first");
    time.configure("review: pull-request");
    time.ok(&["link", &older, &newer]);
    time.configure("");
    assert_eq!(time.records().len(), 2);
    time.maintain();
    assert_eq!(time.id(), older);
}

#[test]
fn sixteen_writers_beside_the_heartbeat_lose_nothing_and_repeat_nothing() {
    const EACH: usize = 4;
    let time = Timeline::new();
    let commands = |writer: usize| {
        let both = |nth| {
            let (text, run) = (format!("Watch gauge {writer}x{nth}"), format!("{writer}-{nth}"));
            [
                time.lessons(&["note", &text, "--tag", "rule"]),
                time.lessons(&["outcome", GUARDRAIL, "fail", "--run", &run]),
            ]
        };
        (0..EACH).flat_map(both).collect::<Vec<_>>()
    };
    let (writers, done): (Vec<_>, _) = ((0..16).map(commands).collect(), AtomicBool::new(false));
    // Each beat is a day later, so that each one files and empties the spool under the writers.
    let beats = |_| (0..200).map(|_| (time.next_day(), time.lessons(&["maintain"])).1).collect::<Vec<_>>();
    let hearts = [(); 2].map(beats);
    std::thread::scope(|scope| {
        for beats in hearts {
            let beats = beats.into_iter().take_while(|_| !done.load(Ordering::SeqCst));
            scope.spawn(move || beats.for_each(|mut beat| drop(Ran::of(&mut beat).exits(0))));
        }
        let write = |commands: Vec<_>| {
            scope.spawn(move || commands.into_iter().for_each(|mut it| drop(Ran::of(&mut it).exits(0))))
        };
        let results: Vec<_> =
            writers.into_iter().map(write).collect::<Vec<_>>().into_iter().map(|it| it.join()).collect();
        done.store(true, Ordering::SeqCst);
        assert!(results.iter().all(Result::is_ok));
    });
    time.next_day();
    assert_eq!(time.json(&["maintain"])["unfiled"], 0);

    let filed = time.filed("outcomes");
    let runs: BTreeSet<_> = filed.iter().map(|event| event["run"].as_str()).collect();
    assert_eq!((filed.len(), runs.len()), (16 * EACH, 16 * EACH));
    let note = time.read("memory/2026-03-10.md");
    let lines: Vec<_> = note.lines().filter(|line| line.contains("Watch gauge")).collect();
    assert_eq!((lines.len(), lines.iter().collect::<BTreeSet<_>>().len()), (16 * EACH, 16 * EACH));
    assert_eq!(time.standing(), "pending new promote");
}

/// What `maintain` would do with a ledger of these files, each a list of events by their number.
fn verdict(results: &[bool], files: &[&[usize]]) -> serde_json::Value {
    let time = Timeline::declared();
    for (name, events) in files.iter().enumerate() {
        // Many share a time, and some a sequence number too.
        let line = |nth: &usize| {
            let (at, result) =
                (format!("2026-03-01T00:00:0{}Z", nth / 10), if results[*nth] { "fail" } else { "pass" });
            format!(
                "{}\n",
                json!({ "id": nth.to_string(), "at": at, "seq": nth % 3, "guardrail": GUARDRAIL, "result": result })
            )
        };
        time.write(
            &format!(".lessons/ledger/outcomes/2026-03/{name}.jsonl"),
            events.iter().map(line).collect::<String>(),
        );
    }
    time.json(&["maintain", "--dry-run"])["steps"].clone()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        max_shrink_iters: 0,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_order_in_which_ledger_files_arrive_does_not_matter(
        later in proptest::collection::vec(any::<bool>(), 25),
        shuffled in Just((0..55).chain(40..50).collect::<Vec<usize>>()).prop_shuffle(),
        per_file in 1..20usize,
    ) {
        let results = [vec![true; 30], later].concat();
        let in_order = verdict(&results, &[&(0..55).collect::<Vec<_>>()]);
        prop_assert_ne!(&in_order, &json!([]));
        prop_assert_eq!(verdict(&results, &shuffled.chunks(per_file).collect::<Vec<_>>()), in_order);
    }
}

#[test]
fn each_request_is_told_once_whoever_made_it() {
    let time = Timeline::new();
    let told = |args: &[&str]| time.json(args)["new_requests"].as_array().unwrap().len();
    time.ok(&["close", "3", "--new", "Lock the rows first"]);
    time.recur("RULE", RULE);
    assert_eq!([&["maintain", "-n"][..], &["maintain"], &["maintain"]].map(told), [2, 2, 0]);
}
