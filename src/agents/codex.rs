//! Codex. Its hooks follow those of Claude Code.

use super::payload::Moment;
use super::{Client, Hooks, Layout, Reader, SKILL, claude, existing, or_else};

pub(super) const CLIENT: Client = Client {
    name: "Codex",
    marks: &["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_SANDBOX", "CODEX_CI"],
    // In a subagent's shell, `CODEX_THREAD_ID` is not the id that hooks are given.
    run_variable: Some("CODEX_SESSION_ID"),
    traces: &[".codex", "AGENTS.override.md"],
    instructions: |source| or_else(existing(source, &["AGENTS.override.md"]), "AGENTS.md"),
    nested: &["AGENTS.md", "AGENTS.override.md"],
    follows_imports: false,
    scoped_rules: None,
    hooks: Some(Hooks {
        file: ".codex/hooks.json",
        local_file: None,
        layout: Layout::Groups,
        events: claude::INSTALLED,
        units_in_a_second: 1,
        allowance: None,
    }),
    files: &[
        (".agents/skills/lessons/SKILL.md", SKILL),
        // Its sandbox lets a command write only below the folder that the session began in.
        (".codex/rules/lessons.rules", include_str!("../../templates/codex.rules")),
    ],
    user_folder: (".codex", Some("CODEX_HOME")),
    events: claude::EVENTS,
    tool_context: Some(Moment::Tool),
    reply: claude::reply,
    // It keeps about 2,500 tokens.
    context_bytes: 7_000,
    output_bytes: 10_000,
    // No setting takes `apply_patch` away, so the sandbox must refuse it. Unlike `--disable`, `--config`
    // passes over a feature that another version does not have.
    reader: Some(Reader {
        args: &[
            "exec",
            "--ephemeral",
            "--skip-git-repo-check",
            "--sandbox=read-only",
            "--config=features.shell_tool=false",
            "--config=features.view_image=false",
            "--config=features.image_generation=false",
            "--config=features.hooks=false",
            "--config=features.multi_agent=false",
            "--config=features.apps=false",
            "--config=features.plugins=false",
            "--config=web_search=\"disabled\"",
            "-",
        ],
        env: &[],
        files: &[],
    }),
    next_steps: &[
        "trust the new hooks under `/hooks` in Codex; until then it skips them, and does not say so",
    ],
};
