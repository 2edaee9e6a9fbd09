//! A command that is killed or interrupted loses nothing, and the next one recovers.
#![cfg(unix)]

use std::time::Duration;

use crate::sandbox::{RULE, Ran, Sandbox, assert_has};

/// Runs `args` with a `git` that kills the command at its `step`th call, before or after running
/// that call. Tells whether the command had that many steps.
fn killed_at(sandbox: &Sandbox, args: &[&str], step: usize, after: bool) -> bool {
    let real = Ran::of(sandbox.command("sh").args(["-c", "command -v git"])).stdout;
    let (real, count) = (real.trim(), sandbox.base.join("count").display().to_string());
    let last_act = if after { format!("'{real}' \"$@\"") } else { ":".to_owned() };
    let script = format!(
        "echo >> '{count}'\nif [ $(wc -l < '{count}') -eq {step} ]; then {last_act}; kill -9 $PPID; exit 1; fi\nexec '{real}' \"$@\""
    );
    sandbox.script("../bin/git", &script);
    sandbox.write("../count", "");
    let path = format!("{}:{}", sandbox.base.join("bin").display(), std::env::var("PATH").unwrap());
    Ran::of(sandbox.lessons(args).env("PATH", path)).code.is_none()
}

/// Kills `args` at each of its steps in turn, runs it again, and expects the workspace that one
/// undisturbed run gives.
fn survives_every_kill(prepared: &Sandbox, args: &[&str]) {
    prepared.write("staged.txt", "x\n");
    prepared.git(&["add", "staged.txt"]);
    prepared.write("AGENTS.md", format!("Unstaged.\n{}", prepared.read("AGENTS.md")));
    let copy = |name: String| {
        Ran::of(prepared.command("cp").args(["-a", ".", &format!("../{name}")])).exits(0);
        prepared.at(&format!("../{name}"))
    };
    let state = |sandbox: &Sandbox| {
        (sandbox.git(&["log", "--format=%T %s"]), sandbox.dirt(), sandbox.read("AGENTS.md"))
    };
    let calm = copy("calm".into());
    calm.ok(args);
    for step in 1.. {
        // A kill after one call and a kill before the next differ only by our own writes between them.
        for after in [false, true] {
            let sandbox = copy(format!("{step}-{after}"));
            if !killed_at(&sandbox, args, step, after) {
                return assert!(step > 10, "{args:?} ended after {step} steps");
            }
            sandbox.ok(args);
            assert_eq!(state(&sandbox), state(&calm), "{args:?} killed at step {step}, after: {after}");
            assert!(!sandbox.path(".git/index.lock").exists());
        }
    }
}

#[test]
fn propose_survives_a_kill_at_every_step() {
    survives_every_kill(&Sandbox::with_ready_rule(), &["propose"]);
}

#[test]
fn approve_survives_a_kill_at_every_step() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    survives_every_kill(&sandbox, &["approve", &id]);
}

#[test]
fn retire_survives_a_kill_at_every_step() {
    let sandbox = Sandbox::new();
    let id = sandbox.approved(RULE);
    survives_every_kill(&sandbox, &["retire", &id, "--reason", "Done"]);
}

#[test]
fn reject_survives_a_kill_at_every_step() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    survives_every_kill(&sandbox, &["reject", &id, "--reason", "Too narrow"]);
}

#[test]
fn edit_survives_a_kill_at_every_step() {
    let sandbox = Sandbox::new();
    let id = sandbox.approved(RULE);
    survives_every_kill(&sandbox, &["edit", &id, "--text", "Open every export", "--to", "SOUL.md"]);
}

#[test]
fn init_survives_a_kill_at_every_step() {
    survives_every_kill(&Sandbox::new(), &["init"]);
}

#[test]
fn maintain_survives_a_kill_at_every_step() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.ok(&["outcome", "error-paths", "fail"]);
    survives_every_kill(&sandbox, &["maintain"]);
}

#[test]
fn close_survives_a_kill_at_every_step() {
    survives_every_kill(&Sandbox::new(), &["close", "12", "--new", RULE]);
}

#[test]
fn sync_survives_a_kill_at_every_step() {
    let sandbox = Sandbox::new();
    sandbox.proposed(RULE);
    let queue = "memory/pending-rules.md";
    sandbox.write(queue, sandbox.read(queue).replace("⏳ Pending review", "Approved"));
    survives_every_kill(&sandbox, &["sync", "--by", "Operator"]);
}

#[test]
fn a_commit_that_outlives_its_killed_command_is_waited_for() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    let hook = "rm \"$0\"; touch ../in-hook; while [ ! -e ../go-on ]; do sleep 0.05; done";
    sandbox.script(".git/hooks/pre-commit", hook);
    let mut first = sandbox.lessons(&["approve", &id]).spawn().unwrap();
    wait_for(&sandbox, "../in-hook");
    first.kill().and_then(|()| first.wait()).unwrap();
    let second = sandbox
        .lessons(&["approve", &id])
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::piped())
        .spawn();
    sandbox.write("../go-on", "");
    let second = Ran::from(second.unwrap().wait_with_output().unwrap()).exits(0);
    assert_has(&second.stderr, "finished a command that was cut off");
    assert_eq!(
        (sandbox.subjects().len(), sandbox.git(&["status", "--porcelain", "-uno"])),
        (3, String::new())
    );
}

#[test]
fn a_line_added_after_a_kill_outlives_the_recovery() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.script(".git/hooks/pre-commit", "rm \"$0\"; kill -9 $(cat ../pid); exit 1");
    Ran::of(sandbox.command("sh").args(["-c", &format!("echo $$ > ../pid; exec lessons approve {id}")]));
    assert_has(&sandbox.read("AGENTS.md"), RULE);
    sandbox.write("AGENTS.md", sandbox.read("AGENTS.md") + "Mine.\n");
    sandbox.ok(&["maintain"]);
    assert_eq!(sandbox.read("AGENTS.md"), "# Agents\n\nBe brief.\nMine.\n");
}

#[test]
fn ctrl_c_in_a_hook_puts_the_files_back() {
    use std::os::unix::process::CommandExt;
    let sandbox = Sandbox::with_ready_rule();
    sandbox.script(".git/hooks/pre-commit", "kill -INT 0; exit 1");
    Ran::of(sandbox.lessons(&["propose"]).process_group(0)).exits(1);
    assert_eq!(sandbox.dirt(), "");
    assert!(!sandbox.path(".git/index.lock").exists());
}

fn wait_for(sandbox: &Sandbox, path: &str) {
    let appeared = (0..6_000).any(|_| {
        sandbox.path(path).exists() || {
            std::thread::sleep(Duration::from_millis(20));
            false
        }
    });
    assert!(appeared, "{path} never appeared");
}

/// A workspace in which `maintain` has several commits to make.
fn with_several_steps() -> Sandbox {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.ok(&["outcome", "error-paths", "fail"]);
    sandbox
}

#[test]
fn maintain_ends_with_the_commit_that_a_signal_came_in() {
    use std::os::unix::process::CommandExt;
    for (hook, commits) in [("kill -TERM $(cat ../pid)", 1), ("kill -INT 0; exit 1", 0)] {
        let sandbox = with_several_steps();
        let before = sandbox.subjects().len();
        sandbox.script(".git/hooks/pre-commit", &format!("rm \"$0\"; {hook}"));
        let ran = Ran::of(
            sandbox.command("sh").args(["-c", "echo $$ > ../pid; exec lessons maintain"]).process_group(0),
        );
        assert_ne!(ran.code, Some(0));
        assert_eq!((sandbox.subjects().len() - before, sandbox.dirt()), (commits, String::new()), "{hook}");
        sandbox.ok(&["maintain"]);
        assert_eq!(sandbox.subjects().len() - before, 2);
    }
}

#[test]
fn recovery_removes_the_files_that_were_half_written() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.commit_all("Take notes");
    sandbox.script(".git/hooks/pre-commit", "rm \"$0\"; kill -9 $(cat ../pid); exit 1");
    Ran::of(sandbox.command("sh").args(["-c", &format!("echo $$ > ../pid; exec lessons approve {id}")]));
    for dir in [".", "memory", ".lessons/records"] {
        sandbox.write(&format!("{dir}/.lessons-a1B2c3.tmp"), "half");
    }
    sandbox.write("mine.tmp", "whole");
    sandbox.ok(&["maintain"]);
    assert_eq!(sandbox.dirt(), "?? mine.tmp");
}
