//! The day on which Git first saw each line of the lesson files.

use std::collections::BTreeMap;
use std::fs;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Repo;
use super::run::Git;
use crate::edge::store::put;
use crate::error::Result;
use crate::lesson::Day;
use crate::notes::{Changes, History};

/// How many times a file is followed to an earlier name.
const RENAMES: usize = 4;

/// A walk through the commits up to `head`. It is cached, so that the next one reads only newer commits.
#[derive(Default, Serialize, Deserialize)]
struct Walk {
    head: String,
    /// A digest of all else that the result depends on: the program, the paths and a shallow clone's ends.
    question: u64,
    /// Each path that is read, as Git names it, and the file's present path in the workspace.
    names: BTreeMap<String, String>,
    history: History,
}

impl Repo {
    /// When the lines of the workspace's files at `paths` came into HEAD's history.
    pub fn first_seen(&self, paths: &[&str], may_cache: bool) -> Result<History> {
        let Some(head) = self.head()? else { return Ok(History::default()) };
        let shallow = fs::read(self.common_dir.join("shallow")).unwrap_or_default();
        let question = FxBuildHasher.hash_one((env!("CARGO_PKG_VERSION"), paths, &shallow));
        let cache = self.own_state().join("first-seen.cache");
        let cached =
            fs::read(&cache).ok().and_then(|bytes| decode(&bytes)).filter(|walk| walk.question == question);
        let mut walk = match cached {
            Some(walk) if walk.head == head => return Ok(walk.history),
            Some(mut walk)
                if self.git(&["merge-base", "--is-ancestor", &walk.head, &head]).bytes().is_ok() =>
            {
                self.read_commits(&format!("{}..{head}", walk.head), &mut walk)?;
                walk
            }
            _ => self.walk_all(&head, paths, shallow.is_empty())?,
        };
        (walk.head, walk.question) = (head, question);
        if may_cache {
            // A cache that cannot be written costs only time.
            let _ = encode(&walk).map(|bytes| put(&cache, Some(&bytes)));
        }
        Ok(walk.history)
    }

    fn walk_all(&self, head: &str, paths: &[&str], is_complete: bool) -> Result<Walk> {
        let paths = paths.iter().filter(|path| !path.contains('\n'));
        let mut walk = Walk {
            names: paths.map(|path| (self.full(path), path.to_string())).collect(),
            ..Walk::default()
        };
        for _ in 0..=RENAMES {
            walk.history = History::default();
            let creators = self.read_commits(head, &mut walk)?;
            let args = [
                "diff-tree",
                "--stdin",
                "-r",
                "-z",
                "-M",
                "--diff-filter=R",
                "--name-status",
                "--no-commit-id",
            ];
            let known = walk.names.len();
            for [_, old, new] in self.offline(&args).input(creators).fields()?.as_chunks().0.iter().rev() {
                if let Some(present) = walk.names.get(new).cloned().filter(|_| !old.contains('\n')) {
                    walk.names.entry(old.clone()).or_insert(present);
                }
            }
            if walk.names.len() == known {
                break;
            }
        }
        let roots = self.git(&["rev-list", "--max-parents=0", "--format=%as", head, "--"]).text()?;
        walk.history.began = roots.lines().filter_map(|line| line.parse().ok()).min().filter(|_| is_complete);
        Ok(walk)
    }

    /// Adds the commits of `range` to `walk`. Gives those that create one of its files, a line each.
    fn read_commits(&self, range: &str, walk: &mut Walk) -> Result<String> {
        let paths: String = walk.names.keys().map(|path| format!("{path}\n")).collect();
        // Each option also overrides a setting that would change the output.
        let settings = ["--literal-pathspecs", "-c", "core.quotePath=false", "-c", "log.follow=false", "log"];
        let commits =
            ["--stdin", "--reverse", "--topo-order", "--no-merges", "--root", "--no-show-signature"];
        let diffs =
            ["-p", "-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix"];
        let log = self.offline(&settings).args(commits).args(diffs).args(["--format=%x00%H %as %P"]);
        let log = log.input(format!("{range}\n--\n{paths}")).text()?;
        let mut creators = String::new();
        for commit in log.split("\n\0") {
            let mut lines = commit.trim_start_matches('\0').lines();
            let mut header = lines.next().unwrap_or_default().split_whitespace();
            let (hash, day, parent) = (header.next().unwrap_or_default(), header.next(), header.next());
            let (mut changes, mut file, mut in_hunk) = (Changes::default(), "", false);
            for line in lines {
                match line.split_at_checked(1) {
                    Some(("+", added)) if in_hunk => changes.add(file, added),
                    Some(("-", removed)) if in_hunk => changes.remove(removed),
                    Some(("+", name)) => {
                        file = walk
                            .names
                            .get(name.trim_start_matches("++ ").trim_end_matches('\t'))
                            .map_or("", |it| it)
                    }
                    Some(("@" | "\\" | " ", _)) => in_hunk = true,
                    _ => in_hunk = false,
                }
            }
            walk.history.commit(parent.and(day).and_then(|day| day.parse::<Day>().ok()), changes);
            if parent.is_some() && commit.contains("\nnew file mode") {
                creators.extend([hash, "\n"]);
            }
        }
        Ok(creators)
    }

    /// A call that a partial clone does not answer by fetching old files.
    fn offline(&self, args: &[&str]) -> Git {
        self.git(args).env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "")
    }
}

/// With a checksum in front, so that a damaged cache is not believed.
fn encode(walk: &Walk) -> Option<Vec<u8>> {
    let payload = postcard::to_stdvec(walk).ok()?;
    Some([&FxBuildHasher.hash_one(&payload[..]).to_le_bytes()[..], &payload].concat())
}

fn decode(bytes: &[u8]) -> Option<Walk> {
    let (sum, payload) = bytes.split_first_chunk()?;
    (FxBuildHasher.hash_one(payload).to_le_bytes() == *sum).then(|| postcard::from_bytes(payload).ok())?
}
