//! Keeps an agent that may run `reflect` from starting programs and reading sessions through it.

use std::path::{Path, PathBuf};

use crate::config::reflect::{Privilege, UserSettings};
use crate::edge::env::{self, Env};
use crate::edge::store::read_file;
use crate::error::{Error, Flaw, Result};
use crate::text::decode;

/// Refuses `wanted` in an agent's shell, unless the user's own settings allow it there.
pub fn require_allowed(env: &Env, wanted: Privilege) -> Result<()> {
    let Some(agent) = env.agent() else { return Ok(()) };
    let file = settings_file();
    if file.as_deref().map(user_settings).transpose()?.is_some_and(|it| it.agents_may_use.contains(&wanted)) {
        return Ok(());
    }
    let what = if wanted == Privilege::Sessions { "reads private transcripts" } else { "starts a program" };
    let refusal = Error::new(format!("--{wanted} {what}, and this shell belongs to {agent}"))
        .hint("run `lessons reflect` without it, and answer the sheet yourself");
    Err(file.iter().fold(refusal, |refusal, file| {
        refusal.hint(format!("a person can allow it with `agents_may_use: [{wanted}]` in {}", file.display()))
    }))
}

fn settings_file() -> Option<PathBuf> {
    let folder =
        env::user_folder(Some(if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" }), ".config")?;
    Some(folder.join("lessons").join("reflect.yaml"))
}

fn user_settings(file: &Path) -> Result<UserSettings> {
    let bytes =
        read_file(file).map_err(|cause| Error::io("read", file.display(), cause))?.unwrap_or_default();
    let settings: Option<_> = serde_yaml::from_str(&decode(&bytes))
        .map_err(|error| Flaw::yaml(&error, 0).in_file(&file.to_string_lossy()))?;
    Ok(settings.unwrap_or_default())
}
