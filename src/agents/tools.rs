//! What a call of a tool would do, under each client's names for the tool and its fields.

use serde_json::Value;

use crate::guard::Act;

const SHELLS: [&str; 6] =
    ["bash", "powershell", "run_shell_command", "exec_command", "shell", "shell_command"];
const WRITERS: [&str; 3] = ["write", "write_file", "create"];
const EDITORS: [&str; 5] = ["edit", "multiedit", "notebookedit", "replace", "str_replace_editor"];
const READERS: [&str; 3] = ["read", "read_file", "view"];

const PATH_KEYS: [&str; 5] = ["file_path", "filePath", "notebook_path", "absolute_path", "path"];
const OLD_KEYS: [&str; 3] = ["old_string", "oldString", "old_str"];
const NEW_KEYS: [&str; 6] = ["new_string", "newString", "new_str", "new_source", "content", "file_text"];
const PATCH_KEYS: [&str; 4] = ["command", "input", "patch", "patchText"];

pub fn is_shell(name: &str) -> bool {
    SHELLS.iter().any(|shell| shell.eq_ignore_ascii_case(name))
}

/// Nothing, for a tool that neither runs, reads nor edits.
pub fn acts(name: &str, input: &Value) -> Vec<Act> {
    let is_in = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    if is_shell(name) {
        let line = input.get("command").or(input.get("cmd")).and_then(command_line);
        let dir = first_text(input, &["workdir", "dir_path", "directory"]);
        return Vec::from_iter(line.map(|line| Act::Shell { line, dir }));
    }
    let Some(path) = first_text(input, &PATH_KEYS) else {
        // Copilot calls its patch tool `Edit` in a hook.
        let patch = input.as_str().map(str::to_owned).or_else(|| first_text(input, &PATCH_KEYS));
        return Vec::from_iter(patch.filter(|_| name == "apply_patch" || is_in(&EDITORS)).map(Act::Patch));
    };
    let edit = |edit: &Value| {
        let [old, new] = [&OLD_KEYS[..], &NEW_KEYS].map(|keys| first_text(edit, keys).unwrap_or_default());
        Act::Edit { path: path.clone(), old, new }
    };
    match () {
        () if is_in(&EDITORS) => {
            input["edits"].as_array().map_or_else(|| vec![edit(input)], |all| all.iter().map(edit).collect())
        }
        () if is_in(&WRITERS) => {
            vec![Act::Write { path, text: first_text(input, &NEW_KEYS).unwrap_or_default() }]
        }
        () if is_in(&READERS) => vec![Act::Read { path }],
        () => Vec::new(),
    }
}

/// A command as the agent wrote it, from a line or from a program with its arguments.
pub fn command_line(command: &Value) -> Option<String> {
    let Some(words) = command.as_array() else { return command.as_str().map(str::to_owned) };
    match words.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.as_slice() {
        [shell, .., "-c" | "-lc" | "-Command", line] if shell.contains("sh") => Some((*line).to_owned()),
        words => Some(shell_words::join(words)),
    }
}

fn first_text(input: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| input[key].as_str()).map(str::to_owned)
}
