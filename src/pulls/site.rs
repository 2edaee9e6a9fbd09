//! The remote as one run finds it, and the few ways in which a run changes it.

use std::collections::{BTreeMap, BTreeSet};

use super::answer::{self, Closed, Closure};
use super::name::{Name, PREFIX};
use super::{Done, Report, Row, asked, body, outlook};
use crate::config::ReviewMode;
use crate::edge::forge;
use crate::edge::forge::{Address, Forge, Pull, State};
use crate::edge::git::branch::{Draft, Put, Versions};
use crate::edge::git::remote::{Push, Remote};
use crate::edge::git::{Repo, Tree};
use crate::error::{Error, Result};
use crate::files;
use crate::files::Snapshot;
use crate::lesson::Record;
use crate::plan::diff::FileChange;
use crate::plan::{Plan, diff};
use crate::workspace::Workspace;

pub struct Site<'a> {
    pub workspace: &'a Workspace,
    pub repo: &'a Repo,
    pub remote: &'a Remote,
    pub forge: Option<&'a dyn Forge>,
    /// The base branch: its name, commit, files and records.
    pub base: String,
    pub commit: String,
    pub files: Tree,
    pub records: Snapshot,
    /// By branch: the open one, else the latest.
    pub pulls: BTreeMap<String, Pull>,
    pub tips: BTreeMap<String, String>,
}

/// What a branch changes.
pub struct Branch {
    pub fork: String,
    pub files: Vec<Versions>,
}

/// A request that has a branch, or had a pull request.
pub struct Sent<'a> {
    pub name: Name,
    pub tip: Option<&'a str>,
    pub pull: Option<&'a Pull>,
    /// `None` once it has served: what is left of it may be replaced or deleted.
    pub branch: Option<Branch>,
    /// The record that it says yes to, if it holds one that can be read.
    pub asked: Option<Record>,
    /// A person's closure that the base does not record yet.
    pub closure: Option<Closure>,
    /// Why the closure of its pull request is no answer.
    pub no_answer: Option<String>,
}

impl Sent<'_> {
    pub fn open_pull(&self) -> Option<&Pull> {
        self.pull.filter(|pull| pull.state == State::Open)
    }
}

pub fn forge_of(repo: &Repo, remote: &Remote) -> Result<Option<Box<dyn Forge>>> {
    let wrong = |key: &str, cause: String| Error::new(format!("Git's setting {key} is wrong: {cause}"));
    let kind =
        repo.config(forge::KIND_KEY)?.map(|kind| kind.parse().map_err(|cause| wrong(forge::KIND_KEY, cause)));
    let expected = || wrong(forge::URL_KEY, "expected https://HOST/OWNER/REPOSITORY".to_owned());
    let given = repo.config(forge::URL_KEY)?.map(|url| Address::parse(&url).ok_or_else(expected));
    let own: Vec<_> = remote.urls()?.iter().filter_map(|url| Address::parse(url)).collect();
    forge::connect(&own, given.transpose()?, kind.transpose()?)
}

impl<'a> Site<'a> {
    pub fn look(workspace: &'a Workspace, remote: &'a Remote, forge: Option<&'a dyn Forge>) -> Result<Self> {
        let repo = workspace.repo()?;
        let base = match &workspace.config.branch {
            Some(base) => base.clone(),
            None => {
                remote.default_branch()?.or(repo.default_branch(None)?).unwrap_or_else(|| "main".to_owned())
            }
        };
        // Listed before the fetch, a pull request cannot be merged into a base that we do not have.
        let mut listed = forge.map_or(Ok(Vec::new()), |forge| forge.pulls(&base, PREFIX))?;
        listed.sort_by_key(|pull| (pull.state == State::Open, pull.number));
        let mut pulls: BTreeMap<_, _> = listed.into_iter().map(|pull| (pull.branch.clone(), pull)).collect();
        let commit = remote.fetch(&base, PREFIX)?;
        let files = repo.tree(Some(&commit))?;
        let records = Snapshot::load(&files)?;
        let on_base =
            |error: Error| Error { message: format!("on {}/{base}, {error}", remote.name), ..error };
        records.require_whole().map_err(on_base)?;
        // It costs a request, so it is asked only of merges that the base does not record yet.
        for pull in pulls.values_mut().filter(|pull| pull.state == State::Merged && pull.merged_by.is_none())
        {
            let record = Name::parse(&pull.branch).and_then(|name| records.get(name.id));
            if let Some(forge) = forge.filter(|_| record.is_some_and(outlook::is_just_merged)) {
                pull.merged_by = forge.merger(pull.number)?;
            }
        }
        Ok(Self {
            workspace,
            repo,
            remote,
            forge,
            base,
            commit,
            files,
            records,
            pulls,
            tips: remote.tips(PREFIX)?,
        })
    }

    /// Whether all that is no proposal travels in the rolling pull request.
    pub fn carries_all(&self) -> bool {
        self.workspace.config.review == ReviewMode::PullRequest
    }

    pub fn folder(&self) -> &str {
        &self.repo.prefix
    }

    pub fn read(&self, name: &str, tip: &str) -> Result<Branch> {
        let fork = self.remote.fork_point(&self.commit, tip)?.ok_or_else(|| {
            Error::new(format!("{name} shares no history with {}", self.base))
                .hint(format!("delete it with `git push {} --delete {name}`", self.remote.name))
        })?;
        Ok(Branch { files: self.repo.versions(&fork, tip, &self.commit)?, fork })
    }

    /// This workspace's requests on the remote. Only those that can still matter are read.
    pub fn sent(&self) -> Result<Vec<Sent<'_>>> {
        let names: BTreeSet<_> =
            self.tips.keys().chain(self.pulls.keys()).filter_map(|it| Name::parse(it)).collect();
        names.into_iter().map(|name| self.one_sent(name)).collect()
    }

    fn one_sent(&self, name: Name) -> Result<Sent<'_>> {
        let branch = name.to_string();
        let (tip, pull) = (self.tips.get(&branch).map(String::as_str), self.pulls.get(&branch));
        let mut sent = Sent { name, tip, pull, branch: None, asked: None, closure: None, no_answer: None };
        let is_answered = name.is_answered_in(self.records.get(name.id));
        let mut commit = tip.map(str::to_owned);
        match (pull.map(|pull| (pull.state, pull)), self.forge) {
            (Some((State::Open, _)), _) => {}
            _ if is_answered => return Ok(sent),
            (Some((State::Closed, pull)), Some(forge)) if !body::is_withdrawn(&pull.body) => {
                match answer::closure(
                    &forge.activity(pull.number)?,
                    &self.workspace.config.pull_requests.bots,
                ) {
                    Closed::ByPerson(closure) => sent.closure = Some(closure),
                    Closed::Otherwise(cause) => sent.no_answer = Some(cause),
                }
                if commit.is_none() {
                    commit = self.remote.fetch_reference(&forge::head_reference(pull.number))?;
                }
            }
            // Merged or withdrawn, it may yet be another workspace's, which only its files can tell.
            _ => {}
        }
        let Some(commit) = commit else { return Ok(sent) };
        let read = self.read(&branch, &commit)?;
        let asked = asked::before_approval(name.id, &read.files, self.folder());
        let has_served = pull.is_some_and(|pull| match pull.state {
            State::Open => false,
            State::Merged => true,
            State::Closed => body::is_withdrawn(&pull.body),
        });
        if !(read.files.is_empty() || has_served && asked.is_some()) {
            (sent.branch, sent.asked) = (Some(read), asked);
        }
        Ok(sent)
    }

    /// What `plan` does to the base.
    pub fn preview(&self, plan: &Plan) -> Result<Vec<Put>> {
        Ok(files::preview(&self.files, plan)?.into_iter().map(|change| self.put(change)).collect())
    }

    pub fn put(&self, FileChange { path, before, after }: FileChange) -> Put {
        Put { path: self.repo.full(&path), before, after, mode: None }
    }

    /// Makes `drafts` on `parent` and pushes them to the row's branch. Gives the new tip, or `None`
    /// if someone else was first. A dry run gives `parent`.
    pub fn push(
        &self,
        row: &mut Row,
        parent: &str,
        drafts: &[Draft],
        report: &mut Report,
    ) -> Result<Option<String>> {
        let change = |put: &Put| FileChange {
            path: put.path.clone(),
            before: put.before.clone(),
            after: put.after.clone(),
        };
        let changes: Vec<_> = drafts.iter().flat_map(|draft| &draft.files).map(change).collect();
        row.diff = diff::render(&changes, "");
        let env = &self.workspace.env;
        if self.workspace.dry_run {
            return Ok(Some(parent.to_owned()));
        }
        let commit = self.repo.build(parent, drafts, env.is_fixed().then(|| env.now()))?;
        Ok(self.set(&row.branch, Some(&commit), report)?.then_some(commit))
    }

    /// Moves or deletes a branch, unless it has moved since it was fetched.
    fn set(&self, branch: &str, commit: Option<&str>, report: &mut Report) -> Result<bool> {
        let pushed = self.remote.push(branch, self.tips.get(branch).map(String::as_str), commit)?;
        report.overtaken |= pushed == Push::Overtaken;
        Ok(pushed == Push::Done)
    }

    /// Sees that the row's branch has an open pull request that describes `tip`, and reports the row.
    pub fn announce(
        &self,
        mut row: Row,
        tip: &str,
        title: &str,
        text: impl FnOnce() -> String,
        report: &mut Report,
    ) {
        let open = self.pulls.get(&row.branch).filter(|pull| pull.state == State::Open);
        row.url = open.map(|pull| pull.url.clone());
        let announced = match (self.forge, open) {
            (None, _) => Ok(()),
            (Some(_), Some(pull)) if self.workspace.dry_run || body::describes(&pull.body, tip) => Ok(()),
            (Some(forge), Some(pull)) => forge.describe(pull.number, &body::within(&pull.body, tip, &text())),
            (Some(forge), None) => {
                let opened = match self.workspace.dry_run {
                    true => Ok(None),
                    false => {
                        forge.open(&self.base, &row.branch, title, &body::within("", tip, &text())).map(Some)
                    }
                };
                opened.map(|url| (row.url, row.action) = (url, Done::Opened)).or_else(|error| {
                    // Another clone may have opened it since we looked, or only the answer was lost.
                    let mut listed = forge.pulls(&self.base, PREFIX).unwrap_or_default().into_iter();
                    let there = listed.find(|pull| pull.state == State::Open && pull.branch == row.branch);
                    (row.url, row.action) = (Some(there.ok_or(error)?.url), Done::Opened);
                    Ok(())
                })
            }
        };
        announced.unwrap_or_else(|error| {
            report.fail(error.hint("`lessons pr` completes this when it is run again"))
        });
        report.add(row);
    }

    /// Closes the row's pull request if it is open, saying `why`, and deletes its branch.
    pub fn withdraw(&self, mut row: Row, why: &str, report: &mut Report) -> Result<()> {
        if let Some((forge, pull)) =
            self.forge.zip(self.pulls.get(&row.branch).filter(|pull| pull.state == State::Open))
        {
            if !self.workspace.dry_run {
                forge.close(pull.number, &body::withdrawn(&pull.body, why))?;
            }
            (row.action, row.url) = (Done::Withdrawn, Some(pull.url.clone()));
        }
        if !self.workspace.dry_run
            && self.tips.contains_key(&row.branch)
            && !self.set(&row.branch, None, report)?
        {
            return Ok(());
        }
        report.add(Row { detail: Some(why.to_owned()), ..row });
        Ok(())
    }
}
