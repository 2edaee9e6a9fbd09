//! Edits of the queue: handwritten entries, answers, rewordings and remarks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Effect, Place, title_of, too_long};
use super::status::Answer;
use super::{conflict, entry, lines};
use crate::error::{Flaw, Result};
use crate::formats::queue;
use crate::formats::queue::{Edit, Entry};
use crate::lesson::{Action, Amendment, Day, Evidence, Id, Link, Record, Request, Review, Tag, Warning};
use crate::text::{Content, secrets};

pub struct Queue {
    /// With any conflict taken our way.
    content: Content,
    pub entries: Vec<Entry>,
    /// The entries of the other side of a conflict.
    theirs: Vec<Entry>,
    /// The entries as they are committed, where that is known.
    committed: Option<Vec<Entry>>,
    /// Lessons whose entries stay as they were written.
    held: FxHashSet<Id>,
}

/// The id by which an edit of the queue finds an entry.
pub fn name(entry: &Entry) -> Id {
    entry.id.unwrap_or_else(|| Id::of(&entry.title))
}

/// The record that an entry is about.
fn record_of<'a>(draft: &'a Draft<'_>, entry: &Entry) -> Option<&'a Record> {
    entry.id.and_then(|id| draft.get(id)).or_else(|| draft.worded(&entry.title))
}

fn lesson_of(draft: &Draft<'_>, entry: &Entry) -> Id {
    record_of(draft, entry).map_or_else(|| name(entry), |record| record.id)
}

impl Queue {
    pub fn read(content: Option<&[u8]>, committed: Option<Vec<Entry>>) -> Result<Self, Flaw> {
        let (content, theirs) = content.map(conflict::settle_queue).transpose()?.unzip();
        let entries = queue::entries(content.as_deref().unwrap_or_default())?;
        Ok(Self {
            content,
            entries,
            theirs: theirs.unwrap_or_default(),
            committed,
            held: FxHashSet::default(),
        })
    }

    pub fn holds_any(&self) -> bool {
        !self.held.is_empty()
    }

    /// Takes in the handwritten entries that decide nothing, and holds every entry that might.
    pub fn adopt(&mut self, draft: &mut Draft<'_>) -> Result<()> {
        for entry in &self.entries {
            let is_plain = match entry.id {
                Some(id) => {
                    draft.get(id).is_some_and(|record| entry::agrees(entry, record, &draft.config.routes))
                }
                None => entry::answer(entry) == Answer::Pending && too_long(&entry.title).is_none(),
            };
            if !is_plain {
                self.held.insert(lesson_of(draft, entry));
            }
            if !is_plain && entry.id.is_none() {
                let cause = too_long(&entry.title)
                    .unwrap_or("this handwritten entry has an answer, which only `lessons sync` takes");
                draft.left.push(Warning::new(&draft.config.queue, Some(entry.line), cause));
            }
        }
        for entry in self.entries.iter().filter(|entry| entry.id.is_none()) {
            if !self.held.contains(&lesson_of(draft, entry)) {
                take_words(draft, entry)?;
            }
        }
        Ok(())
    }

    /// Takes in every entry whose meaning is clear, and holds the others.
    pub fn take(&mut self, draft: &mut Draft<'_>) -> Result<()> {
        let path = &draft.config.queue;
        for (entry, is_ours) in self
            .entries
            .iter()
            .map(|entry| (entry, true))
            .chain(self.theirs.iter().map(|entry| (entry, false)))
        {
            let cause = match entry::answer(entry) {
                _ if record_of(draft, entry).is_some_and(|record| entry::status_agrees(entry, record)) => {
                    too_long(&entry.title)
                }
                Answer::Unclear => {
                    Some("its status is not understood: write `Pending`, `Approved` or `Rejected: why`")
                }
                Answer::Rejected(None) => Some("a rejection needs its reason: write `Status: Rejected: why`"),
                Answer::Pending => too_long(&entry.title),
                // The answer was given to other words than those that it would decide.
                _ if entry.id.is_some_and(|id| draft.get(id).is_some_and(|record| record.id != id)) => Some(
                    "its lesson has since been merged into another: write `Pending` here, and answer that one",
                ),
                _ => too_long(&entry.title),
            };
            // Our own long titles grow by a full stop.
            let Some(cause) = cause.filter(|_| {
                !record_of(draft, entry)
                    .is_some_and(|record| entry::agrees(entry, record, &draft.config.routes))
            }) else {
                continue;
            };
            if !is_ours {
                let error = Place { path, line: Some(entry.line) }
                    .error(format!("on the other side of the merge, {cause}"));
                return Err(error.hint("mend that entry, then run this again"));
            }
            draft.left.push(Warning::new(path, Some(entry.line), format!("left as it is, because {cause}")));
            self.held.insert(lesson_of(draft, entry));
        }
        let mut answered = FxHashSet::default();
        for entry in self.entries.iter().chain(&self.theirs) {
            if self.held.contains(&lesson_of(draft, entry)) {
                continue;
            }
            let is_fresh = self.committed.as_ref().is_some_and(|committed| {
                !committed
                    .iter()
                    .any(|old| (old.id, &old.title, &old.details) == (entry.id, &entry.title, &entry.details))
            });
            // After an edit of the record itself, an entry that nobody touched is merely out of date.
            let is_overtaken = !is_fresh
                && entry.id.is_some_and(|id| {
                    draft.taken.iter().any(|taken| taken.is_decision && taken.id == Some(id))
                });
            let is_deleted = is_overtaken && record_of(draft, entry).is_none();
            if is_deleted || draft.is_merged_away(entry.id, &entry.title) {
                continue;
            }
            let record = take_words(draft, entry)?;
            if !is_overtaken && !answered.contains(&record.id) && take_answer(draft, entry, &record, is_fresh)
            {
                answered.insert(record.id);
            }
        }
        Ok(())
    }

    /// The edits that make the queue show the records. With `only_handwritten`, those that replace
    /// its handwritten entries and no others.
    pub fn edits(&self, draft: &Draft<'_>, today: Day, only_handwritten: bool) -> [Vec<Edit>; 2] {
        let (mut drops, mut shown) = (Vec::new(), FxHashMap::<Id, Vec<&Entry>>::default());
        for entry in self.entries.iter().filter(|entry| !self.held.contains(&lesson_of(draft, entry))) {
            let record = record_of(draft, entry).filter(|record| record.is_queued());
            record.into_iter().for_each(|record| shown.entry(record.id).or_default().push(entry));
            let is_replaced = record.is_some_and(|record| record.ids().any(|id| id == name(entry)));
            if !is_replaced && (entry.id.is_none() || !only_handwritten) {
                drops.push(name(entry));
            }
        }
        let is_stale = |record: &&Record| {
            let entries = shown.get(&record.id).map_or(&[][..], Vec::as_slice);
            match entries {
                _ if only_handwritten => entries.iter().any(|entry| entry.id.is_none()),
                [entry] if self.theirs.is_empty() && !draft.is_changed(record.id) => {
                    !entry::agrees(entry, record, &draft.config.routes)
                }
                _ => true,
            }
        };
        let put = |record: &Record| {
            let earlier = self
                .committed
                .iter()
                .flatten()
                .chain(&self.theirs)
                .chain(&self.entries)
                .find(|entry| record.ids().any(|id| id == name(entry)));
            Edit::Put {
                record: Box::new(record.clone()),
                day: earlier.and_then(|entry| entry.day).unwrap_or(today),
            }
        };
        let queued = draft.records().filter(|record| record.is_queued() && !self.held.contains(&record.id));
        [vec![Edit::Drop(drops)], queued.filter(is_stale).map(put).collect()]
    }

    /// The whole queue after `edits`, with no token in it.
    pub fn rewrite(&self, draft: &Draft<'_>, edits: &[Vec<Edit>; 2]) -> Result<Content, Flaw> {
        let edit = |content: Content, edits: &Vec<Edit>| {
            queue::edit(content.as_deref(), &draft.config.routes, edits)
        };
        Ok(edits.iter().try_fold(self.content.clone(), edit)?.map(masked))
    }

    /// Accounts for the entries that `edits` remove or put back, where nothing else explains it.
    pub fn report(&self, draft: &mut Draft<'_>, edits: &[Vec<Edit>; 2]) {
        let path = &draft.config.queue;
        let is_told = |draft: &Draft<'_>, id: Id| draft.taken.iter().any(|taken| taken.id == Some(id));
        for edit in edits.iter().flatten() {
            match edit {
                Edit::Put { record, .. } if !is_told(draft, record.id) => {
                    let entry = self.entries.iter().find(|entry| entry.id == Some(record.id));
                    if entry.is_none_or(|entry| !entry::agrees(entry, record, &draft.config.routes)) {
                        let place = Place { path, line: entry.map(|entry| entry.line) };
                        draft.report(Effect::Restored, Some(record.id), &record.title, place, "");
                    }
                }
                Edit::Put { .. } => {}
                Edit::Drop(names) => {
                    for entry in self.entries.iter().filter(|entry| names.contains(&name(entry))) {
                        let known = record_of(draft, entry)
                            .map(|record| (record.id, format!("it is {}", record.review())));
                        let (id, why) = known.unzip();
                        if !is_told(draft, id.unwrap_or_else(|| name(entry))) {
                            let place = Place { path, line: Some(entry.line) };
                            draft.report(
                                Effect::Dropped,
                                id,
                                &entry.title,
                                place,
                                why.as_deref().unwrap_or("it has no record"),
                            );
                        }
                    }
                }
            }
        }
    }
}

/// `bytes` with each token masked.
pub fn masked(bytes: Vec<u8>) -> Vec<u8> {
    let mask =
        |chunk: std::str::Utf8Chunk<'_>| [secrets::mask(chunk.valid()).as_bytes(), chunk.invalid()].concat();
    bytes.utf8_chunks().flat_map(mask).collect()
}

/// Takes an entry's lesson, evidence and remarks into a record, and gives that record.
fn take_words(draft: &mut Draft<'_>, entry: &Entry) -> Result<Record> {
    let path = &draft.config.queue;
    let place = Place { path, line: Some(entry.line) };
    if let Some(mut record) = record_of(draft, entry).cloned() {
        if entry::keep(entry, path, &mut record) || entry.id.is_none() {
            let detail = if entry.id.is_none() {
                format!("it repeats a lesson that is {}", record.review())
            } else {
                String::new()
            };
            draft.report(Effect::Noted, Some(record.id), &record.title, place, &detail);
            draft.put(record.clone());
        }
        return Ok(record);
    }
    let (title, routes) = (title_of(&entry.title), &draft.config.routes);
    let target = entry::target(entry, routes);
    let for_packets = target == Some(None);
    let target = target.flatten().filter(|target| target != path);
    let mut record =
        draft.proposal(title, entry.tag.unwrap_or(Tag::Untagged), entry.severity, target, place)?;
    record.target.take_if(|_| for_packets);
    entry::keep(entry, path, &mut record);
    if record.evidence.is_empty() {
        let (path, text) = (path.clone(), title.to_owned());
        record.evidence.push(Evidence { day: entry.day, path, line: 0, link: Link::First, text });
    }
    draft.report(Effect::Proposed, Some(record.id), title, place, &format!("for {}", record.place()));
    draft.put(record.clone());
    Ok(record)
}

/// Takes what an entry decides about its record, and says whether that is anything.
fn take_answer(draft: &mut Draft<'_>, entry: &Entry, record: &Record, is_fresh: bool) -> bool {
    let (place, signed) = (Place { path: &draft.config.queue, line: Some(entry.line) }, draft.signed);
    // Left over from before a merge or a revert, an entry can show a wording that has been replaced.
    let is_old_wording = !is_fresh && record.ids().any(|id| id == Id::of(&entry.title));
    let is_ours = entry.id == Some(record.id);
    let amendment = Amendment {
        text: (is_ours && !entry.says(&record.title) && !is_old_wording)
            .then(|| title_of(&entry.title).to_owned()),
        target: entry::target(entry, &draft.config.routes).filter(|target| {
            is_ours && is_fresh && record.request() == Some(Request::Promote) && *target != record.target
        }),
    };
    let mut after = record.clone();
    match entry::answer(entry) {
        _ if entry::status_agrees(entry, record) => {}
        // An answer that was given before is no new one.
        Answer::Approved
            if !is_fresh && record.request().is_none() && record.last(Action::Approved).is_some() => {}
        Answer::Approved => {
            let into = record.merge_into().and_then(|id| draft.get(id));
            let changes = record.approve(into, &amendment, signed);
            let Some(decided) = changes.last().and_then(|change| change.after.clone()) else { return false };
            let effect =
                if record.request() == Some(Request::Retire) { Effect::Retired } else { Effect::Approved };
            let shown = if decided.id == record.id { &decided } else { record };
            draft.decide(
                effect,
                shown,
                place,
                &decided.history().last().map(|step| step.detail.to_string()).unwrap_or_default(),
            );
            draft.apply(changes);
            return true;
        }
        Answer::Rejected(Some(reason)) => {
            let was_given = record.history().iter().any(|step| {
                step.action.is_decision() && entry::shows_rejection(entry, &step.detail.to_string())
            });
            let Some(rejected) = record.reject(&reason, signed).filter(|_| is_fresh || !was_given) else {
                return false;
            };
            draft.decide(Effect::Rejected, &rejected, place, &reason);
            draft.put(rejected);
            return true;
        }
        Answer::Pending
            if is_fresh && is_ours && entry::has_status(entry) && record.review() == Review::Rejected =>
        {
            after = record.reopen(signed);
            draft.decide(Effect::Reopened, &after, place, "");
        }
        _ => {}
    }
    let is_amended = amendment.text.is_some() || amendment.target.is_some();
    let is_changed = is_amended || after != *record;
    if is_amended {
        lines::amend(draft, after, &amendment, place);
    } else if is_changed {
        draft.put(after);
    }
    is_changed
}
