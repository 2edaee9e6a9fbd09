//! Answers agents' hooks. Whatever goes wrong, the prompt goes on, and the agent is told.

mod contract;
mod correction;

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use serde_json::Value;

use self::contract::{Moment, Payload};
use crate::env::{self, Env};
use crate::ops::Workspace;
use crate::ops::inject::{self, Request, Site, Via};
use crate::ops::install::Agent;
use crate::packet::run::Entry;
use crate::packet::{Query, Status};
use crate::store::Source;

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

#[derive(Default)]
pub struct Answer {
    /// For stdout, in the agent's own shape.
    pub reply: Option<Value>,
    pub warnings: Vec<String>,
}

pub fn answer(call: Call<'_>, input: impl Read) -> Answer {
    let payload = Payload::read(call.agent, input);
    let Some(dir) = workspace_dir(call.dir, &payload) else { return Answer::default() };
    let answered = catch_unwind(AssertUnwindSafe(|| within(&dir, &call, &payload)));
    answered.unwrap_or_else(|_| Err("an internal error".to_owned())).unwrap_or_else(|cause| {
        let notice = format!("{UNAVAILABLE}: {cause}");
        Answer { reply: payload.reply(&notice, Some(&notice)), warnings: vec![notice] }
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
    let is_set_up =
        |dir: &PathBuf| Workspace::locate(dir).is_ok_and(|disk| disk.root.join(".lessons").is_dir());
    given.map_or(dirs, |dir| vec![dir.to_owned()]).into_iter().find(is_set_up)
}

fn within(dir: &Path, call: &Call<'_>, payload: &Payload) -> Result<Answer, String> {
    let env = Env::capture();
    let fault = call.fault.clone().or(payload.fault.clone()).or(env.as_ref().err().map(ToString::to_string));
    let site = Site::open(env.unwrap_or_default(), dir, call.dry_run).map_err(|error| error.message)?;
    let workspace = &site.workspace;
    if payload.agent != call.agent && has_own_hook(workspace, payload.agent) {
        return Ok(Answer::default());
    }
    // The agent's commands prefer LESSONS_RUN too, and must end up in the same run.
    let run = workspace.env.run(env::var("LESSONS_RUN").or(payload.session.clone()).as_deref());
    let query = Query { persona: payload.persona.clone(), ..Query::default() };
    let mut request =
        Request { continues: true, fault, ..Request::new(Via::Hook(payload.agent), query, run) };
    let mut warnings = Vec::new();
    let mut has_packets =
        || inject::memory(workspace, request.run.as_deref(), &mut warnings).context.packets > 0;
    let forget = |entry| request.run.iter().try_for_each(|run| inject::remember(workspace, run, &entry));
    let forgotten = match payload.moment {
        Moment::Cleared if has_packets() => forget(Entry::Cleared),
        Moment::Compacted | Moment::Compacting if has_packets() => forget(Entry::Compacted),
        Moment::Start if request.fault.is_none() && has_packets() => return Ok(Answer::default()),
        _ => Ok(()),
    };
    warnings.extend(forgotten.err().map(|error| error.in_one_line()));
    match payload.moment {
        Moment::Start | Moment::Cleared | Moment::Compacted => {}
        Moment::Subagent => request.continues = false,
        Moment::Prompt if payload.prompt.trim().is_empty() && request.fault.is_none() => {
            return Ok(Answer::default());
        }
        Moment::Prompt => {
            request.query.task = Some(payload.prompt.clone());
            let is_correction = payload.is_from_a_person && correction::is_one(&payload.prompt);
            request.postscript = is_correction.then_some(correction::REMINDER);
        }
        Moment::Compacting | Moment::Other => {
            return request.fault.map_or(Ok(Answer { reply: None, warnings }), Err);
        }
    }
    let injected = inject::run(&site, &request);
    let cause = injected.warnings.first().filter(|_| injected.status == Status::Unavailable);
    let notice = cause.map(|cause| format!("{UNAVAILABLE}: {cause}"));
    warnings.extend(injected.warnings);
    let reply = payload.reply(&injected.text, notice.as_deref()).filter(|_| !injected.text.is_empty());
    Ok(Answer { reply, warnings })
}

/// Cursor runs Claude Code's hooks beside its own, and one answer is enough.
fn has_own_hook(workspace: &Workspace, agent: Agent) -> bool {
    agent.hooks().is_some_and(|hooks| {
        let file = workspace.disk.read(hooks.file).ok().flatten().unwrap_or_default();
        hooks.missing(&file).is_ok_and(|missing| missing.is_empty())
    })
}
