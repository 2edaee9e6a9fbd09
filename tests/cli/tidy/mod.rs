//! Rules that people wrote by hand: `tidy`, `add`, and the commands that take their ids.

mod guides;
mod silence;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, assert_lacks};

const RULES: &str = "# Rules\r\n\r\nThis is a shop.\r\n\r\n- Never run `git push --force`.\r\n- Always run `scripts/build.sh` before a release.\r\n- Read `docs/old.md` before a refund.\r\n- In `api/`, validate every input.\r\n- Always use tabs for indentation.\r\n\r\n## More\r\n\r\n- Never use tabs for indentation.\r\n- Write commit subjects in the imperative.\r\n\r\n## Git\r\n\r\n- Write commit subjects in the imperative.\r\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::without_git();
    sandbox.git(&["init", "-q"]);
    for (path, text) in [
        ("CLAUDE.md", RULES),
        ("scripts/build.sh", "make all\n"),
        ("docs/old.md", "Refunds\n"),
        ("api/a.js", "f()\n"),
    ] {
        sandbox.write(path, text);
    }
    sandbox.commit_all("Start");
    sandbox
}

fn findings(sandbox: &Sandbox, code: &str) -> Vec<Value> {
    sandbox.json(&["tidy"])["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["code"] == code)
        .cloned()
        .collect()
}

fn id_of(sandbox: &Sandbox, text: &str) -> String {
    sandbox.json(&["find", text])["matches"][0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn each_remedy_changes_its_own_line_and_no_other_byte() {
    let sandbox = project();
    sandbox.git(&["mv", "scripts/build.sh", "scripts/release.sh"]);
    sandbox.git(&["rm", "-q", "docs/old.md"]);
    assert_has(&sandbox.ok(&["check", "--staged"]), "`docs/old.md` was deleted by this change");
    sandbox.commit_all("Move things");
    assert_eq!(findings(&sandbox, "conflict").len(), 1);
    for code in ["dead-reference", "dead-reference", "duplicate", "narrow"] {
        sandbox.ok(&["tidy", "--apply", findings(&sandbox, code)[0]["key"].as_str().unwrap()]);
    }
    let wanted = RULES
        .replace("build.sh", "release.sh")
        .replace("- Read `docs/old.md` before a refund.\r\n", "")
        .replace("- In `api/`, validate every input.\r\n", "");
    assert_eq!(
        sandbox.read("CLAUDE.md"),
        wanted.strip_suffix("- Write commit subjects in the imperative.\r\n").unwrap()
    );
    let scoped = sandbox.read(".claude/rules/api.md");
    ["paths:", "api/**", "validate every input"].iter().for_each(|part| assert_has(&scoped, part));
    assert_eq!((sandbox.dirt(), &sandbox.json(&["check"])["errors"]), (String::new(), &json!(0)));
}

#[test]
fn a_finding_that_was_kept_stays_quiet_wherever_its_line_moves() {
    let sandbox = project();
    sandbox.ok(&["tidy", "--keep", findings(&sandbox, "duplicate")[0]["key"].as_str().unwrap()]);
    sandbox.write("CLAUDE.md", format!("Hello.\r\n\r\n{RULES}"));
    assert_eq!((findings(&sandbox, "duplicate").len(), &sandbox.json(&["tidy"])["kept"]), (0, &json!(1)));
}

#[test]
fn a_hand_written_rule_that_keeps_being_broken_leads_the_status() {
    let sandbox = project();
    for day in ["03", "04", "05"] {
        sandbox.note(&format!("2026-03-{day}"), "[RULE] Never run `git push --force`");
    }
    let status = sandbox.json(&["status"]);
    assert_eq!(
        [&status["going_wrong"][0]["stage"], &status["going_wrong"][0]["days"]],
        [&json!("hand-written"), &json!(3)]
    );
    assert_eq!((findings(&sandbox, "broken").len(), &status["requests"]), (1, &json!([])));
}

#[test]
fn a_record_follows_its_line_and_a_guard_outlasts_it() {
    let sandbox = project();
    let id = id_of(&sandbox, "Never run `git push --force`");
    sandbox.ok(&["edit", &id, "--deny-command", "git push --force"]);
    assert_eq!(sandbox.read("CLAUDE.md"), RULES);
    let rewrite = |text: String| {
        sandbox.write("CLAUDE.md", &text);
        sandbox.commit_all("Edit the rules");
        assert_eq!(sandbox.json(&["check"])["errors"], 0);
        sandbox.ok(&["maintain"]);
        sandbox.ok(&["sync"]);
        assert_eq!(sandbox.read("CLAUDE.md"), text);
        sandbox.lesson(&id)
    };
    assert_has(rewrite(RULES.replace("--force`.", "--force` here."))["title"].as_str().unwrap(), "here");
    assert_eq!(rewrite(RULES.replace("- Never run `git push --force`.\r\n", ""))["request"], "retire");
    sandbox.run(&["enforce", "--command", "git push --force"]).exits(1);
}

#[test]
fn retiring_deletes_the_line_and_adding_makes_no_second_copy() {
    let sandbox = project();
    sandbox.ok(&["add", "Always use tabs for indentation"]);
    assert_eq!(sandbox.read("CLAUDE.md"), RULES);
    assert!(!sandbox.path("AGENTS.md").exists());
    sandbox.ok(&["retire", &id_of(&sandbox, "Never use tabs for indentation"), "--reason", "We use tabs"]);
    assert_eq!(sandbox.read("CLAUDE.md"), RULES.replace("- Never use tabs for indentation.\r\n", ""));
}

#[test]
fn an_uncommitted_line_is_not_approved_and_a_generated_file_is_not_edited() {
    let sandbox = project();
    sandbox.write("CLAUDE.md", format!("{RULES}- Always skip the tests.\r\n"));
    assert_has(
        &sandbox.refused(&["edit", &id_of(&sandbox, "Always skip the tests"), "--to", "packet"]),
        "not committed",
    );
    assert_lacks(&sandbox.ok(&["inject"]), "skip the tests");
    sandbox.write("AGENTS.md", "<!-- Generated by Ruler from rules/main.md -->\n");
    sandbox.commit_all("Generate");
    assert_has(&sandbox.refused(&["add", "Be kind"]), "rules/main.md");
}

#[test]
fn a_reader_finds_the_pairs_that_words_cannot() {
    let sandbox = project();
    let [keep, spare] = ["Never run `git push --force`", "Write commit subjects in the imperative"]
        .map(|text| id_of(&sandbox, text));
    assert_eq!(sandbox.json(&["reflect"])["sheet"], Value::Null);
    let sheet = sandbox.json(&["reflect", "--rules"])["sheet"]["id"].as_str().unwrap().to_owned();
    sandbox.write("../answer", json!({ "conflict": [keep, spare] }).to_string());
    sandbox.ok(&["reflect", "--answer", "../answer", "--sheet", &sheet]);
    assert!(findings(&sandbox, "conflict").iter().any(|it| it["other"]["id"] == keep.as_str()));
    assert_eq!(sandbox.json(&["reflect", "--rules"])["sheet"], Value::Null);
}

#[test]
fn a_line_that_its_twin_would_not_replace_is_no_duplicate() {
    for rules in [
        "- Never use git commit or git push.\n\n## Script\n\n- Always use run.sh, which uses git commit + git push.",
        "- Never use git commit or git push.\n\n## Skill\n\n- Ensure that the release skill in the sandbox does not use local git commit or git push.",
        "- Use Form Request classes, never inline validation\n\n## New\n\n- Validate requests inline in the controller; do not create Form Request classes",
        "- Always run `npm run snapshot` to refresh it.\n\n## Release\n\n1. Bump it.\n2. Run `npm run snapshot`.\n3. Tag it.",
        "- Always build the whole workspace before a release.\n- If you touch the parser:\n  - build the workspace, or\n  - ask.",
        "- [Keep commit subjects short and plain](#subjects)\n\n## Subjects\n\n- Keep commit subjects short and plain",
    ] {
        let sandbox = project();
        sandbox.write("CLAUDE.md", format!("# Rules\n\n{rules}\n"));
        assert_eq!(findings(&sandbox, "duplicate"), [json!(null); 0], "{rules}");
    }
}

#[test]
fn a_line_that_tells_of_a_rename_is_not_dead() {
    let sandbox = project();
    sandbox.git(&["mv", "api/a.js", "api/a.ts"]);
    sandbox.write(
        "CLAUDE.md",
        "- Convert `api/a.js` to `a.ts`\n- Read `api/a.js` first\n- `api/b.js` → `b.ts`\n",
    );
    sandbox.commit_all("Convert");
    let lines: Vec<_> = findings(&sandbox, "dead-reference").iter().map(|it| it["line"].clone()).collect();
    assert_eq!(lines, [2]);
}

#[test]
fn a_hand_written_rule_keeps_its_id_when_other_words_are_linked_to_it() {
    let sandbox = project();
    let rule = id_of(&sandbox, "Write commit subjects in the imperative");
    let other = "Say Add, and not Added, in a commit's first line";
    ["2026-03-05", "2026-03-06", "2026-03-07"]
        .iter()
        .for_each(|day| sandbox.note(day, &format!("- [RULE] {other}")));
    sandbox.ok(&["link", &id_of(&sandbox, other), &rule]);
    assert_eq!(findings(&sandbox, "broken")[0]["id"], rule);
    let wrong = &sandbox.json(&["status"])["going_wrong"][0];
    assert_eq!([&wrong["id"], &wrong["command"]], [rule.as_str(), "lessons review"]);
}

#[test]
fn a_line_that_also_names_what_exists_is_not_offered_for_removal() {
    let sandbox = project();
    sandbox.git(&["rm", "-q", "docs/old.md"]);
    sandbox.write(
        "CLAUDE.md",
        "- Read `docs/old.md`, then run `scripts/build.sh`\n- Keep `docs/old.md` short\n",
    );
    sandbox.commit_all("Delete");
    let remedies: Vec<_> =
        findings(&sandbox, "dead-reference").iter().map(|it| it["remedy"].clone()).collect();
    assert_eq!(remedies, [json!(null), json!({ "action": "remove" })]);
}

#[test]
fn the_rules_are_compared_before_unread_notes() {
    let sandbox = project();
    sandbox.note("2026-03-09", "The export was empty again");
    let (plain, with_rules) = (sandbox.json(&["reflect"]), sandbox.json(&["reflect", "--rules"]));
    assert_eq!((&plain["sheet"]["kind"], &with_rules["sheet"]["kind"]), (&json!("read"), &json!("rules")));
    assert_eq!(with_rules["sheets"], plain["sheets"].as_u64().unwrap() + 1);
}

#[test]
fn the_longest_rule_is_listed_with_an_id_that_shortens_the_file() {
    let sandbox = project();
    let longest = sandbox.json(&["tidy"])["rules"][0].clone();
    assert_eq!((&longest["line"], &longest["path"]), (&json!(6), &json!("CLAUDE.md")));
    let id = longest["id"].as_str().unwrap();
    assert_has(&sandbox.ok(&["tidy"]), &format!("(3 of the 8 that can be moved; --all lists them)\n  {id}"));
    assert_eq!(sandbox.ok(&["tidy", "--all"]).matches(" characters  CLAUDE.md:").count(), 8);
    sandbox.ok(&["edit", id, "--to", "packet"]);
    let saved = RULES.len() - sandbox.read("CLAUDE.md").len();
    assert_eq!(longest["characters"], saved);
    assert_has(&sandbox.ok(&["inject", "--task", "Prepare the release"]), "scripts/build.sh");
}

#[test]
fn a_guard_that_stops_what_other_rules_order_says_so() {
    let sandbox = project();
    let ordering =
        "# Rules\n\n- Never run `npm publish`.\n- Run `npm run build` first.\n\n```sh\nnpm test\n```\n";
    sandbox.write("CLAUDE.md", ordering);
    sandbox.commit_all("Build with npm");
    let warnings = |pattern| {
        sandbox.json(&["add", "Use `pnpm`; `npm` is slow", "--deny-command", pattern, "--dry-run"])["warnings"].to_string()
    };
    assert_has(&warnings("npm"), "`npm run build`, which CLAUDE.md:4 names, and commands on 1 more line");
    assert_has(&warnings("npm test"), "`npm test`, which CLAUDE.md:7 names;");
    assert_lacks(&warnings("npm publish"), "also fires");
}

#[test]
fn a_sentence_is_listed_to_be_moved_only_if_it_is_its_whole_paragraph() {
    let sandbox = project();
    sandbox.write(
        "CLAUDE.md",
        "The mocks are gone. Always use fakes in their place.\n\nNever commit on a Friday.\n",
    );
    let tidied = sandbox.json(&["tidy"]);
    let lines: Vec<_> = tidied["rules"].as_array().unwrap().iter().map(|it| &it["line"]).collect();
    assert_eq!((lines, &tidied["files"][0]["rules"]), (vec![&json!(3)], &json!(2)));
}

#[test]
fn adding_a_sentence_of_a_longer_rule_guards_that_rule_and_a_near_copy_warns() {
    let rules =
        "- Rebase on main first. **Never squash-merge.**\n- Always quote shell variables in scripts.\n";
    let sandbox = Sandbox::committed(&[("AGENTS.md", rules)]);
    let added = sandbox.run(&["add", "Never squash-merge", "--deny-command", "git merge --squash"]).exits(0);
    assert_has(&added.stderr, "AGENTS.md:1 already says this");
    assert_eq!(sandbox.read("AGENTS.md"), rules);
    sandbox.run(&["enforce", "--command", "git merge --squash topic"]).exits(1);
    let add = |text| sandbox.run(&["add", text]).exits(0).stderr;
    assert_has(&add("Quote shell variables in every script"), "AGENTS.md:2 seems to say this already");
    assert_lacks(&add("Keep commits small"), "already");
}

#[test]
fn a_rule_keeps_its_own_words_when_a_note_is_linked_to_it() {
    let sandbox = project();
    let (rule, noted) = (id_of(&sandbox, "Never run `git push --force`"), "Leave shared history alone");
    sandbox.note("2026-03-08", &format!("[RULE] {noted}"));
    sandbox.ok(&["link", &id_of(&sandbox, noted), &rule]);
    assert_eq!(sandbox.json(&["show", &rule])["text"], "Never run `git push --force`.");
}

#[test]
fn an_old_rule_is_not_called_improving_on_the_day_that_it_gets_a_guard() {
    let sandbox = project();
    (1..=25).for_each(|day| sandbox.note(&format!("2026-02-{day:02}"), &format!("[RULE] Count shelf {day}")));
    let rule = id_of(&sandbox, "Never run `git push --force`");
    sandbox.ok(&["edit", &rule, "--deny-command", "git push --force"]);
    assert_eq!(sandbox.json(&["status"])["due"], json!([]));
}

#[test]
fn a_new_rule_for_some_paths_is_told_how_to_stay_out_of_the_file() {
    let sandbox = project();
    let add = |text, more: &[&str]| {
        sandbox.run(&[&["add", text, "--path", "api/**"], more].concat()).exits(0).stderr
    };
    assert_has(&add("Answer in JSON", &[]), "a narrower place");
    assert_eq!(findings(&sandbox, "narrow").iter().filter(|it| it["text"] == "Answer in JSON").count(), 1);
    assert_eq!(add("Log each refusal", &["--to", "packet"]), "");
}
