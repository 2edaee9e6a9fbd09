//! Forges that fail, are missing, or are not what they seem.

use super::stand_in::{Pull, TOKEN};
use super::team::{Hosting, OTHERS, Team, branch};
use crate::sandbox::{RULE, Ran, Sandbox, assert_has, assert_lacks};

on_stand_ins!(
    the_next_run_completes_a_failure_half_way,
    a_closure_is_found_among_hundreds_of_pull_requests,
    a_rate_limit_is_named,
);

fn a_rate_limit_is_named(team: &Team) {
    team.stand_in().is_rate_limited = true;
    let said = Ran::of(&mut team.command(&team.work, &[])).exits(1).stderr;
    ["the rate limit of", "run `lessons pr` again"].iter().for_each(|it| assert_has(&said, it));
}

#[test]
fn a_closure_is_found_behind_an_empty_page() {
    let team = Team::on(Hosting::StandIn);
    let ours = branch(&team.recur(&team.work, RULE));
    team.pr(&team.work);
    team.stand_in().always_pages = true;
    team.stand_in().pulls[0].timeline.extend(vec![("code", "eve".to_owned(), "Hm".to_owned()); 4]);
    team.set("ada", &ours, "closed");
    assert_eq!(team.pr(&team.work), [format!("rejected {ours}")]);
}

#[test]
#[ignore = "needs gh: .ci/checks/github"]
fn real_gh_follows_a_repository_that_was_renamed() {
    let team = Team::on(Hosting::GitHub);
    let id = team.work.proposed(RULE);
    team.pr(&team.work);
    team.stand_in().is_renamed = true;
    team.work.ok(&["approve", &id]);
    team.share();
    assert_eq!(team.pr(&team.work), [format!("withdrawn {}", branch(&id))]);
    assert_has(&team.stand_in().pulls[0].body, "which is no rejection");
    assert_eq!(team.open(), [""; 0]);
}

fn the_next_run_completes_a_failure_half_way(team: &Team) {
    let work = &team.work;
    OTHERS[..2].iter().for_each(|rule| work.recur("RULE", rule));
    team.stand_in().next_opening_fails = Some(false);
    let said = Ran::of(&mut team.command(work, &[])).exits(1).stderr;
    ["the server broke", "completes this when it is run again"].iter().for_each(|it| assert_has(&said, it));
    assert_eq!(team.pulls().len(), 1);
    let branches = team.desk.git(&["ls-remote", "--heads"]);
    assert_eq!(team.pr(work).len(), 1);
    assert_eq!((team.pulls().len(), team.desk.git(&["ls-remote", "--heads"])), (2, branches));

    // This one is opened, and only the answer is lost.
    let id = team.recur(work, RULE);
    team.stand_in().next_opening_fails = Some(true);
    assert_eq!(team.pr(work), [format!("opened {}", branch(&id))]);
    team.assert_settled(work);
    assert_eq!(team.pulls().len(), 3);
}

fn a_closure_is_found_among_hundreds_of_pull_requests(team: &Team) {
    let work = &team.work;
    let id = team.recur(work, RULE);
    team.pr(work);
    team.set("ada", &branch(&id), "closed");
    let other = |number| Pull { branch: format!("feature-{number}"), ..Pull::default() };
    team.stand_in().pulls.extend((0..230).map(other));
    assert_eq!(team.pr(work), [format!("rejected {}", branch(&id))]);
    assert_eq!(team.stand_in().pulls.len(), 231);
}

#[test]
fn a_refused_push_opens_nothing_and_quotes_the_remote() {
    let team = Team::on(Hosting::StandIn);
    let id = team.recur(&team.work, RULE);
    team.work.script("../remote.git/hooks/pre-receive", "echo 'over quota' >&2; exit 1");
    assert_has(&Ran::of(&mut team.command(&team.work, &[])).exits(1).stderr, "over quota");
    assert_eq!(team.pulls().len(), 0);
    team.work.script("../remote.git/hooks/pre-receive", "exit 0");
    assert_eq!(team.pr(&team.work), [format!("opened {}", branch(&id))]);
}

#[test]
fn a_missing_gh_is_named_before_anything_is_pushed() {
    let team = Team::on(Hosting::GitHub);
    let work = &team.work;
    team.recur(work, RULE);
    // The folder of Git's own programs holds `git`, and no `gh`.
    let without_gh = || Ran::of(team.command(work, &[]).env("PATH", work.git(&["--exec-path"])));
    let said = without_gh().exits(1).stderr;
    ["`gh` is not on the PATH", "git config lessons.forge none"].iter().for_each(|it| assert_has(&said, it));
    assert_lacks(&team.desk.git(&["ls-remote"]), "lessons/");
    work.git(&["config", "lessons.forge", "none"]);
    assert_has(&without_gh().exits(0).stdout, "Pushed");
}

#[test]
#[ignore = "needs gh: .ci/checks/github"]
fn real_gh_that_is_signed_out_is_named_before_anything_is_pushed() {
    let team = Team::on(Hosting::GitHub);
    team.recur(&team.work, RULE);
    for token in ["", "expired"] {
        let said = Ran::of(team.command(&team.work, &[]).env("GH_TOKEN", token)).exits(1).stderr;
        assert_has(&said, "run `gh auth login --hostname github.localhost`");
    }
    assert_lacks(&team.desk.git(&["ls-remote"]), "lessons/");
}

#[test]
fn a_wrong_token_is_named_and_never_shown() {
    let team = Team::on(Hosting::StandIn);
    let with = |name, token| Ran::of(team.work.lessons(&["pr"]).env(name, token));
    let said = with("GITEA_TOKEN", "hunter2").exits(1).stderr;
    ["401", "write:repository"].iter().for_each(|it| assert_has(&said, it));
    assert_lacks(&said, "hunter2");
    with("FORGEJO_TOKEN", TOKEN).exits(0);
}

#[test]
fn a_host_that_is_no_gitea_never_sees_the_token() {
    let team = Team::on(Hosting::StandIn);
    let id = team.recur(&team.work, RULE);
    team.stand_in().is_something_else = true;
    assert_eq!(team.pr(&team.work), [format!("pushed {}", branch(&id))]);
    let requests = team.stand_in().requests.clone();
    assert_eq!(requests.iter().map(|request| request.header("Authorization")).collect::<Vec<_>>(), [None]);
}

#[test]
fn no_setting_and_no_redirect_takes_the_token_elsewhere() {
    let (team, other) = (Team::on(Hosting::StandIn), Team::on(Hosting::StandIn));
    let (work, elsewhere) = (&team.work, other.stand_in().url.clone());
    team.stand_in().moved_to = Some(elsewhere.clone());
    work.git(&["config", "lessons.forge", "gitea"]);
    assert_has(&Ran::of(&mut team.command(work, &[])).exits(1).stderr, "the repository has moved");

    let by_another_name = format!("{}/ada/notes", elsewhere.replace("127.0.0.1", "localhost"));
    work.git(&["config", "lessons.forgeUrl", &by_another_name]);
    assert_has(&Ran::of(&mut team.command(work, &[])).exits(1).stderr, "only to the remote's own host");
    assert_eq!(other.stand_in().requests.len(), 0);
}

#[test]
fn the_api_may_be_on_another_port_of_the_remotes_host() {
    let team = Team::on(Hosting::StandIn);
    let work = &team.work;
    let (web, ssh) = (work.git(&["config", "remote.origin.url"]), "git@127.0.0.1:ada/notes.git");
    work.git(&["config", &format!("url.{}.insteadOf", work.base.join("remote.git").display()), ssh]);
    work.git(&["remote", "set-url", "origin", ssh]);
    work.git(&["config", "lessons.forgeUrl", &web]);
    let id = team.recur(work, RULE);
    assert_eq!(team.pr(work), [format!("opened {}", branch(&id))]);
}

#[test]
fn a_missing_remote_or_base_is_named_with_the_way_out() {
    let sandbox = Sandbox::with_ready_rule();
    assert_has(&sandbox.refused(&["pr"]), "git remote add origin");
    sandbox.git(&["init", "-q", "--bare", "../remote.git"]);
    sandbox.git(&["remote", "add", "backup", "../remote.git"]);
    assert_has(&sandbox.refused(&["pr", "--remote", "upstream"]), "name one with --remote: backup");
    assert_has(&sandbox.refused(&["pr"]), "git push backup main");
    sandbox.git(&["push", "-q", "backup", "main"]);
    assert_has(&sandbox.ok(&["pr"]), "Pushed");
}
