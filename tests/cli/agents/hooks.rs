//! Each agent's hook, fed the payloads that its makers document.

use serde_json::{Value, json};

use crate::sandbox::{RULE, Ran, Sandbox, assert_has, assert_lacks};

const AGENTS: [&str; 4] = ["claude", "codex", "gemini", "cursor"];

/// Only `RULE` fits a task about an export, and nothing fills room.
fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    for text in [RULE, "Pin the compiler version"] {
        sandbox.ok(&["add", text, "--to", "packet"]);
    }
    sandbox.write(".lessons/config.yaml", "packet: { fallback: 0 }\n");
    sandbox
}

fn event(sandbox: &Sandbox, name: &str, more: Value) -> Value {
    let mut payload = json!({
        "session_id": "s1", "transcript_path": null, "cwd": sandbox.root, "hook_event_name": name, "new_field": 1
    });
    payload.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    payload
}

fn feed(sandbox: &Sandbox, args: &[&str], input: impl AsRef<[u8]>) -> Value {
    let ran = Ran::fed(&mut sandbox.lessons(&[&["hook"], args].concat()), input).exits(0);
    if ran.stdout.is_empty() { Value::Null } else { ran.json() }
}

fn context(reply: &Value) -> String {
    let text =
        reply["hookSpecificOutput"]["additionalContext"].as_str().or(reply["additional_context"].as_str());
    text.unwrap_or_default().to_owned()
}

fn claude(sandbox: &Sandbox, name: &str, more: Value) -> String {
    context(&feed(sandbox, &["claude"], event(sandbox, name, more).to_string()))
}

fn prompt(sandbox: &Sandbox, text: &str) -> String {
    claude(sandbox, "UserPromptSubmit", json!({ "prompt": text }))
}

#[test]
fn a_prompt_selects_and_the_reply_has_only_documented_fields() {
    let sandbox = workspace();
    for (agent, name) in
        [("claude", "UserPromptSubmit"), ("codex", "UserPromptSubmit"), ("gemini", "BeforeAgent")]
    {
        let payload = event(&sandbox, name, json!({ "prompt": "Export the orders", "session_id": agent }));
        // The agent's folder is in the payload, wherever the hook is started.
        let reply = feed(&sandbox.at("../elsewhere"), &[agent], payload.to_string());
        let text = context(&reply);
        assert_eq!(
            reply,
            json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } })
        );
        assert_has(&text, RULE);
        assert_lacks(&text, "compiler");
        let kept = &sandbox.json(&["audit", "--run", agent])["deliveries"][0];
        assert_eq!((&kept["text"], &kept["via"]), (&json!(text), &json!(agent)));
    }
}

#[test]
fn cursor_is_answered_at_the_start_and_once() {
    let sandbox = workspace();
    let payload = |name: &str| {
        let roots = [&sandbox.root];
        json!({ "hook_event_name": name, "conversation_id": "c1", "cursor_version": "3", "workspace_roots": roots })
            .to_string()
    };
    sandbox.ok(&["install", "cursor"]);
    assert_eq!(feed(&sandbox, &["claude"], payload("sessionStart")), Value::Null);
    let reply = feed(&sandbox, &["cursor"], payload("sessionStart"));
    assert_eq!(reply, json!({ "additional_context": context(&reply) }));
    assert_has(&context(&reply), RULE);
    assert_eq!(feed(&sandbox, &["cursor"], payload("beforeSubmitPrompt")), Value::Null);
}

#[test]
fn a_row_is_not_repeated_until_the_context_is_cleared_or_compacted() {
    let sandbox = workspace();
    assert_has(&prompt(&sandbox, "Export the orders"), RULE);
    assert_eq!(prompt(&sandbox, "Export them again"), "");
    assert_eq!(claude(&sandbox, "SessionStart", json!({ "source": "resume" })), "");
    assert_has(&claude(&sandbox, "SubagentStart", json!({ "agent_type": "Explore" })), RULE);
    assert_has(
        &claude(&sandbox, "UserPromptSubmit", json!({ "prompt": "Export", "session_id": "s2" })),
        RULE,
    );
    for source in ["compact", "clear"] {
        assert_has(&claude(&sandbox, "SessionStart", json!({ "source": source })), RULE);
        assert_eq!(prompt(&sandbox, "Export them again"), "");
    }
    assert_eq!(claude(&sandbox, "PreCompact", json!({})), "");
    assert_has(&prompt(&sandbox, "Export them again"), RULE);
    // Context added here would keep the agent from stopping.
    assert_eq!(claude(&sandbox, "Stop", json!({ "session_id": "s3" })), "");
}

#[test]
fn only_a_runs_first_packet_is_filled_up() {
    let sandbox = workspace();
    sandbox.write(".lessons/config.yaml", "packet: { fallback: 1 }\n");
    assert_has(&prompt(&sandbox, "Good morning"), "[FALLBACK]");
    assert_eq!(prompt(&sandbox, "Good evening"), "");
}

#[test]
fn a_helpers_kind_is_a_role_where_the_project_uses_it_as_one() {
    let sandbox = workspace();
    let [for_reviewers, for_builders] =
        ["Read the whole diff", "Keep functions short"].map(|text| sandbox.added(text, &["--to", "packet"]));
    sandbox.ok(&["edit", &for_reviewers, "--who", "reviewer"]);
    sandbox.ok(&["edit", &for_builders, "--who", "builder"]);
    let start = |kind: &str| claude(&sandbox, "SubagentStart", json!({ "agent_type": kind }));
    assert_has(&start("Reviewer"), &for_reviewers);
    assert_lacks(&start("Reviewer"), &for_builders);
    assert_has(&start("general-purpose"), &for_builders);
}

#[test]
fn a_correction_asks_for_the_note_first() {
    let sandbox = workspace();
    let text = prompt(&sandbox, "No, I told you to use tabs");
    assert_eq!(text.lines().count(), 1);
    assert_has(&text, "write the note first: `lessons note");
    let timer = json!({ "prompt": "No, I told you to use tabs", "source": "schedule_wakeup" });
    assert_eq!(claude(&sandbox, "UserPromptSubmit", timer), "");
}

#[test]
fn no_budget_takes_a_packet_past_the_agents_cap() {
    let sandbox = Sandbox::new();
    for word in ["甲", "乙", "丙", "丁"] {
        sandbox.note("2026-03-09", &format!("[RULE] {} (severity: high)", word.repeat(900)));
    }
    sandbox.ok(&["propose"]);
    sandbox.ok(&["approve", "--all", "--to", "packet"]);
    sandbox.write(".lessons/config.yaml", "packet: { budget: 100000 }\n");
    for (agent, rows) in [("claude", 3), ("codex", 2)] {
        let payload = event(&sandbox, "SessionStart", json!({ "source": "startup", "session_id": agent }));
        let text = context(&feed(&sandbox, &[agent], payload.to_string()));
        assert_has(&text, &format!("rows=\"{rows}\" omitted=\"{}\"", 4 - rows));
    }
}

#[test]
fn any_fault_exits_0_and_says_that_lessons_were_unavailable() {
    let sandbox = workspace();
    let huge = format!(r#"{{"prompt": "{}"}}"#, "x".repeat(16 << 20));
    for agent in AGENTS {
        for input in [&b""[..], b"{\"prompt\": ", b"[1]", b"\xff\x00", huge.as_bytes()] {
            assert_has(&context(&feed(&sandbox, &[agent], input)), "Lessons were unavailable");
        }
    }
    let payload = event(&sandbox, "UserPromptSubmit", json!({ "prompt": "Export" })).to_string();
    for args in [&["claude", "--frobnicate"][..], &["clod"], &[]] {
        assert_has(&context(&feed(&sandbox, args, &payload)), "Lessons were unavailable");
    }
    assert_has(&claude(&sandbox, "UserPromptSubmit", json!({ "prompt": 7 })), "Lessons were unavailable");
    let bad_clock =
        Ran::fed(sandbox.lessons(&["hook", "claude"]).env("LESSONS_NOW", "noon"), &payload).exits(0);
    assert_has(&bad_clock.stdout, "Lessons were unavailable");
    assert_has(&prompt(&sandbox, "Export the orders"), RULE);
}

#[test]
fn outside_a_workspace_it_says_nothing_and_creates_nothing() {
    for sandbox in [Sandbox::without_git(), Sandbox::new()] {
        let files = || walkdir::WalkDir::new(&sandbox.base).into_iter().count();
        let (before, payload) =
            (files(), event(&sandbox, "UserPromptSubmit", json!({ "prompt": "No, I told you" })));
        for (args, input) in [(&["claude"][..], payload.to_string()), (&["codex", "-x"], "{".to_owned())] {
            let ran = Ran::fed(&mut sandbox.lessons(&[&["hook"], args].concat()), input).exits(0);
            assert_eq!((&*ran.stdout, &*ran.stderr), ("", ""));
        }
        assert_eq!(files(), before);
    }
}

#[test]
fn each_session_of_a_run_and_each_rewording_gets_the_row() {
    let sandbox = workspace();
    let ask = |session: &str| {
        let payload =
            event(&sandbox, "UserPromptSubmit", json!({ "prompt": "Export", "session_id": session }));
        Ran::fed(sandbox.lessons(&["hook", "claude"]).env("LESSONS_RUN", "ci"), payload.to_string()).stdout
    };
    assert_eq!(["a", "b", "a"].map(|session| ask(session).contains(RULE)), [true, true, false]);
    sandbox.ok(&["edit", "L-bh6dpprz", "--text", "Count the rows of an export"]);
    assert_eq!(["a", "a"].map(|session| ask(session).contains("Count the rows")), [true, false]);
}

#[test]
fn half_an_emoji_loses_no_lesson() {
    assert_has(&context(&feed(&workspace(), &["claude"], r#"{"prompt": "Export it \ud83d"}"#)), RULE);
}

#[cfg(target_os = "linux")]
#[test]
fn what_could_not_be_written_is_not_recorded() {
    let sandbox = workspace();
    let payload = event(&sandbox, "UserPromptSubmit", json!({ "prompt": "Export" })).to_string();
    for (command, code) in [("lessons hook claude >/dev/full", 0), ("lessons inject >/dev/full", 1)] {
        assert_has(
            &Ran::fed(sandbox.command("sh").args(["-c", command]), &payload).exits(code).stderr,
            "cannot write",
        );
    }
    assert_eq!(sandbox.json(&["audit"])["deliveries"], json!([]));
    assert_has(&prompt(&sandbox, "Export"), RULE);
}

#[test]
fn the_start_repeats_no_rule_that_the_agent_has_loaded() {
    let sandbox = workspace();
    sandbox.added("Quote shell variables", &[]);
    let start = claude(&sandbox, "SessionStart", json!({ "source": "startup" }));
    assert_has(&start, RULE);
    assert_lacks(&start, "Quote shell");
}

#[test]
fn a_machines_notification_is_no_task_and_a_subagents_prompt_no_correction() {
    let sandbox = workspace();
    assert_eq!(prompt(&sandbox, "<task-notification>No, the export failed</task-notification>"), "");
    assert_eq!(prompt(&sandbox, "No, that is fine"), "");
    let of_helper = claude(
        &sandbox,
        "UserPromptSubmit",
        json!({ "prompt": "No, I told you: export it", "agent_id": "a1" }),
    );
    assert_has(&of_helper, RULE);
    assert_lacks(&of_helper, "lessons note");
    assert_has(&prompt(&sandbox, "Export the orders"), RULE);
}

#[test]
fn waiting_decisions_are_announced_once_a_day_without_their_words() {
    let sandbox = workspace();
    sandbox.git(&["switch", "-qc", "feature"]);
    sandbox.recur("RULE", "Weigh a parcel first");
    let start = |session: &str| {
        claude(&sandbox, "SessionStart", json!({ "source": "startup", "session_id": session }))
    };
    let first = start("s1");
    assert_has(&first, "1 lesson is ready for a person's decision, which `lessons review`");
    assert_lacks(&first, "parcel");
    assert_lacks(&start("s2"), "lessons review");
    sandbox.set_now("2026-03-11T12:00:00Z");
    assert_has(&start("s3"), "lessons review");
}

#[test]
fn copilot_gets_its_own_shape_also_through_the_hooks_of_claude_code() {
    let sandbox = workspace();
    let ask = |agent: &str, name: &str, more: Value| {
        Ran::fed(
            sandbox.lessons(&["hook", agent]).env("COPILOT_CLI", "1"),
            event(&sandbox, name, more).to_string(),
        )
        .exits(0)
        .stdout
    };
    assert!(
        ask("claude", "UserPromptSubmit", json!({ "prompt": "Export" }))
            .starts_with(r#"{"additionalContext":"#)
    );
    for (line, is_allowed) in [
        ("lessons note 'Be brief' --tag rule", true),
        ("lessons approve L-1 --by Ada", false),
        ("lessons note x; rm a", false),
        ("lessons note \"$(cat a)\"", false),
    ] {
        let said = ask(
            "copilot",
            "PermissionRequest",
            json!({ "tool_name": "Bash", "tool_input": { "command": line } }),
        );
        assert_eq!(said.contains("allow"), is_allowed, "{line}");
    }
}

#[test]
fn a_personal_lesson_reaches_every_project_and_leaves_no_trace_there() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["-g", "add", "Export dates in UTC", "--deny-command", "npm install"]);
    assert_has(&prompt(&sandbox, "Export the orders"), "[PERSONAL] Export dates in UTC");
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "npm install" } });
    assert_has(
        &feed(&sandbox, &["claude"], event(&sandbox, "PreToolUse", call).to_string()).to_string(),
        "Denied by personal lesson",
    );
    assert!(!sandbox.path(".git/lessons").exists() && sandbox.dirt().is_empty());
    sandbox.added(RULE, &[]);
    let both = claude(&sandbox, "UserPromptSubmit", json!({ "prompt": "Export", "session_id": "s2" }));
    assert!(both.find(RULE).unwrap() < both.find("in UTC").unwrap());
    assert_lacks(&sandbox.json(&["audit"]).to_string(), "in UTC");
    assert_lacks(&sandbox.json(&["-g", "audit"]).to_string(), RULE);
}
