//! Answers agents' hooks. Whatever goes wrong, the prompt goes on, and the agent is told.

mod contract;
mod correction;

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use serde_json::Value;

use self::contract::{Moment, Payload};
use crate::edge::env;
use crate::edge::env::Env;
use crate::files::Source;
use crate::install::Agent;
use crate::ops::inject::{self, Request, Site, Via};
use crate::packet::run::Entry;
use crate::packet::{Query, Status};
use crate::workspace::Workspace;

const UNAVAILABLE: &str = "Lessons were unavailable";

/// One run of a hook.
pub struct Call<'a> {
    pub agent: Agent,
    /// From `-C`. It wins over the folder that the payload names.
    pub dir: Option<&'a Path>,
    pub dry_run: bool,
    /// What is wrong with the command line.
    pub fault: Option<String>,
}

/// Writes a reply in the agent's own shape, and tells whether that succeeded.
type Writer<'a> = &'a mut dyn FnMut(Value) -> bool;

/// Answers through `write`, once at most, and gives the warnings.
pub fn answer(call: Call<'_>, input: impl Read, write: Writer<'_>) -> Vec<String> {
    let payload = Payload::read(call.agent, input);
    let Some(dir) = workspace_dir(call.dir, &payload) else { return Vec::new() };
    let answered = catch_unwind(AssertUnwindSafe(|| within(&dir, &call, &payload, write)));
    answered.unwrap_or_else(|_| Err("an internal error".to_owned())).unwrap_or_else(|cause| {
        let notice = format!("{UNAVAILABLE}: {cause}");
        payload.reply(&notice, Some(&notice)).map(write);
        vec![notice]
    })
}

/// The folder that the agent works in, if that is in a workspace. Hooks may be set for all of a
/// user's projects, so a Git repository alone is not enough.
fn workspace_dir(given: Option<&Path>, payload: &Payload) -> Option<PathBuf> {
    let mut dirs: Vec<_> = payload.dirs.iter().map(PathBuf::from).filter(|dir| dir.is_dir()).collect();
    if dirs.is_empty() {
        dirs.push(".".into());
    }
    // The agent's own folder follows each `cd`, also out of the project.
    dirs.extend(env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from));
    let is_set_up = |dir: &PathBuf| Workspace::locate(dir).is_ok_and(|disk| disk.is_set_up());
    given.map_or(dirs, |dir| vec![dir.to_owned()]).into_iter().find(is_set_up)
}

fn within(dir: &Path, call: &Call<'_>, payload: &Payload, write: Writer<'_>) -> Result<Vec<String>, String> {
    let env = Env::capture();
    let fault = call.fault.clone().or(payload.fault.clone()).or(env.as_ref().err().map(ToString::to_string));
    let site = Site::open(env.unwrap_or_default(), dir, call.dry_run).map_err(|error| error.message)?;
    let workspace = &site.workspace;
    if payload.agent != call.agent && has_own_hook(workspace, payload.agent) {
        return Ok(Vec::new());
    }
    // The agent's commands prefer LESSONS_RUN too, and must end up in the same run.
    let run = workspace.env.run(env::var("LESSONS_RUN").or(payload.session.clone()).as_deref());
    let query = Query { persona: payload.persona.clone(), ..Query::default() };
    let mut request = Request {
        continues: true,
        session: payload.session.clone(),
        fault,
        ..Request::new(Via::Hook(payload.agent), query, run)
    };
    let mut warnings = Vec::new();
    let mut has_packets = || inject::memory(workspace, &request, &mut warnings).context.packets > 0;
    let forget = |entry| {
        request
            .run
            .iter()
            .try_for_each(|run| inject::remember(workspace, run, payload.session.as_deref(), &entry))
    };
    let forgotten = match payload.moment {
        Moment::Cleared if has_packets() => forget(Entry::Cleared),
        Moment::Compacted | Moment::Compacting if has_packets() => forget(Entry::Compacted),
        Moment::Start if request.fault.is_none() && has_packets() => return Ok(Vec::new()),
        _ => Ok(()),
    };
    warnings.extend(forgotten.err().map(|error| error.in_one_line()));
    match payload.moment {
        Moment::Start | Moment::Cleared | Moment::Compacted => {}
        Moment::Subagent => request.continues = false,
        Moment::Prompt if payload.prompt.trim().is_empty() && request.fault.is_none() => {
            return Ok(Vec::new());
        }
        Moment::Prompt => {
            request.query.task = Some(payload.prompt.clone());
            let is_correction = payload.is_from_a_person && correction::is_one(&payload.prompt);
            request.postscript = is_correction.then_some(correction::REMINDER);
        }
        Moment::Compacting | Moment::Other => {
            return request.fault.map_or(Ok(warnings), Err);
        }
    }
    let injected = inject::emit(&site, &request, |injected| {
        let cause = injected.warnings.first().filter(|_| injected.status == Status::Unavailable);
        let notice = cause.map(|cause| format!("{UNAVAILABLE}: {cause}"));
        !injected.text.is_empty() && payload.reply(&injected.text, notice.as_deref()).is_some_and(write)
    });
    Ok([warnings, injected.warnings].concat())
}

/// Cursor runs Claude Code's hooks beside its own, and one answer is enough.
fn has_own_hook(workspace: &Workspace, agent: Agent) -> bool {
    agent.hooks().is_some_and(|hooks| {
        let file = workspace.disk.read(hooks.file).ok().flatten().unwrap_or_default();
        hooks.missing(&file).is_ok_and(|missing| missing.is_empty())
    })
}
