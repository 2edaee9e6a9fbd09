//! Gathers what certainly belongs together: a record, its sightings, a line that says the same.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::certain::Certain;
use super::findings::ReaderLinks;
use super::gate::Gate;
use super::{Finding, Inputs, Reach, Standing};
use crate::lesson::{Day, Id, Link, Record, Severity, Sighting, Tag, Warning};
use crate::matching::Profile;

/// A sighting, read from a note, found by a reader, or quoted in a record.
pub struct Entry<'a> {
    pub id: Id,
    pub text: &'a str,
    pub day: Option<Day>,
    pub path: Arc<str>,
    pub line: usize,
    pub tag: Tag,
    pub labelled_rule: bool,
    pub severity: Option<Severity>,
    /// What links it, if its wording alone does not.
    pub link: Link,
    /// With one, `id` and `text` are those of the reader's sentence.
    pub finding: Option<&'a Finding>,
}

impl<'a> Entry<'a> {
    fn noted(seen: &'a Sighting, link: Link) -> Self {
        Self {
            id: seen.id,
            text: &seen.text,
            day: seen.day,
            path: seen.path.clone(),
            line: seen.line,
            tag: seen.tag,
            labelled_rule: seen.labelled_rule,
            severity: seen.severity,
            link,
            finding: None,
        }
    }

    fn found(finding: &'a Finding) -> Self {
        Self {
            id: finding.lesson,
            text: &finding.sentence,
            day: finding.day,
            path: finding.path.clone(),
            line: finding.line,
            tag: Tag::Untagged,
            labelled_rule: false,
            severity: None,
            link: Link::Read,
            finding: Some(finding),
        }
    }

    /// Where it was written. Sorts the oldest first, and those without a date last.
    pub fn note(&self) -> (bool, Option<Day>, &str) {
        (self.day.is_none(), self.day, &self.path)
    }

    pub fn order(&self) -> impl Ord {
        (self.note(), self.line, self.id)
    }
}

/// One lesson, as far as is certain.
pub struct Group<'a> {
    pub id: Id,
    pub text: &'a str,
    pub record: Option<&'a Record>,
    pub standing: Option<&'a Standing>,
    /// In order.
    pub entries: Vec<Entry<'a>>,
    /// The record's unconfirmed quotations, whose notes are gone.
    pub unconfirmed: Vec<Entry<'a>>,
    /// Its places in `Groups::profiles`.
    pub wordings: Range<usize>,
    /// By its own entries alone.
    pub gate: Gate,
    /// What the reader who grouped it said, which stands for what each of its findings says.
    pub reach: Option<Reach>,
}

impl Group<'_> {
    /// Whether `lesson` may repeat `line`, a wording of this group. A rule file has a line on every subject
    /// of its project, and a short text scores high with each long one on its subject. So a description
    /// must be in much the same words, a short line must give an order, and the shorter must be in the longer.
    pub fn may_be_repeated(&self, line: &Profile, lesson: &Profile) -> bool {
        let Some(by_hand) = self.standing.filter(|_| self.record.is_none()) else { return true };
        if !by_hand.is_instruction {
            line.is_mostly_within(lesson) && !line.is_far_shorter_than(lesson)
                || lesson.is_mostly_within(line)
        } else if line.is_far_shorter_than(lesson) {
            line.is_mostly_within(lesson) && by_hand.gives_order
        } else {
            !lesson.is_far_shorter_than(line) || lesson.is_mostly_within(line)
        }
    }

    /// A person's own rule keeps its words and its id. Where readers have a part in any other lesson, its best
    /// wording need not be its oldest.
    fn choose_wording(&mut self) {
        // First the writer's own words, then a sentence that a person corrected, then a reader's.
        let rank = |entry: &&Entry<'_>| {
            entry.finding.map(|it| (it.reach.is_none(), Id::of(&it.sentence) == it.lesson))
        };
        match (self.record, self.standing) {
            (Some(_), _) => {}
            (None, Some(rule)) => (self.id, self.text) = (Id::of(&rule.text), &rule.text),
            (None, None) => self.text = self.entries.iter().min_by_key(rank).map_or(self.text, |it| it.text),
        }
    }
}

/// Records by id, then the lessons of the notes, oldest first, then the other lines of rule files.
pub struct Groups<'a> {
    pub list: Vec<Group<'a>>,
    pub profiles: Vec<Profile>,
    /// The group of each profile.
    pub owners: Vec<usize>,
    pub certain: Certain,
    pub links: ReaderLinks<'a>,
    pub warnings: Vec<Warning>,
    by_root: FxHashMap<Id, usize>,
}

impl<'a> Groups<'a> {
    pub fn new(inputs: Inputs<'a>) -> Self {
        let mut records: Vec<_> = inputs.records.par_iter().map(Quoted::new).collect();
        records.sort_by_key(|quoted| quoted.record.id);
        let mut sightings: Vec<_> = inputs.sightings.iter().collect();
        sightings.sort_by_key(|seen| (seen.day.is_none(), seen.day, &seen.path, seen.line, seen.id));
        let mut standing: Vec<_> = inputs.standing.iter().map(|item| (item, Id::of(&item.text))).collect();
        standing.sort_by_key(|(item, _)| (&item.path, item.line));

        let mut certain = Certain::new(inputs.records, inputs.verdicts);
        for quoted in &records {
            quoted.titles.iter().for_each(|(id, _)| certain.join(quoted.record.id, *id));
        }
        follow_former_ids(&sightings, &mut certain);
        let known = || {
            let recorded = records.iter().flat_map(|quoted| quoted.record.ids());
            recorded.chain(sightings.iter().map(|seen| seen.id)).chain(standing.iter().map(|(_, id)| *id))
        };
        let citable = known().chain(inputs.findings.iter().map(|finding| finding.lesson));
        let (cited, warnings) = follow_citations(&sightings, citable, &mut certain);
        let links = ReaderLinks::follow(inputs, known(), &mut certain);

        let link = |id| match id {
            id if cited.contains(&id) => Link::Cited,
            id if links.joined.contains(&id) => Link::Read,
            _ => Link::Confirmed,
        };
        let mut entries: Vec<_> = sightings.iter().map(|seen| Entry::noted(seen, link(seen.id))).collect();
        entries.extend(links.findings.iter().map(|finding| Entry::found(finding)));
        entries.sort_by(|a, b| a.order().cmp(&b.order()));

        let (list, by_root) = (Vec::new(), FxHashMap::default());
        let mut groups =
            Self { list, profiles: Vec::new(), owners: Vec::new(), certain, links, warnings, by_root };
        for Quoted { record, .. } in &records {
            groups.open(record.id, &record.title, inputs).record = Some(record);
        }
        for entry in entries {
            groups.open(entry.id, entry.text, inputs).entries.push(entry);
        }
        let mut wordings = Vec::new();
        let found = inputs.findings.iter().map(|finding| (Id::of(finding.quotable()), finding.day));
        let in_notes = sightings.iter().map(|seen| (seen.id, seen.day)).chain(found).collect();
        for quoted in &records {
            groups.add_quotations(quoted, &in_notes, inputs);
            wordings.extend(quoted.titles.iter().copied());
        }
        for (item, id) in standing {
            groups.open(id, &item.text, inputs).standing.get_or_insert(item);
            wordings.push((id, &item.text));
        }
        for group in &mut groups.list {
            group.gate = Gate::of(group.entries.iter(), group.record, inputs);
            group.choose_wording();
            wordings.extend(group.entries.iter().map(|entry| (entry.id, entry.text)));
        }
        for (member, grouping) in groups.links.groupings.clone() {
            wordings.push((Id::of(&grouping.sentence), &grouping.sentence));
            let group = groups.find(member).map(|at| &mut groups.list[at]);
            if let Some(group) = group.filter(|it| it.record.is_none() && it.standing.is_none()) {
                (group.text, group.reach) = (&grouping.sentence, grouping.reach.or(group.reach));
            }
        }
        groups.add_profiles(wordings, inputs);
        groups
    }

    /// The place of the group that has this wording.
    pub fn find(&self, id: Id) -> Option<usize> {
        self.by_root.get(&self.certain.root(id)).copied()
    }

    pub fn profiles_of(&self, group: usize) -> &[Profile] {
        &self.profiles[self.list[group].wordings.clone()]
    }

    /// The group of `id`, which is new, and named by this wording, if there was none.
    fn open(&mut self, id: Id, text: &'a str, inputs: Inputs<'a>) -> &mut Group<'a> {
        let at = *self.by_root.entry(self.certain.root(id)).or_insert(self.list.len());
        if at == self.list.len() {
            self.list.push(Group {
                id,
                text,
                record: None,
                standing: None,
                entries: Vec::new(),
                unconfirmed: Vec::new(),
                wordings: 0..0,
                gate: Gate::of(std::iter::empty(), None, inputs),
                reach: None,
            });
        }
        &mut self.list[at]
    }

    /// A record's evidence stands in for the notes that are not here.
    fn add_quotations(
        &mut self,
        quoted: &Quoted<'a>,
        in_notes: &FxHashSet<(Id, Option<Day>)>,
        inputs: Inputs<'a>,
    ) {
        let record = quoted.record;
        for (evidence, &id) in record.evidence.iter().zip(&quoted.evidence) {
            if in_notes.contains(&(id, evidence.day)) || self.certain.different(id, record.id) {
                continue;
            }
            let is_confirmed = self.certain.same(id, record.id);
            let group = self.open(record.id, &record.title, inputs);
            let is_reworded_here = |entry: &Entry<'_>| {
                evidence.line > 0
                    && (entry.day, &*entry.path, entry.line) == (evidence.day, &evidence.path, evidence.line)
            };
            if group.entries.iter().any(is_reworded_here) {
                continue;
            }
            let link = match evidence.link {
                Link::Likely if !is_confirmed => Link::Likely,
                link @ (Link::Cited | Link::Read) => link,
                _ => Link::Confirmed,
            };
            let entries = if link.is_certain() { &mut group.entries } else { &mut group.unconfirmed };
            entries.push(Entry {
                id,
                text: &evidence.text,
                day: evidence.day,
                path: evidence.path.as_str().into(),
                line: evidence.line,
                tag: record.tag,
                labelled_rule: false,
                severity: record.severity,
                link,
                finding: None,
            });
        }
        self.open(record.id, &record.title, inputs).entries.sort_by(|a, b| a.order().cmp(&b.order()));
    }

    fn add_profiles(&mut self, wordings: Vec<(Id, &str)>, inputs: Inputs<'a>) {
        let mut seen = FxHashSet::default();
        let distinct = wordings.into_iter().filter(|(id, _)| seen.insert(*id));
        let mut wordings: Vec<_> =
            distinct.filter_map(|(id, text)| Some((self.find(id)?, id, text))).collect();
        wordings.sort_by_key(|(group, ..)| *group);
        self.profiles =
            wordings.par_iter().map(|(_, id, text)| inputs.matcher.profile_as(*id, text)).collect();
        self.owners = wordings.iter().map(|(group, ..)| *group).collect();
        for (at, owner) in self.owners.iter().enumerate() {
            let places = &mut self.list[*owner].wordings;
            *places = if places.end == at { places.start } else { at }..at + 1;
        }
    }
}

/// A record, with the ids of the texts in it.
struct Quoted<'a> {
    record: &'a Record,
    titles: Vec<(Id, &'a str)>,
    evidence: Vec<Id>,
}

impl<'a> Quoted<'a> {
    fn new(record: &'a Record) -> Self {
        let titles: Vec<_> =
            [&record.title].into_iter().chain(&record.original).map(|text| (Id::of(text), &**text)).collect();
        let id_of = |text| {
            titles.iter().find(|(_, title)| *title == text).map_or_else(|| Id::of(text), |(id, _)| *id)
        };
        let evidence = record.evidence.iter().map(|evidence| id_of(&*evidence.text)).collect();
        Self { record, titles, evidence }
    }
}

/// Lets a decision on what an earlier release read in a passage hold for what is read there now.
fn follow_former_ids(sightings: &[&Sighting], certain: &mut Certain) {
    let undecided = sightings.iter().filter(|seen| !seen.former_ids.is_empty() && !certain.is_named(seen.id));
    let decided_as =
        |seen: &&Sighting| Some((seen.id, *seen.former_ids.iter().find(|id| certain.is_named(**id))?));
    let pairs: Vec<_> = undecided.filter_map(decided_as).collect();
    pairs.into_iter().for_each(|(id, former)| certain.join(former, id));
}

/// Joins each sighting to the lesson that it cites. Gives the wordings so joined, and a warning
/// for each citation that leads nowhere.
fn follow_citations(
    sightings: &[&Sighting],
    known: impl Iterator<Item = Id>,
    certain: &mut Certain,
) -> (FxHashSet<Id>, Vec<Warning>) {
    let (mut cited, mut warnings) = (FxHashSet::default(), Vec::new());
    if sightings.iter().all(|seen| seen.cites.is_none()) {
        return (cited, warnings);
    }
    let mut known: Vec<_> = known.collect();
    known.sort_unstable();
    known.dedup();
    for seen in sightings {
        let Some(typed) = &seen.cites else { continue };
        let digits = Id::typed_digits(typed);
        let first = known.partition_point(|id| id.digits() < digits.as_str());
        let mut named = known[first..].iter().take_while(|id| id.answers_to(typed));
        let problem = match named.next() {
            None => "names no lesson",
            Some(id) if named.any(|other| !certain.same(*id, *other)) => "could be more than one lesson",
            Some(id) => {
                certain.join(*id, seen.id);
                cited.insert(seen.id);
                continue;
            }
        };
        let message = format!("`same as {typed}` {problem}; `lessons find TEXT` shows the ids");
        warnings.push(Warning::new(&seen.path, Some(seen.line), message));
    }
    (cited, warnings)
}
