//! Claude Code: one line for each message, among many lines of the client's own bookkeeping.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::json::{Parts, Words, joined, pattern};
use super::{Event, Format, Line, tools};

/// Types of line that hold no part of the conversation, or only a copy of one.
const BOOKKEEPING: &str = "agent-color|agent-name|agent-setting|ai-title|api-request|api-request-blob|\
    api-request-route|api-request-shape|atis-latch|call-started|cost-state|custom-title|file-history-delta|\
    file-history-snapshot|last-prompt|mode|permission-mode|pr-link|progress|queue-operation|summary|system|\
    tag|tools-used|worktree-state";

/// How a tool's result begins when the person refused the call.
const REFUSAL: &str = "The user doesn't want to ";

/// What stands before the reason, if they gave one, and what the client may put after it.
const REASON: &str = "the user said:";
const AFTER_REASON: &str = "\n\nNote: The user's next message";

pub struct Claude;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    r#type: String,
    timestamp: Option<Timestamp>,
    cwd: Option<String>,
    message: Option<Message>,
    attachment: Option<Attachment>,
    origin: Option<Sender>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    /// A permission rule or a hook stopped the call, so the command never ran.
    tool_denial_kind: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Message {
    content: Parts<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    r#type: String,
    text: String,
    #[serde(alias = "tool_use_id")]
    id: String,
    name: String,
    input: Value,
    is_error: Option<bool>,
    content: Parts<Words>,
}

impl From<String> for Block {
    fn from(text: String) -> Self {
        Self { r#type: "text".to_owned(), text, ..Self::default() }
    }
}

/// What the person types while the agent works is stored as an attachment.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment {
    r#type: String,
    #[serde(default)]
    prompt: Parts<Words>,
    command_mode: Option<String>,
    origin: Option<Sender>,
    is_meta: Option<bool>,
}

#[derive(Deserialize)]
struct Sender {
    kind: String,
}

impl Format for Claude {
    fn is_passed_over(&self, line: &[u8]) -> bool {
        static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
            [
                &format!(r#"^\{{"type": "({BOOKKEEPING})""#),
                r#"^[^\[]*?"attachment": \{"type": "[^q]"#,
                r#"^[^\[]*"content": \[\{[^\[{]*?"type": "tool_result""#,
                r#""is_error": true|\}, \{"type": "text""#,
            ]
            .map(pattern)
        });
        let [bookkeeping, unqueued_attachment, result, error_or_words] = &*PATTERNS;
        let start = &line[..line.len().min(600)];
        bookkeeping.is_match(start)
            || unqueued_attachment.is_match(start)
            || result.is_match(start) && !error_or_words.is_match(line)
    }

    fn parse(&mut self, line: &[u8]) -> Option<Line> {
        let row: Row = serde_json::from_slice(line).ok()?;
        let marks = [row.is_sidechain, row.is_meta, row.is_compact_summary];
        let is_persons = !marks.contains(&Some(true)) && is_human(row.origin.as_ref());
        let events = match row.r#type.as_str() {
            "user" => of_user(row.message?.content.0, is_persons, row.tool_denial_kind.is_some()),
            "assistant" if row.is_api_error_message == Some(true) => Vec::new(),
            "assistant" => row.message?.content.0.into_iter().flat_map(of_agent).collect(),
            "attachment" => queued(row.attachment?).filter(|_| is_persons).into_iter().collect(),
            other if BOOKKEEPING.split('|').any(|known| known == other) => Vec::new(),
            _ => return None,
        };
        Some(Line { at: row.timestamp, folder: row.cwd, events })
    }
}

fn is_human(sender: Option<&Sender>) -> bool {
    sender.is_none_or(|sender| sender.kind == "human")
}

fn of_user(blocks: Vec<Block>, is_persons: bool, was_denied: bool) -> Vec<Event> {
    let (mut events, mut typed) = (Vec::new(), Vec::new());
    for block in blocks {
        if block.r#type == "text" {
            typed.push(block.text);
        } else if block.is_error == Some(true) {
            let output = block.content.into_text();
            if output.starts_with(REFUSAL) {
                let reason = output.split_once(REASON).and_then(|(_, rest)| rest.split(AFTER_REASON).next());
                events.extend(reason.map(|reason| Event::Typed(reason.to_owned())));
            } else if !was_denied && !output.starts_with("PreToolUse:") {
                events.push(Event::Failed { id: block.id, output });
            }
        }
    }
    if is_persons && !typed.is_empty() {
        events.push(Event::Typed(joined(typed.into_iter())));
    }
    events
}

fn of_agent(block: Block) -> Vec<Event> {
    match block.r#type.as_str() {
        "text" => vec![Event::Said(block.text)],
        "tool_use" => tools::events(block.id, &block.name, &block.input),
        _ => Vec::new(),
    }
}

fn queued(attachment: Attachment) -> Option<Event> {
    let is_typed = attachment.r#type == "queued_command"
        && attachment.command_mode.is_none_or(|mode| mode == "prompt")
        && attachment.is_meta != Some(true)
        && is_human(attachment.origin.as_ref());
    is_typed.then(|| Event::Typed(attachment.prompt.into_text()))
}
