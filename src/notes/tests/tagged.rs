use super::*;
use crate::lesson::{Severity, Tag};

#[test]
fn a_tag_counts_wherever_a_writer_puts_it() {
    for text in [
        "[RULE] Pin the compiler",
        "> [RULE] Pin the compiler",
        "- [ ] [RULE] Pin the compiler",
        "- [x] **[Rule]** — Pin the compiler",
        "#### [RULE] Pin the compiler\n\nIt broke twice.",
        "### [RULE]\n\nPin the compiler",
        "| When | What |\n|---|---|\n| noon | [RULE] Pin the compiler |",
        "| Tag | Lesson |\n|---|---|\n| [RULE] | Pin the compiler |",
        "- [14:05] [ci] [RULE] Pin the compiler",
        "- 14:05 UTC [RULE] Pin the compiler",
        "The build broke again. [RULE] Pin the compiler",
        "The build broke again\n[RULE] Pin the compiler\nThen I went on",
        "- Lesson: [RULE] Pin the compiler",
        "- \\[RULE\\] Pin the compiler",
        "<details>\n<summary>More</summary>\n- [RULE] Pin the compiler\n</details>",
        "- Deploy\n  - Build\n    1) [RULE] Pin the compiler\n       - it broke twice",
        "- [RULE] Pin the\n  compiler",
    ] {
        assert_lessons(text, &["Pin the compiler"]);
        assert_eq!(note(text).sightings[0].tag, Tag::Rule, "{text}");
    }
}

#[test]
fn a_tag_and_a_colon_are_no_link_definition() {
    assert_lessons(
        "[RULE]: 修改之前先备份\n\n- [RULE] Pin the compiler",
        &["修改之前先备份", "Pin the compiler"],
    );
}

#[test]
fn a_tag_that_is_only_shown_or_mentioned_is_no_lesson() {
    for text in [
        "Use the [RULE] tag for hard constraints",
        "- [RULE], [PATTERN] and [HEURISTIC] are the tags",
        "- [RULE] = a hard constraint",
        "- [RULE] / [PATTERN] lines go here",
        "- Promoted [RULE] Pin the compiler",
        "- `[RULE] Pin the compiler`",
        "Text\n\n    - [RULE] Pin the compiler",
        "~~~\n- [RULE] Pin the compiler\n~~~",
        "<!--\n- [RULE] Pin the compiler\n\n-->",
        "Done <!-- [RULE] Pin the compiler -->",
        "- [pattern]: Dry run before the rename",
        "- [RULE] <what you learned> (severity: HIGH)",
        "- [RULE] [description] (severity: HIGH/MEDIUM/LOW)",
        "- [PATTERN] None today",
        "- [RULE] ...",
        "- ~~[RULE] Pin the compiler~~",
    ] {
        assert_lessons(text, &[]);
    }
}

#[test]
fn a_severity_is_read_beside_or_below_its_lesson() {
    for text in [
        "- [RULE][HIGH] Pin the compiler",
        "- [RULE] (high) Pin the compiler",
        "- [RULE] Pin the compiler (HIGH)",
        "- [RULE] Pin the compiler (**severity:** high)",
        "- [RULE] Pin the compiler\n  Severity: high",
        "- [RULE] Pin the compiler\n  - Why: it broke\n  - **Severity**: High",
        "### [RULE] Pin the compiler\n\n**Severity:** high",
        "| Lesson | Severity |\n|---|---|\n| [RULE] Pin the compiler | high |",
    ] {
        assert_lessons(text, &["Pin the compiler"]);
        assert_eq!(note(text).sightings[0].severity, Some(Severity::High), "{text}");
    }
    let neighbours = note("- [RULE] Pin the compiler\n- Outage\n  - Severity: high");
    assert_eq!(neighbours.sightings[0].severity, None);
}

#[test]
fn lines_are_those_of_the_file() {
    let text = "---\ndate: 2026-04-02\n---\n\n- Work\n\t- [RULE] One\n    thing\n\n<!-- lessons:begin -->\n- x\n<!-- lessons:end -->\n[RULE] Two\n[RULE] Three (same as L-7k3f)\n";
    let found = note(text).sightings;
    assert_eq!(found.iter().map(|sighting| sighting.line).collect::<Vec<_>>(), [6, 12, 13]);
    assert_eq!(found[2].cites.as_deref(), Some("L-7k3f"));
}

#[test]
fn quotations_and_our_own_output_are_passed_over_with_a_reason() {
    for (text, reason) in [
        ("## REM Sleep\n### Reflections\n- [RULE] Pin the compiler", Reason::Requoted),
        (
            "<!-- openclaw:dreaming:rem:start -->\n- [RULE] Pin it\n<!-- openclaw:dreaming:rem:end -->",
            Reason::Requoted,
        ),
        ("From yesterday's note:\n\n> - [RULE] Pin the compiler", Reason::Requoted),
        (
            "# Session: 09:00\n\n## Conversation Summary\n\nassistant: so\n\n## Lessons\n- Always pin it",
            Reason::Chat,
        ),
        ("# Monday\n\n## Transcript\n\n**User:** what?\n\n- [RULE] Pin the compiler", Reason::Chat),
        ("1. **[RULE] Pin the compiler.** <!-- L-4d8hx0ta -->\n   - Status: pending", Reason::OwnOutput),
        (
            "## Lessons\n<!-- lessons:begin -->\n- Always pin the compiler\n<!-- lessons:end -->",
            Reason::OwnOutput,
        ),
        ("## Lessons\n- L-4d8hx0ta [ADVISE] Always pin the compiler", Reason::OwnOutput),
    ] {
        let reading = note(text);
        assert_eq!(reading.sightings, [], "{text}");
        assert_eq!(
            reading.passed_over.iter().map(|passed| passed.reason).collect::<Vec<_>>(),
            [reason],
            "{text}"
        );
    }
}

#[test]
fn a_quotation_hides_nothing_after_its_end() {
    for before in [
        "## Light Sleep\n<!-- openclaw:dreaming:light:start -->\n- Candidate: x\n\n## Later",
        "<learning_from_prior_runs rows=\"0\">\n</learning_from_prior_runs>",
        "## Conversation Summary\nWe spoke about the build.",
    ] {
        assert_lessons(&format!("{before}\n- [RULE] Pin the compiler"), &["Pin the compiler"]);
    }
}

#[test]
fn a_look_back_supplies_no_day() {
    let text = "## Yesterday's lessons\n- [RULE] Pin it\n\n## Today\n- [RULE] Test it";
    assert_eq!(dated(NOTE, text), ["- Pin it", "2026-04-02 Test it"]);
}

#[test]
fn faulty_tags_are_named_and_ordinary_brackets_are_not() {
    let kinds =
        |text: &str| lint(text, &SETTINGS).iter().map(|lint| (lint.line, lint.kind)).collect::<Vec<_>>();
    for line in ["[RULES] Pin it", "**[PATERN]** Pin it", "[Heuristc]: Pin it", "[RUEL:HIGH] Pin it"] {
        assert_eq!(kinds(&format!("# Day\n- {line}")), [(2, LintKind::MistypedTag)], "{line}");
    }
    for line in [
        "[RULE Pin it",
        "RULE] Pin it",
        "[RULE:URGENT] Pin it",
        "【RULE】Pin it",
        "[RULE] Pin it (severity: hihg)",
        "[RULE] Pin it (severity: HIGH",
        "[RULE] Pin it (same as L-)",
    ] {
        assert_eq!(kinds(&format!("# Day\n- {line}")), [(2, LintKind::MalformedTag)], "{line}");
    }
    for line in [
        "[RULE] Pin it (severity: HIGH)",
        "[pattern]: Dry run first",
        "[rules] Updated the linter",
        "[ROLE] reviewer",
        "[rule](docs/rule.md) page",
        "Rule: pin it",
        "Rule [3] was dropped",
        "`[RULES] Pin it`",
    ] {
        assert_eq!(kinds(&format!("- {line}")), [], "{line}");
    }
}

#[test]
fn a_line_that_ends_in_a_colon_goes_on_below() {
    let listed = "- [RULE] Before a deploy: (severity: high)\n  - run the tests\n  - tell support.\n- Lunch";
    assert_lessons(listed, &["Before a deploy: run the tests; tell support"]);
    assert_lessons("[RULE] Before a deploy:\n\n- run the tests", &["Before a deploy: run the tests"]);
    assert_lessons("- [RULE] Do not force push. (Severity: high).", &["Do not force push."]);
    let fenced = note("- [RULE] Never run:\n  ```\n  rake db:reset\n  ```\n");
    assert_eq!((fenced.sightings.len(), fenced.warnings.len()), (0, 1));
}

#[test]
fn damaged_text_is_named_and_garbage_is_no_lesson() {
    for (text, kept) in [
        ("- [RULE] Nie ohne Sicherung l\u{FFFD}schen", 1),
        ("- [RULE] \u{FFFD}\u{FFFD}Ҫ\u{FFFD}", 0),
        ("-\0 \0[\0R\0U\0L\0E\0", 0),
    ] {
        assert_eq!((note(text).sightings.len(), note(text).warnings.len()), (kept, 1), "{text}");
    }
}

#[test]
fn a_link_definition_is_no_lesson() {
    assert_lessons("See the [rule] page.\n\n[rule]: docs/rule.md", &[]);
}

#[test]
fn a_lesson_below_a_dreaming_block_is_read() {
    let block = "## REM Sleep\n<!-- openclaw:dreaming:rem:start -->\n- [RULE] Old news\n<!-- openclaw:dreaming:rem:end -->";
    assert_eq!(dated(NOTE, &format!("{block}\n\n- [RULE] Pin it")), ["2026-04-02 Pin it"]);
}

#[test]
fn errors_beside_lessons_are_mistakes_in_a_note_with_tags() {
    for heading in ["Errors / Lessons", "Failures & lessons", "错误与教训", "Errores y lecciones"] {
        assert_lessons(
            &format!("## {heading}\n- Rebooted with jobs still running\n\n## More\n- [RULE] Drain it"),
            &["Drain it"],
        );
    }
}
