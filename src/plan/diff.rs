//! File changes as a unified diff that `git apply` accepts.

use serde::{Serialize, Serializer};
use similar::{ChangeTag, TextDiff};

/// One file, before and after. `None` is a file that does not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct FileChange {
    /// Relative to the workspace, with no symlink in it.
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// The bytes of a diff, which are those of its files and so need not be UTF-8.
#[derive(Clone, Debug, Default)]
pub struct Diff(pub Vec<u8>);

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from_utf8_lossy(&self.0))
    }
}

/// The diff of `changes`. `prefix` leads from the repository's root to the workspace, because that
/// is where `git apply` reads paths from, in whatever folder it runs.
pub fn render<'a>(changes: impl IntoIterator<Item = &'a FileChange>, prefix: &str) -> Diff {
    let mut out = Vec::new();
    for FileChange { path, before, after } in changes {
        let [a, b] = ["a", "b"].map(|side| quote(&format!("{side}/{prefix}{path}")));
        out.extend(format!("diff --git {a} {b}\n").bytes());
        match (before, after) {
            (None, _) => out.extend(format!("new file mode 100644\n--- /dev/null\n+++ {b}\n").bytes()),
            (_, None) => out.extend(format!("deleted file mode 100644\n--- {a}\n+++ /dev/null\n").bytes()),
            _ => out.extend(format!("--- {a}\n+++ {b}\n").bytes()),
        }
        // Git ends lines at `\n` alone, while the library would also end them at a lone `\r`.
        let [old, new] = [before, after].map(|bytes| lines(bytes.as_deref().unwrap_or_default()));
        let diff = TextDiff::configure().diff_slices(&old, &new);
        for hunk in diff.unified_diff().iter_hunks() {
            out.extend(format!("{}\n", hunk.header()).bytes());
            for change in hunk.iter_changes() {
                out.push(match change.tag() {
                    ChangeTag::Equal => b' ',
                    ChangeTag::Delete => b'-',
                    ChangeTag::Insert => b'+',
                });
                out.extend(change.value());
                if !change.value().ends_with(b"\n") {
                    out.extend(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }
    Diff(out)
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n').collect()
}

fn quote(path: &str) -> String {
    if path.contains([' ', '"', '\\']) {
        format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        path.to_owned()
    }
}
