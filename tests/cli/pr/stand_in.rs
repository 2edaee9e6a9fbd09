//! A forge in this process, over a bare repository. It speaks Gitea's API on a loopback port, and
//! as much of GitHub's as `gh` needs on a Unix socket. Its pages are short, so that paging shows.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::http::{Request, Response, serve};

pub const TOKEN: &str = "0a1b2c3d4e5f-not-a-secret";
const PAGE: usize = 2;
const WHEN: &str = "2026-03-10T12:00:00Z";

#[derive(Default)]
pub struct Forge {
    /// Holds `remote.git` and `home`.
    base: PathBuf,
    pub url: String,
    pub pulls: Vec<Pull>,
    pub requests: Vec<Request>,
    /// The next request that opens a pull request fails: once it has taken effect, if `true`.
    pub next_opening_fails: Option<bool>,
    pub is_something_else: bool,
    /// Every request is redirected to this site.
    pub moved_to: Option<String>,
    /// On GitHub, the repository answers under another name.
    pub is_renamed: bool,
    pub is_rate_limited: bool,
    pub deleted_account: Option<String>,
    /// A timeline that is asked for without a page gives its first.
    pub always_pages: bool,
}

#[derive(Clone, Default)]
pub struct Pull {
    pub branch: String,
    pub title: String,
    pub body: String,
    pub is_fork: bool,
    pub is_closed: bool,
    pub merged_by: Option<String>,
    /// The deed in Gitea's word, the account, and what it said.
    pub timeline: Vec<(&'static str, String, String)>,
}

pub fn start(base: &Path) -> Arc<Mutex<Forge>> {
    let (port, socket) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(base.join("gh.sock")).unwrap());
    let url = format!("http://{}", port.local_addr().unwrap());
    let forge = Arc::new(Mutex::new(Forge { base: base.to_owned(), url, ..Forge::default() }));
    let (gitea, github) = (Arc::clone(&forge), Arc::clone(&forge));
    std::thread::spawn(move || {
        port.incoming().for_each(|it| serve(it.unwrap(), |asked| gitea.lock().unwrap().gitea(asked)))
    });
    std::thread::spawn(move || {
        socket.incoming().for_each(|it| serve(it.unwrap(), |asked| github.lock().unwrap().github(asked)))
    });
    forge
}

impl Forge {
    fn git(&self, dir: &str, args: &[&str]) -> bool {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.base.join("home"));
        git.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("IS_FORGE", "1")]).current_dir(self.base.join(dir));
        git.args(args).output().unwrap().status.success()
    }

    fn keep_head(&self, number: usize) -> bool {
        let branch = format!("refs/heads/{}", self.pulls[number - 1].branch);
        self.git("remote.git", &["update-ref", &format!("refs/pull/{number}/head"), &branch])
    }

    fn open(&mut self, head: &Value, fields: &Value) -> Result<usize, Response> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (head, fails) = (text(head), self.next_opening_fails.take());
        let (is_fork, branch) = head.split_once(':').map_or((false, &*head), |(_, branch)| (true, branch));
        let broken = Response::new(500, json!({ "message": "the server broke" }));
        if fails == Some(false) {
            return Err(broken);
        }
        if self.pulls.iter().any(|pull| !pull.is_closed && (pull.is_fork, &*pull.branch) == (is_fork, branch))
        {
            return Err(Response::new(
                409,
                json!({ "message": "pull request already exists for these targets" }),
            ));
        }
        let (title, body) = (text(&fields["title"]), text(&fields["body"]));
        self.pulls.push(Pull { branch: branch.to_owned(), title, body, is_fork, ..Pull::default() });
        assert!(is_fork || self.keep_head(self.pulls.len()), "{branch} was not pushed");
        if fails.is_some() { Err(broken) } else { Ok(self.pulls.len()) }
    }

    fn patch(&mut self, number: usize, by: &str, fields: &Value) {
        self.keep_head(number);
        let pull = &mut self.pulls[number - 1];
        if let Some(body) = fields["body"].as_str() {
            pull.body = body.to_owned();
        }
        if let Some(state) = fields["state"].as_str() {
            pull.is_closed = state == "closed";
            pull.timeline.push((
                if pull.is_closed { "close" } else { "reopen" },
                by.to_owned(),
                String::new(),
            ));
        }
    }

    fn merge(&mut self, number: usize, by: &str, style: &str) -> bool {
        let (dir, head) =
            (format!("merge-{}", self.requests.len()), format!("origin/{}", self.pulls[number - 1].branch));
        self.git("", &["clone", "-q", "remote.git", &dir]);
        let git = |args: &[&str]| self.git(&dir, args);
        let merged = match style {
            "squash" => git(&["merge", "--squash", &head]) && git(&["commit", "-m", "Squashed"]),
            "rebase" => git(&["rebase", "--force-rebase", "main", &head]),
            _ => git(&["merge", "--no-ff", "-m", "Merged", &head]),
        } && git(&["push", "origin", "HEAD:main"]);
        if merged {
            self.keep_head(number);
            (self.pulls[number - 1].is_closed, self.pulls[number - 1].merged_by) =
                (true, Some(by.to_owned()));
        }
        merged
    }

    /// Both forges close a pull request whose branch is deleted.
    fn notice_deletions(&mut self) {
        for place in 0..self.pulls.len() {
            let pull = &self.pulls[place];
            let is_open = !pull.is_closed && !pull.is_fork && pull.branch.starts_with("lessons/");
            if is_open && !self.git("remote.git", &["show-ref", "-q", &pull.branch]) {
                self.pulls[place].is_closed = true;
                let deeds = ["close", "delete_branch"].map(|deed| (deed, "ada".to_owned(), String::new()));
                self.pulls[place].timeline.extend(deeds);
            }
        }
    }

    fn line_comments(&self, number: usize, ghost: &str) -> Vec<Value> {
        let comments = self.pulls[number - 1].timeline.iter().filter(|it| it.0 == "code");
        comments
            .map(|(_, by, body)| json!({ "user": self.account(by, ghost), "body": body, "created_at": WHEN }))
            .collect()
    }

    /// `ghost` is how the forge names an account that is gone.
    fn account(&self, login: &str, ghost: &str) -> Value {
        match self.deleted_account.as_deref() == Some(login) {
            true => json!({ "id": -1, "login": ghost }),
            false => json!({ "id": 1, "login": login }),
        }
    }

    fn gitea(&mut self, request: Request) -> Response {
        self.requests.push(request.clone());
        if self.is_rate_limited {
            return Response { headers: "Retry-After: 90\r\n".into(), ..Response::new(429, Value::Null) };
        }
        if let Some(site) = &self.moved_to {
            let headers = format!("Location: {site}{}\r\n", request.path);
            return Response { headers, ..Response::new(307, Value::Null) };
        }
        match request.path.as_str() {
            _ if self.is_something_else => return Response::new(404, Value::Null),
            "/api/v1/version" => return Response::new(200, json!({ "version": "1.25.5" })),
            _ => {}
        }
        let given = request.header("Authorization").unwrap_or_default();
        if given != format!("token {TOKEN}") {
            return Response::new(401, json!({ "message": format!("no such {given}") }));
        }
        let by = request.header("Sudo").unwrap_or("ada");
        let parts: Vec<_> = request.path.split('/').skip(6).collect();
        let number: usize = parts.get(1).map_or(0, |number| number.parse().unwrap());
        let page = |all: Vec<Value>| -> Value {
            all.into_iter().skip((request.page().unwrap_or(1) - 1) * PAGE).take(PAGE).collect()
        };
        let body = match (request.method.as_str(), &parts[..]) {
            ("GET", ["pulls"]) => {
                self.notice_deletions();
                // Gitea's list does not say who merged.
                let mut all: Vec<_> = (1..=self.pulls.len()).map(|number| self.as_gitea(number)).collect();
                all.iter_mut().for_each(|pull| pull["merged_by"] = Value::Null);
                page(all)
            }
            ("GET", ["pulls", _]) => self.as_gitea(number),
            ("POST", ["pulls"]) => match self.open(&request.body["head"], &request.body) {
                Ok(number) => self.as_gitea(number),
                Err(response) => return response,
            },
            ("PATCH", ["pulls", _]) => {
                self.patch(number, by, &request.body);
                self.as_gitea(number)
            }
            ("POST", ["pulls", _, "merge"]) => {
                let merged = self.merge(number, by, request.body["Do"].as_str().unwrap());
                return Response::new(if merged { 200 } else { 409 }, Value::Null);
            }
            ("POST", ["issues", _, "comments"]) => {
                self.pulls[number - 1].timeline.push((
                    "comment",
                    by.into(),
                    request.body["body"].as_str().unwrap().into(),
                ));
                Value::Null
            }
            ("POST", ["pulls", _, "reviews"]) => {
                let comments = request.body["comments"].as_array().unwrap().iter();
                let timeline = &mut self.pulls[number - 1].timeline;
                timeline.extend(comments.map(|it| ("code", by.into(), it["body"].as_str().unwrap().into())));
                timeline.push(("review", by.into(), String::new()));
                Value::Null
            }
            ("GET", ["pulls", _, "reviews", _, "comments"]) => self.line_comments(number, "Ghost").into(),
            ("GET", ["issues", _, "timeline"]) => {
                let item = |(id, (kind, by, body)): (usize, &(&str, String, String))| json!({ "id": id, "type": kind, "user": self.account(by, "Ghost"), "body": body, "created_at": WHEN, "review_id": 1 });
                let all: Vec<_> = self.pulls[number - 1].timeline.iter().enumerate().map(item).collect();
                let mut items =
                    if request.page().is_some() || self.always_pages { page(all) } else { all.into() };
                items.as_array_mut().unwrap().retain(|item| item["type"] != "code");
                items
            }
            _ => return Response::new(404, Value::Null),
        };
        Response::new(200, body)
    }

    fn as_gitea(&self, number: usize) -> Value {
        let pull = &self.pulls[number - 1];
        json!({
            "number": number, "html_url": format!("{}/ada/notes/pulls/{number}", self.url),
            "title": pull.title, "body": pull.body,
            "state": if pull.is_closed { "closed" } else { "open" }, "merged": pull.merged_by.is_some(),
            "merged_at": pull.merged_by.as_ref().map(|_| WHEN),
            "merged_by": pull.merged_by.as_ref().map(|login| json!({ "id": 1, "login": login })),
            "head": { "label": pull.branch, "repo_id": if pull.is_fork { 2 } else { 1 } },
            "base": { "label": "main", "repo_id": 1 },
        })
    }

    fn github(&mut self, request: Request) -> Response {
        self.requests.push(request.clone());
        if !request.header("Authorization").is_some_and(|given| given.ends_with(TOKEN)) {
            return Response::new(401, json!({ "message": "Bad credentials" }));
        }
        if self.is_rate_limited {
            return Response::new(403, json!({ "message": "API rate limit exceeded for user ID 1." }));
        }
        if let Some(rest) = request.path.strip_prefix("/repos/ada/notes/").filter(|_| self.is_renamed) {
            let headers = format!("Location: http://api.github.localhost/repos/ada/renamed/{rest}\r\n");
            return Response { headers, ..Response::new(307, Value::Null) };
        }
        let parts: Vec<_> = request.path.split('/').skip(1).collect();
        match (request.method.as_str(), &parts[..]) {
            ("GET", ["repos", "ada", _, "pulls", number, "comments"]) => {
                Response::new(200, self.line_comments(number.parse().unwrap(), "ghost").into())
            }
            ("POST", ["graphql"]) => match self.graphql(&request.body) {
                Ok(data) => Response::new(200, json!({ "data": data })),
                Err(response) => response,
            },
            ("PATCH", ["repos", "ada", _, "pulls", number]) => {
                self.patch(number.parse().unwrap(), "ada", &request.body);
                Response::new(200, json!({}))
            }
            ("GET", ["repos", "ada", _, "issues", number, "timeline"]) => {
                let item = |(kind, by, body): &(&str, String, String)| {
                    let event = match *kind {
                        "close" => "closed",
                        "reopen" => "reopened",
                        "delete_branch" => "head_ref_deleted",
                        "review" => "reviewed",
                        "code" => "line-commented",
                        _ => "commented",
                    };
                    let actor = (self.deleted_account.as_ref() != Some(by))
                        .then(|| json!({ "login": by, "type": "User" }));
                    json!({ "event": event, "actor": actor, "body": body, "created_at": WHEN })
                };
                let timeline = self.pulls[number.parse::<usize>().unwrap() - 1].timeline.iter().map(item);
                let all: Vec<_> = [json!({ "event": "committed", "message": "Approve" })]
                    .into_iter()
                    .chain(timeline)
                    .collect();
                let page = request.page().unwrap_or(1);
                let mut response =
                    Response::new(200, all.iter().skip((page - 1) * PAGE).take(PAGE).cloned().collect());
                if page * PAGE < all.len() {
                    response.headers = format!(
                        "Link: <http://api.github.localhost{}?page={}>; rel=\"next\"\r\n",
                        request.path,
                        page + 1
                    );
                }
                response
            }
            _ => Response::new(404, json!({ "message": "Not Found" })),
        }
    }

    fn graphql(&mut self, body: &Value) -> Result<Value, Response> {
        self.notice_deletions();
        let (query, given) = (body["query"].as_str().unwrap(), &body["variables"]);
        let newest_first: Vec<_> =
            (1..=self.pulls.len()).rev().map(|number| self.as_github(number)).collect();
        let connection = |keep: &dyn Fn(&Value) -> bool| {
            let all: Vec<_> = newest_first.iter().filter(|pull| keep(pull)).collect();
            let from: usize = given["endCursor"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
            let to = all.len().min(from + given["limit"].as_u64().unwrap_or(30) as usize);
            let more = json!({ "hasNextPage": to < all.len(), "endCursor": to.to_string() });
            json!({ "totalCount": all.len(), "issueCount": all.len(), "nodes": all[from..to], "pageInfo": more })
        };
        let name = query
            .split([' ', '(', '{', '\n', '\t'])
            .filter(|word| !word.is_empty())
            .skip_while(|word| !["query", "mutation"].contains(word))
            .nth(1);
        Ok(match name.unwrap_or_default() {
            "PullRequestList" => json!({ "repository": { "pullRequests": connection(&|_| true) } }),
            "PullRequestSearch" => {
                let head = given["q"]
                    .as_str()
                    .unwrap()
                    .split(' ')
                    .find_map(|term| term.strip_prefix("head:"))
                    .unwrap();
                json!({ "search": connection(&|pull| pull["headRefName"].as_str().unwrap().starts_with(head)) })
            }
            "PullRequestForBranch" => {
                let is_it =
                    |pull: &Value| pull["state"] == "OPEN" && pull["headRefName"] == given["headRefName"];
                json!({ "repository": { "pullRequests": connection(&is_it), "defaultBranchRef": { "name": "main" } } })
            }
            "SearchType_enumValues" => json!({ "SearchType": { "enumValues": [{ "name": "ISSUE" }] } }),
            "RepositoryInfo" => json!({ "repository": {
                "id": "R1", "name": "notes", "owner": { "login": "ada" },
                "viewerPermission": "WRITE", "defaultBranchRef": { "name": "main" },
            } }),
            "PullRequestCreate" => {
                let number = self.open(&given["input"]["headRefName"], &given["input"])?;
                json!({ "createPullRequest": { "pullRequest": self.as_github(number) } })
            }
            _ => {
                return Err(Response::new(
                    400,
                    json!({ "message": format!("the stand-in cannot answer {query}") }),
                ));
            }
        })
    }

    fn as_github(&self, number: usize) -> Value {
        let pull = &self.pulls[number - 1];
        json!({
            "id": format!("P{number}"), "number": number, "url": format!("http://github.localhost/ada/notes/pull/{number}"),
            "state": match (&pull.merged_by, pull.is_closed) { (Some(_), _) => "MERGED", (_, true) => "CLOSED", _ => "OPEN" },
            "body": pull.body, "headRefName": pull.branch, "baseRefName": "main", "isCrossRepository": pull.is_fork,
            "headRepositoryOwner": { "login": if pull.is_fork { "eve" } else { "ada" } },
            "mergedAt": pull.merged_by.as_ref().map(|_| WHEN),
            "mergedBy": pull.merged_by.as_ref().map(|login| json!({ "id": "U1", "login": login })),
        })
    }
}
