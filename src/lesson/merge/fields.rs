//! Two records as one, field by field.

use std::fmt::Display;

use crate::lesson::{Evidence, Guard, Id, Link, Record};

/// The most sightings that are gathered in one record. Past it, clones would take turns to push.
const GATHERED: usize = 20;

/// What the leading record may take from the other. It always takes wordings' ids, evidence, prose,
/// a check and a guard.
#[derive(Clone, Copy)]
pub struct Takes {
    /// Its words and its file.
    pub wording: bool,
    /// Who gets it, and how binding it is.
    pub routing: bool,
}

pub struct Merged {
    /// With the id, the decision and the history of the leading record.
    pub record: Record,
    /// What the other record had and this one has not, in words, for the history.
    pub left_out: Vec<String>,
}

/// `lead` with what `other` has changed since `base`. Where both changed a single value, `lead` wins.
pub fn merge(base: &Record, lead: &Record, other: &Record, takes: Takes) -> Merged {
    // No `..` here: a new field must not compile until it is merged.
    let Record {
        id,
        title,
        original,
        target,
        written_in,
        tag,
        severity,
        who,
        stages,
        scope,
        paths,
        topics,
        level,
        check_hook,
        guardrail,
        guard: Guard { commands, paths: guarded_paths, text, warn },
        checkpoints,
        pinned,
        aliases,
        body,
        evidence,
        extra,
        // Each caller settles the decision, and says how in the history.
        review: _,
        state: _,
        request: _,
        merge_into: _,
        decided_by: _,
        reason: _,
        history: _,
    } = other;
    let (mut record, mut left_out) = (lead.clone(), LeftOut::default());
    let Takes { wording, routing } = takes;

    left_out.value("wording", wording, &base.title, &mut record.title, title, |title| format!("\"{title}\""));
    if record.title == *title && record.original == base.original {
        record.original.clone_from(original);
    }
    left_out.value("file", wording, &base.target, &mut record.target, target, or_none);
    left_out.value("line in", wording, &base.written_in, &mut record.written_in, written_in, or_none);

    left_out.strongest("tag", routing, &base.tag, &mut record.tag, tag, ToString::to_string);
    left_out.strongest("severity", routing, &base.severity, &mut record.severity, severity, or_none);
    left_out.list("who", routing, &base.who, &mut record.who, who);
    left_out.list("stages", routing, &base.stages, &mut record.stages, stages);
    left_out.list("scope", routing, &base.scope, &mut record.scope, scope);
    left_out.list("paths", routing, &base.paths, &mut record.paths, paths);
    left_out.list("topics", routing, &base.topics, &mut record.topics, topics);

    left_out.value("level", true, &base.level, &mut record.level, level, ToString::to_string);
    left_out.value("check", true, &base.check_hook, &mut record.check_hook, check_hook, or_none);
    left_out.value("guardrail", true, &base.guardrail, &mut record.guardrail, guardrail, or_none);
    left_out.value("pin", true, &base.pinned, &mut record.pinned, pinned, ToString::to_string);
    left_out.list("checkpoints", true, &base.checkpoints, &mut record.checkpoints, checkpoints);
    let (was, guard) = (&base.guard, &mut record.guard);
    // A reminder on one side must not soften what the other side denies.
    let softens = !guard.is_empty() && *guard != *was && *warn;
    left_out.value("warn only", !softens, &was.warn, &mut guard.warn, warn, ToString::to_string);
    guard.warn &= *warn || other.guard == *was;
    left_out.list("denied commands", true, &was.commands, &mut guard.commands, commands);
    left_out.list("denied paths", true, &was.paths, &mut guard.paths, guarded_paths);
    left_out.list("denied text", true, &was.text, &mut guard.text, text);

    join_list(&base.aliases, &mut record.aliases, aliases);
    record.add_alias(*id);
    record.aliases.retain(|alias| *alias != lead.id);
    join_evidence(&mut record.evidence, evidence);
    record.body = join_text(&base.body, &lead.body, body, |text| {
        text.split("\n\n").map(|paragraph| format!("\n\n{paragraph}")).collect()
    });
    // YAML allows a key once, so the other side's version of it is kept as a comment.
    record.extra = join_text(&base.extra, &lead.extra, extra, |text| {
        text.lines().map(|line| format!("# {}\n", line.trim_start_matches(['#', ' ']))).collect()
    });
    Merged { record, left_out: left_out.0 }
}

/// Merges fields, and names each change of the other side that it could not take.
#[derive(Default)]
struct LeftOut(Vec<String>);

impl LeftOut {
    fn value<T: Clone + PartialEq>(
        &mut self,
        name: &str,
        may_take: bool,
        base: &T,
        ours: &mut T,
        theirs: &T,
        show: impl Fn(&T) -> String,
    ) {
        if theirs == base || theirs == ours {
            return;
        }
        if may_take && ours == base {
            ours.clone_from(theirs);
        } else {
            self.0.push(format!("{name} {}", show(theirs)));
        }
    }

    /// For a value of which the greater says all that the lesser does.
    fn strongest<T: Copy + Ord>(
        &mut self,
        name: &str,
        may_take: bool,
        base: &T,
        ours: &mut T,
        theirs: &T,
        show: impl Fn(&T) -> String,
    ) {
        if ours == base || theirs > ours {
            let unchanged = if theirs == base { *base } else { *ours };
            self.value(name, may_take, &unchanged, ours, theirs, show);
        }
    }

    fn list<T: Clone + PartialEq + Display>(
        &mut self,
        name: &str,
        may_take: bool,
        base: &[T],
        ours: &mut Vec<T>,
        theirs: &[T],
    ) {
        if may_take {
            return join_list(base, ours, theirs);
        }
        let new = theirs.iter().filter(|item| !base.contains(item) && !ours.contains(item));
        self.0.extend(new.map(|item| format!("{name} {item}")));
    }
}

fn or_none<T: Display>(value: &Option<T>) -> String {
    value.as_ref().map_or("none".to_owned(), T::to_string)
}

/// Adds what `theirs` added to `base`, and removes what it removed.
fn join_list<T: Clone + PartialEq>(base: &[T], ours: &mut Vec<T>, theirs: &[T]) {
    ours.retain(|item| theirs.contains(item) || !base.contains(item));
    let new: Vec<_> =
        theirs.iter().filter(|item| !base.contains(item) && !ours.contains(item)).cloned().collect();
    ours.extend(new);
}

/// The side that changed, or our text with those of their `pieces` that it lacks.
fn join_text(base: &str, ours: &str, theirs: &str, pieces: impl Fn(&str) -> Vec<String>) -> String {
    if ours == base || theirs == base {
        return if ours == base { theirs } else { ours }.to_owned();
    }
    let known = pieces(ours);
    let added: String = pieces(theirs).into_iter().filter(|piece| !known.contains(piece)).collect();
    format!("{ours}{added}").trim_start_matches('\n').to_owned()
}

fn join_evidence(ours: &mut Vec<Evidence>, theirs: &[Evidence]) {
    for new in theirs {
        let is_same =
            |known: &&mut Evidence| (known.day, &known.path, &known.text) == (new.day, &new.path, &new.text);
        match ours.iter_mut().find(is_same) {
            Some(known) if known.link == Link::Likely => known.link = new.link,
            Some(_) => {}
            None => ours.push(new.clone()),
        }
    }
    ours.sort();
    ours.sort_by_key(|evidence| evidence.day.is_none());
    for later in ours.iter_mut().filter(|evidence| evidence.link == Link::First).skip(1) {
        later.link = Link::Exact;
    }
}

impl Record {
    /// Adds the certain sightings that only `other` quotes, and says how many. A note that two clones
    /// hold under two names is one sighting.
    pub fn gather_evidence(&mut self, other: &Self) -> usize {
        let key = |evidence: &Evidence| (evidence.day, Id::of(&evidence.text));
        let had = self.evidence.len();
        for evidence in other.evidence.iter().filter(|evidence| evidence.link.is_certain()) {
            if self.evidence.len() < GATHERED && self.evidence.iter().all(|known| key(known) != key(evidence))
            {
                let link = if evidence.link == Link::First { Link::Exact } else { evidence.link };
                self.evidence.push(Evidence { link, ..evidence.clone() });
                self.add_alias(Id::of(&evidence.text));
            }
        }
        if self.evidence.len() > had {
            self.evidence.sort_by_key(|evidence| (evidence.day.is_none(), evidence.day));
        }
        self.evidence.len() - had
    }
}
