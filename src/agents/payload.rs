//! What each agent sends to a hook, and what it takes back. Unknown fields are ignored, and only
//! documented ones are written.

use std::io::Read;

use serde_json::{Value, json};

use super::{Agent, prompt, tools};
use crate::guard::Act;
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
    /// Sent before every call of the model. It means `Compacting` only if a person asked for that.
    MayCompact,
    Prompt,
    /// A subagent starts, with a context of its own.
    Subagent,
    /// A tool is about to be called.
    Tool,
    AfterTool,
    /// The user is about to be asked whether a tool may be called.
    Permission,
    /// The agent is about to end its turn.
    Stop,
    Other,
}

pub struct Payload {
    /// The agent that sent it.
    pub agent: Agent,
    event: String,
    pub moment: Moment,
    pub session: Option<String>,
    /// Tells a subagent's context from that of its session.
    pub subagent: Option<String>,
    pub dirs: Vec<String>,
    /// Without what the client or a hook added to it. Empty for a machine's notification.
    pub prompt: String,
    /// Not a timer's, a parent agent's or another program's prompt.
    pub is_from_a_person: bool,
    /// The kind of agent or subagent, in its user's own words.
    pub persona: Option<String>,
    /// What the tool would do.
    pub acts: Vec<Act>,
    /// A hook has already sent the agent back in this turn.
    pub was_sent_back: bool,
    /// Why it could not be read whole.
    pub fault: Option<String>,
}

/// What a hook has to say, before it is put into a client's shape.
#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    /// For the model.
    pub context: Option<String>,
    /// Why the tool may not be called, or the agent may not stop.
    pub denial: Option<String>,
    /// For the user.
    pub notice: Option<String>,
    /// The command is one of `OWN_COMMANDS`, and needs no approval.
    pub is_own_command: bool,
}

impl Payload {
    /// Reads as much as can be read. `agent` is the one whose hook this seems to be.
    pub fn read(agent: Agent, input: impl Read) -> Self {
        let (value, mut fault) =
            parse(input).map_or_else(|fault| (Value::Null, Some(fault)), |it| (it, None));
        let text = |key: &str| value[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let agent = if value["cursor_version"].is_string() { Agent::Cursor } else { agent };
        let events = agent.client().events;
        let usual = || events.first().map_or("", |(name, _)| name).to_owned();
        let event = text("hook_event_name").or_else(|| text("hookName")).unwrap_or_else(usual);
        let source = value["source"].as_str();
        let moment = match events.iter().find(|(name, _)| *name == event).map_or(Moment::Other, |it| it.1) {
            Moment::Start if source == Some("clear") => Moment::Cleared,
            Moment::Start if source == Some("compact") => Moment::Compacted,
            Moment::MayCompact if value["trigger"] == "manual" => Moment::Compacting,
            moment => moment,
        };
        if moment == Moment::Prompt && !value["prompt"].is_string() {
            fault.get_or_insert_with(|| "the hook's input has no `prompt` that is text".to_owned());
        }
        let roots = value["workspace_roots"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let subagent = text("agent_id");
        Self {
            agent,
            moment,
            session: text("session_id").or_else(|| text("conversation_id")),
            dirs: text("cwd").into_iter().chain(roots.map(str::to_owned)).collect(),
            prompt: value["prompt"].as_str().and_then(prompt::own_words).unwrap_or_default(),
            is_from_a_person: matches!(source, None | Some("user" | "sdk")) && subagent.is_none(),
            subagent,
            persona: text("agent_type"),
            acts: tools::acts(
                &text("tool_name").or_else(|| text("toolName")).unwrap_or_default(),
                value.get("tool_input").unwrap_or(&value["toolInput"]),
            ),
            was_sent_back: value["stop_hook_active"] == true,
            event,
            fault,
        }
    }

    /// Whether context that is given now reaches the model. At a stop, it would send the agent back.
    pub fn takes_context(&self) -> bool {
        use Moment::{Cleared, Compacted, Prompt, Start, Subagent};
        matches!(self.moment, Start | Cleared | Compacted | Prompt | Subagent)
            || self.agent.client().tool_context == Some(self.moment)
    }

    /// As much of `reply` as the agent takes at this event, in its own shape.
    pub fn shaped(&self, mut reply: Reply) -> Option<Value> {
        reply.context = reply.context.filter(|text| !text.is_empty() && self.takes_context());
        reply.notice = reply.notice.map(|notice| wording::shorten(&wording::clean(&notice), 300));
        Some((self.agent.client().reply)(&self.event, self.moment, &reply))
            .filter(|value| *value != json!({}))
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
