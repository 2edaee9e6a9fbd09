//! `lessons install github`

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, assert_has};

const WORKFLOW: &str = ".github/workflows/lessons.yml";

fn yaml(sandbox: &Sandbox, path: &str) -> Value {
    serde_yaml::from_str(&sandbox.read(path)).unwrap()
}

/// Installs in a subfolder and on a branch whose names need quoting. Gives the workflow's path.
fn with_odd_names(sandbox: &Sandbox) -> String {
    let home = sandbox.at("bots/a: \"b\" #c");
    home.write(".lessons/config.yaml", "branch: c++/next!\n");
    home.json(&["install", "github"])["files"][1].as_str().unwrap().to_owned()
}

#[test]
fn it_sets_the_mode_writes_the_workflow_and_can_be_removed() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["init"]);
    assert_has(&sandbox.ok(&["install", "github", "--dry-run"]), "+review: pull-request");
    assert_eq!(sandbox.dirt(), "");
    sandbox.ok(&["install", "github"]);
    let settings = json!({ "review": "pull-request", "notes": { "per_run": true } });
    assert_eq!(yaml(&sandbox, ".lessons/config.yaml"), settings);

    let workflow = yaml(&sandbox, WORKFLOW);
    assert_eq!(workflow["on"]["push"]["branches"], json!(["main"]));
    assert_eq!(workflow["permissions"], json!({}));
    assert_eq!(workflow["jobs"]["check"]["permissions"], json!({ "contents": "read" }));
    assert_eq!(
        workflow["jobs"]["pr"]["permissions"],
        json!({ "contents": "write", "pull-requests": "write" })
    );
    assert_has(&sandbox.ok(&["install", "github"]), "Already installed for GitHub");
    sandbox.ok(&["install", "github", "--remove"]);
    assert_eq!(sandbox.dirt(), "");
}

#[test]
fn a_workflow_that_someone_edited_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(WORKFLOW, "name: mine\n");
    for args in [&["install", "github"][..], &["install", "github", "--remove"]] {
        assert_has(&sandbox.run(args).exits(0).stderr, "was left alone");
        assert_eq!(sandbox.read(WORKFLOW), "name: mine\n");
    }
}

#[test]
fn a_workspace_in_a_subfolder_gets_its_own_workflow_at_the_top() {
    let sandbox = Sandbox::new();
    let path = with_odd_names(&sandbox);
    assert!(path.starts_with(".github/workflows/lessons-"), "{path}");
    let workflow = yaml(&sandbox, &path);
    assert_eq!(workflow["env"]["WORKSPACE"], "./bots/a: \"b\" #c/");
    assert_eq!(workflow["env"]["BASE"], "c++/next!");
    assert_eq!(workflow["on"]["push"]["branches"], json!([r"c\+\+/next\!"]));

    let home = sandbox.at("${{ github.token }}");
    home.write(".lessons/config.yaml", "");
    assert_has(&home.refused(&["install", "github"]), "GitHub would read an expression");
}

#[test]
#[ignore = "needs actionlint: .ci/checks/github"]
fn real_actionlint_accepts_the_workflow() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "github"]);
    let odd = with_odd_names(&sandbox);
    Ran::of(sandbox.command("actionlint").args([WORKFLOW, &odd])).exits(0);
}
