//! Keeps proposals from fighting: gives each its own place in the block, and moves one that
//! conflicts onto the new base with its reviewers' edits. Nothing here does I/O.

use std::collections::BTreeMap;

use super::asked;
use crate::config::routes::Routes;
use crate::edge::git::branch::{Put, Versions, merge};
use crate::error::{Error, Result};
use crate::files::Snapshot;
use crate::formats::block::Line;
use crate::formats::{block, record_file};
use crate::lesson::{self, Id, Record};
use crate::text::{Content, Document};

/// How many proposals touch each gap between the lines of each file's block. Git merges two
/// insertions as long as one unchanged line stands between them.
#[derive(Default)]
pub struct Gaps(BTreeMap<(String, usize), usize>);

impl Gaps {
    /// Notes the gaps that a change of the file at `path` touches.
    pub fn claim(&mut self, path: &str, before: &Content, after: &Content) {
        let [old, new] = [before, after].map(lines);
        let is_same = |(a, b): &(&Line, &Line)| (a.id, &a.markdown) == (b.id, &b.markdown);
        let above = old.iter().zip(&new).take_while(is_same).count();
        let below = old[above..].iter().rev().zip(new[above..].iter().rev()).take_while(is_same).count();
        if above < old.len().max(new.len()) {
            (above..=old.len() - below)
                .for_each(|gap| *self.0.entry((path.to_owned(), gap)).or_default() += 1);
        }
    }

    /// The last of the gaps that the fewest touch.
    pub fn choose(&self, path: &str, file: &Content) -> Option<usize> {
        (0..=lines(file).len()).rev().min_by_key(|gap| self.0.get(&(path.to_owned(), *gap)))
    }
}

pub fn lines(file: &Content) -> Vec<Line> {
    file.as_deref().and_then(|bytes| block::lines(bytes).ok()).unwrap_or_default()
}

/// A branch's files as merging it would leave them, or `None` if it conflicts. So does one that Git
/// would merge into a file with two blocks.
pub fn merged(files: &[Versions]) -> Option<Vec<Content>> {
    let is_sound = |file: &Content| file.as_deref().is_none_or(|bytes| block::lines(bytes).is_ok());
    files.iter().map(|file| file.merged().filter(|merged| is_sound(merged) || !is_sound(&file.tip))).collect()
}

/// Whether a branch holds the record `asked` and its line, and nothing of a reviewer's.
pub fn is_untouched(files: &[Versions], asked: &Record, routes: &Routes) -> bool {
    let heading = routes.heading(asked.target.as_deref().unwrap_or_default());
    files.iter().filter(|file| !file.path.ends_with(&record_file::path(asked.id))).all(|file| {
        let at = lines(&file.tip).iter().position(|line| line.id == Some(asked.id));
        let ours = [block::Edit::Put { id: asked.id, title: asked.title.clone(), at }];
        block::edit(file.fork.as_deref(), heading, &ours).is_ok_and(|made| made == file.tip)
    })
}

/// What moving a branch needs to know.
pub struct Onto<'a> {
    /// The records as they stand while the request is open.
    pub records: &'a Snapshot,
    pub gaps: &'a Gaps,
    /// From the top of the repository to the workspace.
    pub folder: &'a str,
    /// The section for a block that has to be made.
    pub heading: &'a str,
}

impl Onto<'_> {
    /// A branch's files as changes of the base.
    pub fn rebuild(&self, files: &[Versions]) -> Result<Vec<Put>> {
        let ours: Vec<Id> = files.iter().filter_map(|file| asked::id_at(&file.path, self.folder)).collect();
        let put = |file: &Versions| {
            let after = match asked::id_at(&file.path, self.folder) {
                Some(id) => self.record(file, id),
                None => self.other(file, &ours),
            };
            let after = after.ok_or_else(|| {
                Error::new(format!(
                    "a reviewer's edit of {} conflicts with the base, so the branch is left as it is",
                    file.path
                ))
                .hint("merge the base into the branch, or undo that edit")
            })?;
            Ok(Put { path: file.path.clone(), before: file.base.clone(), after, mode: file.mode.clone() })
        };
        files.iter().map(put).collect()
    }

    fn record(&self, file: &Versions, id: Id) -> Option<Content> {
        if file.base == file.fork || file.tip.is_none() {
            return Some(file.tip.clone());
        }
        let (tip, current) = (asked::record(&file.tip)?, self.records.get(id)?);
        let record = lesson::merge::rebase(asked::record(&file.fork).as_ref(), current, &tip)?;
        Some(Some(record_file::render(&record).into_bytes()))
    }

    /// Makes the branch's change of `ours` in the old base and in the new. What is then left
    /// between the old base and the branch is the reviewers' own, and is merged as Git would.
    fn other(&self, file: &Versions, ours: &[Id]) -> Option<Content> {
        let (old, new) = (lines(&file.fork), lines(&file.tip));
        let (mut fork, mut base) = (file.fork.clone(), file.base.clone());
        for id in ours {
            match [&old, &new].map(|lines| lines.iter().position(|line| line.id == Some(*id))) {
                [Some(_), None] => {
                    let drop = |file: &Content| {
                        block::edit(file.as_deref(), self.heading, &[block::Edit::Drop(*id)]).ok()
                    };
                    (fork, base) = (drop(&fork)?, drop(&base)?);
                }
                [was, Some(at)] if was.is_none_or(|was| old[was].markdown != new[at].markdown) => {
                    let written =
                        Document::new(file.tip.as_deref()?).text[new[at].range.clone()].replace("\r\n", "\n");
                    fork = self.put(&fork, *id, &written, Some(at))?;
                    base = self.put(&base, *id, &written, self.gaps.choose(&file.path, &base))?;
                }
                _ => {}
            }
        }
        merge(&fork, &base, &file.tip)
    }

    /// Puts a line in a file's block just as a reviewer wrote it.
    fn put(&self, file: &Content, id: Id, written: &str, at: Option<usize>) -> Option<Content> {
        let stand_in = block::Edit::Put { id, title: id.to_string(), at };
        let file = block::edit(file.as_deref(), self.heading, &[stand_in]).ok()?;
        let line = lines(&file).into_iter().find(|line| line.id == Some(id))?;
        Some(Some(Document::new(file.as_deref()?).splice(vec![(line.range, written.to_owned())])))
    }
}
