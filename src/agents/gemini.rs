//! Gemini CLI.

use jsonc_parser::cst::CstRootNode;
use serde_json::{Value, json};

use super::payload::{Moment, Reply};
use super::{Allowance, Client, Hooks, Layout, Reader, SKILL, claude};
use crate::config::routes;
use crate::files::Source;
use crate::text::decode;

const SETTINGS: &str = ".gemini/settings.json";

pub(super) const CLIENT: Client = Client {
    name: "Gemini CLI",
    marks: &["GEMINI_CLI"],
    run_variable: None,
    traces: &[".gemini", "GEMINI.md"],
    instructions: |source| context_files(source).unwrap_or_else(|| vec!["GEMINI.md".to_owned()]),
    nested: &["GEMINI.md"],
    follows_imports: true,
    scoped_rules: None,
    hooks: Some(Hooks {
        file: SETTINGS,
        local_file: None,
        layout: Layout::Groups,
        events: &["SessionStart", "BeforeAgent", "PreCompress", "BeforeTool", "AfterTool", "AfterAgent"],
        units_in_a_second: 1_000,
        // Not `tools.allowed`, which would deny every other command. Any path here takes the place of
        // the user's own folder of policies, so that is named too.
        allowance: Some(Allowance {
            keys: &["policyPaths"],
            entries: || vec!["~/.gemini/policies".to_owned(), ".gemini/policies/lessons.toml".to_owned()],
            is_for_user_too: false,
        }),
    }),
    files: &[
        (".gemini/skills/lessons/SKILL.md", SKILL),
        (".gemini/policies/lessons.toml", include_str!("../../templates/gemini-policy.toml")),
    ],
    user_folder: (".gemini", None),
    events: &[
        ("BeforeAgent", Moment::Prompt),
        ("SessionStart", Moment::Start),
        ("PreCompress", Moment::MayCompact),
        ("BeforeTool", Moment::Tool),
        ("AfterTool", Moment::AfterTool),
        ("AfterAgent", Moment::Stop),
    ],
    tool_context: Some(Moment::AfterTool),
    reply,
    context_bytes: 7_000,
    output_bytes: 29_000,
    reader: Some(Reader {
        args: &["--extensions=none", "--allowed-mcp-server-names=none", "--policy=no-tools.toml", "-p", " "],
        // The folder is ours, and holds only these files.
        env: &[("GEMINI_CLI_TRUST_WORKSPACE", "true")],
        files: &[
            ("no-tools.toml", "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n"),
            (SETTINGS, r#"{"hooksConfig": {"enabled": false}, "skills": {"enabled": false}}"#),
        ],
    }),
    next_steps: &[
        "start a new session of Gemini CLI, and trust the folder if it asks",
        "if you start it in a subfolder, where it reads no settings of the project: `lessons install gemini -g`",
    ],
};

/// The files that `context.fileName` makes it read in place of GEMINI.md.
fn context_files(source: &dyn Source) -> Option<Vec<String>> {
    let file = source.read(SETTINGS).ok()??;
    let mut settings: Value =
        CstRootNode::parse(&decode(&file), &Default::default()).ok()?.to_serde_value()?;
    let names = match settings.pointer_mut("/context/fileName")?.take() {
        Value::Array(names) => names,
        name => vec![name],
    };
    Some(names.iter().filter_map(|name| routes::workspace_path(name.as_str()?).ok()).collect())
}

fn reply(event: &str, moment: Moment, reply: &Reply) -> Value {
    match &reply.denial {
        Some(reason) => json!({ "decision": "deny", "reason": reason }),
        None => claude::reply(event, moment, reply),
    }
}
