//! Rules that one agent loads together, and that say the same or the opposite.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Code, Finding, Line, Remedy};
use crate::config::tidy::Settings;
use crate::formats::handwritten::Form;
use crate::lesson::Id;
use crate::matching::{Index, Matcher, Profile, Relation};
use crate::recurrence::Certain;
use crate::rules::words::{List, Scan};
use crate::text::markdown::{Span, spans};
use crate::text::wording;

/// How many of a rule's nearest neighbours are looked at.
const NEAREST: usize = 8;

/// A bullet that gives no order is compared only if it has this many content words: shorter ones are labels.
const FEWEST_WORDS: usize = 4;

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

/// At most one finding of each kind for a line.
pub fn find<'a>(lines: &'a [Line<'a>], inputs: &Inputs<'_>) -> Vec<Finding> {
    let entry = |line: &'a Line<'a>| Entry { line, profile: inputs.matcher.profile(line.text) };
    let entries: Vec<_> =
        lines.par_iter().filter(|line| stands_alone(line)).map(entry).filter(is_rule).collect();
    let index = Index::new(entries.iter().map(|entry| &entry.profile));
    let floor = inputs.settings.duplicate.min(inputs.settings.conflict);
    let by_words = entries.par_iter().enumerate().flat_map_iter(|(place, later)| {
        let near =
            index.near_among(&later.profile, floor, 0..place).into_iter().map(|(other, _)| &entries[other]);
        near.take(NEAREST).filter_map(|earlier| compare(earlier, later, inputs)).collect::<Vec<_>>()
    });
    let mut findings: Vec<_> = by_words.collect();
    findings.extend(by_judgement(&entries, inputs));
    let mut seen = FxHashSet::default();
    findings.retain(|it| {
        seen.insert((it.code, it.rule.path.clone(), it.rule.id, it.rule.place.map(|at| at.copy)))
    });
    findings
}

fn stands_alone(line: &Line<'_>) -> bool {
    let introduces = line.written.is_some_and(|written| written.passage.introduces);
    line.form() != Form::Command && !introduces && line.file.is_some_and(|file| !file.loaded.is_empty())
}

fn is_rule(entry: &Entry<'_>) -> bool {
    entry.line.is_instruction()
        || entry.line.form() == Form::Bullet && entry.profile.words().count() >= FEWEST_WORDS
}

fn compare(earlier: &Entry<'_>, later: &Entry<'_>, inputs: &Inputs<'_>) -> Option<Finding> {
    let (a, b) = (earlier.line, later.line);
    if inputs.certain.different(a.id, b.id) || are_for_different_cases(a, b) {
        return None;
    }
    let comparison = inputs.matcher.compare(&later.profile, &earlier.profile);
    let are_orders = a.is_instruction() && b.is_instruction();
    // A short rule scores high with every long one that has its words, and they are then about different things.
    let [x, y] = [earlier, later].map(|entry| entry.profile.words().count());
    let are_of_a_size = x.min(y) * 3 >= x.max(y) * 2;
    match comparison.relation? {
        Relation::Same => duplicate(&[(b, a), (a, b)], "repeats"),
        Relation::Likely if are_orders && comparison.score >= inputs.settings.duplicate => {
            let spare = [(later, earlier), (earlier, later)].into_iter();
            let spare = spare.filter(|(spare, kept)| {
                spare.profile.is_within(&kept.profile)
                    && spare.profile.takes_the_side_of(&kept.profile)
                    && has_its_code(kept.line, spare.line)
                    && !is_member(spare.line)
                    // A ban with fewer words is a wider one.
                    && (are_of_a_size || !Scan::of(spare.line.text).has(List::Forbids))
            });
            duplicate(
                &spare.map(|(spare, kept)| (spare.line, kept.line)).collect::<Vec<_>>(),
                "says nothing beyond",
            )
        }
        Relation::Conflict
            if are_orders
                && !are_neighbours(a, b)
                && are_of_a_size
                && comparison.score >= inputs.settings.conflict =>
        {
            conflict(b, a, &comparison.warnings.join("; "))
        }
        _ => None,
    }
}

/// Neighbours in one list were written together, and differ on purpose.
fn are_neighbours(a: &Line<'_>, b: &Line<'_>) -> bool {
    a.written
        .zip(b.written)
        .is_some_and(|(a, b)| a.path == b.path && a.passage.container == b.passage.container)
}

/// Whether it hangs below another line, and means what it does only together with that one.
fn is_member(line: &Line<'_>) -> bool {
    line.written.is_some_and(|written| written.passage.introduction.is_some())
}

/// Two commands that differ in a word are two commands.
fn has_its_code(kept: &Line<'_>, spare: &Line<'_>) -> bool {
    spans(spare.text).into_iter().all(|span| !matches!(span, Span::Code(code) if !kept.text.contains(code)))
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
        file.path == other.path || file.loaded.iter().all(is_covered)
    })
}

fn pair(code: Code, line: &Line<'_>, other: &Line<'_>, verb: &str, why: &str) -> Finding {
    let message =
        format!("it {verb} {}:{}, \"{}\"{why}", other.path(), other.line, wording::shorten(other.text, 100));
    let copy = line.written.map_or(0, |written| written.copy);
    let about = format!("{} {} {copy}", other.id, line.path());
    Finding { other: Some(other.rule()), ..Finding::new(code, line, &about, message) }
}
