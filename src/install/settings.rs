//! Our entries in an agent's JSON settings. The file's order, spacing and comments stay as they are.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};
use serde_json::Value;

use crate::agents::payload::Moment;
use crate::agents::{Agent, Allowance, Hooks, Layout};
use crate::error::Flaw;
use crate::text::{Content, decode};

/// How long a client waits for our hook, and for the one that may run check scripts.
const SECONDS: usize = 10;
const SECONDS_AT_STOP: usize = 300;

/// What one agent's settings get from us.
#[derive(Clone, Copy, Debug)]
pub struct Entries {
    agent: Agent,
    pub hooks: Hooks,
}

impl Entries {
    /// `None` for an agent that has no such settings.
    pub fn of(agent: Agent, for_user: bool) -> Option<Self> {
        let hooks = agent.client().hooks?;
        let allowance = hooks.allowance.filter(|allowance| !for_user || allowance.is_for_user_too);
        Some(Self { agent, hooks: Hooks { allowance, ..hooks } })
    }

    /// The file with our command on each event that lacks it, and with the agent's commands allowed.
    pub fn add(self, file: Option<&[u8]>) -> Result<Content, Flaw> {
        let bytes = file.unwrap_or_default();
        let (events, unallowed) = (self.missing(bytes)?, self.unallowed(bytes));
        if events.is_empty() && unallowed.is_empty() {
            return Ok(file.map(<[u8]>::to_vec));
        }
        let root = parse(bytes)?;
        let top = root.object_value_or_create().ok_or_else(|| Flaw::new(1, "it is not a JSON object"))?;
        if self.hooks.layout != Layout::Groups && top.get("version").is_none() {
            top.insert(0, "version", json!(1));
        }
        for event in events {
            list_at(&top, &["hooks", event])?.append(self.entry(event));
        }
        for (Allowance { keys, .. }, entry) in self.hooks.allowance.iter().cycle().zip(unallowed) {
            list_at(&top, keys)?.append(entry.into());
        }
        Ok(Some(root.to_string().into_bytes()))
    }

    /// The file without our entries, or no file if it held nothing else.
    pub fn remove(self, file: Option<&[u8]>) -> Result<Content, Flaw> {
        let root = parse(file.unwrap_or_default())?;
        let top = root.object_value();
        let events =
            top.iter().filter_map(|top| top.object_value("hooks")).flat_map(|hooks| hooks.properties());
        let mut ours: Vec<_> = events.flat_map(|event| self.commands(event.value())).collect();
        if ours.is_empty() {
            return Ok(file.map(<[u8]>::to_vec));
        }
        ours.extend(top.and_then(|top| self.allowed(top)).unwrap_or_default());
        ours.into_iter().for_each(prune);
        let rest = root.to_string();
        let bare: String = rest.split_whitespace().collect();
        Ok((!matches!(&*bare, "" | "{}" | r#"{"version":1}"#)).then(|| rest.into_bytes()))
    }

    /// The events on which `file` does not run our command.
    pub fn missing(self, file: &[u8]) -> Result<Vec<&'static str>, Flaw> {
        let root = parse(file)?;
        let hooks = root.object_value().and_then(|top| top.object_value("hooks"));
        let list = |event: &str| hooks.as_ref()?.get(event)?.value();
        Ok(self.hooks.events.iter().copied().filter(|event| self.commands(list(event)).is_empty()).collect())
    }

    /// The entries of the allowance that `file` lacks.
    pub fn unallowed(self, file: &[u8]) -> Vec<String> {
        let Some(Allowance { keys, entries, .. }) = self.hooks.allowance else { return Vec::new() };
        let settings = value(file);
        let list = keys.iter().fold(&settings, |value, key| &value[key]).as_array();
        entries()
            .into_iter()
            .filter(|entry| !list.into_iter().flatten().any(|known| known == entry))
            .collect()
    }

    fn allowed(self, top: CstObject) -> Option<Vec<CstNode>> {
        let Allowance { keys, entries, .. } = self.hooks.allowance?;
        let (last, above) = keys.split_last()?;
        let list = above.iter().try_fold(top, |object, key| object.object_value(key))?.array_value(last)?;
        let is_ours =
            |node: &CstNode| node.to_serde_value().is_some_and(|it| entries().iter().any(|ours| it == *ours));
        Some(list.elements().into_iter().filter(is_ours).collect())
    }

    fn entry(self, event: &str) -> CstInputValue {
        let is_stop = self.agent.client().events.contains(&(event, Moment::Stop));
        let timeout = self.hooks.units_in_a_second * if is_stop { SECONDS_AT_STOP } else { SECONDS };
        let command = format!("lessons hook {}", self.agent);
        let again = command.clone();
        match self.hooks.layout {
            Layout::Groups => {
                json!({ "hooks": [{ "type": "command", "command": command, "timeout": timeout }] })
            }
            Layout::Flat => json!({ "command": command, "timeout": timeout }),
            Layout::Shells => {
                json!({ "type": "command", "bash": command, "powershell": again, "timeoutSec": timeout })
            }
        }
    }

    /// The entries of an event's list that run our hook, also by a full path or with options.
    fn commands(self, list: Option<CstNode>) -> Vec<CstNode> {
        let is_ours = |entry: &CstObject| {
            let command = entry.get("command").or_else(|| entry.get("bash"))?.to_serde_value()?;
            let (program, rest) = command.as_str()?.rsplit_once(" hook ")?;
            Some(program.contains("lessons") && rest.split(' ').next() == Some(self.agent.as_str()))
        };
        let entries = list.and_then(|list| list.as_array()).map(|list| list.elements()).unwrap_or_default();
        let within = |node: CstNode| match node.as_object() {
            Some(entry) if is_ours(&entry) == Some(true) => vec![node],
            Some(group) => self.commands(group.get("hooks").and_then(|hooks| hooks.value())),
            None => Vec::new(),
        };
        entries.into_iter().flat_map(within).collect()
    }
}

/// The list below `keys`, which is made if need be.
fn list_at(top: &CstObject, keys: &[&str]) -> Result<CstArray, Flaw> {
    let list = keys.split_last().and_then(|(last, above)| {
        let object = above.iter().try_fold(top.clone(), |object, key| object.object_value_or_create(key))?;
        object.array_value_or_create(last)
    });
    list.ok_or_else(|| Flaw::new(1, format!("`{}` is not a list in an object", keys.join("."))))
}

/// Removes an entry, and whatever is there only to hold it.
fn prune(entry: CstNode) {
    let mut doomed = entry;
    while let Some(parent) = doomed.parent().map(CstNode::from).filter(|parent| parent.parent().is_some()) {
        let is_top = parent.parent().is_some_and(|above| above.is_root());
        let is_group = parent.as_object().is_some() && parent.parent().is_some_and(|above| above.is_array());
        let holds_no_more =
            parent.as_object_prop().is_some() || parent.children_exclude_trivia_and_tokens().len() == 1;
        if is_top || !(is_group || holds_no_more) {
            break;
        }
        doomed = parent;
    }
    doomed.remove();
}

/// A settings file as a value. One that cannot be read sets nothing.
pub fn value(file: &[u8]) -> Value {
    parse(file).ok().and_then(|root| root.to_serde_value()).unwrap_or_default()
}

fn parse(file: &[u8]) -> Result<CstRootNode, Flaw> {
    // Gemini CLI allows comments. No agent reads anything else that is not JSON.
    let options = ParseOptions {
        allow_comments: true,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    CstRootNode::parse(&decode(file), &options)
        .map_err(|error| Flaw::new(error.line_display(), format!("not valid JSON: {}", error.kind())))
}
