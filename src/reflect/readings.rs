//! All stored answers, set beside the notes as they are today.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{Answered, Found};
use super::quote::comparable;
use super::{Line, Mark, Marks, Privacy, Source};
use crate::lesson::{Day, Id, Record, Sighting, Tag};
use crate::recurrence::{Finding, Grouping};
use crate::sessions::Client;
use crate::text::{markdown, wording};
use crate::tidy::pairs::Judged;

/// One file of findings.
pub struct Stored {
    pub name: String,
    pub privacy: Privacy,
    pub answered: Answered,
}

#[derive(Default)]
pub struct Readings {
    pub findings: Vec<Finding>,
    /// Oldest first.
    pub groupings: Vec<Grouping>,
    /// Rules that repeat or contradict each other.
    pub pairs: Vec<Judged>,
    pub read: Marks,
    /// The days of which a reader has seen a session.
    pub session_days: BTreeSet<Day>,
    /// For each sentence that a reader worded: who may see it.
    worded: FxHashMap<Id, Privacy>,
    commands: BTreeSet<(Id, String)>,
    /// The sentences that cover a group. They were compared as they were worded.
    covering: FxHashSet<Id>,
}

impl Readings {
    /// A finding counts only while its line is in `notes`, and has the place and the day that the
    /// line has now. A session's stands as it was stored, since clients delete old transcripts.
    pub fn new(mut stored: Vec<Stored>, notes: &[Source]) -> Self {
        stored.sort_by(|a, b| (a.answered.at, &a.name).cmp(&(b.answered.at, &b.name)));
        let mut readings = Self::default();
        let mut places = Places::new(&stored, notes);
        // For each line: the file that first had findings there, and where those are in `findings`.
        let mut first = FxHashMap::<_, (usize, Vec<usize>)>::default();
        for (file, Stored { privacy, answered, .. }) in stored.iter().enumerate() {
            readings.read.extend(&answered.read);
            readings.pairs.extend(&answered.pairs);
            readings.session_days.extend(&answered.session_days);
            for grouping in &answered.groupings {
                readings.note_wording(Id::of(&grouping.sentence), *privacy);
                readings.covering.insert(Id::of(&grouping.sentence));
                readings.groupings.push(grouping.clone());
            }
            let mut on_line = FxHashMap::<Mark, usize>::default();
            answered.found.iter().for_each(|found| *on_line.entry(found.mark).or_default() += 1);
            for found in &answered.found {
                let Some((mark, finding)) = places.finding(found, *privacy) else { continue };
                if found.reach.is_some() || *privacy > Privacy::Shared {
                    readings.note_wording(found.lesson, *privacy);
                }
                readings.commands.extend(found.deny_command.clone().map(|command| (found.lesson, command)));
                let (owner, own) = first.entry(mark).or_insert((file, Vec::new()));
                match own[..] {
                    _ if own.iter().any(|at| readings.findings[*at].lesson == found.lesson) => {}
                    _ if *owner == file => {
                        own.push(readings.findings.len());
                        readings.findings.push(finding);
                    }
                    // Two clones read this line. Where each saw one lesson in it, that is one lesson.
                    [only] if on_line[&found.mark] == 1 => {
                        readings.findings[only].read_elsewhere_as.push(found.lesson)
                    }
                    _ => {}
                }
            }
        }
        readings
    }

    fn note_wording(&mut self, id: Id, privacy: Privacy) {
        let widest = self.worded.entry(id).or_insert(privacy);
        *widest = privacy.min(*widest);
    }

    pub fn privacy_of(&self, lesson: Id) -> Privacy {
        self.worded.get(&lesson).copied().unwrap_or_default()
    }

    /// The mark of a lesson that has not been on a group sheet yet.
    pub fn uncompared(&self, lesson: Id) -> Option<Mark> {
        let mark = Id::of_key(&format!("compared {lesson}"));
        (!self.covering.contains(&lesson) && !self.read.contains(&mark)).then_some(mark)
    }

    /// Whether no group sheet can be due. It saves a survey where there is nothing to do.
    pub fn is_all_compared(&self) -> bool {
        self.findings.iter().all(|finding| self.uncompared(finding.lesson).is_none())
    }

    /// The commands that readers would have a guard of this lesson stop. Nobody has checked them.
    pub fn suggested_commands(&self, ids: &[Id]) -> Vec<String> {
        let own = self.commands.iter().filter(|(lesson, _)| ids.contains(lesson));
        own.map(|(_, command)| command.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Takes out our guesses at untagged lessons in the lines that a reader has read. A line that
    /// cites a lesson, or has the words of a record, is no guess.
    pub fn drop_guesses(&self, sightings: &mut Vec<Sighting>, notes: &[Source], records: &[Record]) {
        let recorded: FxHashSet<_> = records.iter().flat_map(Record::ids).collect();
        let by_path: FxHashMap<_, _> = notes.iter().map(|note| (&note.path, &note.lines)).collect();
        let was_read = |seen: &Sighting| {
            let lines = by_path.get(&seen.path)?;
            let line = lines.get(lines.partition_point(|line| line.number < seen.line))?;
            Some(self.read.contains(&line.mark))
        };
        sightings.retain(|seen| {
            let is_recorded = [&seen.id].into_iter().chain(&seen.former_ids).any(|id| recorded.contains(id));
            seen.tag != Tag::Untagged || seen.cites.is_some() || is_recorded || was_read(seen) != Some(true)
        });
    }
}

/// Where the lines that have findings stand today.
struct Places<'a> {
    by_mark: FxHashMap<Mark, Vec<(&'a Source, &'a Line)>>,
    by_path: FxHashMap<&'a str, &'a Source>,
    /// The comparable form of each line, for the notes in which one has changed.
    searched: FxHashMap<&'a str, Vec<String>>,
}

impl<'a> Places<'a> {
    fn new(stored: &[Stored], notes: &'a [Source]) -> Self {
        let found = stored.iter().flat_map(|file| &file.answered.found);
        let mut by_mark: FxHashMap<_, _> = found.map(|found| (found.mark, Vec::new())).collect();
        for (note, line) in notes.iter().flat_map(|note| note.lines.iter().map(move |line| (note, line))) {
            by_mark.entry(line.mark).and_modify(|places| places.push((note, line)));
        }
        Self {
            by_mark,
            by_path: notes.iter().map(|note| (&*note.path, note)).collect(),
            searched: FxHashMap::default(),
        }
    }

    /// The finding, and the mark of its line.
    fn finding(&mut self, found: &Found, privacy: Privacy) -> Option<(Mark, Finding)> {
        let client = Client::of_place(&found.path).filter(|_| privacy == Privacy::Session);
        let (mark, path, line, day) = match client {
            Some(client) => (found.mark, Arc::from(format!("{} session", client.name())), 0, found.day),
            None => {
                self.line(found).map(|(note, line)| (line.mark, note.path.clone(), line.number, line.day))?
            }
        };
        let finding = Finding {
            id: Id::of(&found.words),
            words: found.words.clone(),
            day,
            path,
            line,
            is_private: client.is_some(),
            lesson: found.lesson,
            sentence: found.sentence.clone(),
            reach: found.reach,
            replaces: found.replaces,
            read_elsewhere_as: Vec::new(),
        };
        Some((mark, finding))
    }

    /// The very line, wherever it has moved, or else the nearest in its note that still has its words.
    fn line(&mut self, found: &Found) -> Option<(&'a Source, &'a Line)> {
        let unchanged =
            self.by_mark.get(&found.mark)?.iter().min_by_key(|(note, _)| *note.path != found.path);
        unchanged.copied().or_else(|| {
            let note = *self.by_path.get(&*found.path)?;
            let plain = |line: &Line| comparable(&wording::clean(&markdown::flatten(&line.text)));
            let texts =
                self.searched.entry(&note.path).or_insert_with(|| note.lines.iter().map(plain).collect());
            let words = Some(comparable(&found.words)).filter(|words| !words.is_empty())?;
            let holding = note.lines.iter().zip(texts).filter(|(_, text)| text.contains(&words));
            let (line, _) =
                holding.min_by_key(|(line, _)| (line.day != found.day, line.number.abs_diff(found.line)))?;
            Some((note, line))
        })
    }
}
