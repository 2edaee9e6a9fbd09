//! Whether one agent sees the rule files, runs the hook, and has room for both.

use std::path::PathBuf;

use super::{Finding, Health, workspace};
use crate::edge::env;
use crate::edge::store::read_file;
use crate::files::{Snapshot, Source};
use crate::install::agent::is_as_shipped;
use crate::install::settings::Hooks;
use crate::install::{Agent, imports, settings};
use crate::lesson::Event;
use crate::packet::Emitted;
use crate::workspace::Workspace;

/// Whether the workspace has a file that only this agent has, or the command runs in its shell.
pub fn is_used(workspace: &Workspace, agent: Agent) -> bool {
    let traces: &[&str] = match agent {
        Agent::Claude => &[".claude", "CLAUDE.md", "CLAUDE.local.md"],
        Agent::Codex => &[".codex", "AGENTS.override.md"],
        Agent::Gemini => &[".gemini", "GEMINI.md"],
        Agent::Cursor => &[".cursor", ".cursorrules"],
        Agent::OpenClaw => &[".openclaw", "hooks/lessons", "IDENTITY.md", "HEARTBEAT.md"],
    };
    workspace.env.agent() == Some(agent.name())
        || traces.iter().any(|path| workspace.disk.root.join(path).exists())
}

pub fn examine(
    workspace: &Workspace,
    agent: Agent,
    snapshot: &Snapshot,
    deliveries: &[Event<Emitted>],
) -> Vec<Finding> {
    let hook = match agent.hooks() {
        Some(hooks) => hook(workspace, agent, hooks),
        None => own_files(workspace, agent, "hook", &agent.own_files()[1..]),
    };
    let is_hooked = hook.health == Health::Ok;
    let mut findings = rule_files(workspace, agent, snapshot, is_hooked);
    findings.extend(sizes(workspace, agent, snapshot));
    findings.push(hook);
    if is_hooked && !is_on_path() {
        let message = "`lessons` is not on this shell's PATH, where the hook looks for it";
        findings.push(Finding::problem(
            "hook",
            message,
            "add its folder to the PATH that the agent starts with",
        ));
    }
    findings.push(own_files(workspace, agent, "skill", &agent.own_files()[..1]));
    let has_lessons = snapshot.records.iter().any(|record| record.is_live());
    findings.extend(match deliveries.iter().rfind(|event| *event.what.via == *agent.as_str()) {
        Some(last) => {
            Some(Finding::ok("delivery", format!("the last was {}", workspace::when(workspace, last.at))))
        }
        None if is_hooked && has_lessons => {
            let fix = agent.next_steps().swap_remove(0);
            Some(Finding::warning("delivery", "its hook has never emitted a packet", fix))
        }
        None => None,
    });
    findings
}

fn install(agent: Agent) -> String {
    format!("run `lessons install {agent}`")
}

fn rule_files(workspace: &Workspace, agent: Agent, snapshot: &Snapshot, is_hooked: bool) -> Vec<Finding> {
    let (disk, routes) = (&workspace.disk, &workspace.config.routes);
    let (loaded, hosts) = (imports::loaded(disk, agent), agent.instructions(disk));
    let exists = |path: &str| disk.root.join(path).is_file();
    let examine = |path: String| {
        let unread = format!("it does not read {path}");
        let is_routed = path == routes.rule.file || path == routes.pattern.file;
        let is_read = disk.resolve(&path).is_ok_and(|real| loaded.contains(&real));
        let host = hosts.first().map_or("", String::as_str);
        let can_import =
            agent.follows_imports() && disk.resolve(host).ok() != disk.resolve(&routes.rule.file).ok();
        Some(match () {
            () if !exists(&path) => {
                snapshot.records.iter().find(|record| record.rule_file() == Some(&path))?;
                Finding::problem("rules", format!("{path} is missing"), "bring it back with `git restore`")
            }
            () if is_read => Finding::ok("rules", format!("it reads {path}")),
            () if is_routed && can_import => {
                Finding::problem("rules", format!("{unread}: {host} has no `@{path}`"), install(agent))
            }
            () if path == routes.rule.file => {
                let fix =
                    format!("move the rules to {host} (`routes.rule.file`), or have {host} point to {path}");
                let fix = if host == "AGENTS.override.md" {
                    format!("merge {host} into {path}, and remove it")
                } else {
                    fix
                };
                Finding::problem("rules", format!("{unread}, but {host}"), fix)
            }
            () if is_hooked => Finding::ok("rules", format!("{unread}, whose lessons reach it in packets")),
            () => {
                Finding::warning("rules", format!("{unread}, and no hook sends its lessons"), install(agent))
            }
        })
    };
    workspace.rule_files(disk, snapshot).into_iter().filter_map(examine).collect()
}

fn sizes(workspace: &Workspace, agent: Agent, snapshot: &Snapshot) -> Vec<Finding> {
    let fix = "shorten it, or move lessons to packets with `lessons edit ID --to packet`";
    let gauges =
        workspace.gauges(&workspace.disk, snapshot).into_iter().filter(|it| it.agent == agent.name());
    let measure = |gauge: crate::formats::size::Gauge| match gauge.used {
        _ if gauge.is_over() => Finding::problem("size", format!("{gauge}; the rest is cut"), fix),
        used if used * 10 > gauge.cap * 9 => Finding::warning("size", gauge.to_string(), fix),
        _ => Finding::ok("size", gauge.to_string()),
    };
    let (budget, cap) = (workspace.config.packet.budget, agent.context_bytes());
    let message = format!("packet.budget is {budget} characters, and its hook sends {cap} bytes at most");
    let packet = if budget > cap {
        Finding::warning("size", message, "lower packet.budget in .lessons/config.yaml")
    } else {
        Finding::ok("size", message)
    };
    gauges.map(measure).chain([packet]).collect()
}

/// The agent joins the project's settings with the user's own.
fn hook(workspace: &Workspace, agent: Agent, hooks: Hooks) -> Finding {
    let local = (agent == Agent::Claude).then_some(".claude/settings.local.json");
    let own =
        [hooks.file].into_iter().chain(local).map(|name| (name.to_owned(), workspace.disk.root.join(name)));
    let home = env::var_os("HOME").or_else(|| env::var_os("USERPROFILE")).map(PathBuf::from);
    let (mut missing, mut places) = (hooks.events.to_vec(), Vec::new());
    for (name, path) in own.chain(home.map(|home| (format!("~/{}", hooks.file), home.join(hooks.file)))) {
        let Ok(Some(file)) = read_file(&path) else { continue };
        let lacks = match hooks.missing(&file) {
            Ok(lacks) => lacks,
            Err(flaw) => return Finding::problem("hook", flaw.in_file(&name).message, "correct that line"),
        };
        let value = settings::value(&file);
        if value["disableAllHooks"] == true || value["hooksConfig"]["enabled"] == false {
            let key = if agent == Agent::Gemini { "hooksConfig.enabled" } else { "disableAllHooks" };
            return Finding::problem(
                "hook",
                format!("{name} turns all hooks off"),
                format!("remove `{key}` there"),
            );
        }
        places.extend((lacks.len() < hooks.events.len()).then_some(name));
        missing.retain(|event| lacks.contains(event));
    }
    match (places.is_empty(), missing.is_empty()) {
        (true, _) => Finding::warning("hook", "it is not installed, so no packet is sent", install(agent)),
        (_, false) => {
            Finding::problem("hook", format!("it is not set for {}", missing.join(", ")), install(agent))
        }
        (_, true) => Finding::ok("hook", format!("it is set in {}", places.join(" and "))),
    }
}

/// Files that `install` writes whole. A user may have changed them on purpose.
fn own_files(workspace: &Workspace, agent: Agent, subject: &'static str, files: &[(&str, &str)]) -> Finding {
    let mut found = Vec::new();
    for (path, template) in files {
        match workspace.disk.read(path).ok().flatten() {
            None => return Finding::warning(subject, format!("{path} is missing"), install(agent)),
            Some(file) if is_as_shipped(&file, template) => found.push((*path).to_owned()),
            Some(_) => found.push(format!("{path} (not as this version writes it)")),
        }
    }
    Finding::ok(subject, format!("it is in {}", found.join(" and ")))
}

fn is_on_path() -> bool {
    let name = format!("lessons{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(&name).is_file())
}
