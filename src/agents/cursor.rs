//! Cursor. It also runs the hooks of Claude Code.

use serde_json::json;

use super::payload::Moment;
use super::{Client, Hooks, Layout, SKILL};
use crate::formats::scope::Format;

pub(super) const CLIENT: Client = Client {
    name: "Cursor",
    marks: &["CURSOR_AGENT"],
    run_variable: None,
    traces: &[".cursor", ".cursorrules"],
    instructions: |_| vec!["AGENTS.md".to_owned(), ".cursorrules".to_owned()],
    nested: &["AGENTS.md"],
    follows_imports: false,
    scoped_rules: Some(Format::Cursor),
    hooks: Some(Hooks {
        file: ".cursor/hooks.json",
        local_file: None,
        layout: Layout::Flat,
        events: &["sessionStart"],
        units_in_a_second: 1,
        allowance: None,
    }),
    files: &[(".cursor/skills/lessons/SKILL.md", SKILL)],
    user_folder: (".cursor", None),
    events: &[("sessionStart", Moment::Start), ("SessionStart", Moment::Start)],
    tool_context: None,
    reply: |_, _, reply| {
        reply.context.as_ref().map_or(json!({}), |text| json!({ "additional_context": text }))
    },
    context_bytes: 7_000,
    output_bytes: 10_000,
    reader: None,
    next_steps: &["start a new chat; Cursor takes lessons only then, so the skill asks for more by task"],
};
