//! The rule files of one version of the workspace.

use super::{Snapshot, Source, playbooks};
use crate::config::routes::Routes;
use crate::error::Result;
use crate::lesson::Record;
use crate::text::Content;

/// One rule file, under every name that leads to it.
pub struct RuleFile {
    /// With no symlink in it, unless one leads out of the workspace.
    pub path: String,
    pub names: Vec<String>,
    pub content: Result<Content>,
}

impl RuleFile {
    /// Whether the record's line belongs here now.
    pub fn must_hold(&self, record: &Record) -> bool {
        record.rule_file().is_some_and(|target| self.names.iter().any(|name| name == target))
    }
}

/// The routes' files, the playbooks, every record's target, and `others`, whether they exist or not.
pub fn rule_files(
    source: &dyn Source,
    routes: &Routes,
    snapshot: &Snapshot,
    others: &[String],
) -> Result<Vec<RuleFile>> {
    let mut names = snapshot.targets(routes);
    names.extend(playbooks(source, routes)?);
    names.extend(others.iter().cloned());
    let names: Vec<_> = names.into_iter().collect();
    let mut files: Vec<RuleFile> = Vec::new();
    for (content, name) in source.read_many(&names).into_iter().zip(names.iter().cloned()) {
        let path = source.resolve(&name).unwrap_or_else(|_| name.clone());
        match files.iter_mut().find(|file| file.path == path) {
            Some(file) => file.names.push(name),
            None => files.push(RuleFile { path, names: vec![name], content }),
        }
    }
    Ok(files)
}
