//! A remote, clones of it, and people who act on its pull requests.

use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::{Value, json};

use super::stand_in::{self, Forge};
use crate::sandbox::{Ran, Sandbox};

pub const UPKEEP: &str = "lessons/upkeep";

/// Lessons that resemble neither each other nor `RULE`.
pub const OTHERS: [&str; 6] = [
    "Pin the compiler version in continuous integration",
    "Quote every shell variable",
    "Ask before deleting a customer's data",
    "Rotate the staging certificate monthly",
    "Measure latency with production traffic",
    "Translate error messages last",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Hosting {
    /// A bare repository and no forge.
    Plain,
    StandIn,
    Gitea,
    /// The real `gh`, against the stand-in.
    GitHub,
}

pub struct Team {
    /// The first clone.
    pub work: Sandbox,
    /// A clone in which `lessons` never runs: reviewers edit there, and tests look at the remote.
    pub desk: Sandbox,
    hosting: Hosting,
    /// The address that Git uses, and that of the repository in the Gitea API.
    remote: String,
    api: String,
    /// People's token, and the one that `lessons` is given. Both are ada's.
    tokens: [String; 2],
    stand_in: Option<Arc<Mutex<Forge>>>,
}

impl Team {
    pub fn on(hosting: Hosting) -> Self {
        let first = Sandbox::new();
        let stand_in =
            matches!(hosting, Hosting::StandIn | Hosting::GitHub).then(|| stand_in::start(&first.base));
        let site = stand_in.as_ref().map(|forge| forge.lock().unwrap().url.clone()).unwrap_or_default();
        let mut team = Self {
            work: first.at("../one"),
            desk: first.at("../desk"),
            hosting,
            remote: first.base.join("remote.git").display().to_string(),
            api: format!("{site}/api/v1/repos/ada/notes"),
            tokens: [stand_in::TOKEN; 2].map(str::to_owned),
            stand_in,
        };
        if hosting == Hosting::Gitea {
            let [site, admin, token] = ["URL", "ADMIN_TOKEN", "TOKEN"]
                .map(|name| std::env::var(format!("TEST_GITEA_{name}")).unwrap());
            let name = format!("notes{}", first.base.file_name().unwrap().to_str().unwrap());
            team.remote = format!("{}/ada/{name}.git", site.replace("//", &format!("//ada:{token}@")));
            (team.api, team.tokens) = (format!("{site}/api/v1"), [admin, token]);
            team.call("ada", "POST", "user/repos", json!({ "name": name, "default_branch": "main" }));
            team.api += &format!("/repos/ada/{name}");
            team.call("ada", "PUT", "collaborators/triage-bot", json!({ "permission": "write" }));
        } else {
            first.git(&["init", "-q", "--bare", &team.remote]);
        }
        first.write(
            "../home/.config/gh/config.yml",
            format!("version: 1\nhttp_unix_socket: {}/gh.sock\n", first.base.display()),
        );
        first.git(&["push", "-q", &team.remote, "main"]);
        if hosting == Hosting::Gitea {
            // It has no pull requests until it has noticed, in the background, that it is no longer empty.
            team.pulls();
        }
        (team.work, team.desk) = (team.clone_as("one", &[]), team.clone_as("desk", &[]));
        team
    }

    pub fn clone_as(&self, name: &str, flags: &[&str]) -> Sandbox {
        let clone = self.work.at(&format!("../{name}"));
        clone.git(&[&["clone", "-q", "--no-local"], flags, &[&self.remote, "."]].concat());
        let address = match self.hosting {
            Hosting::StandIn => self.api.replace("/api/v1/repos", ""),
            Hosting::GitHub => "http://github.localhost/ada/notes".to_owned(),
            Hosting::Plain | Hosting::Gitea => return clone,
        };
        // The stand-in serves no Git, so Git is sent to the folder behind it.
        clone.git(&["remote", "set-url", "origin", &address]);
        clone.git(&["config", &format!("url.{}.insteadOf", self.remote), &address]);
        clone
    }

    pub fn stand_in(&self) -> MutexGuard<'_, Forge> {
        self.stand_in.as_ref().unwrap().lock().unwrap()
    }

    /// Commits and pushes all that the first clone holds.
    pub fn share(&self) {
        self.work.commit_all("Share");
        self.work.git(&["push", "-q"]);
    }

    /// Shares `review: pull-request` and `more` settings, and from then on refuses pushes to main.
    pub fn protect(&self, more: &str) {
        self.work.write(".lessons/config.yaml", format!("review: pull-request\n{more}"));
        self.share();
        if self.hosting == Hosting::Gitea {
            self.call(
                "ada",
                "POST",
                "branch_protections",
                json!({ "rule_name": "main", "enable_push": false }),
            );
        } else {
            self.work.script(
                "../remote.git/hooks/update",
                "[ \"$1\" != refs/heads/main ] || [ -n \"$IS_FORGE\" ]",
            );
        }
    }

    /// `lessons pr`, with what this forge needs.
    pub fn command(&self, clone: &Sandbox, flags: &[&str]) -> Command {
        let mut command = clone.lessons(&[&["pr"], flags].concat());
        match self.hosting {
            Hosting::Plain => &mut command,
            Hosting::GitHub => command.envs([
                ("GH_HOST", "github.localhost"),
                ("GH_TOKEN", &self.tokens[1]),
                ("GH_TELEMETRY", "0"),
            ]),
            Hosting::StandIn | Hosting::Gitea => command.env("GITEA_TOKEN", &self.tokens[1]),
        };
        command
    }

    #[track_caller]
    pub fn report(&self, clone: &Sandbox) -> Value {
        Ran::of(&mut self.command(clone, &["--json"])).exits(0).json()
    }

    /// What a run did, as "opened lessons/L-…", leaving out branches that are unchanged.
    #[track_caller]
    pub fn pr(&self, clone: &Sandbox) -> Vec<String> {
        let report = self.report(clone);
        let rows = report["branches"].as_array().unwrap().iter().filter(|row| row["action"] != "unchanged");
        rows.map(|row| format!("{} {}", text(&row["action"]), text(&row["branch"]))).collect()
    }

    /// Runs it, and asserts that nothing moves on the remote or in the clone.
    #[track_caller]
    pub fn assert_settled(&self, clone: &Sandbox) {
        let state = || {
            let pulls: Vec<_> =
                self.pulls().iter().map(|pull| ["state", "body"].map(|key| pull[key].clone())).collect();
            (self.desk.git(&["ls-remote", "--heads"]), clone.git(&["rev-parse", "HEAD"]), pulls)
        };
        let before = state();
        let done = self.pr(clone);
        assert_eq!(before, state(), "{done:?}");
    }

    /// Notes a rule on two days, and gives its id.
    pub fn recur(&self, clone: &Sandbox, rule: &str) -> String {
        clone.recur("RULE", rule);
        let ready = clone.json(&["propose", "--dry-run"]);
        text(
            &ready["proposals"].as_array().unwrap().iter().find(|it| it["text"] == rule).expect("a proposal")
                ["id"],
        )
    }

    /// A file of a branch on the remote. Empty if there is none.
    pub fn file(&self, branch: &str, path: &str) -> String {
        self.desk.git(&["fetch", "-qp"]);
        Ran::of(self.desk.command("git").args(["show", &format!("origin/{branch}:{path}")])).stdout
    }

    pub fn record(&self, branch: &str, id: &str) -> String {
        self.file(branch, &format!(".lessons/records/{id}.md"))
    }

    /// The paths that a branch changes.
    pub fn changed(&self, branch: &str) -> Vec<String> {
        self.desk.git(&["fetch", "-qp"]);
        self.desk
            .git(&["diff", "--name-only", &format!("origin/main...origin/{branch}")])
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// How many lines a branch's ledger has.
    pub fn events(&self, branch: &str) -> usize {
        self.desk.git(&["fetch", "-qp"]);
        self.desk
            .git(&["grep", "-h", ".", &format!("origin/{branch}"), "--", ".lessons/ledger"])
            .lines()
            .count()
    }

    /// A reviewer pushes a change of one file. A new branch starts from main.
    pub fn edit(&self, branch: &str, path: &str, from: &str, to: &str) {
        let exists = !self.desk.git(&["ls-remote", "--heads", "origin", branch]).is_empty();
        self.commit_edit(if exists { branch } else { "main" }, path, from, to);
        self.desk.git(&["push", "-q", "origin", &format!("HEAD:refs/heads/{branch}")]);
    }

    /// The same, short of the push.
    pub fn commit_edit(&self, branch: &str, path: &str, from: &str, to: &str) {
        let old = self.file(branch, path);
        assert!(old.contains(from), "{old}");
        self.desk.git(&["checkout", "-q", "--detach", &format!("origin/{branch}")]);
        self.desk.write(path, old.replacen(from, to, 1));
        self.desk.git(&["add", "-A"]);
        self.desk.git(&["commit", "-qm", "Edit", "--author=Grace <grace@example.com>"]);
    }

    /// Merges a branch with Git alone.
    pub fn land(&self, branch: &str) {
        self.desk.git(&["fetch", "-qp"]);
        self.desk.git(&["checkout", "-q", "--detach", "origin/main"]);
        self.desk.git(&["merge", "-q", "--no-ff", "--no-edit", &format!("origin/{branch}")]);
        self.desk.git(&["push", "-q", "origin", "HEAD:main"]);
    }

    fn attempt(&self, by: &str, method: &str, path: &str, body: &Value) -> (u16, Value) {
        let agent: ureq::Agent =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        // A path with a leading slash is not the repository's.
        let top = self.api.split("/repos/").next().unwrap();
        let uri = if path.starts_with('/') { format!("{top}{path}") } else { format!("{}/{path}", self.api) };
        let request = ureq::http::Request::builder().method(method).uri(uri);
        let request = request.header("Authorization", format!("token {}", self.tokens[0])).header("Sudo", by);
        let mut response = agent
            .run(request.header("Content-Type", "application/json").body(body.to_string()).unwrap())
            .unwrap();
        (response.status().as_u16(), response.body_mut().read_json().unwrap_or_default())
    }

    #[track_caller]
    pub fn call(&self, by: &str, method: &str, path: &str, body: Value) -> Value {
        // Gitea takes in a push, and finds whether it can be merged, in the background.
        for _ in 0..150 {
            match self.attempt(by, method, path, &body) {
                (200..300, answer) => return answer,
                (404 | 405, _) if self.hosting == Hosting::Gitea => {
                    std::thread::sleep(Duration::from_millis(200))
                }
                failure => panic!("{method} {path}: {failure:?}"),
            }
        }
        panic!("{method} {path}: {:?}", self.attempt(by, method, path, &body));
    }

    /// Oldest first.
    pub fn pulls(&self) -> Vec<Value> {
        let page =
            |page| self.call("ada", "GET", &format!("pulls?state=all&sort=oldest&page={page}"), Value::Null);
        let pages = (1..)
            .take_while(|_| self.hosting != Hosting::Plain)
            .map(|number| page(number).as_array().unwrap().clone());
        pages.take_while(|pulls| !pulls.is_empty()).flatten().collect()
    }

    /// The branches of the open pull requests.
    pub fn open(&self) -> Vec<String> {
        self.pulls()
            .iter()
            .filter(|pull| pull["state"] == "open")
            .map(|pull| text(&pull["head"]["label"]))
            .collect()
    }

    /// The latest from a branch.
    #[track_caller]
    pub fn pull(&self, branch: &str) -> Value {
        self.pulls().into_iter().rfind(|pull| pull["head"]["label"] == branch).expect("a pull request")
    }

    #[track_caller]
    pub fn merge(&self, branch: &str, style: &str) {
        self.call(
            "ada",
            "POST",
            &format!("pulls/{}/merge", self.pull(branch)["number"]),
            json!({ "Do": style }),
        );
    }

    pub fn say(&self, by: &str, branch: &str, words: &str) {
        self.call(
            by,
            "POST",
            &format!("issues/{}/comments", self.pull(branch)["number"]),
            json!({ "body": words }),
        );
    }

    /// `state` is "closed" or "open".
    pub fn set(&self, by: &str, branch: &str, state: &str) {
        self.call(by, "PATCH", &format!("pulls/{}", self.pull(branch)["number"]), json!({ "state": state }));
    }

    /// Waits until the forge has closed a pull request whose branch is gone, and has said why.
    pub fn await_closure(&self, branch: &str) {
        let timeline = format!("issues/{}/timeline", self.pull(branch)["number"]);
        let is_noted = (0..150).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            self.call("ada", "GET", &timeline, Value::Null).to_string().contains("delete_branch")
        });
        assert!(is_noted);
    }

    /// Acts under an account that may write, and deletes that account.
    pub fn as_someone_who_leaves(&self, act: impl FnOnce(&str)) {
        if self.hosting != Hosting::Gitea {
            act("leaver");
            self.stand_in().deleted_account = Some("leaver".to_owned());
            return;
        }
        self.call("ada", "PUT", "collaborators/leaver", json!({ "permission": "write" }));
        act("leaver");
        self.call("ada", "DELETE", "/admin/users/leaver", Value::Null);
    }

    /// Someone without rights proposes a branch of this name from a fork.
    pub fn propose_from_fork(&self, branch: &str) {
        if self.hosting == Hosting::Gitea {
            self.call("eve", "POST", "forks", json!({}));
            let fork = self.remote.replace("/ada/", "/eve/").replace(&self.tokens[1], &self.tokens[0]);
            self.desk.write("eve.txt", "Hello\n");
            self.desk.commit_all("Say hello");
            self.desk.git(&["push", "-q", &fork, &format!("HEAD:refs/heads/{branch}")]);
        }
        self.call(
            "eve",
            "POST",
            "pulls",
            json!({ "base": "main", "head": format!("eve:{branch}"), "title": "Mine" }),
        );
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

pub fn branch(id: &str) -> String {
    format!("lessons/{id}")
}
