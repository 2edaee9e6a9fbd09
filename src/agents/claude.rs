//! Claude Code.

use serde_json::{Map, Value, json};

use super::payload::{Moment, Reply};
use super::{Allowance, Client, Hooks, Layout, OWN_COMMANDS, Reader, SKILL, existing, or_else};
use crate::formats::scope::Format;

/// Codex and our plugin for OpenCode use the same names.
pub(super) const EVENTS: &[(&str, Moment)] = &[
    ("UserPromptSubmit", Moment::Prompt),
    ("SessionStart", Moment::Start),
    ("SubagentStart", Moment::Subagent),
    ("PreToolUse", Moment::Tool),
    ("Stop", Moment::Stop),
    ("PreCompact", Moment::Compacting),
    ("PostCompact", Moment::Compacting),
];

pub(super) const INSTALLED: &[&str] =
    &["SessionStart", "UserPromptSubmit", "SubagentStart", "PreToolUse", "Stop"];

pub(super) const CLIENT: Client = Client {
    name: "Claude Code",
    // Not `CLAUDECODE`: editors set that in people's terminals too.
    marks: &["CLAUDE_CODE_CHILD_SESSION"],
    run_variable: Some("CLAUDE_CODE_SESSION_ID"),
    traces: &[".claude", "CLAUDE.md", "CLAUDE.local.md"],
    // Any of its own files turns AGENTS.md off, the nested ones too.
    instructions: |source| {
        or_else(existing(source, &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]), "AGENTS.md")
    },
    nested: &["CLAUDE.md", "AGENTS.md"],
    follows_imports: true,
    scoped_rules: Some(Format::Claude),
    hooks: Some(Hooks {
        file: ".claude/settings.json",
        // The shared file loads only when a session starts at the root. Equal hooks run once.
        local_file: Some(".claude/settings.local.json"),
        layout: Layout::Groups,
        events: INSTALLED,
        units_in_a_second: 1,
        allowance: Some(Allowance {
            keys: &["permissions", "allow"],
            entries: || OWN_COMMANDS.map(|command| format!("Bash(lessons {command}:*)")).into(),
            is_for_user_too: true,
        }),
    }),
    files: &[(".claude/skills/lessons/SKILL.md", SKILL)],
    user_folder: (".claude", Some("CLAUDE_CONFIG_DIR")),
    events: EVENTS,
    tool_context: Some(Moment::Tool),
    reply,
    context_bytes: 9_500,
    output_bytes: 29_000,
    reader: Some(Reader {
        args: &[
            "-p",
            "--tools",
            "",
            "--strict-mcp-config",
            "--no-session-persistence",
            "--disable-slash-commands",
            "--settings",
            r#"{"disableAllHooks": true}"#,
        ],
        env: &[("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"), ("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1")],
        files: &[],
    }),
    next_steps: &["start a new session of Claude Code, and trust the folder if it asks"],
};

pub(super) fn reply(event: &str, moment: Moment, reply: &Reply) -> Value {
    let mut fields = match (&reply.denial, &reply.context) {
        (Some(reason), _) if moment == Moment::Stop => json!({ "decision": "block", "reason": reason }),
        (Some(reason), _) => json!({ "hookSpecificOutput":
            { "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason } }),
        (None, Some(text)) => {
            json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
        }
        (None, None) => Map::new().into(),
    };
    if let Some(notice) = &reply.notice {
        fields["systemMessage"] = notice.as_str().into();
    }
    fields
}
