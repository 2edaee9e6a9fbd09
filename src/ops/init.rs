//! Makes a folder a workspace, and teaches its agents to write lessons down.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use minijinja::context;
use serde::Serialize;

use crate::agents::Agent;
use crate::config::{self, Config};
use crate::edge::env;
use crate::edge::store::{Disk, put};
use crate::error::{Error, Result};
use crate::files::{self, Source};
use crate::formats::{record_file, teach, templates};
use crate::install::connection::Connection;
use crate::plan::message::Message;
use crate::plan::{Plan, Role};
use crate::text::decode;
use crate::workspace::{Applied, Workspace, Writer};

/// The workspace that `init` in `dir` means. A subfolder with notes or a rule file of its own is an
/// agent's home, unless a workspace above it is already set up.
pub fn choose(found: Workspace, dir: &Path, here: bool) -> Workspace {
    let (root, defaults) =
        (dunce::canonicalize(dir).unwrap_or_else(|_| found.disk.root.clone()), Config::default());
    let is_a_home = !found.disk.is_set_up()
        && [&defaults.notes.dir, &defaults.routes.rule.file].iter().any(|name| root.join(name).exists());
    if root == found.disk.root || !(here || is_a_home) {
        return found;
    }
    Workspace { dry_run: found.dry_run, ..Workspace::with_config(found.env, Disk { root }, defaults) }
}

#[derive(Debug, Serialize)]
pub struct Initialised {
    #[serde(flatten)]
    pub applied: Applied,
    /// It was set up now, with the settings for a code repository.
    pub is_for_code: bool,
    /// The agents that are used here, or installed on this machine, and not connected yet.
    pub unconnected: Vec<Agent>,
    #[serde(skip)]
    pub finds_no_agent: bool,
    /// The rule file that gets the teaching lines now.
    #[serde(skip)]
    pub taught_in: Option<String>,
    /// The lesson files that it names already.
    #[serde(skip)]
    pub lesson_files: BTreeSet<Arc<str>>,
}

pub fn run(workspace: &Workspace) -> Result<Initialised> {
    // Opening it first undoes what a killed run left half written.
    let writer = workspace.repo.as_ref().map(|_| Writer::open(workspace)).transpose()?;
    let is_for_code = workspace.disk.read(config::PATH)?.is_none() && holds_code(workspace);
    let (mut plan, mut settings, mut text) =
        (Plan::default(), workspace.config.clone(), templates::CONFIG.to_owned());
    if is_for_code {
        // A new AGENTS.md beside a lone CLAUDE.md would be a second rule file that Claude Code does not read.
        let exists = |path: &str| workspace.disk.root.join(path).is_file();
        let has_only_claude = exists("CLAUDE.md")
            && !exists("AGENTS.md")
            && used(workspace).iter().all(|agent| *agent == Agent::Claude);
        text = templates::render(
            templates::CONFIG_FOR_CODE,
            context! { file => if has_only_claude { "CLAUDE.md" } else { "AGENTS.md" } },
        );
        settings = Config::parse(text.as_bytes()).map_err(|flaw| flaw.in_file(config::PATH))?;
        plan.edit(".lessons/.gitignore", Role::Setup, |file| {
            Ok(Some([b"/notes/\n", file.unwrap_or_default()].concat()))
        });
    }
    plan.edit(config::PATH, Role::Setup, move |file| Ok(Some(file.unwrap_or(text.as_bytes()).to_vec())));
    let rule_file = settings.routes.rule.file.clone();
    let rules = workspace.disk.read(&rule_file)?.unwrap_or_default();
    let is_taught = !workspace.is_personal
        && teach::add(Some(&rules), &settings.notes.dir).is_ok_and(|after| after != rules);
    let lesson_files =
        if is_taught { lesson_files_named(workspace, &decode(&rules)) } else { BTreeSet::new() };
    if !workspace.is_personal {
        plan.edit(&settings.routes.rule.file, Role::Setup, move |file| {
            teach::add(file, &settings.notes.dir).map(Some)
        });
    }
    let is_connected = |agent: &Agent| {
        Connection::of(&workspace.disk.root, *agent)
            .is_ok_and(|it| !it.files.is_empty() && it.missing.is_empty())
    };
    let used = used(workspace);
    let unconnected = used.iter().copied().filter(|agent| !is_connected(agent)).collect();
    let why = "Agents are taught to write a lesson down when they are corrected.".to_owned();
    let applied = match writer {
        Some(mut writer) => writer.apply(&plan, &[], Message::new("Set up lessons").paragraph([why]))?,
        None => without_git(workspace, &plan)?,
    };
    Ok(Initialised {
        applied,
        is_for_code,
        unconnected,
        finds_no_agent: used.is_empty(),
        taught_in: is_taught.then_some(rule_file),
        lesson_files,
    })
}

/// The files that hold lessons, and that the text of a rule file names.
fn lesson_files_named(workspace: &Workspace, rules: &str) -> BTreeSet<Arc<str>> {
    let mut paths: BTreeSet<_> =
        workspace.note_files(&|_| false).load().sightings.into_iter().map(|seen| seen.path).collect();
    paths.retain(|path| rules.contains(&**path));
    paths
}

/// Whether the repository is a project that agents work on, and not the home of one that keeps notes.
pub(super) fn holds_code(workspace: &Workspace) -> bool {
    let exists = |path: &str| workspace.disk.root.join(path).exists();
    let has_notes =
        || exists(&workspace.config.notes.dir) && !workspace.note_files(&|_| false).load().days.is_empty();
    let is_code = |path: &str| !path.starts_with('.') && !path.to_lowercase().ends_with(".md");
    let tracks_code = || {
        workspace.repo.as_ref().is_some_and(|repo| repo.tracked(is_code).is_ok_and(|files| !files.is_empty()))
    };
    !workspace.traced_agents().contains(&Agent::OpenClaw)
        && !exists(record_file::DIR)
        && tracks_code()
        && !has_notes()
}

/// Codex leaves no trace in a workspace, so a coding agent that is installed counts too.
fn used(workspace: &Workspace) -> Vec<Agent> {
    let traced = workspace.traced_agents();
    let is_installed = |agent: Agent| {
        !traced.contains(&Agent::OpenClaw) && agent.can_deny() && env::find_program(agent.as_str()).is_some()
    };
    let is_used = |agent: &Agent| {
        traced.contains(agent) || workspace.env.client() == Some(*agent) || is_installed(*agent)
    };
    Agent::ALL.iter().copied().filter(is_used).collect()
}

/// Notes can be taken and read before there is a repository.
fn without_git(workspace: &Workspace, plan: &Plan) -> Result<Applied> {
    let changes = files::preview(&workspace.disk, plan)?;
    for file in changes.iter().filter(|_| !workspace.dry_run) {
        put(&workspace.disk.root.join(&file.path), file.after.as_deref())
            .map_err(|cause| Error::io("write", &file.path, cause))?;
    }
    let warning =
        "this is not a Git repository, so nothing is committed; run `git init` before `lessons propose`";
    Ok(Applied { dry_run: workspace.dry_run, warnings: vec![warning.to_owned()], ..Applied::default() }
        .with_files(&changes, ""))
}
