//! The edges of the table of transitions, through outcomes and through notes.

use serde_json::json;

use crate::sandbox::{RULE, assert_has, assert_lacks};
use crate::timeline::{DECLARED, GUARDRAIL, Timeline};

const NONE: [u64; 0] = [];
const LIKELY: &str = "Always open the export before you call it finished";

#[test]
fn a_declared_guardrail_goes_round_the_whole_cycle_on_the_edges() {
    let time = Timeline::declared();
    for (failures, rules, standing) in [
        (12, &[1][..], "approved active"),
        (8, &[], "approved active"),
        (7, &[3], "approved decaying"),
        (9, &[], "approved decaying"),
        (10, &[4], "approved active"),
        (0, &[3], "approved decaying"),
        (5, &[], "approved decaying"),
        (4, &[5], "approved inactive"),
        (9, &[], "approved inactive"),
        (10, &[6], "approved active"),
    ] {
        assert_eq!(time.window(failures), rules, "{failures} of 20");
        assert_eq!(time.standing(), standing, "{failures} of 20");
    }
    let numbers = "7 of the last 20 outcomes failed (35%); threshold 50%";
    assert_has(&time.git(&["log"]), numbers);
    assert_has(&time.read(&format!(".lessons/records/{}.md", time.id())), numbers);
    assert_eq!(time.read("AGENTS.md"), "# Agents\n\nBe brief.\n");
    assert_eq!(time.dirt(), "");
}

#[test]
fn birth_needs_ten_outcomes_of_which_half_fail() {
    for (failures, passes, lessons) in [(9, 0, 0), (4, 6, 0), (5, 5, 1), (50, 51, 0), (51, 50, 1)] {
        let time = Timeline::new();
        time.outcomes(failures, passes);
        time.maintain();
        assert_eq!(time.records().len(), lessons, "{failures} failures, then {passes} passes");
    }
}

#[test]
fn a_new_lesson_is_judged_by_its_last_twenty_in_a_commit_of_its_own() {
    for (recent, rules, state) in
        [(10, &[1][..], "active"), (9, &[], "new"), (5, &[], "new"), (4, &[2], "inactive")]
    {
        let time = Timeline::declared();
        time.outcomes(30, 0);
        assert_eq!(time.window(recent), rules);
        assert_eq!(time.standing(), format!("approved {state}"));
        assert_eq!(
            time.git(&["rev-list", "--count", "HEAD", ".lessons/records"]),
            (1 + rules.len()).to_string()
        );
    }
}

#[test]
fn each_step_down_needs_twenty_observations_since_the_last() {
    let time = Timeline::declared();
    time.window(20);
    for rule in [3, 5] {
        time.outcomes(0, 19);
        assert_eq!(time.maintain(), NONE);
        time.wait(1_000_000);
        assert_eq!(time.maintain(), NONE);
        time.outcomes(0, 1);
        assert_eq!(time.maintain(), [rule]);
        assert_eq!(time.maintain(), NONE);
    }
}

#[test]
fn outcomes_from_the_future_wait_for_their_time() {
    let time = Timeline::declared();
    time.window(20);
    let line = json!({ "guardrail": GUARDRAIL, "result": "pass", "at": "2026-03-11T00:00:00Z" });
    assert_has(&time.import(&format!("{line}\n").repeat(20)).exits(0).stdout, "in the future");
    assert_eq!(time.maintain(), NONE);
    time.next_day();
    assert_eq!((time.maintain(), time.maintain()), (vec![3], vec![]));
}

#[test]
fn an_undeclared_guardrail_waits_in_the_queue_and_returns_to_it() {
    let time = Timeline::new();
    assert_eq!(time.window(20), NONE);
    assert_eq!(time.standing(), "pending new promote");
    assert_has(&time.read("memory/pending-rules.md"), GUARDRAIL);
    assert_eq!(time.window(4), [2]);
    assert_eq!(time.standing(), "pending inactive");
    assert_lacks(&time.read("memory/pending-rules.md"), GUARDRAIL);
    assert_eq!(time.window(10), [6]);
    assert_eq!(time.standing(), "pending inactive promote");
    time.ok(&["reject", &time.id(), "--reason", "Not ours to fix"]);
    time.configure(&format!("guardrails: {{ {GUARDRAIL}: {{ text: {DECLARED} }} }}"));
    assert_eq!(time.window(20), NONE);
    assert_eq!(time.standing(), "rejected inactive");
}

#[test]
fn declaring_a_guardrail_later_gives_its_lesson_the_operators_words() {
    let time = Timeline::new();
    time.window(20);
    let id = time.id();
    for (text, rules) in [(DECLARED, &[1][..]), ("Handle every error", &[]), (DECLARED, &[])] {
        time.configure(&format!("guardrails:\n  Error-Paths:\n    text: {text}\n"));
        assert_eq!(time.maintain(), rules);
        let row = time.lesson(&id);
        assert_eq!(
            (&row["title"], &row["target"], &row["state"]),
            (&json!(text), &json!(null), &json!("active"))
        );
    }
    time.ok(&["edit", &id, "--text", "Name each failure"]);
    time.maintain();
    assert_eq!(time.lesson(&id)["title"], "Name each failure");
    assert_lacks(&time.read("memory/pending-rules.md"), &id);
}

#[test]
fn what_a_person_retired_returns_only_by_request_and_after_a_new_failure() {
    let time = Timeline::declared();
    time.window(20);
    time.ok(&["retire", &time.id(), "--reason", "Too noisy"]);
    time.outcomes(0, 1);
    assert_eq!(time.maintain(), NONE);
    for answer in [&["reject", "--reason", "Still noisy"][..], &["approve"]] {
        assert_eq!(time.standing(), "approved inactive");
        time.outcomes(1, 0);
        assert_eq!(time.maintain(), [6]);
        assert_eq!(time.standing(), "approved inactive reinstate");
        time.ok(&[answer, &[&time.id()]].concat());
        assert_eq!(time.maintain(), NONE);
    }
    assert_eq!(time.standing(), "approved active");
}

/// A rule in AGENTS.md that has decayed, and whose retirement is now requested.
fn requested() -> (Timeline, String) {
    let time = Timeline::new();
    let id = time.approved(RULE);
    for rule in [3, 5] {
        time.days(19, 0, RULE);
        assert_eq!(time.maintain(), NONE);
        time.days(1, 0, RULE);
        assert_eq!(time.maintain(), [rule]);
    }
    assert_eq!(time.standing(), "approved decaying retire");
    assert_has(&time.read("AGENTS.md"), RULE);
    (time, id)
}

#[test]
fn a_rule_leaves_its_file_and_returns_only_when_a_person_says_so() {
    let (time, id) = requested();
    assert_has(&time.read("memory/pending-rules.md"), "no repeat recorded");
    time.days(5, 0, RULE);
    assert_eq!(time.maintain(), NONE);
    time.ok(&["approve", &id]);
    assert_eq!(time.standing(), "approved inactive");
    time.days(1, 1, RULE);
    assert_eq!(time.maintain(), NONE);
    time.days(1, 1, RULE);
    assert_eq!(time.maintain(), [6]);
    assert_eq!(time.standing(), "approved inactive reinstate");
    assert_lacks(&time.read("AGENTS.md"), RULE);
    time.ok(&["approve", &id]);
    assert_has(&time.read("AGENTS.md"), RULE);
}

#[test]
fn rejecting_a_retirement_pins_the_rule() {
    let (time, id) = requested();
    time.ok(&["reject", &id, "--reason", "It is why we stopped"]);
    time.days(40, 0, RULE);
    assert_eq!(time.maintain(), NONE);
    assert_eq!(time.standing(), "approved decaying");
}

#[test]
fn a_repeat_withdraws_the_request_to_retire_and_a_second_revives_the_rule() {
    let (time, id) = requested();
    time.days(1, 1, RULE);
    time.maintain();
    assert_eq!(time.standing(), "approved decaying");
    assert_lacks(&time.read("memory/pending-rules.md"), &id);
    time.days(1, 1, RULE);
    assert_eq!(time.maintain(), [4]);
}

#[test]
fn a_clone_without_the_notes_leaves_a_request_alone() {
    let (time, _) = requested();
    time.git(&["clone", "-q", ".", "../clone"]);
    let clone = time.at("../clone");
    assert_eq!(clone.json(&["maintain"])["steps"], json!([]));
    clone.write("memory/2026-04-19.md", "A quiet day.\n");
    assert_eq!(clone.json(&["maintain"])["steps"], json!([]));
}

#[test]
fn a_high_severity_rule_decays_and_is_never_asked_about() {
    let time = Timeline::new();
    time.approved(&format!("{RULE} (severity: HIGH)"));
    for rules in [&[3][..], &[]] {
        time.days(20, 0, RULE);
        assert_eq!(time.maintain(), rules);
    }
    assert_eq!(time.standing(), "approved decaying");
}

#[test]
fn the_threshold_of_a_noted_lesson_is_its_failures_before_approval() {
    let time = Timeline::new();
    time.days(5, 5, RULE);
    time.days(20, 10, RULE);
    time.maintain();
    time.ok(&["approve", "--all", "--to", "packet"]);
    for (repeats, rules) in [(8, &[][..]), (7, &[3]), (9, &[]), (5, &[]), (4, &[5]), (9, &[]), (10, &[6])] {
        time.days(20, repeats, RULE);
        assert_eq!(time.maintain(), rules, "{repeats} of 20");
    }
    assert_has(
        &time.git(&["log"]),
        "seen on 7 of the last 20 days with a note (35%); threshold 50% (10 of 20)",
    );
}

#[test]
fn a_likely_repeat_holds_a_lesson_back_until_it_is_answered() {
    for repeats in [1, 2] {
        let time = Timeline::new();
        let id = time.approved(RULE);
        time.days(20, repeats, LIKELY);
        assert_eq!((time.maintain(), time.maintain()), (vec![], vec![]));
        let other = time.json(&["find", LIKELY])["matches"][0]["id"].as_str().unwrap().to_owned();
        assert_has(&time.ok(&["show", &id]), "your answer on the likely repeat");
        time.ok(&["link", &other, &id, "--different"]);
        assert_eq!(time.maintain(), [3]);
    }
}

#[test]
fn a_request_to_retire_lists_the_related_sightings() {
    let time = Timeline::new();
    time.approved(RULE);
    time.days(20, 0, RULE);
    time.maintain();
    time.days(20, 1, "Never open an export before calling it finished");
    assert_eq!(time.maintain(), [5]);
    assert_has(&time.read("memory/pending-rules.md"), "related sightings: memory/2026-03-31.md:3");
}

#[test]
fn show_says_what_the_next_transition_needs() {
    let time = Timeline::declared();
    time.window(20);
    for (failures, passes, needs) in [
        (9, 11, "decaying needs 2 fewer failures in the last 20"),
        (0, 5, "becoming inactive needs 20 more outcomes"),
        (0, 20, "becoming active again needs 10 more failures in the last 20"),
    ] {
        time.outcomes(failures, passes);
        time.maintain();
        let shown = time.ok(&["show", &time.id()]);
        assert_has(&shown, needs);
        assert_has(&shown, "threshold 50%");
    }
}

#[test]
fn every_number_comes_from_the_configuration() {
    let numbers = "{ window: 4, threshold: 100, decaying_at: 50, inactive_below: 25, birth_minimum: 2, birth_window: 2 }";
    let time = Timeline::configured(&format!(
        "lifecycle: {numbers}\nguardrails: {{ {GUARDRAIL}: {{ text: Try }} }}"
    ));
    for (failures, passes, rules) in [(2, 0, &[1][..]), (3, 1, &[]), (2, 2, &[3]), (1, 3, &[]), (0, 4, &[5])]
    {
        time.outcomes(failures, passes);
        assert_eq!(time.maintain(), rules);
    }
    for (config, cause) in [
        ("lifecycle:\n  window: 0\n", "config.yaml:2: `lifecycle.window` is 0"),
        ("lifecycle:\n  decaying_at: 100\n", "config.yaml:2: `lifecycle.decaying_at` is 100"),
        ("guardrails:\n  a: { text: ' ' }\n", "the guardrail `a` has an empty text"),
        ("guardrails:\n  a: Try\n", "expected a guardrail, written { text:"),
    ] {
        time.configure(config);
        assert_has(&time.refused(&["maintain"]), cause);
    }
}

#[test]
fn of_72_guardrails_the_one_that_keeps_failing_becomes_a_lesson_and_fades() {
    let declared: String =
        (0..72).map(|nth| format!("  g{nth}: {{ text: Keep to guardrail {nth} }}\n")).collect();
    let time = Timeline::configured(&format!("guardrails:\n{declared}"));
    // `g0` fails `in_100` times in 100, and each other one up to 29 times, evenly spread.
    let runs = |count: usize, in_100: usize| {
        let mut lines = String::new();
        for run in 0..count {
            let at = time.wait(60);
            for nth in 0..72 {
                let rate = if nth == 0 { in_100 } else { nth % 30 };
                let result = if (run + nth) * rate % 100 < rate { "fail" } else { "pass" };
                lines += &format!(
                    "{}\n",
                    json!({ "guardrail": format!("g{nth}"), "result": result, "run": at, "at": at })
                );
            }
        }
        assert_eq!(time.import(&lines).exits(0).json()["recorded"], count * 72);
        time.maintain();
        time.standing()
    };
    assert_eq!(
        [runs(84, 57), runs(20, 30), runs(20, 10)],
        ["approved active", "approved decaying", "approved inactive"]
    );
    assert_eq!(time.records()[0]["guardrail"], "g0");
    let log = time.ok(&["log", &time.id()]);
    ["active    12 of", "decaying  6 of", "inactive  2 of"].iter().for_each(|step| assert_has(&log, step));
    assert_eq!(time.filed("outcomes").len(), 124 * 72);
}

#[test]
fn advice_that_recurs_in_three_runs_or_on_three_days_is_debt() {
    let debt = |time: &Timeline| time.json(&["status"])["debt"].as_array().unwrap().clone();
    let time = Timeline::new();
    let id = time.approved(RULE);
    time.days(1, 1, RULE);
    time.ok(&["inject"]);
    time.days(1, 1, RULE);
    assert!(debt(&time).is_empty());
    time.days(1, 1, RULE);
    let owed = &debt(&time)[0];
    let delivered: Vec<_> =
        owed["occurrences"].as_array().unwrap().iter().map(|it| &it["delivered"]).collect();
    assert_eq!((&owed["id"], json!(delivered)), (&json!(id), json!([true, false, false])));

    let time = Timeline::new();
    let id = time.approved(RULE);
    time.ok(&["inject", "--run", "b"]);
    for (issue, run) in [("1", "a"), ("2", "a"), ("3", "b"), ("4", "c")] {
        assert!(debt(&time).is_empty());
        time.ok(&["close", issue, "--lesson", &id, "--run", run]);
    }
    let delivered: Vec<_> =
        debt(&time)[0]["occurrences"].as_array().unwrap().iter().map(|it| it["delivered"].clone()).collect();
    assert_eq!(delivered, [false, false, true, false]);
    time.script("check", r#"echo '{"checked": 1, "violations": []}' >"$LESSONS_RESULT""#);
    time.git(&["add", "check"]);
    time.ok(&["edit", &id, "--check", "check"]);
    assert!(debt(&time).is_empty());
}
