//! Lines that look like findings, beside those that are.

use crate::sandbox::Sandbox;

/// The code and line of each finding, where each of `rules` stands under a heading of its own.
fn found(rules: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::without_git();
    sandbox.git(&["init", "-q"]);
    for path in ["tasks/done.md", "src/tools/all.rs", "src/depots/all.rs", ".beads/config.yaml"] {
        sandbox.write(path, "\n");
    }
    sandbox.write("package.json", r#"{"scripts": {"lint": "true"}}"#);
    sandbox.write("AGENTS.md", rules.iter().map(|rule| format!("## Part\n- {rule}\n")).collect::<String>());
    sandbox.commit_all("Start");
    let show = |it: &serde_json::Value| {
        format!("{} {}", it["code"].as_str().unwrap(), it["line"].as_u64().unwrap() / 2)
    };
    sandbox.json(&["tidy"])["findings"].as_array().unwrap().iter().map(show).collect()
}

#[test]
fn a_rule_for_fewer_cases_makes_no_other_needless() {
    for pair in [
        ["Put imports at the top of the file", "Put imports at the top of the generated test file"],
        [
            "Hours worked must be on every invoice, not hidden",
            "Period dates must be on every invoice, not hidden",
        ],
    ] {
        assert_eq!(found(&pair), [""; 0], "{pair:?}");
    }
    assert_eq!(
        found(&["Never log card numbers. They are private", "Do not log card numbers"]),
        ["duplicate 2"]
    );
    // The rule for all files stays.
    assert_eq!(
        found(&["Put imports at the top of the test file", "Put imports at the top of the file"]),
        ["duplicate 1"]
    );
}

#[test]
fn a_bare_command_may_stand_under_each_heading_that_needs_it() {
    assert_eq!(found(&["`npm run lint --workspace depot`"; 2]), [""; 0]);
    assert_eq!(found(&["Run `npm run lint --workspace depot`"; 2]), ["duplicate 2"]);
}

#[test]
fn a_description_may_stand_under_each_heading_that_it_is_true_of() {
    assert_eq!(found(&["`created_at`, `updated_at` - Timestamps of the row"; 2]), [""; 0]);
}

#[test]
fn a_rule_that_names_its_own_heading_conflicts_with_no_other() {
    let rules = [
        "Depots\n### Hamburg\n- Use the Hamburg depot for all heavy parcels",
        "Vans\n### Bremen\n- Use the Bremen depot for all heavy parcels",
    ];
    assert_eq!(found(&rules), [""; 0]);
    assert_eq!(
        found(&["Use the Hamburg depot for all heavy parcels", "Use the Bremen depot for all heavy parcels"]),
        ["conflict 2"]
    );
}

#[test]
fn only_orders_on_one_matter_conflict() {
    for pair in [
        ["Add type annotations everywhere", "Don't skip type annotations"],
        ["Use the `useOrders()` hook, refresh every 60s", "Use the `useStock()` hook, refresh every 30s"],
        [
            "Write tests before refactoring; run `make test` before and after",
            "Run `make test` before and after any refactoring",
        ],
        ["Run `make check-all` to verify", "Run `make check-i18n` to verify"],
        ["DELETE /api/depots/1 by the Owner role", "DELETE /api/depots/1 by the Manager role"],
        ["Register it in `src/tools/all.rs`", "Register it in `src/depots/all.rs`"],
        [
            "Never use Docker for local work, as it runs production builds",
            "Docker runs production builds, no hot reload",
        ],
    ] {
        assert_eq!(found(&pair), [""; 0], "{pair:?}");
    }
    for pair in [
        ["Install packages with pnpm", "Install packages with npm"],
        ["Install with pnpm, never with npm", "Always install with npm"],
        ["Indent with 2 spaces", "Use 4 spaces for indentation"],
        ["Never commit to main", "Commit to main"],
    ] {
        assert_eq!(found(&pair), ["conflict 2"], "{pair:?}");
    }
}

#[test]
fn a_file_that_is_written_during_work_is_not_dead_and_a_command_to_run_is() {
    let rules = [
        "Write the plan to `tasks/todo.md`",
        "Tick each step off in `tasks/todo.md`",
        "`.beads/issues.jsonl` holds the tickets",
        "Run `./scripts/size.sh` after adding a dependency",
        "Use `bun run typecheck` to find what no longer fits",
        "Follow `docs/release.md` for each release",
        "Run `npx vitest run src/depots/all.test.ts` first",
    ];
    assert_eq!(found(&rules), [4, 5, 6, 7].map(|line| format!("dead-reference {line}")));
}

#[test]
fn a_sample_or_a_file_still_to_be_made_is_not_dead() {
    let rules = [
        "Migrations look so: `src/20260206000001_depots.sql`",
        "Location: `src/YYYYMMDD-topic.sql`",
        "Keep the port after the `src/old.rs` deletion",
        "Add `src/robots.txt` to stop the warnings",
        "Add each route to `src/routes.rs`",
        "Game logic goes in `src/logic/`",
        "Name tests `src/{module}.rs`: `src/weights.rs`",
        "Depots\n\nExample: a van is late. Read `tasks/late.md`, and tell the depot.",
    ];
    assert_eq!(found(&rules), ["dead-reference 5"]);
}

#[test]
fn a_folder_that_files_pass_through_is_not_dead_while_it_is_empty() {
    let sandbox = Sandbox::without_git();
    sandbox.git(&["init", "-q"]);
    sandbox.write("AGENTS.md", "- Read `plans/` first\n- Read `guides/` next\n");
    sandbox.write("guides/all.md", "\n");
    for plan in 1..=5 {
        sandbox.write(&format!("plans/{plan}.md"), format!("Plan {plan}\n"));
        sandbox.commit_all("Plan");
        sandbox.git(&["rm", "-rq", "plans"]);
        sandbox.commit_all("Done");
    }
    sandbox.git(&["rm", "-rq", "guides"]);
    sandbox.commit_all("Drop the guides");
    let findings = &sandbox.json(&["tidy"])["findings"];
    assert_eq!((findings.as_array().unwrap().len(), &findings[0]["line"]), (1, &2.into()), "{findings}");
}

#[test]
fn a_file_that_copies_another_is_one_finding() {
    let rules: String = (1..=25).map(|bay| format!("- Never park van {bay} in bay {bay}\n")).collect();
    let sandbox = Sandbox::committed(&[("AGENTS.md", &rules), (".github/copilot-instructions.md", &rules)]);
    let findings = &sandbox.json(&["tidy"])["findings"];
    assert_eq!(findings.as_array().unwrap().len(), 1, "{findings}");
    crate::sandbox::assert_has(findings[0]["message"].as_str().unwrap(), "first of 25 lines");
}

#[test]
fn the_id_of_a_finding_can_be_shown_even_for_a_sentence_that_only_describes() {
    let sandbox =
        Sandbox::committed(&[("src/a.rs", "\n"), ("AGENTS.md", "The routes live in `src/routes.rs`.\n")]);
    let id = sandbox.json(&["tidy"])["findings"][0]["id"].as_str().unwrap().to_owned();
    crate::sandbox::assert_has(&sandbox.ok(&["show", &id]), "AGENTS.md:1");
}

#[test]
fn a_code_repository_is_not_measured_against_caps_that_do_not_apply() {
    let sandbox = Sandbox::committed(&[
        ("package.json", "{}"),
        ("AGENTS.md", &"The depot opens early.\n".repeat(1_000)),
        (".agents/skills/vans/AGENTS.md", &"A van is slow.\n".repeat(3_000)),
    ]);
    sandbox.ok(&["init"]);
    let said = sandbox.ok(&["status"]) + &sandbox.ok(&["tidy"]);
    ["cut off", "OpenClaw reads"].iter().for_each(|part| crate::sandbox::assert_lacks(&said, part));
}
