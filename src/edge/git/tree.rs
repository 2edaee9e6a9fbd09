//! The workspace as the index or a revision holds it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::Repo;
use crate::error::{Error, Result};
use crate::files::{Source, leaves_workspace};
use crate::text::Content;

const SYMLINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// Files as Git stores them, with their stored line ends. One that has a filter, as with git-crypt,
/// is read through it.
pub struct Tree {
    repo: Repo,
    /// Whether Git has any filter set up. Where it has none, no read need ask for a file's.
    has_filters: OnceLock<bool>,
    /// By path in the workspace.
    pub entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Entry {
    pub mode: String,
    pub oid: String,
}

impl Repo {
    /// The workspace in a commit. `None`, as before the first commit, gives no files.
    pub fn tree(&self, commit: Option<&str>) -> Result<Tree> {
        let lines = match commit {
            Some(commit) => self
                .git(&["--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--"])
                .args(self.scope())
                .fields()?,
            None => Vec::new(),
        };
        // <mode> <type> <oid>\t<path>
        Ok(self.tree_of(&lines, |[mode, _, oid]| Some((mode, oid))))
    }

    /// The files in one folder of the workspace, in a commit.
    pub fn tree_below(&self, commit: &str, dir: &str) -> Result<Tree> {
        let git = self.git(&["--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", &self.full(dir)]);
        Ok(self.tree_of(&git.fields()?, |[mode, _, oid]| Some((mode, oid))))
    }

    /// The workspace in the index, or in the one that is being committed. Unmerged files are left out.
    pub fn staged(&self) -> Result<Tree> {
        self.index_tree(self.index_in_use().as_deref())
    }

    pub(super) fn index_tree(&self, file: Option<&std::path::Path>) -> Result<Tree> {
        let git = self.git(&["--literal-pathspecs", "ls-files", "--stage", "-z", "--"]).args(self.scope());
        let lines = file.into_iter().fold(git, |git, file| git.index(file)).fields()?;
        // <mode> <oid> <stage>\t<path>
        Ok(self.tree_of(&lines, |[mode, oid, stage]| (stage == "0").then_some((mode, oid))))
    }

    fn scope(&self) -> Option<&str> {
        Some(self.prefix.as_str()).filter(|prefix| !prefix.is_empty())
    }

    fn tree_of(&self, lines: &[String], pick: impl Fn([&str; 3]) -> Option<(&str, &str)>) -> Tree {
        let entry = |line: &String| {
            let (fields, path) = line.split_once('\t')?;
            let mut fields = fields.split(' ');
            let (mode, oid) = pick([fields.next()?, fields.next()?, fields.next()?])?;
            let entry = Entry { mode: mode.to_owned(), oid: oid.to_owned() };
            (mode != SUBMODULE).then_some((path.strip_prefix(&self.prefix)?.to_owned(), entry))
        };
        Tree {
            repo: self.clone(),
            has_filters: OnceLock::new(),
            entries: lines.iter().filter_map(entry).collect(),
        }
    }

    /// Those of `paths`, from the top of the repository, whose attributes name a filter.
    pub(super) fn filtered<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Result<BTreeSet<String>> {
        let input: String = paths.flat_map(|path| [path, "\0"]).collect();
        if input.is_empty() {
            return Ok(BTreeSet::new());
        }
        // <path>, "filter", <value>
        let fields = self.git(&["check-attr", "-z", "--stdin", "filter"]).input(input).fields()?;
        let named = fields.chunks_exact(3).filter(|it| !["unspecified", "unset"].contains(&it[2].as_str()));
        Ok(named.map(|it| it[0].clone()).collect())
    }

    /// The content of `files`, each a path from the top and a blob, through its filter if it has one.
    pub(super) fn contents(&self, files: &[(&str, &str)]) -> Result<Vec<Vec<u8>>> {
        let mut contents = self.blobs(&files.iter().map(|(_, oid)| *oid).collect::<Vec<_>>())?;
        let filtered = self.filtered(files.iter().map(|(path, _)| *path))?;
        if !filtered.is_empty() {
            // `cat-file --batch --filters` prints the size before filtering, so its output cannot be split.
            let files = files.par_iter().zip(&mut contents).filter(|((path, _), _)| filtered.contains(*path));
            files.try_for_each(|((path, oid), content)| {
                self.smudged(path, oid).map(|bytes| *content = bytes)
            })?;
        }
        Ok(contents)
    }

    /// A blob as a checkout would write it to `path`, from the top of the repository.
    pub(super) fn smudged(&self, path: &str, oid: &str) -> Result<Vec<u8>> {
        self.git(&["cat-file", "--filters", &format!("--path={path}"), oid]).bytes()
    }

    /// The content of each blob, read by one process.
    pub(super) fn blobs(&self, oids: &[&str]) -> Result<Vec<Vec<u8>>> {
        if oids.is_empty() {
            return Ok(Vec::new());
        }
        let output = self
            .git(&["cat-file", "--batch=%(objectsize)", "--buffer"])
            .input(oids.join("\n") + "\n")
            .bytes()?;
        let mut rest = &output[..];
        let mut next = || {
            let header = memchr::memchr(b'\n', rest)?;
            let size: usize = std::str::from_utf8(&rest[..header]).ok()?.parse().ok()?;
            let blob = rest.get(header + 1..header + 1 + size)?.to_vec();
            rest = rest.get(header + size + 2..)?;
            Some(blob)
        };
        let missing = |oid| Error::new(format!("Git's object {oid} is missing")).hint("run `git fsck`");
        oids.iter().map(|oid| next().ok_or_else(|| missing(oid))).collect()
    }
}

impl Source for Tree {
    fn read(&self, path: &str) -> Result<Content> {
        self.read_many(&[path.to_owned()]).pop().unwrap_or(Ok(None))
    }

    fn list(&self, dir: &str) -> Result<Vec<String>> {
        let real = format!("{}/", self.resolve(dir)?);
        let below = self.entries.range(real.clone()..).map_while(|(path, _)| path.strip_prefix(&real));
        Ok(below.map(|rest| format!("{dir}/{rest}")).collect())
    }

    fn resolve(&self, path: &str) -> Result<String> {
        let mut pending: Vec<String> = path.rsplit('/').map(str::to_owned).collect();
        let (mut real, mut links) = (Vec::new(), 0);
        while let Some(part) = pending.pop() {
            match part.as_str() {
                "" | "." => continue,
                ".." => drop(real.pop().ok_or_else(|| leaves_workspace(path))?),
                _ => real.push(part),
            }
            if let Some(link) = self.entries.get(&real.join("/")).filter(|entry| entry.mode == SYMLINK) {
                let target = String::from_utf8_lossy(&self.repo.blobs(&[&link.oid])?.concat()).into_owned();
                links += 1;
                if target.starts_with('/') || links > 40 {
                    return Err(leaves_workspace(path));
                }
                real.pop();
                pending.extend(target.rsplit('/').map(str::to_owned));
            }
        }
        Ok(real.join("/"))
    }

    fn read_many(&self, paths: &[String]) -> Vec<Result<Content>> {
        let entry = |path: &String| {
            let real = self.resolve(path)?;
            Ok(self.entries.get(&real).map(|entry| (self.repo.full(&real), entry.oid.as_str())))
        };
        let entries: Vec<Result<_>> = paths.iter().map(entry).collect();
        let files: Vec<_> =
            entries.iter().flatten().flatten().map(|(path, oid)| (path.as_str(), *oid)).collect();
        let has_filters =
            || !matches!(self.repo.git(&["config", "--get-regexp", "^filter[.]"]).answer(), Ok(None));
        let blobs = if !files.is_empty() && *self.has_filters.get_or_init(has_filters) {
            self.repo.contents(&files)
        } else {
            self.repo.blobs(&files.iter().map(|(_, oid)| *oid).collect::<Vec<_>>())
        };
        let mut blobs = blobs.map(Vec::into_iter);
        let content = |entry: Result<Option<_>>| match (entry?, &mut blobs) {
            (None, _) => Ok(None),
            (Some(_), Ok(blobs)) => Ok(blobs.next()),
            (Some(_), Err(error)) => Err(error.clone()),
        };
        entries.into_iter().map(content).collect()
    }
}
