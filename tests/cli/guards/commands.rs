//! `tests/data/command-lines.jsonl`: lines that a model wrote and labelled without sight of the matcher.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::sandbox::Sandbox;

#[derive(Deserialize)]
struct Case {
    pattern: String,
    line: String,
    forbidden: bool,
}

#[test]
fn no_harmless_line_is_denied_and_nearly_every_forbidden_one_is() {
    let mut sandboxes = BTreeMap::new();
    let (mut forbidden, mut missed, mut wronged) = (0, Vec::new(), Vec::new());
    for line in include_str!("../../data/command-lines.jsonl").lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let sandbox = sandboxes.entry(case.pattern.clone()).or_insert_with(|| {
            let sandbox = Sandbox::new();
            sandbox.added("A rule", &["--deny-command", &case.pattern]);
            sandbox
        });
        let is_denied = sandbox.run(&["--json", "enforce", "--command", &case.line]).json()["denied"] == true;
        forbidden += usize::from(case.forbidden);
        match (case.forbidden, is_denied) {
            (true, false) => missed.push(line),
            (false, true) => wronged.push(line),
            _ => {}
        }
    }
    println!("missed {} of {forbidden}: {missed:#?}", missed.len());
    assert_eq!(wronged, [""; 0]);
    assert!(forbidden >= 100 && missed.len() * 20 <= forbidden);
}
