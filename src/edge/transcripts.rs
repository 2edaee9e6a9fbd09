//! Finds and streams the clients' transcripts and memory files.

mod cache;
mod days;
mod find;
mod outline;
mod scope;
mod stream;
mod summary;
mod unread;

use std::path::Path;

use jiff::Timestamp;

use self::days::Days;
use self::scope::Scope;
use crate::edge::env::Env;
use crate::lesson::Day;
use crate::sessions::PastAct;

pub use summary::Summary;
pub use unread::{Session, Wanted, unread};

/// Gives `each` the shell commands and edits in the transcripts of the workspace at `root`, newest
/// transcript first. With `since`, only those of that day and later.
pub fn acts(root: &Path, env: &Env, since: Option<Day>, mut each: impl FnMut(PastAct)) -> Summary {
    let scope = Scope::of(root);
    let mut summary = Summary::default();
    let mut days = Days::new(env, since);
    for file in find::all(&scope, &mut summary.warnings).0 {
        if !days.may_hold_wanted(&file) {
            continue;
        }
        let streamed = stream::events(&file, &scope, |origin, _, at, event| {
            let second = at.map(Timestamp::as_second);
            if let Some(kind) = origin.act(event).filter(|_| days.is_wanted(second)) {
                each(PastAct { client: file.client, day: days.of(second), kind });
            }
        });
        if let Some(streamed) = summary.unless_failed(&file.path, streamed) {
            summary.count(&file, &streamed);
        }
    }
    summary.shortened()
}
