//! The commands and edits in a call of a tool, under each client's names for it.

use serde_json::Value;

use super::Event;

const SHELLS: [&str; 8] = [
    "Bash",
    "PowerShell",
    "bash",
    "powershell",
    "run_shell_command",
    "exec_command",
    "shell",
    "shell_command",
];

const EDITORS: [&str; 8] =
    ["Write", "Edit", "MultiEdit", "NotebookEdit", "write_file", "replace", "create", "edit"];

const PATH_KEYS: [&str; 3] = ["file_path", "notebook_path", "path"];
const ADDED_KEYS: [&str; 5] = ["content", "new_string", "new_source", "file_text", "new_str"];

pub fn is_shell(name: &str) -> bool {
    SHELLS.contains(&name)
}

/// Nothing, for a tool that neither runs nor edits.
pub fn events(id: String, name: &str, input: &Value) -> Vec<Event> {
    if is_shell(name) {
        let command = input.get("command").or(input.get("cmd")).and_then(command_line);
        return command.map(|command| Event::Ran { id, command }).into_iter().collect();
    }
    if name == "apply_patch" {
        return input.as_str().or_else(|| first_text(input, &["input", "patch"])).map_or(Vec::new(), patch);
    }
    let Some(path) = first_text(input, &PATH_KEYS).filter(|_| EDITORS.contains(&name)) else {
        return Vec::new();
    };
    let edits = input["edits"].as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
    let added: Vec<_> = edits.iter().filter_map(|edit| first_text(edit, &ADDED_KEYS)).collect();
    vec![Event::Edited { path: path.to_owned(), added: added.join("\n") }]
}

/// A command as the agent wrote it, from a line or from a program with its arguments.
pub fn command_line(command: &Value) -> Option<String> {
    let Some(words) = command.as_array() else { return command.as_str().map(str::to_owned) };
    match words.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.as_slice() {
        [shell, .., "-c" | "-lc" | "-Command", line] if shell.contains("sh") => Some((*line).to_owned()),
        words => Some(shell_words::join(words)),
    }
}

/// The lines that a diff adds.
pub fn added_by(diff: &str) -> String {
    diff.lines().filter_map(|line| line.strip_prefix('+')).collect::<Vec<_>>().join("\n")
}

fn first_text<'a>(input: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| input[key].as_str())
}

/// The edits of a patch in the form of `apply_patch`.
fn patch(text: &str) -> Vec<Event> {
    let edit = |section: &str| {
        let (head, diff) = section.split_once('\n').unwrap_or((section, ""));
        let path = head.split_once(" File: ").map(|(_, path)| path).or(head.strip_prefix("Move to: "))?;
        Some(Event::Edited { path: path.trim().to_owned(), added: added_by(diff) })
    };
    text.split("\n*** ").filter_map(edit).collect()
}
