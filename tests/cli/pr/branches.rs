//! What is pushed, and what is left alone.

use super::team::{Hosting, OTHERS, Team, branch, text};
use crate::sandbox::{RULE, Ran, assert_has, assert_lacks};

on_every_forge!(five_are_open_at_most, a_lessons_words_stay_words);

#[test]
fn any_other_remote_gets_the_branches_and_a_hint() {
    let team = Team::on(Hosting::Plain);
    let work = &team.work;
    assert_has(&work.ok(&["pr"]), "Nothing to do on origin/main: no request is open");
    let id = team.recur(work, RULE);
    let ran = work.run(&["pr"]).exits(0);
    assert_eq!(ran.stdout, format!("Pushed     lessons/{id}  {RULE}\n"));
    assert_has(&ran.stderr, "merge a branch into main to approve it");
    team.assert_settled(work);

    team.land(&branch(&id));
    assert_eq!(team.pr(work), [format!("deleted {}", branch(&id))]);
    work.git(&["pull", "-q"]);
    assert_eq!(work.lesson(&id)["state"], "active");
}

#[test]
fn the_work_tree_the_index_and_head_stay_as_they_are() {
    let team = Team::on(Hosting::StandIn);
    let work = &team.work;
    work.git(&["switch", "-qc", "feature"]);
    work.write("unpushed.txt", "Mine\n");
    work.commit_all("Work");
    let id = team.recur(work, RULE);
    work.write("staged.txt", "Staged\n");
    work.git(&["add", "staged.txt"]);
    work.write("AGENTS.md", "# Agents\n\nHalf a thought\n");
    let state = || {
        let index = std::fs::read(work.path(".git/index")).unwrap();
        let refs = ["reflog", "branch"].map(|verb| work.git(&[verb]));
        (index, refs, work.read("AGENTS.md"), work.git(&["ls-files", "--others"]))
    };
    let before = state();
    assert_eq!(team.pr(work), [format!("opened {}", branch(&id))]);
    assert_eq!(state(), before);
    assert!(!work.path(".git/FETCH_HEAD").exists());
    assert_eq!(team.changed(&branch(&id)), [format!(".lessons/records/{id}.md"), "AGENTS.md".into()]);
    assert_lacks(&team.file(&branch(&id), "AGENTS.md"), "Half a thought");
}

#[test]
fn a_dry_run_shows_the_diff_and_changes_nothing() {
    let team = Team::on(Hosting::StandIn);
    team.protect("");
    let id = team.recur(&team.work, RULE);
    team.work.ok(&["outcome", "lint", "pass"]);
    let shown = Ran::of(&mut team.command(&team.work, &["--dry-run"])).exits(0).stdout;
    for part in
        [format!("Would open  lessons/{id}"), format!("+- {RULE}. <!-- {id} -->"), "lessons/upkeep".into()]
    {
        assert_has(&shown, &part);
    }
    assert_lacks(&team.desk.git(&["ls-remote"]), "lessons/");
    assert!(team.stand_in().requests.iter().all(|request| request.method == "GET"));
}

#[test]
fn commits_are_signed_when_git_is_told_to_and_never_pushed_unsigned() {
    let team = Team::on(Hosting::Plain);
    let work = &team.work;
    team.protect("");
    let id = team.recur(work, RULE);
    work.ok(&["outcome", "lint", "pass"]);
    work.git(&["config", "commit.gpgsign", "yes"]);
    work.git(&["config", "gpg.program", work.base.join("signer").to_str().unwrap()]);
    work.script("../signer", "echo 'no secret key' >&2; exit 2");
    assert_has(&work.refused(&["pr"]), "no secret key");
    assert_lacks(&team.desk.git(&["ls-remote"]), "lessons/");

    let signature = "-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n";
    let status = "\\n[GNUPG:] SIG_CREATED D 1 8 00 0 0\\n";
    work.script("../signer", &format!("cat >/dev/null; printf '{status}' >&2; printf -- '{signature}'"));
    team.pr(work);
    for name in [branch(&id), "lessons/upkeep".to_owned()] {
        assert_has(&work.git(&["cat-file", "commit", &format!("origin/{name}")]), "\ngpgsig -----BEGIN");
    }
}

fn five_are_open_at_most(team: &Team) {
    let work = &team.work;
    let ids = OTHERS.map(|rule| team.recur(work, rule));
    work.note("2026-03-10", &format!("[RULE] {RULE} (severity: high)"));
    let report = team.report(work);
    assert_eq!(report["branches"][0]["title"], RULE);
    assert_eq!(report["waiting"].as_array().unwrap().len(), 2);
    assert_eq!(team.open().len(), 5);
    team.assert_settled(work);

    let first = ids.iter().map(|id| branch(id)).find(|name| team.open().contains(name)).unwrap();
    team.set("ada", &first, "closed");
    assert_eq!(team.report(work)["waiting"].as_array().unwrap().len(), 1);
    assert_eq!((team.open().len(), team.pulls().len()), (5, 6));
}

fn a_lessons_words_stay_words(team: &Team) {
    let work = &team.work;
    work.recur(
        "RULE",
        r"Tell @eve that it fixes #1 and closes GH-2 [skip ci] \<img src=x> `<!-- lessons:end -->`",
    );
    let ours = text(&team.report(work)["branches"][0]["branch"]);
    assert_eq!(ours.len(), "lessons/L-12345678".len());
    let pull = team.pull(&ours);
    let message = work.git(&["log", "-1", "--format=%B", &format!("origin/{ours}")]);
    for written in [text(&pull["title"]), text(&pull["body"]), message] {
        assert_has(&written.replace(['\u{2060}', '\\'], ""), "that it fixes #1 and closes GH-2");
        ["@eve", "#1", "GH-2", "[skip ci]"].iter().for_each(|part| assert_lacks(&written, part));
    }
    let body = text(&pull["body"]);
    assert_lacks(&body, " <img");
    assert_eq!(body.matches("<!-- lessons:end -->").count(), 1);
    team.assert_settled(work);
}

#[test]
fn the_description_shows_what_conflicts_and_keeps_what_people_wrote() {
    let team = Team::on(Hosting::StandIn);
    let work = &team.work;
    let standing = work.approved("Always run the database migrations before the deploy");
    team.share();
    let rule = "Never run the database migrations before the deploy";
    let ours = branch(&team.recur(work, rule));
    team.pr(work);
    let body = text(&team.pull(&ours)["body"]);
    assert_has(body.lines().find(|line| line.contains(&standing)).expect(&body), "- **conflict**");

    team.stand_in().pulls[0].body = format!("Ada: see the outage.\n\n{body}\n\nAnd the runbook.");
    work.note("2026-03-10", &format!("[RULE] {rule}"));
    assert_eq!(team.pr(work), [format!("updated {ours}")]);
    let body = text(&team.pull(&ours)["body"]);
    assert!(body.starts_with("Ada: see the outage.") && body.ends_with("And the runbook."), "{body}");
    assert_has(&body, "- 2026-03-10, ");
}

#[test]
fn an_edit_that_is_pushed_during_a_rebuild_is_kept() {
    // The first comes before the remote says where the branch is, and the second after.
    for moment in ["receive-pack", "pre-push"] {
        let team = Team::on(Hosting::Plain);
        let work = &team.work;
        let [first, second] = [RULE, OTHERS[1]].map(|rule| branch(&team.recur(work, rule)));
        team.pr(work);
        team.land(&first);
        work.git(&["push", "-q", "origin", "--delete", &first]);
        team.commit_edit(&second, "AGENTS.md", "Quote every", "Quote each");
        let (desk, once) = (team.desk.root.display(), work.base.join("once").display().to_string());
        let race = format!(
            "mkdir '{once}' 2>/dev/null && (unset GIT_DIR; git -C '{desk}' push -q origin HEAD:{second} </dev/null >&2)"
        );
        if moment == "pre-push" {
            work.script(".git/hooks/pre-push", &format!("{race}\nexit 0"));
        } else {
            work.script("../receive", &format!("{race}\nexec git receive-pack \"$@\""));
            work.git(&["config", "remote.origin.receivepack", work.base.join("receive").to_str().unwrap()]);
        }
        assert_eq!(team.pr(work), [format!("rebuilt {second}")], "{moment}");
        team.land(&second);
        [RULE, "Quote each shell"].iter().for_each(|rule| assert_has(&team.file("main", "AGENTS.md"), rule));
    }
}

#[test]
fn a_reviewers_edit_that_conflicts_is_never_overwritten() {
    let team = Team::on(Hosting::Plain);
    let work = &team.work;
    let ours = branch(&team.recur(work, RULE));
    team.pr(work);
    team.edit(&ours, "AGENTS.md", "Be brief.", "Be kind.");
    team.edit("main", "AGENTS.md", "Be brief.", "Be exact.");
    let other = branch(&team.recur(work, OTHERS[0]));
    assert_has(&work.refused(&["pr"]), &format!("{ours}: a reviewer's edit of AGENTS.md conflicts"));
    assert_has(&team.file(&ours, "AGENTS.md"), "Be kind.");
    assert_has(&team.file(&other, "AGENTS.md"), OTHERS[0]);
}

#[test]
fn a_shallow_clone_of_one_branch_can_rebuild() {
    let team = Team::on(Hosting::Plain);
    let [first, second] = [RULE, OTHERS[1]].map(|rule| branch(&team.recur(&team.work, rule)));
    team.pr(&team.work);
    team.land(&first);
    let shallow = team.clone_as("shallow", &["--depth=1"]);
    assert!(team.pr(&shallow).contains(&format!("rebuilt {second}")));
    team.assert_settled(&shallow);
    team.land(&second);
}

#[test]
fn two_workspaces_of_one_repository_leave_each_others_branches_alone() {
    let team = Team::on(Hosting::StandIn);
    let homes = ["bots/a b", "bots/c"].map(|folder| team.work.at(folder));
    for home in &homes {
        home.write(".lessons/config.yaml", "review: pull-request\n");
        home.write("AGENTS.md", "# Agents\r\n\r\nBe brief.\r\n");
    }
    team.share();
    let ids = [0, 1].map(|index| team.recur(&homes[index], OTHERS[index]));
    for home in &homes {
        home.ok(&["outcome", "lint", "pass"]);
        assert_eq!(team.pr(home).len(), 2);
    }
    homes.iter().for_each(|home| team.assert_settled(home));
    assert_eq!(team.open().len(), 4);
    let line = format!("- {}. <!-- {} -->\r\n", OTHERS[0], ids[0]);
    assert_has(&team.file(&branch(&ids[0]), "bots/a b/AGENTS.md"), &line);
}

#[test]
fn a_private_rule_file_is_never_published() {
    let team = Team::on(Hosting::Plain);
    let work = &team.work;
    work.write("SOUL.md", "# Private\n");
    work.recur("PATTERN", OTHERS[0]);
    assert_has(&work.refused(&["pr"]), "SOUL.md exists only in this clone");
    assert_lacks(&team.desk.git(&["ls-remote"]), "lessons/");
}
