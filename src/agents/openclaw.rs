//! OpenClaw. Its hooks are JavaScript; ours runs `lessons inject`.

use super::{Client, SKILL, claude};

pub(super) const CLIENT: Client = Client {
    name: "OpenClaw",
    marks: &["OPENCLAW_SHELL"],
    run_variable: None,
    traces: &[".openclaw", "hooks/lessons", "SOUL.md", "IDENTITY.md", "HEARTBEAT.md"],
    instructions: |_| vec!["AGENTS.md".to_owned(), "SOUL.md".to_owned()],
    nested: &[],
    follows_imports: false,
    scoped_rules: None,
    hooks: None,
    files: &[
        ("skills/lessons/SKILL.md", SKILL),
        ("hooks/lessons/HOOK.md", include_str!("../../templates/openclaw/HOOK.md")),
        ("hooks/lessons/handler.js", include_str!("../../templates/openclaw/handler.js")),
    ],
    user_folder: (".openclaw", None),
    events: &[],
    tool_context: None,
    reply: claude::reply,
    context_bytes: 7_000,
    output_bytes: 15_000,
    reader: None,
    next_steps: &[
        "run `openclaw hooks list`, and then `openclaw hooks enable lessons`; from then on only hooks that were \
         enabled by name run, so enable the others that you use as well",
        concat!(
            "have the agent read its notes and tell you what recurs, by adding the instruction below to its scheduled job (its heartbeat). Keep that job's old text, which `openclaw automations scratch JOB --set` overwrites:\n  ",
            include_str!("../../templates/openclaw/heartbeat.txt")
        ),
        "talk to the agent through the Gateway: `openclaw agent --local` runs no hooks",
    ],
};
