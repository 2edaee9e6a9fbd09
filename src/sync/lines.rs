//! Edits of our block in a rule file: reworded, new, moved and deleted lines.

use super::conflict;
use super::draft::{Draft, Effect, Place, title_of, too_long};
use crate::error::{Flaw, Result};
use crate::files::{RuleFile, Snapshot};
use crate::formats::block;
use crate::formats::block::{Edit, Line};
use crate::lesson::{Action, Amendment, Day, Evidence, Id, Link, Record, Tag, marks};
use crate::plan::{Plan, Role};
use crate::text::{Content, Document, markdown, secrets, wording};

/// A rule file and the lines of its block.
pub struct Rules {
    file: RuleFile,
    on_disk: Content,
    /// With the conflicts in our block taken one way.
    settled: Content,
    lines: Vec<Line>,
    /// The lines of the other side of a conflict.
    theirs: Vec<Line>,
    /// The file as it is committed, where that is known.
    committed: Option<Content>,
    committed_lines: Vec<Line>,
}

/// Whether a line says `title` and nothing else, however a formatter wrapped or escaped it.
pub fn says(line: &Line, title: &str) -> bool {
    // A formatter may break Chinese and Japanese between any two characters.
    let unspaced = |text: &str| text.replace(' ', "");
    let is_rewrapped =
        || title.contains(wording::is_cjk) && block::says(&unspaced(&line.markdown), &unspaced(title));
    !hides_words(line, title) && (block::says(&line.markdown, title) || is_rewrapped())
}

/// Agents read rule files raw, so words in a comment reach them, while a rendered page shows none.
fn hides_words(line: &Line, title: &str) -> bool {
    line.markdown.matches("<!--").count() > title.matches("<!--").count()
}

/// The lesson that a line would be, with its marks.
pub fn words(line: &Line, title: &str) -> marks::Marked {
    let text = match hides_words(line, title) {
        true => markdown::flatten(&line.markdown.replace("<!--", " ").replace("-->", " ")),
        false => markdown::flatten(&line.markdown),
    };
    let marked = marks::split(&text);
    marks::Marked { text: title_of(&marked.text).to_owned(), ..marked }
}

/// Whether a line is only the empty comment that formatters put between two lists.
pub fn is_spacer(line: &Line) -> bool {
    line.id.is_none() && line.markdown.replace(' ', "") == "<!---->"
}

/// The new wording that a line gives its record, if it gives one.
pub fn rewording(line: &Line, record: &Record) -> Option<String> {
    if says(line, &record.title) {
        return None;
    }
    Some(words(line, &record.title).text)
        .filter(|text| text.contains(char::is_alphanumeric) && *text != record.title)
}

/// Whether it is the record's title that was changed by hand, and the line that was left behind.
pub fn is_left_behind(record: &Record, text: &str) -> bool {
    let knows = |text| record.ids().any(|id| id == Id::of(text));
    knows(text) && !knows(&record.title)
}

/// Takes in an amendment that changes something, for a person to confirm.
pub fn amend(draft: &mut Draft<'_>, record: Record, amendment: &Amendment, place: Place<'_>) {
    let after = record.amended(amendment, draft.signed);
    let effect = if amendment.text.is_some() { Effect::Reworded } else { Effect::Edited };
    draft.decide(
        effect,
        &after,
        place,
        &after.history().last().map(|step| step.detail.to_string()).unwrap_or_default(),
    );
    draft.put(after);
}

impl Rules {
    pub fn read(file: RuleFile, committed: Option<Content>) -> Result<Self> {
        let on_disk = file.content.clone()?;
        let (settled, theirs) = on_disk.as_deref().map(conflict::settle_rule_file).unzip();
        let lines = block::lines(settled.as_deref().unwrap_or_default()).map_err(|flaw| {
            match conflict::starts(settled.as_deref().unwrap_or_default()).is_empty() {
                true => flaw.in_file(&file.path),
                false => Place { path: &file.path, line: Some(flaw.line) }
                    .error("a conflict covers both the lessons block and other text")
                    .hint("by hand, keep one block with the lines of both sides; then run this again"),
            }
        })?;
        let committed_lines =
            committed.iter().flatten().flat_map(|bytes| block::lines(bytes).unwrap_or_default()).collect();
        Ok(Self {
            file,
            on_disk,
            settled,
            lines,
            theirs: theirs.unwrap_or_default(),
            committed,
            committed_lines,
        })
    }

    pub fn names(&self) -> &[String] {
        &self.file.names
    }

    fn is_fresh(&self, line: &Line) -> bool {
        self.committed.is_some()
            && !self.committed_lines.iter().any(|old| (old.id, &old.markdown) == (line.id, &line.markdown))
    }

    fn has(&self, id: Id) -> bool {
        self.lines.iter().chain(&self.theirs).any(|line| line.id == Some(id))
    }

    /// Whether `line` was begun as a copy of the record's own line, which still stands.
    fn is_copy(&self, line: &Line, record: &Record) -> bool {
        self.lines.iter().any(|ours| std::ptr::eq(ours, line))
            && !says(line, &record.title)
            && self.lines.iter().any(|other| other.id == line.id && says(other, &record.title))
    }

    /// Takes in what the lines say. `all` are the rule files, and `committed` is the last commit's records.
    pub fn take(
        &self,
        draft: &mut Draft<'_>,
        all: &[Self],
        committed: Option<&Snapshot>,
        today: Day,
    ) -> Result<()> {
        for line in self.lines.iter().chain(&self.theirs).filter(|line| !is_spacer(line)) {
            let place = Place { path: &self.file.path, line: Some(line.line) };
            let Some(record) = line.id.and_then(|id| draft.get(id)).cloned() else {
                let was_deleted = line
                    .id
                    .zip(committed)
                    .is_some_and(|(id, old)| old.get(id).is_some_and(|old| says(line, &old.title)));
                if !was_deleted && !draft.is_merged_away(line.id, &words(line, "").text) {
                    self.propose(draft, line, place, today)?;
                }
                continue;
            };
            let earlier = [Some(draft.found), committed].map(|snapshot| snapshot?.get(line.id?));
            let is_fresh = self.is_fresh(line);
            // A merge or a revert can leave a line in any wording that the lesson has had.
            let is_old = |text: &String| {
                earlier.iter().flatten().any(|old| says(line, &old.title))
                    || (!record.is_live() || self.committed.is_none() || self.settled != self.on_disk)
                        && record.ids().any(|id| id == Id::of(text))
                        && Id::of(text) != Id::of(&record.title)
            };
            let text = rewording(line, &record).filter(|text| !is_old(text));
            if !record.is_live() || self.is_copy(line, &record) {
                if text.is_some() {
                    self.propose(draft, line, place, today)?;
                }
                continue;
            }
            if let Some(text) = &text {
                if !is_fresh && is_left_behind(&record, text) {
                    let amendment = Amendment { text: Some(record.title.clone()), target: None };
                    let mut record = record;
                    record.title.clone_from(text);
                    amend(draft, record, &amendment, place);
                    continue;
                }
                if let Some(cause) = too_long(text) {
                    return Err(place.error(cause));
                }
                if earlier.iter().flatten().any(|old| old.id == record.id && old.title != record.title) {
                    let error = place.error(format!(
                        "{} is reworded in two ways: here, and as \"{}\"",
                        record.id, record.title
                    ));
                    return Err(error.hint("make the two the same, or undo one of them, then run this again"));
                }
            }
            let is_moved = is_fresh
                && !all.iter().any(|rules| rules.file.must_hold(&record) && rules.has(record.id))
                && !self.committed_lines.iter().any(|old| old.id == line.id)
                && !self.file.must_hold(&record);
            if text.is_some() || is_moved {
                let target = is_moved.then(|| self.file.names.first().cloned());
                amend(draft, record, &Amendment { text, target }, place);
            }
        }
        Ok(())
    }

    /// Queues a line that no record stands behind.
    fn propose(&self, draft: &mut Draft<'_>, line: &Line, place: Place<'_>, today: Day) -> Result<()> {
        let marked = words(line, "");
        if !marked.text.contains(char::is_alphanumeric) || draft.worded(&marked.text).is_some() {
            return Ok(());
        }
        if let Some(cause) = too_long(&marked.text) {
            return Err(place.error(cause).hint("or move it out of the block"));
        }
        let is_for_rules = self.file.names.contains(&draft.config.routes.rule.file);
        let tag = marked.tag.unwrap_or(if is_for_rules { Tag::Rule } else { Tag::Pattern });
        let target =
            if is_for_rules { Some(&draft.config.routes.rule.file) } else { self.file.names.first() };
        let mut record = draft.proposal(&marked.text, tag, marked.severity, target.cloned(), place)?;
        let (path, text) = (self.file.path.clone(), marked.text);
        record.evidence.push(Evidence { day: Some(today), path, line: 0, link: Link::First, text });
        draft.report(
            Effect::Proposed,
            Some(record.id),
            &record.title,
            place,
            "it waits in the queue, out of the block",
        );
        draft.put(record);
        Ok(())
    }

    /// Adds the edit that makes the block show the records, if the file or its last commit needs one.
    pub fn plan(&self, draft: &mut Draft<'_>, plan: &mut Plan) -> Result<()> {
        let path = &self.file.path;
        let heading = draft.config.routes.heading(self.file.names.first().unwrap_or(path)).to_owned();
        let after = self.rewrite(draft, &heading).map_err(|flaw| flaw.in_file(path))?;
        let new_inside = inside(after.as_deref());
        let is_committed = |old: &Content| {
            inside(old.as_deref()).unwrap_or_default() == new_inside.clone().unwrap_or_default()
                && block::lines(old.as_deref().unwrap_or_default()).is_ok()
        };
        if after == self.on_disk && self.committed.as_ref().is_none_or(is_committed) {
            return Ok(());
        }
        let held = draft.records().filter(|record| self.file.must_hold(record));
        let rules = [Edit::Only(held.map(|record| (record.id, record.title.clone())).collect())];
        let on_disk = self.on_disk.clone();
        plan.edit(path, Role::RuleFile, move |version| {
            if version == on_disk.as_deref() {
                return Ok(after.clone());
            }
            // Another version gets this block and keeps its own text, unless its markers are beyond repair.
            let Ok(Some(bytes)) = block::edit(version, &heading, &rules) else { return Ok(after.clone()) };
            let document = Document::new(&bytes);
            let block = block::parse(&document)?.zip(new_inside.clone());
            Ok(Some(document.splice(Vec::from_iter(block.map(|(block, text)| (block.inside, text))))))
        });
        Ok(())
    }

    /// The file with one line for each rule that it must hold. Lines that are right keep their bytes.
    fn rewrite(&self, draft: &mut Draft<'_>, heading: &str) -> Result<Content, Flaw> {
        let (mut kept, mut splices, mut puts) = (Vec::new(), Vec::new(), Vec::new());
        let is_told = |draft: &Draft<'_>, id: Option<Id>| {
            id.is_some() && draft.taken.iter().any(|taken| taken.id == id && taken.effect != Effect::Noted)
        };
        for line in self.lines.iter().filter(|line| !is_spacer(line)) {
            let place = Place { path: &self.file.path, line: Some(line.line) };
            let text = || words(line, "").text;
            let own = line.id.and_then(|id| draft.get(id)).filter(|record| !self.is_copy(line, record));
            let record = own.or_else(|| draft.worded(&text())).cloned();
            let id = record.as_ref().map(|record| record.id);
            match record.as_ref().filter(|record| self.file.must_hold(record) && !kept.contains(&record.id)) {
                Some(record) => {
                    kept.push(record.id);
                    if line.id == id && says(line, &record.title) && secrets::find(&line.markdown).is_empty()
                    {
                        continue;
                    }
                    // An empty line with the right id, which the edit below fills in its place.
                    splices.push((line.range.clone(), format!("- <!-- {} -->\n", record.id)));
                    puts.push(Edit::Put { id: record.id, title: record.title.clone(), at: None });
                    if !is_told(draft, id) {
                        draft.report(Effect::Restored, id, &record.title, place, "");
                    }
                }
                None => {
                    splices.push((line.range.clone(), String::new()));
                    if !is_told(draft, id.or(line.id)) {
                        draft.report(
                            Effect::Dropped,
                            id,
                            &text(),
                            place,
                            &why_not(record.as_ref(), &self.file),
                        );
                    }
                }
            }
        }
        let was_at = |id: Id| self.committed_lines.iter().position(|old| old.id == Some(id));
        let mut missing: Vec<_> = draft
            .records()
            .filter(|record| self.file.must_hold(record) && !kept.contains(&record.id))
            .cloned()
            .collect();
        missing.sort_by_key(|record| {
            (
                was_at(record.id).unwrap_or(usize::MAX),
                record.last(Action::Approved).map(|step| step.at),
                record.id,
            )
        });
        for record in missing {
            if !is_told(draft, Some(record.id)) && !self.has(record.id) {
                let hint = format!("to remove it, run `lessons retire {} --reason …`", record.id);
                draft.report(
                    Effect::Restored,
                    Some(record.id),
                    &record.title,
                    Place { path: &self.file.path, line: None },
                    &hint,
                );
            }
            puts.push(Edit::Put { id: record.id, at: was_at(record.id), title: record.title });
        }
        if splices.is_empty() && puts.is_empty() {
            return Ok(self.settled.clone());
        }
        let thinned = self
            .settled
            .as_deref()
            .map(|bytes| block::editable(bytes).map(|document| document.splice(splices)));
        block::edit(thinned.transpose()?.as_deref(), heading, &puts)
    }
}

/// Why a line has no place in `file`.
pub fn why_not(record: Option<&Record>, file: &RuleFile) -> String {
    match record {
        None => "it has no record".to_owned(),
        Some(record) if file.must_hold(record) => "the block has it twice".to_owned(),
        Some(record) if record.is_live() => format!("it is approved for {}", record.place()),
        Some(record) if record.review() == crate::lesson::Review::Approved => {
            format!("it is {}", record.state())
        }
        Some(record) => format!("it is {}", record.review()),
    }
}

/// What stands between a file's markers, with plain line ends.
fn inside(bytes: Option<&[u8]>) -> Option<String> {
    let document = Document::new(bytes?);
    let block = block::parse(&document).ok()??;
    Some(document.text[block.inside].replace("\r\n", "\n"))
}
