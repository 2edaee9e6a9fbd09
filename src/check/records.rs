//! What is wrong with the records themselves.

use super::{Code, Finding, Level as Weight, text};
use crate::files::{Damage, Snapshot, Source};
use crate::formats::record_file;
use crate::lesson::{Id, Level, Record, Review};
use crate::recurrence::Certain;
use crate::sync;
use crate::text::decode;

/// How many files are held in memory at once.
const BATCH: usize = 2_000;

/// What is at the path of a check's hook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Ready,
    Missing,
    NotExecutable,
    /// It is on disk, and has never been committed.
    Untracked,
}

pub fn check(snapshot: &Snapshot, certain: &Certain, hook: &dyn Fn(&str) -> Hook) -> Vec<Finding> {
    let mut findings: Vec<_> = snapshot.damaged.iter().map(|damage| damaged(damage, snapshot)).collect();
    for record in &snapshot.records {
        let found = [reason(record), state(record), check_hook(record, hook)];
        findings.extend(found.into_iter().flatten().map(|finding| finding.of(record.id)));
    }
    for twins in sync::twins(snapshot.records.iter(), certain) {
        let (path, older, fix) =
            (record_file::path(twins.newer.id), twins.older.id, "run `lessons sync` to join the two");
        let finding = match twins.same_title {
            true => {
                Finding::error(Code::DuplicateLesson, &path, 1, format!("{older} is the same lesson"), fix)
            }
            // Approving a likely repeat can do this, and must not fail for it.
            false => Finding::warning(
                Code::DuplicateId,
                &path,
                1,
                format!("{} also names {older}", twins.shared),
                fix,
            ),
        };
        findings.push(finding.of(twins.newer.id).about(older).at_key("title"));
    }
    findings
}

/// Whether the record of `id` is there but cannot be read, which explains whatever its views show.
pub fn is_damaged(snapshot: &Snapshot, id: Id) -> bool {
    snapshot.damaged.iter().any(|damage| damage.path == record_file::path(id))
}

fn damaged(Damage { path, flaw }: &Damage, snapshot: &Snapshot) -> Finding {
    let holds = flaw.message.strip_prefix("it holds ").and_then(|rest| rest.get(..10)?.parse().ok());
    match holds.map(|id| (id, snapshot.own(id).is_some())) {
        Some((id, true)) => {
            let message = format!("{id} is also the id in {}", record_file::path(id));
            Finding::error(Code::DuplicateId, path, 1, message, "keep one of the two files")
                .of(id)
                .at_key("id")
        }
        Some((id, false)) => {
            let fix = format!("rename it to {}", record_file::path(id));
            Finding::error(Code::NotARecord, path, 1, &flaw.message, fix).of(id).at_key("id")
        }
        None => Finding::flaw(
            path,
            flaw,
            Code::BadFrontMatter,
            "mend that line, or undo the edit with `git restore`",
        ),
    }
}

fn reason(record: &Record) -> Option<Finding> {
    (record.review() == Review::Rejected && record.reason().is_none()).then(|| {
        let (message, fix) = (
            "it is rejected, but has no reason",
            "add `reason: why` to its front matter, and run `lessons sync`",
        );
        Finding::error(Code::MissingReason, &record_file::path(record.id), 1, message, fix).at_key("review")
    })
}

fn state(record: &Record) -> Option<Finding> {
    let logged = record.logged_state();
    let (key, message) = if record.state() != logged {
        ("state", format!("its state is {}, but its history ends in {logged}", record.state()))
    } else if record.lacks_approval() {
        ("review", "it says approved, but its history holds no approval".to_owned())
    } else {
        return None;
    };
    let fix = "run `lessons sync` to confirm the edit as a decision, or undo it";
    Some(
        Finding::error(Code::StateMismatch, &record_file::path(record.id), 1, &message, fix)
            .about(message)
            .at_key(key),
    )
}

fn check_hook(record: &Record, look_at: &dyn Fn(&str) -> Hook) -> Option<Finding> {
    // The hook of a check that no longer runs may be deleted.
    let is_withdrawn = record.review() == Review::Rejected || !record.is_live() && record.reason().is_some();
    if record.level != Level::Check || is_withdrawn {
        return None;
    }
    let (id, path) = (record.id, record_file::path(record.id));
    let Some(hook) = &record.check_hook else {
        let fix = format!("run `lessons edit {id} --check HOOK`, or set `level: advise`");
        return Some(
            Finding::error(Code::MissingHook, &path, 1, "it is a check, but names no hook", fix)
                .at_key("level"),
        );
    };
    let (level, state, fix) = match look_at(hook) {
        Hook::Ready => return None,
        Hook::Missing => (
            Weight::Error,
            "is missing",
            format!("bring it back, or run `lessons edit {id} --check \"\"` first"),
        ),
        Hook::NotExecutable => {
            (Weight::Error, "is not executable", "run `chmod +x` on it, or `git add --chmod=+x`".to_owned())
        }
        Hook::Untracked => {
            (Weight::Warning, "is not committed", "commit it, so that other clones can run it".to_owned())
        }
    };
    let finding = Finding::error(Code::MissingHook, &path, 1, format!("its hook {hook} {state}"), fix);
    Some(Finding { level, ..finding }.about(hook).at_key("check_hook"))
}

/// The tokens in the records' files. Parsing masks them, so only the bytes can tell.
pub fn secrets(source: &dyn Source, snapshot: &Snapshot) -> Vec<Finding> {
    let paths = snapshot.records.iter().map(|record| record_file::path(record.id));
    let paths: Vec<_> = paths.chain(snapshot.damaged.iter().map(|damage| damage.path.clone())).collect();
    let mut findings = Vec::new();
    for paths in paths.chunks(BATCH) {
        for (path, content) in paths.iter().zip(source.read_many(paths)) {
            let bytes = content.unwrap_or_default().unwrap_or_default();
            findings.extend(text::tokens(path, &decode(&bytes), 1, "take it out of the record"));
        }
    }
    findings
}
