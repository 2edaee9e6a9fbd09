//! Everything that the report's templates show.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use crate::edge::git::history::History;
use crate::error::Result;
use crate::formats::size;
use crate::formats::size::Gauge;
use crate::guard::Rule;
use crate::lesson::{Day, Id, Record, State};
use crate::lifecycle::{Assessment, Debt, Observed, Rate};
use crate::ops::list::Row;
use crate::ops::log::{self, Entry};
use crate::ops::review::{Agenda, Standpoint};
use crate::ops::trouble::{self, Trouble};
use crate::packet::{self, Emitted, Totals, Vote};
use crate::recurrence::Seen;
use crate::report;
use crate::report::{Chart, Effect, Effects, Funnel};
use crate::workspace::{Workspace, assess};

/// How many of a lesson's latest sightings, and of the lines of its history, the page holds.
const LATEST: usize = 12;

#[derive(Serialize)]
pub struct Page {
    /// The workspace's folder, without the path to it.
    name: String,
    today: Day,
    window: u16,
    notes: usize,
    packets: usize,
    states: &'static [State],
    /// By state, and then those that need a person first.
    pub lessons: Vec<Lesson>,
    #[serde(flatten)]
    agenda: Agenda,
    going_wrong: Vec<Trouble>,
    /// Why some records are missing from the page.
    unreadable: Vec<String>,
    reader: ReaderWork,
    /// The bytes of the files that every task loads, on some of the days that they changed.
    growth: Vec<(Day, usize)>,
    pub funnel: Funnel,
    effects: Effects,
    debt: Vec<Debt>,
    /// These three hold places in `lessons`, the most notable first.
    compared: Vec<usize>,
    costly: Vec<usize>,
    undelivered: Vec<usize>,
    sizes: Vec<Gauge>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Lesson {
    #[serde(flatten)]
    row: Row,
    is_live: bool,
    is_debt: bool,
    pinned: bool,
    check_hook: Option<String>,
    place: Option<String>,
    /// What its guard does, and in how many runs it fired.
    guard: Vec<String>,
    fired: usize,
    reason: Option<String>,
    observed: Observed,
    recent: Rate,
    measure: String,
    counts: String,
    thresholds: String,
    next: String,
    chart: Option<Chart>,
    effect: Option<Effect>,
    totals: Totals,
    last_delivered: Option<Day>,
    characters: usize,
    evidence: Latest<Seen>,
    story: Latest<Line>,
}

#[derive(Serialize)]
struct ReaderWork {
    findings: usize,
    /// The lessons that have their days only through its links.
    recurring: usize,
    unread_notes: usize,
}

/// The end of a list, and how long it is in all.
#[derive(Serialize)]
struct Latest<T> {
    items: Vec<T>,
    all: usize,
}

impl<T> Latest<T> {
    fn of(items: impl ExactSizeIterator<Item = T>) -> Self {
        let all = items.len();
        Self { items: items.skip(all.saturating_sub(LATEST)).collect(), all }
    }
}

#[derive(Serialize)]
struct Line {
    /// Its mark on the chart.
    number: Option<usize>,
    #[serde(flatten)]
    entry: Entry,
}

impl Page {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let standpoint = Standpoint::load(workspace)?;
        let (survey, records, env) = (standpoint.survey(), &standpoint.snapshot.records, &workspace.env);
        let assessed = assess::run(workspace, records, &standpoint.knowledge, &survey)?;
        let (deliveries, votes) = (workspace.events::<Emitted>()?, workspace.events::<Vote>()?);
        let totals = packet::totals(records, &deliveries.events, &votes.events);
        let (history, mut warnings) = log::history(workspace);
        let places = history.by_lesson(|id| standpoint.snapshot.get(id).map_or(id, |record| record.id));
        let in_debt: rustc_hash::FxHashSet<_> = assessed.debt.iter().map(|debt| debt.id).collect();
        let window = workspace.config.lifecycle.window;

        let lesson = |(record, assessment): (&Record, &Assessment)| {
            let totals = totals.get(&record.id).cloned().unwrap_or_default();
            let sightings = survey.candidate(record.id).map_or(&[][..], |it| &it.sightings);
            let activated = assessment.activated.map(|at| (at, env.day_of(at)));
            Lesson {
                row: Row::of(record),
                is_live: record.is_live(),
                is_debt: in_debt.contains(&record.id),
                pinned: record.pinned,
                check_hook: record.check_hook.clone(),
                place: record.target.clone().or(record.written_in.clone()),
                guard: if record.guard.is_empty() { Vec::new() } else { Rule::of(record, false).describe() },
                fired: assessment.observations.iter().filter(|it| it.failed && it.at.is_some()).count(),
                reason: record.reason().map(str::to_owned),
                observed: assessment.observed,
                recent: assessment.recent,
                measure: assessment.measure(record),
                counts: assessment.counts(),
                thresholds: assessment.thresholds(record),
                next: assessment.next.clone(),
                chart: Chart::of(record, assessment, window, env.today(), |at| env.day_of(at)),
                effect: activated
                    .and_then(|activated| Effect::of(&assessment.observations, activated, window)),
                last_delivered: totals.last_delivery.map(|at| env.day_of(at)),
                totals,
                characters: record.title.chars().count(),
                evidence: Latest::of(sightings.iter().cloned()),
                story: story(workspace, &history, record, places.get(&record.id).map_or(&[], |it| it)),
            }
        };
        let mut lessons: Vec<_> = records.par_iter().zip(&assessed.lessons).map(lesson).collect();
        lessons.sort_by_key(Lesson::urgency);

        let unread =
            [&standpoint.knowledge.warnings, &assessed.warnings, &deliveries.warnings, &votes.warnings];
        warnings.extend(unread.into_iter().flatten().map(ToString::to_string));
        warnings.sort();
        warnings.dedup();
        let active = standpoint.in_force(&survey)?;
        let agenda = standpoint.agenda(&survey, &active);
        Ok(Self {
            name: workspace.disk.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            today: env.today(),
            window,
            notes: standpoint.knowledge.notes.files,
            packets: deliveries.events.len(),
            states: State::ALL,
            going_wrong: trouble::find(&survey, &active, &agenda, &workspace.config),
            agenda,
            unreadable: standpoint.snapshot.warnings().iter().map(ToString::to_string).collect(),
            reader: ReaderWork {
                findings: standpoint.knowledge.readings.findings.len(),
                recurring: survey.candidates.iter().filter(|it| it.days > 1 && it.rests_on_reader()).count(),
                unread_notes: standpoint.knowledge.unread.notes,
            },
            growth: growth(&standpoint),
            funnel: Funnel::of(records, &survey),
            effects: Effects::of(lessons.iter().filter_map(|lesson| lesson.effect)),
            compared: ranked(&lessons, |it| it.effect.map(|it| (it.is_early, Reverse(per_mille(it.after))))),
            costly: ranked(&lessons, |it| it.cost().map(Reverse)),
            undelivered: ranked(&lessons, |it| {
                (it.is_live && it.totals.deliveries == 0).then_some(it.place.is_some())
            }),
            sizes: size::fullest(workspace.gauges(&workspace.disk, &standpoint.snapshot)),
            lessons,
            debt: assessed.debt,
            warnings,
        })
    }
}

impl Lesson {
    fn urgency(&self) -> (State, bool, bool, Reverse<usize>, Id) {
        let Row { id, state, request, .. } = self.row;
        (state, request.is_none(), !self.is_debt, Reverse(per_mille(self.recent)), id)
    }

    /// The characters that it has taken in packets, and once for its rule file: how often agents load
    /// that is not known.
    fn cost(&self) -> Option<usize> {
        let times = self.totals.deliveries + usize::from(self.place.is_some());
        (self.is_live && times > 0).then_some(self.characters * times)
    }
}

fn growth(Standpoint { workspace, knowledge, .. }: &Standpoint<'_>) -> Vec<(Day, usize)> {
    const SHOWN: usize = 8;
    let loaded = knowledge.rules.files.iter().filter(|file| file.is_always_loaded() && file.is_as_committed);
    let paths: Vec<_> = loaded.map(|file| file.path.as_str()).collect();
    let sizes = workspace
        .repo
        .as_ref()
        .filter(|_| !paths.is_empty())
        .and_then(|repo| repo.sizes_over_time(&paths).ok());
    let mut days: Vec<_> =
        sizes.into_iter().flatten().map(|(at, bytes)| (workspace.env.day_of(at), bytes)).collect();
    days.dedup_by_key(|(day, _)| *day);
    days.reverse();
    let mut places: Vec<_> = (0..SHOWN).map(|nth| nth * days.len().saturating_sub(1) / (SHOWN - 1)).collect();
    places.dedup();
    places.into_iter().filter_map(|place| days.get(place).copied()).collect()
}

fn per_mille(rate: Rate) -> usize {
    (rate.percent() * 10.0) as usize
}

/// The places of the lessons that have a `key`, in its order.
fn ranked<K: Ord>(lessons: &[Lesson], key: impl Fn(&Lesson) -> Option<K>) -> Vec<usize> {
    let mut keyed: Vec<_> = lessons.iter().enumerate().filter_map(|(at, it)| Some((key(it)?, at))).collect();
    keyed.sort();
    keyed.into_iter().map(|(_, at)| at).collect()
}

fn story(workspace: &Workspace, history: &History, record: &Record, places: &[usize]) -> Latest<Line> {
    let marked = report::marked_steps(record);
    let entries = log::recorded(workspace, history, record.id, Some(record), places).into_iter().enumerate();
    let line = |(at, entry)| Line { number: marked.binary_search(&at).ok().map(|nth| nth + 1), entry };
    let mut lines: Vec<_> = entries.map(line).collect();
    lines.sort_by_key(|line| line.entry.moment());
    Latest::of(lines.into_iter())
}
