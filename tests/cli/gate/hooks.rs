//! `lessons install git`.
#![cfg(unix)]

use super::*;
use crate::sandbox::{assert_has, assert_lacks};

const HOOK: &str = ".git/hooks/pre-commit";

/// Each hook's name, link, permissions and content, and the repository's configuration.
fn state(sandbox: &Sandbox) -> Vec<String> {
    let entries = walkdir::WalkDir::new(sandbox.path(".git/hooks")).sort_by_file_name().into_iter().flatten();
    let describe = |entry: walkdir::DirEntry| {
        let (path, mode) = (entry.path(), entry.metadata().unwrap().permissions());
        format!("{path:?} {:?} {mode:?} {:?}", path.read_link().ok(), std::fs::read_to_string(path).ok())
    };
    entries.map(describe).chain([sandbox.read(".git/config")]).collect()
}

#[track_caller]
fn assert_guarded(sandbox: &Sandbox) {
    smuggle(sandbox, "Push to main");
    assert_has(&try_git(sandbox, &["commit", "-am", "Try"]).exits(1).stderr, "unapproved-line");
    sandbox.git(&["restore", "AGENTS.md"]);
}

#[test]
fn any_hook_that_is_there_runs_as_before_and_comes_back() {
    let nothing = |_: &Sandbox| {};
    let shell = |sandbox: &Sandbox| sandbox.script(HOOK, "set -eu\necho \"${0##*/}\" >> ../ran\nexit 0");
    let other = |sandbox: &Sandbox| {
        sandbox.script(HOOK, "");
        sandbox.write(HOOK, "#!/usr/bin/awk -f\nBEGIN { print \"awk\" >> \"../ran\" }\n");
    };
    let link = |sandbox: &Sandbox| {
        sandbox.script("../hook.sh", "echo link >> ../ran");
        std::os::unix::fs::symlink("../../../hook.sh", sandbox.path(HOOK)).unwrap();
    };
    let off = |sandbox: &Sandbox| sandbox.write(HOOK, "#!/bin/sh\nexit 1\n");
    let cases: [(fn(&Sandbox), _); 5] =
        [(nothing, ""), (shell, "pre-commit\n"), (other, "awk\n"), (link, "link\n"), (off, "")];
    for (set_up, ran) in cases {
        let (sandbox, _) = with_rule();
        sandbox.write("../ran", "");
        set_up(&sandbox);
        let before = state(&sandbox);
        assert_has(&sandbox.ok(&["install", "git", "--dry-run"]), "check --staged");
        assert_eq!(state(&sandbox), before);
        assert_has(&sandbox.ok(&["install", "git"]), HOOK);
        assert_has(&sandbox.ok(&["install", "git"]), "Already installed");
        assert_guarded(&sandbox);
        sandbox.commit_all("Pass");
        assert_eq!(sandbox.read("../ran"), ran);
        sandbox.ok(&["install", "git", "--remove"]);
        assert_eq!(state(&sandbox), before);
        assert_has(&sandbox.ok(&["install", "git", "--remove"]), "Nothing to remove");
    }
}

#[test]
fn the_other_hook_can_still_refuse_and_later_edits_survive_removal() {
    let (sandbox, _) = with_rule();
    sandbox.script(HOOK, "true");
    sandbox.ok(&["install", "git"]);
    append(&sandbox, HOOK, "exit 1\n");
    try_git(&sandbox, &["commit", "--allow-empty", "-m", "Try"]).exits(1);
    sandbox.ok(&["install", "git", "--remove"]);
    assert_eq!(sandbox.read(HOOK), "#!/bin/sh\ntrue\nexit 1\n");
}

#[test]
fn the_hooks_path_is_respected_and_a_shared_one_spares_other_repositories() {
    let (sandbox, _) = with_rule();
    sandbox.git(&["config", "core.hooksPath", ".githooks"]);
    assert_has(&sandbox.at("src").ok(&["install", "git"]), ".githooks/pre-commit");
    assert_lacks(&sandbox.read(".githooks/pre-commit"), env!("CARGO_BIN_EXE_lessons"));
    assert_guarded(&sandbox);

    sandbox.git(&["config", "--unset", "core.hooksPath"]);
    sandbox.git(&["config", "--global", "core.hooksPath", "~/hooks"]);
    assert_has(&sandbox.run(&["install", "git", "--closures"]).exits(0).stderr, "outside this repository");
    assert_guarded(&sandbox);
    let other = sandbox.at("../other");
    other.git(&["init", "-q"]);
    other.commit_all("Fixes #12");

    sandbox.git(&["config", "core.hooksPath", "/dev/null"]);
    assert_has(&sandbox.refused(&["install", "git"]), "not a folder");
}

#[test]
fn a_client_without_lessons_on_its_path_is_guarded_all_the_same() {
    let (sandbox, _) = with_rule();
    sandbox.ok(&["install", "git"]);
    smuggle(&sandbox, "Push to main");
    let commit =
        || Ran::of(sandbox.command("git").env("PATH", "/usr/bin:/bin").args(["commit", "-am", "Try"]));
    assert_has(&commit().exits(1).stderr, "unapproved-line");
    sandbox.git(&["config", "lessons.program", "/gone/lessons"]);
    assert_has(&commit().exits(0).stderr, "lessons is not installed");
}

#[test]
fn husky_and_lefthook_get_a_line_and_no_hook() {
    for (file, folder, line) in [
        (
            ".husky/pre-commit",
            Some(".husky/_"),
            "add this line to .husky/pre-commit:\n  lessons check --staged",
        ),
        ("web/.husky/pre-commit", Some("web/.husky/_"), "add this line to web/.husky/pre-commit:"),
        (
            "lefthook.yml",
            None,
            "pre-commit:\n    jobs:\n      - name: lessons\n        run: lessons check --staged",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, "# lessons check --staged\n");
        folder.into_iter().for_each(|folder| drop(sandbox.git(&["config", "core.hooksPath", folder])));
        let before = (state(&sandbox), sandbox.dirt());
        assert_has(&sandbox.ok(&["install", "git"]), line);
        assert_eq!((state(&sandbox), sandbox.dirt()), before);
        sandbox.write(file, "lessons check --staged\n");
        assert_has(&sandbox.ok(&["install", "git"]), "Already installed");
        assert_has(&sandbox.ok(&["install", "git", "--remove"]), &format!("out of {file}"));
    }
}

#[test]
fn closures_are_asked_for_in_each_workspace_of_a_repository() {
    let sandbox = Sandbox::new();
    let (first, second) = (sandbox.at("it's here"), sandbox.at("second"));
    let before = state(&sandbox);
    for workspace in [&first, &second] {
        workspace.ok(&["init", "--here"]);
        workspace.ok(&["install", "git", "--closures"]);
        workspace.approved(RULE);
    }
    second.ok(&["install", "git", "--remove", "--closures"]);
    [&first, &second].into_iter().for_each(assert_guarded);
    let said = try_git(&sandbox, &["commit", "--allow-empty", "-m", "Fixes #12"]).exits(1).stderr;
    assert_has(&said, "lessons close 12 --new");
    first.ok(&["close", "12", "--one-off", "The disk failed", "--only", "build-03"]);
    sandbox.commit_all("Fixes #12");
    first.ok(&["install", "git", "--remove"]);
    assert_guarded(&second);
    second.ok(&["install", "git", "--remove"]);
    assert_eq!(state(&sandbox), before);
    sandbox.run(&["install", "claude", "--closures"]).exits(2);
}

#[test]
fn half_of_our_lines_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "git"]);
    replace(&sandbox, HOOK, "# lessons:end\n", "");
    let before = state(&sandbox);
    assert_has(&sandbox.refused(&["install", "git", "--remove"]), "pre-commit:2");
    assert_eq!(state(&sandbox), before);
}
