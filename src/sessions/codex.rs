//! Codex: a header, then events, mixed with a copy of all that the model was sent.
//!
//! A current session tells each finished step as an item. An older one has events for the messages
//! only, and its commands must be taken from the model's calls.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use regex::bytes::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::json::{Parts, Words, pattern};
use super::{Event, Format, Line, tools};

const BOOKKEEPING: &str = "compacted|inter_agent_communication|inter_agent_communication_metadata|\
    token_usage_record|turn_context|world_state";

/// A fork begins with its parent's history, which an older session dates as if it had just happened.
const TIME_TO_COPY: SignedDuration = SignedDuration::from_secs(1);

#[derive(Default)]
pub struct Codex {
    has_header: bool,
    has_items: bool,
    /// Its prompts come from another agent.
    is_subagent: bool,
    forked_at: Option<Timestamp>,
}

#[derive(Deserialize)]
struct Row {
    r#type: String,
    timestamp: Option<Timestamp>,
    payload: Payload,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    r#type: String,
    // Of the header.
    cwd: Option<String>,
    source: Value,
    history_mode: Option<String>,
    forked_from_id: Option<String>,
    // Of an event.
    item: Option<Item>,
    completed_at_ms: Option<i64>,
    message: Value,
    // Of the model's call, or of its result.
    call_id: Option<String>,
    name: Option<String>,
    #[serde(alias = "input")]
    arguments: Value,
    output: Parts<Words>,
}

#[derive(Deserialize)]
struct Item {
    r#type: String,
    #[serde(default)]
    id: String,
    #[serde(default)]
    content: Parts<Words>,
    #[serde(default)]
    command: Value,
    source: Option<Value>,
    status: Option<String>,
    aggregated_output: Option<String>,
    #[serde(default)]
    changes: BTreeMap<String, Change>,
}

#[derive(Deserialize)]
struct Change {
    r#type: String,
    content: Option<String>,
    unified_diff: Option<String>,
}

impl Format for Codex {
    fn is_passed_over(&self, line: &[u8]) -> bool {
        static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            let event = r#"event_msg", "payload": \{"type": ""#;
            let idle = r#"(t|agent_reasoning|item_completed"[^{]*\{"type": "(Reasoning|McpToolCall)")"#;
            let copy = r#"response_item", "payload": \{"type": "(message|reasoning)""#;
            [&format!(r#"(({BOOKKEEPING})"|{event}{idle}|{copy})"#), r#"response_item""#]
                .map(|kind| pattern(&format!(r#"^\{{[^{{]*?"type": "{kind}"#)))
        });
        let [bookkeeping, sent_to_model] = &*PATTERNS;
        bookkeeping.is_match(line) || self.has_items && sent_to_model.is_match(line)
    }

    fn parse(&mut self, line: &[u8]) -> Option<Line> {
        let Row { r#type, timestamp, payload } = serde_json::from_slice(line).ok()?;
        let own_time = payload.completed_at_ms.filter(|ms| *ms > 0);
        let own_time = own_time.and_then(|ms| Timestamp::from_millisecond(ms).ok());
        let mut events = match (r#type.as_str(), payload.r#type.as_str()) {
            ("session_meta", _) => return Some(self.header(payload, timestamp)),
            ("event_msg", "item_completed") => self.of_item(payload.item?)?,
            ("event_msg", "user_message") => vec![Event::Typed(payload.message.as_str()?.to_owned())],
            ("event_msg", "agent_message") => vec![Event::Said(payload.message.as_str()?.to_owned())],
            ("response_item", _) if !self.has_items => of_model(payload)?,
            ("event_msg" | "response_item", _) => Vec::new(),
            (other, _) if BOOKKEEPING.split('|').any(|known| known == other) => Vec::new(),
            _ => return None,
        };
        let is_copied = own_time.is_none()
            && self.forked_at.zip(timestamp).is_some_and(|(fork, at)| at.duration_since(fork) < TIME_TO_COPY);
        events.retain(|event| !(is_copied || self.is_subagent && matches!(event, Event::Typed(_))));
        Some(Line { at: own_time.or(timestamp), folder: None, events })
    }
}

impl Codex {
    fn header(&mut self, header: Payload, at: Option<Timestamp>) -> Line {
        // A second one is the parent's, in a fork.
        if !self.has_header {
            *self = Self {
                has_header: true,
                has_items: header.history_mode.is_some_and(|mode| mode == "paginated"),
                is_subagent: ["subagent", "internal"].iter().any(|key| header.source.get(key).is_some()),
                forked_at: header.forked_from_id.and(at),
            };
        }
        Line { at, folder: header.cwd, events: Vec::new() }
    }

    fn of_item(&mut self, item: Item) -> Option<Vec<Event>> {
        Some(match item.r#type.as_str() {
            "UserMessage" => {
                self.has_items = true;
                vec![Event::Typed(item.content.into_text())]
            }
            "AgentMessage" => vec![Event::Said(item.content.into_text())],
            "CommandExecution" if item.source.is_some_and(|source| source == "user_shell") => Vec::new(),
            "CommandExecution" => {
                let ran = Event::Ran { id: item.id.clone(), command: tools::command_line(&item.command)? };
                let output = item.aggregated_output.filter(|_| item.status.as_deref() == Some("failed"));
                [ran].into_iter().chain(output.map(|output| Event::Failed { id: item.id, output })).collect()
            }
            "FileChange" => item.changes.into_iter().map(edit).collect(),
            _ => Vec::new(),
        })
    }
}

fn edit((path, change): (String, Change)) -> Event {
    let created = change.content.filter(|_| change.r#type == "add");
    let added = created.or_else(|| change.unified_diff.as_deref().map(tools::added_by));
    Event::Edited { path, added: added.unwrap_or_default() }
}

fn of_model(payload: Payload) -> Option<Vec<Event>> {
    Some(match payload.r#type.as_str() {
        "function_call" => {
            // The arguments are the model's own text, which need not be valid.
            let input = serde_json::from_str(payload.arguments.as_str()?).unwrap_or_default();
            tools::events(payload.call_id?, &payload.name?, &input)
        }
        "custom_tool_call" => tools::events(payload.call_id?, &payload.name?, &payload.arguments),
        "function_call_output" => {
            let id = payload.call_id?;
            failure(&payload.output.into_text())
                .map(|output| Event::Failed { id, output })
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    })
}

/// A command's output, if the result says that it failed. The earliest form of a result is JSON.
fn failure(result: &str) -> Option<String> {
    if result.starts_with('{') {
        let result: Value = serde_json::from_str(result).ok()?;
        return (result["metadata"]["exit_code"].as_i64()? != 0)
            .then(|| result["output"].as_str().map(str::to_owned))?;
    }
    let (head, output) = result.split_once("\nOutput:\n")?;
    let code = head.lines().find_map(|line| {
        line.strip_prefix("Exit code: ").or(line.strip_prefix("Process exited with code "))
    })?;
    (code != "0").then(|| output.to_owned())
}
