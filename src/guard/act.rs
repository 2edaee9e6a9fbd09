//! A tool call, in terms that hold for every client.

/// One thing that a tool is about to do. Paths are as the client gave them: absolute, or relative
/// to the agent's folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// `dir` is the folder that the tool was told to run in, if any.
    Shell {
        line: String,
        dir: Option<String>,
    },
    /// `text` is the file's whole new content.
    Write {
        path: String,
        text: String,
    },
    Edit {
        path: String,
        old: String,
        new: String,
    },
    /// The input of an `apply_patch` tool.
    Patch(String),
    /// It is never denied, but brings the lessons for that path.
    Read {
        path: String,
    },
}
