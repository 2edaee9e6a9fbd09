//! `review`, driven in a real pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::sandbox::{RULE, Sandbox, assert_has, assert_lacks};

const PIN: &str = "Pin the compiler version";
const QUOTE: &str = "Quote shell variables";
const REWORDED: &str = "Always open the export before you call it finished";

/// A shell that runs `review`, and then tells its exit code and whether the terminal is as before.
struct Terminal(PtySession);

impl Terminal {
    fn open(sandbox: &Sandbox) -> Self {
        Self::with_flags(sandbox, &[])
    }

    fn with_flags(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let script = "trap : INT; stty cols 100 rows 50; before=$(stty -g); lessons review \"$@\"; code=$?; \
                      [ \"$before\" = \"$(stty -g)\" ] && echo \"restored, exit $code\"; echo over";
        let mut shell = sandbox.command("sh");
        shell.args(["-c", script, "sh"]).args(flags).stdin(std::process::Stdio::inherit());
        shell.env("NO_COLOR", "1").env("EDITOR", sandbox.base.join("editor"));
        Self(spawn_command(shell, Some(120_000)).unwrap())
    }

    /// What was shown up to the next question.
    fn screen(&mut self) -> String {
        self.0.exp_string("[q]uit [?] ").unwrap()
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    fn answer(&mut self, key: &str) -> String {
        let screen = self.screen();
        self.press(key);
        screen
    }

    fn type_line(&mut self, line: &str) {
        self.0.exp_string("goes back): ").unwrap();
        self.press(&format!("{line}\n"));
    }

    fn end(mut self) -> String {
        let rest = self.0.exp_string("over").unwrap();
        assert_has(&rest, "restored, exit 0");
        rest
    }
}

fn queue_of_three() -> (Sandbox, [String; 3]) {
    let sandbox = Sandbox::new();
    let ids = [RULE, PIN, QUOTE].map(|text| sandbox.proposed(text));
    (sandbox, ids)
}

/// A lesson that was noted on two days, the second time in other words.
fn likely_repeat() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.note("2026-03-05", &format!("[RULE] {RULE}"));
    sandbox.note("2026-03-08", &format!("[RULE] {REWORDED}"));
    sandbox
}

#[test]
fn each_key_decides_and_each_decision_is_a_commit() {
    let (sandbox, [_, pin, quote]) = queue_of_three();
    sandbox.script("../editor", "echo 'Open every export' > \"$1\"");
    let (commits, mut terminal) = (sandbox.subjects().len(), Terminal::open(&sandbox));
    let first = terminal.answer("e");
    ["(1/3)", "memory/2026-03-05.md:3", "AGENTS.md @@"].iter().for_each(|part| assert_has(&first, part));
    assert_has(&terminal.answer("t"), "- Open every export.");
    terminal.type_line("SOUL.md");
    assert_has(&terminal.answer("a"), "SOUL.md @@");
    terminal.answer("r");
    terminal.type_line("The image does that");
    terminal.answer("s");
    assert_has(&terminal.end(), "1 approved, 1 rejected, 1 skipped");
    assert_has(&sandbox.read("SOUL.md"), "- Open every export.");
    assert_has(&sandbox.read(&format!(".lessons/records/{pin}.md")), "reason: The image does that");
    assert_eq!(
        (&*sandbox.lesson(&quote)["review"].to_string(), sandbox.subjects().len()),
        ("\"pending\"", commits + 2)
    );
}

#[test]
fn quitting_or_ctrl_c_keeps_what_was_decided_and_restores_the_terminal() {
    for key in ["q", "\x03"] {
        let (sandbox, _) = queue_of_three();
        let mut terminal = Terminal::open(&sandbox);
        terminal.answer("a");
        terminal.answer(key);
        assert_has(&terminal.end(), "2 items left");
        assert_has(&sandbox.read("AGENTS.md"), RULE);
        assert_lacks(&sandbox.read("AGENTS.md"), PIN);
    }
}

#[test]
fn a_proposal_shows_differing_words_and_can_be_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.note("2026-03-05", &format!("[RULE] {RULE}"));
    sandbox.note("2026-03-09", "[RULE] Open a large export before calling it finished");
    sandbox.ok(&["propose"]);
    let mut terminal = Terminal::open(&sandbox);
    assert_has(&terminal.answer("d"), "{large}");
    assert_has(&terminal.end(), "different lessons");
    assert_eq!(sandbox.json(&["list"])["lessons"], serde_json::json!([]));
}

#[test]
fn a_question_shows_the_old_reason_and_takes_a_verdict() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.ok(&["reject", &id, "--reason", "Too narrow"]);
    sandbox.note("2026-03-10", &format!("[RULE] {REWORDED}"));
    let mut terminal = Terminal::open(&sandbox);
    assert_has(&terminal.answer("m"), "reason: Too narrow");
    terminal.end();
    assert_eq!(sandbox.json(&["scan"])["candidates"][0]["sightings"][2]["link"], "confirmed");
}

#[test]
fn an_answer_to_what_changed_meanwhile_is_not_saved() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    let mut terminal = Terminal::open(&sandbox);
    terminal.screen();
    sandbox.ok(&["reject", &id, "--reason", "Too narrow"]);
    terminal.press("a");
    assert_has(&terminal.end(), "your answer was not saved");
    assert_eq!(sandbox.lesson(&id)["review"], "rejected");
}

#[test]
fn without_a_terminal_it_names_the_commands() {
    let (sandbox, [id, ..]) = queue_of_three();
    assert_has(&sandbox.ok(&["review"]), &format!("lessons approve {id}"));
    assert_eq!(sandbox.lesson(&id)["review"], "pending");
}

#[test]
fn status_names_the_way_to_lessons_seen_once_and_their_number_holds_during_the_walk() {
    let sandbox = Sandbox::new();
    let things = "kettle ladder mirror anchor pillow carpet hammer basket candle saddle funnel wallet";
    let rules: Vec<_> = things.split(' ').map(|thing| format!("[RULE] Avoid {thing}s")).collect();
    sandbox.note("2026-03-09", &rules.join("\n\n"));
    assert_has(&sandbox.ok(&["status"]), "12 lessons. `lessons review --once`");
    let mut terminal = Terminal::with_flags(&sandbox, &["--once"]);
    assert_has(&terminal.answer("a"), "(1/10)");
    assert_has(&terminal.answer("q"), "(2/10)");
    assert_has(&terminal.end(), "9 items left");
}

#[test]
fn leaving_the_editor_without_a_change_mends_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("src/a.rs", "\n");
    sandbox.write("AGENTS.md", "- Read `src/gone.rs` before you begin\n");
    sandbox.commit_all("Rules");
    sandbox.script("../editor", "true");
    let mut terminal = Terminal::open(&sandbox);
    terminal.answer("e");
    assert_has(&terminal.answer("s"), "nothing was changed");
    assert_has(&terminal.end(), "1 skipped. 1 item left");
}

#[test]
fn what_was_skipped_is_left_for_the_next_review() {
    let (sandbox, _) = queue_of_three();
    let mut terminal = Terminal::open(&sandbox);
    terminal.answer("s");
    terminal.answer("q");
    assert_has(&terminal.end(), "1 skipped. 3 items left");
}

#[test]
fn one_key_takes_the_wording_of_the_latest_note() {
    let sandbox = likely_repeat();
    let mut terminal = Terminal::open(&sandbox);
    let first = terminal.answer("n");
    ["To decide: 1 proposal.", "Approving confirms"].iter().for_each(|part| assert_has(&first, part));
    terminal.answer("a");
    terminal.end();
    assert_has(&sandbox.read("AGENTS.md"), REWORDED);
}

#[test]
fn a_proposal_that_an_answer_takes_away_is_named() {
    let sandbox = likely_repeat();
    let mut terminal = Terminal::open(&sandbox);
    terminal.answer("d");
    let end = terminal.end();
    assert_has(&end, "is no longer proposed.");
    assert_lacks(&end, "also settled");
}
