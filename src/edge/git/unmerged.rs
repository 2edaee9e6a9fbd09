//! The index in the middle of a merge.

use std::collections::BTreeMap;

use super::{Entry, Repo, journal};
use crate::error::Result;
use crate::text::Content;

/// The common ancestor's version of a file, ours and theirs.
pub type Stages = [Option<Entry>; 3];

impl Repo {
    /// The workspace's files that Git could not merge.
    pub fn unmerged(&self) -> Result<BTreeMap<String, Stages>> {
        let mut files = BTreeMap::<_, Stages>::new();
        // <mode> <oid> <stage>\t<path>
        for line in self.git(&["ls-files", "--unmerged", "-z"]).fields()? {
            let Some((fields, path)) = line.split_once('\t') else { continue };
            let [mode, oid, stage] = fields.split(' ').collect::<Vec<_>>()[..] else { continue };
            let stage = ["1", "2", "3"].iter().position(|known| *known == stage);
            if let Some((path, stage)) = path.strip_prefix(&self.prefix).zip(stage) {
                files.entry(path.to_owned()).or_default()[stage] =
                    Some(Entry { mode: mode.to_owned(), oid: oid.to_owned() });
            }
        }
        Ok(files)
    }

    /// Whether `git merge --squash` has staged a branch that is not committed yet.
    pub fn is_squashing(&self) -> bool {
        self.git_dir.join("SQUASH_MSG").exists()
    }

    /// A stored file as a checkout would give it.
    pub fn checked_out(&self, path: &str, entry: Option<&Entry>) -> Result<Content> {
        entry.map(|entry| self.smudged(&self.full(path), &entry.oid)).transpose()
    }

    /// Puts `files`, each with its mode, into the index in one step, which also marks them as merged.
    pub fn stage(&self, files: &[(String, String, Content)]) -> Result<()> {
        let mut entries = BTreeMap::new();
        for (path, mode, content) in files {
            let path = self.full(path);
            let store = |bytes: &Vec<u8>| {
                self.git(&["hash-object", "-w", "--stdin", &format!("--path={path}")])
                    .input(&bytes[..])
                    .text()
            };
            let oid = content.as_ref().map(store).transpose()?;
            entries.insert(path, oid.map(|oid| Entry { mode: mode.clone(), oid }));
        }
        journal::update_index(self, &self.git_dir.join("index"), &entries)
    }
}
