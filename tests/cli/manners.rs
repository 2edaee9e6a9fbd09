//! How the command behaves in a shell.

use unicode_width::UnicodeWidthStr;

use crate::sandbox::{Ran, Sandbox, assert_has, assert_lacks};

#[test]
fn a_pipe_gets_no_colour_unless_it_is_forced_and_no_color_wins() {
    let sandbox = Sandbox::example();
    let list = |vars: &[(&str, &str)]| Ran::of(sandbox.lessons(&["list"]).envs(vars.iter().copied())).stdout;
    assert_lacks(&list(&[]), "\x1b");
    assert_has(&list(&[("CLICOLOR_FORCE", "1")]), "\x1b[");
    assert_lacks(&list(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), "\x1b");
}

#[test]
fn columns_fit_the_width_with_wide_characters() {
    let sandbox = Sandbox::new();
    sandbox.proposed(&"导出文件之后必须先打开检查".repeat(5));
    for command in ["list", "status", "log"] {
        let shown = Ran::of(sandbox.lessons(&[command]).env("COLUMNS", "60")).exits(0).stdout;
        assert_has(&shown, "导出");
        assert!(shown.lines().all(|line| line.width() <= 60), "{shown}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::example();
    for args in [&["scan"][..], &["--json", "list"], &["completions", "zsh"], &["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_lacks(&Ran::of(sandbox.lessons(args).stdout(writer)).exits(0).stderr, "error");
    }
}

#[test]
fn completions_and_the_manual_know_the_commands() {
    let sandbox = Sandbox::without_git();
    for reader in ["bash", "zsh", "fish", "powershell", "elvish", "man"] {
        assert_has(&sandbox.ok(&["completions", reader]), "approve");
    }
}
