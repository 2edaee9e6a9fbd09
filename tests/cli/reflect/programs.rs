//! `reflect --with-command`.

use serde_json::Value;

use super::{both, candidates, workspace};
use crate::sandbox::{Ran, Sandbox, assert_has};

fn read_with(sandbox: &Sandbox, script: &str) -> Ran {
    sandbox.script("../reader", script);
    sandbox.run(&["reflect", "--with-command", sandbox.base.join("reader").to_str().unwrap()])
}

#[test]
fn a_program_gets_the_sheet_in_an_empty_folder() {
    let sandbox = workspace();
    sandbox.write("../answer", both());
    let ran = read_with(
        &sandbox,
        &format!(
            "[ -z \"$(ls -A)\" ] && {{ grep -q 'nightly dump' && cat '{}/answer' || echo nothing; }}",
            sandbox.base.display()
        ),
    )
    .exits(0);
    assert_has(&ran.stdout, "2 sheets answered: 2 findings stored.");
    assert_eq!(candidates(&sandbox)[0]["days"], 2);
}

#[test]
fn each_failure_has_its_own_message_and_leaves_the_sheet_unread() {
    let sandbox = workspace();
    sandbox.write(".lessons/config.yaml", "reflect: { seconds: 2 }\n");
    for (script, message) in [
        ("echo 'Not logged in' >&2; exit 1", "exited with 1. It said: Not logged in"),
        ("true", "printed no answer"),
        ("echo 'As a language model'", "nothing can be used"),
        ("sleep 600", "gave no answer in 2 s"),
    ] {
        assert_has(&read_with(&sandbox, script).exits(1).stderr, message);
    }
    assert_ne!(sandbox.json(&["reflect"])["sheet"], Value::Null);
}

#[test]
fn an_agent_starts_no_program_and_reads_no_session_unless_the_user_allows_it() {
    let sandbox = workspace();
    let as_agent =
        |flags: &[&str]| Ran::of(sandbox.lessons(&[&["reflect"], flags].concat()).env("AI_AGENT", "1"));
    for flags in [&["--with-command", "true"][..], &["--with", "claude"], &["--sessions"]] {
        assert_has(&as_agent(flags).exits(1).stderr, "this shell belongs to");
    }
    sandbox.write("../home/.config/lessons/reflect.yaml", "agents_may_use: [sessions]\n");
    as_agent(&["--sessions"]).exits(0);
}
