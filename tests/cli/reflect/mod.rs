//! `reflect`, answered by the agent that is running and by a program.

mod programs;
mod sessions;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, assert_has, assert_lacks};

const LESSON: &str = "Check the disk before a backup";

/// Two incidents that share hardly a word.
fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("memory/2026-03-05.md", "# Day\nThe backup died halfway, as the disk was full.\n");
    sandbox.write("memory/2026-03-09.md", "# Day\nNo space left on device during the nightly dump.\n");
    sandbox.commit_all("Take notes");
    sandbox
}

fn finding(day: &str, quote: &str, lesson: &str) -> String {
    json!({ "at": format!("memory/2026-03-{day}.md:2"), "quote": quote, "lesson": lesson, "kind": "rule" })
        .to_string()
        + "\n"
}

fn both() -> String {
    finding("05", "the disk was full", LESSON) + &finding("09", "No space left on device", LESSON)
}

fn answer(sandbox: &Sandbox, text: &str) -> Value {
    let sheet = sandbox.json(&["reflect"])["sheet"]["id"].as_str().expect("a sheet").to_owned();
    Ran::fed(&mut sandbox.lessons(&["--json", "reflect", "--answer", "-", "--sheet", &sheet]), text).json()
}

fn candidates(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.json(&["scan"])["candidates"].as_array().unwrap().clone()
}

#[test]
fn findings_count_as_sightings_in_any_clone_and_a_false_quote_is_refused() {
    let sandbox = workspace();
    let taken = answer(
        &sandbox,
        &format!("Here you are:\n```json\n{}{}```", both(), finding("05", "the moon was full", "Look up")),
    );
    assert_eq!([&taken["accepted"], &taken["refused"][0]["line"]], [2, 5]);
    sandbox.commit_all("Reflect");
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    let clone = sandbox.at("../clone");
    let [lesson] = &candidates(&clone)[..] else { panic!("one lesson") };
    assert_eq!(
        [&lesson["text"], &lesson["status"], &lesson["sightings"][1]["link"]],
        [LESSON, "ready", "read"]
    );
    let shown = clone.ok(&["show", lesson["id"].as_str().unwrap()]);
    ["No space left on device", "a reader made this link"].iter().for_each(|part| assert_has(&shown, part));
    assert_eq!(clone.json(&["propose"])["proposals"][0]["target"], "AGENTS.md");
}

#[test]
fn only_new_text_is_read_and_secrets_never_are() {
    let sandbox = workspace();
    assert_has(&sandbox.run(&["scan"]).stderr, "no model has read 2 notes");
    answer(&sandbox, "");
    assert_eq!(sandbox.json(&["reflect"])["sheet"], Value::Null);
    let old = sandbox.read("memory/2026-03-09.md");
    sandbox.write("memory/2026-03-09.md", format!("First, I set DB_PASSWORD=sesame-open-99 by hand.\n{old}"));
    let sheet = &sandbox.json(&["reflect"])["sheet"];
    assert_eq!(
        sheet["lines"],
        json!([{ "at": "memory/2026-03-09.md:1", "text": "First, I set DB_PASSWORD=[masked] by hand." }])
    );
}

#[test]
fn a_group_joins_two_sentences_until_a_person_takes_one_out() {
    let sandbox = workspace();
    answer(
        &sandbox,
        &(finding("05", "the disk was full", LESSON)
            + &finding("09", "No space left on device", "Leave room for dumps")),
    );
    let ids: Vec<_> = candidates(&sandbox).iter().map(|it| it["id"].clone()).collect();
    answer(&sandbox, &json!({ "group": ids, "lesson": "Check for free space first" }).to_string());
    let [lesson] = &candidates(&sandbox)[..] else { panic!("one lesson") };
    assert_eq!([&lesson["text"], &lesson["status"]], ["Check for free space first", "ready"]);
    let wrong = &lesson["sightings"][1];
    sandbox.ok(&[
        "link",
        wrong["id"].as_str().unwrap(),
        wrong["reading"]["id"].as_str().unwrap(),
        "--different",
    ]);
    assert!(candidates(&sandbox).iter().all(|it| it["days"] == 1));
}

#[test]
fn a_reader_does_not_reopen_a_rejection() {
    let sandbox = workspace();
    let id = sandbox.proposed("Weigh a parcel first");
    sandbox.ok(&["reject", &id, "--reason", "The scales are gone"]);
    let repeat = |day: &str, quote: &str| {
        json!({ "at": format!("memory/2026-03-{day}.md:2"), "quote": quote, "same_as": id }).to_string()
    };
    answer(&sandbox, &(repeat("05", "the disk was full") + &repeat("09", "No space left on device")));
    sandbox.ok(&["maintain"]);
    assert_eq!(
        (&sandbox.lesson(&id)["review"], &sandbox.json(&["status"])["requests"]),
        (&json!("rejected"), &json!([]))
    );
}

#[test]
fn findings_from_ignored_notes_stay_out_of_git() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "memory/2026-*\n");
    sandbox.commit_all("Ignore the notes");
    sandbox.write("memory/2026-03-05.md", "# Day\nThe backup died halfway, as the disk was full.\n");
    assert_eq!(answer(&sandbox, &finding("05", "the disk was full", LESSON))["accepted"], 1);
    assert_eq!(sandbox.dirt(), "");
}

#[test]
fn what_a_person_said_in_a_session_is_shown_and_never_committed() {
    let sandbox = Sandbox::new();
    let folder = sandbox.root.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    for day in ["05", "09"] {
        let line = json!({ "type": "user", "cwd": sandbox.root, "sessionId": day, "timestamp": format!("2026-03-{day}T10:00:00Z"), "message": { "role": "user", "content": "No, you fool, we use pnpm here" } });
        sandbox
            .write(&format!("../home/.claude/projects/{folder}/{day}.jsonl"), format!("{line}\nnot json\n"));
    }
    let next = sandbox.json(&["reflect", "--sessions"]);
    assert_eq!(next["sessions"]["skipped_lines"], 2);
    let lines = next["sheet"]["lines"].as_array().unwrap().iter();
    let findings: String = lines
        .map(|line| {
            json!({ "at": line["at"], "quote": "we use pnpm here", "lesson": "Use pnpm" }).to_string()
        })
        .collect();
    Ran::fed(
        &mut sandbox.lessons(&["reflect", "--answer", "-", "--sheet", next["sheet"]["id"].as_str().unwrap()]),
        findings,
    )
    .exits(0);
    let id = sandbox.json(&["propose"])["proposals"][0]["id"].as_str().unwrap().to_owned();
    assert_has(&sandbox.ok(&["show", &id]), "you fool");
    sandbox.commit_all("Everything");
    assert_lacks(&(sandbox.git(&["log", "-p"]) + &sandbox.ok(&["report", "--out", "-"])), "fool");
}

/// Starts `reflect --answer` with `both()`, for the sheet that is next.
fn answering(sandbox: &Sandbox) -> std::process::Command {
    let sheet = sandbox.json(&["reflect"])["sheet"]["id"].as_str().expect("a sheet").to_owned();
    sandbox.write("../answer", both());
    let mut command = sandbox.lessons(&["reflect", "--answer", "../answer", "--sheet", &sheet]);
    command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null());
    command
}

#[track_caller]
fn assert_counted_once(sandbox: &Sandbox) {
    let [lesson] = &candidates(sandbox)[..] else { panic!("one lesson") };
    assert_eq!(lesson["sightings"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.json(&["check"])["findings"], json!([]));
}

#[test]
fn an_answer_given_by_several_at_once_counts_once() {
    let sandbox = workspace();
    let mut command = answering(&sandbox);
    let running: Vec<_> = (0..8).map(|_| command.spawn().unwrap()).collect();
    let ends: Vec<_> = running.into_iter().map(|mut child| child.wait().unwrap().code()).collect();
    assert!(ends.contains(&Some(0)) && ends.iter().all(|end| matches!(end, Some(0 | 1))), "{ends:?}");
    assert_counted_once(&sandbox);
}

#[test]
fn an_answer_that_was_killed_leaves_each_note_read_with_its_findings_or_unread() {
    // Wherever the kill lands, the same must hold, so the delays only spread it over the run.
    for delay in (0..12).map(|step| std::time::Duration::from_millis(step * step)) {
        let sandbox = workspace();
        let mut child = answering(&sandbox).spawn().unwrap();
        std::thread::sleep(delay);
        child.kill().and_then(|()| child.wait()).unwrap();
        if sandbox.json(&["reflect"])["sheet"]["kind"] == "read" {
            answering(&sandbox).status().unwrap();
        }
        assert_counted_once(&sandbox);
    }
}
