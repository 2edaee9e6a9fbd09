//! Our lines in a Git hook. They stand right under `#!`, where no `exit` or `exec` can skip them.

use std::ops::Range;

/// The key of Git's configuration that says where the program is, for clients with a PATH of their own.
pub const PROGRAM_KEY: &str = "lessons.program";

/// Ends the name of a hook that was moved aside because our lines cannot go into it.
pub const ASIDE: &str = ".before-lessons";

const BEGIN: &str = "# lessons:begin";
const END: &str = "# lessons:end";
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

#[derive(Clone, Copy, PartialEq)]
pub enum Hook {
    PreCommit,
    CommitMsg,
}

impl Hook {
    pub fn name(self) -> &'static str {
        match self {
            Self::PreCommit => "pre-commit",
            Self::CommitMsg => "commit-msg",
        }
    }

    /// What tells a line that runs this hook's command.
    pub fn mark(self) -> &'static str {
        match self {
            Self::PreCommit => "check --staged",
            Self::CommitMsg => "close --check-message",
        }
    }

    /// The arguments of `lessons`, for a shell at the repository's root. `message` is how that shell
    /// names the message's file.
    pub fn arguments(self, prefix: &str, message: &str) -> String {
        let folder = if prefix.is_empty() { String::new() } else { format!("-C {} ", quote(prefix)) };
        let file = match self {
            Self::PreCommit => String::new(),
            Self::CommitMsg if prefix.is_empty() => format!(" {message}"),
            // Git names it from the root, and `-C` leaves the root.
            Self::CommitMsg => {
                format!(" \"$(cd \"$(dirname {message})\" && pwd)/$(basename {message})\"")
            }
        };
        format!("{folder}{}{file}", self.mark())
    }

    /// Our lines for the workspace at `prefix`. With `is_shared`, other repositories run them too.
    pub fn lines(self, prefix: &str, is_shared: bool) -> String {
        // Another branch may not have the workspace's folder.
        let folder = if is_shared { format!("{prefix}.lessons") } else { prefix.to_owned() };
        let guard = if folder.is_empty() {
            String::new()
        } else {
            format!("  [ -d {} ] || exit 0\n", quote(&folder))
        };
        let arguments = self.arguments(prefix, "\"$1\"");
        format!(
            "{}\n(\n{guard}  lessons=$(command -v lessons || git config {PROGRAM_KEY})\n  \
             [ -x \"$lessons\" ] && exec \"$lessons\" {arguments}\n  \
             echo 'warning: lessons is not installed, so its {} hook was skipped' >&2\n) || exit\n{END}\n",
            opening(prefix),
            self.name(),
        )
    }

    /// A hook of our own, without our lines. It runs the hook that was moved aside, if there is one.
    pub fn host(self) -> String {
        // pre-commit renames the hook that it finds, so our own name is not to be relied on.
        format!(
            "#!/bin/sh\nearlier=\"$(dirname \"$0\")/{}{ASIDE}\"\n[ ! -x \"$earlier\" ] || exec \"$earlier\" \"$@\"\n",
            self.name()
        )
    }
}

fn quote(path: &str) -> String {
    format!("'./{}'", path.trim_end_matches('/').replace('\'', r"'\''"))
}

/// One repository can hold several workspaces, each with lines of its own.
fn opening(prefix: &str) -> String {
    format!("{BEGIN} ./{} (written by `lessons install git`)", prefix.escape_debug())
}

/// Where the lines of the workspace at `prefix` are. `Err` is the line of an opening that never ends.
fn find(script: &str, prefix: &str) -> Result<Option<Range<usize>>, usize> {
    let Some(start) = script.find(&opening(prefix)) else { return Ok(None) };
    let mut end = start;
    for (index, line) in script[start..].split_inclusive('\n').enumerate() {
        end += line.len();
        if line.trim() == END {
            return Ok(Some(start..end));
        } else if index > 0 && line.starts_with(BEGIN) {
            break;
        }
    }
    Err(script[..start].matches('\n').count() + 1)
}

/// `script` with `lines` in place of the workspace's present ones. No lines takes those out.
pub fn with_lines(script: &str, prefix: &str, lines: &str) -> Result<String, usize> {
    let second_line = script.find('\n').map_or(0, |end| end + 1);
    let mut edited = script.to_owned();
    edited.replace_range(find(script, prefix)?.unwrap_or(second_line..second_line), lines);
    Ok(edited)
}

/// Whether it has lines of ours, for any workspace.
pub fn has_lines(script: &str) -> bool {
    script.contains(BEGIN)
}

/// Whether a shell that understands our lines runs it.
pub fn is_shell(script: &str) -> bool {
    let first = script.split_once('\n').and_then(|(first, _)| first.strip_prefix("#!")).unwrap_or_default();
    let mut names = first.split([' ', '\t']).filter_map(|word| word.rsplit('/').next());
    names.find(|name| !matches!(*name, "" | "env" | "-S")).is_some_and(|name| SHELLS.contains(&name))
}
