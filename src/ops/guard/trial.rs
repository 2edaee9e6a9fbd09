//! Shows what a guard does, and records nothing: on one act, or on the past.

use std::path::Path;

use serde::Serialize;

use super::tool::SeenFrom;
use super::{Guards, breaches_in};
use crate::agents::Agent;
use crate::edge::transcripts;
use crate::error::Result;
use crate::files::Snapshot;
use crate::guard::{Act, Breach, Effects, Judge, Rule};
use crate::lesson::{Checkpoint, Id, Record};
use crate::sessions::PastKind;
use crate::text::{secrets, wording};
use crate::tidy;
use crate::workspace::{Stores, Workspace, rules};

const SAMPLES: usize = 3;

#[derive(Debug, Serialize)]
pub struct Tried {
    pub denied: bool,
    pub guards: Vec<Fired>,
    /// How many guards are in force.
    pub in_force: usize,
    /// The agents in use here that ask no hook before a tool call, and so are not stopped.
    pub unstopped: Vec<Agent>,
}

#[derive(Debug, Serialize)]
pub struct Fired {
    pub id: Id,
    pub title: String,
    pub why: String,
    /// It only reminds.
    pub warn: bool,
    pub at: Vec<Checkpoint>,
}

/// What the guards in force would say to `acts`, done in `dir`.
pub fn acts(stores: &Stores, acts: &[Act], dir: &Path) -> Result<Tried> {
    let guards = Guards::load(stores)?;
    let (config, rules) =
        (|| guards.config(), guards.in_force.rules.iter().filter(|rule| !rule.guard.is_empty()));
    let fired = |Breach { rule, cause }: Breach<'_>| {
        let is_due =
            |at: &Checkpoint| rule.guards_at(*at) && (cause.path().is_some() || *at == Checkpoint::Tool);
        let at: Vec<_> = Checkpoint::ALL.iter().copied().filter(is_due).collect();
        (!at.is_empty()).then(|| Fired {
            id: rule.id,
            title: rule.title.clone(),
            why: cause.describe(),
            warn: rule.guard.warn,
            at,
        })
    };
    let fired: Vec<_> = Judge::new(rules.clone(), &config)
        .call(&guards.effects(acts, dir))
        .into_iter()
        .filter_map(fired)
        .collect();
    let mut unstopped = stores.project.traced_agents();
    unstopped.retain(|agent| !agent.can_deny());
    Ok(Tried { denied: fired.iter().any(|it| !it.warn), guards: fired, in_force: rules.count(), unstopped })
}

/// How often a guard would have fired.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Past {
    /// `None` for a guard of commands alone, which leave nothing in a commit.
    pub commits: Option<Count>,
    /// The commands and edits in sessions, if those were asked for.
    pub sessions: Option<Count>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Count {
    pub fired: usize,
    pub of: usize,
    /// The latest few.
    pub samples: Vec<String>,
}

impl Count {
    fn add(&mut self, place: &str, breach: Option<&Breach<'_>>) {
        self.of += 1;
        self.fired += usize::from(breach.is_some());
        if let Some(breach) = breach.filter(|_| self.samples.len() < SAMPLES) {
            self.samples.push(format!("{place}: {}", secrets::mask(&breach.cause.describe())));
        }
    }
}

pub fn past(workspace: &Workspace, record: &Record, with_sessions: bool) -> Result<Past> {
    let (rule, config) = (Rule::of(record, workspace.is_personal), || &workspace.config);
    let (mut judge, mut past) = (Judge::new([&rule], &config), Past::default());
    let leaves_a_trace =
        !(record.guard.paths.is_empty() && record.guard.text.is_empty() || workspace.is_personal);
    if let Some(repo) = workspace.repo.as_ref().filter(|_| leaves_a_trace) {
        let count = past.commits.insert(Count::default());
        for commit in repo.past_commits(workspace.config.guards.history)? {
            count.add(&commit.id[..7], breaches_in(repo, &mut judge, &commit.files)?.first());
        }
    }
    if with_sessions {
        let (count, disk) = (past.sessions.insert(Count::default()), &workspace.disk);
        transcripts::acts(&disk.root, &workspace.env, None, |done| {
            let act = match done.kind {
                PastKind::Command(line) => Act::Shell { line, dir: None },
                PastKind::Edit { path, added } => Act::Edit { path, old: String::new(), new: added },
            };
            let effects = Effects::of(&[act], &SeenFrom { disk, dir: &disk.root });
            count.add(
                &format!("{}, {}", done.client.name(), wording::day(done.day)),
                judge.call(&effects).first(),
            );
        });
    }
    Ok(past)
}

/// The warning that the guard of `record` stops commands which other rules name.
pub fn against_rules(workspace: &Workspace, snapshot: &Snapshot, record: &Record) -> Option<String> {
    if record.guard.commands.is_empty() {
        return None;
    }
    let (rule, config, disk) =
        (Rule::of(record, workspace.is_personal), || &workspace.config, &workspace.disk);
    let (mut judge, rules) = (Judge::new([&rule], &config), rules::load(workspace, disk, snapshot));
    let mut is_stopped = |command: &&str| {
        let act = Act::Shell { line: (*command).to_owned(), dir: None };
        let breaches = judge.call(&Effects::of(&[act], &SeenFrom { disk, dir: &disk.root }));
        breaches.iter().any(|breach| breach.cause.path().is_none())
    };
    let lines = tidy::lines(&rules, &snapshot.records, disk);
    let others = lines.iter().filter(|line| record.ids().all(|id| id != line.id));
    let stopped: Vec<_> = others
        .filter_map(|line| Some((line, tidy::ordered::commands(line).into_iter().find(&mut is_stopped)?)))
        .collect();
    let (line, command) = stopped.first()?;
    let more = match stopped.len() - 1 {
        0 => String::new(),
        more => format!(", and commands on {more} more line{} of your rules", wording::plural(more)),
    };
    Some(format!(
        "this guard also fires on `{}`, which {} names{more}; where that asks for the command, reword it, or narrow the guard with `lessons edit {} --deny-command …`",
        wording::shorten(command, 60),
        wording::place(&line.path(), line.line),
        record.id
    ))
}
