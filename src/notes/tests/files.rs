use proptest::prelude::*;

use super::*;
use crate::text::markdown::tests::{hostile, repeatable};
use crate::text::wording;

const TAGGED: &str = "- [RULE] Pin it\n";

#[test]
fn a_day_is_read_from_the_path_in_any_spelling() {
    for path in [
        "2026-04-02.MD",
        "2026_04_02.md",
        "2026.4.2.markdown",
        "20260402-0915.md",
        "2026年4月2日.md",
        "2-Apr-2026.md",
        "April 2nd, 2026.md",
        "notes-2026-04-02.md",
        "standup-v6.3-2026-04-02.md",
        "2026-04-02-email-template.md",
        "2026/04/02.md",
        "2026-04-02/morning.md",
        "Archive/2026-W14/2026-04-02.md",
        "daily/2026/April/2026-04-02.md",
    ] {
        assert_eq!(dated(&format!("memory/{path}"), TAGGED), ["2026-04-02 Pin it"], "{path}");
    }
    assert_eq!(dated("memory/13-04-2026.md", TAGGED), ["2026-04-13 Pin it"]);
    assert_eq!(dated("memory/04-04-2026.md", TAGGED), ["2026-04-04 Pin it"]);
}

#[test]
fn a_day_is_read_from_the_top_of_a_note_whose_name_gives_none() {
    for top in [
        "---\ndate: \"2026-04-02T23:30:00-08:00\"\n---",
        "---\nDate: April 2, 2026 # a Thursday\ntags: [a]\n...",
        "\n---\n\ndate: 2026/04/02\n\n---",
        "# Thursday, 2 April 2026",
    ] {
        for path in ["memory/thursday.md", "memory/02-04-2026.md"] {
            let text = format!("{top}\n{TAGGED}");
            assert_eq!(dated(path, &text), ["2026-04-02 Pin it"], "{path} {top}");
            assert_eq!(read(path, &text, &SETTINGS).warnings, []);
        }
    }
}

#[test]
fn an_unusable_date_is_named_and_loses_no_lesson() {
    for (path, top, says) in [
        ("memory/03.04.2026.md", "", "`03.04.2026` could be 2026-03-04 or 2026-04-03"),
        ("memory/2026-02-30.md", "", "`2026-02-30` is not a day"),
        ("memory/20261340.md", "", "`20261340` is not a day"),
        ("memory/a.md", "---\ndate: 03/04/2026\n---\n", "`03/04/2026` could be"),
        ("memory/a.md", "---\ndate: last week\n---\n", "`last week` is not a date"),
        ("tasks/lessons.md", "## 03/04/2026\n", "`03/04/2026` could be"),
    ] {
        let reading = read(path, &format!("{top}{TAGGED}"), &SETTINGS);
        assert_eq!((reading.day, reading.sightings[0].day), (None, None));
        assert!(
            matches!(&reading.warnings[..], [only] if only.path == path && only.message.contains(says)),
            "{:?}",
            reading.warnings
        );
    }
}

#[test]
fn other_files_among_the_notes_are_passed_over_with_a_reason() {
    for (path, reason) in [
        ("memory/projects.md", Reason::Undated),
        ("memory/lessons-template.md", Reason::Undated),
        ("memory/reports/2026-04-02.md", Reason::OtherFolder),
        ("memory/dreaming/rem/2026-04-02.md", Reason::Derived),
        ("memory/imports/2026-04-02.md", Reason::Derived),
        ("memory/weekly-summary-2026-04-02.md", Reason::Derived),
    ] {
        let expected = Reading { passed_over: vec![PassedOver::file(path, reason)], ..Reading::default() };
        assert_eq!(read(path, TAGGED, &SETTINGS), expected);
    }
    let report = read("memory/market-scan-2026-04-02.md", "Lesson: prices never stand still", &SETTINGS);
    assert_eq!((report.sightings.len(), report.day, report.passed_over[0].reason), (0, None, Reason::Report));
    for path in [
        "2026-04-02.md",
        "memory-old/2026-04-02.md",
        "memory/2026-04-02.json",
        ".learnings/FEATURE_REQUESTS.md",
    ] {
        assert_eq!(SETTINGS.place(path), Place::Elsewhere, "{path}");
    }
}

#[test]
fn the_configuration_adds_and_excludes_files() {
    let yaml = "dir: ./Journal/\nfolders: [Journal/reports]\nsources: ['docs/*/tips.md', wiki]\nexclude: ['**/*-private.md']";
    let settings: Settings = serde_yaml::from_str(yaml).unwrap();
    assert_eq!(settings.validate(), Ok(()));
    for (path, place) in [
        ("journal/2026-04-02.md", Place::Read(Layout::Daily)),
        ("Journal/reports/2026/2026-04-02.md", Place::Read(Layout::Daily)),
        ("docs/ci/tips.md", Place::Read(Layout::Collection)),
        ("wiki/a/b.md", Place::Read(Layout::Collection)),
        ("Journal/2026-04-02-private.md", Place::PassedOver(Reason::Excluded)),
        ("memory/2026-04-02.md", Place::Elsewhere),
    ] {
        assert_eq!(settings.place(path), place, "{path}");
    }
    assert!(settings.looks_in("docs/ci") && settings.looks_in("wiki/a") && !settings.looks_in("src"));
    let faulty: Settings = serde_yaml::from_str("sources: ['a[']").unwrap();
    assert!(faulty.validate().unwrap_err().starts_with("notes.sources: `a[` is not a glob"));
}

#[test]
fn a_lesson_file_is_read_in_each_of_its_layouts() {
    for entry in [
        "- [2026-04-02] Drain one queue at a time",
        "- **2026-04-02** — Drain one queue at a time",
        "- Drain one queue at a time (added 2 Apr 2026)",
        "- 2026-04-02: [RULE] Drain one queue at a time",
        "## 2026-04-02\n- Drain one queue at a time",
        "## April 2, 2026\n### Queues\n- [PATTERN] Drain one queue at a time",
        "## 2026-04-02 — Drain one queue at a time\nBoth stalled when I did not.",
        "## Active\n### 2026-04-02: The stall\n**Mistake:** drained both queues together\n\n**Rule:** Drain one queue at a time",
        "## The stall\n- **Date**: 2026-04-02\n- **What happened**: both queues stalled\n- **Prevention**: Drain one queue at a time",
        "## Queues (2026-04-02)\n### Problem\nBoth of them stalled.\n### Lesson\nDrain one queue at a time",
        "| Date | Mistake | Rule |\n|---|---|---|\n| 2026-04-02 | both stalled | Drain one queue at a time |",
    ] {
        for path in ["tasks/lessons.md", "memory/Lessons-Learned.md"] {
            let text = format!("# Lessons\n\nRead this file at the start of a session.\n\n{entry}\n");
            assert_eq!(dated(path, &text), ["2026-04-02 Drain one queue at a time"], "{entry}");
            assert_eq!(read(path, &text, &SETTINGS).day, None);
        }
    }
}

#[test]
fn a_learnings_entry_is_its_summary_or_else_its_heading() {
    let text = "# Errors\n\nFailures are logged here.\n\n\
        ## [ERR-20260402-001] gateway_needs_a_restart\n**Priority**: high\n### Error\nIt did not come up at all.\n\n\
        ## [ERR-20260402-002] deploy\n**Logged**: 2026-04-03T01:00:00Z\n**Summary**: Staging has its own profile\n\n\
        ## [LRN-20260404-001] correction\n\n\
        ## [LRN-20260404-002] error\n### Summary\nThe checker found a conflict\n### Metadata\n- Source: auto_record\n\n\
        ## [SEC-20260405-001] weekly_security_audit_warnings\n\n\
        ## [LRN-YYYYMMDD-XXX] category\n### Summary\nOne-line description of what was learned\n\n\
        ## 2026-04-06 - The stall\n### Lessons\n- Drain one queue at a time\n";
    let expected = [
        "2026-04-02 gateway needs a restart",
        "2026-04-03 Staging has its own profile",
        "2026-04-06 Drain one queue at a time",
    ];
    assert_eq!(dated(".learnings/ERRORS.md", text), expected);
    assert_eq!(read(".learnings/ERRORS.md", text, &SETTINGS).sightings[0].severity, None);
}

#[test]
fn a_solution_is_one_lesson() {
    for (title, body) in [
        (
            "The pool ran dry",
            "## Prevention Strategies\nDo these:\n- A test now covers it\n- [ ] Close each cursor\n- Use a pool",
        ),
        ("Close each cursor", "## Context\nThe pool ran dry.\n## Guidance\nUse a guard."),
        ("The pool ran dry", "## Solution\nClose each cursor"),
    ] {
        let text = format!("---\ntitle: {title}\ndate: 2026-04-02\n---\n{body}");
        assert_eq!(dated("docs/solutions/db/pool.md", &text), ["2026-04-02 Close each cursor"], "{body}");
    }
}

#[test]
fn past_a_limit_the_file_and_the_limit_are_named() {
    let aliases: String =
        (1..10).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    let indented: String = (0..200).map(|depth| format!("{}- x\n", "  ".repeat(depth))).collect();
    for (text, limit, lessons) in [
        (format!("---\nnote: {}\n---\n", "x".repeat(70_000)), "64 KiB", 1),
        (format!("---\na0: &a0 x\n{aliases}---\n"), "32 aliases", 1),
        (format!("---\na: {}\n---\n", "[".repeat(60_000)), "nested levels", 1),
        (format!("- [RULE] {}\n", "é".repeat(2_001)), "2000 characters", 1),
        (format!("## Lessons\n- {}\n", "word ".repeat(50_000)), "2000 characters", 1),
        (format!("{} x\n\n", ">".repeat(100_000)), "limit of 100", 0),
        (format!("{}x\n\n", "- ".repeat(100_000)), "limit of 100", 0),
        (indented, "limit of 100", 0),
    ] {
        let reading = note(&(text + TAGGED));
        assert!(
            matches!(&reading.warnings[..], [only] if only.path == NOTE && only.message.contains(limit)),
            "{limit}: {:?}",
            reading.warnings
        );
        assert_eq!(reading.sightings.len(), lessons, "{limit}");
    }
    assert_eq!(note(&format!("- [RULE] {} (severity: HIGH)", "é".repeat(2_000))).sightings.len(), 1);
}

/// Lines that open as lessons, entries and tables do, and go on with anything.
fn jumble() -> impl Strategy<Value = String> {
    const STARTS: &[&str] =
        &["", "- ", "  - ", "## Lessons", "### ", "Lesson: ", "| ", "|-|-|", "2026-04-02", "---", "**"];
    prop::collection::vec((prop::sample::select(STARTS), hostile()), 0..12)
        .prop_map(|lines| lines.iter().map(|(start, rest)| format!("{start}{rest}\n")).collect())
}

proptest! {
    #![proptest_config(repeatable())]

    #[test]
    fn any_text_gives_clean_lessons_or_none(text in jumble()) {
        lint( &text, &SETTINGS);
        for path in [NOTE, "tasks/lessons.md", ".learnings/LEARNINGS.md", "docs/solutions/a.md"] {
            for sighting in read(path, &text, &SETTINGS).sightings {
                prop_assert_eq!(&wording::clean(&sighting.text), &sighting.text);
            }
        }
    }
}

#[test]
fn skipping_the_rest_of_a_long_note_moves_and_loses_no_lesson() {
    let chatter = format!("## Work\n{}", "- Went through the inbox\n".repeat(30));
    let text = format!(
        "{chatter}## УРОКИ\n### Builds\n- Always pin the compiler\n{chatter}```\n## Log\n- [RULE] Hidden\n```\n\
         {chatter}## Gotchas\n```\n# a comment\n```\n### Caches\n- Never trust a warm cache\n{chatter}"
    );
    assert_eq!(note(&text).sightings.iter().map(|sighting| sighting.line).collect::<Vec<_>>(), [34, 106]);
    assert_eq!(note(&chatter).day, Some(jiff::civil::date(2026, 4, 2)));
}

#[test]
fn the_first_item_of_a_prevention_is_the_lesson_whatever_its_verb() {
    let file = "---\ndate: 2026-06-01\n---\n## Prevention\n- Flush the results in one go\n- Add an alert for pending jobs";
    assert_eq!(dated("docs/solutions/a.md", file), ["2026-06-01 Flush the results in one go"]);
}
