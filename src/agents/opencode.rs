//! OpenCode. It has plugins and no hooks; ours speaks to `lessons hook` as Claude Code would.

use super::payload::Moment;
use super::{Client, SKILL, claude, existing, or_else};

pub(super) const CLIENT: Client = Client {
    name: "OpenCode",
    marks: &["OPENCODE"],
    // The plugin sets it.
    run_variable: Some("LESSONS_RUN"),
    traces: &[".opencode", "opencode.json", "opencode.jsonc"],
    // It reads the first of these that there is.
    instructions: |source| {
        or_else(existing(source, &["AGENTS.md", "CLAUDE.md"]).into_iter().take(1).collect(), "AGENTS.md")
    },
    nested: &["AGENTS.md"],
    follows_imports: false,
    scoped_rules: None,
    hooks: None,
    files: &[
        (".opencode/skills/lessons/SKILL.md", SKILL),
        (".opencode/plugins/lessons.js", include_str!("../../templates/opencode/plugin.js")),
    ],
    user_folder: (".config/opencode", None),
    events: claude::EVENTS,
    tool_context: Some(Moment::Tool),
    reply: claude::reply,
    context_bytes: 7_000,
    output_bytes: 29_000,
    reader: None,
    next_steps: &["start OpenCode anew, which loads the plugin"],
};
