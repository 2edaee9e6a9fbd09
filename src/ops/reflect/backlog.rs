//! What no reader has seen yet, and the lessons that a reader is told of.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::config::reflect::SHEET_CHARACTERS;
use crate::edge::transcripts::{self, Session, Summary, Wanted};
use crate::error::Result;
use crate::files::Snapshot;
use crate::lesson::{Day, Warning};
use crate::reflect::sheet::Work;
use crate::reflect::{Known, Line, Marks, Privacy, Sheet, Size, Source, Unread, known_lessons, known_rules};
use crate::text::wording::count_cjk;
use crate::workspace::{Knowledge, Workspace};

/// Holds for English prose. Chinese and Japanese take about a token for each character.
const CHARACTERS_IN_A_TOKEN: usize = 4;

/// What is to be read.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub sessions: bool,
    /// The rules in force, to be compared with each other.
    pub rules: bool,
    pub since: Option<Day>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    pub unread: Unread,
    /// About how many sheets that takes, and how many tokens they have.
    pub sheets: usize,
    pub tokens: usize,
    /// What was found of sessions, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sessions: Option<Summary>,
}

pub struct Backlog {
    pub warnings: Vec<Warning>,
    knowledge: Knowledge,
    snapshot: Snapshot,
    sources: Vec<Source>,
    since: Option<Day>,
    /// The notes that Git ignores.
    ignored: FxHashSet<String>,
    known: OnceCell<Vec<Known>>,
    rules: Vec<Known>,
    /// What there is of unread sessions beyond those among `sources`.
    further: Unread,
    /// The characters of all unread sessions that cost a token each.
    dense_in_sessions: usize,
    sessions: Option<Summary>,
}

impl Backlog {
    pub fn load(workspace: &Workspace, scope: &Scope) -> Result<Self> {
        Self::with_room(workspace, scope, *SHEET_CHARACTERS.end())
    }

    /// Enough for `estimate`: sessions are counted, and none is loaded.
    pub fn count(workspace: &Workspace, scope: &Scope) -> Result<Self> {
        Self::with_room(workspace, scope, 0)
    }

    fn with_room(workspace: &Workspace, scope: &Scope, room: usize) -> Result<Self> {
        let snapshot = workspace.snapshot()?;
        let (mut knowledge, mut sources) = Knowledge::load_with_unread(workspace, &snapshot)?;
        let mut ignored = FxHashSet::default();
        let wanted = Wanted { read: &knowledge.readings.read, since: scope.since, room };
        let unread =
            scope.sessions.then(|| transcripts::unread(&workspace.disk.root, &workspace.env, wanted));
        let is_idle = sources.is_empty()
            && unread.as_ref().is_none_or(|unread| unread.passages == 0)
            && knowledge.readings.is_all_compared();
        if let Some(repo) = workspace.repo.as_ref().filter(|_| !is_idle) {
            let noted = knowledge.notes.sightings.iter().map(|seen| &*seen.path);
            let paths: FxHashSet<_> = sources.iter().map(|source| &*source.path).chain(noted).collect();
            ignored.extend(repo.ignored(&Vec::from_iter(paths))?);
        }
        for source in sources.iter_mut().filter(|source| ignored.contains(&*source.path)) {
            source.privacy = Privacy::Ignored;
        }
        let known = if is_idle { OnceCell::from(Vec::new()) } else { OnceCell::new() };
        let mut warnings = std::mem::take(&mut knowledge.warnings);
        let dense_in_sessions = unread.as_ref().map_or(0, |unread| unread.dense);
        let (mut further, mut sessions) = (Unread::default(), None);
        if let Some(mut unread) = unread {
            let loaded: Vec<_> = unread.loaded.into_iter().map(source_of).collect();
            let counted = Unread::of(&loaded, &Marks::default(), None);
            (further.sessions, further.characters) = (
                unread.files.saturating_sub(counted.sessions),
                unread.characters.saturating_sub(counted.characters),
            );
            sources.extend(loaded);
            warnings.append(&mut unread.summary.warnings);
            sessions = Some(unread.summary);
        }
        let rules = if scope.rules { known_rules(&snapshot.records, &knowledge.rules) } else { Vec::new() };
        Ok(Self {
            warnings,
            knowledge,
            snapshot,
            sources,
            since: scope.since,
            ignored,
            known,
            rules,
            further,
            dense_in_sessions,
            sessions,
        })
    }

    /// `skipped` is what was set aside.
    pub fn next_sheet(&self, size: Size, skipped: &Marks) -> Option<Sheet> {
        let read = &self.knowledge.readings.read;
        let both: Option<Marks> = (!skipped.is_empty()).then(|| read | skipped);
        self.work(both.as_ref().unwrap_or(read)).next_sheet(size)
    }

    pub fn estimate(&self, size: Size) -> Estimate {
        let read = &self.knowledge.readings.read;
        let mut unread = Unread::of(&self.sources, read, self.since);
        unread.sessions += self.further.sessions;
        unread.characters += self.further.characters;
        let (sheets, characters) = self.work(read).estimate(&unread, size);
        let notes = self.sources.iter().filter(|source| source.privacy != Privacy::Session);
        let lines = notes.flat_map(|source| source.unread(read, self.since));
        let dense = lines.map(|line| count_cjk(&line.text)).sum::<usize>() + self.dense_in_sessions;
        Estimate {
            unread,
            sheets,
            tokens: characters.saturating_sub(dense) / CHARACTERS_IN_A_TOKEN + dense,
            sessions: self.sessions.clone(),
        }
    }

    fn work<'a>(&'a self, done: &'a Marks) -> Work<'a> {
        let Self { knowledge, snapshot, ignored, .. } = self;
        let known = self.known.get_or_init(|| {
            known_lessons(
                &knowledge.survey(&snapshot.records),
                &knowledge.standing,
                &knowledge.readings,
                ignored,
            )
        });
        Work {
            sources: self.sources.iter().collect(),
            done,
            since: self.since,
            known,
            rules: &self.rules,
            matcher: &knowledge.matcher,
        }
    }
}

fn source_of(Session { place, passages }: Session) -> Source {
    let lines =
        passages.into_iter().map(|(day, it)| Line { number: it.line, day, text: it.text, mark: it.mark });
    Source { path: place.into(), privacy: Privacy::Session, lines: lines.collect() }
}
