//! Copilot CLI: one event a line. The events of its subagents are in the same file.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::json::pattern;
use super::{Event, Format, Line, tools};

/// What an event's type may begin with. Of these families only the events in `parse` concern us.
const FAMILIES: &str = "abort|assistant|command|elicitation|exit_plan_mode|external_tool|hook|model|\
    permission|session|skill|subagent|system|tool|user_input";

pub struct Copilot;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    r#type: String,
    timestamp: Option<Timestamp>,
    /// Of a subagent.
    agent_id: Option<String>,
    data: Value,
}

impl Format for Copilot {
    fn is_passed_over(&self, line: &[u8]) -> bool {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [
                r#"^\{"type": "(system\.|hook\.|assistant\.(turn|reasoning)|session\.(usage|shutdown|compaction))"#,
                r#"^\{"type": "tool\.execution_complete""#,
                r#""exitCode": [^0\x20]|exit\x20code\x20[^0]"#,
            ]
            .map(pattern)
        });
        let [bookkeeping, result, bad_exit] = &*PATTERNS;
        bookkeeping.is_match(line) || result.is_match(line) && !bad_exit.is_match(line)
    }

    fn parse(&mut self, line: &[u8]) -> Option<Line> {
        let Row { r#type, timestamp, agent_id, data } = serde_json::from_slice(line).ok()?;
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let mut line = Line { at: timestamp, ..Line::default() };
        match r#type.as_str() {
            "session.start" | "session.resume" => line.folder = text(&data["context"]["cwd"]),
            "user.message" => {
                let is_typed = agent_id.is_none()
                    && data["source"].as_str().is_none_or(|source| source == "user")
                    && data["isAutopilotContinuation"] != true;
                line.events.extend(Some(Event::Typed(text(&data["content"])?)).filter(|_| is_typed));
            }
            "permission.completed" if data["result"]["kind"] == "denied-interactively-by-user" => {
                line.events.extend(text(&data["result"]["feedback"]).map(Event::Typed));
            }
            "assistant.message" if agent_id.is_none() => {
                line.events.push(Event::Said(text(&data["content"])?))
            }
            "tool.execution_start" => {
                let (id, name) = (text(&data["toolCallId"])?, data["toolName"].as_str()?);
                line.events = tools::events(id, name, &data["arguments"]);
            }
            "tool.execution_complete" => {
                let id = text(&data["toolCallId"])?;
                line.events.extend(failure(&data).map(|output| Event::Failed { id, output }));
            }
            other if FAMILIES.split('|').any(|family| other.split('.').next() == Some(family)) => {}
            _ => return None,
        }
        Some(line)
    }
}

/// The output of a command that failed. It ends in a line such as `<exited with exit code 2>`, which
/// in older versions is all that tells.
fn failure(data: &Value) -> Option<String> {
    let content = data["result"]["content"].as_str()?;
    let ending = content.trim_end().strip_suffix('>').and_then(|rest| {
        let (output, last) = rest.rsplit_once('<')?;
        Some((output, last.rsplit_once("exit code ")?.1.parse::<i64>().ok()?))
    });
    let code = data["shellExecution"]["exitCode"].as_i64().or(ending.map(|(_, code)| code))?;
    (code != 0).then(|| ending.map_or(content, |(output, _)| output).to_owned())
}
