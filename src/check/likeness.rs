//! Standing rules that contradict or repeat one another, or a person's own words.

use rayon::prelude::*;

use super::blocks::Lines;
use super::{Code, Finding};
use crate::config::Config;
use crate::files::{RuleFile, Snapshot};
use crate::formats::handwritten::{self, Form};
use crate::formats::{block, record_file};
use crate::lesson::{Id, Record};
use crate::matching::{Index, Matcher, Relation};
use crate::recurrence::Certain;
use crate::text::{Document, wording};

/// How many of a rule's nearest neighbours are looked at. A rule gets one finding at most.
const NEAREST: usize = 5;

struct Rule<'a> {
    text: &'a str,
    /// `None` for a person's own words.
    record: Option<&'a Record>,
    path: String,
    line: usize,
}

pub fn check(
    files: &[RuleFile],
    lines: &Lines,
    snapshot: &Snapshot,
    config: &Config,
    certain: &Certain,
) -> Vec<Finding> {
    let mut live: Vec<_> = snapshot.records.iter().filter(|record| record.is_live()).collect();
    if live.is_empty() {
        return Vec::new();
    }
    // Each rule is compared with those before it, so that it is the newer one that is named.
    live.sort_by_key(|record| (record.created(), record.id));
    // Where the markers are broken, our own lines would pass for a person's.
    let own_words = |file: &RuleFile| {
        let bytes = file.content.as_ref().ok()?.as_ref()?;
        block::lines(bytes).is_ok().then(|| {
            let passages = handwritten::passages(&Document::new(bytes))
                .into_iter()
                .filter(|it| it.form != Form::Command);
            passages.map(|passage| (passage.line, passage.text)).collect::<Vec<_>>()
        })
    };
    let own: Vec<_> = files.iter().map(|file| (&file.path, own_words(file).unwrap_or_default())).collect();
    let mut rules = Vec::new();
    for (path, words) in &own {
        rules.extend(words.iter().map(|(line, text)| Rule {
            text,
            record: None,
            path: (*path).clone(),
            line: *line,
        }));
    }
    let first_of_ours = rules.len();
    for record in live {
        let (path, line) =
            lines.get(&record.id).cloned().unwrap_or_else(|| (record_file::path(record.id), 1));
        rules.push(Rule { text: &record.title, record: Some(record), path, line });
    }
    let matcher = Matcher::new(&config.matching);
    let profiles: Vec<_> = rules.par_iter().map(|rule| matcher.profile(rule.text)).collect();
    let index = Index::new(&profiles);
    let id_of = |place: usize| rules[place].record.map_or(profiles[place].id(), |record| record.id);
    let finding = |place: usize| {
        let near = index.near_among(&profiles[place], matcher.settings().likely, 0..place);
        let open = near.into_iter().filter(|(other, _)| !certain.different(id_of(place), id_of(*other)));
        let compared = open.take(NEAREST).filter_map(|(other, _)| {
            let comparison = matcher.compare(&profiles[place], &profiles[other]);
            let code = match comparison.relation? {
                Relation::Conflict => Code::ConflictingRules,
                // Between two records that is an error of its own.
                Relation::Same if rules[other].record.is_some() => return None,
                Relation::Same | Relation::Likely => Code::SimilarRules,
                Relation::Related => return None,
            };
            Some((code, other, comparison.warnings))
        });
        let (code, other, warnings) = compared.min_by_key(|(code, ..)| *code)?;
        Some(describe(code, &rules[place], id_of(place), &rules[other], &warnings).about(id_of(other)))
    };
    (first_of_ours..rules.len()).into_par_iter().filter_map(finding).collect()
}

fn describe(code: Code, rule: &Rule<'_>, id: Id, other: &Rule<'_>, warnings: &[String]) -> Finding {
    let name =
        other.record.map_or_else(|| format!("{}:{}", other.path, other.line), |record| record.id.to_string());
    let said = wording::shorten(other.text, 100);
    let message = match code {
        Code::ConflictingRules => format!("{id} may contradict {name}, \"{said}\" ({})", warnings.join("; ")),
        _ => format!("{id} may repeat {name}, \"{said}\""),
    };
    let fix = match other.record {
        Some(_) => {
            format!("retire or reword one; if both are meant, run `lessons link {id} {name} --different`")
        }
        None => format!("reword one, or run `lessons retire {id} --reason …`"),
    };
    let finding = Finding::warning(code, &rule.path, rule.line, message, fix).of(id);
    if rule.path.starts_with(record_file::DIR) { finding.at_key("title") } else { finding }
}
