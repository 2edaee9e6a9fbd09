//! Tells the first session of a day that decisions wait, where no heartbeat does.

use super::review::Standpoint;
use crate::edge::ledger;
use crate::text::wording;
use crate::workspace::Workspace;

/// A sentence for the agent to pass on. It has no lesson's words, since nobody has approved them.
pub fn once_a_day(workspace: &Workspace) -> Option<String> {
    let (spool, key) = (workspace.spool(), format!("announced on {}", workspace.env.today()));
    if !workspace.disk.is_set_up() || ledger::runs::is_marked(&spool, &key) {
        return None;
    }
    let standpoint = Standpoint::load(workspace).ok()?;
    let count = standpoint.waiting_requests(&standpoint.survey()).len();
    let is_first = count > 0 && (workspace.dry_run || ledger::runs::mark(&spool, &key));
    let (s, verb) = (wording::plural(count), if count == 1 { "is" } else { "are" });
    let flag = if workspace.is_personal { " -g" } else { "" };
    is_first.then(|| {
        format!("{count} lesson{s} {verb} ready for a person's decision, which `lessons{flag} review` takes.")
    })
}
