//! What the rule files cost each agent, and what could go.

mod guides;
mod remedy;

use std::collections::BTreeSet;

pub use guides::{Moved, move_sections};
pub use remedy::{Choice, apply, find_by_key, suggested_guard};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::review::Standpoint;
use crate::agents::Agent;
use crate::error::{Error, Result};
use crate::files::Source;
use crate::formats::scope::Scope;
use crate::formats::size::Gauge;
use crate::lesson::{Id, Record, State, Warning};
use crate::lifecycle::Assessment;
use crate::recurrence::{Certain, Status, Survey};
use crate::rules::{Loaded, Rules};
use crate::text::wording;
use crate::tidy::broken::Breaches;
use crate::tidy::guides::Movable;
use crate::tidy::{self, Code, Finding, pairs};
use crate::workspace::assess::{Assessed, Track};
use crate::workspace::references::Version;
use crate::workspace::{Workspace, rules};

#[derive(Debug, Serialize)]
pub struct Tidied {
    pub findings: Vec<Finding>,
    /// Findings that a person answered with "keep it".
    pub kept: usize,
    /// The characters that all the remedies together would take out.
    pub saves: usize,
    /// The rules that every task loads and that could be moved, the longest first.
    pub rules: Vec<Measured>,
    /// The same for whole sections.
    pub sections: Vec<Movable>,
    pub files: Vec<File>,
    pub agents: Vec<Cost>,
    pub sizes: Vec<Gauge>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct File {
    pub path: String,
    /// `None` if it lies outside the workspace.
    pub characters: Option<usize>,
    pub rules: usize,
    pub loaded: Vec<Loaded>,
}

#[derive(Debug, Serialize)]
pub struct Measured {
    #[serde(flatten)]
    pub rule: tidy::Rule,
    pub characters: usize,
}

/// What one agent loads for every task.
#[derive(Debug, Serialize)]
pub struct Cost {
    pub agent: Agent,
    pub characters: usize,
    pub files: Vec<String>,
}

pub fn run(workspace: &Workspace) -> Result<Tidied> {
    let standpoint = Standpoint::load(workspace)?;
    let (survey, rules) = (standpoint.survey(), &standpoint.knowledge.rules);
    let told = standpoint.lines();
    let (findings, kept) = standpoint.findings(&told, &survey, &standpoint.in_force(&survey)?);
    let file = |file: &crate::rules::File| {
        let ours = standpoint
            .snapshot
            .records
            .iter()
            .filter(|record| record.rule_file() == Some(&file.path))
            .count();
        let rules = ours + file.written.iter().filter(|it| it.is_instruction).count();
        File { path: file.path.clone(), characters: file.characters, rules, loaded: file.loaded.clone() }
    };
    let lines: BTreeSet<_> =
        findings.iter().map(|it| (&it.rule.path, it.rule.line, it.rule.id, it.saves)).collect();
    let measure = |line: &tidy::Line<'_>| Measured { rule: line.rule(), characters: line.characters };
    Ok(Tidied {
        sections: sections(workspace, rules, &told),
        saves: lines.iter().map(|(.., saves)| saves).sum(),
        findings,
        kept,
        rules: tidy::longest(&told).into_iter().map(measure).collect(),
        files: rules.files.iter().map(file).collect(),
        agents: costs(rules),
        sizes: workspace.gauges(&workspace.disk, &standpoint.snapshot),
        warnings: [standpoint.snapshot.warnings(), rules.warnings.clone()].concat(),
    })
}

fn sections(workspace: &Workspace, rules: &Rules, told: &[tidy::Line<'_>]) -> Vec<Movable> {
    let editable = rules.files.iter().filter(|file| file.is_always_loaded() && !file.written.is_empty());
    let contents: Vec<_> =
        editable.filter_map(|file| Some((file, workspace.disk.read(&file.path).ok()??))).collect();
    tidy::guides::movable(&contents, told)
}

/// For each agent in use that loads a rule file.
pub fn costs(rules: &Rules) -> Vec<Cost> {
    let cost = |agent: &Agent| {
        let always = rules.files.iter().filter(|file| file.scope_for(*agent) == Some(&Scope::Always));
        let characters = always.clone().filter_map(|file| file.characters).sum();
        (characters > 0).then(|| Cost {
            agent: *agent,
            characters,
            files: always.map(|file| file.path.clone()).collect(),
        })
    };
    rules.agents.iter().filter_map(cost).collect()
}

/// The one of `all` whose key begins with `typed`.
fn by_key<'a, T>(all: &'a [T], key: impl Fn(&T) -> &String, typed: &str, noun: &str) -> Result<&'a T> {
    let found: Vec<_> =
        all.iter().filter(|it| !typed.is_empty() && key(it).starts_with(&typed.to_lowercase())).collect();
    let typed = wording::shorten(&wording::clean(typed), 40);
    match found[..] {
        [] => {
            Err(Error::new(format!("no {noun} has the key `{typed}`")).hint("`lessons tidy` shows the keys"))
        }
        [first, ..] if found.iter().all(|it| key(it) == key(first)) => Ok(first),
        _ => Err(Error::new(format!("`{typed}` is the start of several keys; type more of it"))),
    }
}

/// The active lessons, hand-written ones too, and how each is doing.
pub struct Active {
    pub records: Vec<Record>,
    pub assessed: Assessed,
    pub track: Track,
}

impl Active {
    pub fn each(&self) -> impl Iterator<Item = (&Record, &Assessment)> {
        self.records.iter().zip(&self.assessed.lessons)
    }
}

impl Standpoint<'_> {
    pub fn in_force(&self, survey: &Survey<'_>) -> Result<Active> {
        let Self { workspace, snapshot, knowledge, .. } = self;
        let mut records: Vec<_> =
            snapshot.records.iter().filter(|record| record.state() == State::Active).cloned().collect();
        records.extend(rules::unfiled(workspace, snapshot, &knowledge.rules, survey));
        let track = Track::load(workspace, &workspace.disk)?;
        Ok(Active { assessed: track.assess(workspace, &records, knowledge, survey)?, records, track })
    }

    pub fn lines(&self) -> Vec<tidy::Line<'_>> {
        tidy::lines(&self.knowledge.rules, &self.snapshot.records, &self.workspace.disk)
    }

    /// The worst kind first, and how many more were answered with "keep it".
    pub fn findings(
        &self,
        lines: &[tidy::Line<'_>],
        survey: &Survey<'_>,
        active: &Active,
    ) -> (Vec<Finding>, usize) {
        let Self { workspace, snapshot, knowledge, .. } = self;
        let (config, disk) = (&workspace.config, &workspace.disk);
        let certain = Certain::new(&snapshot.records, &knowledge.verdicts);
        let inputs = pairs::Inputs {
            matcher: &knowledge.matcher,
            settings: &config.tidy,
            certain: &certain,
            judged: &knowledge.readings.pairs,
        };
        let mut findings = tidy::broken::find(lines, breaches(survey, active), config.lifecycle.debt.into());
        findings.extend(pairs::find(lines, &inputs));
        let tracked = workspace
            .repo
            .as_ref()
            .filter(|_| !lines.is_empty())
            .and_then(|repo| repo.tracked(|_| true).ok());
        if let Some(version) = tracked.and_then(|tracked| Version::new(workspace, disk, tracked, &[])) {
            findings.extend(tidy::dead::find(lines, &version));
            findings.extend(tidy::narrow::find(lines, tidy::dead::Project::tracked(&version)));
        }
        // A line that goes needs no narrower place.
        let going: BTreeSet<_> = findings
            .iter()
            .filter(|it| it.code != Code::Narrow && it.saves > 0)
            .map(|it| (it.rule.path.clone(), it.rule.line))
            .collect();
        findings
            .retain(|it| it.code != Code::Narrow || !going.contains(&(it.rule.path.clone(), it.rule.line)));
        findings
            .sort_by(|a, b| (a.code, &a.rule.path, a.rule.line).cmp(&(b.code, &b.rule.path, b.rule.line)));
        let kept = tidy::kept::silence(&mut findings, disk);
        (findings, kept)
    }
}

fn breaches(survey: &Survey<'_>, active: &Active) -> FxHashMap<Id, Breaches> {
    let mut all = FxHashMap::<Id, Breaches>::default();
    for (record, assessment) in active.each().filter(|(_, it)| !it.occurrences.is_empty()) {
        let runs: BTreeSet<_> = assessment.occurrences.iter().filter_map(|it| it.run.as_ref()).collect();
        let days = assessment.occurrences.iter().map(|it| it.day).collect();
        all.insert(
            record.id,
            Breaches {
                days,
                runs: runs.len(),
                likely_days: assessment.unanswered.iter().map(|it| it.day).collect(),
            },
        );
    }
    for candidate in survey.candidates.iter().filter(|it| it.status == Status::Covered) {
        if let Some(rule) = candidate.repeats.as_ref().filter(|rule| !candidate.ids.contains(&rule.id)) {
            all.entry(rule.id)
                .or_default()
                .likely_days
                .extend(candidate.sightings.iter().filter_map(|seen| seen.day));
        }
    }
    all
}
