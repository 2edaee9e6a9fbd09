//! What each agent needs: a hook, a skill, and a way to the rule files.

use super::settings::{self, Hooks, Layout};
use super::{Installed, imports};
use crate::error::Result;
use crate::files::Source;
use crate::lesson::vocabulary;
use crate::plan::{Plan, Role};
use crate::text::decode;
use crate::workspace::Workspace;

const SKILL: &str = include_str!("../../templates/skill.md");
const OPENCLAW_HOOK: &str = include_str!("../../templates/openclaw/HOOK.md");
const OPENCLAW_HANDLER: &str = include_str!("../../templates/openclaw/handler.js");
const OPENCLAW_HEARTBEAT: &str = include_str!("../../templates/openclaw/heartbeat.txt");

vocabulary! {
    /// An agent whose contracts are known.
    Agent { Claude = "claude", Codex = "codex", Gemini = "gemini", Cursor = "cursor", OpenClaw = "openclaw" }
}

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Cursor => "Cursor",
            Self::OpenClaw => "OpenClaw",
        }
    }

    /// The settings that run `lessons hook`. OpenClaw's hooks are JavaScript instead.
    pub fn hooks(self) -> Option<Hooks> {
        let (file, layout, timeout, events): (_, _, _, &[_]) = match self {
            Self::Claude => (
                ".claude/settings.json",
                Layout::Groups,
                10,
                &["SessionStart", "UserPromptSubmit", "SubagentStart"],
            ),
            Self::Codex => (
                ".codex/hooks.json",
                Layout::Groups,
                10,
                &["SessionStart", "UserPromptSubmit", "SubagentStart"],
            ),
            // Gemini CLI counts milliseconds.
            Self::Gemini => (
                ".gemini/settings.json",
                Layout::Groups,
                10_000,
                &["SessionStart", "BeforeAgent", "PreCompress"],
            ),
            Self::Cursor => (".cursor/hooks.json", Layout::Flat, 10, &["sessionStart"]),
            Self::OpenClaw => return None,
        };
        Some(Hooks { file, layout, timeout, events, agent: self.as_str() })
    }

    /// The files that are wholly ours, with their content. The skill comes first.
    pub fn own_files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Claude => &[(".claude/skills/lessons/SKILL.md", SKILL)],
            Self::Codex => &[(".agents/skills/lessons/SKILL.md", SKILL)],
            Self::Gemini => &[(".gemini/skills/lessons/SKILL.md", SKILL)],
            Self::Cursor => &[(".cursor/skills/lessons/SKILL.md", SKILL)],
            Self::OpenClaw => &[
                ("skills/lessons/SKILL.md", SKILL),
                ("hooks/lessons/HOOK.md", OPENCLAW_HOOK),
                ("hooks/lessons/handler.js", OPENCLAW_HANDLER),
            ],
        }
    }

    /// The files that it reads by itself, whether they exist or not.
    pub fn instructions(self, source: &dyn Source) -> Vec<String> {
        let exists = |path| source.read(path).is_ok_and(|file| file.is_some());
        let names: &[&str] = match self {
            Self::Claude => &["CLAUDE.md", ".claude/CLAUDE.md"],
            Self::Codex if exists("AGENTS.override.md") => &["AGENTS.override.md"],
            Self::Codex | Self::Cursor => &["AGENTS.md"],
            Self::OpenClaw => &["AGENTS.md", "SOUL.md"],
            Self::Gemini => {
                let file = source.read(".gemini/settings.json").ok().flatten().unwrap_or_default();
                return settings::gemini_context_files(&file).unwrap_or_else(|| vec!["GEMINI.md".to_owned()]);
            }
        };
        names.iter().map(|name| (*name).to_owned()).collect()
    }

    /// Whether a line `@path` in its instructions brings that file in.
    pub fn follows_imports(self) -> bool {
        matches!(self, Self::Claude | Self::Gemini)
    }

    /// How many bytes a hook may add to its context, with a margin. Claude Code keeps 10,000
    /// characters and Codex about 2,500 tokens. The others document no cap, and get the lower one.
    pub fn context_bytes(self) -> usize {
        if self == Self::Claude { 9_500 } else { 7_000 }
    }

    /// Whether its shell has the id that its hooks are given, so that commands find their run.
    pub fn names_its_run(self) -> bool {
        matches!(self, Self::Claude | Self::Codex)
    }

    pub fn next_steps(self) -> Vec<String> {
        let step = match self {
            Self::Claude | Self::Gemini => {
                "start a new session in this folder, and trust the folder if asked"
            }
            Self::Codex => "trust the new hooks under `/hooks` in Codex; it skips them until then",
            Self::Cursor => {
                "start a new chat; Cursor takes lessons only then, so the skill asks for more by task"
            }
            Self::OpenClaw => {
                return vec![
                    "run `openclaw hooks enable lessons`".to_owned(),
                    format!(
                        "add this line to the heartbeat's text (`openclaw automations scratch JOB --set` replaces all of it):\n  {}",
                        OPENCLAW_HEARTBEAT.trim_end()
                    ),
                ];
            }
        };
        vec![step.to_owned()]
    }
}

/// Whether `file` is `template`, in whatever line ends Git checked it out.
pub fn is_as_shipped(file: &[u8], template: &str) -> bool {
    decode(file).lines().eq(template.lines())
}

pub fn run(workspace: &Workspace, agent: Agent, remove: bool) -> Result<Installed> {
    let (disk, mut plan, mut warnings) = (&workspace.disk, Plan::default(), Vec::new());
    if let Some(hooks) = agent.hooks() {
        plan.edit(
            hooks.file,
            Role::Setup,
            move |file| if remove { hooks.remove(file) } else { hooks.add(file) },
        );
    }
    for (path, template) in agent.own_files() {
        match disk.read(path)? {
            Some(file) if !is_as_shipped(&file, template) => warnings.push(super::left_alone(path, remove)),
            Some(_) if !remove => {}
            _ => plan.write(path, Role::Setup, (!remove).then(|| template.as_bytes().to_vec())),
        }
    }
    let instructions = agent.instructions(disk);
    if let Some(host) = instructions.first().filter(|_| agent.follows_imports()) {
        let unseen = if remove { Vec::new() } else { unseen(workspace, agent)? };
        let is_a_rule_file = disk.resolve(host)? == disk.resolve(&workspace.config.routes.rule.file)?;
        if !is_a_rule_file {
            plan.edit(host, Role::Setup, move |file| {
                if remove { imports::remove(file) } else { imports::add(file, &unseen) }
            });
        } else if !unseen.is_empty() {
            warnings.push(format!(
                "{host} is the rule file itself, and was left alone; the lessons of {} reach {} in packets",
                unseen.join(" and "),
                agent.name()
            ));
        }
    }
    let mut installed = Installed { applied: super::write(workspace, &plan)?, next: Vec::new() };
    installed.applied.warnings = warnings;
    if remove && agent == Agent::OpenClaw {
        installed
            .next
            .push("run `openclaw hooks disable lessons`, and take the line out of the heartbeat".to_owned());
    } else if !remove {
        if !workspace.disk.is_set_up() {
            installed
                .next
                .push("run `lessons init`: the hook is silent until this folder is a workspace".to_owned());
        }
        installed.next.extend(agent.next_steps());
    }
    Ok(installed)
}

/// The rule files that the agent does not read. Playbooks are for packets, and so is a missing
/// file of patterns.
fn unseen(workspace: &Workspace, agent: Agent) -> Result<Vec<String>> {
    let (disk, routes) = (&workspace.disk, &workspace.config.routes);
    let mut seen = imports::loaded(disk, agent);
    let mut unseen = Vec::new();
    for file in [&routes.rule.file, &routes.pattern.file] {
        let is_wanted = *file == routes.rule.file || disk.read(file)?.is_some();
        if is_wanted && seen.insert(disk.resolve(file)?) {
            unseen.push(file.clone());
        }
    }
    Ok(unseen)
}
