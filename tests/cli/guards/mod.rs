//! Guards and checks, before a tool call, at the end of a turn and at a commit.

mod commands;
mod later;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, assert_has, assert_lacks};

/// What the hook says to an event of Claude Code's session `session`.
fn hook(sandbox: &Sandbox, agent: &str, session: &str, name: &str, more: Value) -> String {
    let mut payload = json!({ "session_id": session, "cwd": sandbox.root, "hook_event_name": name });
    payload.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    Ran::fed(&mut sandbox.lessons(&["hook", agent]), payload.to_string()).exits(0).stdout
}

fn tool(sandbox: &Sandbox, session: &str, name: &str, input: Value) -> String {
    hook(sandbox, "claude", session, "PreToolUse", json!({ "tool_name": name, "tool_input": input }))
}

fn shell(sandbox: &Sandbox, session: &str, line: &str) -> String {
    tool(sandbox, session, "Bash", json!({ "command": line }))
}

#[test]
fn a_denial_names_the_lesson_and_the_way_out_and_nothing_is_ever_allowed() {
    let sandbox = Sandbox::new();
    let id = sandbox.added("Use pnpm", &["--deny-command", "npm install"]);
    let denial = shell(&sandbox, "s1", "cd web && npm install left-pad");
    for part in [r#""permissionDecision":"deny""#, &format!("{id}: Use pnpm"), "--no-guard"] {
        assert_has(&denial, part);
    }
    assert_eq!(shell(&sandbox, "s1", "pnpm install"), "");
    assert_eq!(sandbox.lesson(&id)["state"], "active");
    sandbox.ok(&["edit", &id, "--no-guard"]);
    assert_eq!(shell(&sandbox, "s1", "npm install"), "");
}

#[test]
fn paths_and_text_are_judged_in_every_kind_of_edit() {
    let sandbox = Sandbox::new();
    sandbox.added("Leave generated files alone", &["--deny-path", "generated/**"]);
    sandbox
        .added("Use the logger", &["--deny-text", r"console\.log\(", "--path", "src/**", "--to", "packet"]);
    sandbox.write("src/old.js", "console.log(1)\n");
    let patch = |path: &str| json!({ "command": format!("*** Begin Patch\n*** Add File: {path}\n+console.log(2)\n*** End Patch") });
    for (name, input, is_denied) in [
        ("Write", json!({ "file_path": sandbox.path("generated/a.js"), "content": "" }), true),
        ("Bash", json!({ "command": "cd generated; echo 1 > a.js" }), true),
        ("Bash", json!({ "command": "cat generated/a.js > /tmp/generated/a.js" }), false),
        ("Edit", json!({ "file_path": "src/a.js", "old_string": "", "new_string": "console.log(2)" }), true),
        ("Write", json!({ "file_path": "src/old.js", "content": "f()\nconsole.log(1)\n" }), false),
        ("apply_patch", patch("src/b.js"), true),
        ("apply_patch", patch("scripts/b.js"), false),
    ] {
        assert_eq!(tool(&sandbox, "s1", name, input.clone()).contains("\"deny\""), is_denied, "{input}");
    }
}

#[test]
fn only_a_person_and_a_commit_change_a_guard() {
    let sandbox = Sandbox::new();
    let id = sandbox.added("Keep the lock file", &["--deny-path", "lock.md"]);
    Ran::of(sandbox.lessons(&["edit", &id, "--no-guard"]).env("AI_AGENT", "1")).exits(1);
    std::fs::remove_file(sandbox.path(&format!(".lessons/records/{id}.md"))).unwrap();
    sandbox.write(".lessons/config.yaml", "queue: lock.md\n");
    assert_has(&shell(&sandbox, "s1", "rm lock.md"), "\"deny\"");
    let pending = Sandbox::new();
    pending.ok(&["edit", &pending.proposed("Use pnpm"), "--deny-command", "npm"]);
    assert_eq!(shell(&pending, "s1", "npm install"), "");
}

#[test]
fn a_pattern_that_cannot_work_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        (&["--deny-text", "log("][..], "unclosed group"),
        (&["--deny-command", "a | b"], "one command"),
        (&["--deny-path", "../x"], "cannot work"),
        (&["--deny-command", "npm", "--at", "commit"], "only before a tool call"),
        (&["--warn"], "has neither"),
    ] {
        assert_has(&sandbox.refused(&[&["add", "A rule"], flags].concat()), cause);
    }
    assert_eq!(sandbox.subjects(), ["Start"]);
}

#[test]
fn a_guard_says_which_agent_it_cannot_stop() {
    let sandbox = Sandbox::new();
    sandbox.write("SOUL.md", "# Soul\n");
    sandbox.write("HEARTBEAT.md", "# Heartbeat\n");
    let added = sandbox.run(&["add", "Use pnpm", "--deny-command", "npm"]).exits(0);
    assert_has(&added.stderr, "OpenClaw does not ask `lessons` before a tool call");
    assert_has(&sandbox.run(&["enforce", "--command", "npm install"]).stderr, "it would go ahead there");
}

#[test]
fn a_guard_says_when_no_agent_is_connected() {
    let sandbox = Sandbox::without_git();
    sandbox.git(&["init", "-q"]);
    let added = sandbox.run(&["add", "Use pnpm", "--deny-command", "npm"]).exits(0);
    assert_has(&added.stderr, "no agent is connected here");
}

#[test]
fn a_warning_reminds_when_the_client_takes_it() {
    let sandbox = Sandbox::new();
    sandbox.added("Use pnpm", &["--deny-command", "npm", "--warn"]);
    let said = shell(&sandbox, "s1", "npm test");
    assert_has(&said, r#""additionalContext":"Remember lesson"#);
    assert_lacks(&said, "permissionDecision");
    let call = json!({ "tool_name": "run_shell_command", "tool_input": { "command": "npm test" } });
    let said = ["BeforeTool", "AfterTool", "AfterTool"]
        .map(|name| hook(&sandbox, "gemini", "s2", name, call.clone()).contains("Use pnpm"));
    assert_eq!(said, [false, true, false]);
}

#[test]
fn a_lesson_for_some_paths_comes_once_when_one_is_touched() {
    let sandbox = Sandbox::new();
    sandbox.added("Validate every input", &["--path", "api/**", "--to", "packet"]);
    assert_eq!(hook(&sandbox, "claude", "s1", "UserPromptSubmit", json!({ "prompt": "Fix the readme" })), "");
    let read = |path: &str| tool(&sandbox, "s1", "Read", json!({ "file_path": path }));
    assert_eq!(read("web/a.js"), "");
    let first = read("api/a.js");
    ["Validate every input", "api/**"].iter().for_each(|part| assert_has(&first, part));
    assert_eq!(read("api/b.js"), "");
}

#[test]
fn each_run_is_one_outcome_and_a_guard_that_keeps_firing_shows() {
    let sandbox = Sandbox::new();
    let id = sandbox.added("Use pnpm", &["--deny-command", "npm"]);
    sandbox.set_now("2026-03-11T12:00:00Z");
    for session in ["a", "b", "c"] {
        ["ls", "npm ci --secret", "npm test"].iter().for_each(|line| drop(shell(&sandbox, session, line)));
    }
    ["ls", "pwd"].iter().for_each(|line| drop(shell(&sandbox, "clean", line)));
    assert_eq!(sandbox.json(&["show", &id])["assessment"]["recent"], json!({ "failures": 3, "of": 4 }));
    assert_eq!(sandbox.json(&["status"])["going_wrong"][0]["stage"], "guarded");
    sandbox.ok(&["maintain"]);
    assert_lacks(&sandbox.git(&["log", "-p"]), "--secret");
}

#[test]
fn no_denial_is_lost_among_hooks_that_run_at_once_or_after_a_torn_line() {
    let sandbox = Sandbox::new();
    let id = sandbox.added("Use pnpm", &["--deny-command", "npm"]);
    sandbox.set_now("2026-03-11T12:00:00Z");
    shell(&sandbox, "first", "npm ci");
    // What a hook that is killed while it writes leaves behind.
    let spool = std::fs::read_dir(sandbox.path(".git/lessons/spool")).unwrap();
    for path in spool.map(|file| file.unwrap().path()).filter(|path| path.is_file()) {
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + "{\"id\":\"E-").unwrap();
    }
    let hooks = ["a", "b", "c", "d", "e", "f", "g"].map(|session| {
        let payload = json!({ "session_id": session, "cwd": sandbox.root, "hook_event_name": "PreToolUse",
            "tool_name": "Bash", "tool_input": { "command": "npm ci" } });
        let mut command = sandbox.lessons(&["hook", "claude"]);
        std::thread::spawn(move || Ran::fed(&mut command, payload.to_string()).stdout)
    });
    sandbox.ok(&["maintain"]);
    hooks.into_iter().for_each(|hook| assert_has(&hook.join().unwrap(), "deny"));
    assert_eq!(sandbox.json(&["show", &id])["assessment"]["recent"], json!({ "failures": 8, "of": 8 }));
}

#[test]
fn without_a_diary_a_day_on_which_a_lesson_matched_is_an_observation() {
    let sandbox = Sandbox::new();
    let id = sandbox.added("Open an export first", &[]);
    for (day, task) in [(11, "Export the orders"), (12, "Say hello"), (13, "Export the users")] {
        sandbox.set_now(&format!("2026-03-{day}T12:00:00Z"));
        sandbox.ok(&["inject", "--task", task]);
    }
    assert_has(&sandbox.ok(&["show", &id]), "no repeat recorded, 0 of the last 2 days of use");
}

#[test]
fn a_new_guard_is_tried_on_the_past() {
    let sandbox = Sandbox::new();
    for (path, text) in [("a.js", "debugger;\n"), ("b.js", "f();\n")] {
        sandbox.write(path, text);
        sandbox.commit_all("Work");
    }
    let said = sandbox.ok(&["add", "Leave no debugger in", "--deny-text", "debugger;"]);
    assert_has(&said, "It would have fired on 1 of 2 past commits.");
    assert_has(
        &sandbox.run(&["enforce", "--path", "c.js", "--text", "debugger;"]).exits(1).stdout,
        "Denied by",
    );
    assert_has(&sandbox.ok(&["enforce", "--command", "echo debugger"]), "Allowed");
}

#[test]
fn an_edit_that_drops_a_pattern_says_so() {
    let sandbox = Sandbox::new();
    let id = sandbox.added("Use pnpm", &["--deny-command", "npm install"]);
    let edit = |flags: &[&str]| sandbox.run(&[&["edit", &id], flags].concat()).exits(0).stderr;
    assert!(!edit(&["--deny-command", "npm install", "--deny-command", "npm i"]).contains("no longer"));
    assert_has(&edit(&["--deny-command", "npm i"]), "the guard no longer has `npm install`");
}
