//! Merging, editing, closing and reopening, with `review: local`.

use serde_json::json;

use super::team::{OTHERS, Team, branch, text};
use crate::sandbox::{RULE, assert_has, assert_lacks};

on_every_forge!(
    a_merged_edit_becomes_the_operators_wording,
    a_persons_closure_rejects_and_reopening_takes_it_back,
    no_closure_by_a_bot_by_us_or_from_a_fork_rejects,
    deleting_a_branch_rejects_nothing,
    a_reason_on_a_line_is_kept_also_when_its_author_is_gone,
    proposals_merge_in_any_order_and_style_where_the_block_has_room,
    a_conflicting_proposal_is_rebuilt_with_its_reviewers_edits,
    an_operators_edit_reaches_the_branch_and_overwrites_no_reviewer,
);

fn a_merged_edit_becomes_the_operators_wording(team: &Team) {
    let work = &team.work;
    work.note("2026-03-05", &format!("[RULE] {RULE}"));
    team.share();
    let id = team.recur(work, RULE);
    let ours = branch(&id);
    assert_eq!(team.pr(work), [format!("opened {ours}")]);
    assert_eq!(team.changed(&ours), [format!(".lessons/records/{id}.md"), "AGENTS.md".into()]);
    let pull = team.pull(&ours);
    assert_eq!(pull["title"], format!("Approve lesson: {RULE}"));
    let parts = [
        "[`memory/2026-03-05.md:3`](http",
        "2026-03-09, `memory/2026-03-09.md:3`: Open",
        "**Why:** ",
        "with 1 rule in its block",
        "**Reject:**",
    ];
    parts.iter().for_each(|part| assert_has(&text(&pull["body"]), part));
    team.assert_settled(work);

    team.edit(&ours, "AGENTS.md", "Open an export", "Open and read every export");
    assert_eq!(team.pr(work), [""; 0]);
    team.merge(&ours, "squash");
    assert_eq!(team.pr(work), [format!("deleted {ours}")]);
    work.git(&["pull", "-q"]);
    team.pr(work);
    let record = work.read(&format!(".lessons/records/{id}.md"));
    for part in [
        "title: Open and read every export before calling it finished\n",
        &format!("original: {RULE}"),
        "review: approved",
        "decided_by: ada",
    ] {
        assert_has(&record, part);
    }
    team.assert_settled(work);
    assert_eq!(team.pulls().len(), 1);
}

fn a_persons_closure_rejects_and_reopening_takes_it_back(team: &Team) {
    let work = &team.work;
    let id = team.recur(work, RULE);
    let ours = branch(&id);
    team.pr(work);
    [("ada", "Let me think"), ("ada", "Too vague"), ("eve", "I love it")]
        .iter()
        .for_each(|(by, words)| team.say(by, &ours, words));
    team.set("ada", &ours, "closed");
    assert_eq!(team.pr(work), [format!("rejected {ours}")]);
    assert_has(&work.read(&format!(".lessons/records/{id}.md")), "decided_by: ada\nreason: Too vague\n");
    assert_has(&work.read("memory/pending-rules.md"), "Rejected: Too vague");
    team.assert_settled(work);
    work.git(&["push", "-q"]);
    team.assert_settled(work);

    team.set("ada", &ours, "open");
    assert_eq!(team.pr(work), [format!("rebuilt {ours}")]);
    assert_eq!(work.lesson(&id)["review"], "pending");
    team.assert_settled(work);
    work.git(&["push", "-q"]);
    team.pr(work);
    team.merge(&ours, "merge");
    work.git(&["pull", "-q"]);
    team.pr(work);
    let lesson = work.lesson(&id);
    assert_eq!(json!([lesson["state"], lesson["request"]]), json!(["active", null]));
    assert_lacks(&work.read("memory/pending-rules.md"), &id);
    assert_eq!(team.pulls().len(), 1);
}

fn no_closure_by_a_bot_by_us_or_from_a_fork_rejects(team: &Team) {
    let work = &team.work;
    let id = team.recur(work, RULE);
    let ours = branch(&id);
    team.propose_from_fork(&ours);
    team.call("ada", "PATCH", "pulls/1", json!({ "state": "closed" }));
    assert_eq!(team.pr(work), [format!("opened {ours}")]);
    team.set("triage-bot", &ours, "closed");
    assert_eq!(team.pr(work), [format!("opened {ours}")]);

    // The lesson is approved in the terminal, and then that is taken back.
    work.ok(&["propose"]);
    work.ok(&["approve", &id]);
    team.assert_settled(work);
    work.git(&["push", "-q"]);
    assert_eq!(team.pr(work), [format!("withdrawn {ours}")]);
    assert_has(&text(&team.pull(&ours)["body"]), "which is no rejection");
    work.git(&["revert", "--no-edit", "HEAD"]);
    work.git(&["push", "-q"]);
    assert_eq!(team.pr(work), [format!("opened {ours}")]);
    assert_eq!(work.lesson(&id)["review"], "pending");
}

fn deleting_a_branch_rejects_nothing(team: &Team) {
    let work = &team.work;
    let id = work.proposed(RULE);
    let ours = branch(&id);
    team.pr(work);
    team.say("ada", &ours, "This needs other words");
    team.desk.git(&["push", "-q", "origin", "--delete", &ours]);
    team.await_closure(&ours);
    let report = team.report(work);
    assert_has(&report["warnings"].to_string(), "deleting its branch closed it");
    assert_eq!((team.open(), &work.lesson(&id)["review"]), (vec![ours.clone()], &json!("pending")));

    team.set("ada", &ours, "closed");
    team.desk.git(&["push", "-q", "origin", "--delete", &ours]);
    assert_eq!(team.pr(work), [format!("rejected {ours}")]);
}

fn a_reason_on_a_line_is_kept_also_when_its_author_is_gone(team: &Team) {
    let work = &team.work;
    let id = team.recur(work, RULE);
    let ours = branch(&id);
    team.pr(work);
    team.as_someone_who_leaves(|by| {
        // Enough of them to fill a page of the timeline.
        let comments = ["Hm", "Well", "No", "Too vague"]
            .map(|body| json!({ "path": "AGENTS.md", "new_position": 8, "body": body }));
        team.call(by, "POST", "pulls/1/reviews", json!({ "event": "COMMENT", "comments": comments }));
        team.set(by, &ours, "closed");
    });
    assert_eq!(team.pr(work), [format!("rejected {ours}")]);
    assert_has(
        &work.read(&format!(".lessons/records/{id}.md")).to_lowercase(),
        "decided_by: ghost\nreason: too vague\n",
    );
}

fn proposals_merge_in_any_order_and_style_where_the_block_has_room(team: &Team) {
    let work = &team.work;
    OTHERS[..2].iter().for_each(|rule| drop(work.approved(rule)));
    team.share();
    let ids: Vec<_> = OTHERS[2..5].iter().map(|rule| team.recur(work, rule)).collect();
    assert_eq!(team.pr(work).len(), 3);
    for (index, style) in [(1, "squash"), (2, "rebase"), (0, "merge")] {
        team.merge(&branch(&ids[index]), style);
        assert_eq!(team.pr(work), [format!("deleted {}", branch(&ids[index]))]);
    }
    OTHERS[..5].iter().for_each(|rule| assert_has(&team.file("main", "AGENTS.md"), rule));
    assert_eq!(team.pulls().len(), 3);
}

fn a_conflicting_proposal_is_rebuilt_with_its_reviewers_edits(team: &Team) {
    let work = &team.work;
    let [first, id] = [RULE, OTHERS[1]].map(|rule| team.recur(work, rule));
    let second = branch(&id);
    team.pr(work);
    team.edit(&second, "AGENTS.md", "Quote every", "Quote **every**\n  single");
    team.edit(&second, "AGENTS.md", "# Agents", "# Our agents");
    team.edit(&second, &format!(".lessons/records/{id}.md"), "level:", "who: [reviewer]\nlevel:");
    team.edit(&second, "docs/why.md", "", "Spaces in paths.\n");
    team.merge(&branch(&first), "squash");

    // A clone that has never seen the notes can do it.
    let other = team.clone_as("other", &[]);
    assert!(team.pr(&other).contains(&format!("rebuilt {second}")));
    team.desk.git(&["fetch", "-q"]);
    assert_has(
        &team.desk.git(&["log", "-1", &format!("origin/{second}")]),
        "Co-authored-by: Grace <grace@example.com>",
    );
    team.assert_settled(work);
    team.merge(&second, "squash");
    let rules =
        format!("- {RULE}. <!-- {first} -->\n- Quote **every**\n  single shell variable. <!-- {id} -->\n");
    let file = format!(
        "# Our agents\n\nBe brief.\n\n## Self-Learning\n\n<!-- lessons:begin -->\n{rules}<!-- lessons:end -->\n"
    );
    assert_eq!(team.file("main", "AGENTS.md"), file);
    assert_has(&team.record("main", &id), "who: [reviewer]");
    assert_eq!(team.file("main", "docs/why.md"), "Spaces in paths.\n");
}

fn an_operators_edit_reaches_the_branch_and_overwrites_no_reviewer(team: &Team) {
    let work = &team.work;
    let id = work.proposed(RULE);
    let ours = branch(&id);
    team.share();
    team.pr(work);
    work.ok(&["edit", &id, "--text", "Count the rows", "--to", "SOUL.md"]);
    assert_eq!(team.pr(work), [format!("rebuilt {ours}")]);
    assert_eq!(team.changed(&ours), [format!(".lessons/records/{id}.md"), "SOUL.md".into()]);
    assert_has(&team.file(&ours, "SOUL.md"), "- Count the rows.");
    team.share();
    team.pr(work);
    team.assert_settled(work);

    team.edit(&ours, "SOUL.md", "the rows", "all rows");
    work.ok(&["edit", &id, "--to", "packet"]);
    let refusal = crate::sandbox::Ran::of(&mut team.command(work, &[])).exits(1);
    assert_has(&(refusal.stdout + &refusal.stderr), "both a reviewer and `lessons edit` changed it");
    assert_has(&team.file(&ours, "SOUL.md"), "- Count all rows.");
}
