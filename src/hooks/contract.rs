//! What each agent sends to a hook, and what it takes back. Unknown fields are ignored, and only
//! documented ones are written.

use std::io::Read;

use serde_json::{Value, json};

use crate::install::Agent;
use crate::text::{decode, wording};

const MAX_BYTES: u64 = 16 << 20;

/// What is happening in the agent's session.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// It starts, or is resumed.
    Start,
    Cleared,
    Compacted,
    /// It is being compacted, and nothing can be added now.
    Compacting,
    Prompt,
    /// A helper starts, with a context of its own.
    Subagent,
    /// An event that takes no lessons. On some, added context would keep the agent from stopping.
    Other,
}

pub struct Payload {
    /// The agent that sent it.
    pub agent: Agent,
    event: String,
    pub moment: Moment,
    pub session: Option<String>,
    pub dirs: Vec<String>,
    pub prompt: String,
    /// Not a timer's or another program's prompt.
    pub is_from_a_person: bool,
    /// The kind of agent or helper, in its user's own words.
    pub persona: Option<String>,
    /// Why it could not be read whole.
    pub fault: Option<String>,
}

impl Payload {
    /// Reads as much as can be read. `agent` is the one that the hook was set up for.
    pub fn read(agent: Agent, input: impl Read) -> Self {
        let (value, mut fault) =
            parse(input).map_or_else(|fault| (Value::Null, Some(fault)), |it| (it, None));
        let text = |key: &str| value[key].as_str().map(str::to_owned);
        let agent = if value["cursor_version"].is_string() { Agent::Cursor } else { agent };
        let usual = match agent {
            Agent::Gemini => "BeforeAgent",
            Agent::Cursor => "sessionStart",
            _ => "UserPromptSubmit",
        };
        let event = text("hook_event_name").unwrap_or_else(|| usual.to_owned());
        let source = value["source"].as_str();
        let moment = match (agent, event.as_str()) {
            (Agent::Cursor, "sessionStart" | "SessionStart") => Moment::Start,
            (Agent::Cursor, _) => Moment::Other,
            (_, "SessionStart") if source == Some("clear") => Moment::Cleared,
            (_, "SessionStart") if source == Some("compact") => Moment::Compacted,
            (_, "SessionStart") => Moment::Start,
            (_, "PreCompact" | "PostCompact" | "PreCompress") => Moment::Compacting,
            (_, "SubagentStart") => Moment::Subagent,
            (_, event) if event == usual => Moment::Prompt,
            _ => Moment::Other,
        };
        let prompt = text("prompt");
        if moment == Moment::Prompt && prompt.is_none() {
            fault.get_or_insert_with(|| "the hook's input has no `prompt` that is text".to_owned());
        }
        let roots = value["workspace_roots"].as_array().into_iter().flatten().filter_map(Value::as_str);
        Self {
            agent,
            moment,
            session: text("session_id").or_else(|| text("conversation_id")),
            dirs: text("cwd").into_iter().chain(roots.map(str::to_owned)).collect(),
            prompt: prompt.unwrap_or_default(),
            is_from_a_person: matches!(source, None | Some("user" | "sdk")),
            persona: text("agent_type"),
            event,
            fault,
        }
    }

    /// The answer that gives `context` to the model and `notice` to the user, as far as the agent
    /// and the event allow.
    pub fn reply(&self, context: &str, notice: Option<&str>) -> Option<Value> {
        let takes_context = !matches!(self.moment, Moment::Compacting | Moment::Other);
        if self.agent == Agent::Cursor {
            return takes_context.then(|| json!({ "additional_context": context }));
        }
        let output = json!({ "hookEventName": self.event, "additionalContext": context });
        let notice =
            notice.map(|notice| ("systemMessage", wording::shorten(&wording::clean(notice), 300).into()));
        let fields = takes_context.then_some(("hookSpecificOutput", output)).into_iter().chain(notice);
        Some(fields.collect())
    }
}

fn parse(input: impl Read) -> Result<Value, String> {
    let mut bytes = Vec::new();
    let read = input.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| format!("cannot read the hook's input: {cause}"))? as u64 > MAX_BYTES {
        return Err("the hook's input is larger than the limit of 16 MiB".to_owned());
    }
    let text = decode(&bytes);
    // JavaScript escapes half of a cut emoji as `\ud83d`, which is no character. Any symbol will do.
    let without_halves = |cause| serde_json::from_str(&text.replace("\\ud", "\\u2")).or(Err(cause));
    match serde_json::from_str(&text).or_else(without_halves) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err("the hook's input is not a JSON object".to_owned()),
        Err(cause) => Err(format!("the hook's input is not JSON: {cause}")),
    }
}
