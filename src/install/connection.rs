//! How far an agent is connected to a workspace, by the project's settings and the user's own.

use std::path::{Path, PathBuf};

use minijinja::context;
use sha2::{Digest, Sha256};

use super::settings::{self, Entries};
use crate::agents::{Agent, OWN_COMMANDS};
use crate::edge::env;
use crate::edge::store::read_file;
use crate::error::{Error, Result};
use crate::formats::templates;
use crate::text::decode;

/// How the SHA-256 of each file that an earlier release installed begins. Those may be replaced.
const EARLIER_FILES: [u64; 2] = [0x02dc_8f5f_6d85_bf6a, 0x1276_672d_5434_2e6b];

/// What our entries in an agent's settings come to.
#[derive(Debug, Default)]
pub struct Connection {
    /// The files that run our hook.
    pub files: Vec<String>,
    /// The events for which none of them does.
    pub missing: Vec<&'static str>,
    /// Whether none of them allows the agent's own commands.
    pub lacks_allowance: bool,
    /// The file that turns all hooks off, and its key.
    pub turned_off: Option<(String, &'static str)>,
}

/// How a file that is wholly ours stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vintage {
    Current,
    /// As an earlier release wrote it.
    Earlier,
    /// Someone has changed it.
    Changed,
}

impl Connection {
    /// An error names a file that the agent cannot read either.
    pub fn of(root: &Path, agent: Agent) -> Result<Self> {
        let Some(entries) = Entries::of(agent, false) else { return Ok(Self::by_script(root, agent)) };
        let hooks = entries.hooks;
        let own = [hooks.file]
            .into_iter()
            .chain(hooks.local_file)
            .map(|name| (name.to_owned(), root.join(name), entries));
        let users = user_path(agent, hooks.file).zip(Entries::of(agent, true));
        let mut found = Self { missing: hooks.events.to_vec(), lacks_allowance: true, ..Self::default() };
        for (name, path, entries) in own.chain(users.map(|(path, it)| (path.display().to_string(), path, it)))
        {
            let Ok(Some(file)) = read_file(&path) else { continue };
            let lacks = entries.missing(&file).map_err(|flaw| flaw.in_file(&name))?;
            let value = settings::value(&file);
            if value["disableAllHooks"] == true {
                found.turned_off = Some((name.clone(), "disableAllHooks"));
            } else if value["hooksConfig"]["enabled"] == false {
                found.turned_off = Some((name.clone(), "hooksConfig.enabled"));
            }
            if lacks.len() < hooks.events.len() {
                found.files.push(name);
                found.lacks_allowance &= !entries.unallowed(&file).is_empty();
            }
            found.missing.retain(|event| lacks.contains(event));
        }
        Ok(found)
    }

    /// For an agent whose hook is the last of our own files.
    fn by_script(root: &Path, agent: Agent) -> Self {
        let script = agent.client().files.last().and_then(|(path, _)| own_file(root, agent, path));
        Self { files: script.into_iter().map(|(name, _)| name).collect(), ..Self::default() }
    }
}

/// The name and content of one of our own files, in the project or else among the user's settings.
pub fn own_file(root: &Path, agent: Agent, path: &str) -> Option<(String, Vec<u8>)> {
    let users = user_path(agent, path).map(|path| (path.display().to_string(), path));
    let mut places = [(path.to_owned(), root.join(path))].into_iter().chain(users);
    places.find_map(|(name, path)| Some((name, read_file(&path).ok()??)))
}

/// Where the user's own settings have the file that a project has at `path`.
pub fn user_path(agent: Agent, path: &str) -> Option<PathBuf> {
    Some(user_folder(agent).ok()?.join(below_user_folder(path)))
}

pub fn user_folder(agent: Agent) -> Result<PathBuf> {
    let (usual, variable) = agent.client().user_folder;
    env::user_folder(variable, usual)
        .ok_or_else(|| Error::new("your home folder is not known").hint("set HOME"))
}

/// `.claude/settings.json` is `settings.json` there.
pub fn below_user_folder(path: &str) -> &str {
    path.strip_prefix('.').and_then(|rest| rest.split_once('/')).map_or(path, |(_, below)| below)
}

/// The text of one of our own files.
pub fn filled(template: &'static str) -> String {
    if !template.contains("{{ command") {
        return template.to_owned();
    }
    let list =
        |start: &str| serde_json::Value::from_iter(OWN_COMMANDS.map(|it| format!("{start}{it}"))).to_string();
    templates::render(template, context! { commands => list(""), command_lines => list("lessons ") })
}

/// Line ends do not count, since Git may have checked the file out with others.
pub fn vintage(file: &[u8], template: &'static str) -> Vintage {
    let text = decode(file).replace("\r\n", "\n");
    let digest = Sha256::digest(text.as_bytes());
    match () {
        () if text.lines().eq(filled(template).lines()) => Vintage::Current,
        () if EARLIER_FILES.iter().any(|start| digest.starts_with(&start.to_be_bytes())) => Vintage::Earlier,
        () => Vintage::Changed,
    }
}
