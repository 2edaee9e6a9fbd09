//! Fetching from a remote, and pushing to it with a lease.

use std::collections::BTreeMap;

use super::Repo;
use crate::error::{Error, Result};
use crate::text::secrets;

/// Leaves the user's FETCH_HEAD, tags and submodules as they are.
const FETCH: [&str; 5] =
    ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];

#[derive(Clone, Debug)]
pub struct Remote {
    repo: Repo,
    pub name: String,
}

/// How a push ended, short of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Push {
    Done,
    /// Someone else pushed to the branch since we fetched it, so nothing was changed.
    Overtaken,
}

impl Repo {
    /// The remote of this name, else `origin`, else the only one.
    pub fn remote(&self, name: Option<&str>) -> Result<Remote> {
        let listed = self.git(&["remote"]).text()?;
        let names: Vec<_> = listed.lines().collect();
        let wanted = match (name, &names[..]) {
            (_, []) => {
                return Err(
                    Error::new("this repository has no remote").hint("run `git remote add origin URL`")
                );
            }
            (Some(name), _) | (None, &[name]) => name,
            (None, _) => "origin",
        };
        if !names.contains(&wanted) {
            let hint = format!("name one with --remote: {}", names.join(", "));
            return Err(Error::new(format!("there is no remote named `{wanted}`")).hint(hint));
        }
        Ok(Remote { repo: self.clone(), name: wanted.to_owned() })
    }
}

impl Remote {
    /// Its address once `insteadOf` is applied, and as it is written.
    pub fn urls(&self) -> Result<Vec<String>> {
        let used = self.repo.git(&["remote", "get-url", "--", &self.name]).text()?;
        Ok([Some(used), self.repo.config(&format!("remote.{}.url", self.name))?]
            .into_iter()
            .flatten()
            .collect())
    }

    /// The branch that its HEAD names, if that exists.
    pub fn default_branch(&self) -> Result<Option<String>> {
        let listed =
            self.repo.git(&["ls-remote", "--symref", "--", &self.name, "HEAD"]).text().map_err(masked)?;
        let named =
            listed.lines().find_map(|line| line.strip_prefix("ref: refs/heads/")?.strip_suffix("\tHEAD"));
        Ok(named.map(str::to_owned))
    }

    /// Brings `base` and the branches below `prefix` up to date, forgets those that are gone, and
    /// gives the commit of `base`.
    pub fn fetch(&self, base: &str, prefix: &str) -> Result<String> {
        let specs = [base.to_owned(), format!("{prefix}*")]
            .map(|name| format!("+refs/heads/{name}:{}", self.tracking(&name)));
        let fetched = self.repo.git(&FETCH).args(["--prune", "--", &self.name]).args(specs).bytes();
        let is_missing = || {
            let listed =
                self.repo.git(&["ls-remote", "--", &self.name, &format!("refs/heads/{base}")]).text();
            listed.is_ok_and(|listed| listed.is_empty())
        };
        let commit = match fetched {
            Ok(_) => self.tip(base)?,
            Err(_) if is_missing() => None,
            Err(error) => return Err(masked(error)),
        };
        commit.ok_or_else(|| {
            Error::new(format!("{} has no branch `{base}` to propose changes to", self.name)).hint(format!(
                "push it with `git push {} {base}`, or set `branch:` in .lessons/config.yaml",
                self.name
            ))
        })
    }

    /// The commit of a reference that is no branch. It is fetched, and kept under no name.
    pub fn fetch_reference(&self, reference: &str) -> Result<Option<String>> {
        let listed = self.repo.git(&["ls-remote", "--", &self.name, reference]).text().map_err(masked)?;
        let Some(commit) = listed.split_whitespace().next() else { return Ok(None) };
        if self.repo.commit_of(commit)?.is_none() {
            self.repo.git(&FETCH).args(["--", &self.name, reference]).bytes().map_err(masked)?;
        }
        self.repo.commit_of(commit)
    }

    /// The commit at which two histories part. A shallow clone is deepened if it ends before that.
    pub fn fork_point(&self, base: &str, tip: &str) -> Result<Option<String>> {
        let find = || self.repo.git(&["merge-base", base, tip]).answer();
        match find()? {
            None if self.repo.common_dir.join("shallow").exists() => {
                self.repo.git(&FETCH).args(["--unshallow", "--", &self.name]).bytes().map_err(masked)?;
                find()
            }
            found => Ok(found),
        }
    }

    /// A branch's commit as it was last fetched.
    pub fn tip(&self, branch: &str) -> Result<Option<String>> {
        self.repo.commit_of(&self.tracking(branch))
    }

    /// The same for every branch below `prefix`, by name.
    pub fn tips(&self, prefix: &str) -> Result<BTreeMap<String, String>> {
        let listed = self
            .repo
            .git(&["for-each-ref", "--format=%(refname) %(objectname)", &self.tracking(prefix)])
            .text()?;
        let below = self.tracking("");
        let tips = listed.lines().filter_map(|line| line.strip_prefix(&below)?.split_once(' '));
        Ok(tips.map(|(branch, commit)| (branch.to_owned(), commit.to_owned())).collect())
    }

    /// Moves `branch` from `expected` to `commit`, where `None` is a branch that does not exist.
    pub fn push(&self, branch: &str, expected: Option<&str>, commit: Option<&str>) -> Result<Push> {
        let lease = format!("--force-with-lease=refs/heads/{branch}:{}", expected.unwrap_or_default());
        let spec = format!("{}:refs/heads/{branch}", commit.unwrap_or_default());
        let push = [
            "push",
            "--porcelain",
            "--no-follow-tags",
            "--recurse-submodules=no",
            &lease,
            "--",
            &self.name,
            &spec,
        ];
        let output = self.repo.git(&push).output()?;
        if output.status.success() {
            // In a clone of a single branch, Git does not note it by itself.
            let tracking = self.tracking(branch);
            let update = commit.map_or(vec!["-d", &tracking], |commit| vec![&tracking, commit]);
            return self.repo.git(&["update-ref"]).args(update).bytes().map(|_| Push::Done);
        }
        let [listed, said] = [&output.stdout, &output.stderr].map(|stream| String::from_utf8_lossy(stream));
        let verdict =
            listed.lines().find_map(|line| line.strip_prefix("!\t")?.rsplit('\t').next()).unwrap_or_default();
        // The first is the client's finding. The server makes the others, when two pushes cross.
        let races =
            ["(stale info)", "incorrect old value provided", "reference already exists", "but expected"];
        if races.iter().any(|race| verdict.contains(race) || said.contains(race)) {
            return Ok(Push::Overtaken);
        }
        Err(masked(Error::new(format!("git push failed: {verdict}\n{}", said.trim()))))
    }

    fn tracking(&self, branch: &str) -> String {
        format!("refs/remotes/{}/{branch}", self.name)
    }
}

/// Git may quote an address with its password.
fn masked(error: Error) -> Error {
    Error { message: secrets::mask(&error.message).into_owned(), ..error }
}
