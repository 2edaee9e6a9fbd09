//! Files as they would be after some changes, with nothing written.

use std::collections::BTreeMap;

use super::Source;
use crate::error::Result;
use crate::plan::diff::FileChange;
use crate::text::Content;

pub struct Overlay<'a> {
    base: &'a dyn Source,
    changed: BTreeMap<String, Content>,
}

impl<'a> Overlay<'a> {
    pub fn new(base: &'a dyn Source) -> Self {
        Self { base, changed: BTreeMap::new() }
    }

    pub fn apply(&mut self, changes: &[FileChange]) {
        self.changed.extend(changes.iter().map(|change| (change.path.clone(), change.after.clone())));
    }
}

impl Source for Overlay<'_> {
    fn read(&self, path: &str) -> Result<Content> {
        match self.changed.get(&self.resolve(path)?) {
            Some(content) => Ok(content.clone()),
            None => self.base.read(path),
        }
    }

    fn list(&self, dir: &str) -> Result<Vec<String>> {
        let mut paths = self.base.list(dir)?;
        paths.retain(|path| !self.changed.contains_key(path));
        let is_below = |path: &str| path.strip_prefix(dir).is_some_and(|rest| rest.starts_with('/'));
        let added = self.changed.iter().filter(|(path, content)| content.is_some() && is_below(path));
        paths.extend(added.map(|(path, _)| path.clone()));
        paths.sort_unstable();
        Ok(paths)
    }

    fn resolve(&self, path: &str) -> Result<String> {
        self.base.resolve(path)
    }

    fn read_many(&self, paths: &[String]) -> Vec<Result<Content>> {
        let read = self.base.read_many(paths).into_iter().zip(paths);
        read.map(|(content, path)| self.changed.get(path).cloned().map_or(content, Ok)).collect()
    }
}
