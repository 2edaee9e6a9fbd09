//! What the README and the manual show is what happens.

use std::fs;

use pulldown_cmark::{Event, Parser, Tag};

use crate::sandbox::{Ran, Sandbox, assert_has, copy_tree, project};

/// The first fenced block after `heading`.
fn block(page: &str, heading: &str) -> String {
    let page = fs::read_to_string(project(page)).unwrap();
    let fenced = page.split_once(heading).expect(heading).1.split("```").nth(1).unwrap();
    fenced.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn the_tour_ends_in_a_commit_also_in_an_agents_shell_and_at_any_date() {
    for agent in ["", "1"] {
        let sandbox = Sandbox::without_git();
        copy_tree(&project("example-repo"), &sandbox.path("example-repo"));
        sandbox.write("../home/.gitconfig", "");
        let mut shell = sandbox.command("sh");
        shell.args(["-ec", &(block("README.md", "## My agent keeps daily notes") + "lessons check")]);
        shell.env("CODEX_SANDBOX", agent).env("TMPDIR", &sandbox.base).env_remove("LESSONS_NOW");
        let said = Ran::of(&mut shell).exits(0).stdout;
        assert_has(&said, "Decided-by: Operator");
        assert_has(&said, "\nL-aymxsvak [ADVISE] Try a migration on a copy of the database first\n");
    }
}

#[test]
fn the_path_for_a_coding_agent_ends_in_a_guard() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", "- Run the tests before each commit.\n- Run the tests before each commit.\n");
    sandbox.commit_all("Start");
    let mut shell = sandbox.command("sh");
    shell.args(["-ec", &block("README.md", "## I use a coding agent")]);
    assert_has(&Ran::of(&mut shell).exits(0).stdout, "duplicate");
    assert!(sandbox.path(".claude/settings.json").exists());
    Ran::of(&mut sandbox.lessons(&["enforce", "--command", "npm install left-pad"])).exits(1);
}

#[test]
fn the_first_command_shows_what_only_a_reader_connects() {
    let sandbox = Sandbox::example();
    copy_tree(&project("example-repo"), &sandbox.root);
    let said = Ran::of(&mut sandbox.lessons(&["propose", "--dry-run"])).exits(0).stdout;
    for line in block("README.md", "cargo test\n```").lines() {
        assert_has(&said, line.trim_end_matches('…'));
    }
}

#[test]
fn the_status_in_the_readme_is_the_examples() {
    let sandbox = Sandbox::example();
    copy_tree(&project("example-repo"), &sandbox.root);
    let shown = Ran::of(sandbox.lessons(&[]).env("COLUMNS", "100")).exits(0).stdout;
    assert_eq!(block("README.md", "## What an operator sees"), format!("$ lessons\n{shown}"));
}

#[test]
fn every_link_between_the_pages_leads_somewhere() {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.chain([project("README.md")]).filter(|page| page.extension().unwrap() == "md") {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else {
                continue;
            };
            let (path, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            assert!(target.exists(), "{} links to {dest_url}", page.display());
            if !anchor.is_empty() {
                let slugs =
                    fs::read_to_string(target).unwrap().to_lowercase().replace('`', "").replace(' ', "-");
                assert!(slugs.contains(&format!("#-{anchor}\n")), "{} links to {dest_url}", page.display());
            }
        }
    }
}
