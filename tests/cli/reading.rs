//! What `scan` reads out of whole workspaces.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::sandbox::{Sandbox, assert_has};

#[derive(Deserialize)]
struct Forms {
    case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    files: BTreeMap<String, String>,
    expect: Vec<BTreeMap<String, Value>>,
    warns: Option<String>,
}

/// Runs every case of `note-forms.toml` and `lesson-files.toml`, with its files saved by `save`.
fn check_forms(save: impl Fn(&str) -> Vec<u8>) {
    let tables = [include_str!("../data/note-forms.toml"), include_str!("../data/lesson-files.toml")];
    for case in tables.into_iter().flat_map(|table| toml::from_str::<Forms>(table).unwrap().case) {
        let sandbox = Sandbox::without_git();
        sandbox.set_now("2026-09-01T12:00:00Z");
        case.files
            .iter()
            .for_each(|(path, text)| sandbox.write(path, save(text.trim_start_matches('\u{FEFF}'))));
        let scan = sandbox.json(&["scan"]);
        let (found, context) = (scan["candidates"].as_array().unwrap(), format!("{}: {scan:#}", case.name));

        assert_eq!(found.len(), case.expect.len(), "{context}");
        let lower = |text: &Value| text.as_str().unwrap().to_lowercase();
        for expected in &case.expect {
            let candidate = found
                .iter()
                .find(|it| lower(&it["text"]).contains(&lower(&expected["has"])))
                .expect(&context);
            for (key, value) in expected.iter().filter(|(key, _)| *key != "has") {
                assert_eq!(&candidate[key], value, "{context}");
            }
        }
        if let Some(part) = &case.warns {
            assert_has(&scan["warnings"].to_string(), part);
        }
    }
}

#[test]
fn every_form_of_note_is_read() {
    check_forms(|text| text.into());
}

#[test]
fn also_with_a_byte_order_mark_and_crlf() {
    check_forms(|text| format!("\u{FEFF}{}", text.replace("\r\n", "\n").replace('\n', "\r\n")).into());
}

#[test]
fn also_with_no_break_spaces_in_headings() {
    let pasted =
        |line: &str| if line.starts_with("##") { line.replace(' ', "\u{A0}") } else { line.to_owned() };
    check_forms(|text| text.split_inclusive('\n').map(pasted).collect::<String>().into());
}

#[test]
fn also_in_utf_16_with_decomposed_accents() {
    check_forms(|text| format!("\u{FEFF}{}", text.nfd()).encode_utf16().flat_map(u16::to_le_bytes).collect());
}

#[test]
fn also_with_a_blank_line_after_every_line() {
    check_forms(|text| format!("\n{}", text.replace('\n', "\n\n")).into());
}

#[test]
fn also_in_upper_case() {
    // In lower case, and only so, this is no tag.
    check_forms(|text| {
        text.split("[pattern]:").map(str::to_uppercase).collect::<Vec<_>>().join("[pattern]:").into()
    });
}

#[test]
fn what_is_passed_over_is_listed_with_the_way_to_add_it() {
    let sandbox = Sandbox::without_git();
    sandbox.write("memory/2026-03-09.md", "## Lessons\n- Nothing new today\n");
    sandbox.write("memory/agents/2026-03-09.md", "- [RULE] Pin the compiler\n");

    let ran = sandbox.run(&["scan", "--verbose"]).exits(0);
    for part in ["memory/2026-03-09.md:2", "filler", "memory/agents", "notes.folders"] {
        assert_has(&format!("{}{}", ran.stdout, ran.stderr), part);
    }

    sandbox.write(".lessons/config.yaml", "notes:\n  folders: [memory/agents]\n");
    assert_eq!(sandbox.json(&["scan"])["candidates"][0]["text"], "Pin the compiler");
}

#[test]
fn the_queue_and_playbooks_are_never_notes() {
    let sandbox = Sandbox::new();
    sandbox.write(".lessons/config.yaml", "notes:\n  sources: ['**/*.md']\n");
    sandbox.write("memory/pending-rules.md", "## 2026-03-08\n\n1. **[RULE] Pin the compiler.**\n");
    sandbox.write("memory/playbook/builds.md", "- [RULE] Clear the cache first\n");

    assert_eq!(sandbox.json(&["scan"])["candidates"], json!([]));
}

#[test]
fn an_undated_entry_takes_the_day_of_its_commit_but_not_of_the_first() {
    let sandbox = Sandbox::without_git();
    sandbox.git(&["init", "-q"]);
    let mut file = "# Lessons\n".to_owned();
    for (day, lesson) in [("01", "Always weigh a parcel first"), ("04", "Never print a label twice")] {
        file += &format!("- {lesson}\n");
        sandbox.write("LESSONS.md", &file);
        sandbox.git(&["add", "-A"]);
        sandbox.git(&["commit", "-qm", "Learn", "--date", &format!("2026-03-{day}T12:00:00Z")]);
    }
    let scan = sandbox.json(&["scan"]);
    let day = |word: &str| {
        scan["candidates"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["text"].as_str().unwrap().contains(word))
            .unwrap()["sightings"][0]["day"]
            .clone()
    };
    assert_eq!([day("weigh"), day("label")], [Value::Null, json!("2026-03-04")]);
}

#[test]
fn a_sighting_outlasts_its_overwritten_note_until_a_person_drops_it() {
    let sandbox = Sandbox::new();
    sandbox.note("2026-03-09", "[RULE] Weigh a parcel first");
    sandbox.ok(&["maintain"]);
    sandbox.write("memory/2026-03-09.md", "A quiet day.\n");
    let id = sandbox.json(&["scan"])["candidates"][0]["id"].as_str().unwrap().to_owned();
    assert_has(&sandbox.ok(&["forget", &id]), "dropped");
    assert_eq!(sandbox.json(&["scan"])["candidates"], json!([]));
}

#[test]
fn work_trees_share_their_ignored_notes() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "memory/\n");
    sandbox.commit_all("Ignore the notes");
    sandbox.note("2026-03-09", "[RULE] Weigh a parcel first");
    sandbox.git(&["worktree", "add", "-q", "../second"]);
    sandbox.at("../second").ok(&["note", "Weigh a parcel first", "--tag", "rule"]);
    sandbox.git(&["worktree", "remove", "--force", "../second"]);
    assert_eq!(sandbox.json(&["scan"])["candidates"][0]["days"], 2);
}
