//! Our entries in an agent's JSON settings. The file's order, spacing and comments stay as they are.

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};
use serde_json::Value;

use crate::config::routes;
use crate::error::Flaw;
use crate::text::{Content, decode};

/// Where an agent is told to run `lessons hook`, and when.
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    pub file: &'static str,
    pub layout: Layout,
    pub events: &'static [&'static str],
    /// In the agent's own unit.
    pub timeout: usize,
    /// The argument of `lessons hook`.
    pub agent: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// An event lists groups, and a group lists commands.
    Groups,
    /// An event lists commands, and the file has a `version`.
    Flat,
}

impl Hooks {
    /// The file with our command on each event that lacks it.
    pub fn add(self, file: Option<&[u8]>) -> Result<Content, Flaw> {
        let missing = self.missing(file.unwrap_or_default())?;
        if missing.is_empty() {
            return Ok(file.map(<[u8]>::to_vec));
        }
        let root = parse(file.unwrap_or_default())?;
        let top = root.object_value_or_create().ok_or_else(|| Flaw::new(1, "it is not a JSON object"))?;
        if self.layout == Layout::Flat && top.get("version").is_none() {
            top.insert(0, "version", json!(1));
        }
        let hooks =
            top.object_value_or_create("hooks").ok_or_else(|| Flaw::new(1, "`hooks` is not an object"))?;
        for event in missing {
            let list = hooks.array_value_or_create(event);
            list.ok_or_else(|| Flaw::new(1, format!("`hooks.{event}` is not a list")))?.append(self.entry());
        }
        Ok(Some(root.to_string().into_bytes()))
    }

    /// The file without our commands, or no file if it held nothing else.
    pub fn remove(self, file: Option<&[u8]>) -> Result<Content, Flaw> {
        let root = parse(file.unwrap_or_default())?;
        let top = root.object_value();
        let hooks = top.as_ref().and_then(|top| top.object_value("hooks"));
        let mut ours = hooks
            .iter()
            .flat_map(CstObject::properties)
            .flat_map(|event| self.commands(event.value()))
            .peekable();
        if ours.peek().is_none() {
            return Ok(file.map(<[u8]>::to_vec));
        }
        ours.collect::<Vec<_>>().into_iter().for_each(prune);
        let rest = root.to_string();
        let bare: String = rest.split_whitespace().collect();
        Ok((!matches!(&*bare, "" | "{}" | r#"{"version":1}"#)).then(|| rest.into_bytes()))
    }

    /// The events on which `file` does not run our command.
    pub fn missing(self, file: &[u8]) -> Result<Vec<&'static str>, Flaw> {
        let root = parse(file)?;
        let hooks = root.object_value().and_then(|top| top.object_value("hooks"));
        let list = |event: &str| hooks.as_ref()?.get(event)?.value();
        Ok(self.events.iter().copied().filter(|event| self.commands(list(event)).is_empty()).collect())
    }

    fn entry(self) -> CstInputValue {
        let (command, timeout) = (format!("lessons hook {}", self.agent), self.timeout);
        match self.layout {
            Layout::Groups => {
                json!({ "hooks": [{ "type": "command", "command": command, "timeout": timeout }] })
            }
            Layout::Flat => json!({ "command": command, "timeout": timeout }),
        }
    }

    /// The entries of an event's list that run our hook, also by a full path or with options.
    fn commands(self, list: Option<CstNode>) -> Vec<CstNode> {
        let is_ours = |entry: &CstObject| {
            let command = entry.get("command")?.to_serde_value()?;
            let (program, rest) = command.as_str()?.rsplit_once(" hook ")?;
            Some(program.contains("lessons") && rest.split(' ').next() == Some(self.agent))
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

/// The files that `context.fileName` makes Gemini CLI read in place of GEMINI.md.
pub fn gemini_context_files(file: &[u8]) -> Option<Vec<String>> {
    let names = match value(file).pointer_mut("/context/fileName")?.take() {
        Value::Array(names) => names,
        name => vec![name],
    };
    Some(names.iter().filter_map(|name| routes::workspace_path(name.as_str()?).ok()).collect())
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
