//! Gemini CLI: a header, then messages. A message is written again, whole, each time it changes.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Deserialize;
use serde_json::Value;

use super::json::{Parts, Words, pattern};
use super::{Event, Format, Line, tools};

/// What the client says in the person's role when the model stops short.
const NUDGE: &str = "Please continue.";

/// The files that a prompt names with `@` follow this line.
const ATTACHED: &str = "--- Content from referenced files ---";

#[derive(Default)]
pub struct Gemini {
    /// Its prompts come from another agent.
    is_subagent: bool,
    /// Digests of the ids of the messages and calls that were already given out.
    told: FxHashSet<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    // Of the header.
    project_hash: Option<String>,
    kind: Option<String>,
    // Of a message.
    id: Option<String>,
    r#type: Option<String>,
    timestamp: Option<Timestamp>,
    content: Option<Parts<Words>>,
    /// The prompt as it was typed, where `content` has more.
    display_content: Option<Parts<Words>>,
    #[serde(default)]
    tool_calls: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    id: String,
    name: String,
    #[serde(default)]
    args: Value,
    #[serde(default)]
    result: Value,
}

impl Format for Gemini {
    fn is_passed_over(&self, line: &[u8]) -> bool {
        static CHANGE_OR_RESULT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"^\{("\$(set|patch|rewindTo)"|[^{]*"type": "user", "content": \[\{"functionResponse")"#)
        });
        CHANGE_OR_RESULT.is_match(&line[..line.len().min(300)])
    }

    fn parse(&mut self, line: &[u8]) -> Option<Line> {
        let row: Row = serde_json::from_slice(line).ok()?;
        if row.project_hash.is_some() {
            self.is_subagent |= row.kind.is_some_and(|kind| kind == "subagent");
            return Some(Line::default());
        }
        let mut events = Vec::new();
        match row.r#type?.as_str() {
            "user" => {
                let text = row.display_content.or(row.content)?.into_text();
                let typed = text.split(ATTACHED).next().unwrap_or_default();
                if !self.is_subagent && !typed.is_empty() && typed != NUDGE && self.is_new(row.id.as_deref())
                {
                    events.push(Event::Typed(typed.to_owned()));
                }
            }
            "gemini" => {
                let said = row.content.unwrap_or_default().into_text();
                if !said.is_empty() && self.is_new(row.id.as_deref()) {
                    events.push(Event::Said(said));
                }
                for call in row.tool_calls {
                    if !call.result.is_null() && self.is_new(Some(&call.id)) {
                        events.extend(tools::events(call.id.clone(), &call.name, &call.args));
                        events.extend(failure(&call).map(|output| Event::Failed { id: call.id, output }));
                    }
                }
            }
            "info" | "warning" | "error" => {}
            _ => return None,
        }
        Some(Line { at: row.timestamp, folder: None, events })
    }
}

impl Gemini {
    fn is_new(&mut self, id: Option<&str>) -> bool {
        id.is_none_or(|id| self.told.insert(FxBuildHasher.hash_one(id)))
    }
}

/// The output of a command that failed. The call's own status is "success" even then.
fn failure(call: &Call) -> Option<String> {
    let result = call.result[0]["functionResponse"]["response"]["output"].as_str()?;
    let result = Some(result).filter(|_| tools::is_shell(&call.name))?;
    // The code is among the last few lines. Further up, the command itself printed it.
    let code = result.lines().rev().take(5).find_map(|line| line.strip_prefix("Exit Code: "))?;
    code.parse::<i64>().ok().filter(|code| *code != 0)?;
    let (_, output) = result.rsplit_once("\nExit Code: ")?.0.split_once("Output: ")?;
    Some(output.trim_start_matches("(empty)").to_owned())
}
