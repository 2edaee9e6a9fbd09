//! Rules that one agent loads together, and that say the same or the opposite.

mod wording;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::wording::Wording;
use super::{Code, Finding, Line, Remedy};
use crate::agents::Agent;
use crate::config::tidy::Settings;
use crate::formats::handwritten::Form;
use crate::lesson::Id;
use crate::matching::{Index, Matcher, Profile, Relation};
use crate::recurrence::Certain;
use crate::rules::words::Scan;
use crate::text::markdown::{Span, spans};
use crate::text::wording::shorten;

/// How many of a rule's nearest neighbours are looked at.
const NEAREST: usize = 8;

/// A bullet that gives no order is compared only if it has this many content words: shorter ones are labels.
const FEWEST_WORDS: usize = 4;

/// A shorter sentence, such as "Read it first", leans on the one before it.
const FEWEST_WORDS_OF_A_SENTENCE: usize = 3;

/// A description with this many content words mostly names its own subject.
const FEWEST_WORDS_OF_A_STATEMENT: usize = 6;

/// With this many lines of one file in another, the file is a copy, and that is one finding.
const LINES_OF_A_COPY: usize = 20;

/// What a reader or a person said of two rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judged {
    /// Of a duplicate, the one to keep comes first.
    pub rules: [Id; 2],
    /// `Duplicate` or `Conflict`.
    pub code: Code,
}

pub struct Inputs<'a> {
    pub matcher: &'a Matcher,
    pub settings: &'a Settings,
    pub certain: &'a Certain,
    pub judged: &'a [Judged],
}

struct Entry<'a> {
    line: &'a Line<'a>,
    profile: Profile,
}

impl Entry<'_> {
    fn wording(&self) -> Wording<'_> {
        Wording { text: self.line.text, profile: &self.profile }
    }
}

/// At most one finding of each kind for a line.
pub fn find<'a>(lines: &'a [Line<'a>], inputs: &Inputs<'_>) -> Vec<Finding> {
    let entry = |line: &'a Line<'a>| Entry { line, profile: inputs.matcher.profile(line.text) };
    let entries: Vec<_> =
        lines.par_iter().filter(|line| stands_alone(line)).map(entry).filter(is_rule).collect();
    let index = Index::new(entries.iter().map(|entry| &entry.profile));
    let floor = inputs.settings.duplicate.min(inputs.settings.conflict);
    let lists = lists_by_rule(lines);
    let by_words = entries.par_iter().enumerate().flat_map_iter(|(place, later)| {
        let near =
            index.near_among(&later.profile, floor, 0..place).into_iter().map(|(other, _)| &entries[other]);
        near.take(NEAREST).filter_map(|earlier| compare(earlier, later, &lists, inputs)).collect::<Vec<_>>()
    });
    let mut findings: Vec<_> = by_words.collect();
    findings.extend(by_judgement(&entries, inputs));
    let mut seen = FxHashSet::default();
    findings.retain(|it| {
        seen.insert((it.code, it.rule.path.clone(), it.rule.id, it.rule.place.map(|at| at.copy)))
    });
    fold_copies(findings)
}

/// Taking a copy's lines out one by one would leave its headings and code blocks, so that is left to a person.
fn fold_copies(findings: Vec<Finding>) -> Vec<Finding> {
    let (mut folded, mut by_files) = (Vec::new(), BTreeMap::<_, Vec<Finding>>::new());
    for finding in findings {
        match finding
            .other
            .as_ref()
            .filter(|other| finding.code == Code::Duplicate && other.path != finding.rule.path)
        {
            Some(other) => {
                by_files.entry((finding.rule.path.clone(), other.path.clone())).or_default().push(finding)
            }
            None => folded.push(finding),
        }
    }
    for ((copy, original), mut findings) in by_files {
        let count = findings.len();
        if count >= LINES_OF_A_COPY {
            findings.sort_by_key(|it| it.rule.line);
            findings.truncate(1);
            findings.iter_mut().for_each(|first| {
                first.key = Id::of_key(&format!("copy {copy} {original}")).digits().to_owned();
                first.message = format!(
                    "it is the first of {count} lines that {original} has too, and an agent loads both files"
                );
                (first.remedy, first.saves) = (None, 0);
            });
        }
        folded.append(&mut findings);
    }
    folded
}

fn stands_alone(line: &Line<'_>) -> bool {
    let introduces = line.written.is_some_and(|written| written.passage.introduces);
    // A bare command or path says something only with its heading, and may be needed under each.
    let has_prose = line.record.is_some()
        || spans(line.text)
            .iter()
            .any(|span| matches!(span, Span::Prose(it) if it.contains(char::is_alphabetic)));
    has_prose
        && line.form() != Form::Command
        && !introduces
        && line.file.is_some_and(|file| !file.loaded.is_empty())
}

fn is_rule(entry: &Entry<'_>) -> bool {
    let words = entry.profile.words().count();
    match entry.line.form() {
        Form::Sentence => entry.line.is_instruction() && words >= FEWEST_WORDS_OF_A_SENTENCE,
        form => entry.line.is_instruction() || form == Form::Bullet && words >= FEWEST_WORDS,
    }
}

fn compare(
    earlier: &Entry<'_>,
    later: &Entry<'_>,
    lists: &Lists<'_>,
    inputs: &Inputs<'_>,
) -> Option<Finding> {
    let (a, b) = (earlier.line, later.line);
    if inputs.certain.different(a.id, b.id) || are_for_different_cases(a, b) {
        return None;
    }
    let comparison = inputs.matcher.compare(&later.profile, &earlier.profile);
    let are_orders = a.is_instruction() && b.is_instruction();
    match comparison.relation? {
        Relation::Same if !are_neighbours(a, b) && [earlier, later].into_iter().all(describes) => None,
        Relation::Same => duplicate(&[(b, a), (a, b)], "repeats"),
        Relation::Likely if are_orders && comparison.score >= inputs.settings.duplicate => {
            let by = |test: &dyn Fn(Wording<'_>, Wording<'_>) -> bool, verb| {
                let pairs = [(later, earlier), (earlier, later)].into_iter();
                let pairs = pairs
                    .filter(|(spare, kept)| !is_member(spare.line) && test(spare.wording(), kept.wording()));
                duplicate(&pairs.map(|(spare, kept)| (spare.line, kept.line)).collect::<Vec<_>>(), verb)
            };
            by(&|spare, kept| spare.is_said_by(kept, inputs.matcher), "says nothing beyond")
                .or_else(|| by(&|spare, kept| spare.is_a_case_of(kept), "says much the same as"))
        }
        Relation::Conflict
            if are_orders
                && ![earlier, later].into_iter().any(opens_with_a_name)
                && !share_a_list(a.id, b.id, lists)
                && !is_about_its_heading(earlier, later, inputs.matcher)
                && !is_about_its_heading(later, earlier, inputs.matcher)
                && comparison.score >= inputs.settings.conflict
                && earlier.wording().is_on_the_matter_of(later.wording()) =>
        {
            conflict(b, a, &comparison.warnings.join("; "))
        }
        _ => None,
    }
}

/// Whether it tells of what its heading names, as the list of a table's columns does. The same words
/// under another heading tell of something else.
fn describes(entry: &Entry<'_>) -> bool {
    let line = entry.line;
    let is_short = !line.is_instruction() && entry.profile.words().count() < FEWEST_WORDS_OF_A_STATEMENT;
    is_short || opens_with_a_name(entry) && !Scan::of(line.text).gives_order()
}

/// As a list of commands or columns does, which tells what each is.
fn opens_with_a_name(entry: &Entry<'_>) -> bool {
    entry.line.record.is_none() && entry.line.text.starts_with('`')
}

/// Whether what sets `rule` apart from `other` is a name in its own heading, so that it is for that case.
fn is_about_its_heading(rule: &Entry<'_>, other: &Entry<'_>, matcher: &Matcher) -> bool {
    rule.line.context().any(|heading| {
        let heading = matcher.profile(heading);
        let mut own = rule.profile.words_beyond(&other.profile).filter(|word| !word.is_light);
        own.any(|word| heading.words().any(|named| named.key == word.key))
    })
}

/// The lists and paragraphs in which each rule stands, by file and place.
type Lists<'a> = FxHashMap<Id, Vec<(&'a str, usize)>>;

fn lists_by_rule<'a>(lines: &[Line<'a>]) -> Lists<'a> {
    let mut lists = Lists::default();
    for (id, written) in lines.iter().filter_map(|line| Some((line.id, line.written?))) {
        lists.entry(id).or_default().push((&written.path, written.passage.container));
    }
    lists
}

/// Two rules that stand in one list anywhere were written together, and differ on purpose.
fn share_a_list(a: Id, b: Id, lists: &Lists<'_>) -> bool {
    lists.get(&a).zip(lists.get(&b)).is_some_and(|(a, b)| a.iter().any(|list| b.contains(list)))
}

fn are_neighbours(a: &Line<'_>, b: &Line<'_>) -> bool {
    a.written
        .zip(b.written)
        .is_some_and(|(a, b)| a.path == b.path && a.passage.container == b.passage.container)
}

/// Whether it hangs below another line, and means what it does only together with that one.
fn is_member(line: &Line<'_>) -> bool {
    line.written.is_some_and(|written| written.passage.introduction.is_some())
}

/// Whether each belongs to a procedure or a case of its own, where the same words are no waste.
fn are_for_different_cases(a: &Line<'_>, b: &Line<'_>) -> bool {
    let Some((x, y)) = a.written.zip(b.written).map(|(a, b)| (&a.passage, &b.passage)) else { return false };
    let are_apart = x.container != y.container || a.path() != b.path();
    let is_part = |form| matches!(form, Form::Step | Form::TableRow);
    let have_own_openings =
        x.introduction.is_some() && y.introduction.is_some() && x.introduction != y.introduction;
    are_apart && (is_part(x.form) && is_part(y.form) || have_own_openings)
}

/// The pairs that words alone do not show.
fn by_judgement(entries: &[Entry<'_>], inputs: &Inputs<'_>) -> Vec<Finding> {
    let mut places = FxHashMap::default();
    let mut firsts = FxHashMap::default();
    let mut findings = Vec::new();
    for (place, Entry { line, .. }) in entries.iter().enumerate() {
        places.entry(line.id).or_insert(place);
        let first = entries[*firsts.entry(inputs.certain.root(line.id)).or_insert(place)].line;
        if first.id != line.id {
            findings.extend(duplicate(&[(line, first), (first, line)], "was linked as the same as"));
        }
    }
    for Judged { rules: [a, b], code } in inputs.judged {
        let Some((a, b)) = places.get(a).zip(places.get(b)).filter(|(a, b)| a != b) else { continue };
        let (kept, spare) = (entries[*a].line, entries[*b].line);
        let (earlier, later) = if a < b { (kept, spare) } else { (spare, kept) };
        if inputs.certain.different(earlier.id, later.id) {
            continue;
        }
        findings.extend(match code {
            Code::Conflict => conflict(later, earlier, "a reader says so"),
            _ => duplicate(&[(spare, kept)], "adds nothing, a reader finds, to"),
        });
    }
    findings
}

/// The first of `choices`, each a line to spare and one to keep, by which no agent would lose the rule.
fn duplicate(choices: &[(&Line<'_>, &Line<'_>)], verb: &str) -> Option<Finding> {
    let possible = choices.iter().filter(|(spare, kept)| is_loaded_with(spare, kept));
    // A step would be missed from its procedure, and a guard goes with its record.
    let possible = possible.filter(|(spare, kept)| spare.form() != Form::Step || are_neighbours(spare, kept));
    let is_needed = |line: &Line<'_>| line.record.is_some_and(|it| it.is_enforced());
    let (spare, kept) = possible.min_by_key(|(spare, _)| is_needed(spare))?;
    Some(pair(Code::Duplicate, spare, kept, verb, "").taking_out(spare, Remedy::Remove))
}

/// A rule for one folder may overrule a general one, so only rules of one scope conflict.
fn conflict(later: &Line<'_>, earlier: &Line<'_>, why: &str) -> Option<Finding> {
    let (these, those) = (&later.file?.loaded, &earlier.file?.loaded);
    let have_own_paths = later.record.zip(earlier.record).is_some_and(|(a, b)| a.paths != b.paths);
    (these.iter().any(|loaded| those.contains(loaded)) && !have_own_paths)
        .then(|| pair(Code::Conflict, later, earlier, "may contradict", &format!(" ({why})")))
}

/// Whether every agent that loads `line` has `other` by then.
fn is_loaded_with(line: &Line<'_>, other: &Line<'_>) -> bool {
    line.file.zip(other.file).is_some_and(|(file, other)| {
        let is_covered = |it: &crate::rules::Loaded| {
            other.scope_for(it.agent).is_some_and(|scope| scope.includes(&it.scope))
        };
        // Other agents' editors and review bots read their own file alone, though their terminal clients borrow CLAUDE.md.
        let is_borrowed = other.path.ends_with("CLAUDE.md") && file.scope_for(Agent::Claude).is_none();
        file.path == other.path || !is_borrowed && file.loaded.iter().all(is_covered)
    })
}

fn pair(code: Code, line: &Line<'_>, other: &Line<'_>, verb: &str, why: &str) -> Finding {
    let message = format!("it {verb} {}:{}, \"{}\"{why}", other.path(), other.line, shorten(other.text, 100));
    let copy = line.written.map_or(0, |written| written.copy);
    let about = format!("{} {} {copy}", other.id, line.path());
    Finding { other: Some(other.rule()), ..Finding::new(code, line, &about, message) }
}
