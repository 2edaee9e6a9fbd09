//! GitHub Copilot CLI. It also runs the hooks of Claude Code, and takes only its own shape from them.

use serde_json::{Value, json};

use super::payload::{Moment, Reply};
use super::{Client, Hooks, Layout, SKILL};
use crate::formats::scope::Format;

pub(super) const CLIENT: Client = Client {
    name: "Copilot CLI",
    marks: &["COPILOT_CLI"],
    run_variable: Some("COPILOT_AGENT_SESSION_ID"),
    traces: &[".github/copilot-instructions.md", ".github/instructions", ".github/copilot", ".github/hooks"],
    instructions: |_| {
        ["AGENTS.md", ".github/copilot-instructions.md", "CLAUDE.md", "GEMINI.md"].map(str::to_owned).into()
    },
    nested: &["AGENTS.md"],
    follows_imports: true,
    scoped_rules: Some(Format::Copilot),
    hooks: Some(Hooks {
        file: ".github/hooks/lessons.json",
        local_file: None,
        layout: Layout::Shells,
        // Under these names it sends the fields that Claude Code does. A repository can list no allowed
        // commands, so the hook is asked about ours.
        events: &["SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "Stop"],
        units_in_a_second: 1,
        allowance: None,
    }),
    files: &[(".github/skills/lessons/SKILL.md", SKILL)],
    user_folder: (".copilot", Some("COPILOT_HOME")),
    events: &[
        ("UserPromptSubmit", Moment::Prompt),
        ("SessionStart", Moment::Start),
        ("PreToolUse", Moment::Tool),
        // This one comes in its own shape, with `hookName`, `toolName` and `toolInput`.
        ("permissionRequest", Moment::Permission),
        ("PermissionRequest", Moment::Permission),
        ("Stop", Moment::Stop),
        ("PreCompact", Moment::Compacting),
    ],
    tool_context: Some(Moment::Tool),
    reply,
    context_bytes: 7_000,
    output_bytes: 10_000,
    reader: None,
    next_steps: &["start a new session of Copilot CLI, and trust the folder if it asks"],
};

fn reply(_: &str, moment: Moment, reply: &Reply) -> Value {
    match (&reply.denial, &reply.context) {
        _ if reply.is_own_command => json!({ "behavior": "allow" }),
        (Some(reason), _) if moment == Moment::Stop => json!({ "decision": "block", "reason": reason }),
        (Some(reason), _) => json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
        (None, Some(text)) => json!({ "additionalContext": text }),
        (None, None) => json!({}),
    }
}
