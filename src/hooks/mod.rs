//! Answers agents' hooks. Whatever goes wrong, the agent goes on, and is told.

mod context;
mod correction;
mod guarding;

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agents::Agent;
use crate::agents::payload::{Moment, Payload, Reply};
use crate::edge::env::{self, Env};
use crate::edge::reader;
use crate::error::{Error, Result};
use crate::install::connection::Connection;
use crate::ops::inject::{self, Request, Via};
use crate::packet::Query;
use crate::packet::run::{Entry, Memory};
use crate::workspace::{Stores, Workspace, personal};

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
    // Copilot also runs the hooks of Claude Code.
    let is_borrowed = call.agent == Agent::Claude && env::is_inside(Agent::Copilot);
    let payload = Payload::read(if is_borrowed { Agent::Copilot } else { call.agent }, input);
    let dir = workspace_dir(call.dir, &payload).filter(|_| env::var_os(reader::RUNNING).is_none());
    let Some(dir) = dir else { return Vec::new() };
    let answered = catch_unwind(AssertUnwindSafe(|| within(&dir, &call, &payload, write)));
    answered.unwrap_or_else(|_| Err(Error::new("an internal error"))).unwrap_or_else(|error| {
        let notice = format!("{UNAVAILABLE}: {}", error.message);
        payload
            .shaped(Reply { context: Some(notice.clone()), notice: Some(notice.clone()), ..Reply::default() })
            .map(write);
        vec![notice]
    })
}

/// The folder that the agent works in, if any lessons hold there. Hooks may be set for all of a user's
/// projects, so a Git repository alone is not enough.
fn workspace_dir(given: Option<&Path>, payload: &Payload) -> Option<PathBuf> {
    let mut dirs: Vec<_> = payload.dirs.iter().map(PathBuf::from).filter(|dir| dir.is_dir()).collect();
    if dirs.is_empty() {
        dirs.push(".".into());
    }
    // The agent's own folder follows each `cd`, also out of the project.
    dirs.extend(env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from));
    let dirs = given.map_or(dirs, |dir| vec![dir.to_owned()]);
    let set_up = dirs.iter().find(|dir| Workspace::locate(dir).is_ok_and(|disk| disk.is_set_up()));
    set_up.or_else(|| personal::existing().and(dirs.first())).cloned()
}

/// One event, in the stores that it concerns.
struct Hook<'a> {
    stores: &'a Stores,
    payload: &'a Payload,
    /// Where the agent works.
    dir: PathBuf,
    /// For a packet with no task.
    request: Request,
    warnings: Vec<String>,
    write: Writer<'a>,
}

fn within(dir: &Path, call: &Call<'_>, payload: &Payload, write: Writer<'_>) -> Result<Vec<String>> {
    let env = Env::capture();
    let fault = call.fault.clone().or(payload.fault.clone()).or(env.as_ref().err().map(ToString::to_string));
    let stores = Stores::open(env.unwrap_or_default(), dir, call.dry_run)?;
    let root = &stores.project.disk.root;
    let has_own_hook = || Connection::of(root, payload.agent).is_ok_and(|it| !it.files.is_empty());
    if payload.agent != call.agent && has_own_hook() {
        return Ok(Vec::new());
    }
    let dir =
        payload.dirs.iter().find_map(|dir| dunce::canonicalize(dir).ok()).unwrap_or_else(|| dir.to_owned());
    let started_in = env::var_os("CLAUDE_PROJECT_DIR").map_or(dir.clone(), PathBuf::from);
    // The agent's commands prefer LESSONS_RUN too, and must end up in the same run.
    let run = stores.project.env.run(env::var("LESSONS_RUN").or(payload.session.clone()).as_deref());
    let query = Query { persona: payload.persona.clone(), ..Query::default() };
    let request = Request {
        continues: true,
        context: payload.subagent.clone().or(payload.session.clone()),
        starts_at_root: dunce::canonicalize(started_in).is_ok_and(|dir| dir == *root),
        fault,
        ..Request::new(Via::Hook(payload.agent), query, run)
    };
    let mut hook = Hook { stores: &stores, payload, dir, request, warnings: Vec::new(), write };
    match (payload.moment, &hook.request.fault) {
        (Moment::Start | Moment::Cleared | Moment::Compacted | Moment::Prompt | Moment::Subagent, _) => {
            hook.give_context()
        }
        (_, Some(fault)) => return Err(Error::new(fault)),
        (Moment::Compacting, _) => hook.forget(&Entry::Compacted),
        (Moment::Tool, _) => hook.before_tool()?,
        (Moment::AfterTool, _) => hook.after_tool()?,
        (Moment::Permission, _) => hook.permit(),
        (Moment::Stop, _) => hook.at_stop()?,
        (Moment::MayCompact | Moment::Other, _) => {}
    }
    Ok(hook.warnings)
}

impl Hook<'_> {
    fn reply(&mut self, reply: Reply) -> bool {
        self.payload.shaped(reply).is_some_and(&mut self.write)
    }

    fn memory(&mut self) -> Memory {
        inject::memory(self.stores, &self.request, &mut self.warnings)
    }

    fn remember(&mut self, entry: &Entry) {
        let Request { run: Some(run), context, .. } = &self.request else { return };
        let Some(keeper) = inject::keepers(self.stores, &self.request).next() else { return };
        self.warnings.extend(
            inject::remember(keeper, run, context.as_deref(), entry).err().map(|error| error.in_one_line()),
        );
    }
}
