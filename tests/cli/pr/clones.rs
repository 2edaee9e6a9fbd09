//! Two clones that work apart end with the same lessons and the same events.

use super::team::{Hosting, Team, UPKEEP, branch};
use crate::sandbox::{RULE, Ran, Sandbox, assert_has};

const DAYS: [&str; 4] = ["2026-03-05", "2026-03-09", "2026-03-11", "2026-03-12"];

/// A second clone, two days on, that has noted `RULE` on the last two of `DAYS`.
fn second(team: &Team) -> Sandbox {
    let two = team.clone_as("two", &[]);
    two.set_now("2026-03-12T12:00:00Z");
    DAYS[2..].iter().for_each(|day| two.note(day, &format!("[RULE] {}.", RULE.to_lowercase())));
    two
}

#[track_caller]
fn assert_quotes_each_day_once(record: &str) {
    assert_eq!(DAYS.map(|day| record.matches(&format!("memory/{day}.md")).count()), [1; 4], "{record}");
}

#[test]
fn the_same_lesson_from_two_clones_is_one_pull_request_with_all_of_the_evidence() {
    let team = Team::on(Hosting::StandIn);
    team.protect("");
    let (one, two) = (&team.work, &second(&team));
    let id = team.recur(one, RULE);
    assert_eq!(team.pr(one), [format!("opened {}", branch(&id))]);
    assert_eq!(team.pr(two), [format!("updated {}", branch(&id))]);
    [one, two].iter().for_each(|clone| team.assert_settled(clone));
    assert_eq!(team.pulls().len(), 1);
    team.merge(&branch(&id), "squash");
    assert_quotes_each_day_once(&team.record("main", &id));
    assert_has(&team.file("main", "AGENTS.md"), RULE);
}

#[test]
fn two_runs_at_the_same_moment_open_one_pull_request_and_lose_no_event() {
    let team = Team::on(Hosting::StandIn);
    team.protect("");
    let (one, two) = (&team.work, &second(&team));
    let id = team.recur(one, RULE);
    [one, two].iter().for_each(|clone| drop(clone.ok(&["outcome", "lint", "pass"])));
    std::thread::scope(|scope| {
        let runs = [one, two].map(|clone| team.command(clone, &[]));
        let runs = runs.map(|mut command| scope.spawn(move || Ran::of(&mut command)));
        runs.into_iter().for_each(|run| drop(run.join().unwrap().exits(0)));
    });
    assert_eq!((team.pulls().len(), team.events(UPKEEP)), (2, 2));
    assert_quotes_each_day_once(&team.record(&branch(&id), &id));
}

#[test]
fn ledgers_that_two_clones_filed_merge_and_count_each_event_once() {
    let team = Team::on(Hosting::Plain);
    team.work.write(".lessons/config.yaml", "guardrails:\n  lint: { text: Lint before pushing }\n");
    team.share();
    let (one, two) = (&team.work, &team.clone_as("two", &[]));
    // Both import these seven, and each has one of its own: nine, where ten would make a lesson.
    let line = |run| format!("{{\"guardrail\": \"lint\", \"result\": \"fail\", \"run\": \"{run}\"}}\n");
    one.write("../shared.jsonl", (0..7).map(line).collect::<String>());
    for clone in [one, two] {
        clone.ok(&["outcome", "--from", "../shared.jsonl"]);
        clone.ok(&["outcome", "lint", "fail"]);
        assert_eq!(clone.json(&["maintain"])["filed"], 8);
        clone.git(&["pull", "-q", "--no-rebase", "--no-edit"]);
        clone.git(&["push", "-q"]);
    }
    one.git(&["pull", "-q"]);
    for clone in [one, two] {
        let maintained = clone.json(&["maintain"]);
        assert_eq!(maintained["weighed"]["outcomes"], 9);
        assert_eq!(maintained["steps"], serde_json::json!([]));
    }
}
