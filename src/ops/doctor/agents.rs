//! Whether one agent sees the rule files, runs the hook, and has room for both.

use super::{Finding, Health, workspace};
use crate::agents::Agent;
use crate::edge::env;
use crate::files::{Snapshot, Source};
use crate::guard::Rule;
use crate::install::agent::has_needless_claude_md;
use crate::install::connection::{self, Connection, Vintage};
use crate::lesson::{Checkpoint, Event};
use crate::packet::Emitted;
use crate::workspace::Workspace;

pub const SHORTEN: &str = "`lessons tidy` shows what could move out of it";

/// Whether the workspace has a file that only this agent has, or the command runs in its shell.
pub fn is_used(workspace: &Workspace, agent: Agent) -> bool {
    workspace.env.client() == Some(agent) || workspace.traced_agents().contains(&agent)
}

pub fn examine(
    workspace: &Workspace,
    agent: Agent,
    snapshot: &Snapshot,
    deliveries: &[Event<Emitted>],
) -> Vec<Finding> {
    let (skill, others) = agent.client().files.split_at(1);
    let mut hooks = Vec::from_iter(agent.client().hooks.map(|_| hook(workspace, agent)));
    hooks
        .extend((!others.is_empty()).then(|| {
            own_files(workspace, agent, if hooks.is_empty() { "hook" } else { "commands" }, others)
        }));
    let is_hooked = hooks[0].health == Health::Ok;
    let mut findings = rule_files(workspace, agent, snapshot, is_hooked);
    if agent == Agent::Claude && has_needless_claude_md(workspace) {
        let message =
            "CLAUDE.md holds only our import, and keeps it from reading the AGENTS.md files in subfolders";
        findings.push(Finding::problem("rules", message, install(agent)));
    }
    findings.extend(sizes(workspace, agent, snapshot));
    findings.extend(hooks);
    if is_hooked && env::find_program("lessons").is_none() {
        let message = "`lessons` is not on this shell's PATH, where the hook looks for it";
        findings.push(Finding::problem(
            "hook",
            message,
            "add its folder to the PATH that the agent starts with",
        ));
    }
    findings.extend(guards(agent, snapshot, is_hooked));
    findings.push(own_files(workspace, agent, "skill", skill));
    let has_lessons = snapshot.records.iter().any(|record| record.is_live());
    findings.extend(match deliveries.iter().rfind(|event| *event.what.via == *agent.as_str()) {
        Some(last) => {
            Some(Finding::ok("delivery", format!("the last was {}", workspace::when(workspace, last.at))))
        }
        None if is_hooked && has_lessons => {
            let fix = agent.client().next_steps[0];
            Some(Finding::warning("delivery", "its hook has never sent a lesson", fix))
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
    let (loaded, hosts) = (workspace.loaded_by(agent, true), agent.instructions(disk));
    let exists = |path: &str| disk.root.join(path).is_file();
    let examine = |path: String| {
        let unread = format!("it does not read {path}");
        let is_routed = path == routes.rule.file || path == routes.pattern.file;
        let is_read = disk.resolve(&path).is_ok_and(|real| loaded.contains(&real));
        let host = hosts.first().map_or("", String::as_str);
        let can_import =
            agent.client().follows_imports && disk.resolve(host).ok() != disk.resolve(&routes.rule.file).ok();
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
            () if is_hooked => {
                Finding::ok("rules", format!("{unread}, whose lessons its hook sends with each task"))
            }
            () => {
                Finding::warning("rules", format!("{unread}, and no hook sends its lessons"), install(agent))
            }
        })
    };
    workspace.rule_files(disk, snapshot).into_iter().filter_map(examine).collect()
}

fn sizes(workspace: &Workspace, agent: Agent, snapshot: &Snapshot) -> Vec<Finding> {
    let fix = SHORTEN;
    let gauges =
        workspace.gauges(&workspace.disk, snapshot).into_iter().filter(|it| it.agent == agent.name());
    let measure = |gauge: crate::formats::size::Gauge| match gauge.used {
        _ if gauge.is_over() => Finding::problem("size", format!("{gauge}; the rest is cut off"), fix),
        used if used * 10 > gauge.cap * 9 => Finding::warning("size", gauge.to_string(), fix),
        _ => Finding::ok("size", gauge.to_string()),
    };
    let (budget, cap) = (workspace.config.packet.budget, agent.client().context_bytes);
    let message =
        format!("besides the rule files, a task is sent up to {budget} characters of lessons that fit it");
    let packet = if budget > cap {
        Finding::warning(
            "size",
            format!("{message}, but {} accepts only {cap} bytes", agent.name()),
            "lower packet.budget in .lessons/config.yaml",
        )
    } else {
        Finding::ok("size", message)
    };
    gauges.map(measure).chain([packet]).collect()
}

/// The agent joins the project's settings with the user's own.
fn hook(workspace: &Workspace, agent: Agent) -> Finding {
    match Connection::of(&workspace.disk.root, agent) {
        Err(error) => Finding::problem("hook", error.message, "correct that line"),
        Ok(Connection { turned_off: Some((file, key)), .. }) => {
            Finding::problem("hook", format!("{file} turns all hooks off"), format!("remove `{key}` there"))
        }
        Ok(found) if found.files.is_empty() => {
            Finding::warning("hook", "it is not installed, so no lesson is sent with a task", install(agent))
        }
        Ok(found) if !found.missing.is_empty() => Finding::problem(
            "hook",
            format!("it is not set for {}", found.missing.join(", ")),
            install(agent),
        ),
        Ok(found) if found.lacks_allowance => {
            Finding::problem("hook", "the agent has to ask before it runs `lessons note`", install(agent))
        }
        Ok(found) => Finding::ok("hook", format!("it is set in {}", found.files.join(" and "))),
    }
}

fn guards(agent: Agent, snapshot: &Snapshot, is_hooked: bool) -> Option<Finding> {
    let in_force = snapshot.records.iter().filter(|record| Rule::is_in_force(record));
    // One that acts at commits needs nothing of the agent.
    let count = in_force
        .filter(|record| agent.can_deny() || !record.checkpoints.contains(&Checkpoint::Commit))
        .count();
    let fix = "a guard on paths or text can act at commits, with `lessons edit ID --at commit` and `lessons install git`; one on commands cannot";
    Some(match (count, agent.can_deny(), is_hooked) {
        (0, true, true) => Finding::ok("guards", "they would be in force, and no lesson has one"),
        (0, ..) => return None,
        (_, true, true) => {
            Finding::ok("guards", format!("{count} approved, and in force whenever the agent runs the hook"))
        }
        (_, true, false) => Finding::problem(
            "guards",
            format!("{count} not in force, since the hook is not set"),
            install(agent),
        ),
        (_, false, _) => Finding::warning(
            "guards",
            format!(
                "{count} without effect here, since {} does not ask `lessons` before a tool call",
                agent.name()
            ),
            fix,
        ),
    })
}

/// Files that `install` writes whole. A user may have changed them on purpose.
fn own_files(
    workspace: &Workspace,
    agent: Agent,
    subject: &'static str,
    files: &[(&str, &'static str)],
) -> Finding {
    let mut found = Vec::new();
    for (path, template) in files {
        let Some((name, file)) = connection::own_file(&workspace.disk.root, agent, path) else {
            return Finding::warning(subject, format!("{path} is missing"), install(agent));
        };
        found.push(match connection::vintage(&file, template) {
            Vintage::Current => name,
            Vintage::Changed => format!("{name} (not as this version writes it)"),
            Vintage::Earlier => {
                return Finding::warning(
                    subject,
                    format!("{name} is from an earlier release"),
                    install(agent),
                );
            }
        });
    }
    let what = if subject == "commands" { "permission to run `lessons note` and the like" } else { "it" };
    Finding::ok(subject, format!("{what} is in {}", found.join(" and ")))
}
