//! One list of file edits, which feeds the dry run, the commit and the pull request alike.

pub mod diff;
pub mod message;

use std::collections::BTreeMap;

use crate::config::routes::Routes;
use crate::error::{Flaw, Result};
use crate::formats::{block, handwritten, queue, record_file, scope};
use crate::lesson::{Change, Day, Id, Record, Step};
use crate::text::Content;
use crate::text::document::uses_crlf;

type Rewrite = dyn Fn(Option<&[u8]>) -> Result<Content, Flaw>;

/// An edit is a function of a file, so that the same edit can be made to the file on disk, in the
/// index and in a commit, each with its own unrelated differences.
pub struct Edit {
    /// Relative to the workspace. It may be a symlink.
    pub path: String,
    pub role: Role,
    rewrite: Box<Rewrite>,
}

/// What a file is to us, which decides what happens when Git does not hold it as it is on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Written even where Git ignores it or does not track it, and then left out of the commit.
    Setup,
    /// Written even where Git ignores it. Handwritten entries stay uncommitted.
    Queue,
    /// Must be tracked, with no uncommitted edit in our block.
    RuleFile,
    /// Wholly ours, as a record or a ledger file is. Must have no uncommitted edit.
    Store,
}

#[derive(Default)]
pub struct Plan {
    pub edits: Vec<Edit>,
    /// The edits account for uncommitted changes in what we manage, so those are no reason to refuse.
    pub takes_hand_edits: bool,
}

impl Edit {
    pub fn apply(&self, file: Option<&[u8]>) -> Result<Content> {
        (self.rewrite)(file).map_err(|flaw| flaw.in_file(&self.path))
    }
}

impl Plan {
    /// The edits that bring the records, rule files and queue into line with `changes`.
    pub fn of(changes: &[Change], routes: &Routes, queue_path: &str, today: Day) -> Self {
        let mut plan = Self::default();
        plan.rule_lines(changes, routes);
        plan.records(changes);
        plan.queue_entries(changes, routes, queue_path, today);
        plan
    }

    pub fn edit(
        &mut self,
        path: &str,
        role: Role,
        rewrite: impl Fn(Option<&[u8]>) -> Result<Content, Flaw> + 'static,
    ) {
        self.edits.push(Edit { path: path.to_owned(), role, rewrite: Box::new(rewrite) });
    }

    /// Sets a file's whole content, or removes it.
    pub fn write(&mut self, path: &str, role: Role, content: Content) {
        self.edit(path, role, move |_| Ok(content.clone()));
    }

    pub fn block(&mut self, path: &str, routes: &Routes, edits: Vec<block::Edit>) {
        let heading = routes.heading(path).to_owned();
        self.edit(path, Role::RuleFile, move |file| block::edit(file, &heading, &edits));
    }

    pub fn handwritten(&mut self, path: &str, edit: handwritten::Edit) {
        self.edit(path, Role::RuleFile, move |file| handwritten::edit(file, &edit));
    }

    pub fn queue(&mut self, path: &str, routes: &Routes, edits: Vec<queue::Edit>) {
        let routes = routes.clone();
        self.edit(path, Role::Queue, move |file| queue::edit(file, &routes, &edits));
    }

    pub fn records(&mut self, changes: &[Change]) {
        for change in changes {
            let Some(record) = change.record() else { continue };
            let text = change.after.as_ref().map(record_file::render);
            self.edit(&record_file::path(record.id), Role::Store, move |file| {
                let crlf = file.is_some_and(uses_crlf);
                Ok(text
                    .as_ref()
                    .map(|text| if crlf { text.replace('\n', "\r\n") } else { text.clone() }.into_bytes()))
            });
        }
    }

    pub fn rule_lines(&mut self, changes: &[Change], routes: &Routes) {
        // Lines leave before others come, in case two of the paths are links to one file.
        let (mut drops, mut puts) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for Change { before, after } in changes {
            if let Some((before, after)) = before.as_ref().zip(after.as_ref()) {
                self.handwritten_line(before, after);
            }
            let [old, new] = [before, after]
                .map(|record| record.as_ref().and_then(|record| Some((record.rule_file()?, record))));
            if let Some((file, record)) = old.filter(|(file, _)| new.is_none_or(|(other, _)| other != *file))
            {
                drops.entry(file).or_default().push(block::Edit::Drop(record.id));
            }
            if let Some((file, record)) = new
                && let Some(format) = scope::Format::of(file)
                && old.is_none_or(|(was, old)| (was, &old.paths) != (file, &record.paths))
            {
                let (id, globs) = (record.id, record.paths.clone());
                self.edit(file, Role::RuleFile, move |file| format.cover(file, id, &globs));
            }
            let is_news = |(file, record): &(&str, &Record)| {
                old.is_none_or(|(was, old)| (was, &old.title) != (file, &record.title))
            };
            if let Some((file, record)) = new.filter(is_news) {
                puts.entry(file).or_default().push(block::Edit::Put {
                    id: record.id,
                    title: record.title.clone(),
                    at: None,
                });
            }
        }
        drops.into_iter().chain(puts).for_each(|(file, edits)| self.block(file, routes, edits));
    }

    /// A person's own line changes only with a step that a person took.
    fn handwritten_line(&mut self, before: &Record, after: &Record) {
        let is_new = |step: &&Step| !before.history().contains(step);
        let by_a_person = after.history().last().filter(is_new).is_some_and(|step| step.by.is_some());
        let Some(file) = before.written_in.as_deref().filter(|_| before.is_live() && by_a_person) else {
            return;
        };
        // Aliases name other people's lines too, which were only said to mean the same.
        let ids = vec![Id::of(&before.title)];
        if !after.is_live() || after.written_in.is_none() {
            self.handwritten(file, handwritten::Edit::RemoveLesson(ids));
        } else if after.title != before.title {
            self.handwritten(file, handwritten::Edit::RewordLesson(ids, after.title.clone()));
        }
    }

    pub fn queue_entries(&mut self, changes: &[Change], routes: &Routes, path: &str, today: Day) {
        let edits = changes.iter().filter_map(|change| match (&change.before, &change.after) {
            (_, Some(record)) if record.is_queued() => {
                Some(queue::Edit::Put { record: Box::new(record.clone()), day: today })
            }
            (Some(record), _) if record.is_queued() => Some(queue::Edit::Drop(vec![record.id])),
            _ => None,
        });
        let edits: Vec<_> = edits.collect();
        if !edits.is_empty() {
            self.queue(path, routes, edits);
        }
    }
}
