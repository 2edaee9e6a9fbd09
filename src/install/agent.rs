//! What each agent needs: a hook, a skill, leave to write notes, and a way to the rule files.

use super::connection::{self, Vintage};
use super::settings::Entries;
use super::{Installed, imports};
use crate::agents::Agent;
use crate::edge::store::Disk;
use crate::error::{Error, Result};
use crate::files::Source;
use crate::plan::{Plan, Role};
use crate::workspace::Workspace;

/// Connects `agent` to this workspace.
pub fn run(workspace: &Workspace, agent: Agent, remove: bool) -> Result<Installed> {
    let (mut plan, mut warnings) = (Plan::default(), Vec::new());
    if let Some(entries) = Entries::of(agent, false) {
        for file in [entries.hooks.file].into_iter().chain(entries.hooks.local_file) {
            settings(&mut plan, file, entries, remove);
        }
    }
    for (path, template) in agent.client().files {
        warnings.extend(own_file(&mut plan, &workspace.disk, path, template, remove)?);
    }
    if matches!(agent, Agent::Claude | Agent::Gemini) {
        warnings.extend(import_rule_files(&mut plan, workspace, agent, remove)?);
    }
    let mut installed = finish(workspace, &plan, warnings, agent, remove)?;
    let local_file = agent.client().hooks.and_then(|hooks| hooks.local_file);
    if let Some((repo, file)) =
        workspace.repo.as_ref().zip(local_file).filter(|_| !remove && !workspace.dry_run)
    {
        // The client keeps a person's own approvals in it.
        installed.applied.warnings.extend(repo.exclude(file).err().map(|error| error.in_one_line()));
    }
    if let Some(repo) = workspace.repo.as_ref().filter(|_| !remove) {
        let written = installed.applied.files.iter().map(String::as_str);
        let shared: Vec<_> = written.filter(|file| Some(*file) != local_file).collect();
        // Git refuses the question for a path beyond a symlink, and the files are written by now.
        let ignored = repo.ignored(&shared).unwrap_or_default();
        if !ignored.is_empty() {
            let (files, name) = (ignored.join(", "), agent.name());
            installed.applied.warnings.push(format!(
                "Git ignores {files}, so each other clone needs `lessons install {agent}` to connect {name}"
            ));
        }
    }
    if !remove && !workspace.disk.is_set_up() {
        installed
            .next
            .insert(0, "run `lessons init`: the hook is silent until this folder is a workspace".to_owned());
    }
    Ok(installed)
}

/// Connects `agent` to every workspace of this user, through their own settings.
pub fn run_for_user(personal: &Workspace, agent: Agent, remove: bool) -> Result<Installed> {
    let folder = connection::user_folder(agent)?;
    // Settings are often links into a folder of dotfiles, which lies in the home too.
    let home = std::env::home_dir().filter(|home| folder.starts_with(home));
    let top =
        home.or_else(|| Some(folder.ancestors().find(|dir| dir.is_dir())?.to_owned())).unwrap_or_default();
    let root = dunce::canonicalize(&top).map_err(|cause| Error::io("enter", top.display(), cause))?;
    let place = |path: &str| {
        let path = folder.join(connection::below_user_folder(path));
        path.strip_prefix(&top).unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    let user = Workspace { disk: Disk { root }, repo: None, ..personal.clone() };
    let (mut plan, mut warnings) = (Plan::default(), Vec::new());
    if let Some(entries) = Entries::of(agent, true) {
        settings(&mut plan, &place(entries.hooks.file), entries, remove);
    }
    for (path, template) in agent.client().files {
        warnings.extend(own_file(&mut plan, &user.disk, &place(path), template, remove)?);
    }
    let mut installed = finish(&user, &plan, warnings, agent, remove)?;
    installed.applied.files.iter_mut().for_each(|file| *file = top.join(&file).display().to_string());
    // Gemini CLI's second step is this very command.
    installed.next.truncate(if agent == Agent::Gemini { 1 } else { usize::MAX });
    Ok(installed)
}

fn settings(plan: &mut Plan, path: &str, entries: Entries, remove: bool) {
    plan.edit(path, Role::Setup, move |file| if remove { entries.remove(file) } else { entries.add(file) });
}

/// Gives the warning about a file that is left alone.
fn own_file(
    plan: &mut Plan,
    disk: &Disk,
    path: &str,
    template: &'static str,
    remove: bool,
) -> Result<Option<String>> {
    match disk.read(path)?.map(|file| connection::vintage(&file, template)) {
        Some(Vintage::Changed) => return Ok(Some(super::left_alone(path, remove))),
        Some(Vintage::Current) if !remove => {}
        _ => plan.write(path, Role::Setup, (!remove).then(|| connection::filled(template).into_bytes())),
    }
    Ok(None)
}

fn finish(
    workspace: &Workspace,
    plan: &Plan,
    warnings: Vec<String>,
    agent: Agent,
    remove: bool,
) -> Result<Installed> {
    let mut applied = super::write(workspace, plan)?;
    applied.warnings = warnings;
    let next = match (remove, agent) {
        (true, Agent::OpenClaw) => {
            &["run `openclaw hooks disable lessons`, and take the line out of the heartbeat"]
        }
        (true, _) => &[][..],
        (false, _) => agent.client().next_steps,
    };
    Ok(Installed { applied, next: next.iter().map(|step| step.trim_end().to_owned()).collect() })
}

/// Whether there is a CLAUDE.md that holds only our imports, and turns AGENTS.md off for no gain.
pub fn has_needless_claude_md(workspace: &Workspace) -> bool {
    let file = workspace.disk.read("CLAUDE.md").ok().flatten();
    let is_ours = file.is_some() && imports::remove(file.as_deref()).is_ok_and(|rest| rest.is_none());
    let has_others =
        Agent::Claude.instructions(&workspace.disk).len() > 1 || workspace.lies_below_claude_md();
    is_ours && !has_others && workspace.config.routes.rule.file == "AGENTS.md"
}

/// Has the agent's own file import the rule files that it would not read. Gives a warning where it cannot.
fn import_rule_files(
    plan: &mut Plan,
    workspace: &Workspace,
    agent: Agent,
    remove: bool,
) -> Result<Option<String>> {
    let (disk, rule_file) = (&workspace.disk, &workspace.config.routes.rule.file);
    let Some(mut host) = agent.instructions(disk).into_iter().next() else { return Ok(None) };
    if remove || agent == Agent::Claude && has_needless_claude_md(workspace) {
        plan.edit(&host, Role::Setup, imports::remove);
        return Ok(None);
    }
    if agent == Agent::Claude && host == "AGENTS.md" {
        // A new CLAUDE.md would turn every AGENTS.md off, so there is one only where nothing is lost by that.
        if !workspace.lies_below_claude_md() && (*rule_file == host || disk.read(&host)?.is_some()) {
            return Ok(None);
        }
        host = "CLAUDE.md".to_owned();
    }
    let unseen = unseen(workspace, agent)?;
    if disk.resolve(&host)? == disk.resolve(rule_file)? {
        let (files, name) = (unseen.join(" and "), agent.name());
        let warning = format!(
            "{host} is the rule file itself, and was left alone; the hook sends {name} the lessons of {files}"
        );
        return Ok((!unseen.is_empty()).then_some(warning));
    }
    let from_host: Vec<_> =
        unseen.iter().map(|path| "../".repeat(host.matches('/').count()) + path).collect();
    plan.edit(&host, Role::Setup, move |file| imports::add(file, &from_host));
    Ok(None)
}

/// The rule files that the agent does not read. Playbooks are for packets, and so is a missing
/// file of patterns.
fn unseen(workspace: &Workspace, agent: Agent) -> Result<Vec<String>> {
    let (disk, routes) = (&workspace.disk, &workspace.config.routes);
    let mut seen = workspace.loaded_by(agent, true);
    let mut unseen = Vec::new();
    for file in [&routes.rule.file, &routes.pattern.file] {
        let is_wanted = *file == routes.rule.file || disk.read(file)?.is_some();
        if is_wanted && seen.insert(disk.resolve(file)?) {
            unseen.push(file.clone());
        }
    }
    Ok(unseen)
}
